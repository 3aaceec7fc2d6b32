"""A dry run in an Editor: the guards alone, as far as the present state can speak for them."""

from __future__ import annotations

from collections.abc import Sequence

from scenewright.core.backend import Call, Outcome, Status
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.pipeline.guards.checks import Guards, GuardScope
from scenewright.pipeline.guards.name_index import Unsure
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.protocol.encode import encode
from scenewright.pipeline.running.atomic import plan
from scenewright.pipeline.running.fusing import require_atomic
from scenewright.pipeline.running.guarding import guards_for

_UNCHECKED = Outcome(
    Status.DONE, note="Some targets depend on earlier steps, and can only be checked in a real run."
)


def dry_run(
    connection: Connection,
    calls: Sequence[Call],
    scope: GuardScope,
    deadline: Deadline,
    *,
    atomic: bool,
) -> list[Outcome]:
    if atomic:
        require_atomic(calls, connection)
        plan(connection, calls, scope, deadline)
    guards = guards_for(connection, scope, calls, deadline, thorough=True)
    guards.targets.strict = True
    outcomes: list[Outcome] = []
    for index, call in enumerate(calls):
        outcomes.append(_judge(connection, guards, index, call))
        if call.command.traits.sets_context:
            break
    return outcomes + [_UNCHECKED] * (len(calls) - len(outcomes))


def _judge(connection: Connection, guards: Guards, index: int, call: Call) -> Outcome:
    outcome = Outcome(Status.DONE)
    try:
        call = guards.admit(call)
        if call.command.wire and not call.nested:
            encode(call, connection, str)
    except Unsure:
        outcome = _UNCHECKED
    except (Failed, Refused) as error:
        return Outcome.of(error)
    guards.assume_done(index, call)
    return outcome
