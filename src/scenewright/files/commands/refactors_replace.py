"""Replacing an asset or a prefab wherever it is used."""

from collections.abc import Iterator
from typing import Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.errors import Refused, bad_argument
from scenewright.core.operation import Target
from scenewright.core.pace import paced_work
from scenewright.core.text import counted, some
from scenewright.files.commands.registry import command
from scenewright.files.editing.changes import ChangeSet
from scenewright.files.editing.instances import PrefabRoot
from scenewright.files.editing.prefabs.sources import holds, root_of, source_path
from scenewright.files.editing.transaction import Transaction
from scenewright.files.refactor.asset_replacement import AssetReplacement
from scenewright.files.refactor.counterparts import (
    as_asset,
    require_same_kind,
)
from scenewright.files.refactor.following_file import FollowingFile
from scenewright.files.refactor.scope import PathOption, RefactorScope
from scenewright.files.refactor.swap import Swap
from scenewright.project.model.assets import Asset, asset_at, main_object
from scenewright.project.model.graph import RECT_TRANSFORM, GameObject, Instance, Scene
from scenewright.project.store.guids import BARE_GUID
from scenewright.project.usage.file_references import place
from scenewright.project.usage.use import By
from scenewright.unity import builtin_assets
from scenewright.unity.file_kinds import GRAPHS, is_scene_or_prefab
from scenewright.unity_yaml.instances import InstanceDocument

Old = Annotated[Target, "The one to replace. A GUID will do if its file is gone."]

_LISTED = 50


def _lost_guid(transaction: Transaction, given: Any) -> str | None:
    """The GUID that a caller gives, if no asset has it."""
    found = BARE_GUID.fullmatch(given) if isinstance(given, str) else None
    guid = found[1].lower() if found else ""
    is_known = guid in builtin_assets.PACKAGE_ASSETS or transaction.guids.path(guid)
    return guid if guid and not is_known else None


@command("refactor replace_asset", Effect.WRITE)
def replace_asset(
    transaction: Transaction,
    from_: Old,
    to: Annotated[Target, "An asset of the same kind."],
    path: PathOption = None,
) -> Any:
    """Point every reference to an asset at another. Sprites and other parts pair by name.

    Notes:
        Both assets must be of one kind. A part without a counterpart stops it, so replace that
        first, as `--from Assets/Sheet.png:Run`. `stillNaming` lists the files that name the old
        asset in another way. Scenes, and scripts that still exist, are refused.
    """
    new = as_asset(transaction, transaction.targets.in_assets(to))
    if guid := _lost_guid(transaction, from_):
        old = Asset(None, new.ref._replace(guid=guid), new.type)
    else:
        old = as_asset(transaction, transaction.targets.in_assets(from_))
    if old.ref[:2] == new.ref[:2]:
        raise bad_argument("'from' and 'to' are the same asset.", "Name another.")
    require_same_kind(transaction, old, new)
    scope = RefactorScope(transaction, path)
    replacement = AssetReplacement(transaction, scope, old, new)
    # The new asset may be built on the old one, as a variant of a material is.
    own = {old.path, f"{old.path}.meta", new.path, f"{new.path}.meta"}
    visited = scope.naming([old.ref.guid])
    for file in visited:
        if file not in own:
            replacement.visit(file)
        elif file == new.path:
            replacement.left.append(file)
    if old.path and old.ref.id == asset_at(transaction, old.path).ref.id:
        uses = scope.usage.users_of_places({old.path}).found
        files = {use.place.file for use in uses if use.by is not By.FOLDER}
        replacement.left += [file for file in files if file in scope and file not in visited]
    replacement.save()
    left = replacement.left
    if left:
        transaction.note(
            f"A file can still name {old.path or guid} as an instance's source (see `refactor "
            "replace_prefab`), as the new asset, in a list of assets or as text."
        )
    unlisted = max(len(left) - _LISTED, 0)
    return scope.result(
        replacement.places, stillNaming=left[:_LISTED], stillNamingNotListed=unlisted
    )


@command("refactor replace_prefab", Effect.DESTRUCTIVE)
def replace_prefab(
    transaction: Transaction,
    from_: Old,
    to: Annotated[Target, "A prefab or a model."],
    path: PathOption = None,
    confirm: Annotated[bool, "Drop what has no counterpart in the new prefab."] = False,
) -> Any:
    """Make every instance of a prefab an instance of another, with its place and its overrides.

    Notes:
        It also swaps variants and models. Children pair by name and components by class, and
        overrides, additions and references follow them, also in files outside `path` that reach the
        instance through other prefabs. A variant can replace its base. Whatever has no counterpart
        is listed, and needs `confirm`. Its overrides and added components are then dropped,
        references become null, and added children move to the root. A field that holds the prefab
        itself needs `replace_asset`.
    """
    new = source_path(transaction, to)
    guid = _lost_guid(transaction, from_) or transaction.guid_for(source_path(transaction, from_))
    root, tree = root_of(transaction, new), main_object(transaction, new)
    if guid == root.guid:
        raise bad_argument("'from' and 'to' are the same prefab.", "Name another.")
    swap = Swap(transaction, guid, root, tree if isinstance(tree, GameObject) else None)
    scope = RefactorScope(transaction, path, GRAPHS)
    changes = ChangeSet(transaction)
    places = []
    for scene, instance in paced_work(_instances(transaction, scope, guid, new)):
        _require_swappable(transaction, scene, instance, root)
        swap.files[scene.path] = {}
        saved = InstanceDocument(changes.exchange(scene.path).edit(instance.document))
        swap.change_source(instance, saved)
        places.append(place(scene, instance.document.line, instance.root))
    losses = []
    for scene in swap.affected_scenes():
        losses += FollowingFile(changes, scene, swap).losses
    if losses:
        told = f"{new} has no counterpart for {counted(len(losses), 'thing')}: {some(losses, 10)}."
        if not confirm:
            fix = "Give it objects of the same names and components, or pass confirm=true."
            raise Refused(f"Nothing was changed. {told}", fix=fix, code="needs_confirmation")
        transaction.note(told)
    changes.apply()
    return scope.result(places, dropped=losses[:_LISTED])


def _instances(
    transaction: Transaction, scope: RefactorScope, guid: str, new: str
) -> Iterator[tuple[Scene, Instance]]:
    """The instances to swap. The new prefab may be a variant of the old one, or hold it."""
    paths = [path for path in scope.naming([guid]) if is_scene_or_prefab(path)]
    for scene in scope.scenes(path for path in sorted(paths) if not holds(transaction, new, path)):
        for instance in scene.instances.values():
            if instance.source.guid == guid:
                yield scene, instance


def _require_swappable(
    transaction: Transaction, scene: Scene, instance: Instance, new: PrefabRoot
) -> None:
    transaction.editor_for(scene).require_modern()
    transform = instance.root.transform if instance.root and instance.prefab else None
    if transform and (transform.class_id == RECT_TRANSFORM) != new.is_ui:
        message = "Only one of the two roots has a RectTransform, so places cannot be kept."
        raise Refused(message, fix="Give both the same kind of transform.", code="wrong_type")
