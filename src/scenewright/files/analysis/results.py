"""What `check`, `diff` and `references` return, and how it reads as text."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, TypeVar

from msgspec import field

from scenewright.core.errors import Failed
from scenewright.core.results import Record, Result
from scenewright.core.text import counted, fitting, some
from scenewright.files.index.place import Place

T = TypeVar("T")
Offset = Annotated[int, "Skip this many entries.", range(1_000_000_001)]
Limit = Annotated[int | None, "List at most this many.", range(1, 1_000_000_001)]

SAVED = "This was read from the saved files; changes that an Editor has not saved are not in it."
_MAX_LINE = 600
_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160), 0x2028, 0x2029)}


class Fault(Place, kw_only=True):
    kind: str
    message: str


class Unchecked(Record):
    """Things of one sort that could not be decided, and the first few of them."""

    reason: str
    count: int
    examples: list[Place]


class CheckResult(Result):
    total: int
    counts: dict[str, int]
    offset: int
    faults: list[Fault]
    unchecked: list[Unchecked]
    absent_packages: list[str]
    files: int
    since: str | None
    known: int
    """How many faults were left out because they were already there at `since`."""
    annotations: list[str] | None = None

    @property
    def _headline(self) -> str:
        new = f" new since {self.since}" if self.since else ""
        kinds = ", ".join(f"{number} {kind}" for kind, number in self.counts.items())
        found = f"{counted(self.total, 'fault') if self.total else 'No faults'}{new} in {counted(self.files, 'file')}"
        return (
            found
            + (f": {kinds}." if kinds else ".")
            + (f" {self.known} older, not shown." if self.known else "")
        )

    def failure(self) -> Failed | None:
        if not self.total:
            return None
        fix = "Restore what is missing from version control, or mend the places listed."
        return Failed(self._headline, fix=fix, code="faults_found")

    def text(self, budget: int) -> str:
        tail = ["Not checked:"] * bool(self.unchecked)
        for each in self.unchecked:
            first = (
                f", first at {each.examples[0].file}:{each.examples[0].line}"
                if each.examples
                else ""
            )
            tail.append(one_line(f"  {each.count} × {each.reason}{first}"))
        if self.absent_packages and self.unchecked:
            tail.append(one_line(f"  Not on disk: {some(self.absent_packages, 3)}."))
        rows: Iterable[str] = (
            one_line(f"{each.where}: {each.kind}: {each.message}") for each in self.faults
        )
        if self.annotations is not None:
            # A runner also obeys the older `##[command]` anywhere in an ordinary line.
            rows, tail = self.annotations, [line.replace("##[", "## [") for line in tail]
        return paged([one_line(self._headline)], rows, tail, self.offset, self.total, budget)


ChangeKind = Literal["added", "removed", "changed", "renamed", "moved", "reordered"]


class Change(Place, kw_only=True):
    """One change: of a field, a component, an object or, if it names none of them, the file."""

    kind: ChangeKind
    before: str | None = field(default=None, name="from")
    after: str | None = field(default=None, name="to")
    note: str | None = None

    def row(self) -> str:
        note = f" ({self.note})" if self.note else ""
        if self.field:
            values = [_clip(each) for each in (self.before, self.after) if each is not None]
            verb = "" if self.kind == "changed" else f" {self.kind}"
            return f"{self.subject}{verb}: {' -> '.join(values)}{note}"
        origin = f" from {self.before}" if self.before else ""
        origin += f" to {self.after}" if self.kind == "reordered" else ""
        return f"{self.kind} {self.subject or self.file}{origin}{note}"


class DiffResult(Result):
    ref: str
    commit: str
    files: int
    total: int
    offset: int
    changes: list[Change]

    def text(self, budget: int) -> str:
        since = f"since {self.ref} ({self.commit[:8]})"
        head = (
            f"{counted(self.total, 'change')} in {counted(self.files, 'file')}"
            if self.total
            else "No changes"
        )
        rows = (self._row(index) for index in range(len(self.changes)))
        return paged([one_line(f"{head} {since}.")], rows, [], self.offset, self.total, budget)

    def _row(self, index: int) -> str:
        change = self.changes[index]
        if not change.subject:
            return one_line(change.row())
        is_first = index == 0 or self.changes[index - 1].file != change.file
        return (one_line(change.file) + "\n") * is_first + one_line(f"  {change.row()}")


class Use(Place, kw_only=True):
    target: str
    problem: str | None = None
    """Why the target was not found."""


class ReferencesResult(Result):
    target: str
    used_by_total: int
    uses_total: int
    offset: int
    used_by: list[Use]
    uses: list[Use]
    unchecked: list[str]
    """Files that could not be searched, with the reason."""

    def text(self, budget: int) -> str:
        head = f"{self.target}: used in {counted(self.used_by_total, 'place')}; uses {self.uses_total}."
        rows = []
        for title, uses in (("Used by:\n", self.used_by), ("Uses:\n", self.uses)):
            for index, use in enumerate(uses):
                target = "" if use.target == self.target else f" -> {use.target}"
                problem = f" ({use.problem})" if use.problem else ""
                rows.append(title * (index == 0) + one_line(f"  {use.where}{target}{problem}"))
        tail = [
            one_line(f"{counted(len(self.unchecked), 'file')} not searched, first {each}")
            for each in self.unchecked[:1]
        ]
        return paged(
            [one_line(head)], rows, tail, self.offset, self.used_by_total + self.uses_total, budget
        )


def window(items: Sequence[T], offset: int, limit: int | None) -> list[T]:
    return list(items[offset : offset + limit if limit else None])


def one_line(text: str) -> str:
    """Names may hold line breaks and terminal codes, which must not start lines or colours of their own."""
    return _clip(text.translate(_CONTROLS), _MAX_LINE)


def _clip(text: str, size: int = 200) -> str:
    return text if len(text) <= size else f"{text[: size - 1]}…"


def paged(
    head: list[str], rows: Iterable[str], tail: list[str], offset: int, total: int, budget: int
) -> str:
    room = budget - sum(len(line) + 1 for line in (*head, *tail)) - 60
    shown = fitting(rows, room)
    end = offset + len(shown)
    return "\n".join(
        [
            *head,
            *shown,
            *[f"{total - end} more; pass offset {end} for them."] * (end < total),
            *tail,
        ]
    )
