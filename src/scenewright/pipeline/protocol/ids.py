"""Instance ids as text that knows its object, and whether two sightings show the same object."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.core.errors import Failed

GAME_OBJECT = "GameObject"
_LASTING = re.compile(r"GlobalObjectId_V1-[1-9]-(?!0+-)\w+-(?!0-)\d+-\d+")
_META_GUID = re.compile(rb"^guid: (\w+)", re.MULTILINE)
_NUMBER = re.compile(r"-?[0-9]+")
_EXACT_IN_A_FLOAT = 2**53


class Sighting(NamedTuple):
    """What a reply said about the object that had an instance id."""

    number: str
    type: str | None
    path: str | None
    scene: str
    """The scene's GUID. A scene without one goes by the Editor's pid."""
    global_id: str | None
    """Only one that lasts."""
    has_twin: bool
    """Another object was seen at the same path."""

    def is_same_object(self, other: Sighting) -> bool:
        """Whether two sightings of one number prove to be of one object, with a reload between."""
        if self.global_id and other.global_id:
            return self.global_id == other.global_id
        if self.has_twin or other.has_twin or not self.path:
            return False
        same_place = (self.scene, self.path) == (other.scene, other.path)
        return same_place and self.type == other.type == GAME_OBJECT

    def updated(self, newer: Sighting) -> Sighting:
        """The newer sighting of the same object, with what only this one knew."""
        if newer == self or newer.path is None:
            return self
        has_twin = newer.has_twin or (self.has_twin and self.path == newer.path)
        return newer._replace(global_id=newer.global_id or self.global_id, has_twin=has_twin)


class LiveId(str):
    """An id as we show it. `seen.number` is Unity's, and holds only during `epoch`."""

    __slots__ = ("epoch", "seen")
    epoch: str
    seen: Sighting

    @staticmethod
    def of(text: str, epoch: str, seen: Sighting) -> LiveId:
        made = LiveId(text)
        made.epoch, made.seen = epoch, seen
        return made

    @property
    def path(self) -> str | None:
        return self.seen.path

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    def __deepcopy__(self, _memo: object) -> LiveId:
        return self


def stale_id(text: str, path: str | None = None) -> Failed:
    place = f" ({path})" if path else ""
    return Failed(
        f"The id {text}{place} is from before a reload, a restart or a scene change, "
        "and may now name another object.",
        fix="Find the object again with `hierarchy`, or name it by its path.",
        code="stale_id",
    )


def lasting(global_id: Any) -> str | None:
    """The globalId, unless it is the null one of an object in a scene that was never saved."""
    return global_id if isinstance(global_id, str) and _LASTING.fullmatch(global_id) else None


def asset_guid(root: Path, path: str) -> str | None:
    try:
        found = _META_GUID.search((root / f"{path}.meta").read_bytes())
    except OSError:
        return None
    return found[1].decode() if found else None


def id_holders(result: Any, root: Path) -> list[tuple[dict[str, Any], str | None]]:
    """Each object in a result that has an instance id, with its scene's GUID if a tree gives it.

    On the way, ids and the integers that JavaScript would round are turned into text.
    """
    holders = []
    pending: list[tuple[Any, str | None]] = [(result, None)]
    while pending:
        node, scene = pending.pop()
        if type(node) is list:
            pending += [(item, scene) for item in node if type(item) in (dict, list)]
        elif type(node) is dict:
            if node.get("scenePath") and "roots" in node:
                scene = asset_guid(root, node["scenePath"])
            for key, value in node.items():
                if key == "instanceId" and type(value) in (int, str):
                    node[key] = str(value)
                    if _NUMBER.fullmatch(node[key]):
                        holders.append((node, scene))
                elif type(value) in (dict, list):
                    pending.append((value, scene))
                elif type(value) is int and abs(value) > _EXACT_IN_A_FLOAT:
                    node[key] = str(value)
    return holders


def sightings(holders: Iterable[tuple[dict[str, Any], str | None]], pid: int) -> list[Sighting]:
    """One for each holder."""
    seen = []
    for node, scene in holders:
        global_id = lasting(node.get("globalId"))
        guid = global_id.split("-")[2] if global_id else scene
        kind = GAME_OBJECT if "children" in node else _text(node.get("type"))
        path = _text(node.get("hierarchyPath"))
        seen.append(Sighting(node["instanceId"], kind, path, guid or str(pid), global_id, False))
    objects = {sighting.number: sighting.path for sighting in seen if sighting.type == GAME_OBJECT}
    counts = Counter(objects.values())
    return [
        sighting._replace(has_twin=True) if counts[sighting.path] > 1 else sighting
        for sighting in seen
    ]


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None
