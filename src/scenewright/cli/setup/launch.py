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
    """The options to pass on to the server, each as its words."""
    given = {"project": root, "tools": tools, **structs.asdict(options.policy)}
    given |= {
        name: getattr(options, name)
        for name in _PASSED_ON
        if getattr(options, name) != getattr(Options(), name)
    }
    options_as_words = []
    for name, values in given.items():
        for value in values if isinstance(values, tuple) else [values]:
            if value:
                options_as_words.append([flag(name)] if value is True else [flag(name), str(value)])
    return options_as_words


def launch_entry(wanted: list[list[str]], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """A client's entry for the server, with the options of its `earlier` entry that still hold.

    Clients have a PATH of their own, so Python is named. -P keeps their folder off the import path.
    """
    replaced = {spelling(option[0]) for option in wanted} - _LIMITS
    kept = [
        each
        for each in _earlier_options(earlier)
        if each in wanted or spelling(each[0]) not in replaced
    ]
    added = [each for each in wanted if each not in kept]
    words = [word for option in (*kept, *added) for word in option]
    entry: dict[str, Any] = {
        "command": sys.executable,
        "args": ["-P", "-m", "scenewright", "serve", *words],
    }
    if needed := own_environment():
        variables = earlier.get("env")
        entry["env"] = needed | (variables if isinstance(variables, dict) else {})
    return entry


def own_environment() -> dict[str, str]:
    """The variables without which another process would not find this copy of Scenewright."""
    source = Path(scenewright.__file__).resolve().parent.parent
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    is_on_path = any(folder and Path(folder).resolve() == source for folder in folders)
    return {"PYTHONPATH": str(source)} if is_on_path else {}


def pinned_project(entry: Mapping[str, Any]) -> str | None:
    return next(
        (option[-1] for option in _earlier_options(entry) if option[0] == "--project"), None
    )


def is_temporary(prefix: Path) -> bool:
    """`uvx` and `pipx run` keep their environments in a cache, which is marked as one."""
    return any(os.path.exists(folder / "CACHEDIR.TAG") for folder in prefix.parents)


def _earlier_options(entry: Mapping[str, Any]) -> list[list[str]]:
    """The server's options in an existing entry.

    Before `serve` only the limits count, since other options may be a launcher's, such as uv's.
    """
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
