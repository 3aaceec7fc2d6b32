"""Commands, their parameters, and finding them by any of their names."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, Literal

from msgspec import Struct

from scenewright.core.command_table import CommandTraits, known_commands, traits_of

Kind = Literal["string", "integer", "number", "boolean", "array", "object", "objectref", "any"]


TOOL_PREFIX = "Unity_"
_LONGEST_TOOL_NAME = 64
_PATH_NAME = re.compile(
    r"(path|file|filename|folder|dir|directory|destination|output|^root|^searchin|^scene)s?$"
)


class Effect(StrEnum):
    READ = "read"
    WRITE = "write"
    DESTRUCTIVE = "destructive"


class PathUse(StrEnum):
    """What is done with the path that a parameter holds. `engine/reach.py` has the rule."""

    ASSET = "asset"
    """It names a file or a folder of the project."""
    INPUT = "input"
    """It names a file of this machine that is read or run."""
    OUTPUT = "output"
    """It names a file or a folder of this machine that is written."""
    PACKAGE = "package"
    """It names a package, which after `file:` is a path from the Packages folder."""
    TEXT = "text"
    """It only looks like a file's path, as that of a menu item does."""
    UNKNOWN = "unknown"
    """Only its name says that it is a path, so it may be a file's or an object's."""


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
    path: PathUse | None = None


class Command(Struct, frozen=True, dict=True):
    name: str
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    effect: Effect = Effect.DESTRUCTIVE
    wire: str = ""
    """The Editor's own name for it. Empty for a command that we serve ourselves."""
    schema: str = ""
    """The Editor's JSON Schema for it, as text. It changes with the command's signature."""
    idempotent: bool = False

    @cached_property
    def traits(self) -> CommandTraits:
        return traits_of(self.name)

    @cached_property
    def known(self) -> CommandTraits | None:
        """Its row of the command table, if it is one of Pipeline's built-in commands."""
        known = known_commands().get(self.name)
        # A user's command can take a flat name.
        return known if known and known.name == self.name else None

    @property
    def is_projects_own(self) -> bool:
        """Whether the project's code added it to the Editor, so that we know nothing about it."""
        return bool(self.wire) and not self.known

    @cached_property
    def names(self) -> tuple[str, ...]:
        flat_names = self.known.flat_names if self.known else ()
        ungrouped = self.name.removeprefix("global ")
        return tuple(dict.fromkeys((self.name, *flat_names, self.wire or self.name, ungrouped)))

    def tool_name(self, *, clashes: bool = False) -> str:
        """Its name as an MCP tool. One that `clashes` or is too long gets a hash."""
        flat_names = self.traits.flat_names
        own = self.wire if self.wire in flat_names else next(iter(flat_names), self.name)
        name = as_tool_name(own)
        if not clashes and len(name) <= _LONGEST_TOOL_NAME:
            return name
        checksum = zlib.crc32(self.name.encode(errors="replace"))
        return f"{name[: _LONGEST_TOOL_NAME - 9]}_{checksum:08x}"

    @cached_property
    def by_spelling(self) -> dict[str, Parameter]:
        return index_parameters(self.parameters)

    @cached_property
    def parameter_names(self) -> frozenset[str]:
        return frozenset(parameter.name for parameter in self.parameters)

    @cached_property
    def object_parameters(self) -> tuple[str, ...]:
        return tuple(
            parameter.name for parameter in self.parameters if parameter.type == "objectref"
        )

    @cached_property
    def path_parameters(self) -> dict[str, PathUse]:
        """The parameters that hold paths. One that is named like a path needs no declaration."""
        in_table = dict(entry.split(":") for entry in self.traits.paths.split(",") if entry)
        uses = {}
        for parameter in self.parameters:
            use = parameter.path or in_table.get(parameter.name) or self._use_by_name(parameter)
            if use and use != PathUse.TEXT:
                uses[parameter.name] = PathUse(use)
        return uses

    def _use_by_name(self, parameter: Parameter) -> PathUse | None:
        name = spelling(parameter.name)
        holds_text = parameter.type in ("string", "array", "any") and not parameter.values
        if not (holds_text and _PATH_NAME.search(name)):
            return None
        if name.startswith("output"):
            return PathUse.OUTPUT
        return PathUse.UNKNOWN if self.is_projects_own else PathUse.ASSET

    def effect_of(self, args: Mapping[str, Any]) -> Effect:
        """The effect of one call. Some commands only read without a certain parameter."""
        if self.traits.read_unless and not args.get(self.traits.read_unless):
            return Effect.READ
        return self.effect


def as_tool_name(name: str) -> str:
    return TOOL_PREFIX + re.sub(r"[^A-Za-z0-9_]", "_", name)


def guard_overrides(name: str) -> Iterator[Parameter]:
    """The parameters by which a caller lifts one of our guards. They are never sent to Unity."""
    traits = traits_of(name)
    if traits.edits_scene:
        meaning = "Edit in Play mode, although that is lost on stop."
        yield Parameter("allow-play-mode", "boolean", meaning)
    if traits.breaks_references:
        yield Parameter("break-references", "boolean", "Do it although other files use it.")
    if traits.drops_scenes:
        yield Parameter("discard", "boolean", "Drop unsaved scene changes.")
    if traits.new_asset or traits.replaces_file:
        yield Parameter("overwrite", "boolean", "Replace the file if it exists.")
    if traits.saves_scenes:
        yield Parameter("overwrite", "boolean", "Save although the file has changed on disk.")
    if traits.new_asset:
        yield Parameter("confirm", "boolean", "The same as overwrite.")


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """What `dry-run`, `dry_run` and `dryRun` have in common."""
    return re.sub(r"[\s_.-]", "", name).lower()


def index_parameters(parameters: Iterable[Parameter]) -> dict[str, Parameter]:
    return {spelling(parameter.name): parameter for parameter in parameters}


def did_you_mean(word: str, choices: Iterable[str], *, likeness: float = 0.7) -> str:
    """A sentence naming the closest choices, with a space after it, or nothing."""
    from difflib import get_close_matches

    spelt = {spelling(choice): choice for choice in choices}
    close = get_close_matches(spelling(word[:100]), spelt, n=3, cutoff=likeness)
    return f"Did you mean {' or '.join(repr(spelt[match]) for match in close)}? " if close else ""


class Catalog:
    def __init__(self, commands: Iterable[Command]) -> None:
        self._commands = {command.name: command for command in commands}
        built_in_last = sorted(self, key=lambda command: command.known is not None)
        self._exact = {
            name: command for command in built_in_last for name in command.names
        } | self._commands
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
        """The command with this name or alias, in any spelling that fits no other command."""
        return self._exact.get(name) or self._loose.get(spelling(name))

    def suggest(self, name: str) -> str:
        return did_you_mean(name, self._exact)
