"""Taking a scene out of the build's list."""

from ..catalog import command


@command(
    "scene remove_from_build", "remove_scene_from_build", "destructive", "path!", batch="loose"
)
def remove_from_build(editor, path):
    """Remove a scene from the build's list."""
    listed = editor.world.build_scenes
    for asset in [each for each in listed if each.path == path]:
        del listed[asset]
    return {"path": path}
