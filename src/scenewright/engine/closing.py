"""Closing a project's Editor. It is closed when its process has ended, whatever it answered."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from scenewright.core.backend import Call
from scenewright.core.binding import bind
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError, Unreachable
from scenewright.host.discovery import editor_process
from scenewright.host.launch import remove_stale_lock
from scenewright.host.processes import await_end, end_process

if TYPE_CHECKING:
    from scenewright.engine.context import Context

_PATIENCE = 15.0
"""Seconds for each way of ending it, before a harder one if the caller allowed a kill."""
_REPLY_SECONDS = 10.0
# `delayCall` would never run in an unfocused Editor, so this exits at once and the reply is lost.
_EXIT = "UnityEditor.EditorApplication.Exit(0); return true;"
_SAVE_ASSETS = "UnityEditor.AssetDatabase.SaveAssets(); "


def close_editor(ctx: Context, pid: int, *, save: bool, discard: bool, kill: bool) -> list[str]:
    """End the Editor with this pid. Returns the scenes that were saved."""
    saved: list[str] = []
    may_insist = (kill or discard) and not save
    try:
        with ctx.limited(ctx.deadline.within(_PATIENCE) if may_insist else ctx.deadline):
            if ctx.live:
                saved = _settle_scenes(ctx, save=save, discard=discard)
                _ask_to_quit(ctx, save=save, discard=discard)
            else:
                _end_unasked(ctx, pid, save=save, consent=discard or kill)
    except Unreachable as problem:
        if not may_insist:
            way = "Or pass discard (--discard) to end it and lose what it has not saved."
            raise problem.reworded(fix=f"{problem.fix} {way}") from None
        end_process(pid, kill=False)
    ctx.deadline.report("Waiting for Unity to end")
    if kill:
        _kill_if_it_stays(ctx, pid)
    if not await_end(pid, ctx.deadline):
        raise OutcomeUnknown(
            f"The Editor (pid {pid}) was asked to quit, and had not ended {ctx.deadline.ending}.",
            fix="Look for a dialog in Unity, or `close` it with kill (--kill).",
            code="still_open",
        )
    remove_stale_lock(ctx.root)
    ctx.unsaved = False
    ctx.choose_again()
    return saved


def end_launched(ctx: Context, *, save: bool) -> list[str]:
    """End the Editor that `--launch` started, whatever it takes. Returns the saved scenes."""
    unity, ctx.state.launched = ctx.state.launched, None
    if unity is None:
        return []
    try:
        if not unity.running:
            return []
        pid = ctx.diagnose(_REPLY_SECONDS / 10).pid or unity.pid
        return close_editor(ctx, pid, save=save, discard=not save, kill=True)
    except ScenewrightError as error:
        if save and ctx.state.has_unsaved:
            message = (
                f"The Editor that was launched was ended with changes unsaved. {error.message}"
            )
            raise Failed(
                message, fix="Redo them, and save with `scene save`.", code="not_saved"
            ) from None
        return []
    finally:
        unity.end()


def _dirty_scenes(ctx: Context) -> list[dict[str, Any]]:
    return [scene for scene in ctx.peek("scene list_open") if scene.get("isDirty")]


def _settle_scenes(ctx: Context, *, save: bool, discard: bool) -> list[str]:
    """Save the changed scenes, or refuse to drop them."""
    if discard:
        return []
    dirty = _dirty_scenes(ctx)
    if (save or not dirty) and ctx.peek("editor status").get("playMode", "stopped") != "stopped":
        with ctx.granting(True):  # Only outside Play mode can scenes be saved, or known as saved.
            ctx.perform("play", {"state": "stopped"})
        dirty = _dirty_scenes(ctx)
    paths = [scene.get("path") for scene in dirty]
    if dirty and not (save and all(paths)):
        listed = ", ".join(path or "an untitled scene" for path in paths)
        fix = "Pass save (--save) or discard (--discard)."
        if save:
            fix = "Give the untitled scene a file in Unity, or pass discard (--discard)."
        message = f"Closing would drop the unsaved changes in {listed}."
        raise Refused(message, fix=fix, code="unsaved_changes")
    for path in paths:
        ctx.call("scene save", {"path": path})
    return [str(path) for path in paths]


def _ask_to_quit(ctx: Context, *, save: bool, discard: bool) -> None:
    with suppress(OutcomeUnknown), ctx.limited(ctx.deadline.within(_REPLY_SECONDS)):
        if "editor quit" in ctx.catalog:
            ctx.call("editor quit", {"save": save or None, "discard": discard or None})
        else:
            # This code is ours and stands for `editor quit`, so rules about eval do not apply.
            evaluate = ctx.resolve("script eval")
            code = _EXIT if discard else _SAVE_ASSETS + _EXIT
            ctx.execute([Call(evaluate, bind(evaluate, {"code": code}))])[0].unwrap()


def _end_unasked(ctx: Context, pid: int, *, save: bool, consent: bool) -> None:
    """End an Editor that has no server, so that its unsaved work can be neither seen nor saved."""
    found, process = ctx.diagnose(_REPLY_SECONDS / 10), editor_process(ctx.root)
    holds_no_work = found.code == "safe_mode" or bool(process and process.launch.headless)
    if not holds_no_work and (save or not consent):
        raise Refused(
            f"{found.cause} So its unsaved work can be neither seen nor saved.",
            fix="Quit it in Unity, or save there and pass discard (--discard).",
            code="unsaved_changes",
        )
    end_process(pid, kill=False)


def _kill_if_it_stays(ctx: Context, pid: int) -> None:
    for kill in (False, True):
        if await_end(pid, ctx.deadline.within(min(_PATIENCE, ctx.deadline.remaining / 3))):
            return
        end_process(pid, kill=kill)
