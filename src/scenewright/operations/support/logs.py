"""Reading, folding and showing console entries, and watching for errors during a call."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from scenewright.core.command_table import CONSOLE_BUFFER
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.core.results import Record
from scenewright.core.text import counted, listing
from scenewright.engine.context import Context

LEVELS = ("log", "warn", "error")
_TIERS = {
    "warn": "warn",
    "warning": "warn",
    "error": "error",
    "exception": "error",
    "assert": "error",
}
_MARKS = {"log": "LOG", "warn": "🟨 WARNING", "error": "🟥 ERROR"}
_ABOUT_A_CALL = re.compile(
    r"ExecuteCommandByName: |Command '[^'\n]+' failed: |Failed to handle /api/"
)
_SOURCE = re.compile(r"(?:\(at |\] in |\) in )(.+?\.cs):(?:line )?(\d+)")
_NOT_THE_USERS = re.compile(r"Library/PackageCache/|Packages/com\.unity\.|/build/output/|/bokken/")
_ENGINE_FRAME = re.compile(r"\s*(?:at )?(?:UnityEngine|UnityEditor|Unity\.Pipeline|System|NUnit)\.")
_USER_FRAMES = 5
_WITHHELD = "(withheld, since the policy does not let the console be read)"


class LogEntry(Record):
    """One message, standing for all its repeats."""

    seq: int
    level: str
    message: str
    stack_trace: str = ""
    log_type: str | None = None
    timestamp_utc: str | None = None
    count: int = 1
    origin: str = "game"
    """`pipeline` for what Pipeline logs about a call that it refused or that failed."""
    current: bool = True
    """False once Unity's own Console no longer shows it."""

    def text(self) -> str:
        aside = "" if self.current else " (cleared)"
        if self.origin == "pipeline":
            aside = " (about a call, not the game)"
        mark = _MARKS[self.level].split()[-1] if aside else _MARKS[self.level]
        first, *more = self.message.strip().splitlines() or [""]
        head = f"{mark} #{self.seq}{aside}: {first}" + (f" ×{self.count}" if self.count > 1 else "")
        return "\n    ".join([head, *more, *self.stack_trace.splitlines()])


def entries_of(page: dict[str, Any]) -> list[LogEntry]:
    """The entries of a `console get` result, oldest first."""
    entries = []
    for raw in page.get("entries") or ():
        message = raw.get("message") or ""
        tiers = (_TIERS.get(str(raw.get(key)).lower(), "log") for key in ("level", "logType"))
        entry = LogEntry(
            raw.get("seq", 0), max(tiers, key=LEVELS.index), message, raw.get("stackTrace") or ""
        )
        entry.log_type, entry.timestamp_utc = raw.get("logType"), raw.get("timestampUtc")
        if entry.level == "error" and _ABOUT_A_CALL.match(message):
            entry.origin = "pipeline"
        entries.append(entry)
    return entries


def moment(timestamp: str | None) -> datetime | None:
    try:
        parsed = datetime.fromisoformat(timestamp or "")
    except ValueError:
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def is_before(first: str | None, second: str | None) -> bool:
    """False unless both times are known."""
    earlier, later = moment(first), moment(second)
    return earlier is not None and later is not None and earlier < later


def identity(entry: LogEntry) -> tuple[object, ...]:
    """What repeats have in common."""
    return entry.level, entry.message, entry.stack_trace, entry.current


def fold(entries: Iterable[LogEntry], *, stacks: bool = False) -> list[LogEntry]:
    """Each distinct entry once, under its first number. It changes the entries given."""
    folded: dict[tuple[object, ...], LogEntry] = {}
    for entry in entries:
        first = folded.setdefault(identity(entry), entry)
        first.count += first is not entry
    if not stacks:
        for entry in folded.values():
            entry.stack_trace = (
                "" if entry.level == "log" else "\n".join(user_frames(entry.stack_trace))
            )
    return list(folded.values())


def user_frames(stack: str) -> list[str]:
    frames = [
        frame.strip()
        for frame in stack.splitlines()
        if _SOURCE.search(frame) and not _ENGINE_FRAME.match(frame)
    ]
    return [frame for frame in frames if not _NOT_THE_USERS.search(frame.replace("\\", "/"))][
        :_USER_FRAMES
    ]


def source_of(stack: str) -> tuple[str | None, int | None]:
    """The file and line of the first frame in the user's code."""
    found = _SOURCE.search("\n".join(user_frames(stack)))
    return (found[1].replace("\\", "/"), int(found[2])) if found else (None, None)


class ErrorWatch:
    """Make one before the work; `errors()` then gives what the game has logged since."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.gap = ""
        """Why `errors()` may have missed some."""
        page = (
            ctx.peek("console get", {"tail": 1, "level": "error"})
            if "console get" in ctx.catalog
            else {}
        )
        self._since = {"since": page.get("cursor"), "since-session": page.get("session")}

    def errors(self) -> list[LogEntry]:
        if self._since["since"] is None:
            return []
        since = {key: value for key, value in self._since.items() if value is not None}
        try:
            page = self._ctx.peek(
                "console get", {"tail": CONSOLE_BUFFER, "level": "error", **since}
            )
        except ScenewrightError as error:
            # The work has its own verdict, which an unreadable console must not replace.
            self.gap = f"The errors logged during the call could not be read: {error.message}"
            self._ctx.note(self.gap)
            return []
        if page.get("dropped"):
            self.gap = (
                "The console overflowed or was cleared during the call, "
                "so errors may be missing here."
            )
            self._ctx.note(self.gap)
        entries = entries_of(page)
        errors = fold(
            entry for entry in entries if entry.level == "error" and entry.origin == "game"
        )
        try:
            self._ctx.require_permitted("console get")
        except Refused:  # The verdict still counts them.
            return [
                LogEntry(error.seq, error.level, _WITHHELD, count=error.count) for error in errors
            ]
        return errors


def logged_lines(errors: list[LogEntry], budget: int) -> list[str]:
    """The lines that end a result's text with what `ErrorWatch` found."""
    if not errors:
        return []
    heading = f"{counted(sum(entry.count for entry in errors), 'error')} logged during this call:"
    return [
        heading,
        *listing(
            [entry.text() for entry in errors], budget - len(heading), "`console` has them all."
        ),
    ]
