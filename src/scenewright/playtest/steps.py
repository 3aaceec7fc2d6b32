"""The steps that only a playtest has, and reading their short forms as a batch's steps."""

from __future__ import annotations

import re
from typing import Any

from scenewright.batch.steps import Step, expand
from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Parameter, spelling
from scenewright.core.command_table import known_commands
from scenewright.core.errors import Refused, bad_argument
from scenewright.core.placeholders import ResultRef, leaves, path_text, rewrite
from scenewright.core.results import dumps

INPUT_COMMANDS = {"key": "runtime simulate_key", "pointer": "runtime simulate_pointer"}
_SECONDS = (0, 600)
_HOLD = Parameter("hold", "number", bounds=_SECONDS)
_PARAMETERS = {
    "key": (
        Parameter("key", required=True),
        Parameter("action", values=("press", "down", "up")),
        _HOLD,
    ),
    "pointer": (
        Parameter("x", "number", required=True),
        Parameter("y", "number", required=True),
        Parameter("action", values=("click", "move", "down", "up")),
        Parameter("button", values=("left", "right", "middle")),
        _HOLD,
    ),
    "delay": (Parameter("seconds", "number", required=True, bounds=_SECONDS),),
}
ACTIONS = {name: Command(name, parameters=parameters) for name, parameters in _PARAMETERS.items()}
# Each short form, and the parameter that its bare value is.
_SHORT_FORMS = {
    "key": "key",
    "pointer": "x",
    "delay": "seconds",
    "capture": "view",
    "expect": "field",
}
_BATCH_KEYS = ("id", "foreach")
_INDEX_REFERENCE = re.compile(r"\$\d+(\.[A-Za-z]|\[)")
_FORMS = (
    "A step has one of key, pointer, delay, expect and capture, "
    'or is {"tool": name, "params": {...}} as in a batch.'
)


def read_steps(written: list[Any], limit: int) -> list[Step]:
    """Raises Refused, naming the step, if the playtest cannot run as written."""
    if not 0 < len(written) <= limit:
        raise bad_argument(f"A playtest takes 1 to {limit:,} steps.", _FORMS)
    entries = [_entry(index, step) for index, step in enumerate(written)]
    if not any(map(_uses_references, entries)):  # Then a leading $ is only text.
        entries = rewrite(entries, _escaped)
    return expand(entries, limit)


def bind_action(kind: str, params: dict[str, Any]) -> dict[str, Any]:
    args = bind(ACTIONS[kind], params)
    if "hold" in args and args.get("action", "press") not in ("press", "click"):
        raise bad_argument("'hold' is a whole press, so it takes no action.", "Keep one.")
    return args


def describe(step: Step) -> str:
    """A step in a few words, for the report."""

    def show(leaf: Any) -> Any:
        return f"${leaf.index}{path_text(leaf.path)}" if type(leaf) is ResultRef else leaf

    values = rewrite(list(step.params.values()), show)
    words = (value if isinstance(value, str) else dumps(value) for value in values)
    return " ".join((step.tool, *words))[:120]


def _entry(index: int, step: Any) -> dict[str, Any]:
    if isinstance(step, dict) and ("tool" in step or "command" in step):
        return _with_input_kind(step)
    kinds = [kind for kind in _SHORT_FORMS if kind in step] if isinstance(step, dict) else []
    if len(kinds) != 1:
        message = f"Step {index}: it is no step of a playtest."
        raise Refused(message, fix=_FORMS, code="bad_argument")
    kind = kinds[0]
    entry = {key: value for key, value in step.items() if spelling(key) in _BATCH_KEYS}
    beside = {key: value for key, value in step.items() if key != kind and key not in entry}
    return entry | {"tool": kind, "params": _spelt_out(kind, step[kind]) | beside}


def _spelt_out(kind: str, value: Any) -> dict[str, Any]:
    if kind == "pointer" and isinstance(value, list) and len(value) == 2:
        return {"x": value[0], "y": value[1]}
    if kind == "capture" and value is True:
        return {}
    return value if isinstance(value, dict) else {_SHORT_FORMS[kind]: value}


def _with_input_kind(entry: dict[str, Any]) -> dict[str, Any]:
    """Pipeline's input commands are the `key` and `pointer` steps."""
    key = "tool" if "tool" in entry else "command"
    known = known_commands().get(str(entry[key]))
    kinds = (kind for kind, command in INPUT_COMMANDS.items() if known and known.name == command)
    return entry | {key: next(kinds, entry[key])}


def _uses_references(entry: dict[str, Any]) -> bool:
    texts = (leaf for leaf in leaves(entry.get("params")) if isinstance(leaf, str))
    has_batch_key = any(spelling(key) in _BATCH_KEYS for key in entry)
    return has_batch_key or any(map(_INDEX_REFERENCE.match, texts))


def _escaped(leaf: Any) -> Any:
    return f"${leaf}" if isinstance(leaf, str) and leaf.startswith("$") else leaf
