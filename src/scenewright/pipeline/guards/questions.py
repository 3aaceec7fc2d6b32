"""How the guards ask the Editor, and how they mark a call that one request cannot serve."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scenewright.core.backend import Call

Question = tuple[str, tuple[tuple[str, Any], ...]]
"""A read-only command and its arguments."""
AskAll = Callable[[list[Question]], list[Any]]
"""Gives each question's result, or in its place the `Failed` that it ended in."""


class StepwiseCall(Call, frozen=True):
    """A call that takes several requests to carry out and check, and so is never fused."""

    in_play_mode: bool = False
    checks_fields: bool = False
    """Its values are shaped and read back field by field."""
    described: dict[str, Any] = {}  # noqa: RUF012
    """What `component get_fields` has just said, by field."""


def stepwise(call: Call, **changes: Any) -> StepwiseCall:
    fields = {name: getattr(call, name) for name in call.__struct_fields__}
    return StepwiseCall(**fields | changes)
