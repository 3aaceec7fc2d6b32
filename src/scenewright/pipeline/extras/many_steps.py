"""Declares commands of ours that are made of several of Pipeline's writes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import structs

from scenewright.core.catalog import Command, Effect, guard_overrides
from scenewright.core.command_table import traits_of
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError
from scenewright.core.text import some
from scenewright.pipeline.extras.snippets import Ask, ExtraCommand
from scenewright.recipes.facts import ProjectFacts
from scenewright.recipes.parameters import command_of, keywords_of


class EditorAccess(NamedTuple):
    """What the steps of a command have of the Editor and its project."""

    ask: Ask
    facts: ProjectFacts
    resolve: Callable[[Any], Any]
    """Gives a handle for an object's name or id, by the rules that a target follows."""


def many_steps(
    name: str | Command, steps: Callable[..., Any], backend: Callable[[EditorAccess], Any]
) -> ExtraCommand:
    """A command whose parameters and work are those of `steps`, a function of a backend.

    If it fails midway, its error says what it had already done.
    """
    command, keywords = _declared(name, steps)

    def serve(ask: Ask, args: dict[str, Any]) -> Any:
        done: dict[str, str] = {}

        def ask_and_note(command: str, params: dict[str, Any]) -> Any:
            result = ask(command, params)
            if traits_of(command).edits_scene:
                _note(done, command, result)
            return result

        access = EditorAccess(ask_and_note, args["facts"], args["resolve"])
        arguments = {keyword: args[key] for key, keyword in keywords.items() if key in args}
        try:
            return steps(backend(access), **arguments)
        except ScenewrightError as error:
            if not done:
                raise
            raise _midway(command.name, error, list(done.values())) from None

    return ExtraCommand(command, "component set_properties", serve, reads_files=True)


def one_snippet(name: str | Command, work: Callable[..., Any]) -> ExtraCommand:
    """A command whose parameters are those of `work`, a function of `ask` that runs our C#."""
    command, keywords = _declared(name, work)

    def serve(ask: Ask, args: dict[str, Any]) -> Any:
        return work(ask, **{keyword: args[key] for key, keyword in keywords.items() if key in args})

    return ExtraCommand(command, "script eval", serve)


def _declared(
    declared: str | Command, function: Callable[..., Any]
) -> tuple[Command, dict[str, str]]:
    """The command, which the function declares if it is only named, and the function's keywords."""
    if isinstance(declared, str):
        declared = command_of(function, declared, Effect(traits_of(declared).effect))
    parameters = (*declared.parameters, *guard_overrides(declared.name))
    return structs.replace(declared, parameters=parameters), keywords_of(function)


def _note(done: dict[str, str], command: str, result: Any) -> None:
    """Note a write, unless it is to an object that an earlier one made or changed."""
    changed = result[0] if isinstance(result, list) else result
    changed = changed.get("component", changed)
    path = changed.get("hierarchyPath") or changed.get("assetPath")
    if not any(f"{path}/".startswith(f"{place}/") for place in done):
        verb = "made" if command.startswith("gameobject create") else "changed"
        done[path] = f"{verb} {path} ({changed['type']})"


def _midway(name: str, error: ScenewrightError, done: list[str]) -> ScenewrightError:
    message = f"'{name}' stopped midway. It had already {some(done)}. {error.message}"
    fix = "Look at that with `inspect`, and take it back before repeating the command."
    if isinstance(error, Refused | Failed):
        return Failed(message, fix=fix, code="partly_done")
    return OutcomeUnknown(message, fix=fix)
