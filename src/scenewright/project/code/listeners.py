"""The listeners that UnityEvents save, and whether a method fits one."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from scenewright.project.code.saved_fields import ScriptProperty, field_at
from scenewright.project.model.callbacks import TYPE_KEYWORDS
from scenewright.project.model.graph import MONO_BEHAVIOUR, Object, Scene, SceneFiles
from scenewright.project.types.csharp import Method
from scenewright.project.types.csharp_syntax import short_name, split_generic
from scenewright.project.types.csharp_types import ScriptType
from scenewright.project.types.scripts import Scripts
from scenewright.project.usage import file_references as ln
from scenewright.project.usage.place import Place
from scenewright.project.usage.type_names import qualified
from scenewright.unity.listener_mode import ListenerMode, listener_mode
from scenewright.unity.unity_classes import ancestry
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import FileRef, Keys

_OVERRIDDEN_CALL = re.compile(r".+\.m_PersistentCalls\.m_Calls\.Array\.data\[\d+\]")


class ListenerCall(NamedTuple):
    """What a listener calls, in a form that holds no scene."""

    method: str
    mode: int
    target: FileRef
    """The script of a target in the same file, or else the reference to the target."""
    is_local: bool
    argument_type: str
    event: ScriptProperty

    def receiver(self, view: SceneFiles) -> FileRef:
        """The script of the target. Null if it is no script's object, or cannot be seen."""
        path = None if self.is_local else view.guids.path(self.target.guid)
        if path is None:
            return self.target if self.is_local else FileRef()
        asset = ln.readable(view, path)
        target = asset.get(self.target.id) if asset else None
        return target.script if target else FileRef()

    @property
    def passes_object(self) -> bool:
        return self.mode == ListenerMode.OBJECT

    def passes(self, scripts: Scripts) -> list[str] | None:
        """The types of the arguments that the method gets; None if the files do not tell."""
        if self.mode == ListenerMode.OBJECT:
            return [qualified(self.argument_type).full_name or "Object"]
        mode = listener_mode(self.mode)
        if mode is ListenerMode.VOID:
            return []
        if mode is not ListenerMode.EVENTDEFINED:
            return [mode.name.lower()] if mode else None
        script, path, _ = self.event
        event = field_at(scripts, script, path)
        if event is None:
            is_ui = scripts.type_of(script) is None
            return _passed_by_ui(scripts.name(script) or "", path) if is_ui else None
        declared = event.script_type
        if declared and any(ancestor.type_parameters for ancestor in declared.lineage):
            return None
        written = declared.written_outside_base if declared else event.item_type
        return split_generic(written)[1] if short_name(written) == "UnityEvent" else None

    def fits(self, scripts: Scripts, owner: ScriptType, method: Method) -> bool:
        """Whether Unity can bind this listener to a method. In doubt, it can."""
        passed = self.passes(scripts)
        if method.returns != "void":
            return False
        if passed is None:
            return True
        if len(passed) != len(method.parameters):
            return False
        if self.mode == ListenerMode.OBJECT:
            given = qualified(self.argument_type).find_exact(scripts)
            taken = owner.resolve(method.parameters[0])
            if taken and passed[0].startswith(("UnityEngine.", "Object")):
                return False
            if given and taken:
                return given.is_a(taken)
            if _is_unrelated(keyword(method.parameters[0]), short_name(passed[0]), owner):
                return False
        pairs = zip(method.parameters, passed, strict=True)
        return all(_is_open(taken, owner) or _may_take(taken, given) for taken, given in pairs)


def keyword(written: str) -> str:
    """A type's short name, as the C# keyword if it has one."""
    name = short_name(written) + ("[]" if written.endswith(">[]") else "")
    name = "string" if name in ("string?", "String?") else name
    return TYPE_KEYWORDS.get(name, name)


def _is_open(parameter: str, owner: ScriptType) -> bool:
    """Whether a parameter's type is a generic base class's `T`, which may stand for anything."""
    return any(parameter.rstrip("?") in ancestor.type_parameters for ancestor in owner.lineage)


def _is_unrelated(taken: str, given: str, owner: ScriptType) -> bool:
    """Nothing extends GameObject, and it extends only Object."""
    names = {taken.rstrip("?"), given}
    is_unsure = names & {"Object", "object"} or _is_open(taken, owner)
    return "GameObject" in names and len(names) > 1 and not is_unsure


def _may_take(parameter: str, argument: str) -> bool:
    taken, given = keyword(parameter), keyword(argument)
    if taken == "object":
        return given == "string" or given not in TYPE_KEYWORDS.values()
    return taken == given or not {taken, given} & set(TYPE_KEYWORDS.values())


class SavedListener(NamedTuple):
    """One listener of an event, with overrides applied. `keys` are those of its property path."""

    holder: Object
    keys: Keys

    @property
    def values(self) -> dict[str, Any]:
        fields = self.holder.fields
        return f.mapping(f.lookup(fields, f.stored_keys(fields, self.keys)))

    @property
    def method_keys(self) -> Keys:
        return (*self.keys, "m_MethodName")

    @property
    def method(self) -> str:
        return f.text(self.values.get("m_MethodName"))

    @property
    def is_off(self) -> bool:
        return self.values.get("m_CallState") == "0"

    @property
    def has_target(self) -> bool:
        return bool(f.ref(self.values.get("m_Target")).id)

    @property
    def call(self) -> ListenerCall:
        values = self.values
        target = f.ref(values.get("m_Target"))
        is_local = not target.guid
        if is_local:
            found = self.holder.scene.get(target.id)
            target = found.script if found else FileRef()
        argument = f.lookup(values, ("m_Arguments", "m_ObjectArgumentAssemblyTypeName"))
        mode = f.integer(values.get("m_Mode"), -1)
        event = ScriptProperty.of(self.holder, f.join_path(self.keys[:-3]))
        return ListenerCall(self.method, mode, target, is_local, f.text(argument), event)

    @property
    def place(self) -> Place:
        """The line of the holder's file that names the method, or else overrides the listener."""
        holder = self.holder
        origins = [*holder.origins(self.method_keys), *holder.origins(self.keys)]
        line = next(
            (origin.line for origin in origins if origin.path == holder.scene.path), holder.line
        )
        return ln.place(holder.scene, line, holder, f.join_path(self.method_keys))


def listeners(scene: Scene) -> Iterator[SavedListener]:
    """The listeners that a file sets: those of its own objects, and those that it overrides."""
    for holder in scene.objects.values():
        if holder.class_id != MONO_BEHAVIOUR:
            continue
        if holder.document and "m_MethodName" in holder.document.text:
            for keys, _ in f.walk(holder.fields):
                if keys[-3:-1] == f.LISTENERS:
                    yield SavedListener(holder, f.property_keys(holder.fields, keys))
        calls = filter(None, map(_OVERRIDDEN_CALL.match, holder.overrides))
        for path in dict.fromkeys(call[0] for call in calls):
            listener = SavedListener(holder, f.split_path(path))
            if listener.values:
                yield listener


def _passed_by_ui(kind: str, path: str) -> list[str] | None:
    """What an event of one of Unity's UI components passes to a dynamic listener."""
    if kind == "EventTrigger":
        return ["BaseEventData"]
    for known in ancestry(kind):
        if path in known.events:
            return list(known.events[path])
    return None
