"""Running steps in order: planning each, and judging it once its calls have run."""

from __future__ import annotations

from collections import deque
from functools import reduce
from typing import Any

from scenewright.batch.plan import Barrier, Later, Mode, Plan, Queue
from scenewright.batch.report import PLANNED, StepReport, label
from scenewright.batch.steps import Step
from scenewright.batch.vocabulary import TOOLS, translate, translated_tool
from scenewright.core.backend import Outcome, Status
from scenewright.core.catalog import Effect, did_you_mean
from scenewright.core.errors import Failed, Refused, ScenewrightError, Unreachable
from scenewright.core.known import SETS_CONTEXT, known_commands
from scenewright.core.references import Lookup, Ref, dig, member, path_text, rewrite
from scenewright.core.results import Result, plain
from scenewright.operations import MODULES, get_operation
from scenewright.operations.context import Context
from scenewright.operations.support.outcomes import present

# Unity answers these before they take effect, and the steps after them count on the effect.
_ANSWER_EARLY = ("editor.playmode start", "editor.playmode stop", "script recompile")
_UNSENT = (Status.SKIPPED, Status.NOT_RUN)


class Runner:
    def __init__(self, ctx: Context, steps: list[Step], mode: Mode) -> None:
        self.ctx = ctx
        self.steps = steps
        self.mode = mode
        self.queue = Queue(ctx, mode, self._judge_waiting)
        self.reports: list[StepReport] = []
        self.stopped_at: int | None = None
        self._plans: list[Plan] = []
        self._waiting: deque[Plan] = deque()
        self._memory: dict[str, Any] = {}

    def run(self) -> list[StepReport]:
        """One report for each step."""
        self.ctx.deadline.report("Running the batch", 0, len(self.steps))
        for step in self.steps:
            plan = Plan(self.queue, self._memory, referenced=step.referenced)
            if self.stopped_at is None:
                self._plan(step, plan)
            self._plans.append(plan)
            self._waiting.append(plan)
            if not self.queue.single_list and self._ends_list(plan):
                self.queue.drain()
                self.queue.forget_catalog()
        self.queue.drain()
        return self.reports

    def unreached(self) -> Unreachable | None:
        """Why the batch could do nothing in an Editor, if that is so."""
        errors = (plan.outcome().error for plan in self._plans)
        error = next((each for each in errors if isinstance(each, Unreachable)), None)
        reached = any(outcome.status not in _UNSENT for outcome in self.queue.outcomes)
        reached = reached or any(report.call_succeeded for report in self.reports)
        return error if error and not (reached and (self.ctx.live or self.ctx.options.offline)) else None

    def _ends_list(self, plan: Plan) -> bool:
        if plan.error:
            return self._stops(plan, Outcome.of(plan.error).status)
        # What cannot be fused may reload the domain, and so change the catalog.
        known = self.queue.calls[plan.numbers[-1]].command.known if plan.numbers else None
        return known is not None and known.batching == "alone"

    def _stops(self, plan: Plan, status: Status) -> bool:
        lost_touch = status in (Status.UNKNOWN, Status.NOT_RUN)
        return lost_touch or (not self.mode.dry_run and (self.mode.fail_fast or plan.sets_context))

    def _plan(self, step: Step, plan: Plan) -> None:
        try:
            self._choose(step, plan)
            plan.submit()
        except Barrier:
            plan.unchecked = True
            self.ctx.note("A dry run does not know what the steps that it could not check would do to later ones.")
            if self.mode.atomic:
                plan.error = Refused(
                    "It cannot run in one transaction with other steps.",
                    fix="Move it to another batch, or leave out atomic.",
                    code="not_atomic",
                )
        except ScenewrightError as error:
            plan.error = error
        if (refusal := plan.error) and self.mode.atomic and not self.mode.dry_run:
            message = f"The atomic batch was refused at {label(step)}, and nothing ran. {refusal.message}"
            kind = Unreachable if isinstance(refusal, Unreachable) else Refused
            raise kind(message, fix=refusal.fix, code=refusal.code)

    def _choose(self, step: Step, plan: Plan) -> None:
        name, params = step.tool, step.params
        if self._is_plain_call(name, params):
            self.ctx.options.policy.check((name,), Effect.READ, granted=True)
            name, params = params["command"], params.get("params") or {}
        elif name in MODULES:
            plan.sets_context = name in ("compile", "play")
            if not get_operation(name).step:
                raise Refused(f"'{name}' cannot be a step.", fix="Call it by itself.", code="not_a_step")
            plan.result = _unwrapped(plan.perform(name, self._linked(step, plan, params)))
            return
        elif tool := translated_tool(name, params):
            plan.result = translate(plan, tool, params, lambda given: self._linked(step, plan, given))
            return
        known = known_commands().get(name) or known_commands().get(self._command_name(name))
        plan.sets_context = known is not None and known.name in SETS_CONTEXT
        params = self._linked(step, plan, params)
        if known and known.name == "job batch":
            params = plan.known(params)  # Inside it, a reference would count its own operations.
        if known and known.name in _ANSWER_EARLY:
            plan.result = _unwrapped(plan.perform("run", {"command": name, "params": params, "follow": True}))
        else:
            plan.result = plan.call(name, params)

    def _is_plain_call(self, name: str, params: dict[str, Any]) -> bool:
        """Whether it is a `run` or a `query` that can be fused as its command."""
        if name not in ("run", "query") or not params.keys() <= {"command", "params"}:
            return False
        if not isinstance(params.get("command"), str) or not isinstance(params.get("params") or {}, dict):
            return False
        command = self.queue.catalog.find(params["command"])
        return command is not None and (name == "run" or command.effect is Effect.READ)

    def _command_name(self, name: str) -> str:
        try:
            return self.queue.command(name).name
        except Refused as missing:
            if missing.code != "unknown_command" or not (hint := did_you_mean(name, (*TOOLS, *MODULES))):
                raise
            raise Refused(missing.message, fix=hint.strip(), code=missing.code) from None

    def _linked(self, step: Step, plan: Plan, params: dict[str, Any]) -> Any:
        """The parameters with each reference to a step turned into its value, or into a reference to a call."""
        for position in step.needs:
            earlier = self._plans[position]
            if earlier.unchecked:
                raise Barrier
            plan.needs += earlier.numbers[-1:]
            if earlier.error or (position < len(self.reports) and not self.reports[position].call_succeeded):
                raise Failed(f"It refers to {label(self.steps[position])}, which did not succeed.")
        if not step.needs:
            return params
        return rewrite(params, lambda leaf: self._follow(plan, leaf) if type(leaf) is Ref else leaf)

    def _follow(self, plan: Plan, reference: Ref) -> Any:
        result, path = self._plans[reference.index].result, reference.path
        value, depth = result, 0
        while depth < len(path) and isinstance(value, dict) and path[depth] in value:
            value, depth = value[path[depth]], depth + 1
        if type(value) is Ref:
            return Ref(value.index, value.path + path[depth:])
        if reference.index >= len(self.reports):
            plan.wait()
        return dig(self._filled(result), path)

    def _filled(self, result: Any) -> Any:
        def fill(leaf: Any) -> Any:
            if type(leaf) is Ref:  # Not `dig`: here nothing is a fair answer.
                return reduce(member, leaf.path, self.queue.outcomes[leaf.index].value)
            return leaf.compute() if type(leaf) is Later else leaf

        return rewrite(result, fill)

    def _judge_waiting(self) -> None:
        while self._waiting:
            position, plan = len(self.reports), self._waiting.popleft()
            report = self._judge(self.steps[position], plan)
            self.reports.append(report)
            if not report.call_succeeded and self.stopped_at is None and self._stops_here(plan, report):
                self.stopped_at = position
                self.queue.halted_by = plan.outcome().error or Failed(f"The batch stopped at {label(report)}.")
        self.ctx.deadline.report("Running the batch", len(self.reports), len(self.steps))

    def _stops_here(self, plan: Plan, report: StepReport) -> bool:
        if self.mode.atomic and not self.mode.dry_run:
            return report.status in (Status.FAILED, Status.UNKNOWN)
        return self._stops(plan, plan.outcome().status)

    def _judge(self, step: Step, plan: Plan) -> StepReport:
        outcome = plan.outcome()
        if self.mode.atomic and outcome.status is Status.NOT_RUN:
            return StepReport.unsent(step, Status.NOT_RUN, "Not run, because another step failed.")
        started = any(self.queue.outcomes[number].status not in _UNSENT for number in plan.numbers)
        if not started and (unsent := self._unsent(step)):
            return unsent
        if outcome.error:
            return self._failed(step, plan, outcome.status, outcome.error)
        if self.mode.dry_run:
            return self._planned(step, plan)
        try:
            for check in plan.checks:
                check()
            if type(plan.result) is not Ref:
                return StepReport.done(step, self._filled(plan.result))
            call, value = self.queue.calls[plan.result.index], self.queue.outcomes[plan.result.index].value
            shown = present(self.ctx, call, value)
            return StepReport.done(step, plain(shown) if isinstance(shown, Result) else shown)
        except ScenewrightError as error:
            return self._failed(step, plan, Status.FAILED, error)

    def _unsent(self, step: Step) -> StepReport | None:
        """The report of a step that an earlier one kept from running."""
        if self.stopped_at is not None:
            blocker = self.reports[self.stopped_at]
            skipped = self._plans[self.stopped_at].sets_context and blocker.status in (Status.FAILED, Status.SKIPPED)
            if skipped and not self.mode.fail_fast:
                why = f"Skipped, because what follows {label(blocker)} relies on it, and it did not succeed."
                return StepReport.unsent(step, Status.SKIPPED, why)
            return StepReport.unsent(step, Status.NOT_RUN, f"Not run: the batch stopped at {label(blocker)}.")
        for position in step.needs:
            if not self.reports[position].call_succeeded:
                why = f"Skipped, because it refers to {label(self.steps[position])}, which did not succeed."
                return StepReport.unsent(step, Status.SKIPPED, why)
        return None

    def _failed(self, step: Step, plan: Plan, status: Status, error: ScenewrightError) -> StepReport:
        if status is Status.REVERTED:
            return StepReport.unsent(step, status, "Rolled back, because another step failed.")
        calls, outcomes = self.queue.calls, self.queue.outcomes
        applied = [
            calls[number].command.name
            for number in plan.numbers
            if not (outcomes[number].error or self.mode.dry_run or calls[number].effect is Effect.READ)
        ]
        return StepReport.failed(step, Status.FAILED if applied and status in _UNSENT else status, error, applied)

    def _planned(self, step: Step, plan: Plan) -> StepReport:
        def show(leaf: Any) -> Any:
            if type(leaf) is Ref:
                return f"<call {leaf.index}{path_text(leaf.path)}>"
            return leaf.name if type(leaf) is Lookup else leaf

        calls = [
            {"call": number, "command": call.command.name, "params": rewrite(call.args, show)}
            for number in plan.numbers
            for call in [self.queue.calls[number]]
        ]
        result = {"plan": calls} | ({"note": "It is checked in full only when it runs."} if plan.unchecked else {})
        return StepReport.done(step, result, PLANNED)


def _unwrapped(result: dict[str, Any]) -> Any:
    """`run` and `query` give the command's own result, fused or not."""
    return result["result"] if result.keys() == {"command", "result"} else result
