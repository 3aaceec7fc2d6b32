"""`playtest`: input and expectations in one Play session, which is left as it was found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, OutcomeUnknown, ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.results import Record, Result, dumps, plain
from scenewright.core.text import listing
from scenewright.engine.context import Context
from scenewright.operations.support.logs import ErrorWatch, LogEntry, logged_lines

if TYPE_CHECKING:
    from scenewright.playtest.runner import PlaytestRunner

_RESTORE_SECONDS = 90
_SCREENSHOT_SECONDS = 15


class Observation(Record, omit_defaults=True):
    step: str
    status: str
    """done, failed or not_run."""
    value: Any = None
    """What an `expect` saw last, or what another step returned."""
    error: str | None = None
    id: str | None = None


class Playtest(Result):
    passed: bool
    steps: list[Observation]
    logged_errors: list[LogEntry]
    screenshot: str | None
    state: str | None
    """The state of Play mode afterwards, if it was seen."""
    error: dict[str, str] | None

    def failure(self) -> ScenewrightError | None:
        if not self.error:
            return None
        kind = OutcomeUnknown if self.error["code"] == OutcomeUnknown.default_code else Failed
        return kind(self.error["message"], fix=self.error["fix"], code=self.error["code"])

    def text(self, budget: int) -> str:
        head = f"The playtest {'passed' if self.passed else 'FAILED'}. The Editor is {self.state or 'not restored'}."
        lines = [
            f"{index} {each.status} {each.step}" + (f": {detail[:400]}" if detail else "")
            for index, each in enumerate(self.steps)
            for detail in [each.error or ("" if each.value is None else dumps(each.value))]
        ]
        steps = listing(lines, budget // 2, "The CLI's --json has them all.")
        return "\n".join([head, *steps, *logged_lines(self.logged_errors, budget // 3)])


@operation(
    Effect.WRITE,
    tool=True,
    exclusive=True,
    timeout=300,
    positional=("steps",),
    routing=("project", "timeout"),
    allowed_with=("play",),
)
def playtest(
    ctx: Context,
    steps: Annotated[
        list[Any],
        'Batch steps, and {"key":"W","hold":1}, {"pointer":[x,y]}, {"delay":1}, {"capture":"game"}, '
        '{"expect":{target,component,field,equals|not_equals|greater_than|less_than|contains|changed,timeout}}',
    ],
    allow_errors: Annotated[bool, "Pass although the game logs errors."] = False,
) -> Playtest:
    """Play, run steps, restore. Returns the values seen, logged errors (which fail it) and a screenshot."""
    from scenewright.playtest.runner import PlaytestRunner
    from scenewright.playtest.steps import read_steps

    runner = PlaytestRunner(ctx, read_steps(steps, ctx.options.max_batch_steps))
    ctx.editor("playtest")
    runner.check_steps()
    before = ctx.peek("editor status")["playMode"]
    watch = ErrorWatch(ctx)
    screenshot = None
    try:
        ctx.note(plain(ctx.perform("play", {"state": "playing"}))["warning"])
        error = _play_through(runner)
        screenshot = _screenshot(ctx)
    finally:
        stuck = _restore(ctx, runner, before)
    with ctx.limited(Deadline(_SCREENSHOT_SECONDS)):
        logged = watch.errors()
    if logged and not (error or allow_errors):
        message = f"The game logged errors during the playtest, first: {logged[0].text().splitlines()[0][:300]}"
        error = Failed(message, fix="Fix them, or pass allow_errors.", code="errors_logged")
    error = error or stuck
    if watch.gap and not (error or allow_errors):
        error = Failed(
            watch.gap, fix="See `console`. Log less, or pass allow_errors.", code="errors_unread"
        )
    observations = [_observation(runner, position) for position in range(len(runner.steps))]
    verdict = {"code": error.code, "message": error.message, "fix": error.fix} if error else None
    return Playtest(not error, observations, logged, screenshot, None if stuck else before, verdict)


def _observation(runner: PlaytestRunner, position: int) -> Observation:
    step, name = runner.describe(position), runner.steps[position].id
    report = runner.reports[position]
    if report.call_succeeded:
        return Observation(step, "done", report.result, id=name)
    error = runner.error_at(position)
    if position != runner.stopped_at or error is None:
        return Observation(step, "not_run", id=name)
    expectation = runner.expectations.get(position)
    return Observation(step, "failed", expectation and expectation.seen, error.message, name)


def _play_through(runner: PlaytestRunner) -> ScenewrightError | None:
    """Run the steps, and return the first failure."""
    runner.run()
    if runner.stopped_at is not None:
        error = runner.error_at(runner.stopped_at) or Failed("It did not run.")
        index = runner.steps[runner.stopped_at].index
        return error.reworded(message=f"Step {index}: {error.message}")
    if runner.ctx.peek("editor status")["playMode"] == "stopped":
        return Failed(
            "The Editor left Play mode during the playtest.",
            fix="See `console`.",
            code="state_not_reached",
        )
    return None


def _screenshot(ctx: Context) -> str | None:
    if ctx.deadline.cancelled:
        return None
    try:
        with ctx.limited(Deadline(_SCREENSHOT_SECONDS)):
            return str(plain(ctx.perform("capture", {"view": "game"}))["path"])
    except ScenewrightError as error:
        ctx.note(f"There is no last screenshot: {error.message}")
        return None


def _restore(ctx: Context, runner: PlaytestRunner, before: str) -> ScenewrightError | None:
    """It has its own time, so that it also happens after a timeout or a cancellation."""
    try:
        with ctx.limited(Deadline(_RESTORE_SECONDS)):
            runner.let_go()
            ctx.perform("play", {"state": before})
    except ScenewrightError as error:
        ctx.note(message := f"The Editor could not be put back to '{before}': {error.message}")
        return Failed(message, fix=f"Run `play {before}`.", code="not_restored")
    return None
