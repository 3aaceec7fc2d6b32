"""The small steps that change one file, keeping its documents and its graph in agreement."""

import random
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from scenewright.core.errors import Refused
from scenewright.core.pace import paced_work
from scenewright.files.editing.document_editor import DocumentEditor
from scenewright.files.editing.instances import PLACEMENT
from scenewright.project.model.graph import TRANSFORMS, GameObject, Instance, Object, Scene, node_of
from scenewright.project.model.prefabs import MODEL_ROOT, MODEL_TRANSFORM, index_overrides
from scenewright.project.model.subjects import subject_of
from scenewright.project.store.settings import Version
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml import scan
from scenewright.unity_yaml.document import Document, clone
from scenewright.unity_yaml.fields import FileRef, Keys
from scenewright.unity_yaml.instances import ADDED_OBJECTS, InstanceDocument, Override, make_stub

NESTED_PREFABS: Version = (2018, 3)
LISTS_ROOTS: Version = (2022, 3, 5)
"""From this version a scene has a `SceneRoots` document, and no transform has an `m_RootOrder`."""


def null() -> Any:
    return FileRef().written()


def needs_editor(what: str) -> Refused:
    return Refused(what, fix="Open the Editor.", code="needs_editor")


def require_modern_project(version: Version) -> None:
    if version < NESTED_PREFABS:
        message = (
            f"This project is from Unity {version[0]}.{version[1]}; "
            "objects and assets are made only for 2018.3 on."
        )
        raise Refused(
            message,
            fix="Open the Editor. Existing values can still be set offline.",
            code="old_project",
        )


class FileEditor(DocumentEditor):
    """Changes the objects of one scene, prefab or text asset. `Transaction.edit` gives it."""

    def __init__(self, scene: Scene, version: Version, randomness: random.Random) -> None:
        super().__init__(scene.file)
        self.scene = scene
        self.resume(version, randomness)
        self.reordered: set[GameObject | None] = set()
        """Parents whose children's saved indices are out of date; None stands for the scene."""
        self._stubs: dict[int, int] = {}
        self.note_stubs(self.documents.values())
        texts = (document.text for document in self.documents.values())
        self._is_modern = not any("\n  m_PrefabInternal:" in text for text in texts)
        self.listing = scene.file.first("SceneRoots")
        self.numbers_siblings = not self.listing and _has_root_order(scene, version)
        """Whether this file orders siblings by `m_RootOrder`, as before `LISTS_ROOTS`."""
        self.is_in_order = _is_in_order(scene, numbered=self.numbers_siblings)

    def resume(self, version: Version, randomness: random.Random) -> None:
        """Go on in another transaction."""
        self.version = version
        self._random = randomness

    def note_stubs(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if document.id in self.scene.aliases:
                self._stubs[self.scene.aliases[document.id]] = document.id

    def forget_stub(self, id: int) -> None:
        """Take a stub out of the graph. Its document stays."""
        self._stubs.pop(self.scene.aliases.pop(id, 0), None)
        self.scene.hidden.pop(id, None)

    def require_modern(self) -> None:
        require_modern_project(self.version)
        if not self._is_modern:
            message = (
                f"{self.scene.path} is in the format of before Unity 2018.3, "
                "so only its values can be set."
            )
            raise Refused(
                message, fix="Open the Editor, and save it there once.", code="old_format"
            )

    def new_ids(self, count: int) -> list[int]:
        """Unused fileIDs, as Unity picks them: large ones in a prefab, else a run of small ones."""
        while True:
            start = self._random.randrange(1 << 20, (1 << 31) - count)
            ids = list(range(start, start + count))
            if self.scene.is_prefab:
                ids = [self._random.getrandbits(63) for _ in ids]
            if not any(id in self.documents or id in self.scene.objects for id in ids):
                return ids

    def add_document(self, class_id: int, id: int, kind: str, values: dict[str, Any]) -> Document:
        return self.put(Document.new(self.scene.path, class_id, id, kind, values))

    def put(self, new: Document) -> Document:
        self.scene.edit_log.append(new.id)
        return super().put(new)

    def renumber(self, ids: Mapping[int, int]) -> None:
        self.scene.edit_log += ids.values()
        super().renumber(ids)

    def remove(self, thing: Object) -> None:
        """Take an object out of the file and the graph. References to it become null."""
        del self.scene.objects[thing.id]
        id = self.known_id(thing)
        if id is not None and id in self.documents:
            self.remove_document(id)

    def remove_document(self, id: int) -> None:
        super().remove_document(id)
        self.forget_stub(id)

    def local_id(self, thing: Object) -> int:
        """The fileID by which this file points at its object. An instance's gets a stub."""
        if thing.instance is None:
            return thing.id
        if thing.id not in self._stubs:
            self.require_modern()
            id = thing.id if self.scene.is_prefab else self.new_ids(1)[0]
            self.put(stub_of(thing, id, self.source_ref(thing), thing.instance.document.id))
            self._stubs[thing.id] = id
            self.scene.aliases[id] = thing.id
            thing.instance.stubs.append(id)
        return self._stubs[thing.id]

    def with_stubs(self, value: Any) -> Any:
        """A copy of a value in which references to an instance's objects go through stubs."""
        value, ids = clone(value), {}
        for _, id in scan.local_references(value):
            if thing := self.scene.get(id):
                ids[id] = self.local_id(thing)
        scan.remap(value, ids)
        return value

    def known_id(self, thing: Object) -> int | None:
        """As `local_id`, but without making a stub."""
        return self._stubs.get(thing.id) if thing.instance else thing.id

    def source_ref(self, thing: Object) -> FileRef:
        """The reference to the prefab's object that an instance's object is a copy of."""
        assert thing.instance
        require_certain(thing)
        return thing.instance.source._replace(id=thing.source_id)

    def edit(self, document: Document) -> dict[str, Any]:
        self.scene.edit_log.append(document.id)
        was_edited = document.is_edited
        values = super().edit(document)
        if not was_edited and document.id in self.scene.instances:
            index_overrides(self.scene.instances[document.id])  # The first edit copies the values.
        return values

    def edit_instance(self, instance: Instance) -> InstanceDocument:
        """An instance's document, to change."""
        return InstanceDocument(self.edit(instance.document))

    def repoint(self, ids: Mapping[int, int]) -> list[tuple[Document, Keys]]:
        changed = super().repoint(ids)
        for document, keys in changed:
            if holder := subject_of(self.scene, document, keys)[0]:
                holder.forget_fields()
        return changed

    def set(self, thing: Object, keys: Keys, value: Any) -> None:
        """Store a value in an object's document. An instance's object gets one override."""
        renamed = thing if isinstance(thing, GameObject) and keys == ("m_Name",) else None
        if renamed:
            self.scene.by_name[renamed.name].pop(renamed)
        if thing.document:
            *above, last = f.stored_keys(thing.document.fields, keys)
            holder = f.lookup(self.edit(thing.document), tuple(above))
            self.release(f.lookup(holder, (last,)) or "")
            if isinstance(holder, list) and last == len(holder):
                holder.append(value)
            holder[last] = value
            if not above and "references" in holder:  # Unity writes these after every field.
                holder["references"] = holder.pop("references")
        else:
            self.override(thing, [(keys, value)])
        if renamed:
            self.scene.by_name.setdefault(renamed.name, {})[renamed] = None

    def replace_fields(self, thing: Object, values: dict[str, Any]) -> None:
        """Give an object's document the same values under other names."""
        assert thing.document
        fields = self.edit(thing.document)
        fields.clear()
        fields.update(values)

    def override(self, thing: Object, changes: Iterable[tuple[Keys, Any]]) -> None:
        """Give an instance's object plain values and references, in one pass over its list."""
        assert thing.instance
        target = self.source_ref(thing)
        saved = self.edit_instance(thing.instance)
        is_root = thing.instance.root is node_of(thing)
        last = next(reversed(thing.overrides.values()), None)
        added = []
        needless = []
        changed = {}
        for keys, value in paced_work(changes):
            path = f.join_path(keys)
            listed = thing.overrides.get(path)
            # Unity lists these for every instance's root, even where they are the prefab's.
            is_always_listed = is_root and (path == "m_Name" or PLACEMENT.fullmatch(path))
            if listed is None:
                added.append(Override.new(target, path, value))
                thing.instance.overrides.setdefault(thing.source_id, {})[path] = added[-1]
            elif not is_always_listed and self._is_inherited(thing, keys, value):
                needless.append(path)
            else:
                self.release(listed.entry)
                listed.set(value)
            changed[path] = listed or added[-1]
        if added:
            saved.insert_overrides(added, last)
        if needless:
            self.drop_overrides(thing, needless)
        thing.note_overrides(changed)

    def _is_inherited(self, thing: Object, keys: Keys, value: Any) -> bool:
        """Whether the prefab already gives this value."""
        source = thing.source
        original = f.lookup(source.fields, f.stored_keys(source.fields, keys)) if source else None
        if thing.instance is None or original is None:  # A model's root is active.
            return bool(keys == ("m_IsActive",) and value == "1")
        if f.is_ref(original) and (target := f.ref(original)).id and not target.guid:
            return self.scene.aliases.get(f.ref(value).id) == thing.instance.id_of(target.id)
        return bool(original == value)

    def drop_overrides(self, thing: Object, paths: list[str]) -> None:
        assert thing.instance
        saved = self.edit_instance(thing.instance)
        dropped = [thing.overrides.pop(path) for path in paths]
        for target in {override.target for override in dropped}:
            saved.remove_overrides(target, set(paths))
        self.release([override.entry for override in dropped])
        thing.forget_fields()

    def settle(self) -> None:
        self.settle_order(list(self.reordered))
        super().settle()

    def settle_order(self, parents: Iterable[GameObject | None]) -> None:
        """Save the indices of these objects' children, if they have changed."""
        for parent in self.reordered.intersection(parents):
            self.reordered.remove(parent)
            if parent and parent.unexpanded:
                continue  # A model's own children count too, and are not known.
            if self.numbers_siblings:
                self._number(parent.children if parent else self.scene.roots)
            if parent and parent.instance and parent.id in self.scene.objects:
                self._index_additions(parent, parent.instance)

    def _index_additions(self, parent: GameObject, instance: Instance) -> None:
        siblings: list[int | None] = []
        for child in parent.children:
            if child.instance is instance:
                siblings.append(None)
            elif child.transform:
                siblings.append(self.known_id(child.transform) or 0)
        if any(siblings):
            self.edit_instance(instance).index_additions(ADDED_OBJECTS, siblings)

    def _number(self, siblings: list[GameObject]) -> None:
        """A prefab's own child gets an override when an added one has pushed it down."""
        follows_ours = False
        for index, node in enumerate(siblings):
            follows_ours |= node.instance is None or node.instance.root is node
            transform = node.transform
            if transform and transform.id in self.scene.objects:
                is_numbered = follows_ours or "m_RootOrder" in transform.overrides
                order = f.integer(transform.peek("m_RootOrder"), -1)
                if is_numbered and order not in (-1, index):
                    self.set(transform, ("m_RootOrder",), str(index))


def _is_in_order(scene: Scene, *, numbered: bool) -> bool:
    """Whether the documents go by id, as Unity saves a scene, and no root lacks its own number."""
    saved = [id for id, document in scene.file.documents.items() if document.text]
    numbers = [-1]
    for root in scene.roots:
        if numbered and root.transform:
            numbers.append(f.integer(root.transform.peek("m_RootOrder"), -1))
    return saved == sorted(saved) and all(first < second for first, second in pairwise(numbers))


def _has_root_order(scene: Scene, version: Version) -> bool:
    """Whether a file numbers siblings. An instance may keep a stale override, so it counts last."""
    documents = scene.file.documents.values()
    for document in documents:
        if document.class_id in TRANSFORMS and not document.stripped:
            return document.peek("m_RootOrder") is not None
    return version < LISTS_ROOTS or any("m_RootOrder" in document.text for document in documents)


def stub_of(thing: Object, id: int, source: FileRef, instance: int) -> Document:
    """A stub for an instance's object. The root of a model has no document to take it from."""
    original = thing.base or Document.new("", thing.class_id, id, thing.kind, {})
    return make_stub(original, id, source, instance)


def require_certain(thing: Object) -> None:
    """Refuse the stand-in of a model or a lost prefab, unless the file shows its id in there."""
    while thing.source:
        thing = thing.source
    if thing.instance is None:
        return
    overrides = thing.instance.overrides
    if thing.source_id not in overrides and not (
        thing.source_id == MODEL_ROOT and MODEL_TRANSFORM in overrides
    ):
        source = thing.instance.source_path or "a prefab that is not on disk"
        raise needs_editor(
            f"This {thing.kind} is inside {source}, and the files do not tell its id there."
        )
