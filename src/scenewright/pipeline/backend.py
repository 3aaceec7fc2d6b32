"""The live backend: one call or batch's view of a running Editor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, Literal, TypeVar

from msgspec import structs

from scenewright.core.backend import (
    Activity,
    Call,
    Ledger,
    LoadedCode,
    Mode,
    Outcome,
    unknown_command,
)
from scenewright.core.catalog import Catalog
from scenewright.core.command_table import known_commands
from scenewright.core.deadline import Deadline, Progress
from scenewright.core.errors import (
    Failed,
    Refused,
    ScenewrightError,
    Unreachable,
    blocked_by,
)
from scenewright.core.locator import Locator, ObjectInfo
from scenewright.pipeline.extras.compound import Expansion, is_compound
from scenewright.pipeline.extras.registry import extra_commands
from scenewright.pipeline.extras.snippets import edit_in_csharp
from scenewright.pipeline.guards.checks import GuardScope
from scenewright.pipeline.protocol.connection import Connection, Retry
from scenewright.pipeline.protocol.versions import Dialect
from scenewright.pipeline.reconnect import Reconnector
from scenewright.pipeline.running.atomic import run_atomic, run_job_batch
from scenewright.pipeline.running.dry_run import dry_run
from scenewright.pipeline.running.kept_objects import (
    KeptObjects,
    is_found_by_name,
    is_playing,
    kept_objects,
    may_miss_kept_objects,
    with_kept_objects,
)
from scenewright.pipeline.running.runner import CallRunner
from scenewright.pipeline.running.send import bound, changed_asset, send
from scenewright.pipeline.running.set_fields import FieldSetter
from scenewright.pipeline.running.single import run_single, watching_console
from scenewright.pipeline.running.steps import StepSender

T = TypeVar("T")
_WITH_INACTIVE: dict[str, Any] = {"include-inactive": True}


class LiveBackend:
    """Runs commands in the Editor that has this pid, through its reloads."""

    kind: Literal["editor"] = "editor"

    def __init__(
        self,
        reconnector: Reconnector,
        pid: int,
        scene: str | None,
        facts: Callable[[], Any] | None = None,
    ) -> None:
        """`facts` gives what the project's files say, for the commands of ours that need it."""
        self.pid = pid
        self.listing_gaps: list[str] = []
        self._reconnector = reconnector
        self._scope = self._usual_scope = GuardScope(scene, facts)
        self._facts = facts

    def catalog(self, deadline: Deadline, *, refresh: bool = False) -> Catalog:
        if refresh:  # A reload that left no trace in the descriptor may have brought a command.
            self._reconnector.doubt_catalog()
        return self._persist(deadline, lambda connection: connection.catalog)

    def find(self, locator: Locator, deadline: Deadline) -> list[ObjectInfo]:
        searches = [{"name": locator.name}]
        if "/" in locator.text.strip("/"):  # A name may itself hold slashes.
            searches.append({"hierarchy-path": locator.path})
        for search in searches:
            if named := self._ask("gameobject find", search | _WITH_INACTIVE, deadline):
                break
        named += [item["identity"] for item in self._kept_objects(deadline).listed]
        found = (
            ObjectInfo(identity["instanceId"], identity["hierarchyPath"]) for identity in named
        )
        return [candidate for candidate in found if locator.matches(candidate.path)]

    def use_scene(self, scene: str | None) -> None:
        self._scope = GuardScope(scene, self._facts) if scene else self._usual_scope

    def explain_missing(self, command: str, deadline: Deadline) -> ScenewrightError:
        known = known_commands().get(command)
        if not known:
            return unknown_command(command, self.catalog(deadline))
        connection = self._persist(deadline, lambda connection: connection)
        message = f"This Editor (Pipeline {connection.version.label}) has no '{known.name}'."
        return Refused(message, fix=connection.how_to_get(known.name), code="unsupported")

    def dialect(self, deadline: Deadline) -> Dialect:
        return self._persist(deadline, lambda connection: connection.dialect)

    def get(self, route: str, deadline: Deadline) -> dict[str, Any]:
        """The body of a GET route, or nothing where this version lacks it."""
        return self._persist(deadline, lambda connection: connection.get(route, deadline))

    def activity(self, deadline: Deadline) -> Activity:
        dialogs = self.get("/api/dialog", deadline)
        if dialogs.get("active"):
            return Activity(blocked_by(dialogs.get("dialogs")), None)
        work = self.get("/api/progress", deadline).get("progress") if deadline.on_progress else None
        return Activity(None, _progress(work) if work else None)

    def loaded_code(self, deadline: Deadline) -> LoadedCode:
        def attempt(connection: Connection) -> LoadedCode:
            listing = connection.get("/api/commands?detail=compact&limit=1", deadline)
            started = (listing.get("server") or {}).get("startTime", "")
            if started != connection.started or not connection.is_current(deadline):
                connection.broken = True
                raise Retry
            # The server starts when the code is loaded.
            loaded_at = connection.descriptor.started_at or connection.started
            return LoadedCode(connection.load_stamp, loaded_at)

        return self._persist(deadline, attempt)

    def execute(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        if not any(map(is_compound, calls)):
            return self._execute(calls, deadline, mode)
        expansion = Expansion(calls, self.catalog(deadline))
        return expansion.outcomes(self._execute(expansion.calls, deadline, mode))

    def _execute(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        if mode.dry_run:
            rehearse = partial(dry_run, calls=calls, scope=self._scope, deadline=deadline)
            return self._persist(deadline, partial(rehearse, atomic=mode.atomic))
        if any(call.command.name == "console clear" for call in calls):
            for reader in list(self._reconnector.console_readers):
                reader.entries()
        run = self._run_atomic if mode.atomic and calls else self._run_in_order
        return self._with_assets_saved(calls, run(calls, deadline, mode), deadline)

    def commit(self) -> list[str]:
        """Unity writes its own files."""
        return []

    def _persist(self, deadline: Deadline, attempt: Callable[[Connection], T]) -> T:
        return self._reconnector.persist(self.pid, deadline, attempt)

    def _run_atomic(self, calls: Sequence[Call], deadline: Deadline, _mode: Mode) -> list[Outcome]:
        def attempt(connection: Connection) -> list[Outcome]:
            verify = partial(self._verify, connection, deadline)
            revert = partial(self._revert, connection, deadline)
            return run_atomic(connection, calls, self._scope, deadline, verify, revert)

        try:
            return self._persist(deadline, attempt)
        except Unreachable as error:
            return [Outcome.of(error) for _ in calls]

    def _run_in_order(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        ledger = Ledger(calls, mode)
        runner = CallRunner(ledger, self._scope, deadline, partial(self._alone, deadline))
        completed = 0
        while not ledger.finished:
            try:
                self._persist(deadline, runner.advance)
            except ScenewrightError as error:
                ledger.record(Outcome.of(error))
            kept = cache(partial(self._kept_objects, deadline))
            for index in range(completed, len(ledger.outcomes)):
                ledger.outcomes[index] = self._completed(
                    calls[index], ledger.outcomes[index], kept, deadline
                )
            completed = len(ledger.outcomes)
        return ledger.close()

    def _completed(
        self, call: Call, outcome: Outcome, list_kept: Callable[[], KeptObjects], deadline: Deadline
    ) -> Outcome:
        """The outcome of a search or a tree, with the objects that Pipeline leaves out."""
        if not may_miss_kept_objects(call, outcome.value):
            return outcome
        try:
            known_stopped = self._persist(deadline, lambda connection: connection.known_stopped)
            if is_found_by_name(call, outcome.value) and not known_stopped.over:
                return outcome
            kept = list_kept()
        except ScenewrightError as error:
            return Outcome.of(error)
        value = with_kept_objects(call, outcome.value, kept.listed)
        return structs.replace(outcome, value=value, note=kept.gap or outcome.note)

    def _kept_objects(self, deadline: Deadline) -> KeptObjects:
        def attempt(connection: Connection) -> KeptObjects:
            if is_playing(connection, deadline):
                return kept_objects(connection, deadline)
            return KeptObjects([])

        kept = self._persist(deadline, attempt)
        if kept.gap:
            self.listing_gaps.append(kept.gap)
        return kept

    def _sender(self, connection: Connection, call: Call, deadline: Deadline) -> StepSender:
        return StepSender(connection, deadline, partial(self._persist, deadline), call)

    def _alone(self, deadline: Deadline, connection: Connection, call: Call) -> Outcome:
        if call.command.name != "job batch":
            return run_single(self._sender(connection, call, deadline), call, deadline, self._facts)
        verify = partial(self._verify, connection, deadline)

        def run() -> Outcome:
            outcome, applied = run_job_batch(connection, call, self._scope, deadline, verify)
            saved = self._with_assets_saved(call.nested, applied, deadline)
            pairs = zip(applied, saved, strict=True)
            return next((after for before, after in pairs if after is not before), outcome)

        return watching_console(self._sender(connection, call, deadline), call, run)

    def _verify(
        self, connection: Connection, deadline: Deadline, call: Call, paths: list[str]
    ) -> None:
        sender = self._sender(connection, call, deadline)
        sender.wrote = True
        setter = FieldSetter(connection, sender.ask, sender.resolve, call)
        sender.run(lambda: setter.verify(paths))

    def _revert(self, connection: Connection, deadline: Deadline, group: int) -> None:
        sender = self._sender(connection, Call(connection.catalog["job batch"], {}), deadline)
        sender.wrote = True
        sender.run(lambda: edit_in_csharp(sender.ask, "revert_batch", group))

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
                f"{', '.join(paths)} changed in the Editor, but could not be saved: "
                f"{error.message}",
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
