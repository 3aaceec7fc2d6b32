"""How a file saves a prefab instance: its `PrefabInstance` document, and its stubs.

A stub is a `stripped` document. It stands for one object of an instance, so that the rest of the
file can point at that object. The classes here are views: they read and change the values that they
are given, so pass `document.fields` only to read it.
"""

import bisect
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.fields import FileRef, Keys

MONO_BEHAVIOUR = 114
PREFAB_INSTANCE = 1001
PRESET = 181963792
ID_MASK = (1 << 63) - 1

_MODIFICATION = "m_Modification"
PARENT: Keys = (_MODIFICATION, "m_TransformParent")
OVERRIDES: Keys = (_MODIFICATION, "m_Modifications")
REMOVED_COMPONENTS: Keys = (_MODIFICATION, "m_RemovedComponents")
REMOVED_OBJECTS: Keys = (_MODIFICATION, "m_RemovedGameObjects")
ADDED_OBJECTS: Keys = (_MODIFICATION, "m_AddedGameObjects")
ADDED_COMPONENTS: Keys = (_MODIFICATION, "m_AddedComponents")
REMOVALS = (REMOVED_COMPONENTS, REMOVED_OBJECTS)
ADDITIONS = (ADDED_OBJECTS, ADDED_COMPONENTS)

SOURCE_KEY = "m_SourcePrefab"
OLD_SOURCE_KEY = "m_ParentPrefab"
PATH_KEY = "propertyPath"
REFERENCE_KEY = "objectReference"
HOLDER_KEY = "targetCorrespondingSourceObject"
ADDED_KEY = "addedObject"

_OVERRIDE_LISTS = {PREFAB_INSTANCE: OVERRIDES, PRESET: ("m_Properties",)}


@dataclass(slots=True)
class Override:
    """One value that an instance gives to an object of its prefab. A preset lists the same."""

    entry: dict[str, Any]

    @classmethod
    def of(cls, entry: Any) -> Self:
        """The view of a list's item, which may be damaged."""
        return cls(f.mapping(entry))

    @classmethod
    def new(cls, target: FileRef, path: str, value: Any) -> Self:
        null = FileRef().written()
        made = cls({"target": target.written(), PATH_KEY: path, "value": "", REFERENCE_KEY: null})
        made.set(value)
        return made

    @property
    def target(self) -> FileRef:
        return f.ref(self.entry.get("target"))

    @target.setter
    def target(self, target: FileRef) -> None:
        self.entry["target"] = target.written()

    @property
    def path(self) -> str:
        return f.text(self.entry.get(PATH_KEY))

    @property
    def text(self) -> str:
        """The value of a field that is no reference."""
        return f.text(self.entry.get("value"))

    @property
    def reference(self) -> FileRef:
        """The value of a field that is a reference."""
        return f.ref(self.entry.get(REFERENCE_KEY))

    @property
    def value(self) -> Any:
        """The value as a field would save it. A null reference cannot be told from empty text."""
        if self.reference.id:
            return self.entry[REFERENCE_KEY]
        return self.text

    def set(self, value: Any) -> None:
        """Give it a plain value or a written reference, in place of the one that it has."""
        if f.is_ref(value):
            self.entry.update({"value": "", REFERENCE_KEY: value})
        else:
            self.entry.update({"value": value, REFERENCE_KEY: FileRef().written()})


@dataclass(slots=True)
class Addition:
    """A child or a component that an instance adds to an object of its prefab."""

    entry: dict[str, Any]

    @classmethod
    def new(cls, holder: FileRef, added_id: int, index: int = -1) -> Self:
        return cls(
            {
                HOLDER_KEY: holder.written(),
                "insertIndex": str(index),
                ADDED_KEY: FileRef(added_id).written(),
            }
        )

    @property
    def holder(self) -> FileRef:
        """The prefab's GameObject that gets the component, or its transform that gets the child."""
        return f.ref(self.entry.get(HOLDER_KEY))

    @property
    def added_id(self) -> int:
        return f.ref(self.entry.get(ADDED_KEY)).id

    @property
    def index(self) -> int:
        """Its place among its siblings, or -1 if it follows those of the prefab."""
        return f.integer(self.entry.get("insertIndex"), -1)


@dataclass(slots=True)
class InstanceDocument:
    """The values of a `PrefabInstance` document."""

    fields: dict[str, Any]

    @classmethod
    def new(cls, source: FileRef, overrides: Iterable[Override], *, all_lists: bool) -> Self:
        """An instance with no parent. `all_lists` asks for the form of Unity 2022.2 and later."""
        made = cls({"m_ObjectHideFlags": "0", "serializedVersion": "2", _MODIFICATION: {}})
        made.parent_id = 0
        made.add_overrides(overrides)
        made.set_entries(REMOVED_COMPONENTS, [])
        made.fields[SOURCE_KEY] = source.written()
        if all_lists:
            made._add_missing_lists()
        return made

    @property
    def source(self) -> FileRef:
        """The prefab or the model."""
        return f.ref(self.fields.get(SOURCE_KEY) or self.fields.get(OLD_SOURCE_KEY))

    @source.setter
    def source(self, source: FileRef) -> None:
        self.fields[SOURCE_KEY] = source.written()

    @property
    def parent_id(self) -> int:
        """The transform that the instance's root is under."""
        return f.ref(f.lookup(self.fields, PARENT)).id

    @parent_id.setter
    def parent_id(self, id: int) -> None:
        self.fields[_MODIFICATION][PARENT[-1]] = FileRef(id).written()

    @property
    def overrides(self) -> list[Override]:
        return [Override.of(entry) for entry in self.entries(OVERRIDES)]

    @overrides.setter
    def overrides(self, overrides: Iterable[Override]) -> None:
        self.set_entries(OVERRIDES, [override.entry for override in overrides])

    def add_overrides(self, added: Iterable[Override]) -> None:
        """Add overrides. Unity keeps them in the order of their targets' ids."""
        self.overrides = sorted([*self.overrides, *added], key=lambda override: override.target.id)

    def insert_overrides(self, new: list[Override], last: Override | None) -> None:
        """As `add_overrides`, for one target, and no other moves. `last` is its last so far."""
        entries = self.entries(OVERRIDES)
        index = bisect.bisect(
            entries, new[0].target.id, key=lambda entry: Override.of(entry).target.id
        )
        if last and not (index and entries[index - 1] is last.entry):
            index = entries.index(last.entry) + 1
        entries[index:index] = [override.entry for override in new]
        self.set_entries(OVERRIDES, entries)

    def set_override(self, target: FileRef, path: str, value: Any) -> None:
        """Change the override of a property, or add one."""
        for override in self.overrides:
            if override.path == path and override.target == target:
                override.set(value)
                return
        self.add_overrides([Override.new(target, path, value)])

    def remove_overrides(self, target: FileRef, paths: Collection[str]) -> None:
        entries = self.entries(OVERRIDES)
        for place in reversed(places_naming(entries, "target", target.id)):
            override = Override(entries[place])
            if override.path in paths and override.target == target:
                del entries[place]

    @property
    def removals(self) -> list[FileRef]:
        """The prefab's GameObjects and components that the instance lacks."""
        entries = self.entries(REMOVED_COMPONENTS) + self.entries(REMOVED_OBJECTS)
        return [f.ref(entry) for entry in entries if f.ref(entry).id]

    def additions(self, keys: Keys) -> list[Addition]:
        """The entries of `ADDED_OBJECTS` or of `ADDED_COMPONENTS`."""
        return [Addition(f.mapping(entry)) for entry in self.entries(keys)]

    def remove_additions(self, keys: Keys, *added_ids: int) -> None:
        entries = self.entries(keys)
        for place in reversed(places_naming(entries, ADDED_KEY, *added_ids)):
            del entries[place]

    def index_additions(self, keys: Keys, siblings: Sequence[int | None]) -> None:
        """List some additions in the order of `siblings`, where None is one of the prefab's."""
        places = {id: at for at, id in enumerate(siblings)}
        last_inherited = places.get(None, -1)
        entries = self.entries(keys)
        slots = places_naming(entries, ADDED_KEY, *filter(None, places))
        moving = [Addition(entries[slot]) for slot in slots]
        moving.sort(key=lambda addition: places[addition.added_id])
        for slot, addition in zip(slots, moving, strict=True):
            place = places[addition.added_id]
            addition.entry["insertIndex"] = str(place if place < last_inherited else -1)
            entries[slot] = addition.entry

    def has_list(self, keys: Keys) -> bool:
        """Before Unity 2022.2, an instance lists neither additions nor removed GameObjects."""
        return isinstance(f.lookup(self.fields, keys), list)

    def entries(self, keys: Keys) -> list[Any]:
        """One of its lists, as it is saved."""
        return f.items(f.lookup(self.fields, keys))

    def set_entries(self, keys: Keys, entries: list[Any]) -> None:
        self.fields[_MODIFICATION][keys[-1]] = entries

    def append(self, keys: Keys, entry: Any) -> None:
        """Add to one of its lists. An instance of the older form is first given them all."""
        if not self.has_list(keys):
            self._add_missing_lists()
        self.entries(keys).append(entry)

    def _add_missing_lists(self) -> None:
        self.fields[_MODIFICATION] = {"serializedVersion": "3"} | self.fields[_MODIFICATION]
        for keys in (*REMOVALS, *ADDITIONS):
            self.set_entries(keys, self.entries(keys))


def places_naming(entries: list[Any], key: str, *ids: int) -> list[int]:
    """Which entries of a list point at one of some ids under `key`. It may have thousands."""
    words = set(map(str, ids))
    try:
        return [place for place, entry in enumerate(entries) if entry[key]["fileID"] in words]
    except (KeyError, TypeError):  # An entry is damaged.
        targets = (f.ref(f.mapping(entry).get(key)) for entry in entries)
        return [place for place, target in enumerate(targets) if str(target.id) in words]


def overrides_in(document: Document) -> Iterator[tuple[Keys, Override]]:
    """The overrides of a prefab instance, or the values of a preset, with the keys of each."""
    if keys := _OVERRIDE_LISTS.get(document.class_id):
        for index, entry in enumerate(f.items(f.lookup(document.fields, keys))):
            yield (*keys, index), Override.of(entry)


def override_at(document: Document, keys: Keys) -> Override | None:
    """The override, or the value of a preset, that the keys lead to or into."""
    listed = _OVERRIDE_LISTS.get(document.class_id)
    if listed is None or keys[: len(listed)] != listed or keys == listed:
        return None
    return Override.of(f.lookup(document.fields, keys[: len(listed) + 1]))


def parent_keys(document: Document) -> Keys:
    """Where a transform or an instance names the transform that it is under."""
    if document.class_id == PREFAB_INSTANCE:
        return PARENT
    return ("m_Father",)


def derived_id(source_id: int, instance_id: int) -> int:
    """The id that Unity gives, inside a prefab, to an instance's copy of an object."""
    return (source_id ^ instance_id) & ID_MASK


def instance_id(document: Document) -> int:
    """The instance that a stub belongs to. Very old files name it in full documents too."""
    fields = document.fields
    return f.ref(fields.get("m_PrefabInstance") or fields.get("m_PrefabInternal")).id


def stub_source(stub: Document) -> FileRef:
    """The prefab's object that a stub stands for."""
    fields = stub.fields
    return f.ref(fields.get("m_CorrespondingSourceObject") or fields.get("m_PrefabParentObject"))


def make_stub(original: Document, id: int, source: FileRef, instance: int) -> Document:
    """The stub by which a file points at an instance's copy of `original`."""
    values: dict[str, Any] = {
        "m_CorrespondingSourceObject": source.written(),
        "m_PrefabInstance": FileRef(instance).written(),
        "m_PrefabAsset": FileRef().written(),
    }
    if original.class_id == MONO_BEHAVIOUR:
        values |= {
            "m_GameObject": FileRef().written(),
            "m_Enabled": "1",
            "m_EditorHideFlags": "0",
            "m_Script": f.ref(original.peek("m_Script")).written(),
            "m_Name": "",
            "m_EditorClassIdentifier": f.text(original.peek("m_EditorClassIdentifier")),
        }
    return Document.new(original.path, original.class_id, id, original.kind, values, stripped=True)
