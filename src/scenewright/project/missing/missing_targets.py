"""Tells a reference whose target is gone from one whose target only cannot be seen from here.

A fresh clone lacks its packages, so an unknown GUID is missing only on evidence.
"""

import posixpath
import re
from enum import Enum
from functools import cached_property, partial
from typing import NamedTuple

from scenewright.project.missing.history import History
from scenewright.project.missing.packages import AbsentPackages
from scenewright.project.model.assets import NATIVE, Asset, asset_by_ref
from scenewright.project.model.graph import MONO_BEHAVIOUR, PREFAB_ASSET_ID, Object, Scene
from scenewright.project.model.view import ProjectView
from scenewright.project.store.tree import SETTINGS, folded
from scenewright.project.types.scripts import SCRIPT_ID
from scenewright.project.usage.file_references import PREFAB_KEYS, readable
from scenewright.unity import builtin_assets
from scenewright.unity.file_kinds import IMAGES, NATIVE_FILES
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.instances import instance_id

_BUILTIN = re.compile(r"0{16}[0-9a-f]0{15}")
_HEADER = re.compile(rb"\n--- !u!\d+ &(-?\d{1,20})\r?\n")
_MANY_SCRIPTS = 10
_BAKED = ("m_LightingDataAsset", "m_LightmapSnapshot", "m_NavMeshData", "m_OcclusionCullingData")


class TargetState(Enum):
    MISSING = "it is certainly gone"
    UNKNOWN = "it only cannot be seen from here"


class UnresolvedReference(NamedTuple):
    """A reference whose target was not found, and why."""

    state: TargetState
    reason: str
    cause: str = ""
    """Names what is gone, alike for every reference to it."""

    @property
    def is_missing(self) -> bool:
        return self.state is TargetState.MISSING


missing = partial(UnresolvedReference, TargetState.MISSING)
_unknown = partial(UnresolvedReference, TargetState.UNKNOWN)
IN_PACKAGE = _unknown("references that may lead into a package that is not on disk")
IN_DLL = _unknown("scripts in a DLL that is not in the project, such as Unity's own")
IN_MODEL = _unknown("references to parts of a prefab that holds a model or cannot be read")
IGNORED = _unknown("files that git ignores, and references to them")
LEFT_OUT = _unknown("references to files that this partial copy of the project leaves out")
UNREAD = _unknown("references that may lead to an asset whose .meta or folder cannot be read")
OPTIONAL = _unknown("project settings and baked data that name an asset which is not here")


class Presence:
    """Knows what one state of the project has. `past` is an earlier state, if there is one."""

    def __init__(
        self, view: ProjectView, history: History, past: ProjectView | None = None
    ) -> None:
        self.view = view
        self.history = history
        self.past = past
        self.absent = AbsentPackages(view, history)
        self._verdicts: dict[tuple[object, ...], UnresolvedReference | None] = {}
        self._header_ids: dict[str, dict[int, None]] = {}  # The collector would walk sets.

    @cached_property
    def folders(self) -> dict[str, dict[str, bool]]:
        """What Unity sees in each of the project's own folders, with whether it is a folder."""
        return self.view.folders(self.view.own_folders)

    @cached_property
    def unpaired(self) -> dict[str, str]:
        """Each asset or `.meta` that lacks its partner, with the partner's path."""
        found = {}
        for folder, names in self.folders.items():
            described = {name[:-5] for name in names if name.endswith(".meta")}
            assets = {name for name in names if not name.endswith(".meta")}
            lone = [*assets - described, *(f"{name}.meta" for name in described - assets)]
            spelt = set(map(folded, lone))
            for name in lone:
                if folded(_partner(name)) not in spelt:
                    found[f"{folder}/{name}"] = f"{folder}/{_partner(name)}"
        return found

    @cached_property
    def code_without_guid(self) -> list[str]:
        """The scripts and DLLs whose `.meta` is absent or damaged."""
        paths = [*self.view.paths(".cs"), *self.view.paths(".dll")]
        return [path for path in paths if self.view.guid(path) is None]

    @cached_property
    def ignored(self) -> set[str]:
        """The paths of `unpaired` that are so because git leaves one of the two out."""
        pairs = {pair[0]: set(map(self.view.location, pair)) for pair in self.unpaired.items()}
        found = self.history.ignored([location for pair in pairs.values() for location in pair])
        return {path for path, pair in pairs.items() if pair & found}

    @cached_property
    def is_partial(self) -> bool:
        """A sparse or data-only copy shows by many scripts' `.meta` files and not one script."""
        orphans = sum(path.endswith(".cs.meta") for path in self.unpaired)
        names = (name for listed in self.folders.values() for name in listed)
        return orphans >= _MANY_SCRIPTS and not any(name.endswith(".cs") for name in names)

    def unresolved(
        self, scene: Scene, target: FileRef, field: str, identifier: str = ""
    ) -> UnresolvedReference | None:
        """None if the target is there. `identifier` is the holder's `m_EditorClassIdentifier`."""
        if not target.guid:
            return self._look_up_local(scene, target.id)
        is_script = field == "m_Script"
        how = field in PREFAB_KEYS, is_script, identifier if is_script else ""
        key = target + how  # The collector stops walking a plain tuple of plain values.
        if key not in self._verdicts:
            self._verdicts[key] = self._look_up_foreign(target, *how)
        unresolved = self._verdicts[key]
        is_optional = field in _BAKED or scene.path.startswith(f"{SETTINGS}/")
        if unresolved and is_optional:
            is_known = self.view.guids.path(target.guid) or self.deleted_path(target.guid)
            return unresolved if is_known else OPTIONAL
        return unresolved

    def unresolved_script(self, holder: Object) -> UnresolvedReference | None:
        """As `unresolved`, for an object's script. A class with no file of its own names none."""
        if holder.class_id != MONO_BEHAVIOUR:
            return None
        identifier = f.text(holder.peek("m_EditorClassIdentifier"))
        if not holder.script.id:
            return None if identifier else missing("it names no script")
        return self.unresolved(holder.scene, holder.script, "m_Script", identifier)

    def deleted_path(self, guid: str) -> str | None:
        """Where the asset of an unknown GUID was, if git shows that it is certainly gone."""
        deletion = self.history.deletions.get(guid)
        if deletion is None or not self._was_own(deletion.location):
            return None
        is_replaced = self.view.is_folder(deletion.location) is not None
        if not is_replaced and self.absent.may_have_taken(deletion):
            return None
        return deletion.location

    def _was_own(self, location: str) -> bool:
        # Hidden folders and other projects of the repository hold copies of packages' assets.
        own = (f"{self.view.location(folder)}/" for folder in self.view.own_folders)
        return location.startswith(("Packages/", *own)) and "~/" not in location

    def _look_up_foreign(
        self, target: FileRef, is_prefab: bool, is_script: bool, identifier: str
    ) -> UnresolvedReference | None:
        if _BUILTIN.fullmatch(target.guid):
            return None
        path = self.view.guids.path(target.guid)
        if path is None and not self.view.guids.is_complete:
            return UNREAD
        if path is None:
            return self._look_up_unknown(target, is_prefab, is_script, identifier)
        claimants = self.view.guids.own.get(target.guid, [path])
        if not all(map(self._has_only_meta, claimants)):
            return None if is_prefab or len(claimants) > 1 else self._look_up_part(path, target)
        if not posixpath.splitext(path)[1]:
            return None  # An empty folder, which git drops.
        if f"{path}.meta" in self.ignored:
            return IGNORED
        if self.is_partial:
            return LEFT_OUT
        return missing(f"{path} is gone, and only its .meta is left", target.guid)

    def _has_only_meta(self, path: str) -> bool:
        """The first test spares most questions a walk through every folder."""
        return self.view.is_folder(path) is None and f"{path}.meta" in self.unpaired

    def _look_up_part(self, path: str, target: FileRef) -> UnresolvedReference | None:
        """Only Unity's own formats write out every object. Importers make up the other ids."""
        if path.lower().endswith(IMAGES) and (name := self._deleted_sprite(path, target)):
            return missing(f"{path} has lost its sprite {name}", f"{target.guid} {target.id}")
        if target.id == PREFAB_ASSET_ID or not path.lower().endswith((".prefab", *NATIVE_FILES)):
            return None
        if path not in self.view.loaded_scenes and self._has_header(path, target.id):
            return None
        asset = readable(self.view, path)
        self.view.release(path)
        if asset is None or asset.get(target.id):
            return None
        if target.id in asset.hidden or target.id in asset.instances:
            return None
        if asset.is_complete or self._was_deleted_from(path, target.id):
            return missing(f"{path} has no object {target.id}", f"{target.guid} {target.id}")
        return IN_MODEL

    def _has_header(self, path: str, id: int) -> bool:
        """Whether a file has a document of this id. That is far quicker to tell than to load it."""
        if path not in self._header_ids:
            written = _HEADER.findall(self.view.read(path) or b"")
            self._header_ids[path] = dict.fromkeys(map(int, written))
        return id in self._header_ids[path]

    def _deleted_sprite(self, path: str, target: FileRef) -> str | None:
        """The name of a sprite that a texture had in the earlier state, and has no longer."""
        if self.past is None or self.view.location(f"{path}.meta") not in self.past.source.changed:
            return None
        if asset_by_ref(self.view, target) is not None:
            return None
        former = asset_by_ref(self.past, target)
        return former.name if isinstance(former, Asset) else None

    def _was_deleted_from(self, prefab: str, id: int) -> bool:
        """Whether an id that a prefab no longer shows was one of its own objects, not a model's."""
        path = self.past.guids.path(self.view.guid(prefab) or "") if self.past else None
        former = readable(self.past, path) if self.past and path else None
        part = former.get(id) if former else None
        return part is not None and part.base is not None

    def _look_up_local(self, scene: Scene, id: int) -> UnresolvedReference | None:
        if scene.get(id):
            return None
        document = scene.file.documents.get(id)
        if document is None:
            reason = f"this file has no object {id}"
            return None if id in scene.hidden else missing(reason, f"{scene.path} {id}")
        if not document.stripped:
            return None
        source = f.ref(document.fields.get("m_CorrespondingSourceObject"))
        if id in scene.hidden and not self._has_left(scene, document, source.id):
            return None
        cause = f"{source.guid} {source.id}" if source.guid else f"{scene.path} {id}"
        return missing(f"its {document.kind} is no longer part of its prefab instance", cause)

    def _has_left(self, scene: Scene, stub: Document, source_id: int) -> bool:
        """Whether a stub that could stand for a part of a model certainly does not."""
        prefab = scene.instances[instance_id(stub)].prefab
        if prefab is None or source_id in prefab.hidden:
            return False
        return self._was_deleted_from(prefab.path, source_id)

    def _look_up_unknown(
        self, target: FileRef, is_prefab: bool, is_script: bool, identifier: str
    ) -> UnresolvedReference:
        guid = target.guid
        if is_well_known(guid):
            return IN_PACKAGE
        if path := self.deleted_path(guid):
            if self.view.is_folder(path) is not None:
                return missing(f"{path} no longer has the GUID {guid}; restore its .meta", guid)
            return missing(f"{path} was deleted", guid)
        if is_script and target.id != SCRIPT_ID:
            return IN_DLL
        assembly, _, name = identifier.partition("::")
        may_have_moved = guid in self.history.deletions or self.absent.has_submodule
        if name and self.view.scripts.is_own(assembly) and not may_have_moved:
            reason = f"no script of {assembly} has the GUID {guid}, which was that of {name}"
            return missing(reason, guid)
        if self.absent.may_hold(target, is_prefab):
            return IN_PACKAGE
        if self.is_partial and not (is_prefab or is_script or target.type == NATIVE):
            return LEFT_OUT
        return missing(f"no asset of the project or its packages has the GUID {guid}", guid)


def is_well_known(guid: str) -> bool:
    return guid in builtin_assets.PACKAGE_SCRIPTS or guid in builtin_assets.PACKAGE_ASSETS


def _partner(name: str) -> str:
    return name[:-5] if name.endswith(".meta") else f"{name}.meta"
