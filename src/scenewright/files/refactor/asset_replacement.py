"""Replacing one asset with another in every file that uses it."""

from functools import partial

from scenewright.core.errors import Refused
from scenewright.core.pace import paced_work
from scenewright.core.text import counted, some
from scenewright.files.editing.changes import ChangeSet, ValueEdit
from scenewright.files.editing.transaction import Transaction
from scenewright.files.refactor import repointing
from scenewright.files.refactor.counterparts import counterparts, is_whole
from scenewright.files.refactor.scope import RefactorScope
from scenewright.project.model.assets import Asset
from scenewright.project.usage.guid_holders import GuidHolders
from scenewright.project.usage.place import Place
from scenewright.unity.file_kinds import is_binary, is_unity_text
from scenewright.unity_yaml.fields import FileRef


class AssetReplacement:
    """The changes to the files, which are made only if every use has a counterpart."""

    def __init__(
        self, transaction: Transaction, scope: RefactorScope, old: Asset, new: Asset
    ) -> None:
        self._transaction = transaction
        self._scope = scope
        self._old = old
        self._new = new
        self._pairs = counterparts(transaction, old, new)
        self._is_whole = old.path is None or is_whole(transaction, old)
        self._changes = ChangeSet(transaction)
        self._visited: list[str] = []
        self._unpaired: list[str] = []
        self.places: list[Place] = []
        self.left: list[str] = []

    def visit(self, path: str) -> None:
        data = self._transaction.read(path) or b""
        self._visited.append(path)
        if is_binary(data):
            self._unpaired.append(f"{path} (a binary file)")
        elif is_unity_text(data):
            self._in_objects(path)
        else:
            self._in_text(path, data)

    def _follow(self, target: FileRef, where: str) -> FileRef:
        if self._is_whole and target.id not in self._pairs:
            self._unpaired.append(where)
        return self._pairs.get(target.id, target)

    def _in_text(self, path: str, data: bytes) -> None:
        follow = partial(self._follow, where=path)
        data, lines = repointing.repointed_text(data, self._old.ref.guid, follow)
        self.places += [Place(path, line) for line in lines]
        if lines and self._old.path and self._new.path:
            data = repointing.with_url_path(data, self._old.path, self._new.path)
        if lines:
            self._changes.write(path, data)

    def _in_objects(self, path: str) -> None:
        scene, guid = self._scope.scene(path), self._old.ref.guid
        for document in paced_work(scene.index(GuidHolders).documents_with([guid])):
            for keys, target in repointing.asset_references(document, [guid]):
                place = repointing.place_of(scene, document, keys)
                if (new := self._follow(target, place.where)) != target:
                    self._changes.edit(document, ValueEdit(keys, new.written()))
                    self.places.append(place)
            if self._is_whole:
                for keys in repointing.addressable_references(document, guid):
                    self._changes.edit(document, ValueEdit(keys, self._new.ref.guid))
                    self.places.append(repointing.place_of(scene, document, keys))

    def save(self) -> None:
        if self._unpaired:
            raise Refused(
                f"Nothing was changed. {self._new.path} has no counterpart that the files show "
                f"for {counted(len(self._unpaired), 'use')}: {some(self._unpaired, 10)}.",
                fix="Replace those parts first, named as PATH:NAME, or leave them out with `path`.",
                code="no_counterpart",
            )
        self._changes.apply()
        for path in self._visited:
            if self._is_whole and self._old.ref.guid.encode() in (
                self._transaction.read(path) or b""
            ):
                self.left.append(path)
        self.left.sort()
