"""Writing a call's arguments as this Editor's version spells them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from scenewright.core.backend import Call
from scenewright.core.catalog import Parameter
from scenewright.core.errors import Refused
from scenewright.core.objects import FILE_ID_PREFIX, live_id
from scenewright.core.placeholders import ResultRef, rewrite
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.protocol.versions import Dialect

_DATE_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)?")
Reference = Callable[[ResultRef], str]


def encode(
    call: Call, connection: Connection, reference: Reference | None = None
) -> dict[str, Any]:
    """The parameters to send. `reference` writes a ResultRef, and marks the call as an operation of a native batch."""
    command = call.command
    current = connection.catalog.find(command.name)
    if current is not command and (
        not current or (current.wire, current.schema) != (command.wire, command.schema)
    ):
        raise Refused(
            f"'{command.name}' changed or went away in a reload, so it was not sent.",
            fix="Look it up with find_commands, and call it again.",
            code="catalog_changed",
        )
    parameters = _fields(command.parameters, call.args, reference)
    if command.known and isinstance(seconds := call.args.get("timeout"), int | float):
        wire = command.by_spelling["timeout"].wire
        in_milliseconds = connection.dialect < Dialect.GROUPED and command.traits.timeout_in_ms
        whole = math.ceil(seconds * 1000 if in_milliseconds else seconds)
        parameters[wire] = seconds if command.name == "job wait" else whole
    return parameters


def _fields(
    parameters: Iterable[Parameter], args: dict[str, Any], reference: Reference | None
) -> dict[str, Any]:
    return {
        each.wire: _value(each, args[each.name], reference)
        for each in parameters
        if each.wire and each.name in args
    }


def _value(parameter: Parameter, value: Any, reference: Reference | None) -> Any:
    if parameter.fields and isinstance(value, dict):
        return _fields(parameter.fields, value, reference)
    if parameter.items and isinstance(value, list):
        return [_value(parameter.items, item, reference) for item in value]
    if parameter.type == "objectref" and isinstance(value, str):
        if instance := live_id(value):
            return {"instanceId": int(instance)}
        if value.startswith(FILE_ID_PREFIX):
            fix = "Find the object again with `hierarchy`, or name it by its path."
            raise Refused(
                f"{value} is an id from the files, which an Editor cannot use.",
                fix=fix,
                code="foreign_id",
            )
    if isinstance(value, (dict, list, tuple)):
        return rewrite(value, lambda leaf: _leaf(leaf, reference))
    return _leaf(value, reference)


def _leaf(leaf: Any, reference: Reference | None) -> Any:
    if isinstance(leaf, str):
        if 19 <= len(leaf) <= 40 and _DATE_TIME.fullmatch(leaf):
            raise Refused(
                f"Pipeline would rewrite the text {leaf!r}, since it is exactly a date and time.",
                fix="Add any other character to it, or put a space in place of the T.",
                code="bad_argument",
            )
        return "$" + leaf if reference and leaf.startswith("$") else leaf
    if reference and isinstance(leaf, ResultRef):
        return reference(leaf)
    if not (
        leaf is None or isinstance(leaf, int) or (isinstance(leaf, float) and math.isfinite(leaf))
    ):
        raise Refused(
            f"{leaf!r} cannot be sent as JSON.", fix="Give plain, finite data.", code="bad_argument"
        )
    return leaf
