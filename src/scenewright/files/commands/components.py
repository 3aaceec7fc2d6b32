"""Adding built-in components and scripts to GameObjects."""

from typing import Annotated, Any

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused
from scenewright.core.operation import Target
from scenewright.files.commands import gameobjects
from scenewright.files.commands.registry import command
from scenewright.files.editing import hierarchy
from scenewright.files.editing.file_editor import needs_editor
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.assets import IMPORTED, NATIVE, identity
from scenewright.files.model.graph import Component, GameObject
from scenewright.files.model.schema import family, is_a
from scenewright.files.store import builtin_assets
from scenewright.files.text.document import clone
from scenewright.files.text.fields import FileRef
from scenewright.files.types.scripts import SCRIPT_ID

ComponentType = Annotated[str | None, "The component's type, if the target is a GameObject."]

_MANY = {"BoxCollider", "SphereCollider", "CapsuleCollider", "MeshCollider", "AudioSource"}
_MANY |= {"BoxCollider2D", "CircleCollider2D", "CapsuleCollider2D"}
_SINGLE = {
    "MeshFilter",
    "MeshRenderer",
    "SpriteRenderer",
    "Rigidbody",
    "Rigidbody2D",
    "CharacterController",
}
_SINGLE |= {"Camera", "Light", "AudioListener", "CanvasGroup", "CanvasRenderer"}
_ADDABLE = {kind.lower(): kind for kind in (*_MANY, *_SINGLE)}
_EXCLUSIVE = (
    ({"Rigidbody", "Collider"}, {"Rigidbody2D", "Collider2D"}),
    ({"SpriteRenderer"}, {"MeshFilter", "MeshRenderer", "SkinnedMeshRenderer"}),
)
REQUIRES = {
    "Joint": "Rigidbody",
    "Joint2D": "Rigidbody2D",
    "ConstantForce": "Rigidbody",
    "Graphic": "CanvasRenderer",
    "CanvasScaler": "Canvas",
    "GraphicRaycaster": "Canvas",
    "ParticleSystem": "ParticleSystemRenderer",
    "ParticleSystemRenderer": "ParticleSystem",
    "TilemapRenderer": "Tilemap",
    "UniversalAdditionalCameraData": "Camera",
    "UniversalAdditionalLightData": "Light",
}
_NO_COMPONENT_BASES = {
    "",
    "ScriptableObject",
    "Editor",
    "EditorWindow",
    "PropertyDrawer",
    "StateMachineBehaviour",
}


@command("component add")
def add(transaction: Transaction, target: Target, type: str) -> Any:
    """Add a collider, rigidbody, renderer, camera, light, audio source or one of the project's scripts."""
    return identity(_add(transaction, transaction.targets.game_object(target), type))


@command("script attach")
def attach(
    transaction: Transaction, target: Target, type: str | None = None, script: str | None = None
) -> Any:
    """Add one of the project's scripts, by class name or by path. Nothing is compiled."""
    if (type is None) == (script is None):
        raise Refused(
            "'script attach' needs either 'type' or 'script'.",
            fix="Give one of the two.",
            code="bad_argument",
        )
    node = transaction.targets.game_object(target)
    path = (
        transaction.targets.asset(script).path if script else _script_path(transaction, type or "")
    )
    return identity(_add_script(transaction, node, path or ""))


def _add(
    transaction: Transaction, node: GameObject, name: str, adding: tuple[str, ...] = ()
) -> Component:
    kind = _ADDABLE.get(name.removeprefix("UnityEngine.").lower())
    if kind is None:
        return _add_script(transaction, node, _script_path(transaction, name), adding)
    for other in node.components:
        ours, theirs = family(kind), family(other.kind)
        clash = any((a & ours and b & theirs) or (b & ours and a & theirs) for a, b in _EXCLUSIVE)
        if clash or (kind in _SINGLE and other.kind == kind):
            message = f"{node.path} has a {other.kind}, so Unity allows no {kind} to be added."
            raise Refused(
                message, fix=f"Use or remove the {other.kind}.", code="component_conflict"
            )
    return hierarchy.add_component(
        transaction.edit(node.scene), node, (kind, _initial_values(transaction, node, kind))
    )


def _initial_values(transaction: Transaction, node: GameObject, kind: str) -> dict[str, Any]:
    if kind == "MeshRenderer":
        return {"m_Materials": [gameobjects.default_material(transaction).written()]}
    if kind == "SpriteRenderer":
        is_urp = transaction.render_pipeline == "URP"
        material = (
            FileRef(2100000, builtin_assets.URP_SPRITE_MATERIAL, NATIVE)
            if is_urp
            else FileRef(10754, builtin_assets.BUILTIN_EXTRA)
        )
        return {"m_Materials": [material.written()]}
    mesh = next(
        (each.fields.get("m_Mesh") for each in node.components if each.kind == "MeshFilter"), None
    )
    return {"m_Mesh": clone(mesh)} if kind == "MeshCollider" and mesh else {}


def _script_path(transaction: Transaction, name: str) -> str:
    scripts = transaction.scripts
    paths = scripts.by_class.get(name.rpartition(".")[2], [])
    if "." in name:
        paths = [
            path
            for path in paths
            if (declared := scripts.main_class(path)) is None or declared.full_name == name
        ]
        paths = [] if name.startswith(("UnityEngine.", "TMPro.")) else paths
    if len(paths) > 1:
        fix = "Give the class with its namespace, or use `script attach` with the path."
        raise Refused(
            f"{name!r} matches {len(paths)} scripts: {', '.join(paths)}.",
            fix=fix,
            code="ambiguous_object",
        )
    if not paths:
        hint = did_you_mean(name, (*_ADDABLE.values(), *scripts.by_class))
        message = f"{name!r} is neither one of the project's scripts nor a component that can be added from the files."
        raise Refused(message, fix=f"{hint}Open the Editor for others.", code="needs_editor")
    return paths[0]


def _add_script(
    transaction: Transaction, node: GameObject, path: str, adding: tuple[str, ...] = ()
) -> Component:
    script = FileRef(SCRIPT_ID, transaction.guid(path) or "", IMPORTED)
    if not (script.guid and path.endswith(".cs")):
        raise Refused(
            f"{path} is not a script with a .meta file.",
            fix="Give a .cs file's path.",
            code="wrong_type",
        )
    classes = transaction.scripts.of(script)
    outside = {each.base for each in classes} - {each.name for each in classes}
    is_unfit = not classes or classes[0].is_abstract or outside <= _NO_COMPONENT_BASES
    if "/Editor/" in path or (is_unfit and transaction.is_folder(path) is False):
        fix = "Unity attaches only a concrete MonoBehaviour from outside Editor folders."
        raise Refused(f"{path} holds no class that can be a component.", fix=fix, code="wrong_type")
    if any(each.is_single for each in classes) and any(
        each.script == script for each in node.components
    ):
        message = f"{node.path} already has a {classes[0].name}, which allows only one."
        raise Refused(message, fix="Use the one that it has.", code="component_conflict")
    adding = (*adding, transaction.scripts.name(script) or "")
    for required in (name for each in classes for name in each.requires):
        if required not in adding and not any(is_a(each, required) for each in node.components):
            if node.unexpanded:
                raise needs_editor(
                    f"{adding[-1]} requires a {required}; the files do not tell if {node.path} has one."
                )
            _add(transaction, node, required, adding)
    return hierarchy.add_component(
        transaction.edit(node.scene), node, ("MonoBehaviour", {"m_Script": script.written()})
    )
