"""The conditions of `search --where`, such as `m_Mass > 10`."""

import json
import operator
import re
from typing import Any, NamedTuple

from scenewright.core.catalog import spelling
from scenewright.core.errors import Refused
from scenewright.core.text import some
from scenewright.project.model.assets import Asset
from scenewright.project.model.graph import Object
from scenewright.project.model.resolve import FileResolver
from scenewright.project.model.schema import Schema
from scenewright.project.model.subjects import field_name
from scenewright.project.model.to_json import Reader, enum_members, property_type
from scenewright.project.model.view import ProjectView
from scenewright.project.usage import file_references as ln
from scenewright.unity.compare import is_close, same
from scenewright.unity.field_names import find_field, other_names
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import FileRef, Keys

_CONDITION = re.compile(r"\s*((?:<\w+>)?[\w.\[\]]+)\s*(==|!=|<=|>=|=|<|>|~)\s*(.*?)\s*", re.DOTALL)
_AND = re.compile(r"""("[^"]*"|'[^']*')|\s+(?:and|AND|&&)\s+(?=[\w.\[\]]+\s*[=!<>~])""")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NULLS = ("null", "none")
_BOOLEANS = {"true": "1", "false": "0"}
_EXAMPLES = "Write FIELD, one of = != < <= > >= ~, and a value: `m_Mass > 10`, `target = null`."


class Reading(NamedTuple):
    """A field that meets a condition."""

    keys: Keys
    name: str
    value: Any


class FieldCondition:
    """A comparison of one field. `~` means that its text contains the value."""

    def __init__(self, view: ProjectView, written: str) -> None:
        parts = _CONDITION.fullmatch(written)
        if parts is None or not parts[3] or not f.split_path(parts[1]):
            raise Refused(f"{written!r} is not a condition.", fix=_EXAMPLES, code="bad_argument")
        self.field, self._sign, text = parts.groups()
        self._keys = f.split_path(self.field)
        is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
        self._text = text[1:-1] if is_quoted else text
        self._number = None if is_quoted else f.real(_BOOLEANS.get(text.lower(), text))
        self._is_null = not is_quoted and text.lower() in _NULLS
        self._asset = None if is_quoted or self._sign == "~" else _asset(view, text)
        if self._sign in _ORDERS and self._number is None:
            message = f"{self._sign} compares numbers, and {text!r} is not one."
            raise Refused(message, fix=_EXAMPLES, code="bad_argument")

    @property
    def may_match_reference(self) -> bool:
        return self._number is None or self._sign in ("!=", "~")

    def applies_to(self, holder: Object) -> bool:
        """Whether an object has the field, or the list that would hold it."""
        ends = [at for at, key in enumerate(self._keys) if isinstance(key, int)]
        return _field(holder, self._keys[: min(ends, default=None)]) is not None

    def mismatch(self, holder: Object) -> str | None:
        """What the field of an object holds, if the condition's value is not of that sort."""
        found = _field(holder, self._keys)
        if found is None or self._number is not None or self._sign == "~":
            return None
        keys, stored = found
        declared = Schema(holder).type_at(keys)
        if members := enum_members(declared):
            is_member = spelling(self._text) in map(spelling, members)
            return None if is_member else f"one of {some(list(members), 20)}"
        kind = property_type(stored, declared, keys)
        return {"Integer": "a number", "Float": "a number", "Boolean": "true or false"}.get(kind)

    def read(self, holder: Object) -> Reading | None:
        """The field of an object, if it has one that meets the condition."""
        found = _field(holder, self._keys)
        if found is None:
            return None
        keys, stored = found
        name = field_name(holder.fields, keys)
        if f.is_ref(stored):
            target = f.ref(stored)
            label = ln.target_name(holder.scene, target) if target.id else None
            return Reading(keys, name, label) if self._fits_reference(target, label) else None
        if self._rules_out(stored) or self.mismatch(holder):
            return None
        value = Reader(holder).convert(stored, keys)
        return Reading(keys, name, value) if self._fits(stored, value) else None

    def may_fit(self, data: bytes, markers: list[bytes]) -> bool:
        """False if no value that a file writes for this field meets the condition.

        A document with one of the `markers` should have the field, which else has its default.
        """
        key = self._keys[-1]
        if self._number is None or not isinstance(key, str) or other_names(key):
            return True
        if len(self._keys) > 1 or not key.isascii():
            return True
        name = re.escape(spelling(key).encode()) + rb"(?:>kbackingfield)?"
        text = _bare(data)
        written = re.findall(name + rb"(?:'?\s+value)?:(.*)", text)
        values = (value.strip().decode(errors="replace") for value in written)
        if not all(map(self._rules_out, values)):
            return True
        saved = re.compile(rb"\n  [m<]?" + name + b":")
        for marker in map(_bare, markers):
            documents = text.split(b"\n---") if marker in text else ()
            if any(marker in document and not saved.search(document) for document in documents):
                return True
        return False

    def _rules_out(self, stored: Any) -> bool:
        number = f.real(stored)
        if number is None or self._number is None or self._sign == "~":
            return False
        return not self._compare(number)

    def _compare(self, number: float) -> bool:
        assert self._number is not None
        is_whole = number.is_integer() and self._number.is_integer()
        is_equal = number == self._number if is_whole else is_close(number, self._number)
        if self._sign in _ORDERS:
            return "=" in self._sign if is_equal else _ORDERS[self._sign](number, self._number)
        return is_equal != (self._sign == "!=")

    def _fits(self, stored: Any, value: Any) -> bool:
        if self._sign == "~":
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            return self._text.casefold() in text.casefold()
        number = float(value) if isinstance(value, int) else f.real(stored)
        if number is not None and self._number is not None:
            return self._compare(number)
        if self._sign in _ORDERS:
            return False
        return self._equals(stored, value) != (self._sign == "!=")

    def _equals(self, stored: Any, value: Any) -> bool:
        if value is None:
            return self._is_null
        if isinstance(value, dict | list):
            try:
                return same(value, json.loads(self._text.replace("(", "[").replace(")", "]")))
            except ValueError:
                return False
        is_enum_member = isinstance(value, str) and value != stored
        if is_enum_member:
            return spelling(value) == spelling(self._text)
        return bool(stored == self._text)

    def _fits_reference(self, target: FileRef, label: str | None) -> bool:
        if self._sign == "~":
            return self._text.casefold() in (label or "").casefold()
        if self._sign in _ORDERS:
            return False
        if self._is_null:
            is_equal = not target.id
        elif self._asset:
            is_equal = target.guid == self._asset.guid and self._asset.id in (0, target.id)
        else:
            name = (label or "").partition(" (")[0]
            is_equal = self._text in (label, name, re.split("[/:]", name)[-1])
        return is_equal != (self._sign == "!=")


def _bare(text: bytes) -> bytes:
    return text.translate(None, b"_").lower()


def parse_conditions(view: ProjectView, written: list[str]) -> list[FieldCondition]:
    """Each text may join several conditions with `and`."""
    marked = (_AND.sub(lambda found: found[1] or "\0", text) for text in written)
    return [FieldCondition(view, part) for text in marked for part in text.split("\0")]


def _asset(view: ProjectView, text: str) -> FileRef | None:
    """The asset that a value names. Its id is 0 unless the value names one object in it."""
    if not text.startswith(("Assets/", "Packages/", "guid:")):
        return None
    found = FileResolver(view).find(text)
    if not isinstance(found, Asset):
        return FileRef(found.id, found.scene.guid or "")
    return found.ref if ":" in text.removeprefix("guid:") else found.ref._replace(id=0)


def _field(holder: Object, written: Keys) -> tuple[Keys, Any] | None:
    """The field that a condition names in an object, and its value in the stored form."""
    if holder.kind == "Material" and (found := _material_property(holder.fields, written[0])):
        written = (*found, *written[1:])
    if not holder.script.id and not find_field(holder.fields, str(written[0])):
        return None  # Most objects end here, before their types are looked up.
    reader = Reader(holder)
    keys = reader.find(written)
    stored = reader.stored(keys)
    return None if stored is None else (keys, stored)


def _material_property(fields: dict[str, Any], wanted: str | int) -> Keys | None:
    for group, entries in f.mapping(fields.get("m_SavedProperties")).items():
        for index, entry in enumerate(f.items(entries)):
            if wanted in f.mapping(entry):
                keys = ("m_SavedProperties", group, index, wanted)
                return (*keys, "m_Texture") if group == "m_TexEnvs" else keys
    return None
