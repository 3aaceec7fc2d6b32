"""A project with unsaved changes: what one call or batch reads and edits."""

import random
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, TypeVar

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused
from scenewright.files.editing.file_editor import FileEditor, needs_editor
from scenewright.files.editing.kept import LARGE, KeptScene, built_from, is_wholly_read
from scenewright.files.editing.metas import can_make_meta, new_meta
from scenewright.files.editing.rearranged import RearrangedSource, Relocation
from scenewright.files.model.graph import Scene
from scenewright.files.model.resolve import FileResolver
from scenewright.files.model.view import ProjectView
from scenewright.files.store import settings
from scenewright.files.store.asset_paths import (
    require_editable,
    require_inside,
    require_sound_meta,
    require_valid_name,
)
from scenewright.files.store.cache import digest
from scenewright.files.store.guids import folded, read_guid
from scenewright.files.store.source import DiskSource, EditedSource
from scenewright.files.store.workspace import Workspace
from scenewright.files.text.document import Document, UnityFile
from scenewright.files.types.scripts import Scripts

T = TypeVar("T")

MAX_PENDING_BYTES = 1 << 30


class Transaction(ProjectView):
    """The project as the commands so far have left it. Nothing reaches the disk until `save`.

    Check a command's input before its first `edit` or `write`: a step that fails later than that
    is undone by repeating the whole batch.
    """

    source: RearrangedSource

    def __init__(
        self, workspace: Workspace, scene: str | None, seen: dict[str, bytes | None]
    ) -> None:
        super().__init__(workspace, RearrangedSource(DiskSource(workspace.root)))
        self.targets = FileResolver(self, scene)
        self.version = settings.unity_version(ProjectView(workspace))
        self.random = random.Random()
        self.seen = seen
        """The digest that each file on disk had when first read, or None if it was absent."""
        self.pending: dict[str, bytes] = {}
        """The files that were written whole."""
        self.edited: dict[str, None] = {}
        """The files whose documents were edited."""
        self.edits = 0
        """Grows with every change."""
        self.editors: dict[str, FileEditor] = {}
        self.notes: list[str] = []
        self.deadline: Deadline | None = None
        """The time that the running command has. A command that is being repeated has no limit."""
        self.taken_over: set[str] = set()
        """The scenes whose graphs an earlier call left."""
        self._pending_bytes = 0

    @cached_property
    def render_pipeline(self) -> str:
        return settings.render_pipeline(self)

    def note(self, text: str) -> None:
        """Add a sentence to the reply of the running command."""
        self.notes.append(text)

    # Reading

    def read(self, path: str) -> bytes | None:
        if path in self.edited:
            self._settle(path)
            return self.file(path).render()
        return self.pending[path] if path in self.pending else super().read(path)

    def changed_paths(self) -> Collection[str]:
        return {*self.pending, *self.edited, *super().changed_paths()}

    def release(self, path: str) -> None:
        """Keep every file: a command may still hold its objects, and edit them."""

    def derive(self, path: str, work: Callable[[str, bytes], T]) -> T | None:
        if path in self.pending or path in self.edited:
            return work(path, self.read(path) or b"")
        return super().derive(path, work)

    def scene(self, path: str) -> Scene:
        self._take_over(path)
        return super().scene(path)

    def file(self, path: str) -> UnityFile:
        self._take_over(path)
        return super().file(path)

    def _load(self, path: str) -> tuple[UnityFile, bytes]:
        if path in self.pending:
            return UnityFile.parse(path, self.pending[path]), b""
        file, found = super()._load(path)
        self.seen.setdefault(self.origin(path) or path, found)
        return file.draft(), found

    def origin(self, path: str) -> str | None:
        """Where the file that is now at `path` lies on disk, if it can be there at all."""
        return self.source.origin(self.location(path))

    def contents(self, path: str) -> list[tuple[str, bool]]:
        """A path and all below it, hidden files too, each with whether it is a folder."""
        found = [(path, bool(self.is_folder(path)))]
        for each, is_folder in found:
            if (self.workspace.root / each).is_symlink():
                raise needs_editor(f"{each} is a symbolic link.")
            if is_folder:
                found += [(f"{each}/{name}", inner) for name, inner in self.listing(each).items()]
        return found

    def edited_view(self) -> ProjectView:
        """The project as it would be after a save. Reading it cannot disturb the edits."""
        written = {self.location(path): data for path, data in self.flush().items()}
        return ProjectView(self.workspace, EditedSource(self.source, written, {}))

    # Editing documents

    def edit(self, scene: Scene) -> FileEditor:
        """The way to change a scene, a prefab or another text asset."""
        editor = self.editor_for(scene)
        if scene.is_prefab:
            self._drop_instances(scene.path)
        self.edits += 1
        self.edited[scene.path] = None
        return editor

    def editor_for(self, scene: Scene) -> FileEditor:
        """As `edit`, for preparing a change that may yet be refused."""
        path = scene.path
        if path not in self.edited:
            require_editable(self, path)
        if path not in self.editors:
            scene.file.require_sound()
            self.editors[path] = FileEditor(scene, self.version, self.random)
        return self.editors[path]

    def edit_settings(self, name: str) -> dict[str, Any]:
        scene = self.scene(f"ProjectSettings/{name}.asset")
        document = scene.file.first(name)
        if document is None:
            raise needs_editor(f"{scene.path} holds no {name}.")
        self.edit(scene)
        return document.edit()

    # Whole files

    def write(self, path: str, data: bytes) -> None:
        """Make a file, or replace its bytes."""
        require_editable(self, path)
        self._pending_bytes += len(data)
        if self._pending_bytes > MAX_PENDING_BYTES:
            message = "This would write more than 1 GiB at once."
            raise Refused(message, fix="Open the Editor.", code="too_large")
        origin = self.origin(path)
        if origin and origin not in self.seen:
            on_disk = self.source.disk.read(origin)
            self.seen[origin] = None if on_disk is None else digest(on_disk)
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
        for each, is_folder in reversed(contents):
            self._remove(each, is_folder)

    def make_folder(self, path: str) -> None:
        require_inside(self, path)
        self.source.relocations.append(Relocation(None, path))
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
        if self.is_folder(self.meta_of(path)) is None:
            is_folder = bool(self.is_folder(path))
            self.write(f"{path}.meta", new_meta(path, self.new_guid(), is_folder=is_folder))

    def ensure_metas_to(self, path: str) -> None:
        """Give an asset a `.meta` if it has none, and likewise each folder above it."""
        while "/" in path:
            self.ensure_meta(path)
            path = path.rpartition("/")[0]

    def guid_for(self, path: str) -> str:
        """The GUID by which to point at an asset. A text file that lacks a `.meta` gets one."""
        require_sound_meta(self, path)
        if self.is_folder(self.meta_of(path)) is None and can_make_meta(path):
            self.ensure_metas_to(path)
        if guid := self.guid(path):
            return guid
        raise needs_editor(f"{path} has no .meta file with a GUID yet, so nothing can point at it.")

    def new_guid(self) -> str:
        return f"{self.random.getrandbits(128):032x}"

    # Saving

    def flush(self) -> dict[str, bytes]:
        """Every file whose bytes differ from those on disk. Moves and deletes are in `source`."""
        contents = self.pending | {path: self.read(path) or b"" for path in self.edited}
        return {
            path: data for path, data in contents.items() if digest(data) != self.saved_digest(path)
        }

    def saved_digest(self, path: str) -> bytes | None:
        """The digest of the file on disk that an edit or a write of `path` replaces."""
        origin = self.origin(path)
        return self.seen[origin] if origin else None

    def accept_edits(self, path: str) -> list[Document]:
        """Turn a file's edits into its text. Returns the documents that had any."""
        editor = self.editors.get(path)
        self._settle(path)
        changed = [each for each in self.file(path).documents.values() if each.is_edited]
        self.file(path).accept_edits()
        if editor:
            editor.references.note_saved(changed)
        return changed

    def note_saved(self, contents: dict[str, bytes]) -> None:
        self.seen |= {self.location(path): digest(data) for path, data in contents.items()}
        self.edited.clear()

    def hand_over(self) -> None:
        """End the transaction, leaving its largest edited scene for the next if it is saved."""
        editors = list(self.editors.values())
        editor = max(editors, key=lambda each: len(each.scene.objects), default=None)
        self.editors = {}
        if editor is None or len(editor.scene.objects) < LARGE:
            return
        scenes = built_from(editor.scene)
        if all(
            self.loaded_scenes.get(path) is scene
            and is_wholly_read(scene)
            and path not in self.edited
            for path, scene in scenes.items()
        ):
            digests = {path: self.seen.get(self.location(path)) for path in scenes}
            self.workspace.kept["scene"] = KeptScene(editor, scenes, digests)

    def _take_over(self, path: str) -> None:
        """Use the graph that an earlier call left, if `path` is part of it and it is current."""
        kept = None if path in self._files else self.workspace.kept.get("scene")
        if kept is None or path not in kept.scenes:
            return
        is_touched = any(
            each in self._files or each in self.pending or each in self.source.origins
            for each in kept.scenes
        )
        # Taking it out of the workspace keeps it from a call in another thread.
        if is_touched or self.workspace.kept.pop("scene", None) is not kept:
            return
        if not kept.is_current(self):
            return
        for each, scene in kept.scenes.items():
            scene.view = self
            self.loaded_scenes[each], self._files[each] = scene, scene.file
            self.seen.setdefault(self.location(each), kept.digests[each])
        kept.editor.resume(self.version, self.random)
        self.editors[kept.editor.scene.path] = kept.editor
        self.taken_over.add(kept.editor.scene.path)

    # Keeping the view in step

    def _origin_on_disk(self, path: str) -> str | None:
        """Where a listed file is on disk, or None if only this transaction has it."""
        origin = self.source.origin(path)
        is_new = origin in self.seen and self.seen[origin] is None
        return None if is_new else origin

    def _relocate(self, path: str, destination: str | None) -> None:
        require_inside(self, path)
        if self.is_folder(path) or self._origin_on_disk(path):
            self.source.relocations.append(Relocation(path, destination))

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
        for known in (self._files, self.loaded_scenes, self.editors, self.edited, self.pending):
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
        self.edits += 1
        asset = path.removesuffix(".meta")
        if asset in self.loaded_scenes:
            vars(self.loaded_scenes[asset]).pop("guid", None)
        if asset.lower().endswith((".cs", ".asmdef", ".asmref")):
            self.scripts = Scripts(self)
        elif asset.lower().endswith(".prefab"):
            self._drop_instances(asset)

    def _settle(self, path: str) -> None:
        if path in self.editors:
            self.editors[path].settle()

    def _drop_instances(self, prefab: str) -> None:
        """Forget the graphs that were built from a prefab that is changing, or that lack one."""
        changing: set[str | None] = {prefab, None}
        while users := [
            path
            for path, scene in self.loaded_scenes.items()
            if path != prefab
            and any(each.source_path in changing for each in scene.instances.values())
        ]:
            for path in users:
                self._settle(path)
                self.editors.pop(path, None)
                del self.loaded_scenes[path]
                self.taken_over.discard(path)
            changing = set(users)
