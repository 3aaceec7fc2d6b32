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


class ExtraCommand(NamedTuple):
    """A command that we serve ourselves, on top of the Editor's."""

    command: Command
    needs: str
    """The Editor's command that it is built on."""
    serve: Callable[[Ask, dict[str, Any]], Any]
    replaces: bool = False
    """Pipeline's command of this name cannot be trusted, so it is never offered."""


def snippet_code(name: str, values: Iterable[object] = (), after: str = "") -> str:
    """The code of csharp/NAME.cs, with `values` as its `string[] inputs`.

    It is valid both as a method body and as a script. `after` names a file to put before it.
    """
    encoded = ", ".join(f'"{b64encode(str(value).encode()).decode()}"' for value in values)
    files = [SNIPPETS / f"{each}.cs" for each in (after, name) if each]
    return (
        f"{SNIPPET_MARK}{name}\n"
        f"string[] inputs = Array.ConvertAll(new string[] {{ {encoded} }}, "
        "encoded => System.Text.Encoding.UTF8.GetString(Convert.FromBase64String(encoded)));\n"
    ) + "".join(file.read_text(encoding="utf-8") for file in files)


def run_snippet(ask: Ask, name: str, values: Iterable[object] = (), after: str = "") -> Any:
    return ask("script eval", {"code": snippet_code(name, values, after)})
