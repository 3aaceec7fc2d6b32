"""Edits of a GameObject for which Pipeline has no command."""

from __future__ import annotations

from typing import Any

from scenewright.core.errors import Failed, Refused
from scenewright.pipeline.extras.many_steps import one_snippet
from scenewright.pipeline.extras.snippets import Ask, run_snippet
from scenewright.recipes.object_commands import DUPLICATE, SET_STATIC


def _at(ask: Ask, path: str) -> list[dict[str, Any]]:
    return list(ask("gameobject find", {"hierarchy-path": path}))


def _source(ask: Ask, target: Any) -> dict[str, Any]:
    """The C# finds the object by its path, since Unity's API for ids differs by version."""
    transform = ask("component get_properties", {"target": target, "type": "Transform"})
    path = transform["component"]["hierarchyPath"]
    found = _at(ask, path)
    if len(found) != 1:
        raise Refused(
            f"{len(found)} objects have the path {path!r}, and this edit needs one that is unique.",
            fix="Rename it first.",
            code="ambiguous_object",
        )
    return found[0]


def _duplicate(ask: Ask, target: Any, name: str) -> Any:
    source = _source(ask, target)["hierarchyPath"]
    before = {found["instanceId"] for found in ask("gameobject find", {"name": name})}
    run_snippet(ask, "edit_object", (source, "duplicate", name))
    made = [
        found
        for found in ask("gameobject find", {"name": name})
        if found["instanceId"] not in before
    ]
    if not made:
        raise Failed(f"Unity made no copy of {source}.", fix="See `console`.", code="not_applied")
    return min(made, key=lambda found: len(found["hierarchyPath"]))


def _set_static(ask: Ask, target: Any, static: bool) -> Any:
    source = _source(ask, target)
    path = source["hierarchyPath"]
    if run_snippet(ask, "edit_object", (path, "set_static", static)) is None:
        raise Failed(f"Unity did not confirm the change to {path}.", fix="See `console`.")
    return source


COMMANDS = (one_snippet(DUPLICATE, _duplicate), one_snippet(SET_STATIC, _set_static))
