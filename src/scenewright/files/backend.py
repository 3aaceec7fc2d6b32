"""Runs commands on a project's files: in memory, and then one save."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, partial
from typing import Any, Literal

from msgspec import structs

from scenewright.core.backend import Call, Mode, Outcome, Status, run_in_order, unknown_command
from scenewright.core.catalog import Catalog, Effect
from scenewright.core.command_table import known_commands
from scenewright.core.deadline import Deadline
from scenewright.core.errors import ScenewrightError
from scenewright.core.locator import Locator, ObjectInfo
from scenewright.core.pace import paced_by
from scenewright.files.applied_calls import AppliedCalls
from scenewright.files.commands import HANDLERS
from scenewright.files.editing.preview import trial_of, unified_diff
from scenewright.files.editing.recovery import settle_before_writing
from scenewright.files.editing.save import save
from scenewright.files.editing.transaction import Transaction
from scenewright.host.locks import require_no_editor, writer_lock
from scenewright.project.store.workspace import Workspace

# These would fail step after step, and leave the assets of a batch without its objects.
_REFUSE_ALL = ("ambiguous_scene", "old_project")


@cache
def _catalog() -> Catalog:
    return Catalog(handler.command for handler in HANDLERS.values())


class FileBackend:
    """The files of a project for one call or batch, which must end with `close`.

    From its first write on it holds the project's writer lock, so that parallel calls take turns.
    """

    kind: Literal["files"] = "files"

    def __init__(
        self,
        workspace: Workspace,
        scene: str | None,
        *,
        force: bool,
        needs_editor: Callable[[str], ScenewrightError],
    ) -> None:
        """`needs_editor` gives the error for work that only an Editor can do."""
        self.deleted: list[str] = []
        """The paths that `commit` has deleted."""
        self.listing_gaps: list[str] = []
        self.save_notes: list[str] = []
        """What became of an interrupted save, and what a save has left behind."""
        self._workspace = workspace
        self._scene = scene
        self._force = force
        self._needs_editor = needs_editor
        self._calls = AppliedCalls(partial(Transaction, workspace, scene, {}))
        self._refusal: ScenewrightError | None = None
        self._lock: ExitStack | None = None

    @property
    def transaction(self) -> Transaction:
        """The project as the calls so far have left it."""
        return self._calls.transaction

    def catalog(self, deadline: Deadline, *, refresh: bool = False) -> Catalog:
        return _catalog()

    def find(self, locator: Locator, deadline: Deadline) -> list[ObjectInfo]:
        self.transaction.deadline = deadline
        resolver = self.transaction.targets
        resolver.writing = False
        self.listing_gaps += [f"{unread}." for unread in resolver.unread_prefabs(locator)]
        return [ObjectInfo(node.handle, node.path) for node in resolver.matches(locator)]

    def use_scene(self, scene: str | None) -> None:
        self._calls.use_scene(scene)

    def explain_missing(self, command: str, deadline: Deadline) -> ScenewrightError:
        if known := known_commands().get(command):
            return self._needs_editor(f"'{known.name}'")
        return unknown_command(command, _catalog(), " for the files")

    def execute(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        if mode.dry_run:
            return self._dry_run(calls, deadline)
        if any(map(_saves, calls)):
            self._take_turn(deadline)
        return self._run(calls, deadline, mode)

    def commit(self) -> list[str]:
        """Save the edits. Returns the paths that were written or moved to."""
        if not (self._lock and self.transaction.edits):
            return []
        with paced_by(None):
            written, deleted, leftover = save(self.transaction, self._require_no_editor)
        if leftover:
            self.save_notes.append(f"{leftover} could not be removed. Delete it when you can.")
        self.deleted += deleted
        self._calls.done.clear()
        self._start_afresh()
        self._unlock()
        return written

    def close(self) -> None:
        """End the call, whether or not it was committed."""
        try:
            self.transaction.hand_over()
        finally:
            self._unlock()

    def _unlock(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None

    def _take_turn(self, deadline: Deadline) -> None:
        """Wait for other writers, and then read again whatever they may have changed."""
        if self._lock:
            return
        self._require_no_editor()
        with ExitStack() as lock:
            lock.enter_context(writer_lock(self._workspace.root, deadline))
            if note := settle_before_writing(self._workspace.root):
                self.save_notes.append(note)
            self._lock = lock.pop_all()
        self._start_afresh()

    def _require_no_editor(self) -> None:
        require_no_editor(self._workspace.root, force=self._force)

    def _dry_run(self, calls: Sequence[Call], deadline: Deadline) -> list[Outcome]:
        """Run the calls and take them back. The last outcome's note ends in the diff."""
        with self._trial():
            outcomes = self._run(calls, deadline, Mode())
            diff = unified_diff(self.transaction)
        if outcomes:
            note = f"{outcomes[-1].note}\n{diff}".strip("\n")
            outcomes[-1] = structs.replace(outcomes[-1], note=note)
        return outcomes

    @contextmanager
    def _trial(self) -> Iterator[None]:
        """Let calls work on a transaction of their own, which is then thrown away."""
        outer = self._calls
        self._calls = AppliedCalls(partial(trial_of, outer.transaction))
        try:
            yield
        finally:
            self._calls = outer

    def _run(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        self.transaction.deadline = deadline
        picks_scene = any(call.command.traits.picks_scene for call in calls)
        if self._scene and any(map(_writes, calls)) and not picks_scene:
            path = self.transaction.targets.open_paths()[0]
            if any(map(_saves, calls)):  # A dry run reads the scene for itself.
                self.transaction.scene(path)
        kept, self._refusal = len(self._calls.done), None
        notes: list[str] = []
        ledger = run_in_order(calls, partial(self._perform, notes, deadline), deadline, mode)
        all_done = all(outcome.status is Status.DONE for outcome in ledger.outcomes)
        reverted = mode.atomic and not all_done
        if reverted or self._refusal:
            self._calls.roll_back(kept)
        if self._refusal:
            raise self._refusal
        said = iter(notes)
        return [
            structs.replace(outcome, note=next(said)) if outcome.status is Status.DONE else outcome
            for outcome in ledger.close(reverted=reverted)
        ]

    def _perform(self, notes: list[str], deadline: Deadline, call: Call) -> Any:
        """Run one call. If it succeeds, what it has to say is added to `notes`."""
        if self._refusal:
            raise self._refusal
        is_dry_run = call.args.get("dry-run")
        with self._trial() if is_dry_run else nullcontext():
            result = self._apply(call, deadline)
            if is_dry_run:
                shown = result if isinstance(result, dict) else {"result": result}
                result = shown | {"dryRun": True, "diff": unified_diff(self.transaction)}
            notes.append(" ".join(self.transaction.notes))
        return result

    def _apply(self, call: Call, deadline: Deadline) -> Any:
        transaction, edits = self.transaction, self.transaction.edits
        transaction.deadline = deadline
        try:
            return self._calls.apply(call)
        except ScenewrightError as error:
            self._refusal = error if error.code in _REFUSE_ALL else None
            if transaction.edits != edits:
                self._calls.roll_back()
            raise

    def _start_afresh(self) -> None:
        """Read the disk anew. No call that stands has changed a file."""
        self.transaction.hand_over()
        self._calls.start = partial(Transaction, self._workspace, self._scene, {})
        self._calls.roll_back()


def _saves(call: Call) -> bool:
    return _writes(call) and not call.args.get("dry-run")


def _writes(call: Call) -> bool:
    traits = call.command.traits
    # Offline there is nothing to save before the end, so a save command does nothing.
    return call.effect is not Effect.READ and not traits.transient and not traits.saves_scenes
