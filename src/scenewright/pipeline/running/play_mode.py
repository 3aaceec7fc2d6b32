"""Scene edits in Play mode.

Pipeline makes the edit and then marks the scene dirty, on which Unity throws while playing. So the
edit is made once, that failure is ignored, and the result is read from the scene.
"""

from __future__ import annotations

from typing import Any

from scenewright.core.errors import Failed, OutcomeUnknown
from scenewright.core.objects import live_id, namesakes
from scenewright.pipeline.extras.snippets import Ask
from scenewright.pipeline.protocol.connection import NOT_IN_PLAY_MODE
from scenewright.pipeline.protocol.ids import GAME_OBJECT
from scenewright.pipeline.running.parts import component_of

_POSES = ("positions", "rotations", "scales")


def edit_while_playing(ask: Ask, name: str, args: dict[str, Any]) -> Any:
    """Run a command that edits a scene, and return what it would in Edit mode."""
    match name:
        case "gameobject create_many":
            return _create_many(ask, args)
        case "gameobject create" | "prefab instantiate":
            return _create(ask, name, args)
        case "component add" | "script attach":
            return _send(ask, name, args) or _added_component(ask, args)
        case "component remove":
            removed = component_of(ask, args["target"], args.get("type"))
            return _send(ask, name, args) or removed
        case "component set_properties":
            where = {"target": args["target"], "type": args.get("type")}
            return _send(ask, name, args) or ask("component get_properties", where)
        case "component set_field" | "prefab create":
            return ask(name, args)
    return _edit_object(ask, name, args)


def _send(ask: Ask, name: str, args: dict[str, Any]) -> Any:
    """The command's result, or None if Unity threw after the edit."""
    try:
        return ask(name, args)
    except Failed as failure:
        if NOT_IN_PLAY_MODE not in failure.message:
            raise
    return None


def _create_many(ask: Ask, args: dict[str, Any]) -> list[Any]:
    """One at a time, since Pipeline stops after the first."""
    count = args.get("count", 1)
    if count < 1 or any(len(args[key]) != count for key in _POSES if key in args):
        return list(ask("gameobject create_many", args))  # Unity says what is wrong.
    made = []
    for index in range(count):
        one = args | {key: [args[key][index]] for key in _POSES if key in args} | {"count": 1}
        if count > 1 and args.get("name"):
            one["name"] = f"{args['name']}{index + 1}"
        try:
            created = _create(ask, "gameobject create_many", one)
        except Failed as failure:
            message = f"{failure.message} {index} of the {count} objects were made."
            raise failure.reworded(message=message) from None
        made.append(created[0] if isinstance(created, list) else created)
    return made


def _create(ask: Ask, name: str, args: dict[str, Any]) -> Any:
    search = {"name": args.get("name") or None}
    before = {identity["instanceId"] for identity in ask("gameobject find", search)}
    if result := _send(ask, name, args):
        return result
    above = ""
    if parent := args.get("parent"):
        above = (component_of(ask, parent, "Transform") or {}).get("hierarchyPath", "")
    made = [
        identity
        for identity in ask("gameobject find", search)
        if identity["instanceId"] not in before and _above(identity, search["name"]) == above
    ]
    if len(made) != 1:
        raise OutcomeUnknown(
            f"'{name}' ran, but {len(made)} new objects fit it: the game changed the scene too.",
            fix="Do not repeat it. Find the object with `hierarchy`.",
        )
    return made[0]


def _above(identity: dict[str, Any], name: str | None) -> str:
    """The path of an object's parent. A name may itself hold a slash."""
    path: str = identity["hierarchyPath"]
    return path.removesuffix(f"/{name}") if name else path.rpartition("/")[0]


def _added_component(ask: Ask, args: dict[str, Any]) -> Any:
    script = str(args.get("script", "")).rpartition("/")[2].removesuffix(".cs")
    target, kind = args["target"], args.get("type") or script
    try:
        ask("component get_fields", {"target": target, "component": kind})
    except Failed as failure:
        if not (several := namesakes(failure.message)):
            raise
        target = several[-1]
    return component_of(ask, target, kind)


def _edit_object(ask: Ask, name: str, args: dict[str, Any]) -> Any:
    target = args.get("target") or args.get("instance")
    transform = component_of(ask, target, "Transform") if target else None
    if transform is None or not transform["hierarchyPath"]:
        return _send(ask, name, args)
    found = ask("gameobject find", {"hierarchy-path": transform["hierarchyPath"]})
    same = [
        identity for identity in found if identity["instanceId"] == target or not live_id(target)
    ]
    unlisted = transform | {"globalId": None, "instanceId": target, "type": GAME_OBJECT}
    identity = same[0] if same else unlisted
    if result := _send(ask, name, args):
        return result
    if name == "gameobject delete":
        return identity
    now = component_of(ask, transform["instanceId"], None) or transform
    return identity | {"hierarchyPath": now["hierarchyPath"]}
