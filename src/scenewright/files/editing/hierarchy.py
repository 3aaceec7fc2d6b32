"""Adds, copies and moves GameObjects and components, keeping every link in both directions."""

from bisect import bisect
from typing import Any

from scenewright.core.errors import Refused
from scenewright.files.editing.file_editor import FileEditor, needs_editor, null
from scenewright.files.editing.instances import PrefabRoot, new_instance
from scenewright.project.model.graph import (
    PREFAB_INSTANCE,
    SCENE_ROOTS,
    Component,
    GameObject,
    Object,
    node_of,
)
from scenewright.project.model.prefabs import add_objects, adopt, attach, expand_instance
from scenewright.project.types.builtin import defaults
from scenewright.recipes.overrides import keeps_prefabs_order
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml import scan
from scenewright.unity_yaml.document import Document, Documents
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.instances import (
    ADDED_COMPONENTS,
    ADDED_KEY,
    ADDED_OBJECTS,
    HOLDER_KEY,
    Addition,
    derived_id,
    instance_id,
    parent_keys,
    places_naming,
    stub_source,
)
from scenewright.unity_yaml.writer import Text

Part = tuple[str, dict[str, Any]]
"""A component's class, and the values that differ from its defaults."""

ROOTS_ID = (1 << 63) - 1
_ADDS_ANYWHERE = (2021,)


def create(
    editor: FileEditor, name: str, parent: GameObject | None, parts: list[Part]
) -> GameObject:
    """Make a GameObject. It gets a Transform, unless the first part is a RectTransform."""
    editor.require_modern()
    if not parts or parts[0][0] != "RectTransform":
        parts = [("Transform", {}), *parts]
    own_id, *ids = editor.new_ids(len(parts) + 1)
    class_id, values = defaults("GameObject", editor.version, common_fields())
    values["m_Name"] = Text(name)
    document = editor.add_document(class_id, own_id, "GameObject", values)
    node = adopt(editor.scene, GameObject, document)
    for part, id in zip(parts, ids, strict=True):
        add_component(editor, node, part, id)
    other_form = "serializedVersion" if editor.numbers_siblings else "m_RootOrder"
    transform_of(node).fields.pop(other_form, None)
    index_names(node)
    place(editor, node, parent)
    return node


def common_fields() -> dict[str, Any]:
    return {"m_ObjectHideFlags": "0"} | {
        key: null() for key in ("m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset")
    }


def index_names(root: GameObject) -> None:
    for node in root.walk():
        node.scene.by_name.setdefault(node.name, {})[node] = None


def transform_of(node: GameObject) -> Component:
    if node.transform is None:
        raise needs_editor(f"{node.path} has no Transform in {node.scene.path}.")
    return node.transform


def add_component(
    editor: FileEditor, node: GameObject, part: Part, id: int | None = None
) -> Component:
    """Add a built-in component, in the layout of the project's Unity version."""
    kind, changes = part
    class_id, values = defaults(kind, editor.version, common_fields() | {"m_GameObject": null()})
    return attach_component(editor, node, class_id, kind, values | changes, id)


def attach_component(
    editor: FileEditor,
    node: GameObject,
    class_id: int,
    kind: str,
    values: dict[str, Any],
    id: int | None = None,
) -> Component:
    """Add a component whose fields are all given. Its `m_GameObject` is set here."""
    editor.require_modern()
    id = id or editor.new_ids(1)[0]
    values = values | {"m_GameObject": FileRef(editor.local_id(node)).written()}
    component = adopt(editor.scene, Component, editor.add_document(class_id, id, kind, values))
    attach(component, node)
    if node.document:
        editor.edit(node.document)["m_Component"].append({"component": FileRef(id).written()})
    else:
        _list_addition(editor, node, ADDED_COMPONENTS, id)
    return component


def instantiate(
    editor: FileEditor,
    source: PrefabRoot,
    name: str,
    parent: GameObject | None,
    id: int | None = None,
) -> GameObject:
    """Make an instance of a prefab or a model."""
    editor.require_modern()
    values = new_instance(editor.version, source, name).fields
    document = editor.add_document(
        PREFAB_INSTANCE, id or editor.new_ids(1)[0], "PrefabInstance", values
    )
    root = expand_instance(editor.scene, document).root
    assert root
    index_names(root)
    place(editor, root, parent)
    return root


def duplicate(editor: FileEditor, node: GameObject, name: str) -> GameObject:
    """Copy an object and all below it. References among the copies stay among them."""
    editor.settle_order(node.walk())
    return add_copies(editor, node, documents_of(node), name, node.parent)


def add_copies(
    editor: FileEditor, node: GameObject, originals: Documents, name: str, parent: GameObject | None
) -> GameObject:
    """Add the documents of `node` and of all below it under new ids. Returns the new object."""
    editor.require_modern()
    ids = _ids_for_copies(editor, originals)
    top = place_of(node)
    copies = []
    for id, new_id in ids.items():
        document = originals[id].copy(new_id)
        scan.remap(document.fields, ids)
        if id == top.id:
            scan.point(f.lookup(document.fields, parent_keys(document)), FileRef())
        copies.append(editor.put(document))
    copy = add_objects(editor.scene, copies)[0]
    editor.note_stubs(copies)
    index_names(copy)
    editor.set(copy, ("m_Name",), Text(name))
    place(editor, copy, parent)
    return copy


def _ids_for_copies(editor: FileEditor, originals: Documents) -> dict[int, int]:
    """A new id for each document. Settling drops the stubs that the copy does not use."""
    ids = dict(zip(originals, editor.new_ids(len(originals)), strict=True))
    for id, document in originals.items():
        if document.stripped and editor.scene.is_prefab:
            ids[id] = derived_id(stub_source(document).id, ids[instance_id(document)])
    return ids


def documents_of(root: GameObject) -> Documents:
    """The documents of a subtree, as Unity orders a prefab: objects, then instances with stubs."""
    own: Documents = {}
    instances: Documents = {}
    documents = root.scene.file.documents
    for node in root.walk():
        for thing in (node, *node.components):
            if thing.document:
                own[thing.id] = thing.document
        if node.instance and node.instance.document.id not in instances:
            instances[node.instance.document.id] = node.instance.document
            instances |= {
                id: documents[id] for id in sorted(node.instance.stubs) if id in documents
            }
    return own | instances


def place_of(node: GameObject) -> Document:
    """The document that gives a node its parent: its transform, or the instance that it tops."""
    document = node.instance.document if node.instance else transform_of(node).document
    assert document
    return document


def checked_index(editor: FileEditor, node: GameObject, index: int) -> int:
    """A place that a node can take. As in Unity, -1 or an index past the end is the last."""
    parent, siblings = node.parent, node.siblings
    last = len(siblings) - 1
    is_beside_model = parent and (parent.unexpanded or _hangs_on_model(node))
    if is_beside_model and (index != -1 or siblings[last] is not node):
        raise needs_editor(f"{node.path} has siblings in a model, which the files do not show.")
    if not 0 <= index < last:
        index = last
    if siblings[index] is not node:
        _require_movable(editor, node, index)
    return index


def set_index(editor: FileEditor, node: GameObject, index: int) -> None:
    """Move a node among its siblings, to a `checked_index`."""
    parent = node.parent
    unplace(editor, node)
    place(editor, node, parent, index)


def _hangs_on_model(node: GameObject) -> bool:
    return not is_inside_instance(node) and node.parent_id in node.scene.hidden


def _require_movable(editor: FileEditor, node: GameObject, index: int) -> None:
    if is_inside_instance(node):
        raise keeps_prefabs_order(node.path)
    parent = node.parent
    if parent is None or parent.instance is None:
        return
    if not (editor.numbers_siblings or parent.instance.saved.has_list(ADDED_OBJECTS)):
        raise needs_editor(f"The instance above {node.path} is saved in a form without an order.")
    following = [sibling for sibling in parent.children if sibling is not node][index:]
    if editor.version < _ADDS_ANYWHERE and any(map(is_inside_instance, following)):
        message = "Before Unity 2021, what is added to an instance follows its prefab's children."
        raise Refused(message, fix="Give a later index.", code="bad_argument")


def place(
    editor: FileEditor, node: GameObject, parent: GameObject | None, index: int | None = None
) -> None:
    """Make a node that has no place a child of `parent` or a root, by default the last."""
    scene, transform = editor.scene, transform_of(node)
    siblings = parent.children if parent else scene.roots
    parent_id = editor.local_id(transform_of(parent)) if parent else 0
    if node.instance:
        editor.edit_instance(node.instance).parent_id = parent_id
    else:
        editor.set(transform, ("m_Father",), FileRef(parent_id).written())
    if editor.numbers_siblings:
        order = len(siblings)
        if siblings and siblings[-1].transform:
            order = max(order, f.integer(siblings[-1].transform.peek("m_RootOrder"), -1) + 1)
        editor.set(transform, ("m_RootOrder",), str(order))
    if parent and parent.instance:
        _list_addition(editor, transform_of(parent), ADDED_OBJECTS, editor.local_id(transform))
    elif parent:
        editor.add_child(place_of(parent), "m_Children", editor.local_id(transform), index)
    elif not (editor.numbers_siblings or scene.is_prefab):
        editor.add_child(_listing(editor), "m_Roots", place_of(node).id, index)
    siblings.insert(len(siblings) if index is None else index, node)
    if index is not None:
        editor.reordered.add(parent)
    node.parent = parent


def unplace(editor: FileEditor, node: GameObject) -> None:
    editor.require_modern()
    require_not_prefab_root(node)
    parent, id = node.parent, editor.known_id(transform_of(node)) or 0
    if parent and parent.instance:
        unlist_addition(editor, parent, ADDED_OBJECTS, id)
    elif holder := place_of(parent) if parent else editor.listing:
        # The roots list an instance itself, and a parent lists the stub of its transform.
        key, usual = ("m_Children", id) if parent else ("m_Roots", place_of(node).id)
        if editor.remove_child(holder, key, usual) is None:
            editor.remove_child(holder, key, place_of(node).id if parent else id)
    editor.release(FileRef(node.parent_id).written())
    node.siblings.remove(node)
    editor.reordered.add(parent)
    node.parent = None


def require_not_prefab_root(thing: Object, fix: str = "A prefab keeps its root.") -> None:
    if isinstance(thing, GameObject) and thing.scene.is_prefab and thing.parent is None:
        message = f"{thing.path} is the root of {thing.scene.path}."
        raise Refused(message, fix=fix, code="prefab_root")


def is_inside_instance(node: GameObject) -> bool:
    return node.instance is not None and node.instance.root is not node


def _listing(editor: FileEditor) -> Document:
    """The scene's list of roots, which is made if there is none."""
    if editor.listing is None:
        listed = [FileRef(place_of(root).id).written() for root in editor.scene.roots]
        values = {"m_ObjectHideFlags": "0", "m_Roots": listed}
        editor.listing = editor.add_document(SCENE_ROOTS, ROOTS_ID, "SceneRoots", values)
        adopt(editor.scene, Object, editor.listing)
    return editor.listing


def _list_addition(editor: FileEditor, holder: Object, keys: f.Keys, id: int) -> None:
    """An instance saved before Unity 2022.2 has no such list, only the addition's own link."""
    assert holder.instance
    if holder.instance.saved.has_list(keys):
        addition = Addition.new(editor.source_ref(holder), id)
        entries = editor.edit_instance(holder.instance).entries(keys)
        entries.insert(_place_in_list(editor, holder, keys), addition.entry)


def _place_in_list(editor: FileEditor, holder: Object, keys: f.Keys) -> int:
    """Unity lists an instance's additions in the order of the objects that they are added to."""
    instance = holder.instance
    assert instance
    entries = instance.saved.entries(keys)

    def position_of(entry: Any) -> list[int]:
        other = editor.scene.objects.get(instance.id_of(Addition(f.mapping(entry)).holder.id))
        return _position(other) if other else []

    at = bisect(entries, _position(holder), key=position_of)
    # In a list that is out of order, it must still follow what its object was given before.
    later = entries[at:]
    if own := places_naming(later, HOLDER_KEY, holder.source_id):
        return at + own[-1] + 1
    return at


def _position(thing: Object) -> list[int]:
    """What sorts objects as the Hierarchy window does."""
    node = node_of(thing)
    assert node
    return [above.siblings.index(above) for above in node.lineage() if above.parent][::-1]


def unlist_addition(editor: FileEditor, holder: GameObject, keys: f.Keys, id: int | None) -> None:
    assert holder.instance
    if id and places_naming(holder.instance.saved.entries(keys), ADDED_KEY, id):
        editor.edit_instance(holder.instance).remove_additions(keys, id)
        editor.release(FileRef(id).written())
