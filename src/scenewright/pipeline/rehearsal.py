"""A dry run in an Editor: the guards alone, as far as the present state can speak for them."""

from __future__ import annotations

from collections.abc import Sequence

from scenewright.core.backend import Call, Outcome, Status
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.core.known import SETS_CONTEXT
from scenewright.pipeline import whole
from scenewright.pipeline.exchange import answer
from scenewright.pipeline.fusing import require_atomic
from scenewright.pipeline.guards import Guards
from scenewright.pipeline.link import Link
from scenewright.pipeline.names import Unsure
from scenewright.pipeline.wire import encode

_UNCHECKED = Outcome(Status.DONE, note="Some targets depend on earlier steps, and can only be checked in a real run.")


def rehearse(
    link: Link, calls: Sequence[Call], scene: str | None, deadline: Deadline, *, atomic: bool
) -> list[Outcome]:
    if atomic:
        require_atomic(calls, link)
        whole.plan(link, calls, scene, deadline)
    guards = Guards(link, scene, calls, lambda questions: answer(link, questions, deadline), thorough=True)
    guards.targets.strict = True
    outcomes: list[Outcome] = []
    for index, call in enumerate(calls):
        outcomes.append(_judge(link, guards, index, call))
        if call.command.name in SETS_CONTEXT:
            break
    return outcomes + [_UNCHECKED] * (len(calls) - len(outcomes))


def _judge(link: Link, guards: Guards, index: int, call: Call) -> Outcome:
    outcome = Outcome(Status.DONE)
    try:
        call = guards.admit(call)
        if call.command.wire and not call.nested:
            encode(call, link, str)
    except Unsure:
        outcome = _UNCHECKED
    except (Failed, Refused) as error:
        return Outcome.of(error)
    guards.assume_done(index, call)
    return outcome
