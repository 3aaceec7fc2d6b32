"""Making sure that each object a call names is the one that its caller meant."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call
from scenewright.core.catalog import Effect
from scenewright.core.errors import Failed
from scenewright.core.objects import ambiguous, names_asset, scene_path
from scenewright.core.references import Lookup, Ref, leaves, rewrite
from scenewright.pipeline.ids import LiveId, lasting
from scenewright.pipeline.names import Entry, NameIndex, Unsure, leaf_of

# Where a value can name an object although its type does not say so.
_VALUES = {"component set_field": "value", "component set_properties": "properties", "job wait": "condition"}


def _object_keys(call: Call) -> Iterator[tuple[str, bool]]:
    """Each argument that can name scene objects not made by this run, and whether it surely does."""
    args = call.args
    for key in call.command.object_parameters:
        if key in args and type(args[key]) is not Ref and not names_asset(args[key]):
            yield key, True
    if (key := _VALUES.get(call.command.name, "")) in args:
        yield key, False


class Targets:
    def __init__(self, epoch: object, index: NameIndex) -> None:
        self.index = index
        self.strict = False
        """Fail on a missing object here, as a dry run cannot leave that to the Editor."""
        self._epoch = epoch
        self._revived: dict[tuple[str, object], str] = {}

    def names_in(self, call: Call) -> Iterator[str]:
        """The names that must be looked up before this call can be sent."""
        for key, is_reference in _object_keys(call):
            for leaf in leaves(call.args[key]):
                if isinstance(leaf, Lookup):
                    yield leaf_of(leaf.name)
                elif isinstance(leaf, LiveId):
                    if leaf.epoch is not self._epoch:
                        yield leaf_of(leaf.path or "")
                elif path := _guarded_path(call, leaf, is_reference):
                    yield leaf_of(path)

    def resolve(self, call: Call) -> Call:
        """The call with lookups and dead ids replaced. Refuses a path that fits several objects; raises Unsure."""
        changed = {}
        for key, is_reference in _object_keys(call):
            value = call.args[key]
            if isinstance(value, dict | list):
                changed[key] = rewrite(value, partial(self._resolve, call, is_reference=is_reference))
            elif (resolved := self._resolve(call, value, is_reference)) is not value:
                changed[key] = resolved
        return structs.replace(call, args=call.args | changed) if changed else call

    def _resolve(self, call: Call, leaf: Any, is_reference: bool) -> Any:
        if isinstance(leaf, Lookup):
            return self._look_up(leaf)
        if isinstance(leaf, LiveId):
            return leaf if leaf.epoch is self._epoch else self._revive(leaf)
        if path := _guarded_path(call, leaf, is_reference):
            matches = self.index.at(path)
            # With an extension it may be an asset, which Unity tries first.
            if matches or (is_reference and "." not in leaf and (self.strict or self.index.candidates(leaf_of(path)))):
                self._only(leaf, matches)
        return leaf

    def _look_up(self, lookup: Lookup) -> Any:
        name = lookup.name
        roots = self.index.at("/" + name.removeprefix("/")) if lookup.root_first or "/" in name else []
        entry = self._only(name, roots if roots or "/" in name else self.index.named(name))
        if entry.handle is None and entry.path is None:
            raise Unsure
        return entry.handle or entry.path

    def _only(self, wanted: str, matches: list[Entry]) -> Entry:
        if len(matches) > 1:
            raise ambiguous(wanted, ((_shown(entry), entry.path or entry.name) for entry in matches))
        if not matches:
            nested = ", ".join(entry.path for entry in self.index.candidates(leaf_of(wanted))[:5] if entry.path)
            fix = f"A path starts at a root. Did you mean {nested}?" if nested else "See `hierarchy` for what there is."
            raise Failed(f"No object matches {wanted!r}.", fix=fix, code="not_found")
        return matches[0]

    def _revive(self, old: LiveId) -> str:
        """A reload or a scene change came after this id was given. Prove it, or use the object's lasting handle."""
        key = (str(old), old.epoch)
        if key not in self._revived:
            global_id = lasting(old.global_id)
            same = [
                entry.handle
                for entry in self.index.candidates(leaf_of(old.path or ""))
                if isinstance(entry.handle, str)
                and (entry.global_id == global_id if global_id else (entry.handle, entry.path) == (old, old.path))
            ]
            if not (handle := same[0] if len(same) == 1 else global_id):
                raise Failed(
                    f"The id {old} ({old.path}) is from before a reload or a scene change, and no longer names it.",
                    fix="Find the object again, or name it by its path. Objects in a saved scene keep their handles.",
                    code="stale_id",
                )
            self._revived[key] = handle
        return self._revived[key]


def _guarded_path(call: Call, leaf: Any, is_reference: bool) -> str | None:
    if not isinstance(leaf, str) or not (is_reference or leaf.startswith("/")) or call.effect is Effect.READ:
        return None
    return scene_path(leaf)


def _shown(entry: Entry) -> str:
    return entry.handle if isinstance(entry.handle, str) else "one made by this batch"
