"""Why an Editor did not load its packages. Its log holds tokens, so only errors leave here."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from scenewright.host.discovery import changed_at, same_folder

_HEAD_BYTES = 2**15
_TAIL_BYTES = 2**21
_NAMED_PROJECT = re.compile(
    r"^(?:-projectpath\s+|Successfully changed project path to: )(.+?)\r?$", re.I | re.M
)
_COMPILE_ERROR = re.compile(r"(?:[^\n]{1,400}\(\d+,\d+\): )?error CS\d{4}: .{1,300}")
_SAFE_MODE = "Safe Mode: Only loading a subset of assemblies"
_COMPILED = ("Tundra build success", "Reloading assemblies after")


class Startup(NamedTuple):
    safe_mode: bool = False
    errors: tuple[str, ...] = ()
    """Those that no later compile has cleared."""


def shared_log() -> Path:
    """The one that all projects write before Unity 6000.5."""
    return {
        "win32": Path(os.environ.get("LOCALAPPDATA", ""), "Unity", "Editor"),
        "darwin": Path.home() / "Library" / "Logs" / "Unity",
    }.get(sys.platform, Path.home() / ".config" / "unity3d") / "Editor.log"


def read_startup(root: Path, log_file: str | None, since: float) -> Startup:
    """From the newest log that is about this project and was written after `since`."""
    shared = shared_log()
    logs = [root / log_file] if log_file else [root / "Logs" / "Editor.log", shared]
    for log in sorted(logs, key=changed_at, reverse=True):
        if os.path.isfile(log) and changed_at(log) >= since:
            head, tail = _ends(log)
            named = _NAMED_PROJECT.findall(head)
            if log != shared or not named or same_folder(named[-1].strip('"'), root):
                return _startup(tail)
    return Startup()


def _ends(log: Path) -> tuple[str, str]:
    try:
        with log.open("rb") as file:
            head = file.read(_HEAD_BYTES)
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            return head.decode(errors="replace"), file.read().decode(errors="replace")
    except OSError:  # A sandbox may hide it, and the diagnosis stands without it.
        return "", ""


def _startup(log: str) -> Startup:
    safe_mode = False
    errors: dict[str, None] = {}
    for line in log.splitlines():
        if "error CS" in line and (match := _COMPILE_ERROR.match(line)):
            errors[match[0].strip()] = None
        elif any(mark in line for mark in _COMPILED):
            safe_mode, errors = False, {}
        elif _SAFE_MODE in line:
            safe_mode = True
    return Startup(safe_mode, tuple(errors))
