"""The parameters that our commands have on both backends, and their wording."""

from collections.abc import Callable
from inspect import signature
from typing import Annotated, Any

from msgspec import structs

from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.core.operation import Operation, Target

USUAL_MEANINGS = {
    "asset": "The asset's path, such as Assets/Art/Tree.png.",
    "clip": "The animation clip, such as Assets/Walk.anim.",
    "controller": "The animator controller, such as Assets/Hero.controller.",
    "instance": "The prefab instance, by its path or its id.",
    "material": "The material, such as Assets/Red.mat.",
    "parent": "The parent, by its path or its id; by default the top of the scene.",
    "platform": "The platform whose settings are meant.",
    "settings": "The settings to change. Those left out stay as they are.",
    "target": "The object, by its path (/Level/Cube) or its id.",
}
"""The description of a parameter of this name, unless its command gives one."""

INDEX_MEANING = "Its place among its siblings: 0 is the first, and -1 the last."
INDICES = range(-1, 1 << 31)
Index = Annotated[int | None, INDEX_MEANING, INDICES]

Instance = Annotated[Target, "The instance, or the object in it whose change is meant."]
ONLY = {
    "component": "Only this component: its values, or that it is added or removed.",
    "field": "Only this field of the component, or of the GameObject.",
    "child": "Only the added or removed child of this name.",
}
OnlyComponent = Annotated[str | None, ONLY["component"]]
OnlyField = Annotated[str | None, ONLY["field"]]
OnlyChild = Annotated[str | None, ONLY["child"]]


def keywords_of(function: Callable[..., Any]) -> dict[str, str]:
    """A function's name for each parameter after its first, by the command's name for it."""
    names = list(signature(function).parameters)[1:]
    return {name.rstrip("_").replace("_", "-"): name for name in names}


def command_of(
    function: Callable[..., Any], name: str, effect: Effect, **structured: tuple[Parameter, ...]
) -> Command:
    """The command that a typed function declares. `structured` has the keys of its objects."""
    declared = Operation(function, name, effect).command
    parameters = []
    for key, parameter in zip(keywords_of(function), declared.parameters, strict=True):
        meaning = parameter.description or USUAL_MEANINGS.get(key, "")
        fields = structured.get(key, parameter.fields)
        parameters.append(structs.replace(parameter, name=key, description=meaning, fields=fields))
    return structs.replace(declared, parameters=tuple(parameters))
