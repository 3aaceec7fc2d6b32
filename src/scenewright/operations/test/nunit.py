"""Reading the NUnit report that a headless test run writes."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, parse


def read_report(path: Path) -> dict[str, Any] | None:
    """The run in the shape of Pipeline's `test status`. None if there is no whole report."""
    try:
        run = parse(path).getroot()
    except (OSError, ParseError):
        return None
    # Suites have results too, but only as their cases do.
    results = [_result(case) for case in run.iter("test-case")]
    status = {"status": "completed", "results": results, "duration": _seconds(run)}
    has_failure = any(result["status"] in ("Failed", "Inconclusive") for result in results)
    if run.get("result", "").startswith("Failed") and not has_failure:
        # A fixture's one-time tear-down can fail after all of its tests have passed.
        messages = [failure.findtext("message") for failure in run.iter("failure")]
        return status | {"status": "error", "message": messages[-1] if messages else ""}
    return status


def _result(case: Element) -> dict[str, Any]:
    return {
        "fullName": case.get("fullname") or case.get("name"),
        "status": case.get("result"),
        "duration": _seconds(case),
        "message": case.findtext("failure/message") or case.findtext("reason/message"),
        "stackTrace": case.findtext("failure/stack-trace"),
    }


def _seconds(element: Element) -> float:
    """Unity writes it in the machine's culture, which can have a decimal comma."""
    return float(element.get("duration", "0").replace(",", "."))
