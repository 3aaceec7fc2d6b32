"""Runs commands on a project's files: in memory, and then one save."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from msgspec import structs

from scenewright.core.backend import Call, Outcome, Status, run_in_order
from scenewright.core.catalog import Catalog, Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.files.commands import HANDLERS
from scenewright.files.editing.guards import require_no_editor
from scenewright.files.editing.save import save, unified_diff
from scenewright.files.editing.session import Session
from scenewright.files.workspace import Workspace

_CHOOSE_SCENE = ("scene open", "scene create", "scene set_active")
_WRITE_NOTHING = ("scene open", "scene set_active", "scene save", "editor save_all")
# These would fail step after step, and leave the assets of a batch without its objects.
_REFUSE_ALL = ("ambiguous_scene", "old_project")


@cache
def _catalog() -> Catalog:
    return Catalog(handler.command for handler in HANDLERS.values())


class FileBackend:
    """For one call or batch. Changes are undone by starting afresh and repeating the calls that stand."""

    kind: Literal["files"] = "files"

    def __init__(
        self, workspace: Workspace, scene: str | None = None, writable: bool = False, force: bool = False
    ) -> None:
        self._workspace, self._scene, self._writable, self._force = workspace, scene, writable, force
        self._seen: dict[str, bytes | None] = {}
        self._session = Session(workspace, scene, self._seen)
        self._done: list[Call] = []
        self._seed = os.urandom(16)  # Repeated calls must give their objects the same ids.
        self._refusal: ScenewrightError | None = None

    @property
    def session(self) -> Session:
        """The project as the calls so far have left it."""
        return self._session

    def catalog(self, deadline: Deadline) -> Catalog:
        return _catalog()

    def execute(
        self, calls: Sequence[Call], deadline: Deadline, *, fail_fast: bool = False, atomic: bool = False
    ) -> list[Outcome]:
        if any(_writes(call) and not call.args.get("dry-run") for call in calls):
            self._require_writable()
        return self._run(calls, deadline, fail_fast or atomic, atomic)

    def rehearse(self, calls: Sequence[Call], deadline: Deadline, *, atomic: bool = False) -> list[Outcome]:
        """The last outcome's note is the diff."""
        kept, before = len(self._done), self._session.flush()
        outcomes = self._run(calls, deadline, fail_fast=False, atomic=False)
        diff = unified_diff(self._session, before)
        self._roll_back(kept)
        return [*outcomes[:-1], *(structs.replace(last, note=diff) for last in outcomes[-1:])]

    def commit(self) -> list[str]:
        return save(self._session, self._require_writable) if self._session.edits else []

    def _require_writable(self) -> None:
        if not self._writable:
            raise Refused("The files are only read.", fix="Pass --offline to edit them.", code="needs_offline")
        require_no_editor(self._workspace.root, force=self._force)

    def _run(self, calls: Sequence[Call], deadline: Deadline, fail_fast: bool, atomic: bool) -> list[Outcome]:
        if self._scene and any(map(_writes, calls)) and not any(call.command.name in _CHOOSE_SCENE for call in calls):
            self._session.targets.scene()
        kept, self._refusal = len(self._done), None
        ledger = run_in_order(calls, self._perform, deadline, fail_fast)
        reverted = atomic and any(outcome.status is not Status.DONE for outcome in ledger.outcomes)
        if reverted or self._refusal:
            self._roll_back(kept)
        if self._refusal:
            raise self._refusal
        return ledger.close(reverted=reverted)

    def _perform(self, call: Call) -> Any:
        if self._refusal:
            raise self._refusal
        session, edits = self._session, self._session.edits
        before = session.flush() if call.args.get("dry-run") else None
        try:
            result = self._apply(call, len(self._done))
        except ScenewrightError as error:
            self._refusal = error if error.code in _REFUSE_ALL else None
            if session.edits != edits:
                self._roll_back(len(self._done))
            raise
        if before is None:
            self._done += [call] * (call.effect is not Effect.READ)
            return result
        diff = unified_diff(session, before)
        self._roll_back(len(self._done))
        return (result if isinstance(result, dict) else {"result": result}) | {"dryRun": True, "diff": diff}

    def _apply(self, call: Call, position: int) -> Any:
        handler, session = HANDLERS[call.command.name], self._session
        session.random.seed(self._seed + position.to_bytes(4))
        session.targets.writing = call.effect is not Effect.READ
        args = call.args | {"confirm": True} if call.args.get("dry-run") else call.args
        return handler.function(session, **{name: args[key] for key, name in handler.keywords.items() if key in args})

    def _roll_back(self, kept: int) -> None:
        self._session = Session(self._workspace, self._scene, self._seen)
        del self._done[kept:]
        for position, call in enumerate(self._done):
            self._apply(call, position)


def _writes(call: Call) -> bool:
    return call.effect is not Effect.READ and call.command.name not in _WRITE_NOTHING
