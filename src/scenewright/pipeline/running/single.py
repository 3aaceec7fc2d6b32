"""Carrying out a call that is not fused with others, in as many requests as it takes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from scenewright.core.backend import Call, Outcome, Status
from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.pipeline.extras.registry import extra_commands
from scenewright.pipeline.extras.rehearsed import StandIn
from scenewright.pipeline.extras.snippets import run_snippet
from scenewright.pipeline.guards.checks import edits_scene, scene_key
from scenewright.pipeline.guards.field_values import ask_by_any_name
from scenewright.pipeline.guards.questions import StepwiseCall
from scenewright.pipeline.running.project_code import (
    console_position,
    judged_by_console,
    runs_project_code,
)
from scenewright.pipeline.running.send import changed_asset, send
from scenewright.pipeline.running.set_fields import FieldSetter
from scenewright.pipeline.running.steps import StepSender

_TEMPORARY = "The Editor is in Play mode, so the edit is lost when it stops."


def run_single(
    sender: StepSender, call: Call, deadline: Deadline, facts: Callable[[], Any] | None
) -> Outcome:
    """The outcome of a call that the guards have admitted."""
    steps = _steps(sender, call, facts)
    if steps is None:
        whole = partial(send, sender.connection, call, deadline, read=call.effect is Effect.READ)
        return watching_console(sender, call, whole)
    value = sender.run(steps)
    if isinstance(call, StepwiseCall) and call.in_play_mode and not changed_asset(call, value):
        return Outcome(Status.DONE, value, note=_TEMPORARY)
    return Outcome(Status.DONE, value, unsaved=edits_scene(call) and not changed_asset(call, value))


def _steps(
    sender: StepSender, call: Call, facts: Callable[[], Any] | None
) -> Callable[[], Any] | None:
    """What carries the call out, unless Pipeline's one command does."""
    name, args = call.command.name, call.args
    if isinstance(stand_in := call.command, StandIn) and facts:
        return lambda: stand_in.serve(sender.ask, facts(), args["args"])
    if not call.command.wire:
        own_args = {key: value for key, value in args.items() if key != "overwrite"}
        extra = extra_commands()[name]
        if extra.reads_files and facts:
            own_args |= {"facts": facts(), "resolve": sender.resolve}
        return lambda: extra.serve(sender.ask, own_args)
    if isinstance(call, StepwiseCall) and call.checks_fields:
        setter = FieldSetter(sender.connection, sender.ask, sender.resolve, call, facts)
        described = call.described
        return lambda: setter.assign(described)
    if isinstance(call, StepwiseCall):
        return lambda: sender.ask(name, args)
    if name == "component get_fields" and args.get("field"):
        return lambda: ask_by_any_name(sender.ask, args)[1]
    if name == "asset write_text" and args["contents"] == "":
        return lambda: _write_empty_file(sender, args)
    if name == "scene set_active":
        return lambda: _activate_scene(sender, args)
    return None


def watching_console(sender: StepSender, call: Call, run: Callable[[], Outcome]) -> Outcome:
    """The outcome of `run`, judged by what is logged meanwhile if it runs the project's code."""
    watched = runs_project_code(call) and "console get" in sender.connection.catalog
    position = sender.run(lambda: console_position(sender.ask)) if watched else None
    outcome = run()
    if position is None or outcome.error:
        return outcome
    sender.wrote = True
    judged: Outcome = sender.run(lambda: judged_by_console(sender.ask, call, outcome, position))
    return judged


def _write_empty_file(sender: StepSender, args: dict[str, Any]) -> Any:
    """Pipeline takes empty text for none. It still checks the path and makes the asset."""
    written = sender.ask("asset write_text", args | {"contents": "\n"})
    if not args.get("dry-run"):
        (sender.connection.root / written["assetPath"]).write_bytes(b"")
        with suppress(Failed, Refused):  # Unity then imports it at its next refresh.
            run_snippet(sender.ask, "import_folder", [written["assetPath"]])
    return written


def _activate_scene(sender: StepSender, args: dict[str, Any]) -> Any:
    """Unity fails to activate the scene that is active already."""
    try:
        return sender.ask("scene set_active", args)
    except Failed:
        for scene in sender.ask("scene list_open", {}):
            path = scene.get("path") or ""
            spellings = (scene_key(path), scene_key(path.removeprefix("Assets/")))
            if scene.get("isActive") and scene_key(args["path"]) in spellings:
                found = sender.ask("asset find", {"name": scene["name"], "type": "SceneAsset"})
                return next((asset for asset in found if asset["assetPath"] == path), None)
        raise
