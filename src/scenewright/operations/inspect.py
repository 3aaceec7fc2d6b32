"""One object's components and values."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from typing import Annotated, Any

from scenewright.core.catalog import Effect, did_you_mean, spelling
from scenewright.core.errors import Failed
from scenewright.core.objects import ambiguous, names_asset, scene_path
from scenewright.core.operation import Target, operation
from scenewright.core.results import Record, Result, dumps
from scenewright.operations.context import Context
from scenewright.operations.hierarchy import Node, locate, read_tree

_LISTED_ID = re.compile(r"file:[\w:-]+|(?<![\w/.])-?\d{2,}")


class Component(Record, omit_defaults=True):
    type: str
    fields: dict[str, Any]
    error: str | None = None
    """Why its values could not be read."""


class Inspection(Result):
    id: str
    path: str
    active: bool | None
    components: list[Component]

    def text(self, budget: int) -> str:
        heading = self.path + (f" #{self.id}" if self.id != self.path else "")
        heading += " (inactive)" if self.active is False else ""
        for width in (budget, 300, 60):
            lines = [heading, *(line for component in self.components for line in _lines(component, width))]
            text = "\n".join(lines)
            if len(text) <= budget - 100:
                return text + ("" if width == budget else "\n[Long values are cut; `field` shows one whole.]")
        names = ", ".join(component.type for component in self.components)
        ending = f"\n[Cut. Pass `component` ({names}) or `field` for the rest.]"
        return text[: max(0, budget - len(ending))].rpartition("\n")[0] + ending


@operation(Effect.READ, positional=("target", "component", "field"))
def inspect(
    ctx: Context,
    target: Annotated[Target, "An object's path, name or id, or an asset's path."],
    component: Annotated[str | None, "Only this type."] = None,
    field: Annotated[str | None, "Only this serialized field."] = None,
) -> Inspection:
    """Show the components and serialized values of one object or asset."""
    if names_asset(target):
        path = target["path"] if isinstance(target, dict) else target
        return Inspection(path, path, None, _read(ctx, target, [component], field))
    if component:
        identifier, path = _identify(ctx, target)
        return Inspection(identifier, path, None, _read(ctx, identifier, [component], field))
    node = _find_node(ctx, target)
    return Inspection(node.id, node.path, node.active, _read(ctx, node.id, list(node.components), field))


def _identify(ctx: Context, target: str) -> tuple[str, str]:
    """The id and path of the object, without reading the whole tree."""
    if not (path := scene_path(target)):
        return target, getattr(target, "path", None) or target
    named = ctx.call("gameobject find", {"name": path.rpartition("/")[2], "include-inactive": True})
    matches = [each for each in named if each["hierarchyPath"] == path] or ([] if "/" in target else named)
    if len(matches) > 1:
        raise ambiguous(target, ((each["instanceId"], each["hierarchyPath"]) for each in matches))
    if not matches:
        node = _find_node(ctx, target)
        return node.id, node.path
    return matches[0]["instanceId"], matches[0]["hierarchyPath"]


def _find_node(ctx: Context, target: str) -> Node:
    if ctx.live and not scene_path(target):  # This turns any handle, even a stale id, into a current id.
        owner = ctx.call("component get_properties", {"target": target, "type": "Transform"})["component"]
        with suppress(Failed):
            return locate(read_tree(ctx, ctx.options.scene), target)
        target = owner["hierarchyPath"]
    try:
        return locate(read_tree(ctx, ctx.options.scene), target)
    except Failed:
        others = ctx.peek("scene list_open") if ctx.live and not ctx.options.scene else []
        for scene in others:
            if scene.get("isLoaded") and not scene.get("isActive") and scene.get("path"):
                with suppress(Failed):
                    return locate(read_tree(ctx, scene["path"]), target)
        raise


def _read(ctx: Context, target: Any, types: list[str | None], field: str | None) -> list[Component]:
    """Several components are read in one request. A plain `field` is picked out here, so any spelling finds it."""
    nested = field if field and re.search(r"[.\[]", field) else None
    kinds = list(Counter(types))
    calls = [ctx.prepare("component get_fields", {"target": target, "component": k, "field": nested}) for k in kinds]
    components = []
    for kind, outcome in zip(kinds, ctx.execute(calls), strict=True):
        error = outcome.error
        if error is None:
            components.append(_component(kind, outcome.value))
        elif several := _namesakes(error.message):
            reads = (ctx.call("component get_fields", {"target": each, "field": nested}) for each in several)
            components += [_component(kind, read) for read in reads]
        elif len(kinds) == 1 or not isinstance(error, Failed):
            raise error
        else:
            components.append(Component(kind or "", {}, error.message))
    return _only_field(components, field) if field else components


def _namesakes(message: str) -> list[str]:
    """Unity gives the ids of several components of one type only in the words of its refusal."""
    several = re.search(r"multiple|several|ambiguous|matches \d+|\d+ \S+ components", message, re.IGNORECASE)
    found = _LISTED_ID.findall(message[several.end() :]) if several else []
    return found if len(found) > 1 else []


def _component(kind: str | None, fields: Any) -> Component:
    described = fields if isinstance(fields, list) else [fields]
    return Component(kind or "Asset", {each.get("path") or each["name"]: each.get("value") for each in described})


def _only_field(components: list[Component], field: str) -> list[Component]:
    wanted = {spelling(field), spelling(f"m_{field}"), spelling(f"m_Local{field}")}
    kept = [
        Component(component.type, fields)
        for component in components
        if (fields := {key: value for key, value in component.fields.items() if spelling(key) in wanted})
    ]
    if not kept:
        suggestion = did_you_mean(field, (key for component in components for key in component.fields))
        raise Failed(
            f"There is no field {field!r}.", fix=f"{suggestion}Leave out `field` to see all.", code="not_found"
        )
    return kept


def _lines(component: Component, width: int) -> list[str]:
    lines = [component.type + (f": {component.error}" if component.error else "")]
    for name, value in component.fields.items():
        shown = _shown(value)
        lines.append(f"  {name}: {shown if len(shown) <= width else shown[:width] + '...'}")
    return lines


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if not isinstance(value, dict):
        return dumps(value)
    if "hierarchyPath" in value or "assetPath" in value:
        return f"{value.get('hierarchyPath') or value.get('assetPath')} ({value.get('type')})"
    if "".join(value) in ("xy", "xyz", "xyzw", "rgba"):
        return f"({', '.join(map(_shown, value.values()))})"
    return "{" + ", ".join(f"{key}: {_shown(item)}" for key, item in value.items()) + "}"
