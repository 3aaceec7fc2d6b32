"""`manage_prefabs`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scenewright.batch.mcp_for_unity import components, gameobjects, search
from scenewright.batch.mcp_for_unity.editor import ensure_tag
from scenewright.batch.mcp_for_unity.replies import (
    answer,
    asset_path,
    make_folder_for,
    parsed,
    signature_of,
    unsupported,
)
from scenewright.batch.plan import Plan, part
from scenewright.core.binding import bind
from scenewright.core.catalog import spelling
from scenewright.core.errors import Failed, Refused, bad_argument

if TYPE_CHECKING:
    from scenewright.project.model.graph import GameObject


def _file(prefab_path: str | None, path: str | None) -> str:
    given = prefab_path or path
    if not given:
        raise bad_argument("The step needs 'prefab_path'.", "Give the prefab's path.")
    return asset_path(given, ".prefab")


def create_from_gameobject(
    plan: Plan,
    prefab_path: str,
    target: Any = None,
    name: str | None = None,
    allow_overwrite: bool = False,
    search_inactive: bool = False,
    unlink_if_instance: bool = False,
) -> dict[str, Any]:
    """Inactive objects are always found."""
    path = _file(prefab_path, None)
    source = search.one(plan, gameobjects.subject(target, name))
    overwrite = allow_overwrite or bool(plan.overrides.get("overwrite"))
    if unlink_if_instance:
        _unlink(plan, source, None if overwrite else path)
    make_folder_for(plan, path)
    made = plan.call("prefab create", {"source": source, "path": path, "overwrite": overwrite})
    saved = part(made, "assetPath")
    return answer("Created.", {"prefabPath": saved}, assetPath=saved, guid=part(made, "guid"))


def _unlink(plan: Plan, source: Any, must_be_free: str | None) -> None:
    """No command tells whether an object is an instance, but the refusal to unpack it does."""
    plan.wait()
    if must_be_free and plan.ctx.files.is_folder(must_be_free) is not None:
        fix = "Pass allow_overwrite to replace it."
        raise Refused(f"{must_be_free} already exists.", fix=fix, code="already_exists")
    try:
        plan.call_now("prefab unpack", {"instance": source, "completely": True})
    except (Failed, Refused) as error:
        if error.code != "wrong_type":
            raise


def _saved_root(plan: Plan, path: str) -> GameObject:
    """Pipeline cannot list a prefab's objects, but an Editor always has its prefabs saved."""
    plan.ctx.require_permitted("scene get_hierarchy")
    plan.wait()
    return plan.ctx.file_resolver.game_object(path)


def get_info(plan: Plan, prefab_path: str | None = None, path: str | None = None) -> dict[str, Any]:
    root = _saved_root(plan, _file(prefab_path, path))
    info = {
        "assetPath": root.scene.path,
        "guid": root.scene.guid,
        "prefabType": "Variant" if root.instance else "Regular",
        "rootObjectName": root.name,
        "rootComponentTypes": [component.type for component in root.components],
        "childCount": sum(1 for _ in root.walk()) - 1,
        "isVariant": root.instance is not None,
        "parentPrefab": root.instance.source_path if root.instance else None,
    }
    return answer("Read.", info)


def get_hierarchy(
    plan: Plan, prefab_path: str | None = None, path: str | None = None
) -> dict[str, Any]:
    root = _saved_root(plan, _file(prefab_path, path))
    items = [
        {
            "name": node.name,
            "path": node.path.removeprefix("/"),
            "activeSelf": node.active,
            "childCount": len(node.children),
            "componentTypes": [component.type for component in node.components],
        }
        for node in root.walk()
    ]
    return answer("Read.", {"prefabPath": root.scene.path, "total": len(items), "items": items})


def get_components(plan: Plan, path: str) -> dict[str, Any]:
    """An action of `manage_asset`."""
    root = _saved_root(plan, asset_path(path, ""))
    return answer("Read.", [{"typeName": component.type} for component in root.components])


def modify_contents(
    plan: Plan,
    prefab_path: str | None = None,
    path: str | None = None,
    target: str = "",
    name: str | None = None,
    parent: str | None = None,
    position: Any = None,
    rotation: Any = None,
    scale: Any = None,
    tag: str | None = None,
    layer: str | None = None,
    set_active: bool | None = None,
    components_to_add: list[Any] | None = None,
    components_to_remove: list[str] | None = None,
    component_properties: dict[str, Any] | None = None,
    create_child: Any = None,
    delete_child: Any = None,
) -> dict[str, Any]:
    file = _file(prefab_path, path)
    if plan.ctx.live and (create_child or delete_child or parent is not None):
        fix = "Change an instance and use `prefab apply_overrides`, or close the Editor."
        raise unsupported("Adding, moving or deleting a prefab's objects in an Editor", fix)
    changes = gameobjects.changes_to(set_active, tag, layer, None)
    if pose := gameobjects.pose_from(position, rotation, scale):
        changes.append(("gameobject set_transform", pose))
    found = _object_in(plan, file, target)
    ensure_tag(plan, tag)
    for command, params in changes:
        plan.call(command, {"target": found, **params})
    components.change_all(plan, found, components_to_remove or [], components_to_add or [], {})
    for child in _listed(create_child):
        _create_child(plan, file, found, child)
    for child in _listed(delete_child):
        plan.call("gameobject delete", {"target": f"{found}{'/' if ':' in found else ':'}{child}"})
    components.change_all(plan, found, [], [], component_properties or {})
    moved: Any = found
    if parent is not None:
        reparent = {"target": found, "parent": _object_in(plan, file, parent)}
        moved = part(plan.call("gameobject set_parent", reparent), "instanceId")
    if name:
        plan.call("gameobject rename", {"target": moved, "name": name})
    return answer("Modified.", {"prefabPath": file}, assetPath=file)


def _object_in(plan: Plan, file: str, target: str) -> str:
    """The reference to a prefab's object, by its whole path below the root as Pipeline needs it."""
    if not target:
        return file
    plan.wait()
    node = plan.ctx.file_resolver.game_object(f"{file}:{target}")
    names = [ancestor.name for ancestor in node.lineage() if ancestor.parent]
    return f"{file}:{'/'.join(reversed(names))}" if names else file


def _listed(given: Any) -> list[Any]:
    value = parsed(given) or []
    return value if isinstance(value, list) else [value]


def _create_child(plan: Plan, file: str, default_parent: str, child: Any) -> None:
    if not isinstance(child, dict):
        raise bad_argument("'create_child' holds something that is no object.", "Give {name, ...}.")
    keys = {spelling(key): value for key, value in child.items()}
    above = keys.pop("parent", None)
    keys["prefabpath"] = keys.pop("sourceprefabpath", None)
    signature = signature_of(gameobjects.create, "create_child")
    holder = {"path": _object_in(plan, file, above) if above else default_parent}
    gameobjects.create(plan, **bind(signature, keys), parent=holder)
