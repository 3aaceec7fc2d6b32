"""What a batch answers: MCP for Unity's envelope, with a status for each step."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING, Any

from msgspec import structs

from scenewright.core.backend import Status
from scenewright.core.errors import Failed, OutcomeUnknown, ScenewrightError
from scenewright.core.results import Record, Result, brief, dumps, plain
from scenewright.core.text import clipped

if TYPE_CHECKING:
    from scenewright.batch.steps import Step

PLANNED = "planned"
FAILURE = "One or more commands failed."
_WORDS = {"done": "succeeded", "not_run": "not run", "reverted": "rolled back"}


class StepReport(Record, omit_defaults=True):
    tool: str
    call_succeeded: bool
    status: str
    """done, failed, skipped, not_run, unknown or reverted; in a dry run, planned."""
    index: int
    item: int | None = None
    id: str | None = None
    result: Any = None
    error: str | None = None
    applied: list[str] | None = None
    """The commands that a failed step had already run."""

    @staticmethod
    def done(step: Step, result: Any, status: str = Status.DONE.value) -> StepReport:
        return StepReport(step.tool, True, status, step.index, step.item, step.id, result)

    @staticmethod
    def unsent(step: Step, status: Status, why: str) -> StepReport:
        return StepReport(step.tool, False, status.value, step.index, step.item, step.id, error=why)

    @staticmethod
    def failed(
        step: Step, status: Status, error: ScenewrightError, applied: list[str]
    ) -> StepReport:
        text = str(error) + (
            f" The step had already applied: {', '.join(applied)}." if applied else ""
        )
        result = {"success": False, "code": error.code, "error": error.message, "fix": error.fix}
        if error.result is not None:
            result["data"] = plain(error.result)
        return StepReport(
            step.tool,
            False,
            status.value,
            step.index,
            step.item,
            step.id,
            result,
            text,
            applied or None,
        )


class BatchData(Record):
    results: list[StepReport]
    call_success_count: int
    call_failure_count: int
    counts: dict[str, int]
    """How many steps ended in each status, listed or not."""
    parallel_requested: bool = False
    parallel_applied: bool = False
    max_parallelism: int | None = None
    dry_run: bool = False


class BatchResult(Result, omit_defaults=True):
    success: bool
    data: BatchData
    message: str | None = None
    code: str | None = None
    error: str | None = None
    saved: list[str] | None = None
    save_error: str | None = None
    spans: dict[str, str] | None = None
    """After a lost reply: which steps ended in each status."""
    omitted: str | None = None
    """What a shortened answer leaves out."""

    @property
    def headline(self) -> str:
        counts = self.data.counts
        total = sum(counts.values())
        if self.data.dry_run:
            return (
                f"Dry run of {total} steps: "
                f"{counts.get('failed', 0)} would fail. Nothing was changed."
            )
        if counts.keys() == {"done"}:
            return f"All {total} commands completed successfully"
        shown = {"done": 0, "failed": 0} | counts
        return ", ".join(f"{count} {_WORDS.get(status, status)}" for status, count in shown.items())

    def failure(self) -> ScenewrightError | None:
        if self.success:
            return None
        steps = self.data.results
        if unknown := [step for step in steps if step.status == Status.UNKNOWN]:
            return OutcomeUnknown(
                f"{self.headline}. "
                f"The outcome is unknown from {label(unknown[0])} to {label(unknown[-1])}.",
                fix="Look at the project before repeating those steps.",
            )
        first = next((step for step in steps if step.result and not step.call_succeeded), None)
        reason = f"First at {label(first)}: {first.error}" if first else self.save_error or ""
        return Failed(f"{self.headline.rstrip('.')}. {reason}".rstrip(), code="batch_failed")

    def shortened(self, budget: int) -> BatchResult:
        """A copy in about `budget` characters, which keeps failures and steps with an id first."""
        steps = self.data.results
        room = budget - 500 - len(dumps(self.spans))
        if len(steps) * 50 < room and len(dumps(steps)) <= room:
            return self
        kept = []
        chosen = _by_interest(steps, everything=len(steps) * 150 < room)
        # Small results go first, which leaves the large ones all the room that there is.
        if len(chosen) * 400 < room:
            chosen.sort(key=lambda step: len(dumps(step)))
        for count, step in enumerate(chosen):
            small = _clipped(
                step, max(room // (len(chosen) - count), 600 if step.id or step.error else 0)
            )
            if (room := room - len(dumps(small)) - 1) < 0:
                break
            kept.append(small)
        kept.sort(key=_order)
        omitted = (
            f"{len(kept)} of {len(steps)} steps are shown, failures first. "
            "Give a step an id to see its result, or use the CLI's --json."
        )
        return structs.replace(self, data=structs.replace(self.data, results=kept), omitted=omitted)

    def compact(self, budget: int) -> str:
        steps = [structs.replace(step, result=brief(step.result)) for step in self.data.results]
        shown = structs.replace(self, data=structs.replace(self.data, results=steps))
        return dumps(shown.shortened(budget))

    def text(self, budget: int) -> str:
        short = self.shortened(budget)
        lines = [_line(step) for step in short.data.results]
        if short.omitted:
            lines.append(short.omitted)
        lines += [f"{status}: {spans}" for status, spans in (self.spans or {}).items()]
        if self.saved or self.save_error:
            lines.append(self.save_error or f"Saved {', '.join(self.saved or ())}.")
        return "\n".join([*lines, self.headline])


def summarise(reports: list[StepReport], listed: int, **echoed: Any) -> BatchResult:
    """The envelope for these steps, of which the first `listed` are in its results."""
    counts = dict(Counter(report.status for report in reports))
    succeeded = sum(report.call_succeeded for report in reports)
    data = BatchData(reports[:listed], succeeded, listed - succeeded, counts, **echoed)
    if succeeded < len(reports):
        return BatchResult(
            False,
            data,
            None,
            FAILURE,
            FAILURE,
            spans=_spans(reports) if "unknown" in counts else None,
        )
    return BatchResult(
        True, data, "Dry run completed." if data.dry_run else "Batch execution completed."
    )


def label(step: Step | StepReport) -> str:
    return f"step {_number(step)} ({step.id or step.tool})"


def _number(step: Step | StepReport) -> str:
    return f"{step.index}" + ("" if step.item is None else f"[{step.item}]")


def _order(step: StepReport) -> tuple[int, int]:
    return step.index, step.item or 0


def _by_interest(steps: list[StepReport], *, everything: bool) -> list[StepReport]:
    """Failures, then steps with an id. A long run of failures must not crowd out the latter."""
    failures = [step for step in steps if step.result and not step.call_succeeded]
    named = sorted(
        (step for step in steps if step.id and step.call_succeeded), key=lambda step: step.item or 0
    )
    chosen = [*failures[:10], *named, *failures[10:]]
    taken = set(map(id, chosen))
    return chosen + [step for step in steps if id(step) not in taken] if everything else chosen


def _clipped(step: StepReport, room: int) -> StepReport:
    if len(dumps(step)) <= room:
        return step
    bare = structs.replace(step, result=None, error=step.error and clipped(step.error, room // 2))
    detail = step.result.get("data") if step.error and step.result else step.result
    room = (room - len(dumps(bare)) - 50) * 3 // 4  # Quoting JSON as text lengthens it.
    return (
        structs.replace(bare, result=clipped(dumps(detail), room))
        if room > 50 and detail is not None
        else bare
    )


def _line(step: StepReport) -> str:
    head = f"{_number(step):>3} {step.status:<8} {step.tool}" + (f" ${step.id}" if step.id else "")
    result = step.result
    if step.error:
        detail = step.error + (
            f" {dumps(result['data'])}" if isinstance(result, dict) and "data" in result else ""
        )
    elif isinstance(result, dict) and result.get("success") is True and "data" in result:
        named = result.get("hierarchyPath") or result.get("assetPath")
        shown = (
            named
            if named and not step.id
            else ""
            if result["data"] is None
            else dumps(result["data"])
        )
        detail = f"{result.get('message', '')} {shown}".strip()
    else:
        detail = "" if result is None else dumps(brief(result))
    return f"{head}: {detail}" if detail else head


def _spans(steps: list[StepReport]) -> dict[str, str]:
    runs: dict[str, list[str]] = {}
    for status, run in groupby(steps, lambda step: step.status):
        first, *others = map(_number, run)
        runs.setdefault(status, []).append("-".join([first, *others[-1:]]))
    return {status: clipped(", ".join(spans), 300) for status, spans in runs.items()}
