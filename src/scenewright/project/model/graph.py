"""The objects of a scene or prefab as the Editor shows them, and where their values come from."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple, TypeVar, cast

from scenewright.core.deadline import Deadline
from scenewright.project.model.overrides import Overrides, apply_overrides
from scenewright.project.store.workspace import ProjectFiles
from scenewright.project.types.scripts import Scripts
from scenewright.unity.file_kinds import is_prefab
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, UnityFile, clone
from scenewright.unity_yaml.fields import FileRef, Keys
from scenewright.unity_yaml.instances import (
    ID_MASK,
    OVERRIDES,
    InstanceDocument,
    Override,
    derived_id,
)

T = TypeVar("T")

GAME_OBJECT = 1
TRANSFORM = 4
MONO_BEHAVIOUR = 114
RECT_TRANSFORM = 224
PREFAB_INSTANCE = 1001
SCENE_ROOTS = 1660057539
TRANSFORMS = (TRANSFORM, RECT_TRANSFORM)
PREFAB_ASSET_ID = 100100000
"""The fileID by which an instance names its whole prefab."""
_SCATTER = 0x9E3779B97F4A7C15
_FEW = 8
_SAVED_AS_BEHAVIOUR = {92: "GUILayer", 124: "FlareLayer"}


def file_tag(path: str) -> str:
    """The part of an object's id that names its file, so that it hits no object of another."""
    return f"{zlib.crc32(path.encode('utf-8', 'surrogateescape')):08x}"


def salt_of(instance_id: int, *, in_prefab: bool) -> int:
    """What an instance's objects have their source's ids XORed with.

    In a prefab that is the instance's id, by Unity's rule. In a scene Unity gives such objects no
    id, so ours only have to be unique, and the small ids of scenes are scattered first.
    """
    return (instance_id if in_prefab else instance_id * _SCATTER) & ID_MASK


def instance_id_for(salt: int, *, in_prefab: bool) -> int:
    """The inverse of `salt_of`."""
    return (salt if in_prefab else salt * pow(_SCATTER, -1, ID_MASK + 1)) & ID_MASK


class Origin(NamedTuple):
    """A place that sets a value: a prefab instance's override, or the object's own document."""

    path: str
    line: int
    property: str
    is_override: bool


class Problem(NamedTuple):
    """A broken link that the graph was built around."""

    line: int
    message: str
    id: int
    in_hierarchy: bool = False
    """The link is one between a parent and a child."""


@dataclass(eq=False)
class Instance:
    """A prefab instance in a scene or in another prefab."""

    document: Document
    source: FileRef
    salt: int
    """What the ids of its prefab's objects are XORed with, to give their ids here."""
    source_path: str | None = None
    prefab: "Scene | None" = None
    unexpanded: str | None = None
    """Why the prefab could not be read: `model`, `not_found`, or the code of a file's fault."""
    root: "GameObject | None" = None
    overrides: dict[int, Overrides] = field(default_factory=dict)
    """Its overrides, by the target's id in the prefab."""
    stubs: list[int] = field(default_factory=list)
    """The ids of its `stripped` documents. Edits may since have removed some."""
    _places: dict[int, int] = field(default_factory=dict)

    @property
    def saved(self) -> InstanceDocument:
        """What its document says, to read."""
        return InstanceDocument(self.document.fields)

    def keys_of(self, override: Override) -> Keys:
        """Where its document has one of its overrides."""
        entries = self.saved.entries(OVERRIDES)
        key = id(override.entry)
        if f.lookup(entries, (self._places.get(key, len(entries)),)) is not override.entry:
            self._places = {id(entry): index for index, entry in enumerate(entries)}
        return (*OVERRIDES, self._places.get(key, len(entries)))

    def line_of(self, override: Override) -> int:
        return self.document.line_of(self.keys_of(override))

    def unstubbed(self, source_id: int) -> int:
        """The id of one of the prefab's objects, given that or the id of its stub there."""
        return self.prefab.aliases.get(source_id, source_id) if self.prefab else source_id

    def hides(self, source_id: int) -> bool:
        """Whether the prefab may have this object out of sight, as inside a model."""
        return self.prefab is None or not (self.prefab.is_complete or self.prefab.get(source_id))

    def id_of(self, source_id: int) -> int:
        """The id here of one of the prefab's objects."""
        return derived_id(self.unstubbed(source_id), self.salt)


class Object:
    """An object with a `document` of its own, or an `instance`'s copy of a prefab's `source`.

    The root of an unexpanded instance has neither document nor source, only overridden values.
    """

    __slots__ = (
        "_fields",
        "class_id",
        "document",
        "id",
        "instance",
        "kind",
        "scene",
        "source",
        "source_id",
    )

    def __init__(self, scene: "Scene", id: int, class_id: int, kind: str) -> None:
        self.scene = scene
        self.id = id
        self.class_id = class_id
        self.kind = kind
        self.document: Document | None = None
        self.instance: Instance | None = None
        self.source: Object | None = None
        self.source_id = 0
        self._fields: dict[str, Any] | None = None

    @property
    def handle(self) -> str:
        """The id that users see."""
        return f"file:{self.scene.tag}:{self.id}"

    @property
    def base(self) -> Document | None:
        """The document that first defines this object, through any nesting."""
        return self.source.base if self.source else self.document

    @property
    def line(self) -> int:
        """The line in this scene's file of the object, or of the instance that brings it."""
        document = self.instance.document if self.instance else self.document
        return document.line if document else 0

    @property
    def script(self) -> FileRef:
        return f.ref(self.peek("m_Script")) if self.class_id == MONO_BEHAVIOUR else FileRef()

    @property
    def type(self) -> str:
        """The class name; a script's own where it is known."""
        if self.class_id != MONO_BEHAVIOUR:
            return _SAVED_AS_BEHAVIOUR.get(self.class_id, self.kind)
        identifier = f.text(self.peek("m_EditorClassIdentifier"))
        return self.scene.view.scripts.name(self.script, identifier) or self.kind

    @property
    def overrides(self) -> Overrides:
        """This file's overrides of the object, by property path."""
        return self.instance.overrides.get(self.source_id, {}) if self.instance else {}

    @property
    def fields(self) -> dict[str, Any]:
        """The values with all overrides applied, which must not be changed.

        `scene.get` follows their local references.
        """
        if self.document:
            return self.document.fields
        if self._fields is None:
            self._fields = self._inherit()
        return self._fields

    def peek(self, key: str) -> Any:
        """One top-level value that holds no local reference, without reading the rest."""
        if self.document:
            return self.document.peek(key)
        if self.source and key not in self.overrides:
            return self.source.peek(key)
        if key == "m_Name" and key in self.overrides:  # Every instance has one, and all are read.
            return self.overrides[key].text
        return self.fields.get(key)

    def forget_fields(self) -> None:
        self._fields = None

    def note_overrides(self, changed: Overrides) -> None:
        """Take in overrides that were just set, which spares reading thousands of others again."""
        fields = self._fields or {}
        has_all = all(f.split_path(path)[0] in fields for path in changed)
        if has_all and f.MANAGED[0] not in fields:
            apply_overrides(fields, changed)
        else:
            self.forget_fields()

    def _inherit(self) -> dict[str, Any]:
        assert self.instance
        values: dict[str, Any] = clone(self.source.fields) if self.source else {}
        for _, written in f.references(values):
            target = f.ref(written)
            if target.id and not target.guid:
                written["fileID"] = str(self.instance.id_of(target.id))
        apply_overrides(values, self.overrides)
        return values

    def origins(self, keys: Keys) -> list[Origin]:
        """Every place that sets the value at `keys` or a part of it. The first one wins."""
        if self.document:
            line = self.document.line_of(f.stored_keys(self.document.fields, keys))
            return [Origin(self.scene.path, line, f.join_path(keys), False)]
        assert self.instance
        inside = f.walk(f.lookup(self.fields, f.stored_keys(self.fields, keys)))
        keys = f.property_keys(self.fields, keys)
        managed = filter(None, (f.managed_id(value) for _, value in inside))
        starts = {keys, *((f"managedReferences[{id}]",) for id in managed)}
        found = []
        for path, override in self.overrides.items():
            at = f.split_path(path)
            if at[: len(keys)] in starts or at[:1] in starts:
                found.append(Origin(self.scene.path, self.instance.line_of(override), path, True))
        return found + (self.source.origins(keys) if self.source else [])


class Component(Object):
    __slots__ = ("owner",)
    owner: "GameObject"


class GameObject(Object):
    __slots__ = ("children", "components", "parent")

    def __init__(
        self, scene: "Scene", id: int, class_id: int = GAME_OBJECT, kind: str = "GameObject"
    ) -> None:
        super().__init__(scene, id, class_id, kind)
        self.parent: GameObject | None = None
        self.children: list[GameObject] = []
        self.components: list[Component] = []

    @property
    def name(self) -> str:
        name = self.peek("m_Name")
        if name is None and (instance := self.unexpanded):
            return PurePosixPath(instance.source_path or "Missing Prefab").stem
        return f.text(name)

    @property
    def active(self) -> bool:
        return bool(self.peek("m_IsActive") != "0")

    @property
    def transform(self) -> Component | None:
        return next((part for part in self.components if part.class_id in TRANSFORMS), None)

    @property
    def prefab_instance(self) -> Instance | None:
        """The instance, here or in a nested prefab, that this object is the root of."""
        if self.instance and self.instance.root is self:
            return self.instance
        return self.source.prefab_instance if isinstance(self.source, GameObject) else None

    @property
    def unexpanded(self) -> Instance | None:
        """The instance whose contents this one node stands for."""
        if isinstance(self.source, GameObject):
            return self.source.unexpanded
        return self.instance

    @property
    def parent_id(self) -> int:
        """The fileID of the transform that the file puts this object, or its instance, under."""
        if self.instance:
            return self.instance.saved.parent_id
        return f.ref(self.transform.fields.get("m_Father")).id if self.transform else 0

    @property
    def siblings(self) -> list["GameObject"]:
        """The list that holds this object: its parent's children, or the scene's roots."""
        return self.parent.children if self.parent else self.scene.roots

    @property
    def path(self) -> str:
        return "/" + "/".join(reversed([node.name for node in self.lineage()]))

    def lineage(self) -> Iterator["GameObject"]:
        """This object, its parent, and so on up."""
        current: GameObject | None = self
        while current:
            yield current
            current = current.parent

    def walk(self) -> Iterator["GameObject"]:
        """This object and all below it, in the order of Unity's Hierarchy window."""
        pending = [self]
        while pending:
            current = pending.pop()
            yield current
            pending += reversed(current.children)


class SceneFiles(ProjectFiles, ABC):
    """What a scene needs of the project around it: files, scripts and the other scenes."""

    scripts: Scripts
    deadline: Deadline | None = None
    """The time that there is to build a very large scene."""

    @cached_property
    def expanded_sizes(self) -> dict[str, int]:
        """About how many objects each file that was asked for has, with its instances' own."""
        return {}

    @abstractmethod
    def scene(self, path: str) -> "Scene":
        """The objects of a scene, a prefab or another text asset, with instances expanded."""

    @abstractmethod
    def note_instance(self, scene: "Scene", instance: Instance) -> None:
        """Note that a scene which is being built uses a prefab."""


class Scene:
    """The objects of one file: a scene, a prefab or any other text asset."""

    def __init__(self, view: SceneFiles, file: UnityFile) -> None:
        self.view = view
        self.file = file
        self.path = file.path
        self.tag = file_tag(file.path)
        self.is_prefab = is_prefab(file.path)
        self.roots: list[GameObject] = []
        self.objects: dict[int, Object] = {}
        self.instances: dict[int, Instance] = {}
        self.aliases: dict[int, int] = {}
        """The object that each `stripped` document stands for."""
        self.hidden: dict[int, GameObject] = {}
        """The stubs of objects inside an unexpanded instance, with the node that holds them."""
        self.problems: list[Problem] = []
        self.is_complete = True
        """False if an unexpanded instance, at any depth, may hold what `get` cannot find."""
        self.edit_log: list[int] = []
        """The id of each document that was changed or added, in order."""
        self._indexes: dict[Any, Any] = {}
        self._endings: set[str] = set()
        self._names_seen = 0

    def index(self, kind: Callable[["Scene"], T]) -> T:
        """`kind(self)`, made at first use. To outlast an edit, it must follow `edit_log`."""
        if kind not in self._indexes:
            self._indexes[kind] = kind(self)
        return cast(T, self._indexes[kind])

    def get(self, id: int) -> Object | None:
        return self.objects.get(self.aliases.get(id, id))

    def node_with(self, id: int) -> GameObject | None:
        """The node that an instance's id leads to, or a GameObject's, a component's or a stub's."""
        if id in self.instances:
            return self.instances[id].root
        return node_of(self.get(id)) or self.hidden.get(id)

    def walk(self) -> Iterator[GameObject]:
        for root in self.roots:
            yield from root.walk()

    @cached_property
    def guid(self) -> str | None:
        return self.view.guid(self.path)

    @cached_property
    def by_name(self) -> dict[str, dict[GameObject, None]]:
        """The GameObjects of each name, as ordered sets. Edits keep this current."""
        names: dict[str, dict[GameObject, None]] = {}
        for node in self.walk():
            names.setdefault(node.name, {})[node] = None
        return names

    def at(self, path: str) -> list[GameObject]:
        """The GameObjects at a path that starts with `/`. A name may itself hold slashes."""
        found: list[GameObject] = []
        for at in (at for at, sign in enumerate(path[:2000]) if sign == "/"):
            if (name := path[at + 1 :]) in self.by_name:
                named = self.named([*path[:at].split("/")[1:], name])
                found += [node for node in named if _is_at(node, path)]
        return found

    def named(self, names: list[str]) -> Collection[GameObject]:
        """The GameObjects of the last name, without most of those that are not below the others.

        Each of a thousand enemies has a `Body`, so the search starts from the rarest name.
        """
        groups: list[Collection[GameObject]] = [self.by_name.get(name, ()) for name in names]
        if len(groups[-1]) <= _FEW or not self._slashed_endings().isdisjoint(names):
            return groups[-1]
        rarest = min(reversed(range(len(groups))), key=lambda at: len(groups[at]))
        found = groups[rarest]
        for group in groups[rarest + 1 :]:
            found = [child for parent in found for child in parent.children if child in group]
        return found

    def _slashed_endings(self) -> set[str]:
        """What follows the last slash of each name that has one. `by_name` never loses a key."""
        for name in islice(reversed(self.by_name), len(self.by_name) - self._names_seen):
            if "/" in name:
                self._endings.add(name.rpartition("/")[2])
        self._names_seen = len(self.by_name)
        return self._endings


def node_of(thing: Object | None) -> GameObject | None:
    """A GameObject itself, or the one that a component is on."""
    if isinstance(thing, Component):
        return thing.owner
    return thing if isinstance(thing, GameObject) else None


def _is_at(node: GameObject, path: str) -> bool:
    for ancestor in node.lineage():
        ending = "/" + ancestor.name
        if not path.endswith(ending):
            return False
        path = path[: -len(ending)]
    return not path
