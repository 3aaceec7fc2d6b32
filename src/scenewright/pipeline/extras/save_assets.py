"""Saving the assets that a command changed, which Unity only marks dirty."""

from __future__ import annotations

from typing import Any

from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.pipeline.extras.snippets import Ask, ExtraCommand, run_snippet

_SAVE_ASSETS = Command(
    "asset save",
    "Write the unsaved changes of assets to disk.",
    (Parameter("paths", "array", "Asset paths.", required=True, items=Parameter("paths")),),
    Effect.WRITE,
    idempotent=True,
)


def _save(ask: Ask, args: dict[str, Any]) -> Any:
    return run_snippet(ask, "save_assets", args["paths"])


COMMANDS = (ExtraCommand(_SAVE_ASSETS, "script eval", _save),)
