"""Following builds, bakes, package changes and the like through their status commands."""

from __future__ import annotations

from functools import partial
from typing import Any

from scenewright.core.command_table import CommandTraits
from scenewright.core.errors import Failed
from scenewright.core.text import clipped
from scenewright.engine.context import Context
from scenewright.operations.support.waiting import FORGOTTEN_AFTER, START_PATIENCE, Wait

_DONE = ("completed", "succeeded", "met")
_FAILED = (
    "failed",
    "error",
    "cancelled",
    "canceled",
    "interrupted",
    "timedout",
    "not_found",
    "unavailable",
    "busy",
)
_FORGOTTEN = ("idle", "unknown")
_IDS = ("buildId", "bakeId", "operationId", "waitId", "captureId")


def await_work(
    ctx: Context, traits: CommandTraits, started: dict[str, Any], earlier: dict[str, Any] | None
) -> dict[str, Any]:
    """The final status of the work that answered with `started`.

    A status is this work's if it bears its id, was seen at work, or differs from the `earlier`
    one. A word that we do not know counts as still working.
    """
    name, status_command = traits.name, traits.poll
    done = (traits.goal,) if traits.goal else _DONE
    if not traits.goal and _state(started) in done + _FAILED:
        return _checked(ctx, name, started)
    params = {"wait-id": started.get("waitId")} if name == "job wait" else {}
    cancel = partial(ctx.call, traits.cancel, params) if traits.cancel else None
    witnessed = False
    fix = f"Do not start it again yet: `{status_command}` shows how it stands."
    with Wait(ctx, f"'{name}'", fix, cancel) as wait:
        while True:
            status = ctx.poll(status_command, params) or {}
            state = _state(status)
            ids = [
                status[key] == started[key] for key in _IDS if status.get(key) and started.get(key)
            ]
            is_ours = all(ids) if ids else witnessed or earlier not in (None, status)
            doubt = "" if is_ours else ", which may be an earlier run's"
            steady = wait.see(f"the status '{state}'{doubt}")
            ended = state in done + _FAILED
            if ended and is_ours:
                return _checked(ctx, name, status)
            if not ended and state not in _FORGOTTEN:
                witnessed = True
            elif witnessed and steady > FORGOTTEN_AFTER:
                raise wait.unknown("was not seen to end: Unity no longer knows of it.")
            elif steady > START_PATIENCE:
                raise wait.never_started()
            wait.pause()


def _state(status: dict[str, Any]) -> str:
    return str(status.get("status") or status.get("state") or "unknown").lower()


def _checked(ctx: Context, name: str, status: dict[str, Any]) -> dict[str, Any]:
    """A build or a switch that failed is `completed` too."""
    state, verdict = _state(status), status.get("result")
    if isinstance(verdict, str) and verdict.lower() in (*_FAILED, "unknown"):
        state = verdict.lower()
    elif status.get("success") is False and state not in _FAILED:
        state = "failed"
    if state in (*_FAILED, "unknown"):
        errors = [
            error.get("message") if isinstance(error, dict) else error
            for error in status.get("errors") or ()
        ]
        reasons = filter(None, [status.get("error"), *errors[:5]])
        reason = clipped(" ".join(map(str, reasons)) or str(status.get("message") or ""), 1500)
        message = f"'{name}' ended as '{state}'. {reason}".strip()
        raise Failed(
            message,
            fix="See `console`, mend the cause and run it again.",
            code="work_failed",
            result=status,
        )
    if status.get("requiresRecompile"):
        ctx.note("Scripts may now recompile. `compile` waits for that and gives its errors.")
    return status
