"""One kind of fact, folder by folder: what is known, what is due, and storing what is new."""

import marshal
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import msgpack

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed
from scenewright.project.store.database import Database, StoredFolder
from scenewright.project.store.source import Stamps, signature

T = TypeVar("T")

_FILES_PER_REPORT = 200


class KnownFolder(NamedTuple):
    """The facts of a folder's files by path, and the encoded stamps that the files had."""

    signature: bytes
    """Of the whole folder. It is empty unless every file was read and its stamp can be trusted."""
    stamps: bytes
    facts: dict[str, Any]


_NOTHING_KNOWN = KnownFolder(b"", marshal.dumps({}), {})


class FolderUpdate:
    """The facts of one folder while they are brought up to date."""

    def __init__(self, folder: str, known: KnownFolder, stamps: Stamps, signature: bytes) -> None:
        self.folder = folder
        self._stamps = stamps
        self._signature = signature
        before = marshal.loads(known.stamps)
        self.due = set(stamps)
        """The names of the files whose facts are not known."""
        self.facts: dict[str, Any] = {}
        if before:
            self.due = {name for name in stamps if stamps[name] != before.get(name, "unknown")}
            unchanged = {f"{folder}/{name}" for name in stamps.keys() - self.due}
            self.facts = {path: fact for path, fact in known.facts.items() if path in unchanged}

    def add(self, names: Iterable[str], facts: Mapping[str, Any]) -> None:
        """Note that some files were read, with the facts of those that have one."""
        self.facts.update(facts)
        self.due.difference_update(names)

    def in_order(self) -> dict[str, Any]:
        """The facts by path, so that their order depends on neither the store nor the pool."""
        return {path: self.facts[path] for path in sorted(self.facts)}

    def known(self) -> KnownFolder:
        """What is known so far. Another thread may be adding to it."""
        due = set(self.due)
        facts = self.in_order()
        stamps = self._stamps
        if due or not self._signature:
            trusted = (name for name in stamps if stamps[name] is not None)
            stamps = {name: stamps[name] for name in trusted if name not in due}
        return KnownFolder(b"" if due else self._signature, marshal.dumps(dict(stamps), 2), facts)


class FactTable(Generic[T]):
    """One kind of fact, in memory and in the database. With no `kind`, nothing is stored.

    Threads may share it.
    """

    def __init__(self, database: Database, kind: str | None, type: Any) -> None:
        self._database = database
        self._kind = kind
        self._decoder = msgpack.Decoder(dict[str, type])
        self._known: dict[str, KnownFolder] = {}
        self._unsaved: dict[str, FolderUpdate] = {}
        self._paths_by_value: dict[T, str] | None = None

    @cached_property
    def _stored(self) -> dict[str, StoredFolder]:
        return self._database.read(self._kind) if self._kind else {}

    @property
    def is_empty(self) -> bool:
        return not (self._known or self._stored)

    def known(self, folder: str) -> KnownFolder:
        if known := self._known.get(folder):
            return known
        row = self._stored.get(folder)
        if row is None:
            return _NOTHING_KNOWN
        known = KnownFolder(row.signature, row.stamps, self._decoder.decode(row.facts))
        return self._known.setdefault(folder, known)

    def paths_by_value(self) -> dict[T, str]:
        """The file that had each value when it was indexed, or "" if several had it."""
        paths = self._paths_by_value
        if paths is None:
            values: dict[str, T] = {}
            for folder in list(self._stored):
                values |= self.known(folder).facts
            paths = dict(zip(values.values(), values, strict=True))
            if len(paths) < len(values):
                paths |= {value: "" for path, value in values.items() if paths[value] != path}
            self._paths_by_value = paths
        return paths

    def note(self, update: FolderUpdate) -> None:
        """Have the next `save` keep what an update has found by then."""
        self._unsaved[update.folder] = update

    def save(self, existing: Collection[str] | None = None) -> None:
        """Store the noted updates. Given the folders that exist, forget all others."""
        rows = {}
        for folder in list(self._unsaved):
            if update := self._unsaved.pop(folder, None):
                known = self._known[folder] = update.known()
                # Text that is not UTF-8 cannot be stored, so its folder is read each time.
                with suppress(UnicodeError, OverflowError):
                    row = StoredFolder(known.signature, known.stamps, msgpack.encode(known.facts))
                    if row != self._stored.get(folder):
                        rows[folder] = self._stored[folder] = row
        gone = set() if existing is None else set(self._stored).difference(existing)
        for folder in gone:
            self._stored.pop(folder, None)
            self._known.pop(folder, None)
        if rows or gone:
            self._paths_by_value = None
        if self._kind:
            self._database.write(self._kind, rows, gone)


class KeptResults(Generic[T]):
    """A table's results for some files, as far as they hold for the files' present stamps."""

    def __init__(self, table: FactTable[T], stamps: Stamps) -> None:
        self._table = table
        self._folders: dict[str, dict[str, int | None]] = {}
        for path in sorted(stamps):
            folder, _, name = path.rpartition("/")
            self._folders.setdefault(folder, {})[name] = stamps[path]
        self._found: dict[str, T] = {}
        self._updates: dict[str, FolderUpdate] = {}
        for folder, folder_stamps in self._folders.items():
            known = table.known(folder)
            present = signature(folder_stamps)
            if present and known.signature == present:
                self._found |= known.facts
            else:
                self._updates[folder] = FolderUpdate(folder, known, folder_stamps, present)

    @property
    def due(self) -> set[str]:
        """The paths of the files whose results are not known."""
        return {
            f"{folder}/{name}" for folder in self._updates for name in self._updates[folder].due
        }

    def add(self, results: Mapping[str, T | None]) -> None:
        for path, result in results.items():
            folder, _, name = path.rpartition("/")
            self._updates[folder].add([name], {} if result is None else {path: result})

    def save(self) -> None:
        for update in self._updates.values():
            self._table.note(update)
        self._table.save(self._folders)

    def in_order(self) -> dict[str, T]:
        found = dict(self._found)
        for update in self._updates.values():
            found |= update.facts
        return {path: found[path] for path in sorted(found)}


class FileCounter:
    """Reports the progress of a pass over files, and ends it when the time is up."""

    def __init__(self, deadline: Deadline | None, work: str, total: int) -> None:
        self.done = 0
        self._deadline = deadline
        self._work = work
        self._total = total
        self._reported = 0

    def keep_time(self) -> None:
        if self._deadline is None:
            return
        if self._deadline.over:
            message = f"Only {self.done} of {self._total} files were read {self._deadline.ending}."
            raise Failed(message, fix="Raise the timeout.", code="timeout")
        if self.done - self._reported >= _FILES_PER_REPORT:
            self._reported = self.done
            self._deadline.report(self._work, self.done, self._total)


def in_time(paths: Collection[str], deadline: Deadline | None, work: str) -> Iterator[str]:
    """The paths, with progress reported, for as long as there is time."""
    counter = FileCounter(deadline, work, len(paths))
    for path in paths:
        counter.keep_time()
        yield path
        counter.done += 1
