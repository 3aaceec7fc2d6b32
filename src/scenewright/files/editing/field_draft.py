"""Works out an object's new values on a copy, so that a value which is refused changes nothing."""

from collections.abc import Collection
from typing import Any

from scenewright.core.binding import typed_for
from scenewright.core.catalog import did_you_mean, spelling
from scenewright.core.errors import Failed, Refused
from scenewright.files.editing import managed
from scenewright.files.editing.curves import keyed_kind, stored_gradient, stored_key
from scenewright.files.editing.file_editor import needs_editor, null
from scenewright.files.editing.scalars import stored_scalar
from scenewright.files.editing.set_reference import names_object, reference_to
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.graph import Object
from scenewright.project.model.saved_forms import NULL_MANAGED, is_packed, packed_width
from scenewright.project.model.schema import Schema
from scenewright.project.model.to_json import LINKS, NOT_KNOWN, Reader, property_type
from scenewright.project.store import settings
from scenewright.project.types.csharp_syntax import item_type
from scenewright.unity.field_names import find_field
from scenewright.unity.values import (
    ARRAY,
    AXES,
    CURVE,
    GRADIENT,
    REFERENCE,
    STRUCT,
    FieldType,
    ListEdit,
    checked,
    layer_bits,
)
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, clone, in_style_of
from scenewright.unity_yaml.fields import Keys
from scenewright.unity_yaml.parser import Flow

# Properties that are saved under another word and in another form, so that they are no aliases.
_SAVED_WORDS = {"spatialblend": "panlevel"}

_ALWAYS_SAVED = ("m_Enabled", "m_Name")
_MANAGED_FORMS = 'null, or {"$type": "ClassName"} with any members'


class FieldDraft:
    """An object's values with changes on top. What is not changed is shared with `before`."""

    def __init__(self, transaction: Transaction, owner: Object) -> None:
        self._transaction, self._owner = transaction, owner
        self.before = Schema(owner).current_fields()
        self.fields = dict(self.before)
        self.given: set[Keys] = set()
        """The values that the caller gave, as opposed to those filled in from initialisers."""
        self._has_managed = managed.LIST in self.fields
        copy = Object(owner.scene, owner.id, owner.class_id, owner.kind)
        copy.document = Document.new("", owner.class_id, owner.id, owner.kind, self.fields)
        self.reader = Reader(copy)
        self.schema = self.reader.schema

    def set(self, keys: Keys, value: Any) -> None:
        if not keys or not isinstance(keys[0], str) or keys[0] == f.SIZE:
            raise self._no_such_field(keys)
        is_id = keys[-1] in ("serializedVersion", "rid") or (keys[-1] == "fileID" and len(keys) > 1)
        if keys[0] in LINKS or is_id:
            message = f"{f.join_path(keys)} holds the file together, so it is not set directly."
            fix = "Use the gameobject and component commands, or open the Editor."
            raise Refused(message, fix=fix, code="needs_editor")
        if value == NOT_KNOWN:  # It was read, and is written back.
            return
        keys = f.property_keys(self.fields, self.reader.find(keys))
        named = f.MANAGED_KEY.fullmatch(str(keys[0]))
        if named and named[1] in f.managed_records(self.fields):
            self._change_managed(named[1], keys[1:], value)
        else:
            self.fields[str(keys[0])] = self._member(self.fields, (), keys, value)

    def finish(self) -> None:
        if self._has_managed and self.fields != self.before:
            managed.tidy(self.fields, self.before)

    def _change(self, stored: Any, keys: Keys, below: Keys, value: Any) -> Any:
        """`stored`, which is at `keys`, with `value` put at `below` in it."""
        if not below:
            return self._convert(value, stored, keys)
        stored, is_known = self._basis(stored, keys)
        if not is_known and (self._owner.document or not isinstance(stored, dict)):
            raise self._computed(keys)
        if isinstance(stored, list):
            return self._packed(self._changed_array(stored, keys, below, value), keys)
        if not isinstance(stored, dict) or f.is_ref(stored) or f.managed_id(stored):
            raise self._no_such_field((*keys, *below))
        changed = {str(below[0]): self._member(stored, keys, below, value)}
        return self._with_members(stored, changed, keys)

    def _member(self, holder: dict[str, Any], keys: Keys, below: Keys, value: Any) -> Any:
        """The new value of the member that `below` starts with."""
        name, kind = str(below[0]), self.schema.holder_at(keys)
        stored, inner = holder.get(name), (*keys, below[0])
        is_declared = name in self.schema.members_at(keys)
        if stored is None and not is_declared:
            raise self._not_saved(inner) or self._no_such_field(inner)
        new = self._change(stored, inner, below[1:], value)
        is_dead = kind and kind.is_complete and not is_declared and inner[0] not in _ALWAYS_SAVED
        if kind and is_dead and new != stored:
            raise self._not_saved(inner) or Refused(
                f"{kind.name} declares no {name}, so Unity ignores the value that the file has.",
                fix=f"Set one of its fields: {', '.join(kind.fields) or 'it has none'}.",
                code="not_saved",
            )
        return new

    def _basis(self, stored: Any, keys: Keys) -> tuple[Any, bool]:
        """The value to start from, and whether it is the one that Unity would have."""
        is_known = True
        # An instance shows only the overridden parts of a vector that its prefab does not save.
        is_part = type(stored) is dict and self.schema.type_at(keys) in AXES
        if stored is None or is_part:
            initial = self.schema.initial_at(keys)
            is_known = initial is not None or is_part
            initial = self.schema.blank_at(keys) if initial is None else initial
            self._has_managed |= any(f.managed_id(part) for _, part in f.walk(initial))
            stored = in_style_of(initial, initial | stored) if is_part else initial
        if stored is None:
            message = f"{self._name(keys)} is not saved yet, and its type's saved form is not known"
            raise needs_editor(f"{message}. If it is a reference, give the target's id or path.")
        return self.reader.as_declared(stored, keys), is_known

    def _convert(self, given: Any, stored: Any, keys: Keys) -> Any:
        """The stored form of a caller's value, which takes the place of `stored`."""
        declared = self.schema.type_at(keys)
        value = typed_for(given, is_text=False)
        if self._is_untyped_reference(value, stored, keys):
            stored = null()
        original = stored
        stored, is_known = self._basis(stored, keys)
        kind = keyed_kind(stored, value) or property_type(stored, declared, keys)
        field = FieldType(self._name(keys), kind)
        value = typed_for(given, is_text=field.kind == "String")
        if field.kind != STRUCT and field.kind not in AXES:
            self.given.add(keys)
        if value == stored and original is not None:
            return original
        if field.kind == REFERENCE:
            target = checked(field, value)
            return reference_to(self._transaction, self._owner, target, stored, declared)
        if field.kind == "ManagedReference":
            return self._managed_reference(field, value, stored, keys)
        if field.kind == ARRAY:
            items = checked(field, value)
            if not isinstance(items, ListEdit):
                return self._array(items, f.items(stored), keys)
            if not is_known:
                raise self._computed(keys)
            return self._packed(self._edited_array(items, f.items(stored), keys), keys)
        if field.kind == CURVE:
            return stored | {"m_Curve": list(map(stored_key, checked(field, value)))}
        if field.kind == GRADIENT:
            return stored_gradient(stored, checked(field, value))
        if isinstance(stored, dict):
            return self._structure(field, value, stored, keys, is_known=is_known)
        return stored_scalar(field, value, stored, declared)

    def _is_untyped_reference(self, value: Any, stored: Any, keys: Keys) -> bool:
        """Whether an object is given for an empty field whose type is not on disk."""
        if stored not in (None, "") or not names_object(value):
            return False
        if self.schema.blank_at(keys) is not None:
            return False
        source = self._owner.source
        # The slots that an instance adds to an empty list show no form.
        return stored is None or (source is not None and f.lookup(source.fields, keys) is None)

    def _array(self, values: list[Any], stored: list[Any], keys: Keys) -> Any:
        if len(values) > f.MAX_ARRAY:
            message = f"An array can have {f.MAX_ARRAY:,} items."
            raise Refused(message, fix="Open the Editor.", code="too_large")
        items = []
        deadline = self._transaction.deadline
        for index, value in enumerate(values):
            if deadline:
                deadline.require_time("The array was not set")
            basis = stored[index] if index < len(stored) else self._new_item(stored)
            items.append(self._convert(value, basis, (*keys, index)))
        return self._packed(items, keys)

    def _edited_array(self, edit: ListEdit, items: list[Any], keys: Keys) -> list[Any]:
        sample = items[0] if items else self.schema.blank_at((*keys, 0))
        are_vectors = isinstance(sample, Flow) and not f.is_ref(sample)
        if edit.action == "append":
            added = enumerate(edit.items(are_vectors=are_vectors), len(items))
            new = [self._convert(value, self._new_item(items), (*keys, at)) for at, value in added]
            return items + new
        if edit.action == "remove" and f.managed_id(sample):
            message = f"The items of {self._name(keys)} cannot be told apart by their values."
            raise Refused(message, fix='Give {"remove_at": INDEX}.', code="wrong_type")

        def is_at(index: int, value: Any) -> bool:
            return bool(self._convert(value, items[index], (*keys, index)) == items[index])

        gone = edit.places(self._name(keys), len(items), is_at, are_vectors=are_vectors)
        return [item for index, item in enumerate(items) if index not in gone]

    def _changed_array(self, items: list[Any], keys: Keys, below: Keys, value: Any) -> list[Any]:
        index = below[0]
        if below == (f.SIZE,):
            size = checked(FieldType(self._name(keys), "ArraySize", (0, f.MAX_ARRAY + 1)), value)
            self.given.add(keys)
            places = range(len(items), size)
            new = (self._basis(self._new_item(items), (*keys, at))[0] for at in places)
            return [*items[:size], *new]
        if not isinstance(index, int) or index >= len(items):
            raise self._no_such_field((*keys, index), items)
        item = self._change(items[index], (*keys, index), below[1:], value)
        return [*items[:index], item, *items[index + 1 :]]

    def _new_item(self, items: list[Any]) -> Any:
        """Unity repeats the last item when an array grows. Managed references start as null."""
        item = clone(items[-1]) if items else None
        for _, part in f.walk(item):
            if f.managed_id(part):
                part["rid"] = NULL_MANAGED
        return item

    def _structure(
        self, field: FieldType, value: Any, stored: dict[str, Any], keys: Keys, *, is_known: bool
    ) -> Any:
        if field.kind == "LayerMask":
            layers = layer_bits(settings.layers(self._transaction))
            return stored | {"m_Bits": str(checked(field._replace(members=layers), value))}
        parts = checked(field, value)
        if field.kind == "Color32":
            return stored | {"rgba": _packed_colour(parts, f.integer(stored["rgba"]))}
        if field.kind == "Bounds":
            parts = _stored_bounds(parts)
        names = dict.fromkeys([*stored, *self.schema.members_at(keys)])
        names.pop("serializedVersion", None)
        if not is_known and self._owner.document and len(parts) < len(names):
            raise self._computed(keys)
        changed = {}
        for written, part in parts.items():
            if not (member := find_field(names, written)):
                raise field.refusal(value, f"an object with keys among {', '.join(names)}")
            if part != NOT_KNOWN:
                changed[str(member[0])] = self._member(stored, keys, member, part)
        return self._with_members(stored, changed, keys)

    def _with_members(self, stored: dict[str, Any], changed: dict[str, Any], keys: Keys) -> Any:
        values = {**stored, **changed}
        if len(values) > len(stored):
            declared = [name for name in self.schema.members_at(keys) if name in values]
            values = dict.fromkeys(declared) | values
        return in_style_of(stored, values)

    def _managed_reference(
        self, field: FieldType, given: Any, stored: dict[str, Any], keys: Keys
    ) -> Any:
        """Null, a new object of a `$type`, or the one with an `$id`; then the members given."""
        if given is None:
            return {"rid": NULL_MANAGED}
        value = {"$type": given} if isinstance(given, str) else given
        if not isinstance(value, dict):
            raise field.refusal(given, _MANAGED_FORMS)
        members = dict(value)
        name = str(members.pop("$type", ""))
        id = str(members.pop("$id", ""))
        if not name and not id:
            id = stored["rid"]
        present = f.lookup(f.managed_records(self.fields).get(id), ("type", "class"))
        if name and name != present:
            id = self._new_managed(name, keys)
        elif not present:
            raise field.refusal(given, _MANAGED_FORMS)
        for member, part in members.items():
            inside = self.reader.find((managed.property_name(id), member))[1:]
            self._change_managed(id, inside, part)
        return {"rid": id}

    def _new_managed(self, name: str, keys: Keys) -> str:
        managed.require_supported(self._transaction.version, self.fields)
        kind = managed.class_for(self._transaction.scripts, name, self.schema.field_at(keys))
        id = str(self._transaction.random.getrandbits(62) + (1 << 32))
        entry = managed.new_entry(id, kind, self.schema.forms.initial_members(kind.fields))
        managed.put_entries(self.fields, f.managed_records(self.fields) | {id: entry})
        return id

    def _change_managed(self, id: str, below: Keys, value: Any) -> None:
        keys = (managed.property_name(id),)
        if not below:
            raise self._no_such_field(keys)
        data = f.mapping(f.managed_records(self.fields)[id].get("data"))
        member = self._member(data, keys, below, value)
        # Read again: the member may have added objects, or changed this one through a loop.
        listed = f.managed_records(self.fields)
        data = f.mapping(listed[id].get("data"))
        if member != data.get(str(below[0])):
            data = self._with_members(data, {str(below[0]): member}, keys)
            managed.put_entries(self.fields, listed | {id: listed[id] | {"data": data}})

    def _packed(self, items: list[Any], keys: Keys) -> Any:
        item = item_type(self.schema.type_at(keys)) or ""
        return f.pack(items, packed_width(item)) if is_packed(item) else items

    def _name(self, keys: Keys) -> str:
        return f"{f.join_path(keys)} of {self._owner.type}"

    def _computed(self, keys: Keys) -> Refused:
        message = f"{self._name(keys)} is not saved yet, and its C# initialiser is computed."
        return Refused(message, fix="Set the whole of it, or open the Editor.", code="not_saved")

    def _not_saved(self, keys: Keys) -> Refused | None:
        """The error for a field that its class has, but that Unity does not save."""
        kind = self.schema.holder_at(keys[:-1])
        field = kind.all_fields.get(str(keys[-1])) if kind else None
        if kind is None or field is None or not field.unsaved:
            return None
        message = f"{kind.name} has no field {field.name!r} that Unity saves: it {field.unsaved}."
        fix = f"Make it a serialized field in {field.path}, or set it from code."
        return Refused(message, fix=fix, code="not_saved")

    def _no_such_field(self, keys: Keys, above: Any = None) -> Failed:
        return no_such_field(self._owner, self.reader, keys, above)


def no_such_field(owner: Object, reader: Reader, keys: Keys, above: Any = None) -> Failed:
    """The error for keys that lead nowhere. `above` is what holds the last key, if not saved."""
    path = f.join_path(keys)
    if owner.base is None:
        message = f"{path} of this {owner.type} is inside a model or a missing prefab."
        return Failed(message, fix="Open the Editor.", code="needs_editor")
    if above is None and len(keys) > 1:
        above = reader.stored(keys[:-1])
    if isinstance(above, list):
        fix = f"It has {len(above)} items; set {f.join_path((*keys[:-1], f.SIZE))} to change that."
    else:
        fix = _similar_fields(str(keys[-1] if keys else ""), reader.names_at(keys[:-1]))
        fix += "`component get_fields` lists its fields; for any other, open the Editor."
    return Failed(f"{owner.type} has no field {path!r}.", fix=fix, code="not_found")


def _similar_fields(word: str, names: Collection[str]) -> str:
    """A property may be saved as several fields, as `alignment` is in m_VerticalAlignment."""
    part = _SAVED_WORDS.get(spelling(word), spelling(word))
    longer = [name for name in names if part in spelling(name)]
    return did_you_mean(part, longer, likeness=0.5) or did_you_mean(word, names)


def _stored_bounds(parts: dict[str, Any]) -> dict[str, Any]:
    """A centre and a size, as the centre and the half size that Unity stores."""
    halves = {axis: float(length) / 2 for axis, length in parts.get("size", {}).items()}
    return {"m_Center": parts.get("center", {}), "m_Extent": halves}


def _packed_colour(parts: dict[str, Any], present: int) -> str:
    """A `Color32`, which is one number with a byte for each channel."""
    channels = bytearray((present % (1 << 32)).to_bytes(4, "little"))
    for name, level in parts.items():
        channels["rgba".index(name)] = round(min(max(float(level), 0), 1) * 255)
    return str(int.from_bytes(channels, "little"))
