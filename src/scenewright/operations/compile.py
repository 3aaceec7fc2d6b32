"""Compiling the scripts, and waiting until the new code is loaded or the errors are known."""

from __future__ import annotations

import time
from typing import Any, Literal

from msgspec import field

from scenewright.core.catalog import Effect
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.results import Result
from scenewright.core.text import clipped, counted, listing
from scenewright.engine.context import Context
from scenewright.operations.support.compile_errors import (
    CompileError,
    compile_status,
    has_failed,
    is_from_compiler,
    keep_errors,
)
from scenewright.operations.support.compile_wait import RETRY_FIX, CompileWait
from scenewright.operations.support.logs import ErrorWatch, LogEntry, logged_lines
from scenewright.operations.support.newer_scripts import newer_scripts, not_compiled
from scenewright.operations.support.waiting import editor_state, is_playing

_TRIGGERS = 3


class Compilation(Result):
    """How a compile ended."""

    status: Literal["compiled", "up_to_date", "failed"]
    errors: list[CompileError]
    seconds: float
    logged_errors: list[LogEntry] = field(default_factory=list)

    def text(self, budget: int) -> str:
        if self.errors:
            lines = [f"🟥 COMPILATION FAILED | {counted(len(self.errors), 'error')}"]
            lines += listing(
                [str(error) for error in self.errors], budget * 2 // 3, "Fix these first."
            )
        elif self.status == "compiled":
            lines = [f"Compiled in {self.seconds:g} s. The new code is loaded."]
        else:
            lines = ["Scripts are up to date, with no compile errors."]
        return "\n".join(lines + logged_lines(self.logged_errors, budget // 4))

    def failure(self) -> ScenewrightError | None:
        if not self.errors:
            return None
        return Failed(
            summary_of(self.errors), fix="Fix the errors and compile again.", code="compile_failed"
        )


def summary_of(errors: list[CompileError]) -> str:
    shown = listing([clipped(str(error), 300) for error in errors], 1200, "")
    return "\n".join([f"Compilation failed with {counted(len(errors), 'error')}:", *shown])


@operation(
    Effect.WRITE,
    tool=True,
    exclusive=True,
    timeout=300,
    routing=("project", "timeout"),
)
def compile(ctx: Context) -> Compilation:
    """Compile changed scripts. Returns when the new code is loaded, or with the errors."""
    if ctx.runs_headless("compile"):
        return _compile_headless(ctx)
    watch = ErrorWatch(ctx)
    result = compile_scripts(ctx)
    result.logged_errors = [entry for entry in watch.errors() if not is_from_compiler(entry)]
    return result


def _compile_headless(ctx: Context) -> Compilation:
    from scenewright.operations.support.headless import compile_headless

    started = time.time()
    return _result(ctx, compile_headless(ctx), True, started)


def compile_scripts(ctx: Context) -> Compilation:
    """Trigger a compile and await it. A trigger only refreshes, so another one does no harm."""
    started = time.time()
    reloaded = False
    for _ in range(_TRIGGERS):
        wait = CompileWait(ctx, compile_status(ctx), time.time())
        keep_errors(ctx, wait.before)
        errors = wait.outcome(_trigger(ctx))
        reloaded = reloaded or wait.reloaded
        # A compile that was already under way may have begun before the last edit.
        if errors is not None and wait.before.get("status") != "compiling":
            return _result(ctx, errors, reloaded, started)
    raise OutcomeUnknown(f"No compile was seen through after {_TRIGGERS} requests.", fix=RETRY_FIX)


def follow_compile(ctx: Context, reply: Any) -> Compilation:
    """Await a compile that the caller triggered."""
    started = time.time()
    wait = CompileWait(ctx, compile_status(ctx), started - ctx.deadline.elapsed)
    errors = wait.outcome(reply or {})
    return compile_scripts(ctx) if errors is None else _result(ctx, errors, wait.reloaded, started)


def _result(
    ctx: Context, errors: list[CompileError], reloaded: bool, started: float
) -> Compilation:
    if not errors and not reloaded and (overlooked := newer_scripts(ctx)):
        errors, reloaded = _compile_overlooked(ctx, overlooked), True
    seconds = round(time.time() - started, 1)
    if errors:
        return Compilation("failed", errors, seconds)
    return Compilation("compiled" if reloaded else "up_to_date", errors, seconds)


def _compile_overlooked(ctx: Context, paths: list[str]) -> list[CompileError]:
    """Insist on scripts that Unity called up to date, although they are newer than its code."""
    state = editor_state(ctx)
    if is_playing(state):
        raise not_compiled(paths, state)
    wait = CompileWait(ctx, compile_status(ctx), time.time())
    try:
        confirmed = ctx.call("script reimport", {"paths": paths}) is True
    except OutcomeUnknown:  # The reload may have taken the reply.
        confirmed = True
    except (Failed, Refused):
        confirmed = False
    errors = wait.outcome({"status": "triggered"}) if confirmed else None
    if errors is None or not (errors or wait.reloaded):
        raise not_compiled(paths, state)
    return errors


def _trigger(ctx: Context) -> dict[str, Any]:
    """Unity's answer, or nothing if it was lost, as it often is to the reload."""
    try:
        return ctx.call("script recompile") or {}
    except OutcomeUnknown:
        return {}
    except Failed as failure:
        if not (isinstance(failure.result, dict) and has_failed(failure.result)):
            raise
        return dict(failure.result, status="failed")
