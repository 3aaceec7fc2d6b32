"""gameobject and prefab commands."""

from .. import geometry, references, scene_files
from ..basics import Invalid, Missing
from ..catalog import command
from ..references import game_object, identity
from ..world import Scene


def _make(editor, name, primitive, parent):
    world = editor.world
    item = world.new_object(parent.scene if parent else world.active, parent, name, primitive)
    world.attach(item)
    if parent:
        world.set_pose(item, geometry.relative(parent.world_pose(), geometry.ORIGIN))
    return item


def _edited(editor, item):
    editor.world.mark_dirty(item)
    return identity(editor, item)


def _pose(position, rotation, scale):
    for name, numbers in (("position", position), ("rotation", rotation), ("scale", scale)):
        if numbers is not None and len(numbers) != 3:
            raise Invalid(f"'{name}' must have exactly 3 components, not {len(numbers)}.")
    position, scale = (
        numbers and [geometry.single(number) for number in numbers] for numbers in (position, scale)
    )
    return position, rotation and geometry.from_euler(rotation), scale


@command("gameobject create", "create_gameobject", "additive", "name primitive parent:ref")
def create(editor, name, primitive, parent):
    """Create a GameObject, empty or a primitive shape."""
    return _edited(editor, _make(editor, name, primitive, parent and game_object(editor, parent)))


@command(
    "gameobject create_many",
    "create_gameobjects",
    "additive",
    "name primitive parent:ref count:int=1 "
    "positions:float[][] rotations:float[][] scales:float[][]",
)
def create_many(editor, name, primitive, parent, count, positions, rotations, scales):
    """Create a number of GameObjects in one go."""
    columns = (positions, rotations, scales)
    if count < 1 or any(column is not None and len(column) != count for column in columns):
        raise Invalid(f"count must be positive, and each list of poses must hold {count} entries.")
    poses = [_pose(*(column and column[index] for column in columns)) for index in range(count)]
    parent = parent and game_object(editor, parent)
    made = []
    for number, pose in enumerate(poses, 1):
        item = _make(editor, name, primitive, parent)
        item.name += str(number) if count > 1 else ""
        editor.world.set_pose(item, pose)
        made.append(_edited(editor, item))
    return editor.version.records("gameObjects", made)


@command(
    "gameobject find",
    "find_gameobjects",
    "read",
    "name tag type hierarchy-path include-inactive:bool=true",
)
def find(editor, name, tag, type, hierarchy_path, include_inactive):
    """Search the open scenes for GameObjects by name, tag, component or path."""
    if type and type not in ("Collider", "Renderer"):
        editor.world.type_named(type)
    found = [
        identity(editor, item)
        for item in editor.world.walk()
        if (not name or item.name == name)
        and (not tag or item.tag == tag)
        and (not type or any(part.is_a(type) for part in item.components))
        and (not hierarchy_path or item.path == "/" + hierarchy_path.lstrip("/"))
        and (include_inactive or item.active_in_hierarchy())
    ]
    return editor.version.records("gameObjects", found)


@command(
    "gameobject set_transform",
    "set_transform",
    "idempotent",
    "target:ref! position:float[] rotation:float[] scale:float[]",
)
def set_transform(editor, target, position, rotation, scale):
    """Move, rotate or scale a GameObject in local space."""
    item = game_object(editor, target)
    editor.world.set_pose(item, _pose(position, rotation, scale))
    return _edited(editor, item)


@command(
    "gameobject set_parent",
    "set_parent",
    "additive",
    "target:ref! parent:ref world-position-stays:bool=true",
)
def set_parent(editor, target, parent, world_position_stays):
    """Put a GameObject under another, or at the top of its scene."""
    item = game_object(editor, target)
    parent = ancestor = game_object(editor, parent) if parent else None
    while ancestor:
        if ancestor is item:
            raise Invalid("An object cannot be put under itself or its own descendant.")
        ancestor = ancestor.parent
    editor.world.reparent(item, parent, keep_world_pose=world_position_stays)
    return _edited(editor, item)


def _change(editor, target, **attributes):
    item = game_object(editor, target)
    editor.world.change(item, **attributes)
    return _edited(editor, item)


@command("gameobject set_active", "set_active", "idempotent", "target:ref! active:bool!")
def set_active(editor, target, active):
    """Activate or deactivate a GameObject."""
    return _change(editor, target, active=active)


@command("gameobject set_tag", "set_tag", "idempotent", "target:ref! tag!")
def set_tag(editor, target, tag):
    """Give a GameObject one of the project's tags."""
    if tag not in editor.world.tags:
        raise Invalid(f"The tag '{tag}' is not defined.")
    return _change(editor, target, tag=tag)


@command("gameobject set_layer", "set_layer", "idempotent", "target:ref! layer!")
def set_layer(editor, target, layer):
    """Put a GameObject on a layer, given by name or number."""
    numbers = {name: index for index, name in editor.world.layers.items()} | {
        str(index): index for index in range(32)
    }
    if layer not in numbers:
        raise Invalid(f"The layer '{layer}' is not defined.")
    return _change(editor, target, layer=numbers[layer])


@command("gameobject rename", "rename_gameobject", "additive", "target:ref! name!")
def rename(editor, target, name):
    """Rename a GameObject."""
    return _change(editor, target, name=name)


@command("gameobject delete", "delete_gameobject", "destructive", "target:ref!")
def delete(editor, target):
    """Delete a GameObject and its children."""
    item = game_object(editor, target)
    editor.world.detach(item)
    return _edited(editor, item)


@command("prefab create", "create_prefab", "destructive", "source:ref! path!", batch="loose")
def create_prefab(editor, source, path):
    """Save a GameObject as a prefab, replacing any file at that path."""
    item = game_object(editor, source)
    asset = editor.assets.replace(
        editor.assets.confine(path.removesuffix(".prefab") + ".prefab"), ""
    )
    contents = asset.contents = Scene(asset.path, asset)
    contents.children = [editor.world.clone(item, contents, None)]
    contents.children[0].name = asset.name
    scene_files.save(editor, contents)
    editor.world.change(item, prefab=asset.path)
    return identity(editor, asset)


@command("prefab instantiate", "instantiate_prefab", "additive", "prefab:ref! scene-path name")
def instantiate_prefab(editor, prefab, scene_path, name):
    """Place an instance of a prefab in an open scene."""
    world = editor.world
    asset = references.resolve(editor, prefab)
    if not asset.path.endswith(".prefab"):
        raise Missing(f"'{asset.path}' is not a prefab asset.")
    item = world.clone(world.prefab_root(asset), world.open_scene_at(scene_path), None)
    item.name, item.prefab = name or asset.name, asset.path
    world.attach(item)
    return _edited(editor, item)


class Selection:
    items = ()


@command("gameobject get_selection", "get_selection", "read")
def get_selection(editor):
    """List the selected objects."""
    selected = [identity(editor, item) for item in editor.own(Selection).items]
    return {"count": len(selected), "active": next(iter(selected), None), "objects": selected}


@command("gameobject set_selection", "set_selection", "idempotent", "instance-ids:id[] paths:str[]")
def set_selection(editor, instance_ids, paths):
    """Replace the selection."""
    wanted = {number: editor.world.by_id.get(number) for number in instance_ids or ()}
    wanted |= {path: editor.assets.at(path) for path in paths or ()}
    editor.own(Selection).items = [item for item in wanted.values() if item]
    unresolved = [str(key) for key, item in wanted.items() if item is None]
    return {**get_selection(editor), "unresolved": unresolved}
