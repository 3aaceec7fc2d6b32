"""`gameobject set_sibling_index` and `gameobject copy` in an Editor."""

from __future__ import annotations

from typing import Any

from scenewright.core.errors import Failed, Refused
from scenewright.pipeline.extras.many_steps import one_snippet
from scenewright.pipeline.extras.snippets import Ask, run_snippet
from scenewright.recipes.object_commands import COPY, SET_SIBLING_INDEX
from scenewright.recipes.overrides import keeps_prefabs_order
from scenewright.recipes.ui import Identity
from scenewright.unity.file_kinds import is_prefab


def transform_in_scene(ask: Ask, target: Any) -> Identity:
    """The identity of an object's Transform, by whose id our C# finds it."""
    asked = {"target": target, "type": "Transform"}
    transform: Identity = ask("component get_properties", asked)["component"]
    if path := transform["assetPath"]:
        message = f"{path} is an asset, and an Editor does this only for the objects of scenes."
        raise Refused(message, fix="Close the Editor, and work on the files.", code="unsupported")
    return transform


def object_of(ask: Ask, transform: Identity) -> Identity:
    """The identity of a Transform's GameObject. Namesakes are told apart by their Transforms."""
    found: list[Identity] = ask("gameobject find", {"hierarchy-path": transform["hierarchyPath"]})
    for candidate in found:
        if len(found) == 1:
            return candidate
        if (
            transform_in_scene(ask, candidate["instanceId"])["instanceId"]
            == transform["instanceId"]
        ):
            return candidate
    return transform


def set_sibling_index(ask: Ask, target: Any, index: int) -> Any:
    transform = transform_in_scene(ask, target)
    path = transform["hierarchyPath"]
    answer = run_snippet(ask, "set_sibling_index", (transform["instanceId"], index))
    if answer == "inherited":
        raise keeps_prefabs_order(path)
    if answer != "moved":
        message = f"Unity did not move {path} to the index {index}."
        raise Failed(message, fix="See `console`.", code="not_applied")
    return object_of(ask, transform)


def copy(
    ask: Ask,
    target: Any,
    to_scene: str,
    parent: str | None = None,
    name: str | None = None,
    index: int | None = None,
) -> Any:
    transform = transform_in_scene(ask, target)
    source, path = transform["hierarchyPath"], _existing_file(ask, to_scene)
    name = name or source.rpartition("/")[2]
    above = "/" + parent.removeprefix("/") if parent else ""
    before = {found["instanceId"] for found in ask("gameobject find", {"name": name})}
    inputs = (transform["instanceId"], path, above, name, -1 if index is None else index)
    answer = run_snippet(ask, "copy_object", inputs)
    if not isinstance(answer, dict):
        raise Failed(f"Unity did not confirm that it copied {source}.", fix="See `console`.")
    made = {"hierarchyPath": answer["path"], "type": "GameObject"}
    for found in ask("gameobject find", {"hierarchy-path": answer["path"]}):
        if found["instanceId"] not in before:
            made = found
    cleared = [f"{source}{below} > {kind}.{field}" for below, kind, field in answer["cleared"]]
    return made | {"scenePath": path, "clearedReferences": cleared}


def _existing_file(ask: Ask, given: str) -> str:
    """The path of the scene or the prefab that a path or a name stands for."""
    wanted = given.replace("\\", "/").removeprefix("./")
    if not is_prefab(wanted):
        wanted = wanted.removesuffix(".unity") + ".unity"
    name = wanted.rpartition("/")[2].rpartition(".")[0]
    paths = [asset["assetPath"] for asset in ask("asset find", {"name": name})]
    found = [path for path in paths if f"/{path}".endswith(f"/{wanted}")]
    if len(found) != 1:
        message = f"{len(found) or 'No'} scenes or prefabs are at {wanted}."
        raise Refused(message, fix="Give its whole path.", code="scene_not_found")
    return str(found[0])


COMMANDS = (
    one_snippet(SET_SIBLING_INDEX, set_sibling_index),
    one_snippet(COPY, copy),
)
