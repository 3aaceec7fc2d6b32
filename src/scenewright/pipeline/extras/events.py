"""`event add_listener` and `event remove_listener` in an Editor."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from scenewright.core.catalog import spelling
from scenewright.core.errors import Failed, Refused
from scenewright.core.objects import live_id, names_asset, object_reference
from scenewright.pipeline.extras.many_steps import EditorAccess, many_steps
from scenewright.pipeline.extras.snippets import Ask, run_snippet
from scenewright.recipes import events
from scenewright.recipes.events import CALLS, NEW_LISTENER, REFERENCES, EventField, Receiver
from scenewright.recipes.overloads import Callback, Listener
from scenewright.recipes.ui import Identity
from scenewright.unity.listener_mode import ListenerMode

# An Editor reads an enum as its name.
_ENUMS = {
    "m_Mode": [mode.name.lower() for mode in ListenerMode],
    "m_CallState": ["off", "editorandruntime", "runtimeonly"],
}


def one_component(ask: Ask, target: Any, kind: str | None) -> Identity:
    """The identity of a component, or of an object's only one of a type."""
    if kind:  # Unlike `get_properties`, this refuses several and does not take the first.
        ask("component get_fields", {"target": target, "component": kind})
    typed = {"type": kind} if kind else {}
    found: Identity = ask("component get_properties", {"target": target} | typed)["component"]
    return found


class EditorEvent:
    """An `EventField` in an Editor. Before Pipeline 1.0, only plain values can be read or set."""

    def __init__(
        self, ask: Ask, owner: Identity, path: str, passes: tuple[str, ...] | None
    ) -> None:
        self._ask, self._handle = ask, object_reference(owner)
        self.owner, self.path, self.passes = owner, path, passes
        self._list = f"{path}.{CALLS}.Array"
        try:
            self._count = int(self._get(f"{self._list}.size"))
        except (Failed, Refused) as error:
            message = f"{owner['type']} has no UnityEvent {path!r}. {error.message}"
            raise Failed(message, fix="`inspect` lists its fields.", code="not_found") from None

    def method_names(self) -> list[str]:
        return [self._get(self._field(at, "m_MethodName")) for at in range(self._count)]

    def listener(self, index: int) -> Listener:
        values = {key: self._get(self._field(index, key)) for key in NEW_LISTENER}
        for key in REFERENCES:
            values[key] = values[key] and object_reference(values[key])
        for key, names in _ENUMS.items():
            if isinstance(values[key], str):
                values[key] = names.index(spelling(values[key]))
        return values

    def append(self, listener: Listener) -> None:
        if self.owner.get("assetPath") and any(live_id(listener[key]) for key in REFERENCES):
            message = f"{self.owner['assetPath']} cannot point at an object of a scene."
            raise Refused(message, fix="Add the listener on an instance.", code="wrong_scene")
        self._resize(self._count + 1)
        try:
            self._write({self._count: listener})
            if self._get(self._field(self._count, "m_Target")) is None:
                raise Failed(
                    "Unity did not keep the target.", fix="See `console`.", code="not_applied"
                )
        except (Failed, Refused):
            self._resize(self._count)  # The new item is a copy of the last, and would run twice.
            raise

    def remove(self, index: int) -> None:
        self._write({at - 1: self.listener(at) for at in range(index + 1, self._count)})
        self._resize(self._count - 1)

    def _field(self, index: int, key: str) -> str:
        return f"{self._list}.data[{index}].{key}"

    def _get(self, field: str) -> Any:
        return self._ask("component get_fields", {"target": self._handle, "field": field})["value"]

    def _resize(self, count: int) -> None:
        self._set(f"{self._list}.size", count)

    def _set(self, field: str, value: Any) -> None:
        change = {"target": self._handle, "field": field, "value": value}
        self.owner = self._ask("component set_field", change)

    def _write(self, listeners: dict[int, Listener]) -> None:
        values = {
            self._field(index, key): _keyed(value) if key in REFERENCES else value
            for index, listener in listeners.items()
            for key, value in listener.items()
        }
        if self.owner.get("assetPath"):  # `set_properties` takes only components.
            for field, value in values.items():
                self._set(field, value)
        elif values:
            self._ask("component set_properties", {"target": self._handle, "properties": values})


def _keyed(handle: Any) -> Any:
    return {"instanceId": handle} if live_id(handle) else handle


class EditorEvents:
    """The `EventBackend` of an Editor. Methods come from the source, or else from reflection."""

    def __init__(self, access: EditorAccess) -> None:
        self._ask, self._facts, self._resolve = access

    def event(self, target: Any, component: str | None, name: str) -> EventField:
        if names_asset(target) and component is None:
            asset = self._facts.asset_receivers(target, None)[0]
            path = target["path"] if isinstance(target, dict) else target
            owner = {"assetPath": path, "type": asset.type}
        else:
            owner = one_component(self._ask, target, component)
        return EditorEvent(self._ask, owner, *self._facts.event(owner["type"], name))

    def receivers(self, given: Any, kind: str | None) -> list[Receiver]:
        given = object_reference(given)
        if names_asset(given):
            return self._facts.asset_receivers(given, kind)
        given = self._resolve(given)
        if kind not in (None, "GameObject"):
            return [self._receiver(one_component(self._ask, given, kind))]
        node = self._node(given)
        if node is None:
            component = one_component(self._ask, given, None)
            if kind:
                return self.receivers(component["hierarchyPath"], kind)
            return [self._receiver(component)]
        found = [self._facts.receiver(node["instanceId"], "GameObject")]
        for listed in () if kind else filter(None, node["components"]):
            asked = {"target": node["instanceId"], "type": listed}
            with suppress(Failed, Refused):  # A missing script has no type to ask for.
                component = self._ask("component get_properties", asked)["component"]
                found.append(self._receiver(component))
        return found

    def with_all_methods(self, receiver: Receiver) -> Receiver:
        if receiver.is_complete:
            return receiver
        try:
            listed = run_snippet(self._ask, "list_methods", (receiver.type,))
        except (Failed, Refused):  # This Editor runs no C#, so the source is all there is.
            return receiver
        rows = (line.split("|") for line in str(listed).splitlines() if "|" in line)
        callbacks = [Callback(name, tuple(types), declared) for name, declared, *types in rows]
        return receiver._replace(callbacks=callbacks, is_complete=True) if callbacks else receiver

    def _receiver(self, component: Identity) -> Receiver:
        return self._facts.receiver(object_reference(component), component["type"])

    def _node(self, given: Any) -> dict[str, Any] | None:
        """A GameObject as the hierarchy lists it, with its components. None for a component."""
        id = live_id(given)
        path = None if id else one_component(self._ask, given, "Transform")["hierarchyPath"]
        for scene in self._ask("scene list_open", {}):
            named = {"path": scene["path"]} if scene["path"] else {}
            roots = self._ask("scene get_hierarchy", named)["roots"] if scene["isLoaded"] else []
            for node in _walk(roots):
                if str(node["instanceId"]) == id or node["hierarchyPath"] == path:
                    return node
        return None


def _walk(nodes: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    pending = list(nodes)
    while pending:
        node = pending.pop()
        yield node
        pending += node.get("children") or ()


COMMANDS = (
    many_steps("event add_listener", events.add_listener, EditorEvents),
    many_steps("event remove_listener", events.remove_listener, EditorEvents),
)
