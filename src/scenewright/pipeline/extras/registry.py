"""The commands that we add to an Editor's catalog."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.pipeline import extras
from scenewright.pipeline.extras.snippets import ExtraCommand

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
    """The `COMMANDS` of every module in this package, by name."""
    names = (module.name for module in iter_modules(extras.__path__))
    modules = (import_module(f"{extras.__name__}.{name}") for name in names)
    served = (extra for module in modules for extra in getattr(module, "COMMANDS", ()))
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
