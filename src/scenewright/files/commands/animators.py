"""Building and reading animator controllers."""

from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Parameter, did_you_mean
from scenewright.core.errors import Failed, Refused, bad_argument
from scenewright.core.operation import Target
from scenewright.files.commands import create_assets
from scenewright.files.commands.registry import Replace, command
from scenewright.files.editing.animators import Controller
from scenewright.files.editing.file_editor import require_modern_project
from scenewright.files.editing.scalars import checked_text, stored_scalar
from scenewright.files.editing.set_reference import reference_to
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import Asset, follow, identity
from scenewright.project.model.graph import Object
from scenewright.project.model.saved_forms import float_text
from scenewright.recipes.animation import Layer
from scenewright.unity.animator_numbers import (
    CONDITION_MODES,
    MODE_NAMES,
    PARAMETER_TYPES,
    TYPE_NAMES,
)
from scenewright.unity.values import FieldType
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.parser import Flow

_MODES_BY_TYPE = {
    "Float": ("Greater", "Less"),
    "Int": ("Greater", "Less", "Equals", "NotEqual"),
    "Bool": ("If", "IfNot"),
    "Trigger": ("If", "IfNot"),
}
_CONDITION = (
    Parameter("parameter", required=True),
    Parameter("mode", required=True, values=tuple(CONDITION_MODES)),
    Parameter("threshold", "number"),
)


@command("animation.animator create_controller")
def create_controller(
    transaction: Transaction,
    path: Annotated[str, "The new .controller file."],
    confirm: Replace = False,
) -> Any:
    """Make an animator controller with a base layer.

    Notes:
        From Unity 6000.5 on, it is still written in the form of 6000.3.
    """
    return create_assets.create(transaction, path, "AnimatorController", confirm=confirm)


@command("animation.animator add_parameter")
def add_parameter(
    transaction: Transaction,
    controller: Target,
    name: Annotated[str, "The parameter's name."],
    type: Annotated[Literal["Float", "Int", "Bool", "Trigger"], "The kind of value that it holds."],
    default_value: Annotated[Any, "What it starts as. A Trigger has none."] = None,
) -> Any:
    """Give a controller a parameter."""
    asset = _to_edit(transaction, controller)
    _require_new("parameter", name, list(asset.parameters))
    values = {"m_Name": checked_text(name), "m_Type": PARAMETER_TYPES[type]}
    if default_value is not None and type != "Trigger":
        values[f"m_Default{type}"] = _default_text(type, default_value)
    entry = asset.entry("AnimatorControllerParameter", **values)
    asset.append(asset.main, "m_AnimatorParameters", entry)
    return identity(asset.asset) | {"parameter": _parameter(entry)}


def _default_text(type: str, given: Any) -> str:
    kind = {"Bool": "Boolean", "Int": "Integer"}.get(type, type)
    if kind == "Trigger":
        raise Refused("A Trigger has no default.", fix="Leave it out.", code="wrong_type")
    return stored_scalar(FieldType("The default", kind), given, "", type.lower())


@command("animation.animator add_layer")
def add_layer(
    transaction: Transaction,
    controller: Target,
    name: Annotated[str, "The layer's name."],
    weight: Annotated[float, "From 0 to 1."] = 1,
    blending_mode: Annotated[
        Literal["Override", "Additive"],
        "Whether it replaces the layers before it, or adds to them.",
    ] = "Override",
) -> Any:
    """Give a controller a layer.

    Notes:
        On the files, a second layer of one name is refused.
    """
    asset = _to_edit(transaction, controller)
    names = [f.text(layer.get("m_Name")) for layer in asset.layers]
    _require_new("layer", name, names)
    mode = "1" if blending_mode == "Additive" else "0"
    asset.add_layer(checked_text(name), m_BlendingMode=mode, m_DefaultWeight=float_text(weight))
    return identity(asset.asset) | {"layer": {"name": name, "index": len(names), "weight": weight}}


@command("animation.animator add_state")
def add_state(
    transaction: Transaction,
    controller: Target,
    name: Annotated[str, "The state's name."],
    layer: Layer = None,
    motion: Annotated[Target, "An animation clip or a blend tree."] = None,
    is_default: Annotated[bool, "The layer starts in this state."] = False,
    position: Annotated[list[float] | None, "[x, y] in the Animator window."] = None,
) -> Any:
    """Give a layer a state. The first one is its default.

    Notes:
        On the files, a second state of one name is refused.
    """
    asset = _to_edit(transaction, controller)
    index = asset.layer_index(layer)
    machine = asset.machine(index)
    names = [f.text(state.peek("m_Name")) for state in asset.states(machine)]
    _require_new("state", name, names)
    if set(name) & set("./"):
        raise bad_argument(f"Unity allows no . or / in a state's name: {name!r}.", "Leave it out.")
    if position and len(position) < 2:
        raise bad_argument("'position' needs 2 numbers.", "Give [x, y].")
    x, y, *_ = position or (200 + 35 * len(names), 65 * len(names))
    place = Flow(x=float_text(x), y=float_text(y), z="0")
    clip = _motion(transaction, asset, motion)
    state = asset.add("AnimatorState", m_Name=checked_text(name), m_Motion=clip)
    child = {"serializedVersion": "1", "m_State": state, "m_Position": place}
    asset.append(machine, "m_ChildStates", child)
    is_default = is_default or not asset.follow(machine.fields.get("m_DefaultState"))
    if is_default:
        asset.set(machine, "m_DefaultState", Flow(state))
    shown = {"name": name, "layer": index, "hasMotion": bool(motion), "isDefault": is_default}
    return identity(asset.asset) | {"state": shown}


def _motion(transaction: Transaction, asset: Controller, given: Any) -> Any:
    if not given:
        return FileRef().written()
    target = transaction.targets.find(given)
    wanted = "BlendTree" if target.type == "BlendTree" else "AnimationClip"
    return reference_to(transaction, asset.main, given, FileRef().written(), wanted)


@command("animation.animator add_transition")
def add_transition(
    transaction: Transaction,
    controller: Target,
    from_state: Annotated[str, "A state, AnyState or Entry."],
    to_state: Annotated[str, "A state or Exit."],
    layer: Layer = None,
    conditions: Annotated[list[dict[str, Any]] | None, "{parameter, mode, threshold}."] = None,
    has_exit_time: Annotated[bool, "Wait for `exit-time`."] = False,
    exit_time: Annotated[float, "A share of the clip: 1 is its end."] = 0,
    duration: Annotated[float, "How long the blend takes."] = 0.25,
    has_fixed_duration: Annotated[bool, "The duration is in seconds, not a share."] = True,
) -> Any:
    """Link two states of a layer.

    Notes:
        The modes are `If` and `IfNot` for a Bool or a Trigger, `Greater` and `Less` for numbers,
        and also `Equals` and `NotEqual` for an Int. A transition with neither a condition nor an
        exit time would never fire, so it gets an exit time of 0.75.
    """
    asset = _to_edit(transaction, controller)
    machine = asset.machine(asset.layer_index(layer))
    if duration < 0 or (has_exit_time and not 0 <= exit_time <= 1):
        raise bad_argument("The timing is out of range.", "Give exit-time 0 to 1, duration 0 up.")
    source, key = asset.source(machine, from_state)
    values: dict[str, Any] = {"m_Conditions": [_condition(asset, c) for c in conditions or ()]}
    if to_state.lower() != "exit":
        values["m_DstState"] = FileRef(asset.state(machine, to_state).id).written()
    elif source is machine:
        raise bad_argument(f"{from_state} cannot lead to Exit.", "Start from a state.")
    else:
        values["m_IsExit"] = "1"
    if key == "m_EntryTransitions":
        transition = asset.add("AnimatorTransition", **values)
    else:
        values |= {"m_TransitionDuration": float_text(duration)}
        values |= {"m_ExitTime": float_text(exit_time), "m_HasExitTime": str(int(has_exit_time))}
        values |= {"m_HasFixedDuration": str(int(has_fixed_duration))}
        transition = asset.add("AnimatorStateTransition", **values)
    asset.append(source, key, transition)
    shown = {"from": from_state, "to": to_state, "conditionCount": len(conditions or ())}
    return identity(asset.asset) | {"transition": shown}


def _condition(asset: Controller, given: dict[str, Any]) -> dict[str, Any]:
    args = bind(Command("condition", parameters=_CONDITION), given)
    name, mode = args["parameter"], args["mode"]
    if name not in asset.parameters:
        fix = f"{did_you_mean(name, asset.parameters)}`animation.animator add_parameter` adds one."
        raise Failed(f"{asset.asset.path} has no parameter {name!r}.", fix=fix, code="not_found")
    type = _parameter(asset.parameters[name])["type"]
    if mode not in _MODES_BY_TYPE[type]:
        message = f"{name} is a {type} parameter, which cannot be tested with {mode}."
        raise bad_argument(message, f"Use {' or '.join(_MODES_BY_TYPE[type])}.")
    return asset.entry(
        "AnimatorCondition",
        m_ConditionMode=CONDITION_MODES[mode],
        m_ConditionEvent=checked_text(name),
        m_EventTreshold=float_text(args.get("threshold", 0)),
    )


@command("animation.animator get_controller")
def get_controller(transaction: Transaction, controller: Target) -> Any:
    """Describe a controller's parameters, layers, states and transitions."""
    asset = Controller(transaction, controller)
    return {
        "assetPath": asset.asset.path,
        "parameters": [_parameter(entry) for entry in asset.parameters.values()],
        "layers": [_layer(asset, index) for index in range(len(asset.layers))],
    }


def _parameter(entry: dict[str, Any]) -> dict[str, Any]:
    type = TYPE_NAMES.get(f.text(entry.get("m_Type")), "Float")
    number = f.real(entry.get(f"m_Default{type}")) or 0.0
    default = {"Float": number, "Int": int(number), "Bool": bool(number)}.get(type)
    return {"name": f.text(entry.get("m_Name")), "type": type, "defaultValue": default}


def _layer(asset: Controller, index: int) -> dict[str, Any]:
    machine = asset.follow(asset.layers[index].get("m_StateMachine"))
    states = asset.states(machine) if machine else []
    default = asset.follow(machine.fields.get("m_DefaultState")) if machine else None
    sources = [(_name(state), asset.listed(state, "m_Transitions")) for state in states]
    if machine:
        sources.append(("AnyState", asset.listed(machine, "m_AnyStateTransitions")))
    transitions = []
    for source, outgoing in sources:
        transitions += [_transition(asset, source, transition) for transition in outgoing]
    return {
        "name": f.text(asset.layers[index].get("m_Name")),
        "index": index,
        "defaultState": _name(default),
        "states": [
            {
                "name": _name(state),
                "motion": _name(follow(state.scene, f.ref(state.fields.get("m_Motion")))),
                "isDefault": state is default,
            }
            for state in states
        ],
        "transitions": transitions,
    }


def _transition(asset: Controller, source: str | None, transition: Object) -> dict[str, Any]:
    values = transition.fields
    destination = _name(asset.follow(values.get("m_DstState")))
    return {
        "from": source,
        "to": "Exit" if values.get("m_IsExit") == "1" else destination,
        "conditions": [
            {
                "parameter": f.text(condition.get("m_ConditionEvent")),
                "mode": MODE_NAMES.get(f.text(condition.get("m_ConditionMode"))),
                "threshold": f.real(condition.get("m_EventTreshold")),
            }
            for condition in map(f.mapping, f.items(values.get("m_Conditions")))
        ],
        "hasExitTime": values.get("m_HasExitTime") == "1",
        "duration": f.real(values.get("m_TransitionDuration")),
    }


def _name(thing: Object | Asset | None) -> str | None:
    if isinstance(thing, Asset):
        return thing.name or PurePosixPath(thing.path or thing.ref.guid).stem
    return f.text(thing.peek("m_Name")) if thing else None


def _to_edit(transaction: Transaction, given: Any) -> Controller:
    require_modern_project(transaction.version)
    return Controller(transaction, given)


def _require_new(what: str, name: str, taken: list[str]) -> None:
    if not name.strip():
        raise bad_argument(f"The {what} has no name.", "Give one.")
    if name in taken:
        message = f"There is a {what} named {name!r} already."
        raise Failed(message, fix="Choose another name.", code="already_exists")
