"""Finds assets by GUID."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from scenewright.files.store import builtin_assets
from scenewright.files.text.fields import FileRef

if TYPE_CHECKING:
    from scenewright.files.store.workspace import ProjectFiles

_GUID = re.compile(rb"""^(?:\xef\xbb\xbf)?guid: *["']?([!#-&(-~]+)""", re.MULTILINE)


def read_guid(path: str, meta: bytes) -> str | None:
    found = _GUID.search(meta)
    return found[1].decode("ascii").lower() if found else None


class GuidIndex:
    """Built from `.meta` files, so a path in it may lack its asset."""

    def __init__(self, files: "ProjectFiles") -> None:
        self._files = files
        self.own: dict[str, list[str]] = {}
        """The paths in `ProjectFiles.own_folders` that claim each GUID; more than one is a fault."""
        for meta in files.paths(".meta"):
            if guid := files.guid(meta[:-5]):
                self.own.setdefault(guid, []).append(meta[:-5])

    def path(self, guid: str) -> str | None:
        """The asset with this GUID, if its `.meta` is on disk."""
        if paths := self.own.get(guid):
            return paths[0]
        if guid in builtin_assets.BUILTIN_FILES:
            return None
        return next((guids[guid] for guids in self._downloaded if guid in guids), None)

    def label(self, target: FileRef) -> str | None:
        """What to call another file's asset: its path, a built-in's name, or a well-known package asset's path."""
        if target.guid in builtin_assets.BUILTIN_FILES:
            name = builtin_assets.BUILTINS.get((target.guid, target.id), (str(target.id),))[0]
            return f"{builtin_assets.BUILTIN_FILES[target.guid]}:{name}"
        return self.path(target.guid) or builtin_assets.PACKAGE_ASSETS.get(target.guid)

    def note(self, guid: str, path: str, *, exists: bool) -> None:
        """Keep up with an asset that an edit adds or removes."""
        others = [each for each in self.own.pop(guid, []) if each != path]
        if paths := [*others, path] if exists else others:
            self.own[guid] = paths

    @cached_property
    def _downloaded(self) -> list[dict[str, str]]:
        # A downloaded package's folder is named for its version and never changes, so it is indexed once.
        files, indexes = self._files, self._files.workspace.package_guids
        own = files.own_folders
        folders = {
            folder: f"Packages/{name}"
            for name, folder in files.packages.items()
            if f"Packages/{name}" not in own
        }
        for folder, package in folders.items():
            if folder not in indexes:
                metas = (path for path, _ in files.walk(package) if path.endswith(".meta"))
                indexes[folder] = {
                    read_guid(meta, files.read(meta) or b"") or "": meta[:-5] for meta in metas
                }
        return [indexes[folder] for folder in folders]
