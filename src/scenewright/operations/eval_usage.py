"""evals: what C# evals have been used for, and which of that a typed command does."""

from __future__ import annotations

from typing import Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.operation import operation
from scenewright.core.results import Record, Result
from scenewright.core.text import counted, listing
from scenewright.engine.context import Context


class Pattern(Record):
    member: str
    count: int
    command: str | None = None
    """The command that does the same, or the name that Pipeline suggests for a new one."""


class EvalUsage(Result):
    total_count: int
    error_count: int
    error_rate: float
    """From 0 to 1."""
    one_liner_percentage: float
    distinct_fingerprints: int
    fingerprints: list[Pattern]
    covered: list[Pattern]
    uncovered: list[Pattern]

    def text(self, budget: int) -> str:
        if not self.total_count:
            return "No evals have been recorded in this project."
        lines = [
            f"{counted(self.total_count, 'eval')}: {self.one_liner_percentage:.3g}% one-liners, "
            f"error rate {self.error_rate * 100:.3g}%, "
            f"{counted(self.distinct_fingerprints, 'distinct API')}."
        ]
        for heading, patterns, lead in (
            ("Most used:", self.fingerprints, ""),
            ("A typed command covers:", self.covered, ": use"),
            ("No command covers:", self.uncovered, ": could become"),
        ):
            rows = [
                f"  {p.member} ×{p.count}" + (f"{lead} `{p.command}`" if p.command else "")
                for p in patterns
            ]
            lines += (
                [heading, *listing(rows, budget // 3 - 60, "JSON output has all.")] if rows else []
            )
        return "\n".join(lines)


@operation(Effect.READ, needs_editor=True)
def evals(
    ctx: Context, top: Annotated[int, "How many APIs to rank.", range(1, 1001)] = 50
) -> EvalUsage:
    """Report which APIs evals have used, how often they failed, and which a command covers.

    Notes:
        It needs Pipeline 0.6.
    """
    report = ctx.call("diagnostics report_evals", {"top": top})
    coverage, catalog = report.get("coverageSuggestions") or {}, ctx.catalog

    def pattern(row: dict[str, Any]) -> Pattern:
        command = catalog.find(row.get("command") or "")
        name = command.name if command else row.get("command") or row.get("suggestedCommand")
        return Pattern(row["member"], row["count"], name)

    def ranked(rows: list[dict[str, Any]] | None) -> list[Pattern]:
        return sorted(map(pattern, rows or ()), key=lambda pattern: -pattern.count)

    return EvalUsage(
        report.get("totalCount", 0),
        report.get("errorCount", 0),
        report.get("errorRate", 0),
        report.get("oneLinerPercentage", 0),
        report.get("distinctFingerprints", 0),
        ranked(report.get("fingerprints")),
        ranked(coverage.get("covered")),
        ranked(coverage.get("topUncovered")),
    )
