"""Running a list of calls in an Editor: guarding, fusing and sending them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from scenewright.core.backend import Call, Ledger, Outcome, out_of_time
from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError, Unreachable
from scenewright.pipeline.guards.checks import Guards, GuardScope
from scenewright.pipeline.guards.name_index import Unsure
from scenewright.pipeline.guards.questions import StepwiseCall
from scenewright.pipeline.guards.resolve import references_in
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.running.fusing import MAX_OPERATIONS, Chunk, fusable
from scenewright.pipeline.running.guarding import guards_for
from scenewright.pipeline.running.send import batch_outcomes, send_batch

_FACTS_LAST = 5.0
_LONGEST_FREEZE = 1.0


class CallRunner:
    """Runs a ledger's calls, some at each `advance`. After a Retry it asks the guards afresh."""

    def __init__(
        self,
        ledger: Ledger,
        scope: GuardScope,
        deadline: Deadline,
        alone: Callable[[Connection, Call], Outcome],
    ) -> None:
        self._ledger = ledger
        self._scope = scope
        self._deadline = deadline
        self._alone = alone
        self._guards: Guards | None = None
        self._asked = Deadline(0)
        self._asked_at: int | None = None
        self._capacity = MAX_OPERATIONS
        self._singly_until = 0

    def advance(self, connection: Connection) -> None:
        ledger = self._ledger
        start = len(ledger.outcomes)
        if skipped := ledger.skip_for(ledger.calls[start]):
            return ledger.record(skipped)
        if start and self._deadline.over:
            raise out_of_time(self._deadline)
        call = ledger.resolve(ledger.calls[start])
        guards, call = self._admit_first(connection, call)
        self._guards = None  # From here on they assume things that may not happen.
        if not fusable(call, connection):
            if not isinstance(call, StepwiseCall):
                self._asked_at = None
            return ledger.record(self._alone(connection, call))
        chunk = self._fill(connection, guards, call)
        outcomes = (
            [self._alone(connection, call)]
            if len(chunk.calls) == 1
            else self._send(connection, chunk)
        )
        for index, outcome in enumerate(outcomes, start):
            ledger.record(outcome)
            guards.targets.index.settle(index, outcome.value)
        if len(outcomes) == len(chunk.calls) and not any(outcome.error for outcome in outcomes):
            self._guards = guards
        return None

    def _admit_first(self, connection: Connection, call: Call) -> tuple[Guards, Call]:
        guards = self._guards
        if (
            guards
            and guards.connection is connection
            and not self._asked.over
            and fusable(call, connection)
        ):
            with suppress(Unsure):
                return guards, guards.admit(call)
        upcoming = [call, *self._upcoming(connection)] if fusable(call, connection) else [call]
        self._guards = guards_for(connection, self._scope, upcoming, self._deadline)
        self._asked, self._asked_at = Deadline(_FACTS_LAST), len(self._ledger.outcomes)
        return self._guards, self._guards.admit(call)

    def _upcoming(self, connection: Connection) -> Iterator[Call]:
        """The fusable calls that follow. It looks less far if the last answers were soon spent."""
        ledger = self._ledger
        start = len(ledger.outcomes)
        reach = (
            len(ledger.calls) if self._asked_at is None else max(30, 8 * (start - self._asked_at))
        )
        for index in range(start + 1, min(start + reach, len(ledger.calls))):
            if not fusable(call := ledger.calls[index], connection):
                return
            with suppress(ScenewrightError):
                yield ledger.resolve(call) if start else call

    def _fill(self, connection: Connection, guards: Guards, first: Call) -> Chunk:
        """Take calls until one would fail or needs asking about. That one starts the next chunk."""
        ledger = self._ledger
        index = len(ledger.outcomes)
        chunk = Chunk(connection, index, self._capacity, ledger.mode)
        chunk.add(first, names_objects=False)
        guards.assume_done(index, first)
        fusing = "job batch" in connection.catalog and index >= self._singly_until
        end = min(index + MAX_OPERATIONS, len(ledger.calls)) if fusing else index
        with suppress(Unsure, ScenewrightError):
            for position in range(index + 1, end):
                if ledger.skip_for(ledger.calls[position]):
                    break
                given = ledger.resolve(ledger.calls[position])
                if not chunk.accepts(given):
                    break
                call = guards.admit(given)
                if not fusable(call, connection):
                    break
                names = guards.targets.names_for(references_in(given))
                chunk.add(call, names_objects=bool(names))
                guards.assume_done(position, call)
        return chunk

    def _send(self, connection: Connection, chunk: Chunk) -> list[Outcome]:
        options = {
            "transactional": False,
            "on-error": "abort" if chunk.stops_on_failure else "continue",
        }
        read = all(call.effect is Effect.READ for call in chunk.calls)
        took = Deadline(0)
        try:
            report = send_batch(connection, chunk.operations, options, self._deadline, read=read)
        except OutcomeUnknown as error:
            return [Outcome.of(error)] * len(chunk.calls)
        except Refused:  # Nothing of it ran.
            self._singly_until = len(self._ledger.calls)
            return []
        fits = int(len(chunk.calls) * _LONGEST_FREEZE / max(took.elapsed, 0.001))
        self._capacity = (
            max(20, min(MAX_OPERATIONS, fits)) if took.elapsed > _LONGEST_FREEZE else MAX_OPERATIONS
        )
        self._deadline.report(
            "Running", len(self._ledger.outcomes) + len(chunk.calls), len(self._ledger.calls)
        )
        return self._usable(connection, chunk, report)

    def _usable(
        self, connection: Connection, chunk: Chunk, report: dict[str, Any]
    ) -> list[Outcome]:
        """The outcomes, less those at the end that are better had by running their calls singly."""
        outcomes = batch_outcomes(connection, chunk.calls, report)
        entries = report["results"][: len(outcomes)]
        if not outcomes:
            raise Unreachable(
                f"Unity ran nothing of the batch: {report.get('error')}", fix="Raise the timeout."
            )
        if entries and "not_batchable" in str(entries[-1].get("error")):
            connection.unbatchable.add(chunk.calls[len(entries) - 1].command.name)
            del outcomes[len(entries) - 1 :]
        for index, (call, entry) in enumerate(
            zip(chunk.calls[: len(outcomes)], entries, strict=False)
        ):
            if call.effect is not Effect.READ:
                continue
            is_cut = entry.get("resultTruncated")
            may_be_misnamed = outcomes[index].error and "field" in call.args
            later = chunk.calls[index : len(outcomes)]
            if (is_cut or may_be_misnamed) and all(read.effect is Effect.READ for read in later):
                self._singly_until = len(self._ledger.outcomes) + len(outcomes)
                return outcomes[:index]
            if is_cut:
                message = (
                    f"Unity cut the result of '{call.command.name}', "
                    "and later commands changed the scene."
                )
                outcomes[index] = Outcome.of(
                    Failed(message, fix="Run it on its own.", code="result_cut")
                )
        return outcomes
