"""compile: have Unity compile the scripts, and wait until the new code is loaded or the errors are known."""

from __future__ import annotations

import time
from typing import Any, Literal

from msgspec import field

from scenewright.core.catalog import Effect
from scenewright.core.errors import Failed, OutcomeUnknown, ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.results import Result
from scenewright.core.text import clipped, counted, listing
from scenewright.engine.context import Context
from scenewright.host.locks import STATE_FOLDER
from scenewright.operations.support.compile_errors import (
    CompileError,
    compile_status,
    has_failed,
    is_from_compiler,
    keep_errors,
    standing_errors,
)
from scenewright.operations.support.logs import ErrorWatch, LogEntry, logged_lines
from scenewright.operations.support.waiting import DOUBT, Wait, editor_state, is_busy

_RELOAD_PATIENCE = 30.0
_TRIGGERS = 3
_NOT_LOADED = "compiled, with the new code not loaded yet"
_FIX = "Run compile again to see how it stands; that is safe."


class Compilation(Result):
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
    needs_editor=True,
    exclusive=True,
    timeout=300,
    routing=("project", "timeout"),
)
def compile(ctx: Context) -> Compilation:
    """Compile changed scripts. Returns when the new code is loaded, or with the errors."""
    watch = ErrorWatch(ctx)
    result = compile_scripts(ctx)
    result.logged_errors = [entry for entry in watch.errors() if not is_from_compiler(entry)]
    return result


def compile_scripts(ctx: Context) -> Compilation:
    started = time.monotonic()
    reloaded = False
    # A trigger only refreshes, so where nothing shows whether one took effect, another does no harm and settles it.
    for _ in range(_TRIGGERS):
        attempt = _Attempt(ctx, compile_status(ctx))
        keep_errors(ctx, attempt.before)
        errors = attempt.outcome(_trigger(ctx))
        reloaded = reloaded or attempt.reloaded
        # A compile that was already under way may have begun before the last edit.
        if errors is not None and attempt.before.get("status") != "compiling":
            return _result(errors, reloaded, started)
    raise OutcomeUnknown(f"No compile was seen through after {_TRIGGERS} requests.", fix=_FIX)


def follow_compile(ctx: Context, reply: Any) -> Compilation:
    """Await a compile that the caller triggered."""
    started = time.monotonic()
    attempt = _Attempt(ctx, compile_status(ctx))
    if attempt.before.get("status") == "completed" and not has_failed(attempt.before):
        attempt.may_have_reloaded = True
    errors = attempt.outcome(reply or {})
    return compile_scripts(ctx) if errors is None else _result(errors, attempt.reloaded, started)


def _result(errors: list[CompileError], reloaded: bool, started: float) -> Compilation:
    seconds = round(time.monotonic() - started, 1)
    return Compilation(
        "failed" if errors else "compiled" if reloaded else "up_to_date", errors, seconds
    )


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


class _Attempt:
    """One trigger. The status names no run, so it counts only with evidence that it is this one's."""

    def __init__(self, ctx: Context, before: dict[str, Any]) -> None:
        self.ctx = ctx
        self.before = before
        self.editor = ctx.editor("compile")
        self.old_code = self.editor.loaded_code(ctx.deadline).stamp
        self.reloaded = False
        self.may_have_reloaded = False
        """The trigger came before `old_code` was read, and the compile has already ended."""
        self._unfinished = ctx.root / STATE_FOLDER / "compile-unfinished"
        """Names the code that a compile is to replace, so that if this call gives up, the next one waits on."""

    def outcome(self, reply: dict[str, Any]) -> list[CompileError] | None:
        """The errors, which are none after a clean compile. None if it takes another trigger to know."""
        with Wait(self.ctx, "The compile", _FIX) as wait:
            errors = self._settle(wait, reply)
        if errors is not None:
            self._unfinished.unlink(missing_ok=True)
        return errors

    def _settle(self, wait: Wait, reply: dict[str, Any]) -> list[CompileError] | None:
        answer = reply.get("status")
        if answer == "failed":
            return standing_errors(
                self.ctx, reply if reply.get("errors") else compile_status(self.ctx) | reply
            )
        if answer == "up_to_date" and not is_busy(editor_state(self.ctx)):
            errors = standing_errors(self.ctx, compile_status(self.ctx) | {"status": answer})
            unfinished = (
                self._unfinished.exists()
                and self._unfinished.read_text(encoding="utf-8") == self.old_code
            )
            while unfinished and not errors and not self.reloaded:
                self._expect_reload(wait)
                wait.pause()
                self.reloaded = self.editor.loaded_code(self.ctx.deadline).stamp != self.old_code
            return errors
        if started := answer in ("compiling", "triggered"):
            self._unfinished.parent.mkdir(parents=True, exist_ok=True)
            self._unfinished.write_text(self.old_code, encoding="utf-8")
        return self._await(wait, started=started)

    def _await(self, wait: Wait, *, started: bool) -> list[CompileError] | None:
        witnessed = False
        while True:
            # In this order, a reload between two of the reads can only make the wait one round longer.
            code = self.editor.loaded_code(self.ctx.deadline).stamp
            busy = is_busy(editor_state(self.ctx))
            status = compile_status(self.ctx)
            state = status.get("status", "idle")
            if state == "compiling":
                witnessed, self.old_code = True, code
            self.reloaded = code != self.old_code
            fresh = witnessed or status != self.before
            if state == "compiling" or busy:
                wait.see(_NOT_LOADED if witnessed and state == "completed" else "compiling")
            elif state != "completed":
                steady = wait.see(f"the status '{state}', in an idle Editor")
                if state == "up_to_date" and (self.reloaded if started else fresh):
                    return standing_errors(self.ctx, status)
                if steady > (_RELOAD_PATIENCE if started and not self.reloaded else DOUBT):
                    return None
            elif has_failed(status):
                steady = wait.see("errors that may be an earlier compile's")
                if (fresh and status.get("failed")) or steady > DOUBT:
                    return standing_errors(self.ctx, status) if started or fresh else None
            elif self.reloaded:
                return [] if started or fresh else None
            elif self._expect_reload(wait) > DOUBT and (
                self.may_have_reloaded or not (started or fresh)
            ):
                self._unfinished.unlink(missing_ok=True)
                return None
            wait.pause()

    def _expect_reload(self, wait: Wait) -> float:
        """Returns for how long it has been expected, and gives up after too long."""
        steady = wait.see(_NOT_LOADED)
        if steady > _RELOAD_PATIENCE:
            self._unfinished.unlink(missing_ok=True)
            raise _never_loaded(editor_state(self.ctx))
        return steady


def _never_loaded(editor: dict[str, Any]) -> OutcomeUnknown:
    playing = editor.get("playMode", "stopped") != "stopped"
    return OutcomeUnknown(
        f"The scripts compiled, but Unity has not loaded the new code after {_RELOAD_PATIENCE:g} s.",
        fix="Stop Play mode, which can hold reloads back, and compile again."
        if playing
        else "Focus the Editor, check that no script has locked assembly reloads, and compile again.",
        code="not_reloaded",
    )
