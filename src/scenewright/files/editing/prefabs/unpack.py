"""Cutting an instance's link to its prefab."""

from scenewright.core.pace import paced_work
from scenewright.files.editing.changes import ChangeSet
from scenewright.files.editing.hierarchy import transform_of
from scenewright.files.editing.prefabs.flatten import Flattening
from scenewright.files.editing.prefabs.models import ModelParts, untraced_part
from scenewright.files.editing.prefabs.sibling_order import ORDER, write_order
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.graph import GameObject
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Documents
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.instances import parent_keys
from scenewright.unity_yaml.scan import point


def unpack(transaction: Transaction, root: GameObject, *, completely: bool) -> GameObject:
    """Returns the root in the new graph. Instances that were added to this one stay as they are."""
    parts = ModelParts(transaction)
    inherited = [node.instance is root.instance for node in root.walk()]
    roots = [root]
    while roots:
        root = _unpack_once(transaction, root, roots, parts)
        nodes = zip(root.walk(), inherited, strict=True)
        nested = [node for node, is_inherited in nodes if is_inherited and _is_root(node)]
        roots = _outermost(nested) if completely else []
    return root


def _is_root(node: GameObject) -> bool:
    return node.instance is not None and node.instance.root is node


def _outermost(nodes: list[GameObject]) -> list[GameObject]:
    chosen = set(nodes)
    return [node for node in nodes if not node.parent or chosen.isdisjoint(node.parent.lineage())]


def _unpack_once(
    transaction: Transaction, top: GameObject, roots: list[GameObject], parts: ModelParts
) -> GameObject:
    """Take one level off instances, none of which lies below another. Returns the new `top`."""
    scene = top.scene
    editor = transaction.editor_for(scene)
    editor.require_modern()
    changes = ChangeSet(transaction)
    exchange = changes.exchange_below(top)
    former: Documents = {}
    documents: Documents = {}
    moved = {}
    for root in paced_work(roots):
        assert root.instance
        flat = Flattening(root, parts, numbered=editor.numbers_siblings)
        if flat.untraced or flat.untraced_stubs:
            raise untraced_part(root.instance.source_path or "", "overrides or refers to")
        moved[root.instance.document.id] = _place(flat, root, numbered=editor.numbers_siblings)
        former |= flat.former
        documents |= flat.documents
    if not scene.is_prefab:
        # An object takes the id that callers know it by, in place of its stub's.
        ids = {}
        for id, document in documents.items():
            if id in scene.aliases and not document.stripped:
                ids[id] = scene.aliases[id]
        moved = {id: ids.get(new, new) for id, new in moved.items()} | ids
        for id, new_id in ids.items():
            documents[new_id] = documents.pop(id).copy(new_id)
    exchange.replace(former, documents, moved)
    changes.apply()
    id = moved[top.instance.document.id] if top.instance else top.id
    found = transaction.scene(scene.path).node_with(id)
    assert found
    return found


def _place(flat: Flattening, root: GameObject, *, numbered: bool) -> int:
    """Put the root where its instance was. Returns the id that a scene's list of roots takes."""
    holder = flat.place_of(root)
    point(f.lookup(holder.fields, parent_keys(holder)), FileRef(root.parent_id))
    if numbered:
        listed = transform_of(root).overrides.get(ORDER)
        order = listed.text if listed and listed.text else str(root.siblings.index(root))
        write_order(holder, root, order, replace=True)
    return holder.id
