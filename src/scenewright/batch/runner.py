"""Running steps in order: planning each, and judging it once its calls have run."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from scenewright.batch.for_each import items_in
from scenewright.batch.mcp_for_unity import TOOLS, is_delete, translate, translated_tool
from scenewright.batch.plan import CONTEXT_OPERATIONS, Barrier, Later, Plan, Queue, judged
from scenewright.batch.report import PLANNED, label
from scenewright.batch.step_report import StepReport
from scenewright.batch.steps import LateItems, Step
from scenewright.core.backend import Mode, Outcome, Status, delete_skipped
from scenewright.core.binding import takes_keys
from scenewright.core.catalog import Command, Effect, did_you_mean
from scenewright.core.command_table import known_commands
from scenewright.core.errors import Failed, Refused, ScenewrightError, Unreachable
from scenewright.core.locator import Locator
from scenewright.core.placeholders import ResultRef, dig, member, path_text, rewrite
from scenewright.engine.context import Context
from scenewright.engine.registry import MODULES, get_operation, means_operation
from scenewright.operations.close import is_quit
from scenewright.operations.finishing import finish
from scenewright.operations.run import names_operation

_UNSENT = (Status.SKIPPED, Status.NOT_RUN)


class StepRunner:
    """Runs a batch's steps. A subclass adds kinds of step by extending `plan_step`."""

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
        self._errors: dict[int, ScenewrightError] = {}
        self._judged_late = False
        """A waiting step can fail although its calls succeed."""
        self._holds_deletes: Step | None = None
        """The first step that failed and was no delete."""

    def launch_if_needed(self) -> None:
        """With --launch, start Unity before the steps to come, so that they share its ids."""
        ctx = self.ctx
        step = self._first_need_of_editor() if ctx.options.launch and not ctx.live else None
        if step and ctx.can_launch():
            ctx.launch(f"The batch's {step}")
            self.queue.forget_catalog()

    def _first_need_of_editor(self) -> str | None:
        """The next step that the files cannot serve, unless the batch opens Unity itself."""
        for step in self.steps[self.position :]:
            name = str(step.params.get("command")) if step.tool in ("run", "query") else step.tool
            if name in ("open", "close"):
                return None
            command = self.queue.catalog.find(name)
            writes = name in TOOLS or _writes_in_editors(command)
            is_editors_own = command is None and name in known_commands() and name not in MODULES
            if (
                is_editors_own
                or _needs_editor(name)
                or (writes and not self.ctx.options.edit_files)
            ):
                return label(step)
        return None

    def run(self) -> list[StepReport]:
        """One report for each step."""
        has_ended = False
        try:
            self._run_steps()
            has_ended = self.stopped_at is None
        finally:
            if not has_ended and self.ctx.unsaved and self.ctx.state.lease:
                self.ctx.stopped_early = True
                self.ctx.state.lease.editor.mark_stopped_batch(is_held=True)
        return self.reports

    def _run_steps(self) -> None:
        self.ctx.deadline.report("Running the batch", 0, len(self.steps))
        while self.position < len(self.steps):
            step = self.steps[self.position]
            plan = Plan(self.queue, self._memory, referenced=step.referenced)
            if self.stopped_at is not None:
                if step.late_items:
                    step.late_items.supply([])
            elif step.late_items:
                if self._repeat(step, step.late_items, plan):
                    continue
            else:
                self._plan(step, plan)
            self._plans.append(plan)
            self._waiting.append(plan)
            self._judged_late = self._judged_late or self._may_fail_late(plan)
            if not self.queue.single_list and self._ends_list(plan):
                self.queue.drain()
                self.queue.forget_catalog()
        self.queue.drain()

    @property
    def position(self) -> int:
        """The position of the step that is being planned."""
        return len(self._plans)

    def error_at(self, position: int) -> ScenewrightError | None:
        return self._errors.get(position)

    def unreached(self) -> Unreachable | None:
        """Why the batch could do nothing in an Editor, if that is so."""
        errors = (plan.outcome().error for plan in self._plans)
        error = next((error for error in errors if isinstance(error, Unreachable)), None)
        reached = any(outcome.status not in _UNSENT for outcome in self.queue.outcomes)
        reached = reached or any(report.call_succeeded for report in self.reports)
        return (
            error
            if error and not (reached and (self.ctx.live or self.ctx.options.offline))
            else None
        )

    def _ends_list(self, plan: Plan) -> bool:
        if plan.error:
            return self._stops(plan, Outcome.of(plan.error).status)
        # What cannot be fused may reload the domain, and so change the catalog.
        known = self.queue.calls[plan.numbers[-1]].command.known if plan.numbers else None
        return known is not None and known.batching == "alone"

    def _stops(self, plan: Plan, status: Status) -> bool:
        lost_touch = status in (Status.UNKNOWN, Status.NOT_RUN)
        return lost_touch or (not self.mode.dry_run and (self.mode.fail_fast or plan.sets_context))

    def _repeat(self, step: Step, late: LateItems, plan: Plan) -> bool:
        """Give a `for_each` its items. False if it has none, so that the step stands for itself."""
        items: list[Any] = []
        with self._planning(step, plan):
            self.linked(step, plan, {})
            plan.wait()
            source = self.reports[late.source.index]
            listed = items_in(source.result, late.source.path)
            if listed is source.result:
                self._require_all_assets(self.steps[late.source.index], plan, len(listed))
            items = listed
            plan.result = []
        late.supply(items)
        return bool(items)

    def _require_all_assets(self, source: Step, plan: Plan, count: int) -> None:
        """Fail if the step is an `asset find` that reached its limit: its list has no total."""
        name, params = source.tool, source.params
        if name in ("run", "query"):
            name, params = str(params.get("command")), params.get("params") or {}
        command = self.queue.catalog.find(name)
        if command is None or command.name != "asset find":
            return
        given = plan.known(self.linked(source, plan, params))
        call = self.ctx.prepare(name, given, self.queue.catalog)
        limit = call.args.get("limit") or command.by_spelling["limit"].default
        if count == limit:
            raise Failed(
                f"The result that for_each names stops at its limit of {limit:,} assets, "
                "and there may be more.",
                fix="Raise that step's limit, or narrow it.",
                code="bad_reference",
            )

    def _plan(self, step: Step, plan: Plan) -> None:
        with self._planning(step, plan), self.ctx.granting(self.grants(step)):
            if step.error:
                raise step.error
            self.plan_step(step, plan)
            plan.submit()

    @contextmanager
    def _planning(self, step: Step, plan: Plan) -> Iterator[None]:
        """Keep what goes wrong in the plan. In an atomic batch it refuses the whole."""
        try:
            yield
        except Barrier:
            plan.unchecked = True
            self.ctx.note(
                "A dry run does not know what the steps that "
                "it could not check would do to later ones."
            )
            if self.mode.atomic:
                message = "It cannot run in one transaction with other steps."
                if step.late_items:
                    message += " Its for_each is known only once an earlier step has run."
                plan.error = Refused(
                    message,
                    fix="Move it to another batch, or leave out atomic.",
                    code="not_atomic",
                )
        except ScenewrightError as error:
            plan.error = error
            self._note_failure(step, plan)
        if (refusal := plan.error) and self.mode.atomic and not self.mode.dry_run:
            message = (
                f"The atomic batch was refused at {label(step)}, and nothing ran. {refusal.message}"
            )
            kind = Unreachable if isinstance(refusal, Unreachable) else Refused
            raise kind(message, fix=refusal.fix, code=refusal.code)

    def plan_step(self, step: Step, plan: Plan) -> None:
        """Turn a step into calls, or run it now if it is an operation."""
        name, params = step.tool, step.params
        if self.position and self.steps[self.position - 1].tool == "close":
            self.launch_if_needed()
        plan.deletes = self._deletes(name, params)
        if plan.deletes:
            self._require_no_failure(plan)
        if self._is_plain_call(name, params):
            self.ctx.options.policy.check_operation(get_operation(name))
            self._plan_command(step, plan, params["command"], params.get("params") or {})
        elif self.is_operation(name, params):
            plan.sets_context = name in CONTEXT_OPERATIONS
            if not get_operation(name).step:
                message = f"'{name}' cannot be a step."
                raise Refused(message, fix="Call it by itself.", code="not_a_step")
            plan.result = _unwrapped(plan.perform(name, self.linked(step, plan, params)))
        elif tool := translated_tool(name, params):
            plan.result = translate(plan, tool, params, partial(self.linked, step, plan))
        else:
            self._plan_command(step, plan, name, params)

    def _plan_command(self, step: Step, plan: Plan, name: str, params: dict[str, Any]) -> None:
        if is_quit(name):
            params = {"command": name, "params": self.linked(step, plan, params)}
            plan.sets_context, plan.result = True, _unwrapped(plan.perform("run", params))
            return
        known = known_commands().get(name) or known_commands().get(self._command_name(name))
        plan.sets_context = known is not None and known.sets_context
        params = self.linked(step, plan, params)
        if known and known.name == "job batch":
            params = plan.known(params)  # Inside it, a reference would count its own operations.
        if known and known.answers_early:  # The steps after it count on its effect.
            plan.result = plan.call_now(name, params)
        else:
            plan.result = plan.call(name, params)

    def grants(self, step: Step) -> bool:
        """Whether the step is an allowed tool of MCP for Unity, which allows its commands."""
        policy = self.ctx.options.policy
        if not policy.allow or not self.is_translated(step):
            return False
        return policy.allows((step.tool,))

    def is_translated(self, step: Step) -> bool:
        """Whether the step is a tool of MCP for Unity, which becomes commands when it is run."""
        return bool(translated_tool(step.tool, step.params))

    def is_operation(self, name: str, params: dict[str, Any]) -> bool:
        if name not in MODULES:
            return False
        named = get_operation(name)
        if takes_keys(named.command, params.keys() - {"timeout"}):
            return True
        return means_operation(named, self.queue.catalog.find(name), params, usually=True)

    def _deletes(self, name: str, params: dict[str, Any]) -> bool:
        if not self.mode.guard_deletes:
            return False
        if name in TOOLS:
            return is_delete(params)
        if name == "close" or is_quit(name):
            return bool(params.get("discard"))
        if name == "run":
            name = str(params.get("command"))
        command = self.queue.catalog.find(name)
        return command is not None and command.traits.deletes

    def _require_no_failure(self, plan: Plan) -> None:
        """Hold a delete back after a failure. The backend sees those among the waiting calls."""
        if self._judged_late:
            plan.wait()
        if self._holds_deletes:
            raise delete_skipped(label(self._holds_deletes))

    def _note_failure(self, step: Step, plan: Plan) -> None:
        if not plan.deletes and self._holds_deletes is None:
            self._holds_deletes = step

    def _is_plain_call(self, name: str, params: dict[str, Any]) -> bool:
        """Whether it is a `run` or a `query` that can be fused as its command."""
        if name not in ("run", "query") or not params.keys() <= {"command", "params"}:
            return False
        if not isinstance(params.get("command"), str) or not isinstance(
            params.get("params") or {}, dict
        ):
            return False
        command = self.queue.catalog.find(params["command"])
        given = params.get("params") or {}
        if command and names_operation(self.ctx, params["command"], given, name == "query"):
            return False
        return command is not None and (name == "run" or command.effect is Effect.READ)

    def _command_name(self, name: str) -> str:
        try:
            return self.queue.command(name).name
        except Refused as missing:
            if missing.code != "unknown_command" or not (
                hint := did_you_mean(name, (*TOOLS, *MODULES))
            ):
                raise
            raise Refused(missing.message, fix=hint.strip(), code=missing.code) from None

    def linked(self, step: Step, plan: Plan, params: dict[str, Any]) -> Any:
        """The parameters, with each reference to a step made a value or a reference to a call."""
        for position in step.needs:
            earlier = self._plans[position]
            if earlier.unchecked:
                raise Barrier
            plan.needs += earlier.numbers[-1:]
            if earlier.error or (
                position < len(self.reports) and not self.reports[position].call_succeeded
            ):
                raise Failed(f"It refers to {label(self.steps[position])}, which did not succeed.")
        if not step.needs:
            return params
        return rewrite(
            params, lambda leaf: self._follow(plan, leaf) if type(leaf) is ResultRef else leaf
        )

    def _follow(self, plan: Plan, reference: ResultRef) -> Any:
        result, path = self._plans[reference.index].result, reference.path
        value, depth = result, 0
        while depth < len(path) and isinstance(value, dict) and path[depth] in value:
            value, depth = value[path[depth]], depth + 1
        if type(value) is ResultRef:
            return ResultRef(value.index, value.path + path[depth:])
        if reference.index >= len(self.reports):
            plan.wait()
        return dig(self._filled(result), path)

    def _filled(self, result: Any) -> Any:
        def fill(leaf: Any) -> Any:
            if type(leaf) is ResultRef:  # Not `dig`: here nothing is a fair answer.
                return reduce(member, leaf.path, self.queue.outcomes[leaf.index].value)
            return leaf.compute() if type(leaf) is Later else leaf

        return rewrite(result, fill)

    def _may_fail_late(self, plan: Plan) -> bool:
        calls = (self.queue.calls[number] for number in plan.numbers)
        return any(call.command.traits.does == "console" for call in calls)

    def _judge_waiting(self) -> None:
        self._judged_late = False
        while self._waiting:
            position, plan = len(self.reports), self._waiting.popleft()
            report = self._judge(self.steps[position], plan)
            self.reports.append(report)
            if not report.call_succeeded:
                self._note_failure(self.steps[position], plan)
            if (
                not report.call_succeeded
                and self.stopped_at is None
                and self._stops_here(plan, report)
            ):
                self.stopped_at = position
                self.queue.halted_by = plan.outcome().error or Failed(
                    f"The batch stopped at {label(report)}."
                )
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
        if outcome.error and outcome.error.code == "delete_skipped" and not started:
            return StepReport.unsent(step, Status.SKIPPED, str(outcome.error))
        if outcome.error:
            return self._failed(step, plan, outcome.status, outcome.error)
        if self.mode.dry_run:
            return self._planned(step, plan)
        try:
            if type(plan.result) is not ResultRef:
                return StepReport.done(step, self._filled(plan.result))
            call, value = (
                self.queue.calls[plan.result.index],
                self.queue.outcomes[plan.result.index].value,
            )
            return StepReport.done(step, judged(finish(self.ctx, call, value)))
        except ScenewrightError as error:
            return self._failed(step, plan, Status.FAILED, error)

    def _unsent(self, step: Step) -> StepReport | None:
        """The report of a step that an earlier one kept from running."""
        if self.stopped_at is not None:
            blocker = self.reports[self.stopped_at]
            skipped = self._plans[self.stopped_at].sets_context and blocker.status in (
                Status.FAILED,
                Status.SKIPPED,
            )
            if skipped and not self.mode.fail_fast:
                why = (
                    f"Skipped, because what follows {label(blocker)} relies on it, "
                    "and it did not succeed."
                )
                return StepReport.unsent(step, Status.SKIPPED, why)
            return StepReport.unsent(
                step, Status.NOT_RUN, f"Not run: the batch stopped at {label(blocker)}."
            )
        for position in step.needs:
            if not self.reports[position].call_succeeded:
                why = (
                    f"Skipped, because it refers to {label(self.steps[position])}, "
                    "which did not succeed."
                )
                return StepReport.unsent(step, Status.SKIPPED, why)
        return None

    def _failed(
        self, step: Step, plan: Plan, status: Status, error: ScenewrightError
    ) -> StepReport:
        if status is Status.REVERTED:
            return StepReport.unsent(step, status, "Rolled back, because another step failed.")
        calls, outcomes = self.queue.calls, self.queue.outcomes
        error = error.reworded(fix=self.ctx.options.reword_fix(error.fix))
        self._errors[len(self.reports)] = error
        applied = [
            calls[number].command.name
            for number in plan.numbers
            if not (
                outcomes[number].error or self.mode.dry_run or calls[number].effect is Effect.READ
            )
        ]
        return StepReport.failed(
            step, Status.FAILED if applied and status in _UNSENT else status, error, applied
        )

    def _planned(self, step: Step, plan: Plan) -> StepReport:
        def show(leaf: Any) -> Any:
            if type(leaf) is ResultRef:
                return f"<call {leaf.index}{path_text(leaf.path)}>"
            return leaf.text if type(leaf) is Locator else leaf

        calls = [
            {"call": number, "command": call.command.name, "params": rewrite(call.args, show)}
            for number in plan.numbers
            for call in [self.queue.calls[number]]
        ]
        result = {"plan": calls} | (
            {"note": "It is checked in full only when it runs."} if plan.unchecked else {}
        )
        return StepReport.done(step, result, PLANNED)


def _unwrapped(result: dict[str, Any]) -> Any:
    """`run` and `query` give the command's own result, fused or not."""
    return result["result"] if result.keys() == {"command", "result"} else result


def _writes_in_editors(command: Command | None) -> bool:
    """Whether it is a write that an Editor has too."""
    return bool(command and command.traits.in_editors and command.effect is not Effect.READ)


def _needs_editor(name: str) -> bool:
    """Whether it is an operation that no headless run can serve. Some check their input first."""
    asks_later = name in ("eval", "capture", "playtest")
    return asks_later or (name in MODULES and get_operation(name).needs_editor)
