"""Reads and changes the listeners of one UnityEvent in the files."""

from typing import Any

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Failed
from scenewright.core.events import CALLS, NEW_LISTENER, REFERENCES, Listener
from scenewright.files.editing.set_field import assign
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model import callbacks
from scenewright.files.model.assets import follow, identity
from scenewright.files.model.graph import Object
from scenewright.files.model.schema import Schema
from scenewright.files.text import fields as f
from scenewright.files.text.document import clone
from scenewright.files.text.fields import Keys

_TYPE_NAME = "m_TargetAssemblyTypeName"
_TYPE_NAME_SINCE = (2020, 1)


class SavedEvent:
    """An `EventField` in a file. On a prefab instance, its changes are overrides."""

    def __init__(self, transaction: Transaction, owner: Object, name: str) -> None:
        self._transaction, self._owner = transaction, owner
        self.owner = identity(owner)
        self.path, self.passes = callbacks.event_of(owner.type, callbacks.script_of(owner), name)
        self._list = f"{self.path}.{CALLS}"
        self._keys = f.split_path(self._list)
        fields = Schema(owner).current_fields()
        saved = f.lookup(fields, f.stored_keys(fields, self._keys))
        # A script's event is in the file only once Unity has saved it, or it has been set.
        is_declared = self.passes is not None and callbacks.script_of(owner) is not None
        if not isinstance(saved, list) and not is_declared:
            raise self._no_such_event()
        self._calls = f.items(saved)

    def method_names(self) -> list[str]:
        return [f.text(f.mapping(each).get("m_MethodName")) for each in self._calls]

    def listener(self, index: int) -> Listener:
        return {key: self._read(index, key, blank) for key, blank in NEW_LISTENER.items()}

    def append(self, listener: Listener) -> None:
        count = len(self._calls)
        values: dict[str, Any] = {f"{self._list}.Array.size": count + 1}
        for key, value in listener.items():
            if key != _TYPE_NAME or self._names_types():
                values[f"{self._list}.Array.data[{count}].{key}"] = value
        assign(self._transaction, self._owner, values)

    def remove(self, index: int) -> None:
        """Those that move up keep their stored form, even where their target is not on disk."""
        owner, later = self._owner, clone(self._calls[index + 1 :])
        assign(self._transaction, owner, {f"{self._list}.Array.size": len(self._calls) - 1})
        editor = self._transaction.edit(owner.scene)
        for _, written in f.references(later):
            target = f.ref(written)
            if not target.guid and (found := owner.scene.get(target.id)):
                written["fileID"] = str(editor.local_id(found))
        for at, call in enumerate(later, index):
            keys = (*self._keys, at)
            for inner, value in [(keys, call)] if owner.document else _leaves(call, keys):
                editor.set(owner, inner, value)

    def _names_types(self) -> bool:
        """Whether a new listener has the class of its target. It is shaped like the last one."""
        if self._calls:
            return _TYPE_NAME in self._calls[-1]
        return self._transaction.version >= _TYPE_NAME_SINCE

    def _read(self, index: int, path: str, blank: Any) -> Any:
        stored = f.lookup(self._calls[index], f.split_path(path))
        if path in REFERENCES:
            found = follow(self._owner.scene, f.ref(stored))
            return callbacks.handle_of(found) if found else None
        return f.text(stored) if isinstance(blank, str) else type(blank)(f.real(stored) or 0)

    def _no_such_event(self) -> Failed:
        owner, script = self._owner, callbacks.script_of(self._owner)
        names = [
            f.join_path(keys)
            for keys, value in f.walk(owner.fields)
            if "m_PersistentCalls" in f.mapping(value)
        ]
        for name in script.fields if script else ():
            if name not in names and callbacks.event_of("", script, name)[1] is not None:
                names.append(name)
        fix = f"{did_you_mean(self.path, names)}Its events are: {', '.join(names)}."
        if not names:
            kinds = ", ".join(each.type for each in getattr(owner, "components", ()))
            fix = f"Give the `component` that has it{': one of ' if kinds else ''}{kinds}."
        return Failed(f"{owner.type} has no UnityEvent {self.path!r}.", fix=fix, code="not_found")


def _leaves(value: Any, keys: Keys) -> list[tuple[Keys, Any]]:
    """The plain values and references inside a listener, which an instance lists one by one."""
    if not isinstance(value, dict) or f.is_ref(value):
        return [(keys, value)]
    return [leaf for key, inner in value.items() for leaf in _leaves(inner, (*keys, key))]
