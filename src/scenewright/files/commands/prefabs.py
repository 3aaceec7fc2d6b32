"""Making prefabs and variants, placing them, and applying, reverting and unpacking instances."""

from pathlib import PurePosixPath
from typing import Annotated, Any

from scenewright.core.errors import Refused, bad_argument
from scenewright.core.operation import Target
from scenewright.core.text import some
from scenewright.files.commands import gameobjects
from scenewright.files.commands.deletes import require_unneeded
from scenewright.files.commands.overwriting import overwriting
from scenewright.files.commands.registry import BreakReferences, command
from scenewright.files.editing import hierarchy
from scenewright.files.editing.file_editor import needs_editor, require_modern_project
from scenewright.files.editing.prefabs import overrides
from scenewright.files.editing.prefabs.choice import choose
from scenewright.files.editing.prefabs.create import create_prefab, ids_to_change
from scenewright.files.editing.prefabs.differences import differences
from scenewright.files.editing.prefabs.sources import holds, prefab_of, root_of, source_path
from scenewright.files.editing.prefabs.unpack import unpack as unpack_instance
from scenewright.files.editing.scalars import checked_text
from scenewright.files.editing.transaction import Transaction
from scenewright.files.refactor.following_file import renumber
from scenewright.project.model.assets import asset_at, identity, main_object
from scenewright.project.model.graph import Component, GameObject, Object
from scenewright.project.store.asset_paths import asset_path
from scenewright.recipes.parameters import Index, Instance, OnlyChild, OnlyComponent, OnlyField
from scenewright.unity.file_kinds import is_prefab
from scenewright.unity_yaml.document import new_file

Overwrite = Annotated[bool, "Replace the file if it exists."]
SameAsOverwrite = Annotated[bool, "The same as overwrite."]


@command("prefab instantiate")
def instantiate(
    transaction: Transaction,
    prefab: Annotated[Target, "A prefab or a model."],
    scene_path: Annotated[str | None, "The scene that gets it."] = None,
    name: Annotated[str | None, "By default the prefab's."] = None,
    parent: Target = None,
    position: gameobjects.Position = None,
    rotation: gameobjects.Rotation = None,
    scale: gameobjects.Scale = None,
    index: Index = None,
) -> Any:
    """Place an instance of a prefab or a model. Its pose is relative to its parent.

    Notes:
        What the pose leaves out comes from the prefab, and a UI prefab's position is measured from
        its anchors. On the files, a model needs the ids of its root, which its `.meta` or another
        instance must show. In an Editor, the parent must be an object of a scene.
    """
    path = source_path(transaction, prefab)
    scene, above = gameobjects.home(transaction, parent, scene_path)
    if parent is not None and scene_path and transaction.targets.scene(scene_path) is not scene:
        message = f"The parent is in {scene.path}, not in {scene_path}."
        raise Refused(message, fix="Leave out scene-path.", code="wrong_scene")
    _require_no_cycle(transaction, path, scene.path)
    pose = gameobjects.checked_pose(position, rotation, scale)
    root, name = root_of(transaction, path), checked_text(name or PurePosixPath(path).stem)
    node = hierarchy.instantiate(transaction.edit(scene), root, name, above)
    gameobjects.move_new_instance(transaction, node, *pose)
    gameobjects.move_to_index(transaction, node, index)
    return identity(node)


@command("prefab create")
def create(
    transaction: Transaction,
    source: Annotated[Target, "The object to save."],
    path: Annotated[str, "Where the prefab goes."],
    overwrite: Overwrite = False,
    confirm: SameAsOverwrite = False,
) -> Any:
    """Save an object as a prefab, of which it becomes an instance. An instance gives a variant.

    Notes:
        Instances below the source become nested prefabs. With `overwrite`, objects of the same name
        keep their ids, so other instances keep their overrides.
    """
    node = transaction.targets.game_object(source)
    path = _new_path(transaction, path, overwrite or confirm)
    hierarchy.require_not_prefab_root(node, "Use `prefab create_variant` or `asset copy`.")
    if hierarchy.is_inside_instance(node):
        message = f"{node.path} is part of a prefab instance, which Unity cannot save in part."
        fix = "Use `prefab unpack` on the instance first."
        raise bad_argument(message, fix)
    if node.scene.path == path:
        raise _cycle(path, path)
    require_no_cycle_below(transaction, node, path)
    with overwriting(transaction, path):
        (instance_id,) = transaction.editor_for(node.scene).new_ids(1)
        node = renumber(transaction, node, ids_to_change(transaction, node, path, instance_id))
        outside = create_prefab(transaction, node, path, instance_id)
    if outside:
        transaction.note(
            f"References that lead out of the prefab are null in it: {outside}. "
            "This instance keeps them as overrides."
        )
    return identity(asset_at(transaction, path))


@command("prefab create_variant")
def create_variant(
    transaction: Transaction,
    base: Annotated[Target, "A prefab or a model."],
    path: Annotated[str, "The new .prefab file."],
    overwrite: Overwrite = False,
    confirm: SameAsOverwrite = False,
) -> Any:
    """Make a prefab that follows another, except where it is changed."""
    source = source_path(transaction, base)
    path = _new_path(transaction, path, overwrite or confirm)
    _require_no_cycle(transaction, source, path)
    root = root_of(transaction, source)
    former = main_object(transaction, path)
    # Made again from the same base, it keeps the ids that its instances know.
    kept = former.instance.document.id if former and former.instance else None
    with overwriting(transaction, path):
        transaction.add(path, new_file(()))
        editor = transaction.edit(transaction.scene(path))
        hierarchy.instantiate(editor, root, checked_text(PurePosixPath(path).stem), None, kept)
    return identity(asset_at(transaction, path))


@command("prefab list_overrides")
def list_overrides(transaction: Transaction, instance: Target) -> Any:
    """List how an instance differs from its prefab, apart from its name and place.

    Notes:
        A row is `changed`, `added` or `removed`. The files also list values for objects that are
        `hidden` in a model, and `unused` ones for objects that are gone. Only reverting the whole
        instance drops those two.
    """
    return list(differences(_instance_root(transaction, instance)))


@command("prefab apply_overrides")
def apply_overrides(
    transaction: Transaction,
    instance: Instance,
    component: OnlyComponent = None,
    field: OnlyField = None,
    child: OnlyChild = None,
    break_references: BreakReferences = False,
) -> Any:
    """Save an instance's changes in its prefab: all but its name and place, or only one.

    Notes:
        For a variant's instance, the changes go into the variant. References to objects outside the
        instance stay overrides, and are listed. An added object keeps its id, unless that would
        clash in a copied prefab. It then gets a new one, and every file that names it follows.

        To name one change, here or in `revert_overrides`, give the object that has it as
        `instance`. `field` alone is a field of the GameObject, and `component` alone is all of its
        changes, or that it was added or removed. On the files, a row's `id` from `list_overrides`
        tells namesakes apart. A change that is not there fails the call. An array's length stands
        for the whole array, and a reference to an added object can be applied only after that
        object. In an Editor, the instance must be in a scene.

        The files refuse a model, a prefab from before Unity 2018.3, and an instance that removes or
        adds to a part of a nested model. Overrides of objects and fields that no longer exist are
        dropped, unless the field may have just been renamed.
    """
    root = _instance_root(transaction, instance)
    prefab = prefab_of(root)
    transaction.settle(root.scene.path)
    choice = choose(transaction.targets.object(instance), component, field, child, applies=True)
    for part in overrides.added_parts(root, choice):
        if isinstance(part, GameObject):
            require_no_cycle_below(transaction, part, prefab.path)
    if not break_references:
        _require_unused(transaction, overrides.removed_parts(root, prefab, choice))
    ids = overrides.ids_to_change(transaction, root, prefab, choice)
    root = renumber(transaction, root, ids)
    if choice:
        choice = choice._replace(added={ids.get(id, id) for id in choice.added})
    if kept := overrides.apply_overrides(transaction, root, prefab_of(root), choice):
        transaction.note(f"The prefab cannot hold these, so they stay overrides: {some(kept)}.")
    return identity(asset_at(transaction, prefab.path))


@command("prefab revert_overrides")
def revert_overrides(
    transaction: Transaction,
    instance: Instance,
    component: OnlyComponent = None,
    field: OnlyField = None,
    child: OnlyChild = None,
    break_references: BreakReferences = False,
) -> Any:
    """Drop an instance's changes and additions: all but its name and place, or only one."""
    root = _instance_root(transaction, instance)
    choice = choose(transaction.targets.object(instance), component, field, child, applies=False)
    going = overrides.added_parts(root, choice)
    components = [part for part in going if isinstance(part, Component)]
    if choice and components:
        require_unneeded(components[0], components)
    if not break_references:
        _require_unused(transaction, going)
    return identity(overrides.revert_overrides(transaction, root, choice))


@command("prefab unpack")
def unpack(
    transaction: Transaction,
    instance: Target,
    completely: Annotated[bool, "Also the prefabs that are nested in it."] = False,
) -> Any:
    """Turn an instance into plain objects. References to them hold.

    Notes:
        Nested prefabs stay instances, and a variant's instance becomes one of its base, unless it
        is unpacked completely. The files refuse a model, a prefab from before Unity 2018.3, and an
        instance that overrides or refers to a part of a nested model. Overrides of objects and
        fields that no longer exist are dropped, unless the field may have just been renamed.
    """
    root = _instance_root(transaction, instance)
    return identity(unpack_instance(transaction, root, completely=completely))


@command("prefab save_contents")
def save_contents(
    transaction: Transaction,
    prefab: Annotated[Target, "The prefab's file."],
    rename_child: Annotated[str | None, "The child that gets `new-name`."] = None,
    new_name: Annotated[str | None, "The child's new name."] = None,
    set_active_child: Annotated[str | None, "The child that gets `active`."] = None,
    active: Annotated[bool, "True for on, and false for off."] = True,
) -> Any:
    """Rename a prefab's child, or switch it on or off. It is named by its path below the root."""
    path = source_path(transaction, prefab)
    if not is_prefab(path):
        raise needs_editor(f"{path} is a model, whose objects come from its importer.")
    if bool(rename_child) != bool(new_name):
        message = "'rename-child' and 'new-name' go together."
        raise bad_argument(message, "Give both.")
    if rename_child and new_name:
        gameobjects.rename(transaction, f"{path}:{rename_child}", new_name)
    if set_active_child:
        gameobjects.set_active(transaction, f"{path}:{set_active_child}", active)
    return identity(asset_at(transaction, path))


def _new_path(transaction: Transaction, given: str, overwrite: bool) -> str:
    require_modern_project(transaction.version)
    path = asset_path(transaction, given, ".prefab")
    if transaction.is_folder(path) is not None and not overwrite:
        fix = "Pass overwrite=true to replace it."
        raise Refused(f"{path} already exists.", fix=fix, code="already_exists")
    return path


def _require_unused(transaction: Transaction, parts: list[Object]) -> None:
    for part in parts:
        transaction.allow_removal(part, break_references=False)


def _require_no_cycle(transaction: Transaction, source: str, holder: str) -> None:
    if holds(transaction, source, holder):
        raise _cycle(source, holder)


def require_no_cycle_below(transaction: Transaction, top: GameObject, holder: str) -> None:
    for node in top.walk():
        if node.instance and node.instance.root is node and node.instance.source_path:
            _require_no_cycle(transaction, node.instance.source_path, holder)


def _cycle(source: str, holder: str) -> Refused:
    return Refused(
        f"{source} is or holds {holder}, so this would make a prefab cycle.",
        fix="Choose another scene or prefab. `prefab apply_overrides` updates an instance's own.",
        code="prefab_cycle",
    )


def _instance_root(transaction: Transaction, given: Any) -> GameObject:
    """As in the Editor, any part of an instance stands for the whole."""
    node = transaction.targets.game_object(given)
    if node.instance is None or node.instance.root is None:
        fix = "`hierarchy` shows which objects are."
        if node.parent and node.parent.instance:
            fix = f"It is added to one: name {node.parent.path}, and pass child={node.name!r}."
        raise Refused(f"{node.path} is not a prefab instance.", fix=fix, code="wrong_type")
    return node.instance.root
