"""Makes a file follow a change of ids, in its instances, its stubs and its references."""

from typing import Any

from scenewright.core.pace import paced_work
from scenewright.files.editing.changes import ChangeSet
from scenewright.files.editing.file_editor import stub_of
from scenewright.files.editing.hierarchy import is_inside_instance, place_of, transform_of
from scenewright.files.editing.transaction import Transaction
from scenewright.files.refactor import repointing
from scenewright.files.refactor.id_changes import IdChanges
from scenewright.project.model.graph import GameObject, Instance, Scene
from scenewright.project.model.subjects import overridden_object
from scenewright.project.usage import file_references as ln
from scenewright.project.usage.place import Place
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.instances import (
    ADDITIONS,
    REMOVALS,
    Addition,
    InstanceDocument,
    Override,
    instance_id,
    parent_keys,
)
from scenewright.unity_yaml.scan import point


def renumber(transaction: Transaction, node: GameObject, ids: dict[int, int]) -> GameObject:
    """Give documents of a node's file new ids, in every file. Returns the node in the new graph."""
    if not ids:
        return node
    path, place = node.scene.path, place_of(node).id
    plan, changes = IdChanges(transaction), ChangeSet(transaction)
    plan.files[path] = ids
    plan.renumbers_models = any(
        below.unexpanded and below.instance and below.instance.document.id in ids
        for below in node.walk()
    )
    for scene in plan.affected_scenes():
        FollowingFile(changes, scene, plan)
    changes.apply()
    if plan.prefabs:
        transaction.note(
            f"Some objects of {path} got new ids, and the files that name them follow."
        )
    found = transaction.scene(path).node_with(ids.get(place, place))
    assert found
    return found


class FollowingFile:
    """Adds one file's part to `changes`."""

    def __init__(self, changes: ChangeSet, scene: Scene, plan: IdChanges) -> None:
        self._scene = scene
        self._plan = plan
        self._exchange = changes.exchange(scene.path)
        self.losses: list[str] = []
        """What cannot be carried over, in words."""
        self._lost: set[int] = set()
        touched = {
            id: instance for id, instance in scene.instances.items() if plan.touches(instance)
        }
        if touched or scene.path in plan.files:
            self._follow_own_ids()
        if self._lost:
            self._note_lost_references()
            self._move_children_to_roots()
        for id, document in paced_work(scene.file.documents.items()):
            if id in self._lost:
                continue
            self._follow_references(document)
            if document.stripped and instance_id(document) in touched:
                source = self._exchange.edit(document)["m_CorrespondingSourceObject"]
                self._retarget(touched[instance_id(document)], source)
        for instance in paced_work(touched.values()):
            self._follow_instance(instance)
        self._exchange.replace(self._lost, {})

    def _follow_own_ids(self) -> None:
        for id in self._scene.file.documents:
            new = self._plan.own_id(self._scene, id)
            if new is None:
                self._lost.add(id)
            elif new != id:
                self._exchange.renumbered[id] = new

    def _lose(self, place: Place, what: str) -> None:
        self.losses.append(f"{place.where} {what}")

    def _note_lost_references(self) -> None:
        for link in ln.links(self._scene):
            is_lost = not link.target.guid and link.target.id in self._lost
            if is_lost and link.document.id not in self._lost:
                self._lose(link.place, "becomes null")
        for id in sorted(self._lost):
            if (added := self._scene.objects.get(id)) and added.document:
                self._lose(ln.place(self._scene, added.line, added), "is an added component")

    def _move_children_to_roots(self) -> None:
        """An object that was added below a part with no counterpart is kept, below the root."""
        scene = self._scene
        for node in scene.walk():
            if node.transform and node.parent_id in self._lost and not is_inside_instance(node):
                instance = scene.instances[instance_id(scene.file.documents[node.parent_id])]
                parent = f.lookup(self._exchange.edit(place_of(node)), parent_keys(place_of(node)))
                point(parent, FileRef(self._root_stub(instance)))
                self._lose(ln.place(scene, node.line, node), "moves to the instance's root")

    def _root_stub(self, instance: Instance) -> int:
        """The present id of the stub of the root's transform, which is made if there is none."""
        assert instance.root
        transform = transform_of(instance.root)
        for id in instance.stubs:
            if self._scene.aliases.get(id) == transform.id:
                return id
        id = transform.id
        self._exchange.put(stub_of(transform, id, self._new_root(instance), instance.document.id))
        self._exchange.renumbered[id] = self._plan.own_id(self._scene, id) or id
        return id

    def _new_root(self, instance: Instance) -> FileRef:
        """The root's transform in the instance's source, which always has a counterpart."""
        assert instance.root
        source = self._plan.source(instance, transform_of(instance.root).source_id)
        assert source
        return source

    def _retarget(self, instance: Instance, written: Any) -> bool:
        """Point a reference into the instance's source at the counterpart, if there is one."""
        target = f.ref(written)
        source = self._plan.source(instance, target.id) if target.guid else target
        if source is not None and source != target:
            point(written, source)
        return source is not None

    def _follow_instance(self, instance: Instance) -> None:
        saved = InstanceDocument(self._exchange.edit(instance.document))
        saved.overrides = [
            kept for kept in saved.overrides if self._follow_override(instance, kept)
        ]
        for keys in filter(saved.entries, REMOVALS):
            removals = saved.entries(keys)
            saved.set_entries(keys, [kept for kept in removals if self._retarget(instance, kept)])
        for keys in filter(saved.entries, ADDITIONS):
            additions = [kept for kept in saved.additions(keys) if kept.added_id not in self._lost]
            saved.set_entries(keys, [self._followed(instance, kept).entry for kept in additions])

    def _follow_override(self, instance: Instance, override: Override) -> bool:
        id, path = override.target.id, override.path
        if self._retarget(instance, override.entry.get("target")):
            return True
        owner = overridden_object(self._scene, instance, id)
        if owner and path != "m_RootOrder":
            self._lose(ln.place(self._scene, instance.document.line, owner, path), "is an override")
        return False

    def _followed(self, instance: Instance, addition: Addition) -> Addition:
        """The addition on its holder's counterpart, or on the root if there is none."""
        if holder := self._plan.source(instance, addition.holder.id):
            return Addition.new(holder, addition.added_id, addition.index)
        return Addition.new(self._new_root(instance), addition.added_id)

    def _follow_references(self, document: Document) -> None:
        """A field may point at an object of a prefab whose ids change, such as a variant's root."""
        for keys, target in repointing.asset_references(document, self._plan.prefabs):
            new = self._plan.own_id(self._plan.prefabs[target.guid], target.id)
            if new is None:
                self._lose(repointing.place_of(self._scene, document, keys), "becomes null")
            if new != target.id:
                changed = FileRef() if new is None else target._replace(id=new)
                point(f.lookup(self._exchange.edit(document), keys), changed)
