"""An animator controller's parameters, layers, states and transitions, as its file holds them."""

from collections.abc import Collection
from typing import Any

from scenewright.core.errors import Failed, Refused
from scenewright.core.text import some
from scenewright.files.editing.file_editor import needs_editor
from scenewright.files.editing.hierarchy import common_fields
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.graph import Object
from scenewright.project.model.prefabs import adopt
from scenewright.project.types.builtin import defaults, layouts
from scenewright.recipes.animation import layer_index
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml import scan
from scenewright.unity_yaml.document import clone
from scenewright.unity_yaml.fields import FileRef

_OWN_TRANSITIONS = {"anystate": "m_AnyStateTransitions", "entry": "m_EntryTransitions"}
_OWNED = ("m_Transitions", "m_StateMachineBehaviours", "m_Motion", "m_Childs")
_STATE_PARAMETERS = ("Speed", "Mirror", "CycleOffset", "Time")
_BLENDS_BY_TWO = ("1", "2", "3")
_DIRECT_BLEND = "4"
_HIDDEN = {"m_ObjectHideFlags": "1"}


class Controller:
    """One `.controller` asset, to read and to change."""

    def __init__(self, transaction: Transaction, given: Any) -> None:
        asset = transaction.targets.asset(given)
        if asset.type != "AnimatorController" or asset.path is None:
            message = f"{asset.path} is a {asset.type}, not an AnimatorController."
            raise Refused(message, fix="Give a .controller file's path.", code="wrong_type")
        self._transaction, self.asset = transaction, asset
        self.main = transaction.targets.object(asset.path)

    @property
    def parameters(self) -> dict[str, dict[str, Any]]:
        listed = map(f.mapping, f.items(self.main.fields.get("m_AnimatorParameters")))
        return {f.text(entry.get("m_Name")): entry for entry in listed}

    @property
    def layers(self) -> list[dict[str, Any]]:
        return [f.mapping(layer) for layer in f.items(self.main.fields.get("m_AnimatorLayers"))]

    def follow(self, reference: Any) -> Object | None:
        return self.main.scene.get(f.ref(reference).id)

    def listed(self, owner: Object, key: str) -> list[Object]:
        """The objects in a list of references, such as a state's transitions."""
        return [found for found in map(self.follow, f.items(owner.fields.get(key))) if found]

    def states(self, machine: Object) -> list[Object]:
        entries = map(f.mapping, f.items(machine.fields.get("m_ChildStates")))
        return [state for entry in entries if (state := self.follow(entry.get("m_State")))]

    def nested_states(self, machine: Object) -> dict[str, Object]:
        """The states of a machine and of those in it, by paths such as `Attacks/Slash`."""
        found: dict[str, Object] = {}
        pending, seen = [("", machine)], {machine}
        for prefix, holder in pending:
            for state in self.states(holder):
                found.setdefault(prefix + f.text(state.peek("m_Name")), state)
            for entry in f.items(holder.fields.get("m_ChildStateMachines")):
                inner = self.follow(f.mapping(entry).get("m_StateMachine"))
                if inner and inner not in seen:
                    seen.add(inner)
                    pending.append((f"{prefix}{f.text(inner.peek('m_Name'))}/", inner))
        return found

    def layer_index(self, given: Any) -> int:
        """A layer by its index or its name; by default the first."""
        names = [f.text(layer.get("m_Name")) for layer in self.layers]
        return layer_index(self.asset.path, names, given)

    def machine(self, index: int) -> Object:
        machine = self.follow(self.layers[index].get("m_StateMachine"))
        if machine is None or f.integer(self.layers[index].get("m_SyncedLayerIndex"), -1) >= 0:
            raise needs_editor(f"Layer {index} of {self.asset.path} has no states of its own.")
        return machine

    def state(self, machine: Object, name: str) -> Object:
        states = {f.text(state.peek("m_Name")): state for state in reversed(self.states(machine))}
        if name not in states:
            fix = f"The layer has: {some(sorted(states))}." if states else "Add it first."
            raise Failed(f"{self.asset.path} has no state {name!r}.", fix=fix, code="not_found")
        return states[name]

    def source(self, machine: Object, name: str) -> tuple[Object, str]:
        """What lists the transitions from a state, from AnyState or from Entry, and its key."""
        if key := _OWN_TRANSITIONS.get(name.lower()):
            return machine, key
        return self.state(machine, name), "m_Transitions"

    def entry(self, structure: str, **values: Any) -> dict[str, Any]:
        """A new item for one of the lists, such as a parameter."""
        layout = layouts(self._transaction.version).structure(structure)
        assert layout
        fields: dict[str, Any] = clone(layout.fields) | values
        if "m_Controller" in fields:
            fields["m_Controller"] = FileRef(self.main.id).written()
        return fields

    def add(self, kind: str, **values: Any) -> Any:
        """Add an object that the Project window does not show. Returns a reference to it."""
        editor = self._transaction.edit(self.main.scene)
        class_id, fields = defaults(kind, editor.version, common_fields() | _HIDDEN)
        document = editor.add_document(class_id, editor.new_ids(1)[0], kind, fields | values)
        return FileRef(adopt(editor.scene, Object, document).id).written()

    def set(self, owner: Object, key: str, value: Any) -> None:
        self._transaction.edit(owner.scene).set(owner, (key,), value)

    def append(self, owner: Object, key: str, item: Any) -> None:
        self.set(owner, key, [*clone(f.items(owner.fields.get(key))), item])

    def add_layer(self, name: str, **values: Any) -> None:
        machine = self.add("AnimatorStateMachine", m_Name=name)
        layer = self.entry("AnimatorControllerLayer", m_Name=name, m_StateMachine=machine, **values)
        self.append(self.main, "m_AnimatorLayers", layer)

    def parameter_users(self, name: str) -> list[str]:
        users = []
        naming = {part for part in self.main.scene.objects.values() if name in _parameters_of(part)}
        for part in self._reached([self.main]) if naming else ():
            if part in naming:
                end = self.follow(part.fields.get("m_DstState")) or part
                label = "a transition to" if "m_Conditions" in part.fields else f"the {part.kind}"
                users.append(f"{label} {f.text(end.peek('m_Name')) or 'Exit'}")
        return users

    def _reached(self, starts: list[Object], keys: tuple[str, ...] = ()) -> list[Object]:
        """These objects and all that they lead to, through these keys or through any."""
        found = dict.fromkeys(starts)
        pending = list(starts)
        while pending:
            for path, id in scan.local_references(pending.pop().fields):
                part = self.main.scene.get(id)
                if part and part not in found and (not keys or path[0] in keys):
                    found[part] = None
                    pending.append(part)
        return list(found)

    def remove(self, parts: list[Object]) -> None:
        """Remove states or transitions from every list, along with all that only they hold."""
        owned = self._reached(parts, _OWNED)
        ids = {part.id for part in parts}
        editor = self._transaction.edit(self.main.scene)
        for holder in self._holders(ids):
            for keys, listed in list(f.walk(holder.fields)):
                kept = [item for item in f.items(listed) if _listed_id(item) not in ids]
                if len(kept) < len(f.items(listed)):
                    editor.set(holder, keys, clone(kept))
            if f.ref(holder.fields.get("m_DefaultState")).id in ids:
                states = self.states(holder)
                self.set(holder, "m_DefaultState", FileRef(states[0].id if states else 0).written())
        in_use = set(self._reached([self.main])) if len(owned) > len(ids) else set()
        for part in owned:
            if part.id in ids or part not in in_use:
                editor.remove(part)

    def transitions_to(self, state: Object) -> list[Object]:
        parts = self._holders({state.id})
        return [part for part in parts if self.follow(part.fields.get("m_DstState")) is state]

    def _holders(self, ids: Collection[int]) -> list[Object]:
        """The objects that point at these."""
        scene = self.main.scene
        found = self._transaction.editor_for(scene).references.to(ids)
        return [scene.objects[id] for id in dict.fromkeys(document.id for document, _, _ in found)]


def _listed_id(item: Any) -> int:
    """What an item of one of a controller's lists stands for."""
    target = f.ref(f.mapping(item).get("m_State", item))
    return 0 if target.guid else target.id


def _parameters_of(part: Object) -> list[Any]:
    """The parameters that a transition, a state or a blend tree reads."""
    values = part.fields
    names = [
        f.mapping(test).get("m_ConditionEvent") for test in f.items(values.get("m_Conditions"))
    ]
    for use in _STATE_PARAMETERS:
        if values.get(f"m_{use}ParameterActive") == "1":
            names.append(values.get(f"m_{use}Parameter"))
    if values.get("m_BlendType") == _DIRECT_BLEND:
        return [
            f.mapping(child).get("m_DirectBlendParameter")
            for child in f.items(values.get("m_Childs"))
        ]
    if values.get("m_BlendType") in _BLENDS_BY_TWO:
        names.append(values.get("m_BlendParameterY"))
    return [*names, values.get("m_BlendParameter")]
