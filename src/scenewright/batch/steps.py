"""Checking a batch as a whole, and expanding its entries into steps."""

from __future__ import annotations

from typing import Any, NamedTuple

from msgspec import Struct

from scenewright.batch.document import MAX_BYTES, bad_batch, too_large
from scenewright.batch.for_each import fill, items_of
from scenewright.core.catalog import did_you_mean, spelling
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.core.placeholders import ResultRef, parse_references, rewrite
from scenewright.core.results import dumps

_KEYS = {"tool": "tool", "command": "tool", "params": "params", "id": "id", "foreach": "for_each"}
_SHAPE = 'A step is {"tool": name, "params": {...}}, and may have an "id" and a "for_each".'


class Step(Struct):
    tool: str
    params: dict[str, Any]
    """A ResultRef in them counts steps after expansion."""
    index: int
    """The position of its entry in the batch as it was written."""
    id: str | None = None
    item: int | None = None
    needs: tuple[int, ...] = ()
    referenced: bool = False


class _Span(NamedTuple):
    """The steps that one entry became. Only a repeated one has a `total`."""

    first: int
    total: int | None


def expand(entries: list[Any], limit: int) -> list[Step]:
    """Raises Refused, naming the entry, if the batch cannot run as written."""
    if not entries:
        raise bad_batch("The batch has no steps.", _SHAPE)
    expansion = _Expansion(limit)
    if len(entries) > limit:
        raise expansion.too_many(len(entries))
    for index, entry in enumerate(entries):
        try:
            expansion.add(index, _checked(entry))
        except ScenewrightError as error:
            raise Refused(
                f"Step {index}: {error.message}", fix=error.fix, code=error.code
            ) from None
        except (RecursionError, TypeError, ValueError) as problem:
            raise bad_batch(f"Step {index} is not plain JSON data: {problem}.", _SHAPE) from None
    return expansion.steps


def _checked(entry: Any) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise bad_batch("it is not an object.", _SHAPE)
    checked: dict[str, Any] = {}
    for key, value in entry.items():
        if (name := _KEYS.get(spelling(key))) is None or name in checked:
            raise bad_batch(
                f"it cannot have the key {key!r}.",
                did_you_mean(key, _KEYS.values()) * (not name) + _SHAPE,
            )
        if value is not None:
            checked[name] = value
    tool, params = checked.get("tool"), checked.setdefault("params", {})
    if not isinstance(tool, str) or not tool.strip():
        raise bad_batch("it has no tool name.", _SHAPE)
    if not isinstance(params, dict):
        raise bad_batch("its params is not an object.", _SHAPE)
    if "unityinstance" in map(spelling, params):
        raise bad_batch(
            "it has a unity_instance of its own.",
            "A batch runs in one Editor: name it on the batch.",
        )
    if spelling(str(params.get("command")) if tool in ("run", "query") else tool) == "batchexecute":
        raise bad_batch("it is a nested batch_execute.", "Put its steps in this batch.")
    return checked


class _Expansion:
    def __init__(self, limit: int) -> None:
        self.steps: list[Step] = []
        self._limit = limit
        self._size = 0
        self._spans: list[_Span] = []
        self._ids: dict[str, int] = {}
        self._refers = False

    def too_many(self, count: int) -> Refused:
        return Refused(
            f"The batch has at least {count:,} steps, and the limit is {self._limit:,}.",
            fix="Split it, or raise --max-batch-steps.",
            code="batch_too_large",
        )

    def add(self, index: int, entry: dict[str, Any]) -> None:
        name = self._new_id(entry.get("id"))
        spec, params, first = entry.get("for_each"), entry["params"], len(self.steps)
        items = None if spec is None else items_of(spec)
        self._make_room(1 if items is None else items.total, text := dumps(params), spec)
        self._refers = False
        if items is None:
            parsed = parse_references(params, self._position_of) if '"$' in text else params
            self._append(Step(entry["tool"], parsed, index, name))
        else:
            for count, item in enumerate(items.make()):
                filled = fill(
                    params, parse_references(item, self._position_of), count, self._position_of
                )
                self._append(Step(entry["tool"], filled, index, name, count))
        self._spans.append(_Span(first, items and items.total))
        if name:
            self._ids[name] = index

    def _new_id(self, name: Any) -> str | None:
        if name is None:
            return None
        if (
            not isinstance(name, str)
            or not name.isascii()
            or not (name[:1] + name[1:].replace("-", "_")).isidentifier()
        ):
            raise bad_batch(
                f"its id cannot be {name!r}.",
                "Start with a letter, and use letters, digits, _ and -.",
            )
        if name in self._ids:
            raise bad_batch(
                f"its id {name!r} is a duplicate of step {self._ids[name]}'s.", "Give each its own."
            )
        return name

    def _make_room(self, count: int, params: str, spec: Any) -> None:
        if not count:
            raise bad_batch("its for_each has no items.", "Give it some, or remove the step.")
        if len(self.steps) + count > self._limit:
            raise self.too_many(len(self.steps) + count)
        self._size += count * len(params.encode())
        if spec is not None:
            self._size += len(dumps(spec)) * max(1, params.count("$item") + params.count("${item"))
        if self._size > MAX_BYTES:
            raise too_large("The batch")

    def _position_of(self, name: str) -> int:
        position = int(name) if name.isdigit() else self._ids.get(name)
        if position is None or position >= len(self._spans):
            raise Refused(
                f"it refers to ${name}, which is no earlier step.",
                fix=f"{did_you_mean(name, self._ids)}Refer to an earlier id or index, or write $$ for a leading $.",
                code="bad_reference",
            )
        self._refers = True
        return position

    def _append(self, step: Step) -> None:
        needs: set[int] = set()

        def to_step(leaf: Any) -> Any:
            if type(leaf) is not ResultRef:
                return leaf
            reference = self._to_step(leaf)
            needs.add(reference.index)
            self.steps[reference.index].referenced = True
            return reference

        if self._refers:
            step.params = rewrite(step.params, to_step)
            step.needs = tuple(sorted(needs))
        self.steps.append(step)

    def _to_step(self, reference: ResultRef) -> ResultRef:
        first, total = self._spans[reference.index]
        if total is None:
            return ResultRef(first, reference.path)
        if not isinstance(item := reference.path[0], int) or item >= total:
            raise Refused(
                f"it refers to step {reference.index}, whose for_each gives a list of {total} results.",
                fix=f"Pick one, from [0] to [{total - 1}].",
                code="bad_reference",
            )
        return ResultRef(first + item, reference.path[1:])
