"""scene commands."""

from .. import scene_files
from ..basics import Invalid, Missing, Thrown
from ..catalog import command
from ..references import identity
from ..world import Scene

DEFAULT_OBJECTS = (
    {
        "name": "Main Camera",
        "tag": "MainCamera",
        "position": [0, 1, -10],
        "components": ["Camera", "AudioListener"],
    },
    {"name": "Directional Light", "rotation": [50, -30, 0], "components": {"Light": {"m_Type": 1}}},
)


def _require_edit_mode(editor):
    if editor.play_mode != "stopped":
        raise Thrown("This cannot be done in Play mode.")


@command(
    "scene create",
    "create_scene",
    "destructive",
    "path! additive:bool template=empty",
    batch="never",
)
def create(editor, path, additive, template):
    """Create a scene, save it and open it."""
    _require_edit_mode(editor)
    if template.lower() not in ("empty", "default"):
        raise Invalid(f"Unknown template '{template}'. Valid: empty, default.")
    world = editor.world
    scene = Scene(world.scene_path(path))
    for description in DEFAULT_OBJECTS if template.lower() == "default" else ():
        world.seed(scene, None, description)
    world.show(scene, additive=additive)
    world.active = scene
    return identity(editor, scene_files.save(editor, scene))


@command("scene open", "open_scene", "destructive", "path! additive:bool", batch="never")
def open_scene(editor, path, additive):
    """Open a scene, in place of the open ones or beside them."""
    _require_edit_mode(editor)
    asset = editor.assets.at(editor.world.scene_path(path))
    if asset is None:
        raise Missing(f"There is no scene at '{path}'.")
    editor.world.load(asset.path, additive=additive)
    return identity(editor, asset)


@command("scene save", "save_scene", "idempotent", "path", batch="loose")
def save(editor, path):
    """Save the active scene, or another open one."""
    _require_edit_mode(editor)
    scene = editor.world.open_scene_at(path)
    if not scene.path:
        raise Thrown("The scene has never been saved, so it has no path.")
    return identity(editor, scene_files.save(editor, scene))


@command("editor save_all", "save_all", "idempotent", batch="loose")
def save_all(editor):
    """Save every open scene that has changes."""
    _require_edit_mode(editor)
    paths = [
        scene_files.save(editor, scene).path
        for scene in editor.world.scenes
        if scene.dirty and scene.path
    ]
    if editor.version.since("1.0"):
        return [{"path": path} for path in paths] or None
    return {"saved": True, "scenes": paths}


@command("scene list_open", "list_open_scenes", "read")
def list_open(editor):
    """List the open scenes and whether they have unsaved changes."""
    scenes = [
        {
            "name": scene.name,
            "path": scene.path,
            "isLoaded": True,
            "isDirty": scene.dirty,
            "isActive": scene is editor.world.active,
            "rootCount": len(scene.children),
        }
        for scene in editor.world.scenes
    ]
    return editor.version.records("scenes", scenes)


@command("scene set_active", "set_active_scene", "idempotent", "path!")
def set_active(editor, path):
    """Choose the open scene that receives new objects."""
    _require_edit_mode(editor)
    if editor.world.open_scene_at(path) is editor.world.active:
        raise Thrown(f"Failed to set '{path}' as the active scene.")
    editor.world.active = editor.world.open_scene_at(path)
    return identity(editor, editor.assets.at(editor.world.active.path))


def _node(item, parent_path):
    path = f"{parent_path}/{item.name}"
    return {
        "name": item.name,
        "instanceId": item.id,
        "hierarchyPath": path,
        "activeSelf": item.active,
        "components": [part.type for part in item.components],
        "children": [_node(child, path) for child in item.children],
    }


@command("scene get_hierarchy", "get_scene_hierarchy", "read", "path")
def get_hierarchy(editor, path):
    """Read the whole tree of objects in an open scene."""
    scene = editor.world.open_scene_at(path)
    return {
        "sceneName": scene.name,
        "scenePath": scene.path,
        "isDirty": scene.dirty,
        "isActive": scene is editor.world.active,
        "roots": [_node(item, "") for item in scene.children],
    }
