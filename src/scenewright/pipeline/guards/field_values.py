"""A field's value in the one form that every Pipeline version stores as it was meant.

The rules are those of the file backend. Left to itself, Pipeline zeroes the axes that a vector
leaves out, rounds a fraction, and turns `true` into the text "True".
"""

from __future__ import annotations

import math
from typing import Any

from scenewright.core.backend import Call
from scenewright.core.binding import BOOLEANS, typed_for
from scenewright.core.errors import Refused
from scenewright.core.locator import Locator
from scenewright.core.objects import object_reference
from scenewright.core.placeholders import ResultRef

ARRAY, REFERENCE, STRUCT = "Array", "ObjectReference", "Generic"
AXES = {
    "Vector2": ("x", "y"),
    "Vector3": ("x", "y", "z"),
    "Vector4": ("x", "y", "z", "w"),
    "Quaternion": ("x", "y", "z", "w"),
    "Color": ("r", "g", "b", "a"),
    "Rect": ("x", "y", "width", "height"),
}
_EXPECTED = {
    "Boolean": "true or false",
    "Integer": "a whole number",
    "ArraySize": "a whole number",
    "Float": "a number",
    "String": "text",
    "Enum": "one of its names, or its number",
    "Bounds": '{"center", "size"}',
    ARRAY: "an array",
    REFERENCE: "an object's name, path or id, an asset's path, or null",
    STRUCT: "an object with the members to change",
}


class Incomplete(Exception):
    """The value leaves parts out, and what the field holds now is not known."""


def assignments(call: Call) -> dict[str, Any]:
    """The values that a call sets, by field."""
    if call.command.name == "component set_field":
        return {call.args["field"]: call.args["value"]}
    if call.command.name == "component set_properties":
        return dict(call.args["properties"])
    return {}


def kind_of(described: dict[str, Any]) -> str:
    """The kind of a field that `component get_fields` described. Unity counts text as an array."""
    kind = str(described.get("propertyType"))
    return ARRAY if described.get("isArray") and kind != "String" else kind


def shaped(path: str, kind: str, given: Any, current: Any = None) -> Any:
    """The value for a field of this kind, with vectors keyed. A wrong one is refused."""
    value = typed_for(given, is_text=kind == "String")
    if type(value) is ResultRef:
        return value
    try:
        return _convert(kind, value, current)
    except (TypeError, ValueError, OverflowError):
        axes = ", ".join(AXES.get(kind, ()))
        expected = _EXPECTED.get(kind) or f"an array of numbers, or an object with any of {axes}"
        raise Refused(
            f"{path} is of type {kind}, so it cannot be {repr(value)[:80]}.",
            fix=f"Give {expected}.",
            code="wrong_type",
        ) from None


def _convert(kind: str, value: Any, current: Any) -> Any:
    if kind in AXES:
        return _vector(kind, value, current)
    match kind, value:
        case "Float", _:
            return _number(value)
        case "Integer" | "ArraySize", _:
            return _whole(value)
        case "Boolean", _ if str(value).lower() in BOOLEANS:
            return BOOLEANS[str(value).lower()]
        case "String", str() | int() | float() if not isinstance(value, bool):
            return str(value)
        case "Enum", str() if not value.lstrip("-").isdigit():
            return value
        case "Enum", _:
            return _whole(value)
        case "Bounds", dict() if value.keys() <= {"center", "size"}:
            now = current or {}
            parts = {name: value.get(name, {}) for name in ("center", "size")}
            return {name: _vector("Vector3", part, now.get(name)) for name, part in parts.items()}
        case "ObjectReference", None | Locator():
            return value
        case "ObjectReference", _:
            return object_reference(value)
        case ("Array", list()) | ("Generic", dict()):
            return value
    if kind in _EXPECTED:
        raise TypeError
    return value  # Pipeline refuses the kinds that it cannot set.


def _number(value: Any) -> float | str:
    number = float(value)
    if isinstance(value, bool) or math.isnan(number):
        raise ValueError
    if math.isinf(number):
        return "Infinity" if number > 0 else "-Infinity"
    return value if isinstance(value, int) else number


def _whole(value: Any) -> int:
    return int(str(value).removesuffix(".0"))


def _vector(kind: str, value: Any, current: Any) -> dict[str, Any]:
    axes = AXES[kind]
    if isinstance(value, str):
        value = value.split(",")
    if isinstance(value, list) and (len(value) == len(axes) or (kind, len(value)) == ("Color", 3)):
        value = dict(zip(axes, value, strict=False))
    if not isinstance(value, dict) or not value.keys() <= set(axes):
        raise TypeError
    parts = {axis: _number(part) for axis, part in value.items()}
    if kind == "Color":
        parts.setdefault("a", 1)
    if len(parts) < len(axes) and not isinstance(current, dict):
        raise Incomplete
    return {axis: parts[axis] if axis in parts else current[axis] for axis in axes}
