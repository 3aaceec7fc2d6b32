"""The fields of Unity's own classes, with their defaults and types, from `builtin.txt`.

There a class is `Name classID [Base]:`. A value shows its type: `true`, `1`, `1.0`, `<Mesh>` for a null reference,
`Off=0|On=1*` for an enum with its default. `@2022.2` limits a line to that Unity version and later, `@-2022.2` to
earlier ones.
"""

import re
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

from scenewright.files.text.document import clone
from scenewright.files.text.parser import Flow, Parser

_GATE = re.compile(r"^(.*) @(?:(\d+)\.(\d+))?(?:-(\d+)\.(\d+))?\n", re.MULTILINE)


class Layout(NamedTuple):
    class_id: int
    base: str
    fields: dict[str, Any]
    types: dict[tuple[str, ...], str]
    """The type of each field by its keys, without indexes: a C# name, or an enum's `Name=value|...`."""


def defaults(kind: str, version: tuple[int, int]) -> tuple[int, dict[str, Any]]:
    """The class id and fresh default values of a class, as that version of Unity lays them out."""
    layout = layouts(version)[kind]
    return layout.class_id, clone(layout.fields)


@cache
def layouts(version: tuple[int, int] | None = None) -> dict[str, Layout]:
    """Every class's layout in one version; with no version, the fields of all versions together."""

    def gate(line: re.Match[str]) -> str:
        since, before = (
            (int(line[2] or 0), int(line[3] or 0)),
            (int(line[4] or 1 << 30), int(line[5] or 0)),
        )
        return f"{line[1]}\n" if version is None or since <= version < before else ""

    source = resources.files(__package__).joinpath("builtin.txt").read_text(encoding="utf-8")
    found: dict[str, Layout] = {}
    for heading, notation in Parser(_GATE.sub(gate, source)).parse().items():
        kind, class_id, base, *_ = *heading.split(), "", ""
        inherited = found.get(base, Layout(0, "", {}, {}))
        types = dict(inherited.types)
        found[kind] = Layout(
            int(class_id or 0), base, inherited.fields | _value(notation or {}, (), types), types
        )
    return found


def _value(notation: Any, keys: tuple[str, ...], types: dict[tuple[str, ...], str]) -> Any:
    if isinstance(notation, Flow):
        return notation
    if isinstance(notation, dict):
        return {key: _value(each, (*keys, key), types) for key, each in notation.items()}
    if isinstance(notation, list):
        values = [_value(each, keys, types) for each in notation]
        if values:
            types[keys] += "[]"
        return values
    types[keys], value = _scalar(notation)
    return value


def _scalar(notation: str) -> tuple[str, Any]:
    name, _, argument = notation.partition("=")
    if notation in ("true", "false"):
        return "bool", "1" if notation == "true" else "0"
    if notation.startswith("<"):
        return notation[1:-1], "" if notation == "<string>" else Flow(fileID="0")
    if default := re.search(r"(\d+)\*", notation):
        return notation.replace("*", ""), default[1]
    if name == "LayerMask":
        return name, {"serializedVersion": "2", "m_Bits": argument}
    if name == "Matrix4x4":
        return name, {
            f"e{row}{column}": str(int(row == column)) for row in range(4) for column in range(4)
        }
    if name == "AnimationCurve":
        return name, _curve(argument.split(","))
    if "." in notation:
        return "float", notation.removesuffix(".0")
    return "int32" if re.fullmatch(r"-?\d{1,10}", notation) else "string", notation


def _curve(values: list[str]) -> dict[str, Any]:
    flat = dict.fromkeys(("inSlope", "outSlope", "tangentMode", "weightedMode"), "0")
    flat |= dict.fromkeys(("inWeight", "outWeight"), "0.33333334")
    keys = [
        {"serializedVersion": "3", "time": str(time), "value": value, **flat}
        for time, value in enumerate(values)
    ]
    return {
        "serializedVersion": "2",
        "m_Curve": keys,
        "m_PreInfinity": "2",
        "m_PostInfinity": "2",
        "m_RotationOrder": "4",
    }
