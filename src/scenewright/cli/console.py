"""`console`, and following it as entries arrive."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from scenewright.cli import terminal
from scenewright.cli.builder import declared
from scenewright.cli.invocation import Invocation
from scenewright.core.catalog import Parameter
from scenewright.core.command_table import CONSOLE_BUFFER
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Unreachable
from scenewright.engine.registry import get_operation
from scenewright.operations.console import Console

if TYPE_CHECKING:
    from collections.abc import Iterator

    from scenewright.engine.engine import Reply

_POLL = 0.2
_RETRY = 0.5
_FOLLOW = Parameter(
    "follow",
    "boolean",
    "Keep printing new entries until Ctrl-C or --timeout. With --json, one document a line.",
    default=False,
)


def _console(invocation: Invocation, params: dict[str, Any]) -> int:
    if not params.pop("follow", False):
        return invocation.show(invocation.perform("console", params))
    failed, compilation = False, None
    with suppress(KeyboardInterrupt):
        for reply in _replies(invocation, params):
            page = cast(Console, reply.result)
            failed = failed or reply.failure is not None
            lines = _news(page, compilation)
            compilation = page.compilation
            if lines and not _print(invocation, reply, lines):
                break
    return int(failed)


def _replies(invocation: Invocation, params: dict[str, Any]) -> Iterator[Reply]:
    """The first page, then each later one. Only the first needs the Editor to be there."""
    until = Deadline(invocation.options.timeout or math.inf, invocation.cancel)
    reply, absence = invocation.perform("console", params), None
    yield reply
    for _ in until.polls(_POLL):
        after = {"since": cast(Console, reply.result).cursor, "limit": CONSOLE_BUFFER}
        try:
            reply, absence = (
                invocation.perform("console", params | after, timeout=until.within(60).seconds),
                None,
            )
        except Unreachable as error:
            if error.code != absence and not until.over:
                terminal.warn(f"{error.message} Waiting for the Editor.")
            absence = error.code
            until.sleep(_RETRY)
        else:
            yield reply


def _news(page: Console, earlier_compilation: str | None) -> list[str]:
    lines = []
    if page.reset:
        lines.append("The Editor was restarted.")
    elif page.dropped:
        lines.append("Some entries were cleared or overwritten before they were read.")
    if page.compilation != earlier_compilation:
        lines.append(page.headline())
        logged = "\n".join(entry.message for entry in page.entries)
        lines += [str(error) for error in page.compile_errors if error.message not in logged]
    return lines + [entry.text() for entry in page.entries]


def _print(invocation: Invocation, reply: Reply, lines: list[str]) -> bool:
    return (
        terminal.print_json(reply.document(), one_line=True)
        if invocation.json
        else terminal.say("\n".join(lines))
    )


console_command = declared(get_operation("console"), _console, _FOLLOW)
