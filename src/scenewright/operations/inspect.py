"""One object's components and values."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from typing import Annotated, Any

from msgspec import structs

from scenewright.core.catalog import Effect, did_you_mean, spelling
from scenewright.core.errors import Failed
from scenewright.core.objects import locator_of, names_asset, namesakes
from scenewright.core.operation import Target, operation
from scenewright.core.results import Record, Result, dumps
from scenewright.engine.context import Context
from scenewright.files.analysis.explanations import Explanation
from scenewright.operations.hierarchy import Node, locate, read_tree


class InspectedComponent(Record, omit_defaults=True):
    type: str
    fields: dict[str, Any]
    error: str | None = None
    """Why its values could not be read, or that its script is missing."""
    source: str | None = None
    """From the files only: the file and line that define it."""
    explained: dict[str, Explanation] | None = None
    """From the files only: for each field, where it is set, why it is null, and its listeners."""


class Inspection(Result):
    id: str
    path: str
    active: bool | None
    components: list[InspectedComponent]

    def text(self, budget: int) -> str:
        heading = self.path + (f" #{self.id}" if self.id != self.path else "")
        heading += " (inactive)" if self.active is False else ""
        is_one_field = all(len(component.fields) == 1 for component in self.components)
        for width in (budget, 300, 60):
            lines = [
                heading,
                *(line for each in self.components for line in _lines(each, width, is_one_field)),
            ]
            text = "\n".join(lines)
            if len(text) <= budget - 100:
                return text + (
                    "" if width == budget else "\n[Long values are cut; `field` shows one whole.]"
                )
        names = ", ".join(component.type for component in self.components)
        ending = f"\n[Cut. Pass `component` ({names}) or `field` for the rest.]"
        return text[: max(0, budget - len(ending))].rpartition("\n")[0] + ending


@operation(
    Effect.READ,
    tool=True,
    positional=("target", "component", "field"),
    routing=("project", "scene"),
)
def inspect(
    ctx: Context,
    target: Annotated[Target, "An object's path, name or id, or an asset's path."],
    component: Annotated[str | None, "Only this type."] = None,
    field: Annotated[str | None, "Only this serialized field."] = None,
) -> Inspection:
    """Show the components and serialized values of one object or asset."""
    ctx.require_permitted("component get_fields")
    if not ctx.live:
        return _explained(ctx, target, component, field)
    if isinstance(target, dict) or names_asset(target):
        path = target["path"] if isinstance(target, dict) else target
        return Inspection(path, path, None, _read(ctx, target, [component], field))
    if component:
        identifier, path = _identify(ctx, target)
        return Inspection(identifier, path, None, _read(ctx, identifier, [component], field))
    node = _find_node(ctx, target)
    return Inspection(
        node.id, node.path, node.active, _read(ctx, node.id, list(node.components), field)
    )


def _explained(ctx: Context, target: Any, kind: str | None, field: str | None) -> Inspection:
    """The files also know where each value comes from."""
    from scenewright.files.analysis.explain import Explainer
    from scenewright.files.model.graph import GameObject, node_of

    resolver = ctx.file_resolver
    found = resolver.object(target)
    node, explainer = node_of(found), Explainer(resolver.view, ctx.deadline)
    holders = (
        node.components
        if node and found is node and not kind
        else resolver.components(found.handle, kind)
    )
    components = []
    for holder in holders:
        try:
            read = _component(
                holder.type, ctx.call("component get_fields", _asking(holder.handle, field))
            )
        except Failed:
            if not field or len(holders) == 1:
                raise
            continue  # Another component may have the field.
        read.source, read.error = explainer.source(holder), explainer.missing_script(holder)
        read.explained = {path: explainer.explain(holder, path) for path in read.fields}
        components.append(read)
    components = _only_field(components, field) if field else components
    path = (
        target
        if names_asset(target) and isinstance(target, str)
        else node.path
        if node
        else found.scene.path
    )
    return Inspection(
        found.handle, path, found.active if isinstance(found, GameObject) else None, components
    )


def _asking(target: Any, field: str | None) -> dict[str, Any]:
    """A plain `field` is picked out afterwards, so that any spelling finds it."""
    return {"target": target, "field": field if field and re.search(r"[.\[]", field) else None}


def _identify(ctx: Context, target: str) -> tuple[str, str]:
    """The id and path of the object, without reading the whole tree."""
    locator = locator_of(target)
    if locator is None:
        return target, getattr(target, "path", None) or target
    if matches := ctx.find(locator):
        return locator.only(matches)
    node = _in_open_scenes(ctx, target)  # It fails with the nearest names.
    return node.id, node.path


def _find_node(ctx: Context, target: str) -> Node:
    if locator_of(target):
        return _in_open_scenes(ctx, _identify(ctx, target)[0])
    # This turns any handle, even a stale id, into a current one.
    transform = ctx.peek("component get_properties", {"target": target, "type": "Transform"})
    with suppress(Failed):
        return _in_open_scenes(ctx, target)
    return _in_open_scenes(ctx, transform["component"]["hierarchyPath"])


def _in_open_scenes(ctx: Context, target: str) -> Node:
    try:
        return locate(read_tree(ctx, ctx.options.scene), target)
    except Failed:
        others = ctx.peek("scene list_open") if not ctx.options.scene else []
        for scene in others:
            if scene.get("isLoaded") and not scene.get("isActive") and scene.get("path"):
                with suppress(Failed):
                    return locate(read_tree(ctx, scene["path"]), target)
        raise


def _read(
    ctx: Context, target: Any, types: list[str | None], field: str | None
) -> list[InspectedComponent]:
    """Several components are read in one request."""
    kinds = list(Counter(types))
    calls = [
        ctx.prepare("component get_fields", _asking(target, field) | {"component": kind})
        for kind in kinds
    ]
    components = []
    for kind, outcome in zip(kinds, ctx.execute(calls), strict=True):
        error = outcome.error
        if error is None:
            components.append(_component(kind, outcome.value))
        elif several := namesakes(error.message):
            reads = (ctx.call("component get_fields", _asking(each, field)) for each in several)
            components += [_component(kind, read) for read in reads]
        elif len(kinds) == 1 or not isinstance(error, Failed):
            raise error
        else:
            components.append(InspectedComponent(kind or "", {}, error.message))
    return _only_field(components, field) if field else components


def _component(kind: str | None, fields: Any) -> InspectedComponent:
    described = fields if isinstance(fields, list) else [fields]
    return InspectedComponent(
        kind or "Asset", {each.get("path") or each["name"]: each.get("value") for each in described}
    )


def _only_field(components: list[InspectedComponent], field: str) -> list[InspectedComponent]:
    path = re.sub(r"(?<!\.data)\[", ".Array.data[", field)
    wanted = {spelling(prefix + path) for prefix in ("", "m_", "m_Local")}

    def only(by_field: dict[str, Any] | None) -> dict[str, Any]:
        return {key: value for key, value in (by_field or {}).items() if spelling(key) in wanted}

    kept = [
        structs.replace(component, fields=fields, explained=only(component.explained) or None)
        for component in components
        if (fields := only(component.fields))
    ]
    if not kept:
        suggestion = did_you_mean(
            field, (key for component in components for key in component.fields)
        )
        raise Failed(
            f"There is no field {field!r}.",
            fix=f"{suggestion}Leave out `field` to see all.",
            code="not_found",
        )
    return kept


def _lines(component: InspectedComponent, width: int, with_origin: bool) -> list[str]:
    source = f" ({component.source})" if component.source else ""
    lines = [component.type + source + (f": {component.error}" if component.error else "")]
    for name, value in component.fields.items():
        shown, explanation = _shown(value), (component.explained or {}).get(name, Explanation([]))
        shown = shown if len(shown) <= width else shown[:width] + "..."
        lines += explanation.lines(name, shown, with_origin=with_origin)
    return lines


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if not isinstance(value, dict):
        return dumps(value)
    if "hierarchyPath" in value or "assetPath" in value:
        return f"{value.get('hierarchyPath') or value.get('assetPath') or value.get('guid')} ({value.get('type')})"
    if list(value) == ["m_PersistentCalls"] or {"m_PersistentCalls", "m_TypeName"} == set(value):
        return "UnityEvent"
    if "".join(value) in ("xy", "xyz", "xyzw", "rgba"):
        return f"({', '.join(map(_shown, value.values()))})"
    return "{" + ", ".join(f"{key}: {_shown(item)}" for key, item in value.items()) + "}"
