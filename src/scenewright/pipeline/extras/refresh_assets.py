"""Making an Editor import the files that were written behind its back."""

from __future__ import annotations

from typing import Any

from scenewright.core.catalog import Command, Effect
from scenewright.pipeline.extras.snippets import Ask, ExtraCommand

_REFRESH = Command(
    "asset refresh",
    "Import new and changed files, which gives each its `.meta`. `compile` waits for scripts.",
    (),
    Effect.WRITE,
    idempotent=True,
)


def _refresh(ask: Ask, args: dict[str, Any]) -> Any:
    ask("editor invoke_menu", {"path": "Assets/Refresh"})
    return {"refreshed": True}


COMMANDS = (ExtraCommand(_REFRESH, "editor invoke_menu", _refresh),)
