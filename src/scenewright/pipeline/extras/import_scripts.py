"""Making Unity compile scripts that its refresh overlooked, as it can with Auto Refresh off."""

from __future__ import annotations

from typing import Any

from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.pipeline.extras.snippets import Ask, ExtraCommand, run_snippet

_IMPORT_SCRIPTS = Command(
    "script reimport",
    "Import scripts afresh and ask for a compile. `compile` does this where it is needed.",
    (Parameter("paths", "array", "Asset paths.", required=True, items=Parameter("paths")),),
    Effect.WRITE,
    idempotent=True,
)


def _import_scripts(ask: Ask, args: dict[str, Any]) -> Any:
    return run_snippet(ask, "import_scripts", args["paths"])


COMMANDS = (ExtraCommand(_IMPORT_SCRIPTS, "script eval", _import_scripts),)
