"""Calling operations as methods."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from scenewright.core.operation import DECLARED
from scenewright.core.results import Circumstances, Result
from scenewright.engine.context import Context
from scenewright.engine.engine import Engine

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R", bound=Result)


class Caller:
    """Performs operations on one engine, and remembers the circumstances of the last."""

    def __init__(self, engine: Engine) -> None:
        self.last = Circumstances()
        """The notes, unsaved state, backend and saved files of the last call that answered."""
        self._engine = engine
        self._overrides: dict[str, Any] = {}
        self._backends_used: set[str | None] = set()

    def _look(self, look: Callable[[Context], T]) -> T:
        """The result of a function that only reads, as one call."""
        with self._engine.calling("inspect", **self._overrides) as context:
            seen = look(context)
        self._remember(context.circumstances())
        return seen

    def _remember(self, circumstances: Circumstances) -> None:
        self.last = circumstances
        self._backends_used.add(circumstances.backend)

    def _perform(self, operation: str, params: dict[str, Any], *, raises: bool = True) -> Result:
        reply = self._engine.perform(operation, params, **self._overrides)
        self._remember(reply.circumstances)
        if raises and (failure := reply.failure):
            failure = copy(failure)  # The result may hold the same error, which would be a cycle.
            failure.result = reply.result
            raise failure
        return reply.result


def method(function: Callable[Concatenate[Context, P], R]) -> Callable[Concatenate[Caller, P], R]:
    """The operation as a method, with the signature and the docstring of its declaration."""
    declared = next(declared for declared in DECLARED.values() if declared.function is function)

    @wraps(function)
    def perform(caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> R:
        names = [parameter.name for parameter in declared.command.parameters[: len(args)]]
        params = dict(zip(names, args, strict=True), **kwargs)
        return cast(R, caller._perform(declared.name, params, raises=not declared.reports_state))

    return perform
