"""Objects under DontDestroyOnLoad, which Pipeline reaches by id but never lists."""

from ..extension import action, snippet
from ..references import identity


@action
def dont_destroy_on_load(editor, path):
    """Move a root object out of the open scenes, until Play mode ends."""
    world = editor.world
    item = world.at(path)
    family = [each for each in world.walk() if f"{each.path}/".startswith(f"{item.path}/")]
    world.detach(item)
    for each in family:
        world.change(each, scene=world.kept)
    world.attach(item)


@snippet
def kept_objects(editor):
    return [
        {
            "identity": identity(editor, item),
            "name": item.name,
            "depth": item.path.count("/") - 1,
            "activeSelf": item.active,
            "activeInHierarchy": item.active_in_hierarchy(),
            "tag": item.tag,
            "components": [part.type for part in item.components],
            "types": [part.type for part in item.components],
        }
        for item in editor.world.kept.walk()
    ]
