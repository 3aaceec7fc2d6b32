"""Replacing a file so that a reader, or a crash, sees either all of the old or all of the new."""

from __future__ import annotations

import os
import stat
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """The file keeps its permissions. The draft's name is one that Unity does not import."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
