"""Running our own C#. Values reach it as data, so whatever they hold stays text."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.core.catalog import Command

Ask = Callable[[str, dict[str, Any]], Any]
"""Runs one of the Editor's commands and returns its result."""

SNIPPETS = Path(__file__).with_name("csharp")
SNIPPET_MARK = "// scenewright: "
_AFTER = "// after: "


class ExtraCommand(NamedTuple):
    """A command that we serve ourselves, on top of the Editor's."""

    command: Command
    needs: str
    """The Editor's command that it is built on."""
    serve: Callable[[Ask, dict[str, Any]], Any]
    replaces: bool = False
    """Pipeline's command of this name cannot be trusted, so it is never offered."""
    reads_files: bool = False
    """It gets two more arguments: `facts` from the project's files, and `resolve` for names."""


def snippet_body(name: str) -> str:
    """The text of csharp/NAME.cs, behind the file that its first line names as `// after: X`."""
    text = (SNIPPETS / f"{name}.cs").read_text(encoding="utf-8")
    earlier = prelude_of(text)
    return snippet_body(earlier) + text if earlier else text


def prelude_of(text: str) -> str | None:
    first_line = text.partition("\n")[0]
    return first_line.removeprefix(_AFTER).strip() if first_line.startswith(_AFTER) else None


def snippet_code(name: str, values: Iterable[object] = ()) -> str:
    """A snippet with `values` as its `string[] inputs`, valid as a method body and as a script."""
    encoded = ", ".join(f'"{b64encode(str(value).encode()).decode()}"' for value in values)
    return (
        f"{SNIPPET_MARK}{name}\n"
        f"string[] inputs = Array.ConvertAll(new string[] {{ {encoded} }}, "
        "encoded => System.Text.Encoding.UTF8.GetString(Convert.FromBase64String(encoded)));\n"
    ) + snippet_body(name)


def run_snippet(ask: Ask, name: str, values: Iterable[object] = ()) -> Any:
    return ask("script eval", {"code": snippet_code(name, values)})
