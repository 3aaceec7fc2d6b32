"""What a backend is, and the bookkeeping that running a list of calls takes in any of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct, structs

from scenewright.core.binding import bind
from scenewright.core.catalog import Catalog, Command, Effect
from scenewright.core.deadline import Deadline, Progress
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError, Unreachable
from scenewright.core.locator import Locator, ObjectInfo
from scenewright.core.placeholders import ResultRef, dig, leaves, rewrite

_PLACING_FIELDS = ("m_Name", "m_Father", "m_Children")


class Call(Struct, frozen=True):
    """A command with bound arguments, which can hold a ResultRef or a Locator."""

    command: Command
    args: dict[str, Any]
    needs: tuple[int, ...] = ()
    """Earlier calls that must have succeeded. A call with none holds no ResultRef."""
    nested: tuple[Call, ...] = ()
    """The operations of Pipeline's own `job batch`."""
    rewrites: dict[str, str] = {}
    """The new text of the files whose paths must follow a move that an Editor makes."""

    @property
    def effect(self) -> Effect:
        if self.nested and all(call.effect is Effect.READ for call in self.nested):
            return Effect.READ
        return self.command.effect_of(self.args)

    @property
    def may_change_names(self) -> bool:
        """Whether it may rename, move or delete an object that exists."""
        traits = self.command.traits
        if self.effect is Effect.READ or traits.creates_object:
            return False
        if not traits.keeps_names:
            return True
        properties = self.args.get("properties")
        fields = (self.args.get("field"), *(properties if isinstance(properties, dict) else ()))
        return any(str(field).startswith(_PLACING_FIELDS) for field in leaves(fields))

    def references(self) -> list[ResultRef]:
        return [leaf for leaf in leaves(self.args) if type(leaf) is ResultRef] if self.needs else []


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
    """Why it is not done. If it was skipped, not run or reverted, the error that caused that."""
    unsaved: bool = False
    """It changed an open scene, which only the Editor's memory holds so far."""
    note: str = ""

    @staticmethod
    def of(error: ScenewrightError) -> Outcome:
        if isinstance(error, OutcomeUnknown):
            return Outcome(Status.UNKNOWN, error=error)
        return Outcome(
            Status.NOT_RUN if isinstance(error, Unreachable) else Status.FAILED, error=error
        )

    def unwrap(self) -> Any:
        if self.error:
            raise self.error
        return self.value


class Mode(NamedTuple):
    """How a list of calls is run."""

    fail_fast: bool = False
    atomic: bool = False
    dry_run: bool = False
    """Find what would fail, and change nothing."""
    guard_deletes: bool = False
    """Skip the deletes that follow a failure of anything but a delete."""


class Backend(Protocol):
    """Runs commands. Names, parameters and results are Pipeline 1.0's, with ids as strings."""

    @property
    def kind(self) -> Literal["editor", "files"]: ...

    def catalog(self, deadline: Deadline, *, refresh: bool = False) -> Catalog:
        """The commands. With `refresh`, a catalog that may be out of date is read again."""

    @property
    def listing_gaps(self) -> Sequence[str]:
        """For each search or tree of this call that may have left out objects, the reason."""

    def find(self, locator: Locator, deadline: Deadline) -> list[ObjectInfo]:
        """Every object of the open scenes that matches. It never picks one."""

    def execute(self, calls: Sequence[Call], deadline: Deadline, mode: Mode) -> list[Outcome]:
        """One outcome for each call. It raises only before anything has run."""

    def use_scene(self, scene: str | None) -> None:
        """Take the calls that follow as given this `scene` option. None restores the first one."""

    def explain_missing(self, command: str, deadline: Deadline) -> ScenewrightError:
        """Why the catalog lacks a command."""

    def commit(self) -> list[str]:
        """End the call or batch. Returns the paths, in the project, of the files that it wrote."""


class LoadedCode(NamedTuple):
    """The scripts that an Editor is running."""

    stamp: str
    """A value that changes at each domain reload."""
    loaded_at: str | None


class Activity(NamedTuple):
    """What an Editor is busy with."""

    blocked: Unreachable | None
    """Set while a modal dialog is open."""
    progress: Progress | None


class RunningEditor(Backend, Protocol):
    """A backend that is a Unity Editor."""

    @property
    def pid(self) -> int: ...

    def loaded_code(self, deadline: Deadline) -> LoadedCode:
        """It is asked of the server, so it waits out a reload."""

    def activity(self, deadline: Deadline) -> Activity:
        """It answers while the main thread is busy."""


def unknown_command(name: str, catalog: Catalog, where: str = "") -> Refused:
    return Refused(
        f"There is no command {name!r}{where}.",
        fix=f"{catalog.suggest(name)}Search with find_commands.",
        code="unknown_command",
    )


def delete_skipped(failure: str) -> Failed:
    return Failed(
        f"Skipped, because it deletes and {failure} did not succeed.",
        fix="Mend that, or pass fail_fast: false to delete regardless.",
        code="delete_skipped",
    )


class Ledger:
    """The outcomes of a list of calls so far, and what they mean for the calls to come."""

    def __init__(self, calls: Sequence[Call], mode: Mode) -> None:
        self.calls = calls
        self.outcomes: list[Outcome] = []
        self.mode = mode
        self._holds_deletes: ScenewrightError | None = None
        self._stopped_by: ScenewrightError | None = None

    @property
    def finished(self) -> bool:
        return self._stopped_by is not None or len(self.outcomes) == len(self.calls)

    def record(self, outcome: Outcome) -> None:
        call = self.calls[len(self.outcomes)]
        self.outcomes.append(outcome)
        if outcome.error and self.mode.guard_deletes and not call.command.traits.deletes:
            self._holds_deletes = self._holds_deletes or delete_skipped(f"'{call.command.name}'")
        stops_at_any = self.mode.fail_fast or self.mode.atomic
        lost_touch = outcome.status in (Status.UNKNOWN, Status.NOT_RUN)
        if outcome.error and (lost_touch or stops_at_any or call.command.traits.sets_context):
            self._stopped_by = self._stopped_by or outcome.error

    def skip_for(self, call: Call) -> Outcome | None:
        """The outcome of a call that depends on one that did not succeed."""
        for index in (*call.needs, *(reference.index for reference in call.references())):
            if index < len(self.outcomes) and self.outcomes[index].error:
                return Outcome(Status.SKIPPED, error=self.outcomes[index].error)
        if self._holds_deletes and call.command.traits.deletes:
            return Outcome(Status.SKIPPED, error=self._holds_deletes)
        return None

    def resolve(self, call: Call) -> Call:
        """The call with the results known so far filled in, and checked against its parameters."""
        if not any(reference.index < len(self.outcomes) for reference in call.references()):
            return call
        return structs.replace(call, args=bind(call.command, rewrite(call.args, self.value_of)))

    def value_of(self, leaf: Any) -> Any:
        if type(leaf) is ResultRef and leaf.index < len(self.outcomes):
            return dig(self.outcomes[leaf.index].value, leaf.path)
        return leaf

    def close(self, *, reverted: bool = False) -> list[Outcome]:
        outcomes = self.outcomes
        if reverted:
            undone = Outcome(
                Status.REVERTED, error=self._stopped_by or Failed("The batch was rolled back.")
            )
            outcomes = [
                undone if outcome.status is Status.DONE else outcome for outcome in outcomes
            ]
        not_run = Outcome(Status.NOT_RUN, error=self._stopped_by)
        return outcomes + [not_run for _ in self.calls[len(outcomes) :]]


def out_of_time(deadline: Deadline) -> Unreachable:
    return Unreachable(
        f"It was not started {deadline.ending}.", fix="Raise the timeout.", code="timeout"
    )


def run_in_order(
    calls: Sequence[Call], perform: Callable[[Call], Any], deadline: Deadline, mode: Mode
) -> Ledger:
    """Run calls one by one. `perform` gets each, resolved, and returns its result or raises."""
    ledger = Ledger(calls, mode)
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
