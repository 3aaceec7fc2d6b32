"""The checks that `doctor` made, and their table."""

from __future__ import annotations

from typing import Literal

from scenewright.core.errors import ScenewrightError, Unreachable
from scenewright.core.results import Record, Result


class Check(Record):
    name: str
    outcome: Literal["pass", "fail", "skip"]
    detail: str = ""
    fix: str = ""
    code: str = ""


def table(checks: list[Check]) -> str:
    width = max(len(check.name) for check in checks)
    lines = []
    for check in checks:
        first, *rest = [
            *(check.detail.splitlines() or [""]),
            *([f"Fix: {check.fix}"] if check.fix else []),
        ]
        lines.append(f"{check.outcome.upper()}  {check.name:{width}}  {first}".rstrip())
        lines += [" " * (width + 8) + line for line in rest]
    return "\n".join(lines)


class Checkup(Result):
    checks: list[Check]

    def text(self, budget: int) -> str:
        verdict = "The Editor cannot be driven yet." if self.failure() else "The Editor is ready."
        return f"{table(self.checks)}\n{verdict}"

    def failure(self) -> ScenewrightError | None:
        failed = [check for check in self.checks if check.outcome == "fail"]
        if not failed:
            return None
        fixes = dict.fromkeys(check.fix for check in failed)
        return Unreachable(failed[0].detail, fix="\n".join(fixes), code=failed[0].code)
