"""What a backend is, and the bookkeeping that running a list of calls takes in any of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, Literal, Protocol

from msgspec import Struct, structs

from scenewright.core.binding import bind
from scenewright.core.catalog import Catalog, Command, Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, OutcomeUnknown, ScenewrightError, Unreachable
from scenewright.core.known import SETS_CONTEXT
from scenewright.core.references import Ref, dig, leaves, rewrite


class Call(Struct, frozen=True):
    """A command with bound arguments. A value in them can be a Ref, and an object reference a Lookup."""

    command: Command
    args: dict[str, Any]
    needs: tuple[int, ...] = ()
    """Earlier calls that must have succeeded. A call with none holds no Ref, which spares most calls a search."""
    nested: tuple[Call, ...] = ()
    """The operations of Pipeline's own `job batch`."""

    @property
    def effect(self) -> Effect:
        if self.nested and all(call.effect is Effect.READ for call in self.nested):
            return Effect.READ
        return self.command.effect_of(self.args)

    def references(self) -> list[Ref]:
        return [leaf for leaf in leaves(self.args) if type(leaf) is Ref] if self.needs else []


class Status(StrEnum):
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"
    """Not run, because a call that it depends on is not done."""
    NOT_RUN = "not_run"
    """Not run, because the list stopped first."""
    UNKNOWN = "unknown"
    REVERTED = "reverted"


class Outcome(Struct, frozen=True):
    status: Status
    value: Any = None
    error: ScenewrightError | None = None
    """Why it is not done. For a call that was skipped, not run or reverted, the error that caused that."""
    unsaved: bool = False
    """It changed an open scene, which only the Editor's memory holds so far."""
    note: str = ""

    @staticmethod
    def of(error: ScenewrightError) -> Outcome:
        if isinstance(error, OutcomeUnknown):
            return Outcome(Status.UNKNOWN, error=error)
        return Outcome(Status.NOT_RUN if isinstance(error, Unreachable) else Status.FAILED, error=error)

    def unwrap(self) -> Any:
        if self.error:
            raise self.error
        return self.value


class Backend(Protocol):
    """Names, parameters and results are those of Pipeline 1.0, with ids as strings."""

    @property
    def kind(self) -> Literal["editor", "files"]: ...

    def catalog(self, deadline: Deadline) -> Catalog: ...

    def execute(
        self, calls: Sequence[Call], deadline: Deadline, *, fail_fast: bool = False, atomic: bool = False
    ) -> list[Outcome]:
        """One outcome for each call. Raises only Refused, before anything ran, if it cannot be `atomic`."""

    def rehearse(self, calls: Sequence[Call], deadline: Deadline, *, atomic: bool = False) -> list[Outcome]:
        """As `execute` for a dry run: find what would fail. Nothing of it is ever committed."""

    def commit(self) -> list[str]:
        """End the call or batch. Returns the project-relative paths of the files that this wrote."""


class Ledger:
    """The outcomes of a list of calls so far, and what they mean for the calls to come."""

    def __init__(self, calls: Sequence[Call], fail_fast: bool) -> None:
        self.calls = calls
        self.outcomes: list[Outcome] = []
        self.fail_fast = fail_fast
        self._stopped_by: ScenewrightError | None = None

    @property
    def finished(self) -> bool:
        return self._stopped_by is not None or len(self.outcomes) == len(self.calls)

    def record(self, outcome: Outcome) -> None:
        call = self.calls[len(self.outcomes)]
        self.outcomes.append(outcome)
        lost_touch = outcome.status in (Status.UNKNOWN, Status.NOT_RUN)
        if outcome.error and (lost_touch or self.fail_fast or call.command.name in SETS_CONTEXT):
            self._stopped_by = self._stopped_by or outcome.error

    def skip_for(self, call: Call) -> Outcome | None:
        """The outcome of a call that depends on one that did not succeed."""
        for index in (*call.needs, *(reference.index for reference in call.references())):
            if index < len(self.outcomes) and self.outcomes[index].error:
                return Outcome(Status.SKIPPED, error=self.outcomes[index].error)
        return None

    def resolve(self, call: Call) -> Call:
        """The call with the results known so far filled in, and checked against its parameters."""
        if not any(reference.index < len(self.outcomes) for reference in call.references()):
            return call
        return structs.replace(call, args=bind(call.command, rewrite(call.args, self.value_of)))

    def value_of(self, leaf: Any) -> Any:
        if type(leaf) is Ref and leaf.index < len(self.outcomes):
            return dig(self.outcomes[leaf.index].value, leaf.path)
        return leaf

    def close(self, *, reverted: bool = False) -> list[Outcome]:
        outcomes = self.outcomes
        if reverted:
            undone = Outcome(Status.REVERTED, error=self._stopped_by or Failed("The batch was rolled back."))
            outcomes = [undone if outcome.status is Status.DONE else outcome for outcome in outcomes]
        return outcomes + [Outcome(Status.NOT_RUN, error=self._stopped_by)] * (len(self.calls) - len(outcomes))


def out_of_time(deadline: Deadline) -> Unreachable:
    return Unreachable(f"It was not started {deadline.ending}.", fix="Raise the timeout.", code="timeout")


def run_in_order(calls: Sequence[Call], perform: Callable[[Call], Any], deadline: Deadline, fail_fast: bool) -> Ledger:
    """Run calls one by one. `perform` gets each with its references resolved, and returns its result or raises."""
    ledger = Ledger(calls, fail_fast)
    while not ledger.finished:
        call = calls[len(ledger.outcomes)]
        try:
            if deadline.over:
                raise out_of_time(deadline)
            outcome = ledger.skip_for(call) or Outcome(Status.DONE, perform(ledger.resolve(call)))
        except ScenewrightError as error:
            outcome = Outcome.of(error)
        ledger.record(outcome)
    return ledger
