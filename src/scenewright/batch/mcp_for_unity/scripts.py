"""`manage_script` and `refresh_unity`."""

from __future__ import annotations

from base64 import b64decode
from typing import Any, Literal

from scenewright.batch.mcp_for_unity.replies import about_asset, answer, asset_path, make_folder_for
from scenewright.batch.plan import Plan, part
from scenewright.core.errors import bad_argument

_BASES = ("MonoBehaviour", "ScriptableObject")


def _file(name: str, folder: str) -> str:
    if not name.isidentifier():
        raise bad_argument(f"{name!r} is not a C# name.", "Give the class's name, without .cs.")
    if folder.lower().endswith(f"/{name.lower()}.cs"):
        return asset_path(folder, ".cs")
    return asset_path(f"{folder.rstrip('/') or 'Scripts'}/{name}", ".cs")


def create(
    plan: Plan,
    name: str,
    path: str = "Scripts",
    contents: str = "",
    encoded_contents: str = "",
    contents_encoded: bool = False,
    script_type: str = "MonoBehaviour",
    namespace: str | None = None,
) -> dict[str, Any]:
    """`script_type` and `namespace` shape the empty class that is written without `contents`."""
    file = _file(name, path)
    if contents_encoded and encoded_contents:
        try:
            contents = b64decode(encoded_contents, validate=True).decode()
        except ValueError:
            fix = "Give the code as 'contents'."
            raise bad_argument("'encoded_contents' is not UTF-8 in base64.", fix) from None
    if not contents and script_type not in _BASES:
        raise bad_argument(f"There is no template for a {script_type}.", "Give 'contents'.")
    make_folder_for(plan, file)
    if contents:
        made = plan.call("asset write_text", {"path": file, "contents": contents})
    else:
        folder = file.rpartition("/")[0]
        skeleton = {"name": name, "path": folder, "namespace": namespace, "base-class": script_type}
        made = plan.call("script create", skeleton)
    return about_asset("Created.", made)


def read(plan: Plan, name: str, path: str = "Scripts") -> dict[str, Any]:
    text = plan.call("asset read_text", {"path": _file(name, path)})
    return answer("Read.", {"path": part(text, "assetPath"), "contents": part(text, "contents")})


def delete(plan: Plan, name: str, path: str = "Scripts") -> dict[str, Any]:
    gone = plan.call("asset delete", {"asset": _file(name, path), "confirm": True})
    return about_asset("Deleted.", gone)


def refresh_unity(
    plan: Plan,
    mode: Literal["if_dirty", "force"] = "if_dirty",
    scope: Literal["assets", "scripts", "all"] = "all",
    compile: Literal["none", "request"] = "none",
    wait_for_ready: bool = True,
) -> dict[str, Any]:
    """An Editor compiles the scripts that a refresh finds changed, so that is always waited for."""
    if plan.ctx.live:
        return answer("Refreshed and compiled.", plan.perform("compile", {}))
    made = plan.call("asset refresh")
    if compile == "request":
        plan.ctx.note("Nothing was compiled: that needs an Editor.")
    return answer("Refreshed the files, without compiling.", made)
