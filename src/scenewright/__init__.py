"""Drive Unity from Python, in a live Editor or in a project's files. Start with `connect`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scenewright.core.errors import (
        Failed,
        OutcomeUnknown,
        Refused,
        ScenewrightError,
        Unreachable,
    )
    from scenewright.core.results import Result
    from scenewright.library.assertions import expect
    from scenewright.library.log_watch import LogWatch
    from scenewright.library.project import Project, connect

# Loaded on first use, so that the CLI and the pytest plugin start without them.
_HOMES = {
    "Failed": "core.errors",
    "LogWatch": "library.log_watch",
    "OutcomeUnknown": "core.errors",
    "Project": "library.project",
    "Refused": "core.errors",
    "Result": "core.results",
    "ScenewrightError": "core.errors",
    "Unreachable": "core.errors",
    "connect": "library.project",
    "expect": "library.assertions",
}

__all__ = [
    "Failed",
    "LogWatch",
    "OutcomeUnknown",
    "Project",
    "Refused",
    "Result",
    "ScenewrightError",
    "Unreachable",
    "connect",
    "expect",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scenewright' has no attribute {name!r}")
    return getattr(import_module(f"scenewright.{_HOMES[name]}"), name)
