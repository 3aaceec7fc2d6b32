"""Finds assets by GUID."""

import re
from contextlib import suppress
from functools import cached_property, partial

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused
from scenewright.project.store.facts import Fact, FactIndex, suffixes
from scenewright.project.store.source import DiskSource
from scenewright.project.store.tree import ProjectTree, folded
from scenewright.unity import builtin_assets
from scenewright.unity.file_kinds import is_meta
from scenewright.unity_yaml.fields import FileRef

BARE_GUID = re.compile(r"(?:guid:)?([0-9a-fA-F]{32})")
"""A GUID as a caller gives it."""
_GUID = re.compile(rb"""^(?:\xef\xbb\xbf)?guid: *["']?([!#-&(-~]+)""", re.MULTILINE)
_SINGLE_LOOKUPS = 1000  # By then, a scan of the project would have been as quick.


def read_guid(path: str, meta: bytes) -> str | None:
    found = _GUID.search(meta)
    return found[1].decode("ascii").lower() if found else None


def binary_guid(stored: bytes) -> str:
    """A GUID from one of Unity's binary files, where each byte has its two digits swapped."""
    return stored[::-1].hex()[::-1]


META_GUIDS = Fact("guid", suffixes(".meta"), str, read_guid)


class GuidIndex:
    """Assets by GUID. It is built from `.meta` files, so a path in it may lack its asset."""

    def __init__(self, files: ProjectTree, index: FactIndex) -> None:
        self._index = index
        self._files = files
        self._confirmed: dict[str, str] = {}
        self._is_loaded = False
        self._listings: dict[str, dict[str, bool]] = {}

    def load(self, deadline: Deadline | None) -> None:
        """Bring every GUID up to date now, with progress reported."""
        self._index.facts(META_GUIDS, deadline)
        self._is_loaded = True

    @cached_property
    def own(self) -> dict[str, list[str]]:
        """The paths in the project's own folders that claim each GUID. More than one is a fault."""
        own: dict[str, list[str]] = {}
        for path, guid in self.by_path.items():
            if guid in own:
                own[guid] = sorted([*own[guid], path])
            else:
                own[guid] = [path]
        return own

    @cached_property
    def by_path(self) -> dict[str, str]:
        """The GUID of each asset and folder in the project's own folders."""
        self._is_loaded = True
        return {self.asset_of(meta): guid for meta, guid in self._index.facts(META_GUIDS).items()}

    @cached_property
    def _metas(self) -> dict[str, str] | None:
        """Each GUID's `.meta`, which is far quicker to make than `own`. None if one has two."""
        self._is_loaded = True
        guids = self._index.facts(META_GUIDS)
        metas = dict(zip(guids.values(), guids, strict=True))
        return metas if len(metas) == len(guids) else None

    @cached_property
    def is_complete(self) -> bool:
        """False if a `.meta` or a folder cannot be read, so that any GUID may be in there."""
        self.load(None)
        return not (self._files.unlisted or any(map(is_meta, self._files.unreadable)))

    def assets_ending(self, ending: str) -> list[str]:
        """The paths of `by_path` that have a lower-case ending. That is far quicker to make."""
        of_meta = f"{ending}.meta"
        start = -len(of_meta)
        metas = self._index.facts(META_GUIDS)
        return [self.asset_of(meta) for meta in metas if meta[start:].lower() == of_meta]

    def claimants(self, guid: str) -> list[str]:
        """The same as `own.get(guid, [])`."""
        if "own" in vars(self) or self._metas is None:
            return self.own.get(guid, [])
        meta = self._metas.get(guid)
        return [self.asset_of(meta)] if meta else []

    def asset_of(self, path: str) -> str:
        """The asset of a `.meta`, whose name may be in another letter case; else the path."""
        if not (path.endswith(".meta") or is_meta(path)):
            return path
        folder, _, name = path[:-5].rpartition("/")
        if folder not in self._listings:
            self._listings[folder] = self._files.listing(self._files.location(folder))
        if name in self._listings[folder]:
            return path[:-5]
        return f"{folder}/{self._files.real_name(folder, name)}"

    def path(self, guid: str) -> str | None:
        """The asset with this GUID, if its `.meta` is on disk."""
        if not guid or guid in builtin_assets.BUILTIN_FILES:
            return None
        if not self._is_loaded and (path := self._without_scan(guid)):
            return path
        claimants = self.claimants(guid)
        return claimants[0] if claimants else self._in_package(guid)

    def _in_package(self, guid: str) -> str | None:
        return next((guids[guid] for guids in self._downloaded if guid in guids), None)

    def _without_scan(self, guid: str) -> str | None:
        """Where the index last saw a GUID, if it is still there. So a small scene opens quickly."""
        if guid in self._confirmed or len(self._confirmed) >= _SINGLE_LOOKUPS:
            return self._confirmed.get(guid)
        path = None
        meta = self._last_seen.get(guid)
        if meta and self._has_guid(meta, guid):
            path = self.asset_of(meta)
        elif meta is None and self._last_seen and not self._files.changed_paths():
            path = self._in_package(guid)
        if path:
            self._confirmed[guid] = path
        return path

    @property
    def _last_seen(self) -> dict[str, str]:
        return self._index.store.table(META_GUIDS).paths_by_value()

    def _has_guid(self, meta: str, guid: str) -> bool:
        files = self._files
        if files.path_of(files.location(meta)) != meta:
            return False
        try:
            # Where the file system ignores case, a renamed folder still opens by its old name.
            return files.is_spelt_so(meta) and read_guid(meta, files.read(meta) or b"") == guid
        except Refused:
            return False

    def label(self, target: FileRef) -> str | None:
        """What to call another file's asset: its path, or a built-in asset's name."""
        if target.guid in builtin_assets.BUILTIN_FILES:
            name = builtin_assets.BUILTINS.get((target.guid, target.id), (str(target.id),))[0]
            return f"{builtin_assets.BUILTIN_FILES[target.guid]}:{name}"
        return self.path(target.guid) or builtin_assets.PACKAGE_ASSETS.get(target.guid)

    def note(self, guid: str, path: str, *, exists: bool) -> None:
        """Keep up with an asset that an edit is about to add or remove."""
        self._confirmed.pop(guid, None)
        self._listings.clear()
        if "by_path" not in vars(self) and "_metas" not in vars(self):
            return
        others = [other for other in self.own.pop(guid, []) if folded(other) != folded(path)]
        self.by_path.pop(path, None)
        if exists:
            others.append(path)
            self.by_path[path] = guid
        if others:
            self.own[guid] = others

    @cached_property
    def _downloaded(self) -> list[dict[str, str]]:
        """The GUIDs of each package in Unity's cache."""
        files = self._files
        own = files.own_folders
        stamps = {}
        for name, location in files.packages.items():
            if f"Packages/{name}" not in own:
                # Such a package never changes, so its manifest's stamp stands for all of its files.
                stamps[f"Packages/{name}"] = files.source.disk.stamp(f"{location}/package.json")
        work = partial(_read_package, DiskSource(self._index.store.root), files.packages)
        found = self._index.remember("packages", dict[str, str], stamps, lambda: stamps, work)
        return list(found.values())


def _read_package(disk: DiskSource, packages: dict[str, str], package: str) -> dict[str, str]:
    # A tree of its own: what is unread in there can use nothing of the project's.
    tree = ProjectTree(disk)
    tree.packages = packages
    paths = {}
    for folder, names in tree.folders([package]).items():
        for meta in (f"{folder}/{name}" for name in names if name.endswith(".meta")):
            with suppress(Refused):
                paths[read_guid(meta, tree.read(meta) or b"") or ""] = meta[:-5]
    return paths
