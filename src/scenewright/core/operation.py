"""Declaring an operation once, as a typed function. Every face reads this declaration."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from scenewright.core.catalog import Command, Effect, Kind, Parameter
from scenewright.core.results import Result

DEFAULT_TIMEOUT = 60.0
_KINDS: dict[Any, Kind] = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}
_Function = TypeVar("_Function", bound=Callable[..., Result])

Target = Annotated[Any, Parameter("", "objectref")]
"""The type of a parameter that names an object."""


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Result]
    name: str
    effect: Effect
    tool: bool = True
    """It is a tool of the default MCP surface. Other reads are reached through `query`."""
    step: bool = True
    """It can be a step of a batch."""
    carrier: bool = False
    """It runs what its caller names, so each of those is judged by policy and it has no effect of its own."""
    exclusive: bool = False
    """It holds the project's lock against other Scenewright processes."""
    timeout: float = DEFAULT_TIMEOUT
    positional: tuple[str, ...] = ()
    """Parameters that the CLI also takes as bare words, in this order."""

    @cached_property
    def command(self) -> Command:
        """Its name, description and parameters, in the form that binding and the faces read."""
        hints = get_type_hints(self.function, include_extras=True)
        _context, *declared = inspect.signature(self.function).parameters.values()
        parameters = tuple(_parameter(each.name, hints[each.name], each.default) for each in declared)
        return Command(self.name, inspect.getdoc(self.function) or "", parameters, self.effect)


DECLARED: dict[str, Operation] = {}


def operation(effect: Effect, *, name: str | None = None, **traits: Any) -> Callable[[_Function], _Function]:
    """Declare a function of a context and keyword parameters, each `Annotated[type, "what it is"]`.

    A `range` in the annotation bounds an integer.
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
    kind: Kind = "string" if origin is Literal else "array" if origin is list else _KINDS.get(origin, "any")
    required = default is inspect.Parameter.empty
    return Parameter(
        name,
        next((note.type for note in notes if isinstance(note, Parameter)), kind),
        next((note for note in notes if isinstance(note, str)), ""),
        required=required,
        default=None if required else default,
        values=get_args(hint) if origin is Literal else (),
        items=_parameter(name, get_args(hint)[0]) if origin is list else None,
        bounds=next(((note.start, note.stop - 1) for note in notes if isinstance(note, range)), None),
    )
