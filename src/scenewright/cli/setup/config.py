"""A client's configuration file, of which only one server's entry is ever changed."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from scenewright.cli.setup import jsonc

SERVER = "scenewright"
_BOM = "\ufeff"


class Config:
    """Every method raises ValueError, with the cause, for a file that cannot be edited safely."""

    def __init__(self, path: Path, key: str) -> None:
        self._toml = path.suffix == ".toml"
        self._key = key
        self._path = path

    def snippet(self, entry: Mapping[str, Any]) -> str:
        return self._with("", entry).strip()

    def read(self) -> str:
        try:
            return self._path.read_bytes().decode("utf-8") if self._path.exists() else ""
        except UnicodeDecodeError:
            raise ValueError("it is not saved as UTF-8") from None

    def entry(self, text: str) -> dict[str, Any]:
        return self._split(text.removeprefix(_BOM))[0]

    def edit(self, text: str, changes: Mapping[str, Any]) -> str:
        body = text.removeprefix(_BOM)
        entry, others = self._split(body)
        edited = self._with(
            body, {key: value for key, value in changes.items() if entry.get(key) != value}
        )
        if self._split(edited) != (entry | dict(changes), others):
            raise ValueError("its other settings would not stay as they are")
        return _BOM + edited if text.startswith(_BOM) else edited

    def _split(self, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """Our entry, and everything else."""
        try:
            settings = tomlkit.loads(text).unwrap() if self._toml else jsonc.loads(text)
        except (TOMLKitError, RecursionError) as problem:
            raise ValueError(problem) from None
        servers = _table(
            _table(settings, "its top level").setdefault(self._key, {}), repr(self._key)
        )
        return _table(servers.pop(SERVER, {}), repr(SERVER)), settings

    def _with(self, text: str, changes: Mapping[str, Any]) -> str:
        if self._toml:
            return _put_toml(text, self._key, changes) if changes else text
        for key, value in changes.items():
            text = jsonc.put(text, (self._key, SERVER, key), value)
        return text


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} is not a set of named settings")
    return value


def _put_toml(text: str, key: str, changes: Mapping[str, Any]) -> str:
    document = tomlkit.loads(text)
    entry = document.get(key, {}).get(SERVER)
    if entry is None:  # A table at the end leaves every line before it alone.
        newline = "\r\n" if "\r\n" in text else "\n"
        if text:
            text += newline if text.endswith("\n") else newline * 2
        return text + tomlkit.dumps({key: {SERVER: changes}}).replace("\n", newline)
    for name, value in changes.items():
        old = entry[name].as_string() if name in entry else ""
        if "\n" in old and "#" in old:
            raise ValueError(f"the comments inside {name!r} would be lost")
        entry[name] = value
    return tomlkit.dumps(document)
