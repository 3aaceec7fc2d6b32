"""`run` and `query`: a Unity command of several words, then that command's own parameters."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import Any

import click

from scenewright.cli.builder import CliCommand
from scenewright.cli.invocation import Invocation
from scenewright.core.binding import BARE_FLAG, Word, coerce
from scenewright.core.errors import Refused
from scenewright.engine.registry import get_operation

_KEY = re.compile(r"--([^\W\d][\w.-]*)(?:=(.*))?", re.DOTALL)
_SYNTAX = """

The command's parameters follow it: `--key value`, `--key=value`, a bare `--flag`, or several words
for an array (`--position 0 -1 2`). One that has the name of an option below goes after `--` or in
`--params`. `--help` after the command lists its parameters."""


class UnityCommand(CliCommand):
    def __init__(self, name: str) -> None:
        operation = get_operation(name)
        self.operation = operation.name
        super().__init__(
            name,
            operation.command.description + _SYNTAX,
            self._perform,
            operation.command.parameters,
        )

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return ["COMMAND", "[--KEY VALUE]...", "[OPTIONS]"]

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        # Not eager, as click's own is: what it shows depends on the words.
        return _HELP

    def take_words(self, ctx: click.Context, words: list[str], literal: list[str]) -> None:
        words = [*words, *literal]
        name = list(takewhile(lambda word: not _KEY.fullmatch(word), words))
        pairs = read_pairs(words[len(name) :])
        if "command" in ctx.params and name:
            pairs = _merged(pairs, {"command": ctx.params["command"]})
        if "-h" in name:  # Among the parameters it would be a value.
            name.remove("-h")
            ctx.meta["help"] = True
        if name:
            ctx.params["command"] = " ".join(name)
        elif ctx.meta.get("help") and "command" not in ctx.params:
            click.echo(ctx.get_help())
            ctx.exit()
        if "params" in ctx.params:
            pairs = _merged(
                pairs, coerce(self.parameters["params"], ctx.params["params"], self.operation)
            )
        ctx.params["params"] = pairs

    def _perform(self, invocation: Invocation, params: dict[str, Any]) -> int:
        if click.get_current_context().meta.get("help"):
            return invocation.show(
                invocation.perform("find_commands", {"query": params["command"]})
            )
        return invocation.show(invocation.perform(self.operation, params))


def read_pairs(words: list[str]) -> dict[str, Any]:
    """The parameters in words that start with a `--key`."""
    groups: list[tuple[str, list[Word]]] = []
    for word in words:
        if key := _KEY.fullmatch(word):
            groups.append((key[1], [] if key[2] is None else [Word(key[2])]))
        else:
            groups[-1][1].append(Word(word))
    pairs: dict[str, Any] = {}
    for name, values in groups:
        words_given = values or [BARE_FLAG]
        pairs = _merged(pairs, {name: words_given if len(values) > 1 else words_given[0]})
    return pairs


def _merged(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    if twice := first.keys() & second.keys():
        raise Refused(
            f"{min(twice)!r} was given twice.",
            fix="Give it once. An array is several words after one --key.",
            code="bad_argument",
        )
    return first | second


_HELP = click.Option(
    ["--help"],
    is_flag=True,
    expose_value=False,
    callback=lambda ctx, _option, wanted: ctx.meta.update(help=wanted),
    help="Show this message, or the parameters of COMMAND.",
)

run_command = UnityCommand("run")
query_command = UnityCommand("query")
