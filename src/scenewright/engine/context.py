"""What an operation works with, and the one path of a command: resolve, bind, policy, execute."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from msgspec import structs

from scenewright.core.backend import Backend, Call, Mode, Outcome, RunningEditor
from scenewright.core.binding import bind
from scenewright.core.catalog import Catalog, Command, Effect
from scenewright.core.confine import confine_paths
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, ScenewrightError
from scenewright.core.locator import Locator, ObjectInfo
from scenewright.core.objects import locator_of, with_asset_path
from scenewright.core.operation import Operation
from scenewright.core.policy import Policy
from scenewright.core.results import Circumstances, Image, Result
from scenewright.engine.native_batch import nested_calls
from scenewright.engine.options import Options
from scenewright.engine.project_state import Projects, ProjectState
from scenewright.engine.reach import Reach, with_local_paths
from scenewright.engine.registry import get_operation
from scenewright.engine.target import CallTarget, EditorNeeded
from scenewright.host.locks import editor_lock
from scenewright.host.wsl import local_spelling

if TYPE_CHECKING:
    from scenewright.pipeline.diagnosis import Diagnosis
    from scenewright.project.model.resolve import FileResolver
    from scenewright.project.model.view import ProjectView

START_SECONDS = 3600
"""How long Unity may take to start by default. A first import can take most of that."""
IN_ORDER = Mode()


class Context(ABC):
    """One call from a face, with every operation and command that it leads to."""

    def __init__(self, options: Options, deadline: Deadline, projects: Projects) -> None:
        self.options = options
        self.deadline = deadline
        self.notes: list[str] = []
        self.images: list[Image] = []
        self.written: list[str] = []
        self.unsaved = False
        self.stopped_early = False
        """A batch of this call did not come to its end."""
        self.target = CallTarget(options, projects, deadline, self.note)
        self.granted = False
        """An allowed operation or tool is running, so its commands need no allow rule."""
        self.kept: dict[str, Any] = {}
        """What an operation leaves under its name for its next run, if only reads come between."""
        self._locked = False

    @property
    def state(self) -> ProjectState:
        return self.target.state

    @property
    def root(self) -> Path:
        return self.target.state.root

    @property
    def backend(self) -> Backend:
        """The running Editor, else the files."""
        return self.target.backend(self.deadline)

    @property
    def live(self) -> bool:
        return self.backend.kind == "editor"

    @property
    def catalog(self) -> Catalog:
        return self.backend.catalog(self.deadline)

    @property
    def files(self) -> ProjectView:
        """The project's files as this call sees them: saved, and with its own edits so far."""
        view = self.target.files()
        view.deadline = self.deadline
        return view

    @property
    def file_resolver(self) -> FileResolver:
        """Finds objects in the files, in the scenes that this call has open."""
        resolver = self.target.file_resolver()
        resolver.view.deadline = self.deadline
        return resolver

    @property
    def reach(self) -> Reach:
        return Reach(self.options, self.target)

    def editor(self, work: str) -> RunningEditor:
        """The running Editor, for `work` that the files cannot do."""
        if not self.live:
            raise self.target.needs_editor(work)
        return cast(RunningEditor, self.backend)

    def diagnose(self, patience: float) -> Diagnosis:
        """The state of the project's Editor, or why it cannot be reached."""
        return self.state.reconnector.diagnose(patience)

    def choose_again(self) -> None:
        """Save any edits to the files and forget the backend, as Unity is opened or closed."""
        self.commit()
        self.target.forget_backend()

    def forget_files(self) -> None:
        """Drop the edits and all that was read, which a caller would keep along with an error."""
        self.kept.clear()
        self.target.forget_files()

    def commit(self) -> None:
        if backend := self.target.chosen_backend:
            self.written += backend.commit()

    def circumstances(self) -> Circumstances:
        state, backend = self.target.chosen_state, self.target.chosen_backend
        for note in self.target.save_notes():
            self.note(note)
        return Circumstances(
            str(state.root) if state else None,
            backend.kind if backend else None,
            self.notes,
            self.images,
            self.unsaved,
            list(dict.fromkeys(self.written)),
            self.target.deleted(),
        )

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)

    def perform(self, name: str, params: Mapping[str, Any] | None = None) -> Result:
        """Run an operation. A bad verdict is returned, in the result's `failure()`."""
        operation = get_operation(name)
        args = self._bound(operation.command, params or {})
        policy = self.options.policy
        policy.check_operation(operation, granted=self.granted)
        self.reach.check(operation.command, args)
        if self.options.scene:
            self.reach.check_asset(self.options.scene)
        allowed = self.granted or policy.allows(operation.names)
        with self.granting(allowed and not operation.delegates):
            try:
                return self._run(operation, args)
            except EditorNeeded as needed:
                if not self.options.launch:
                    raise
                self.launch(needed.work)
            return self._run(operation, args)

    def _bound(self, command: Command, params: Mapping[str, Any]) -> dict[str, Any]:
        args = with_local_paths(command, bind(command, params))
        for name in args.keys() & command.object_parameters:
            args[name] = with_asset_path(args[name], self.root)
        return args

    def _run(self, operation: Operation, args: dict[str, Any]) -> Result:
        if self.kept.keys() - {operation.name}:
            self.kept.clear()
        if operation.needs_editor:
            self.editor(operation.name)
        if not operation.exclusive:
            return operation.function(self, **args)
        with self.exclusive(operation.name):
            return operation.function(self, **args)

    @abstractmethod
    def launch(self, work: str) -> None:
        """Start a headless Editor for `work`, which the rest of this call then uses."""

    def runs_headless(self, work: str) -> bool:
        """Whether Unity is to be run once for `work`, as no Editor is open. It needs --launch."""
        if self.live:
            return False
        if not self.can_launch():
            raise self.target.needs_editor(work)
        return True

    def can_launch(self) -> bool:
        """Whether --launch was given, and no Editor or option stands against it."""
        return self.options.launch and isinstance(self.target.needs_editor(""), EditorNeeded)

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        """Starting Unity has its own time, unless the caller chose a timeout for the whole call."""
        if self.options.timeout:
            yield
            return
        with self.deadline.paused(START_SECONDS) as own, self.limited(own):
            yield

    @contextmanager
    def granting(self, granted: bool) -> Iterator[None]:
        outer, self.granted = self.granted, granted
        try:
            yield
        finally:
            self.granted = outer

    @contextmanager
    def exclusive(self, work: str, *, always: bool = False) -> Iterator[None]:
        """Hold the lock on the project's Editor, if there is one or `always`."""
        if self._locked or not (always or self.live):
            yield
            return
        with editor_lock(self.root, work, self.deadline):
            self._locked = True
            try:
                yield
            finally:
                self._locked = False

    @contextmanager
    def limited(self, deadline: Deadline) -> Iterator[None]:
        """Work under another deadline: a shorter one, or a fresh one to clean up in."""
        outer, self.deadline = self.deadline, deadline
        try:
            yield
        finally:
            self.deadline = outer

    @contextmanager
    def in_scene(self, scene: str | None) -> Iterator[None]:
        """Work as if the call had been given this `scene` option, if it is one."""
        if not scene:
            yield
            return
        outer, backend = self.options, self.backend
        self.options = structs.replace(outer, scene=local_spelling(scene))
        backend.use_scene(self.options.scene)
        self.kept.clear()
        try:
            yield
        finally:
            self.options = outer
            backend.use_scene(None)
            self.kept.clear()

    def find(self, locator: Locator) -> list[ObjectInfo]:
        """Every object that the locator matches. As with `peek`, no rule is asked."""
        return self.backend.find(locator, self.deadline)

    def call(self, name: str, params: Mapping[str, Any] | None = None) -> Any:
        """Run one command, if the policy lets it, and return its result."""
        return self.execute([self.prepare(name, params or {})])[0].unwrap()

    def peek(self, name: str, params: Mapping[str, Any] | None = None) -> Any:
        """A read for a guard or a wait. No rule is asked, so its result must not be passed on."""
        command = self.resolve(name)
        call = Call(command, bind(command, params or {}))
        self.reach.check(command, call.args, for_editor=self.live)
        Policy(read_only=self.options.policy.read_only).check(command.names, call.effect)
        return self.execute([call])[0].unwrap()

    def poll(self, name: str, params: Mapping[str, Any] | None = None) -> Any:
        """As `peek`, for a status command. A status of failed work is returned, not raised."""
        try:
            return self.peek(name, params)
        except Failed as failure:
            if failure.result is None:
                raise
            return failure.result

    def require_permitted(self, name: str) -> None:
        """Raise as the policy would for this command, whose answer is to be had another way."""
        command = self.resolve(name)
        self.options.policy.check_command(command, command.effect_of({}), granted=self.granted)

    def resolve(self, name: str, catalog: Catalog | None = None) -> Command:
        """The command that has this name or alias."""
        catalog = catalog or self.catalog
        if not catalog.find(name):
            catalog = self.backend.catalog(self.deadline, refresh=True)
        command = catalog.find(name)
        if not command:
            raise self.target.needs_files(name) or self.backend.explain_missing(name, self.deadline)
        if self.options.editor_only and not self.live:
            raise self.target.needs_editor(*self.options.editor_only)
        if self.options.review and self.live:
            self.options.review(self.root, command, catalog)
        return command

    def prepare(self, name: str, params: Mapping[str, Any], catalog: Catalog | None = None) -> Call:
        """A call that is ready to execute. Pass `catalog` when preparing many."""
        command = self.resolve(name, catalog)
        call = Call(command, confine_paths(command, self._bound(command, params), self.root))
        if command.name == "job batch":
            prepare: Callable[[str, Any], Call] = partial(self.prepare, catalog=catalog)
            call = structs.replace(call, nested=nested_calls(call.args["operations"], prepare))
        effect = call.effect
        policy = self.options.policy
        also: tuple[str, ...] = ()
        if policy.deny:
            from scenewright.engine.same_work import work_of_arguments

            also = work_of_arguments(command, call.args, self._file_of, self._assets_in)
        policy.check_command(command, effect, also, granted=self.granted)
        self.reach.check(command, call.args, for_editor=self.live)
        if effect is not Effect.READ:
            self.target.require_writable(call, live=self.live)
        return call

    def _file_of(self, target: Any) -> str | None:
        """None for an object of an Editor, and for a name, which is that of a GameObject."""
        from scenewright.project.model.assets import Asset

        if locator_of(target) and "." not in str(target):
            return None
        with suppress(ScenewrightError):
            found = self.file_resolver.find(target)
            return found.path if isinstance(found, Asset) else found.scene.path
        return None

    def _assets_in(self, target: Any) -> list[str]:
        with suppress(ScenewrightError):
            if path := self.file_resolver.asset(target).path:
                return [path, *(inner for inner, _ in self.files.walk(path))]
        return []

    def execute(self, calls: Sequence[Call], mode: Mode = IN_ORDER) -> list[Outcome]:
        """Run prepared calls, and keep their notes and whether they left a scene unsaved."""
        if self.kept and any(call.effect is not Effect.READ for call in calls):
            self.kept.clear()
        outcomes = self.backend.execute(calls, self.deadline, mode)
        saved_last = False
        for call, outcome in zip(calls, outcomes, strict=False):
            self.note(outcome.note)
            self.unsaved = self.unsaved or outcome.unsaved
            saved_last = (saved_last or call.command.traits.saves_scenes) and not outcome.unsaved
        if self.unsaved and saved_last:
            with suppress(ScenewrightError):
                self.unsaved = any(scene.get("isDirty") for scene in self.peek("scene list_open"))
        self.state.has_unsaved = self.unsaved or (self.state.has_unsaved and not saved_last)
        return outcomes
