"""The files that a refactor covers. It refuses rather than pass over one that it cannot read."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any

from scenewright.core.errors import Refused
from scenewright.core.text import counted, some
from scenewright.core.unread import Reason, Unread, how_to_read
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.graph import MONO_BEHAVIOUR, Instance, Scene
from scenewright.project.store.asset_paths import require_sound_meta
from scenewright.project.usage import file_references as ln
from scenewright.project.usage.place import Place
from scenewright.project.usage.scope import files_holding, folder_or_file, is_under
from scenewright.project.usage.usage import Usage
from scenewright.unity.file_kinds import (
    TEXT_ASSETS,
    FileKind,
    is_meta,
    is_script,
    kind_of,
)
from scenewright.unity_yaml.document import UnityFile

PathOption = Annotated[str | None, "Change only this asset or folder."]

_ANY_ASSET = (*TEXT_ASSETS, ".meta")
LISTED_PLACES = 50


class RefactorScope:
    """The part of a project that one refactor may change."""

    def __init__(
        self, transaction: Transaction, path: str | None, holders: tuple[str, ...] = _ANY_ASSET
    ) -> None:
        """`holders` are the suffixes of the files that can hold a use."""
        self._transaction = transaction
        self._holders = holders
        self._top = folder_or_file(transaction, path)
        self._sought: set[str] = set()
        # Uses are found and changed in the text, which must hold the edits of earlier steps.
        for edited in list(transaction.edited):
            transaction.accept_edits(edited)

    def __contains__(self, path: str) -> bool:
        return is_under(path, self._top)

    @cached_property
    def usage(self) -> Usage:
        """The finder of uses. Asking for it refuses if an opaque file could hold a use."""
        usage = self._transaction.usage
        self._require_none_inside([*usage.unread_holders(), *usage.opaque(is_meta)])
        return usage

    def _require_none_inside(self, unread: Iterable[Unread]) -> None:
        inside = set()
        for file in unread:
            is_folder = self._transaction.is_folder(file.path)
            is_holder = file.path in self and (
                is_folder or file.path.lower().endswith(self._holders)
            )
            if is_holder or (is_folder and is_under(self._top, file.path)):
                inside.add(file)
        if inside:
            raise _refusal(sorted(inside))

    def require_read(self, scripts: Sequence[Unread]) -> None:
        """Refuse if there are unread scripts that could change the result."""
        if scripts:
            raise _refusal(scripts)

    def naming(self, guids: Collection[str]) -> list[str]:
        """The files of the scope that hold one of these GUIDs."""
        self._sought.update(guids)
        assets = list(filter(None, map(self._transaction.guids.path, guids)))
        self._require_none_inside(self.usage.unread_users(assets))
        return [path for path in self.usage.files_naming(guids) if path in self]

    def holding(self, text: str) -> list[str]:
        """The text assets of the scope that may hold a text."""
        self._sought.add(text)
        paths = []
        for path in ln.text_assets(self._transaction):
            if path in self and path.lower().endswith(self._holders) and self._has_objects(path):
                paths.append(path)
        return files_holding(self._transaction, self.usage.in_time(paths, "Searching"), text)

    def scene(self, path: str) -> Scene:
        """A file's objects. Refuses if it cannot be read, or a prefab that may hide a use."""
        scenes = self.scenes([path])
        return scenes[0] if scenes else self._transaction.scene(path)

    def scene_if_needed(self, path: str) -> Scene | None:
        """As `scene`, but None for a file outside the scope that cannot be read."""
        return next(iter(self.scenes([path])), None)

    def scenes(self, paths: Iterable[str]) -> list[Scene]:
        """The `scene_if_needed` of each file."""
        answer = self.usage.each_file(filter(self._has_objects, paths), lambda scene: [scene])
        unread = [file for file in answer.unread if file.path in self]
        for scene in answer.found:
            if scene.path in self:
                unread += self._unread_prefabs(scene)
        if unread:
            raise _refusal(unread)
        return answer.found

    def files(self, paths: Iterable[str]) -> Iterator[UnityFile]:
        """The documents of each file of the scope. Refuses if one cannot be read."""
        for path in self.usage.in_time(list(paths), "Reading the files"):
            try:
                yield self._transaction.file(path)
            except Refused as error:
                raise _refusal([Unread.from_error(path, error)]) from None

    def _unread_prefabs(self, scene: Scene) -> Iterator[Unread]:
        """An instance of a model or of a lost prefab hides no use that could be saved."""
        for instance in scene.instances.values():
            source = instance.source_path or ""
            if instance.unexpanded == "not_found":
                # A prefab only seems lost while its `.meta` is in conflict.
                for meta, mentions in self.usage.mentions.items():
                    is_claimed = instance.source.guid in mentions.rival_guids
                    if is_claimed and self._may_hide_use(scene, instance, meta):
                        require_sound_meta(self._transaction, meta.removesuffix(".meta"))
            elif instance.unexpanded not in (None, "model"):
                unread = self.usage.unread.get(source) or Unread(source, Reason.MALFORMED)
                if unread.reason is not Reason.CONFLICTED or self._may_hide_use(
                    scene, instance, source
                ):
                    yield unread

    def _may_hide_use(self, scene: Scene, instance: Instance, conflicted: str) -> bool:
        """Whether the bytes tie an instance of a prefab in conflict to what is looked for."""
        view = self._transaction
        prefab = view.guids.asset_of(conflicted)
        if not self._sought or any(text in instance.document.text for text in self._sought):
            return True
        for stub in scene.file.documents.values():
            is_script_part = stub.stripped and stub.class_id == MONO_BEHAVIOUR
            if is_script_part and scene.hidden.get(stub.id) is instance.root:
                return True  # A listener may call it.
        prefabs = {prefab, *self.usage.nesting.sources_of([prefab])}
        return bool(files_holding(view, prefabs, *self._sought))

    def _has_objects(self, path: str) -> bool:
        """Terrain and baked data are binary in every project, and some settings are JSON."""
        mentions = self.usage.mentions.get(path)
        if kind_of(path) is not FileKind.ASSET or (mentions and mentions.kinds):
            return True
        guids = mentions.guids.split() if mentions else []
        return any(is_script(self._transaction.guids.path(guid) or "") for guid in guids)

    def result(self, places: Sequence[Place], **more: Any) -> dict[str, Any]:
        """What a refactor answers: how much it changed, and the first places."""
        result = {
            "changed": len(places),
            "files": len({place.file for place in places}),
            "places": [place.where for place in places[:LISTED_PLACES]],
        }
        if len(places) > LISTED_PLACES:
            result["placesNotListed"] = len(places) - LISTED_PLACES
        return result | {key: value for key, value in more.items() if value}


def _refusal(unread: Sequence[Unread]) -> Refused:
    files = list(dict.fromkeys(unread))
    return Refused(
        f"Nothing was changed. {counted(len(files), 'file')} might hold a use: {some(files, 3)}.",
        fix=f"{how_to_read(unread)} Or leave such files out with `path`.",
        code="unreadable_file",
    )
