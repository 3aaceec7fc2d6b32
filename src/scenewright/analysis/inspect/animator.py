"""The parameters, states and transitions of an Animator's controller, for `inspect`."""

from collections.abc import Iterator
from typing import Any

from scenewright.analysis.inspect.explanations import (
    AnimatorGraph,
    AnimatorLayer,
    AnimatorState,
    AnimatorTransition,
)
from scenewright.project.model.assets import follow, main_object
from scenewright.project.model.graph import Object, Scene
from scenewright.project.usage import file_references as ln
from scenewright.unity.animator_numbers import MODE_NAMES, TYPE_NAMES
from scenewright.unity_yaml import fields as f

_CONDITIONS = {
    "IfNot": "not {}",
    "Greater": "{} > {}",
    "Less": "{} < {}",
    "Equals": "{} = {}",
    "NotEqual": "{} != {}",
}
_USERS = ("Animator", "AnimatorOverrideController")


def animator_of(holder: Object) -> AnimatorGraph | None:
    """The graph of a controller, or of the one that an Animator or an override controller uses."""
    found: Object | None = holder
    swaps: dict[f.FileRef, Any] = {}
    for _ in _USERS:
        if found and found.kind in _USERS:
            for entry in map(f.mapping, f.items(found.fields.get("m_Clips"))):
                if f.ref(entry.get("m_OverrideClip")).id:
                    swaps[f.ref(entry.get("m_OriginalClip"))] = entry["m_OverrideClip"]
            found = _controller(found)
    if found is None or found.kind != "AnimatorController":
        return None
    return _Controller(found, swaps).graph()


def _controller(user: Object) -> Object | None:
    target = follow(user.scene, f.ref(user.fields.get("m_Controller")))
    if target is None or isinstance(target, Object):
        return target
    return main_object(user.scene.view, target.path) if target.path else None


class _Controller:
    """Reads one controller. `swaps` are the clips that an override controller replaces."""

    def __init__(self, controller: Object, swaps: dict[f.FileRef, Any]) -> None:
        self._controller = controller
        self._swaps = swaps
        self._scene: Scene = controller.scene
        self._names: dict[Object, str] = {}

    def graph(self) -> AnimatorGraph:
        fields = self._controller.fields
        parameters = {}
        for parameter in map(f.mapping, f.items(fields.get("m_AnimatorParameters"))):
            kind = TYPE_NAMES.get(f.text(parameter.get("m_Type")), "unknown").lower()
            parameters[f.text(parameter.get("m_Name"))] = kind
        saved_layers = f.items(fields.get("m_AnimatorLayers"))
        layers = [self._layer(f.mapping(layer)) for layer in saved_layers]
        return AnimatorGraph(self._scene.path, parameters, layers)

    def _layer(self, layer: dict[str, Any]) -> AnimatorLayer:
        name = f.text(layer.get("m_Name"))
        top = self._get(layer.get("m_StateMachine"))
        if top is None:
            return AnimatorLayer(name, None, [], [])
        inside = list(self._walk(top, ""))
        states = [self._state(part) for part in inside if part.kind == "AnimatorState"]
        from_any_state = []
        for part in inside:
            from_any_state += self._transitions(part, "m_AnyStateTransitions")
        default = self._get(top.fields.get("m_DefaultState"))
        default_name = self._names.get(default) if default else None
        return AnimatorLayer(name, default_name, states, from_any_state)

    def _walk(self, machine: Object, prefix: str) -> Iterator[Object]:
        """A state machine, its states and those of the machines in it, each given its path."""
        self._names[machine] = prefix.rstrip("/") or "Entry"
        yield machine
        for state in self._listed(machine, "m_ChildStates", "m_State"):
            self._names[state] = prefix + f.text(state.peek("m_Name"))
            yield state
        for inner in self._listed(machine, "m_ChildStateMachines", "m_StateMachine"):
            if inner not in self._names:
                yield from self._walk(inner, f"{prefix}{f.text(inner.peek('m_Name'))}/")

    def _state(self, state: Object) -> AnimatorState:
        speed = f.real(state.fields.get("m_Speed"))
        return AnimatorState(
            self._names[state],
            state.handle,
            self._motion(state.fields.get("m_Motion"), ()),
            1.0 if speed is None else speed,
            [script.type for script in self._listed(state, "m_StateMachineBehaviours")],
            self._transitions(state, "m_Transitions"),
        )

    def _motion(self, written: Any, above: tuple[Object, ...]) -> str | None:
        target = f.ref(self._swaps.get(f.ref(written), written))
        tree = self._get(written)
        if tree is None or tree.kind != "BlendTree" or tree in above:
            name = ln.target_name(self._scene, target) or f"guid:{target.guid}"
            return name if target.id else None
        motions = []
        for child in f.items(tree.fields.get("m_Childs")):
            motions.append(self._motion(f.lookup(child, ("m_Motion",)), (*above, tree)) or "None")
        return f"blend by {f.text(tree.fields.get('m_BlendParameter'))} of [{', '.join(motions)}]"

    def _transitions(self, holder: Object, key: str) -> list[AnimatorTransition]:
        found = []
        for transition in self._listed(holder, key):
            fields = transition.fields
            to = self._get(fields.get("m_DstState")) or self._get(fields.get("m_DstStateMachine"))
            name = self._names.get(to, f.text(to.peek("m_Name"))) if to else "Exit"
            conditions = [_condition(saved) for saved in f.items(fields.get("m_Conditions"))]
            has_exit_time = fields.get("m_HasExitTime") == "1"
            exit_time = f.real(fields.get("m_ExitTime")) if has_exit_time else None
            found.append(AnimatorTransition(name, transition.handle, conditions, exit_time))
        return found

    def _listed(self, holder: Object, key: str, *inner: str) -> list[Object]:
        entries = f.items(holder.fields.get(key))
        return list(filter(None, (self._get(f.lookup(entry, inner)) for entry in entries)))

    def _get(self, written: Any) -> Object | None:
        target = f.ref(written)
        return None if target.guid else self._scene.get(target.id)


def _condition(saved: Any) -> str:
    condition = f.mapping(saved)
    mode = MODE_NAMES.get(f.text(condition.get("m_ConditionMode")), "If")
    form = _CONDITIONS.get(mode, "{}")
    threshold = f.text(condition.get("m_EventTreshold"))  # That is how Unity spells it.
    return form.format(f.text(condition.get("m_ConditionEvent")), threshold)
