"""Clicking, typing, dragging and setting: each waits until a player could, and then runs once."""

from __future__ import annotations

from typing import Any

from scenewright.core.binding import coerce
from scenewright.core.catalog import Parameter, did_you_mean
from scenewright.core.errors import Failed, bad_argument
from scenewright.core.results import dumps
from scenewright.core.text import some
from scenewright.core.waiter import Waiter
from scenewright.engine.context import Context
from scenewright.playtest.inputs import Inputs
from scenewright.playtest.locators import ScreenLocator, filters_for, screen_for
from scenewright.playtest.steps import DEFAULT_WAIT
from scenewright.unity.compare import same
from scenewright.unity.screen import Element, Screen, shown_text

_POINT = Parameter("to", "array", items=Parameter("to", "number"))
_KINDS = {"type": ("input",), "set": ("toggle", "slider", "dropdown")}
_NOT_READY_FIX = (
    "`hierarchy --ui` shows the screen. To take a click, UI needs a free cursor, Raycast Target "
    "and an EventSystem with an input module, and an object in the world needs a collider."
)
_BARRIERS = {
    "cursor_locked": "the cursor is locked (Cursor.lockState)",
    "no_input_module": "the EventSystem has no input module that works in this project",
}


class Action:
    """One `click`, `type`, `drag` or `set`. Making it checks its arguments."""

    def __init__(self, kind: str, args: dict[str, Any]) -> None:
        self.kind = kind
        self._args = args
        self._target = ScreenLocator.read(args["into" if kind == "type" else "target"])
        self._locators = [self._target]
        self._end: list[float] = []
        """Where a drag ends."""
        self._result: dict[str, Any] = {}
        if kind == "drag" and isinstance(args["to"], list):
            self._end = coerce(_POINT, args["to"], kind)
            if len(self._end) != 2:
                raise bad_argument("A drag cannot end there.", "Give a locator, or [x, y].")
        elif kind == "drag":
            self._locators.append(ScreenLocator.read(args["to"]))

    def require_permitted(self, ctx: Context) -> None:
        ctx.require_permitted("screen type" if self.kind == "type" else "screen point")
        ctx.require_permitted("screen list")

    def perform(self, ctx: Context, inputs: Inputs) -> dict[str, Any]:
        """The path of the element that got it, and the value that this then holds."""
        waiter = Waiter(ctx.deadline.within(self._args.get("timeout", DEFAULT_WAIT)))
        if waiter.until(lambda: self._attempt(ctx, inputs), lambda obstacle: not obstacle):
            return self._result
        verb = "type into" if self.kind == "type" else self.kind
        heading = f"Could not {verb} {self._target} {waiter.deadline.ending}:"
        if waiter.missing:
            raise waiter.missing.reworded(message=f"{heading} {waiter.missing.message}")
        raise Failed(f"{heading} {waiter.value}.", fix=_NOT_READY_FIX, code="not_ready")

    def _attempt(self, ctx: Context, inputs: Inputs) -> str | None:
        """Act if the element is ready. Otherwise nothing is sent, and the obstacle is returned."""
        screen = screen_for(ctx, *self._locators)
        element = self._target.only(screen)
        self._check_kind(element)
        obstacle = _obstacle(screen, element) or self._barrier(element)
        obstacle = obstacle or self._aim(screen, element)
        if obstacle:
            return obstacle
        reply = self._act(ctx, inputs, element)
        if not reply["sent"]:
            return f"{element.path} changed before the events could be sent"
        self._result = {"path": element.path}
        if reply.get("value") is not None:
            self._result["value"] = reply["value"]
        return None

    def _check_kind(self, element: Element) -> None:
        kinds = _KINDS.get(self.kind)
        if kinds and element.kind not in kinds:
            raise bad_argument(
                f"{element.path} is of the kind '{element.kind}', which '{self.kind}' cannot use.",
                f"Name one of: {', '.join(kinds)}. `hierarchy --ui` shows the kinds.",
            )

    def _barrier(self, element: Element) -> str | None:
        """Why no pointer gets to an element that is uncovered. Keys alone need none."""
        barrier = element.hit.barrier if element.hit else None
        if barrier is None or (self.kind == "type" and element.focused):
            return None
        return f"a player could not point at {element.path}, since {_BARRIERS[barrier]}"

    def _aim(self, screen: Screen, dragged: Element) -> str | None:
        """Find where a drag to an element ends, or say why it cannot."""
        if len(self._locators) == 1:
            return None
        goal = self._locators[1].only(screen)
        if not goal.at:
            return _absence(goal)
        if goal.hit and not (screen.is_hit_in(goal, goal) or screen.is_hit_in(goal, dragged)):
            return _cover(goal)
        self._end = list(goal.at)
        return None

    def _act(self, ctx: Context, inputs: Inputs, element: Element) -> dict[str, Any]:
        assert element.hit
        assert element.at
        where = {"element": element.id, "hit": element.hit.id, **filters_for(*self._locators)}
        if self.kind == "type":
            return self._type(ctx, element, where)
        if self.kind == "set":
            return self._set(ctx, element, where)
        button = self._args.get("button", "left")
        reply: dict[str, Any] = {"sent": True}
        if element.hit.drags if self.kind == "drag" else element.hit.clicks:
            event = {"action": self.kind, "button": button, "value": ",".join(map(str, self._end))}
            reply = ctx.call("screen point", where | event)
        elif self.kind == "drag":  # With no handler, the game may still read the mouse itself.
            inputs.drag(element.at, self._end, button)
        else:
            inputs.send("pointer", {"x": element.at[0], "y": element.at[1], "button": button})
        return reply

    def _type(self, ctx: Context, element: Element, where: dict[str, Any]) -> dict[str, Any]:
        text, submit = self._args["text"], self._args.get("submit", False)
        reply: dict[str, Any] = ctx.call("screen type", where | {"text": text, "submit": submit})
        held = reply["value"]
        if reply["sent"] and held != text:
            if not held or held == element.value:
                raise _not_taken(element, text, held)
            ctx.note(f"{element.path} turned {dumps(text)} into {dumps(held)}.")
        return reply

    def _set(self, ctx: Context, element: Element, where: dict[str, Any]) -> dict[str, Any]:
        wanted, event = _setting(element, self._args["to"])
        if same(element.value, wanted):
            return {"sent": True, "value": element.value}
        reply: dict[str, Any] = ctx.call("screen point", where | event)
        if reply["sent"] and not same(reply["value"], wanted):
            raise _not_taken(element, wanted, reply["value"])
        return reply


def _obstacle(screen: Screen, element: Element) -> str | None:
    """The first reason why a player could not use the element."""
    if screen.paused:
        return "the game is paused"
    if element.active and not element.enabled:
        return f"{element.path} is not interactable"
    if not element.at:
        return _absence(element)
    return None if screen.is_top_hit(element) else _cover(element)


def _absence(element: Element) -> str:
    return f"{element.path} is not {'on screen' if element.active else 'active'}"


def _cover(element: Element) -> str:
    point = ",".join(map(str, element.at or ()))
    if not element.hit:
        return f"{element.path} is not the top hit at {point}: nothing takes a click there"
    return f"{element.path} is covered by {element.hit.path}, the top hit at {point}"


def _setting(element: Element, given: Any) -> tuple[Any, dict[str, Any]]:
    """The value that the control should hold, and the event that gives it that."""
    if element.kind == "toggle":
        return coerce(Parameter("to", "boolean"), given, "set"), {"action": "click"}
    if element.limits:
        bounds = min(element.limits), max(element.limits)
        number = coerce(Parameter("to", "number", bounds=bounds), given, "set")
        return number, {"action": "set", "value": f"{number:.9g}"}
    option = coerce(Parameter("to"), given, "set")
    shown = [shown_text(option) for option in element.options]
    if shown.count(option) != 1:
        raise bad_argument(
            f"{element.path} has {shown.count(option) or 'no'} options {option!r}.",
            f"{did_you_mean(option, shown)}Its options are: {some(shown, 20)}.",
        )
    index = shown.index(option)
    return element.options[index], {"action": "set", "value": str(index)}


def _not_taken(element: Element, wanted: Any, held: Any) -> Failed:
    return Failed(
        f"{element.path} was given {dumps(wanted)}, but holds {dumps(held)}.",
        fix="Check the control's own rules, and the listeners that it calls.",
        code="not_applied",
    )
