"""Animator controllers, which are kept only in memory."""

from copy import deepcopy

from .. import references
from ..basics import Invalid
from ..catalog import command
from ..references import identity

DEFAULTS = {"Float": 0.0, "Int": 0, "Bool": False, "Trigger": None}
SPECIAL_STATES = ("AnyState", "Entry", "Exit")


class Controllers(dict):
    """What `get_controller` tells of each, by path."""


def _declare(name, flat, effect, parameters):
    parameters += " dry-run:bool"
    return command(f"animation.animator {name}", flat, effect, parameters, batch="loose")


def _open(editor, controller, dry_run=False):
    asset = references.resolve(editor, controller)
    if asset.path not in editor.own(Controllers):
        raise Invalid(f"Reference '{controller}' is not an AnimatorController.")
    described = editor.own(Controllers)[asset.path]
    return identity(editor, asset), deepcopy(described) if dry_run else described


def _new_layer(name, index):
    return {"name": name, "index": index, "defaultState": None, "states": [], "transitions": []}


def _layer(described, given):
    found = [each for each in described["layers"] if (given or 0) in (each["index"], each["name"])]
    if not found:
        raise Invalid(f"No layer named '{given}' on the controller.")
    return found[0]


@_declare("create_controller", "create_animator_controller", "destructive", "path! confirm:bool")
def create_controller(editor, path, confirm, dry_run):
    """Make an animator controller with one base layer."""
    path = editor.assets.confine(path)
    if editor.assets.at(path) and not confirm:
        raise Invalid(f"An asset already exists at '{path}'. Pass confirm=true to overwrite it.")
    if dry_run:
        return {"assetPath": path, "type": "AnimatorController"}
    asset = editor.assets.replace(path, "")
    asset.type, asset.file_id, asset.loaded = "AnimatorController", 9100000, True
    layers = [_new_layer("Base Layer", 0)]
    editor.own(Controllers)[path] = {"assetPath": path, "parameters": [], "layers": layers}
    return identity(editor, asset)


@_declare(
    "add_parameter",
    "add_animator_parameter",
    "additive",
    "controller:ref! name! type! default-value/defaultValue:any",
)
def add_parameter(editor, controller, name, type, default_value, dry_run):
    """Give a controller a new parameter."""
    known, described = _open(editor, controller, dry_run)
    if any(each["name"] == name for each in described["parameters"]):
        return {"error": f"A parameter named '{name}' exists.", "code": "duplicate_parameter"}
    parameter = {"name": name, "type": type, "defaultValue": default_value or DEFAULTS[type]}
    described["parameters"].append(parameter)
    return known | {"parameter": parameter}


@_declare(
    "add_layer",
    "add_animator_layer",
    "additive",
    "controller:ref! name! weight:float=1 blending-mode/blendingMode=Override",
)
def add_layer(editor, controller, name, weight, dry_run, **unkept):
    """Give a controller a new layer."""
    known, described = _open(editor, controller, dry_run)
    index = len(described["layers"])
    described["layers"].append(_new_layer(name, index))
    return known | {"layer": {"name": name, "index": index, "weight": weight}}


@_declare(
    "add_state",
    "add_animator_state",
    "additive",
    "controller:ref! layer:any name! motion:ref is-default/isDefault:bool position:array",
)
def add_state(editor, controller, layer, name, is_default, dry_run, **unkept):
    """Give a layer a new state."""
    known, described = _open(editor, controller, dry_run)
    layer = _layer(described, layer)
    if is_default or not layer["states"]:
        layer["defaultState"] = name
    layer["states"].append({"name": name, "motion": None})
    for state in layer["states"]:
        state["isDefault"] = state["name"] == layer["defaultState"]
    state = {"name": name, "layer": layer["index"], "hasMotion": False, "isDefault": is_default}
    return known | {"state": state}


@_declare(
    "add_transition",
    "add_animator_transition",
    "additive",
    "controller:ref! layer:any from-state/fromState! to-state/toState! conditions:array "
    "has-exit-time/hasExitTime:bool exit-time/exitTime:float=0 duration:float=0.25 "
    "has-fixed-duration/hasFixedDuration:bool=true",
)
def add_transition(editor, controller, layer, from_state, to_state, **details):
    """Link two states."""
    known, described = _open(editor, controller, details["dry_run"])
    layer, conditions = _layer(described, layer), details["conditions"] or []
    for name in (from_state, to_state):
        if name not in (*SPECIAL_STATES, *(each["name"] for each in layer["states"])):
            raise Invalid(f"State '{name}' not found in layer {layer['index']}.")
    ends = {"from": from_state, "to": to_state}
    timing = {"hasExitTime": details["has_exit_time"], "duration": details["duration"]}
    tests = [{"threshold": 0.0} | each for each in conditions]
    layer["transitions"].append(ends | {"conditions": tests} | timing)
    return known | {"transition": ends | {"conditionCount": len(conditions)}}


@command("animation.animator get_controller", "get_animator_controller", "read", "controller:ref!")
def get_controller(editor, controller):
    """Describe a controller."""
    return _open(editor, controller)[1]
