"""What changed in a project's saved files since a git revision."""

from __future__ import annotations

from typing import Annotated

from scenewright.core.catalog import Effect
from scenewright.core.operation import operation
from scenewright.engine.context import Context
from scenewright.files.analysis.diff.result import DiffResult
from scenewright.files.analysis.results import SAVED, Limit, Offset


@operation(Effect.READ, timeout=600, positional=("ref",), shows=("component get_fields",))
def diff(
    ctx: Context,
    ref: Annotated[str, "The git branch, tag or commit to compare with."] = "HEAD",
    path: Annotated[str | None, "Only this asset or folder."] = None,
    offset: Offset = 0,
    limit: Limit = None,
) -> DiffResult:
    """Show what changed in scenes, prefabs and materials, by object and field."""
    from scenewright.files.analysis.diff.run import diff

    ctx.note(SAVED)
    return diff(ctx.files, ctx.deadline, ref=ref, under=path, offset=offset, limit=limit)
