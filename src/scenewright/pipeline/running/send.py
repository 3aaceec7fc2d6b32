"""Sending one call, or several as one native batch, and turning the reply into outcomes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call, Outcome, Status
from scenewright.core.binding import bind
from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import MISSHAPEN, Failed, OutcomeUnknown, Refused, unreadable
from scenewright.pipeline.guards.checks import Question, edits_scene
from scenewright.pipeline.protocol import decode, hidden_failures
from scenewright.pipeline.protocol.connection import Connection, failure
from scenewright.pipeline.protocol.encode import encode
from scenewright.pipeline.protocol.ids import mark_ids
from scenewright.pipeline.protocol.versions import Dialect

_EARLY_EVAL_LIMIT = 30


def bound(connection: Connection, name: str, params: dict[str, Any]) -> Call:
    if name not in connection.catalog:
        fix = "Update com.unity.pipeline in the Package Manager."
        raise Refused(f"This needs '{name}', which this Editor lacks.", fix=fix, code="unsupported")
    return Call(connection.catalog[name], bind(connection.catalog[name], params))


def send(connection: Connection, call: Call, deadline: Deadline, *, read: bool) -> Outcome:
    traits = call.command.traits
    if traits.evaluates:
        call = _portable_eval(call, connection.dialect, deadline)
    if traits.ends_ids and not call.args.get("additive"):
        connection.epoch = object()
    try:
        envelope = connection.execute(
            call.command.wire,
            encode(call, connection),
            deadline,
            read=read,
            own_timeout="timeout" in call.args,
        )
    except Failed as error:
        if traits.evaluates:
            raise hidden_failures.code_failure(
                error.message, error.result, connection.dialect
            ) from None
        error.result = decode.decoded(call, error.result)
        raise
    outcome = conclude(connection, call, envelope.get("result"))
    warnings = " ".join(map(str, envelope.get("warnings") or ()))
    return (
        structs.replace(outcome, note=f"{outcome.note} {warnings}".strip()) if warnings else outcome
    )


def _portable_eval(call: Call, dialect: Dialect, deadline: Deadline) -> Call:
    args = dict(call.args)
    code = args.get("code", ";")
    if dialect < Dialect.KEBAB and ";" not in code and not code.lstrip().startswith("return "):
        # Up to 0.9 the code is a method's body, not a script.
        args["code"] = f"return {code}\n;" if "//" in code else f"return {code.rstrip()};"
    if (
        dialect < Dialect.GROUPED and "timeout" not in args
    ):  # Its default of 5 s would override the request's.
        limit = _EARLY_EVAL_LIMIT if dialect is Dialect.EARLY else deadline.remaining
        args["timeout"] = max(0.001, min(deadline.remaining * 0.95, limit))
    return structs.replace(call, args=args)


def conclude(connection: Connection, call: Call, raw: Any) -> Outcome:
    """The outcome of a call that Unity counts as a success."""
    value = decode.decoded(call, raw)
    try:
        hidden_failures.check(call, value, connection.dialect)
        note = decode.remark(call, value)
        value = decode.reshaped(call, value, connection.dialect)
    except Failed as error:
        return Outcome.of(error)
    except MISSHAPEN as problem:
        return Outcome.of(
            unreadable(f"'{call.command.name}'", problem, wrote=call.effect is not Effect.READ)
        )
    if not call.command.traits.evaluates:
        mark_ids(value, connection.epoch)
    unsaved = edits_scene(call) and (
        call.command.name == "prefab create" or not changed_asset(call, value)
    )
    return Outcome(Status.DONE, value, unsaved=unsaved, note=note)


def changed_asset(call: Call, value: Any) -> str | None:
    """The asset in which the call changed a component or an object. Unity only marks it dirty."""
    if call.effect is Effect.READ or not call.command.name.startswith(
        ("component ", "gameobject ")
    ):
        return None
    identity = value.get("component", value) if isinstance(value, dict) else None
    if isinstance(identity, dict) and "assetPath" in identity:
        return identity["assetPath"] or None
    target = call.args.get("target")  # The result was cut, or projected.
    return (
        target.partition(":")[0]
        if isinstance(target, str) and target.startswith("Assets/")
        else None
    )


def send_batch(
    connection: Connection,
    operations: list[dict[str, Any]],
    options: dict[str, Any],
    deadline: Deadline,
    *,
    read: bool,
) -> dict[str, Any]:
    """Unity's report on a native batch, whether it came as a success, a failure or a timeout."""
    call = bound(connection, "job batch", options | {"operations": []})
    parameters = encode(call, connection) | {"operations": operations}
    reason = "Unity sent no results for a native batch."
    try:
        envelope = connection.execute(
            call.command.wire, parameters, deadline, read=read, own_timeout="timeout" in options
        )
        report = envelope.get("result")
    except (Failed, OutcomeUnknown) as error:
        report, reason = error.result, error.message
    entries = report.get("results") if isinstance(report, dict) else None
    if not (
        isinstance(report, dict)
        and isinstance(entries, list)
        and all(isinstance(e, dict) for e in entries)
    ):
        raise _no_report(reason)
    return report


def _no_report(reason: str) -> OutcomeUnknown:
    fix = "Check with `hierarchy` or `inspect` before repeating them."
    return OutcomeUnknown(f"{reason} Any of its operations may have run.", fix=fix)


def batch_outcomes(
    connection: Connection, calls: Sequence[Call], report: dict[str, Any]
) -> list[Outcome]:
    """An outcome for each operation up to the last that Unity did not skip."""
    outcomes = []
    reached = max(
        (count for count, entry in enumerate(report["results"], 1) if not entry.get("skipped")),
        default=0,
    )
    for call, entry in zip(calls, report["results"][:reached], strict=False):
        if not entry.get("success"):
            reason = str(entry.get("error") or "Unity skipped it.")
            outcomes.append(Outcome.of(failure(call.command.name, reason, entry.get("result"))))
        elif entry.get("resultTruncated"):
            note = f"Unity cut the result of '{call.command.name}'. Run it on its own to see it."
            outcomes.append(Outcome(Status.DONE, unsaved=edits_scene(call), note=note))
        else:
            outcomes.append(conclude(connection, call, entry.get("result")))
    if len(outcomes) == len(report["results"]) and not (
        report.get("error") or any(each.error for each in outcomes)
    ):
        outcomes += [Outcome.of(_no_report("Unity's report on a native batch is incomplete."))] * (
            len(calls) - len(outcomes)
        )
    return outcomes


def answer(connection: Connection, questions: list[Question], deadline: Deadline) -> list[Any]:
    """The results of several reads, in one tick where the Editor has native batches."""
    calls = [bound(connection, name, dict(params)) for name, params in questions]
    outcomes: dict[int, Outcome] = {}
    # A list of the whole scene would be cut.
    small = {
        i: call
        for i, call in enumerate(calls)
        if call.command.name != "gameobject find" or "name" in call.args
    }
    if len(small) > 1 and "job batch" in connection.catalog:
        operations = [
            {"command": call.command.wire, "params": encode(call, connection, str)}
            for call in small.values()
        ]
        try:
            report = send_batch(
                connection, operations, {"transactional": False}, deadline, read=True
            )
        except (OutcomeUnknown, Refused):
            report = {"results": []}
        outcomes = dict(
            zip(small, batch_outcomes(connection, list(small.values()), report), strict=False)
        )
    return [
        outcomes[i].value
        if i in outcomes and outcomes[i].value is not None
        else send(connection, call, deadline, read=True).unwrap()
        for i, call in enumerate(calls)
    ]
