"""Moving the documents of a GameObject, and of all below it, into a prefab."""

from typing import NamedTuple

from scenewright.core.pace import paced_work
from scenewright.project.model.assets import IMPORTED
from scenewright.project.model.graph import PREFAB_INSTANCE, Scene
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, Documents
from scenewright.unity_yaml.fields import FileRef, Keys
from scenewright.unity_yaml.instances import (
    REFERENCE_KEY,
    Override,
    derived_id,
    instance_id,
    make_stub,
    override_at,
    stub_source,
)
from scenewright.unity_yaml.scan import point

_LINKS = ("m_Father", "m_Children", "m_Component", "m_GameObject", "m_PrefabInstance")


def moved_ids(scene: Scene, documents: Documents, salt: int) -> dict[int, int]:
    """The ids to have in a prefab, so that its instance with `salt` gives back the present ones."""
    ids = {}
    for id, document in documents.items():
        if id in scene.instances:
            ids[id] = scene.instances[id].salt ^ salt
        elif not document.stripped:
            ids[id] = derived_id(id, salt)
    return ids


class Extracted(NamedTuple):
    """Documents that have moved into a prefab, and what stays behind for its instance."""

    documents: Documents
    stubs: Documents
    """One for each object, under the id that it had."""
    overrides: list[Override]
    """References to what did not move. They are null in the prefab."""


def extract(documents: Documents, ids: dict[int, int], guid: str, instance: int) -> Extracted:
    """Move documents into the prefab `guid`, leaving them to an instance of it.

    `ids` gives the id there of every object and nested instance. A stub's follows from these.
    """
    ids = dict(ids)
    for id, document in documents.items():
        if document.stripped:
            ids.setdefault(id, derived_id(stub_source(document).id, ids[instance_id(document)]))
    result = Extracted({}, {}, [])
    for id, document in paced_work(documents.items()):
        copy = result.documents[ids[id]] = document.copy(ids[id])
        for keys, written in f.references(copy.fields):
            target = f.ref(written)
            if target.guid == guid:
                point(written, FileRef(target.id))
            elif target.id and not target.guid:
                point(written, FileRef(ids.get(target.id, 0)))
                if target.id not in ids and (held := _property(document, keys, ids[id])):
                    owner = FileRef(held[0], guid, IMPORTED)
                    result.overrides.append(Override.new(owner, held[1], target.written()))
        if document.class_id != PREFAB_INSTANCE:
            result.stubs[id] = make_stub(document, id, FileRef(ids[id], guid, IMPORTED), instance)
    return result


def _property(document: Document, keys: Keys, new_id: int) -> tuple[int, str] | None:
    """The object and the property that hold a reference; None for the links of the hierarchy."""
    if document.class_id != PREFAB_INSTANCE:
        path = f.join_path(f.property_keys(document.fields, keys))
        return None if keys[0] in _LINKS else (new_id, path)
    override = override_at(document, keys)
    if override is None or keys[-1] != REFERENCE_KEY:
        return None
    return derived_id(override.target.id, new_id), override.path
