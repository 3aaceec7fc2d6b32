"""Removes GameObjects and components, with every link to them."""

from scenewright.files.editing.file_editor import FileEditor, needs_editor
from scenewright.files.editing.hierarchy import is_inside_instance, unlist_addition, unplace
from scenewright.files.model.graph import (
    Component,
    GameObject,
    Object,
)
from scenewright.files.model.prefabs import (
    instance_id,
    listed_component,
)


def remove_component(editor: FileEditor, component: Component) -> None:
    editor.require_modern()
    node = component.owner
    if component.instance:
        _list_removal(editor, component, "m_RemovedComponents")
    elif node.document:
        values = node.document.edit()
        values["m_Component"] = [
            each for each in values["m_Component"] if listed_component(each) != component.id
        ]
    else:
        unlist_addition(editor, node, "m_AddedComponents", component.id)
    node.components.remove(component)
    editor.remove(component)


def delete(editor: FileEditor, node: GameObject) -> None:
    scene, doomed = editor.scene, list(node.walk())
    for each in doomed:
        scene.by_name[each.name].pop(each)
    if is_inside_instance(node) and node.parent:
        _list_removal(editor, node, "m_RemovedGameObjects")
        node.parent.children.remove(node)
        editor.reordered.add(node.parent)
    else:
        unplace(editor, node)
    for each in doomed:
        if each.instance and each.instance is node.instance:
            _unlist_additions_to(editor, each)
    for each in doomed:
        for thing in (*each.components, each):
            editor.remove(thing)
    gone = {
        each.instance.document.id for each in doomed if each.instance and each.instance.root is each
    }
    for id in gone:
        del scene.instances[id]
        editor.remove_document(id)
    if gone or any(each.unexpanded for each in doomed):
        _remove_stubs(editor, gone, set(doomed))


def _remove_stubs(editor: FileEditor, instances: set[int], nodes: set[GameObject]) -> None:
    """Stubs that match no object of the graph: those inside models, and stale ones."""
    for id in [id for id in editor.loose_stubs if id in editor.documents]:
        if (
            editor.scene.hidden.get(id) in nodes
            or instance_id(editor.documents[id].fields) in instances
        ):
            editor.remove_document(id)


def _unlist_additions_to(editor: FileEditor, node: GameObject) -> None:
    for component in node.components:
        if component.document:
            unlist_addition(editor, node, "m_AddedComponents", component.id)
    for child in node.children:
        if child.transform and not is_inside_instance(child):
            unlist_addition(editor, node, "m_AddedGameObjects", editor.known_id(child.transform))


def _list_removal(editor: FileEditor, thing: Object, key: str) -> None:
    assert thing.instance
    editor.require_modern()
    if not isinstance(thing.instance.modification.get(key), list):
        raise needs_editor(
            f"This {thing.type} is part of a prefab instance that is saved in a form without removals."
        )
    editor.modification(thing.instance)[key].append(editor.source_ref(thing))
