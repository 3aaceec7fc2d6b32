"""diagnostics commands."""

import csv
import io
import os
from collections import Counter

from ..assets import write_file
from ..catalog import command
from .long_work import LongWork

PERFORMANCE = {
    "render": {
        "drawCalls": 24,
        "batches": 20,
        "setPassCalls": 7,
        "triangles": 3400,
        "vertices": 6200,
    },
    "memory": {
        "totalAllocatedBytes": 300 * 2**20,
        "totalReservedBytes": 512 * 2**20,
        "monoUsedBytes": 40 * 2**20,
        "monoHeapBytes": 64 * 2**20,
    },
    "frameTiming": {
        "available": False,
        "cpuFrameTimeMs": 0.0,
        "gpuFrameTimeMs": 0.0,
        "cpuMainThreadFrameTimeMs": 0.0,
    },
}
COLUMNS = (
    "Category",
    "Severity",
    "Areas",
    "Description",
    "RelativePath",
    "Line",
    "DescriptorId",
    "Recommendation",
)
REFUSED_AUDITS = {
    "unavailable": "Project Auditor is not installed.",
    "busy": "A scan is already running.",
    "error": "The scan could not start.",
}
COVERED_MEMBERS = {
    "AssetDatabase.Refresh": "script recompile",
    "GameObject.Find": "gameobject find",
}


@command("diagnostics get_performance", "get_performance_stats", "read")
def get_performance(editor):
    """Read the last frame's rendering, memory and timing figures."""
    chosen = editor.options.performance or {}
    return {
        section: {**figures, **chosen.get(section, {})} for section, figures in PERFORMANCE.items()
    }


@command(
    "diagnostics run_audit",
    "audit",
    "destructive",
    "categories output-path/output",
    versions=">=0.5",
)
def run_audit(editor, categories, output_path):
    """Start a Project Auditor scan."""
    scanning = any(work.kind == "audit" for work in editor.running_work())
    outcome = "busy" if scanning else editor.options.audit_outcome
    if outcome in REFUSED_AUDITS:
        message = REFUSED_AUDITS[outcome]
        return editor.version.inner_failure({"status": outcome, "message": message}, message)
    scan = os.urandom(4).hex()
    path = editor.assets.file(output_path or f"Temp/pipeline-audit/{scan}.csv")
    wanted = [name.strip().lower() for name in categories.split(",")] if categories else None

    def finish(work):
        work.state = outcome
        if outcome == "failed":
            work.error = "The scan threw an exception."
        elif outcome == "completed":
            findings = editor.options.audit_findings
            rows = [
                row for row in findings if not wanted or row.get("Category", "").lower() in wanted
            ]
            table = io.StringIO()
            csv.writer(table).writerows(
                [COLUMNS, *([row.get(column, "") for column in COLUMNS] for row in rows)]
            )
            write_file(path, table.getvalue())
            work.details.update(csvPath=path, issueCount=len(rows))

    LongWork(editor, "audit", finish, scanId=scan)
    return {"status": "scanning", "scanId": scan, "csvPath": path}


@command("diagnostics audit_status", "audit_status", "read", main_thread=False, versions=">=0.5")
def audit_status(editor):
    """Show how the Project Auditor scan is going."""
    work = editor.work.get("audit")
    if editor.options.audit_outcome == "unavailable":
        status = {"status": "unavailable", "message": REFUSED_AUDITS["unavailable"]}
    elif work is None:
        status = {"status": "idle"}
    else:
        status = {"status": "scanning" if work.state == "running" else work.state, **work.details}
        status.update({"error": work.error} if work.error else {})
    return editor.version.status(status)


@command("diagnostics report_evals", "report_evals", "read", "top:int=50", versions=">=0.6")
def report_evals(editor, top):
    """Summarise what eval has been used for."""
    log = editor.eval_log
    errors = sum(not record["success"] for record in log)
    one_liners = sum(record["classification"] == "single-expression" for record in log)
    members = Counter(member for record in log for member in record["fingerprints"])
    ranked = [{"member": member, "count": count} for member, count in members.most_common(top)]
    covered = [
        {**row, "command": COVERED_MEMBERS[row["member"]]}
        for row in ranked
        if row["member"] in COVERED_MEMBERS
    ]
    for row in covered:
        row["command"] = editor.command_named(row["command"]).wire
    return {
        "totalCount": len(log),
        "successCount": len(log) - errors,
        "errorCount": errors,
        "errorRate": errors / max(len(log), 1),
        "singleExpressionCount": one_liners,
        "statementsCount": len(log) - one_liners,
        "oneLinerPercentage": 100 * one_liners / max(len(log), 1),
        "distinctFingerprints": len(members),
        "fingerprints": ranked,
        "coverageSuggestions": {
            "covered": covered,
            "topUncovered": [row for row in ranked if row["member"] not in COVERED_MEMBERS],
        },
    }
