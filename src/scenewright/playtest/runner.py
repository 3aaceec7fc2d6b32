"""Running a playtest's steps: a batch's runner that also knows input, delays and expectations."""

from __future__ import annotations

from typing import Any

from scenewright.batch.mcp_for_unity import translated_tool
from scenewright.batch.plan import Plan
from scenewright.batch.runner import StepRunner
from scenewright.batch.steps import Step
from scenewright.core.backend import Mode, out_of_time
from scenewright.core.binding import bind
from scenewright.core.catalog import Effect
from scenewright.core.errors import Refused
from scenewright.engine.context import Context
from scenewright.engine.registry import get_operation
from scenewright.playtest.expectations import MAX_WAITS, Expectation
from scenewright.playtest.inputs import Inputs, pause
from scenewright.playtest.steps import ACTIONS, INPUT_COMMANDS, bind_action, describe

_LOOK_AHEAD = 100
_OWN_KINDS = (*ACTIONS, "expect", "capture")
"""Allowing `playtest` allows these. Any other step is judged as it would be in a batch."""


class PlaytestRunner(StepRunner):
    """Stops at the first failure, since later steps count on the earlier ones."""

    def __init__(self, ctx: Context, steps: list[Step]) -> None:
        super().__init__(ctx, steps, Mode(fail_fast=True))
        self.expectations: dict[int, Expectation] = {}
        """By the step's position."""
        self._is_allowed = ctx.granted
        self._inputs = Inputs(ctx)
        self._armed: list[Expectation] = []

    def check_steps(self) -> None:
        """Raise for a step that is malformed, denied or beyond this Editor, before Play mode."""
        for position, step in enumerate(self.steps):
            try:
                with self.ctx.granting(self.grants(step)):
                    self._check(position, step)
            except Refused as error:
                message = f"Step {step.index}: {error.message}"
                raise Refused(message, fix=error.fix, code=error.code) from None

    def describe(self, position: int) -> str:
        return str(self.expectations.get(position) or describe(self.steps[position]))

    def let_go(self) -> None:
        """Release what is still held down, and end the waits."""
        self._inputs.release()
        for expectation in self._armed:
            expectation.cancel(self.ctx)

    def grants(self, step: Step) -> bool:
        return self._is_allowed if step.tool in _OWN_KINDS else super().grants(step)

    def plan_step(self, step: Step, plan: Plan) -> None:
        ctx, position = self.ctx, self.position
        ctx.deadline.report(self.describe(position), position, len(self.steps))
        if step.tool not in ("expect", "delay") and not self._only_reads(step):
            self._arm_what_follows(position, plan)
        if step.tool != "expect" and step.tool not in ACTIONS:
            return super().plan_step(step, plan)
        params = self.linked(step, plan, step.params)
        plan.wait()
        if ctx.deadline.over:
            raise out_of_time(ctx.deadline)
        plan.result = self._make(position, step.tool, plan.known(params))
        return None

    def _make(self, position: int, kind: str, params: dict[str, Any]) -> Any:
        if kind == "delay":
            return pause(self.ctx, bind_action(kind, params)["seconds"])
        if kind != "expect":
            return self._inputs.send(kind, bind_action(kind, params))
        expectation = self._expectation(position, params)
        if expectation not in self._armed:
            self._armed.append(expectation)
        seen = expectation.verify(self.ctx)
        self._armed.remove(expectation)
        return seen

    def _check(self, position: int, step: Step) -> None:
        ctx, name = self.ctx, step.tool
        if name == "playtest":
            raise Refused("it is a playtest.", fix="Put its steps in this one.", code="not_a_step")
        if name in INPUT_COMMANDS:
            ctx.require_permitted(INPUT_COMMANDS[name])
        if step.needs:  # Its parameters are not known yet.
            return
        if name == "expect":
            self._expectation(position, step.params)
        elif name in ACTIONS:
            bind_action(name, step.params)
        elif self.is_operation(name, step.params):
            params = {key: value for key, value in step.params.items() if key != "timeout"}
            bind(get_operation(name).command, params)
            ctx.options.policy.check_operation(get_operation(name), granted=ctx.granted)
        elif not translated_tool(name, step.params):
            ctx.prepare(name, step.params)

    def _expectation(self, position: int, params: dict[str, Any]) -> Expectation:
        if position not in self.expectations:
            expectation = Expectation(params)
            with self.ctx.granting(self._is_allowed):
                expectation.require_support(self.ctx)
            self.expectations[position] = expectation
        return self.expectations[position]

    def _only_reads(self, step: Step) -> bool:
        if step.tool in ACTIONS or step.tool == "run":
            return False
        is_operation = self.is_operation(step.tool, step.params)
        return is_operation and get_operation(step.tool).effect is Effect.READ

    def _arm_what_follows(self, position: int, plan: Plan) -> None:
        """Start watching for the expectations after an input, so that a brief state is seen.

        After a delay the state at that time is meant, unless any change will do.
        """
        delayed = expecting = False
        for later in range(position + 1, min(position + _LOOK_AHEAD, len(self.steps))):
            step = self.steps[later]
            if step.tool != "expect":
                if expecting:
                    return
                delayed = delayed or step.tool == "delay"
                continue
            expecting = True
            if any(needed >= position for needed in step.needs):
                continue
            plan.wait()
            lookup = Plan(self.queue, {}, referenced=False)
            params = lookup.known(self.linked(step, lookup, step.params))
            expectation = self._expectation(later, params)
            has_room = expectation not in self._armed and len(self._armed) < MAX_WAITS - 1
            if has_room and (expectation.op == "changed" or not delayed):
                self._armed.append(expectation)
                expectation.arm(self.ctx)
