"""What changed in a project since a git revision, or between two."""

from __future__ import annotations

from typing import Annotated, Literal

from scenewright.analysis.diff.result import DiffResult
from scenewright.core.catalog import Effect, PathUse
from scenewright.core.memory import load_numpy
from scenewright.core.operation import operation
from scenewright.core.paging import Limit, Offset
from scenewright.core.results import SAVED
from scenewright.engine.context import Context
from scenewright.engine.registry import get_operation


@operation(Effect.READ, timeout=600, positional=("ref",), shows=("component get_fields",))
def diff(
    ctx: Context,
    ref: Annotated[str, "The git ref to compare the files with, or two as `A..B`."] = "HEAD",
    path: Annotated[str | None, "Only this asset or folder."] = None,
    offset: Offset = 0,
    limit: Limit = None,
    stat: Annotated[bool, "Only count the changes of each file."] = False,
    unfold: Annotated[bool, "List repeated changes one by one."] = False,
    format: Annotated[
        Literal["text", "markdown"], "`markdown` writes a review, with the new faults of `check`."
    ] = "text",
    pictures: Annotated[
        str | None, "Save before and after of what looks different in this folder.", PathUse.OUTPUT
    ] = None,
    overwrite: Annotated[bool, "Replace the pictures of an earlier run."] = False,
) -> DiffResult:
    """Show what changed in scenes, prefabs and materials, by object and field.

    Notes:
        Untracked files are included, and `A...B` compares B with the commit at which they parted. A
        file in Git LFS is compared if the clone has both versions. The text folds the same change
        of three or more objects, and ten or more changes of one field. The JSON has every change,
        and repeats share a `group`. A difference of under a millionth, or in a vector of under
        0.00005, is counted but not listed. Whole numbers are compared exactly.

        Markdown is cut at 60,000 bytes, which fits in a comment, and names stand in code spans, so
        none can become a link or a mention. `pictures` draws both versions of up to 60 scenes and
        prefabs that changed, or that use a prefab, material, image or font that did. It saves a
        pair for each view that differs, with the change outlined.
    """
    from scenewright.analysis.diff.run import diff, versions_of

    if ".." not in ref:
        ctx.note(SAVED)
    versions = versions_of(ctx.files, ctx.deadline, ref, path)
    result = diff(
        versions, ctx.deadline, ref=ref, stat=stat, unfold=unfold, offset=offset, limit=limit
    )
    if format == "markdown":
        ctx.options.policy.check_operation(get_operation("check"), granted=True)
        result.check = versions.new_faults(ctx.deadline)
    if pictures:
        load_numpy()
        from scenewright.operations.diff.pictures import add_pictures

        ctx.options.policy.check_operation(get_operation("capture"), granted=True)
        add_pictures(ctx, versions, result, pictures, overwrite=overwrite)
    return result
