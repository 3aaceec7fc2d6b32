"""What becomes of a command's result on its way to the caller of `run`, `query` or a batch."""

from __future__ import annotations

from typing import Any

from scenewright.core.backend import Call
from scenewright.core.known import SCENE_EDITS
from scenewright.operations.audit import await_scan
from scenewright.operations.compile import follow_compile
from scenewright.operations.console import note_cleared, present_console
from scenewright.operations.context import Context
from scenewright.operations.play import follow_play
from scenewright.operations.support.images import promote_images
from scenewright.operations.support.long_work import await_work
from scenewright.operations.test import follow_tests


def present(ctx: Context, call: Call, value: Any) -> Any:
    """PNGs become images of the call, and the console reads as it does in the `console` operation."""
    name = call.command.name
    if name in SCENE_EDITS:  # The bulk of a large batch, and never more than identities.
        return value
    if name in ("console get", "console status") and isinstance(value, dict):
        return present_console(ctx, call.args, value)
    if name == "console clear":
        note_cleared(ctx)
    return promote_images(ctx, value)


def follow(ctx: Context, call: Call, value: Any) -> Any:
    """The end of the work that a command started. `value` is its answer, which stands if it started none.

    Work that failed raises, or comes back as a Result with a `failure()`.
    """
    name, known, args = call.command.name, call.command.known, call.args
    if not (known and known.poll) or args.get("dry-run"):
        return value
    match name:
        case "script recompile":
            return follow_compile(ctx, value)
        case "editor.playmode start" | "editor.playmode stop":
            return follow_play(ctx, name.split()[-1])
        case "test run":
            return follow_tests(ctx, args, value)
        case "diagnostics run_audit":
            return await_scan(ctx, value or {})
    return await_work(ctx, name, known.poll, value if isinstance(value, dict) else {})
