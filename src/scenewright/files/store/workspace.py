"""A project's files: the long-lived cache, and what one call reads of them."""

import json
import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from scenewright.files.store.cache import FileCache
from scenewright.files.store.guids import GuidIndex, read_guid
from scenewright.files.store.source import DiskSource, Source
from scenewright.files.text.document import UnityFile, Unreadable

T = TypeVar("T")

PACKAGE_CACHE = "Library/PackageCache"
MANIFEST = "Packages/manifest.json"


class Workspace:
    """Keep one for as long as the project is in use; threads may share it. It parses no unchanged file twice."""

    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).resolve()
        self.disk = DiskSource(self.root)
        self.parsed = FileCache(64 << 20, len)
        self.derived = FileCache(256 << 20, lambda data: 500 + len(data) // 20)
        self.package_guids: dict[str, dict[str, str]] = {}


class ProjectFiles:
    """A project's files as one call sees them, for one thread.

    Paths are Unity's: `Assets/...` or `Packages/<name>/...`. The default `source` is the disk.
    """

    def __init__(self, workspace: Workspace, source: Source | None = None) -> None:
        self.workspace = workspace
        self.source = source or workspace.disk
        self._files: dict[str, UnityFile] = {}
        self._listings: dict[str, dict[str, bool]] = {}
        self._folded: dict[str, dict[str, str]] = {}

    def location(self, path: str) -> str:
        """Where an asset path lies, relative to the project."""
        top, _, rest = path.partition("/")
        name, slash, inner = rest.partition("/")
        if top == "Packages" and path != MANIFEST and name in self.packages:
            return self.packages[name] + slash + inner
        return path

    def read(self, path: str) -> bytes | None:
        return self.source.read(self.location(path))

    def is_folder(self, path: str) -> bool | None:
        """Whether the path is a folder or a file; None if there is nothing by that name."""
        folder, _, name = self.location(path).rpartition("/")
        return self.listing(folder).get(name)

    def listing(self, location: str) -> dict[str, bool]:
        if location not in self._listings:
            self._listings[location] = dict(self.source.list(location))
        return self._listings[location]

    def real_name(self, folder: str, name: str) -> str:
        """The name as the folder spells it. Unity ignores the case of paths, on every system."""
        location = self.location(folder)
        if location not in self._folded:
            self._folded[location] = {each.lower(): each for each in self.listing(location)}
        return (
            name
            if name in self.listing(location)
            else self._folded[location].get(name.lower(), name)
        )

    def derive(self, path: str, work: Callable[[str, bytes], T]) -> T | None:
        """`work(path, bytes)`, remembered across calls until the file changes; None if there is no such file.

        `work` is part of the key, so it must be the same function each time. Its result should be small.
        """
        found = self.workspace.derived.get(
            self.source, self.location(path), work, lambda data: work(path, data)
        )
        return found[0] if found else None

    def file(self, path: str) -> UnityFile:
        """A text asset's documents. Raises `Unreadable`, with code `file_not_found` if it is absent."""
        if path not in self._files:
            self._files[path] = self._load(path)[0]
        return self._files[path]

    def _load(self, path: str) -> tuple[UnityFile, bytes]:
        found = self.workspace.parsed.get(
            self.source, self.location(path), path, lambda data: UnityFile.parse(path, data)
        )
        if found is None:
            raise self._no_such_file(path)
        return found

    @staticmethod
    def _no_such_file(path: str) -> Unreadable:
        fix = "Check the path; `asset find` lists assets."
        return Unreadable(path, 1, "there is no such file", code="file_not_found", fix=fix)

    def settings(self, name: str) -> dict[str, Any]:
        """The values of `ProjectSettings/<name>.asset`; empty if the project lacks it."""
        try:
            return next(
                (
                    each.fields
                    for each in self.file(f"ProjectSettings/{name}.asset").documents.values()
                ),
                {},
            )
        except Unreadable as error:
            if error.code != "file_not_found":
                raise
            return {}

    def json(self, location: str) -> dict[str, Any]:
        """A JSON object such as the package manifest; empty if the file is absent."""
        try:
            value = json.loads(self.source.read(location) or b"{}")
        except (ValueError, RecursionError) as error:
            raise Unreadable(
                location, getattr(error, "lineno", 1), "this is not valid JSON"
            ) from None
        return value if isinstance(value, dict) else {}

    @cached_property
    def dependencies(self) -> dict[str, str]:
        """The manifest's packages, each with its version or address."""
        listed = self.json(MANIFEST).get("dependencies")
        return (
            {name: str(version) for name, version in listed.items()}
            if isinstance(listed, dict)
            else {}
        )

    @cached_property
    def packages(self) -> dict[str, str]:
        """The folder of each package that is on disk, by name. Embedded ones win, as in Unity."""
        cached = self.source.list(PACKAGE_CACHE)
        found = {
            name.partition("@")[0]: f"{PACKAGE_CACHE}/{name}"
            for name in sorted(cached)
            if cached[name]
        }
        for name, version in self.dependencies.items():
            if version.startswith("file:"):
                folder = posixpath.normpath(
                    posixpath.join("Packages", version[5:].replace("\\", "/"))
                )
                if self.source.list(folder):
                    found[name] = folder
        for name, is_folder in self.source.list("Packages").items():
            if is_folder and not is_hidden(name):
                found[str(self.json(f"Packages/{name}/package.json").get("name", name))] = (
                    f"Packages/{name}"
                )
        return found

    @cached_property
    def absent_packages(self) -> list[str]:
        """The manifest's packages that hold assets and are not on disk. An unknown GUID may be one of theirs."""
        names = self.dependencies
        return [
            name
            for name in names
            if name not in self.packages and not name.startswith("com.unity.modules.")
        ]

    @property
    def own_folders(self) -> list[str]:
        """`Assets`, and the embedded and local packages."""
        own = [
            name for name, folder in self.packages.items() if not folder.startswith(PACKAGE_CACHE)
        ]
        return ["Assets", *(f"Packages/{name}" for name in sorted(own))]

    def walk(self, folder: str) -> Iterator[tuple[str, bool]]:
        """Each path under a folder that Unity would see, `.meta` files included, with whether it is a folder."""
        pending = [folder]
        while pending:
            current = pending.pop()
            for name, is_folder in sorted(self.listing(self.location(current)).items()):
                if not is_hidden(name):
                    yield f"{current}/{name}", is_folder
                    if is_folder:
                        pending.append(f"{current}/{name}")

    def paths(self, *suffixes: str) -> list[str]:
        """The files of `own_folders` whose lower-cased names end in one of `suffixes`."""
        entries = (entry for folder in self.own_folders for entry in self.walk(folder))
        return sorted(
            path for path, is_folder in entries if not is_folder and path.lower().endswith(suffixes)
        )

    def guid(self, path: str) -> str | None:
        return self.derive(f"{path}.meta", read_guid)

    @cached_property
    def guids(self) -> GuidIndex:
        return GuidIndex(self)


def is_hidden(name: str) -> bool:
    """Whether Unity skips a file or folder of this name."""
    return name.startswith(".") or name.endswith(("~", ".tmp")) or name.lower() == "cvs"
