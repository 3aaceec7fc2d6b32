"""Turns stored fields into the JSON values that Pipeline gives."""

import json
import math
import re
from collections.abc import Collection
from typing import Any

from scenewright.core.pace import paced
from scenewright.project.model.assets import follow, identity
from scenewright.project.model.graph import Object
from scenewright.project.model.saved_forms import INTEGERS, packed_width
from scenewright.project.model.schema import Schema
from scenewright.project.types.csharp_syntax import item_type
from scenewright.unity.field_names import find_path
from scenewright.unity.meant_writes import shown_colour
from scenewright.unity.unity_classes import family
from scenewright.unity.values import AXES
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import Keys

LINKS = frozenset(
    {"m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset"}
    | {"m_PrefabParentObject", "m_PrefabInternal", "m_GameObject", "m_Component", "m_Children"}
    | {"m_Father", "m_RootOrder", "m_Script", "m_EditorHideFlags", "m_EditorClassIdentifier"}
    | {"serializedVersion", "references"}
)
"""Fields that hold a file together. They are not listed, and have commands of their own."""

_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,19})")
_FRACTION = re.compile(
    r"-?(?:(?:0|[1-9][0-9]{0,19})(?:\.[0-9]+)?|\.[0-9]+)(?:[eE](?:[-+][0-9]{1,3}|[0-9]{1,2}))?"
    r"|-?(?:Infinity|NaN|1\.#[A-Z]+0*)|0x[0-9a-f]{8,16}\(.+\)"
)
_NAMED_TYPES = {"bool": "Boolean", "float": "Float", "double": "Float", "string": "String"}
_AXIS_NAMES = ("x", "y", "z", "w", "r", "g", "b", "a")
_SHAPES = {
    ("x", "y"): "Vector2",
    ("x", "y", "z"): "Vector3",
    ("x", "y", "z", "w"): "Vector4",
    ("r", "g", "b", "a"): "Color",
    ("serializedVersion", "rgba"): "Color32",
    ("serializedVersion", "x", "y", "width", "height"): "Rect",
    ("serializedVersion", "m_Bits"): "LayerMask",
    ("m_Center", "m_Extent"): "Bounds",
}
NOT_KNOWN = {"unknown": "not saved yet, and the files do not tell its first value"}
"""What a field reads as if its initialiser is computed, or its type is not on disk."""
_MAX_DEPTH = 50
_MAX_UNSAVED_DEPTH = 7  # A class may hold a field of its own type.


def enum_members(declared: str | None) -> dict[str, int]:
    if not declared or "=" not in declared:
        return {}
    pairs = (member.split("=") for member in declared.split("|"))
    return {name: int(value) for name, value in pairs}


def property_type(stored: Any, declared: str | None, keys: Keys) -> str:
    """Unity's name for the kind of a value. A scalar with no declared type goes by its looks."""
    if isinstance(stored, list) or item_type(declared):
        return "Array"
    if f.is_ref(stored):
        return "ObjectReference"
    if f.managed_id(stored):
        return "ManagedReference"
    if isinstance(stored, dict):
        shape = _SHAPES.get(tuple(stored), "Generic")
        is_rotation = declared == "Quaternion" or str(keys[-1]).endswith("Rotation")
        return "Quaternion" if shape == "Vector4" and is_rotation else shape
    if enum_members(declared):
        return "Enum"
    if declared in INTEGERS:
        return "Integer"
    if declared in _NAMED_TYPES:
        return _NAMED_TYPES[declared]
    if len(keys) > 1 and keys[-1] in _AXIS_NAMES and f.real(stored) is not None:
        return "Float"
    if _WHOLE.fullmatch(stored):
        return "Integer"
    return "Float" if _FRACTION.fullmatch(stored) else "String"


def number(stored: Any) -> Any:
    """A stored float. JSON has no infinity or NaN, so these stay text, as does a non-number."""
    value = f.real(stored)
    if value is None:
        return stored
    return value + 0.0 if math.isfinite(value) else json.dumps(value)


class Reader:
    """Reads one object's fields as JSON. With `arrays`, vectors and colours are lists.

    A script's field that the file does not hold yet has the value that C# gives it.
    """

    def __init__(self, owner: Object, *, arrays: bool = False) -> None:
        self.owner = owner
        self.schema = Schema(owner)
        self.fields = self.schema.current_fields()
        self._arrays = arrays
        self._managed = f.managed_places(self.fields)
        self._shown: set[str] = set()

    def visible(self) -> list[str]:
        """The top-level fields, saved or only declared."""
        hidden = LINKS | {"m_Name"} if self.fields.get("m_Name") == "" else LINKS
        return [name for name in {**self.fields, **self.schema.script_fields} if name not in hidden]

    def names_at(self, keys: Keys) -> Collection[str]:
        """The names that can follow `keys` in a path."""
        if not keys:
            return self.visible()
        stored = self.stored(keys)
        if stored is None:
            stored = self.schema.blank_at(keys)
        if isinstance(stored, list):
            return (f.SIZE,)
        if id := f.managed_id(stored):
            stored = self._managed_entry(id).get("data")
        return {**f.mapping(stored), **self.schema.members_at(keys)}

    def find(self, written: Keys) -> Keys:
        """The keys of the field that a caller names, in any spelling or by a former name."""
        if "color" in written[:1]:
            written = shown_colour(family(self.owner.type), written)
        return find_path(self.schema.current_keys(written), self.names_at)

    def stored(self, keys: Keys) -> Any:
        """The value at `keys` in its stored form, or None if there is none or it is not known."""
        if not keys or not isinstance(keys[0], str) or keys[0] == f.SIZE:
            return None
        value: Any = self.fields
        keys = f.stored_keys(value, self.schema.current_keys(keys))
        for depth, key in enumerate(keys, 1):
            value = f.lookup(value, (key,))
            if value is None and isinstance(key, str) and self.schema.field_at(keys[:depth]):
                value = self.schema.initial_at(keys[:depth])
            if value is None:
                return None
            value = self.as_declared(value, keys[:depth])
        return value

    def as_declared(self, stored: Any, keys: Keys) -> Any:
        """A stored value in the form of its field's declared type.

        A packed array is unpacked. Text in place of a reference or a struct is no value of it:
        an instance's empty slot looks so, as does what a field held before its type changed.
        """
        declared = self.schema.type_at(keys) if isinstance(stored, str) else None
        if declared is None or declared in _NAMED_TYPES or declared in INTEGERS:
            return stored
        if item := item_type(declared):
            found = f.unpack(stored, packed_width(item), signed=INTEGERS.get(item, (-1,))[0] < 0)
            return stored if found is None else found
        if stored and not self.schema.field_at(keys):
            return stored
        blank = self.schema.blank_at(keys)
        return blank if isinstance(blank, dict) else stored

    def read(self, keys: Keys) -> Any:
        """The JSON value at `keys`, which must be saved or declared."""
        self._shown.clear()
        return self.convert(self.stored(keys), keys)

    def describe(self, keys: Keys) -> dict[str, Any]:
        stored = self.stored(keys)
        form = self.schema.blank_at(keys) if stored is None else stored
        kind = property_type({} if form is None else form, self.schema.type_at(keys), keys)
        return {
            "name": keys[-1] if isinstance(keys[-1], str) else "data",
            "path": f.join_path(keys),
            "propertyType": {"Array": "Generic", "Color32": "Color"}.get(kind, kind),
            "isArray": kind == "Array",
            "arrayLength": len(stored) if isinstance(stored, list) else None,
            "value": self.read(keys),
        }

    def convert(self, stored: Any, keys: Keys) -> Any:
        """The JSON value of what is stored at `keys`."""
        if stored is None:
            return dict(NOT_KNOWN)
        stored = self.as_declared(stored, keys)
        declared = self.schema.type_at(keys)
        match kind := property_type(stored, declared, keys):
            case "Array" if isinstance(stored, list):
                items = enumerate(paced(stored))
                return [self.convert(item, (*keys, index)) for index, item in items]
            case "ObjectReference":
                target = follow(self.owner.scene, f.ref(stored))
                return identity(target) if target else None
            case "Boolean":
                return stored not in ("0", "")
            case "Enum":
                names = {
                    str(value): name for name, value in reversed(enum_members(declared).items())
                }
                return names.get(stored, f.integer(stored))
            case "Integer":
                if not f.is_integer(stored) and f.real(stored) is not None:
                    return number(stored)  # The field was a float when the file was saved.
                return f.portable(f.integer(stored))
            case "Float":
                return number(stored)
            case "ManagedReference":
                return self._managed_object(stored["rid"], keys)
        return self._structure(kind, stored, keys) if isinstance(stored, dict) else stored

    def _managed_entry(self, id: str) -> dict[str, Any]:
        place = self._managed.get(id)
        return f.mapping(f.lookup(self.fields, place)) if place else {}

    def _managed_object(self, id: str, keys: Keys) -> Any:
        """A managed reference's class and id. Its members, which may loop, are given once."""
        entry = self._managed_entry(id)
        if not (kind := f.lookup(entry, ("type", "class"))):
            return None
        heading = {"$type": kind, "$id": id}
        if id in self._shown or len(keys) > _MAX_DEPTH:
            return heading
        self._shown.add(id)
        return heading | self._members(f.mapping(entry.get("data")), keys)

    def _structure(self, kind: str, stored: dict[str, Any], keys: Keys) -> Any:
        if kind == "LayerMask":
            return (f.integer(stored["m_Bits"]) + (1 << 31)) % (1 << 32) - (1 << 31)
        if kind == "Bounds":
            size = _numbers(stored["m_Extent"])
            for axis, half in size.items():
                if isinstance(half, float):
                    size[axis] = 2 * half
            return {"center": _numbers(stored["m_Center"]), "size": size}
        if kind == "Color32":
            channels = (f.integer(stored["rgba"]) % (1 << 32)).to_bytes(4, "little")
            parts = {name: level / 255 for name, level in zip("rgba", channels, strict=True)}
        elif kind in AXES:
            parts = _numbers(stored)
        else:
            return self._members(stored, keys)
        return list(parts.values()) if self._arrays else parts

    def _members(self, stored: dict[str, Any], keys: Keys) -> dict[str, Any]:
        members = {}
        for name in {**stored, **self.schema.members_at(keys)}:
            inner = (*keys, name)
            if name not in stored and len(keys) < _MAX_UNSAVED_DEPTH:
                members[name] = self.convert(self.schema.initial_at(inner), inner)
            elif name in stored and name != "serializedVersion":
                members[name] = self.convert(stored[name], inner)
        return members


def _numbers(stored: Any) -> dict[str, Any]:
    parts = f.mapping(stored)
    return {name: number(part) for name, part in parts.items() if name != "serializedVersion"}
