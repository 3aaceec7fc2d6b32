"""`manage_scene`."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from scenewright.batch.mcp_for_unity import search
from scenewright.batch.mcp_for_unity.replies import (
    about_asset,
    answer,
    asset_path,
    make_folder_for,
    page,
    unsupported,
)
from scenewright.batch.mcp_for_unity.search import Cursor, PageSize
from scenewright.batch.plan import Later, Plan
from scenewright.core.errors import Failed, bad_argument
from scenewright.unity.file_kinds import is_scene


def _file(name: str | None, path: str | None) -> str | None:
    """With a name, `path` is its folder."""
    if not name:
        return asset_path(path, ".unity") if path else None
    folder = (path or "Scenes").replace("\\", "/").rstrip("/")
    folder = folder.rpartition("/")[0] if is_scene(folder) else folder
    return asset_path(f"{folder}/{name}" if folder else name, ".unity")


def create(
    plan: Plan,
    name: str | None = None,
    path: str | None = None,
    template: Literal["empty", "default", "3d_basic", "2d_basic"] = "empty",
) -> dict[str, Any]:
    if template == "2d_basic":
        raise unsupported("The template '2d_basic'", "Use 'empty', and add a camera.")
    if not (file := _file(name, path)) or not (name or (path or "").endswith(".unity")):
        raise bad_argument("'create' needs 'name'.", "Give the scene's name.")
    make_folder_for(plan, file)
    made = plan.call(
        "scene create", {"path": file, "template": "empty" if template == "empty" else "default"}
    )
    return about_asset("Created.", made)


def load(
    plan: Plan,
    name: str | None = None,
    path: str | None = None,
    build_index: int | None = None,
    additive: bool = False,
) -> dict[str, Any]:
    file = _file(name, path)
    if (file is None) == (build_index is None):
        raise bad_argument(
            "'load' needs either 'name' or 'path', or else 'build_index'.", "Give one."
        )
    if build_index is not None:
        built = [
            scene["path"] for scene in plan.read("build get_settings")["scenes"] if scene["enabled"]
        ]
        if not 0 <= build_index < len(built):
            raise bad_argument(
                f"The build has {len(built)} scenes, so none at build_index {build_index}.",
                "Count from 0.",
            )
        file = built[build_index]
    return about_asset("Loaded.", plan.call("scene open", {"path": file, "additive": additive}))


def save(plan: Plan, name: str | None = None, path: str | None = None) -> dict[str, Any]:
    if (file := _file(name, path)) and file not in (
        scene["path"] for scene in plan.read("scene list_open")
    ):
        raise unsupported(
            f"Saving under another name ({file})", "Save in place, then use `asset copy`."
        )
    return about_asset("Saved.", plan.call("scene save", {"path": file}))


def set_active_scene(
    plan: Plan,
    scene_name: str | None = None,
    name: str | None = None,
    scene_path: str | None = None,
) -> dict[str, Any]:
    if not scene_path:
        wanted = scene_name or name
        paths = [scene["path"] for scene in plan.read("scene list_open") if scene["name"] == wanted]
        if len(paths) != 1:
            raise Failed(
                f"{len(paths)} open scenes are named {wanted!r}.",
                fix="Give 'scene_path'.",
                code="not_found",
            )
        scene_path = paths[0]
    return about_asset(
        "Made active.",
        plan.call("scene set_active", {"path": asset_path(str(scene_path), ".unity")}),
    )


def get_active(plan: Plan) -> dict[str, Any]:
    scenes = plan.call("scene list_open")
    return answer(
        "Read.",
        Later(lambda: next((scene for scene in plan.known(scenes) if scene["isActive"]), None)),
    )


def get_loaded_scenes(plan: Plan) -> dict[str, Any]:
    return answer("Read.", {"scenes": plan.call("scene list_open")})


def get_build_settings(plan: Plan) -> dict[str, Any]:
    settings = plan.call("build get_settings")
    return answer("Read.", Later(lambda: plan.known(settings)["scenes"]))


def get_hierarchy(
    plan: Plan,
    parent: Any = None,
    page_size: PageSize = 50,
    cursor: Cursor = 0,
    max_nodes: Annotated[int, range(1, 2**31)] = 1000,
    max_children_per_node: int = 200,
    max_depth: int | None = None,
    include_transform: bool = False,
) -> dict[str, Any]:
    """One level, as in MCP for Unity, so the limits of depth and children do not apply."""
    plan.ctx.require_permitted("scene get_hierarchy")
    holder = search.only(plan, search.one(plan, parent))["instanceId"] if parent else None
    level = pending = plan.read("scene get_hierarchy")["roots"]
    while holder:
        if not pending:
            raise Failed(
                f"{parent!r} is not in the active scene.",
                fix="Make its scene active.",
                code="not_found",
            )
        if node := next((node for node in pending if node["instanceId"] == holder), None):
            level = node["children"]
            break
        pending = [child for node in pending for child in node["children"]]
    shown, following = page(level, cursor, min(page_size, max_nodes))
    items = [_item(plan, node, include_transform) for node in shown]
    return answer(
        "Read.", {"items": items, "total": len(level), "cursor": cursor, "next_cursor": following}
    )


def _item(plan: Plan, node: dict[str, Any], with_transform: bool) -> dict[str, Any]:
    item = {"name": node["name"], "instanceID": node["instanceId"], "path": node["hierarchyPath"]}
    item |= {
        "activeSelf": node["activeSelf"],
        "componentTypes": node["components"],
        "childCount": len(node["children"]),
    }
    if with_transform:
        item["transform"] = Later(lambda: _transform(plan.known(fields)))
        fields = plan.call(
            "component get_fields", {"target": node["instanceId"], "component": "Transform"}
        )
    return item


def _transform(fields: list[dict[str, Any]]) -> dict[str, Any]:
    local = (field for field in fields if field["name"].startswith("m_Local"))
    return {"local" + field["name"].removeprefix("m_Local"): field["value"] for field in local}


def screenshot(plan: Plan, camera: str | None = None, include_image: bool = True) -> dict[str, Any]:
    """A capture is always both saved and shown."""
    return answer("Captured.", plan.perform("capture", {"view": "game", "camera": camera}))
