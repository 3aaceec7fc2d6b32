"""Changes to many documents and files, which are all gathered before any is made."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from scenewright.core.errors import Failed
from scenewright.core.pace import paced_work
from scenewright.files.editing.document_editor import DocumentEditor
from scenewright.files.editing.subtree_graph import Subtrees
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.graph import GameObject
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml import scan
from scenewright.unity_yaml.document import (
    Document,
    Documents,
    UnityFile,
    clone,
    parse_meta,
    patched_meta,
)
from scenewright.unity_yaml.fields import Keys
from scenewright.unity_yaml.writer import RenamedKey, Reworded


class ValueEdit(NamedTuple):
    """A new value for the one at `keys`, or with `is_key` a new name for the last of the keys."""

    keys: Keys
    value: Any
    is_key: bool = False


class Exchange:
    """The documents that one file gains, loses and gets back changed."""

    def __init__(self, file: UnityFile) -> None:
        self.file = file
        self.documents: Documents = {}
        """What is added, or takes the place of the document of its id."""
        self.removed: dict[int, int] = {}
        """The documents that go, each with the id that references to it get."""
        self.renumbered: dict[int, int] = {}
        """New ids for documents that stay. All else here goes by the present ones."""
        self.relisted: dict[int, int] = {}
        """New entries for the scene's list of roots, where other references stay as they are."""
        self.relinks = False
        """Whether `replace` was used, so that the file's links are checked before the save."""

    def edit(self, document: Document) -> dict[str, Any]:
        """A copy of a document's values, to change."""
        if document.id not in self.documents:
            self.put(document)
        return self.documents[document.id].fields

    def put(self, document: Document) -> None:
        self.documents[document.id] = document.copy()

    def replace(self, old: Collection[int], new: Documents, moved: Mapping[int, int] = {}) -> None:
        """Exchange some documents for others. A reference follows `moved`, or becomes null."""
        self.relinks = True
        for id, document in paced_work(new.items()):
            if id in self.file.documents and id not in old:
                message = (
                    f"{self.file.path} was not changed, because it would use the id {id} twice."
                )
                raise Failed(message, fix="Make this change in the Editor.", code="unsafe_edit")
            self.put(document)
        self.removed |= {id: moved.get(id, 0) for id in old if id not in new}

    def apply_to(self, editor: DocumentEditor, listing: Document | None) -> None:
        for id in self.removed:
            editor.remove_document(id)
        for document in paced_work(self.documents.values()):
            editor.put(document)
        for old, new in self.relisted.items():
            if listing and (index := editor.remove_child(listing, "m_Roots", old)) is not None:
                editor.add_child(listing, "m_Roots", new, index)
        if self.renumbered:
            editor.renumber(self.renumbered)
        editor.repoint(self.removed | self.renumbered)
        editor.settle()


class ChangeSet:
    """What one refactor or prefab operation does to a project. Nothing changes until `apply`."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._exchanges: dict[str, Exchange] = {}
        self._subtrees: dict[str, GameObject] = {}
        self._edits: dict[tuple[str, int], list[ValueEdit]] = {}
        self._meta_edits: dict[str, list[ValueEdit]] = {}
        self._contents: dict[str, bytes] = {}

    def edit(self, document: Document, *edits: ValueEdit) -> None:
        """Change single values or keys. Every other byte stays."""
        if edits:
            self._edits.setdefault((document.path, document.id), []).extend(edits)

    def edit_meta(self, path: str, edit: ValueEdit) -> None:
        self._meta_edits.setdefault(path, []).append(edit)

    def write(self, path: str, data: bytes) -> None:
        """Make a file or replace its bytes. The caller sees to its folder and its `.meta`."""
        self._contents[path] = data

    def exchange(self, path: str) -> Exchange:
        """The way to change whole documents of a file. Ask for it before reading them."""
        if path not in self._exchanges:
            self._transaction.settle(path)
            self._exchanges[path] = Exchange(self._transaction.file(path))
        return self._exchanges[path]

    def exchange_below(self, root: GameObject) -> Exchange:
        """As `exchange`, for one subtree, at a cost that does not grow with the scene.

        A prefab is read anew all the same, as other graphs are built from it. So is a scene with
        broken links, whose graph does not show every link, and one whose order may change then.
        """
        scene, editor = root.scene, self._transaction.editor_for(root.scene)
        if editor.is_in_order and not (scene.is_prefab or scene.problems):
            self._subtrees[scene.path] = root
        return self.exchange(scene.path)

    def apply(self) -> None:
        transaction = self._transaction
        transaction.edits += 1
        only_values = {path for path, _ in self._edits} - self._exchanges.keys()
        for (path, id), edits in paced_work(self._edits.items()):
            exchange = self.exchange(path)
            _change(exchange.edit(exchange.file.documents[id]), edits)
        for path, edits in self._meta_edits.items():
            data = transaction.read(path) or b""
            values = parse_meta(path, data)
            _change(values, edits)
            self.write(path, patched_meta(path, data, values))
        subtrees = []
        relinked = {}
        for path, exchange in self._exchanges.items():
            if root := self._subtrees.get(path):
                editor = transaction.edit(root.scene)
                subtree = Subtrees(root.scene, editor, [root])
                exchange.apply_to(editor, editor.listing)
                subtree.ids[root].update(exchange.documents)
                subtrees.append((subtree, root))
            elif path in only_values:
                transaction.change_values(path, exchange.documents.values())
            elif exchange.documents or exchange.removed or exchange.renumbered:
                if exchange.relinks or exchange.renumbered:
                    relinked[path] = transaction.relinked.get(path) or exchange.file.render()
                exchange.apply_to(DocumentEditor(exchange.file), exchange.file.first("SceneRoots"))
                self.write(path, exchange.file.render())
        for path, data in self._contents.items():
            transaction.write(path, data)
        transaction.relinked |= relinked
        for subtree, root in subtrees:
            self._rebuild(subtree, subtree.documents(root))

    def _rebuild(self, subtree: Subtrees, documents: list[Document]) -> None:
        transaction, path = self._transaction, subtree.scene.path
        is_placed = subtree.rebuild()
        present = subtree.scene.file.documents
        is_dangling = any(scan.missing_ids(document, present) for document in documents)
        if is_dangling or not is_placed or transaction.scene(path).problems:
            # These faults came with the prefab. The check of edits would blame them on this step.
            transaction.write(path, transaction.read(path) or b"")


def _change(values: dict[str, Any], edits: Iterable[ValueEdit]) -> None:
    # Keys change last, and the deepest first, so that the keys of the other edits still hold.
    for edit in sorted(edits, key=lambda edit: (edit.is_key, -len(edit.keys))):
        container, key = f.lookup(values, edit.keys[:-1]), edit.keys[-1]
        if edit.is_key:
            renamed = {key: RenamedKey(edit.value, str(key))}
            entries = [(renamed.get(name, name), value) for name, value in container.items()]
            container.clear()
            container.update(entries)
        elif isinstance(edit.value, str):
            container[key] = Reworded(edit.value)
        else:
            container[key] = clone(edit.value)
