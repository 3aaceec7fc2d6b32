"""The library's face: `connect`, and a Project with one method for each operation."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from scenewright.batch.execute import batch_execute
from scenewright.batch.playtest import playtest
from scenewright.core.operation import DECLARED, DEFAULT_TIMEOUT
from scenewright.core.policy import Policy
from scenewright.core.results import Result
from scenewright.engine import Engine
from scenewright.operations import (
    audit,
    capture,
    check,
    compile,
    console,
    diff,
    doctor,
    eval,
    evals,
    find_commands,
    hierarchy,
    inspect,
    performance,
    play,
    references,
    status,
    test,
)
from scenewright.operations.commands import CommandResult
from scenewright.operations.context import Context, Options

P = ParamSpec("P")
R = TypeVar("R", bound=Result)


def _method(
    function: Callable[Concatenate[Context, P], R], *, raises: bool = True
) -> Callable[Concatenate[Project, P], R]:
    """The operation as a method, with the signature and the docstring of its declaration."""
    declared = next(each for each in DECLARED.values() if each.function is function)

    @wraps(function)
    def method(project: Project, /, *args: P.args, **kwargs: P.kwargs) -> R:
        names = [parameter.name for parameter in declared.command.parameters[: len(args)]]
        return cast(R, project._perform(declared.name, dict(zip(names, args, strict=True), **kwargs), raises))

    return method


class Project:
    """One Unity project. A bad verdict raises, with the whole result in the error's `result`."""

    def __init__(self, options: Options) -> None:
        self._engine = Engine(options)
        self._overrides: dict[str, Any] = {}
        self._backends_used: set[str | None] = set()
        self.path: Path = self._engine.context(DEFAULT_TIMEOUT).root

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing is held between calls: no socket, thread or lock."""

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    def using(self, *, timeout: float | None = None, scene: str | None = None) -> Self:
        """The same project with another timeout or scene: `game.using(timeout=900).test()`."""
        view = copy(self)
        view._overrides = self._overrides | {k: v for k, v in {"timeout": timeout, "scene": scene}.items() if v}
        return view

    def run(
        self, command: str, params: Mapping[str, Any] | None = None, /, *, follow: bool = False, **more: Any
    ) -> Any:
        """Run any command and return its result, which can be passed on as a target. `follow` awaits long work."""
        return self._command("run", {"command": command, "params": {**(params or {}), **more}, "follow": follow})

    def query(self, command: str, params: Mapping[str, Any] | None = None, /, **more: Any) -> Any:
        """As `run`, but refuses a command that changes anything."""
        return self._command("query", {"command": command, "params": {**(params or {}), **more}})

    def perform(self, operation: str, /, **params: Any) -> Result:
        """Run an operation by name."""
        return self._perform(operation, params, True)

    # These three report a state, so a bad one is their answer and not their failure.
    status = _method(status.status, raises=False)
    console = _method(console.console, raises=False)
    doctor = _method(doctor.doctor, raises=False)

    audit = _method(audit.audit)
    batch = batch_execute = _method(batch_execute)
    capture = _method(capture.capture)
    check = _method(check.check)
    compile = _method(compile.compile)
    diff = _method(diff.diff)
    eval = _method(eval.eval)
    evals = _method(evals.evals)
    find_commands = _method(find_commands.find_commands)
    hierarchy = _method(hierarchy.hierarchy)
    inspect = _method(inspect.inspect)
    performance = _method(performance.performance)
    play = _method(play.play)
    playtest = _method(playtest)
    references = _method(references.references)
    test = _method(test.test)

    def _command(self, operation: str, params: dict[str, Any]) -> Any:
        result = self._perform(operation, params, True)
        return result.result if isinstance(result, CommandResult) else result

    def _perform(self, operation: str, params: dict[str, Any], raises: bool) -> Result:
        reply = self._engine.perform(operation, params, **self._overrides)
        self._backends_used.add(reply.backend)
        if raises and (failure := reply.failure):
            failure = copy(failure)  # The result may hold the same error, and must stay free of cycles.
            failure.result = reply.result
            raise failure
        return reply.result


def connect(
    project: str | os.PathLike[str] | None = None,
    *,
    port: int | None = None,
    offline: bool = False,
    scene: str | None = None,
    force: bool = False,
    timeout: float | None = None,
    read_only: bool = False,
    allow: Iterable[str] = (),
    deny: Iterable[str] = (),
) -> Project:
    """Choose a project: by path, by the name of a running one, or as the CLI does with no `--project`.

    Its Editor is used whenever one is running, and the files otherwise. Writing to the files needs `offline`.
    """
    policy = Policy(read_only, _globs(allow), _globs(deny))
    target = None if project is None else os.fspath(project)
    return Project(
        Options(project=target, port=port, offline=offline, scene=scene, force=force, timeout=timeout, policy=policy)
    )


def _globs(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
