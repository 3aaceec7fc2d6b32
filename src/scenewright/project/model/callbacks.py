"""The methods that listeners can call and the events that classes have, from the source."""

from typing import Any

from scenewright.core.errors import Refused
from scenewright.core.locator import ambiguous
from scenewright.core.objects import object_reference
from scenewright.project.model.assets import Asset, identity, main_object, sub_assets
from scenewright.project.model.classes import is_a
from scenewright.project.model.graph import Component, GameObject, Object, Scene
from scenewright.project.model.resolve import FileResolver
from scenewright.project.model.view import ProjectView
from scenewright.project.store import settings
from scenewright.project.types.builtin import package_components
from scenewright.project.types.csharp import Method
from scenewright.project.types.csharp_syntax import short_name, split_generic
from scenewright.project.types.csharp_types import ScriptField, ScriptType, field_named
from scenewright.recipes.events import Receiver
from scenewright.recipes.overloads import Callback
from scenewright.unity.field_names import find_field
from scenewright.unity.file_kinds import FileKind, kind_of
from scenewright.unity.unity_classes import ancestry, family, unity_classes
from scenewright.unity_yaml import fields as f

_STATIC_LISTENERS = (2020, 1)
TYPE_KEYWORDS = {"Boolean": "bool", "Int32": "int", "Single": "float", "String": "string"}
TYPE_KEYWORDS |= {"Double": "double", "Int64": "long", "Byte": "byte", "UInt32": "uint"}


def receivers(
    resolver: FileResolver, given: Any, kind: str | None, within: Scene | None = None
) -> list[Receiver]:
    """The named object, or its one component of a class. With no class, all of them too."""
    found = resolver.find(given, within)
    if isinstance(found, Asset):
        found = _inside(resolver.view, found, kind)
    things: list[Object | Asset] = [found]
    if isinstance(found, GameObject) and kind is None:
        things += found.components
    elif isinstance(found, Component) and kind == "GameObject":
        things = [found.owner]
    elif isinstance(found, GameObject | Component):
        things = [resolver.component(found.handle, kind)]
    elif kind and not _is_of(found, kind):
        message = f"{given} is a {found.type}, not a {kind}."
        raise Refused(message, fix=f"Name a {kind}.", code="wrong_type")
    view = resolver.view
    return [receiver(view, handle_of(thing), thing.type, script_of(thing)) for thing in things]


def _inside(view: ProjectView, asset: Asset, kind: str | None) -> Object | Asset:
    """What dragging an asset onto a field of this class would choose."""
    path = asset.path or ""
    if kind == "Sprite" and asset.type == "Texture2D" and (sprites := sub_assets(view, path)):
        if len(sprites) > 1:
            raise ambiguous(path, ((f"{path}:{sprite.name}", "Sprite") for sprite in sprites))
        return sprites[0]
    is_text = kind_of(path) in (FileKind.PREFAB, FileKind.ASSET) and not asset.name
    return (main_object(view, path) if is_text else None) or asset


def _is_of(thing: Object | Asset, kind: str) -> bool:
    if isinstance(thing, Object):
        return is_a(thing, kind)
    return thing.type == "Object" or kind in family(thing.type)  # Only its importer may know.


def handle_of(thing: Object | Asset) -> Any:
    """The one way in which listeners name an object. An asset's is good in an Editor too."""
    names = identity(thing)
    if names["guid"]:
        names["instanceId"] = None
    return object_reference(names)


def script_of(thing: Object | Asset) -> ScriptType | None:
    """An object's class, if it is a script with its source on disk, and not one of Unity's UI."""
    if isinstance(thing, Asset) or thing.script.guid in package_components():
        return None
    return thing.scene.view.scripts.type_of(thing.script)


def receiver(view: ProjectView, handle: Any, kind: str, script: ScriptType | None) -> Receiver:
    """An object with the methods of its script, and the common ones of Unity's classes."""
    takes_static = settings.unity_version(view) >= _STATIC_LISTENERS
    callbacks = []
    for owner in script.lineage if script else ():
        for part in owner.parts:
            callbacks += [
                _callback(owner, method, takes_static) for method in part.declared.methods
            ]
    known = ancestry(script.outside_base if script else kind)
    for base in known or ancestry("MonoBehaviour" if script else "Object"):
        for name, parameters in base.methods:
            typed = tuple(_parameter(None, parameter) for parameter in parameters)
            callbacks.append(Callback(name, typed, base.type_name))
    nearest = {callback[:2]: callback for callback in reversed(callbacks)}
    return Receiver(handle, kind, list(nearest.values()), bool(script and script.is_complete))


def _callback(owner: ScriptType, method: Method, takes_static: bool) -> Callback:
    obstacles = {
        "is static": method.is_static and not takes_static,
        "is not public": not method.is_public,
        f"returns {method.returns}": method.returns != "void",
    }
    obstacle = next((reason for reason, holds in obstacles.items() if holds), "")
    parameters = tuple(_parameter(owner, written) for written in method.parameters)
    return Callback(method.name, parameters, owner.type_name, obstacle)


def _parameter(scope: ScriptType | None, written: str) -> str:
    """A type as `Callback.parameters` has it."""
    own = scope.resolve(written) if scope else None
    if own:
        is_object = own.outside_base.endswith("Behaviour") or ancestry(own.outside_base)
        return own.type_name if is_object else own.name
    name = written.rpartition(".")[2]
    if name in unity_classes() and written != "System.Object":
        return unity_classes()[name].type_name
    return TYPE_KEYWORDS.get(name, written)


def event_of(kind: str, script: ScriptType | None, name: str) -> tuple[str, tuple[str, ...] | None]:
    """The field that an event's name means, and the types that it passes if they are known."""
    fields = script.fields if script else {}
    field = None
    for key in f.split_path(name):
        if isinstance(key, str):
            field = field_named(fields, key)
            fields = field.members if field else {}
    if field:
        return name, _passed_by(field)
    for base in ancestry(script.outside_base if script else kind):
        for path, passes in base.events.items():
            if find_field([path], name):
                return path, passes
    return name, None


def _passed_by(field: ScriptField) -> tuple[str, ...] | None:
    """The type arguments of a field's UnityEvent, which may be its class's base."""
    written = field.item_type
    scope = field.scope
    if own := field.script_type:
        scope = own.lineage[-1]
        bases = (base for part in scope.parts for base in part.declared.bases[:1])
        written = next(bases, "")
    if short_name(written) != "UnityEvent":
        return None
    return tuple(_parameter(scope, argument.strip()) for argument in split_generic(written)[1])
