"""Finding the allow and deny rules that match nothing. A misspelt deny rule would stop nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from scenewright.core.catalog import Command, did_you_mean
from scenewright.core.command_table import command_table
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.core.policy import Policy, first_match, visible_names
from scenewright.engine.registry import MODULES, other_names

if TYPE_CHECKING:
    from scenewright.engine.context import Context

_LIKENESS = 0.8
_CATALOG_SECONDS = 5
_WILDCARDS = re.compile(r"[*?\[\]]")


def check_rules(ctx: Context) -> list[str]:
    """Refuse a rule that looks misspelt. Returns a note on each other one that matches nothing."""
    rules = _unknown_rules(ctx.options.policy)
    own_names = _editor_names(ctx) if rules else ()
    notes = []
    for option, rule in rules:
        if first_match((rule,), own_names):
            continue
        near = _near(rule, (*_usual_names(), *_rare_names(), *own_names))
        if near and (own_names or not _is_in_scripts(ctx, rule)):
            raise Refused(
                f"The rule {rule!r} matches nothing. {near}".strip(),
                fix=f"Correct {option} {rule!r}, or leave it out.",
                code="bad_rule",
            )
        unseen = (
            "" if own_names else " The project's own commands are not known without its Editor."
        )
        notes.append(f"The rule {option} {rule!r} matches nothing.{unseen}")
    return notes


@cache
def _unknown_rules(policy: Policy) -> list[tuple[str, str]]:
    """Each rule that matches nothing of Scenewright's or Pipeline's, after its option."""
    rules = [("--allow", rule) for rule in policy.allow]
    rules += [("--deny", rule) for rule in policy.deny]
    return [
        (option, rule)
        for option, rule in rules
        if not first_match((rule,), _usual_names()) and not first_match((rule,), _rare_names())
    ]


@cache
def _usual_names() -> tuple[str, ...]:
    return (*MODULES, *_names_of(map(Command, command_table())))


@cache
def _rare_names() -> tuple[str, ...]:
    """The names that take imports to know."""
    from scenewright.files.commands import HANDLERS

    return (*other_names(), *_names_of(map(Command, HANDLERS)))


def _names_of(commands: Iterable[Command]) -> tuple[str, ...]:
    return tuple(name for command in commands for name in visible_names(command))


def _editor_names(ctx: Context) -> tuple[str, ...]:
    """The names in the Editor's catalog, which has the project's own commands."""
    with suppress(ScenewrightError), ctx.limited(ctx.deadline.within(_CATALOG_SECONDS)):
        if ctx.live:
            return _names_of(ctx.catalog)
    return ()


def _near(rule: str, names: tuple[str, ...]) -> str:
    """A sentence with what the rule may have meant. A glob is compared with the groups."""
    names = tuple(name for name in names if not re.search(r"_[0-9a-f]{8}$", name))
    if not _WILDCARDS.search(rule):
        return did_you_mean(rule, reversed(names), likeness=_LIKENESS)
    globs = {f"{name[: gap.end()]}*" for name in names for gap in re.finditer("[ _.]", name)}
    return did_you_mean(rule, sorted(globs, reverse=True), likeness=_LIKENESS)


def _is_in_scripts(ctx: Context, rule: str) -> bool:
    """Whether a script has the rule's words in quotes, as it would to declare such a command."""
    words = [re.escape(word) for word in re.findall(r"[^\W_]+", rule.removeprefix("Unity_"))]
    declared = re.compile(('"' + "[ _.-]".join(words)).encode(), re.IGNORECASE)
    with suppress(ScenewrightError):
        files = ctx.files
        return any(declared.search(files.read(path) or b"") for path in files.paths(".cs"))
    return False
