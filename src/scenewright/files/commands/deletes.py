"""Deleting GameObjects and removing components."""

from typing import Any

from scenewright.core.errors import Refused
from scenewright.core.operation import Target
from scenewright.files.commands.components import REQUIRES, ComponentType
from scenewright.files.commands.fields import one_component
from scenewright.files.commands.registry import command
from scenewright.files.editing import removal
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.assets import identity
from scenewright.files.model.graph import MONO_BEHAVIOUR, TRANSFORMS, Component
from scenewright.files.model.schema import family, is_a


@command("component remove")
def remove_component(transaction: Transaction, target: Target, type: ComponentType = None) -> Any:
    """Take a component off its object."""
    component = one_component(transaction, target, type)
    if not isinstance(component, Component) or component.class_id in TRANSFORMS:
        fix = "Name another component, or use `gameobject delete`."
        raise Refused(
            f"A {component.type} cannot be removed as a component.", fix=fix, code="wrong_type"
        )
    others = [each for each in component.owner.components if each is not component]
    for other in others:
        needs = [REQUIRES[kind] for kind in family(other.type) if kind in REQUIRES]
        if other.class_id == MONO_BEHAVIOUR:
            needs += [
                name for each in transaction.scripts.of(other.script) for name in each.requires
            ]
        if any(
            is_a(component, name) and not any(is_a(each, name) for each in others) for name in needs
        ):
            message = f"The {other.type} on {component.owner.path} requires its {component.type}."
            raise Refused(
                message,
                fix=f"Remove the {other.type} first, or open the Editor.",
                code="component_conflict",
            )
    former = identity(component)
    removal.remove_component(transaction.edit(component.scene), component)
    return former


@command("gameobject delete")
def delete_object(transaction: Transaction, target: Target) -> Any:
    """Remove an object and all below it. References to them in the same file become null."""
    node = transaction.targets.game_object(target)
    former = identity(node)
    removal.delete(transaction.edit(node.scene), node)
    return former
