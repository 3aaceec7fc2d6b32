"""The steps of a playtest: reading them, and making them in the running game."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from scenewright.batch.expectations import MAX_WAITS, Expectation
from scenewright.core.backend import out_of_time
from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Parameter
from scenewright.core.errors import Failed, Refused, ScenewrightError
from scenewright.core.known import known_commands
from scenewright.core.results import dumps, plain
from scenewright.operations import get_operation
from scenewright.operations.context import Context

_SECONDS = (0, 600)
_HOLD = Parameter("hold", "number", bounds=_SECONDS)
_COMMANDS = {"key": "runtime simulate_key", "pointer": "runtime simulate_pointer"}
_KEY = (Parameter("key", required=True), Parameter("action", values=("press", "down", "up")), _HOLD)
_POINTER = (
    Parameter("x", "number", required=True),
    Parameter("y", "number", required=True),
    Parameter("action", values=("click", "move", "down", "up")),
    Parameter("button", values=("left", "right", "middle")),
    _HOLD,
)
_DELAY = (Parameter("seconds", "number", required=True, bounds=_SECONDS),)
_SIGNATURES = {
    name: Command(name, "", keys) for name, keys in (("key", _KEY), ("pointer", _POINTER), ("delay", _DELAY))
}
_SHORT_FORMS = {"key": "key", "pointer": "", "delay": "seconds", "capture": "view", "expect": ""}
_OPERATIONS = ("capture", "console", "hierarchy", "inspect", "performance")
_INPUT_NEEDS = (
    "Check the key's name. Input needs the Input System package, enabled under Player > Active Input Handling."
)
_FORMS = 'A step has one of key, pointer, delay, expect and capture, or is {"tool": command, "params": {...}}.'


class Action(NamedTuple):
    kind: str
    args: dict[str, Any]

    def __str__(self) -> str:
        shown = (value if isinstance(value, str) else dumps(value) for value in self.args.values())
        return " ".join((self.kind, *shown))[:120]


Move = Action | Expectation


def read_moves(steps: list[Any], limit: int) -> list[Move]:
    if not 0 < len(steps) <= limit:
        raise Refused(f"A playtest takes 1 to {limit:,} steps.", fix=_FORMS, code="bad_argument")
    moves = []
    for index, step in enumerate(steps):
        try:
            moves.append(_read(*_kind_and_params(step)))
        except Refused as error:
            raise Refused(f"Step {index}: {error.message}", fix=error.fix, code=error.code) from None
    return moves


def _kind_and_params(step: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(step, dict) and step.keys() - {"params"} in ({"tool"}, {"command"}):
        name, params = step.get("tool", step.get("command")), step.get("params") or {}
        if isinstance(name, str) and isinstance(params, dict):
            known = known_commands().get(name)
            return next((kind for kind, each in _COMMANDS.items() if known and known.name == each), name), params
    kinds = [kind for kind in _SHORT_FORMS if kind in step] if isinstance(step, dict) else []
    if len(kinds) != 1:
        raise Refused("it is no step of a playtest.", fix=_FORMS, code="bad_argument")
    params = dict(step)
    value = params.pop(kind := kinds[0])
    if kind == "pointer" and isinstance(value, list) and len(value) == 2:
        value = {"x": value[0], "y": value[1]}
    elif kind == "capture" and value is True:
        value = {}
    return kind, (value if isinstance(value, dict) else {_SHORT_FORMS[kind] or "field": value}) | params


def _read(kind: str, params: dict[str, Any]) -> Move:
    if kind == "expect":
        return Expectation(params)
    signature = get_operation(kind).command if kind in _OPERATIONS else _SIGNATURES.get(kind)
    args = bind(signature, params) if signature else params
    if kind in _COMMANDS and "hold" in args and args.get("action", "press") not in ("press", "click"):
        raise Refused("'hold' is a whole press, so it takes no action.", fix="Keep one.", code="bad_argument")
    return Action(kind, args)


class Session:
    def __init__(self, ctx: Context, moves: list[Move]) -> None:
        self.ctx = ctx
        self.moves = moves
        self._held: dict[tuple[str, str], dict[str, Any]] = {}
        self._armed: list[Expectation] = []

    def require_support(self) -> None:
        """Raises for what this Editor lacks, or policy denies, before Play mode is entered."""
        for move in self.moves:
            if isinstance(move, Expectation):
                move.require_support(self.ctx)
            elif move.kind in _COMMANDS:
                self.ctx.resolve(_COMMANDS[move.kind])
            elif move.kind not in (*_OPERATIONS, "delay"):
                self.ctx.prepare(move.kind, move.args)

    def make(self, index: int) -> Any:
        ctx, move = self.ctx, self.moves[index]
        if ctx.deadline.over:
            raise out_of_time(ctx.deadline)
        if isinstance(move, Expectation):
            self._armed = [*(each for each in self._armed if each is not move), move]
            seen = move.verify(ctx)
            self._armed.pop()
            return seen
        if move.kind == "delay":
            return self._pause(move.args["seconds"])
        if move.kind in _COMMANDS:
            self._arm_after(index)
            return self._input(move.kind, dict(move.args))
        if move.kind in _OPERATIONS:
            return plain(ctx.perform(move.kind, move.args))
        self._arm_after(index)
        with ctx.limited(ctx.deadline.within(ctx.deadline.remaining)):  # `run` shortens the deadline that it gets.
            return plain(ctx.perform("run", {"command": move.kind, "params": move.args}))["result"]

    def let_go(self) -> None:
        """Release what is still held down, and end the waits."""
        for (kind, _), args in self._held.items():
            with suppress(ScenewrightError):
                self.ctx.call(_COMMANDS[kind], args | {"action": "up"})
        for expectation in self._armed:
            expectation.cancel(self.ctx)

    def _arm_after(self, index: int) -> None:
        """Watch for what follows this input. After a delay the state then is meant, unless any change will do."""
        delayed = expecting = False
        for move in self.moves[index + 1 : index + 100]:
            if isinstance(move, Expectation):
                expecting = True
                if (
                    move not in self._armed
                    and len(self._armed) < MAX_WAITS - 1
                    and (move.op == "changed" or not delayed)
                ):
                    self._armed.append(move)
                    move.arm(self.ctx)
            elif expecting:
                return
            else:
                delayed = delayed or move.kind == "delay"

    def _pause(self, seconds: float) -> None:
        self.ctx.deadline.sleep(seconds)
        if self.ctx.deadline.over:
            raise Failed(f"The wait did not end {self.ctx.deadline.ending}.", fix="Raise the timeout.", code="timeout")

    def _input(self, kind: str, args: dict[str, Any]) -> None:
        if (hold := args.pop("hold", None)) is not None:
            self._input(kind, args | {"action": "down"})
            self._pause(hold)
            args["action"] = "up"
        button = (kind, args.get("key", args.get("button", "left")))
        if args.get("action") == "down":
            self._held[button] = args
        try:
            self.ctx.call(_COMMANDS[kind], args)
        except Failed as error:
            raise Failed(error.message, fix=_INPUT_NEEDS, code=error.code) from None
        if args.get("action") == "up":
            self._held.pop(button, None)
