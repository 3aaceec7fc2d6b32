"""The table of commands, each built only when it is asked for, and running one."""

from __future__ import annotations

import atexit
import gc
import os
from contextlib import closing
from importlib import import_module

import click

from scenewright.cli import terminal
from scenewright.cli.builder import CliGroup, declared
from scenewright.cli.invocation import Invocation
from scenewright.core.catalog import spelling
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.core.memory import BLAS_THREADS, COLLECT_AFTER, memory_errors, share_heap
from scenewright.core.shell import unescaped
from scenewright.engine.registry import MODULES, get_operation

HAND_WRITTEN = {name: name for name in ("batch", "console", "demo", "run", "serve")}
HAND_WRITTEN |= {"query": "run", "eval": "input_files", "playtest": "input_files"}
"""The commands that need more than a declaration, and the modules that define them."""

_DESCRIPTION = """Drive Unity, in a live Editor or in a project's files.

\b
Exit codes: 0 done and checked, 1 ran and failed, 2 refused before anything ran,
3 no Editor could be reached, 4 outcome unknown."""


class RootGroup(CliGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = ["batch" if name == "batch_execute" else name for name in MODULES]
        return [name.replace("_", "-") for name in sorted((*names, "setup", "serve", "demo"))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = {spelling(name): name for name in (*MODULES, *HAND_WRITTEN, "setup")}
        name = names.get(spelling(cmd_name))
        if name in HAND_WRITTEN:
            command: click.Command = getattr(
                import_module(f"scenewright.cli.{HAND_WRITTEN[name]}"), f"{name}_command"
            )
            return command
        if name == "setup":
            import_module("scenewright.cli.setup.command")
        return declared(get_operation(name)) if name else None


root = click.version_option(package_name="scenewright")(RootGroup("scenewright", help=_DESCRIPTION))


def run(words: list[str]) -> int:
    # Known before parsing, so that a usage error is a JSON document too.
    invocation = Invocation(
        json="--json" in (words[: words.index("--")] if "--" in words else words)
    )
    terminal.set_up_streams()
    gc.set_threshold(COLLECT_AFTER)
    os.environ.setdefault(BLAS_THREADS, "1")  # Our matrices are tiny, and each thread takes 40 MB.
    # Python's last collection would be a tenth of a short command's time.
    atexit.register(gc.freeze)
    try:
        with memory_errors(may_have_written=True), closing(invocation):
            share_heap()
            return _dispatch(unescaped(words), invocation)
    except ScenewrightError as error:
        return invocation.fail(error)


def _dispatch(words: list[str], invocation: Invocation) -> int:
    try:
        "".join(words).encode()
    except UnicodeEncodeError:
        raise Refused(
            "An argument is not valid text.", fix="Set the terminal to UTF-8.", code="usage"
        ) from None
    try:
        return int(root.main(words, "scenewright", standalone_mode=False, obj=invocation) or 0)
    except click.UsageError as problem:
        path = problem.ctx.command_path if problem.ctx else "scenewright"
        raise Refused(problem.format_message(), fix=f"See `{path} --help`.", code="usage") from None
    except click.Abort:
        raise invocation.interruption() from None
