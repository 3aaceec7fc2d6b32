"""Calls that must go as one native batch: an atomic batch, or Pipeline's own `job batch`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from scenewright.core.backend import Call, Ledger, Mode, Outcome, Status
from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError
from scenewright.pipeline.guards.checks import Guards
from scenewright.pipeline.guards.name_index import Unsure
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.running.fusing import MAX_OPERATIONS, Chunk, require_atomic
from scenewright.pipeline.running.send import answer, batch_outcomes, send_batch


def plan(
    connection: Connection, calls: Sequence[Call], scene: str | None, deadline: Deadline
) -> tuple[Chunk, Failed | None]:
    """The batch to send, or as much of it as comes before a call that is bound to fail, and that failure."""
    guards = Guards(
        connection,
        scene,
        calls,
        lambda questions: answer(connection, questions, deadline),
        thorough=True,
    )
    chunk = Chunk(connection, 0, MAX_OPERATIONS, Mode(atomic=True))
    for index, given in enumerate(calls):
        try:
            call = guards.admit(given)
        except Unsure:
            raise Refused(
                f"Earlier commands change the scene, so within one native batch it cannot be checked what "
                f"'{given.command.name}' (command {index}) would act on.",
                fix="Name it by its id or by a reference such as $made.instanceId, or split the batch there.",
                code="not_atomic",
            ) from None
        except Failed as error:
            return chunk, error
        chunk.add(call, names_objects=False)
        guards.assume_done(index, call)
    return chunk, None


def run_atomic(
    connection: Connection, calls: Sequence[Call], scene: str | None, deadline: Deadline
) -> list[Outcome]:
    require_atomic(calls, connection)
    chunk, failure = plan(connection, calls, scene, deadline)
    if failure:
        outcomes = [Outcome(Status.NOT_RUN, error=failure)] * len(calls)
        outcomes[len(chunk.calls)] = Outcome.of(failure)
        return outcomes
    try:
        report = send_batch(
            connection, chunk.operations, {"transactional": True}, deadline, read=_only_reads(calls)
        )
    except OutcomeUnknown as error:
        return [Outcome.of(error)] * len(calls)
    ledger = Ledger(calls, Mode(atomic=True))
    for outcome in batch_outcomes(connection, chunk.calls, report):
        ledger.record(outcome)
    if not ledger.finished:
        ledger.record(Outcome.of(_stopped(report)))
    return ledger.close(reverted=bool(report.get("reverted")))


def run_job_batch(
    connection: Connection, call: Call, scene: str | None, deadline: Deadline
) -> tuple[Outcome, list[Outcome]]:
    """Its operations are guarded and translated like any other call. Returns their outcomes too."""
    if not 1 <= len(call.nested) <= MAX_OPERATIONS:
        message = f"'job batch' takes 1 to {MAX_OPERATIONS} operations, not {len(call.nested)}."
        raise Refused(message, fix="`batch_execute` takes more.", code="bad_argument")
    if ours := next((each.command.name for each in call.nested if not each.command.wire), None):
        raise Refused(
            f"'{ours}' cannot be in a 'job batch'.", fix="Use `batch_execute`.", code="bad_argument"
        )
    chunk, failure = plan(connection, call.nested, scene, deadline)
    if failure:
        raise failure
    for operation, given in zip(chunk.operations, call.args["operations"], strict=True):
        if given.get("id") is not None:
            operation["id"] = given["id"]
    options = {key: value for key, value in call.args.items() if key != "operations"}
    report = send_batch(
        connection, chunk.operations, options, deadline, read=call.effect is Effect.READ
    )
    rehearsed = bool(call.args.get("dry-run"))
    outcomes = [] if rehearsed else batch_outcomes(connection, chunk.calls, report)
    if not call.args.get("result-fields"):  # A projection has no shape of ours.
        for entry, outcome in zip(report["results"], outcomes, strict=False):
            entry |= (
                {"success": False, "error": outcome.error.message}
                if outcome.error
                else {"result": outcome.value}
            )
    if error := _first_failure(report):
        error.result = report
    applied = [] if report.get("reverted") else outcomes
    unsaved = any(outcome.unsaved for outcome in applied)
    return Outcome(Status.FAILED if error else Status.DONE, report, error, unsaved), applied


def _first_failure(report: dict[str, Any]) -> ScenewrightError | None:
    ending = "Everything was rolled back." if report.get("reverted") else "Nothing was rolled back."
    for index, entry in enumerate(report["results"]):
        if entry.get("error") or not (entry.get("success") or entry.get("skipped")):
            message = f"Operation {index} ('{entry.get('command')}') of the batch failed: {entry.get('error')} {ending}"
            return Failed(message, fix="Correct that operation.", code="command_failed")
    return (
        _stopped(report)
        if report.get("error") or report.get("reverted") or report.get("valid") is False
        else None
    )


def _stopped(report: dict[str, Any]) -> Failed:
    return Failed(
        f"Unity stopped the batch: {report.get('error')}",
        fix="Send fewer operations, or raise the timeout.",
    )


def _only_reads(calls: Sequence[Call]) -> bool:
    return all(call.effect is Effect.READ for call in calls)
