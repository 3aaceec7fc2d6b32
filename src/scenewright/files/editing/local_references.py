"""Which documents of a file point at which, so that a change need not search the whole file."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml import scan
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.fields import Keys

_WORTH_SEARCHING = 40
_CHILD_LISTS = {"Transform": "m_Children", "RectTransform": "m_Children", "SceneRoots": "m_Roots"}


class LocalReferences:
    """Searches the text for the first few ids, and then builds an index.

    A list of children can be very long, so it is not read again when its document changes.
    `note_link` and `forget_link` follow it.
    """

    def __init__(self, documents: dict[int, Document]) -> None:
        self._documents = documents
        self._users: defaultdict[int, set[int]] = defaultdict(set)
        self._changed: set[int] = set()
        self._asked = 0
        self._is_indexed = False
        for document in documents.values():
            if document.is_edited:
                self.note_new(document)

    def note_new(self, document: Document) -> None:
        for entry in f.items(document.fields.get(_CHILD_LISTS.get(document.kind, ""))):
            self.note_link(document, f.ref(entry).id)
        self.note_change(document)

    def note_change(self, document: Document) -> None:
        self._changed.add(document.id)

    def note_link(self, holder: Document, child: int) -> None:
        self._users[child].add(holder.id)

    def forget_link(self, holder: Document, child: int) -> None:
        self._users[child].discard(holder.id)
        self.note_change(holder)

    def to(self, ids: Collection[int]) -> Iterator[tuple[Document, Keys, int]]:
        """Each reference to one of these ids: its document, its keys and its target."""
        self._catch_up(ids)
        users: set[int] = set()
        for id in ids:
            users.update(self._users.get(id, ()))
        words = {str(id) for id in ids}
        for user in sorted(self._documents.keys() & users):
            document = self._documents[user]
            fields = _outside_child_list(document)
            found = []
            if not scan.local_ids_among(fields).isdisjoint(ids):
                found = [(keys, id) for keys, id in scan.local_references(fields) if id in ids]
            key = _CHILD_LISTS.get(document.kind, "")
            for index, entry in enumerate(f.items(document.fields.get(key))):
                if isinstance(entry, dict) and entry.get("fileID") in words:
                    found.append(((key, index), f.ref(entry).id))
            for keys, id in found:
                yield document, keys, id

    def _catch_up(self, ids: Collection[int]) -> None:
        for user in self._documents.keys() & self._changed:
            for id in scan.local_ids_among(_outside_child_list(self._documents[user])):
                self._users[id].add(user)
        self._changed.clear()
        if self._is_indexed:
            return
        self._asked += len(ids)
        if self._asked <= _WORTH_SEARCHING:
            for id in ids:
                word = str(id)
                holders = [key for key, user in self._documents.items() if word in user.text]
                self._users[id].update(holders)
            return
        self._is_indexed = True
        for user, document in self._documents.items():
            for id in scan.local_ids(document):
                self._users[id].add(user)


def _outside_child_list(document: Document) -> dict[str, Any]:
    fields = dict(document.fields)
    fields.pop(_CHILD_LISTS.get(document.kind, ""), None)
    return fields
