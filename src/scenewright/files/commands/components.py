"""Adding built-in components and scripts to GameObjects, and copying components."""

import re
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Annotated, Any

from scenewright.core.errors import Refused, bad_argument
from scenewright.core.operation import Target
from scenewright.core.text import some
from scenewright.files.commands import create_assets
from scenewright.files.commands.registry import command
from scenewright.files.editing.add_component import add_component, add_script, script_path
from scenewright.files.editing.copy_component import copy_component
from scenewright.files.editing.file_editor import null
from scenewright.files.editing.set_reference import reference_to
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import identity
from scenewright.project.model.graph import Component
from scenewright.recipes.object_commands import COPY_COMPONENT
from scenewright.recipes.ui import brief

ComponentType = Annotated[str | None, "The component's type, if the target is a GameObject."]
_PROFILE = "UnityEngine.Rendering.VolumeProfile"
_LONGEST_NAME = 50


@command("component add")
def add(
    transaction: Transaction,
    target: Target,
    type: Annotated[str, "Such as Rigidbody, or the name of a script."],
) -> Any:
    """Add a built-in or UI component, or one of the project's scripts, and all that it requires.

    Notes:
        A script of the project wins over one of Unity's classes with the same name. The files know
        the defaults of these:

        - MeshFilter, the Mesh, SkinnedMesh, Sprite, Line and Trail renderers, ParticleSystem,
          Camera, Light, ReflectionProbe, SortingGroup, LODGroup, Volume and TextMeshPro.
        - Grid, Tilemap, TilemapRenderer and TilemapCollider2D.
        - Rigidbody, CharacterController, the Box, Sphere, Capsule and Mesh colliders, and the five
          joints.
        - Rigidbody2D, ConstantForce2D, the Box, Circle, Capsule, Polygon, Edge and Composite 2D
          colliders, and the 2D joints and effectors.
        - Animator, Animation, PlayableDirector, AudioSource, AudioListener, NavMeshAgent,
          NavMeshObstacle and NavMeshSurface.
        - RectTransform, the canvas components, uGUI's and TextMeshPro's graphics and controls,
          masks, effects, layout groups and fitters, UIDocument, EventSystem, EventTrigger, both
          input modules and the raycasters.

        Any other class is copied from a prefab or a scene that has one, without its references and
        listeners. A clash is refused, as is a script of a package that the project lacks. A
        renderer gets its render pipeline's default material. A collider fits the object's
        primitive, saved mesh or sprite, but not a model, and a polygon gets the sprite's rectangle.
        On the files, a Volume gets a new, empty profile.
    """
    component = add_component(transaction, transaction.targets.game_object(target), type)
    if "sharedProfile" in component.fields and component.type == "Volume":
        _give_profile(transaction, component)
    return identity(component)


def _give_profile(transaction: Transaction, volume: Component) -> None:
    """Make an empty profile where the Inspector's New button would: in the scene's own folder."""
    file = PurePosixPath(volume.scene.path)
    folder = file.parent if volume.scene.is_prefab else file.with_suffix("")
    if file.parts[0] != "Assets":
        folder = PurePosixPath("Assets")
    name = re.sub(r"[^\w ()-]", "_", volume.owner.name[:_LONGEST_NAME]).strip() or "Volume"
    endings = chain([""], (f" {number}" for number in count(1)))
    paths = (f"{folder}/{name} Profile{ending}.asset" for ending in endings)
    path = next(path for path in paths if transaction.is_folder(path) is None)
    path = create_assets.create(transaction, path, _PROFILE)["assetPath"]
    profile = reference_to(transaction, volume, path, null(), None)
    transaction.edit(volume.scene).set(volume, ("sharedProfile",), profile)
    transaction.note(f"Its profile is the new {path}, which has no effects yet.")


@command("script attach")
def attach(
    transaction: Transaction,
    target: Target,
    type: Annotated[str | None, "The script's class."] = None,
    script: Annotated[str | None, "The script's path, in place of `type`."] = None,
) -> Any:
    """Add one of the project's scripts, by class name or by path. Nothing is compiled."""
    if (type is None) == (script is None):
        raise bad_argument("'script attach' needs either 'type' or 'script'.", "Give one of them.")
    node = transaction.targets.game_object(target)
    path = script_path(transaction, type) if type else transaction.targets.asset(script).path
    if path is None:
        fix = "`component add` adds Unity's own components, and `component copy` a package's."
        raise Refused(
            f"{type!r} is not one of the project's scripts.", fix=fix, code="needs_editor"
        )
    return identity(add_script(transaction, node, path))


@command(COPY_COMPONENT)
def copy(transaction: Transaction, source: Any, target: Any, type: str | None = None) -> Any:
    """Serve `component copy` on the files.

    Notes:
        A script whose package is not on disk has no name, so give the id that `inspect` shows as
        `source`. On the files, references to objects of another file are cleared and listed. An
        Editor copies the fields that the Inspector shows.
    """
    original = transaction.targets.component(source, type)
    made, cleared = copy_component(transaction, original, transaction.targets.game_object(target))
    report = brief(identity(made))
    if cleared:
        report["note"] = f"Cleared what pointed into {original.scene.path}: {some(cleared)}."
    return report
