"""Sending one call, or several as one native batch, and turning the reply into outcomes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call, Outcome, Status
from scenewright.core.binding import bind
from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import MISSHAPEN, Failed, OutcomeUnknown, Refused, unreadable
from scenewright.core.objects import namesakes
from scenewright.pipeline.extras.snippets import Snippet
from scenewright.pipeline.guards.checks import edits_scene
from scenewright.pipeline.guards.questions import Question
from scenewright.pipeline.protocol import decode, hidden_failures
from scenewright.pipeline.protocol.connection import Connection, failure
from scenewright.pipeline.protocol.encode import encode
from scenewright.pipeline.protocol.typed_code import run_typed_code
from scenewright.pipeline.protocol.versions import Dialect
from scenewright.pipeline.running.own_code import run_own_code

_EARLY_EVAL_LIMIT = 30
_EDITS_OBJECTS = ("component ", "gameobject ", "event ", "tilemap ", "ui ")


def bound(connection: Connection, name: str, params: dict[str, Any]) -> Call:
    if name not in connection.catalog:
        message = f"This needs '{name}', which this Editor lacks."
        raise Refused(message, fix=connection.how_to_get(name), code="unsupported")
    return Call(connection.catalog[name], bind(connection.catalog[name], params))


def send(connection: Connection, call: Call, deadline: Deadline, *, read: bool) -> Outcome:
    """Send one command. A failure that Unity reports is raised, and one that it hides returned."""
    code = call.args.get("code") if call.command.traits.evaluates else None
    if not code:
        return _send_once(connection, call, deadline, read=read)

    def send_code(text: str) -> Outcome:
        reworded = structs.replace(call, args=call.args | {"code": text})
        return _send_once(connection, reworded, deadline, read=read)

    def run(text: str) -> Outcome:
        outcome = send_code(text)
        outcome.unwrap()
        return outcome

    if isinstance(code, Snippet):
        return run_own_code(connection, code, send_code)
    connection.ids.refuse_substitutes_in(code)
    return run_typed_code(code, run, is_script=connection.dialect >= Dialect.KEBAB)


def _send_once(connection: Connection, call: Call, deadline: Deadline, *, read: bool) -> Outcome:
    traits = call.command.traits
    if traits.evaluates:
        call = _with_eval_timeout(call, connection.dialect, deadline)
    parameters = encode(call, connection)
    if traits.ends_ids and not call.args.get("additive"):
        connection.ids.end_epoch()
    try:
        envelope = connection.execute(
            call.command.wire, parameters, deadline, read=read, own_timeout="timeout" in call.args
        )
    except Failed as error:
        if traits.evaluates:
            raise hidden_failures.code_failure(
                error.message, error.result, connection.dialect
            ) from None
        error.result = decode.decoded(call, error.result)
        raise _with_ids_shown(connection, error) from None
    outcome = _conclude(connection, call, envelope.get("result"))
    _mark_ids(connection, [call], [outcome])
    warnings = map(str, envelope.get("warnings") or ())
    return structs.replace(outcome, note=" ".join([outcome.note, *warnings]).strip())


def _with_eval_timeout(call: Call, dialect: Dialect, deadline: Deadline) -> Call:
    """Before 0.9 an eval's own default of 5 s would override the request's timeout."""
    if dialect >= Dialect.GROUPED or "timeout" in call.args:
        return call
    limit = _EARLY_EVAL_LIMIT if dialect is Dialect.EARLY else deadline.remaining
    seconds = max(0.001, min(deadline.remaining * 0.95, limit))
    return structs.replace(call, args=call.args | {"timeout": seconds})


def _conclude(connection: Connection, call: Call, raw: Any) -> Outcome:
    """The outcome of a call that Unity counts as a success."""
    value = decode.decoded(call, raw)
    if call.command.name == "editor status" and isinstance(value, dict):
        connection.saw_play_mode(is_stopped=value.get("playMode") == "stopped")
    try:
        hidden_failures.check(call, value, connection.dialect)
        note = decode.remark(call, value)
        value = decode.reshaped(call, value, connection.dialect)
        note = _copy_scenes(connection, call, value) or note
    except Failed as error:
        return Outcome.of(error)
    except MISSHAPEN as problem:
        wrote = call.effect is not Effect.READ
        return Outcome.of(unreadable(f"'{call.command.name}'", problem, wrote=wrote))
    stays_in_scene = call.command.name == "prefab create" or not changed_asset(call, value)
    return Outcome(Status.DONE, value, unsaved=edits_scene(call) and stays_in_scene, note=note)


def _copy_scenes(connection: Connection, call: Call, value: Any) -> str:
    """Copy the scene files that the call opened or saved. Returns a note on what it replaced."""
    traits = call.command.traits
    # An additive `open` of a scene that is open already loads nothing.
    has_opened = traits.picks_scene and traits.drops_scenes and not call.args.get("additive")
    if not (has_opened or traits.saves_scenes):
        return ""
    notes = []
    for scene in value if isinstance(value, list) else [value]:
        path = isinstance(scene, dict) and (scene.get("assetPath") or scene.get("path"))
        if path and has_opened:
            connection.scene_copies.saw_open(path)
        elif path:
            notes.append(connection.scene_copies.saw_save(path))
    return " ".join(filter(None, notes))


def _mark_ids(connection: Connection, calls: Sequence[Call], outcomes: list[Outcome]) -> None:
    """In the result of a project's own command, only an identity surely holds an instance id."""
    built_in: list[Any] = []
    of_project: list[Any] = []
    for call, outcome in zip(calls, outcomes, strict=False):
        if not call.command.traits.evaluates:
            (built_in if call.command.known else of_project).append(outcome.value)
    connection.ids.mark(built_in)
    connection.ids.mark(of_project, only_identities=True)


def _with_ids_shown(connection: Connection, error: Failed) -> Failed:
    """Unity's refusal to choose among components lists their ids, which callers then use."""
    listed = [{"instanceId": number} for number in namesakes(error.message)]
    numbers = [holder["instanceId"] for holder in listed]
    connection.ids.mark(listed)
    shown = {number: holder["instanceId"] for number, holder in zip(numbers, listed, strict=True)}
    message = re.sub(r"-?\d+", lambda found: shown.get(found[0], found[0]), error.message)
    return Failed(message, fix=error.fix, code=error.code, result=error.result)


def changed_asset(call: Call, value: Any) -> str | None:
    """The asset in which the call changed a component or an object. Unity only marks it dirty."""
    if call.effect is Effect.READ or not call.command.name.startswith(_EDITS_OBJECTS):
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
            error = failure(call.command.name, reason, entry.get("result"))
            outcomes.append(Outcome.of(_with_ids_shown(connection, error)))
        elif entry.get("resultTruncated"):
            note = f"Unity cut the result of '{call.command.name}'. Run it on its own to see it."
            outcomes.append(Outcome(Status.DONE, unsaved=edits_scene(call), note=note))
        else:
            outcomes.append(_conclude(connection, call, entry.get("result")))
    _mark_ids(connection, calls, outcomes)
    has_failed = report.get("error") or any(outcome.error for outcome in outcomes)
    if len(outcomes) == len(report["results"]) and not has_failed:
        missing = Outcome.of(_no_report("Unity's report on a native batch is incomplete."))
        outcomes += [missing for _ in calls[len(outcomes) :]]
    return outcomes


def answer(connection: Connection, deadline: Deadline, questions: list[Question]) -> list[Any]:
    """The results of several reads, in one tick where the Editor has native batches.

    A read that fails gives its error in place of a result.
    """
    calls = [bound(connection, name, dict(params)) for name, params in questions]
    batched = _answered_together(connection, deadline, calls)
    answers = []
    for index, call in enumerate(calls):
        outcome = batched.get(index)
        try:
            if not outcome or (outcome.value is None and not isinstance(outcome.error, Failed)):
                outcome = send(connection, call, deadline, read=True)
            answers.append(outcome.unwrap())
        except Failed as error:
            answers.append(error)
    return answers


def _answered_together(
    connection: Connection, deadline: Deadline, calls: list[Call]
) -> dict[int, Outcome]:
    # A list of the whole scene would be cut.
    small = {
        index: call
        for index, call in enumerate(calls)
        if call.command.name != "gameobject find" or "name" in call.args
    }
    if len(small) < 2 or "job batch" not in connection.catalog:
        return {}
    operations = [
        {"command": call.command.wire, "params": encode(call, connection, str)}
        for call in small.values()
    ]
    options = {"transactional": False, "on-error": "continue"}
    try:
        report = send_batch(connection, operations, options, deadline, read=True)
    except (OutcomeUnknown, Refused):
        return {}
    outcomes = batch_outcomes(connection, list(small.values()), report)
    return dict(zip(small, outcomes, strict=False))
