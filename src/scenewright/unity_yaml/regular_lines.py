"""Reads a document whose lines are as regular as Unity usually writes them.

Most lines of a project occur again and again, so each is parsed once and then only looked up. That
is several times quicker than the `Parser`, which has the last word on all other text.
"""

import re
from contextlib import suppress
from sys import intern
from typing import Any

from scenewright.core.pace import paced
from scenewright.unity_yaml.parser import (
    MAX_DEPTH,
    OPENERS,
    Flow,
    ParseError,
    Parser,
    SharedFlow,
    simple_flow,
)

_MOST_LINES = 10_000
_LONGEST_KEPT = 200
_LINE = re.compile(rf"((?:  ){{0,{MAX_DEPTH // 2}}}+)(- )?(?:([\w<][^:,]*+):(?: ++|\r?\Z))?(.*)")
_FOLDED_FLOW = re.compile(r",\r?\n +(?=\w+: [\w.+-]+[,}])")
_REFERENCE = re.compile(r"\{fileID: (-?\d++)(?:, guid: (\w++), type: (\d))?\}")
_LONE_LINE = re.compile(r".*+(?=\n(?:  \w|\Z))")
_EMPTY_LIST = object()

_Line = tuple[int, Any, Any]
"""A line's column, key and value. A list's item has `~column` of its dash, and may lack a key."""


class _Irregular(Exception):
    """The text needs the `Parser`."""


class _KnownLines(dict[str, _Line]):
    def __missing__(self, text: str) -> _Line:
        found = _LINE.match(text)
        assert found, "the pattern matches the empty string"
        spaces, dash, key, rest = found.groups()
        if key:
            key = intern(key)
        elif not dash or rest[:1] in "- \r" or (":" in rest and rest[0] != "{"):
            raise _Irregular
        value = _value(rest.rstrip(" \r"))
        line = ~len(spaces) if dash else len(spaces), key, value
        if len(text) < _LONGEST_KEPT:
            if len(self) > _MOST_LINES:
                self.clear()
            self[text] = line
        return line


_known_lines = _KnownLines()


def _value(written: str) -> Any:
    if reference := _REFERENCE.fullmatch(written):  # Most new lines hold one.
        id, guid, kind = reference.groups()
        return SharedFlow(fileID=id, guid=guid, type=kind) if guid else SharedFlow(fileID=id)
    if not written.startswith(OPENERS):
        if ": " in written:  # It may have been taken for a folded flow.
            raise _Irregular
        return written
    if entries := simple_flow(written):
        return SharedFlow(entries)
    if written == "[]":
        return _EMPTY_LIST
    with suppress(ParseError):
        value = Parser(f"value: {written}").parse()["value"]
        if value and type(value) is str:
            return value
        if type(value) is Flow and all(type(item) is str for item in value.values()):
            return SharedFlow(value)
    raise _Irregular


def read_values(text: str, start: int = 0) -> dict[str, Any]:
    """The map that runs from `start` to the end, which must not be changed."""
    try:
        return _nest(_FOLDED_FLOW.sub(", ", text[start:]).rstrip("\n").split("\n"))
    except _Irregular:
        return Parser(text).parse(start)


def read_entry(text: str, start: int) -> Any:
    """The value of the entry of a document whose line begins at `start`. Do not change it."""
    if line := _LONE_LINE.match(text, start):
        try:
            value = _known_lines[line[0]][2]
            return [] if value is _EMPTY_LIST else value
        except _Irregular:
            pass
    return Parser(text).entry(start + 2, 2)


def _nest(lines: list[str]) -> dict[str, Any]:
    known = _known_lines
    current: dict[Any, Any] = {}
    maps = {0: current}
    lists: dict[int, list[Any] | None] = {}
    indent = 0
    last_key = None
    for line in paced(lines):
        column, key, value = known[line]
        if value is _EMPTY_LIST:
            value = []
        if column < 0:
            dash = ~column
            if dash < indent:
                items = lists[dash]
            elif dash == indent and current.get(last_key) == "":
                items = current[last_key] = lists[dash] = []
            else:
                raise _Irregular
            if items is None:
                raise _Irregular
            if key is None:
                items.append(value)
                indent = dash + 1  # No line can go on with this item.
            else:
                indent = dash + 2
                current = maps[indent] = {key: value}
                items.append(current)
            last_key = key
            continue
        if column < indent:
            indent = column
            current = maps[column]
        elif column > indent:
            if column != indent + 2 or current.get(last_key) != "":
                raise _Irregular
            lists[indent] = None
            indent = column
            current[last_key] = current = maps[column] = {}
        if key in current:
            raise _Irregular
        current[key] = value
        last_key = key
    return maps[0]
