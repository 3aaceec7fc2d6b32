"""The calls that have been applied to a transaction, and taking them back."""

import os
from collections.abc import Callable
from typing import Any

from scenewright.core.backend import Call
from scenewright.core.catalog import Effect
from scenewright.core.pace import paced_by
from scenewright.files.commands import HANDLERS
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.resolve import FileResolver


class AppliedCalls:
    """Changes are undone by starting afresh and repeating the calls that stand."""

    def __init__(self, start: Callable[[], Transaction]) -> None:
        self.start = start
        """Gives a transaction that no call has changed."""
        self.transaction = start()
        self.done: list[tuple[Call, str | None]] = []
        """Each call that stands, with the scene that its step named."""
        self._usual_targets = self.transaction.targets
        self._step_scene: str | None = None
        self._seed = os.urandom(16)  # Repeated calls must give their objects the same ids.

    def use_scene(self, scene: str | None) -> None:
        self._step_scene = scene
        transaction = self.transaction
        transaction.targets = FileResolver(transaction, scene) if scene else self._usual_targets

    def apply(self, call: Call) -> Any:
        """Run a call. One that fails half way must be followed by `roll_back`."""
        handler, transaction = HANDLERS[call.command.name], self.transaction
        transaction.random.seed(self._seed + len(self.done).to_bytes(4))
        transaction.targets.writing = call.effect is not Effect.READ
        transaction.notes.clear()
        args = call.args | {"confirm": True} if call.args.get("dry-run") else call.args
        result = handler.run(transaction, args)
        if call.effect is not Effect.READ:
            self.done.append((call, self._step_scene))
        return result

    def roll_back(self, kept: int | None = None) -> None:
        """Keep only so many of the calls that stand, by default all."""
        repeated, step_scene = self.done[:kept], self._step_scene
        self.transaction = self.start()
        self._usual_targets = self.transaction.targets
        self.done = []
        with paced_by(None):
            for call, scene in repeated:
                self.use_scene(scene)
                self.apply(call)
        self.use_scene(step_scene)
