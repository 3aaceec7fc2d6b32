"""Points listeners and animation events at the new name of a method."""

from collections.abc import Iterator
from typing import NamedTuple

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused, bad_argument
from scenewright.files.editing.changes import ValueEdit
from scenewright.files.refactor.plan import RenamePlan
from scenewright.project.code.listeners import SavedListener, listeners
from scenewright.project.code.method_uses import (
    EventUse,
    event_uses,
    receives,
    target_type,
)
from scenewright.project.code.unread_scripts import unread_dependents, unread_parts
from scenewright.project.model.graph import Object
from scenewright.project.types.csharp_types import ScriptType
from scenewright.project.usage.names import Name, Named
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, parse_meta
from scenewright.unity_yaml.fields import Keys


class _ListenerRename(NamedTuple):
    """The name that a listener must have afterwards; None if it has no target that could tell."""

    listener: SavedListener
    method: str | None


def rename_method(plan: RenamePlan, given: ScriptType, old: str, new: str) -> None:
    plan.scope.require_read(unread_parts(plan.transaction.scripts, given, [old, new]))
    if not given.methods(new) and given.methods(f"set_{new}"):
        old = f"set_{old.removeprefix('set_')}"
        new = f"set_{new}"
    owner = given.declaring(new)
    if owner is None:
        hint = did_you_mean(new, (method.name for method in given.methods()))
        fix = f"{hint}Rename the method in {given.path} first."
        raise bad_argument(f"{given.name} has no method {new}.", fix)
    rename = _MethodRename(plan, owner, old, new)
    overrides = rename.plan_listeners()
    rename.plan_events()
    if given.methods(old) and not (plan.places or overrides):
        message = f"{given.name} still has a method {old}, so what calls it is not broken."
        raise bad_argument(message, f"Rename it in {given.path} first.")
    if not given.methods(old):
        for use in plan.transaction.usage.users(Name(Named.METHOD, old)).found:
            plan.leave(use.place, f"the code calls {old} by a string; change it if it means {new}")
    plan.apply()
    rename.override(overrides)


class _MethodRename:
    def __init__(self, plan: RenamePlan, owner: ScriptType, old: str, new: str) -> None:
        self._plan = plan
        self._owner = owner
        self._old = old
        self._new = new
        self._view = plan.transaction
        self._scope = plan.scope

    def plan_listeners(self) -> list[_ListenerRename]:
        """Plan the names that can be changed where they stand. The rest need an override.

        An instance often takes the name from its prefab and overrides only the target.
        """
        by_source: dict[tuple[Document, Keys] | None, list[_ListenerRename]] = {}
        for listener in self._listeners():
            rename = _ListenerRename(listener, self._wanted(listener))
            by_source.setdefault(_source(listener, self._old), []).append(rename)
        overrides = []
        for source, renames in by_source.items():
            inherited = self._plan_source(*source, renames) if source else self._old
            if any(rename.method not in (None, inherited) for rename in renames):
                overrides += [rename for rename in renames if rename.method]
        return overrides

    def _plan_source(self, document: Document, keys: Keys, renames: list[_ListenerRename]) -> str:
        """Change a name where it is written, if its own listeners want that. Returns the name."""
        own = [rename for rename in renames if rename.listener.holder.scene.path == document.path]
        if not own or document.path not in self._scope:
            return self._old
        wanted = {rename.method for rename in own if rename.method}
        if not wanted:
            wanted = {rename.method for rename in renames if rename.method}
        if wanted != {self._new}:
            return self._old
        self._plan.edit(document, ValueEdit(keys, self._new))
        self._plan.places.append(own[0].listener.place)
        return self._new

    def _listeners(self) -> Iterator[SavedListener]:
        holding = self._scope.holding(self._old)
        if holding:
            self._scope.require_read(unread_dependents(self._scope.usage, self._owner))
        paths = sorted({*holding, *self._scope.usage.instances_of(holding)})
        for scene in self._scope.scenes(paths):
            yield from (found for found in listeners(scene) if found.method == self._old)

    def _wanted(self, listener: SavedListener) -> str | None:
        found = target_type(listener)
        if found is None:
            return self._old if listener.has_target else None
        if not found.is_a(self._owner) or self._can_call(listener, found, self._old):
            return self._old
        if self._can_call(listener, found, self._new):
            return self._new
        self._plan.leave(listener.place, f"its arguments do not fit {self._new}")
        return self._old

    def _can_call(self, listener: SavedListener, owner: ScriptType, name: str) -> bool:
        call = listener.call
        return any(call.fits(self._view.scripts, owner, method) for method in owner.methods(name))

    def override(self, renames: list[_ListenerRename]) -> None:
        """Give each listener its name where it inherits another. Prefabs go before their users."""
        nesting = self._scope.usage.nesting
        renames.sort(
            key=lambda rename: len(nesting.sources_of([rename.listener.holder.scene.path]))
        )
        for former, method in renames:
            scene = self._view.scene(former.holder.scene.path)
            listener = SavedListener(scene.objects[former.holder.id], former.keys)
            if listener.method == method or (scene.path not in self._scope and method == self._new):
                continue
            if scene.path not in self._scope:
                message = f"{former.place.where} would inherit {self._new}, but calls a namesake."
                raise bad_argument(message, "Give a `path` that also covers that file.")
            self._plan.places.append(listener.place)
            self._view.edit(scene).set(listener.holder, listener.method_keys, method)

    def plan_events(self) -> None:
        def is_renamed(found: ScriptType) -> bool:
            return receives(found, self._new) and not receives(found, self._old)

        if not is_renamed(self._owner):
            return
        load = self._scope.scene_if_needed
        for use in event_uses(self._scope.usage, self._owner, self._old, load, is_renamed):
            verdict = use.is_meant if use.clip.path in self._scope else "no"
            if verdict == "unknown":
                reason = f"no saved object with a {self._owner.name} plays this clip"
                self._plan.leave(use.places[0], reason)
            elif verdict == "yes":
                self._rename_events(use)

    def _rename_events(self, use: EventUse) -> None:
        path = use.clip.path
        plan = self._plan
        if use.others:
            other = use.others[0]
            raise Refused(
                f"Nothing was changed. {other.scene.path}:{other.path} also plays {path}, and "
                f"another class receives its event {self._old} there.",
                fix="Rename that class's method too, or give that object a copy of the clip.",
                code="in_use",
            )
        plan.places += use.places
        if use.clip.id:
            document = self._scope.scene(path).file.documents[use.clip.id]
            plan.edit(document, *self._event_edits(document.fields))
        else:
            for edit in self._event_edits(parse_meta(path, self._view.read(path) or b"")):
                plan.edit_meta(path, edit)

    def _event_edits(self, values: object) -> Iterator[ValueEdit]:
        for keys, value in f.walk(values):
            if keys[-1:] == ("functionName",) and value == self._old:
                yield ValueEdit(keys, self._new)


def _source(listener: SavedListener, method: str) -> tuple[Document, Keys] | None:
    """Where a listener's method is written: in an override, or in the object's own document."""
    holder: Object | None = listener.holder
    path = f.join_path(listener.method_keys)
    while holder and holder.instance:
        if path in holder.overrides:
            keys = holder.instance.keys_of(holder.overrides[path])
            return holder.instance.document, (*keys, "value")
        holder = holder.source
    if holder is None or holder.document is None:
        return None
    keys = f.stored_keys(holder.fields, listener.method_keys)
    return (holder.document, keys) if f.lookup(holder.fields, keys) == method else None
