"""Sending the several commands that together carry out one call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scenewright.core.backend import Call, Outcome, out_of_time
from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import MISSHAPEN, Failed, OutcomeUnknown, Unreachable, unreadable
from scenewright.core.placeholders import leaves, rewrite
from scenewright.pipeline.guards.checks import GuardScope, edits_scene
from scenewright.pipeline.guards.questions import StepwiseCall
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.running.guarding import guards_for
from scenewright.pipeline.running.play_mode import edit_while_playing
from scenewright.pipeline.running.send import bound, send

Persist = Callable[[Callable[[Connection], Any]], Any]
"""Repeats an attempt that provably changed nothing, on the connection that is current then."""


class StepSender:
    """The requests of one call. Until its first write, a reload starts the call afresh."""

    def __init__(
        self, connection: Connection, deadline: Deadline, persist: Persist, call: Call
    ) -> None:
        self.connection = connection
        self.wrote = False
        self._deadline = deadline
        self._persist = persist
        self._call = call

    def run(self, steps: Callable[[], Any]) -> Any:
        """The result of `steps`. Losing the Editor after a write makes the outcome unknown."""
        name = self._call.command.name
        try:
            return steps()
        except MISSHAPEN as problem:
            raise unreadable(f"'{name}'", problem, wrote=self.wrote) from None
        except Unreachable as error:
            if not self.wrote:
                raise
            raise OutcomeUnknown(
                f"'{name}' ran, but its outcome was not seen. {error.message}",
                fix="Look at the Editor (`hierarchy`, `inspect`, `console`) before repeating it.",
            ) from None

    def ask(self, name: str, params: dict[str, Any]) -> Any:
        """The result of one of the Editor's commands."""
        if isinstance(self._call, StepwiseCall) and self._call.in_play_mode:
            part = bound(self.connection, name, params)
            if edits_scene(part):
                return edit_while_playing(self._ask, name, part.args)
        return self._ask(name, params)

    def resolve(self, references: Any) -> Any:
        """Handles for the names and ids in a value, by the rules that a target follows."""

        def attempt(connection: Connection) -> Any:
            guards = guards_for(
                connection, GuardScope(), (), self._deadline, references=leaves(references)
            )
            return rewrite(references, guards.targets.reference)

        return self._attempt(attempt)

    def _ask(self, name: str, params: dict[str, Any]) -> Any:
        def attempt(connection: Connection) -> Outcome:
            part = bound(connection, name, params)
            read = Effect.READ in (self._call.effect, part.effect)
            try:
                outcome = send(connection, part, self._deadline, read=read)
            except Failed:  # It may have changed something first.
                self.wrote = self.wrote or not read
                raise
            self.wrote = self.wrote or not read
            return outcome

        return self._attempt(attempt).unwrap()

    def _attempt(self, attempt: Callable[[Connection], Any]) -> Any:
        if not self.wrote:
            return attempt(self.connection)
        if self._deadline.over:
            raise out_of_time(self._deadline)
        return self._persist(attempt)
