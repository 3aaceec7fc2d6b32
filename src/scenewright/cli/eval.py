"""`eval`, with the code in an argument, a file or stdin."""

from __future__ import annotations

import json

from scenewright.cli import terminal
from scenewright.cli.command import with_file
from scenewright.core.errors import Refused
from scenewright.operations import get_operation

_MAX_BYTES = 32 * 2**20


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


eval_command = with_file(get_operation("eval"), _read_code)
