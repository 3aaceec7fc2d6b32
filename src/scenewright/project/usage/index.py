"""What is known of a project's files without parsing them, and the one runner that parses some."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, TypeVar

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused
from scenewright.core.unread import Reason, Unread
from scenewright.project.model.graph import Scene
from scenewright.project.model.view import ProjectView
from scenewright.project.store.facts import Fact
from scenewright.project.store.guids import META_GUIDS
from scenewright.project.store.tree import folded
from scenewright.project.store.update import in_time
from scenewright.project.usage.labels import LABELS, UNSURE
from scenewright.project.usage.mentions import MENTIONS
from scenewright.project.usage.nesting import Nesting
from scenewright.project.usage.scope import files_holding
from scenewright.unity.file_kinds import is_meta

_FEW = 4
_WORTH_KEEPING = 100
_KEPT_QUESTIONS = 8

T = TypeVar("T")


@dataclass
class Answer(Generic[T]):
    """What was found, and the files that could not be read although they may hold more."""

    found: list[T] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def __add__(self, other: "Answer[T]") -> "Answer[T]":
        unread = {file.path: file for file in (*other.unread, *self.unread)}
        return Answer(self.found + other.found, sorted(unread.values()))

    def where(self, is_wanted: Callable[[T], bool]) -> "Answer[T]":
        return Answer(list(filter(is_wanted, self.found)), self.unread)


class Question(NamedTuple):
    """Names what `each_file` is asked, so that the index can keep each file's answer.

    An answer may depend on the file, on its prefabs, and on any script or `.meta`.
    """

    text: str
    type: Any
    """The msgspec type of one file's answer, such as `list[Place]`."""
    depends_on_all: bool = False
    """An answer may also depend on any other file, as the name of an object in there does."""


class UsageIndex:
    """A project's files as they are now. After an edit, call `refresh` or make a new one."""

    def __init__(
        self, view: ProjectView, deadline: Deadline | None = None, also: Iterable[Fact[Any]] = ()
    ) -> None:
        """`also` are facts that the caller will need, which are then read in the same pass."""
        self.view = view
        self.deadline = deadline
        self._facts: dict[Fact[Any], dict[str, Any]] = {}
        self.unread: dict[str, Unread] = {}
        """Every file and folder that is known to be unreadable, whether or not it matters."""
        view.index.load([META_GUIDS, MENTIONS, *also], deadline)
        view.guids.load(deadline)
        self.mentions = self.facts(MENTIONS)
        for path, mentions in self.mentions.items():
            if mentions.problem:
                self.unread[path] = Unread(path, mentions.problem)

    def facts(self, fact: Fact[T]) -> dict[str, T]:
        if fact not in self._facts:
            self._facts[fact] = dict(self.view.facts(fact, self.deadline))
            for path, error in self.view.unreadable.items():
                self.unread[path] = Unread.from_error(path, error)
        return self._facts[fact]

    def refresh(self, paths: Collection[str]) -> None:
        """Take in the changes of some files, which is far quicker than starting again."""
        for path in paths:
            sources = self._sources_in(path)
            self.unread.pop(path, None)
            for fact, values in self._facts.items():
                values.pop(path, None)
                try:
                    is_wanted = fact.wants(path.rpartition("/")[2].lower())
                    if is_wanted and (value := self.view.derive(path, fact.read)):
                        values[path] = value
                except Refused as error:
                    self.unread[path] = Unread.from_error(path, error)
            if path in self.mentions and (problem := self.mentions[path].problem):
                self.unread[path] = Unread(path, problem)
            if is_meta(path) or self._sources_in(path) != sources:
                vars(self).pop("nesting", None)

    def _sources_in(self, path: str) -> str:
        return self.mentions[path].sources if path in self.mentions else ""

    @cached_property
    def nesting(self) -> Nesting:
        return Nesting(self.view, self.mentions)

    def opaque(self, may_matter: Callable[[str], bool]) -> list[Unread]:
        """The unread folders, and the files that `may_matter` and whose bytes rule nothing out.

        A file in conflict is not among them. The index knows what both of its sides hold.
        """
        found = []
        for path, unread in sorted(self.unread.items()):
            is_opaque = unread.reason is not Reason.CONFLICTED
            if is_opaque and (self.view.is_folder(path) or may_matter(path)):
                found.append(unread)
        return found

    def files_naming(self, guids: Collection[str]) -> list[str]:
        """The files that hold any of these GUIDs. No file is read."""
        wanted = set(guids) - {""}
        files = self.mentions.items()
        if len(wanted) > _FEW:
            return sorted(path for path, held in files if not wanted.isdisjoint(held.guids.split()))
        found = set()
        for guid in wanted:
            found |= {path for path, held in files if guid in held.guids}
        return sorted(found)

    def files_with_paths(self, assets: Iterable[str]) -> list[str]:
        """The files that name any of these assets by its path. No file is read."""
        wanted = set(map(folded, assets))
        files = self.mentions.items()
        return sorted(
            path for path, held in files if held.paths and not wanted.isdisjoint(held.paths)
        )

    def files_labelled(self, label: str, values: Collection[str]) -> set[str]:
        """The files that may have one of these tags, layers or the like. See `labels`."""
        found = set()
        for value in (*values, UNSURE):
            line = f"{label}={value.casefold()}\n"
            found |= {path for path, held in self.facts(LABELS).items() if line in held}
        return found

    def instances_of(self, prefabs: Iterable[str]) -> set[str]:
        """The scenes and prefabs that hold an instance of these prefabs, at any depth."""
        return self.nesting.instances_of(prefabs)

    def in_time(self, paths: Collection[str], work: str) -> Iterator[str]:
        """The paths in order, with progress reported, for as long as there is time."""
        return in_time(sorted(paths), self.deadline, work)

    def each_file(
        self,
        paths: Iterable[str],
        read: Callable[[Scene], Iterable[T]],
        *,
        holding: Collection[str] = (),
        narrow: Callable[[set[str]], set[str]] | None = None,
        question: Question | None = None,
    ) -> Answer[T]:
        """All that `read` finds in these files, in the order of their paths.

        It keeps the deadline, reports progress, lets go of each file and lists the unread ones.
        A file is parsed only if `narrow` keeps it and its bytes have one of the texts of `holding`.
        `read` must depend on nothing that it did for another file, and may run in another process.
        """
        view = self.view
        wanted = set(paths)

        def worth_parsing(due: set[str]) -> set[str]:
            if narrow:
                due = narrow(due)
            if holding:
                return set(files_holding(view, self.in_time(due, "Searching"), *holding))
            return due

        slot, stamps = self._slot_for(question, wanted)
        answer_type = question.type if question else Any
        work = partial(_read_file, view, read)
        errors: dict[str, Refused] = {}
        answers = view.index.remember(
            slot, answer_type, wanted, lambda: stamps, work, self.deadline, worth_parsing, errors
        )
        unread = [Unread.from_error(path, error) for path, error in errors.items()]
        return Answer([item for found in answers.values() for item in found], sorted(unread))

    def _slot_for(
        self, question: Question | None, paths: set[str]
    ) -> tuple[str | None, Mapping[str, int | None]]:
        """Where the index keeps the answers of many files to a question, and their stamps."""
        if question and len(paths) > _WORTH_KEEPING:
            endings = ("",) if question.depends_on_all else (".meta", ".cs", ".asmdef", ".asmref")
            shared = self.view.index.stamp_of_all(endings)
            if shared is not None:
                slot = zlib.crc32(question.text.encode(errors="replace")) % _KEPT_QUESTIONS
                salt = f"{question.text}{shared}{self.view.packages}"
                return f"{question.type} {slot}", self.nesting.stamps(paths, salt)
        return None, dict.fromkeys(paths)


def _read_file(
    view: ProjectView, read: Callable[[Scene], Iterable[T]], path: str
) -> list[T] | None:
    try:
        return list(read(view.scene(path))) or None
    finally:
        view.release(path)
