"""Waiting for work that Unity has started, so that no wait ends without a reason."""

from __future__ import annotations

import time
from collections.abc import Callable
from types import TracebackType
from typing import Any

from scenewright.core.deadline import Deadline
from scenewright.core.errors import OutcomeUnknown, ScenewrightError, Unreachable, blocked_by
from scenewright.engine.context import Context

FORGOTTEN_AFTER = 2.0
"""Seconds for which Unity must deny knowing of work that it had begun, before it is given up."""
START_PATIENCE = 20.0
"""Seconds to wait for a sign that work has started. Without one, its outcome is unknown."""
_POLL_INTERVAL = 0.05
_LOOK_INTERVAL = 0.25
_CANCEL_SECONDS = 5.0


class Wait:
    """Surrounds a polling loop. The work has started, so losing touch leaves it unknown."""

    def __init__(
        self, ctx: Context, work: str, fix: str, cancel: Callable[[], object] | None = None
    ) -> None:
        self.ctx = ctx
        self.work = work
        self.fix = fix
        self._cancel = cancel
        self._seen = ""
        self._steady = 0.0
        self._seen_at = self._looked_at = 0.0
        self._polls = ctx.deadline.polls(_POLL_INTERVAL)
        next(self._polls)  # The first comes at once, and is the caller's own.

    def __enter__(self) -> Wait:
        return self

    def __exit__(
        self, _kind: object, error: BaseException | None, _traceback: TracebackType | None
    ) -> None:
        if not isinstance(error, Unreachable | OutcomeUnknown):
            return
        if self.ctx.deadline.cancelled:
            raise self.unknown(
                f"was not awaited: the call was cancelled. {self._stop()}", "cancelled"
            ) from None
        if isinstance(error, Unreachable):
            unknown = self.unknown(f"was not seen to end. {error.message}", error.code)
            unknown.fix = f"{error.fix} {self.fix}".strip()
            raise unknown from None

    def see(self, state: str) -> float:
        """Record what Unity says now. Returns for how many seconds it has kept saying so."""
        now = time.monotonic()
        # A poll that sat out a reload is no evidence that nothing happened meanwhile.
        self._steady = self._steady + min(now - self._seen_at, 0.5) if state == self._seen else 0.0
        self._seen, self._seen_at = state, now
        return self._steady

    def pause(self) -> None:
        """Between two polls. Raises once the time is up or a dialog blocks the Editor."""
        deadline = self.ctx.deadline
        if not deadline.over and time.monotonic() - self._looked_at >= _LOOK_INTERVAL:
            self._look()
        next(self._polls, None)
        if deadline.over:
            raise self.unknown(f"did not end {deadline.ending}.", "timeout")

    def unknown(self, what: str, code: str | None = None) -> OutcomeUnknown:
        seen = f" Last seen: {self._seen}." if self._seen else ""
        return OutcomeUnknown(f"{self.work} {what}{seen}", fix=self.fix, code=code)

    def never_started(self) -> OutcomeUnknown:
        return self.unknown("was not seen to start.")

    def _look(self) -> None:
        deadline = self.ctx.deadline
        blocked, progress = self.ctx.editor(self.work).activity(deadline)
        if blocked:
            raise blocked
        if progress:
            deadline.report(progress.message or self.work, progress.done, progress.total)
        else:
            deadline.report(f"{self.work}: {self._seen}")
        self._looked_at = time.monotonic()

    def _stop(self) -> str:
        if not self._cancel:
            return "Unity cannot cancel it, so it goes on."
        try:
            with self.ctx.limited(Deadline(_CANCEL_SECONDS)):
                self._cancel()
        except ScenewrightError as error:
            return f"It may go on, as cancelling it failed: {error.message}"
        return "Unity was told to stop it."


def editor_state(ctx: Context) -> dict[str, Any]:
    """The result of `editor status`. Behind a dialog that is out of date, so it raises."""
    state: dict[str, Any] = ctx.peek("editor status")
    if state.get("status") == "blocked_by_dialog":
        raise blocked_by([state.get("dialog") or {}])
    return state


def is_busy(state: dict[str, Any]) -> bool:
    """Whether the Editor is compiling or importing."""
    flagged = state.get("compiling") or state.get("domainReloadInProgress")
    return bool(flagged) or state.get("status") in ("compiling", "reloading")


def is_playing(state: dict[str, Any]) -> bool:
    """Whether the Editor is in Play mode, be it paused."""
    return bool(state.get("playMode", "stopped") != "stopped")
