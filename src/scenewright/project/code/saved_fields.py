"""Where the fields of a class are saved: objects, overrides, presets and animation curves."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from scenewright.project.code.clips import ANIMATION_CLIP, curves
from scenewright.project.model.graph import MONO_BEHAVIOUR, Object, Scene
from scenewright.project.model.subjects import field_name
from scenewright.project.types.csharp_types import ScriptField, ScriptType, field_named
from scenewright.project.types.scripts import Scripts
from scenewright.project.usage import file_references as ln
from scenewright.project.usage.place import Place
from scenewright.project.usage.type_names import (
    TypeName,
    TypeUse,
    managed,
    managed_entries,
    overriding_class,
    type_uses,
)
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.fields import FileRef, Keys
from scenewright.unity_yaml.instances import PATH_KEY, PRESET, Override, override_at, overrides_in

_Fields = dict[str, ScriptField]
_ClassAt = Callable[[str], TypeName | None]
"""Gives the class of the managed reference at a property path."""


class FieldUse(NamedTuple):
    """A field's name in a document: the last of `keys`, or a part of the path that is there."""

    scene: Scene
    document: Document
    keys: Keys
    holder: Object | None
    path: str
    """The property path. That of an override or a curve may go on past the field."""
    part: int | None = None
    """Which of the dotted parts of `path` the name is; None if the name is a key."""

    @property
    def place(self) -> Place:
        return ln.place(self.scene, self.document.line_of(self.keys), self.holder, self.path)

    @property
    def value(self) -> Any:
        """What is saved at `path`. A curve has no single value, and gives None."""
        if self.part is None:
            return f.lookup(self.document.fields, self.keys)
        override = override_at(self.document, self.keys)
        return override.value if override else None

    @property
    def inner_keys(self) -> Keys:
        """The keys by which `path` goes on past the field."""
        if self.part is None:
            return ()
        return f.split_path(".".join(self.path.split(".")[self.part :]))[1:]

    def renamed(self, name: str) -> str:
        """`path` with another name for the field."""
        parts = self.path.split(".")
        parts[-1 if self.part is None else self.part] = name
        return ".".join(parts)

    def also_has(self, name: str) -> bool:
        """Whether the same value is also saved under another name."""
        container = f.lookup(self.document.fields, self.keys[:-1])
        if self.part is None:
            return name in container
        if instance := self.scene.instances.get(self.document.id):
            target = instance.unstubbed(Override(container).target.id)
            return self.renamed(name) in instance.overrides[target]
        other = {key: container.get(key) for key in ("target", "path", "script")}
        other[str(self.keys[-1])] = self.renamed(name)
        siblings = map(f.mapping, f.lookup(self.document.fields, self.keys[:-2]))
        return any(all(entry.get(key) == other[key] for key in other) for entry in siblings)


class _Step(NamedTuple):
    """One name on the way to a value, with the class that holds it and that class's fields."""

    name: str
    owner: ScriptType
    fields: _Fields

    def means(self, owner: ScriptType, name: str) -> bool:
        """Whether this is that class's field, and no namesake of a base class or a subclass."""
        present = self.fields.get(name)
        is_other = present is not None and present.owner is not owner
        return self.name == name and not is_other and self.owner.is_a(owner)


def field_uses(scene: Scene, owner: ScriptType, name: str) -> Iterator[FieldUse]:
    """Where one file saves a field of a class or its subclasses. The code need not have it."""
    scripts = scene.view.scripts
    for document in scene.file.documents.values():
        if document.stripped or (name.isascii() and name not in document.text):
            continue
        holder = scene.objects.get(document.id)
        if document.class_id == MONO_BEHAVIOUR:
            for keys, step in _saved_keys(scripts, document.fields):
                if step.means(owner, name):
                    path = field_name(document.fields, keys)
                    yield FieldUse(scene, document, keys, holder, path)
        for saved in _saved_paths(scene, document):
            for part, step in _steps(scripts, saved.script, saved.path, saved.class_at):
                if step.means(owner, name):
                    target = saved.target or holder
                    yield FieldUse(scene, document, saved.keys, target, saved.path, part)


def certain_type_uses(scene: Scene, document: Document) -> Iterator[TypeUse]:
    """The `type_uses` of a document, less the text that only looks like a class."""
    paths = None
    for use in type_uses(document):
        if use.form == "field_override":
            paths = paths or {saved.keys[:-1]: saved for saved in _saved_paths(scene, document)}
            saved = paths.get(use.keys[:-1])
            field = saved and field_at(scene.view.scripts, saved.script, saved.path, saved.class_at)
            if not (field and field.variable.by_reference):
                continue
        yield use


def field_at(
    scripts: Scripts, script: FileRef, path: str, class_at: _ClassAt | None = None
) -> ScriptField | None:
    """The field that a property path ends in."""
    steps = list(_steps(scripts, script, path, class_at))
    if not steps or any(map(_is_name, path.split(".")[steps[-1][0] + 1 :])):
        return None
    last = steps[-1][1]
    return field_named(last.fields, last.name)


class ScriptProperty(NamedTuple):
    """A property of a script's object, which the script may no longer have."""

    script: FileRef
    path: str
    is_only_overridden: bool
    """The prefab itself has no such field, so it is known to exist only if the code shows it."""

    @classmethod
    def of(cls, holder: Object, path: str) -> "ScriptProperty":
        base = holder.base if holder.instance else None
        is_absent = base is not None and path.partition(".")[0] not in base.fields
        return cls(holder.script, path, is_absent and not f.MANAGED_KEY.match(path))

    def is_read(self, scripts: Scripts) -> bool:
        """False if the code has no field for it, so that Unity ignores it."""
        if not self.script.id:
            return True
        steps = [step for _, step in _steps(scripts, self.script, self.path)]
        lacking = [step for step in steps if not field_named(step.fields, step.name)]
        if self.is_only_overridden and (not steps or steps[0] in lacking):
            return False
        return not any(step.owner.is_complete for step in lacking)


def _is_name(part: str) -> bool:
    return part != "Array" and not part.startswith("data[")


def _steps(
    scripts: Scripts, script: FileRef, path: str, class_at: _ClassAt | None = None
) -> Iterator[tuple[int, _Step]]:
    """The names of a property path, for as long as the project's classes tell their types."""
    owner = scripts.type_of(script)
    fields = owner.fields if owner else {}
    parts = path.split(".")
    is_managed = False
    for index, part in enumerate(parts):
        if f.MANAGED_KEY.fullmatch(part):
            is_managed = True
            continue
        if parts[index:] == ["Array", "size"]:
            return
        if not _is_name(part):
            continue
        if is_managed:
            name = class_at(".".join(parts[:index])) if class_at else None
            owner = name.find(scripts) if name else None
            fields = owner.fields if owner else {}
        if owner is None:
            return
        yield index, _Step(part, owner, fields)
        field = field_named(fields, part)
        if field is None:
            return
        is_managed = field.variable.by_reference
        owner = field.script_type
        fields = field.members


def _saved_keys(scripts: Scripts, values: dict[str, Any]) -> Iterator[tuple[Keys, _Step]]:
    """Every key of a script's object that stands in one of the project's classes."""
    roots: list[tuple[Keys, ScriptType | None]] = [
        ((*keys, "data"), managed(entry.get("type")).find(scripts))
        for keys, entry in managed_entries(values)
    ]
    for keys, owner in [((), scripts.type_of(f.ref(values.get("m_Script")))), *roots]:
        if owner:
            yield from _keys_under(f.lookup(values, keys), keys, owner, owner.fields)


def _keys_under(
    value: Any, keys: Keys, owner: ScriptType, fields: _Fields
) -> Iterator[tuple[Keys, _Step]]:
    for index, item in enumerate(f.items(value)):
        yield from _keys_under(item, (*keys, index), owner, fields)
    if f.is_ref(value):
        return
    for key, item in f.mapping(value).items():
        yield (*keys, key), _Step(key, owner, fields)
        field = None if isinstance(item, str) else field_named(fields, key)
        if field and not field.variable.by_reference and (inner := field.script_type):
            yield from _keys_under(item, (*keys, key), inner, field.members)


class _SavedPath(NamedTuple):
    """A property path that a document holds at `keys`, and the script that it leads into."""

    keys: Keys
    path: str
    script: FileRef
    class_at: _ClassAt | None = None
    target: Object | None = None


def _saved_paths(scene: Scene, document: Document) -> Iterator[_SavedPath]:
    if document.class_id == ANIMATION_CLIP:
        for keys, curve in curves(document):
            path = f.text(curve.get("attribute"))
            yield _SavedPath((*keys, "attribute"), path, f.ref(curve.get("script")))
    elif document.class_id == PRESET:
        script = f.ref(f.lookup(document.fields, ("m_TargetType", "m_ManagedTypePPtr")))
        by_path = {override.path: override for _, override in overrides_in(document)}
        class_at = partial(_overridden_class, by_path)
        for keys, override in overrides_in(document):
            yield _SavedPath((*keys, PATH_KEY), override.path, script, class_at)
    elif (instance := scene.instances.get(document.id)) and instance.prefab:
        for keys, override in overrides_in(document):
            id = override.target.id
            # An instance that removes a component keeps its overrides, for when that is undone.
            target = scene.objects.get(instance.id_of(id)) or instance.prefab.get(id)
            if target and target.class_id == MONO_BEHAVIOUR:
                class_at = partial(_managed_class, target)
                yield _SavedPath((*keys, PATH_KEY), override.path, target.script, class_at, target)


def _overridden_class(overrides: Mapping[str, Override], path: str) -> TypeName | None:
    return overriding_class(overrides[path].text) if path in overrides else None


def _managed_class(holder: Object, path: str) -> TypeName | None:
    """The class that the nearest override gives a managed reference, or else its prefab."""
    while holder.instance and holder.source:
        if name := _overridden_class(holder.overrides, path):
            return name
        holder = holder.source
    entries = {}
    for keys, entry in managed_entries(holder.fields):
        id = keys[-1]  # Unity 2020 lists them under their ids, in hexadecimal.
        entries[str(int(id, 16)) if isinstance(id, str) else f.text(entry.get("rid"))] = entry
    value: Any = holder.fields
    entry = {}
    for key in f.split_path(path):
        named = f.MANAGED_KEY.fullmatch(str(key))
        value = {"rid": named[1]} if named else f.lookup(value, (key,))
        is_pointer = list(f.mapping(value)) in (["rid"], ["id"])
        entry = entries.get(f.text(*value.values()), {}) if is_pointer else {}
        value = entry.get("data", value)
    return managed(entry["type"]) if "type" in entry else None
