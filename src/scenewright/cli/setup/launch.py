"""The command with which a client starts this very installation."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import structs

import scenewright
from scenewright.cli.builder import flag
from scenewright.core.catalog import spelling
from scenewright.engine.options import Options

_LIMITS = {"readonly", "allow", "deny"}
"""Setting up again adds to these, and never lifts one."""
_PASSED_ON = ("port", "offline", "edit_files", "scene", "force", "timeout", "max_batch_steps")


def serve_options(root: Path, options: Options, tools: str | None) -> list[list[str]]:
    """Each option as its words."""
    given = {"project": root, "tools": tools, **structs.asdict(options.policy)}
    given |= {
        name: getattr(options, name)
        for name in _PASSED_ON
        if getattr(options, name) != getattr(Options(), name)
    }
    return [
        [flag(name)] if value is True else [flag(name), str(value)]
        for name, values in given.items()
        for value in (values if isinstance(values, tuple) else [values] if values else [])
    ]


def launch_entry(wanted: list[list[str]], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Clients have a PATH of their own, so the interpreter is named. -P keeps their folder off the import path."""
    replaced = {spelling(option[0]) for option in wanted} - _LIMITS
    kept = [
        each
        for each in _earlier_options(earlier)
        if each in wanted or spelling(each[0]) not in replaced
    ]
    words = [
        word
        for option in (*kept, *(each for each in wanted if each not in kept))
        for word in option
    ]
    entry: dict[str, Any] = {
        "command": sys.executable,
        "args": ["-P", "-m", "scenewright", "serve", *words],
    }
    source = Path(scenewright.__file__).resolve().parent.parent
    if any(
        folder and Path(folder).resolve() == source
        for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep)
    ):
        variables = earlier.get("env")
        entry["env"] = {"PYTHONPATH": str(source)} | (
            variables if isinstance(variables, dict) else {}
        )
    return entry


def pinned_project(entry: Mapping[str, Any]) -> str | None:
    return next(
        (option[-1] for option in _earlier_options(entry) if option[0] == "--project"), None
    )


def is_temporary(prefix: Path) -> bool:
    """`uvx` and `pipx run` keep their environments in a cache, which is marked as one."""
    return any(os.path.exists(folder / "CACHEDIR.TAG") for folder in prefix.parents)


def _earlier_options(entry: Mapping[str, Any]) -> list[list[str]]:
    """The server's options in an existing entry. Before `serve`, any but a limit may be a launcher's, such as uv's."""
    args = entry.get("args")
    if not isinstance(args, list) or "serve" not in args:
        return []
    serve = args.index("serve")
    return [
        *(option for option in _grouped(args[:serve]) if spelling(option[0]) in _LIMITS),
        *_grouped(args[serve + 1 :]),
    ]


def _grouped(words: list[Any]) -> list[list[str]]:
    options: list[list[str]] = []
    for word in map(str, words):
        if word.startswith("--") or not options:
            options.append(word.split("=", 1))
        else:
            options[-1].append(word)
    return options
