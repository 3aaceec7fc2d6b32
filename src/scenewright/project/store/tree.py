"""The folders and packages of a project, as Unity sees them."""

import json
import os
import posixpath
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from scenewright.core.errors import FileError, Refused
from scenewright.host.wsl import local_spelling
from scenewright.project.store.source import Source, is_hidden, without_hidden
from scenewright.unity_yaml.document import Unreadable

PACKAGE_CACHE = "Library/PackageCache"
MANIFEST = "Packages/manifest.json"
SETTINGS = "ProjectSettings"


def folded(name: str) -> str:
    """A name as Unity compares it: whatever its letter case and Unicode form."""
    return unicodedata.normalize("NFC", name).lower()


class ProjectTree:
    """The files of one source by Unity's paths: `Assets/...` or `Packages/<name>/...`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.unreadable: dict[str, Refused] = {}
        """The files and folders that a walk or the index had to leave out, with their errors."""
        self.unlisted: set[str] = set()
        """The folders among those. Such a folder may hold any kind of file."""
        self._paths: dict[tuple[str, ...], list[str]] = {}
        self._listings: dict[str, dict[str, bool]] = {}
        self._folded: dict[str, dict[str, str]] = {}

    # Single files and folders

    def location(self, path: str) -> str:
        """Where an asset path lies, relative to the project."""
        if not path.startswith("Packages/") or path == MANIFEST:
            return path
        name, slash, inner = path.removeprefix("Packages/").partition("/")
        if name in self.packages:
            return self.packages[name] + slash + inner
        return path

    def read(self, path: str) -> bytes | None:
        return self.source.read(self.location(path))

    def json(self, location: str) -> dict[str, Any]:
        """A JSON object such as the package manifest; empty if the file is absent."""
        try:
            value = json.loads(self.source.read(location) or b"{}")
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", 1)
            raise Unreadable(location, line, "this is not valid JSON") from None
        return value if isinstance(value, dict) else {}

    def is_folder(self, path: str) -> bool | None:
        """Whether the path is a folder or a file; None if there is nothing by that name."""
        folder, _, name = self.location(path).rpartition("/")
        return self.listing(folder).get(name)

    def listing(self, location: str) -> dict[str, bool]:
        """The names in a folder, hidden ones too, each with whether it is a folder."""
        if location not in self._listings:
            self._listings[location] = self.source.list(location)
        return self._listings[location]

    def real_name(self, folder: str, name: str) -> str:
        """The name as the folder spells it. Unity ignores the case of paths, on every system."""
        return self._real_name(self.location(folder), name)

    def real_path(self, path: str) -> str:
        """A path as the project spells it."""
        real, *names = path.split("/")
        for name in names:
            real += f"/{self.real_name(real, name)}"
        return real

    def real_location(self, location: str) -> str:
        """A location with each of its names spelt as its folder spells it."""
        real = ""
        for name in location.split("/"):
            real = posixpath.join(real, self._real_name(real, name))
        return real

    def _real_name(self, location: str, name: str) -> str:
        names = self.listing(location)
        if name in names:
            return name
        if location not in self._folded:
            self._folded[location] = {folded(real): real for real in names}
        return self._folded[location].get(folded(name), name)

    def is_spelt_so(self, path: str) -> bool:
        """Whether a path exists in exactly this letter case."""
        while path.count("/") > 1 or path.startswith("Assets/"):
            if self.is_folder(path) is None:
                return False
            path = path.rpartition("/")[0]
        return True

    def meta_of(self, path: str) -> str:
        """The path of an asset's `.meta`, whose name may be in another letter case."""
        folder, slash, name = path.rpartition("/")
        return folder + slash + self.real_name(folder, f"{name}.meta")

    # Walking

    def reach(
        self,
        tops: Iterable[str],
        subfolders: Callable[[str], Iterable[str]],
        prepare: Callable[[list[str]], None] | None = None,
    ) -> list[str]:
        """These folders and all below them, in order, given the subfolders at each location.

        `prepare` is first told all the locations of one depth. A folder that cannot be listed is
        left out, and noted in `unreadable` and `unlisted`.
        """
        reached = []
        pending = list(tops)
        while pending:
            level = {folder: self.location(folder) for folder in pending}
            pending = []
            if prepare:
                prepare(list(level.values()))
            for folder, location in level.items():
                try:
                    pending += [f"{folder}/{name}" for name in subfolders(location)]
                except FileError as error:
                    self.unreadable[folder] = error
                    self.unlisted.add(folder)
                else:
                    reached.append(folder)
        return sorted(reached)

    def _subfolders(self, location: str) -> list[str]:
        names = self.listing(location)
        return [name for name, is_folder in names.items() if is_folder and not is_hidden(name)]

    def folders(self, tops: Iterable[str]) -> dict[str, dict[str, bool]]:
        """What Unity sees in these folders and below: each name, and whether it is a folder."""
        reached = self.reach(tops, self._subfolders)
        return {folder: without_hidden(self.listing(self.location(folder))) for folder in reached}

    def walk(self, top: str) -> Iterator[tuple[str, bool]]:
        """Each path that Unity sees under a folder, with whether it is a folder. `.meta` too.

        Unlike `folders` and `paths`, it raises if a folder cannot be listed.
        """
        folders = self.folders([top])
        for folder in sorted(self.unlisted):
            if f"{folder}/".startswith(f"{top}/"):
                raise self.unreadable[folder]
        for folder, names in folders.items():
            for name, is_folder in sorted(names.items()):
                yield f"{folder}/{name}", is_folder

    def paths(self, *suffixes: str) -> list[str]:
        """The files of `own_folders` whose lower-cased names end in one of `suffixes`."""
        if suffixes not in self._paths:
            found = []
            for folder, names in self.folders(self.own_folders).items():
                for name, is_folder in names.items():
                    if not is_folder and name.lower().endswith(suffixes):
                        found.append(f"{folder}/{name}")
            self._paths[suffixes] = sorted(found)
        return list(self._paths[suffixes])

    @cached_property
    def indexed_folders(self) -> dict[str, str]:
        """`own_folders` and the settings, each with its location."""
        return {top: self.location(top) for top in (*self.own_folders, SETTINGS)}

    def path_of(self, location: str) -> str | None:
        """The asset path of a file, if it is in an indexed folder and Unity would see it."""
        for top, top_location in self.indexed_folders.items():
            if location.startswith(f"{top_location}/"):
                inner = location[len(top_location) + 1 :]
                if any(map(is_hidden, inner.split("/"))):
                    return None
                return f"{top}/{inner}"
        return None

    def changed_paths(self) -> Collection[str]:
        """The indexed files that this view may see otherwise than they are on disk."""
        return {path for path in map(self.path_of, self.source.changed) if path}

    def is_changed(self, path: str) -> bool:
        """As `changed_paths`, for one file."""
        return self.location(path) in self.source.changed

    # Packages

    @cached_property
    def dependencies(self) -> dict[str, str]:
        """The manifest's packages, each with its version or address."""
        listed = self.json(MANIFEST).get("dependencies")
        if not isinstance(listed, dict):
            return {}
        return {name: str(version) for name, version in listed.items()}

    @cached_property
    def packages(self) -> dict[str, str]:
        """The folder of each package that is on disk, by name. Embedded ones win, as in Unity."""
        found = {}
        for name, is_folder in sorted(self.source.list(PACKAGE_CACHE).items()):
            if is_folder:
                found[name.partition("@")[0]] = f"{PACKAGE_CACHE}/{name}"
        for name, version in self.dependencies.items():
            if version.startswith("file:"):
                written = local_spelling(version.removeprefix("file:"))
                folder = posixpath.normpath(os.path.join("Packages", written).replace("\\", "/"))
                if self.source.list(folder):
                    found[name] = folder
        for name, is_folder in self.source.list("Packages").items():
            if is_folder and not is_hidden(name):
                declared = self.json(f"Packages/{name}/package.json").get("name", name)
                found[str(declared)] = f"Packages/{name}"
        return found

    @cached_property
    def absent_packages(self) -> list[str]:
        """The manifest's packages that hold assets and are not on disk."""
        absent = [name for name in self.dependencies if name not in self.packages]
        return [name for name in absent if not name.startswith("com.unity.modules.")]

    @property
    def own_folders(self) -> list[str]:
        """`Assets`, and the embedded and local packages."""
        folders = ["Assets"]
        for name, location in sorted(self.packages.items()):
            if not location.startswith(PACKAGE_CACHE):
                folders.append(f"Packages/{name}")
        return folders
