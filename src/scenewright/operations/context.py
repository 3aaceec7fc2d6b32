"""What an operation works with, and the one path that every command takes: resolve, bind, policy, execute."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

from scenewright.core.backend import Backend, Call, Outcome
from scenewright.core.binding import bind
from scenewright.core.catalog import Catalog, Command, Effect, Parameter
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused, ScenewrightError
from scenewright.core.known import known_commands
from scenewright.core.lock import project_lock
from scenewright.core.paths import confine_paths
from scenewright.core.policy import Policy
from scenewright.core.references import Ref, leaves, parse_references
from scenewright.core.results import Image, Result
from scenewright.operations import get_operation
from scenewright.operations.support.site import Site

if TYPE_CHECKING:
    from scenewright.pipeline.backend import LiveBackend

_SAVES = ("scene save", "editor save_all")
_NESTED_OPERATION = Command(
    "job batch operations",
    parameters=(Parameter("id"), Parameter("command", required=True), Parameter("params", "object")),
)


class Options(Struct, frozen=True, kw_only=True):
    """The options that every face shares."""

    project: str | None = None
    port: int | None = None
    offline: bool = False
    scene: str | None = None
    force: bool = False
    """Write to the files although a lock file says that an Editor may have the project open."""
    timeout: float | None = None
    policy: Policy = Policy()
    max_batch_steps: int = 10_000
    review: Callable[[Context, Command, Catalog], None] | None = None
    """Sees each command with the very catalog that it came from, before it is bound, and may refuse it."""


class Context:
    """One call from a face, with every operation and command that it leads to."""

    def __init__(self, options: Options, deadline: Deadline, choose: Callable[[Options], Site]) -> None:
        self.options = options
        self.deadline = deadline
        self.notes: list[str] = []
        self.images: list[Image] = []
        self.unsaved = False
        self.chosen_site: Site | None = None
        self.chosen_backend: Backend | None = None
        self._choose = choose
        self._granted = False
        self._locked = False

    # Not cached_property: in Python 3.11 its lock is shared by all calls, and choosing can take a while.
    @property
    def site(self) -> Site:
        """The project. It is chosen at first use, so an operation such as `editors` needs none."""
        self.chosen_site = self.chosen_site or self._choose(self.options)
        return self.chosen_site

    @property
    def root(self) -> Path:
        return self.site.root

    @property
    def backend(self) -> Backend:
        """The running Editor, else the files."""
        self.chosen_backend = self.chosen_backend or self._live_backend() or self._file_backend()
        return self.chosen_backend

    @property
    def live(self) -> bool:
        return self.backend.kind == "editor"

    def editor(self, work: str) -> LiveBackend:
        """The live backend, for `work` that the files cannot do."""
        from scenewright.pipeline.backend import LiveBackend

        if not isinstance(self.backend, LiveBackend):
            raise self._needs_editor(work)
        return self.backend

    @property
    def catalog(self) -> Catalog:
        return self.backend.catalog(self.deadline)

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)

    def perform(self, name: str, params: Mapping[str, Any] | None = None) -> Result:
        """Run an operation. A bad verdict is returned, in the result's `failure()`."""
        operation = get_operation(name)
        args = bind(operation.command, params or {})
        policy, outer = self.options.policy, self._granted
        policy.check((name,), Effect.READ if operation.carrier else operation.effect, granted=True)
        self._granted = not operation.carrier and (outer or policy.allows((name,)))
        try:
            if not operation.exclusive:
                return operation.function(self, **args)
            with self.exclusive(name):
                return operation.function(self, **args)
        finally:
            self._granted = outer

    @contextmanager
    def exclusive(self, work: str) -> Iterator[None]:
        """Hold the project's lock while an Editor is driven. The files have a lock of their own."""
        if self._locked or not self.live:
            yield
            return
        with project_lock(self.root, work, self.deadline):
            self._locked = True
            try:
                yield
            finally:
                self._locked = False

    @contextmanager
    def limited(self, deadline: Deadline) -> Iterator[None]:
        """Work under another deadline: a shorter one, or a fresh one to clean up after this one ended."""
        outer, self.deadline = self.deadline, deadline
        try:
            yield
        finally:
            self.deadline = outer

    def call(self, name: str, params: Mapping[str, Any] | None = None) -> Any:
        """Run one command and return its result."""
        return self.execute([self.prepare(name, params or {})])[0].unwrap()

    def peek(self, name: str, params: Mapping[str, Any] | None = None) -> Any:
        """A read that only supports other work, so that the allow and deny lists do not apply."""
        command = self.resolve(name)
        call = Call(command, bind(command, params or {}))
        Policy(read_only=self.options.policy.read_only).check(command.names, call.effect)
        return self.execute([call])[0].unwrap()

    def poll(self, name: str, params: Mapping[str, Any] | None = None) -> Any:
        """As `peek`, for a status command: a status that tells of failed work is returned, not raised."""
        try:
            return self.peek(name, params)
        except Failed as failure:
            if failure.result is None:
                raise
            return failure.result

    def resolve(self, name: str, catalog: Catalog | None = None) -> Command:
        catalog = catalog or self.catalog
        if not (command := catalog.find(name)) and self.live:
            catalog = self.editor(name).fresh_catalog(self.deadline)
            command = catalog.find(name)
        if not command:
            raise self._missing(name, catalog)
        if self.options.review:
            self.options.review(self, command, catalog)
        return command

    def prepare(self, name: str, params: Mapping[str, Any], catalog: Catalog | None = None) -> Call:
        """A call that is ready to execute. Pass `catalog` to save reading it again for each of many calls."""
        command = self.resolve(name, catalog)
        call = Call(command, confine_paths(command, bind(command, params), self.root))
        if command.name == "job batch":
            call = structs.replace(call, nested=self._nested(call.args["operations"], catalog))
        self.options.policy.check(command.names, call.effect, granted=self._granted)
        if call.effect is not Effect.READ and not self.live and not self.options.offline:
            raise self._needs_editor(f"'{command.name}'", "Or pass --offline to edit the files.")
        return call

    def execute(self, calls: Sequence[Call], *, fail_fast: bool = False, atomic: bool = False) -> list[Outcome]:
        outcomes = self.backend.execute(calls, self.deadline, fail_fast=fail_fast, atomic=atomic)
        saved_last = False
        for call, outcome in zip(calls, outcomes, strict=False):
            self.note(outcome.note)
            self.unsaved = self.unsaved or outcome.unsaved
            saved_last = (saved_last or call.command.name in _SAVES) and not outcome.unsaved
        if self.unsaved and saved_last:
            with suppress(ScenewrightError):
                self.unsaved = any(scene.get("isDirty") for scene in self.peek("scene list_open"))
        return outcomes

    def _live_backend(self) -> Backend | None:
        if self.options.offline or (pid := self.site.session.editor_pid(self.deadline)) is None:
            return None
        from scenewright.pipeline.backend import LiveBackend

        return LiveBackend(self.site.session, pid, self.options.scene)

    def _file_backend(self) -> Backend:
        from scenewright.files.backend import FileBackend

        options = self.options
        if not options.offline:
            self.note(self.site.session.absence_note())
        return FileBackend(self.site.workspace, scene=options.scene, writable=options.offline, force=options.force)

    def _nested(self, operations: list[Any], catalog: Catalog | None) -> tuple[Call, ...]:
        calls: list[Call] = []
        positions: dict[str, int] = {}

        def position_of(name: str) -> int:
            if name not in positions:
                raise Refused(
                    f"Operation {len(calls)} of 'job batch' refers to ${name}, which is no earlier operation.",
                    fix="Correct the reference, or write $$ for a leading dollar sign.",
                    code="bad_reference",
                )
            return positions[name]

        for index, entry in enumerate(operations):
            operation = bind(_NESTED_OPERATION, entry if isinstance(entry, dict) else {})
            params = parse_references(operation.get("params", {}), position_of)
            needs = tuple(leaf.index for leaf in leaves(params) if type(leaf) is Ref)
            calls.append(structs.replace(self.prepare(operation["command"], params, catalog), needs=needs))
            positions |= {str(index): index, operation.get("id", str(index)): index}
        return tuple(calls)

    def _needs_editor(self, work: str, alternative: str = "") -> ScenewrightError:
        if self.options.offline:
            return Refused(
                f"{work} cannot be done from the files.",
                fix="Open the Editor, and leave out --offline.",
                code="needs_editor",
            )
        error = self.site.session.absence()
        return type(error)(
            f"{work} needs an Editor. {error.message}", fix=f"{error.fix} {alternative}".strip(), code=error.code
        )

    def _missing(self, name: str, catalog: Catalog) -> ScenewrightError:
        known = known_commands().get(name)
        if known and not self.live:
            return self._needs_editor(f"'{known.name}'")
        if known:
            needs = [f"Pipeline {known.since} or later"] * bool(known.since) + [known.requires] * bool(known.requires)
            return Refused(
                f"This Editor (Pipeline {self.editor(name).version(self.deadline)}) has no '{known.name}'."
                + (f" It needs {' and '.join(needs)}." if needs else ""),
                fix="Update or install that in the Package Manager." if needs else "Search with find_commands.",
                code="unsupported",
            )
        return Refused(
            f"There is no command {name!r}{'' if self.live else ' for the files'}.",
            fix=f"{catalog.suggest(name)}Search with find_commands.",
            code="unknown_command",
        )
