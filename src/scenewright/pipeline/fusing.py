"""Deciding which calls can share a native batch and still behave as if they ran one by one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call
from scenewright.core.catalog import Effect
from scenewright.core.errors import Refused
from scenewright.core.known import SCENE_EDITS, SETS_CONTEXT
from scenewright.core.references import Ref, path_text
from scenewright.pipeline.dialect import Dialect
from scenewright.pipeline.guards import needs_fresh_facts
from scenewright.pipeline.link import Link
from scenewright.pipeline.names import CREATES, RESTRUCTURES
from scenewright.pipeline.shapes import LIST_KEYS
from scenewright.pipeline.verdicts import can_hide_failure
from scenewright.pipeline.wire import encode

MAX_OPERATIONS = 200
_IDENTITIES_PER_RESULT = 40  # Unity cuts a result at 16 KiB, and a batch's results at 256 KiB.
_HEAVY = 4
_GIVES_INSTANCE = ("gameobject ", "component add", "script attach", "prefab instantiate")
_GIVES_ASSET = ("asset create", "asset copy", "asset move", "asset rename", "asset write_text", "script create")


def fusable(call: Call, link: Link) -> bool:
    """A user's command never is: nothing says how long it takes, what it returns or whether Unity would batch it."""
    command = call.command
    if not command.known or not command.wire or command.known.batching == "alone" or command.name in link.unbatchable:
        return False
    if command.name in SETS_CONTEXT or command.name.startswith("capture ") or needs_fresh_facts(call):
        return False
    return not command.known.poll and _count(call) <= _IDENTITIES_PER_RESULT


def require_atomic(calls: Sequence[Call], link: Link) -> None:
    fix = "Leave out `atomic`, or run that part as a batch of its own."
    reason = ""
    if "job batch" not in link.catalog:
        reason, fix = "this Editor has no native batch", "Update com.unity.pipeline to 0.6 or later."
    elif len(calls) > MAX_OPERATIONS:
        reason = f"it takes {len(calls)} commands, and one Undo step holds {MAX_OPERATIONS}"
    for call in calls:
        known = call.command.known
        harmless = call.effect is Effect.READ and fusable(call, link) and not can_hide_failure(call)
        if not reason and not harmless and not (known and known.batching == "undo"):
            reason = f"Unity cannot roll back '{call.command.name}'"
    if reason:
        raise Refused(f"The batch cannot be atomic: {reason}.", fix=fix, code="not_atomic")


class Chunk:
    """Consecutive calls, from position `start` of their list, that go as one native batch."""

    def __init__(self, link: Link, start: int, capacity: int, *, fail_fast: bool, whole: bool) -> None:
        self.calls: list[Call] = []
        self.operations: list[dict[str, Any]] = []
        self.stops_on_failure = fail_fast or whole
        """Set once a call counts on an earlier one of the chunk."""
        self._link = link
        self._start = start
        self._room = capacity
        self._bytes, self._most_bytes = 0, link.dialect.body_limit // 2
        self._whole = whole
        """It cannot be split, so every call is taken."""
        self._fail_fast = fail_fast
        self._has_big_read = self._restructures = False

    def accepts(self, call: Call) -> bool:
        if self._whole or not self.calls:
            return True
        if not fusable(call, self._link) or _weight(call) > self._room:
            return False
        if self._bytes + _size(call) > self._most_bytes:
            return False
        if self._has_big_read and call.effect is not Effect.READ:
            return False  # If its result is cut, it is read again, and must then see the same scene.
        if self._fail_fast and can_hide_failure(self.calls[-1]):
            return False
        if any(can_hide_failure(self._source(index)) for index in call.needs if index >= self._start):
            return False
        return all(map(self._surely_resolves, call.references()))

    def add(self, call: Call, *, names_objects: bool) -> None:
        """`names_objects`: its targets were judged on the assumption that the calls before it succeed."""
        if self._whole:
            call = self._by_id(call)
        self.operations.append({"command": call.command.wire, "params": encode(call, self._link, self._reference)})
        depends = any(index >= self._start for index in call.needs)
        # If Unity turns it down, it runs alone, and that must be before the calls that follow it.
        doubtful = call.effect is not Effect.READ and call.command.name not in SCENE_EDITS
        self.stops_on_failure = self.stops_on_failure or depends or doubtful or (names_objects and self._restructures)
        self._restructures = self._restructures or call.command.name in CREATES + RESTRUCTURES
        self._has_big_read = self._has_big_read or (call.effect is Effect.READ and not _small_read(call))
        self._room -= _weight(call)
        self._bytes += _size(call)
        self.calls.append(call)

    def _source(self, index: int) -> Call:
        return self.calls[index - self._start]

    def _surely_resolves(self, reference: Ref) -> bool:
        """Unity would pass on a null as "omitted", and a path with no check that it names one object."""
        name, path = self._source(reference.index).command.name, reference.path
        if name == "gameobject create_many" and self._link.dialect < Dialect.STABLE:
            return len(path) == 2 and isinstance(path[0], int) and path[1] == "instanceId"
        if name in LIST_KEYS:
            return False
        gives_asset = path in (("assetPath",), ("guid",)) and name.startswith(_GIVES_ASSET)
        return gives_asset or (path == ("instanceId",) and name.startswith(_GIVES_INSTANCE))

    def _by_id(self, call: Call) -> Call:
        """Refer to an earlier object by its id and not its path, which others may share."""
        args = dict(call.args)
        for key in call.command.object_parameters:
            if isinstance(value := args.get(key), Ref) and value.path[-1:] == ("hierarchyPath",):
                args[key] = Ref(value.index, (*value.path[:-1], "instanceId"))
        return structs.replace(call, args=args)

    def _reference(self, reference: Ref) -> str:
        source, path = self._source(reference.index), reference.path
        name = source.command.name
        if self._link.dialect < Dialect.STABLE:
            if name in LIST_KEYS and isinstance(path[0], int):
                path = (LIST_KEYS[name], *path)
            elif name == "component get_fields" and source.args.get("detail") != "value" and path[0] != "fields":
                path = ("fields", 0, *path) if "field" in source.args else ("fields", *path)
        return f"${reference.index - self._start}.{path_text(path).removeprefix('.')}"  # Unity needs the first dot.


def _count(call: Call) -> int:
    count = call.args.get("count", 1) if call.command.name == "gameobject create_many" else 1
    return count if isinstance(count, int) else MAX_OPERATIONS


def _small_read(call: Call) -> bool:
    name = call.command.name
    return name in ("editor status", "scene list_open", "component get_properties") or "field" in call.args


def _weight(call: Call) -> int:
    """Asset work freezes the Editor's window for longer, and reads fill the reply sooner."""
    known = call.command.known
    light = known and known.batching == "undo" and call.command.name != "component set_properties"
    return max(1, _count(call) // 3) if light else _HEAVY if call.effect is not Effect.WRITE or not known else 2


def _size(call: Call) -> int:
    # Escaping can make six bytes of a character.
    return 6 * len(repr(call.args))
