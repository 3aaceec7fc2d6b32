"""Moves the saved values of a field to its new name."""

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused, bad_argument
from scenewright.core.pace import paced_work
from scenewright.files.editing.changes import ValueEdit
from scenewright.files.refactor.plan import RenamePlan, rehashed
from scenewright.project.code.clips import ANIMATION_CLIP
from scenewright.project.code.field_values import fits, is_empty
from scenewright.project.code.saved_fields import FieldUse, field_uses
from scenewright.project.code.unread_scripts import unread_dependents, unread_parts
from scenewright.project.model.graph import Scene
from scenewright.project.types.csharp_types import ScriptField, ScriptType
from scenewright.project.usage.place import Place
from scenewright.unity_yaml import fields as f

_UNITY_FIELDS = ("m_Script", "m_Name", "m_Enabled", "m_GameObject", "m_ObjectHideFlags")


def rename_field(plan: RenamePlan, given: ScriptType, old: str, new: str) -> None:
    plan.scope.require_read(unread_parts(plan.transaction.scripts, given, [old, new]))
    field = _new_field(given, new)
    if old in given.fields or old in _UNITY_FIELDS:
        raise bad_argument(
            f"{given.name} still saves a field {old}, which would lose its values.",
            "Rename it in the script first. To reuse the name, add the other field afterwards.",
        )
    holding = plan.scope.holding(old)
    plan.scope.require_read(unread_dependents(plan.scope.usage, field.owner, holding))
    for file in plan.scope.files(holding):
        # A file's objects are needed only to name the places, and to tell what overrides are for.
        needs_objects = plan.is_listing or file.first("PrefabInstance") or file.first("Prefab")
        scene = plan.scope.scene(file.path) if needs_objects else Scene(plan.transaction, file)
        for name in (old, _backing(old)):
            for use in paced_work(field_uses(scene, field.owner, name)):
                _plan_use(plan, use, field)


def _plan_use(plan: RenamePlan, use: FieldUse, field: ScriptField) -> None:
    if use.also_has(field.name):
        plan.leave(use.place, f"it has a value for {field.name} too, which Unity reads")
    elif fits(use, field):
        _move(plan, use, field.name)
    elif is_empty(use.value):
        plan.leave(use.place, f"it is empty, and not of the type {field.type}")
    else:
        raise Refused(
            f"Nothing was changed. The value at {use.place.where} does not fit "
            f"{field.owner.name}.{field.name}, whose type is {field.type}.",
            fix="Check that `to` is the field which was renamed. If it is, give that object its "
            "new value with `component set_field` first, or leave the file out with `path`.",
            code="wrong_type",
        )


def _backing(name: str) -> str:
    """An auto-property is saved under the name of its hidden field."""
    return f"<{name}>k__BackingField"


def _new_field(given: ScriptType, name: str) -> ScriptField:
    field = given.all_fields.get(name) or given.all_fields.get(_backing(name))
    if field is None:
        fix = f"{did_you_mean(name, given.fields)}Rename the field in {given.path} first."
        raise bad_argument(f"{given.name} has no field {name}.", fix)
    if field.unsaved:
        message = f"Unity does not save {given.name}.{name}: it {field.unsaved}."
        raise bad_argument(message, f"Make it a serialized field in {field.path} first.")
    return field


def _move(plan: RenamePlan, use: FieldUse, name: str) -> None:
    document = use.document
    plan.places.append(use.place if plan.is_listing else Place(document.path, document.line))
    if use.part is None:
        plan.edit(document, ValueEdit(use.keys, name, is_key=True))
        return
    plan.edit(document, ValueEdit(use.keys, use.renamed(name)))
    if document.class_id == ANIMATION_CLIP:
        script = f.ref(f.lookup(document.fields, (*use.keys[:-1], "script")))
        plan.edit(document, *rehashed(document, "attribute", {use.path: use.renamed(name)}, script))
