"""Declaring an operation once, as a typed function. Every face reads this declaration."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    TypedDict,
    TypeVar,
    Union,
    Unpack,
    get_args,
    get_origin,
    get_type_hints,
)

from scenewright.core.catalog import Command, Effect, Kind, Parameter, PathUse
from scenewright.core.results import Result

DEFAULT_TIMEOUT = 60.0
_KINDS: dict[Any, Kind] = {
    str: "string",
    Literal: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}
_Function = TypeVar("_Function", bound=Callable[..., Result])

Target = Annotated[Any, Parameter("", "objectref")]
"""The type of a parameter that names an object."""


class OperationTraits(TypedDict, total=False):
    """The keywords of `@operation`. `Operation` says what each means."""

    tool: bool
    step: bool
    needs_editor: bool
    works_offline: bool
    exclusive: bool
    timeout: float
    reports_state: bool
    positional: tuple[str, ...]
    routing: tuple[str, ...]
    unlisted: tuple[str, ...]
    aliases: tuple[str, ...]
    delegates: bool
    reads_without_editor: bool
    always_allowed: bool
    allowed_with: tuple[str, ...]
    shows: tuple[str, ...]


@dataclass(frozen=True)
class Operation:
    """A typed function, and how the faces and the policy treat it."""

    function: Callable[..., Result]
    name: str
    effect: Effect
    tool: bool = False
    """It is a tool of the default MCP surface. The others are reached through `query` or `run`."""
    step: bool = True
    """It can be a step of a batch."""
    needs_editor: bool = False
    """It is refused before it starts, unless an Editor has the project open."""
    works_offline: bool = True
    """False if it is of no use to a caller who keeps to the files, though it may start Unity."""
    exclusive: bool = False
    """It holds the Editor's lock against other Scenewright processes."""
    timeout: float = DEFAULT_TIMEOUT
    reports_state: bool = False
    """A bad state is its answer, so the library returns that and does not raise."""
    positional: tuple[str, ...] = ()
    """Parameters that the CLI also takes as bare words, in this order."""
    routing: tuple[str, ...] = ("project",)
    """The common options that its MCP tool lists. Every tool accepts all of them."""
    unlisted: tuple[str, ...] = ()
    """Parameters that its MCP tool accepts but does not list, as an agent has no use for them."""
    aliases: tuple[str, ...] = ()
    """Its other names on any face, which rules match too."""
    delegates: bool = False
    """It runs what its caller names. The policy judges those, and allowing it allows none."""
    reads_without_editor: bool = False
    """It only reads when there is no Editor, so it may start read-only, and guards the rest."""
    always_allowed: bool = False
    """A caller needs it to find its way, so it needs no place on the allow list."""
    allowed_with: tuple[str, ...] = ()
    """Operations that let it start, as its own name would, when they are allowed."""
    shows: tuple[str, ...] = ()
    """Commands whose answers it gives without running them. Denying one denies it."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @cached_property
    def command(self) -> Command:
        """Its name, description and parameters, in the form that binding and the faces read."""
        hints = get_type_hints(self.function, include_extras=True)
        _context, *declared = inspect.signature(self.function).parameters.values()
        parameters = tuple(
            _parameter(parameter.name, hints[parameter.name], parameter.default)
            for parameter in declared
        )
        description, _notes = split_docstring(self.function)
        return Command(self.name, description, parameters, self.effect)


def split_docstring(function: Callable[..., Any]) -> tuple[str, str]:
    """What every face says of a function, and its `Notes:` section, which the reference adds."""
    description, _, notes = (inspect.getdoc(function) or "").partition("\nNotes:\n")
    return description.strip(), inspect.cleandoc("\n" + notes)


DECLARED: dict[str, Operation] = {}


def operation(
    effect: Effect, *, name: str | None = None, **traits: Unpack[OperationTraits]
) -> Callable[[_Function], _Function]:
    """Declare an operation: a function of a context and keyword parameters.

    Each parameter is `Annotated[type, "what it is"]`, and a `range` there bounds an integer.
    One that holds a path says how it is used: `Annotated[str, "Save here.", PathUse.OUTPUT]`.
    The docstring is its description, but for a `Notes:` section, which only the reference shows.

    Args:
        effect: The most that it can do to the project.
        name: Its name, where that is not the function's.
        traits: See `Operation`.

    Example:
        @operation(Effect.READ, needs_editor=True)
        def selection(ctx: Context) -> Selection:
            return Selection(ctx.call("gameobject get_selection"))
    """

    def declare(function: _Function) -> _Function:
        declared = Operation(function, name or function.__name__, effect, **traits)
        DECLARED[declared.name] = declared
        return function

    return declare


def _parameter(name: str, hint: Any, default: Any = None) -> Parameter:
    hint, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    if get_origin(hint) in (Union, UnionType):
        (hint,) = (member for member in get_args(hint) if member is not NoneType)
    origin = get_origin(hint) or hint
    kind = _KINDS.get(origin, "any")
    required = default is inspect.Parameter.empty
    return Parameter(
        name,
        next((note.type for note in notes if isinstance(note, Parameter)), kind),
        next((note for note in notes if type(note) is str), ""),
        required=required,
        default=None if required else default,
        values=get_args(hint) if origin is Literal else (),
        items=_parameter(name, get_args(hint)[0]) if origin is list else None,
        bounds=next(
            ((note.start, note.stop - 1) for note in notes if isinstance(note, range)), None
        ),
        path=next((note for note in notes if isinstance(note, PathUse)), None),
    )
