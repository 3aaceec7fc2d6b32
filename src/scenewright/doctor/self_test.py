"""The whole self-test, and its report."""

from __future__ import annotations

from collections import Counter

from scenewright.core.errors import Failed, ScenewrightError
from scenewright.doctor.checks import run_check
from scenewright.doctor.exercises import exercise_checks
from scenewright.doctor.read_checks import reading_checks
from scenewright.doctor.report import Check, Checkup, table
from scenewright.doctor.write_checks import Scratch
from scenewright.engine.context import Context


class SelfTest(Checkup):
    def text(self, budget: int) -> str:
        text = table(self.checks)
        if len(text) > budget:
            text = table(
                [check for check in self.checks if check.outcome == "fail"] or self.checks[:3]
            )[:budget]
        return f"{text}\n{self._tally()}"

    def failure(self) -> ScenewrightError | None:
        failed = [check.name for check in self.checks if check.outcome == "fail"]
        if not failed:
            return None
        return Failed(
            f"This Editor is not as Scenewright assumes in: {', '.join(failed)}.",
            fix="Save a report with --report FILE, and attach it to an issue.",
            code="self_test_failed",
        )

    def _tally(self) -> str:
        counts = Counter(check.outcome for check in self.checks)
        return f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped."


def run_self_test(
    ctx: Context, checks: list[Check], *, write: bool, exercises: list[str]
) -> SelfTest:
    """Add the self-test's checks to doctor's own, which found the Editor ready."""
    descriptor = ctx.diagnose(0.3).descriptor
    windowed = not descriptor or descriptor.mode != "batchmode"
    checks = checks + [
        run_check(ctx, name, probe) for name, probe in reading_checks(ctx, windowed=windowed)
    ]
    if write:
        with ctx.exclusive("the self-test"):
            checks += Scratch(ctx).checks()
    if exercises:
        with ctx.exclusive("the self-test"):
            checks += exercise_checks(ctx, exercises, windowed=windowed)
    ctx.notes.clear()  # They are about the probes, not for the user.
    return SelfTest(checks)
