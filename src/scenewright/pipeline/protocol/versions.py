"""Which generation of the Pipeline package an Editor runs."""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum
from typing import Any


class Dialect(IntEnum):
    EARLY = 4
    FLAT = 6
    GROUPED = 9
    KEBAB = 10
    STABLE = 100

    @property
    def label(self) -> str:
        return {4: "0.5 or older", 6: "0.6 to 0.8", 9: "0.9", 10: "0.10", 100: "1.0 or later"}[
            self.value
        ]

    @property
    def body_limit(self) -> int:
        return 2**20 if self is Dialect.EARLY else 2**25


_MARKS = (
    ("tests.camelCase", Dialect.STABLE),
    ("transport.pipelineProtocol", Dialect.KEBAB),
    ("exec.commandTimeouts", Dialect.GROUPED),
    ("exec.argv", Dialect.FLAT),
)


def dialect_of(capabilities: Collection[str], entries: Collection[dict[str, Any]] = ()) -> Dialect:
    """By the capabilities. The catalog's entries can only raise it, which is how a future version is placed."""
    if any("readOnly" in entry for entry in entries):
        return Dialect.STABLE
    declared = next((dialect for mark, dialect in _MARKS if mark in capabilities), Dialect.EARLY)
    return (
        max(declared, Dialect.GROUPED) if any(entry.get("group") for entry in entries) else declared
    )
