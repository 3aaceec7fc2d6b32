"""The types of an object's fields. The text lacks them, so they come from layouts and from C#."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from scenewright.project.model.graph import MONO_BEHAVIOUR, Object
from scenewright.project.model.saved_forms import SavedForms
from scenewright.project.store.settings import unity_version
from scenewright.project.types.builtin import field_types, layouts
from scenewright.project.types.csharp_constants import UNKNOWN
from scenewright.project.types.csharp_syntax import item_type, short_name
from scenewright.project.types.csharp_types import ScriptField, ScriptType, field_named
from scenewright.unity.builtin_assets import DEFAULT_RESOURCES
from scenewright.unity.unity_classes import family
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import Keys

_COMMON_FIELDS = {
    "bool": "m_Enabled enabled m_IsTrigger m_Interactable m_RaycastTarget m_Maskable m_IsOn "
    "looping playOnAwake",
    "string": "m_Name m_Text m_text m_MethodName m_StringArgument",
    "Sprite": "m_Sprite",
    "Mesh": "m_Mesh",
}
_COMMON = {name: kind for kind, names in _COMMON_FIELDS.items() for name in names.split()}
_ITEM = re.compile(r"data\[\d+\]")
_INTEGER_VECTOR = re.compile(r"Vector[23]Int")


class Schema:
    """The declared types of one object's fields.

    A type is a C# name, an enum's members as `A=0|B=1`, or None if it is not known.
    """

    def __init__(self, owner: Object) -> None:
        self._owner = owner
        self._scripts = owner.scene.view.scripts
        self.script = self._scripts.type_of(owner.script) if owner.script.id else None
        self.script_fields = self.script.fields if self.script else {}
        if owner.class_id == MONO_BEHAVIOUR:
            base = self.script.outside_base if self.script else ""
            if owner.script.guid == DEFAULT_RESOURCES:  # One of the engine's own, such as Tile.
                base = owner.type
            self._native = field_types(base) or field_types(owner.kind, owner.script.guid)
        else:
            kinds = (owner.kind, *sorted(family(owner.kind)))
            self._native = next(filter(None, map(field_types, kinds)), {})

    @cached_property
    def forms(self) -> SavedForms:
        return SavedForms(unity_version(self._owner.scene.view))

    def type_at(self, keys: Keys) -> str | None:
        if keys[-1] == f.SIZE:
            return "int"
        is_item = isinstance(keys[-1], int)
        names = tuple(key for key in keys if isinstance(key, str))
        listed = self._native.get(names) or _listener_type(names)
        if listed:
            return item_type(listed) if is_item else listed
        if field := self.field_at(keys):
            return _type_of(field, is_item=is_item)
        above = self.field_at(keys[:-1]) if len(keys) > 1 else None
        if above and _INTEGER_VECTOR.fullmatch(short_name(above.item_type)):
            return "int"
        return None if is_item else _COMMON.get(names[-1])

    def field_at(self, keys: Keys) -> ScriptField | None:
        """The script's field whose value, or whose item, is at `keys`."""
        path = self._fields_to(keys)
        return path[-1][0] if path else None

    def holder_at(self, keys: Keys) -> ScriptType | None:
        """The project's class or struct whose members are at `keys`. No keys mean the script."""
        if field := self.field_at(keys):
            return None if field.variable.by_reference else field.script_type
        holder, rest = self._root(keys)
        return None if rest else holder

    def members_at(self, keys: Keys) -> dict[str, ScriptField]:
        """The saved fields of `holder_at`."""
        holder, field = self.holder_at(keys), self.field_at(keys)
        if holder is None:
            return {}
        return field.members if field else holder.fields

    def _root(self, keys: Keys) -> tuple[ScriptType | None, Keys]:
        """The script or the managed reference that `keys` lead into last, and the keys inside."""
        if not keys or self._owner.class_id != MONO_BEHAVIOUR:
            return self.script, keys
        stored = f.stored_keys(self._owner.fields, keys)
        if stored[:2] != f.MANAGED or stored[3:4] != ("data",):
            return self.script, keys
        written = f.mapping(f.lookup(self._owner.fields, (*stored[:3], "type")))
        for kind in self._scripts.find(f.text(written.get("class"))):
            if kind.namespace == written.get("ns"):
                return kind, stored[4:]
        return None, stored[4:]

    def _fields_to(self, keys: Keys) -> list[tuple[ScriptField, bool]]:
        """Each field on the way to `keys`, with whether an item of it is entered."""
        holder, keys = self._root(keys)
        members = holder.fields if holder else {}
        path: list[tuple[ScriptField, bool]] = []
        for key in keys:
            if isinstance(key, int) and path:
                path[-1] = path[-1][0], True
                continue
            members = path[-1][0].members if path else members
            field = field_named(members, str(key))
            if field is None:
                return []
            path.append((field, False))
        return path

    def blank_at(self, keys: Keys) -> Any:
        """The stored form of the zero value at `keys`, or None if that form is not known."""
        if field := self.field_at(keys):
            return self.forms.blank_of(field, is_item=isinstance(keys[-1], int))
        return self.forms.blank(self.type_at(keys) or "")

    def initial_at(self, keys: Keys) -> Any:
        """What C# gives a field that is not saved, as it is stored. None if that is computed."""
        path, given = self._fields_to(keys), None
        if not path:
            return self.blank_at(keys)
        for field, is_item in path:
            if is_item:
                given = None
            elif given is not UNKNOWN:
                given = f.mapping(given).get(field.name, self.forms.own_initial(field))
        return self.forms.initial_of(field, given, is_item=is_item)

    def current_keys(self, keys: Keys) -> Keys:
        """`keys` with each `[FormerlySerializedAs]` name replaced by the field's present one."""
        current = list(keys)
        for index, key in enumerate(keys):
            if isinstance(key, str) and (field := self.field_at(keys[: index + 1])):
                current[index] = field.name
        return tuple(current)

    def current_fields(self) -> dict[str, Any]:
        """The object's values, each under the name that its field has now."""
        if self.script is None:
            return self._owner.fields
        # An override that still has a former name wins over the prefab's value.
        overridden = {keys[:1] for keys in self._overridden_keys()}
        return _renamed(self._owner.fields, self.script_fields, overridden)

    def overrides_former_name(self) -> bool:
        """Whether an override of the object still has a field's former name."""
        if self._owner.class_id != MONO_BEHAVIOUR:
            return False
        return any(self.current_keys(keys) != keys for keys in self._overridden_keys())

    def _overridden_keys(self) -> Iterator[Keys]:
        """The first item of an array stands for all, as there may be thousands."""
        paths = _ITEM.sub("data[0]", "\n".join(self._owner.overrides))
        return map(f.split_path, set(paths.splitlines()))


def _renamed(
    values: dict[str, Any], members: dict[str, ScriptField], preferred: set[Keys]
) -> dict[str, Any]:
    """The same object if no value in it has a former name."""
    renamed: dict[str, Any] = {}
    for key, value in values.items():
        field = field_named(members, key)
        name = field.name if field else key
        if field and not isinstance(value, str) and not f.is_ref(value):
            value = _renamed_inside(value, field.members)
        wins = (key,) in preferred or (key == name and not _any_preferred(field, preferred))
        if name in renamed and isinstance(value, dict) and isinstance(renamed[name], dict):
            value = renamed[name] | value if wins else value | renamed[name]
        elif name in renamed and not wins:
            continue
        renamed[name] = value
    is_same = renamed.keys() == values.keys() and all(renamed[key] is values[key] for key in values)
    return values if is_same else renamed


def _any_preferred(field: ScriptField | None, preferred: set[Keys]) -> bool:
    return bool(field and any((name,) in preferred for name in field.variable.former_names))


def _renamed_inside(value: Any, members: dict[str, ScriptField]) -> Any:
    if not members or isinstance(value, str):
        return value
    if isinstance(value, dict):
        return _renamed(value, members, set())
    items = [_renamed_inside(item, members) for item in value]
    return value if all(new is old for new, old in zip(items, value, strict=True)) else items


def _listener_type(names: tuple[str, ...]) -> str | None:
    """The type of a value in any UnityEvent's list of listeners."""
    if f.LISTENERS[0] not in names:
        return None
    inside = names[names.index(f.LISTENERS[0]) :]
    if inside == f.LISTENERS:
        return "PersistentCall[]"
    listener = layouts().structure("PersistentCall")
    return listener.types.get(inside[2:]) if listener else None


def _type_of(field: ScriptField, *, is_item: bool) -> str:
    inner, name = field.script_type, short_name(field.item_type)
    is_list = field.type != field.item_type and not is_item
    if inner and inner.kind == "enum":
        members = "|".join(f"{member}={value}" for member, value in inner.members.items())
        name = inner.underlying if is_list else members or "int32"
    elif inner:
        name = inner.name
    return f"{name}[]" if is_list else name
