"""The live backend: one call or batch's view of a running Editor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from scenewright.core.backend import Call, Ledger, Outcome, Status
from scenewright.core.catalog import Catalog, Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import MISSHAPEN, Failed, OutcomeUnknown, ScenewrightError, Unreachable, unreadable
from scenewright.pipeline import whole
from scenewright.pipeline.dialect import Dialect
from scenewright.pipeline.exchange import bound, changed_asset, send
from scenewright.pipeline.guards import edits_scene
from scenewright.pipeline.link import Link, Retry
from scenewright.pipeline.rehearsal import rehearse
from scenewright.pipeline.runner import Runner
from scenewright.pipeline.session import Session, get
from scenewright.pipeline.stand_ins import stand_ins

T = TypeVar("T")


class LiveBackend:
    kind: Literal["editor"] = "editor"

    def __init__(self, session: Session, pid: int, scene: str | None) -> None:
        self.pid = pid
        self._session = session
        self._scene = scene

    def catalog(self, deadline: Deadline) -> Catalog:
        return self._persist(deadline, lambda link: link.catalog)

    def fresh_catalog(self, deadline: Deadline) -> Catalog:
        """For a name that the catalog lacks: a reload that left no trace in the descriptor may have brought it."""
        self._session.doubt_catalog()
        return self.catalog(deadline)

    def dialect(self, deadline: Deadline) -> Dialect:
        return self._persist(deadline, lambda link: link.dialect)

    def version(self, deadline: Deadline) -> str:
        return self.dialect(deadline).label

    def get(self, route: str, deadline: Deadline) -> dict[str, Any]:
        """The body of a GET route, or nothing where this version lacks it."""
        return self._persist(deadline, lambda link: _get(link, route, deadline))

    def load_stamp(self, deadline: Deadline) -> str:
        """A value that changes at each domain reload. It is asked of the server, so it waits for one that is down."""

        def attempt(link: Link) -> str:
            server = _get(link, "/api/commands?detail=compact&limit=1", deadline).get("server") or {}
            if not link.is_current(deadline) or server.get("startTime", "") != link.started:
                link.broken = True
                raise Retry
            return link.load_stamp

        return self._persist(deadline, attempt)

    def loaded_at(self, deadline: Deadline) -> str | None:
        """When the Editor last loaded its code, which is when its server started."""
        return self._persist(deadline, lambda link: link.descriptor.started_at or link.started)

    def execute(
        self, calls: Sequence[Call], deadline: Deadline, *, fail_fast: bool = False, atomic: bool = False
    ) -> list[Outcome]:
        if atomic and calls:
            try:
                outcomes = self._persist(deadline, lambda link: whole.run_atomic(link, calls, self._scene, deadline))
            except Unreachable as error:
                return [Outcome.of(error)] * len(calls)
            return self._with_assets_saved(calls, outcomes, deadline)
        ledger = Ledger(calls, fail_fast)
        runner = Runner(ledger, self._scene, deadline, lambda link, call: self._alone(link, call, deadline))
        while not ledger.finished:
            try:
                self._persist(deadline, runner.advance)
            except ScenewrightError as error:
                ledger.record(Outcome.of(error))
        return self._with_assets_saved(calls, ledger.close(), deadline)

    def rehearse(self, calls: Sequence[Call], deadline: Deadline, *, atomic: bool = False) -> list[Outcome]:
        return self._persist(deadline, lambda link: rehearse(link, calls, self._scene, deadline, atomic=atomic))

    def commit(self) -> list[str]:
        """Unity writes its own files."""
        return []

    def _persist(self, deadline: Deadline, attempt: Callable[[Link], T]) -> T:
        return self._session.persist(self.pid, deadline, attempt)

    def _alone(self, link: Link, call: Call, deadline: Deadline) -> Outcome:
        if call.command.name == "job batch":
            outcome, applied = whole.run_job_batch(link, call, self._scene, deadline)
            saved = self._with_assets_saved(call.nested, applied, deadline)
            return next((after for before, after in zip(applied, saved, strict=True) if after is not before), outcome)
        if call.command.wire:
            return send(link, call, deadline, read=call.effect is Effect.READ)
        return Outcome(Status.DONE, self._serve(link, call, deadline), unsaved=edits_scene(call))

    def _serve(self, link: Link, call: Call, deadline: Deadline) -> Any:
        """A command of ours. Until its one write, a reload starts it afresh, guards included."""
        wrote = False

        def ask(name: str, params: dict[str, Any]) -> Any:
            nonlocal wrote
            if wrote:
                return self._ask(name, params, deadline)
            part = bound(link, name, params)
            read = Effect.READ in (call.effect, part.effect)
            value = send(link, part, deadline, read=read).unwrap()
            wrote = not read
            return value

        try:
            return stand_ins()[call.command.name].serve(ask, {k: v for k, v in call.args.items() if k != "overwrite"})
        except MISSHAPEN as problem:
            raise unreadable(f"'{call.command.name}'", problem, wrote=wrote) from None
        except Unreachable as error:
            if not wrote:
                raise
            message = f"'{call.command.name}' ran, but its outcome was not seen. {error.message}"
            raise OutcomeUnknown(message, fix="Check with `hierarchy` before repeating it.") from None

    def _ask(self, name: str, params: dict[str, Any], deadline: Deadline) -> Any:
        """The result of a command that is safe to repeat."""
        return self._persist(deadline, lambda link: send(link, bound(link, name, params), deadline, read=True)).unwrap()

    def _with_assets_saved(self, calls: Sequence[Call], outcomes: list[Outcome], deadline: Deadline) -> list[Outcome]:
        changed = [
            None if out.error else changed_asset(call, out.value) for call, out in zip(calls, outcomes, strict=False)
        ]
        if not (paths := sorted({path for path in changed if path})):
            return outcomes
        try:
            save = stand_ins()["asset save"].serve
            save(lambda name, params: self._ask(name, params, deadline), {"paths": paths})
        except ScenewrightError as error:
            unsaved = Failed(
                f"{', '.join(paths)} changed in the Editor, but could not be saved: {error.message}",
                fix="Save it with `asset save`, or with File > Save Project.",
                code="not_saved",
            )
            return [Outcome.of(unsaved) if path else outcome for path, outcome in zip(changed, outcomes, strict=True)]
        return outcomes


def _get(link: Link, route: str, deadline: Deadline) -> dict[str, Any]:
    try:
        return get(link.descriptor, route, deadline)
    except Retry:
        link.broken = True
        raise
