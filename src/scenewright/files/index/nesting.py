"""Which scenes and prefabs are built from which prefabs."""

import re
import zlib
from collections.abc import Iterable
from functools import cached_property

from scenewright.core.deadline import Deadline
from scenewright.files.index.mentions import GRAPHS
from scenewright.files.model.view import MAX_NESTING, ProjectView
from scenewright.files.store.facts import Fact, suffixes

_SOURCE = re.compile(rb"\n  m_(?:Source|Parent)Prefab: \{[^}]*?guid:\s+(\w+)")


def _read_sources(path: str, data: bytes) -> list[str] | None:
    return sorted({guid.decode().lower() for guid in _SOURCE.findall(data)}) or None


SOURCE_PREFABS = Fact("source prefabs", suffixes(*GRAPHS), list[str], _read_sources)


class Nesting:
    """The graph of prefab instances between a project's files."""

    def __init__(self, view: ProjectView, deadline: Deadline | None = None) -> None:
        self._view = view
        self._sources = view.facts(SOURCE_PREFABS, deadline)

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        for path, guids in self._sources.items():
            for guid in guids:
                holders.setdefault(guid, []).append(path)
        return holders

    def instances_of(self, prefabs: Iterable[str]) -> set[str]:
        """The scenes and prefabs that hold an instance of these prefabs, at any depth."""
        by_path = self._view.guids.by_path
        found: set[str] = set()
        pending = list(prefabs)
        while pending:
            prefab = pending.pop()
            guid = by_path.get(prefab) or self._view.guid(prefab) or ""
            new = [path for path in self._holders.get(guid, ()) if path not in found]
            found.update(new)
            pending += new
        return found

    def outside_sources(self) -> list[str]:
        """The prefabs of downloaded packages that the project has instances of."""
        guids = self._view.guids
        paths = (guids.path(guid) for guid in self._holders if guid not in guids.own)
        return sorted(path for path in paths if path)

    def stamps(self, paths: Iterable[str], salt: str = "") -> dict[str, int | None]:
        """A stamp for each file that also covers the prefabs which it is built from."""
        paths, seed = list(paths), zlib.crc32(salt.encode(errors="backslashreplace"))
        sources = {guid: self._view.guids.path(guid) or "" for guid in self._holders}
        everything = [*paths, *filter(None, sources.values())]
        own = dict(zip(everything, self._view.index.stamps(everything), strict=True))
        known: dict[str, int | None] = {"": 0}

        def whole(path: str, depth: int) -> int | None:
            if path not in known:
                known[path] = None  # Which is also the answer for a cycle.
                parts = [seed, own[path]]
                for source in map(sources.__getitem__, self._sources.get(path, ())):
                    name = zlib.crc32(source.encode(errors="backslashreplace"))
                    parts += [name, whole(source, depth + 1) if depth < MAX_NESTING else None]
                known[path] = None if None in parts else hash(tuple(parts))
            return known[path]

        return {path: whole(path, 0) for path in paths}
