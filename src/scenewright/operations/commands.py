"""Running any command of the catalog."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import structs

from scenewright.core.catalog import Effect
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.results import Result, dumps
from scenewright.operations import MODULES, get_operation
from scenewright.operations.context import Context
from scenewright.operations.support.outcomes import follow as follow_to_end
from scenewright.operations.support.outcomes import present

Name = Annotated[str, "Its name, such as 'gameobject find'."]
Params = Annotated[dict[str, Any] | None, "Its parameters."]

_PLAY_SWITCHES = ("editor.playmode start", "editor.playmode stop")
_MARGIN = 5


class CommandResult(Result):
    command: str
    result: Any

    def text(self, budget: int) -> str:
        value = self.result
        if isinstance(value, Result):
            return value.text(budget)
        if value is None:
            return f"{self.command}: done."
        if isinstance(value, dict) and value.get("dryRun") and isinstance(diff := value.get("diff"), str):
            return bounded_json(f"Dry run: nothing was changed.\n{diff}", budget)
        return bounded_json(value, budget)

    def failure(self) -> ScenewrightError | None:
        return self.result.failure() if isinstance(self.result, Result) else None


def bounded_json(value: Any, budget: int) -> str:
    """A value as text. A list that is too long loses whole items."""
    text = value if isinstance(value, str) else dumps(value)
    if len(text) <= budget:
        return text
    rest = "Narrow the request, or get all of it with the CLI's --json."
    room = max(0, budget - 150)
    if isinstance(value, list):
        shown: list[str] = []
        for item in map(dumps, value):
            if (room := room - len(item) - 1) < 0:
                break
            shown.append(item)
        if shown:
            return f"[{','.join(shown)}]\n[Cut: {len(shown):,} of {len(value):,} items shown. {rest}]"
    return f"{text[: max(0, budget - 150)]}\n[Cut: it has {len(text):,} characters. {rest}]"


@operation(Effect.READ, carrier=True, positional=("command",))
def query(ctx: Context, command: Name, params: Params = None) -> Result:
    """Run a read-only Unity command (see find_commands), or check, diff, references, performance, evals or doctor."""
    return _run(ctx, command, params or {}, follow=False, reads_only=True)


@operation(Effect.DESTRUCTIVE, carrier=True, positional=("command",), timeout=600)
def run(
    ctx: Context,
    command: Name,
    params: Params = None,
    follow: Annotated[bool, "Wait for the end of a build, bake or other long work."] = False,
) -> Result:
    """Run any Unity command (see find_commands). Objects are named by path (/Level/Cube) or id."""
    return _run(ctx, command, params or {}, follow=follow, reads_only=False)


def _run(ctx: Context, name: str, params: dict[str, Any], *, follow: bool, reads_only: bool) -> Result:
    is_ours = name in MODULES and not get_operation(name).tool
    # A project's own command can have such a name. `run` then reaches that, and `query` ours.
    if is_ours and (reads_only or not (ctx.live and ctx.catalog.find(name))):
        return _run_operation(ctx, name, params, reads_only)
    if ctx.options.timeout is None and not follow:
        ctx.deadline.seconds = min(ctx.deadline.seconds, get_operation("query").timeout)
    call = ctx.prepare(name, params)
    if reads_only and call.effect is not Effect.READ:
        raise Refused(f"'{call.command.name}' is not read-only.", fix="Use `run` for it.", code="read_only")
    if ctx.options.timeout is None and isinstance(own := call.args.get("timeout"), int | float):
        ctx.deadline.seconds = max(ctx.deadline.seconds, own + _MARGIN)
    value = ctx.execute([call])[0].unwrap()
    if follow or call.command.name in _PLAY_SWITCHES:  # Unity answers these before the state changes.
        value = follow_to_end(ctx, call, value)
    return CommandResult(call.command.name, present(ctx, call, value))


def _run_operation(ctx: Context, name: str, params: dict[str, Any], reads_only: bool) -> Result:
    outer = ctx.options
    ctx.options = structs.replace(
        outer, policy=structs.replace(outer.policy, read_only=outer.policy.read_only or reads_only)
    )
    try:
        return ctx.perform(name, params)
    finally:
        ctx.options = outer
