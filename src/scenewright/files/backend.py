"""Runs commands on a project's files: in memory, and then one save."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal

from msgspec import structs

from scenewright.core.backend import Call, Mode, Outcome, Status, run_in_order, unknown_command
from scenewright.core.catalog import Catalog, Effect
from scenewright.core.command_table import known_commands
from scenewright.core.deadline import Deadline
from scenewright.core.errors import ScenewrightError
from scenewright.core.locator import Locator, ObjectInfo
from scenewright.files.commands import HANDLERS
from scenewright.files.editing.save import save, unified_diff
from scenewright.files.editing.transaction import Transaction
from scenewright.files.store.workspace import Workspace
from scenewright.host.locks import require_no_editor

# These would fail step after step, and leave the assets of a batch without its objects.
_REFUSE_ALL = ("ambiguous_scene", "old_project")


@cache
def _catalog() -> Catalog:
    return Catalog(handler.command for handler in HANDLERS.values())


class FileBackend:
    """For one call or batch. Changes are undone by starting afresh and repeating the calls that stand."""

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
        self._workspace = workspace
        self._scene = scene
        self._force = force
        self._needs_editor = needs_editor
        self._seen: dict[str, bytes | None] = {}
        self._transaction = Transaction(workspace, scene, self._seen)
        self._done: list[Call] = []
        self._seed = os.urandom(16)  # Repeated calls must give their objects the same ids.
        self._refusal: ScenewrightError | None = None

    @property
    def transaction(self) -> Transaction:
        """The project as the calls so far have left it."""
        return self._transaction

    def catalog(self, deadline: Deadline, *, refresh: bool = False) -> Catalog:
        return _catalog()

    def find(self, locator: Locator, deadline: Deadline) -> list[ObjectInfo]:
        resolver = self._transaction.targets
        resolver.writing = False
        return [ObjectInfo(node.handle, node.path) for node in resolver.matches(locator)]

    def explain_missing(self, command: str, deadline: Deadline) -> ScenewrightError:
        if known := known_commands().get(command):
            return self._needs_editor(f"'{known.name}'")
        return unknown_command(command, _catalog(), " for the files")

    def execute(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        if mode.dry_run:
            return self._dry_run(calls, deadline)
        if any(_writes(call) and not call.args.get("dry-run") for call in calls):
            self._require_no_editor()
        return self._run(calls, deadline, mode)

    def _dry_run(self, calls: Sequence[Call], deadline: Deadline) -> list[Outcome]:
        """Run the calls and take them back. The last outcome's note is the diff."""
        kept, before = len(self._done), self._transaction.flush()
        outcomes = self._run(calls, deadline, Mode())
        diff = unified_diff(self._transaction, before)
        self._roll_back(kept)
        return [*outcomes[:-1], *(structs.replace(last, note=diff) for last in outcomes[-1:])]

    def commit(self) -> list[str]:
        return save(self._transaction, self._require_no_editor) if self._transaction.edits else []

    def _require_no_editor(self) -> None:
        require_no_editor(self._workspace.root, force=self._force)

    def _run(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        if (
            self._scene
            and any(map(_writes, calls))
            and not any(call.command.traits.picks_scene for call in calls)
        ):
            self._transaction.targets.scene()
        kept, self._refusal = len(self._done), None
        ledger = run_in_order(calls, self._perform, deadline, mode)
        reverted = mode.atomic and any(
            outcome.status is not Status.DONE for outcome in ledger.outcomes
        )
        if reverted or self._refusal:
            self._roll_back(kept)
        if self._refusal:
            raise self._refusal
        return ledger.close(reverted=reverted)

    def _perform(self, call: Call) -> Any:
        if self._refusal:
            raise self._refusal
        transaction, edits = self._transaction, self._transaction.edits
        before = transaction.flush() if call.args.get("dry-run") else None
        try:
            result = self._apply(call, len(self._done))
        except ScenewrightError as error:
            self._refusal = error if error.code in _REFUSE_ALL else None
            if transaction.edits != edits:
                self._roll_back(len(self._done))
            raise
        if before is None:
            self._done += [call] * (call.effect is not Effect.READ)
            return result
        diff = unified_diff(transaction, before)
        self._roll_back(len(self._done))
        return (result if isinstance(result, dict) else {"result": result}) | {
            "dryRun": True,
            "diff": diff,
        }

    def _apply(self, call: Call, position: int) -> Any:
        handler, transaction = HANDLERS[call.command.name], self._transaction
        transaction.random.seed(self._seed + position.to_bytes(4))
        transaction.targets.writing = call.effect is not Effect.READ
        args = call.args | {"confirm": True} if call.args.get("dry-run") else call.args
        return handler.function(
            transaction,
            **{name: args[key] for key, name in handler.keywords.items() if key in args},
        )

    def _roll_back(self, kept: int) -> None:
        self._transaction = Transaction(self._workspace, self._scene, self._seen)
        del self._done[kept:]
        for position, call in enumerate(self._done):
            self._apply(call, position)


def _writes(call: Call) -> bool:
    traits = call.command.traits
    # Offline there is nothing to save before the end, so a save command does nothing.
    return call.effect is not Effect.READ and not traits.transient and not traits.saves_scenes
