"""Setting up the guards for a run of calls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from scenewright.core.backend import Call
from scenewright.core.deadline import Deadline
from scenewright.pipeline.guards.checks import Guards
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.running.kept_objects import is_playing, kept_objects
from scenewright.pipeline.running.send import answer


def guards_for(
    connection: Connection,
    scene: str | None,
    calls: Sequence[Call],
    deadline: Deadline,
    *,
    thorough: bool = False,
    references: Iterable[Any] = (),
) -> Guards:
    """Guards that have asked all that the calls, and any further `references`, need."""
    guards = Guards(connection, scene, partial(answer, connection, deadline), thorough=thorough)
    guards.prepare(calls, references)
    playing = guards.playing
    if playing is None:  # A read pays for the question only when a name is missing.
        playing = guards.targets.index.lacks(guards.names) and is_playing(connection, deadline)
    if playing and guards.names:
        kept = kept_objects(connection, deadline) or ()
        guards.targets.index.add_unlisted(each["identity"] for each in kept)
    return guards
