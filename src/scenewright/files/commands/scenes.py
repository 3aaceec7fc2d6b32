"""Choosing, making and showing scenes."""

from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from scenewright.core.errors import Refused
from scenewright.files.commands import gameobjects
from scenewright.files.commands.registry import SCENE_FILE, command
from scenewright.files.editing import hierarchy
from scenewright.files.editing.file_editor import LISTS_ROOTS, require_modern_project
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import asset_at, identity
from scenewright.project.model.graph import SCENE_ROOTS, GameObject, Scene
from scenewright.project.store.asset_paths import asset_path
from scenewright.project.types.builtin import defaults
from scenewright.unity.file_kinds import is_scene
from scenewright.unity_yaml.document import PREAMBLE, Document, UnityFile
from scenewright.unity_yaml.parser import Flow

MAX_DEPTH = 200
_SCENE_SETTINGS = (
    "OcclusionCullingSettings",
    "RenderSettings",
    "LightmapSettings",
    "NavMeshSettings",
)


@command("scene create")
def create(
    transaction: Transaction,
    path: Annotated[str, SCENE_FILE],
    additive: Annotated[bool, "Keep the other scenes open."] = False,
    template: Annotated[
        Literal["empty", "default"], "The default one has a camera and a light."
    ] = "empty",
    overwrite: Annotated[bool, "Replace the file if it exists."] = False,
    confirm: Annotated[bool, "The same as overwrite."] = False,
) -> Any:
    """Make a scene, and work in it from here on."""
    require_modern_project(transaction.version)
    path = asset_path(transaction, path, ".unity")
    if transaction.is_folder(path) is not None and not (overwrite or confirm):
        raise Refused(
            f"{path} already exists.",
            fix="Pass overwrite=true to replace it.",
            code="already_exists",
        )
    documents = {}
    for id, kind in enumerate(_SCENE_SETTINGS, 1):
        class_id, values = defaults(kind, transaction.version)
        hidden = {} if "m_ObjectHideFlags" in values else {"m_ObjectHideFlags": "0"}
        documents[id] = Document.new(path, class_id, id, kind, hidden | values)
    if transaction.version >= LISTS_ROOTS:
        roots = {"m_ObjectHideFlags": "0", "m_Roots": []}
        documents[hierarchy.ROOTS_ID] = Document.new(
            path, SCENE_ROOTS, hierarchy.ROOTS_ID, "SceneRoots", roots
        )
    transaction.add(path, UnityFile(path, PREAMBLE, documents).render())
    if template == "default":
        _add_camera_and_light(transaction, transaction.scene(path))
    transaction.targets.open(path, additive=additive)
    return identity(asset_at(transaction, path))


def _add_camera_and_light(transaction: Transaction, scene: Scene) -> None:
    editor = transaction.edit(scene)
    camera = hierarchy.create(
        editor, "Main Camera", None, [("Camera", {"m_Depth": "-1"}), ("AudioListener", {})]
    )
    editor.set(camera, ("m_TagString",), "MainCamera")
    gameobjects.move(transaction, camera, (0, 1, -10), None, None)
    sunlight = {"m_Type": "1", "m_Color": Flow(r="1", g="0.95686275", b="0.8392157", a="1")}
    light = hierarchy.create(editor, "Directional Light", None, [("Light", sunlight)])
    editor.set(light.components[1], ("m_Shadows", "m_Type"), "2")
    gameobjects.move(transaction, light, (0, 3, 0), (50, -30, 0), None)


@command("scene open")
def open_scene(
    transaction: Transaction,
    path: Annotated[str, "The scene's or the prefab's file."],
    additive: Annotated[bool, "Keep the other scenes open."] = False,
) -> Any:
    """Work in this scene or prefab for the rest of the batch. Earlier changes are kept."""
    scene = transaction.targets.scene(path)
    transaction.targets.open(scene.path, additive=additive)
    return identity(asset_at(transaction, scene.path))


@command("scene set_active")
def set_active(transaction: Transaction, path: Annotated[str, SCENE_FILE]) -> Any:
    """Choose the scene that gets new objects for the rest of the batch."""
    scene = transaction.targets.scene(path)
    transaction.targets.activate(scene.path)
    return identity(asset_at(transaction, scene.path))


@command("scene save")
def save(transaction: Transaction, path: Annotated[str | None, SCENE_FILE] = None) -> Any:
    """Accepted for batches that also run live. The files are saved when the call ends."""
    return identity(asset_at(transaction, transaction.targets.scene(path).path))


@command("editor save_all")
def save_all(transaction: Transaction) -> Any:
    """List the changed scenes, which are saved when the call or batch ends."""
    changed = sorted(transaction.changed_paths())
    scenes = (path for path in changed if is_scene(path))
    return [{"path": path} for path in scenes if transaction.is_folder(path) is False]


@command("scene list_open")
def list_open(transaction: Transaction) -> Any:
    """List the scenes that commands work in."""
    return [
        {
            "name": PurePosixPath(scene.path).stem,
            "path": scene.path,
            "isLoaded": True,
            "isDirty": False,
            "isActive": index == 0,
            "rootCount": len(scene.roots),
        }
        for index, scene in enumerate(transaction.targets.open_scenes())
    ]


@command("scene get_hierarchy")
def get_hierarchy(
    transaction: Transaction, path: Annotated[str | None, "Any scene or prefab."] = None
) -> Any:
    """Give a scene's whole tree, with prefab instances expanded."""
    scene = transaction.targets.scene(path)
    return {
        "sceneName": PurePosixPath(scene.path).stem,
        "scenePath": scene.path,
        "isDirty": False,
        "isActive": path is None or transaction.targets.is_active(scene.path),
        "roots": [_node(root, "", 1) for root in scene.roots],
    }


def _node(node: GameObject, above: str, depth: int) -> dict[str, Any]:
    if depth > MAX_DEPTH:
        fix = "Use `gameobject find`, or open the Editor."
        raise Refused(
            f"{node.scene.path} is nested over {MAX_DEPTH} objects deep.", fix=fix, code="too_deep"
        )
    path = f"{above}/{node.name}"
    shown = {
        "name": node.name,
        "instanceId": node.handle,
        "hierarchyPath": path,
        "activeSelf": node.active,
        "components": [component.type for component in node.components],
        "children": [_node(child, path, depth + 1) for child in node.children],
    }
    if instance := node.prefab_instance:
        source = instance.source_path or f"guid:{instance.source.guid}"
        is_plain = instance.unexpanded in (None, "model")
        shown["prefab"] = (
            source if is_plain else f"{source} ({(instance.unexpanded or '').replace('_', ' ')})"
        )
    if node.unexpanded:
        shown["unexpanded"] = True
    return shown
