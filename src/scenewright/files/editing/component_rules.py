"""Which components Unity allows together on a GameObject, and which need others."""

from scenewright.core.errors import Refused
from scenewright.project.model.callbacks import script_of
from scenewright.project.model.graph import Component, GameObject, Object
from scenewright.project.types.csharp_types import ScriptType
from scenewright.unity.unity_classes import UnityClass, family, unity_classes

_EXCLUSIVE = (
    ({"Rigidbody", "Collider"}, {"Rigidbody2D", "Collider2D"}),
    ({"SpriteRenderer"}, {"MeshFilter", "MeshRenderer", "SkinnedMeshRenderer"}),
)


def kinds(name: str, script: ScriptType | None = None) -> frozenset[str]:
    """The classes of Unity and its packages that a class or a script is, or derives from."""
    return family(script.outside_base if script else name)


def kinds_of(thing: Object) -> frozenset[str]:
    return kinds(thing.type, script_of(thing))


def requirements(classes: frozenset[str], script: ScriptType | None) -> list[str]:
    """The components that one of these classes needs beside it, in the order to add them."""
    needs = {need for known in _known(classes) for need in known.needs}
    needed = sorted(needs, key=lambda need: (need != "RectTransform", need))
    for ancestor in script.lineage if script else ():
        for part in ancestor.parts:
            needed += part.declared.requires
    return list(dict.fromkeys(needed))


def _known(classes: frozenset[str]) -> list[UnityClass]:
    return [unity_classes()[name] for name in classes if name in unity_classes()]


def require_room(node: GameObject, name: str, script: ScriptType | None) -> None:
    """Refuse a component that Unity would not add beside those that the object has."""
    ours = kinds(name, script)
    for other in node.components:
        theirs = kinds_of(other)
        excluded = any(
            (a & ours and b & theirs) or (b & ours and a & theirs) for a, b in _EXCLUSIVE
        )
        is_single = any(known.is_single for known in _known(ours & theirs))
        if excluded or is_single or _is_single_script(script, other):
            message = f"{node.path} has a {other.type}, so Unity allows no {name} to be added."
            if other.type == name:
                message = f"{node.path} already has a {name}, and Unity allows only one."
            fix = f"Use or remove the {other.type}."
            raise Refused(message, fix=fix, code="component_conflict")


def _is_single_script(script: ScriptType | None, other: Component) -> bool:
    """Whether both derive from a class that is marked `[DisallowMultipleComponent]`."""
    theirs = script_of(other) if script else None
    if script is None or theirs is None:
        return False
    shared = (ancestor for ancestor in script.lineage if ancestor in theirs.lineage)
    return any(part.declared.is_single for ancestor in shared for part in ancestor.parts)


def shown_as_one(component: Component) -> list[Component]:
    """A component, and any other that the Inspector shows as a part of it."""
    together = [component]
    if component.kind == "ParticleSystem":
        siblings = component.owner.components
        together += [other for other in siblings if other.kind == "ParticleSystemRenderer"]
    return together
