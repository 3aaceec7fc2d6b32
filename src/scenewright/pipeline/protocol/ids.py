"""Instance ids as strings that remember where they came from, so that a dead one never hits another object."""

from __future__ import annotations

import re
from typing import Any

_LASTING = re.compile(r"GlobalObjectId_V1-[1-9]-(?!0+-)\w+-(?!0-)\d+-\d+")
_EXACT_IN_A_FLOAT = 2**53


class LiveId(str):
    __slots__ = ("epoch", "global_id", "path")
    epoch: object
    global_id: Any
    path: str | None

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    def __deepcopy__(self, _memo: object) -> LiveId:
        return self


def lasting(global_id: Any) -> str | None:
    """The globalId, unless it is the null one of an object in a scene that was never saved."""
    return global_id if isinstance(global_id, str) and _LASTING.fullmatch(global_id) else None


def mark_ids(result: Any, epoch: object) -> None:
    """Turn every instance id in a result into a LiveId, and every other integer that JavaScript rounds into text."""
    pending = [result]
    while pending:
        node = pending.pop()
        if type(node) is list:
            pending += node
        elif type(node) is dict:
            for key, value in node.items():
                if value is None or value == "":
                    continue
                if key == "instanceId" and type(value) in (int, str):
                    node[key] = marked = LiveId(value)
                    marked.epoch, marked.path, marked.global_id = (
                        epoch,
                        node.get("hierarchyPath"),
                        node.get("globalId"),
                    )
                elif type(value) in (dict, list):
                    pending.append(value)
                elif type(value) is int and abs(value) > _EXACT_IN_A_FLOAT:
                    node[key] = str(value)
