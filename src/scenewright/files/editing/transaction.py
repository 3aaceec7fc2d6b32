"""A project with unsaved changes: what one call or batch reads and edits."""

import random
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, TypeVar

from scenewright.core.errors import Refused
from scenewright.files.editing.file_editor import FileEditor, needs_editor
from scenewright.files.editing.metas import can_make_meta, new_meta
from scenewright.files.model.graph import Scene
from scenewright.files.model.resolve import FileResolver
from scenewright.files.model.view import ProjectView
from scenewright.files.store import settings
from scenewright.files.store.asset_paths import (
    require_inside,
    require_sound_meta,
    require_valid_name,
)
from scenewright.files.store.cache import digest
from scenewright.files.store.guids import read_guid
from scenewright.files.store.source import EditedSource
from scenewright.files.store.workspace import Workspace
from scenewright.files.text.document import UnityFile
from scenewright.files.types.scripts import Scripts

T = TypeVar("T")

MAX_PENDING_BYTES = 1 << 30


class Transaction(ProjectView):
    def __init__(
        self, workspace: Workspace, scene: str | None, seen: dict[str, bytes | None]
    ) -> None:
        super().__init__(workspace)
        self.targets = FileResolver(self, scene)
        self.version = settings.unity_version(ProjectView(workspace))
        self.random = random.Random()
        self.seen = seen
        """The digest that each file had on disk when first read, or None if it was absent."""
        self.pending: dict[str, bytes | None] = {}
        """New contents, or None for a file to delete. Edited documents join it in `flush`."""
        self.folders: dict[str, bool] = {}
        """Folders to make (True) or to remove."""
        self.moved_from: dict[str, str] = {}
        """Where each moved file is on disk, so that it keeps its permissions."""
        self.edits = 0
        """Grows with every change."""
        self.editors: dict[str, FileEditor] = {}
        self.edited: dict[str, None] = {}
        self._pending_bytes = 0

    @cached_property
    def render_pipeline(self) -> str:
        return settings.render_pipeline(self)

    def read(self, path: str) -> bytes | None:
        if path in self.edited:
            self._settle(path)
            return self.file(path).render()
        return self.pending[path] if path in self.pending else super().read(path)

    def changed_paths(self) -> Collection[str]:
        return [*self.pending, *self.edited]

    def release(self, path: str) -> None:
        """Keep every file: a command may still hold its objects, and edit them."""

    def derive(self, path: str, work: Callable[[str, bytes], T]) -> T | None:
        if path not in self.pending and path not in self.edited:
            return super().derive(path, work)
        data = self.read(path)
        return None if data is None else work(path, data)

    def _load(self, path: str) -> tuple[UnityFile, bytes]:
        if path not in self.pending:
            file, found = super()._load(path)
            self.seen.setdefault(path, found)
            return file.draft(), found
        data = self.pending[path]
        if data is None:
            raise self._no_such_file(path)
        return UnityFile.parse(path, data), b""

    def edit(self, scene: Scene) -> FileEditor:
        """The way to change a scene, a prefab or another text asset. Ask only once the change is known to be valid."""
        path = scene.path
        if path not in self.edited:
            require_inside(
                self, path, "ProjectSettings" if path.startswith("ProjectSettings/") else "Assets"
            )
            scene.file.require_sound()
        if scene.is_prefab:
            self._drop_instances(keep=path)
        if path not in self.editors:
            self.editors[path] = FileEditor(scene, self.version, self.random)
        self.edits += 1
        self.edited[path] = None
        return self.editors[path]

    def edit_settings(self, name: str) -> dict[str, Any]:
        scene = self.scene(f"ProjectSettings/{name}.asset")
        document = scene.file.first(name)
        if document is None:
            raise needs_editor(f"{scene.path} holds no {name}.")
        self.edit(scene)
        return document.edit()

    def write(self, path: str, data: bytes | None) -> None:
        """Replace a file's bytes, or delete it with None."""
        require_inside(self, path)
        self._pending_bytes += len(data or b"")
        if self._pending_bytes > MAX_PENDING_BYTES:
            raise Refused(
                "This would write more than 1 GiB at once.",
                fix="Open the Editor.",
                code="too_large",
            )
        if path not in self.seen:
            on_disk = self.source.read(path)
            self.seen[path] = None if on_disk is None else digest(on_disk)
        if path.endswith(".meta"):
            self._note_guid(path, self.read(path), exists=False)
            self._note_guid(path, data, exists=True)
        self._forget(path)
        self.pending[path] = data
        self._list(path, None if data is None else False)

    def add(self, path: str, data: bytes) -> None:
        """Write an asset, making its folders and its `.meta` where they are missing."""
        self.prepare_place(path)
        if self.is_folder(path):
            raise Refused(f"{path} is a folder.", fix="Give a file's path.", code="already_exists")
        self.write(path, data)
        self.ensure_meta(path)

    def prepare_place(self, path: str) -> None:
        require_inside(self, path)
        if self.is_folder(path) is None or path.endswith(".meta"):
            require_valid_name(path)
        self.ensure_folder(path.rpartition("/")[0])

    def ensure_folder(self, path: str) -> None:
        if path == "Assets" or self.is_folder(path):
            return
        if self.is_folder(path) is False:
            raise Refused(
                f"{path} is a file, not a folder.",
                fix="Choose another path.",
                code="already_exists",
            )
        self.prepare_place(path)
        self.set_folder(path, exists=True)
        self.ensure_meta(path)

    def set_folder(self, path: str, *, exists: bool) -> None:
        require_inside(self, path)
        self.folders[path] = exists
        self._list(path, exists or None)

    def ensure_meta(self, path: str) -> None:
        if self.is_folder(f"{path}.meta") is None:
            self.write(
                f"{path}.meta",
                new_meta(path, self.new_guid(), is_folder=bool(self.is_folder(path))),
            )

    def guid_for(self, path: str) -> str:
        """The GUID by which to point at an asset. A text file that lacks a `.meta` gets one."""
        require_sound_meta(self, path)
        if self.is_folder(f"{path}.meta") is None and can_make_meta(path):
            self.ensure_metas_to(path)
        if guid := self.guid(path):
            return guid
        raise needs_editor(f"{path} has no .meta file with a GUID yet, so nothing can point at it.")

    def ensure_metas_to(self, path: str) -> None:
        """Give an asset a `.meta` if it has none, and likewise each folder above it."""
        while "/" in path:
            self.ensure_meta(path)
            path = path.rpartition("/")[0]

    def new_guid(self) -> str:
        return f"{self.random.getrandbits(128):032x}"

    def flush(self) -> dict[str, bytes | None]:
        """Every file that differs from the disk, with its new bytes."""
        contents = self.pending | {path: self.read(path) for path in self.edited}
        return {
            path: data
            for path, data in contents.items()
            if (data if data is None else digest(data)) != self.seen[path]
        }

    def edited_view(self) -> ProjectView:
        """The project as it would be after a save. Reading it cannot disturb the edits."""
        edits = EditedSource(self.source, self.flush(), dict(self.folders))
        return ProjectView(self.workspace, edits)

    def _list(self, path: str, is_folder: bool | None) -> None:
        self.edits += 1
        folder, _, name = path.rpartition("/")
        names, folded = self.listing(folder), self._folded.get(folder, {})
        if is_folder is None:
            names.pop(name, None)
            folded.pop(name.lower(), None)
        else:
            names[name], folded[name.lower()] = is_folder, name

    def _note_guid(self, meta: str, data: bytes | None, *, exists: bool) -> None:
        if "guids" in vars(self) and (guid := read_guid(meta, data or b"")):
            self.guids.note(guid, meta.removesuffix(".meta"), exists=exists)

    def _settle(self, path: str) -> None:
        if path in self.editors:
            self.editors[path].settle()

    def _forget(self, path: str) -> None:
        for known in (self._files, self.loaded_scenes, self.editors, self.edited):
            known.pop(path, None)
        name = path.lower().removesuffix(".meta")
        if name.endswith(".cs"):
            self.scripts = Scripts(self)
        elif name.endswith(".prefab"):
            self._drop_instances(keep="")

    def _drop_instances(self, keep: str) -> None:
        """Forget the graphs that were expanded from prefabs, one of which is changing."""
        for path in [
            path for path, scene in self.loaded_scenes.items() if scene.instances and path != keep
        ]:
            self._settle(path)
            self.editors.pop(path, None)
            del self.loaded_scenes[path]
