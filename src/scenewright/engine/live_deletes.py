"""What Unity leaves out when it deletes: asking who uses an asset, and the build's scene list."""

from __future__ import annotations

from contextlib import suppress
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from scenewright.core.backend import Call
from scenewright.core.errors import Failed, Refused
from scenewright.core.objects import names_asset

if TYPE_CHECKING:
    from scenewright.engine.context import Context


def require_unused(ctx: Context, call: Call) -> None:
    """Refuse to delete what the saved files use, unless the caller accepts that."""
    args = call.args
    is_whole = call.command.name == "asset delete"
    if args.get("break-references") or not (is_whole or names_asset(args.get("target"))):
        return
    from scenewright.files.analysis import in_use

    if is_whole:
        in_use.require_unused(ctx.files, args["asset"], ctx.deadline)
    else:
        in_use.require_part_unused(ctx.files, args["target"], args.get("type"), ctx.deadline)


def drop_deleted_scenes(ctx: Context, call: Call, result: Any) -> None:
    """Take the scenes that an `asset delete` removed out of the build's list."""
    path = (result.get("assetPath") if isinstance(result, dict) else None) or call.args["asset"]
    may_hold_scenes = isinstance(path, str) and PurePosixPath(path).suffix in ("", ".unity")
    if call.args.get("dry-run") or not may_hold_scenes:
        return
    with suppress(Failed, Refused), ctx.granting(True):  # The delete stands in any case.
        for scene in ctx.peek("build get_settings")["scenes"]:
            if f"{scene['path']}/".startswith(f"{path}/"):
                ctx.call("scene remove_from_build", {"path": scene["path"]})
                ctx.note(f"{scene['path']} was taken out of the build's scenes.")
