"""The index: facts about each file of a project, worked out once and kept until the file changes.

Only facts about the disk are stored. Those of an edited or an older file are laid over them.
"""

import hashlib
import marshal
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import msgpack

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.files.store.database import StoredFolder
from scenewright.files.store.source import FolderScan, is_hidden

if TYPE_CHECKING:
    from scenewright.files.store.workspace import ProjectFiles

T = TypeVar("T")
Stamps = Mapping[str, int | None]

SETTINGS = "ProjectSettings"


@dataclass(frozen=True, eq=False)
class Fact(Generic[T]):
    """Something to know of each file that it `wants`, going by the file's lower-cased name.

    `read` may depend only on the path and the bytes: of a binary file the first MiB, unless it
    asks for `whole_binary`. It gives a value of the msgspec `type`, or None.
    """

    name: str
    wants: Callable[[str], bool]
    type: Any
    read: Callable[[str, bytes], T | None]
    whole_binary: bool = False


def suffixes(*endings: str) -> Callable[[str], bool]:
    return lambda name: name.endswith(endings)


class FactIndex:
    """The index as one call sees it."""

    def __init__(self, files: "ProjectFiles") -> None:
        self._files = files
        self._disk = files.source.disk
        self._saved: dict[Fact[Any], dict[str, Any]] = {}
        self._overlaid: dict[tuple[Fact[Any], str], tuple[bytes, Any]] = {}

    @cached_property
    def _tops(self) -> dict[str, str]:
        """The indexed folders, with where each lies."""
        return {top: self._files.location(top) for top in (*self._files.own_folders, SETTINGS)}

    @cached_property
    def scans(self) -> dict[str, FolderScan]:
        """Every indexed folder that is on disk, by its path."""
        scans, pending = {}, list(self._tops.items())
        while pending:
            path, location = pending.pop()
            scan = scans[path] = self._disk.scan(location)
            pending += [(f"{path}/{name}", f"{location}/{name}") for name in scan.folders]
        return dict(sorted(scans.items()))

    @cached_property
    def _signatures(self) -> dict[str, bytes]:
        return {folder: _signature(scan.stamps) for folder, scan in self.scans.items()}

    def sizes(self) -> dict[str, dict[str, int]]:
        """The size of each file as the view sees it, by folder and then by name."""
        sizes = {folder: scan.sizes for folder, scan in self.scans.items()}
        for path in self._files.changed_paths():
            folder, _, name = path.rpartition("/")
            if folder not in self.scans or sizes[folder] is self.scans[folder].sizes:
                sizes[folder] = dict(sizes.get(folder, {}))
            sizes[folder].pop(name, None)
            data = self._files.read(path)
            if data is not None:
                sizes[folder][name] = len(data)
        return sizes

    def path_of(self, location: str) -> str | None:
        """The asset path of a file, if it is in an indexed folder and Unity would see it."""
        for top, place in self._tops.items():
            if location.startswith(f"{place}/"):
                inner = location[len(place) + 1 :]
                return None if any(map(is_hidden, inner.split("/"))) else f"{top}/{inner}"
        return None

    def facts(self, fact: Fact[T], deadline: Deadline | None) -> dict[str, T]:
        if fact not in self._saved:
            self._saved[fact] = self._of_disk(fact, deadline)
        changed = [
            path
            for path in self._files.changed_paths()
            if fact.wants(path.rpartition("/")[2].lower())
        ]
        if not changed:
            return self._saved[fact]
        found = dict(self._saved[fact])
        for path in changed:
            found.pop(path, None)
            value = self._of_changed(fact, path)
            if value is not None:
                found[path] = value
        return found

    def _of_disk(self, fact: Fact[T], deadline: Deadline | None) -> dict[str, T]:
        def work(path: str) -> T | None:
            data = self._disk.read(self._files.location(path), whole_binary=fact.whole_binary)
            return None if data is None else fact.read(path, data)

        stamps = {folder: scan.stamps for folder, scan in self.scans.items()}
        update = _Update(self._files, fact.name, fact.type, work, deadline)
        return update.run(stamps, self._signatures, fact.wants)

    def _of_changed(self, fact: Fact[T], path: str) -> Any:
        self._files.unreadable.pop(path, None)
        try:
            data = self._files.read(path)
            if data is None:
                return None
            known = self._overlaid.get((fact, path))
            if known is None or known[0] != data:
                known = self._overlaid[fact, path] = data, fact.read(path, data)
        except Refused as error:
            self._files.unreadable[path] = error
            return None
        return known[1]

    def remember(
        self,
        name: str | None,
        type: Any,
        stamps: Stamps,
        work: Callable[[str], T | None],
        deadline: Deadline | None,
        narrow: Callable[[set[str]], set[str]] | None = None,
    ) -> dict[str, T]:
        """See `ProjectFiles.remember`. With no `name`, nothing is kept.

        `narrow` picks, of the paths whose work is due, those that may have a result.
        """
        folders: dict[str, dict[str, int | None]] = {}
        for path in sorted(stamps):
            folder, _, file = path.rpartition("/")
            folders.setdefault(folder, {})[file] = stamps[path]
        signatures = {folder: _signature(each) for folder, each in folders.items()}
        update = _Update(self._files, name, type, work, deadline)
        return update.run(folders, signatures, lambda name: True, narrow)

    def stamps(self, paths: Iterable[str]) -> Iterator[int | None]:
        """Each file's stamp: 0 if it is absent, and None if only its bytes can tell."""
        changed, scans = set(self._files.changed_paths()), self.scans
        for path in paths:
            folder, _, name = path.rpartition("/")
            if path in changed:
                yield None
            elif folder in scans:
                yield scans[folder].stamps.get(name, 0)
            else:
                yield self._stamp_elsewhere(self._files.location(path))

    def stamp_of_all(self, endings: tuple[str, ...]) -> int | None:
        """One number for the state of all the files that have one of these endings."""
        if any(path.endswith(endings) for path in self._files.changed_paths()):
            return None
        stamps = {
            folder: {name: stamp for name, stamp in scan.stamps.items() if name.endswith(endings)}
            for folder, scan in self.scans.items()
        }
        if any(None in each.values() for each in stamps.values()):
            return None
        return int.from_bytes(hashlib.sha256(marshal.dumps(stamps, 2)).digest()[:8])

    def _stamp_elsewhere(self, location: str) -> int | None:
        folder, _, name = location.rpartition("/")
        if location in self._files.source.changed:
            return None
        return self._disk.scan(folder).stamps.get(name, 0)


class _Update(Generic[T]):
    """Brings one kind of fact up to date, folder by folder, and stores what is new."""

    def __init__(
        self,
        files: "ProjectFiles",
        kind: str | None,
        type: Any,
        work: Callable[[str], T | None],
        deadline: Deadline | None,
    ) -> None:
        self._files, self._kind, self._work, self._deadline = files, kind, work, deadline
        self._decoder = msgpack.Decoder(dict[str, type])
        self._due: set[str] = set()
        self._done = 0

    def run(
        self,
        folders: Mapping[str, Stamps],
        signatures: Mapping[str, bytes],
        wants: Callable[[str], bool],
        narrow: Callable[[set[str]], set[str]] | None = None,
    ) -> dict[str, T]:
        database = self._files.workspace.database
        stored = database.read(self._kind) if self._kind else {}
        found: dict[str, T] = {}
        outdated = {}
        for folder, stamps in folders.items():
            row = stored.pop(folder, None)
            if row and row.signature and row.signature == signatures[folder]:
                found |= self._decoder.decode(row.facts)
            else:
                wanted = {name: stamps[name] for name in sorted(stamps) if wants(name.lower())}
                outdated[folder] = wanted, self._still_true(folder, wanted, row)
        if narrow and self._due:
            self._due = narrow(self._due)
        rows = {}
        try:
            for folder, (wanted, former) in outdated.items():
                facts, settled = self._refresh(folder, wanted, former)
                found |= facts
                signature = signatures[folder] if len(settled) == len(wanted) else b""
                kept = {path: facts[path] for path in facts if _name(path) in settled}
                # Text that is not UTF-8 cannot be stored, so its folder is read each time.
                with suppress(UnicodeError, OverflowError):
                    encoded = msgpack.encode(settled), msgpack.encode(kept)
                    rows[folder] = StoredFolder(signature, *encoded)
        finally:  # A call that ran out of time leaves less for the next one to do.
            if self._kind:
                database.write(self._kind, rows, gone=stored)
        return found

    def _still_true(self, folder: str, stamps: Stamps, row: StoredFolder | None) -> dict[str, T]:
        """The stored facts of a folder's unchanged files. The other files become due."""
        facts = self._decoder.decode(row.facts) if row else {}
        before = msgpack.decode(row.stamps) if row else {}
        for name, stamp in stamps.items():
            if stamp is None or stamp != before.get(name):
                self._due.add(f"{folder}/{name}")
                facts.pop(f"{folder}/{name}", None)
        return facts

    def _refresh(
        self, folder: str, stamps: Stamps, former: dict[str, T]
    ) -> tuple[dict[str, T], dict[str, int]]:
        """A folder's facts, and the stamps of the files whose facts may be kept."""
        facts, settled = {}, {}
        for name, stamp in stamps.items():
            path = f"{folder}/{name}"
            try:
                value = self._work_out(path) if path in self._due else former.get(path)
            except Refused as error:
                self._files.unreadable[path] = error
                continue
            if value is not None:
                facts[path] = value
            if stamp is not None:
                settled[name] = stamp
        return facts, settled

    def _work_out(self, path: str) -> T | None:
        keep_time(self._deadline, "Indexing the project's files", self._done, len(self._due))
        self._done += 1
        return self._work(path)


def keep_time(deadline: Deadline | None, work: str, done: int, total: int) -> None:
    """Report the progress of a pass over files, and end it if the time is up."""
    if deadline is None:
        return
    if deadline.over:
        message = f"Only {done} of {total} files were read {deadline.ending}."
        raise Failed(message, fix="Raise the timeout.", code="timeout")
    if done % 200 == 199:
        deadline.report(work, done, total)


def _signature(stamps: Stamps) -> bytes:
    """One value for all of a folder's stamps. Empty if one of them cannot be trusted."""
    if None in stamps.values():
        return b""
    return hashlib.sha256(marshal.dumps(dict(stamps), 2)).digest()


def _name(path: str) -> str:
    return path.rpartition("/")[2]
