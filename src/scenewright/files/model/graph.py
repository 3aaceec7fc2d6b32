"""The objects of one scene or prefab as the Editor would show them, each knowing where its values come from."""

import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from scenewright.files.text import fields as f
from scenewright.files.text.document import Document, UnityFile, clone
from scenewright.files.text.fields import FileRef, Keys

if TYPE_CHECKING:
    from scenewright.files.model.view import ProjectView

GAME_OBJECT, TRANSFORM, MONO_BEHAVIOUR, RECT_TRANSFORM, PREFAB_INSTANCE, SCENE_ROOTS = (
    1,
    4,
    114,
    224,
    1001,
    1660057539,
)
TRANSFORMS = (TRANSFORM, RECT_TRANSFORM)
MODIFICATIONS = ("m_Modification", "m_Modifications")
PREFAB_ASSET_ID = 100100000
"""The fileID by which an instance names its whole prefab."""
ID_MASK = (1 << 63) - 1
_FEW = 8
_SAVED_AS_BEHAVIOUR = {92: "GUILayer", 124: "FlareLayer"}


def file_tag(path: str) -> str:
    """The part of an object id that names its file, so that the id cannot hit an object of another."""
    return f"{zlib.crc32(path.encode('utf-8', 'surrogateescape')):08x}"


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


@dataclass(eq=False)
class Instance:
    """A prefab instance. `unexpanded` says why its prefab could not be read: `model`, `not_found` or a file's fault."""

    document: Document
    source: FileRef
    in_prefab: bool
    source_path: str | None = None
    prefab: "Scene | None" = None
    unexpanded: str | None = None
    root: "GameObject | None" = None
    overrides: dict[int, dict[str, dict[str, Any]]] = field(default_factory=dict)
    """The entries of `m_Modifications`, by the target's id in the prefab and then by property path."""
    _places: dict[int, int] = field(default_factory=dict)

    @property
    def modification(self) -> dict[str, Any]:
        return f.mapping(self.document.fields.get("m_Modification"))

    def line_of(self, override: dict[str, Any]) -> int:
        entries = f.items(self.modification.get("m_Modifications"))
        if f.lookup(entries, (self._places.get(id(override), len(entries)),)) is not override:
            self._places = {id(entry): index for index, entry in enumerate(entries)}
        return self.document.line_of((*MODIFICATIONS, self._places.get(id(override), len(entries))))

    def unstubbed(self, source_id: int) -> int:
        """The id of one of the prefab's objects, given that or the id of a stub that the prefab has for it."""
        return self.prefab.aliases.get(source_id, source_id) if self.prefab else source_id

    def hides(self, source_id: int) -> bool:
        """Whether the prefab may have this object although it cannot be seen, as inside a model."""
        return self.prefab is None or not (self.prefab.is_complete or self.prefab.get(source_id))

    def id_of(self, source_id: int) -> int:
        """The id here of one of the prefab's objects. In a scene Unity has none, so ours only has to be unique."""
        return (
            self.unstubbed(source_id)
            ^ self.document.id * (1 if self.in_prefab else 0x9E3779B97F4A7C15)
        ) & ID_MASK


class Object:
    """An object with a `document` of its own, or a copy that an `instance` makes of a prefab's `source` object.

    The stand-ins of an unexpanded instance have neither document nor source, and only their overridden values.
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
        self.scene, self.id, self.class_id, self.kind = scene, id, class_id, kind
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
        return (
            self.instance.document.line
            if self.instance
            else self.document.line
            if self.document
            else 0
        )

    @property
    def script(self) -> FileRef:
        return f.ref(self.peek("m_Script")) if self.class_id == MONO_BEHAVIOUR else FileRef()

    @property
    def type(self) -> str:
        """The class name; a script's own where it is known."""
        if self.class_id != MONO_BEHAVIOUR:
            return _SAVED_AS_BEHAVIOUR.get(self.class_id, self.kind)
        return (
            self.scene.view.scripts.name(self.script, f.text(self.peek("m_EditorClassIdentifier")))
            or self.kind
        )

    @property
    def overrides(self) -> dict[str, dict[str, Any]]:
        """This file's overrides of the object, by property path."""
        return self.instance.overrides.get(self.source_id, {}) if self.instance else {}

    @property
    def fields(self) -> dict[str, Any]:
        """The values with all overrides applied. Do not change them. `scene.get` follows their local references."""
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
        return self.fields.get(key)

    def forget_fields(self) -> None:
        self._fields = None

    def _inherit(self) -> dict[str, Any]:
        assert self.instance
        values: dict[str, Any] = clone(self.source.fields) if self.source else {}
        for _, written in f.references(values):
            target = f.ref(written)
            if target.id and not target.guid:
                written["fileID"] = str(self.instance.id_of(target.id))
        self._retype_managed(values)
        managed = f.managed_places(values)
        # Arrays are resized, outermost first, before their items are set.
        for path in sorted(self.overrides, key=lambda path: (not path.endswith(f.SIZE), len(path))):
            keys, entry = f.stored_keys(values, f.split_path(path)), self.overrides[path]
            if 0 < len(keys) < 50 and isinstance(keys[0], str) and keys[0] != f.SIZE:
                held, target = f.lookup(values, keys), f.ref(entry.get("objectReference"))
                value: Any = f.text(entry.get("value"))
                if f.is_ref(held) or target.id:
                    value = target.written()
                elif f.managed_id(held) or (not held and value in managed):
                    value = {"rid": value}
                values = f.overlay(values, keys, value)
        return values

    def _retype_managed(self, values: dict[str, Any]) -> None:
        """An override of `managedReferences[id]` itself makes that object, of the type `Assembly Namespace.Class`."""
        for path, override in self.overrides.items():
            if named := f.MANAGED_KEY.fullmatch(path):
                assembly, _, name = f.text(override.get("value")).partition(" ")
                namespace = name.partition("`")[0].rpartition(".")[0]
                kind = {
                    "class": name[len(namespace) :].lstrip("."),
                    "ns": namespace,
                    "asm": assembly,
                }
                entries = f.items(f.lookup(values, f.MANAGED))
                if not any(
                    f.lookup(each, ("rid",)) == named[1] and each.get("type") == kind
                    for each in entries
                ):
                    entries = [*entries, {"rid": named[1], "type": kind, "data": {}}]
                    values["references"] = {"RefIds": entries}

    def origins(self, keys: Keys) -> list[Origin]:
        """Every place that sets the value at `keys` or a part of it. The first one for a property wins."""
        if self.document:
            line = self.document.line_of(f.stored_keys(self.document.fields, keys))
            return [Origin(self.scene.path, line, f.join_path(keys), False)]
        assert self.instance
        inside = f.walk(f.lookup(self.fields, f.stored_keys(self.fields, keys)))
        keys = f.property_keys(self.fields, keys)
        starts = {
            keys,
            *((f"managedReferences[{id}]",) for _, each in inside if (id := f.managed_id(each))),
        }
        wanted = (
            path
            for path in self.overrides
            if starts & {(at := f.split_path(path))[: len(keys)], at[:1]}
        )
        found = [
            Origin(self.scene.path, self.instance.line_of(self.overrides[path]), path, True)
            for path in wanted
        ]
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
        if name is None and self.instance:
            return (
                (self.instance.source_path or "Missing Prefab.")
                .rpartition("/")[2]
                .rpartition(".")[0]
            )
        return f.text(name)

    @property
    def active(self) -> bool:
        return bool(self.peek("m_IsActive") != "0")

    @property
    def transform(self) -> Component | None:
        return next((each for each in self.components if each.class_id in TRANSFORMS), None)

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
        """The fileID of the transform that the file puts this object under, or its whole instance."""
        if self.instance:
            return f.ref(self.instance.modification.get("m_TransformParent")).id
        return f.ref(self.transform.fields.get("m_Father")).id if self.transform else 0

    @property
    def path(self) -> str:
        return "/" + "/".join(reversed([each.name for each in self.lineage()]))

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


class Scene:
    """The objects of one file: a scene, a prefab or any other text asset."""

    def __init__(self, view: "ProjectView", file: UnityFile) -> None:
        self.view, self.file, self.path = view, file, file.path
        self.tag = file_tag(file.path)
        self.is_prefab = file.path.lower().endswith(".prefab")
        self.roots: list[GameObject] = []
        self.objects: dict[int, Object] = {}
        self.instances: dict[int, Instance] = {}
        self.aliases: dict[int, int] = {}
        """The object that each `stripped` document stands for."""
        self.hidden: dict[int, GameObject] = {}
        """`stripped` documents of objects inside an unexpanded instance, with the node that holds them."""
        self.problems: list[Problem] = []
        self.is_complete = True
        """False if an unexpanded instance, at any depth, may hold objects that `get` cannot find."""

    def get(self, id: int) -> Object | None:
        return self.objects.get(self.aliases.get(id, id))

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
            named: Collection[GameObject] = self.by_name.get(path[at + 1 :], ())
            if len(named) > _FEW and at:  # A common name: its parent's may narrow it down.
                parents = self.by_name.get(path[:at].rpartition("/")[2], ())
                if 0 < len(parents) <= _FEW and sum(len(each.children) for each in parents) < len(
                    named
                ):
                    named = [child for each in parents for child in each.children if child in named]
            found += [node for node in named if _is_at(node, path)]
        return found


def node_of(thing: Object | None) -> GameObject | None:
    """A GameObject itself, or the one that a component is on."""
    return (
        thing.owner
        if isinstance(thing, Component)
        else thing
        if isinstance(thing, GameObject)
        else None
    )


def _is_at(node: GameObject, path: str) -> bool:
    for each in node.lineage():
        ending = "/" + each.name
        if not path.endswith(ending):
            return False
        path = path[: -len(ending)]
    return not path
