"""A client's configuration file, of which only one server's entry is ever changed."""

from __future__ import annotations

import os
import stat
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
        return _BOM * text.startswith(_BOM) + edited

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


def write_atomically(path: Path, content: bytes) -> None:
    """The file keeps its permissions, since it may hold other servers' secrets. A link stays a link."""
    path = path.resolve()
    if (
        path.exists() and not path.stat().st_mode & stat.S_IWUSR
    ):  # As Perforce keeps a file that is not checked out.
        raise ValueError("it is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} is not a set of named settings")
    return value


def _put_toml(text: str, key: str, changes: Mapping[str, Any]) -> str:
    document = tomlkit.loads(text)
    entry = document.get(key, {}).get(SERVER)
    if entry is None:  # A table at the end leaves every line before it alone.
        newline = "\r\n" if "\r\n" in text else "\n"
        gap = newline * (1 if text.endswith("\n") else 2) if text else ""
        return text + gap + tomlkit.dumps({key: {SERVER: changes}}).replace("\n", newline)
    for name, value in changes.items():
        if name in entry and "\n" in (old := entry[name].as_string()) and "#" in old:
            raise ValueError(f"the comments inside {name!r} would be lost")
        entry[name] = value
    return tomlkit.dumps(document)
