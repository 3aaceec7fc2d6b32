"""Giving every version's results the shapes of 1.0."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

from scenewright.core.backend import Call
from scenewright.pipeline.protocol.versions import Dialect


def decoded(call: Call, raw: Any) -> Any:
    """The result with its version's encoding undone. Whatever tells of a failure is still in it."""
    name = call.command.name
    if call.command.known and name.endswith("status") and isinstance(raw, str):
        with suppress(ValueError):
            raw = json.loads(raw)  # Before 0.8, JSON inside a string.
    return _camel_case(raw) if call.command.known and name.startswith("test ") else raw


def reshaped(call: Call, value: Any, dialect: Dialect) -> Any:
    name = call.command.name
    if call.command.traits.list_key:  # In 1.0 a list is bare, and null when empty.
        items = _records(value, call.command.traits.list_key)
        return [
            {"path": item} if "save" in name and isinstance(item, str) else {**item}
            for item in items
        ]
    if call.command.traits.evaluates and dialect < Dialect.STABLE and isinstance(value, dict):
        return value.get("result")  # Not by shape: a 1.0 script may return such keys itself.
    if name == "component get_fields" and call.args.get("detail") != "value":
        fields = _records(value, "fields")
        return fields[0] if "field" in call.args and fields else fields
    if name == "editor.playmode pause" and isinstance(value, str):
        return {"paused": "unpaused" not in value}
    if name == "test run" and isinstance(value, dict) and not value.get("result"):
        return _records(value, "results")
    if name == "editor invoke_menu" and "path" not in call.args and isinstance(value, dict):
        return _records(value, "items")
    return value


def remark(call: Call, value: Any) -> str:
    """A note for a list that was cut, which its shape cannot say."""
    if call.command.name != "asset find":
        return ""
    limit = call.args.get("limit") or call.command.by_spelling["limit"].default
    if isinstance(value, dict) and value.get("truncated"):
        return "More assets match. Raise `limit` or narrow the search."
    if isinstance(value, list) and len(value) == limit:  # 1.0 only logs that it cut the list.
        return f"The list stops at {limit} assets, and there may be more. Raise `limit` for them."
    return ""


def _records(value: Any, key: str) -> list[Any]:
    if isinstance(value, dict):
        value = value.get(key, [value])
    if not isinstance(value, list | None):
        raise TypeError("it is no list")
    return value or []


def _camel_case(value: Any) -> Any:
    if isinstance(value, dict):
        return {key[:1].lower() + key[1:]: _camel_case(item) for key, item in value.items()}
    return [_camel_case(item) for item in value] if isinstance(value, list) else value
