"""The operations by name. Each one's module is imported when it is first needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from scenewright.core.binding import takes_keys
from scenewright.core.catalog import Command
from scenewright.core.operation import DECLARED, Operation
from scenewright.engine.operation_modules import MODULES

__all__ = ["MODULES", "all_operations", "get_operation", "means_operation", "other_names"]

_TOOL_MODULES = ("batch.mcp_for_unity",)
_FACE_COMMANDS = ("setup", "serve", "demo", "wait")


def get_operation(name: str) -> Operation:
    if name not in DECLARED:
        import_module(f"scenewright.{MODULES[name]}")
    return DECLARED[name]


def all_operations() -> list[Operation]:
    return [get_operation(name) for name in MODULES]


def other_names() -> Iterable[str]:
    """What a caller can name besides operations and commands."""
    yield from _FACE_COMMANDS
    for operation in all_operations():
        yield from operation.aliases
    for module in _TOOL_MODULES:
        yield from import_module(f"scenewright.{module}").TOOLS


def means_operation(
    operation: Operation, namesake: Command | None, params: Mapping[str, Any], *, usually: bool
) -> bool:
    """Whether a name that a command has too means the operation.

    Keys that fit only one of the two decide. Otherwise it is as it `usually` is on this route.
    """
    if namesake is None:
        return True
    fits_operation = takes_keys(operation.command, params.keys() - {"timeout"})
    return usually if fits_operation == takes_keys(namesake, params) else fits_operation
