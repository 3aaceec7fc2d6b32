"""The self-test's checks of input: a key, and clicks on a scratch menu."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused, ScenewrightError
from scenewright.core.locator import Locator
from scenewright.core.results import plain
from scenewright.doctor.checks import Deviation, Skip, expect, run_check
from scenewright.doctor.report import Check
from scenewright.engine.context import Context
from scenewright.pipeline.extras.snippets import run_snippet
from scenewright.unity.screen import KEY_COMMAND

_MENU = "ScenewrightSelfTestMenu"
_IDLE_KEY = "ScrollLock"
"""A key that few games use."""
_CLEAN_UP_SECONDS = 20


def input_checks(ctx: Context) -> list[Check]:
    """The Editor must be playing."""
    return [
        run_check(ctx, "input: a key arrives", lambda: _press_key(ctx)),
        run_check(ctx, "input: a scratch menu is clicked", lambda: _use_menu(ctx)),
    ]


def _press_key(ctx: Context) -> None:
    try:
        ctx.call(KEY_COMMAND, {"key": _IDLE_KEY})
    except Refused as refusal:
        if refusal.code != "old_input_manager":
            raise
        raise Skip(refusal.message) from None


def _use_menu(ctx: Context) -> None:
    ctx.require_permitted("screen point")
    try:
        built = run_snippet(ctx.call, "screen_scratch", (_MENU, "build"))
        if built == "no_ugui":
            raise Skip("This project has no uGUI.")
        if built == "cursor_locked":
            raise Skip("The game has locked the cursor, so nothing can be clicked.")
        expect("The scratch menu", built, "built")
        _click(ctx, "Free")
        clicked = ctx.find(Locator(f"/{_MENU}/Free clicked"))
        expect("The buttons that were clicked once", len(clicked), 1)
        _require_covered(ctx)
    finally:
        with ctx.limited(Deadline(_CLEAN_UP_SECONDS)), suppress(ScenewrightError):
            run_snippet(ctx.call, "screen_scratch", (_MENU, "remove"))


def _require_covered(ctx: Context) -> None:
    try:
        _click(ctx, "Covered", timeout=0)
    except Failed as failure:
        if failure.code != "not_ready":
            raise
        located = plain(ctx.perform("locate", {"target": f"/{_MENU}/Covered"}))
        covers = [match.get("coveredBy") for match in located["matches"]]
        expect("What covers the button", covers, [f"/{_MENU}/Cover"])
        return
    raise Deviation("A button under a cover was clicked.")


def _click(ctx: Context, name: str, **options: Any) -> None:
    ctx.perform("interact", {"step": {"click": f"/{_MENU}/{name}", **options}})
