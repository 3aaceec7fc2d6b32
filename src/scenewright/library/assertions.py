"""Assertions that wait: each looks again until it holds, and a failure lists what it saw on the way."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, overload

from scenewright.core.command_table import CONSOLE_BUFFER
from scenewright.core.compare import same
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Unreachable
from scenewright.core.objects import locator_of, object_reference
from scenewright.core.waiter import Waiter
from scenewright.operations.support.logs import LogEntry

if TYPE_CHECKING:
    from scenewright.library.project import Project
    from scenewright.operations.inspect import Inspection

DEFAULT_WAIT = 5.0
_SHOWN = 5


def _wait(
    claim: str, look: Callable[[], Any], holds: Callable[[Any], object], timeout: float
) -> Any:
    """The value that held. An object that is not found may yet appear; any other error ends the wait."""
    __tracebackhide__ = True
    waiter = Waiter(Deadline(timeout))
    if waiter.until(look, holds):
        return waiter.value
    heading = f"Expected {claim} {waiter.deadline.ending}. Saw:"
    raise AssertionError("\n".join([heading, *waiter.log()]))


def _matches(value: Any, wanted: Any) -> object:
    if callable(wanted):
        return wanted(value)
    if isinstance(wanted, str) and isinstance(value, dict):
        return wanted in (value.get("assetPath"), value.get("hierarchyPath"))
    return same(value, list(wanted) if isinstance(wanted, tuple) else wanted)


def _described(wanted: Any) -> str:
    return (
        f"to satisfy {getattr(wanted, '__name__', wanted)}"
        if callable(wanted)
        else f"to be {wanted!r}"
    )


class ValueAssertions:
    """About whatever a function returns."""

    def __init__(self, look: Callable[[], Any], timeout: float) -> None:
        self._look = look
        self._timeout = timeout

    def to_be(self, wanted: Any) -> Any:
        """`wanted` is a value, or a function that judges one. Returns the value that matched."""
        __tracebackhide__ = True
        return _wait(
            f"the value {_described(wanted)}",
            self._look,
            lambda seen: _matches(seen, wanted),
            self._timeout,
        )


class ObjectAssertions:
    """About one object or asset, which is looked up afresh each time. Several matches are an error."""

    def __init__(self, project: Project, target: Any, timeout: float) -> None:
        self._project = project
        self._target = target
        self._timeout = timeout

    def to_exist(self) -> None:
        __tracebackhide__ = True
        self._until("to exist", self._inspect, lambda _found: True)

    def not_to_exist(self) -> None:
        __tracebackhide__ = True
        self._until("not to exist", self._path_if_found, lambda path: path is None)

    def to_be_active(self) -> None:
        """By its own switch, whatever its parents' are."""
        __tracebackhide__ = True
        self._until("to be active", lambda: self._inspect().active, lambda active: active is True)

    def not_to_be_active(self) -> None:
        __tracebackhide__ = True
        self._until(
            "not to be active", lambda: self._inspect().active, lambda active: active is False
        )

    def to_have_component(self, component: str) -> None:
        __tracebackhide__ = True
        self._until(
            f"to have a {component}", self._components, lambda types: _has(types, component)
        )

    def not_to_have_component(self, component: str) -> None:
        __tracebackhide__ = True
        self._until(
            f"not to have a {component}", self._components, lambda types: not _has(types, component)
        )

    def to_have_value(self, component: str | None, field: str, wanted: Any) -> Any:
        """A serialized field matches `wanted`: a value, the path of a referenced object, or a function that judges.

        Returns the value that matched.
        """
        __tracebackhide__ = True
        claim = f"{'.'.join(filter(None, (component, field)))} {_described(wanted)}"
        return self._until(
            claim, lambda: self._value(component, field), lambda seen: _matches(seen, wanted)
        )

    def to_have_count(self, wanted: int | Callable[[int], bool]) -> None:
        """How many objects this name or path matches."""
        __tracebackhide__ = True
        locator = locator_of(object_reference(self._target))
        if locator is None:
            raise TypeError(
                "to_have_count() counts by name or path. "
                "For one object, use to_exist() or not_to_exist()."
            )

        def count() -> int:
            named = self._project.query("gameobject find", name=locator.name)
            return sum(locator.matches(each["hierarchyPath"]) for each in named)

        self._until(f"count {_described(wanted)}", count, lambda seen: _matches(seen, wanted))

    def _until(self, claim: str, look: Callable[[], Any], holds: Callable[[Any], object]) -> Any:
        __tracebackhide__ = True
        target = self._target
        if isinstance(target, dict):
            target = target.get("hierarchyPath") or target.get("assetPath") or target
        value = _wait(
            f"{getattr(target, 'path', None) or target} {claim}", look, holds, self._timeout
        )
        # Once the Editor is gone, reads come from the saved files, which prove nothing about the game that ran.
        if (
            "editor" in self._project._backends_used
            and not (status := self._project._editor_status()).pid
        ):
            raise Unreachable(
                f"The Editor has gone. {status.cause}", fix=status.fix or "", code=status.status
            )
        return value

    def _inspect(self, component: str | None = None, field: str | None = None) -> Inspection:
        return self._project.inspect(self._target, component, field)

    def _path_if_found(self) -> str | None:
        try:
            return self._inspect().path
        except Failed as failure:
            if failure.code != "not_found":
                raise
            return None

    def _components(self) -> list[str]:
        return [component.type for component in self._inspect().components]

    def _value(self, component: str | None, field: str) -> Any:
        values = [
            value
            for each in self._inspect(component, field).components
            for value in each.fields.values()
        ]
        if len(values) > 1:
            raise Failed(
                f"{len(values)} components have a field {field!r}.",
                fix="Name the component, or pass its own id as the target.",
                code="ambiguous_object",
            )
        return values[0]


def _has(types: list[str], wanted: str) -> bool:
    """With or without a namespace, in any case: another spelling must not pass for an absence."""
    return wanted.rpartition(".")[2].lower() in (name.rpartition(".")[2].lower() for name in types)


@overload
def expect(subject: Project, target: Any, /, *, timeout: float = ...) -> ObjectAssertions: ...
@overload
def expect(subject: Callable[[], Any], /, *, timeout: float = ...) -> ValueAssertions: ...
def expect(
    subject: Project | Callable[[], Any], target: Any = None, /, *, timeout: float = DEFAULT_WAIT
) -> ObjectAssertions | ValueAssertions:
    """`expect(game, "/Ball").to_exist()`, or `expect(function).to_be(3)`. Each waits up to `timeout` seconds."""
    if callable(subject):
        return ValueAssertions(subject, timeout)
    if target is None:
        raise TypeError(
            'expect() takes a project and an object, as in expect(game, "/Ball"), or a function.'
        )
    return ObjectAssertions(subject, target, timeout)


class LogWatch:
    """What the Editor logs from now on. As a context manager, it fails on errors that nobody expected.

    A message is matched by text that it holds, or by a compiled pattern.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._entries: list[LogEntry] = []
        self._allowed: list[re.Pattern[str]] = []
        self._checked = 0
        self._overflowed = False
        self._cursor = project.console(level="error", limit=1).cursor

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        __tracebackhide__ = True
        if kind is None:
            self.check()

    def entries(self) -> list[LogEntry]:
        """Everything logged so far, oldest first."""
        page = self._project.console(since=str(self._cursor), limit=CONSOLE_BUFFER)
        self._cursor = page.cursor
        self._entries += page.entries
        self._overflowed |= (
            page.dropped and sum(entry.count for entry in page.entries) >= CONSOLE_BUFFER
        )
        return list(self._entries)

    def allow(self, message: str | re.Pattern[str]) -> None:
        """Errors that match may be logged. `allow("")` allows all."""
        self._allowed.append(_pattern(message))

    def expect(self, message: str | re.Pattern[str], *, timeout: float = DEFAULT_WAIT) -> LogEntry:
        """Wait for an entry that matches, and return it. It may be an error."""
        __tracebackhide__ = True
        self.allow(message)
        pattern = _pattern(message)

        def matching() -> list[LogEntry]:
            return [
                entry
                for entry in self._entries
                if entry.origin == "game" and pattern.search(entry.message)
            ]

        def latest() -> list[str]:
            return [entry.message for entry in self.entries()[-_SHOWN:]]

        _wait(
            f"{getattr(message, 'pattern', message)!r} to be logged",
            latest,
            lambda _seen: matching(),
            timeout,
        )
        return matching()[0]

    def check(self) -> None:
        """Fail on the game's errors since the last check, except those allowed or expected."""
        __tracebackhide__ = True
        fresh = self.entries()[self._checked :]
        overflowed, self._overflowed, self._checked = self._overflowed, False, len(self._entries)
        errors = [entry for entry in fresh if entry.level == "error" and entry.origin == "game"]
        if unexpected := [entry.text() for entry in errors if not self._is_allowed(entry.message)]:
            raise AssertionError(
                "\n".join(["Unity logged errors that were not expected:", *unexpected[:20]])
            )
        if overflowed and not self._is_allowed(""):
            raise AssertionError(
                f"Unity logged more than the {CONSOLE_BUFFER} entries that it keeps, and errors may be among those "
                "lost. Log less, or call `entries()` on the way."
            )

    def _is_allowed(self, message: str) -> bool:
        return any(pattern.search(message) for pattern in self._allowed)


def _pattern(message: str | re.Pattern[str]) -> re.Pattern[str]:
    return re.compile(re.escape(message)) if isinstance(message, str) else message
