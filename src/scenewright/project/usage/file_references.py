"""The references that a file holds, and the words for where they stand and what they point at."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from scenewright.core.deadline import Deadline
from scenewright.project.model.assets import Asset, asset_by_ref, main_of, sub_assets
from scenewright.project.model.graph import (
    PREFAB_ASSET_ID,
    PREFAB_INSTANCE,
    GameObject,
    Object,
    Scene,
    SceneFiles,
    node_of,
)
from scenewright.project.model.importers import MODEL_ROOT_NAME, SINGLE_SPRITE
from scenewright.project.model.prefabs import MODEL_ROOT, MODEL_TRANSFORM
from scenewright.project.model.subjects import field_name, subject_of
from scenewright.project.model.view import ProjectView
from scenewright.project.store import update
from scenewright.project.store.tree import SETTINGS
from scenewright.project.usage.mentions import guid_offsets
from scenewright.project.usage.place import Place
from scenewright.unity.file_kinds import (
    IMAGES,
    MODELS,
    NATIVE_FILES,
    TEXT_ASSETS,
    UI_TOOLKIT,
)
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, Unreadable
from scenewright.unity_yaml.fields import FileRef, Keys
from scenewright.unity_yaml.instances import OLD_SOURCE_KEY, REFERENCE_KEY, SOURCE_KEY, overrides_in

OTHER_TEXT = (
    *(".meta", ".asmdef", ".asmref", ".json", ".shadergraph", ".shadersubgraph"),
    *UI_TOOLKIT,
)
"""Files that are not made of Unity objects, but can name an asset by its GUID."""
CODE = (".cs", ".shader", ".hlsl", ".cginc", ".compute", ".inputactions")
READ_AT_REVISION = (*TEXT_ASSETS, *OTHER_TEXT, *CODE)

_REFERENCE_GUID = re.compile(rb"guid: \w+,\s+type: ")
_ID_BEFORE_GUID = re.compile(rb"fileID\W+?(-?\d{1,20})(?:\W|amp;|\\n)+guid\W+$")

_MAY_HAVE_PARTS = (".prefab", *NATIVE_FILES, *IMAGES, *MODELS, ".aseprite", ".ase")
# The usual ids of a prefab, a model's root, a texture and a ScriptableObject.
_WHOLE_ASSET_IDS = (PREFAB_ASSET_ID, MODEL_ROOT, MODEL_TRANSFORM, 2800000, 11400000)

PREFAB_KEYS = (SOURCE_KEY, OLD_SOURCE_KEY)
STRUCTURE = frozenset(
    {"m_Children", "m_Component", "m_Father", "m_GameObject", "m_RootOrder"}
    | {
        "m_CorrespondingSourceObject",
        "m_PrefabAsset",
        "m_PrefabInstance",
        "m_PrefabInternal",
        "m_PrefabParentObject",
    }
)
"""Fields that only hold the hierarchy together, which the scene graph reads and checks."""


class FileReference(NamedTuple):
    """A reference as it is written: at `keys` of `document`, for `field` of `holder`."""

    scene: Scene
    document: Document
    keys: Keys
    holder: Object | None
    field: str
    target: FileRef

    @property
    def place(self) -> Place:
        found = place(self.scene, self.document.line_of(self.keys), self.holder, self.field)
        if self.holder and self.document.path != self.scene.path:
            # It is inherited, perhaps through several prefabs.
            found.file, found.line, *_ = self.holder.origins(f.split_path(self.field))[0]
        return found


def text_assets(view: ProjectView) -> list[str]:
    settings = sorted(name for name in view.source.list(SETTINGS) if name.endswith(".asset"))
    return [*view.paths(*TEXT_ASSETS), *(f"{SETTINGS}/{name}" for name in settings)]


def in_time(paths: list[str], deadline: Deadline) -> Iterator[str]:
    """The paths, with progress reported, for as long as there is time."""
    return update.in_time(paths, deadline, "Reading the project's files")


def links(scene: Scene, documents: Iterable[Document] | None = None) -> Iterator[FileReference]:
    """Every reference that a file sets and Unity would follow. Of null ones, only a script's."""
    for document in scene.file.documents.values() if documents is None else documents:
        if document.stripped:
            continue
        if document.class_id == PREFAB_INSTANCE:
            yield from _instance_links(scene, document)
            continue
        holder, values = scene.objects.get(document.id), document.fields
        for keys, written in f.references(without_structure(values)):
            target = f.ref(written)
            if target.id or keys == ("m_Script",):
                yield FileReference(scene, document, keys, holder, field_name(values, keys), target)


def without_structure(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key not in STRUCTURE}


def guids_as_text(
    scene: Scene, gone: Collection[str] = (), documents: Iterable[Document] | None = None
) -> Iterator[FileReference]:
    """The GUIDs in a file's strings: the build's scenes, Addressables, and JSON inside a field.

    Any hash looks like a GUID, so only those of the project's assets and those of `gone` count.
    """
    for document in scene.file.documents.values() if documents is None else documents:
        if document.stripped or not _holds_loose_guid(document.text):
            continue
        for keys, value in _long_strings(document.fields, ()):
            holder, field = subject_of(scene, document, keys)
            data = value.encode(errors="replace")
            for offset, guid in guid_offsets(data):
                if holder and (guid in gone or scene.view.guids.path(guid)):
                    target = FileRef(id_before(data, offset), guid)
                    yield FileReference(scene, document, keys, holder, field, target)


def _long_strings(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    """The strings that could hold a GUID, apart from the `guid` of a reference."""
    if isinstance(value, str):
        if len(value) >= 32:
            yield keys, value
        return
    for key, item in enumerate(value) if isinstance(value, list) else value.items():
        if not (key == "guid" and f.is_ref(value)):
            yield from _long_strings(item, (*keys, key))


def _holds_loose_guid(text: str) -> bool:
    data = text.encode(errors="replace")
    return not text or len(guid_offsets(data)) > len(_REFERENCE_GUID.findall(data))


def id_before(data: bytes, offset: int) -> int:
    """The fileID that is written just before a GUID in YAML, JSON or a URL; 0 if there is none."""
    found = _ID_BEFORE_GUID.search(data, max(0, offset - 80), offset)
    return int(found[1]) if found else 0


def _instance_links(scene: Scene, document: Document) -> Iterator[FileReference]:
    instance = scene.instances.get(document.id)
    for key in PREFAB_KEYS:
        if (source := f.ref(document.fields.get(key))).guid:
            yield FileReference(
                scene, document, (key,), instance.root if instance else None, key, source
            )
    if instance is None:
        return
    for keys, override in overrides_in(document):
        target = override.reference
        if target.id:
            holder, field = subject_of(scene, document, keys)
            if holder and _fits(holder, f.split_path(override.path)):
                yield FileReference(scene, document, (*keys, REFERENCE_KEY), holder, field, target)


def _fits(holder: Object, keys: Keys) -> bool:
    """False for the override of an array item that a shorter array has left behind."""
    if holder.source is None or isinstance(holder, GameObject):
        return True
    return f.lookup(holder.fields, f.stored_keys(holder.fields, keys)) is not None


def place(scene: Scene, line: int, holder: Object | None, field: str | None = None) -> Place:
    if holder is None:
        return Place(scene.path, line, field=field)
    node = node_of(holder)
    name = node.path if node else f.text(holder.peek("m_Name")) or None
    return Place(
        scene.path, line, name, None if holder is node else holder.type, field, holder.handle
    )


def object_name(holder: Object) -> str:
    """`/Player`, `/Player (Rigidbody)`, or `Idle (AnimatorState)`."""
    node = node_of(holder)
    name = node.path if node else f.text(holder.peek("m_Name"))
    return name if holder is node else f"{name} ({holder.type})".lstrip()


def target_name(scene: Scene, target: FileRef) -> str | None:
    """What a reference points at, if it is found: an object, an asset, or `asset:part`."""
    if not target.guid:
        found = scene.get(target.id)
        if found is None and target.id in scene.hidden:
            return f"{scene.hidden[target.id].path} (a part of it)"
        return object_name(found) if found else None
    label = scene.view.guids.label(target)
    part = _part_name(scene.view, label, target) if label and target.id else None
    return f"{label}:{part}" if part else label


def _part_name(view: SceneFiles, path: str, target: FileRef) -> str | None:
    """The name of an object inside an asset, or its id; None for the asset as a whole."""
    if target.id in _WHOLE_ASSET_IDS or not path.lower().endswith(_MAY_HAVE_PARTS):
        return None
    found = asset_by_ref(view, target)
    if isinstance(found, Object):
        if found is main_of(found.scene):
            return None
        return object_name(found) if node_of(found) else f.text(found.peek("m_Name")) or found.type
    if isinstance(found, Asset) and found.name:
        is_only_sprite = target.id == SINGLE_SPRITE and len(sub_assets(view, path)) == 1
        return None if is_only_sprite or found.name == MODEL_ROOT_NAME else found.name
    is_image = path.lower().endswith(IMAGES)
    if is_image and found and found.type != "Sprite":
        return None
    if target.id == SINGLE_SPRITE or not (is_image or path.lower().endswith(MODELS)):
        return None
    return str(target.id)


def readable(view: SceneFiles, path: str) -> Scene | None:
    try:
        return view.scene(path)
    except Unreadable:
        return None
