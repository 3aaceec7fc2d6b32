"""References to parts of earlier results, such as `$ball.instanceId`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from scenewright.core.errors import Failed

_REFERENCE = re.compile(
    r"\$([A-Za-z_][\w-]*|\d+)(?=\.[A-Za-z]|\[)((?:\.[A-Za-z_][\w-]*|\[\d+\])+)", re.ASCII
)
_SEGMENT = re.compile(r"\.([\w-]+)|\[(\d+)\]")
_NESTED = (dict, list, tuple)

Segments = tuple[str | int, ...]


class ResultRef(Struct, frozen=True, gc=False):
    """Part of the result of an earlier call, which is named by its position in the list."""

    index: int
    path: Segments


def rewrite(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of JSON-like data with every leaf passed through `change`."""
    if isinstance(value, dict):
        return {
            key: rewrite(item, change) if isinstance(item, _NESTED) else change(item)
            for key, item in value.items()
        }
    if isinstance(value, _NESTED):
        return [
            rewrite(item, change) if isinstance(item, _NESTED) else change(item) for item in value
        ]
    return change(value)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, _NESTED):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, _NESTED):
                yield from leaves(item)
            else:
                yield item
    else:
        yield value


def parse_references(value: Any, position_of: Callable[[str], int]) -> Any:
    """Turn each `$id.path` string into a ResultRef and each leading `$$` into `$`."""

    def parse(leaf: Any) -> Any:
        if not isinstance(leaf, str) or not leaf.startswith("$"):
            return leaf
        if leaf.startswith("$$"):
            return leaf[1:]
        if not (match := _REFERENCE.fullmatch(leaf)):
            return leaf
        path = tuple(key or int(position) for key, position in _SEGMENT.findall(match[2]))
        return ResultRef(position_of(match[1]), path)

    return rewrite(value, parse)


def path_text(path: Segments) -> str:
    return "".join(
        f"[{segment}]" if isinstance(segment, int) else f".{segment}" for segment in path
    )


def member(value: Any, segment: str | int) -> Any:
    """One item or key of a result, or None if it has no such thing."""
    if isinstance(segment, int):
        return value[segment] if isinstance(value, list) and segment < len(value) else None
    return value.get(segment) if isinstance(value, dict) else None


def dig(result: Any, path: Segments) -> Any:
    """The part of a result at a path. A null fails, since it would read as "omitted"."""
    value = result
    for depth, segment in enumerate(path):
        if (found := member(value, segment)) is None:
            raise Failed(
                f"The earlier result has nothing at {path_text(path[: depth + 1])}: "
                f"{_contents(value)}.",
                fix="Correct the reference.",
                code="bad_reference",
            )
        value = found
    return value


def _contents(value: Any) -> str:
    if isinstance(value, dict):
        return "its keys there are " + ", ".join(
            key for key, item in value.items() if item is not None
        )
    return (
        f"it is a list of {len(value)} there"
        if isinstance(value, list)
        else "it is a single value there"
    )
