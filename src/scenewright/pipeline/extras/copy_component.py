"""`component copy` in an Editor."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from scenewright.core.errors import Failed, Refused
from scenewright.core.objects import object_reference
from scenewright.pipeline.extras.events import one_component
from scenewright.pipeline.extras.many_steps import many_steps
from scenewright.pipeline.extras.snippets import Ask, run_snippet
from scenewright.recipes.object_commands import COPY_COMPONENT
from scenewright.recipes.ui import brief
from scenewright.unity.unity_classes import unity_classes


def copy(ask: Ask, source: Any, target: Any, type: str | None = None) -> Any:
    original = one_component(ask, source, type)
    kind, handle = original["type"], object_reference(original)
    if kind in ("Transform", "RectTransform"):
        fix = "Give `type`, a component other than the Transform."
        raise Refused(f"A {kind} cannot be copied as a component.", fix=fix, code="wrong_type")
    fields = list(ask("component get_fields", {"target": handle}))
    # It is not among the visible fields, and not every class has it.
    with suppress(Failed, Refused):
        fields.append(ask("component get_fields", {"target": handle, "field": "m_Enabled"}))
    if type is None or "." not in type:
        type = unity_classes()[kind].full_name if kind in unity_classes() else kind
    made = ask("component add", {"target": target, "type": type})
    if any(_is_unreadable(field["value"]) for field in fields):
        ids = (original["globalId"], original["instanceId"] or "", made["instanceId"])
        if run_snippet(ask, "copy_component", ids) != "copied":
            raise Failed(f"Unity did not confirm that it copied the {kind}.", fix="See `console`.")
        return brief(made)
    defaults = ask("component get_fields", {"target": made["instanceId"]})
    unchanged = {field["path"]: field["value"] for field in defaults}
    for path, value in {field["path"]: field["value"] for field in fields}.items():
        if path not in unchanged or unchanged[path] != value:
            field = {"field": path, "value": _writable(value)}
            ask("component set_field", {"target": made["instanceId"]} | field)
    return brief(made)


def _is_unreadable(value: Any) -> bool:
    """Whether a value has a part that Pipeline cannot read, such as a curve or a structure."""
    if isinstance(value, dict):
        return "unsupported" in value or any(map(_is_unreadable, value.values()))
    return isinstance(value, list) and any(map(_is_unreadable, value))


def _writable(value: Any) -> Any:
    """A value as it was read, with each identity in it cut down to a handle that resolves."""
    if isinstance(value, list):
        return [_writable(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "globalId" not in value:
        return {key: _writable(member) for key, member in value.items()}
    if value.get("instanceId") is not None:
        return {"instanceId": value["instanceId"]}
    return {"guid": value["guid"], "fileId": int(value["fileId"])}


COMMANDS = (many_steps(COPY_COMPONENT, copy, lambda access: access.ask),)
