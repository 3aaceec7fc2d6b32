"""Tells a reference whose target is gone from one whose target only cannot be seen from here.

A fresh clone lacks its packages, so an unknown GUID proves nothing by itself. It is missing only on evidence.
"""

import json
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from scenewright.files.analysis.check import packages
from scenewright.files.index.file_references import NATIVE_FILES, PREFAB_KEYS, SETTINGS, readable
from scenewright.files.model.assets import NATIVE
from scenewright.files.model.graph import PREFAB_ASSET_ID, Scene
from scenewright.files.model.view import ProjectView
from scenewright.files.store import builtin_assets
from scenewright.files.store.git import Former, GitError, Repository
from scenewright.files.store.guids import read_guid
from scenewright.files.store.workspace import MANIFEST
from scenewright.files.text import fields as f
from scenewright.files.text.fields import FileRef
from scenewright.files.types.scripts import SCRIPT_ID

_BUILTIN = re.compile(r"0{16}[0-9a-f]0{15}")
_MANY_SCRIPTS = 10
_BAKED = ("m_LightingDataAsset", "m_LightmapSnapshot", "m_NavMeshData", "m_OcclusionCullingData")


class Doubt(NamedTuple):
    """Why a target was not found. Unless it `is_missing`, the `reason` is shared by all of its sort."""

    is_missing: bool
    reason: str


IN_PACKAGE = Doubt(False, "references that may lead into a package that is not on disk")
IN_DLL = Doubt(False, "scripts in a DLL that is not in the project, such as Unity's own")
IN_MODEL = Doubt(False, "references to parts of a prefab that holds a model or cannot be read")
IGNORED = Doubt(False, "files that git ignores, and references to them")
LEFT_OUT = Doubt(False, "references to files that this partial copy of the project leaves out")
OPTIONAL = Doubt(False, "project settings and baked data that name an asset which is not here")


class Deletion(NamedTuple):
    location: str
    packages: frozenset[str]
    """The manifest's packages when the asset was still there."""


class History:
    """What git can add. Without git, or if it fails, nothing: `problem` then says why."""

    def __init__(self, repository: Repository, earlier: Iterable[Former] = ()) -> None:
        self.repository, self._earlier = repository, earlier
        self.problem: GitError | None = None

    @cached_property
    def _uncommitted(self) -> list[Former]:
        return self.repository.changed_since(self.repository.commit("HEAD"))

    @cached_property
    def deletions(self) -> dict[str, Deletion]:
        """The asset that each GUID once belonged to, for `.meta` files that have since changed or gone."""
        found: dict[str, Deletion] = {}
        try:
            found |= self._read([*self._earlier, *self._uncommitted])
            found = self._read(self.repository.meta_history()) | found
        except GitError as error:
            self.problem = error
        return found

    def _read(self, formers: list[Former]) -> dict[str, Deletion]:
        manifest = self.repository.from_top(MANIFEST)
        metas = [
            (each, f"{each.commit}:{manifest}")
            for each in formers
            if each.location.endswith(".meta")
        ]
        names = {name for each, listing in metas if each.blob for name in (each.blob, listing)}
        data = self.repository.read(names, fetch=False)
        listed = {
            listing: packages.named_in(data.get(listing, b""))
            for listing in {listing for _, listing in metas}
        }
        found: dict[str, Deletion] = {}
        for each, listing in metas:
            if guid := read_guid(each.location, data.get(each.blob or "", b"")):
                found.setdefault(guid, Deletion(each.location[:-5], listed[listing]))
        return found

    def ignored(self, locations: list[str]) -> set[str]:
        """Those that git leaves out of a clone."""
        try:
            found = self.repository.ignored(["Assets", *locations])
            if "Assets" in found:
                return set()
            return found - {each.location for each in self._uncommitted} if found else found
        except GitError as error:
            self.problem = error
            return set()


def spelling(path: str) -> str:
    """Windows and macOS take names that differ only in case or Unicode form for the same."""
    return unicodedata.normalize("NFC", path).casefold()


class Presence:
    def __init__(self, view: ProjectView, history: History) -> None:
        self.view, self.history = view, history
        self._doubts: dict[tuple[FileRef, bool, bool, str], Doubt | None] = {}

    @cached_property
    def entries(self) -> dict[str, bool]:
        """Every path of the project's own, with whether it is a folder."""
        return {
            path: kind for folder in self.view.own_folders for path, kind in self.view.walk(folder)
        }

    @cached_property
    def unpaired(self) -> dict[str, str]:
        """Each asset or `.meta` that lacks its partner, with the path that the partner would have."""
        spelt = set(map(spelling, self.entries))
        partners = (
            (path, path[:-5] if path.endswith(".meta") else f"{path}.meta") for path in self.entries
        )
        return {path: partner for path, partner in partners if spelling(partner) not in spelt}

    @cached_property
    def ignored(self) -> set[str]:
        """The paths of `unpaired` that are so because git leaves one of the two out."""
        locate = self.view.location
        found = self.history.ignored(
            [locate(path) for pair in self.unpaired.items() for path in pair]
        )
        return {
            path
            for path, partner in self.unpaired.items()
            if {locate(path), locate(partner)} & found
        }

    @cached_property
    def _is_partial(self) -> bool:
        """A sparse or data-only copy shows by many scripts' `.meta` files and not one script."""
        orphans = sum(path.endswith(".cs.meta") for path in self.unpaired)
        return orphans >= _MANY_SCRIPTS and not any(path.endswith(".cs") for path in self.entries)

    @cached_property
    def absent(self) -> list[str]:
        """Packages and git submodules that are not on disk."""
        return packages.absent(self.view) + packages.empty_submodules(
            self.view, self.history.repository.top
        )

    def doubt(
        self, scene: Scene, target: FileRef, field: str, identifier: str = ""
    ) -> Doubt | None:
        """None if the target is there. `identifier` is the holder's `m_EditorClassIdentifier`."""
        if not target.guid:
            return _local_doubt(scene, target.id)
        is_optional = field in _BAKED or scene.path.startswith(f"{SETTINGS}/")
        key = (
            target,
            field in PREFAB_KEYS,
            field == "m_Script",
            identifier if field == "m_Script" else "",
        )
        if key not in self._doubts:
            self._doubts[key] = self._foreign_doubt(*key)
        doubt = self._doubts[key]
        if doubt and is_optional and not self.last_path(target.guid):
            return OPTIONAL
        return doubt

    def last_path(self, guid: str) -> str | None:
        """Where the asset of a GUID is, or was."""
        if path := self.view.guids.path(guid):
            return path
        deletion = self.history.deletions.get(guid)
        return deletion.location if deletion and self._was_own(deletion.location) else None

    @cached_property
    def _own_locations(self) -> tuple[str, ...]:
        return (
            "Packages/",
            *(f"{self.view.location(folder)}/" for folder in self.view.own_folders),
        )

    def _was_own(self, location: str) -> bool:
        # Hidden folders and other projects of the repository hold copies of packages' assets.
        return location.startswith(self._own_locations) and "~/" not in location

    def _foreign_doubt(
        self, target: FileRef, is_prefab: bool, is_script: bool, identifier: str
    ) -> Doubt | None:
        if _BUILTIN.fullmatch(target.guid):
            return None
        path = self.view.guids.path(target.guid)
        if path is None:
            return self._unknown_doubt(target, is_prefab, is_script, identifier)
        claimants = self.view.guids.own.get(target.guid, [path])
        if all(f"{each}.meta" in self.unpaired for each in claimants):
            if not posixpath.splitext(path)[1]:
                return None  # An empty folder, which git drops.
            if f"{path}.meta" in self.ignored:
                return IGNORED
            return (
                LEFT_OUT
                if self._is_partial
                else Doubt(True, f"{path} is gone, and only its .meta is left")
            )
        return None if is_prefab or len(claimants) > 1 else self._part_doubt(path, target)

    def _part_doubt(self, path: str, target: FileRef) -> Doubt | None:
        """Only in Unity's own formats is every object written out. Importers make up the ids of the rest."""
        if target.id == PREFAB_ASSET_ID or not path.lower().endswith((".prefab", *NATIVE_FILES)):
            return None
        asset = readable(self.view, path)
        if (
            asset is None
            or asset.get(target.id)
            or target.id in asset.instances
            or target.id in asset.hidden
        ):
            return None
        return Doubt(True, f"{path} has no object {target.id}") if asset.is_complete else IN_MODEL

    def _unknown_doubt(
        self, target: FileRef, is_prefab: bool, is_script: bool, identifier: str
    ) -> Doubt:
        if (
            target.guid in builtin_assets.PACKAGE_SCRIPTS
            or target.guid in builtin_assets.PACKAGE_ASSETS
        ):
            return IN_PACKAGE
        if (path := self.last_path(target.guid)) and not self._may_have_become_package(target.guid):
            if self.view.is_folder(path) is not None:
                return Doubt(
                    True, f"{path} no longer has the GUID {target.guid}; restore its .meta"
                )
            return Doubt(True, f"{path} was deleted")
        if is_script and target.id != SCRIPT_ID:
            return IN_DLL
        assembly, _, name = identifier.partition("::")
        if name and (assembly.startswith("Assembly-CSharp") or assembly in self._assemblies):
            return Doubt(
                True,
                f"no script of {assembly} has the GUID {target.guid}, which was that of {name}",
            )
        if any(packages.may_hold(package, target, is_prefab) for package in self.absent):
            return IN_PACKAGE
        if self._is_partial and not (is_prefab or is_script or target.type == NATIVE):
            return LEFT_OUT
        return Doubt(True, f"no asset of the project or its packages has the GUID {target.guid}")

    def _may_have_become_package(self, guid: str) -> bool:
        """A library that moves from the project into a package keeps its GUIDs, and leaves no folder behind."""
        deletion = self.history.deletions[guid]
        if self.view.listing(posixpath.dirname(deletion.location)):
            return False
        is_new = any(name not in deletion.packages for name in self.view.absent_packages)
        return is_new or (bool(self.absent) and deletion.location.startswith("Packages/"))

    @cached_property
    def _assemblies(self) -> set[str | None]:
        return {
            self.view.derive(path, _assembly_name)
            for path in self.entries
            if path.endswith(".asmdef")
        }


def _assembly_name(path: str, data: bytes) -> str | None:
    try:
        return f.text(f.mapping(json.loads(data)).get("name"))
    except (ValueError, RecursionError):
        return None


def _local_doubt(scene: Scene, id: int) -> Doubt | None:
    if scene.get(id) or id in scene.hidden:
        return None
    document = scene.file.documents.get(id)
    if document is None:
        return Doubt(True, f"this file has no object {id}")
    return (
        Doubt(True, f"its {document.kind} is no longer part of its prefab instance")
        if document.stripped
        else None
    )
