"""`eval` and `playtest`, whose code or steps can come from an argument, a file or stdin."""

from __future__ import annotations

import json
import sys
from typing import Any

from msgspec import structs

from scenewright.cli import terminal
from scenewright.cli.builder import CliCommand
from scenewright.cli.invocation import Invocation
from scenewright.core.catalog import Parameter
from scenewright.core.errors import Refused
from scenewright.core.operation import Operation
from scenewright.engine.registry import get_operation

_MAX_BYTES = 32 * 2**20


def _with_file(operation: Operation) -> CliCommand:
    (name,) = operation.positional
    parameters = [
        structs.replace(parameter, required=False) for parameter in operation.command.parameters
    ]
    parameters.append(
        Parameter("file", description=f"Read the {name} from this file, or - for stdin.")
    )

    def perform(invocation: Invocation, params: dict[str, Any]) -> int:
        if name in params and "file" in params:
            raise Refused(
                f"`{operation.name}` was given both {name} and a file.",
                fix="Give one.",
                code="usage",
            )
        if (
            "file" in params
            or params.get(name) == "-"
            or (name not in params and not sys.stdin.isatty())
        ):
            params[name] = _read(params.pop("file", "-"), name)
        return invocation.show(invocation.perform(operation.name, params))

    return CliCommand(
        operation.name, operation.command.description, perform, parameters, [name], {"file": "-f"}
    )


def _read(file: str, what: str) -> str:
    source = terminal.input_name(file)
    with terminal.open_input(file) as stream:
        data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise Refused(
            f"{source} is over the limit of 32 MiB.", fix="Split it up.", code="too_large"
        )
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Refused(
            f"{source} is not UTF-8 or UTF-16 text.", fix="Save it as UTF-8.", code="bad_file"
        ) from None
    if not text.strip():
        fix = f"Give the {what} as an argument, in --file or on stdin."
        raise Refused(f"{source} holds no {what}.", fix=fix, code="bad_file")
    return text.replace("\r\n", "\n")


eval_command = _with_file(get_operation("eval"))
playtest_command = _with_file(get_operation("playtest"))
