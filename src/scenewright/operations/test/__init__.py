"""test: compile, run the project's tests one mode at a time, and give a verdict that is this run's."""

# ruff: noqa: PT028 (this `test` is an operation, not a test of ours)
from __future__ import annotations

import math
import re
from typing import Annotated, Any, Literal

from scenewright.core.catalog import Effect
from scenewright.core.errors import Failed, OutcomeUnknown, Refused
from scenewright.core.operation import operation
from scenewright.engine.context import Context
from scenewright.operations.compile import compile_scripts
from scenewright.operations.support.compile_errors import is_from_compiler
from scenewright.operations.support.logs import ErrorWatch
from scenewright.operations.support.waiting import DOUBT, Wait, editor_state
from scenewright.operations.test.report import MODE_NAMES, TestReport

_TIMEOUT = 600
_LOST_START_PATIENCE = 10.0
_LEAVING_PLAY_SECONDS = 30.0
_ENDINGS = ("completed", "cancelled", "canceled", "error", "failed", "interrupted")
_FIX = "Do not start it again yet: `test status` shows how it stands, and `test cancel` ends it."


@operation(
    Effect.WRITE,
    tool=True,
    needs_editor=True,
    exclusive=True,
    timeout=_TIMEOUT,
    positional=("filter",),
    routing=("project", "timeout"),
)
def test(
    ctx: Context,
    mode: Annotated[Literal["editor", "editmode", "playmode", "all"], ""] = "editor",
    filter: Annotated[str | None, "Part of the name."] = None,
    filter_type: Annotated[
        Literal["TestName", "Assembly", "Category"] | None, "What filter matches."
    ] = None,
    include_explicit: Annotated[bool, "Also run Explicit tests."] = False,
    save: Annotated[bool, "Save changed scenes first."] = False,
    junit: Annotated[str | None, "Write a report to this file."] = None,
) -> TestReport:
    """Compile, then run Unity tests. Fails if any fails or none match."""
    from scenewright.operations.test.junit import claim_report, write_report

    report_file = claim_report(ctx.target.output_path(junit)) if junit else None
    _require_idle(ctx)
    unsaved = _unsaved_scenes(ctx, save)
    watch = ErrorWatch(ctx)
    modes = ["editor", "playmode"] if mode == "all" else [mode.replace("editmode", "editor")]
    report = TestReport(modes=modes, filter=filter, compile_errors=compile_scripts(ctx).errors)
    if not report.compile_errors:
        if unsaved:
            ctx.call("editor save_all")
            ctx.note(f"Saved {', '.join(unsaved)} before the run.")
        params = {
            "filter": filter or None,
            "filter-type": filter_type,
            "include-explicit": include_explicit or None,
        }
        for each in modes:
            report.add(each, _run(ctx, each, params), ctx.root)
            if report.problem:
                break
    report.logged_errors = [entry for entry in watch.errors() if not is_from_compiler(entry)]
    if report_file:
        write_report(report, report_file)
        report.junit = str(report_file)
    return report


def follow_tests(ctx: Context, args: dict[str, Any], reply: Any) -> Any:
    """Await a run that the caller started. The reply stands if it has all the results."""
    mode = str(args.get("mode", "editor")).lower()
    report = TestReport(modes=[mode], filter=args.get("filter"))
    if isinstance(reply, dict) and reply.get("result") == "playmode_running":
        report.modes, mode = ["editor", "playmode"], "playmode"
        report.add("editor", reply | {"status": "completed"}, ctx.root)
    elif not args.get("async-tests"):
        return reply
    report.add(mode, _await_run(ctx, mode, before=None, acknowledged=True), ctx.root)
    return report


def _status(ctx: Context) -> dict[str, Any]:
    return ctx.poll("test status") or {}


def _require_idle(ctx: Context) -> None:
    if _status(ctx).get("status") == "running":
        raise Refused(
            "Tests are already running in this Editor, and a new run would cancel them.",
            fix="`test status` shows how they stand, and `test cancel` ends them.",
            code="busy",
        )
    if editor_state(ctx).get("playMode", "stopped") != "stopped":
        raise Refused(
            "Tests cannot start in Play mode.",
            fix="Run play with state 'stopped' first.",
            code="play_mode",
        )


def _unsaved_scenes(ctx: Context, save: bool) -> list[str]:
    dirty = [scene for scene in ctx.peek("scene list_open") if scene.get("isDirty")]
    names = [scene.get("path") or scene.get("name") or "an untitled scene" for scene in dirty]
    untitled = not all(scene.get("path") for scene in dirty)
    if dirty and (untitled or not save):
        raise Refused(
            f"Unity would stop to ask about unsaved changes in {', '.join(names)}, so no test was started.",
            fix="Pass `save` (--save) to save first."
            + (
                " A scene that was never saved must first be given a file in Unity."
                if untitled
                else ""
            ),
            code="unsaved_changes",
        )
    return names


def _run(ctx: Context, mode: str, params: dict[str, Any]) -> dict[str, Any]:
    before = _status(ctx)
    if ctx.deadline.remaining > _TIMEOUT:
        params = params | {"timeout": math.ceil(ctx.deadline.remaining)}
    try:
        ctx.call("test run", params | {"mode": mode, "async-tests": True})
    except OutcomeUnknown:
        return _await_run(ctx, mode, before, acknowledged=False)
    except Failed as failure:
        if re.search(r"\bno tests? (match|found)", failure.message, re.IGNORECASE):
            return {"status": "no_tests"}
        raise
    return _await_run(ctx, mode, before, acknowledged=True)


def _await_run(
    ctx: Context, mode: str, before: dict[str, Any] | None, *, acknowledged: bool
) -> dict[str, Any]:
    """The status names no run. It is this one's once it was seen running, or differs from the one `before`."""
    work = f"The {MODE_NAMES.get(mode, mode)} test run"
    witnessed = False
    with Wait(ctx, work, _FIX, cancel=lambda: ctx.call("test cancel")) as wait:
        while True:
            status = _status(ctx)
            state = status.get("status")
            witnessed = witnessed or state == "running"
            if state in _ENDINGS and (witnessed or before not in (None, status)):
                break
            steady = wait.see(
                f"the status '{state}'" + ("" if witnessed else ", which may be an earlier run's")
            )
            if state in (*_ENDINGS, "no_tests"):
                if witnessed and steady > DOUBT:
                    return {"status": "interrupted", "message": "Unity no longer knows of it."}
                if acknowledged and steady > DOUBT:
                    break
                if steady > _LOST_START_PATIENCE:
                    raise wait.unknown("got no answer from Unity, and was not seen to start.")
            wait.pause()
        if mode != "editor":
            # The results come before Unity has left Play mode, where the next edit or run would be refused.
            for _ in ctx.deadline.within(_LEAVING_PLAY_SECONDS).polls():
                if editor_state(ctx).get("playMode", "stopped") == "stopped":
                    break
    return status
