"""What uses an asset or an object, and what it uses, in a project's saved files."""

from __future__ import annotations

from typing import Annotated

from scenewright.core.catalog import Effect
from scenewright.core.operation import Target, operation
from scenewright.engine.context import Context
from scenewright.files.analysis.references_result import ReferencesResult
from scenewright.files.analysis.results import SAVED, Limit, Offset


@operation(Effect.READ, timeout=600, positional=("target",))
def references(
    ctx: Context,
    target: Annotated[Target, "An asset's path or GUID, or an object's path or id."],
    offset: Offset = 0,
    limit: Limit = None,
) -> ReferencesResult:
    """List what uses an asset or object, down to the field, and what it uses."""
    from scenewright.files.analysis.references import references

    ctx.note(SAVED)
    scene = ctx.file_resolver.active_scene
    return references(
        ctx.files, ctx.deadline, target=target, scene=scene, offset=offset, limit=limit
    )
