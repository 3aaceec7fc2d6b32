"""audit: run Project Auditor and read its findings."""

from __future__ import annotations

import csv
from collections import Counter
from typing import Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.paging import paged
from scenewright.core.results import Record, Result
from scenewright.core.text import clipped, counted
from scenewright.engine.context import Context
from scenewright.operations.support.waiting import FORGOTTEN_AFTER, START_PATIENCE, Wait

_SEVERITIES = ("error", "critical", "major", "moderate", "warning", "minor", "info")
FIXES = {
    "unavailable": "Install Project Auditor (com.unity.project-auditor) "
    "and its rules package in the Package Manager.",
    "busy": "Another scan is running. Wait until `diagnostics audit_status` shows its end.",
    "interrupted": "A domain reload cut it short. "
    "Audit again, without compiling or playing meanwhile.",
}


class AuditFinding(Record):
    severity: str
    category: str
    description: str
    file: str | None
    line: int | None
    id: str
    areas: str
    recommendation: str


class AuditGroup(Record):
    severity: str
    category: str
    count: int


class Audit(Result):
    total: int
    matched: int
    groups: list[AuditGroup]
    findings: list[AuditFinding]
    """One page, the gravest first."""
    offset: int
    csv_path: str

    def text(self, budget: int) -> str:
        matching = f", {self.matched} matching" if self.matched != self.total else ""
        lines = [f"Project Auditor: {counted(self.total, 'finding')}{matching}."]
        if self.groups:
            counts = [f"{group.severity} {group.category} {group.count}" for group in self.groups]
            lines.append(clipped(", ".join(counts), budget // 5))
        tail = [f"CSV: {self.csv_path}"]
        return paged(lines, self._blocks(), tail, self.offset, self.matched, budget)

    def _blocks(self) -> list[str]:
        blocks, heading, advised = [], "", set()
        for finding in self.findings:
            group = f"{finding.severity} | {finding.category}\n"
            place = (
                f"{finding.file}{f':{finding.line}' if finding.line else ''}: "
                if finding.file
                else ""
            )
            advice = (
                f"\n    {clipped(finding.recommendation, 300)}" if finding.recommendation else ""
            )
            line = f"  {place}{clipped(finding.description, 300)} {finding.id}".rstrip()
            blocks.append(group * (group != heading) + line + advice * (advice not in advised))
            heading = group
            advised.add(advice)
        return blocks


@operation(Effect.WRITE, tool=True, needs_editor=True, timeout=600, routing=("project", "timeout"))
def audit(
    ctx: Context,
    categories: Annotated[list[str] | None, "Only these, such as Code."] = None,
    severity: Annotated[str | None, "Only this severity."] = None,
    text: Annotated[str | None, "Only findings with this text."] = None,
    limit: Annotated[int, "How many to show.", range(1, 100_001)] = 50,
    offset: Annotated[int, "Above 0, pages the last scan.", range(2**31)] = 0,
) -> Audit:
    """Scan the project with Project Auditor for slow code and settings. Needs an Editor.

    Notes:
        It needs Pipeline 0.5, and Project Auditor with its rules package. Findings are grouped by
        severity and category, and do not fail the call.
    """
    if severity and severity.lower() not in _SEVERITIES:
        raise Refused(
            f"There is no severity {severity!r}.",
            fix=f"Give {', '.join(_SEVERITIES)}.",
            code="bad_argument",
        )
    status = _status(ctx) if offset else {}
    if status.get("status") != "completed":
        status = _scan(ctx, ",".join(categories or ()))
    path, findings = _read(ctx, status)
    matched = sorted(
        (finding for finding in findings if _matches(finding, severity, text)), key=_order
    )
    groups = [
        AuditGroup(*key, count)
        for key, count in Counter(
            (finding.severity, finding.category) for finding in matched
        ).items()
    ]
    return Audit(
        len(findings), len(matched), groups, matched[offset : offset + limit], offset, path
    )


def _status(ctx: Context) -> dict[str, Any]:
    return ctx.poll("diagnostics audit_status") or {}


def _scan(ctx: Context, categories: str) -> dict[str, Any]:
    before = _status(ctx)
    started: dict[str, Any] = {}
    try:
        started = ctx.call("diagnostics run_audit", {"categories": categories or None}) or {}
    except OutcomeUnknown:
        ctx.deadline.report("The answer to the scan's start was lost")
    except Failed as failure:
        # From 1.0 a refusal may be only text, and then the status tells which kind it is.
        now = _status(ctx).get("status")
        state = (
            "busy"
            if now == "scanning" or "already" in failure.message
            else now
            if now == "unavailable"
            else None
        )
        refusal = (
            failure.result
            if isinstance(failure.result, dict)
            else {"status": state, "message": failure.message}
        )
        raise _failure(refusal) from None
    if started.get("status", "scanning") not in ("scanning", "completed"):
        raise _failure(started)
    return await_scan(ctx, started, before)


def await_scan(
    ctx: Context, started: dict[str, Any], before: dict[str, Any] | None = None
) -> dict[str, Any]:
    """The final status of the scan that answered with `started`, which is empty if it was lost."""
    witnessed = False
    with Wait(ctx, "The audit", "`diagnostics audit_status` shows how it stands.") as wait:
        while True:
            status = _status(ctx)
            state = status.get("status")
            witnessed = witnessed or state == "scanning"
            same = [
                status[key] == started[key]
                for key in ("scanId", "csvPath")
                if status.get(key) and started.get(key)
            ]
            ours = same[0] if same else witnessed or before not in (None, status)
            steady = wait.see(f"the status '{state}'")
            if state == "completed" and ours:
                return started | status
            if ours and state not in ("scanning", "completed", "idle"):
                raise _failure(status)
            if state != "scanning" and witnessed and steady > FORGOTTEN_AFTER:
                forgotten = "Unity no longer knows of this scan."
                raise _failure({"status": "interrupted", "message": forgotten})
            if state != "scanning" and steady > START_PATIENCE:
                raise wait.never_started()
            wait.pause()


def _failure(status: dict[str, Any]) -> ScenewrightError:
    reason = str(status.get("error") or status.get("message") or "")
    state = str(status.get("status")) if status.get("status") in FIXES else "failed"
    return Failed(
        f"The audit has no result: {state}. {reason}".strip(),
        fix=FIXES.get(state, "See `console`, check `categories`, and audit again."),
        code=f"audit_{state}",
    )


def _read(ctx: Context, status: dict[str, Any]) -> tuple[str, list[AuditFinding]]:
    path = ctx.root / (status.get("csvPath") or "")
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = csv.DictReader(file, restval="")
            if not {"Severity", "Description"} <= set(rows.fieldnames or ()):
                raise _failure({"error": f"{path} lacks the columns of a report."})
            findings = [_finding(row) for row in rows]
    except (OSError, csv.Error) as problem:
        raise _failure({"error": f"Its report cannot be read: {problem}."}) from None
    if len(findings) < (status.get("issueCount") or 0):
        raise _failure(
            {
                "error": f"Unity counted {status['issueCount']} findings, "
                f"and {path} has {len(findings)}."
            }
        )
    return str(path), findings


def _finding(row: dict[str, str]) -> AuditFinding:
    line = row.get("Line", "")
    return AuditFinding(
        row["Severity"],
        row.get("Category", ""),
        row["Description"],
        row.get("RelativePath") or None,
        (int(line) or None) if line.isdecimal() else None,
        row.get("DescriptorId", ""),
        row.get("Areas", ""),
        row.get("Recommendation", ""),
    )


def _matches(finding: AuditFinding, severity: str | None, text: str | None) -> bool:
    searched = " ".join(
        (finding.category, finding.file or "", finding.description, finding.id, finding.areas)
    )
    return finding.severity.lower() == (severity or finding.severity).lower() and (
        (text or "").casefold() in searched.casefold()
    )


def _order(finding: AuditFinding) -> tuple[int, str, str, str, int]:
    severity = finding.severity.lower()
    rank = _SEVERITIES.index(severity) if severity in _SEVERITIES else len(_SEVERITIES)
    return rank, severity, finding.category, finding.file or "", finding.line or 0
