"""The checks that put the Editor to work, which the self-test makes only when asked."""

from __future__ import annotations

from functools import partial
from typing import Any

from scenewright.core.deadline import Deadline
from scenewright.doctor.checks import Deviation, Skip, expect, run_check
from scenewright.doctor.read_checks import check_capture
from scenewright.doctor.report import Check
from scenewright.doctor.screen_checks import input_checks
from scenewright.engine.context import Context
from scenewright.operations.support.waiting import editor_state, is_playing

_LONG_CHECK_SECONDS = 180
_PROBE = "ScenewrightSelfTest"


def exercise_checks(ctx: Context, wanted: list[str], *, windowed: bool) -> list[Check]:
    if is_playing(editor_state(ctx)):
        return [Check(name, "skip", "The Editor is in Play mode already.") for name in wanted]
    run_long = partial(run_check, ctx, seconds=_LONG_CHECK_SECONDS)
    checks = []
    if "compile" in wanted:
        checks.append(run_long("compile", partial(_compile, ctx)))
    if "play" in wanted or "input" in wanted:
        checks += _playing(ctx, with_input="input" in wanted)
    if "test" in wanted:
        for mode in ("editor", "playmode"):
            checks.append(run_long(f"test: {mode}", partial(_run_one_test, ctx, mode)))
    if "editor_capture" in wanted:  # Last, since it may crash Unity.
        checks.append(run_long("capture: editor", partial(check_capture, ctx, "editor", windowed)))
    return checks


def _perform(ctx: Context, operation: str, **params: Any) -> Any:
    result = ctx.perform(operation, params)
    if failure := result.failure():
        raise failure
    return result


def _compile(ctx: Context) -> str:
    """Force a compile, so that a real reload is seen through."""
    editor = ctx.editor("The self-test")
    _perform(ctx, "compile")
    old_code = editor.loaded_code(ctx.deadline).stamp
    ctx.call("script reimport", {"paths": []})
    for _ in ctx.deadline.polls():
        if editor.loaded_code(ctx.deadline).stamp != old_code:
            expect("The next compile", _perform(ctx, "compile").status, "up_to_date")
            return "The code was reloaded."
    raise Deviation(f"No reload came {ctx.deadline.ending}.")


def _playing(ctx: Context, *, with_input: bool) -> list[Check]:
    checks = []
    try:
        checks.append(run_check(ctx, "play: start", partial(_start, ctx), _LONG_CHECK_SECONDS))
        if checks[0].outcome == "pass":
            checks.append(run_check(ctx, "play: an edit", partial(_edit, ctx)))
            checks.append(run_check(ctx, "play: DontDestroyOnLoad", partial(_find_kept, ctx)))
            if with_input:
                checks += input_checks(ctx)
    finally:
        with ctx.limited(Deadline(_LONG_CHECK_SECONDS)):
            checks.append(run_check(ctx, "play: stop", partial(_stop, ctx), _LONG_CHECK_SECONDS))
    return checks


def _start(ctx: Context) -> str:
    state = _perform(ctx, "play", state="playing")
    if state.frames_advancing is False:
        raise Deviation(state.warning)
    return str(state.warning or "Frames advance.")


def _stop(ctx: Context) -> None:
    _perform(ctx, "play", state="stopped")
    expect("What was made in Play mode", ctx.peek("gameobject find", {"name": _PROBE}), [])


def _edit(ctx: Context) -> None:
    made = ctx.call("gameobject create", {"name": _PROBE, "allow-play-mode": True})
    found = ctx.peek("gameobject find", {"name": _PROBE})
    expect("The objects made", [identity["instanceId"] for identity in found], [made["instanceId"]])


def _find_kept(ctx: Context) -> None:
    code = f'UnityEngine.Object.DontDestroyOnLoad(GameObject.Find("{_PROBE}"));'
    ctx.call("script eval", {"code": code})
    expect("The objects found", len(ctx.peek("gameobject find", {"name": _PROBE})), 1)


def _run_one_test(ctx: Context, mode: str) -> str:
    """Run one of the project's tests. Whether it passes is the project's affair."""
    if any(scene.get("isDirty") for scene in ctx.peek("scene list_open")):
        raise Skip("A scene has unsaved changes.")
    listed = [test for test in ctx.call("test list", {"mode": mode}) if not test.get("explicit")]
    if not listed:
        raise Skip("The project has no such test.")
    name = listed[0]["fullName"]
    report: Any = ctx.perform("test", {"mode": mode, "filter": name})
    if report.problem or not report.total:
        raise report.failure()
    return f"{name} gave a result."
