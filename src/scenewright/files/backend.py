"""Runs commands on a project's files: in memory, and then one save."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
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
from scenewright.files.commands import HANDLERS
from scenewright.files.editing.preview import Snapshot, unified_diff
from scenewright.files.editing.recovery import settle_before_writing
from scenewright.files.editing.save import save
from scenewright.files.editing.transaction import Transaction
from scenewright.host.locks import require_no_editor, writer_lock
from scenewright.project.model.resolve import FileResolver
from scenewright.project.store.workspace import Workspace

# These would fail step after step, and leave the assets of a batch without its objects.
_REFUSE_ALL = ("ambiguous_scene", "old_project")


@cache
def _catalog() -> Catalog:
    return Catalog(handler.command for handler in HANDLERS.values())


class FileBackend:
    """The files of a project for one call or batch, which must end with `close`.

    Changes are undone by starting afresh and repeating the calls that stand. From its first write
    on it holds the project's writer lock, so that parallel calls take turns.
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
        self._seen: dict[str, bytes | None] = {}
        self._transaction = Transaction(workspace, scene, self._seen)
        self._usual_targets = self._transaction.targets
        self._step_scene: str | None = None
        self._done: list[tuple[Call, str | None]] = []
        """Each call that stands, with the scene that its step named."""
        self._seed = os.urandom(16)  # Repeated calls must give their objects the same ids.
        self._refusal: ScenewrightError | None = None
        self._lock: ExitStack | None = None

    @property
    def transaction(self) -> Transaction:
        """The project as the calls so far have left it."""
        return self._transaction

    def catalog(self, deadline: Deadline, *, refresh: bool = False) -> Catalog:
        return _catalog()

    def find(self, locator: Locator, deadline: Deadline) -> list[ObjectInfo]:
        self._transaction.deadline = deadline
        resolver = self._transaction.targets
        resolver.writing = False
        self.listing_gaps += [f"{unread}." for unread in resolver.unread_prefabs(locator)]
        return [ObjectInfo(node.handle, node.path) for node in resolver.matches(locator)]

    def use_scene(self, scene: str | None) -> None:
        self._step_scene = scene
        transaction = self._transaction
        transaction.targets = FileResolver(transaction, scene) if scene else self._usual_targets

    def explain_missing(self, command: str, deadline: Deadline) -> ScenewrightError:
        if known := known_commands().get(command):
            return self._needs_editor(f"'{known.name}'")
        return unknown_command(command, _catalog(), " for the files")

    def execute(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        if mode.dry_run:
            return self._dry_run(calls, deadline)
        if any(_writes(call) and not call.args.get("dry-run") for call in calls):
            self._take_turn(deadline)
        return self._run(calls, deadline, mode)

    def commit(self) -> list[str]:
        """Save the edits. Returns the paths that were written or moved to."""
        if not (self._lock and self._transaction.edits):
            return []
        with paced_by(None):
            written, deleted, leftover = save(self._transaction, self._require_no_editor)
        if leftover:
            self.save_notes.append(f"{leftover} could not be removed. Delete it when you can.")
        self.deleted += deleted
        self._done.clear()
        self._start_afresh()
        self._unlock()
        return written

    def close(self) -> None:
        """End the call, whether or not it was committed."""
        try:
            self._transaction.hand_over()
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
        kept, before = len(self._done), Snapshot.of(self._transaction)
        outcomes = self._run(calls, deadline, Mode())
        diff = unified_diff(self._transaction, before)
        self._roll_back(kept)
        if outcomes:
            note = f"{outcomes[-1].note}\n{diff}".strip("\n")
            outcomes[-1] = structs.replace(outcomes[-1], note=note)
        return outcomes

    def _run(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        self._transaction.deadline = deadline
        picks_scene = any(call.command.traits.picks_scene for call in calls)
        if self._scene and any(map(_writes, calls)) and not picks_scene:
            self._transaction.targets.scene()
        kept, self._refusal = len(self._done), None
        notes: list[str] = []
        ledger = run_in_order(calls, partial(self._perform, notes, deadline), deadline, mode)
        all_done = all(outcome.status is Status.DONE for outcome in ledger.outcomes)
        reverted = mode.atomic and not all_done
        if reverted or self._refusal:
            self._roll_back(kept)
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
        transaction, edits = self._transaction, self._transaction.edits
        before = Snapshot.of(transaction) if call.args.get("dry-run") else None
        transaction.deadline = deadline
        try:
            result = self._apply(call, len(self._done))
            diff = unified_diff(transaction, before) if before else None
        except ScenewrightError as error:
            self._refusal = error if error.code in _REFUSE_ALL else None
            if transaction.edits != edits:
                self._roll_back(len(self._done))
            raise
        notes.append(" ".join(transaction.notes))
        if diff is not None:
            self._roll_back(len(self._done))
            shown = result if isinstance(result, dict) else {"result": result}
            return shown | {"dryRun": True, "diff": diff}
        if call.effect is not Effect.READ:
            self._done.append((call, self._step_scene))
        return result

    def _apply(self, call: Call, position: int) -> Any:
        handler, transaction = HANDLERS[call.command.name], self._transaction
        transaction.random.seed(self._seed + position.to_bytes(4))
        transaction.targets.writing = call.effect is not Effect.READ
        transaction.notes.clear()
        args = call.args | {"confirm": True} if call.args.get("dry-run") else call.args
        return handler.run(transaction, args)

    def _start_afresh(self) -> None:
        """Read the disk anew. No call that stands has changed a file."""
        self._transaction.hand_over()
        self._seen = {}
        self._roll_back(len(self._done))

    def _roll_back(self, kept: int) -> None:
        self._transaction = Transaction(self._workspace, self._scene, self._seen)
        self._usual_targets = self._transaction.targets
        del self._done[kept:]
        step_scene = self._step_scene
        with paced_by(None):
            for position, (call, scene) in enumerate(self._done):
                self.use_scene(scene)
                self._apply(call, position)
        self.use_scene(step_scene)


def _writes(call: Call) -> bool:
    traits = call.command.traits
    # Offline there is nothing to save before the end, so a save command does nothing.
    return call.effect is not Effect.READ and not traits.transient and not traits.saves_scenes
