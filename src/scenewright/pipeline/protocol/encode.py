"""Writing a call's arguments as this Editor's version spells them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from scenewright.core.backend import Call
from scenewright.core.catalog import Parameter
from scenewright.core.errors import Refused, bad_argument
from scenewright.core.objects import FILE_ID_PREFIX, live_id
from scenewright.core.placeholders import ResultRef
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.protocol.ids import LiveId
from scenewright.pipeline.protocol.read_catalog import DATE_NOTE, INSTANCE_IDS
from scenewright.pipeline.protocol.versions import Dialect

_DATE_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)?")
Reference = Callable[[ResultRef], str]


def encode(
    call: Call, connection: Connection, reference: Reference | None = None
) -> dict[str, Any]:
    """The parameters to send. `reference` writes a ResultRef, for a native batch."""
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
    encoder = _Encoder(connection, reference, any_value_may_be_id=not command.known)
    parameters = encoder.fields(command.parameters, call.args)
    if command.known and isinstance(seconds := call.args.get("timeout"), int | float):
        wire = command.by_spelling["timeout"].wire
        in_milliseconds = connection.dialect < Dialect.GROUPED and command.traits.timeout_in_ms
        whole = math.ceil(seconds * 1000 if in_milliseconds else seconds)
        parameters[wire] = seconds if command.name == "job wait" else whole
    return parameters


class _Encoder(NamedTuple):
    connection: Connection
    reference: Reference | None
    any_value_may_be_id: bool
    """A project's own command can take an id as plain text or as a number."""

    def fields(self, parameters: Iterable[Parameter], args: dict[str, Any]) -> dict[str, Any]:
        sent = (parameter for parameter in parameters if parameter.wire and parameter.name in args)
        return {parameter.wire: self._value(parameter, args[parameter.name]) for parameter in sent}

    def _value(self, parameter: Parameter, value: Any) -> Any:
        if parameter.fields and isinstance(value, dict):
            return self.fields(parameter.fields, value)
        if parameter.items and isinstance(value, list):
            if parameter.name == INSTANCE_IDS:
                return [self._bare_id(item) for item in value]
            return [self._value(parameter.items, item) for item in value]
        if isinstance(value, str) and parameter.type == "objectref":
            return self._object(value)
        if isinstance(value, str) and parameter.description.endswith(DATE_NOTE):
            return value
        return self._data(value)

    def _data(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._data(item) for item in value]
        if not isinstance(value, dict):
            return self._leaf(value)
        encoded = {key: self._data(item) for key, item in value.items()}
        if live_id(str(value.get("instanceId"))):
            encoded["instanceId"] = self._bare_id(value["instanceId"])
        return encoded

    def _object(self, text: str) -> Any:
        if live_id(text):
            return {"instanceId": self._bare_id(text)}
        if text.startswith(FILE_ID_PREFIX):
            raise Refused(
                f"{text} is an id from the files, which an Editor cannot use.",
                fix="Find the object again with `hierarchy`, or name it by its path.",
                code="foreign_id",
            )
        return self._leaf(text)

    def _bare_id(self, given: Any) -> Any:
        sent = self._leaf(self.connection.ids.for_unity(given))
        number = live_id(sent)
        return int(number) if number else sent

    def _leaf(self, leaf: Any) -> Any:
        if isinstance(leaf, LiveId) or self.any_value_may_be_id:
            leaf = self.connection.ids.for_unity(leaf)
        if isinstance(leaf, str):
            _refuse_date(leaf)
            return "$" + leaf if self.reference and leaf.startswith("$") else leaf
        if self.reference and isinstance(leaf, ResultRef):
            return self.reference(leaf)
        if leaf is None or isinstance(leaf, int):
            return leaf
        if isinstance(leaf, float) and math.isfinite(leaf):
            return leaf
        raise bad_argument(f"{leaf!r} cannot be sent as JSON.", "Give plain, finite data.")


def _refuse_date(text: str) -> None:
    if 19 <= len(text) <= 40 and _DATE_TIME.fullmatch(text):
        raise bad_argument(
            f"Pipeline would rewrite the text {text!r}, since it is exactly a date and time.",
            "Add any other character to it, or put a space in place of the T.",
        )
