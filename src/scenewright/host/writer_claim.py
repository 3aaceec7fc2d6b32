"""The part of the writer's lock that both Windows and WSL see: a file that exists or does not.

A writer makes its claim, and only then looks for others, so two never both find themselves alone.
It touches the claim every second, and one that stays untouched was left by a killed writer.
"""

from __future__ import annotations

import os
import platform
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scenewright.core.memory import require_room

_TOUCH_SECONDS = 1.0
ABANDONED_SECONDS = 15.0
_SUFFIX = ".writer"


class WriterClaim:
    """For a writer that already holds its own system's lock."""

    def __init__(self, folder: Path) -> None:
        system = (platform.system(), platform.node(), os.environ.get("WSL_DISTRO_NAME"))
        self._side = f"{zlib.crc32(repr(system).encode()):08x}"
        self._file = folder / f"{self._side}-{os.urandom(4).hex()}{_SUFFIX}"
        self._first_seen: dict[tuple[Path, int], float] = {}
        """When each rival claim was first seen with each time stamp."""

    def try_to_make(self) -> bool:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.touch()
        is_alone = False
        try:
            claims = [file for file in self._file.parent.iterdir() if file.suffix == _SUFFIX]
            is_alone = not any(self._is_live(file) for file in claims if file != self._file)
        finally:
            if not is_alone:
                self._file.unlink(missing_ok=True)
        return is_alone

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Keep a claim that was made alive, and give it up at the end."""
        ended = threading.Event()
        require_room()
        threading.Thread(target=self._touch_until, args=(ended,), daemon=True).start()
        try:
            yield
        finally:
            ended.set()
            with suppress(OSError):  # One that stays behind is soon taken for abandoned.
                self._file.unlink()

    def _touch_until(self, ended: threading.Event) -> None:
        while not ended.wait(_TOUCH_SECONDS):
            with suppress(OSError):
                os.utime(self._file)

    def _is_live(self, claim: Path) -> bool:
        """Whether a rival still writes. WSL's clock drifts, so no two clocks are compared."""
        try:
            stamp = claim.stat().st_mtime_ns
        except FileNotFoundError:
            return False
        now = time.monotonic()
        untouched = now - self._first_seen.setdefault((claim, stamp), now)
        # A live writer on this side would hold the system's lock, which we have.
        if untouched < ABANDONED_SECONDS and not claim.name.startswith(self._side):
            return True
        with suppress(OSError):
            claim.unlink()
        return False
