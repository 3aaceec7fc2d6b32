"""The calls of a batch. They are held back, so that the backend can fuse them as one list."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from scenewright.core.backend import Call, Mode, Outcome, Status, out_of_time
from scenewright.core.binding import bind, coerce
from scenewright.core.catalog import Catalog, Command, Parameter
from scenewright.core.command_table import traits_of
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.core.objects import names_asset
from scenewright.core.placeholders import ResultRef, dig, rewrite
from scenewright.core.results import Result, plain
from scenewright.engine.context import Context
from scenewright.engine.registry import get_operation
from scenewright.operations.finishing import finish

CONTEXT_OPERATIONS = ("compile", "play", "open", "close")
"""What follows one of these assumes that it worked, so its failure stops a batch."""
_TIMEOUT = Parameter("timeout", "number")
_SCENE = Parameter("scene")


class Barrier(Exception):
    """A step must let earlier calls run first, which an atomic batch and a dry run cannot do."""


class Later(Struct):
    """Part of a step's result that is worked out once its calls have run."""

    compute: Callable[[], Any]


class Queue:
    """A batch's calls and their outcomes. A ResultRef here counts calls from the first."""

    def __init__(self, ctx: Context, mode: Mode, on_flush: Callable[[], None]) -> None:
        self.ctx = ctx
        self.mode = mode
        self.calls: list[Call] = []
        self.outcomes: list[Outcome] = []
        self.halted_by: ScenewrightError | None = None
        self._on_flush = on_flush
        self._catalog: Catalog | None = None
        self._missing: dict[str, Refused] = {}

    @property
    def catalog(self) -> Catalog:
        self._catalog = self._catalog or self.ctx.catalog
        return self._catalog

    def forget_catalog(self) -> None:
        self._catalog = None
        self._missing.clear()

    @property
    def single_list(self) -> bool:
        return self.mode.atomic or self.mode.dry_run

    def command(self, name: str) -> Command:
        """Looking for a missing command asks the Editor again, so each is looked for once."""
        if name not in self._missing:
            try:
                return self.ctx.resolve(name, self.catalog)
            except Refused as refusal:
                self._missing[name] = refusal
        raise self._missing[name].with_traceback(None)

    def prepare(self, name: str, params: Mapping[str, Any], needs: list[int]) -> Call:
        """A call for the waiting list. Known results are filled in; others count from its start."""
        start = len(self.outcomes)

        def localise(leaf: Any) -> Any:
            if type(leaf) is not ResultRef:
                return leaf
            return (
                self.value(leaf) if leaf.index < start else ResultRef(leaf.index - start, leaf.path)
            )

        self.command(name)
        call = self.ctx.prepare(name, rewrite(params, localise) if needs else params, self.catalog)
        waiting = tuple(number - start for number in needs if number >= start)
        return Call(call.command, call.args, waiting, call.nested) if waiting else call

    def value(self, reference: ResultRef) -> Any:
        return dig(self.outcomes[reference.index].unwrap(), reference.path)

    def flush(self) -> None:
        """Run what is waiting, in the middle of the batch."""
        self.drain()
        if self.halted_by:
            raise self.halted_by.with_traceback(None)

    def drain(self) -> None:
        if calls := self.calls[len(self.outcomes) :]:
            self.outcomes += self.ctx.execute(calls, self.mode)
        self._on_flush()


class Plan:
    """The calls of one step, each needing the one before, and its result in terms of theirs."""

    def __init__(self, queue: Queue, memory: dict[str, Any], *, referenced: bool) -> None:
        self.queue = queue
        self.ctx = queue.ctx
        self.memory = memory
        """Shared by the batch's steps, until an operation may have changed the project."""
        self.referenced = referenced
        self.needs: list[int] = []
        self.numbers: list[int] = []
        self.overrides: dict[str, Any] = {}
        """Arguments for whichever of its commands take them."""
        self.sets_context = False
        self.deletes = False
        """It is there to delete something."""
        self.result: Any = None
        self.error: ScenewrightError | None = None
        self.unchecked = False
        self._drafts: list[tuple[str, Mapping[str, Any]]] = []

    def call(self, name: str, params: Mapping[str, Any] | None = None) -> ResultRef:
        """Add a call, and get a reference to its result."""
        if self._is_judged_by_saved_files(name, params or {}):
            self.wait()
            params = self.known(params)
        command = self.queue.catalog.find(name)
        if command and self.ctx.reach.needs_values(command, params or {}):
            params = self.known(params)
        self._drafts.append((name, params or {}))
        self.sets_context = self.sets_context or traits_of(name).sets_context
        return ResultRef(len(self.queue.calls) + len(self._drafts) - 1, ())

    def _is_judged_by_saved_files(self, name: str, params: Mapping[str, Any]) -> bool:
        """Whether it may break uses in an Editor. The steps before may remove them."""
        command = self.queue.catalog.find(name)
        if not (command and command.traits.breaks_references and self.can_wait and self.ctx.live):
            return False
        is_project_wide = command.name.startswith(("asset ", "settings."))
        return is_project_wide or any(map(_is_asset_path, params.values()))

    def submit(self) -> None:
        """Queue the calls added so far: all, or none if one of them is refused."""
        queue, calls = self.queue, list[Call]()
        first = len(queue.calls)
        for name, params in self._drafts:
            if self.overrides:
                taken = {parameter.name for parameter in queue.command(name).parameters}
                params = {
                    **params,
                    **{key: value for key, value in self.overrides.items() if key in taken},
                }
            calls.append(queue.prepare(name, params, self.needs))
            self.needs = [first + len(calls) - 1]
        self._drafts = []
        self.numbers += range(first, first + len(calls))
        queue.calls += calls

    @property
    def can_wait(self) -> bool:
        return not (self.queue.single_list and (self._drafts or self.queue.calls))

    def wait(self) -> None:
        """Run everything before this point. That ends a fused run, so avoid it if possible."""
        if not self.can_wait:
            raise Barrier
        needs = self.needs
        self.submit()
        self.queue.flush()
        for number in (*needs, *self.numbers):
            self.queue.outcomes[number].unwrap()

    def known(self, value: Any) -> Any:
        """The value with each ResultRef replaced, waiting only if it has one."""

        def resolve(leaf: Any) -> Any:
            if type(leaf) is not ResultRef:
                return leaf
            if leaf.index >= len(self.queue.outcomes):
                self.wait()
            return self.queue.value(leaf)

        return rewrite(value, resolve)

    def read(self, name: str, params: Mapping[str, Any] | None = None) -> Any:
        """Look at the project as the steps so far leave it, in order to plan. See `ctx.peek`."""
        self.wait()
        return self.ctx.peek(name, self.known(params or {}))

    def call_now(self, name: str, params: Mapping[str, Any]) -> Any:
        """Run a command by itself, to its end, and raise its bad verdict."""
        if self.queue.single_list:
            self.ctx.prepare(name, params)
            raise Barrier
        self.wait()
        self.memory.clear()
        self.queue.forget_catalog()
        call = self.ctx.prepare(name, self.known(params))
        return judged(finish(self.ctx, call, self.ctx.execute([call])[0].unwrap()))

    def perform(self, name: str, params: Mapping[str, Any]) -> Any:
        """Run an operation, and raise its bad verdict."""
        ctx, operation, args = self.ctx, get_operation(name), dict(params)
        self.sets_context = self.sets_context or name in CONTEXT_OPERATIONS
        limit = coerce(
            _TIMEOUT, args.pop("timeout", ctx.options.timeout or operation.timeout), name
        )
        scene = args.pop("scene", None) if "scene" in operation.routing else None
        if self.queue.single_list:
            bind(operation.command, args)
            ctx.options.policy.check_operation(operation, granted=ctx.granted)
            raise Barrier
        self.wait()
        self.memory.clear()
        self.queue.forget_catalog()
        if ctx.deadline.over:
            raise out_of_time(ctx.deadline)
        if scene is not None:
            scene = coerce(_SCENE, self.known(scene), name)
        with ctx.limited(ctx.deadline.within(self.known(limit))), ctx.in_scene(scene):
            result = ctx.perform(name, self.known(args))
        return judged(result)

    def outcome(self) -> Outcome:
        """The step's outcome: that of its first call that went wrong, or else was not done."""
        bad = [outcome for number in self.numbers if (outcome := self.queue.outcomes[number]).error]
        if bad:
            return next(
                (outcome for outcome in bad if outcome.status in (Status.FAILED, Status.UNKNOWN)),
                bad[0],
            )
        return Outcome.of(self.error) if self.error else Outcome(Status.DONE)


def _is_asset_path(value: Any) -> bool:
    return isinstance(value, str) and names_asset(value)


def judged(result: Any) -> Any:
    """A result as plain data. A bad verdict raises, with the result in the error."""
    if not isinstance(result, Result):
        return result
    if failure := result.failure():
        kind, data = type(failure), plain(result)
        raise kind(failure.message, fix=failure.fix, code=failure.code, result=data)
    return plain(result)


def part(reference: ResultRef, *path: str | int) -> ResultRef:
    return ResultRef(reference.index, reference.path + path)
