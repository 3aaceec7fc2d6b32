"""Copies of scene files: the one that the Editor last opened or saved, and those a save replaced.

Unity notices a changed file only at an asset refresh, and a save before that replaces it. Pipeline
does not say which version is loaded, and a file also changes when a person saves it in Unity.
"""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from scenewright.host.locks import STATE_FOLDER

_FOLDER = STATE_FOLDER / "scenes"
_REPLACED_KEPT = 5


class SceneCopies:
    """All processes share the copies. Where they cannot be written, nothing is known."""

    def __init__(self, root: Path, pid: int) -> None:
        self._root = root
        self._seen_name = f"seen-by-{pid}.unity"
        self._removal_mark = root / _FOLDER / "last-removal"
        self._about_to_replace: dict[str, Path] = {}

    def _folder(self, scene: str) -> Path:
        return self._root / _FOLDER / sha256(scene.encode(errors="replace")).hexdigest()[:12]

    def last_seen(self, scene: str) -> bytes | None:
        """The file as it was when we last had this Editor open or save it."""
        try:
            return (self._folder(scene) / self._seen_name).read_bytes()
        except OSError:
            return None

    def is_as_seen(self, scene: str) -> bool:
        try:
            now = (self._root / scene).stat()
            then = (self._folder(scene) / self._seen_name).stat()
        except OSError:
            return False
        return (now.st_mtime_ns, now.st_size) == (then.st_mtime_ns, then.st_size)

    def keep_replaced(self, scene: str, data: bytes) -> None:
        """Keep a version that a save may replace, which the Editor may not have had."""
        folder = self._folder(scene)
        copy = folder / f"replaced-{sha256(data).hexdigest()[:8]}-{Path(scene).name}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
            self._about_to_replace[scene] = copy
            by_age = sorted(folder.glob("replaced-*"), key=lambda kept: kept.stat().st_mtime_ns)
            for old in by_age[:-_REPLACED_KEPT]:
                old.unlink()

    def saw_open(self, scene: str) -> None:
        self._about_to_replace.pop(scene, None)
        folder = self._folder(scene)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            for earlier in folder.glob("seen-by-*"):
                earlier.unlink()
            state = (self._root / scene).stat()
            copy = shutil.copyfile(self._root / scene, folder / self._seen_name)
            os.utime(copy, ns=(state.st_atime_ns, state.st_mtime_ns))

    def saw_save(self, scene: str) -> str:
        """Returns a note if the save has replaced a version that came after the one last seen."""
        replaced = self._about_to_replace.get(scene)
        seen = self.last_seen(scene) if replaced else None
        self.saw_open(scene)
        with suppress(OSError):
            if replaced and seen and replaced.read_bytes() not in (seen, self.last_seen(scene)):
                return (
                    f"{scene} had been changed on disk, by a save in Unity or by a tool such as "
                    f"git. The version that this save replaced is kept as "
                    f"{replaced.relative_to(self._root).as_posix()}."
                )
        return ""

    def mark_removal(self) -> None:
        """Record that a call of ours may now delete or rename objects."""
        with suppress(OSError):
            self._removal_mark.touch()

    def has_removal_since_change(self, scene: str) -> bool:
        try:
            return self._removal_mark.stat().st_mtime >= (self._root / scene).stat().st_mtime
        except OSError:
            return False
