"""Reading Unity's console, under a headline that gives the verdict."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from scenewright.core.catalog import Effect
from scenewright.core.command_table import CONSOLE_BUFFER
from scenewright.core.errors import Failed, Refused, ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.results import Result
from scenewright.core.text import clipped, counted, fitting, listing
from scenewright.engine.context import Context
from scenewright.host.locks import STATE_FOLDER
from scenewright.operations.support.compile_errors import (
    compile_status,
    is_from_compiler,
    loaded_at,
    standing_errors,
)
from scenewright.operations.support.logs import (
    LEVELS,
    LogEntry,
    entries_of,
    fold,
    identity,
    is_before,
)
from scenewright.unity.compile_error import CompileError

_CURSOR = re.compile(r"(-?\d{1,18})(?:@(.+))?")
_COMPILATION = {"ok": "compilation ok", "failed": "COMPILATION FAILED", "compiling": "compiling"}
_CLEARED = STATE_FOLDER / "console-cleared"


class Console(Result, kw_only=True):
    compilation: Literal["ok", "failed", "compiling"]
    errors: int
    """The game's errors: those that stand, or with `since` the new ones. No filter changes it."""
    warnings: int
    pipeline_errors: int
    compile_errors: list[CompileError]
    entries: list[LogEntry]
    omitted: int
    resumed: bool
    cursor: str | int
    """Pass it as `since` to get what follows."""
    session: str | None
    dropped: bool
    reset: bool
    counts: dict[str, Any] | None
    ground_truth: dict[str, Any] | None

    def headline(self) -> str:
        failed, which = self.compilation == "failed", "new" if self.resumed else "current"
        mark = ""
        if failed or self.errors:
            mark = "🟥 "
        elif self.warnings:
            mark = "🟨 "
        parts = [f"{mark}UNITY CONSOLE", _COMPILATION[self.compilation]]
        counts = [f"{which} errors={self.errors}", f"{which} warnings={self.warnings}"]
        parts += reversed(counts) if self.warnings and not (failed or self.errors) else counts
        if self.pipeline_errors:
            parts.append(f"errors about calls={self.pipeline_errors}")
        return " | ".join([*parts, f"entries={len(self.entries) + self.omitted}"])

    def text(self, budget: int) -> str:
        lines = [self.headline()]
        if self.reset:
            lines.append("The Editor was restarted, so this starts from its first entry.")
        elif self.dropped:
            lines.append("Some entries were cleared or overwritten before they were read.")
        listed = {
            str(CompileError.parse(entry.message))
            for entry in self.entries
            if entry.level == "error"
        }
        unlisted = [
            f"🟥 ERROR: {error}" for error in self.compile_errors if str(error) not in listed
        ]
        lines += listing(unlisted, budget // 3, "`compile` lists them.")
        ranked = self.entries if self.resumed else _gravest_first(self.entries)
        room = budget - sum(len(line.encode()) for line in lines) - 250
        blocks = fitting((clipped(entry.text(), max(budget // 4, 200)) for entry in ranked), room)
        lines += [
            block for _, block in sorted(zip((entry.seq for entry in ranked), blocks, strict=False))
        ]
        cursor, cut = str(self.cursor), ranked[len(blocks) :]
        if cut and self.resumed:
            cursor = re.sub(r"^\d+", str(cut[0].seq - 1), cursor)
        if cut or self.omitted:
            how = (
                "Go on from the cursor."
                if self.resumed
                else "Narrow by level or text, or page from since=0."
            )
            lines.append(f"{len(cut) + self.omitted} more not shown. {how}")
        return "\n".join([*lines, f"cursor: {cursor}"])

    def failure(self) -> ScenewrightError | None:
        if self.compilation == "failed":
            first = clipped(str(self.compile_errors[0]), 300) if self.compile_errors else ""
            return Failed(
                f"Compilation failed. {first}".strip(),
                fix="Fix the errors and compile.",
                code="compile_failed",
            )
        if not self.errors:
            return None
        shown = [
            entry
            for entry in self.entries
            if entry.level == "error" and entry.origin == "game" and entry.current
        ]
        last = f" The last shown: {clipped(shown[-1].message, 300)}" if shown else ""
        return Failed(
            f"The console has {counted(self.errors, 'error')}.{last}",
            fix="Once they are dealt with, run `console clear` or pass the cursor as `since`.",
            code="console_errors",
        )


@operation(Effect.READ, tool=True, needs_editor=True, reports_state=True)
def console(
    ctx: Context,
    level: Annotated[
        Literal["log", "warn", "warning", "error"], "The least severe to show."
    ] = "log",
    limit: Annotated[int, "Distinct entries; errors go first.", range(1, CONSOLE_BUFFER + 1)] = 30,
    since: Annotated[str | None, "Only after an earlier reply's cursor."] = None,
    text: Annotated[str | None, "Only messages with this text."] = None,
    stacks: Annotated[bool, "Whole stack traces."] = False,
) -> Console:
    """Read Unity's log, to learn why something failed. Errors fail it. Needs an Editor.

    Notes:
        Severity comes from Unity's levels, never from the words of a message. When the list is cut,
        errors are kept first, then warnings, then the newest logs. A stack shows its first five
        frames of the project's own code. After a restart, a cursor starts from the first entry and
        says so. Errors that Pipeline logs about a refused call are counted apart, and fail nothing.
        Before Pipeline 0.7, a Clear in the Console window cannot be seen.
    """
    least = LEVELS.index(level.removesuffix("ing"))
    page, resumed = _read(ctx, "warn" if least else "log", since)
    entries = _uncleared(ctx, page)
    result = _verdict(ctx, page, entries, resumed)
    result.dropped |= resumed and len(entries) < len(page.get("entries") or ())
    wanted = [
        entry
        for entry in entries
        if LEVELS.index(entry.level) >= least
        and (text or "").casefold() in entry.message.casefold()
    ]
    last = page.get("cursor", 0)
    if resumed:
        end = _end_of_page(wanted, limit)
        last = wanted[end].seq - 1 if end < len(wanted) else last
        result.entries, result.omitted = fold(wanted[:end], stacks=stacks), len(wanted) - end
    else:
        ranked = _gravest_first(fold(wanted, stacks=stacks))
        result.entries = sorted(ranked[:limit], key=lambda entry: entry.seq)
        result.omitted = len(ranked[limit:])
    result.cursor = f"{last}@{_launch(ctx, page)}"
    return result


def present_console(ctx: Context, args: dict[str, Any], page: dict[str, Any]) -> Console:
    """The result of `console get` or `console status`, read as the operation reads it."""
    resumed = args.get("since", -1) >= 0
    entries = counted_entries = _uncleared(ctx, page)
    counts = page.get("counts")
    if not counts or any(
        counts.get(tier, 0) > sum(entry.level == tier for entry in entries) for tier in LEVELS[1:]
    ):
        since: dict[str, Any] = {
            key: args[key] for key in ("since", "since-session") if key in args
        }
        counted_entries = _uncleared(
            ctx, ctx.peek("console get", {"tail": CONSOLE_BUFFER, "level": "warn", **since})
        )
    result = _verdict(ctx, page, counted_entries, resumed)
    cleared = {entry.seq for entry in counted_entries if not entry.current}
    for entry in entries:
        entry.current = entry.seq not in cleared
    result.entries = fold(entries)
    return result


def note_cleared(ctx: Context) -> None:
    """Before 0.7 `console clear` leaves Pipeline's buffer as it is, so note where it ended."""
    if "console status" not in ctx.catalog:
        page = ctx.peek("console get", {"tail": 1})
        (ctx.root / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
        (ctx.root / _CLEARED).write_text(
            f"{page.get('cursor', 0)}@{_launch(ctx, page)}", encoding="utf-8"
        )


def _uncleared(ctx: Context, page: dict[str, Any]) -> list[LogEntry]:
    entries = entries_of(page)
    if "session" not in page:
        with suppress(FileNotFoundError):
            found = _CURSOR.fullmatch((ctx.root / _CLEARED).read_text(encoding="utf-8"))
            if found and found[2] == _launch(ctx, page):
                return [entry for entry in entries if entry.seq > int(found[1])]
    return entries


def _launch(ctx: Context, page: dict[str, Any]) -> str:
    """What tells this run of the Editor from the next, whose entries are numbered afresh."""
    return str(page.get("session") or ctx.editor("console").pid)


def _read(ctx: Context, level: str, since: str | None) -> tuple[dict[str, Any], bool]:
    everything = {"tail": CONSOLE_BUFFER, "level": level}
    found = _CURSOR.fullmatch((since or "-1").strip())
    if not found:
        raise Refused(
            f"{since!r} is no cursor.",
            fix="Pass the `cursor` of an earlier result.",
            code="bad_argument",
        )
    if int(found[1]) < 0:
        return ctx.call("console get", everything), False
    params = everything | {"since": int(found[1])}
    if found[2] and "sincesession" in ctx.resolve("console get").by_spelling:
        params["since-session"] = found[2]
    page = ctx.call("console get", params)
    restarted = found[2] not in (None, _launch(ctx, page)) or page.get("cursor", 0) < int(found[1])
    if restarted and not page.get("reset"):
        page = ctx.call("console get", everything) | {"reset": True}
    return page, True


def _verdict(ctx: Context, page: dict[str, Any], entries: list[LogEntry], resumed: bool) -> Console:
    """The headline's facts, from every warning and error. It marks those no longer current."""
    truth, counts = page.get("groundTruth") or {}, page.get("counts") or {}
    failed = truth.get("compilationFailed") or page.get("compilationFailed")
    compiling = truth.get("compiling")
    compile_errors: list[CompileError] = []
    if failed or not truth:
        status = compile_status(ctx)
        compile_errors = standing_errors(
            ctx, status | ({"compilationFailed": True} if failed else {})
        )
        compiling = compiling or status.get("status") == "compiling"
    about_calls = sum(entry.origin == "pipeline" for entry in entries)
    totals = {"error": 0, "warn": 0}
    if not resumed:
        totals = {
            "error": truth.get("consoleErrors", counts.get("error", 0)),
            "warn": truth.get("consoleWarnings", counts.get("warn", 0)),
        }
        if truth:
            _mark_cleared(entries, totals, truth.get("sampledUtc"))
    fixed = 0 if resumed else _mark_fixed(ctx, entries, compile_errors, truth.get("consoleErrors"))
    standing = [entry.level for entry in entries if entry.current and entry.origin == "game"]
    unread = totals["error"] - about_calls - (0 if truth else fixed)
    progress: Literal["compiling", "ok"] = "compiling" if compiling else "ok"
    return Console(
        compilation="failed" if compile_errors else progress,
        errors=max(standing.count("error"), unread),
        warnings=max(standing.count("warn"), totals["warn"]),
        pipeline_errors=about_calls,
        compile_errors=compile_errors,
        entries=[],
        omitted=0,
        resumed=resumed,
        cursor=page.get("cursor", 0),
        session=page.get("session"),
        dropped=bool(page.get("dropped")),
        reset=bool(page.get("reset")),
        counts=page.get("counts"),
        ground_truth=page.get("groundTruth"),
    )


def _mark_cleared(
    entries: list[LogEntry], shown_by_unity: dict[str, int], sampled: str | None
) -> None:
    """Mark what a Clear in Unity's Console window removed, which Pipeline's buffer outlasts."""
    for entry in entries:
        if shown_by_unity.get(entry.level) == 0 and is_before(entry.timestamp_utc, sampled):
            entry.current = False


def _mark_fixed(
    ctx: Context, entries: list[LogEntry], standing: list[CompileError], shown_by_unity: int | None
) -> int:
    """Mark the errors of compiles that a later one has replaced. Returns how many."""
    logged = list(filter(is_from_compiler, entries))
    if not logged or (shown_by_unity or 0) >= sum(entry.level == "error" for entry in entries):
        return 0
    loaded = loaded_at(ctx)
    fixed = [entry for entry in logged if is_before(entry.timestamp_utc, loaded)]
    fixed = [entry for entry in fixed if CompileError.parse(entry.message) not in standing]
    for entry in fixed:
        entry.current = False
    return len(fixed)


def _gravest_first(entries: list[LogEntry]) -> list[LogEntry]:
    def gravity(entry: LogEntry) -> tuple[int, int]:
        counts = entry.current and entry.origin == "game"
        return LEVELS.index(entry.level) if counts else 0, entry.seq

    return sorted(entries, key=gravity, reverse=True)


def _end_of_page(entries: list[LogEntry], limit: int) -> int:
    """How many entries, from the oldest, fold into `limit`."""
    distinct = set()
    for index, entry in enumerate(entries):
        distinct.add(identity(entry))
        if len(distinct) > limit:
            return index
    return len(entries)
