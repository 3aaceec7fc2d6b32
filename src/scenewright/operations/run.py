"""Running any command of the catalog."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import structs

from scenewright.core.binding import coerce
from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.core.command_table import known_commands
from scenewright.core.errors import Refused, ScenewrightError, bad_argument
from scenewright.core.operation import DEFAULT_TIMEOUT, operation
from scenewright.core.refactor_text import refactor_text
from scenewright.core.results import Result, brief, dumps
from scenewright.core.text import fitting
from scenewright.engine.context import Context
from scenewright.engine.registry import MODULES, get_operation, means_operation
from scenewright.operations.close import is_quit, quit_editor
from scenewright.operations.finishing import finish, status_before

Name = Annotated[str, "The command's name."]
Params = Annotated[dict[str, Any] | None, "Its parameters."]

_MARGIN = 5
_OFFSET = Parameter("offset", "integer", bounds=(0, 10**9))


class CommandResult(Result):
    command: str
    result: Any

    def text(self, budget: int) -> str:
        value = self.result
        if isinstance(value, Result):
            return value.text(budget)
        if value is None:
            return f"{self.command}: done."
        sentences = refactor_text(self.command, value)
        is_dry_run = isinstance(value, dict) and value.get("dryRun")
        if is_dry_run and isinstance(diff := value.get("diff"), str):
            parts = filter(None, ["Dry run: nothing was changed.", sentences, diff])
            return bounded_json("\n".join(parts), budget)
        return bounded_json(sentences or brief(value), budget, vars(self).get("offset"))

    def failure(self) -> ScenewrightError | None:
        return self.result.failure() if isinstance(self.result, Result) else None


def bounded_json(value: Any, budget: int, offset: int | None = None) -> str:
    """A value as text. A list that is too long loses whole items, or is paged from an `offset`."""
    text = value if isinstance(value, str) else dumps(value)
    if len(text) <= budget:
        return text
    rest = "Narrow the request, or get all of it with the CLI's --json."
    room = max(0, budget - 150)
    if isinstance(value, list):
        shown = fitting(map(dumps, value), room)
        if len(shown[0]) <= room:
            if offset is not None:
                rest = f"Add the parameter offset {offset + len(shown)} for the rest."
            return (
                f"[{','.join(shown)}]\n[Cut: {len(shown):,} of {len(value):,} items shown. {rest}]"
            )
    return f"{text[:room]}\n[Cut: it has {len(text):,} characters. {rest}]"


@operation(
    Effect.READ, tool=True, delegates=True, positional=("command",), routing=("project", "scene")
)
def query(ctx: Context, command: Name, params: Params = None) -> Result:
    """Run a command that only reads. Most need no Editor.

    Among them: references {target} (what uses it), diff (what changed, for a review), unused, asset
    find {type,name}, doctor.
    """
    return _run(ctx, command, params or {}, follow=False, reads_only=True)


@operation(
    Effect.DESTRUCTIVE,
    tool=True,
    delegates=True,
    positional=("command",),
    timeout=600,
    routing=("project", "scene", "timeout"),
)
def run(
    ctx: Context,
    command: Name,
    params: Params = None,
    follow: Annotated[bool, "Wait for a bake or other long work."] = False,
) -> Result:
    """Run one command that changes something. Most need no Editor.

    Such as gameobject create {name,parent,position}, component add {target,type}, component
    set_field {target,component,field,value}, prefab create {source,path}, prefab instantiate
    {prefab}, ui create {kind,name,parent,text}, asset import {source,path}, tilemap paint, refactor
    rename_field, merge, build. An object is a path (/Level/Cube) or an id.

    Notes:
        Keys and values are checked before anything is sent. A value nested more than 64 levels deep
        is refused. So is text that is exactly an ISO date and time, which Pipeline would rewrite,
        unless the parameter is a date. With `follow`, a status that may be left from earlier work
        is not believed, and without a sign of this work within 20 seconds the call ends with exit
        4.

        An Editor's id is followed across a reload by the object's global id, or by a path that only
        it has. The ids that were shown in the last 30 days are kept in
        `Library/Scenewright/shown-ids.sqlite`.
    """
    return _run(ctx, command, params or {}, follow=follow, reads_only=False)


def _run(
    ctx: Context, name: str, params: dict[str, Any], *, follow: bool, reads_only: bool
) -> Result:
    if names_operation(ctx, name, params, reads_only):
        return _run_operation(ctx, name, params, reads_only)
    if is_quit(name) and not reads_only:
        _default_timeout(ctx, DEFAULT_TIMEOUT)
        return CommandResult("editor quit", quit_editor(ctx, params))
    if not follow and not _answers_early(name):
        _default_timeout(ctx, DEFAULT_TIMEOUT)
    offset = None
    if "offset" in params and _is_paged(ctx.resolve(name)):
        params = dict(params)
        offset = coerce(_OFFSET, params.pop("offset"), name)
    call = ctx.prepare(name, params)
    if reads_only and call.effect is not Effect.READ:
        message = f"'{call.command.name}' is not read-only."
        raise Refused(message, fix="Use `run` for it.", code="read_only")
    if isinstance(own := call.args.get("timeout"), int | float):
        _default_timeout(ctx, max(ctx.deadline.seconds, own + _MARGIN))
    earlier = status_before(ctx, call) if follow else None
    value = ctx.execute([call])[0].unwrap()
    finished = finish(ctx, call, value, follow=follow, earlier=earlier)
    result = CommandResult(getattr(call.command, "original", call.command.name), finished)
    if isinstance(finished, list) and _is_paged(call.command):
        result.result = finished[offset:]
        vars(result)["offset"] = offset or 0
    elif offset is not None:
        raise bad_argument(f"'{name}' gives no list, so it takes no offset.", "Leave it out.")
    return result


def _is_paged(command: Command) -> bool:
    """Whether we page the list that it gives. Only a read can be asked again for the rest."""
    return command.effect is Effect.READ and "offset" not in command.by_spelling


def _answers_early(name: str) -> bool:
    known = known_commands().get(name)
    return known is not None and known.answers_early


def _default_timeout(ctx: Context, seconds: float) -> None:
    """Give the call this long, unless its caller chose a timeout."""
    if ctx.options.timeout is None:
        ctx.deadline.allow(seconds)


def names_operation(ctx: Context, name: str, params: dict[str, Any], reads_only: bool) -> bool:
    """Whether the name means one of our operations. A command can have the same name."""
    if name not in MODULES or get_operation(name).delegates:
        return False
    named = get_operation(name)
    builtin = known_commands().get(name)
    if reads_only and named.effect is Effect.READ and not builtin:
        return True
    if not ctx.target.has_project():  # Then there is no command, and `merge` needs none.
        return True
    namesake = ctx.catalog.find(name) if ctx.live else None
    # `build` is also an old name of `build run`, but has no tool of its own to be reached by.
    is_only_way = bool(namesake and namesake.known and not named.tool)
    return means_operation(named, namesake, params, usually=is_only_way)


def _run_operation(ctx: Context, name: str, params: dict[str, Any], reads_only: bool) -> Result:
    """As on the command line, with the same timeout. Through `query` it may only read."""
    _default_timeout(ctx, get_operation(name).timeout)
    outer = ctx.options
    if reads_only:
        if get_operation(name).effect is not Effect.READ:
            raise Refused(f"'{name}' is not read-only.", fix="Use `run` for it.", code="read_only")
        ctx.options = structs.replace(outer, policy=structs.replace(outer.policy, read_only=True))
    try:
        return ctx.perform(name, params)
    finally:
        ctx.options = outer
