"""A project in which files have been written, moved and deleted, so far only in memory."""

import random
from collections import ChainMap
from collections.abc import Callable, Collection
from typing import NamedTuple, TypeVar

from scenewright.core.disk_paths import is_link
from scenewright.core.errors import Refused
from scenewright.files.editing.file_editor import needs_editor
from scenewright.files.editing.importing.first_import import first_importer
from scenewright.files.editing.importing.importer import MODEL, Importer, importer_kind
from scenewright.files.editing.metas import can_make_meta, importer_meta, new_meta
from scenewright.files.editing.new_settings import can_make_settings, new_settings
from scenewright.project.model.view import ProjectView
from scenewright.project.store.asset_paths import (
    require_editable,
    require_inside,
    require_sound_meta,
    require_valid_name,
)
from scenewright.project.store.cache import digest
from scenewright.project.store.guids import read_guid
from scenewright.project.store.settings import unity_version
from scenewright.project.store.source import DiskSource, Overlay, Source
from scenewright.project.store.tree import SETTINGS, folded
from scenewright.project.store.workspace import Workspace
from scenewright.project.types.scripts import Scripts
from scenewright.unity.file_kinds import FileKind, kind_of
from scenewright.unity_yaml.document import Document, UnityFile

T = TypeVar("T")

MAX_PENDING_BYTES = 1 << 30


class Relocation(NamedTuple):
    """A move. With no `source` it makes a folder, and with no `target` it deletes."""

    source: str | None
    target: str | None


class PendingFiles(ProjectView):
    """The part of a `Transaction` that deals in whole files and their `.meta`."""

    source: Overlay

    def __init__(
        self, workspace: Workspace, seen: dict[str, bytes | None], start: Source | None = None
    ) -> None:
        self.start = start or DiskSource(workspace.root)
        """The files without these changes. Only in a dry run are they not those on disk."""
        super().__init__(workspace, Overlay(self.start))
        changed = ChainMap(self.source.origins, dict.fromkeys(self.start.changed))
        self.source.changed = self.source.unsaved = changed
        self.version = unity_version(ProjectView(workspace))
        self.random = random.Random()
        self.seen = seen
        """The digest that each file on disk had when first read, or None if it was absent."""
        self.pending: dict[str, bytes] = {}
        """The files that were written whole."""
        self.edited: dict[str, None] = {}
        """The files whose documents were edited."""
        self.relocations: list[Relocation] = []
        """The moves that a save must make, in order."""
        self.edits = 0
        """Grows with every change."""
        self._pending_bytes = 0
        self._replaced: dict[str, dict[int, Document]] = {}

    def read(self, path: str) -> bytes | None:
        return self.pending[path] if path in self.pending else super().read(path)

    def changed_paths(self) -> Collection[str]:
        return {*self.pending, *self.edited, *super().changed_paths()}

    def is_changed(self, path: str) -> bool:
        return path in self.pending or path in self.edited or super().is_changed(path)

    def derive(self, path: str, work: Callable[[str, bytes], T]) -> T | None:
        if path in self.pending or path in self.edited:
            return work(path, self.read(path) or b"")
        return super().derive(path, work)

    def _load(self, path: str) -> tuple[UnityFile, bytes]:
        if path in self.pending:
            return self._parse_pending(path), b""
        if self._lacks_settings(path):
            self.seen.setdefault(path, None)
            defaults = new_settings(path, self.version, self.workspace.root.name)
            return UnityFile.parse(path, defaults), b""
        file, found = super()._load(path)
        self.seen.setdefault(self.origin(path) or path, found)
        return file.draft(), found

    def require_savable(self, path: str) -> None:
        if self._lacks_settings(path):
            require_inside(self, path, SETTINGS)
        else:
            require_editable(self, path)

    def _lacks_settings(self, path: str) -> bool:
        """Whether a settings file is absent, so that it reads as its defaults until an edit."""
        return can_make_settings(path, self.version) and self.is_folder(path) is None

    def _parse_pending(self, path: str) -> UnityFile:
        """A file that was written over keeps the parsed values of its unchanged documents."""
        file, former = UnityFile.parse(path, self.pending[path]), self._replaced.pop(path, {})
        for id, document in file.documents.items():
            same = former.get(id)
            if same and not same.is_edited and same.text == document.text:
                same.accept(same.text, document.line)
                file.documents[id] = same
        return file

    def origin(self, path: str) -> str | None:
        """Where the file that is now at `path` lies on disk, if it can be there at all."""
        return self.source.origin(self.location(path))

    def contents(self, path: str) -> list[tuple[str, bool]]:
        """A path and all below it, hidden files too, each with whether it is a folder."""
        found = [(path, bool(self.is_folder(path)))]
        for entry, is_folder in found:
            if is_link(self.workspace.root / entry):
                raise needs_editor(f"{entry} is a symbolic link.")
            if is_folder:
                found += [(f"{entry}/{name}", inner) for name, inner in self.listing(entry).items()]
        return found

    def write(self, path: str, data: bytes) -> None:
        """Make a file, or replace its bytes."""
        require_editable(self, path)
        self._pending_bytes += len(data) - len(self.pending.get(path, b""))
        if self._pending_bytes > MAX_PENDING_BYTES:
            message = "This would write more than 1 GiB at once."
            raise Refused(message, fix="Open the Editor.", code="too_large")
        origin = self.origin(path)
        if origin and origin not in self.seen:
            on_disk = self.start.read(origin)
            self.seen[origin] = None if on_disk is None else digest(on_disk)
        if path in self._files:
            self._replaced[path] = self._files[path].documents
        self._leave(path)
        self.pending[path] = data
        self._arrive(path, is_folder=False)

    def add(self, path: str, data: bytes) -> None:
        """Write an asset, making its folders and its `.meta` where they are missing."""
        if self.is_folder(path):
            raise Refused(f"{path} is a folder.", fix="Give a file's path.", code="already_exists")
        self.prepare_place(path)
        self.write(path, data)
        self.ensure_meta(path)

    def move(self, path: str, destination: str) -> None:
        """Move a file or a folder to a free path, without its `.meta`."""
        contents = self.contents(path)
        self._relocate(path, destination)
        for old, is_folder in contents:
            new = destination + old.removeprefix(path)
            data = self.read(old) if old in self.pending or old in self.edited else None
            origin = self._origin_on_disk(old)
            self._remove(old, is_folder)
            if is_folder or origin:
                self.source.place(new, is_folder)
            if not is_folder:
                self.source.origins[new] = origin
            if data is not None:
                self.pending[new] = data
            self._arrive(new, is_folder=is_folder)

    def delete(self, path: str) -> None:
        """Delete a file or a whole folder, without its `.meta`."""
        contents = self.contents(path)
        self._relocate(path, None)
        for entry, is_folder in reversed(contents):
            self._remove(entry, is_folder)

    def make_folder(self, path: str) -> None:
        require_inside(self, path)
        self.relocations.append(Relocation(None, path))
        self.source.place(path, True)
        self._arrive(path, is_folder=True)

    def prepare_place(self, path: str) -> None:
        """Check the name of a new asset, and make the folders above it."""
        require_inside(self, path)
        if self.is_folder(path) is None or path.endswith(".meta"):
            require_valid_name(path)
        self.ensure_folder(path.rpartition("/")[0])

    def ensure_folder(self, path: str) -> None:
        if path == "Assets" or self.is_folder(path):
            return
        if self.is_folder(path) is False:
            message = f"{path} is a file, not a folder."
            raise Refused(message, fix="Choose another path.", code="already_exists")
        self.prepare_place(path)
        self.make_folder(path)
        self.ensure_meta(path)

    def ensure_meta(self, path: str) -> None:
        if self.is_folder(self.meta_of(path)) is not None:
            return
        is_folder = bool(self.is_folder(path))
        if not is_folder and (importer := self.first_importer(path)):
            self.write(f"{path}.meta", importer_meta(self.new_guid(), importer))
        else:
            self.write(f"{path}.meta", new_meta(path, self.new_guid(), is_folder=is_folder))

    def first_importer(self, path: str) -> Importer | None:
        """What Unity gives a new image, sound, font or model. None for any other file."""
        kind = importer_kind(path)
        if kind is None or (kind == MODEL and self.version < (2020, 2)):  # Its form is not known.
            return None
        return first_importer(self, path, kind, self.version, self.random)

    def ensure_metas_to(self, path: str) -> None:
        """Give an asset a `.meta` if it has none, and likewise each folder above it."""
        while "/" in path:
            self.ensure_meta(path)
            path = path.rpartition("/")[0]

    def guid_for(self, path: str) -> str:
        """The GUID that points at an asset. A known kind of file that lacks a `.meta` gets one."""
        require_sound_meta(self, path)
        if self.is_folder(self.meta_of(path)) is None and can_make_meta(path):
            self.ensure_metas_to(path)
        if guid := self.guid(path):
            return guid
        raise needs_editor(f"{path} has no .meta file with a GUID yet, so nothing can point at it.")

    def new_guid(self) -> str:
        return f"{self.random.getrandbits(128):032x}"

    def _origin_on_disk(self, path: str) -> str | None:
        """Where a listed file is on disk, or None if only this transaction has it."""
        origin = self.source.origin(path)
        is_new = origin in self.seen and self.seen[origin] is None
        return None if is_new else origin

    def _relocate(self, path: str, destination: str | None) -> None:
        require_inside(self, path)
        if self.is_folder(path) or self._origin_on_disk(path):
            self.relocations.append(Relocation(path, destination))

    def _remove(self, path: str, is_folder: bool) -> None:
        self._leave(path)
        self.source.place(path, None)
        if not is_folder:
            self.source.origins[path] = None
        folder, _, name = path.rpartition("/")
        self.listing(folder).pop(name, None)
        self._folded.get(folder, {}).pop(folded(name), None)

    def _leave(self, path: str) -> None:
        """Forget what was at a path."""
        self._note_guid(path, exists=False)
        for known in (self._files, self.loaded_scenes, self.edited, self.pending):
            known.pop(path, None)
        self._invalidate(path)

    def _arrive(self, path: str, *, is_folder: bool) -> None:
        """List what has been put at a path."""
        folder, _, name = self.location(path).rpartition("/")
        self.listing(folder)[name] = is_folder
        if folder in self._folded:
            self._folded[folder][folded(name)] = name
        self._note_guid(path, exists=True)
        self._invalidate(path)

    def _note_guid(self, path: str, *, exists: bool) -> None:
        guid = self.derive(path, read_guid) if path.endswith(".meta") else None
        if guid:
            self.guids.note(guid, path.removesuffix(".meta"), exists=exists)

    def _invalidate(self, path: str) -> None:
        """Forget what was worked out from a file that has changed."""
        self.edits += 1
        self._paths.clear()
        asset = path.removesuffix(".meta")
        if asset in self.loaded_scenes:
            vars(self.loaded_scenes[asset]).pop("guid", None)
        if kind_of(asset) in (FileKind.SCRIPT, FileKind.ASSEMBLY):
            self.scripts = Scripts(self)
