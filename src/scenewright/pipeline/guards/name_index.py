"""The objects that bear the names which a run of calls uses, as the run will have left them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from scenewright.core.backend import Call
from scenewright.core.catalog import Effect
from scenewright.core.locator import Locator
from scenewright.core.objects import live_id, locator_of
from scenewright.core.placeholders import ResultRef
from scenewright.unity.file_kinds import is_prefab


class Unsure(Exception):
    """What is known does not settle it. The Editor must be asked once earlier calls have run."""


@dataclass(eq=False, slots=True)
class NamedObject:
    name: str
    path: str | None
    """None for a child of an unknown parent."""
    seen: int
    handle: str | ResultRef | None
    global_id: str | None = None
    is_listed: bool = True
    """False under DontDestroyOnLoad, where Pipeline resolves no path."""


class NameIndex:
    def __init__(self, identities: Iterable[dict[str, Any]], covered: set[str] | None) -> None:
        """`identities` are all the objects with a `covered` name, or with None all objects."""
        self._covered = covered
        self._by_name: dict[str, dict[NamedObject, None]] = defaultdict(dict)
        self._by_id: dict[str, NamedObject] = {}
        self._by_call: dict[int, NamedObject] = {}
        self._clock = self._last_touch = 0
        self._touched: dict[str, int] = {}
        """When each path was renamed, moved or deleted, which unsettles everything below it."""
        self._opaque: set[str] = set()
        """Paths that may hold a new prefab instance's children."""
        self._numbered: set[str] = set()
        """Stems of names that Unity made up."""
        for identity in identities:
            self._add_identity(identity, is_listed=True)

    def lacks(self, names: Iterable[str]) -> bool:
        return any(name not in self._by_name for name in names)

    def add_unlisted(self, identities: Iterable[dict[str, Any]]) -> None:
        """Add the objects under DontDestroyOnLoad."""
        for identity in identities:
            self._add_identity(identity, is_listed=False)

    def matching(self, locator: Locator) -> list[NamedObject]:
        """The objects that the locator describes. Raises Unsure."""
        if locator.from_root:
            return self.at(locator.path)
        entries = self.candidates(locator.name)
        if self._opaque or not all(map(self._settled, entries)):
            raise Unsure
        if "/" not in locator.text:
            return entries
        if not all(entry.path for entry in entries):
            raise Unsure
        return [entry for entry in entries if locator.matches(entry.path or "")]

    def at(self, path: str) -> list[NamedObject]:
        entries = self.candidates(leaf_of(path))
        above = list(_ancestors(path))
        if above and (
            self._opaque.intersection(above)
            or not all(e.path and self._settled(e) for e in entries)
        ):
            raise Unsure
        return [entry for entry in entries if entry.path == path]

    def candidates(self, name: str) -> list[NamedObject]:
        """The objects that had this name, some of which may have moved or gone."""
        was_asked = self._covered is None or name in self._covered
        if not was_asked or _stem(name) in self._numbered:
            raise Unsure
        return list(self._by_name.get(name, ()))

    def apply(self, index: int, call: Call) -> None:
        """Assume that the call, with its targets resolved, succeeds."""
        name, args = call.command.name, call.args
        if self._covered == set() or call.effect is Effect.READ:
            return
        self._clock += 1
        try:
            if call.command.traits.creates_object:
                self._create(index, name, args)
            elif call.command.traits.restructures:
                self._restructure(index, name, args)
            elif call.may_change_names:
                raise Unsure
        except Unsure:
            self._covered = set()

    def settle(self, index: int, result: Any) -> None:
        """Learn the id of the object that a call made."""
        identity = result[0] if isinstance(result, list) and result else result
        entry = self._by_call.pop(index, None)
        if entry and isinstance(identity, dict) and identity.get("instanceId"):
            entry.handle = identity["instanceId"]
            self._by_id[identity["instanceId"]] = entry

    def _create(self, index: int, command: str, args: dict[str, Any]) -> None:
        name = args.get("name")
        if command == "prefab instantiate" and not name:
            prefab = args["prefab"]
            if not (isinstance(prefab, str) and is_prefab(prefab)):
                raise Unsure
            name = PurePosixPath(prefab).stem
        if not isinstance(name, str | None) or "/" in (name or ""):
            raise Unsure
        if not name or args.get("count", 1) != 1:
            defaults = (str(args.get("primitive", "")).title(), "GameObject", "New Game Object")
            self._numbered.update(map(_stem, (name,) if name else defaults))
            return
        # A reference into a list has no known form in 1.0, so such an object goes by its path.
        handle = None if command == "gameobject create_many" else ResultRef(index, ("instanceId",))
        self._by_call[index] = self._add(
            NamedObject(name, self._path_under(args.get("parent"), name), self._clock, handle)
        )
        if command == "prefab instantiate":
            self._opaque.add(f"/{name}")

    def _restructure(self, index: int, command: str, args: dict[str, Any]) -> None:
        entry = self._find(args["target"])
        name = args.get("name", entry.name)
        if not isinstance(name, str) or "/" in name or entry.path is None:
            raise Unsure
        path: str | None = f"{entry.path.rpartition('/')[0]}/{name}"
        if command == "gameobject set_parent":
            path = self._path_under(args.get("parent"), name)
        self._touched[entry.path] = self._last_touch = self._clock
        self._by_name[entry.name].pop(entry, None)
        if command == "gameobject delete":
            return
        if self._opaque:
            if path is None:
                raise Unsure
            self._opaque.add(path)
        entry.name, entry.path, entry.seen = name, path, self._clock
        self._by_call[index] = self._add(entry)

    def _path_under(self, parent: Any, name: str) -> str | None:
        try:
            above = "" if parent is None else self._find(parent).path
        except Unsure:
            return None
        return None if above is None else f"{above}/{name}"

    def _find(self, target: Any) -> NamedObject:
        entry = None
        if isinstance(target, ResultRef):
            entry = self._by_call.get(target.index) if target.path[-1] == "instanceId" else None
        elif instance := live_id(target):
            entry = self._by_id.get(instance)
        elif locator := locator_of(target):
            entry = next(iter(self.matching(locator)), None)
        if entry is None or not self._settled(entry):
            raise Unsure
        return entry

    def _settled(self, entry: NamedObject) -> bool:
        if self._last_touch <= entry.seen:
            return True
        return entry.path is not None and all(
            self._touched.get(up, 0) <= entry.seen for up in _ancestors(entry.path)
        )

    def _add_identity(self, identity: dict[str, Any], *, is_listed: bool) -> None:
        path, handle = identity["hierarchyPath"], identity["instanceId"]
        entry = NamedObject(leaf_of(path), path, 0, handle, identity.get("globalId"), is_listed)
        self._by_id[handle] = self._add(entry)

    def _add(self, entry: NamedObject) -> NamedObject:
        self._by_name[entry.name][entry] = None
        return entry


def leaf_of(path: str) -> str:
    return path.rpartition("/")[2]


def _ancestors(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def _stem(name: str) -> str:
    return name.rstrip("0123456789 _()")
