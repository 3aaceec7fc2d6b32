"""Reading and writing serialized values in the two families' forms: `properties` and `fields`."""

import math
import re

from .basics import Invalid, Missing
from .binding import UNCONVERTIBLE, to_boolean, to_integer, to_reference, to_text
from .fields import AXES, Field
from .geometry import single
from .references import identity, resolve

SCALARS = {"Boolean": to_boolean, "Integer": to_integer, "Float": single, "String": to_text}
PATH = re.compile(r"(.+?)(?:\.Array\.data\[(\d+)\]|\.Array\.(size)|\.([xyzwrgba]))?")


class Slot:
    """One place that a property path names: a field, an element, an array's size or an axis."""

    def __init__(self, owner, path):
        self._name, index, self._size, axis = PATH.fullmatch(path).groups()
        whole = self.field = owner.fields.get(self._name)
        self._owner, self._index = owner, None
        is_array = whole is not None and whole.kind == "Generic"
        if index and is_array and int(index) < len(owner.get(self._name)):
            self.field, self._index = whole.of, int(index)
        elif self._size and is_array:
            self.field = Field("Integer")
        elif axis and whole and axis in AXES.get(whole.kind, ""):
            self.field, self._index = Field("Float"), AXES[whole.kind].index(axis)
        elif whole is None or path != self._name:
            raise Missing(f"'{owner.type}' has no serialized property '{path}'.")

    def get(self):
        value = self._owner.get(self._name)
        return len(value) if self._size else value if self._index is None else value[self._index]

    def set(self, world, value):
        if self._size:
            items = self._owner.get(self._name)
            filler = items[-1] if items else self._owner.fields[self._name].of.default
            value = (items + [filler] * value)[:value]
        elif self._index is not None:
            items = self._owner.get(self._name)
            value = [*items[: self._index], value, *items[self._index + 1 :]]
        world.change(self._owner, values={**self._owner.values, self._name: value})


def read(editor, field, value, family):
    kind = field.kind
    if kind == "Generic":
        return [read(editor, field.of, item, family) for item in value]
    if kind == "ObjectReference":
        return identity(editor, value) if value is not None and value.exists(editor) else None
    if kind == "Enum":
        return field.of[value]
    if kind == "Quaternion" and family == "properties":
        return "<unsupported:Quaternion>"
    if kind in AXES:
        numbers = [_number(item) for item in value]
        return numbers if family == "properties" else dict(zip(AXES[kind], numbers, strict=True))
    return _number(value) if kind == "Float" else value


def _number(value):
    return (
        value
        if math.isfinite(value)
        else str(value).replace("inf", "Infinity").replace("nan", "NaN")
    )


def parse(editor, slot, path, value, family):
    try:
        return _parse(editor, slot.field, value, family, slot.get())
    except UNCONVERTIBLE as error:
        raise Invalid(f"Cannot set '{path}' ({slot.field.kind}): {error}") from error


def _parse(editor, field, value, family, current):
    kind = field.kind
    if kind == "ObjectReference":
        return _reference(editor, field, value)
    if kind in AXES:
        return _vector(editor, kind, value, family, current)
    if kind == "Generic":
        if not isinstance(value, list):
            raise TypeError("an array was expected")
        return [_parse(editor, field.of, item, family, field.of.default) for item in value]
    if isinstance(value, dict | list) or (value is None and kind != "String"):
        raise TypeError("a single value was expected")
    if kind == "Enum":
        names = [name.replace(" ", "").lower() for name in field.of]
        wanted = str(value).replace(" ", "").lower()
        if wanted not in names and not (type(value) is int and 0 <= value < len(names)):
            raise ValueError(f"'{value}' is not one of {', '.join(field.of)}")
        return names.index(wanted) if wanted in names else value
    return SCALARS[kind]("" if value is None else value)


def _reference(editor, field, value):
    if value is None:
        return None
    found = resolve(editor, to_reference(value))
    # Unity stores null when the object is not of the field's class.
    return found if field.of in ("Object", found.type) else None


def _vector(editor, kind, value, family, current):
    axes, stable = AXES[kind], editor.version.since("1.0")
    if family == "fields" and isinstance(value, dict):
        missing = current if stable else [float(axis == "a") for axis in axes]
        return [
            single(value.get(axis, otherwise))
            for axis, otherwise in zip(axes, missing, strict=True)
        ]
    if family == "fields" and not stable:
        raise TypeError(f"an object with the keys {', '.join(axes)} was expected")
    if family == "properties" and kind == "Quaternion":
        raise TypeError("this type cannot be set")
    if family == "fields" and isinstance(value, str):
        value = value.split(",")
    if not isinstance(value, list) or len(value) != len(axes):
        raise TypeError(f"an array of {len(axes)} numbers was expected")
    return [single(item) for item in value]
