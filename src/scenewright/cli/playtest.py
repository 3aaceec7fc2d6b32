"""`playtest`, with the steps in an argument, a file or stdin."""

from __future__ import annotations

from typing import Any

from scenewright.batch.source import read_batch
from scenewright.cli import terminal
from scenewright.cli.command import with_file
from scenewright.operations import get_operation


def _read_steps(name: str) -> Any:
    with terminal.open_input(name) as stream:
        return read_batch(stream, terminal.input_name(name))["commands"]


playtest_command = with_file(get_operation("playtest"), _read_steps)
