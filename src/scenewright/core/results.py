"""What operations return, and how any value becomes JSON."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

import msgspec

from scenewright.core.errors import ScenewrightError


class Record(msgspec.Struct, rename="camel"):
    """Typed data: snake_case in Python and camelCase in JSON, as in Pipeline's own results."""


class Result(Record):
    """What an operation returns."""

    def text(self, budget: int) -> str:
        """For a person or a model, in about `budget` characters. Says what it cut and how to get the rest."""
        return dumps(self)

    def compact(self, budget: int) -> str:
        """What a model gets over MCP, where that is not the text."""
        return self.text(budget)

    def failure(self) -> ScenewrightError | None:
        """Set when the work ran and its verdict is bad. It decides the exit code and MCP's `isError`."""
        return None


class Image(Record):
    """A PNG that a call produced, and where it was saved."""

    path: str
    width: int
    height: int


def _encode(value: Any) -> Any:
    if isinstance(value, ScenewrightError):
        return value.describe()
    if isinstance(value, str | PurePath):
        return str(value)
    raise TypeError(f"{type(value).__name__} is not JSON data")


_ENCODER = msgspec.json.Encoder(enc_hook=_encode)


def dumps(value: Any) -> str:
    return _ENCODER.encode(value).decode()


def plain(value: Any) -> Any:
    """Records as dicts, at any depth. Unlike a trip through JSON, it keeps what an object id knows of its origin."""
    if isinstance(value, msgspec.Struct):
        fields = zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
        omit = value.__struct_config__.omit_defaults
        return {key: plain(item) for key, item in fields if not (omit and item is None)}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return plain(value.describe()) if isinstance(value, ScenewrightError) else value
