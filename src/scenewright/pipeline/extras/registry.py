"""Commands that we serve on top of the Editor's own: those that Unity removed, and those that are our C#."""

from __future__ import annotations

import time
from functools import cache
from typing import Any

from scenewright.core.catalog import Command, Effect, Parameter, guard_overrides
from scenewright.core.command_table import CONSOLE_BUFFER
from scenewright.pipeline.extras.captures import CAPTURES
from scenewright.pipeline.extras.object_edits import OBJECT_EDITS
from scenewright.pipeline.extras.snippets import Ask, ExtraCommand, run_snippet

_LEVELS = {"all": "log", "log": "log", "warning": "warn", "error": "error"}


def _screenshot(ask: Ask, args: dict[str, Any]) -> Any:
    view = args.get("view", "game")
    path = (
        args.get("output-path") or f"Temp/pipeline-screenshots/{view}-{time.time_ns() // 10**6}.png"
    )
    size = {key: args[key] for key in ("width", "height") if args.get(key)}
    taken = ask(f"capture {view}_view", size | {"output-path": path})
    return {"success": True, "path": taken["savedPath"], "view": view} | {
        k: taken[k] for k in ("width", "height")
    }


def _console_logs(ask: Ask, args: dict[str, Any]) -> Any:
    severity = args.get("severity", "all")
    entries = ask("console get", {"tail": CONSOLE_BUFFER, "level": _LEVELS[severity]})["entries"]
    matching = [
        entry
        for entry in reversed(entries)
        if severity == "all" or entry["level"] == _LEVELS[severity]
    ]
    logs = [
        {"type": entry.get("logType")}
        | {key: entry.get(key) for key in ("message", "stackTrace", "timestampUtc")}
        for entry in matching[: args.get("limit", 100)]
    ]
    return {"total": len(matching), "returned": len(logs), "logs": logs}


_SCREENSHOT = Command(
    "capture screenshot",
    "Save the Game or Scene view as a PNG file.",
    (
        Parameter("view", values=("game", "scene"), default="game"),
        Parameter(
            "output-path", description="Default: a new file under Temp/pipeline-screenshots."
        ),
        Parameter("width", "integer"),
        Parameter("height", "integer"),
        *guard_overrides("capture screenshot"),
    ),
)
_CONSOLE_LOGS = Command(
    "get_console_logs",
    "List console entries of one severity, newest first.",
    (
        Parameter("severity", values=tuple(_LEVELS), default="all"),
        Parameter("limit", "integer", default=100, bounds=(1, CONSOLE_BUFFER)),
    ),
    Effect.READ,
)
_EVAL_FILE = Command(
    "script eval_file",
    "Run the C# snippet in a file.",
    (Parameter("file", required=True), Parameter("timeout", "number", "Seconds.")),
)
_SAVE_ASSETS = Command(
    "asset save",
    "Write the unsaved changes of assets to disk.",
    (Parameter("paths", "array", "Asset paths.", required=True, items=Parameter("paths")),),
    Effect.WRITE,
    idempotent=True,
)

# Before 0.8 an Editor runs these, but leaves them out of its catalog.
_ACTION = Parameter("action", wire="action")
_UNLISTED_INPUT = (
    Command(
        "runtime simulate_key",
        "Send a key to the running game. Needs the Input System package.",
        (Parameter("key", required=True, wire="key"), _ACTION),
        Effect.WRITE,
        "simulate_key",
    ),
    Command(
        "runtime simulate_pointer",
        "Send a mouse event to the running game. Needs the Input System package.",
        (
            *(Parameter(axis, "number", required=True, wire=axis) for axis in "xy"),
            _ACTION,
            Parameter("button", wire="button"),
        ),
        Effect.WRITE,
        "simulate_pointer",
    ),
)


@cache
def extra_commands() -> dict[str, ExtraCommand]:
    served = (
        ExtraCommand(_SCREENSHOT, "capture game_view", _screenshot),
        ExtraCommand(_CONSOLE_LOGS, "console get", _console_logs),
        ExtraCommand(_EVAL_FILE, "script eval", lambda ask, args: ask("script eval", args)),
        ExtraCommand(
            _SAVE_ASSETS,
            "script eval",
            lambda ask, args: run_snippet(ask, "save_assets", args["paths"]),
        ),
        *CAPTURES,
        *OBJECT_EDITS,
    )
    return {extra.command.name: extra for extra in served}


def with_extra_commands(commands: list[Command]) -> list[Command]:
    """The Editor's commands, and ours where it lacks them and has what they need."""
    names = {command.name for command in commands}
    if any(command.wire == "editor_play" for command in commands) and "runtime status" not in names:
        commands = commands + [command for command in _UNLISTED_INPUT if command.name not in names]
    return commands + [
        each.command
        for name, each in extra_commands().items()
        if name not in names and each.needs in names
    ]
