"""`manage_gameobject`: create, modify and delete."""

from __future__ import annotations

from typing import Any, Literal

from scenewright.batch.mcp_for_unity import components, search
from scenewright.batch.mcp_for_unity.editor import ensure_tag
from scenewright.batch.mcp_for_unity.replies import (
    about_object,
    answer,
    asset_path,
    make_folder_for,
    vector,
)
from scenewright.batch.mcp_for_unity.search import Method
from scenewright.batch.plan import Plan, part
from scenewright.core.errors import Failed, bad_argument
from scenewright.core.locator import Locator, ambiguous
from scenewright.core.placeholders import ResultRef

Primitive = Literal["cube", "sphere", "capsule", "cylinder", "plane", "quad", ""]
_UNMOVED = {"position": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}


def create(
    plan: Plan,
    name: str,
    primitive_type: Primitive = "",
    parent: Any = None,
    position: Any = None,
    rotation: Any = None,
    scale: Any = None,
    tag: str | None = None,
    layer: str | None = None,
    set_active: bool | None = None,
    is_static: bool = False,
    components_to_add: list[Any] | None = None,
    component_properties: dict[str, Any] | None = None,
    prefab_path: Any = None,
    prefab_folder: str | None = None,
    save_as_prefab: bool = False,
) -> dict[str, Any]:
    if prefab_folder and not save_as_prefab:
        raise bad_argument(
            "'prefab_folder' has no meaning without 'save_as_prefab'.", "Set that, or leave it out."
        )
    if prefab_path and primitive_type and not save_as_prefab:
        raise bad_argument(
            "'prefab_path' and 'primitive_type' both say what to create.", "Keep one."
        )
    ensure_tag(plan, tag)
    pose = pose_from(position, rotation, scale)
    holder = search.parent(plan, parent)
    changes = changes_to(set_active, tag, layer, is_static or None)
    used_again = (
        plan.referenced or changes or components_to_add or component_properties or save_as_prefab
    )
    if prefab_path and not save_as_prefab:
        placed = {"prefab": _prefab(plan, prefab_path), "name": name, "parent": holder}
        made = plan.call("prefab instantiate", placed | pose)
    else:
        # Pipeline leaves a new child at the world's origin.
        pose = pose if holder is None else _UNMOVED | pose
        made = _new(
            plan,
            {"name": name, "primitive": primitive_type or None, "parent": holder},
            pose,
            bool(used_again),
        )
    target = part(made, "instanceId")
    if primitive_type:
        plan.memory.setdefault("primitives", set()).update((Locator(name), target))
    for command, params in changes:
        plan.call(command, {"target": target, **params})
    components.change_all(plan, target, [], components_to_add or [], component_properties or {})
    if save_as_prefab:
        destination = plan.known(prefab_path)
        if not destination and prefab_folder:
            destination = f"{prefab_folder.rstrip('/')}/{name}"
        if not destination:
            raise bad_argument(
                "'save_as_prefab' needs 'prefab_path' or 'prefab_folder'.", "Say where to save it."
            )
        path = asset_path(str(destination), ".prefab")
        make_folder_for(plan, path)
        plan.call("prefab create", {"source": target, "path": path})
    return about_object(plan, "Created.", made, name)


def pose_from(position: Any, rotation: Any, scale: Any) -> dict[str, Any]:
    given = {"position": position, "rotation": rotation, "scale": scale}
    return {key: vector(key, value) for key, value in given.items() if value is not None}


def changes_to(
    active: bool | None, tag: str | None, layer: str | None, static: bool | None
) -> list[tuple[str, Any]]:
    given = {
        "active": active,
        "tag": "Untagged" if tag == "" else tag,
        "layer": layer or None,
        "static": static,
    }
    return [
        (f"gameobject set_{key}", {key: value}) for key, value in given.items() if value is not None
    ]


def _new(plan: Plan, params: dict[str, Any], pose: dict[str, Any], used_again: bool) -> ResultRef:
    # create_many takes the pose too, but a native batch cannot refer into the list that it gives.
    # A policy that names commands must see the ones that the step is documented to be.
    policy = plan.ctx.options.policy
    if (
        pose
        and not (used_again or policy.allow or policy.deny)
        and "gameobject create_many" in plan.queue.catalog
    ):
        return part(
            plan.call("gameobject create_many", params | {f"{key}s": [pose[key]] for key in pose}),
            0,
        )
    made = plan.call("gameobject create", params)
    if pose:
        plan.call("gameobject set_transform", {"target": part(made, "instanceId"), **pose})
    return made


def _prefab(plan: Plan, given: Any) -> Any:
    """A path, or the one prefab with that name."""
    if not isinstance(given, str):
        return given
    if "/" in given or "\\" in given:
        return asset_path(given, ".prefab")
    name = given.removesuffix(".prefab")
    known: dict[str, str] = plan.memory.setdefault("prefabs", {})
    if name not in known:
        assets = plan.read("asset find", {"name": name, "limit": 10_000})
        found = [asset for asset in assets if asset["assetPath"].endswith(f"/{name}.prefab")]
        if not found:
            raise Failed(
                f"There is no prefab named {name!r}.", fix="Give its path.", code="not_found"
            )
        if len(found) > 1:
            raise ambiguous(name, ((asset["guid"], asset["assetPath"]) for asset in found))
        known[name] = found[0]["assetPath"]
    return known[name]


def modify(
    plan: Plan,
    target: Any = None,
    search_method: Method | None = None,
    name: str | None = None,
    new_name: str | None = None,
    parent: Any = None,
    position: Any = None,
    rotation: Any = None,
    scale: Any = None,
    tag: str | None = None,
    layer: str | None = None,
    set_active: bool | None = None,
    is_static: bool | None = None,
    components_to_remove: list[str] | None = None,
    components_to_add: list[Any] | None = None,
    component_properties: dict[str, Any] | None = None,
) -> dict[str, Any]:
    if target is None:
        target, name = subject(None, name), None
    if name and new_name and name not in (new_name, target):
        raise bad_argument("'name' and 'new_name' give two different new names.", "Keep one.")
    ensure_tag(plan, tag)
    found = search.one(plan, target, search_method)
    changes = changes_to(set_active, tag, layer, is_static)
    if parent is not None:
        changes.insert(0, ("gameobject set_parent", {"parent": search.parent(plan, parent)}))
    if renamed := new_name or name:
        changes.insert(0, ("gameobject rename", {"name": renamed}))
    if pose := pose_from(position, rotation, scale):
        changes.append(("gameobject set_transform", pose))
    identity = None
    for command, params in changes:
        identity = plan.call(command, {"target": found, **params})
        found = part(identity, "instanceId")
    # Setting no channel is how to get the object's identity, which component commands do not give.
    identity = identity or plan.call("gameobject set_transform", {"target": found})
    found = part(identity, "instanceId")
    components.change_all(
        plan, found, components_to_remove or [], components_to_add or [], component_properties or {}
    )
    return about_object(plan, "Modified.", identity, renamed)


def delete(
    plan: Plan, target: Any = None, search_method: Method | None = None, name: str | None = None
) -> dict[str, Any]:
    target = subject(target, name)
    if search_method in ("by_tag", "by_component"):
        # Children go first, since deleting a parent takes them along.
        found = sorted(
            search.required(plan, target, search_method),
            key=lambda identity: -len(identity["hierarchyPath"]),
        )
        targets = [identity["instanceId"] for identity in found]
    else:
        targets = [search.one(plan, target, search_method)]
    gone = [plan.call("gameobject delete", {"target": handle}) for handle in targets]
    return answer("Deleted.", [about_object(plan, "", deleted)["data"] for deleted in gone])


def subject(target: Any, name: str | None) -> Any:
    """`name` stands in for a missing `target`."""
    if target is None and not name:
        raise bad_argument("The step needs 'target'.", "Give an object's name, path or id.")
    if target is not None and name and name != target:
        raise bad_argument("'name' has no meaning beside 'target' here.", "Keep one.")
    return name if target is None else target
