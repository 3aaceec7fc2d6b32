"""Copying a GameObject into another scene or prefab."""

from typing import Any

from scenewright.core.errors import Refused
from scenewright.files.commands import gameobjects
from scenewright.files.commands.prefabs import require_no_cycle_below
from scenewright.files.commands.registry import command
from scenewright.files.editing.copy_object import copy_object
from scenewright.files.editing.scalars import checked_text
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import identity
from scenewright.recipes.object_commands import COPY


@command(COPY)
def copy(
    transaction: Transaction,
    target: Any,
    to_scene: str,
    parent: str | None = None,
    name: str | None = None,
    index: int | None = None,
) -> Any:
    """Serve `gameobject copy` on the files.

    Notes:
        The copy keeps its local pose, its prefab instances and the references among its own
        objects. A mesh or a material that is saved inside the scene is carried into another scene,
        but not into a prefab. In an Editor, a prefab or a closed scene that gets the copy is saved
        at once.
    """
    node = transaction.targets.game_object(target)
    gameobjects.require_whole(node)
    scene = transaction.targets.scene(to_scene)
    above = gameobjects.parent_in(transaction, scene, parent)
    if above and above.scene.path != scene.path:
        message = f"The parent is in {above.scene.path}, not in {scene.path}."
        raise Refused(message, fix=f"Name an object of {scene.path}.", code="wrong_scene")
    require_no_cycle_below(transaction, node, scene.path)
    made, cleared = copy_object(transaction, node, checked_text(name or node.name), scene, above)
    gameobjects.move_to_index(transaction, made, index)
    return identity(made) | {"scenePath": scene.path, "clearedReferences": cleared}
