"""`locate`: a locator's matches, or one expectation, in a game that is running already."""

from __future__ import annotations

from typing import Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.operation import operation
from scenewright.core.results import Result, dumps
from scenewright.core.text import clipped, listing
from scenewright.engine.context import Context
from scenewright.operations.hierarchy.ui import UiElement, describe

_LOCATOR = "A name, a path, or {name, text, component, within, nth}."


class Located(Result, omit_defaults=True):
    """A locator's matches, or the value that met an expectation."""

    matches: list[UiElement] | None = None
    value: Any = None

    def text(self, budget: int) -> str:
        if self.matches is None:
            return f"It holds: {clipped(dumps(self.value), 400)}"
        lines = listing([match.line() for match in self.matches], budget, "Narrow the locator.")
        return "\n".join(lines) or "Nothing matches."


@operation(Effect.READ, needs_editor=True, positional=("target",))
def locate(
    ctx: Context,
    target: Annotated[Any, _LOCATOR],
    expect: Annotated[dict[str, Any] | None, 'Wait for this, such as {"visible": true}.'] = None,
) -> Located:
    """List what a locator matches in the running game, or wait until an expectation holds."""
    from scenewright.playtest.claims import Claim
    from scenewright.playtest.locators import ScreenLocator, screen_for
    from scenewright.playtest.steps import make_room

    if expect is not None:
        claim = Claim(expect | {"target": target})
        claim.require_permitted(ctx)
        make_room(ctx, claim.timeout)
        return Located(value=claim.verify(ctx))
    locator = ScreenLocator.read(target)
    screen = screen_for(ctx, locator)
    return Located([describe(screen, element) for element in locator.among(screen)])
