"""What one file expects of the code. It is kept in the index, and judged on every check."""

from collections.abc import Iterator

from msgspec import Struct

from scenewright.analysis.check.dead_data import DeadData
from scenewright.project.code.listeners import ListenerCall, listeners
from scenewright.project.code.players import players
from scenewright.project.code.saved_fields import ScriptProperty, field_at
from scenewright.project.model.graph import MONO_BEHAVIOUR, Object, Scene
from scenewright.project.model.subjects import field_name, subject_of
from scenewright.project.types.assemblies import DEFAULT_ASSEMBLY
from scenewright.project.types.scripts import Scripts
from scenewright.project.usage import file_references as ln
from scenewright.project.usage.place import Place
from scenewright.project.usage.type_names import TypeName, type_uses
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.fields import FileRef, Keys


class ListenerUse(Struct, array_like=True, gc=False):
    place: Place
    call: ListenerCall


class ClassUse(Struct, array_like=True, gc=False):
    """A managed reference, and the property that leads to it."""

    place: Place
    type: TypeName
    saved: ScriptProperty | None
    may_be_text: bool
    """It is a class only if the code marks the field with `[SerializeReference]`."""

    def is_read(self, scripts: Scripts) -> bool:
        if self.may_be_text:
            field = self.saved and field_at(scripts, self.saved.script, self.saved.path)
            return bool(field and field.variable.by_reference)
        return self.saved is None or self.saved.is_read(scripts)


class PlayerUse(Struct, array_like=True, gc=False):
    """An object that plays clips, standing for all of its file with the same clips and scripts."""

    place: Place
    sources: list[FileRef]
    scripts: list[FileRef]


class UsesOfCode(Struct, array_like=True, gc=False):
    listeners: list[ListenerUse]
    classes: list[ClassUse]
    players: list[PlayerUse]


def uses_of_code(scene: Scene) -> UsesOfCode | None:
    dead = DeadData(scene)
    calls = []
    for listener in listeners(scene):
        is_set = listener.method and listener.has_target and not listener.is_off
        if is_set and not dead.is_leftover(listener.holder):
            calls.append(ListenerUse(listener.place, listener.call))
    distinct = {(*player.sources, *player.scripts): player for player in reversed(players(scene))}
    playing = []
    for player in distinct.values():
        place = ln.place(scene, player.node.line, player.node)
        playing.append(PlayerUse(place, player.sources, player.scripts))
    classes = list(_managed_classes(scene, dead))
    return UsesOfCode(calls, classes, playing) if calls or classes or playing else None


def _managed_classes(scene: Scene, dead: DeadData) -> Iterator[ClassUse]:
    own = (DEFAULT_ASSEMBLY, *scene.view.scripts.assemblies) if scene.instances else ()
    in_instance = ["managedReferences[", *map("value: {}".format, own)]
    for document in scene.file.documents.values():
        if document.id in scene.instances:
            may_have_any = any(map(document.text.__contains__, in_instance))
        else:
            may_have_any = "\n  references:" in document.text
        if not may_have_any:
            continue
        for use in type_uses(document):
            if use.form not in ("managed", "override", "field_override") or not use.type.name:
                continue
            holder, field = _holder(scene, document, use.keys)
            if holder and not dead.is_leftover(holder):
                place = ln.place(scene, document.line_of(use.keys), holder, field)
                saved = ScriptProperty.of(holder, field) if field else None
                yield ClassUse(place, use.type, saved, may_be_text=use.form == "field_override")


def _holder(scene: Scene, document: Document, keys: Keys) -> tuple[Object | None, str | None]:
    """The object that has a managed reference, and the first field that points at it."""
    holder, path = subject_of(scene, document, keys)
    id = f.lookup(document.fields, (*keys[:-1], "rid"))
    if document.id in scene.instances:
        named = f.MANAGED_KEY.fullmatch(path)
        if named is None:
            return holder, path
        id = named[1]
    if holder is None or id is None or holder.class_id != MONO_BEHAVIOUR:
        return holder, None
    for at, value in f.walk(holder.fields):
        if f.managed_id(value) == id:
            return holder, field_name(holder.fields, at)
    return None, None
