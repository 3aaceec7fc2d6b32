"""Commands for the project's settings."""

from .. import asset_files, tag_manager
from ..basics import Missing
from ..catalog import command
from ..tag_manager import TAGS


@command("settings.tags_layers get", "get_tags_layers", "read")
def get_tags_layers(editor):
    """Read the project's tags and layers."""
    world = editor.world
    found = {"tags": list(world.tags), "layers": [name for _, name in sorted(world.layers.items())]}
    return (
        found
        if editor.version.since("1.0")
        else {"success": True, "group": "tags_layers", "values": found}
    )


@command(
    "settings.tags_layers set",
    "set_tags_layers",
    "destructive",
    "settings:TagsLayersInput confirm:bool dry-run:bool",
    batch="loose",
)
def set_tags_layers(editor, settings, confirm, dry_run):
    """Add or remove tags, and name layers."""
    world = editor.world
    layers = {
        layer.get("index", 0): layer.get("name", "")
        for layer in (settings or {}).get("set-layers", ())
    }
    problem = None
    if not settings:
        problem = "No settings were given."
    elif any(not 8 <= index < 32 for index in layers):
        problem = "Only the layers 8 to 31 can be named."
    elif not (confirm or dry_run):
        problem = "Changing tags or layers needs confirm=true."
    if problem:
        return editor.version.inner_failure(
            {"success": False, "applied": False, "message": problem}, problem
        )
    if not dry_run:
        tags = dict.fromkeys([*world.tags, *settings.get("add-tags", ())])
        world.tags = [
            tag for tag in tags if tag in TAGS or tag not in settings.get("remove-tags", ())
        ]
        world.layers = {index: name for index, name in {**world.layers, **layers}.items() if name}
        tag_manager.save(editor)
        asset_files.save_dirty(editor, editor.assets.known)
    return {**get_tags_layers(editor), "applied": not dry_run, "dryRun": dry_run}


@command(
    "scene add_to_build", "add_scene_to_build", "additive", "path! enabled:bool=true", batch="loose"
)
def add_to_build(editor, path, enabled):
    """Put a scene in the list of those that are built."""
    asset, listed = editor.assets.at(editor.world.scene_path(path)), editor.world.build_scenes
    if asset is None:
        raise Missing(f"There is no scene at '{path}'.")
    listed[asset] = enabled
    return {
        "path": asset.path,
        "enabled": enabled,
        "buildIndex": list(listed).index(asset),
        "count": len(listed),
    }


@command("build get_settings", "get_build_settings", "read")
def get_build_settings(editor):
    """Read the list of scenes that are built."""
    listed = editor.world.build_scenes.items()
    return {
        "scenes": [
            {"path": asset.path, "guid": asset.guid, "enabled": enabled}
            for asset, enabled in listed
        ]
    }
