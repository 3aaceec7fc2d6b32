"""Builds a file's graph: its own objects, its prefab instances, and the links between them."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, TypeVar

from scenewright.core.pace import paced
from scenewright.project.model.graph import (
    GAME_OBJECT,
    PREFAB_INSTANCE,
    TRANSFORM,
    TRANSFORMS,
    Component,
    GameObject,
    Instance,
    Object,
    Problem,
    Scene,
    SceneFiles,
    salt_of,
)
from scenewright.project.store.workspace import require_few_objects
from scenewright.unity.file_kinds import is_prefab
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, UnityFile, Unreadable
from scenewright.unity_yaml.instances import (
    ADDED_COMPONENTS,
    ADDED_OBJECTS,
    InstanceDocument,
    derived_id,
    instance_id,
    stub_source,
)

Kind = TypeVar("Kind", bound=Object)
Additions = dict[int, tuple[int, int]]

MAX_NESTING = 64
_SLOW_TO_BUILD = 20_000
MODEL_ROOT = 919132149155446097
MODEL_TRANSFORM = -8679921383154817045
_LAST = 1 << 62
_ROOT_POSE = ("m_RootOrder", *(f"m_LocalPosition.{axis}" for axis in "xyz"), "m_LocalRotation.w")


def build_scene(view: SceneFiles, file: UnityFile) -> Scene:
    view.expanded_sizes.pop(file.path, None)  # It may have been edited.
    require_few_objects(file.path, _expanded_size(view, file))
    scene = Scene(view, file)
    listing = file.first("SceneRoots")
    roots = add_objects(scene, list(file.documents.values()))
    scene.roots = _ordered(scene, None, roots, listing.fields.get("m_Roots") if listing else None)
    return scene


def _expanded_size(view: SceneFiles, file: UnityFile, depth: int = 0) -> int:
    """Counted before anything is built, since a few small prefabs can nest into millions."""
    sizes = view.expanded_sizes
    size = sizes[file.path] = len(file.documents)
    sources: defaultdict[str, int] = defaultdict(int)
    for document in file.documents.values():
        if document.class_id == PREFAB_INSTANCE and not document.stripped:
            sources[InstanceDocument(document.fields).source.guid] += 1
    for guid, count in sources.items():
        path = view.guids.path(guid) if guid else None
        if path and is_prefab(path) and depth < MAX_NESTING:
            with suppress(Unreadable):
                copied = sizes.get(path) or _expanded_size(view, view.file(path), depth + 1)
                size += count * (copied - 1)
    sizes[file.path] = size
    return size


def _keep_time(scene: Scene) -> None:
    deadline = scene.view.deadline
    if len(scene.objects) > _SLOW_TO_BUILD and deadline:
        deadline.require_time(f"{scene.path} was not read")


def add_objects(scene: Scene, documents: list[Document]) -> list[GameObject]:
    """Add what some documents hold to the graph. Returns the nodes that have no parent."""
    own = [document for document in documents if not document.stripped]
    nodes = []
    # Very old scenes, and instances of a prefab that was lost, hold their objects in full.
    written_out = set()
    for document in paced(own):
        if document.class_id == GAME_OBJECT:
            nodes.append(adopt(scene, GameObject, document))
            written_out.add(instance_id(document))
    for node in nodes:
        _keep_time(scene)
        _attach_listed(node)
    instances = []
    for document in own:
        is_instance = document.class_id == PREFAB_INSTANCE and document.id not in written_out
        if is_instance and InstanceDocument(document.fields).source.guid:
            instances.append(expand_instance(scene, document))
    for document in documents:
        if document.stripped:
            _match_stub(scene, document)
    unlisted = []
    for document in own:
        if document.id not in scene.objects and document.id not in scene.instances:
            unlisted.append(document)
    _attach_added(scene, unlisted, _additions(scene, instances, ADDED_COMPONENTS))
    nodes += [instance.root for instance in instances if instance.root]
    return _link(scene, nodes, _additions(scene, instances, ADDED_OBJECTS))


def adopt(scene: Scene, kind: type[Kind], document: Document) -> Kind:
    made = scene.objects[document.id] = kind(scene, document.id, document.class_id, document.kind)
    made.document = document
    return made


def attach(component: Component, owner: GameObject, index: int = _LAST) -> None:
    component.owner = owner
    owner.components.insert(index, component)


def listed_component(entry: Any) -> int:
    """The id in an entry of `m_Component`, whose key was the class id before Unity 5.5."""
    return f.ref(next(iter(f.mapping(entry).values()), None)).id


def _attach_listed(node: GameObject) -> None:
    scene = node.scene
    for entry in f.items(node.fields.get("m_Component")):
        id = listed_component(entry)
        document = scene.file.documents.get(id)
        if (
            document is None
            or document.stripped
            or document.class_id == PREFAB_INSTANCE
            or id in scene.objects
        ):
            message = f"its component {id} is missing or belongs to another"
            scene.problems.append(Problem(node.line, message, node.id))
        else:
            attach(adopt(scene, Component, document), node)


def expand_instance(scene: Scene, document: Document) -> Instance:
    """Add an instance's objects to the scene. Its root is left for the caller to place."""
    source = InstanceDocument(document.fields).source
    salt = salt_of(document.id, in_prefab=scene.is_prefab)
    instance = scene.instances[document.id] = Instance(document, source, salt)
    path = instance.source_path = scene.view.guids.path(instance.source.guid)
    scene.view.note_instance(scene, instance)
    if path is None or not is_prefab(path):
        instance.unexpanded = "model" if path else "not_found"
    else:
        try:
            instance.prefab = scene.view.scene(path)
        except Unreadable as error:
            instance.unexpanded = "not_found" if error.code == "file_not_found" else error.code
    index_overrides(instance)
    if instance.prefab and instance.prefab.roots:
        require_few_objects(scene.path, len(scene.objects) + len(instance.prefab.objects))
        _keep_time(scene)
        _keep_ids_apart(scene, instance, instance.prefab)
        instance.root = _copy_tree(scene, instance, instance.prefab)
        scene.is_complete &= instance.prefab.is_complete
    else:
        instance.unexpanded = instance.unexpanded or "malformed_file"
        instance.root = _stand_in(scene, instance)
        scene.is_complete = False
    return instance


def _keep_ids_apart(scene: Scene, instance: Instance, prefab: Scene) -> None:
    """See that no object of an instance gets the id of another.

    That happens when a prefab gains an object of which this file has kept a copy. In a scene these
    ids are ours to choose. In a prefab they are Unity's, and the file is at fault.
    """
    while taken := _taken_id(scene, instance, prefab):
        if scene.is_prefab:
            message = f"one of its objects has the id {taken}, which another object has too"
            scene.problems.append(Problem(instance.document.line, message, instance.document.id))
            return
        instance.salt = salt_of(instance.salt + 1, in_prefab=False)


def _taken_id(scene: Scene, instance: Instance, prefab: Scene) -> int | None:
    ids = {derived_id(id, instance.salt) for id in prefab.objects}
    for id in scene.file.documents.keys() & ids:
        document = scene.file.documents[id]
        if not document.stripped or instance_id(document) != instance.document.id:
            return id
    return min(scene.objects.keys() & ids, default=None)


def index_overrides(instance: Instance) -> None:
    instance.overrides = {}
    for override in instance.saved.overrides:
        target = instance.unstubbed(override.target.id)
        instance.overrides.setdefault(target, {})[override.path] = override


def _inherit(
    scene: Scene, instance: Instance, kind: type[Kind], source_id: int, class_id: int, name: str
) -> Kind:
    made = kind(scene, instance.id_of(source_id), class_id, name)
    made.instance = instance
    made.source_id = source_id
    made.source = instance.prefab.objects.get(source_id) if instance.prefab else None
    scene.objects[made.id] = made
    return made


def _copy_tree(scene: Scene, instance: Instance, prefab: Scene) -> GameObject:
    removed = {prefab.get(removal.id) for removal in instance.saved.removals}
    root = prefab.roots[0]
    copies: dict[GameObject | None, GameObject] = {}
    for source in root.walk():
        if source is not root and (source in removed or source.parent not in copies):
            continue
        node = copies[source] = _inherit(
            scene, instance, GameObject, source.id, GAME_OBJECT, source.kind
        )
        if source is not root:
            node.parent = copies[source.parent]
            node.parent.children.append(node)
        for part in source.components:
            if part not in removed:
                copy = _inherit(scene, instance, Component, part.id, part.class_id, part.kind)
                attach(copy, node)
    scene.hidden |= {
        instance.id_of(id): copies[node] for id, node in prefab.hidden.items() if node in copies
    }
    return copies[root]


def _stand_in(scene: Scene, instance: Instance) -> GameObject:
    """One node for an instance whose prefab cannot be read.

    Unity always overrides a root's name and whole pose, which shows the root's ids.
    """

    def target(usual: int, *paths: str) -> int:
        scores = {
            id: sum(path in entries for path in paths) for id, entries in instance.overrides.items()
        }
        best = max(scores, key=scores.__getitem__, default=usual)
        return best if usual not in scores and scores.get(best) else usual

    node_id = target(MODEL_ROOT, "m_Name")
    transform_id = target(MODEL_TRANSFORM, *_ROOT_POSE)
    node = _inherit(scene, instance, GameObject, node_id, GAME_OBJECT, "GameObject")
    attach(_inherit(scene, instance, Component, transform_id, TRANSFORM, "Transform"), node)
    return node


def _match_stub(scene: Scene, stub: Document) -> None:
    instance = scene.instances.get(instance_id(stub))
    if instance is None or instance.root is None:
        message = f"the prefab instance of this {stub.kind} is missing"
        scene.problems.append(Problem(stub.line, message, stub.id))
        return
    instance.stubs.append(stub.id)
    source = stub_source(stub).id
    id = instance.id_of(source)
    if id in scene.objects:
        scene.aliases[stub.id] = id
    elif instance.hides(source):
        unexpanded = (node for node in instance.root.walk() if node.unexpanded)
        scene.hidden[stub.id] = next(unexpanded, instance.root)


def _additions(scene: Scene, instances: list[Instance], keys: f.Keys) -> Additions:
    """For each addition to an instance: the index to insert it at, and its place in the list."""
    places = {}
    for instance in instances:
        for place, addition in enumerate(instance.saved.additions(keys)):
            id = addition.added_id
            index = addition.index
            places[scene.aliases.get(id, id)] = (index if 0 <= index < _LAST else _LAST, place)
    return places


def _attach_added(scene: Scene, documents: list[Document], places: Additions) -> None:
    """Adopt what no GameObject lists: components added to instances, and a scene's settings."""
    for document in sorted(documents, key=lambda added: places.get(added.id, (_LAST, _LAST))):
        owner_id = f.ref(document.peek("m_GameObject")).id
        owner = scene.node_with(owner_id) if owner_id else None
        if owner and owner.instance:
            attach(adopt(scene, Component, document), owner, places.get(document.id, (_LAST,))[0])
            continue
        adopt(scene, Object, document)
        stub = scene.file.documents.get(owner_id)
        if owner_id and not (stub and stub.stripped):
            message = (
                f"the GameObject {owner_id} of this {document.kind} is missing or does not list it"
            )
            scene.problems.append(Problem(document.line, message, document.id))


def _link(scene: Scene, nodes: list[GameObject], added: Additions) -> list[GameObject]:
    """Give each node its parent and order the children. Returns the nodes that have none."""
    families: defaultdict[GameObject | None, list[GameObject]] = defaultdict(list)
    for node in paced(nodes):
        node.parent = _parent(node)
        families[node.parent].append(node)
    _break_loops(scene, nodes, families)
    for parent, children in families.items():
        if parent and parent.instance:
            places = {
                node: added.get(node.transform.id if node.transform else 0) for node in children
            }
            order = {node: place or (_root_order(node), 0) for node, place in places.items()}
            for node in sorted(children, key=order.__getitem__):
                parent.children.insert(order[node][0], node)
    for node in paced(nodes):
        if node.document and node.transform:
            node.children = _ordered(
                scene, node, families.get(node, []), node.transform.fields.get("m_Children", [])
            )
    return families[None]


def _parent(node: GameObject) -> GameObject | None:
    scene = node.scene
    transform = node.transform
    if transform is None:
        scene.problems.append(Problem(node.line, "it has no Transform", node.id))
        return None
    id = node.parent_id
    document = scene.file.documents.get(id)
    parent = scene.node_with(id) if document and document.class_id in TRANSFORMS else None
    if id and parent is None:
        message = f"its parent {id} is missing"
        scene.problems.append(Problem(transform.line, message, node.id, in_hierarchy=True))
    return parent


def _break_loops(
    scene: Scene,
    nodes: list[GameObject],
    families: defaultdict[GameObject | None, list[GameObject]],
) -> None:
    seen: dict[GameObject, GameObject] = {}
    for start in nodes:
        for node in start.lineage():
            if seen.get(node) is start:
                while node.instance and node is not node.instance.root and node.parent:
                    node = node.parent
                message = "it is its own ancestor"
                scene.problems.append(Problem(node.line, message, node.id, in_hierarchy=True))
                families[node.parent].remove(node)
                families[None].append(node)
                node.parent = None
                break
            if node in seen:
                break
            seen[node] = start


def _root_order(node: GameObject) -> int:
    order = f.integer(node.transform.peek("m_RootOrder"), _LAST) if node.transform else _LAST
    return order if 0 <= order < _LAST else _LAST


def _ordered(
    scene: Scene, parent: GameObject | None, children: list[GameObject], listing: Any
) -> list[GameObject]:
    """Sort by `m_Children` or `m_Roots`, noting where that list disagrees with the children."""
    if listing is None:
        return sorted(children, key=_root_order)
    places: dict[GameObject | None, int] = {}
    for place, entry in enumerate(f.items(listing)):
        id = f.ref(entry).id
        child = scene.node_with(id)
        if (
            parent
            and parent.transform
            and (child is None or child.parent is not parent or child in places)
        ):
            message = f"its child {id} is missing, is listed twice or has another parent"
            scene.problems.append(
                Problem(parent.transform.line, message, parent.id, in_hierarchy=True)
            )
        places.setdefault(child, place)
    for child in children:
        if parent and child not in places:
            message = "its parent does not list it as a child"
            scene.problems.append(Problem(child.line, message, child.id, in_hierarchy=True))
    return sorted(children, key=lambda child: places.get(child, _LAST))
