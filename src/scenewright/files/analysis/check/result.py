"""What `check` returns, and how it reads as text."""

from collections.abc import Iterable

from scenewright.core.errors import Failed
from scenewright.core.results import Record, Result
from scenewright.core.text import counted, some
from scenewright.files.analysis.results import one_line, paged
from scenewright.files.index.place import Place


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
