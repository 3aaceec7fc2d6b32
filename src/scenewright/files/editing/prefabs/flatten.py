"""Taking one level of prefab off an instance."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from scenewright.core.pace import paced_work
from scenewright.files.editing.file_editor import stub_of
from scenewright.files.editing.hierarchy import documents_of
from scenewright.files.editing.prefabs.baking import bake
from scenewright.files.editing.prefabs.models import ModelParts, untraced_part
from scenewright.files.editing.prefabs.sibling_order import ORDER, set_order
from scenewright.files.editing.prefabs.sources import prefab_of
from scenewright.project.model.graph import (
    Component,
    GameObject,
    Instance,
    Object,
    instance_id_for,
    node_of,
)
from scenewright.project.model.overrides import Overrides
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, Documents, clone
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.instances import (
    ADDITIONS,
    REMOVALS,
    Addition,
    InstanceDocument,
    Override,
    instance_id,
    make_stub,
    parent_keys,
    stub_source,
)
from scenewright.unity_yaml.scan import point, remap


class Flattening:
    """An instance as its prefab's documents, with its overrides, removals and additions merged in.

    The ids are those of the file that holds the instance. An object that has a stub there takes
    the stub's id, so references to it hold. Instances nested in the prefab stay instances.
    """

    def __init__(
        self,
        root: GameObject,
        parts: ModelParts,
        *,
        numbered: bool,
        skips: Callable[[int, Override], bool] = lambda target, override: False,
    ) -> None:
        """`numbered` writes `m_RootOrder`. `skips` is asked about each override and its target."""
        assert root.instance
        self._scene = root.scene
        self._instance = root.instance
        self._prefab = prefab_of(root)
        self._parts = parts
        self._numbered = numbered
        self._overrides: dict[int, Overrides] = {}
        for target, listed in self._instance.overrides.items():
            self._overrides[target] = {
                path: override for path, override in listed.items() if not skips(target, override)
            }
        self.former = documents_of(root)
        """The documents that hold the instance and its additions now."""
        self.documents: Documents = {}
        self.origins: dict[int, int] = {}
        """For each of `documents` that comes from the prefab, its id there."""
        self.untraced: list[Override] = []
        """Overrides that were left out because their target may be any model's part, or gone."""
        self.untraced_stubs: set[int] = set()
        """Stubs that were left out for the same reason. Overrides that point at one were, too."""
        self._ids: dict[int, int] = {}
        self._stubs: dict[int, Document] = {}
        self._copy_additions()
        self._set_aside_untraced()
        self._copy_prefab()
        self._merge_into_nested()
        for node in root.walk():
            self._link(node, is_top=node is root)

    def local_id(self, thing: Object) -> int:
        """The id of an object's document. An object that stays in an instance is given a stub."""
        id = self._ids.get(thing.id, thing.id)
        if id in self.documents:
            return id
        if thing.instance is self._instance and thing.source and thing.source.instance:
            nested = thing.source.instance
            source = nested.source._replace(id=thing.source.source_id)
            self.documents[id] = stub_of(thing, id, source, self._new_id(nested.document.id))
        elif thing.instance:
            source = thing.instance.source._replace(id=thing.source_id)
            self.documents[id] = stub_of(thing, id, source, thing.instance.document.id)
        return id

    def _copy_additions(self) -> None:
        for id, document in self.former.items():
            if document.stripped and instance_id(document) == self._instance.document.id:
                source = self._instance.unstubbed(stub_source(document).id)
                self._stubs[source] = document
                self._ids[self._instance.id_of(source)] = id
            elif document is not self._instance.document:
                self.documents[id] = document.copy()
        for id in self.former.keys() & self._scene.aliases.keys():
            self._ids.setdefault(self._scene.aliases[id], id)

    def _set_aside_untraced(self) -> None:
        self.untraced_stubs = {stub.id for id, stub in self._stubs.items() if self._is_untraced(id)}
        for target, overrides in self._overrides.items():
            for path, override in list(overrides.items()):
                value = override.reference
                is_to_untraced = not value.guid and value.id in self.untraced_stubs
                if is_to_untraced or self._is_untraced(target):
                    self.untraced.append(overrides.pop(path))
        for document in self.documents.values():
            links = (
                f.lookup(document.fields, parent_keys(document)),
                document.peek("m_GameObject"),
            )
            if any(f.ref(link).id in self.untraced_stubs for link in links):
                raise untraced_part(self._prefab.path, "adds to")

    def _is_untraced(self, id: int) -> bool:
        return self._instance.hides(id) and self._nested_target(id) is None

    def _copy_prefab(self) -> None:
        originals = self._prefab.file.documents
        ids = {id: self._new_id(id) for id in originals}
        for id, document in paced_work(originals.items()):
            if not ids[id]:
                continue
            self.documents[ids[id]] = document.copy(ids[id])
            values = self.documents[ids[id]].fields
            for _, written in f.references(values):
                target = f.ref(written)
                if not target.guid and self._is_embedded(target.id):
                    point(written, self._instance.source._replace(id=target.id))
            remap(values, ids)
            if not document.stripped and id not in self._prefab.instances:
                owner = self._scene.objects[self._instance.id_of(id)]
                overrides = self._overrides.get(id, {})
                overrides.pop(ORDER, None)
                bake(owner, values, overrides)
            self.origins[ids[id]] = id

    def _is_embedded(self, id: int) -> bool:
        """Whether it is an asset that was saved inside the prefab, such as a mesh."""
        thing = self._prefab.objects.get(id)
        return thing is not None and node_of(thing) is None

    def _new_id(self, id: int) -> int:
        """The id here of one of the prefab's documents, or 0 if the instance removes it."""
        if nested := self._prefab.instances.get(id):
            if nested.root is None or not self._has(nested.root.id):
                return 0
            salt = nested.salt ^ self._instance.salt
            return instance_id_for(salt, in_prefab=self._scene.is_prefab)
        expanded = self._instance.id_of(id)
        return self._ids.get(expanded, expanded) if self._has(id) else 0

    def _has(self, source_id: int) -> bool:
        expanded = self._instance.id_of(source_id)
        return expanded in self._scene.objects or expanded in self._scene.hidden

    def _saved(self, nested: Instance) -> InstanceDocument:
        return InstanceDocument(self.documents[self._new_id(nested.document.id)].fields)

    def _nested_target(self, id: int) -> tuple[Instance, int] | None:
        """The nested instance that brings one of the prefab's objects, and the id in its source."""
        if thing := self._prefab.get(id):
            return (thing.instance, thing.source_id) if thing.instance else None
        if id in self._prefab.hidden and (document := self._prefab.file.documents.get(id)):
            return self._prefab.instances[instance_id(document)], stub_source(document).id
        return None if self._prefab.is_complete else self._parts.trace(self._prefab, id)

    def _kept_target(self, id: int) -> tuple[Instance, int] | None:
        """As `_nested_target`, but None if the nested instance is removed."""
        found = self._nested_target(id)
        return found if found and self._new_id(found[0].document.id) else None

    def _merge_into_nested(self) -> None:
        by_instance: defaultdict[Instance, dict[int, Overrides]] = defaultdict(dict)
        for id, overrides in self._overrides.items():
            if overrides and (found := self._kept_target(id)):
                by_instance[found[0]].setdefault(found[1], {}).update(overrides)
        for nested, by_target in by_instance.items():
            self._add_overrides(nested, by_target)
        for keys in REMOVALS:
            removed = (f.ref(entry).id for entry in self._instance.saved.entries(keys))
            for id in filter(None, removed):
                if self._is_untraced(id):
                    raise untraced_part(self._prefab.path, "removes")
                if found := self._kept_target(id):
                    self._add_removal(*found, keys)
        for id, document in self._stubs.items():
            is_removed = self._prefab.get(id) is not None and not self._has(id)
            is_done = is_removed or document.id in self.documents
            if not is_done and (found := self._kept_target(id)):
                nested, source_id = found
                source = nested.source._replace(id=source_id)
                instance = self._new_id(nested.document.id)
                self.documents[document.id] = make_stub(document, document.id, source, instance)

    def _add_overrides(self, nested: Instance, by_target: dict[int, Overrides]) -> None:
        saved = self._saved(nested)
        listed = {
            (nested.unstubbed(override.target.id), override.path): override
            for override in saved.overrides
        }
        added = []
        for source_id, overrides in by_target.items():
            target = nested.source._replace(id=source_id)
            for path, override in overrides.items():
                if (source_id, path) in listed:
                    listed[source_id, path].set(clone(override.value))
                else:
                    added.append(Override.new(target, path, clone(override.value)))
        if added:
            saved.add_overrides(added)

    def _add_removal(self, nested: Instance, source_id: int, keys: f.Keys) -> None:
        if nested.root and nested.root.source_id != source_id:
            self._saved(nested).append(keys, nested.source._replace(id=source_id).written())

    def _link(self, node: GameObject, *, is_top: bool) -> None:
        """Bring the lists of a node's components and children up to date, and its own order."""
        source = node.source if node.instance is self._instance else None
        if isinstance(source, GameObject) and source.instance:
            self._list_additions(node, source, source.instance)
        elif source and node.transform:
            components = [{"component": self._ref(part)} for part in node.components]
            self.documents[self.local_id(node)].fields["m_Component"] = components
            children = [self._ref(child) for child in _transforms(node)]
            self.documents[self.local_id(node.transform)].fields["m_Children"] = children
        is_top_of_own = node.instance is None or node.instance.root is node
        if source and source.instance:
            is_top_of_own = source.instance.root is source
        if is_top_of_own or (source and not source.instance):
            holder = self.place_of(node)
            set_order(holder, node, self._instance, numbered=self._numbered, is_top=is_top)

    def place_of(self, node: GameObject) -> Document:
        """The document that gives a node its parent: its transform, or its instance."""
        assert node.transform
        if node.instance is self._instance and node.source and node.source.instance:
            return self.documents[self._new_id(node.source.instance.document.id)]
        if node.instance and node.instance is not self._instance:
            return self.documents[node.instance.document.id]
        return self.documents[self.local_id(node.transform)]

    def _ref(self, thing: Object) -> Any:
        return FileRef(self.local_id(thing)).written()

    def _list_additions(self, node: GameObject, source: GameObject, nested: Instance) -> None:
        lists: Sequence[tuple[list[Component], list[Component]]] = (
            (_transforms(node), _transforms(source)),
            (node.components, source.components),
        )
        saved = self._saved(nested)
        for keys, (now, before) in zip(ADDITIONS, lists, strict=True):
            has_list = saved.has_list(keys)
            is_same = [sibling.source for sibling in now] == before
            if (has_list and is_same) or (self._numbered and not has_list):
                continue
            additions = self._additions(now, nested)
            saved.remove_additions(keys, 0, *(addition.added_id for addition in additions))
            for addition in additions:
                saved.append(keys, addition.entry)

    def _additions(self, siblings: list[Component], nested: Instance) -> list[Addition]:
        """The entries for those of some siblings that the nested instance does not bring."""
        inherited = {
            at
            for at, sibling in enumerate(siblings)
            if sibling.instance is self._instance
            and sibling.source
            and sibling.source.instance is nested
        }
        last_inherited = max(inherited, default=-1)
        entries = []
        for at, added in enumerate(siblings):
            if at in inherited:
                continue
            is_last = at > last_inherited
            holder = stub_source(self._holder(added))
            entries.append(Addition.new(holder, self.local_id(added), -1 if is_last else at))
        return entries

    def _holder(self, added: Component) -> Document:
        """The stub that an added transform or component hangs on, which may be a model's bone."""
        if added is added.owner.transform:
            place = self.place_of(added.owner)
            link = f.lookup(place.fields, parent_keys(place))
        else:
            link = self.documents[self.local_id(added)].fields["m_GameObject"]
        return self.documents[f.ref(link).id]


def _transforms(parent: GameObject) -> list[Component]:
    return [child.transform for child in parent.children if child.transform]
