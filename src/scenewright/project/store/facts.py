"""The index: facts about each file of a project, worked out once and kept until the file changes.

Only facts about the disk are stored. Those of an edited or an older file are laid over them.
"""

import hashlib
import marshal
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.host.pool import Pool
from scenewright.project.store.batches import (
    BYTES_PER_FILE,
    Batch,
    BatchResult,
    attempt,
    read_batch,
    runs_of,
)
from scenewright.project.store.database import Database
from scenewright.project.store.source import DiskSource, FolderScan, Stamps
from scenewright.project.store.tree import ProjectTree
from scenewright.project.store.update import FactTable, FileCounter, FolderUpdate, KeptResults

T = TypeVar("T")

_INDEXING = "Indexing the project's files"
_OPENING_SECONDS = 0.1  # A helper that is to parse files must first look at the project.
_BYTES_PER_FOLDER = 25_000
_BYTES_PER_PACKAGE = 500_000


@dataclass(frozen=True, eq=False)
class Fact(Generic[T]):
    """Something to know of each file that it `wants`, going by its name's lower-cased endings.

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


def other_than(*endings: str) -> Callable[[str], bool]:
    return lambda name: not name.endswith(endings)


def _by_ending(stamps: Stamps) -> dict[str, dict[str, int | None]]:
    """A folder's stamps by all that follows the first dot of each name, such as `.png.meta`."""
    groups: defaultdict[str, dict[str, int | None]] = defaultdict(dict)
    for name, stamp in stamps.items():
        groups[name[name.find(".") :].lower()][name] = stamp
    return groups


class FactStore:
    """What lasts of a project's index between calls, and the processes that help to fill it."""

    def __init__(self, root: Path, pool: Pool) -> None:
        self.root = root
        self.database = Database(root)
        self.pool = pool
        self._tables: dict[Fact[Any], FactTable[Any]] = {}

    def table(self, fact: Fact[T]) -> FactTable[T]:
        if fact not in self._tables:
            self._tables.setdefault(fact, FactTable(self.database, fact.name, fact.type))
        return self._tables[fact]

    def end_call(self) -> None:
        """Store the facts that were worked out one at a time, and send the helpers away."""
        for table in list(self._tables.values()):
            table.save()
        if not self.pool.is_lasting:
            self.pool.close()


class FactIndex:
    """The index as one call sees it."""

    def __init__(self, files: ProjectTree, store: FactStore) -> None:
        self.store = store
        self.deadline: Deadline | None = None
        """The call's own, for the passes that are given none."""
        self._files = files
        self._disk = files.source.disk
        self._saved: dict[Fact[Any], dict[str, Any]] = {}
        self._updates: dict[tuple[Fact[Any], str], FolderUpdate] = {}
        self._by_ending: dict[str, dict[str, dict[str, int | None]]] = {}
        self._overlaid: dict[tuple[Fact[Any], str], tuple[bytes, Any]] = {}

    @cached_property
    def scans(self) -> dict[str, FolderScan]:
        """Every indexed folder that is on disk and can be listed, by its path."""
        files = self._files
        disk = self._disk
        tops = files.indexed_folders
        folders = files.reach(tops, lambda place: disk.scan(place).folders, self._scan_together)
        return {folder: disk.scan(files.location(folder)) for folder in folders}

    def _scan_together(self, locations: list[str]) -> None:
        def take(location: str, scan: FolderScan | Refused | None) -> None:
            if isinstance(scan, FolderScan):  # The walk will meet an error for itself.
                self._disk.scans.setdefault(location, scan)

        def keep_time() -> None:
            if self.deadline and self.deadline.over:
                message = f"The project's folders were not all listed {self.deadline.ending}."
                raise Failed(message, fix="Raise the timeout.", code="timeout")

        work = partial(attempt, DiskSource(self.store.root).scan)
        due = [location for location in locations if location not in self._disk.scans]
        sizes = [_BYTES_PER_FOLDER] * len(due)
        is_first = not self.store.database.exists
        self.store.pool.run(work, due, sizes, take, keep_time, has_sequel=is_first)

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

    def facts(self, fact: Fact[T], deadline: Deadline | None = None) -> dict[str, T]:
        self.load([fact], deadline)
        changed = []
        for path in self._files.changed_paths():
            if fact.wants(path.rpartition("/")[2].lower()):
                changed.append(path)
        if not changed:
            return self._saved[fact]
        found = dict(self._saved[fact])
        for path in sorted(changed):
            found.pop(path, None)
            value = self._of_changed(fact, path)
            if value is not None:
                found[path] = value
        return found

    def load(
        self,
        facts: Iterable[Fact[Any]],
        deadline: Deadline | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """Bring some facts up to date in one pass, which is quicker than a pass for each.

        For `meanwhile`, see `Pool.run`.
        """
        self.deadline = deadline or self.deadline
        facts = [fact for fact in dict.fromkeys(facts) if fact not in self._saved]
        if not facts:
            return
        current: dict[tuple[Fact[Any], str], dict[str, Any]] = {}
        due: dict[str, list[set[str]]] = {}
        for position, fact in enumerate(facts):
            table = self.store.table(fact)
            for folder, scan in self.scans.items():
                known = table.known(folder)
                if scan.signature and known.signature == scan.signature:
                    current[fact, folder] = known.facts
                    continue
                update = self._update(fact, folder)
                table.note(update)
                if folder not in due:
                    due[folder] = [set() for _ in facts]
                due[folder][position] = update.due
        try:
            self._work_out(facts, due, meanwhile)
        finally:  # A call that ran out of time leaves less for the next one to do.
            for fact in facts:
                self.store.table(fact).save(self.scans)
            self._by_ending.clear()
        for fact in facts:
            found = self._saved[fact] = {}
            for folder in self.scans:
                if (fact, folder) in current:
                    found |= current[fact, folder]
                else:
                    found |= self._updates.pop((fact, folder)).in_order()

    def some(self, fact: Fact[T], paths: Iterable[str]) -> dict[str, T]:
        """A fact about only these files, where the index can tell it.

        It cannot for a file that is edited, unreadable or outside the indexed folders.
        """
        if fact in self._saved:
            saved = self._saved[fact]
            return {path: saved[path] for path in filter(self._is_saved, paths) if path in saved}
        due: dict[str, list[set[str]]] = {}
        updates = {}
        for path in paths:
            folder, _, name = path.rpartition("/")
            if update := self._update_with(fact, path):
                updates[path] = update
                if name in update.due:
                    due.setdefault(folder, [set()])[0].add(name)
        self._work_out([fact], due)
        return {
            path: update.facts[path] for path, update in updates.items() if path in update.facts
        }

    def knows(self, fact: Fact[Any], path: str) -> bool:
        """Whether `some` would give a file's fact without reading it."""
        if fact in self._saved:
            return path in self._saved[fact] and self._is_saved(path)
        update = self._update_with(fact, path)
        return update is not None and path in update.facts

    def _update_with(self, fact: Fact[Any], path: str) -> FolderUpdate | None:
        if self._is_saved(path) and self._files.path_of(self._files.location(path)) == path:
            with suppress(Refused):
                return self._update(fact, path.rpartition("/")[0])
        return None

    def _is_saved(self, path: str) -> bool:
        return not self._files.is_changed(path)

    def _update(self, fact: Fact[Any], folder: str) -> FolderUpdate:
        if (fact, folder) not in self._updates:
            scan = self._disk.scan(self._files.location(folder))
            if folder not in self._by_ending:
                self._by_ending[folder] = _by_ending(scan.stamps)
            stamps: dict[str, int | None] = {}
            for ending, alike in self._by_ending[folder].items():
                if fact.wants(ending):
                    stamps |= alike
            known = self.store.table(fact).known(folder)
            self._updates[fact, folder] = FolderUpdate(folder, known, stamps, scan.signature)
        return self._updates[fact, folder]

    def _work_out(
        self,
        facts: list[Fact[Any]],
        due: Mapping[str, list[set[str]]],
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """Read the files that are due: by folder, their names for each fact."""
        batches = []
        sizes = []
        total = 0
        for folder, names_by_fact in due.items():
            location = self._files.location(folder)
            size_of = self._disk.scan(location).sizes.__getitem__
            names = sorted(set().union(*names_by_fact))
            total += len(names)
            for part, size in runs_of(names, size_of):
                parts = [wanted.intersection(part) for wanted in names_by_fact]
                batches.append(
                    Batch(folder, location, {name: size_of(name) for name in part}, parts)
                )
                sizes.append(size)
        counter = FileCounter(self.deadline, _INDEXING, total)

        def take(batch: Batch, result: BatchResult) -> None:
            values, errors = result
            for fact, names, found in zip(facts, batch.due, values, strict=True):
                if names:
                    update = self._updates[fact, batch.folder]
                    update.add(names.difference(errors), found)
                    self.store.table(fact).note(update)
            for name, error in errors.items():
                self._files.unreadable[f"{batch.folder}/{name}"] = error
            counter.done += len(batch.sizes)

        if batches:
            readers = [(fact.read, fact.whole_binary) for fact in facts]
            work = partial(read_batch, DiskSource(self.store.root), readers)
            self.store.pool.run(work, batches, sizes, take, counter.keep_time, meanwhile=meanwhile)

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
        paths: Collection[str],
        stamps: Callable[[], Stamps],
        work: Callable[[str], T | None],
        deadline: Deadline | None = None,
        narrow: Callable[[set[str]], set[str]] | None = None,
        errors: dict[str, Refused] | None = None,
    ) -> dict[str, T]:
        """`work(path)` for each path, kept under `name` until the path's stamp changes.

        A stamp must cover all that the result depends on. With None, or no `name`, nothing is kept.
        `narrow` picks, of the paths whose work is due, those that may have a result. A refusal is
        noted in `errors`, or else among the unreadable files. See `each` for what `work` may do.
        """
        table: FactTable[T] = FactTable(self.store.database, name, type)
        kept = cache(lambda: KeptResults(table, stamps()))
        # The first time, the helpers need not wait for the stamps.
        due = set(paths) if table.is_empty else kept().due
        likely = due & narrow(due) if narrow and due else due
        results: dict[str, T | None] = dict.fromkeys(due - likely)

        def take(path: str, value: T | Refused | None) -> None:
            if isinstance(value, Refused):
                (self._files.unreadable if errors is None else errors)[path] = value
            else:
                results[path] = value

        try:
            self.each(partial(attempt, work), sorted(likely), take, deadline, _INDEXING, kept)
        finally:
            kept().add(results)
            if name:
                kept().save()
        return kept().in_order()

    def each(
        self,
        work: Callable[[str], T],
        paths: Sequence[str],
        take: Callable[[str, T], None],
        deadline: Deadline | None,
        activity: str,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """Call `take` with each path and the result of its `work`, in any order, on every core.

        `work` may run in another process, so it must change nothing that the caller looks at.
        """
        counter = FileCounter(deadline, activity, len(paths))

        def count_and_take(path: str, result: T) -> None:
            counter.done += 1
            take(path, result)

        sizes = [BYTES_PER_FILE + self._size(path) for path in paths]
        self.store.pool.run(
            work,
            paths,
            sizes,
            count_and_take,
            counter.keep_time,
            setup_seconds=_OPENING_SECONDS,
            meanwhile=meanwhile,
        )

    def _size(self, path: str) -> int:
        folder, _, name = self._files.location(path).rpartition("/")
        try:
            scan = self._disk.scan(folder)
        except Refused:
            return 0
        if name in scan.sizes:
            return scan.sizes[name]
        return _BYTES_PER_PACKAGE if name in scan.folders else 0

    def stamps(self, paths: Iterable[str]) -> Iterator[int | None]:
        """Each file's stamp: 0 if it is absent, and None if only its bytes can tell."""
        changed = set(self._files.changed_paths())
        scans = self.scans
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
        stamps = {}
        for folder, scan in self.scans.items():
            wanted = {name: stamp for name, stamp in scan.stamps.items() if name.endswith(endings)}
            if None in wanted.values():
                return None
            stamps[folder] = wanted
        return int.from_bytes(hashlib.sha256(marshal.dumps(stamps, 2)).digest()[:8])

    def _stamp_elsewhere(self, location: str) -> int | None:
        folder, _, name = location.rpartition("/")
        if location in self._files.source.changed:
            return None
        try:
            return self._disk.scan(folder).stamps.get(name, 0)
        except Refused:
            return None
