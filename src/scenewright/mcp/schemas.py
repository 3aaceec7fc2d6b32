"""Tool definitions in the narrow JSON Schema that every client accepts."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from scenewright.core.catalog import Command, Effect, Parameter

Json = dict[str, Any]

_MAX_DESCRIPTION = 2_000
_LOOSE_TYPES = {
    "objectref": ["string", "object"],
    "any": ["string", "number", "boolean", "object", "array"],
}
_FIELD_KINDS = {"params": "object", "target": "objectref", "value": "any"}
"""The catalog gives no .NET type for the fields of a structured value, so their names must tell."""
_LEFT_OUT = ("$schema", "x-command-metadata", "description")  # The tool has the description.


def tool_definition(name: str, command: Command, schema: Json) -> Json:
    annotations = {"readOnlyHint": command.effect is Effect.READ}
    if command.effect is not Effect.READ:
        annotations["destructiveHint"] = command.effect is Effect.DESTRUCTIVE
        if command.idempotent:
            annotations["idempotentHint"] = True
    description = " ".join(command.description.split()) or command.name
    description = description.encode(errors="replace")[:_MAX_DESCRIPTION].decode(errors="ignore")
    return {
        "name": name,
        "description": description,
        "inputSchema": schema,
        "annotations": annotations,
    }


def object_schema(parameters: Iterable[Parameter]) -> Json:
    parameters = tuple(parameters)
    schema: Json = {
        "type": "object",
        "properties": {parameter.name: _property(parameter) for parameter in parameters},
    }
    required = [parameter.name for parameter in parameters if parameter.required]
    return schema | {"required": required} if required else schema


def _property(parameter: Parameter) -> Json:
    """Our own parameters have one type each. Text can say any object reference."""
    schema: Json = {"type": "string" if parameter.type in _LOOSE_TYPES else parameter.type}
    if parameter.fields:
        schema = object_schema(parameter.fields)
    if parameter.type == "array":
        items = parameter.items
        schema["items"] = _property(items) if items and items.type != "any" else {"type": "object"}
    elif parameter.values:
        schema["enum"] = list(parameter.values)
    if parameter.description:
        schema["description"] = parameter.description
    if parameter.default and isinstance(parameter.default, str | int | float):
        schema["default"] = parameter.default
    return schema


def pipeline_schema(command: Command, routing: Iterable[Parameter]) -> Json:
    """The Editor's own schema, mended, with our guards' overrides and the routing added."""
    own = {
        key: value
        for key, value in json.loads(command.schema or "{}").items()
        if key not in _LEFT_OUT
    }
    properties = dict(own.get("properties") or {})
    required = list(own.get("required") or ())
    for parameter in (*command.parameters, *routing):
        key = parameter.wire or parameter.name
        is_our_timeout = command.known and key == "timeout"  # It is in seconds on every version.
        if key in properties and not is_our_timeout:
            is_vector = parameter.fields and "properties" not in properties[key]
            properties[key] = _mend(properties[key], "any" if is_vector else parameter.type)
            continue
        properties[key] = _property(parameter)
        if parameter.required and key not in required:
            required.append(key)
    own.pop("required", None)
    return (
        own
        | {"type": "object", "properties": properties}
        | ({"required": required} if required else {})
    )


def _mend(schema: Json, kind: str | None = None) -> Json:
    """The schema with its true type. Pipeline calls whatever it has no rule for a string."""
    schema = {"type": "string"} | {key: value for key, value in schema.items() if value is not None}
    if schema["type"] == "string" and kind and not schema.keys() & {"enum", "format"}:
        schema["type"] = _LOOSE_TYPES.get(kind, kind)
    if "properties" in schema:
        schema["properties"] = {
            key: _mend(member, _FIELD_KINDS.get(key))
            for key, member in schema["properties"].items()
        }
    if schema["type"] == "array":
        schema["items"] = _mend(schema.get("items") or {"type": "object"})
    elif schema["type"] == _LOOSE_TYPES["any"]:
        schema["items"] = {}  # Numbers, names or references. Clients reject a list of types here.
    if "enum" in schema and schema.get("default") not in schema["enum"]:
        schema.pop("default", None)  # It is the member's number.
    return schema
