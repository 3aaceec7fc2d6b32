"""Declares a command as a typed function of a session and keyword parameters."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import structs

from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.core.known import SCENE_EDITS, known_commands
from scenewright.core.operation import Operation

Function = TypeVar("Function", bound=Callable[..., Any])

Confirm = Annotated[bool, "Go ahead although something is replaced or lost."]

DRY_RUN = Parameter("dry-run", "boolean", "Change nothing, and show the diff.", default=False)
# These lift guards of a live Editor that the files have no need of. They are taken so that one batch fits both.
_LIVE_ONLY = dict.fromkeys(SCENE_EDITS, "allow-play-mode") | {"scene open": "discard", "scene create": "discard"}


class Handler(NamedTuple):
    command: Command
    function: Callable[..., Any]
    keywords: dict[str, str]
    """The function's name for each parameter that it takes."""


HANDLERS: dict[str, Handler] = {}


def command(name: str, **structured: tuple[Parameter, ...]) -> Callable[[Function], Function]:
    """`structured` gives the keys of object parameters."""

    def declare(function: Function) -> Function:
        known = known_commands().get(name)
        effect = Effect(known.effect) if known else Effect.WRITE
        declared = Operation(function, name, effect).command
        keywords = {each.name.replace("_", "-"): each.name for each in declared.parameters}
        parameters = [
            structs.replace(each, name=key, fields=structured.get(key, ()))
            for key, each in zip(keywords, declared.parameters, strict=True)
        ]
        if effect is not Effect.READ:
            parameters.append(DRY_RUN)
        if name in _LIVE_ONLY:
            parameters.append(Parameter(_LIVE_ONLY[name], "boolean", "Has no effect on the files."))
        HANDLERS[name] = Handler(structs.replace(declared, parameters=tuple(parameters)), function, keywords)
        return function

    return declare
