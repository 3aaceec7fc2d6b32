"""Creating, finding and changing GameObjects."""

from typing import Annotated, Any, Literal

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused, bad_argument
from scenewright.core.locator import Locator
from scenewright.core.operation import Target
from scenewright.core.unread import not_searched
from scenewright.files.commands.registry import command
from scenewright.files.editing import hierarchy
from scenewright.files.editing.file_editor import needs_editor
from scenewright.files.editing.initial_values import default_material
from scenewright.files.editing.project_settings import layer_index
from scenewright.files.editing.scalars import checked_text, same_number
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import identity
from scenewright.project.model.classes import is_a
from scenewright.project.model.graph import RECT_TRANSFORM, GameObject, Scene
from scenewright.project.model.pose import pose_of, poses_above
from scenewright.project.model.saved_forms import float_text
from scenewright.project.store import settings
from scenewright.recipes.object_commands import DUPLICATE, SET_SIBLING_INDEX, SET_STATIC
from scenewright.recipes.parameters import Index
from scenewright.unity import builtin_assets
from scenewright.unity.geometry import Pose, Vector, from_euler, reparented
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import clone
from scenewright.unity_yaml.fields import FileRef

Primitive = Literal["cube", "sphere", "capsule", "cylinder", "plane", "quad"]
Triples = list[list[float]] | None
Position = Annotated[list[float] | None, "Local [x, y, z]."]
Rotation = Annotated[list[float] | None, "Local Euler degrees."]
Scale = Annotated[list[float] | None, "Local [x, y, z]."]

MAX_COUNT = 10_000
_ALL_FLAGS = (1 << 31) - 1
_PRIMITIVES = {
    "cube": (10202, "BoxCollider"),
    "sphere": (10207, "SphereCollider"),
    "capsule": (10208, "CapsuleCollider"),
    "cylinder": (10206, "CapsuleCollider"),
    "plane": (10209, "MeshCollider"),
    "quad": (10210, "MeshCollider"),
}


def _parts(transaction: Transaction, primitive: str | None) -> list[hierarchy.Part]:
    if primitive is None:
        return []
    id, collider = _PRIMITIVES[primitive]
    mesh = {"m_Mesh": FileRef(id, builtin_assets.DEFAULT_RESOURCES).written()}
    shape = {"MeshCollider": clone(mesh), "CapsuleCollider": {"m_Height": "2"}}.get(collider, {})
    return [
        ("MeshFilter", mesh),
        ("MeshRenderer", {"m_Materials": [default_material(transaction).written()]}),
        (collider, shape),
    ]


def home(
    transaction: Transaction, parent: Any, scene_path: str | None = None
) -> tuple[Scene, GameObject | None]:
    """Where a new object goes. A prefab has one root, so there it goes under that."""
    if parent is not None:
        node = transaction.targets.game_object(parent)
        return node.scene, node
    scene = transaction.targets.scene(scene_path)
    if scene.is_prefab and not scene.roots:
        raise needs_editor(f"{scene.path} has no root object.")
    return scene, scene.roots[0] if scene.is_prefab else None


def _spawn(transaction: Transaction, name: str, primitive: str | None, parent: Any) -> GameObject:
    scene, above = home(transaction, parent)
    name, parts = checked_text(name), _parts(transaction, primitive)
    node = hierarchy.create(transaction.edit(scene), name, above, parts)
    poses = poses_above(above) if parent is not None else None
    if poses:  # As in the Editor, it starts at the world's origin.
        _set_pose(transaction, node, reparented(Pose(), [], poses))
    return node


def _default_name(primitive: str | None) -> str:
    return primitive.title() if primitive else "New Game Object"


@command("gameobject create")
def create(
    transaction: Transaction,
    name: Annotated[str | None, "The new object's name."] = None,
    primitive: Annotated[Primitive | None, "Without one, it is empty."] = None,
    parent: Annotated[Target, "By default it is at the top."] = None,
    position: Position = None,
    rotation: Rotation = None,
    scale: Scale = None,
    index: Index = None,
) -> Any:
    """Make an empty GameObject or a primitive."""
    pose = checked_pose(position, rotation, scale)
    node = _spawn(transaction, name or _default_name(primitive), primitive, parent)
    move(transaction, node, *pose)
    move_to_index(transaction, node, index)
    return identity(node)


@command("gameobject create_many")
def create_many(
    transaction: Transaction,
    name: Annotated[str | None, "Each gets a number after it."] = None,
    primitive: Annotated[Primitive | None, "The shape of each; by default they are empty."] = None,
    parent: Target = None,
    count: Annotated[int, "How many to make.", range(1, MAX_COUNT + 1)] = 1,
    positions: Annotated[Triples, "One [x, y, z] for each object."] = None,
    rotations: Annotated[Triples, "Euler degrees for each object."] = None,
    scales: Annotated[Triples, "One [x, y, z] for each object."] = None,
) -> Any:
    """Make several numbered objects, each with its own local position, rotation and scale."""
    columns = {"positions": positions, "rotations": rotations, "scales": scales}
    for key, column in columns.items():
        if column is not None and len(column) != count:
            message = f"'{key}' has {len(column)} entries, but count is {count}."
            raise bad_argument(message, "Give one [x, y, z] for each object.")
    rows = []
    for at in range(count):
        rows.append(
            [_triple(key, column[at] if column else None) for key, column in columns.items()]
        )
    name = name or _default_name(primitive)
    parent = parent and transaction.targets.game_object(parent).handle
    nodes = [
        _spawn(transaction, f"{name}{at + 1}" if count > 1 else name, primitive, parent)
        for at in range(count)
    ]
    for node, row in zip(nodes, rows, strict=True):
        move(transaction, node, *row)
    return [identity(node) for node in nodes]


@command(DUPLICATE)
def duplicate(transaction: Transaction, target: Any, name: str) -> Any:
    node = transaction.targets.game_object(target)
    hierarchy.require_not_prefab_root(node, "Use `asset copy`.")
    require_whole(node)
    if node.parent_id in node.scene.hidden:
        raise needs_editor(
            f"{node.path} hangs on a part of a model, where the files cannot place a copy."
        )
    return identity(hierarchy.duplicate(transaction.edit(node.scene), node, checked_text(name)))


def require_whole(node: GameObject) -> None:
    if hierarchy.is_inside_instance(node):
        raise needs_editor(
            f"{node.path} is part of a prefab instance, which the files copy only whole."
        )


@command(SET_SIBLING_INDEX)
def set_sibling_index(transaction: Transaction, target: Any, index: int) -> Any:
    """Serve `gameobject set_sibling_index` on the files.

    Notes:
        In a prefab instance only the added children can move, and before Unity 2021 they stay after
        the prefab's own. The files refuse an index among the children of a model, which they cannot
        count.
    """
    node = transaction.targets.game_object(target)
    move_to_index(transaction, node, index)
    return identity(node)


def move_to_index(transaction: Transaction, node: GameObject, index: int | None) -> None:
    if index is None:
        return
    index = hierarchy.checked_index(transaction.editor_for(node.scene), node, index)
    if node.siblings[index] is not node:
        hierarchy.set_index(transaction.edit(node.scene), node, index)


@command("gameobject find")
def find(
    transaction: Transaction,
    name: Annotated[str | None, "The object's whole name."] = None,
    tag: Annotated[str | None, "A tag that it has."] = None,
    type: Annotated[str | None, "Has this component."] = None,
    hierarchy_path: Annotated[str | None, "Such as /Level/Door."] = None,
    include_inactive: Annotated[bool, "Also list objects that are switched off."] = True,
) -> Any:
    """List the objects that match every filter. Name and path match exactly."""
    found: list[GameObject] = []
    for scene in transaction.targets.open_scenes():
        found += _candidates(scene, name, hierarchy_path)
    sought = Locator("/" + hierarchy_path.removeprefix("/") if hierarchy_path else "*")
    for line in not_searched(sorted(set(transaction.targets.unread_prefabs(sought)))):
        transaction.note(line)
    return [
        identity(node)
        for node in found
        if (not name or node.name == name)
        and (not tag or (node.peek("m_TagString") or "Untagged") == tag)
        and (not type or any(is_a(part, type) for part in node.components))
        and (include_inactive or all(above.active for above in node.lineage()))
    ]


def _candidates(scene: Scene, name: str | None, path: str | None) -> list[GameObject]:
    """The objects at a path or of a name, in the order of the Hierarchy window."""
    if path:
        chosen = set(scene.at("/" + path.removeprefix("/")))
    elif name:
        chosen = set(scene.by_name.get(name, ()))
    else:
        return list(scene.walk())
    return [node for node in scene.walk() if node in chosen] if len(chosen) > 1 else list(chosen)


@command("gameobject set_transform")
def set_transform(
    transaction: Transaction,
    target: Target,
    position: Position = None,
    rotation: Rotation = None,
    scale: Scale = None,
) -> Any:
    """Set an object's local position, rotation or scale.

    Notes:
        On the files, a RectTransform is placed by its field `m_AnchoredPosition` instead.
    """
    node = transaction.targets.game_object(target)
    move(transaction, node, *checked_pose(position, rotation, scale))
    return identity(node)


def checked_pose(
    position: Position, rotation: Rotation, scale: Scale
) -> tuple[Vector | None, Vector | None, Vector | None]:
    return _triple("position", position), _triple("rotation", rotation), _triple("scale", scale)


def _triple(name: str, given: list[float] | None) -> Vector | None:
    if given is not None and len(given) != 3:
        raise bad_argument(f"'{name}' needs 3 numbers, not {len(given)}.", "Give [x, y, z].")
    return None if given is None else tuple(given)


def move(
    transaction: Transaction,
    node: GameObject,
    position: Vector | None,
    euler: Vector | None,
    scale: Vector | None,
) -> None:
    if position and hierarchy.transform_of(node).class_id == RECT_TRANSFORM:
        fix = "Set its m_AnchoredPosition with `component set_field`, or open the Editor."
        raise Refused(
            f"{node.path} has a RectTransform, whose position follows from its anchors.",
            fix=fix,
            code="needs_editor",
        )
    vectors = {
        "m_LocalPosition": position,
        "m_LocalRotation": euler and from_euler(euler),
        "m_LocalScale": scale,
    }
    for key, vector in (vectors | {"m_LocalEulerAnglesHint": euler}).items():
        if vector:
            _set_vector(transaction, node, key, vector)


def move_new_instance(
    transaction: Transaction,
    root: GameObject,
    position: Vector | None,
    euler: Vector | None,
    scale: Vector | None,
) -> None:
    """As `move`, but a UI prefab's x and y are measured from its anchors, as in `ui create`."""
    if position and hierarchy.transform_of(root).class_id == RECT_TRANSFORM:
        _set_vector(transaction, root, "m_AnchoredPosition", position[:2])
        _set_vector(transaction, root, "m_LocalPosition", (0, 0, position[2]))
        position = None
    move(transaction, root, position, euler, scale)


def _set_pose(transaction: Transaction, node: GameObject, pose: Pose) -> None:
    for key, vector in zip(
        ("m_LocalPosition", "m_LocalRotation", "m_LocalScale"), pose, strict=True
    ):
        _set_vector(transaction, node, key, vector)


def _set_vector(transaction: Transaction, node: GameObject, key: str, vector: Vector) -> None:
    transform = hierarchy.transform_of(node)
    stored = transform.fields.get(key)
    if transform.document and not isinstance(stored, dict):  # Old files have no Euler hint.
        return
    texts = {
        axis: same_number(f.mapping(stored).get(axis), float_text(part))
        for axis, part in zip("xyzw", vector, strict=False)
    }
    for axis, text in texts.items():
        if text != f.mapping(stored).get(axis):
            transaction.edit(node.scene).set(transform, (key, axis), text)


@command("gameobject set_parent")
def set_parent(
    transaction: Transaction,
    target: Target,
    parent: Target = None,
    world_position_stays: Annotated[bool, "False keeps its local pose instead."] = True,
    index: Index = None,
) -> Any:
    """Move an object under another, or with no parent to the top.

    Notes:
        An inner part of a prefab instance cannot be moved or duplicated. Keeping a world pose that
        depends on UI layout or a model needs an Editor.
    """
    node = transaction.targets.game_object(target)
    _reparent(transaction, node, parent_in(transaction, node.scene, parent), world_position_stays)
    move_to_index(transaction, node, index)
    return identity(node)


def _reparent(
    transaction: Transaction, node: GameObject, above: GameObject | None, keeps_pose: bool
) -> None:
    if above and above.scene.path != node.scene.path:
        raise needs_editor(f"{above.path} is in another file than {node.path}.")
    if above and node in above.lineage():
        raise bad_argument(
            f"{above.path} is {node.path} or lies below it.", "Choose another parent."
        )
    if above is node.parent and (
        hierarchy.is_inside_instance(node) or node.parent_id not in node.scene.hidden
    ):
        return
    if hierarchy.is_inside_instance(node):
        message = f"{node.path} is part of a prefab instance, where Unity cannot move it."
        raise Refused(
            message,
            fix="Move it in its prefab, or use `prefab unpack` on the instance.",
            code="needs_editor",
        )
    pose = _kept_pose(node, above) if keeps_pose else None
    editor = transaction.edit(node.scene)
    hierarchy.unplace(editor, node)
    hierarchy.place(editor, node, above)
    if pose:
        _set_pose(transaction, node, pose)


def parent_in(transaction: Transaction, scene: Scene, given: Any) -> GameObject | None:
    """The parent that a caller names, which is looked for first in `scene`."""
    if given is None:
        return home(transaction, None, scene.path)[1] if scene.is_prefab else None
    found = transaction.targets.find(given, within=scene)
    return found if isinstance(found, GameObject) else transaction.targets.game_object(given)


def _kept_pose(node: GameObject, parent: GameObject | None) -> Pose | None:
    """The local pose under a new parent that keeps the world's. None if it stays as it is."""
    pose = pose_of(node)
    old, new = poses_above(node.parent, parent), poses_above(parent, node.parent)
    parents = (hierarchy.transform_of(above) for above in (node.parent, parent) if above)
    is_laid_out = pose is None and any(
        transform.class_id == RECT_TRANSFORM for transform in parents
    )
    is_unmoved = old is not None and new is not None and all(step == Pose() for step in old + new)
    if is_unmoved and not is_laid_out:
        return None
    if pose is None or old is None or new is None:
        message = f"The world position of {node.path} depends on UI layout or on a model."
        raise Refused(
            message, fix="Pass world-position-stays=false, or open the Editor.", code="needs_editor"
        )
    return reparented(pose, old, new)


def _set_value(transaction: Transaction, node: GameObject, key: str, value: str) -> Any:
    if node.peek(key) != value and not (key == "m_IsActive" and value == "1" and node.active):
        transaction.edit(node.scene).set(node, (key,), value)
    return identity(node)


@command("gameobject set_active")
def set_active(
    transaction: Transaction,
    target: Target,
    active: Annotated[bool, "True for on, and false for off."],
) -> Any:
    """Switch an object on or off."""
    return _set_value(
        transaction, transaction.targets.game_object(target), "m_IsActive", str(int(active))
    )


@command(SET_STATIC)
def set_static(transaction: Transaction, target: Any, static: bool) -> Any:
    return _set_value(
        transaction,
        transaction.targets.game_object(target),
        "m_StaticEditorFlags",
        str(_ALL_FLAGS if static else 0),
    )


@command("gameobject set_tag")
def set_tag(
    transaction: Transaction, target: Target, tag: Annotated[str, "The tag's name."]
) -> Any:
    """Give an object one of the project's tags."""
    if tag not in (tags := settings.tags(transaction)):
        fix = f"{did_you_mean(tag, tags)}`settings.tags_layers set` adds a tag."
        raise bad_argument(f"The project has no tag {tag!r}.", fix)
    return _set_value(
        transaction, transaction.targets.game_object(target), "m_TagString", checked_text(tag)
    )


@command("gameobject set_layer")
def set_layer(
    transaction: Transaction, target: Target, layer: Annotated[str, "The layer's name or index."]
) -> Any:
    """Put an object on a layer, given by name or as 0 to 31."""
    index = layer_index(transaction, layer)
    return _set_value(transaction, transaction.targets.game_object(target), "m_Layer", str(index))


@command("gameobject rename")
def rename(transaction: Transaction, target: Target, name: Annotated[str, "The new name."]) -> Any:
    """Give an object a new name."""
    node = transaction.targets.game_object(target)
    if node.scene.is_prefab and node.parent is None and name != node.name:
        message = f"Unity names the root of {node.scene.path} after the file."
        raise Refused(message, fix="Use `asset rename`.", code="prefab_root")
    return _set_value(transaction, node, "m_Name", checked_text(name))
