"""Where a project's files come from. Paths are relative to the project and use `/`."""

import errno
import hashlib
import json
import marshal
import os
import posixpath
import re
import stat
import sys
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import filterfalse
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from scenewright.core.disk_paths import WINDOWS_LONGEST, extended, is_link
from scenewright.core.errors import FileError
from scenewright.core.unread import Reason, Unread
from scenewright.host.file_state import file_state
from scenewright.unity.file_kinds import is_binary

MAX_FILE_BYTES = 1 << 30
_HEAD_BYTES = 1 << 20
_CLOCK_STEP_NS = 2_000_000_000  # The coarsest file systems keep times to two seconds.
# Without O_NONBLOCK, opening a named pipe would wait for a writer.
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_state = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")
_name = attrgetter("name")
_is_link = is_link if sys.platform == "win32" else os.DirEntry.is_symlink
_MAY_HIDE = re.compile(r"/(?:\.|[cC][vV][sS]/|(?<=~/)|(?<=\.tmp/))")

Stamps = Mapping[str, int | None]
Entries = list[os.DirEntry[str]]


class Source(Protocol):
    """One state of a project's files: the disk, or the disk with some files replaced."""

    @property
    def disk(self) -> "DiskSource":
        """The saved files that lie under this source."""

    @property
    def changed(self) -> Collection[str]:
        """The files that may differ from the disk, added and removed ones included."""

    @property
    def unsaved(self) -> Collection[str]:
        """The files whose edits are not on disk yet, so that git cannot know of them."""

    def list(self, folder: str) -> dict[str, bool]:
        """The names in a folder, each with whether it is a folder. Empty if there is none."""

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file."""

    def stamp(self, path: str) -> Hashable | None:
        """A value that changes whenever the file does, or None if only its bytes can tell."""


class FolderScan(NamedTuple):
    """What Unity would see in one folder: each file's stamp and size, and the subfolders."""

    stamps: dict[str, int | None]
    sizes: dict[str, int]
    folders: list[str]
    hidden: dict[str, bool]
    """The names that Unity skips, each with whether it is a folder."""
    signature: bytes


class DiskSource:
    """The saved files. It scans each folder only once, so each call needs one of its own."""

    changed = unsaved = ()

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self.scans: dict[str, FolderScan] = {}
        """The folders that have been scanned, by location."""

    @property
    def disk(self) -> "DiskSource":
        return self

    def list(self, folder: str) -> dict[str, bool]:
        if scan := self.scans.get(folder):
            files = dict.fromkeys(scan.stamps, False)
            return files | dict.fromkeys(scan.folders, True) | scan.hidden
        with self._entries(folder) as entries:
            return {entry.name: entry.is_dir() for entry in entries}

    def scan(self, folder: str) -> FolderScan:
        if folder not in self.scans:
            with self._entries(folder) as entries:
                self.scans[folder] = _scan(self._path(folder), entries)
        return self.scans[folder]

    def _path(self, location: str) -> str:
        if sys.platform != "win32" and not location.startswith("/"):
            return f"{self._root}/{location}"  # The same, and it runs for every file.
        return extended(os.path.join(self._root, location))

    @contextmanager
    def _entries(self, folder: str) -> Iterator[Entries]:
        path = self._path(folder)
        try:
            if not stat.S_ISDIR(self._mode(folder)):
                yield []
                return
            with _opened(path) as opened, os.scandir(opened) as found:
                entries = [*found]
                for link in [*filter(_is_link, entries)]:
                    if _leads_nowhere(Path(path, link.name)):
                        entries.remove(link)
                yield entries
        except OSError as error:
            raise _unreadable(folder, error, "this folder cannot be listed") from None

    def _mode(self, location: str) -> int:
        """What kind of thing is at a location, or 0 if it is certain that nothing is."""
        path = self._path(location)
        try:
            return os.stat(path).st_mode
        except ValueError:
            return 0
        except OSError as error:
            is_long = len(os.fsencode(path)) > WINDOWS_LONGEST
            is_absent = isinstance(error, FileNotFoundError | NotADirectoryError)
            if (is_absent and not is_long) or not self._is_listed(location):
                return 0
            if is_absent:
                raise OSError(errno.ENAMETOOLONG, "File name too long") from None
            raise

    def _is_listed(self, location: str) -> bool:
        """Whether each folder on the way to a location lists the next name."""
        folder = ""
        for name in location.split("/"):
            if name not in ("", ".", "..") and name not in self.list(folder):
                return False
            folder = posixpath.join(folder, name)
        return True

    def read(self, path: str, *, whole_binary: bool = True, size: int = 0) -> bytes | None:
        """Without `whole_binary`, only the first MiB of a binary file is read.

        The `size` that a scan has seen spares asking for it.
        """
        try:
            try:
                descriptor = os.open(self._path(path), _READING)
            except (OSError, ValueError):
                if stat.S_ISREG(self._mode(path)):
                    raise
                return None
            try:
                if 0 < size <= _HEAD_BYTES and len(data := os.read(descriptor, size + 1)) == size:
                    return data
                return _contents(descriptor, path, whole_binary)
            finally:
                os.close(descriptor)
        except OSError as error:
            raise _unreadable(path, error, "it cannot be opened") from None

    def stamp(self, path: str) -> int | None:
        try:
            return _stamp(file_state(self._path(path)), time.time_ns())
        except (OSError, ValueError):
            return None


class Overlay:
    """Another source with some files written, moved or deleted, and some folders made or gone."""

    def __init__(self, below: Source, written: Mapping[str, bytes | None] | None = None) -> None:
        """Give `written`, with None for a deleted file, or else fill in `origins` as files move."""
        self.disk = below.disk
        self.origins: dict[str, str | None] = {}
        """Where each moved file is in the source below. A path that a file has left has None."""
        self.changed: Collection[str] = self.origins
        if written is not None:
            self.changed = {*written, *below.unsaved}
        self.unsaved: Collection[str] = self.changed
        self._below = below
        self._written = written or {}
        self._entries: dict[str, dict[str, bool | None]] = {}
        for location, data in self._written.items():
            self.place(location, None if data is None else False)

    def place(self, location: str, is_folder: bool | None) -> None:
        """Note what is at a location from now on: a folder, a file, or with None nothing."""
        folder, _, name = location.rpartition("/")
        self._entries.setdefault(folder, {})[name] = is_folder

    def place_folders(self, files: Iterable[str], existing: Callable[[str], bool]) -> None:
        """Make each folder above these files that is `existing`, and take away the others."""
        for folder in folders_above(*files):
            parent, _, name = folder.rpartition("/")
            if existing(folder):
                self.place(folder, True)
            elif name not in self._entries.get(parent, ()):  # A file may have taken its name.
                self.place(folder, None)

    def list(self, folder: str) -> dict[str, bool]:
        names = self._below.list(folder)
        for name, is_folder in self._entries.get(folder, {}).items():
            if is_folder is None:
                names.pop(name, None)
            else:
                names[name] = is_folder
        return names

    def origin(self, path: str) -> str | None:
        return self.origins.get(path, path)

    def read(self, path: str) -> bytes | None:
        if path in self._written:
            return self._written[path]
        origin = self.origin(path)
        return self._below.read(origin) if origin else None

    def stamp(self, path: str) -> Hashable | None:
        origin = self.origin(path)
        if not origin or path in self._written:
            return None
        return self._below.stamp(origin)


def _contents(descriptor: int, path: str, whole_binary: bool) -> bytes | None:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        return None
    size = status.st_size
    os.lseek(descriptor, 0, os.SEEK_SET)
    if size > _HEAD_BYTES and not whole_binary:
        head = os.read(descriptor, _HEAD_BYTES)
        if is_binary(head):
            return head
        os.lseek(descriptor, 0, os.SEEK_SET)
    if size > MAX_FILE_BYTES:
        problem = "it is larger than 1 GiB"
        raise FileError(path, 0, problem, fix="Open the Editor.", code="file_too_large")
    data = os.read(descriptor, size + 1)  # This is twice as quick as a stream.
    if len(data) == size:
        return data
    os.lseek(descriptor, 0, os.SEEK_SET)  # The file has changed, or it comes in pieces.
    with open(descriptor, "rb", buffering=0, closefd=False) as stream:
        return stream.readall()


def signature(stamps: Stamps) -> bytes:
    """One value for all of a folder's stamps. Empty if one of them cannot be trusted."""
    if None in stamps.values():
        return b""
    return hashlib.sha256(marshal.dumps(dict(stamps), 2)).digest()


def folders_above(*files: str) -> list[str]:
    """Every folder that holds one of these files, at any depth. The nearest one comes first."""
    folders: dict[str, None] = {}
    for file in files:
        folder = file.rpartition("/")[0]
        while folder and folder not in folders:
            folders[folder] = None
            folder = folder.rpartition("/")[0]
    return list(folders)


def decode(data: bytes) -> str:
    """The text of a file that is only read, such as a script."""
    return data.decode(json.detect_encoding(data), "replace")


def is_hidden(name: str) -> bool:
    """Whether Unity skips a file or folder of this name."""
    return name.startswith(".") or name.endswith(("~", ".tmp")) or name.lower() == "cvs"


def without_hidden(names: dict[str, bool]) -> dict[str, bool]:
    if not _may_hide(names):
        return names
    return {name: is_folder for name, is_folder in names.items() if not is_hidden(name)}


def _may_hide(names: Iterable[str]) -> bool:
    """One search tells that none of the names is hidden, which is usual."""
    return bool(_MAY_HIDE.search("/".join(["", *names, ""])))


def _scan(folder: str, entries: Entries) -> FolderScan:
    """It runs for every file in every call, so it leaves its loops to `map` where it can."""
    now = time.time_ns()
    hidden = {}
    if _may_hide(map(_name, entries)):
        hidden = {entry.name: entry.is_dir() for entry in entries if is_hidden(entry.name)}
        entries = [entry for entry in entries if entry.name not in hidden]
    folders = [*map(_name, filter(os.DirEntry.is_dir, entries))]
    files = [*filterfalse(os.DirEntry.is_dir, entries)]
    try:
        states = [*map(_state, map(os.DirEntry.stat, files))]
    except OSError:  # Reading such a file will tell what is wrong.
        states = [_state_or_unknown(entry, now) for entry in files]
    if not states:
        return FolderScan({}, {}, folders, hidden, signature({}))
    names = [*map(_name, files)]
    if sys.platform == "win32":
        states = _with_change_times(folder, names, states, now)
    modified, changed, sizes, _ = zip(*states, strict=True)
    stamps: Iterable[int | None] = map(hash, states)
    if max(*modified, *changed) > now - _CLOCK_STEP_NS:
        stamps = (_stamp(state, now) for state in states)
    stamp_by_name = dict(zip(names, stamps, strict=True))
    size_by_name = dict(zip(names, sizes, strict=True))
    return FolderScan(stamp_by_name, size_by_name, folders, hidden, signature(stamp_by_name))


if sys.platform == "win32":

    def _with_change_times(folder: str, names: list[str], states: list[Any], now: int) -> list[Any]:
        """Python's listing gives the time at which each file was made, which no edit moves."""
        from scenewright.host.windows.files import change_times_ns

        try:
            times = change_times_ns(folder)
        except OSError:
            times = {}
        return [
            (modified, times.get(name, now), size, inode)
            for name, (modified, _, size, inode) in zip(names, states, strict=True)
        ]


def _state_or_unknown(entry: os.DirEntry[str], now: int) -> Any:
    try:
        return _state(entry.stat())
    except OSError:
        return now, now, 0, 0


def _stamp(state: tuple[int, ...], now: int) -> int | None:
    # A file written just now could be written again without its times changing.
    if abs(now - state[0]) < _CLOCK_STEP_NS or abs(now - state[1]) < _CLOCK_STEP_NS:
        return None
    return hash(state)


@contextmanager
def _opened(folder: str) -> Iterator[int | str]:
    """A folder's descriptor where the system has them, which spares a path lookup for each file."""
    if os.scandir not in os.supports_fd:
        yield folder
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _leads_nowhere(link: Path) -> bool:
    """Whether a symbolic link is broken, or leads back to a folder above it."""
    target = Path(os.path.realpath(link))
    return not target.exists() or any(
        above.resolve().is_relative_to(target) for above in link.parents
    )


def _unreadable(path: str, error: OSError, problem: str) -> FileError:
    if error.errno == errno.ENAMETOOLONG:
        unread = Unread(path, Reason.PATH_TOO_LONG)
        return FileError(path, 0, unread.why, fix=unread.fix, code="path_too_long")
    problem = f"{problem} ({error.strerror})"
    return FileError(path, 0, problem, fix="Check its permissions.", code="unreadable_file")
