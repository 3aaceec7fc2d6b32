"""A project's files: the long-lived cache, and what one call reads of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from scenewright.core.deadline import Deadline
from scenewright.core.disk_paths import real_folder
from scenewright.core.errors import Refused
from scenewright.host.pool import Pool
from scenewright.project.store.cache import FileCache
from scenewright.project.store.facts import Fact, FactIndex, FactStore
from scenewright.project.store.guids import GuidIndex, read_guid
from scenewright.project.store.source import DiskSource, Source
from scenewright.project.store.tree import ProjectTree
from scenewright.unity_yaml.document import UnityFile, Unreadable

T = TypeVar("T")

MAX_OBJECTS = 2_000_000
_LEAST_OBJECT_BYTES = 20
_CACHED_BYTES = 8 << 20


def require_few_objects(path: str, count: int) -> None:
    if count > MAX_OBJECTS:
        message = f"{path} expands to more than {MAX_OBJECTS:,} objects and components."
        raise Refused(message, fix="Open the Editor.", code="scene_too_large")


def _parse(path: str, data: bytes) -> UnityFile:
    if len(data) > MAX_OBJECTS * _LEAST_OBJECT_BYTES:
        require_few_objects(path, data.count(b"\n--- "))
    return UnityFile.parse(path, data)


class Workspace:
    """What is kept of a project between calls. Threads may share it."""

    def __init__(self, root: Path | str, *, keeps_helpers: bool = False) -> None:
        self.root = real_folder(Path(root))
        self.store = FactStore(self.root, Pool(is_lasting=keeps_helpers))
        self.parsed = FileCache(64 << 20, lambda data: 500 + len(data))
        self.derived = FileCache(64 << 20, lambda data: 500 + len(data) // 20)
        self.kept: dict[str, Any] = {}
        """The graph of a large scene, which one call leaves for the next."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A helper process has caches of its own."""
        return Workspace, (self.root,)


class ProjectFiles(ProjectTree):
    """A project's files as one call sees them, for one thread. The default source is the disk."""

    def __init__(self, workspace: Workspace, source: Source | None = None) -> None:
        super().__init__(source or DiskSource(workspace.root))
        self.workspace = workspace
        self.index = FactIndex(self, workspace.store)
        self.guids = GuidIndex(self, self.index)
        self._files: dict[str, UnityFile] = {}
        self._room_in_cache = _CACHED_BYTES
        """Once a pass has used it up, more files would only crowd the cache."""

    def derive(self, path: str, work: Callable[[str, bytes], T]) -> T | None:
        """`work(path, bytes)` of one file, kept in memory until it changes. None if it is absent.

        `work` is part of the key, so it must be the same function each time.
        """
        found = self.workspace.derived.get(
            self.source, self.location(path), work, lambda data: work(path, data)
        )
        return found[0] if found else None

    def facts(self, fact: Fact[T], deadline: Deadline | None = None) -> dict[str, T]:
        """A fact about every file of `own_folders` and the settings, by path. Do not change it."""
        return self.index.facts(fact, deadline)

    def file(self, path: str) -> UnityFile:
        """A text asset's documents. Raises `Unreadable`, also if the file is absent."""
        if path not in self._files:
            data = self.read(path) if self._room_in_cache < 0 else None
            self._files[path] = self._load(path)[0] if data is None else _parse(path, data)
        return self._files[path]

    def _load(self, path: str) -> tuple[UnityFile, bytes]:
        found = self.workspace.parsed.get(
            self.source, self.location(path), path, lambda data: _parse(path, data)
        )
        if found is None:
            fix = "Check the path; `asset find` lists assets."
            raise Unreadable(path, 1, "there is no such file", code="file_not_found", fix=fix)
        return found

    def settings(self, name: str) -> dict[str, Any]:
        """The values of `ProjectSettings/<name>.asset`; empty if the project lacks it."""
        try:
            documents = self.file(f"ProjectSettings/{name}.asset").documents
        except Unreadable as error:
            if error.code != "file_not_found":
                raise
            return {}
        return next((document.fields for document in documents.values()), {})

    def guid(self, path: str) -> str | None:
        return self.derive(f"{path}.meta", read_guid) or self.derive(self.meta_of(path), read_guid)
