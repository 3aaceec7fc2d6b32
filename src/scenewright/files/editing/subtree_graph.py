"""Builds some subtrees of a scene's graph anew, at a cost that does not grow with the scene."""

from collections.abc import Collection, Iterable
from itertools import chain

from scenewright.files.editing.file_editor import FileEditor
from scenewright.files.editing.hierarchy import documents_of, index_names
from scenewright.project.model.graph import GameObject, Instance, Scene, salt_of
from scenewright.project.model.prefabs import add_objects
from scenewright.unity_yaml.document import Document


class Subtrees:
    """Subtrees that have been taken out of their graph. Each root keeps its place until `rebuild`.

    None of them may lie in another.
    """

    def __init__(
        self, scene: Scene, editor: FileEditor | None, roots: Iterable[GameObject]
    ) -> None:
        self.scene = scene
        self._editor = editor
        self.ids = {root: set(documents_of(root)) for root in roots}
        """The documents that each is to be built from."""
        nodes = {node for root in self.ids for node in root.walk()}
        _forget_names(scene, nodes)
        for node in nodes:
            for thing in (node, *node.components):
                scene.objects.pop(thing.id, None)
        for ids in self.ids.values():
            for id in ids:
                if editor:
                    editor.forget_stub(id)
                scene.aliases.pop(id, None)
                scene.instances.pop(id, None)
        scene.hidden = {id: node for id, node in scene.hidden.items() if node not in nodes}

    def documents(self, root: GameObject) -> list[Document]:
        """Those of one subtree, in the order in which the file would be read."""
        present = self.scene.file.documents
        documents = [present[id] for id in sorted(self.ids[root]) if id in present]
        if not (self._editor and self._editor.is_in_order):
            documents.sort(key=lambda document: (not document.text, document.line))
        return documents

    def rebuild(self) -> bool:
        """Returns whether each subtree has found its place again."""
        families = {root.parent: root.siblings for root in self.ids}
        orders = {parent: list(siblings) for parent, siblings in families.items()}
        documents = {root: self.documents(root) for root in self.ids}
        everything = list(chain.from_iterable(documents.values()))
        add_objects(self.scene, everything)
        if self._editor:
            self._editor.note_stubs(everything)
        new = {}
        for old in self.ids:
            if root := self._top(documents[old], old.parent):
                new[old] = root
        for parent, order in orders.items():
            families[parent][:] = map(new.get, order, order)
        for root in new.values():
            index_names(root)
        return len(new) == len(self.ids)

    def _top(self, documents: list[Document], parent: GameObject | None) -> GameObject | None:
        scene = self.scene
        for document in documents:
            instance = scene.instances.get(document.id)
            node = instance.root if instance else scene.objects.get(document.id)
            if isinstance(node, GameObject) and node.parent is parent:
                return node
        return None


def expand_again(scene: Scene, editor: FileEditor | None, instances: Collection[Instance]) -> bool:
    """Make instances follow their changed prefabs. If that fails, the graph is of no more use."""
    roots = dict.fromkeys(instance.root for instance in instances if instance.root)
    outermost = [root for root in roots if not any(map(roots.__contains__, _above(root)))]
    stubs = [id for instance in instances for id in instance.stubs]
    before = _meanings(scene, stubs)
    is_placed = Subtrees(scene, editor, outermost).rebuild()
    # The rest of the file points at the stubs, and ids that clash go by the order of the reading.
    ids = [instance.document.id for instance in instances]
    return (
        is_placed
        and not scene.problems
        and _meanings(scene, stubs) == before
        and all(scene.instances[id].salt == salt_of(id, in_prefab=False) for id in ids)
    )


def _above(node: GameObject) -> Iterable[GameObject]:
    return node.parent.lineage() if node.parent else ()


def _meanings(scene: Scene, stubs: list[int]) -> list[tuple[int | None, bool]]:
    return [(scene.aliases.get(id), id in scene.hidden) for id in stubs]


def _forget_names(scene: Scene, nodes: set[GameObject]) -> None:
    renamed = set()
    for node in nodes:
        if node in scene.by_name.get(node.name, ()):
            del scene.by_name[node.name][node]
        else:  # Its prefab has given it another name since.
            renamed.add(node)
    for namesakes in scene.by_name.values() if renamed else ():
        for node in [node for node in namesakes if node in renamed]:
            del namesakes[node]
