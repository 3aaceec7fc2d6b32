"""Calls that ask for more than one of Pipeline's commands does, such as a new object with a pose.

Each is sent as several of Pipeline's calls, which are guarded, fused and undone like any others.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call, Outcome, Status
from scenewright.core.catalog import Catalog, Command, Parameter
from scenewright.core.errors import Failed, Refused, bad_argument
from scenewright.core.objects import names_asset
from scenewright.core.placeholders import ResultRef, rewrite
from scenewright.recipes.parameters import INDEX_MEANING, INDICES, ONLY

_POSE = tuple(
    Parameter(name, "array", meaning, items=Parameter(name, "number"))
    for name, meaning in (
        ("position", "Local [x, y, z]."),
        ("rotation", "Local Euler degrees."),
        ("scale", "Local [x, y, z]."),
    )
)
_INDEX = Parameter("index", "integer", INDEX_MEANING)
_ONLY = tuple(Parameter(name, "string", meaning) for name, meaning in ONLY.items())
_SERVED_WHOLE = ("prefab apply_overrides", "prefab revert_overrides")
"""With one of our parameters these are not Pipeline's command at all, but `overrides.py`."""
_ADDED = {
    "gameobject create": (*_POSE, _INDEX),
    "gameobject set_parent": (_INDEX,),
    "prefab instantiate": (Parameter("parent", "objectref"), *_POSE, _INDEX),
    **dict.fromkeys(_SERVED_WHOLE, _ONLY),
}
_NEW_CONTROLLER = "animation.animator create_controller"


def with_added_parameters(command: Command) -> Command:
    """One of Pipeline's commands, with the parameters that we serve for it."""
    added = [
        added for added in _ADDED.get(command.name, ()) if added.name not in command.by_spelling
    ]
    return structs.replace(command, parameters=(*command.parameters, *added)) if added else command


def is_compound(call: Call) -> bool:
    return bool(_added_arguments(call)) or _makes_controller(call) or _nests_compound(call)


def _added_arguments(call: Call) -> dict[str, Any]:
    ours = (added.name for added in _ADDED.get(call.command.name, ()))
    given = (name for name in ours if call.args.get(name) is not None)
    return {name: call.args[name] for name in given if not call.command.by_spelling[name].wire}


def _makes_controller(call: Call) -> bool:
    """Pipeline's `asset create` would make a controller with no layer, which takes no state."""
    kind = str(call.args.get("type")).rpartition(".")[2]
    return call.command.name == "asset create" and kind.lower() == "animatorcontroller"


def _nests_compound(call: Call) -> bool:
    return any(map(is_compound, call.nested))


class Expansion:
    """A list of calls, with each compound one replaced by its parts."""

    def __init__(self, calls: Sequence[Call], catalog: Catalog) -> None:
        self.calls: list[Call] = []
        self._catalog = catalog
        self._spans: list[tuple[list[int], int, int]] = []
        """For each given call: the look-ups that it waits for, its main part and its last part."""
        self._parents: dict[str, int] = {}
        for call in calls:
            self._expand(self._renumbered(call))

    def outcomes(self, parts: Sequence[Outcome]) -> list[Outcome]:
        """One outcome for each given call, from those of `calls`."""
        return [
            _joined([parts[at] for at in lookups], parts[main : last + 1], self.calls[main])
            for lookups, main, last in self._spans
        ]

    def _renumbered(self, call: Call) -> Call:
        def follow(leaf: Any) -> Any:
            if type(leaf) is ResultRef:
                return ResultRef(self._spans[leaf.index][2], leaf.path)
            return leaf

        if not call.needs:
            return call
        needs = tuple(self._spans[index][2] for index in call.needs)
        return structs.replace(call, args=rewrite(call.args, follow), needs=needs)

    def _expand(self, call: Call) -> None:
        if _nests_compound(call):
            message = (
                "Pipeline's `job batch` cannot place an object, give a controller a first layer "
                "or change a single override."
            )
            raise bad_argument(message, "Use `batch`, which can.")
        added = _added_arguments(call)
        if added and call.command.name in _SERVED_WHOLE:
            self._spans.append(([], len(self.calls), len(self.calls)))
            self.calls.append(structs.replace(call, command=structs.replace(call.command, wire="")))
            self._parents.clear()
            return
        _require_triples(added)
        index = added.pop("index", None)
        if type(index) is int and index not in INDICES:
            raise bad_argument(f"'index' cannot be {index}.", INDEX_MEANING)
        parent = added.pop("parent", None)
        lookups: list[int] = []
        if parent is not None and type(parent) is not ResultRef:
            lookups = [self._look_up(parent, call)]
            parent = ResultRef(lookups[0], ("instanceId",))
        main = len(self.calls)
        if _makes_controller(call) and _NEW_CONTROLLER in self._catalog:
            self._add(_NEW_CONTROLLER, call.args, call.needs)
        else:
            self.calls.append(_without_added(call, lookups))
        made = _guards(call) | {"target": ResultRef(main, ("instanceId",))}
        if parent is not None:
            moved = made | {"parent": parent, "world-position-stays": False}
            self._add("gameobject set_parent", moved, (*call.needs, *lookups, main))
        if added:
            self._add("gameobject set_transform", made | added, (*call.needs, len(self.calls) - 1))
        if index is not None:
            last = len(self.calls) - 1
            self._add("gameobject set_sibling_index", made | {"index": index}, (*call.needs, last))
        self._spans.append((lookups, main, len(self.calls) - 1))
        if call.may_change_names:
            self._parents.clear()

    def _look_up(self, parent: Any, call: Call) -> int:
        """Find the parent first, so that no instance is left astray, or mistaken for its parent.

        Setting no channel is the one way to get an object's id that a native batch can pass on.
        """
        if names_asset(parent):
            fix = "Place it in a scene and use `prefab apply_overrides`, or work offline."
            raise Refused("An Editor places instances only in scenes.", fix=fix, code="unsupported")
        if repr(parent) not in self._parents:
            self._parents[repr(parent)] = len(self.calls)
            self._add("gameobject set_transform", _guards(call) | {"target": parent}, call.needs)
        return self._parents[repr(parent)]

    def _add(self, name: str, args: dict[str, Any], needs: tuple[int, ...]) -> None:
        if name not in self._catalog:
            message = f"This Editor has no '{name}', which the call needs."
            raise Refused(message, fix="Close it, and work on the files.", code="unsupported")
        command = self._catalog[name]
        taken = {parameter.name for parameter in command.parameters}
        self.calls.append(Call(command, {key: args[key] for key in args if key in taken}, needs))


def _guards(call: Call) -> dict[str, Any]:
    """What the caller allowed, which holds for every part."""
    return {key: call.args[key] for key in ("allow-play-mode",) if key in call.args}


def _require_triples(added: dict[str, Any]) -> None:
    for name, value in added.items():
        if name != "parent" and isinstance(value, list) and len(value) != 3:
            raise bad_argument(f"'{name}' needs 3 numbers, not {len(value)}.", "Give [x, y, z].")


def _without_added(call: Call, lookups: list[int]) -> Call:
    added = _added_arguments(call)
    if not added:
        return call
    args = {key: value for key, value in call.args.items() if key not in added}
    return structs.replace(call, args=args, needs=(*call.needs, *lookups))


def _joined(lookups: list[Outcome], parts: Sequence[Outcome], first: Call) -> Outcome:
    main, last = parts[0], parts[-1]
    for lookup in lookups:
        if lookup.status is Status.FAILED and lookup.error:
            message = f"The parent cannot be used, so nothing was made. {lookup.error.message}"
            return Outcome.of(lookup.error.reworded(message=message))
    failed = next((part for part in parts if part.error), None)
    if failed is None or failed.error is None:
        note = " ".join(dict.fromkeys(part.note for part in parts if part.note))
        return structs.replace(last, unsaved=main.unsaved, note=note)
    if main.status is Status.REVERTED:
        return next((part for part in parts if part.status is Status.FAILED), main)
    if failed is main or failed.status is Status.UNKNOWN:
        return failed
    made = main.value or {}
    done = "made" if first.command.traits.creates_object else "moved"
    error = Failed(
        f"{made.get('hierarchyPath', 'The object')} was {done}, but not placed: "
        f"{failed.error.message}",
        fix=f"Do not repeat the call. Move or delete the object {made.get('instanceId', '')}.",
        code="not_applied",
    )
    return Outcome(Status.FAILED, error=error, unsaved=main.unsaved)
