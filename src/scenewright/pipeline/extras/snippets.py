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


class ExtraCommand(NamedTuple):
    command: Command
    needs: str
    """The Editor's command that it is built on."""
    serve: Callable[[Ask, dict[str, Any]], Any]


def snippet_code(name: str, values: Iterable[object] = ()) -> str:
    """csharp/NAME.cs, which is both a method body and a script, with `values` as its `string[] inputs`."""
    encoded = ", ".join(f'"{b64encode(str(value).encode()).decode()}"' for value in values)
    return (
        f"// scenewright: {name}\n"
        f"string[] inputs = Array.ConvertAll(new string[] {{ {encoded} }}, "
        "encoded => System.Text.Encoding.UTF8.GetString(Convert.FromBase64String(encoded)));\n"
    ) + (SNIPPETS / f"{name}.cs").read_text(encoding="utf-8")


def run_snippet(ask: Ask, name: str, values: Iterable[object] = ()) -> Any:
    return ask("script eval", {"code": snippet_code(name, values)})
