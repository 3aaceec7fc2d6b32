"""`event add_listener` and `event remove_listener`: which method is meant, and whether it fits."""

from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from math import isfinite
from typing import Annotated, Any, NamedTuple, Protocol

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Failed, Refused, bad_argument
from scenewright.core.locator import ambiguous
from scenewright.core.operation import Target
from scenewright.core.text import some
from scenewright.core.ui import Identity, brief

CALLS = "m_PersistentCalls.m_Calls"
ANY_OBJECT = "UnityEngine.Object, UnityEngine"
_RUNTIME_ONLY = 2
_INT_LIMIT = 1 << 31
_FLOAT_LIMIT = 3.4e38

Listener = dict[str, Any]
"""The values of a listener by their paths inside it. A reference is a handle, or None."""
EventName = Annotated[str, "The UnityEvent's field, such as m_OnClick."]
OwnerType = Annotated[str | None, "The component that has the event."]


class ListenerMode(IntEnum):
    """Unity's PersistentListenerMode: what the method is called with."""

    EVENT = 0
    VOID = 1
    OBJECT = 2
    INT = 3
    FLOAT = 4
    STRING = 5
    BOOL = 6


NEW_LISTENER: Listener = {
    "m_Target": None,
    "m_TargetAssemblyTypeName": "",
    "m_MethodName": "",
    "m_Mode": ListenerMode.VOID.value,
    "m_Arguments.m_ObjectArgument": None,
    "m_Arguments.m_ObjectArgumentAssemblyTypeName": ANY_OBJECT,
    "m_Arguments.m_IntArgument": 0,
    "m_Arguments.m_FloatArgument": 0.0,
    "m_Arguments.m_StringArgument": "",
    "m_Arguments.m_BoolArgument": False,
    "m_CallState": _RUNTIME_ONLY,
}
REFERENCES = ("m_Target", "m_Arguments.m_ObjectArgument")


class Callback(NamedTuple):
    """A method, or a property's setter, as a listener sees it."""

    name: str
    parameters: tuple[str, ...]
    """C# types. One that is a UnityEngine.Object has its assembly, as in `ANY_OBJECT`."""
    declared_in: str
    """Its class, with the assembly."""
    obstacle: str = ""
    """Why no listener can call it, such as `is not public`."""

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(short_type, self.parameters))})"


class Receiver(NamedTuple):
    """An object whose methods a listener can call."""

    handle: Any
    type: str
    callbacks: list[Callback]
    is_complete: bool
    """Whether a method that is not among the callbacks does not exist."""


class EventField(Protocol):
    """One UnityEvent of a component or an asset."""

    owner: Identity
    path: str
    passes: tuple[str, ...] | None
    """The types that it passes to its listeners, where they are known."""

    def method_names(self) -> list[str]:
        """The method of each listener, in order."""

    def listener(self, index: int) -> Listener: ...

    def append(self, listener: Listener) -> None: ...

    def remove(self, index: int) -> None: ...


class EventBackend(Protocol):
    """What the event commands need from a backend."""

    def event(self, target: Any, component: str | None, name: str) -> EventField: ...

    def receivers(self, given: Any, kind: str | None) -> list[Receiver]:
        """The named object, or its one component of a class. With no class, all of them too."""

    def with_all_methods(self, receiver: Receiver) -> Receiver:
        """The receiver with whatever more can be learned about its methods."""


def add_listener(
    backend: EventBackend,
    target: Target,
    event: EventName,
    to: Annotated[Target, "The object or asset that has the method."],
    method: Annotated[str, "Method, Class.Method, or with its overload: Load(int)."],
    component: OwnerType = None,
    argument: Annotated[Any, "A fixed bool, number, text or object to call it with."] = None,
    dynamic: Annotated[bool | None, "Pass the event's own values. By default, if they fit."] = None,
) -> Any:
    """Make a UnityEvent call a public method, as the Inspector does."""
    field = backend.event(target, component, event)
    kind, _, name = method.partition("(")[0].rpartition(".")
    receiver, overloads = _receiver_of(backend, backend.receivers(to, kind or None), name)
    overloads = _with_signature(overloads, method)
    if argument is None:
        callback, values = _without_argument(overloads, field.passes, dynamic)
    elif dynamic:
        raise bad_argument("A dynamic listener has no fixed argument.", "Give one of the two.")
    else:
        callback, values = _with_argument(backend, overloads, argument)
    listener = NEW_LISTENER | values | {"m_Target": receiver.handle, "m_MethodName": callback.name}
    listener["m_TargetAssemblyTypeName"] = callback.declared_in
    names = field.method_names()
    namesakes = (at for at, each in enumerate(names) if each == callback.name)
    index = next((at for at in namesakes if _is_same(field.listener(at), listener)), None)
    report = {"event": field.path, "calls": f"{receiver.type}.{callback}"}
    if index is not None:
        return brief(field.owner) | report | {"index": index, "note": "It was already there."}
    field.append(listener)
    if dynamic and field.passes is None:
        report["note"] = "What the event passes is not known, so the method's fit was not checked."
    return brief(field.owner) | report | {"index": len(names)}


def remove_listener(
    backend: EventBackend,
    target: Target,
    event: EventName,
    component: OwnerType = None,
    to: Annotated[Target, "The object or asset that it calls."] = None,
    method: Annotated[str | None, "Method, or Class.Method."] = None,
    index: Annotated[int | None, "Its place among the listeners, from 0."] = None,
) -> Any:
    """Take one listener off a UnityEvent."""
    if to is None and method is None and index is None:
        raise bad_argument("No listener is named.", "Give `method`, `to` or `index`.")
    field = backend.event(target, component, event)
    names = field.method_names()
    kind, _, name = (method or "").partition("(")[0].rpartition(".")
    matches = [at for at in range(len(names)) if index in (None, at)]
    if name:
        matches = [at for at in matches if names[at] in (name, f"set_{name}")]
    if to is not None:
        handles = [each.handle for each in backend.receivers(to, kind or None)]
        matches = [at for at in matches if field.listener(at)["m_Target"] in handles]
    elif kind:
        matches = [at for at in matches if _calls_class(backend, field.listener(at), kind)]
    if len(matches) != 1:
        listed = some([f"{at}: {names[at]}" for at in matches or range(len(names))]) or "none"
        if matches:
            message = f"{len(matches)} listeners of {field.path} match: {listed}."
            raise Refused(message, fix="Give its `index`.", code="ambiguous_object")
        message = f"{field.path} has no such listener."
        raise Failed(message, fix=f"Its listeners are: {listed}.", code="not_found")
    field.remove(matches[0])
    report = {"event": field.path, "removed": names[matches[0]], "left": len(names) - 1}
    return brief(field.owner) | report


def short_type(name: str) -> str:
    """`GameObject` for `UnityEngine.GameObject, UnityEngine`."""
    return name.partition(", ")[0].replace("+", ".").rpartition(".")[2]


def _calls_class(backend: EventBackend, listener: Listener, kind: str) -> bool:
    """A listener names the class that declares its method, which may be a base or out of date."""
    wanted = short_type(kind)
    if short_type(listener["m_TargetAssemblyTypeName"]) == wanted:
        return True
    handle = listener["m_Target"]
    return handle is not None and backend.receivers(handle, None)[0].type == wanted


def _is_same(old: Listener, new: Listener) -> bool:
    """Whether both call the same method of the same object, with the same argument."""
    mode = ListenerMode(new["m_Mode"])
    argument = f"m_Arguments.m_{mode.name.title()}Argument"
    if mode is ListenerMode.FLOAT and f"{old[argument]:.6g}" == f"{new[argument]:.6g}":
        old = old | {argument: new[argument]}
    return all(
        old.get(key) == new.get(key) for key in ("m_Target", "m_Mode", "m_CallState", argument)
    )


def _receiver_of(
    backend: EventBackend, receivers: list[Receiver], name: str
) -> tuple[Receiver, list[Callback]]:
    """The one receiver that has a method of this name, and those of them that can be called."""

    def named(receiver: Receiver) -> list[Callback]:
        return [each for each in receiver.callbacks if each.name in (name, f"set_{name}")]

    if not any(map(named, receivers)):
        receivers = [backend.with_all_methods(each) for each in receivers]
    having = [each for each in receivers if named(each)]
    if not having:
        raise _no_method(receivers, name)
    usable = [each for each in having if not all(found.obstacle for found in named(each))]
    if not usable:
        first = named(having[0])[0]
        message = f"{having[0].type}.{first} {first.obstacle}, so no listener can call it."
        raise Refused(message, fix="Name a public method that returns void.", code="wrong_type")
    if len(usable) > 1 and usable[0].type != "GameObject":
        error = ambiguous(name, ((each.handle, f"{each.type}.{name}") for each in usable))
        raise error.reworded(fix="Give the method as Class.Method, or a component's id as `to`.")
    return usable[0], [each for each in named(usable[0]) if not each.obstacle]


def _no_method(receivers: list[Receiver], name: str) -> Refused:
    known = {
        each.name for receiver in receivers for each in receiver.callbacks if not each.obstacle
    }
    kinds = some([each.type for each in receivers])
    unknown = [each.type for each in receivers if not each.is_complete]
    if len(unknown) == len(receivers):
        fix = f"{did_you_mean(name, known)}Check its name, or open the Editor, which knows more."
        message = f"No method {name!r} of {kinds} is known from the project's source."
        return Refused(message, fix=fix, code="needs_editor")
    fix = f"{did_you_mean(name, known)}Add it to the script first."
    return Refused(f"There is no method {name!r} in {kinds}.", fix=fix, code="not_found")


def _with_signature(overloads: list[Callback], method: str) -> list[Callback]:
    """The overloads that have the parameters in the method's brackets, if it has any."""
    if "(" not in method:
        return overloads
    written = method.partition("(")[2].removesuffix(")")
    wanted = [short_type(each.strip()) for each in written.split(",") if each.strip()]
    chosen = [each for each in overloads if list(map(short_type, each.parameters)) == wanted]
    if not chosen:
        raise _unfit(overloads, f"It does not take ({', '.join(wanted)}).")
    return chosen


def _without_argument(
    overloads: list[Callback], passes: tuple[str, ...] | None, dynamic: bool | None
) -> tuple[Callback, Listener]:
    """The overload that takes the event's own values, or else the one that takes nothing."""
    passed = [short_type(each) for each in passes or ()]
    taking = [each for each in overloads if each.parameters]
    if passes is not None or not dynamic:
        taking = [each for each in taking if list(map(short_type, each.parameters)) == passed]
    if len(taking) == 1 and dynamic is not False:
        return taking[0], {"m_Mode": ListenerMode.EVENT.value}
    for each in overloads:
        if not each.parameters and not dynamic:
            return each, {}
    if passes is None:
        why = "What the event passes is not known: if it is just that, give `dynamic`."
    else:
        why = f"The event passes {', '.join(passed) or 'nothing'}, and no `argument` is given."
    raise _unfit(overloads, why)


def _with_argument(
    backend: EventBackend, overloads: list[Callback], argument: Any
) -> tuple[Callback, Listener]:
    """The overload that takes the argument's own type, or else the one that it converts to."""
    by_type = {each.parameters[0]: each for each in overloads if len(each.parameters) == 1}
    converted = {}
    for kind in sorted(by_type.keys() & _CONVERTERS):
        with suppress(ValueError):
            converted[kind] = _CONVERTERS[kind](argument)
    # On a command line every value is text, so text does not pick an overload by its type.
    own_type = type(argument).__name__
    fitting = [own_type] if own_type in converted else list(converted)
    if len(fitting) > 1:
        listed = " and ".join(str(by_type[kind]) for kind in fitting)
        fix = f"Give the method as {by_type[fitting[0]]} or as the other."
        raise Refused(f"{argument!r} fits {listed}.", fix=fix, code="ambiguous_object")
    if fitting:
        (kind,) = fitting
        key = f"m_Arguments.m_{kind.title()}Argument"
        return by_type[kind], {"m_Mode": ListenerMode[kind.upper()].value, key: converted[kind]}
    for kind, callback in by_type.items():
        if ", " in kind and not isinstance(argument, bool | float | list):
            wanted = None if kind == ANY_OBJECT else short_type(kind)
            return callback, {
                "m_Mode": ListenerMode.OBJECT.value,
                "m_Arguments.m_ObjectArgument": backend.receivers(argument, wanted)[0].handle,
                "m_Arguments.m_ObjectArgumentAssemblyTypeName": kind,
            }
    raise _unfit(overloads, f"The argument is {repr(argument)[:80]}.")


def _unfit(overloads: list[Callback], why: str) -> Refused:
    fix = "A listener passes nothing, the event's own values, or one bool, int, float, string or "
    message = f"{some([str(each) for each in overloads])} does not fit. {why}"
    return Refused(message, fix=f"{fix}UnityEngine.Object as `argument`.", code="wrong_type")


def _to_bool(value: Any) -> bool:
    return bool(["false", "true"].index(str(value).lower()))


def _to_int(value: Any) -> int:
    number = int(str(value).removesuffix(".0"))
    if not -_INT_LIMIT <= number < _INT_LIMIT:
        raise ValueError
    return number


def _to_float(value: Any) -> float:
    number = float(str(value))
    if not isfinite(number) or abs(number) > _FLOAT_LIMIT:
        raise ValueError
    return number


def _to_string(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError
    return str(value).lower() if isinstance(value, bool) else str(value)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "bool": _to_bool,
    "int": _to_int,
    "float": _to_float,
    "string": _to_string,
}
