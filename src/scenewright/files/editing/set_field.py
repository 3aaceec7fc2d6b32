"""Sets a field from a JSON value, checking it against the field's type."""

import math
import re
import struct
from decimal import Decimal
from typing import Any

from scenewright.core.catalog import did_you_mean, spelling
from scenewright.core.errors import Failed, Refused
from scenewright.files.editing.file_editor import needs_editor
from scenewright.files.editing.set_reference import reference_to
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.graph import Object
from scenewright.files.model.schema import INTEGERS, item_type
from scenewright.files.model.to_json import (
    LINKS,
    VECTORS,
    Reader,
    enum_members,
    packed_width,
    property_type,
)
from scenewright.files.text import fields as f
from scenewright.files.text.document import clone
from scenewright.files.text.fields import Keys
from scenewright.files.text.writer import Text

_EXPECTED = {
    "Boolean": "true or false",
    "Integer": "a whole number in the field's range",
    "Float": "a number",
    "String": "text",
    "Array": "an array",
    "LayerMask": "a bit mask as a whole number",
    "Color": '{"r", "g", "b", "a"} or an array of 3 or 4 numbers',
    "Color32": '{"r", "g", "b", "a"} or an array of 3 or 4 numbers',
    "Bounds": '{"center", "size"}',
}
_BOOLEANS = {"true": "1", "1": "1", "false": "0", "0": "0"}


def float_text(value: float, *, double: bool = False) -> str:
    """The shortest text that gives the same 32-bit float, as Unity writes it."""
    text = repr(float(value))
    if not double:
        try:
            single = struct.pack("<f", value)
        except OverflowError:
            raise Refused(
                f"{value} is too large for Unity.",
                fix="Give a number below 3.4e38.",
                code="wrong_type",
            ) from None
        exact = struct.unpack("<f", single)[0]
        candidates = (f"{exact:.{digits}g}" for digits in range(1, 10))
        text = next(
            each
            for each in candidates
            if abs(float(each)) < 3.4028235677e38 and struct.pack("<f", float(each)) == single
        )
    if "e" in text and 1e-15 < abs(value) < 1e10:
        text = format(Decimal(text), "f")
    return text.removesuffix(".0")


def no_such_field(reader: Reader, keys: Keys) -> Failed:
    owner, path = reader.owner, f.join_path(keys)
    if owner.base is None:
        return Failed(
            f"{path} of this {owner.type} is inside a model or a missing prefab.",
            fix="Open the Editor.",
            code="needs_editor",
        )
    if keys and keys[0] in reader.schema.script_fields and keys[0] not in owner.fields:
        message = f"{keys[0]} of {owner.type} is not saved in {owner.scene.path} yet, so its C# initialiser applies."
        return Failed(
            message, fix=f"Set the whole of {keys[0]}, or open the Editor.", code="not_saved"
        )
    above = (
        reader.stored(keys[:-1])
        if len(keys) > 1
        else dict.fromkeys([*reader.visible(), *reader.schema.script_fields])
    )
    if isinstance(above, list):
        fix = f"It has {len(above)} items; set {f.join_path((*keys[:-1], f.SIZE))} to change that."
    else:
        names = list(f.mapping(above))
        fix = (
            did_you_mean(str(keys[-1] if keys else ""), names)
            + "`component get_fields` lists the saved fields; for any other, open the Editor."
        )
    return Failed(f"{owner.type} has no field {path!r}.", fix=fix, code="not_found")


def assign(transaction: Transaction, owner: Object, values: dict[str, Any]) -> None:
    """Set fields by path, in order. Each is checked before any is set, unless it builds on an earlier one."""
    assignment = _Assignment(transaction, owner)
    changes = [(f.split_path(field), value) for field, value in values.items()]
    first_of_field = {keys[:1]: (keys, value) for keys, value in reversed(changes)}
    if len(changes) > 1:
        for keys, value in first_of_field.values():
            assignment.convert(keys, value)
    for keys, value in changes:
        assignment.store(*assignment.convert(keys, value))


class _Assignment:
    def __init__(self, transaction: Transaction, owner: Object) -> None:
        self._transaction, self._owner = transaction, owner
        self._reader = Reader(owner)
        self._schema = self._reader.schema

    def convert(self, keys: Keys, value: Any) -> tuple[Keys, Any, Any]:
        """The keys of the value to replace, and what it is now and will be."""
        if not keys or not isinstance(keys[0], str) or keys[0] == f.SIZE:
            raise no_such_field(self._reader, keys)
        if (
            keys[0] in LINKS
            or keys[-1] in ("serializedVersion", "rid")
            or (keys[-1] == "fileID" and len(keys) > 1)
        ):
            message = f"{f.join_path(keys)} holds the file together, so it is not set directly."
            raise Refused(
                message,
                fix="Use the gameobject and component commands, or open the Editor.",
                code="needs_editor",
            )
        keys = f.property_keys(self._owner.fields, keys)
        # An item is set through its array, which may be packed into one string.
        whole = keys[:-1] if isinstance(keys[-1], int) or keys[-1] == f.SIZE else keys
        current = self._reader.stored(whole)
        basis = current if current is not None else self._unsaved(whole)
        if (
            basis is None
            or (whole != keys and not isinstance(basis, list))
            or f.is_ref(self._reader.stored(whole[:-1]))
        ):
            raise no_such_field(self._reader, keys)
        new = (
            self._convert(value, basis, keys)
            if whole == keys
            else self._changed_array(basis, keys, value)
        )
        return whole, current, new

    def store(self, keys: Keys, current: Any, new: Any) -> None:
        if self._owner.document is None:
            self._override(keys, current, new)
        elif new != current:
            self._transaction.edit(self._owner.scene).set(
                self._owner, keys, self._packed(new, keys)
            )

    def _unsaved(self, keys: Keys) -> Any:
        """The zero value of a field that a script declares but that the file does not hold yet."""
        if len(keys) > 1 or keys[0] not in self._schema.script_fields:
            return None
        blank = self._schema.blank(self._schema.type_at(keys))
        if blank is None:
            raise needs_editor(
                f"{keys[0]} is not saved in the file yet, and its type's saved form is not known."
            )
        return self._reader.unpacked(blank, keys)

    def _changed_array(self, items: list[Any], keys: Keys, value: Any) -> list[Any]:
        index = keys[-1]
        if isinstance(index, str):
            size = int(self._integer(value, (0, f.MAX_ARRAY + 1), keys))
            return items[:size] + [
                self._new_item(items, keys[:-1]) for _ in range(size - len(items))
            ]
        if index >= len(items):
            raise no_such_field(self._reader, keys)
        return [*items[:index], self._convert(value, items[index], keys), *items[index + 1 :]]

    def _new_item(self, items: list[Any], keys: Keys) -> Any:
        """Unity repeats the last item when an array grows."""
        item = clone(items[-1]) if items else self._schema.blank(self._schema.type_at((*keys, 0)))
        if item is None:
            raise needs_editor(
                f"{f.join_path(keys)} is empty, and the files do not tell what its items are."
            )
        if any(f.managed_id(each) for _, each in f.walk(item)):
            raise needs_editor(
                f"{f.join_path(keys)} holds managed references, which cannot be made from the files."
            )
        for _, written in f.references(item):
            target = f.ref(written)
            if target.id and not target.guid and (found := self._owner.scene.get(target.id)):
                written["fileID"] = str(self._transaction.edit(found.scene).local_id(found))
        return item

    def _convert(self, value: Any, stored: Any, keys: Keys) -> Any:
        stored, declared = self._reader.unpacked(stored, keys), self._schema.type_at(keys)
        kind = property_type(stored, declared, keys)
        if value == stored:
            return stored
        if kind == "ObjectReference":
            return reference_to(self._transaction, self._owner, value, stored, declared)
        if kind == "ManagedReference":
            if value != self._reader.read(keys):
                fix = f"Set its members one by one, as {f.join_path(keys)}.<member>, or open the Editor."
                raise Refused(
                    f"{f.join_path(keys)} is a managed reference, which the files cannot replace.",
                    fix=fix,
                    code="needs_editor",
                )
            return stored
        if kind == "Array" and isinstance(value, list) and isinstance(stored, list):
            if len(value) > f.MAX_ARRAY:
                raise Refused(
                    f"An array can have {f.MAX_ARRAY:,} items.",
                    fix="Open the Editor.",
                    code="too_large",
                )
            bases = stored + [self._new_item(stored, keys) for _ in value[len(stored) :]]
            return [self._convert(item, bases[at], (*keys, at)) for at, item in enumerate(value)]
        if isinstance(stored, dict):
            return self._structure(kind, value, stored, keys)
        if isinstance(value, list | dict) or value is None or kind == "Array":
            raise self._wrong(value, kind, keys)
        return self._scalar(kind, value, stored, declared, keys)

    def _scalar(self, kind: str, value: Any, stored: str, declared: str | None, keys: Keys) -> str:
        if kind == "String":
            if declared is None and re.fullmatch(r"(?:[0-9a-f]{8})+", stored):
                raise needs_editor(
                    f"{f.join_path(keys)} looks like packed data, and the files do not tell its type."
                )
            if isinstance(value, bool) or not isinstance(value, str | int | float):
                raise self._wrong(value, kind, keys)
            return checked_text(str(value))
        if kind == "Enum":
            return self._enum(value, enum_members(declared), keys)
        may_be_flag = kind == "Boolean" or (
            declared is None and kind == "Integer" and stored in ("0", "1")
        )
        if may_be_flag and (flag := _BOOLEANS.get(str(value).lower())):
            return flag
        if kind == "Boolean":
            raise self._wrong(value, kind, keys)
        if declared in INTEGERS or (kind == "Integer" and re.fullmatch(r"-?[0-9]+", str(value))):
            return self._integer(value, INTEGERS.get(declared or "", (-(1 << 63), 1 << 64)), keys)
        return self._float(value, stored, keys, double=declared == "double")

    def _enum(self, value: Any, members: dict[str, int], keys: Keys) -> str:
        by_spelling = {spelling(name): number for name, number in members.items()}
        names = [spelling(name) for name in re.split(r"[|,]", str(value))]
        if all(name in by_spelling for name in names):
            return str(sum({by_spelling[name] for name in names}))
        number, bits = f.integer(str(value), 1 << 40), [each for each in members.values() if each]
        is_flags = len(bits) > 2 and all(each & (each - 1) == 0 for each in bits)
        if number in members.values() or (is_flags and (number == -1 or number & ~sum(bits) == 0)):
            return str(number)
        raise self._wrong(value, "Enum", keys, f"one of {', '.join(members)}")

    def _integer(self, value: Any, bounds: tuple[int, int], keys: Keys) -> str:
        number = f.integer(str(value).removesuffix(".0"), bounds[1])
        if not bounds[0] <= number < bounds[1]:
            raise self._wrong(
                value, "Integer", keys, f"a whole number from {bounds[0]} to {bounds[1] - 1}"
            )
        return str(number)

    def _number(self, value: Any, keys: Keys) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if isinstance(value, bool) or math.isnan(number):
            raise self._wrong(value, "Float", keys)
        return number

    def _float(self, value: Any, stored: Any, keys: Keys, *, double: bool = False) -> str:
        number = self._number(value, keys)
        if math.isinf(number):
            return "Infinity" if number > 0 else "-Infinity"
        return (
            float_text(number, double=True) if double else same_number(stored, float_text(number))
        )

    def _structure(
        self, kind: str, value: Any, stored: dict[str, Any], keys: Keys
    ) -> dict[str, Any]:
        new: dict[str, Any] = type(stored)(stored)
        if kind == "LayerMask":
            new["m_Bits"] = str(int(self._integer(value, INTEGERS["int32"], keys)) % (1 << 32))
        elif kind == "Color32":
            parts = self._parts(value, list("rgba"), kind, keys)
            channels = (
                round(min(max(self._number(parts.get(name, 0), keys), 0), 1) * 255)
                for name in "rgba"
            )
            new["rgba"] = str(int.from_bytes(bytes(channels), "little"))
        elif kind == "Bounds":
            parts = self._parts(value, ["center", "size"], kind, keys)
            for name, key, factor in (("center", "m_Center", 1), ("size", "m_Extent", 0.5)):
                axes = self._parts(parts.get(name, {}), list("xyz"), "Vector3", keys)
                scaled = {axis: self._number(each, keys) * factor for axis, each in axes.items()}
                new[key] = self._convert(scaled, stored[key], (*keys, key))
        else:
            names = [name for name in stored if name != "serializedVersion"]
            for name, part in self._parts(value, names, kind, keys).items():
                new[name] = self._convert(part, stored[name], (*keys, name))
        return new

    def _parts(self, value: Any, names: list[str], kind: str, keys: Keys) -> dict[str, Any]:
        """The members that a value gives for a vector, a colour or a struct."""
        is_colour = kind.startswith("Color")
        if kind in VECTORS or is_colour:
            value = value.split(",") if isinstance(value, str) else value
            if isinstance(value, list) and len(value) in (len(names), len(names) - is_colour):
                value = dict(zip(names, value, strict=False))
        if not isinstance(value, dict) or not value.keys() <= set(names):
            raise self._wrong(
                value,
                kind,
                keys,
                None if kind in _EXPECTED else f"an object with keys among {', '.join(names)}",
            )
        return {"a": 1} | value if is_colour else value

    def _wrong(self, value: Any, kind: str, keys: Keys, expected: str | None = None) -> Refused:
        message = f"{f.join_path(keys)} of {self._owner.type} is of type {kind}, so it cannot be {repr(value)[:80]}."
        return Refused(message, fix=f"Give {expected or _EXPECTED[kind]}.", code="wrong_type")

    def _packed(self, value: Any, keys: Keys) -> Any:
        if isinstance(value, list):
            item = item_type(self._schema.type_at(keys))
            if item and self._schema.is_packed(item):
                return f.pack(value, packed_width(item))
            return [self._packed(each, (*keys, at)) for at, each in enumerate(value)]
        if isinstance(value, dict) and not f.is_ref(value):
            return type(value)(
                {key: self._packed(each, (*keys, key)) for key, each in value.items()}
            )
        return value

    def _override(self, keys: Keys, current: Any, new: Any) -> None:
        """An instance lists what differs one plain value at a time."""
        if isinstance(new, list):
            self._override_array(keys, f.items(self._reader.unpacked(current, keys)), new)
        elif isinstance(new, dict) and not f.is_ref(new):
            for key in new:
                if key != "serializedVersion":
                    self._override((*keys, key), f.mapping(current).get(key), new[key])
        elif new != current:
            self._transaction.edit(self._owner.scene).set(self._owner, keys, new)

    def _override_array(self, keys: Keys, current: list[Any], new: list[Any]) -> None:
        if packed_width(item_type(self._schema.type_at(keys)) or "") != 4:
            raise needs_editor(
                f"{f.join_path(keys)} is a packed array, which cannot be overridden from the files."
            )
        if len(new) != len(current):
            editor, depth = self._transaction.edit(self._owner.scene), len(keys)
            listed = {path: f.split_path(path) for path in self._owner.overrides}
            inside = {
                path: at[depth]
                for path, at in listed.items()
                if at[:depth] == keys and len(at) > depth
            }
            editor.drop_overrides(
                self._owner,
                [path for path, at in inside.items() if isinstance(at, int) and at >= len(new)],
            )
            editor.set(self._owner, (*keys, f.SIZE), str(len(new)))
        for at, item in enumerate(new):
            self._override((*keys, at), current[at] if at < len(current) else None, item)


def same_number(stored: Any, text: str) -> str:
    """`text`, unless the stored text already means that number, as `-0` or `0.100000001` may."""
    try:
        return (
            str(stored)
            if struct.pack("<f", float(stored) + 0.0) == struct.pack("<f", float(text) + 0.0)
            else text
        )
    except (TypeError, ValueError, OverflowError):
        return text


def checked_text(value: str) -> Text:
    if re.search(r"[\ud800-\udfff]", value):
        raise Refused(
            f"{value!r} is not valid Unicode.", fix="Give whole characters.", code="bad_argument"
        )
    return Text(value)
