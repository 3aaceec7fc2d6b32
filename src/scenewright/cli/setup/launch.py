"""The command with which a client starts this very installation."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import scenewright
from scenewright.operations.context import Options


def launch_entry(root: Path, options: Options, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Clients have a PATH of their own, so the interpreter is named. -P keeps their folder off the import path."""
    wanted = _serve_options(options)
    kept = [option for option in _earlier_options(earlier) if option[0] != "--project"]
    words = [word for option in (*kept, *(each for each in wanted if each not in kept)) for word in option]
    entry: dict[str, Any] = {
        "command": sys.executable,
        "args": ["-P", "-m", "scenewright", "serve", "--project", str(root), *words],
    }
    source = Path(scenewright.__file__).resolve().parent.parent
    if any(
        folder and Path(folder).resolve() == source for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep)
    ):
        variables = earlier.get("env")
        entry["env"] = {"PYTHONPATH": str(source)} | (variables if isinstance(variables, dict) else {})
    return entry


def pinned_project(entry: Mapping[str, Any]) -> str | None:
    return next((option[-1] for option in _earlier_options(entry) if option[0] == "--project"), None)


def is_temporary(prefix: Path) -> bool:
    """`uvx` and `pipx run` keep their environments in a cache, which is marked as one."""
    return any(os.path.exists(folder / "CACHEDIR.TAG") for folder in prefix.parents)


def _serve_options(options: Options) -> list[list[str]]:
    policy = options.policy
    return [
        *[["--read-only"]] * policy.read_only,
        *[["--offline"]] * options.offline,
        *([["--scene", options.scene]] if options.scene else []),
        *(["--allow", glob] for glob in policy.allow),
        *(["--deny", glob] for glob in policy.deny),
    ]


def _earlier_options(entry: Mapping[str, Any]) -> list[list[str]]:
    """What follows `serve` in an existing entry. Setting up again must not lift a limit such as --read-only."""
    args = entry.get("args")
    if not isinstance(args, list) or "serve" not in args:
        return []
    options: list[list[str]] = []
    for word in map(str, args[args.index("serve") + 1 :]):
        if word.startswith("--") or not options:
            options.append(word.split("=", 1))
        else:
            options[-1].append(word)
    return options
