"""The live backend: one call or batch's view of a running Editor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from scenewright.core.backend import (
    Activity,
    Call,
    Ledger,
    LoadedCode,
    Mode,
    Outcome,
    Status,
    unknown_command,
)
from scenewright.core.catalog import Catalog, Effect
from scenewright.core.command_table import known_commands
from scenewright.core.deadline import Deadline, Progress
from scenewright.core.errors import (
    MISSHAPEN,
    Failed,
    OutcomeUnknown,
    Refused,
    ScenewrightError,
    Unreachable,
    blocked_by,
    unreadable,
)
from scenewright.core.locator import Locator, ObjectInfo
from scenewright.pipeline.extras.registry import extra_commands
from scenewright.pipeline.guards.checks import edits_scene
from scenewright.pipeline.protocol.connection import Connection, Retry
from scenewright.pipeline.protocol.versions import Dialect
from scenewright.pipeline.reconnect import Reconnector, get
from scenewright.pipeline.running.atomic import run_atomic, run_job_batch
from scenewright.pipeline.running.dry_run import dry_run
from scenewright.pipeline.running.runner import CallRunner
from scenewright.pipeline.running.send import bound, changed_asset, send

T = TypeVar("T")


class LiveBackend:
    kind: Literal["editor"] = "editor"

    def __init__(self, reconnector: Reconnector, pid: int, scene: str | None) -> None:
        self.pid = pid
        self._reconnector = reconnector
        self._scene = scene

    def catalog(self, deadline: Deadline, *, refresh: bool = False) -> Catalog:
        if refresh:  # A reload that left no trace in the descriptor may have brought a command.
            self._reconnector.doubt_catalog()
        return self._persist(deadline, lambda connection: connection.catalog)

    def find(self, locator: Locator, deadline: Deadline) -> list[ObjectInfo]:
        by_name = {"name": locator.name, "include-inactive": True}
        named = self._ask("gameobject find", by_name, deadline)
        if not named and "/" in locator.text.strip("/"):  # A name may itself hold slashes.
            by_path = {"hierarchy-path": locator.path, "include-inactive": True}
            named = self._ask("gameobject find", by_path, deadline)
        found = (ObjectInfo(each["instanceId"], each["hierarchyPath"]) for each in named)
        return [each for each in found if locator.matches(each.path)]

    def explain_missing(self, command: str, deadline: Deadline) -> ScenewrightError:
        known = known_commands().get(command)
        if not known:
            return unknown_command(command, self.catalog(deadline))
        message = f"This Editor (Pipeline {self.dialect(deadline).label}) has no '{known.name}'."
        fix = "Search with find_commands."
        version = f"Pipeline {known.since} or later" if known.since else ""
        if needs := " and ".join(filter(None, (version, known.requires))):
            message += f" It needs {needs}."
            fix = "Update or install that in the Package Manager."
        return Refused(message, fix=fix, code="unsupported")

    def dialect(self, deadline: Deadline) -> Dialect:
        return self._persist(deadline, lambda connection: connection.dialect)

    def get(self, route: str, deadline: Deadline) -> dict[str, Any]:
        """The body of a GET route, or nothing where this version lacks it."""
        return self._persist(deadline, lambda connection: _get(connection, route, deadline))

    def activity(self, deadline: Deadline) -> Activity:
        dialogs = self.get("/api/dialog", deadline)
        if dialogs.get("active"):
            return Activity(blocked_by(dialogs.get("dialogs")), None)
        work = self.get("/api/progress", deadline).get("progress") if deadline.on_progress else None
        return Activity(None, _progress(work) if work else None)

    def loaded_code(self, deadline: Deadline) -> LoadedCode:
        def attempt(connection: Connection) -> LoadedCode:
            server = (
                _get(connection, "/api/commands?detail=compact&limit=1", deadline).get("server")
                or {}
            )
            if (
                not connection.is_current(deadline)
                or server.get("startTime", "") != connection.started
            ):
                connection.broken = True
                raise Retry
            # The server starts when the code is loaded.
            loaded_at = connection.descriptor.started_at or connection.started
            return LoadedCode(connection.load_stamp, loaded_at)

        return self._persist(deadline, attempt)

    def execute(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        scene = self._scene
        if mode.dry_run:
            return self._persist(
                deadline,
                lambda connection: dry_run(connection, calls, scene, deadline, atomic=mode.atomic),
            )
        if mode.atomic and calls:
            try:
                outcomes = self._persist(
                    deadline, lambda connection: run_atomic(connection, calls, scene, deadline)
                )
            except Unreachable as error:
                return [Outcome.of(error)] * len(calls)
            return self._with_assets_saved(calls, outcomes, deadline)
        ledger = Ledger(calls, mode)
        runner = CallRunner(
            ledger,
            self._scene,
            deadline,
            lambda connection, call: self._alone(connection, call, deadline),
        )
        while not ledger.finished:
            try:
                self._persist(deadline, runner.advance)
            except ScenewrightError as error:
                ledger.record(Outcome.of(error))
        return self._with_assets_saved(calls, ledger.close(), deadline)

    def commit(self) -> list[str]:
        """Unity writes its own files."""
        return []

    def _persist(self, deadline: Deadline, attempt: Callable[[Connection], T]) -> T:
        return self._reconnector.persist(self.pid, deadline, attempt)

    def _alone(self, connection: Connection, call: Call, deadline: Deadline) -> Outcome:
        if call.command.name == "job batch":
            outcome, applied = run_job_batch(connection, call, self._scene, deadline)
            saved = self._with_assets_saved(call.nested, applied, deadline)
            return next(
                (
                    after
                    for before, after in zip(applied, saved, strict=True)
                    if after is not before
                ),
                outcome,
            )
        if call.command.wire:
            return send(connection, call, deadline, read=call.effect is Effect.READ)
        return Outcome(
            Status.DONE, self._serve(connection, call, deadline), unsaved=edits_scene(call)
        )

    def _serve(self, connection: Connection, call: Call, deadline: Deadline) -> Any:
        """A command of ours. Until its one write, a reload starts it afresh, guards included."""
        wrote = False

        def ask(name: str, params: dict[str, Any]) -> Any:
            nonlocal wrote
            if wrote:
                return self._ask(name, params, deadline)
            part = bound(connection, name, params)
            read = Effect.READ in (call.effect, part.effect)
            value = send(connection, part, deadline, read=read).unwrap()
            wrote = not read
            return value

        try:
            return extra_commands()[call.command.name].serve(
                ask, {k: v for k, v in call.args.items() if k != "overwrite"}
            )
        except MISSHAPEN as problem:
            raise unreadable(f"'{call.command.name}'", problem, wrote=wrote) from None
        except Unreachable as error:
            if not wrote:
                raise
            message = f"'{call.command.name}' ran, but its outcome was not seen. {error.message}"
            raise OutcomeUnknown(
                message, fix="Check with `hierarchy` before repeating it."
            ) from None

    def _ask(self, name: str, params: dict[str, Any], deadline: Deadline) -> Any:
        """The result of a command that is safe to repeat."""
        return self._persist(
            deadline,
            lambda connection: send(
                connection, bound(connection, name, params), deadline, read=True
            ),
        ).unwrap()

    def _with_assets_saved(
        self, calls: Sequence[Call], outcomes: list[Outcome], deadline: Deadline
    ) -> list[Outcome]:
        changed = [
            None if out.error else changed_asset(call, out.value)
            for call, out in zip(calls, outcomes, strict=False)
        ]
        if not (paths := sorted({path for path in changed if path})):
            return outcomes
        try:
            save = extra_commands()["asset save"].serve
            save(lambda name, params: self._ask(name, params, deadline), {"paths": paths})
        except ScenewrightError as error:
            unsaved = Failed(
                f"{', '.join(paths)} changed in the Editor, but could not be saved: {error.message}",
                fix="Save it with `asset save`, or with File > Save Project.",
                code="not_saved",
            )
            return [
                Outcome.of(unsaved) if path else outcome
                for path, outcome in zip(changed, outcomes, strict=True)
            ]
        return outcomes


def _progress(work: dict[str, Any]) -> Progress:
    message = ": ".join(filter(None, (work.get("title"), work.get("info"))))
    if work.get("total"):
        return Progress(message, work.get("current"), work["total"])
    if work.get("pct") is not None:
        return Progress(message, round(work["pct"] * 100, 1), 100)
    return Progress(message)


def _get(connection: Connection, route: str, deadline: Deadline) -> dict[str, Any]:
    try:
        return get(connection.descriptor, route, deadline)
    except Retry:
        connection.broken = True
        raise
