"""Reads and writes a large Tilemap's cells, among which the same few `second` values repeat."""

import re
from functools import cache
from typing import Any

from scenewright.core.pace import paced
from scenewright.unity_yaml import writer
from scenewright.unity_yaml.parser import Flow, Parser

_CELL = r"  - first: \{x: (-?\d++), y: (-?\d++), z: (-?\d++)\}\r?\n"
_SECOND = r"    (second:\r?\n(?:      \w++: \d++\r?\n)++)"
_TILE = re.compile(_CELL + _SECOND)
_UNCAPTURED = re.sub(r"\((?!\?)", "(?:", _TILE.pattern)

MANY_TILES = re.compile(rf"\n  (m_Tiles):\r?\n(?:{_UNCAPTURED}){{500,}}+(?=  \w)")


def read_tiles(text: str) -> list[dict[str, Any]]:
    """The entries that `MANY_TILES` matched. Those that are alike share their `second`."""
    parsed = cache(lambda second: Parser(second).parse()["second"])
    return [
        {"first": Flow(x=x, y=y, z=z), "second": parsed(second)}
        for x, y, z, second in paced(_TILE.findall(text))
    ]


def written_tiles(entries: list[dict[str, Any]], newline: str) -> str:
    """The lines of the entries of `m_Tiles`."""
    written = cache(lambda second: writer.entry("second", dict(second), 4, newline))
    lines = []
    for entry in entries:
        cell = entry["first"]
        first = f"first: {{x: {int(cell['x'])}, y: {int(cell['y'])}, z: {int(cell['z'])}}}"
        second = written(tuple(entry["second"].items()))
        lines.append(f"  - {first}{newline}    {second}{newline}")
    return "".join(lines)
