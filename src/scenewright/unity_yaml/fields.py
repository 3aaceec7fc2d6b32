"""References and property paths inside a document's values."""

import math
import re
import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from scenewright.unity.field_names import SIZE as SIZE
from scenewright.unity.field_names import Keys as Keys
from scenewright.unity.field_names import join_path as join_path
from scenewright.unity.field_names import split_path as split_path
from scenewright.unity_yaml.document import clone
from scenewright.unity_yaml.parser import Flow, SharedFlow

MAX_ARRAY = 100_000
LISTENERS = ("m_PersistentCalls", "m_Calls")
"""The keys from a UnityEvent to its list of listeners."""
MANAGED = ("references", "RefIds")
MANAGED_KEY = re.compile(r"managedReferences\[(-?\d+)\]")

_INTEGER = re.compile(r"-?[0-9]{1,20}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_HEX_FLOAT = re.compile(r"0x([0-9a-fA-F]{8}|[0-9a-fA-F]{16})(?:\(.*\))?")
_NOT_FINITE = re.compile(r"([-+]?)(?:(\.?inf|infinity|1\.#inf)|\.?nan|1\.#(?:ind|[qs]nan))0*", re.I)
_LARGEST_SINGLE = 3.4028235e38
_PACKED = re.compile(r"[0-9a-f]*")


class FileRef(NamedTuple):
    """A reference. With no `guid` it points into its own file; with no `id` it is null."""

    id: int = 0
    guid: str = ""
    type: int = 0

    def written(self) -> Flow:
        if self.guid:
            return Flow(fileID=str(self.id), guid=self.guid, type=str(self.type))
        return Flow(fileID=str(self.id))


_NULL = FileRef()


def is_integer(value: Any) -> bool:
    return isinstance(value, str) and bool(_INTEGER.fullmatch(value))


def integer(value: Any, default: int = 0) -> int:
    return int(value) if isinstance(value, str) and _INTEGER.fullmatch(value) else default


def real(value: Any) -> float | None:
    """The number that a stored value spells, in any way that Unity has; None if it is none."""
    return _spelt_number(value) if isinstance(value, str) else None


@lru_cache(maxsize=4096)
def _spelt_number(value: str) -> float | None:
    if _DECIMAL.fullmatch(value):
        return float(value)
    if bits := _HEX_FLOAT.fullmatch(value):
        layout = ">f" if len(bits[1]) == 8 else ">d"
        exact: float = struct.unpack(layout, bytes.fromhex(bits[1]))[0]
        return _shortest(exact) if layout == ">f" and math.isfinite(exact) else exact
    if special := _NOT_FINITE.fullmatch(value):
        return float(f"{special[1]}inf" if special[2] else "nan")
    return None


def number(value: Any, default: float = 0.0) -> float:
    """A stored number to calculate with: the default where it is absent, infinite or NaN."""
    found = real(value)
    return found if found is not None and abs(found) <= _LARGEST_SINGLE else default


def numbers(value: Any, keys: Iterable[str], default: float = 0.0) -> tuple[float, ...]:
    """The parts of a stored vector or colour, as in `numbers(value, "rgba", 1)`."""
    parts = mapping(value)
    return tuple([number(parts.get(key), default) for key in keys])


def _shortest(single: float) -> float:
    """A 32-bit float as the shortest decimal that means the same."""
    decimals = (float(f"{single:.{digits}g}") for digits in range(1, 10))
    fitting = (number for number in decimals if abs(number) <= _LARGEST_SINGLE)
    bits = struct.pack(">f", single)
    return next((number for number in fitting if struct.pack(">f", number) == bits), single)


def portable(number: int) -> int | str:
    """A 64-bit number as JSON can carry it: as text where a JavaScript client would round it."""
    return number if abs(number) < 1 << 53 else str(number)


def text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def is_ref(value: Any) -> bool:
    return isinstance(value, dict) and "fileID" in value


def ref(value: Any) -> FileRef:
    """Read a reference; anything else counts as null."""
    if not (isinstance(value, dict) and "fileID" in value):
        return _NULL
    try:
        return _file_ref(value["fileID"], value.get("guid"), value.get("type"))
    except TypeError:  # A part is a list or a map.
        return _file_ref(text(value["fileID"]), text(value.get("guid")), text(value.get("type")))


@lru_cache(maxsize=4096)  # A file names the same few targets over and over.
def _file_ref(id: str, guid: str | None, type: str | None) -> FileRef:
    if guid is None:
        return FileRef(integer(id))
    guid = text(guid).lower()
    return FileRef(integer(id), guid if guid.strip("0") else "", integer(type))


def references(value: Any, keys: Keys = ()) -> list[tuple[Keys, Flow]]:
    """Every reference under `value`, null ones included, with the keys that lead to it."""
    if is_ref(value):
        return [(keys, value)]
    found: list[tuple[Keys, Flow]] = []
    if not isinstance(value, str):
        _add_references(value, keys, found)
    return found


def _add_references(holder: Any, keys: Keys, found: list[tuple[Keys, Any]]) -> None:
    for key, item in enumerate(holder) if isinstance(holder, list) else holder.items():
        if isinstance(item, str):
            continue
        if isinstance(item, dict) and "fileID" in item:
            found.append(((*keys, key), item))
        elif type(item) is not SharedFlow:  # That holds only texts.
            _add_references(item, (*keys, key), found)


def walk(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """`value` and all under it, with the keys that lead there. A reference is not entered."""
    yield keys, value
    if isinstance(value, list | dict) and not is_ref(value):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            yield from walk(item, (*keys, key))


def managed_id(value: Any) -> str | None:
    """The id in a `[SerializeReference]` field, whose values are listed at the document's end."""
    return text(value["rid"]) if isinstance(value, dict) and list(value) == ["rid"] else None


def managed_records(fields: Any) -> dict[str, dict[str, Any]]:
    """A document's managed references, by id."""
    listed = map(mapping, items(lookup(fields, MANAGED)))
    return {text(entry.get("rid")): entry for entry in listed}


def managed_places(fields: dict[str, Any]) -> dict[str | None, Keys]:
    """Where the type and data of each managed reference are stored, by its id."""
    return {
        text(mapping(entry).get("rid")): (*MANAGED, at)
        for at, entry in enumerate(items(lookup(fields, MANAGED)))
    }


def stored_keys(fields: dict[str, Any], keys: Keys) -> Keys:
    """Where a property is stored, which may be inside a managed reference."""
    if not keys or MANAGED[0] not in fields:
        return keys
    places, named = managed_places(fields), MANAGED_KEY.fullmatch(str(keys[0]))
    stored = (*places[named[1]], "data") if named and named[1] in places else keys[:1]
    for key in keys[1:]:
        place = key != "rid" and places.get(managed_id(lookup(fields, stored)))
        stored = (*place, "data", key) if place else (*stored, key)
    return stored


def property_keys(fields: dict[str, Any], keys: Keys) -> Keys:
    """A property as an override names it: a managed reference's member goes by its id."""
    stored = stored_keys(fields, keys)
    if stored[:2] == MANAGED and stored[3:4] == ("data",):
        return (f"managedReferences[{lookup(fields, (*stored[:3], 'rid'))}]", *stored[4:])
    return keys


def lookup(value: Any, keys: Keys) -> Any:
    """The value at `keys`, or None."""
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        elif key == SIZE:
            value = str(len(value)) if isinstance(value, list) else None
        else:
            value = mapping(value).get(key)
    return value


def unpack(packed: str, width: int = 4, *, signed: bool = True) -> list[Any] | None:
    """The items of an array of integers, which Unity stores as one little-endian hex string."""
    if len(packed) % (2 * width) or not _PACKED.fullmatch(packed):
        return None
    data = bytes.fromhex(packed)
    return [
        str(int.from_bytes(data[at : at + width], "little", signed=signed))
        for at in range(0, len(data), width)
    ]


def pack(values: list[Any], width: int) -> str:
    return "".join(
        (integer(value) % (1 << 8 * width)).to_bytes(width, "little").hex() for value in values
    )


def overlay(holder: Any, keys: Keys, value: Any) -> Any:
    """`holder` with a prefab override applied. Missing keys are made; a stale one is ignored."""
    if not keys:
        fits = (
            isinstance(holder, str)
            or (is_ref(holder) and is_ref(value))
            or (managed_id(holder) and managed_id(value))
        )
        return value if fits else holder
    key = keys[0]
    if isinstance(key, str) and key != SIZE:
        holder = holder or {}
        if isinstance(holder, dict) and not is_ref(holder):
            holder[key] = overlay(holder.get(key, ""), keys[1:], value)
        return holder
    array = unpack(holder) if isinstance(holder, str) else holder
    if not isinstance(array, list):
        return holder
    if isinstance(key, str):
        size = min(max(integer(value), 0), MAX_ARRAY)
        return array[:size] + [clone(array[-1]) if array else "" for _ in range(size - len(array))]
    if key < len(array):
        array[key] = overlay(array[key], keys[1:], value)
    return array
