"""Assets as things to refer to, and the identity that results give for assets and objects."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from scenewright.files.model.graph import PREFAB_ASSET_ID, Object, Scene, node_of
from scenewright.files.model.view import ProjectView
from scenewright.files.store import builtin_assets
from scenewright.files.text.document import Unreadable
from scenewright.files.text.fields import FileRef, portable

NATIVE, IMPORTED = 2, 3
SCENE_ASSET_ID = 102900000

_KINDS = {  # The main object's type and fileID. An id of 0 can only be had from the file or from the importer.
    "png jpg jpeg tga psd tif tiff bmp gif exr hdr": ("Texture2D", 2800000, IMPORTED),
    "wav mp3 ogg aif aiff flac": ("AudioClip", 8300000, IMPORTED),
    "txt json xml csv md html htm yaml bytes fnt": ("TextAsset", 4900000, IMPORTED),
    "ttf otf": ("Font", 12800000, IMPORTED),
    "cs": ("MonoScript", 11500000, IMPORTED),
    "shader": ("Shader", 4800000, IMPORTED),
    "shadergraph": ("Shader", -6465566751694194690, IMPORTED),
    "compute": ("ComputeShader", 7200000, IMPORTED),
    "asmdef": ("AssemblyDefinitionAsset", 5897886265953266890, IMPORTED),
    "inputactions": ("InputActionAsset", -944628639613478452, IMPORTED),
    "unity": ("SceneAsset", SCENE_ASSET_ID, IMPORTED),
    "prefab fbx obj blend dae": ("GameObject", 0, IMPORTED),
    "mat": ("Material", 2100000, NATIVE),
    "anim": ("AnimationClip", 7400000, NATIVE),
    "controller": ("AnimatorController", 9100000, NATIVE),
    "overridecontroller": ("AnimatorOverrideController", 22100000, NATIVE),
    "mask": ("AvatarMask", 31900000, NATIVE),
    "mesh": ("Mesh", 4300000, NATIVE),
    "physicmaterial": ("PhysicsMaterial", 13400000, NATIVE),
    "physicsmaterial2d": ("PhysicsMaterial2D", 6200000, NATIVE),
    "rendertexture": ("RenderTexture", 8400000, NATIVE),
    "lighting": ("LightingSettings", 4890085278179872738, NATIVE),
    "asset": ("Object", 11400000, NATIVE),
}
_BY_SUFFIX = {
    f".{suffix}": kind for suffixes, kind in _KINDS.items() for suffix in suffixes.split()
}
_BY_LEGACY_ID = {
    43: "Mesh",
    74: "AnimationClip",
    90: "Avatar",
    213: "Sprite",
    21: "Material",
    28: "Texture2D",
}
_UNSIGNED = (1 << 64) - 1


class Asset(NamedTuple):
    """An asset, or one object in it. `path` is None where only the GUID is known, and `type` is `Object` if unknown."""

    path: str | None
    ref: FileRef
    type: str


def asset_at(view: ProjectView, path: str, guid: str | None = None) -> Asset:
    """The main object of the asset at `path`."""
    kind, id, storage = _BY_SUFFIX.get(
        PurePosixPath(path).suffix.lower(), ("DefaultAsset", 0, IMPORTED)
    )
    guid = guid or view.guid(path) or ""
    if storage == NATIVE and kind == "Object" and (main := main_object(view, path)):
        kind, id = main.type, main.id
    return Asset(path, FileRef(id, guid, storage), kind)


def main_object(view: ProjectView, path: str) -> Object | None:
    """A readable text asset's main object."""
    try:
        return main_of(view.scene(path))
    except Unreadable:
        return None


def main_of(scene: Scene) -> Object | None:
    if scene.is_prefab:
        return scene.roots[0] if scene.roots else None
    usual = _BY_SUFFIX.get(PurePosixPath(scene.path).suffix.lower(), ("", 0))[1]
    visible = (
        each for each in scene.objects.values() if each.peek("m_ObjectHideFlags") in ("0", None)
    )
    return scene.get(usual) or next(visible, None)


def follow(scene: Scene, target: FileRef) -> Object | Asset | None:
    """What a reference in `scene` points at. None if it is null, or its target is certainly gone."""
    view = scene.view
    if not target.id:
        return None
    if not target.guid:
        return scene.get(target.id) or scene.hidden.get(target.id)
    return asset_by_ref(view, target)


def asset_by_ref(view: ProjectView, target: FileRef) -> Object | Asset | None:
    if target.guid in builtin_assets.BUILTIN_FILES:
        kind = builtin_assets.BUILTINS.get((target.guid, target.id), ("", "Object"))[1]
        return Asset(builtin_assets.BUILTIN_FILES[target.guid], target._replace(type=0), kind)
    path = view.guids.path(target.guid) or builtin_assets.PACKAGE_ASSETS.get(target.guid)
    if path is None:
        return Asset(None, target, "Object")
    main = asset_at(view, path, target.guid)
    if target.id in (main.ref.id, PREFAB_ASSET_ID):
        return main
    if (main.ref.type == NATIVE or path.lower().endswith(".prefab")) and (
        inside := main_object(view, path)
    ):
        found = inside.scene.get(target.id)
        if found or inside.scene.is_complete:
            return found
    kind = (
        "Sprite" if main.type == "Texture2D" else _BY_LEGACY_ID.get(target.id // 100000, "Object")
    )
    return Asset(path, main.ref._replace(id=target.id), kind)


def identity(thing: Object | Asset) -> dict[str, Any]:
    """The seven keys by which Pipeline names an object."""
    if isinstance(thing, Asset):
        id, guid, storage = thing.ref
        global_id = _global_id(3 if storage == NATIVE else 1, guid, id, 0) if id else None
        return _identity(
            global_id, thing.path, guid or None, portable(id) or None, None, None, thing.type
        )
    scene = thing.scene
    path = node.path if (node := node_of(thing)) else None
    if scene.path.lower().endswith(".unity"):
        ids = (thing.source_id, thing.instance.document.id) if thing.instance else (thing.id, 0)
        return _identity(
            _global_id(2, scene.guid, *ids), None, None, None, thing.handle, path, thing.type
        )
    global_id = _global_id(1 if scene.is_prefab else 3, scene.guid, thing.id, 0)
    return _identity(
        global_id,
        scene.path,
        scene.guid,
        portable(thing.id),
        thing.handle if path else None,
        path,
        thing.type,
    )


def _identity(*values: Any) -> dict[str, Any]:
    keys = ("globalId", "assetPath", "guid", "fileId", "instanceId", "hierarchyPath", "type")
    return dict(zip(keys, values, strict=True))


def _global_id(kind: int, guid: str | None, id: int, instance: int) -> str | None:
    return (
        f"GlobalObjectId_V1-{kind}-{guid}-{id & _UNSIGNED}-{instance & _UNSIGNED}" if guid else None
    )
