"""Making sure that each object a call names is the one that its caller meant."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call
from scenewright.core.errors import Failed
from scenewright.core.locator import Locator, ambiguous
from scenewright.core.objects import locator_of, names_asset
from scenewright.core.placeholders import ResultRef, leaves, rewrite
from scenewright.pipeline.guards.name_index import NamedObject, NameIndex, Unsure, leaf_of
from scenewright.pipeline.protocol.ids import LiveId, lasting


def _object_keys(call: Call) -> Iterator[tuple[str, bool]]:
    """Each argument that can name scene objects not made by this run, and whether it surely does."""
    args = call.args
    for key in call.command.object_parameters:
        if key in args and type(args[key]) is not ResultRef and not names_asset(args[key]):
            yield key, True
    if call.command.traits.value_key in args:
        yield call.command.traits.value_key, False


class LiveResolver:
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
                if isinstance(leaf, LiveId):
                    if leaf.epoch is not self._epoch:
                        yield leaf_of(leaf.path or "")
                elif locator := _locator(leaf, is_reference):
                    yield locator.name

    def resolve(self, call: Call) -> Call:
        """The call with names and dead ids replaced. Refuses a path that fits several objects; raises Unsure."""
        changed = {}
        for key, is_reference in _object_keys(call):
            value = call.args[key]
            if isinstance(value, dict | list):
                changed[key] = rewrite(value, partial(self._resolve, is_reference=is_reference))
            elif (resolved := self._resolve(value, is_reference)) is not value:
                changed[key] = resolved
        return structs.replace(call, args=call.args | changed) if changed else call

    def _resolve(self, leaf: Any, is_reference: bool) -> Any:
        if isinstance(leaf, LiveId):
            return leaf if leaf.epoch is self._epoch else self._revive(leaf)
        locator = _locator(leaf, is_reference)
        if locator is None:
            return leaf
        matches = self.index.matching(locator)
        if len(matches) > 1:
            found = ((_shown(entry), entry.path or entry.name) for entry in matches)
            raise ambiguous(locator.text, found)
        if not matches:
            self._fail_if_surely_missing(leaf, locator, is_reference)
            return leaf
        match = matches[0]
        if isinstance(leaf, str) and match.path == locator.path:
            return leaf  # Unity reads any name as a path from the root.
        if match.handle is None and match.path is None:
            raise Unsure
        return match.handle or match.path

    def _fail_if_surely_missing(self, leaf: Any, locator: Locator, is_reference: bool) -> None:
        """Text that matches no object may name an asset, so Unity has the last word on most."""
        near = [entry.path for entry in self.index.candidates(locator.name) if entry.path]
        names_object = is_reference and "." not in locator.text and bool(self.strict or near)
        if names_object or isinstance(leaf, Locator):
            raise locator.not_found(near)

    def _revive(self, old: LiveId) -> str:
        """A reload or a scene change came after this id was given. Prove it, or use the object's lasting handle."""
        key = (str(old), old.epoch)
        if key not in self._revived:
            global_id = lasting(old.global_id)
            same = [
                entry.handle
                for entry in self.index.candidates(leaf_of(old.path or ""))
                if isinstance(entry.handle, str)
                and (
                    entry.global_id == global_id
                    if global_id
                    else (entry.handle, entry.path) == (old, old.path)
                )
            ]
            if not (handle := same[0] if len(same) == 1 else global_id):
                raise Failed(
                    f"The id {old} ({old.path}) is from before a reload or a scene change, and no longer names it.",
                    fix="Find the object again, or name it by its path. Objects in a saved scene keep their handles.",
                    code="stale_id",
                )
            self._revived[key] = handle
        return self._revived[key]


def _locator(leaf: Any, is_reference: bool) -> Locator | None:
    """In a value of unknown type, only text with a leading slash is taken for a path."""
    if isinstance(leaf, str) and not is_reference and not leaf.startswith("/"):
        return None
    return locator_of(leaf)


def _shown(entry: NamedObject) -> str:
    return entry.handle if isinstance(entry.handle, str) else "one made by this batch"
