"""The Editor's state as plain data, for tests to look at."""

from .assets import Asset
from .geometry import to_euler
from .world import Component, GameObject


def snapshot(editor):
    world, known = editor.world, list(editor.assets.known.values())
    return {
        "scenes": [
            {
                "name": scene.name,
                "path": scene.path,
                "dirty": scene.dirty,
                "active": scene is world.active,
                "objects": [_object(item) for item in scene.walk()],
            }
            for scene in world.scenes
        ],
        "materials": {
            asset.path: {"shader": asset.shader, "properties": _plain(asset.values)}
            for asset in known
            if asset.type == "Material"
        },
        "dirty_assets": [asset.path for asset in known if asset.dirty],
        "play_mode": editor.play_mode,
        "run_in_background": editor.run_in_background,
        "reloads": editor.reloads,
        "tags": world.tags,
        "layers": {name: index for index, name in world.layers.items()},
        "authoring_root": editor.assets.root,
        "console": list(editor.console.entries),
    }


def _object(item):
    return {
        "name": item.name,
        "path": item.path,
        "id": item.id,
        "active": item.active,
        "static": item.static,
        "tag": item.tag,
        "layer": item.layer,
        "prefab": item.prefab,
        "position": item.transform.get("m_LocalPosition"),
        "rotation": item.transform.get("m_LocalRotation"),
        "euler": to_euler(item.transform.get("m_LocalRotation")),
        "scale": item.transform.get("m_LocalScale"),
        "components": [
            {
                "type": part.type,
                "id": part.id,
                "values": {name: _plain(part.get(name)) for name in part.fields},
            }
            for part in item.components
        ],
    }


def _plain(value):
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value.path if isinstance(value, GameObject | Component | Asset) else value
