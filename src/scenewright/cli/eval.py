"""`eval`, with the code in an argument, a file or stdin."""

from __future__ import annotations

import json
import sys
from typing import Any

from msgspec import structs

from scenewright.cli import terminal
from scenewright.cli.command import Command
from scenewright.cli.invocation import Invocation
from scenewright.core.catalog import Parameter
from scenewright.core.errors import Refused
from scenewright.operations import get_operation

_EVAL = get_operation("eval")
_MAX_BYTES = 32 * 2**20


def _evaluate(invocation: Invocation, params: dict[str, Any]) -> int:
    if "code" in params and "file" in params:
        raise Refused("`eval` was given both code and a file.", fix="Give one of them.", code="usage")
    if "file" in params:
        params["code"] = _read_code(params.pop("file"))
    elif params.get("code") == "-" or ("code" not in params and not sys.stdin.isatty()):
        params["code"] = _read_code("-")
    return invocation.show(invocation.perform("eval", params))


def _read_code(name: str) -> str:
    source = terminal.input_name(name)
    with terminal.open_input(name) as stream:
        data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise Refused(
            f"{source} is over the limit of 32 MiB.", fix="Make it a script of the project.", code="too_large"
        )
    try:
        code = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Refused(f"{source} is not UTF-8 or UTF-16 text.", fix="Save it as UTF-8.", code="bad_file") from None
    if not code.strip():
        raise Refused(f"{source} holds no code.", fix="Give C# as an argument, in --file or on stdin.", code="bad_file")
    return code.replace("\r\n", "\n")


def _parameters() -> list[Parameter]:
    declared = [structs.replace(parameter, required=False) for parameter in _EVAL.command.parameters]
    return [*declared, Parameter("file", description="Read the code from this file, or - for stdin.")]


eval_command = Command("eval", _EVAL.function.__doc__ or "", _evaluate, _parameters, _EVAL.positional, {"file": "-f"})
