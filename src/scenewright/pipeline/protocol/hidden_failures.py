"""Finding the failures that Pipeline reports inside a successful reply."""

from __future__ import annotations

import re
from typing import Any

from scenewright.core.backend import Call
from scenewright.core.errors import Failed
from scenewright.pipeline.protocol.connection import failure
from scenewright.pipeline.protocol.versions import Dialect
from scenewright.unity.materials import require_applied

_BAD_STATES = {
    "error",
    "failed",
    "busy",
    "unavailable",
    "interrupted",
    "timedout",
    "not_found",
    "no_tests",
}
_CANCELLED = {"canceled", "cancelled"}
_PRINTED_DIAGNOSTIC = re.compile(r"line (\d+), col (\d+): (\w+) (\w+): (.*)")
_WRAPPER_INDENT = 12


def can_hide_failure(call: Call) -> bool:
    """Whether Unity's own batch could carry on past a failure of this call."""
    return not call.command.traits.fails_openly


def check(call: Call, value: Any, dialect: Dialect) -> None:
    name = call.command.name
    if call.command.traits.evaluates:
        if dialect < Dialect.STABLE and isinstance(value, dict) and value.get("success") is False:
            raise code_failure(_explanation(value), value, dialect)
    elif reason := _reason(call, value):
        raise failure(name, reason, value)
    elif name == "material set_properties" and isinstance(value, dict):
        require_applied(value)
    elif name == "asset set_import_settings" and isinstance(value, dict) and value.get("unknown"):
        applied = ", ".join(value.get("applied") or ()) or "nothing"
        refused = f"Unity took no value for {', '.join(value['unknown'])}, and applied {applied}"
        raise failure(name, refused, value)


def _reason(call: Call, value: Any) -> str:
    says_so = isinstance(value, dict) and (
        value.get("success") is False or value.get("Success") is False
    )
    if says_so and call.command.name != "component get_fields":  # There it is a field's name.
        return _explanation(value)
    if not can_hide_failure(call):
        return ""
    if isinstance(value, str):
        return value if value.startswith(("Error:", "Cannot pause")) else ""
    if not isinstance(value, dict):
        has_results = call.command.name == "test run" and not call.args.get("async-tests")
        return _failed_tests(value) if has_results else ""
    if not call.command.known:
        return ""
    is_bare_refusal = value.get("code") and not value.get("status")  # A bake that did not start.
    if call.command.known.poll and is_bare_refusal:
        return _explanation(value)
    state = str(value.get("status") or value.get("state")).lower()
    if call.command.name == "test status" and state == "no_tests":
        return ""  # No run has been started, which is an answer and no failure.
    if (
        state in _BAD_STATES
        or (state in _CANCELLED and "cancel" not in call.command.name)
        or value.get("error")
    ):
        return _explanation(value)
    if call.command.name.startswith("script recompile") and (
        value.get("failed") or value.get("compilationFailed")
    ):
        return _explanation(value, "the scripts do not compile")
    if call.command.name.startswith("test ") and isinstance(summary := value.get("summary"), dict):
        return _test_verdict(
            summary.get("failed"), summary.get("total"), state, value.get("result")
        )
    return ""


def _failed_tests(records: Any) -> str:
    tests = records if isinstance(records, list) else []
    return _test_verdict(sum(test.get("status") == "Failed" for test in tests), len(tests))


def _test_verdict(failed: Any, total: Any, *states: Any) -> str:
    if failed:
        return f"{failed} of {total} tests failed"
    is_running = any("running" in str(state) for state in states)
    return "" if total or is_running else "no tests matched"


def _explanation(value: dict[str, Any], lead: str = "") -> str:
    said = (
        value.get(key)
        for key in ("status", "state", "error", "errorDetails", "message", "Error", "Message")
    )
    errors = value.get("errors") if isinstance(value.get("errors"), list) else None
    parts = [lead] if lead else [str(part) for part in said if part]
    return (
        ": ".join(dict.fromkeys([*parts, *map(str, (errors or [])[:10])])) or "Unity gave no reason"
    )


def code_failure(details: str, result: Any, dialect: Dialect) -> Failed:
    """Why C# did not compile or threw. Its diagnostics count lines and columns from 1."""
    listed = result.get("diagnostics") if isinstance(result, dict) else None
    diagnostics = [_placed(diagnostic, dialect) for diagnostic in listed or ()] or [
        {
            "line": int(line),
            "column": int(column),
            "severity": severity,
            "id": code,
            "message": message.strip(),
        }
        for line, column, severity, code, message in _PRINTED_DIAGNOSTIC.findall(details)
    ]
    errors = [
        diagnostic
        for diagnostic in diagnostics
        if str(diagnostic.get("severity")).lower() == "error"
    ]
    if not errors:
        return Failed(f"The code failed: {details}", fix="Correct the code.", code="runtime_error")
    return compile_failure(errors)


def compile_failure(errors: list[dict[str, Any]]) -> Failed:
    lines = (
        f"line {error['line']}, col {error['column']}: error {error.get('id')}: {error['message']}"
        for error in errors
    )
    return Failed(
        "The code does not compile:\n" + "\n".join(lines),
        fix="Correct the code.",
        code="compile_error",
        result={"diagnostics": errors},
    )


def _placed(diagnostic: dict[str, Any], dialect: Dialect) -> dict[str, Any]:
    line, column = diagnostic.get("line") or 0, diagnostic.get("column") or 0
    if dialect <= Dialect.GROUPED:
        line = max(1, line + (dialect is Dialect.GROUPED))
        column += 1 - (_WRAPPER_INDENT if line == 1 and column >= _WRAPPER_INDENT else 0)
    return {"message": ""} | diagnostic | {"line": line, "column": column}
