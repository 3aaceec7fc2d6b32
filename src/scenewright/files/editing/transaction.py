"""A project with unsaved changes: what one call or batch reads and edits."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from scenewright.core.deadline import Deadline
from scenewright.core.pace import paced_work
from scenewright.files.editing.document_editor import DocumentEditor
from scenewright.files.editing.file_editor import FileEditor, needs_editor
from scenewright.files.editing.instances import built_from
from scenewright.files.editing.kept import LARGE, KeptScene, is_wholly_read
from scenewright.files.editing.pending_files import PendingFiles
from scenewright.files.editing.subtree_graph import expand_again
from scenewright.project.missing.history import History
from scenewright.project.model.graph import Object, Scene
from scenewright.project.model.prefabs import index_overrides
from scenewright.project.model.resolve import FileResolver
from scenewright.project.model.view import ProjectView
from scenewright.project.store import settings
from scenewright.project.store.cache import digest
from scenewright.project.store.git import Repository
from scenewright.project.store.source import Overlay, Source
from scenewright.project.store.workspace import Workspace
from scenewright.project.usage.guid_holders import texts_with_guids
from scenewright.project.usage.in_use import Breakage, part_breakage
from scenewright.project.usage.part_uses import PartUses
from scenewright.project.usage.parts import is_inside_prefab
from scenewright.project.usage.usage import Usage
from scenewright.unity.file_kinds import is_prefab
from scenewright.unity_yaml.document import Document, UnityFile

_REPEAT_SECONDS = 86_400  # A wait for git must have an end.


class Transaction(PendingFiles):
    """The project as the commands so far have left it. Nothing reaches the disk until `save`.

    Check a command's input before its first `edit` or `write`: a step that fails later than that
    is undone by repeating the whole batch.
    """

    def __init__(
        self,
        workspace: Workspace,
        scene: str | None,
        seen: dict[str, bytes | None],
        start: Source | None = None,
    ) -> None:
        super().__init__(workspace, seen, start)
        self.targets = FileResolver(self, scene)
        self.editors: dict[str, FileEditor] = {}
        self.notes: list[str] = []
        self.deadline: Deadline | None = None
        """The time that the running command has. A command that is being repeated has no limit."""
        self.taken_over: dict[str, int] = {}
        """The scenes whose graphs an earlier call left, with how many documents each had."""
        self.relinked: dict[str, bytes] = {}
        """The files that exchanges have rewritten whole, with the bytes that they had before."""
        self._usage: Usage | None = None
        self._changed_since_usage: set[str] = set()
        self._roughly_known: set[str] = set()
        self._part_uses: dict[str, PartUses | None] = {}
        """The file of the last removal, if no other has changed since, with its parts' uses."""
        self._widened: dict[str, tuple[Scene, int]] = {}
        """For `asset_usage`: the graph of each edited file, and how many edits it has taken in."""
        self._outdated: dict[str, set[str | None]] = {}
        """The prefabs that have changed since each loaded scene expanded its instances."""

    @cached_property
    def render_pipeline(self) -> str:
        return settings.render_pipeline(self)

    @cached_property
    def history(self) -> History:
        deadline = self.deadline or Deadline(_REPEAT_SECONDS)
        return History(Repository(self.workspace.root, deadline))

    def allow(self, breakage: Breakage, break_references: bool) -> None:
        """Refuse a change that breaks some uses, or name them if the caller accepts that."""
        if not break_references:
            breakage.require_none()
        elif text := breakage.text():
            self.note(f"References were broken: {text}")

    def note(self, text: str) -> None:
        """Add a sentence to the reply of the running command."""
        self.notes.append(text)

    # Reading

    def read(self, path: str) -> bytes | None:
        if path in self.edited:
            self.settle(path)
            return self.file(path).render()
        return super().read(path)

    def release(self, path: str) -> None:
        """Keep every file: a command may still hold its objects, and edit them."""

    def scene(self, path: str) -> Scene:
        self._take_over(path)
        if path in self._outdated:
            self._follow_prefabs(path)
        return super().scene(path)

    def file(self, path: str) -> UnityFile:
        self._take_over(path)
        return super().file(path)

    def edited_view(self) -> ProjectView:
        """The project as it would be after a save. Reading it cannot disturb the edits."""
        written = {self.location(path): data for path, data in self.flush().items()}
        return ProjectView(self.workspace, Overlay(self.source, written))

    @property
    def usage(self) -> Usage:
        """What uses what, after the edits so far. Ask it before a command's first `edit`."""
        self._changed_since_usage |= self._roughly_known
        self._roughly_known = set()
        return self._refreshed_usage()

    def _refreshed_usage(self) -> Usage:
        if self._usage is None:
            self._usage = Usage(self, self.deadline)
        elif self._changed_since_usage:
            self._usage.refresh(self._changed_since_usage)
        self._changed_since_usage = set()
        self._usage.deadline = self.deadline
        return self._usage

    @property
    def asset_usage(self) -> Usage:
        """As `usage`, but only for assets and their parts. It does not go over an edited scene."""
        put_off = set()
        for path in self._changed_since_usage & self._widened.keys():
            scene, count = self._widened[path]
            is_same = self.loaded_scenes.get(path) is scene
            known = self._usage.mentions.get(path) if self._usage and is_same else None
            if self._usage and known and not known.paths:  # A move must know each path.
                texts = texts_with_guids(scene, set(scene.edit_log[count:]))
                self._usage.widen(path, b"".join(text for _, text in texts))
                put_off.add(path)
        for path in self._changed_since_usage & self.editors.keys():
            scene = self.editors[path].scene
            self._widened[path] = scene, len(scene.edit_log)
        self._changed_since_usage -= put_off
        self._roughly_known |= put_off
        return self._refreshed_usage()

    def allow_removal(self, part: Object, break_references: bool) -> None:
        """As `allow`, for an object or a component that other files may use.

        From the second removal from a prefab on, one search serves for all of its parts.
        """
        path = part.scene.path
        if path in self._part_uses and is_inside_prefab(part):
            self._part_uses[path] = self._part_uses[path] or PartUses(self.asset_usage, part.scene)
        known = self._part_uses.get(path)
        self._part_uses = {path: known}
        breakage = part_breakage(lambda: known or self.asset_usage, part)
        self.allow(breakage, break_references)
        if known:
            known.note_removal(breakage.uses)

    def saved_users(self, path: str) -> list[str]:
        """The files on disk that name an asset."""
        return self._saved_usage.files_naming([self.guid(path) or ""])

    @cached_property
    def _saved_usage(self) -> Usage:
        return Usage(ProjectView(self.workspace, self.source.disk), self.deadline)

    # Editing documents

    def edit(self, scene: Scene) -> FileEditor:
        """The way to change a scene, a prefab or another text asset."""
        editor = self.editor_for(scene)
        self._note_edit(scene.path)
        return editor

    def _note_edit(self, path: str) -> None:
        if is_prefab(path):
            self._outdate_instances(path)
        self.edits += 1
        self.edited[path] = None
        self._changed_since_usage.add(path)
        if path not in self._part_uses:
            self._part_uses.clear()

    def editor_for(self, scene: Scene) -> FileEditor:
        """As `edit`, for preparing a change that may yet be refused."""
        path = scene.path
        if path not in self.edited:
            self.require_savable(path)
        if path not in self.editors:
            scene.file.require_sound()
            self.editors[path] = FileEditor(scene, self.version, self.random)
        return self.editors[path]

    def change_values(self, path: str, documents: Iterable[Document]) -> None:
        """Give documents other values that no link or name depends on. The graph stays."""
        self.require_savable(path)
        file, scene = self.file(path), self.loaded_scenes.get(path)
        editor = self.editors.get(path) or DocumentEditor(file)
        self._note_edit(path)
        for document in paced_work(documents):
            editor.put(document)
        for document in self.accept_edits(path):
            document.forget_fields()  # Its renamed keys must not be renamed again.
            if scene:
                _follow_values(scene, document.id)

    def settle(self, path: str) -> None:
        """Finish the edits of a file that its editor has put off."""
        if path in self.editors:
            self.editors[path].settle()

    def edit_settings(self, name: str) -> dict[str, Any]:
        scene = self.scene(f"ProjectSettings/{name}.asset")
        document = scene.file.first(name)
        if document is None:
            raise needs_editor(f"{scene.path} holds no {name}.")
        return self.edit(scene).edit(document)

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
        """Turn a file's edits into its bytes, to be saved. Returns the documents that had any."""
        self.settle(path)
        file = self.file(path)
        changed = [document for document in file.documents.values() if document.is_edited]
        spliced = None
        if path not in self.pending and self.taken_over.get(path) == len(file.documents):
            spliced = file.accept_few_edits(self.source.read(self.location(path)) or b"", changed)
        self.pending[path] = spliced or file.accept_edits()
        del self.edited[path]
        return changed

    def note_saved(self, digests: dict[str, bytes]) -> None:
        self.seen |= {self.location(path): saved for path, saved in digests.items()}
        self.pending.clear()

    def hand_over(self) -> None:
        """End the transaction, leaving its largest edited scene for the next if it is saved."""
        editors = list(self.editors.values())
        editor = max(editors, key=lambda candidate: len(candidate.scene.objects), default=None)
        self.editors = {}
        if editor is None or len(editor.scene.objects) < LARGE:
            return
        scenes = built_from(editor.scene)
        if all(
            self.loaded_scenes.get(path) is scene
            and is_wholly_read(scene)
            and path not in self._outdated
            and path not in self.edited
            and path not in self.pending
            for path, scene in scenes.items()
        ):
            digests = {path: self.seen.get(self.location(path)) for path in scenes}
            self.workspace.kept["scene"] = KeptScene(editor, scenes, digests)

    def _take_over(self, path: str) -> None:
        """Use the graph that an earlier call left, if `path` is part of it and it is current."""
        kept = None if path in self._files else self.workspace.kept.get("scene")
        if kept is None or path not in kept.scenes:
            return
        touched = (self._files, self.pending, self.source.origins)
        is_touched = any(paths.keys() & kept.scenes.keys() for paths in touched)
        # Taking it out of the workspace keeps it from a call in another thread.
        if is_touched or self.workspace.kept.pop("scene", None) is not kept:
            return
        if not kept.is_current(self):
            return
        for scene in kept.scenes.values():
            scene.view = self
            for instance in scene.instances.values():
                self.note_instance(scene, instance)
            self.loaded_scenes[scene.path] = scene
            self._files[scene.path] = scene.file
            self.seen.setdefault(self.location(scene.path), kept.digests[scene.path])
        kept.editor.resume(self.version, self.random)
        self.editors[kept.editor.scene.path] = kept.editor
        self.taken_over[kept.editor.scene.path] = len(kept.editor.documents)

    # Keeping the view in step

    def _invalidate(self, path: str) -> None:
        super()._invalidate(path)
        self._changed_since_usage.add(path)
        self._part_uses.clear()
        self.editors.pop(path, None)
        self.taken_over.pop(path, None)
        self.relinked.pop(path, None)
        self._outdated.pop(path, None)
        asset = path.removesuffix(".meta")
        if is_prefab(asset):
            self._outdate_instances(asset)

    def _outdate_instances(self, prefab: str) -> None:
        """Give up on what was built from a prefab that is changing, or that lacked one.

        Other prefabs are read anew. A scene only expands those instances again, when it is needed.
        """
        changing: list[str | None] = [prefab, None]
        for source in changing:
            for path in set(self.loaded_users(source)) - {prefab}:
                self.settle(path)
                self.taken_over.pop(path, None)
                if is_prefab(path):
                    self._forget_graph(path)
                    changing.append(path)
                else:
                    self._outdated.setdefault(path, set()).add(source)

    def _follow_prefabs(self, path: str) -> None:
        scene, sources = self.loaded_scenes[path], self._outdated.pop(path)
        instances = [found for source in sources for found in self.loaded_instances(source, path)]
        self.settle(path)
        editor = self.editors.get(path)
        self._forget_graph(path)  # It stays forgotten if a prefab is refused, or the time is up.
        if not scene.problems and expand_again(scene, editor, instances):
            self.loaded_scenes[path] = scene
            if editor:
                self.editors[path] = editor

    def _forget_graph(self, path: str) -> None:
        self.editors.pop(path, None)
        del self.loaded_scenes[path]


def _follow_values(scene: Scene, id: int) -> None:
    """Let a graph take in the new values of one of its documents."""
    scene.edit_log.append(id)
    if instance := scene.instances.get(id):
        targets = set(instance.overrides)
        index_overrides(instance)
        for target in targets:
            if thing := scene.objects.get(instance.id_of(target)):
                thing.forget_fields()
