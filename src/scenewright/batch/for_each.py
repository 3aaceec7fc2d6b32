"""`for_each`: the items that a step is repeated over, and their places in its parameters."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from scenewright.batch.document import bad_batch
from scenewright.core.errors import Failed
from scenewright.core.placeholders import ResultRef, Segments, dig, parse_references, rewrite
from scenewright.core.results import dumps

_VARIABLE = r"(?:index|item(?:\.[A-Za-z_][\w-]*|\[[0-9]{1,9}\])*)"
_WHOLE = re.compile(rf"\$({_VARIABLE})|\$\{{({_VARIABLE})\}}")
_INSIDE = re.compile(rf"(\$?)\$\{{({_VARIABLE})\}}")
_EARLIER_STEP = re.compile(r"\$([A-Za-z_][\w-]*|\d+)", re.ASCII)
_PAGED = (("matches",), ("assets",), ("faults",), ("changes",))
_FORMS = (
    'Give a list, an earlier result such as "$found.matches", {"range": [start, stop, step]} '
    'or {"grid": {"x": [start, stop, step], "z": ...}}.'
)


class Items(NamedTuple):
    """Counted before any is made, so that a huge range is refused at no cost."""

    total: int
    make: Callable[[], Iterable[Any]]


def earlier_result(spec: Any, position_of: Callable[[str], int]) -> ResultRef | None:
    """The result that a `for_each` names, whole or in part, if it names one."""
    if not isinstance(spec, str):
        return None
    if whole := _EARLIER_STEP.fullmatch(spec):
        return ResultRef(position_of(whole[1]), ())
    reference = parse_references(spec, position_of)
    return reference if type(reference) is ResultRef else None


def items_in(result: Any, path: Segments) -> list[Any]:
    """The list at `path` of an earlier result. One that is only a page of its matches fails."""
    if isinstance(result, list) and path in _PAGED:  # `gameobject find` gives its matches bare.
        return result
    holder = dig(result, path[:-1])
    items = dig(result, path)
    if not isinstance(items, list):
        lists = (
            [key for key, value in items.items() if isinstance(value, list)]
            if isinstance(items, dict)
            else []
        )
        fix = f"Name one of its lists: {', '.join(lists)}." if lists else _FORMS
        raise Failed("The result that for_each names is no list.", fix=fix, code="bad_reference")
    total = holder.get("total") if isinstance(holder, dict) else None
    if path[-1:] in _PAGED and isinstance(total, int) and total > len(items):
        raise Failed(
            f"The result that for_each names holds only {len(items):,} of {total:,}.",
            fix="Raise that step's limit, or narrow it.",
            code="bad_reference",
        )
    return items


def items_of(spec: Any) -> Items:
    if isinstance(spec, list):
        return Items(len(spec), lambda: spec)
    if isinstance(spec, dict) and list(spec) == ["range"]:
        return _range(spec["range"])
    if (
        not isinstance(spec, dict)
        or list(spec) != ["grid"]
        or not isinstance(spec["grid"], dict | list)
    ):
        raise bad_batch("its for_each is not a list, a range or a grid.", _FORMS)
    grid = spec["grid"]
    axes = [_range(axis) for axis in (grid.values() if isinstance(grid, dict) else grid)]

    def points() -> Iterable[Any]:
        for point in itertools.product(*(axis.make() for axis in axes)):
            yield dict(zip(grid, point, strict=True)) if isinstance(grid, dict) else list(point)

    return Items(math.prod(axis.total for axis in axes) if axes else 0, points)


def _range(spec: Any) -> Items:
    numbers = spec if isinstance(spec, list) else [spec]
    if not 1 <= len(numbers) <= 3 or not all(
        type(number) in (int, float) and abs(number) < 1e100 for number in numbers
    ):
        raise bad_batch("a range in its for_each is not a count or [start, stop, step].", _FORMS)
    start, stop, step = (0, *numbers, 1) if len(numbers) == 1 else (*numbers, 1)[:3]
    if abs(step) < 1e-9:
        raise bad_batch("a range in its for_each has a step of zero.", _FORMS)
    total = max(0, math.ceil(round((stop - start) / step, 9)))
    return Items(total, lambda: (round(start + step * count, 9) for count in range(total)))


def fill(params: dict[str, Any], item: Any, index: int, position_of: Callable[[str], int]) -> Any:
    """The parameters for one item, with references parsed. The item's own text stays text."""

    def value_of(variable: str) -> Any:
        if variable == "index":
            return index
        path: Segments = tuple(
            int(key) if key.isdigit() else key for key in re.findall(r"[\w-]+", variable)[1:]
        )
        return (
            ResultRef(item.index, item.path + path) if type(item) is ResultRef else dig(item, path)
        )

    def as_text(match: re.Match[str]) -> str:
        if match[1]:
            return match[0][1:]
        if type(value := value_of(match[2])) is ResultRef:
            raise bad_batch(
                f"{match[0]} is a reference, so it cannot be part of a text.",
                "Use it as a whole value.",
            )
        return value if isinstance(value, str) else dumps(value)

    def change(leaf: Any) -> Any:
        if not isinstance(leaf, str) or "$" not in leaf:
            return leaf
        if match := _WHOLE.fullmatch(leaf):
            return value_of(match[1] or match[2])
        text = _INSIDE.sub(as_text, leaf)
        return (
            parse_references(text, position_of)
            if leaf[0] == "$" and not _INSIDE.match(leaf)
            else text
        )

    return rewrite(params, change)
