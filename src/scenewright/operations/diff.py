"""What changed in a project's saved files since a git revision."""

from __future__ import annotations

from typing import Annotated

from scenewright.core.catalog import Effect
from scenewright.core.operation import operation
from scenewright.files.insight.results import SAVED, DiffResult, Limit, Offset
from scenewright.operations.context import Context


@operation(Effect.READ, tool=False, timeout=600, positional=("ref",))
def diff(
    ctx: Context,
    ref: Annotated[str, "The git branch, tag or commit to compare with."] = "HEAD",
    path: Annotated[str | None, "Only this asset or folder."] = None,
    offset: Offset = 0,
    limit: Limit = None,
) -> DiffResult:
    """Show what changed in scenes, prefabs and materials, by object and field."""
    from scenewright.files.insight.diff import diff

    ctx.note(SAVED)
    return diff(ctx.site.workspace, ctx.deadline, ref=ref, under=path, offset=offset, limit=limit)
