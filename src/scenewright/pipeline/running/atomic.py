"""Calls that must go as one native batch: an atomic batch, or Pipeline's own `job batch`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call, Ledger, Mode, Outcome, Status
from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError
from scenewright.pipeline.guards.checks import GuardScope
from scenewright.pipeline.guards.field_values import assignments
from scenewright.pipeline.guards.name_index import Unsure
from scenewright.pipeline.guards.questions import StepwiseCall
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.running.fusing import MAX_OPERATIONS, Chunk, require_atomic
from scenewright.pipeline.running.guarding import guards_for
from scenewright.pipeline.running.send import batch_outcomes, send_batch

Verify = Callable[[Call, list[str]], None]
"""Raises unless these fields hold what the call, which has run, set them to."""
Revert = Callable[[int], None]
"""Undoes the native batch that has this Undo group, and what followed it."""


def plan(
    connection: Connection, calls: Sequence[Call], scope: GuardScope, deadline: Deadline
) -> tuple[Chunk, Failed | None]:
    """The batch to send. If a call is bound to fail, the part before it, and that failure."""
    guards = guards_for(connection, scope, calls, deadline, thorough=True)
    chunk = Chunk(connection, 0, MAX_OPERATIONS, Mode(atomic=True))
    for index, given in enumerate(calls):
        try:
            call = guards.admit(given)
        except Unsure as doubt:
            raise _unchecked(given, index, str(doubt)) from None
        except Failed as error:
            return chunk, error
        if isinstance(call, StepwiseCall) and call.in_play_mode:
            raise Refused(
                f"In Play mode, '{call.command.name}' would make its edit and fail a native batch.",
                fix="Use `batch_execute` without `atomic`.",
                code="not_atomic",
            )
        chunk.add(call, names_objects=False)
        guards.assume_done(index, call)
    return chunk, None


def _unchecked(call: Call, index: int, advice: str) -> Refused:
    by_id = (
        "Name it by its id or by a reference such as $made.instanceId, or split the batch there."
    )
    return Refused(
        "Earlier commands change the scene, so within one native batch it cannot be checked what "
        f"'{call.command.name}' (command {index}) would act on.",
        fix=advice or by_id,
        code="not_atomic",
    )


def _misfits(chunk: Chunk, outcomes: list[Outcome], verify: Verify) -> dict[int, ScenewrightError]:
    """By call, the error where a value that could not be checked beforehand is not as given."""
    misfits = {}
    ledger = Ledger(chunk.calls, Mode())
    ledger.outcomes = list(outcomes)
    set_later: set[str] = set()
    for index, call in reversed(list(enumerate(chunk.calls[: len(outcomes)]))):
        fields = {path: repr((call.args["target"], path)) for path in assignments(call)}
        standing = [path for path, field in fields.items() if field not in set_later]
        set_later.update(fields.values())
        if not isinstance(call, StepwiseCall) or outcomes[index].error:
            continue
        try:
            verify(_by_component_id(ledger.resolve(call), outcomes[index].value), standing)
        except ScenewrightError as error:
            if error.code != "bad_reference":  # The results were projected.
                misfits[index] = error
    return misfits


def _by_component_id(call: Call, result: Any) -> Call:
    """The call aimed at the component that it changed, whose object a later call may have moved."""
    identity = result.get("component", result) if isinstance(result, dict) else None
    if not isinstance(identity, dict) or not identity.get("instanceId"):
        return call
    if identity.get("assetPath"):
        return call
    args = {key: value for key, value in call.args.items() if key not in ("component", "type")}
    return structs.replace(call, args=args | {"target": identity["instanceId"]})


def _left_standing(outcomes: list[Outcome], misfits: dict[int, ScenewrightError]) -> list[Outcome]:
    outcomes = list(outcomes)
    for index, error in misfits.items():
        outcomes[index] = Outcome.of(_not_stored(error))
    return outcomes


def _rolled_back(outcomes: list[Outcome], misfits: dict[int, ScenewrightError]) -> list[Outcome]:
    undone = Outcome(Status.REVERTED, error=Failed("The batch was rolled back."))
    outcomes = [undone if outcome.status is Status.DONE else outcome for outcome in outcomes]
    for index, error in misfits.items():
        outcomes[index] = Outcome.of(Failed(error.message, fix=error.fix, code=error.code))
    return outcomes


def _not_stored(error: ScenewrightError) -> ScenewrightError:
    if isinstance(error, OutcomeUnknown):
        return error
    return Failed(
        f"{error.message} That showed only after the batch, which was not rolled back.",
        fix="Set that field again. One Undo in Unity reverts the batch.",
        code="not_applied",
    )


def run_atomic(
    connection: Connection,
    calls: Sequence[Call],
    scope: GuardScope,
    deadline: Deadline,
    verify: Verify,
    revert: Revert,
) -> list[Outcome]:
    require_atomic(calls, connection)
    chunk, failure = plan(connection, calls, scope, deadline)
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
    outcomes = ledger.close(reverted=bool(report.get("reverted")))
    misfits = _misfits(chunk, outcomes, verify)
    group = report.get("undoGroup")
    is_unsure = any(isinstance(error, OutcomeUnknown) for error in misfits.values())
    if not misfits or is_unsure or not isinstance(group, int):
        return _left_standing(outcomes, misfits)
    try:
        revert(group)
    except OutcomeUnknown as error:
        return [Outcome.of(error)] * len(calls)
    except ScenewrightError:
        return _left_standing(outcomes, misfits)
    return _rolled_back(outcomes, misfits)


def run_job_batch(
    connection: Connection, call: Call, scope: GuardScope, deadline: Deadline, verify: Verify
) -> tuple[Outcome, list[Outcome]]:
    """Its operations are guarded and translated like any other call. Returns their outcomes too."""
    if not 1 <= len(call.nested) <= MAX_OPERATIONS:
        message = f"'job batch' takes 1 to {MAX_OPERATIONS} operations, not {len(call.nested)}."
        raise Refused(message, fix="`batch_execute` takes more.", code="bad_argument")
    if ours := next(
        (nested.command.name for nested in call.nested if not nested.command.wire), None
    ):
        raise Refused(
            f"'{ours}' cannot be in a 'job batch'.", fix="Use `batch_execute`.", code="bad_argument"
        )
    chunk, failure = plan(connection, call.nested, scope, deadline)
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
    if not report.get("reverted"):
        outcomes = _left_standing(outcomes, _misfits(chunk, outcomes, verify))
    is_projected = bool(call.args.get("result-fields"))  # Then it has no shape of ours.
    for entry, outcome in zip(report["results"], outcomes, strict=False):
        if outcome.error and (not is_projected or outcome.error.code == "not_applied"):
            entry |= {"success": False, "error": outcome.error.message}
        elif not is_projected:
            entry["result"] = outcome.value
    if error := _first_failure(report):
        error.result = report
    applied = [] if report.get("reverted") else outcomes
    unsaved = any(outcome.unsaved for outcome in applied)
    return Outcome(Status.FAILED if error else Status.DONE, report, error, unsaved), applied


def _first_failure(report: dict[str, Any]) -> ScenewrightError | None:
    ending = "Everything was rolled back." if report.get("reverted") else "Nothing was rolled back."
    for index, entry in enumerate(report["results"]):
        if entry.get("error") or not (entry.get("success") or entry.get("skipped")):
            operation = f"Operation {index} ('{entry.get('command')}')"
            message = f"{operation} of the batch failed: {entry.get('error')} {ending}"
            return Failed(message, fix="Correct that operation.", code="command_failed")
    if report.get("error") or report.get("reverted") or report.get("valid") is False:
        return _stopped(report)
    return None


def _stopped(report: dict[str, Any]) -> Failed:
    return Failed(
        f"Unity stopped the batch: {report.get('error')}",
        fix="Send fewer operations, or raise the timeout.",
    )


def _only_reads(calls: Sequence[Call]) -> bool:
    return all(call.effect is Effect.READ for call in calls)
