"""Reading an Editor's catalog, whatever its version, into commands with 1.0's names."""

from __future__ import annotations

import json
import re
from typing import Any

from scenewright.core.binding import RENAMED
from scenewright.core.catalog import Command, Effect, Kind, Parameter, guard_overrides, spelling
from scenewright.core.command_table import CommandTraits, known_commands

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
        _parameter(each, properties.get(each["name"]) or {}, known)
        for each in entry.get("parameters") or []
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
    if entry.get("readOnly") is not None:
        return (
            Effect.READ
            if entry["readOnly"]
            else Effect.DESTRUCTIVE
            if entry.get("destructive")
            else Effect.WRITE
        )
    return Effect(known.effect) if known else Effect.DESTRUCTIVE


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
    items = None
    if kind == "array" and schema.get("type") == "array":
        item_schema = schema.get("items") or {}
        items = _member(wire, item_schema, known, kind=_NET_KINDS.get(net_type.removesuffix("[]")))
    return Parameter(
        RENAMED.get(spelling(wire), _kebab(wire)) if known else wire,
        kind,
        declared.get("description") or "",
        required,
        declared.get("defaultValue"),
        tuple(map(str, schema.get("enum") or ())),
        items,
        _fields(schema, known),
        _INT32 if net_type == "Int32" else None,
        wire,
    )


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
        schema.get("description") or "",
        required,
        values=tuple(map(str, schema.get("enum") or ())),
        items=_member(wire, schema["items"], known) if schema.get("items") else None,
        fields=_fields(schema, known),
        wire=wire,
    )


def _fields(schema: dict[str, Any], known: CommandTraits | None) -> tuple[Parameter, ...]:
    required = schema.get("required") or ()
    return tuple(
        _member(key, each, known, key in required)
        for key, each in (schema.get("properties") or {}).items()
    )


def _kind(schema: dict[str, Any]) -> Kind:
    # Pipeline calls every type that it cannot describe a string, so "string" alone proves nothing.
    return "string" if schema.get("enum") else _SCHEMA_KINDS.get(str(schema.get("type")), "any")


def _kebab(wire: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", "-", wire).lower()
