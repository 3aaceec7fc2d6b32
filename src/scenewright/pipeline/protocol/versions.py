"""Which generation of the Pipeline package an Editor runs."""

from __future__ import annotations

import re
from collections.abc import Collection
from enum import IntEnum
from typing import Any, NamedTuple


class Dialect(IntEnum):
    EARLY = 4
    FLAT = 6
    GROUPED = 9
    KEBAB = 10
    STABLE = 100

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def body_limit(self) -> int:
        return 2**20 if self is Dialect.EARLY else 2**25


_LABELS = {
    Dialect.EARLY: "0.5 or older",
    Dialect.FLAT: "0.6 to 0.8",
    Dialect.GROUPED: "0.9",
    Dialect.KEBAB: "0.10",
    Dialect.STABLE: "1.0 or later",
}
_FIRST_VERSIONS = {
    Dialect.EARLY: (0, 1),
    Dialect.FLAT: (0, 6),
    Dialect.GROUPED: (0, 9),
    Dialect.KEBAB: (0, 10),
    Dialect.STABLE: (1, 0),
}
_MARKS = (
    ("tests.camelCase", Dialect.STABLE),
    ("transport.pipelineProtocol", Dialect.KEBAB),
    ("exec.commandTimeouts", Dialect.GROUPED),
    ("exec.argv", Dialect.FLAT),
)


def dialect_of(capabilities: Collection[str], entries: Collection[dict[str, Any]] = ()) -> Dialect:
    """The dialect by the capabilities. The catalog can raise it, which places a future version."""
    if any("readOnly" in entry for entry in entries):
        return Dialect.STABLE
    declared = next((dialect for mark, dialect in _MARKS if mark in capabilities), Dialect.EARLY)
    return (
        max(declared, Dialect.GROUPED) if any(entry.get("group") for entry in entries) else declared
    )


class PackageVersion(NamedTuple):
    """The version of Pipeline that an Editor runs, as exactly as it is known."""

    dialect: Dialect
    exact: str | None = None

    @staticmethod
    def of(dialect: Dialect, *claims: Any) -> PackageVersion:
        """With the first claim that fits the dialect. Before 1.0 a server gives a placeholder."""
        for claim in claims:
            numbers = _numbers(str(claim))
            reached = [dialect for dialect, first in _FIRST_VERSIONS.items() if numbers >= first]
            if reached and reached[-1] is dialect:
                return PackageVersion(dialect, str(claim))
        return PackageVersion(dialect)

    @property
    def label(self) -> str:
        return self.exact or self.dialect.label

    def reaches(self, version: str) -> bool:
        """Whether it is surely this version or a later one."""
        least = _numbers(self.exact) if self.exact else _FIRST_VERSIONS[self.dialect]
        return least >= _numbers(version)


def _numbers(version: str) -> tuple[int, ...]:
    found = re.match(r"\d+(\.\d+)+", version)
    return tuple(map(int, found[0].split("."))) if found else ()
