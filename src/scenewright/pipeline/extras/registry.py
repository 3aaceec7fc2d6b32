"""The commands that we add to an Editor's catalog."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.pipeline import extras
from scenewright.pipeline.extras.compound import with_added_parameters
from scenewright.pipeline.extras.snippets import ExtraCommand

# Before 0.8 an Editor runs these, but leaves them out of its catalog.
_UNLISTED = (
    Command(
        "runtime set_time_scale",
        "Set how fast the game's time passes.",
        (Parameter("scale", "number", "0 pauses, and 1 is normal.", required=True, wire="scale"),),
        Effect.WRITE,
        "set_timescale",
    ),
    Command(
        "runtime set_target_frame_rate",
        "Set the frame rate that the game aims for.",
        (
            Parameter(
                "frame-rate", "integer", "-1 is the default.", required=True, wire="frameRate"
            ),
        ),
        Effect.WRITE,
        "set_target_framerate",
    ),
)


@cache
def extra_commands() -> dict[str, ExtraCommand]:
    """The `COMMANDS` of every module in this package, by name."""
    names = (module.name for module in iter_modules(extras.__path__))
    modules = (import_module(f"{extras.__name__}.{name}") for name in names)
    served = (extra for module in modules for extra in getattr(module, "COMMANDS", ()))
    return {extra.command.name: extra for extra in served}


def with_extra_commands(commands: list[Command]) -> list[Command]:
    """The Editor's commands, and ours where it lacks them and has what they need."""
    replaced = {name for name, extra in extra_commands().items() if extra.replaces}
    commands = [
        with_added_parameters(command) for command in commands if command.name not in replaced
    ]
    names = {command.name for command in commands}
    if any(command.wire == "editor_play" for command in commands) and "runtime status" not in names:
        commands = commands + [command for command in _UNLISTED if command.name not in names]
    return commands + [
        extra.command
        for name, extra in extra_commands().items()
        if name not in names and extra.needs in names
    ]
