"""From an ObjectRef to an object, and from an object to its identity."""

from .assets import Asset
from .basics import Invalid, Missing, to_json
from .world import Component, GameObject

NO_GUID = "0" * 32


def identity(editor, item):
    if isinstance(item, Asset):
        return _asset_identity(item, item.file_id, item.type)
    scene = item.scene
    if scene.prefab:
        return _asset_identity(scene.prefab, item.file_id, item.type)
    return {
        "globalId": f"GlobalObjectId_V1-2-{scene.guid}-{item.file_id}-0"
        if scene.guid and editor.world.has_lasting_id(item)
        else f"GlobalObjectId_V1-0-{NO_GUID}-0-0",
        "assetPath": None,
        "guid": None,
        "fileId": None,
        "instanceId": item.id,
        "hierarchyPath": item.path,
        "type": item.type,
    }


def _asset_identity(asset, file_id, kind):
    return {
        "globalId": f"GlobalObjectId_V1-3-{asset.guid}-{file_id}-0",
        "assetPath": asset.path,
        "guid": asset.guid,
        "fileId": file_id,
        "instanceId": None,
        "hierarchyPath": None,
        "type": kind,
    }


def resolve(editor, reference):
    """Only the first key that is set counts."""
    key = next((key for key in reference or () if key != "fileId"), None)
    found = LOOKUPS[key](editor, reference[key]) if key else None
    if key == "guid" and found and found.type == "GameObject" and "fileId" in reference:
        editor.world.prefab_root(found)
        found = editor.world.by_file_id.get((found.guid, reference["fileId"]), found)
    if found is None:
        raise Missing(f"Could not resolve 'target': no object is {to_json(reference)}.")
    return found


def _by_global_id(editor, text):
    _, kind, guid, file_id, _ = text.split("-")
    if kind != "2":
        return editor.assets.with_guid(guid)
    item = editor.world.by_file_id.get((guid, int(file_id)))
    return item if item and item.exists(editor) else None


def _by_path(editor, path):
    file, _, inside = path.partition(".prefab:")
    if inside and editor.version.since("1.0"):
        prefab = editor.assets.at(file + ".prefab")
        return prefab and editor.world.descend(
            editor.world.prefab_root(prefab).children, inside.split("/")
        )
    rooted = path.startswith(("Assets/", "Packages/"))
    asset = editor.assets.at(path if rooted else f"{editor.assets.root}/{path}")
    return asset or (None if rooted else editor.world.at(path))


def _by_instance_id(editor, number):
    item = editor.world.by_id.get(number)
    return item if item and item.exists(editor) else None


LOOKUPS = {
    "globalId": _by_global_id,
    "path": _by_path,
    "guid": lambda editor, guid: editor.assets.with_guid(guid.lower()),
    "instanceId": _by_instance_id,
    "hierarchyPath": lambda editor, path: editor.world.at(path),
}


def game_object(editor, reference):
    found = resolve(editor, reference)
    if isinstance(found, Asset) and found.type == "GameObject":
        return editor.world.prefab_root(found)
    if not isinstance(found, GameObject | Component):
        raise Invalid(f"{to_json(reference)} is not a GameObject.")
    return found.owner if isinstance(found, Component) else found


def asset(editor, reference, kind=None):
    found = resolve(editor, reference)
    if not isinstance(found, Asset) or kind not in (None, found.type):
        raise Invalid(f"{to_json(reference)} is not {f'a {kind}' if kind else 'an asset'}.")
    editor.assets.confine(found.path)
    return found
