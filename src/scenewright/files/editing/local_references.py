"""Which documents of a file point at which, so that a delete need not search the file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from scenewright.files.text import fields as f
from scenewright.files.text.document import Document

_FILE_ID = re.compile(r"fileID: *(-?[1-9]\d*)")
_HIERARCHY = ("m_Children", "m_Roots", "m_Component", "m_Father", "m_GameObject")


class LocalReferences:
    """An index that is built when first asked. It may name a document that no longer points."""

    def __init__(self, documents: dict[int, Document]) -> None:
        self._documents = documents
        self._users: defaultdict[int, list[int]] | None = None
        self._changed: set[int] = set()

    def note_change(self, id: int) -> None:
        self._changed.add(id)

    def note_saved(self, documents: Iterable[Document]) -> None:
        """Index documents by their text."""
        if self._users is not None:
            for document in documents:
                for id in ids_in_text(document):
                    self._users[id].append(document.id)

    def users(self, ids: Iterable[int]) -> list[Document]:
        """The documents that may point at these ids, but for hierarchy links not yet saved."""
        if self._users is None:
            self._users = defaultdict(list)
            self.note_saved(self._documents.values())
        for changed in self._changed & self._documents.keys():
            for _, written in field_references(self._documents[changed].fields):
                self._users[f.ref(written).id].append(changed)
        self._changed.clear()
        found = {user for id in ids for user in self._users.get(id, ())}
        return [self._documents[id] for id in sorted(found) if id in self._documents]


def ids_in_text(document: Document) -> set[int]:
    """Every fileID in a document's saved text, those in other files too."""
    return set(map(int, _FILE_ID.findall(document.text)))


def local_ids(document: Document) -> set[int]:
    """The fileIDs that a document points at in its own file."""
    targets = (f.ref(each) for _, each in f.references(document.fields))
    return {target.id for target in targets if not target.guid}


def field_references(values: dict[str, Any]) -> Iterator[tuple[f.Keys, Any]]:
    """The references to objects of the same file, without those that make up the hierarchy."""
    fields = {key: value for key, value in values.items() if key not in _HIERARCHY}
    for keys, written in f.references(fields):
        target = f.ref(written)
        if target.id and not target.guid:
            yield keys, written
