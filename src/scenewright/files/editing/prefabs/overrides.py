"""Applying an instance's changes to its prefab, and reverting them."""

from scenewright.core.errors import Refused, ScenewrightError
from scenewright.files.editing import removal
from scenewright.files.editing.changes import ChangeSet, Exchange
from scenewright.files.editing.file_editor import needs_editor
from scenewright.files.editing.hierarchy import documents_of, place_of
from scenewright.files.editing.instances import is_placement
from scenewright.files.editing.prefabs.choice import Choice, document_id
from scenewright.files.editing.prefabs.differences import added_to
from scenewright.files.editing.prefabs.flatten import Flattening
from scenewright.files.editing.prefabs.models import ModelParts
from scenewright.files.editing.prefabs.partial import filter_lists, with_only
from scenewright.files.editing.prefabs.subtree import extract, moved_ids
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.graph import Component, GameObject, Object, Scene
from scenewright.project.usage.parts import with_all_below
from scenewright.unity.file_kinds import is_prefab
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Documents, clone
from scenewright.unity_yaml.instances import (
    ADDITIONS,
    REMOVALS,
    InstanceDocument,
    Override,
    derived_id,
)


def apply_overrides(
    transaction: Transaction, root: GameObject, prefab: Scene, choice: Choice | None
) -> list[str]:
    """Move an instance's changes into its prefab. Returns the properties that stay overridden.

    These are references to objects outside the instance, which a prefab cannot hold.
    """
    scene, instance = root.scene, root.instance
    assert instance
    transaction.editor_for(scene).require_modern()
    editor = transaction.editor_for(prefab)
    editor.require_modern()
    changes = ChangeSet(transaction)
    here, there = changes.exchange_below(root), changes.exchange(prefab.path)
    part = with_only(root, choice) if choice else root
    inside = documents_of(part)
    kept = []

    def stays(target: int, override: Override) -> bool:
        path, value = override.path, override.reference
        if not _is_chosen(root, override, choice):
            return True
        is_outside = value.id and not value.guid and value.id not in inside
        # The prefab's reference to its own asset would come to mean each instance itself.
        is_own_asset = value.guid == instance.source.guid
        if is_own_asset or (is_outside and not _is_new_item(prefab, target, path)):
            kept.append(override)
            return True
        return False

    flat = Flattening(part, ModelParts(transaction), numbered=editor.numbers_siblings, skips=stays)
    if choice and choice.fields and len(kept) == len(choice.fields):
        message = f"{prefab.path} cannot hold {kept[0].path}, which points out of the prefab."
        fix = "If that object is added to the instance, apply it first."
        raise Refused(message, fix=fix, code="bad_argument")
    assert part.instance
    ids = moved_ids(part.scene, flat.documents, part.instance.salt) | flat.origins
    moved = extract(flat.documents, ids, instance.source.guid, instance.document.id)
    there.replace(documents_of(prefab.roots[0]), moved.documents)
    added = _added_documents(part)
    here.replace(added, {id: moved.stubs[id] for id in added if id in moved.stubs})
    kept += [*flat.untraced, *moved.overrides]
    _reset(here, root, kept, choice)
    changes.apply()
    return [override.path for override in kept]


def ids_to_change(
    transaction: Transaction, root: GameObject, prefab: Scene, choice: Choice | None
) -> dict[int, int]:
    """The new ids that an instance's additions need before they can be applied, if any.

    An addition keeps its id when it is applied, so that what other files say about it holds. But a
    prefab that was copied or unpacked from this file has the same addition beside the same
    instance, and would then have two objects with one id.
    """
    part = with_only(root, choice) if choice else root
    added = [id for id, document in _added_documents(part).items() if not document.stripped]
    if not added or not _may_clash(transaction, root, prefab, choice):
        return {}
    return dict(zip(added, transaction.editor_for(root.scene).new_ids(len(added)), strict=True))


def _may_clash(
    transaction: Transaction, root: GameObject, prefab: Scene, choice: Choice | None
) -> bool:
    assert root.instance
    ids: set[int] = set()
    for part in added_parts(root, choice):
        ids.update(derived_id(thing.id, root.instance.salt) for thing in with_all_below(part))
    # Each prefab that is built from `prefab`, with the ids that the additions would have in it.
    pending = [(prefab, ids)]
    while pending:
        source, ids = pending.pop()
        try:
            holders = _prefabs_holding(transaction, source)
        except ScenewrightError:
            return True
        for holder in holders:
            for instance in holder.instances.values():
                if instance.source_path == source.path and instance is not root.instance:
                    derived = {derived_id(id, instance.salt) for id in ids}
                    if any(id in holder.objects for id in derived):
                        return True
                    pending.append((holder, derived))
    return False


def _prefabs_holding(transaction: Transaction, source: Scene) -> list[Scene]:
    """The prefabs that may have an instance of another, found without writing out any edits."""
    paths = {*transaction.saved_users(source.path), *transaction.loaded_users(source.path)}
    paths |= set(transaction.changed_paths()) - transaction.loaded_scenes.keys()
    present = (path for path in paths if is_prefab(path) and transaction.is_folder(path) is False)
    return [transaction.scene(path) for path in present]


def _is_new_item(prefab: Scene, target: int, path: str) -> bool:
    """Whether the prefab lacks a property, as in a list that has grown. It gets a null there."""
    owner = prefab.get(target)
    if owner is None:
        return False
    return f.lookup(owner.fields, f.stored_keys(owner.fields, f.split_path(path))) is None


def _added_documents(root: GameObject) -> Documents:
    """The documents below an instance that are neither its own nor its stubs."""
    assert root.instance
    own = {root.instance.document.id, *root.instance.stubs}
    return {id: document for id, document in documents_of(root).items() if id not in own}


def revert_overrides(
    transaction: Transaction, root: GameObject, choice: Choice | None
) -> GameObject:
    """Make an instance follow its prefab again. Returns its root in the new graph."""
    editor = transaction.edit(root.scene)
    editor.require_modern()
    for part in added_parts(root, choice):
        if isinstance(part, GameObject):
            removal.delete(editor, part)
        elif isinstance(part, Component):
            removal.remove_component(editor, part)
    changes = ChangeSet(transaction)
    saved = _reset(changes.exchange_below(root), root, [], choice)
    if choice:
        _restore_placement(saved, root, choice)
    changes.apply()
    found = transaction.scene(root.scene.path).node_with(place_of(root).id)
    assert found
    return found


def _restore_placement(saved: InstanceDocument, root: GameObject, choice: Choice) -> None:
    """A name and a place stay listed when they are reverted, with the prefab's values."""
    assert root.instance
    for override in saved.overrides:
        if _is_chosen(root, override, choice):
            prefab = root.instance.prefab
            original = prefab.get(override.target.id) if prefab else None
            value = f.lookup(original.fields, f.split_path(override.path)) if original else None
            if value is None:
                raise needs_editor(f"The files do not show the prefab's {override.path}.")
            override.set(value)


def added_parts(root: GameObject, choice: Choice | None) -> list[Object]:
    """The children and components that were added to an instance."""
    parts = []
    for node in root.walk():
        if node.instance is root.instance:
            parts += added_to(node)
    return [part for part in parts if choice is None or document_id(part) in choice.added]


def removed_parts(root: GameObject, prefab: Scene, choice: Choice | None) -> list[Object]:
    """The objects and components of its prefab that an instance removes."""
    assert root.instance
    parts = (prefab.get(removal.id) for removal in root.instance.saved.removals)
    return [part for part in parts if part and (choice is None or part.id in choice.removed)]


def _is_chosen(root: GameObject, override: Override, choice: Choice | None) -> bool:
    assert root.instance
    target = root.instance.unstubbed(override.target.id)
    if choice is None:
        return not is_placement(root, target, override.path)
    return (target, override.path) in choice.fields


def _reset(
    exchange: Exchange, root: GameObject, kept: list[Override], choice: Choice | None
) -> InstanceDocument:
    """Take the chosen changes off an instance's lists. Its placement stays, and `kept` is added."""
    instance = root.instance
    assert instance
    saved = InstanceDocument(exchange.edit(instance.document))
    saved.overrides = [
        override
        for override in saved.overrides
        if is_placement(root, instance.unstubbed(override.target.id), override.path)
        or not _is_chosen(root, override, choice)
    ]
    if kept:
        saved.add_overrides(Override(clone(override.entry)) for override in kept)
    if choice:
        filter_lists(saved, root, choice, keeps_chosen=False)
    else:
        for keys in (*REMOVALS, *ADDITIONS):
            if saved.has_list(keys):
                saved.set_entries(keys, [])
    return saved
