"""Declares a command as a typed function of a transaction and keyword parameters."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import structs

from scenewright.core.catalog import Command, Effect, Parameter, guard_overrides
from scenewright.core.command_table import traits_of
from scenewright.core.errors import Refused
from scenewright.recipes.parameters import command_of, keywords_of

Function = TypeVar("Function", bound=Callable[..., Any])

BreakReferences = Annotated[bool, "Do it although that breaks what other files use."]
Confirm = Annotated[bool, "Go ahead although something is lost."]
Consent = Annotated[bool, "It is refused without this."]
Replace = Annotated[bool, "Replace the file if it exists. `overwrite` says the same."]

SCENE_FILE = "The scene's file, such as Assets/Scenes/Main.unity."

DRY_RUN = Parameter("dry-run", "boolean", "Change nothing, and show the diff.", default=False)


class Handler(NamedTuple):
    command: Command
    function: Callable[..., Any]
    keywords: dict[str, str]
    """The function's name for each parameter that it takes."""

    def run(self, transaction: Any, args: Mapping[str, Any]) -> Any:
        keywords = {name: args[key] for key, name in self.keywords.items() if key in args}
        return self.function(transaction, **keywords)


HANDLERS: dict[str, Handler] = {}


def command(
    name: str | Command, effect: Effect | None = None, **structured: tuple[Parameter, ...]
) -> Callable[[Function], Function]:
    """Declare a command of the file backend.

    Args:
        name: Pipeline's name for it, or one of our own in the same style. Or a whole command
            that the backends share.
        effect: Required unless the command table has the command.
        structured: The keys of each parameter that is an object.
    """
    if isinstance(name, Command):
        return partial(_register, name)
    if not (effect or traits_of(name).effect):
        raise TypeError(f"'{name}' is not in the command table, so it must state its effect.")
    effect = effect or Effect(traits_of(name).effect)
    return lambda function: _register(command_of(function, name, effect, **structured), function)


def _register(declared: Command, function: Function) -> Function:
    keywords = keywords_of(function)
    parameters = list(declared.parameters)
    if declared.effect is not Effect.READ:
        parameters.append(DRY_RUN)
    # An Editor's guards that the files do not need can be lifted too, so one batch fits both.
    for override in guard_overrides(declared.name):
        if override.name not in keywords:
            parameters.append(structs.replace(override, description="Only for an Editor."))
    served = structs.replace(declared, parameters=tuple(parameters))
    HANDLERS[declared.name] = Handler(served, function, keywords)
    return function


def require_confirmed(confirm: bool, work: str) -> None:
    """Refuse what Pipeline's own command does only with `confirm`."""
    if not confirm:
        message = f"{work} needs confirmation."
        raise Refused(message, fix="Pass confirm=true.", code="needs_confirmation")
