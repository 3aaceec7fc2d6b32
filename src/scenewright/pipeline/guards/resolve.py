"""Making sure that each object a call names is the one that its caller meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call
from scenewright.core.errors import Failed
from scenewright.core.locator import Locator, ambiguous
from scenewright.core.objects import live_id, locator_of, names_asset
from scenewright.core.placeholders import ResultRef, leaves, rewrite
from scenewright.pipeline.guards.name_index import NamedObject, NameIndex, Unsure, leaf_of
from scenewright.pipeline.guards.questions import AskAll
from scenewright.pipeline.protocol.ids import GAME_OBJECT, LiveId, stale_id
from scenewright.pipeline.protocol.shown_ids import ShownIds, is_substitute


def references_in(call: Call) -> Iterator[Any]:
    """Each argument, or part of one, that names a scene object which is not made by this run."""
    for key in _object_keys(call):
        yield from leaves(call.args[key])
    if target := _watched_object(call):
        yield from leaves(target)


def _object_keys(call: Call) -> Iterator[str]:
    args = call.args
    for key in call.command.object_parameters:
        if key in args and type(args[key]) is not ResultRef and not names_asset(args[key]):
            yield key
    for parameter in call.command.parameters:
        if parameter.items and parameter.items.type == "objectref" and parameter.name in args:
            yield parameter.name


def _watched_object(call: Call) -> Any:
    """The object in a wait's condition, which the catalog gives no type."""
    condition = call.args.get("condition") if call.command.name == "job wait" else None
    target = condition.get("target") if isinstance(condition, dict) else None
    return str(target) if type(target) is int else target


class LiveResolver:
    """Turns names and ids into handles that reach the intended object in this Editor, now."""

    def __init__(self, ids: ShownIds, ask: AskAll) -> None:
        self.index = NameIndex((), set())
        self.strict = False
        """Fail on a missing object here, as a dry run cannot leave that to the Editor."""
        self._ids = ids
        self._ask = ask
        self._recalled: dict[str, LiveId | None] = {}
        self._proved: dict[tuple[str, str], str] = {}

    @cached_property
    def _epoch(self) -> str:
        return self._ids.epoch()

    def names_for(self, references: Iterable[Any]) -> set[str]:
        """The names that must be looked up before these references can be sent."""
        references = list(references)
        self._recall(references)
        names = set()
        for reference in references:
            if shown := self.shown(reference):
                if shown.epoch != self._epoch and shown.seen.type == GAME_OBJECT and shown.path:
                    names.add(leaf_of(shown.path))
            elif locator := locator_of(reference):
                names.add(locator.name)
        return names

    def shown(self, reference: Any) -> LiveId | None:
        """The reference as an id that was once shown, if it is one."""
        if isinstance(reference, LiveId):
            return reference
        if not (text := live_id(reference)):
            return None
        self._recall([text])
        return self._recalled[text]

    def unresolved(self, reference: Any) -> Any:
        """The reference, if it can be sent for a read before anything is looked up."""
        if shown := self.shown(reference):
            return shown if shown.epoch == self._epoch else None
        if text := live_id(reference):
            return None if is_substitute(text) else text
        locator = locator_of(reference)
        if locator:
            return locator.path if locator.from_root else None
        return reference if isinstance(reference, str) else None

    def resolve(self, call: Call) -> Call:
        """The call with its names and old ids replaced. Raises as `reference` does."""
        changed = {key: rewrite(call.args[key], self.reference) for key in _object_keys(call)}
        if target := _watched_object(call):
            condition = call.args["condition"] | {"target": rewrite(target, self.reference)}
            changed["condition"] = condition
        return structs.replace(call, args=call.args | changed) if changed else call

    def reference(self, given: Any) -> Any:
        """A handle for one object. Refuses a name that fits several, and raises Unsure."""
        if shown := self.shown(given):
            if shown.epoch == self._epoch:
                return shown
            return self._prove(shown, may_follow=shown is given)
        if (text := live_id(given)) and is_substitute(text):
            raise stale_id(text)
        locator = locator_of(given)
        return self._locate(given, locator) if locator else given

    def _recall(self, references: Iterable[Any]) -> None:
        texts = {
            live_id(reference) for reference in references if not isinstance(reference, LiveId)
        }
        unknown = [text for text in texts if text and text not in self._recalled]
        self._recalled |= dict.fromkeys(unknown) | self._ids.recall(unknown)

    def _locate(self, given: Any, locator: Locator) -> Any:
        matches = self.index.matching(locator)
        if len(matches) > 1:
            found = ((_label(entry), entry.path or entry.name) for entry in matches)
            raise ambiguous(locator.text, found)
        if not matches:
            self._fail_if_surely_missing(given, locator)
            return given
        match = matches[0]
        if isinstance(given, str) and match.path == locator.path and match.is_listed:
            return given  # Unity reads any name as a path from the root.
        if match.handle is None and match.path is None:
            raise Unsure
        return match.handle or match.path

    def _fail_if_surely_missing(self, given: Any, locator: Locator) -> None:
        """Text that matches no object may name an asset, so Unity has the last word on most."""
        near = [entry.path for entry in self.index.candidates(locator.name) if entry.path]
        names_object = "." not in locator.text and bool(self.strict or near)
        if names_object or isinstance(given, Locator):
            raise locator.not_found(near)

    def _prove(self, old: LiveId, *, may_follow: bool) -> str:
        """A current handle for an id from before a reload or a scene change.

        An object keeps its id's text only if it proves to be the same. A result that is passed on
        whole `may_follow` its object to a new number. Plain text may not, since the caller may
        have meant the object that has that number now.
        """
        key = (str(old), old.epoch)
        if key not in self._proved:
            global_id = old.seen.global_id if may_follow else None
            find = self._same_object if old.seen.type == GAME_OBJECT else self._same_component
            handle = find(old, global_id)
            if handle is None:
                raise stale_id(old, old.path)
            self._proved[key] = handle
        return self._proved[key]

    def _same_object(self, old: LiveId, global_id: str | None) -> str | None:
        for entry in self.index.candidates(leaf_of(old.path)) if old.path else ():
            is_same = entry.handle == old or (global_id and entry.global_id == global_id)
            if is_same and isinstance(entry.handle, str):
                return entry.handle
        was_renamed = global_id and self._component(("target", global_id), ("type", "Transform"))
        return global_id if was_renamed else None

    def _same_component(self, old: LiveId, global_id: str | None) -> str | None:
        if not old.seen.global_id:
            return None
        found = self._component(("target", old.seen.global_id))
        return found if global_id or found == old else None

    def _component(self, *arguments: tuple[str, str]) -> str | None:
        (answer,) = self._ask([("component get_properties", arguments)])
        if isinstance(answer, Failed):
            return None
        handle: str | None = answer["component"]["instanceId"]
        return handle


def _label(entry: NamedObject) -> str:
    return entry.handle if isinstance(entry.handle, str) else "one made by this batch"
