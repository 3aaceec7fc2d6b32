"""What `references` returns, and how it reads as text."""

from scenewright.core.results import Result
from scenewright.core.text import counted
from scenewright.files.analysis.results import one_line, paged
from scenewright.files.index.place import Place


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
