"""Keys and pointer input for the running game, and releasing what is still held."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from scenewright.core.errors import Failed, ScenewrightError
from scenewright.engine.context import Context
from scenewright.playtest.steps import INPUT_COMMANDS

_INPUT_NEEDS = (
    "Check the key's name. Input needs the Input System package, "
    "enabled under Player > Active Input Handling."
)


def pause(ctx: Context, seconds: float) -> None:
    ctx.deadline.sleep(seconds)
    if ctx.deadline.over:
        message = f"The wait did not end {ctx.deadline.ending}."
        raise Failed(message, fix="Raise the timeout.", code="timeout")


class Inputs:
    """One playtest's input."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._held: dict[tuple[str, str], dict[str, Any]] = {}

    def send(self, kind: str, args: dict[str, Any]) -> None:
        """Send a `key` or `pointer` step."""
        args = dict(args)
        hold = args.pop("hold", None)
        if hold is not None:
            self.send(kind, args | {"action": "down"})
            pause(self._ctx, hold)
            args["action"] = "up"
        button = (kind, args.get("key", args.get("button", "left")))
        if args.get("action") == "down":
            self._held[button] = args
        try:
            self._ctx.call(INPUT_COMMANDS[kind], args)
        except Failed as error:
            raise Failed(error.message, fix=_INPUT_NEEDS, code=error.code) from None
        if args.get("action") == "up":
            self._held.pop(button, None)

    def release(self) -> None:
        for (kind, _), args in self._held.items():
            with suppress(ScenewrightError):
                self._ctx.call(INPUT_COMMANDS[kind], args | {"action": "up"})
