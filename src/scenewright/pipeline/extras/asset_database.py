"""Making an Editor import files that changed behind its back, and save changed assets."""

from __future__ import annotations

from typing import Any

from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.pipeline.extras.snippets import Ask, ExtraCommand, run_snippet

_PATHS = Parameter("paths", "array", "Asset paths.", required=True, items=Parameter("paths"))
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


def _on_paths(name: str, description: str, snippet: str) -> ExtraCommand:
    command = Command(name, description, (_PATHS,), Effect.WRITE, idempotent=True)
    return ExtraCommand(
        command, "script eval", lambda ask, args: run_snippet(ask, snippet, args["paths"])
    )


COMMANDS = (
    ExtraCommand(_REFRESH, "editor invoke_menu", _refresh),
    # With Auto Refresh off, a refresh can overlook scripts.
    _on_paths(
        "script reimport",
        "Import scripts afresh and ask for a compile. `compile` does this where it is needed.",
        "import_scripts",
    ),
    # A command only marks an asset dirty.
    _on_paths("asset save", "Write the unsaved changes of assets to disk.", "save_assets"),
)
