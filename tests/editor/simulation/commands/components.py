"""component commands."""

from .. import asset_files, values
from ..assets import Asset
from ..basics import Invalid, Missing, Thrown
from ..catalog import command
from ..fields import ONE_PER_OBJECT
from ..references import game_object, identity, resolve
from ..world import Component


def _matches(editor, target, kind):
    found = resolve(editor, target)
    if isinstance(found, Component):
        if kind and not found.is_a(kind):
            raise Invalid(f"The target is a {found.type}, which is not a '{kind}'.")
        return [found]
    if not kind:
        raise Invalid("The target is a GameObject, so the component's type is needed.")
    item = game_object(editor, target)
    matches = [part for part in item.components if part.is_a(kind)]
    if not matches:
        raise Missing(f"'{item.name}' has no component of the type '{kind}'.")
    return matches


def _field_owner(editor, target, kind):
    found = resolve(editor, target)
    if isinstance(found, Asset) and found.type != "GameObject":
        return asset_files.load(editor, found)
    first, *others = matches = _matches(editor, target, kind)
    if others:
        ids = ", ".join(str(part.id) for part in matches)
        raise Invalid(
            f"'{first.owner.name}' has {len(matches)} components of the type '{kind}'. "
            f"Instance ids: {ids}."
        )
    return first


@command("component add", "add_component", "additive", "target:ref! type!")
def add(editor, target, type):
    """Add a component to a GameObject."""
    item, kind = game_object(editor, target), editor.world.type_named(type)
    if kind in ONE_PER_OBJECT and any(part.type == kind for part in item.components):
        raise Thrown(f"Could not add '{kind}' to '{item.name}': it may have only one.")
    part = editor.world.new_component(item, kind)
    if kind == "RectTransform":  # It takes the Transform's place.
        part.values = dict(item.transform.values)
        editor.world.change(item, components=[part, *item.components[1:]])
    else:
        editor.world.change(item, components=[*item.components, part])
    editor.world.mark_dirty(item)
    return identity(editor, part)


@command("component remove", "remove_component", "destructive", "target:ref! type")
def remove(editor, target, type):
    """Remove a component from a GameObject."""
    part = _matches(editor, target, type)[0]
    if part is part.owner.transform:
        raise Invalid("A Transform cannot be removed.")
    editor.world.change(
        part.owner, components=[other for other in part.owner.components if other is not part]
    )
    editor.world.mark_dirty(part)
    return identity(editor, part)


def _properties(editor, part):
    shown = {
        name: values.read(editor, field, part.get(name), "properties")
        for name, field in part.fields.items()
    }
    return {"component": identity(editor, part), "properties": shown}


@command("component get_properties", "get_component_properties", "read", "target:ref! type")
def get_properties(editor, target, type):
    """Read all of a component's serialized properties."""
    return _properties(editor, _matches(editor, target, type)[0])


def _assign(editor, owner, assignments, family):
    slots = [(values.Slot(owner, path), path, value) for path, value in assignments.items()]
    parsed = [
        (slot, values.parse(editor, slot, path, value, family)) for slot, path, value in slots
    ]
    for slot, value in parsed:
        slot.set(editor.world, value)


@command(
    "component set_properties",
    "set_component_properties",
    "idempotent",
    "target:ref! properties:object! type",
)
def set_properties(editor, target, properties, type):
    """Write several of a component's serialized properties."""
    part = _matches(editor, target, type)[0]
    _assign(editor, part, properties, "properties")
    editor.world.mark_dirty(part)
    return _properties(editor, part)


def _describe(editor, owner, path):
    slot = values.Slot(owner, path)
    is_array = slot.field.kind == "Generic"
    return {
        "name": path.rpartition(".")[2],
        "path": path,
        "propertyType": "Generic" if slot.field.kind == "Struct" else slot.field.kind,
        "isArray": is_array,
        "arrayLength": len(slot.get()) if is_array else None,
        "value": values.read(editor, slot.field, slot.get(), "fields"),
    }


@command(
    "component get_fields",
    "get_serialized_fields",
    "read",
    "target:ref! field component detail/format=full@>=0.6",
)
def get_fields(editor, target, field, component, detail="full"):
    """Describe one serialized field of a component or asset, or all of them."""
    owner = _field_owner(editor, target, component)
    described = [_describe(editor, owner, path) for path in ([field] if field else owner.fields)]
    if detail == "value":
        return (
            described[0]["value"]
            if field
            else {entry["name"]: entry["value"] for entry in described}
        )
    if editor.version.before("1.0"):
        return {"type": owner.type, "fields": described}
    return described[0] if field else described or None


@command(
    "component set_field",
    "set_serialized_field",
    "idempotent",
    "target:ref! field! value:any! component",
)
def set_field(editor, target, field, value, component):
    """Write one serialized field of a component or asset."""
    owner = _field_owner(editor, target, component)
    _assign(editor, owner, {field: value}, "fields")
    return identity(editor, owner)
