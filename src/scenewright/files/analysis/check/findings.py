"""Collects the faults of a check, and what it could not decide."""

from collections.abc import Hashable
from typing import NamedTuple

from msgspec import structs

from scenewright.files.analysis.check.result import Fault, Unchecked
from scenewright.files.index.place import Place

KINDS = (
    "merge_conflict",
    "malformed_file",
    "duplicate_file_id",
    "duplicate_guid",
    "prefab_cycle",
    "broken_parent_link",
    "missing_prefab",
    "missing_script",
    "broken_reference",
    "missing_meta",
    "orphaned_meta",
)
"""In the order of the report: causes before what follows from them."""
_EXAMPLES = 5


class Finding(NamedTuple):
    fault: Fault
    identity: Hashable
    """Tells it from the other faults of its file, whatever happens to lines and names around it."""


class Findings:
    def __init__(self) -> None:
        self.faults: list[Finding] = []
        self.unchecked: dict[str, Unchecked] = {}

    def fault(self, kind: str, place: Place, message: str, identity: Hashable = None) -> None:
        self.faults.append(
            Finding(Fault(**structs.asdict(place), kind=kind, message=message), identity)
        )

    def skip(self, reason: str, place: Place | None = None) -> None:
        group = self.unchecked.setdefault(reason, Unchecked(reason, 0, []))
        group.count += 1
        if place and self.wants_example(reason):
            group.examples.append(place)

    def wants_example(self, reason: str) -> bool:
        return reason not in self.unchecked or len(self.unchecked[reason].examples) < _EXAMPLES
