"""Reading an Editor's catalog, whatever its version, into commands with 1.0's names."""

from __future__ import annotations

import json
import re
from typing import Any

from msgspec import structs

from scenewright.core.binding import RENAMED
from scenewright.core.catalog import Command, Effect, Kind, Parameter, guard_overrides, spelling
from scenewright.core.command_table import CommandTraits, known_commands
from scenewright.unity.values import AXES, INTEGER_AXES

INSTANCE_IDS = "instance-ids"
DATE_NOTE = "An ISO date and time."
"""It ends the description of a DateTime parameter, the one kind that takes such text as it is."""
_AXES = {kind: axes for kind, axes in (AXES | INTEGER_AXES).items() if kind != "Rect"}
_TIMEOUTS = ("timeout", "timeout_ms", "timeout_s", "time_budget_ms")
_INT32 = (-(2**31), 2**31 - 1)
_SCHEMA_KINDS: dict[str, Kind] = {
    kind: kind for kind in ("integer", "number", "boolean", "array", "object")
}
_NET_KINDS: dict[str, Kind] = {
    "String": "string",
    "Char": "string",
    "Guid": "string",
    "Boolean": "boolean",
}
_NET_KINDS |= {"Int32": "integer", "Int64": "integer", "Single": "number", "Double": "number"}
_NET_KINDS |= {"ObjectRef": "objectref", "JObject": "object", "JArray": "array", "JToken": "any"}
_NET_KINDS |= {"Dictionary`2": "object", **dict.fromkeys(_AXES, "object")}


def read_command(entry: dict[str, Any]) -> Command:
    wire = entry.get("command") or entry["name"]
    known = known_commands().get(wire)
    if known and entry.get("group") and wire != known.name:
        known = None  # A user's command that took a flat name after Unity gave it up.
    name = known.name if known else wire
    schema = entry.get("schema") or "{}"
    schema = schema if isinstance(schema, str) else json.dumps(schema)
    properties = json.loads(schema).get("properties") or {}
    parameters = [
        _parameter(listed, properties.get(listed["name"]) or {}, known)
        for listed in entry.get("parameters") or []
    ]
    taken = {spelling(parameter.name) for parameter in parameters}
    parameters += [
        override for override in guard_overrides(name) if spelling(override.name) not in taken
    ]
    effect = _effect(entry, known)
    idempotent = bool(entry.get("idempotent", effect is Effect.READ))
    return Command(
        name, entry.get("description") or "", tuple(parameters), effect, wire, schema, idempotent
    )


def _effect(entry: dict[str, Any], known: CommandTraits | None) -> Effect:
    if entry.get("readOnly") is None:
        return Effect(known.effect) if known else Effect.DESTRUCTIVE
    if entry["readOnly"]:
        return Effect.READ
    return Effect.DESTRUCTIVE if entry.get("destructive") else Effect.WRITE


def _parameter(
    declared: dict[str, Any], schema: dict[str, Any], known: CommandTraits | None
) -> Parameter:
    wire, net_type = declared["name"], declared.get("type") or ""
    required = bool(declared.get("required"))
    if known and wire in _TIMEOUTS:
        return Parameter(
            "timeout", "number", "Seconds.", required, bounds=(0.001, 86_400), wire=wire
        )
    kind = _NET_KINDS.get(net_type) or _kind(schema)
    name = RENAMED.get(spelling(wire), _kebab(wire)) if known else wire
    items = None
    if known and name == INSTANCE_IDS:
        kind, items = "array", Parameter(name, "objectref")
    elif kind == "array" and schema.get("type") == "array":
        item_type = net_type.removesuffix("[]")
        items = _member(wire, schema.get("items") or {}, known, kind=_NET_KINDS.get(item_type))
        items = structs.replace(items, fields=items.fields or _axes(item_type))
    return Parameter(
        name,
        kind,
        _description(declared, schema),
        required,
        declared.get("defaultValue"),
        tuple(map(str, schema.get("enum") or ())),
        items,
        _fields(schema, known) or _axes(net_type),
        _INT32 if net_type == "Int32" else None,
        wire,
    )


def _axes(net_type: str) -> tuple[Parameter, ...]:
    """The fields of a vector or a colour, which Pipeline binds only from an object."""
    kind: Kind = "integer" if net_type.endswith("Int") else "number"
    axes = _AXES.get(net_type, "")
    return tuple(Parameter(axis, kind, required=True, wire=axis) for axis in axes)


def _description(described: dict[str, Any], schema: dict[str, Any]) -> str:
    text = described.get("description") or ""
    return f"{text} {DATE_NOTE}".strip() if schema.get("format") == "date-time" else text


def _member(
    wire: str,
    schema: dict[str, Any],
    known: CommandTraits | None,
    required: bool = False,
    kind: Kind | None = None,
) -> Parameter:
    """An item of an array or a field of a structured value, which only the schema describes."""
    return Parameter(
        _kebab(wire) if known else wire,
        kind or _kind(schema),
        _description(schema, schema),
        required,
        values=tuple(map(str, schema.get("enum") or ())),
        items=_member(wire, schema["items"], known) if schema.get("items") else None,
        fields=_fields(schema, known),
        wire=wire,
    )


def _fields(schema: dict[str, Any], known: CommandTraits | None) -> tuple[Parameter, ...]:
    required = schema.get("required") or ()
    return tuple(
        _member(key, member, known, key in required)
        for key, member in (schema.get("properties") or {}).items()
    )


def _kind(schema: dict[str, Any]) -> Kind:
    # Pipeline calls every type that it cannot describe a string, so "string" alone proves nothing.
    return "string" if schema.get("enum") else _SCHEMA_KINDS.get(str(schema.get("type")), "any")


def _kebab(wire: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", "-", wire).lower()
