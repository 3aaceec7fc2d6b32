"""The faults in a project's saved files."""

from __future__ import annotations

from typing import Annotated, Literal

from scenewright.core.catalog import Effect
from scenewright.core.operation import operation
from scenewright.engine.context import Context
from scenewright.files.analysis.check.result import CheckResult
from scenewright.files.analysis.results import SAVED, Limit, Offset


@operation(Effect.READ, timeout=600)
def check(
    ctx: Context,
    since: Annotated[str | None, "Only faults that are new since this git ref."] = None,
    format: Annotated[
        Literal["text", "github"], "`github` writes annotations for GitHub Actions."
    ] = "text",
    offset: Offset = 0,
    limit: Limit = None,
) -> CheckResult:
    """Find missing scripts and prefabs, broken references and links, .meta faults and merge conflicts."""
    from scenewright.files.analysis.check.run import check

    ctx.note(SAVED)
    return check(
        ctx.files, ctx.deadline, since=since, github=format == "github", offset=offset, limit=limit
    )
