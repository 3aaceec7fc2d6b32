"""The operations inside Pipeline's own `job batch`, each prepared as any other call is."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call
from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Parameter
from scenewright.core.errors import Refused
from scenewright.core.placeholders import ResultRef, leaves, parse_references

_NESTED_OPERATION = Command(
    "job batch operations",
    parameters=(
        Parameter("id"),
        Parameter("command", required=True),
        Parameter("params", "object"),
    ),
)


def nested_calls(operations: list[Any], prepare: Callable[[str, Any], Call]) -> tuple[Call, ...]:
    calls: list[Call] = []
    positions: dict[str, int] = {}

    def position_of(name: str) -> int:
        if name not in positions:
            raise Refused(
                f"Operation {len(calls)} of 'job batch' refers to ${name}, "
                "which is no earlier operation.",
                fix="Correct the reference, or write $$ for a leading dollar sign.",
                code="bad_reference",
            )
        return positions[name]

    for index, entry in enumerate(operations):
        operation = bind(_NESTED_OPERATION, entry if isinstance(entry, dict) else {})
        params = parse_references(operation.get("params", {}), position_of)
        needs = tuple(leaf.index for leaf in leaves(params) if type(leaf) is ResultRef)
        calls.append(structs.replace(prepare(operation["command"], params), needs=needs))
        positions |= {str(index): index, operation.get("id", str(index)): index}
    return tuple(calls)
