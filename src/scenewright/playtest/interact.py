"""`interact`: one action of a playtest, in a game that is running already."""

from __future__ import annotations

from typing import Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.errors import bad_argument
from scenewright.core.operation import operation
from scenewright.core.results import Result, dumps
from scenewright.core.text import clipped
from scenewright.engine.context import Context


class Interaction(Result, omit_defaults=True):
    """What an action was done to, and the value that this holds afterwards."""

    action: str
    path: str | None = None
    value: Any = None

    def text(self, budget: int) -> str:
        holds = "" if self.value is None else f" It holds {clipped(dumps(self.value), 400)}."
        target = f" on {self.path}" if self.path else ""
        return f"Done: {self.action}{target}.{holds}"


@operation(Effect.WRITE, needs_editor=True, exclusive=True, positional=("step",))
def interact(
    ctx: Context, step: Annotated[dict[str, Any], 'As in a playtest, such as {"click": "Play"}.']
) -> Interaction:
    """Click, type, drag, set or press in the running game, once a player could."""
    from scenewright.playtest.actions import Action
    from scenewright.playtest.inputs import Inputs, require_input_system
    from scenewright.playtest.steps import (
        INPUT_COMMANDS,
        SCREEN_ACTIONS,
        bind_action,
        make_room,
        short_form,
    )

    kind, params = short_form(step) or ("", {})
    if kind not in (*SCREEN_ACTIONS, *INPUT_COMMANDS):
        kinds = ", ".join((*SCREEN_ACTIONS, *INPUT_COMMANDS))
        raise bad_argument("That step is no action.", f"Give one of: {kinds}.")
    args = bind_action(kind, params)
    make_room(ctx, args.get("timeout", args.get("hold", 0)))
    if kind in INPUT_COMMANDS:
        require_input_system(ctx)
        Inputs(ctx).send(kind, args)
        return Interaction(kind)
    action = Action(kind, args)
    action.require_permitted(ctx)
    return Interaction(kind, **action.perform(ctx, Inputs(ctx)))
