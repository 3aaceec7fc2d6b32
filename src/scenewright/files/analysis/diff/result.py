"""What `diff` returns, and how it reads as text."""

from typing import Literal

from msgspec import field

from scenewright.core.results import Result
from scenewright.core.text import counted
from scenewright.files.analysis.results import clip, one_line, paged
from scenewright.files.index.place import Place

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
            values = [clip(each) for each in (self.before, self.after) if each is not None]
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
