"""The commands on objects that Pipeline lacks. Each backend does their work in its own way."""

from scenewright.core.catalog import Command, Effect, Parameter, PathUse
from scenewright.recipes.parameters import INDEX_MEANING, INDICES, USUAL_MEANINGS

_TARGET = Parameter("target", "objectref", USUAL_MEANINGS["target"], required=True)
_INDEX_BOUNDS = (INDICES[0], INDICES[-1])
_COPYS_NAME = "The copy's name."

COPY = Command(
    "gameobject copy",
    "Copy an object into a scene or a prefab, and list the references that could not follow.",
    (
        _TARGET,
        Parameter(
            "to-scene",
            "string",
            "The scene or prefab that gets the copy.",
            required=True,
            path=PathUse.ASSET,
        ),
        Parameter("parent", "string", "The path of an object in there; by default its top."),
        Parameter("name", "string", _COPYS_NAME),
        Parameter("index", "integer", INDEX_MEANING, bounds=_INDEX_BOUNDS),
    ),
    Effect.WRITE,
)
DUPLICATE = Command(
    "gameobject duplicate",
    "Copy an object beside itself.",
    (_TARGET, Parameter("name", "string", _COPYS_NAME, required=True)),
    Effect.WRITE,
)
SET_SIBLING_INDEX = Command(
    "gameobject set_sibling_index",
    "Move an object among its siblings.",
    (_TARGET, Parameter("index", "integer", INDEX_MEANING, required=True, bounds=_INDEX_BOUNDS)),
    Effect.WRITE,
)
SET_STATIC = Command(
    "gameobject set_static",
    "Set or clear all of an object's static flags.",
    (
        _TARGET,
        Parameter(
            "static", "boolean", "True sets the flags, and false clears them.", required=True
        ),
    ),
    Effect.WRITE,
)
COPY_COMPONENT = Command(
    "component copy",
    "Give an object a copy of any component, a package's script included, with its values.",
    (
        Parameter(
            "source",
            "objectref",
            "The component, or the object or prefab that has it.",
            required=True,
        ),
        Parameter("target", "objectref", "The object that gets the copy.", required=True),
        Parameter("type", "string", "The component's type, if the source is an object."),
    ),
    Effect.WRITE,
)
