"""Setting up the guards for a run of calls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from scenewright.core.backend import Call
from scenewright.core.deadline import Deadline
from scenewright.pipeline.guards.checks import Guards, GuardScope
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.running.kept_objects import is_playing, kept_objects
from scenewright.pipeline.running.send import answer


def guards_for(
    connection: Connection,
    scope: GuardScope,
    calls: Sequence[Call],
    deadline: Deadline,
    *,
    thorough: bool = False,
    references: Iterable[Any] = (),
) -> Guards:
    """Guards that have asked all that the calls, and any further `references`, need."""
    guards = Guards(connection, scope, partial(answer, connection, deadline), thorough=thorough)
    guards.prepare(calls, references)
    if not guards.names:
        return guards
    playing = guards.playing
    if playing is None:
        is_unsure = connection.known_stopped.over or guards.targets.index.lacks(guards.names)
        playing = is_unsure and is_playing(connection, deadline)
    if playing:
        kept = kept_objects(connection, deadline).listed
        guards.targets.index.add_unlisted(item["identity"] for item in kept)
    return guards
