"""Where a project's files come from. Paths are relative to the project and use `/`."""

import json
import os
import time
from collections.abc import Collection, Hashable, Mapping
from pathlib import Path
from typing import Protocol

from scenewright.core.errors import Refused

MAX_FILE_BYTES = 1 << 30
_CLOCK_STEP_NS = 2_000_000_000  # The coarsest file systems keep times to two seconds.


class Source(Protocol):
    @property
    def name(self) -> str:
        """Keeps this source's cached files apart from another's."""

    def list(self, folder: str) -> Mapping[str, bool]:
        """The names in a folder, each with whether it is a folder. Empty if there is no such folder."""

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file."""

    @property
    def unsaved(self) -> Collection[str]:
        """The files whose edits are not on disk yet, so that git cannot know of them."""

    def stamp(self, path: str) -> Hashable | None:
        """A value that changes whenever the file does, or None if only its bytes can tell."""


class DiskSource:
    name = "disk"
    unsaved = ()

    def __init__(self, root: Path) -> None:
        self._root = str(root)

    def list(self, folder: str) -> dict[str, bool]:
        try:
            with os.scandir(os.path.join(self._root, folder)) as entries:
                return {entry.name: entry.is_dir() for entry in entries if not _is_loop(entry)}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise _unreadable(folder, error) from None

    def read(self, path: str) -> bytes | None:
        file = os.path.join(self._root, path)
        if not os.path.isfile(file):
            return None
        try:
            if os.path.getsize(file) > MAX_FILE_BYTES:
                raise Refused(
                    f"{path} is larger than 1 GiB.", fix="Open the Editor.", code="file_too_large"
                )
            with open(file, "rb") as stream:
                return stream.read()
        except OSError as error:
            raise _unreadable(path, error) from None

    def stamp(self, path: str) -> Hashable | None:
        try:
            status = os.stat(os.path.join(self._root, path))
        except (OSError, ValueError):
            return None
        # A file written just now could be written again without its time changing.
        if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < _CLOCK_STEP_NS:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class EditedSource:
    """The disk with a batch's pending edits on top. `files` holds None for a deleted file."""

    def __init__(
        self, disk: Source, files: Mapping[str, bytes | None], folders: Mapping[str, bool]
    ) -> None:
        self.name = disk.name
        self.unsaved = files
        self._disk = disk
        self._entries: dict[str, dict[str, bool | None]] = {}
        kinds = {path: None if data is None else False for path, data in files.items()}
        kinds |= {path: exists or kinds.get(path) for path, exists in folders.items()}
        for path, is_folder in kinds.items():
            folder, _, name = path.rpartition("/")
            self._entries.setdefault(folder, {})[name] = is_folder

    def list(self, folder: str) -> dict[str, bool]:
        entries = {**self._disk.list(folder), **self._entries.get(folder, {})}
        return {name: is_folder for name, is_folder in entries.items() if is_folder is not None}

    def read(self, path: str) -> bytes | None:
        return self.unsaved[path] if path in self.unsaved else self._disk.read(path)

    def stamp(self, path: str) -> Hashable | None:
        return None if path in self.unsaved else self._disk.stamp(path)


def decode(data: bytes) -> str:
    """The text of a file that is only read, such as a script."""
    return data.decode(json.detect_encoding(data), "replace")


def _is_loop(entry: os.DirEntry[str]) -> bool:
    if not entry.is_symlink():
        return False
    target = Path(os.path.realpath(entry.path))
    return not target.exists() or any(
        above.resolve().is_relative_to(target) for above in Path(entry.path).parents
    )


def _unreadable(path: str, error: OSError) -> Refused:
    return Refused(
        f"Cannot read {path}: {error.strerror}.",
        fix="Check its permissions.",
        code="unreadable_file",
    )
