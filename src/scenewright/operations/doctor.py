"""Whether everything between Scenewright and the Editor works, and what to do where it does not."""

from __future__ import annotations

import re
import sys
from typing import Literal

from scenewright.core.catalog import Effect
from scenewright.core.errors import ScenewrightError, Unreachable
from scenewright.core.operation import operation
from scenewright.core.results import Record, Result
from scenewright.operations.context import Context
from scenewright.operations.status import EditorStatus

_PATIENCE = 2.0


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
        first, *rest = [*(check.detail.splitlines() or [""]), *([f"Fix: {check.fix}"] if check.fix else [])]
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
        return Unreachable(failed[0].detail, fix=" ".join(fixes), code=failed[0].code)


@operation(Effect.READ, tool=False, step=False)
def doctor(ctx: Context) -> Checkup:
    """Find out why the Editor cannot be reached, and how to fix it."""
    return examine(ctx)


def examine(ctx: Context) -> Checkup:
    from importlib.metadata import version

    python = ".".join(map(str, sys.version_info[:3]))
    checks = [Check("Scenewright", "pass", f"{version('scenewright')} on Python {python} ({sys.platform})")]
    found = ctx.site.session.diagnose(min(_PATIENCE, ctx.deadline.remaining))
    if found.code == "ready":
        return Checkup([*checks, Check("Editor", "pass", EditorStatus.of(ctx.root, found).headline()), _catalog(ctx)])
    checks.append(Check("Editor", "fail", found.cause, found.fix, found.code))
    return Checkup(checks if found.descriptor or found.code == "package_missing" else [*checks, _package(ctx)])


def _catalog(ctx: Context) -> Check:
    try:
        return Check("Commands", "pass", f"{len(list(ctx.catalog))} in the catalog")
    except ScenewrightError as error:
        return Check("Commands", "fail", error.message, error.fix, error.code)


def _package(ctx: Context) -> Check:
    from scenewright.pipeline.diagnosis import INSTALL, PACKAGE, package_installed
    from scenewright.pipeline.targeting import VERSION_FILE

    if package_installed(ctx.root):
        return Check("Package", "pass", f"{PACKAGE} is in the project.")
    file = ctx.root / VERSION_FILE
    unity = re.search(rb"m_EditorVersion: (\d+)\.", file.read_bytes()) if file.is_file() else None
    upgrade = "It needs Unity 6 or later, so upgrade the project first. " if unity and int(unity[1]) < 6000 else ""
    detail = f"{PACKAGE} is not installed. Until it is, Scenewright works on the project's files alone."
    return Check("Package", "fail", detail, upgrade + INSTALL, "package_missing")
