"""`playtest`: input and expectations in one Play session, which is left as it was found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, OutcomeUnknown, Refused, ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.results import Record, Result, dumps, plain
from scenewright.core.text import clipped, listing
from scenewright.engine.context import Context
from scenewright.operations.play import restore_run_in_background
from scenewright.operations.support.logs import ErrorWatch, LogEntry, logged_lines

if TYPE_CHECKING:
    from scenewright.playtest.runner import PlaytestRunner

_RESTORE_SECONDS = 90
_LOOK_SECONDS = 15
_UI_BUDGET = 4000


class Observation(Record, omit_defaults=True):
    """What came of one step."""

    step: str
    status: str
    """done, failed or not_run."""
    value: Any = None
    """What an `expect` saw last, or what another step returned."""
    error: str | None = None
    id: str | None = None

    def line(self) -> str:
        detail = self.error or ("" if self.value is None else dumps(self.value))
        return f"{self.status} {self.step}" + (f": {clipped(detail, 400)}" if detail else "")


class Playtest(Result):
    """The verdict, and what was seen on the way."""

    passed: bool
    steps: list[Observation]
    logged_errors: list[LogEntry]
    screenshot: str | None
    state: str | None
    """The state of Play mode afterwards, if it was seen."""
    error: dict[str, str] | None
    logs: list[LogEntry]
    """All that the game logged, each distinct line once."""
    ui: str | None
    """After a failure, the screen as `hierarchy --ui` showed it then."""

    def failure(self) -> ScenewrightError | None:
        if not self.error:
            return None
        kind = OutcomeUnknown if vars(self).get("is_unknown") else Failed
        return kind(self.error["message"], fix=self.error["fix"], code=self.error["code"])

    @property
    def is_shown_whole(self) -> bool:
        return True

    def text(self, budget: int) -> str:
        verdict = "passed" if self.passed else "FAILED"
        lines = [f"The playtest {verdict}. The Editor is {self.state or 'not restored'}."]
        rest = "The CLI's --json has them all."
        steps = [f"{index} {step.line()}" for index, step in enumerate(self.steps)]
        lines += listing(steps, budget // 3, rest)
        lines += logged_lines(self.logged_errors, budget // 4)
        if self.ui:
            lines += ["When it failed:", *listing(self.ui.splitlines(), budget // 5, rest)]
        if logs := [entry.text() for entry in self.logs if entry.level != "error"]:
            lines += ["The game logged:", *listing(logs, min(budget // 6, 2000), rest)]
        return "\n".join(lines)


@operation(
    Effect.WRITE,
    tool=True,
    works_offline=False,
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
        'Batch steps, {"click":L}, {"type":"Ada","into":L}, {"drag"|"set":L,"to":..}, '
        '{"key"|"gamepad":"W","hold":1}, {"pointer":[x,y]}, {"delay":1}, {"capture":"game"}, '
        '{"expect":{target:L,exists|visible|text|count}|{log}|{target,component,field,'
        "equals|not_equals|greater_than|less_than|contains|changed,timeout}}. "
        "L is an object's name or path, or {name,text,component,within,nth}.",
    ],
    allow_errors: Annotated[bool, "Pass although the game logs errors."] = False,
) -> Playtest:
    """Prove that the game works: play, run steps, and stop. Needs an Editor.

    It returns the values seen, the logs and a screenshot.

    Notes:
        A step can have an `id` and a `for_each`, and refer to earlier results, as in a batch.
        Whatever is held down is released at the end, also after a timeout. After a failure,
        `screenshot` and `ui` are from before Play mode ended. A console that cannot be read, was
        cleared or got more than the 2,000 entries that Pipeline keeps fails it, since that may hide
        an error. To expect one log text twice, it must be logged twice.

        A control that is not hit at its middle is tried at the middle of each of its parts. The
        EventSystem needs an input module that works. A locked cursor clicks only what is in the
        middle of the screen, and UI only if the Input System's Cursor Lock Behavior is Screen
        Center. A field that has the focus takes `type` without a click. `set` fails unless the
        control then holds the value, and `type` fails if the field took nothing.

        uGUI gets a mouse's whole sequence of events, and a drop goes to what is under the pointer
        at the end. UI Toolkit gets pointer move, down and up. Neither needs the Input System. An
        object in the world gets pointer events if its camera has a physics raycaster, or else its
        `OnMouseDown` messages. A click that nothing handles is sent as `pointer` input.

        Down and up are in different frames, and a press lasts at least 0.05 seconds. `pointer` also
        takes the action `move`. Input that a frozen game has not begun to take within 5 seconds is
        withdrawn. Gamepad input comes from a virtual gamepad, which is removed when Play mode ends.
        The commands `runtime simulate_key`, `simulate_pointer` and `simulate_gamepad` are checked
        in the same way.

        `visible` holds even for something that is covered, and `"visible": false` is unknown for a
        UI Toolkit panel in the world or on a texture. `text` and `text_contains` mind the case. A
        Transform's other members, such as `eulerAngles`, mean what they do in C#. A field that
        holds already, or that is expected after a `delay`, is checked after the input, except for
        `changed`. A polled field needs a `target` and a `component`.

        Denying `runtime simulate_pointer` also stops `pointer`, `click`, `type`, `set` and `drag`,
        and denying `runtime simulate_key` stops `key` and `type`. Denying `hierarchy`, `inspect` or
        `gameobject find` stops whatever looks at the screen, and denying `console` stops `log`
        expectations.
    """
    from scenewright.playtest.runner import PlaytestRunner
    from scenewright.playtest.steps import read_steps

    runner = PlaytestRunner(ctx, read_steps(steps, ctx.options.max_batch_steps))
    ctx.editor("playtest")
    runner.check_steps()
    before = ctx.peek("editor status")
    watch = ErrorWatch(ctx)
    runner.log.start()
    started: dict[str, Any] = {}
    try:
        started = plain(ctx.perform("play", {"state": "playing"}))
        ctx.note(started["warning"])
        error = _play_through(runner)
        has_failed = bool(error or (not allow_errors and _logged_errors(ctx, watch)))
        ui = _ui(ctx) if has_failed else None
        screenshot = _screenshot(ctx)
    finally:
        stuck = _restore(ctx, runner, before, was_woken=bool(started.get("woken")))
    logged = _logged_errors(ctx, watch)
    if logged and not (error or allow_errors):
        first = logged[0].text().splitlines()[0][:300]
        message = f"The game logged errors during the playtest, first: {first}"
        error = Failed(message, fix="Fix them, or pass allow_errors.", code="errors_logged")
    error = error or stuck
    if watch.gap and not (error or allow_errors):
        error = Failed(
            watch.gap, fix="See `console`. Log less, or pass allow_errors.", code="errors_unread"
        )
    observations = [_observation(runner, position) for position in range(len(runner.steps))]
    verdict = {"code": error.code, "message": error.message, "fix": error.fix} if error else None
    state = None if stuck else before["playMode"]
    logs = _logs(runner)
    result = Playtest(not error, observations, logged, screenshot, state, verdict, logs, ui)
    vars(result)["is_unknown"] = isinstance(error, OutcomeUnknown)
    return result


def _observation(runner: PlaytestRunner, position: int) -> Observation:
    step, name = runner.describe(runner.steps[position]), runner.steps[position].id
    report = runner.reports[position]
    if report.call_succeeded:
        return Observation(step, "done", report.result, id=name)
    error = runner.error_at(position)
    if position != runner.stopped_at or error is None:
        return Observation(step, "not_run", id=name)
    seen = runner.last_seen(runner.steps[position])
    return Observation(step, "failed", seen, error.message, name)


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


def _logged_errors(ctx: Context, watch: ErrorWatch) -> list[LogEntry]:
    with ctx.limited(Deadline(_LOOK_SECONDS)):
        return watch.errors()


def _logs(runner: PlaytestRunner) -> list[LogEntry]:
    try:
        with runner.ctx.limited(Deadline(_LOOK_SECONDS)):
            return runner.log.lines()
    except ScenewrightError as error:
        runner.ctx.note(f"The game's log is left out: {error.message}")
        return []


def _ui(ctx: Context) -> str | None:
    if ctx.deadline.cancelled:
        return None
    try:
        with ctx.limited(Deadline(_LOOK_SECONDS)):
            return ctx.perform("hierarchy", {"ui": True}).text(_UI_BUDGET)
    except ScenewrightError as error:
        ctx.note(f"There is no text of the screen: {error.message}")
        return None


def _screenshot(ctx: Context) -> str | None:
    if ctx.deadline.cancelled:
        return None
    try:
        with ctx.limited(Deadline(_LOOK_SECONDS)):
            try:  # A camera's own picture lacks overlay UI, and is the default before Pipeline 0.8.
                capture = ctx.perform("capture", {"view": "game", "source": "screen"})
            except (Failed, Refused):
                capture = ctx.perform("capture", {"view": "game"})
            return str(plain(capture)["path"])
    except ScenewrightError as error:
        ctx.note(f"There is no last screenshot: {error.message}")
        return None


def _restore(
    ctx: Context, runner: PlaytestRunner, before: dict[str, Any], *, was_woken: bool
) -> ScenewrightError | None:
    """Put Play mode back. It has its own time, so it also follows a timeout or a cancellation."""
    state = before["playMode"]
    try:
        with ctx.limited(Deadline(_RESTORE_SECONDS)):
            runner.let_go()
            ctx.perform("play", {"state": state})
            restore_run_in_background(ctx, before, was_woken=was_woken)
    except ScenewrightError as error:
        ctx.note(message := f"The Editor could not be put back to '{state}': {error.message}")
        return Failed(message, fix=f"Run `play {state}`.", code="not_restored")
    return None
