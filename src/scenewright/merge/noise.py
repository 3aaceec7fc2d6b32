"""Tells an edit from what Unity changes by itself: rounding, new fields and computed values."""

import re
from typing import Any

from scenewright.unity.builtin_assets import PACKAGE_SCRIPTS, URP_PIPELINE_ASSET
from scenewright.unity.compare import FLOAT_PRECISION, is_close
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.instances import OLD_SOURCE_KEY, SOURCE_KEY
from scenewright.unity_yaml.parser import Flow

COUNTERS = frozenset({"serializedVersion"})
"""Numbers that only Unity raises. The higher one stands."""

RENAMED = {
    "m_PrefabParentObject": "m_CorrespondingSourceObject",
    "m_PrefabInternal": "m_PrefabInstance",
    OLD_SOURCE_KEY: SOURCE_KEY,
    "m_IsPrefabParent": "m_IsPrefabAsset",
    "m_Drag": "m_LinearDamping",
    "m_LinearDrag": "m_LinearDamping",
    "m_AngularDrag": "m_AngularDamping",
}
"""Fields of Unity's own classes, and what later versions call them."""

_ADDED_BY_UNITY = COUNTERS | {
    "m_EditorClassIdentifier",
    "m_TargetAssemblyTypeName",
    "inWeight",
    "outWeight",
    "weightedMode",
}
_ADDRESSABLES_SETTINGS = "468a46d0ae32c3544b7d98094e6448a9"
_RECOMPUTED = {
    "RenderSettings": ("m_IndirectSpecularColor",),
    _ADDRESSABLES_SETTINGS: ("m_CachedHash", "m_currentHash"),
    URP_PIPELINE_ASSET: ("m_Prefilter",),
}
"""By class or by script, how the names start of the fields that Unity fills and nobody edits."""

_TEXTS = frozenset({"m_Name", "m_Text", "m_text", "m_Localized", "m_Key", "name", "text", "guid"})
# As Unity writes a float: a text such as `1.10` or `007` is none.
_FLOAT = re.compile(r"-?(?:(?:0|[1-9]\d*)(?:\.\d*[1-9])?|\.\d*[1-9])(?:[eE][-+]\d{1,3})?")
_RELATIVE_IN_DOUBLE = 1e-12
_FLOAT_DIGITS = 9
_IN_VECTOR = 1e-5
_IN_PIXELS = 5e-4
_PIXEL_FIELDS = ("m_AnchoredPosition", "m_SizeDelta")


def recomputed_fields(kind: str, fields: dict[str, Any]) -> list[str]:
    """The fields of a document that Unity works out again, so that either side's value will do."""
    starts = _RECOMPUTED.get(f.ref(fields.get("m_Script")).guid or kind, ())
    return [name for name in fields if name.startswith(starts)]


def is_vector(value: Any) -> bool:
    """Whether a value is a vector, a quaternion, a colour or a rectangle."""
    if not isinstance(value, dict) or len(value) < 2:
        return False
    parts = value.keys() - {"serializedVersion"}
    return any(parts <= set(names) for names in ("xyzw", "rgba", ("x", "y", "width", "height")))


def is_group(value: Any) -> bool:
    """Whether a value is a map whose fields are merged one by one."""
    if not isinstance(value, dict) or is_vector(value):
        return False
    return not (isinstance(value, Flow) and value)


def is_same(one: Any, other: Any, key: str | int = "") -> bool:
    """Whether two values of a field are equal but for rounding and spelling."""
    if one == other:
        return True
    if isinstance(one, str) and isinstance(other, str):
        return key not in _TEXTS and _is_rounded(one, other, 0)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return False
    if f.is_ref(one) and f.is_ref(other):
        return f.ref(one)[:2] == f.ref(other)[:2]
    if one.keys() != other.keys():
        return False
    if is_vector(one):
        return all(is_same_part(one[part], other[part], key) for part in one)
    return all(is_same(one[name], other[name], name) for name in one)


def is_same_part(one: Any, other: Any, key: str | int) -> bool:
    """As `is_same`, for a part of a vector, which Unity computes and so rounds more coarsely."""
    margin = _IN_PIXELS if key in _PIXEL_FIELDS else _IN_VECTOR
    return one == other or _is_rounded(f.text(one), f.text(other), margin)


def is_resaved(before: Any, after: Any, key: str | int = "") -> bool:
    """Whether a value is the same, but for fields that a newer Unity is known to add."""
    if key in COUNTERS or (before is None and key in _ADDED_BY_UNITY):
        return True
    if isinstance(before, list) and isinstance(after, list):
        return len(before) == len(after) and all(map(is_resaved, before, after))
    if is_group(before) and is_group(after):
        return all(is_resaved(before.get(name), after.get(name), name) for name in before | after)
    return is_same(before, after, key)


def is_unitys_class(document: Document) -> bool:
    """Whether it is a built-in class or a script of Unity's packages, whose fields Unity adds."""
    if document.kind != "MonoBehaviour":
        return True
    return f.ref(document.fields.get("m_Script")).guid in PACKAGE_SCRIPTS


def first_edit(before: Any, after: Any, keys: f.Keys, *, native: bool) -> f.Keys | None:
    """The first field that a person changed, or None if the value was only saved again.

    Saving drops the fields that a class has lost, and adds those that it has gained. For a
    script's own field, a value that is not blank may have been typed in, and so counts.
    """
    key = keys[-1] if keys else ""
    if before == after or after is None or key in COUNTERS or key == "m_EditorClassIdentifier":
        return None
    if before is None:
        is_unitys = native or key in _ADDED_BY_UNITY
        points = any(f.ref(reference).id for _, reference in f.references(after))
        return None if _is_blank(after) or (is_unitys and not points) else keys
    pairs: list[tuple[str | int, Any, Any]]
    if is_group(before) and is_group(after) and before.keys() & after.keys():
        pairs = [(name, before.get(name), after[name]) for name in after]
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        pairs = [(index, before[index], item) for index, item in enumerate(after)]
    else:
        return None if is_same(before, after, key) else keys
    for name, old, new in pairs:
        if edit := first_edit(old, new, (*keys, name), native=native):
            return edit
    return None


def _is_blank(value: Any) -> bool:
    if isinstance(value, dict):
        return all(key in COUNTERS or _is_blank(item) for key, item in value.items())
    return value in ("", "0", [])


def _is_rounded(one: str, other: str, margin: float) -> bool:
    if not (_FLOAT.fullmatch(one) and _FLOAT.fullmatch(other)):
        return False
    if one.lstrip("-").isdigit() and other.lstrip("-").isdigit():
        return {one, other} == {"0", "-0"}
    is_double = max(_digits(one), _digits(other)) > _FLOAT_DIGITS
    relative = _RELATIVE_IN_DOUBLE if is_double else FLOAT_PRECISION
    return is_close(float(one), float(other), margin, relative=relative)


def _digits(number: str) -> int:
    """How many significant digits a number is written with."""
    return len(number.lower().partition("e")[0].replace(".", "").strip("-0"))
