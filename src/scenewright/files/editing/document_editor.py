"""Adds, changes and removes the documents of one file, and keeps its references whole."""

from collections.abc import Mapping
from typing import Any

from scenewright.files.editing.local_references import LocalReferences
from scenewright.unity.file_kinds import is_prefab
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml import scan
from scenewright.unity_yaml.document import Document, UnityFile
from scenewright.unity_yaml.fields import FileRef, Keys
from scenewright.unity_yaml.instances import derived_id, instance_id, stub_source


class DocumentEditor:
    """The steps that every change to a file is made of. It knows nothing of the file's graph."""

    def __init__(self, file: UnityFile) -> None:
        self.file = file
        self.documents = file.documents
        self.references = LocalReferences(file.documents)
        self._removed: set[int] = set()
        self._released: set[int] = set()

    def edit(self, document: Document) -> dict[str, Any]:
        """A document's values, to change. A list of children changes through `add_child`."""
        self.references.note_change(document)
        return document.edit()

    def put(self, new: Document) -> Document:
        """Add a document. Where it replaces its like, the lines that are the same stay."""
        old = self.documents.get(new.id)
        if new.stripped and not (old and old.stripped):
            self._released.add(new.id)
        if old:
            self.release(old.fields)
        if old is None or (old.class_id, old.stripped) != (new.class_id, new.stripped):
            new.path = self.file.path
            self.documents[new.id] = new
        elif old.fields != new.fields:
            old.replace_fields(new.fields)
        self.references.note_new(self.documents[new.id])
        return self.documents[new.id]

    def remove_document(self, id: int) -> None:
        """Take a document out. `clear_references` makes the references to it null."""
        self.release(self.documents.pop(id).fields)
        self._removed.add(id)

    def renumber(self, ids: Mapping[int, int]) -> None:
        """Give documents other ids. They keep their place, and `repoint` must follow."""
        documents = list(self.documents.values())
        self.documents.clear()
        for document in documents:
            if document.id in ids:
                document.renumber(ids[document.id])
            self.documents[document.id] = document
        self.references = LocalReferences(self.documents)
        self._released = {ids.get(id, id) for id in self._released}

    def add_child(self, holder: Document, key: str, id: int, index: int | None = None) -> None:
        """List a transform or an instance in `m_Children` or `m_Roots`, by default as the last."""
        values = self.edit(holder)
        entries = values[key] = f.items(values.get(key))
        entries.insert(len(entries) if index is None else index, FileRef(id).written())
        self.references.note_link(holder, id)

    def remove_child(self, holder: Document, key: str, id: int) -> int | None:
        """Undo `add_child`. Returns the place that the child had, if it was listed."""
        try:
            index = f.items(holder.fields.get(key)).index(FileRef(id).written())
        except ValueError:
            return None
        del self.edit(holder)[key][index]
        self.references.forget_link(holder, id)
        self._released.add(id)
        return index

    def release(self, values: Any) -> None:
        """Note references that are going away, so that stubs which nothing needs can go too."""
        self._released.update(scan.local_ids_among(values))

    def repoint(self, ids: Mapping[int, int]) -> list[tuple[Document, Keys]]:
        """Change the file's references to these ids, and say where they are. 0 makes one null."""
        found = list(self.references.to(ids)) if ids else []
        for document, keys, id in found:
            scan.point(f.lookup(self.edit(document), keys), FileRef(ids[id]))
            self.references.note_link(document, ids[id])
        return [(document, keys) for document, keys, _ in found]

    def clear_references(self) -> list[tuple[Document, Keys]]:
        """Make the references to the documents that were removed null, and say where they are."""
        gone = [id for id in self._removed if id not in self.documents]
        self._removed = set()
        return self.repoint(dict.fromkeys(gone, 0))

    def settle(self) -> None:
        """Finish what single steps put off: clear references, and drop the stubs left unused."""
        self.clear_references()
        unused = {id for id in self._released if self._is_spare_stub(id)}
        if unused:
            for _, _, id in self.references.to(set(unused)):
                unused.discard(id)
                if not unused:
                    break
        for id in unused:
            self.remove_document(id)
        self._removed = set()
        self._released = set()

    def _is_spare_stub(self, id: int) -> bool:
        """Whether this is a stub that only its own file needs."""
        document = self.documents.get(id)
        if document is None or not document.stripped:
            return False
        if not is_prefab(self.file.path):
            return True
        # Other files may know the object by its stub's id, and can only work out the derived one.
        return id == derived_id(stub_source(document).id, instance_id(document))
