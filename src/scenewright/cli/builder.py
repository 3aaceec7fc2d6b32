"""Making a CLI command from declared parameters. Values stay text until they are bound."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import click

from scenewright.cli.invocation import Invocation
from scenewright.core.binding import Word, coerce
from scenewright.core.catalog import Parameter, did_you_mean, spelling
from scenewright.core.errors import Refused
from scenewright.core.operation import Operation

COMMON = (
    Parameter(
        "project",
        description="A project's path, or a running project's name. Also SCENEWRIGHT_PROJECT.",
    ),
    Parameter(
        "port",
        "integer",
        "Picks among running Editors, or confirms the chosen one.",
        bounds=(1, 65535),
    ),
    Parameter("offline", "boolean", "Work on the project's files, and allow writing to them."),
    Parameter(
        "edit_files", "boolean", "Use the Editor if one is open, and otherwise write the files."
    ),
    Parameter(
        "scene",
        description="The scene to read or edit. In an Editor, a write needs it to be active.",
    ),
    Parameter(
        "force", "boolean", "Write the files although a lock file says an Editor may be open."
    ),
    Parameter("launch", "boolean", "Start Unity if the call needs it, and end it afterwards."),
    Parameter("unity", description="The Unity Editor to start. Also UNITY_PATH."),
    Parameter(
        "upgrade", "boolean", "Let another version of Unity open the project and rewrite it."
    ),
    Parameter("read_only", "boolean", "Refuse whatever changes anything."),
    Parameter("allow", "array", "Allow only what matches this glob."),
    Parameter("deny", "array", "Refuse what matches this glob."),
    Parameter("timeout", "number", "Seconds that the call may take.", bounds=(0.001, 1_000_000)),
    Parameter(
        "max_batch_steps",
        "integer",
        "The most steps in a batch.",
        default=10_000,
        bounds=(1, 10_000_000),
    ),
    Parameter("json", "boolean", "Print one JSON document: the result, or the error."),
)
_SETTINGS = {
    "token_normalize_func": spelling,
    "help_option_names": ["-h", "--help"],
    "max_content_width": 120,
}
_PLACEHOLDERS = {
    "integer": "N",
    "number": "N",
    "object": "JSON",
    "objectref": "OBJECT",
    "any": "VALUE",
}
_OPTION = re.compile(r"--?[^\W\d][\w.-]*(=.*)?", re.DOTALL)

Action = Callable[[Invocation, dict[str, Any]], int]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def option(
    parameter: Parameter, *short: str, negatable: bool = False, **settings: Any
) -> click.Option:
    notes = [parameter.description]
    if parameter.type == "boolean":
        names = (
            f"{flag(parameter.name)}/{flag('no_' + parameter.name)}"
            if negatable or parameter.default
            else flag(parameter.name)
        )
        settings |= {"is_flag": True, "default": None}
    else:
        names = flag(parameter.name)
        kind = (parameter.items or parameter).type
        placeholder = "|".join((parameter.items or parameter).values) or _PLACEHOLDERS.get(
            kind, "TEXT"
        )
        settings |= {"metavar": placeholder, "multiple": parameter.type == "array"}
        if parameter.type == "array":
            notes.append("Can be repeated.")
        if parameter.default not in (None, "", (), []):
            notes.append(f"Default: {parameter.default}.")
    return click.Option(
        [names, *short, parameter.name], help=" ".join(filter(None, notes)), **settings
    )


def _common(parameter: Parameter) -> click.Option:
    def keep(ctx: click.Context, _option: click.Parameter, value: Any) -> None:
        # Most likely a shell variable that is not set, which must not pick another project.
        if value == "":
            raise Refused(
                f"{flag(parameter.name)} is empty.",
                fix="Give a value, or leave it out.",
                code="usage",
            )
        if value not in (None, ()):
            ctx.obj.set(parameter.name, coerce(parameter, value, "scenewright"))

    return option(parameter, expose_value=False, callback=keep)


COMMON_OPTIONS = [_common(parameter) for parameter in COMMON]


class _WithCommonOptions(click.Command):
    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *COMMON_OPTIONS]

    def get_short_help_str(self, limit: int = 0) -> str:
        """The whole first sentence, which the list of commands wraps."""
        return super().get_short_help_str(200)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in (
            ("Options", super().get_params(ctx)),
            ("Common options", COMMON_OPTIONS),
        ):
            with formatter.section(title):
                formatter.write_dl(
                    [row for option in options if (row := option.get_help_record(ctx))]
                )


class CliGroup(_WithCommonOptions, click.Group):
    def __init__(self, name: str, commands: Sequence[click.Command] = (), *, help: str) -> None:
        super().__init__(
            name, commands, help=help, context_settings=_SETTINGS, no_args_is_help=False
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        super().format_options(ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command, list[str]]:
        if command := self.get_command(ctx, args[0]):
            return command.name, command, args[1:]
        raise Refused(
            f"`{ctx.command_path}` has no command {args[0]!r}.",
            fix=f"{did_you_mean(args[0], self.list_commands(ctx))}See `{ctx.command_path} --help`. "
            "Unity's own commands go after `scenewright run`.",
            code="usage",
        )


class CliCommand(_WithCommonOptions):
    """Each parameter is an option, and those in `positional` can also be bare words."""

    def __init__(
        self,
        name: str,
        description: str,
        action: Action,
        parameters: Sequence[Parameter],
        positional: Sequence[str] = (),
        short: dict[str, str] | None = None,
    ) -> None:
        # Unknown options come through as words, because so does an object id such as -1042.
        settings = _SETTINGS | {"ignore_unknown_options": True, "allow_extra_args": True}
        options: list[click.Parameter] = [
            option(
                parameter,
                *(short or {}).get(parameter.name, "").split(),
                negatable=parameter.default is None,
            )
            for parameter in parameters
        ]
        super().__init__(name.replace("_", "-"), settings, params=options, help=description)
        self.action = action
        self.positional = positional
        self.parameters = {parameter.name: parameter for parameter in parameters}

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        words = [
            name.upper() if self.parameters[name].required else f"[{name.upper()}]"
            for name in self.positional
        ]
        return [*words, "[OPTIONS]"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        self._refuse_switch_values(ctx, args[:end])
        words = super().parse_args(ctx, args[:end])
        ctx.params = {
            name: self._typed(self.parameters[name], value)
            for name, value in ctx.params.items()
            if value not in (None, ())
        }
        self.take_words(ctx, words, args[end + 1 :])
        return []

    def _refuse_switch_values(self, ctx: click.Context, args: list[str]) -> None:
        """`--save false` would switch it on, and hand "false" to some other parameter."""
        switches = {
            spelling(parameter.opts[0])
            for parameter in self.get_params(ctx)
            if getattr(parameter, "is_flag", False)
        }
        for word, following in pairwise(args):
            if (
                word.startswith("--")
                and spelling(word) in switches
                and following.lower() in ("true", "false")
            ):
                raise Refused(
                    f"{word} takes no value.", fix="Give it alone, or leave it out.", code="usage"
                )

    def take_words(self, ctx: click.Context, words: list[str], literal: list[str]) -> None:
        """Give the bare words, and the `literal` ones after `--`, to the positional parameters."""
        usage = f"See `{ctx.command_path} --help`."
        if unknown := next(
            (word.partition("=")[0] for word in words if _OPTION.fullmatch(word)), None
        ):
            suggestion = did_you_mean(
                unknown, (name for parameter in self.get_params(ctx) for name in parameter.opts)
            )
            raise Refused(
                f"`{ctx.command_path}` has no option {unknown}.",
                fix=suggestion + usage,
                code="usage",
            )
        words = [*words, *literal]
        if words and tuple(self.positional) == ("query",):
            words = [" ".join(words)]
        for name in self.positional:
            if words and name not in ctx.params:
                parameter = self.parameters[name]
                taken = len(words) if parameter.type == "array" else 1
                ctx.params[name] = self._typed(
                    parameter, tuple(words[:taken]) if parameter.type == "array" else words[0]
                )
                del words[:taken]
        missing = (
            name
            for name in self.positional
            if self.parameters[name].required and name not in ctx.params
        )
        if absent := next(missing, None):
            raise Refused(f"`{ctx.command_path}` needs {absent.upper()}.", fix=usage, code="usage")
        if words:
            raise Refused(
                f"`{ctx.command_path}` did not expect {words[0]!r}.",
                fix=f"Put a value with spaces in quotes. {usage}",
                code="usage",
            )

    @staticmethod
    def _typed(parameter: Parameter, value: str | bool | tuple[str, ...]) -> Any:
        if isinstance(value, tuple):
            # A single word may be the whole array, as JSON.
            return [Word(word) for word in value] if len(value) > 1 else Word(value[0])
        return value if parameter.type == "boolean" else Word(value)

    def invoke(self, ctx: click.Context) -> int:
        return self.action(ctx.obj, ctx.params)


def declared(operation: Operation, action: Action | None = None, *extra: Parameter) -> CliCommand:
    """The CLI command for an operation. An `action` replaces it, and gets the `extra` options."""

    def perform(invocation: Invocation, params: dict[str, Any]) -> int:
        return invocation.show(invocation.perform(operation.name, params))

    command = operation.command
    # One that is a common option too reaches the operation through its context.
    common = {parameter.name for parameter in COMMON}
    own = (parameter for parameter in command.parameters if parameter.name not in common)
    return CliCommand(
        command.name,
        command.description,
        action or perform,
        (*own, *extra),
        operation.positional,
    )
