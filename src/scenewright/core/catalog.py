"""Commands, their parameters, and finding them by any of their names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, Literal

from msgspec import Struct

from scenewright.core.known import Known, known_commands

Kind = Literal["string", "integer", "number", "boolean", "array", "object", "objectref", "any"]


class Effect(StrEnum):
    READ = "read"
    WRITE = "write"
    DESTRUCTIVE = "destructive"


class Parameter(Struct, frozen=True):
    name: str
    type: Kind = "string"
    description: str = ""
    required: bool = False
    default: Any = None
    values: tuple[str, ...] = ()
    items: Parameter | None = None
    fields: tuple[Parameter, ...] = ()
    """The keys of a structured object. With none, any key is accepted."""
    bounds: tuple[float, float] | None = None
    wire: str = ""
    """The backend's own spelling. Empty for a parameter that is never sent on."""


class Command(Struct, frozen=True, dict=True):
    name: str
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    effect: Effect = Effect.DESTRUCTIVE
    wire: str = ""
    """The Editor's own name for it. Empty for a command that we serve ourselves."""
    schema: str = ""
    """The Editor's JSON Schema for it, as text. It changes whenever the command's signature does."""
    idempotent: bool = False

    @cached_property
    def known(self) -> Known | None:
        known = known_commands().get(self.name)
        return known if known and known.name == self.name else None  # A user's command can take a flat name.

    @cached_property
    def names(self) -> tuple[str, ...]:
        flat_names = self.known.flat_names if self.known else ()
        ungrouped = self.name.removeprefix("global ")
        return tuple(dict.fromkeys((self.name, *flat_names, self.wire or self.name, ungrouped)))

    @cached_property
    def by_spelling(self) -> dict[str, Parameter]:
        return index_parameters(self.parameters)

    @cached_property
    def object_parameters(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters if parameter.type == "objectref")

    def effect_of(self, args: Mapping[str, Any]) -> Effect:
        """A capture or a menu listing is a read until it is given the parameter that makes it write."""
        if self.known and self.known.read_unless and not args.get(self.known.read_unless):
            return Effect.READ
        return self.effect


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """What `dry-run`, `dry_run` and `dryRun` have in common."""
    return re.sub(r"[\s_.-]", "", name).lower()


def index_parameters(parameters: Iterable[Parameter]) -> dict[str, Parameter]:
    return {spelling(parameter.name): parameter for parameter in parameters}


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the closest choices, with a space after it, or nothing."""
    from difflib import get_close_matches

    spelt = {spelling(choice): choice for choice in choices}
    close = get_close_matches(spelling(word[:100]), spelt, n=3, cutoff=0.7)
    return f"Did you mean {' or '.join(repr(spelt[match]) for match in close)}? " if close else ""


class Catalog:
    def __init__(self, commands: Iterable[Command]) -> None:
        self._commands = {command.name: command for command in commands}
        built_in_last = sorted(self, key=lambda command: command.known is not None)
        self._exact = {name: command for command in built_in_last for name in command.names} | self._commands
        self._loose: dict[str, Command | None] = {}
        for name, command in self._exact.items():
            clash = self._loose.setdefault(spelling(name), command) is not command
            if clash:
                self._loose[spelling(name)] = None

    def __iter__(self) -> Iterator[Command]:
        return iter(self._commands.values())

    def __contains__(self, name: str) -> bool:
        return name in self._commands

    def __getitem__(self, name: str) -> Command:
        return self._commands[name]

    def find(self, name: str) -> Command | None:
        """The command with this name, a flat name of it, or another spelling that fits no other command."""
        return self._exact.get(name) or self._loose.get(spelling(name))

    def suggest(self, name: str) -> str:
        return did_you_mean(name, self._exact)
