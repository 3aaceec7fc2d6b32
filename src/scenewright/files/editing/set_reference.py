"""Works out the reference to store in a field, and refuses a target of the wrong type."""

from contextlib import suppress
from typing import Any

from scenewright.core.errors import Refused
from scenewright.core.locator import ambiguous
from scenewright.core.objects import object_reference
from scenewright.files.editing.file_editor import (
    NESTED_PREFABS,
    needs_editor,
    null,
    require_certain,
)
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.assets import IMPORTED, NATIVE, Asset, follow, main_of
from scenewright.files.model.graph import MONO_BEHAVIOUR, Component, GameObject, Object
from scenewright.files.model.schema import family, is_a
from scenewright.files.text import fields as f
from scenewright.files.text.document import parse_meta
from scenewright.files.text.fields import FileRef

_SINGLE_SPRITE = 21300000


def reference_to(
    transaction: Transaction, owner: Object, given: Any, stored: Any, declared: str | None
) -> Any:
    """What to store in a field of `owner` so that it points at `given`. `stored` is what it holds now."""
    if given is None:
        return null()
    with suppress(ValueError):
        given = object_reference(given)
    held = f.ref(stored)
    if (
        held.guid and given == f"guid:{held.guid}:{held.id}"
    ):  # It may be in a package that is not on disk.
        return stored
    current = follow(owner.scene, held)
    target = transaction.targets.find(given)
    if (
        isinstance(target, Asset)
        and target.path
        and target.path.lower().endswith(".prefab")
        and not target.ref.id
    ):
        target = main_of(transaction.scene(target.path)) or target
    target = (
        _fitted(transaction, target, declared) if declared else _like(transaction, target, current)
    )
    if target is current:
        return stored
    if isinstance(target, Asset):
        if not target.ref.id:
            raise needs_editor(
                f"The id of what {target.path} holds comes from its importer, not from the files."
            )
        return _external(transaction, target.path, target.ref)
    if target.scene.path == owner.scene.path:
        return FileRef(transaction.edit(owner.scene).local_id(target)).written()
    if target.scene.path.lower().endswith(".unity"):
        message = f"{owner.scene.path} cannot point at an object of the scene {target.scene.path}."
        raise Refused(
            message, fix="Point at an asset, or at an object of the same file.", code="wrong_scene"
        )
    require_certain(target)
    storage = IMPORTED if target.scene.is_prefab else NATIVE
    return _external(
        transaction, target.scene.path, FileRef(target.id, target.scene.guid or "", storage)
    )


def _external(transaction: Transaction, path: str | None, target: FileRef) -> Any:
    if not target.guid:
        raise needs_editor(f"{path} has no .meta file yet, so nothing can point at it.")
    is_old_prefab = transaction.version < NESTED_PREFABS and (path or "").lower().endswith(
        ".prefab"
    )
    return (target._replace(type=NATIVE) if is_old_prefab else target).written()


def _like(
    transaction: Transaction, target: Object | Asset, current: Object | Asset | None
) -> Object | Asset:
    """With no declared type, what the field holds now is the only evidence of what it takes."""
    if isinstance(current, Component):
        return (
            target if isinstance(target, Component) else _fitted(transaction, target, current.type)
        )
    if (
        current is None
        or current.type == "Object"
        or (isinstance(current, Object) and current.class_id == MONO_BEHAVIOUR)
    ):
        return target
    is_script_asset = isinstance(current, Asset) and (current.path or "").lower().endswith(".asset")
    return (
        target
        if is_script_asset
        else _fitted(transaction, target, "Texture" if "Texture" in current.type else current.type)
    )


def _fitted(transaction: Transaction, target: Object | Asset, wanted: str) -> Object | Asset:
    """The target, or the part of it that has the wanted type, as dragging it onto the field would choose."""
    if isinstance(target, Asset):
        if wanted == "Sprite" and target.type == "Texture2D":
            return _sprite(transaction, target)
        is_native = (
            target.ref.type == NATIVE and target.path and target.path.lower().endswith(".asset")
        )
        main = (
            main_of(transaction.scene(target.path))
            if is_native and target.path and target.type != "Object"
            else None
        )
        if (
            wanted in family(target.type)
            or target.type == "Object"
            or (main and is_a(main, wanted))
        ):
            return target
    elif is_a(target, wanted):
        return target
    elif isinstance(target, Component) and wanted == "GameObject":
        return target.owner
    elif isinstance(target, GameObject) and (
        matches := [each for each in target.components if is_a(each, wanted)]
    ):
        if len(matches) > 1:
            raise ambiguous(wanted, ((each.handle, each.type) for each in matches))
        return matches[0]
    raise Refused(
        f"The field takes a {wanted}, not a {target.type}.",
        fix=f"Give a {wanted}.",
        code="wrong_type",
    )


def _sprite(transaction: Transaction, texture: Asset) -> Asset:
    """A texture's only sprite. Unity 6 imports even one sprite as a sheet."""
    sprites = _sprites(transaction, f"{texture.path}.meta") if texture.ref.guid else {}
    if not sprites:
        raise Refused(
            f"{texture.path} is not imported as a sprite.",
            fix="Open the Editor.",
            code="wrong_type",
        )
    if len(sprites) > 1:
        raise ambiguous(
            str(texture.path),
            ((f"guid:{texture.ref.guid}:{id}", name) for id, name in sprites.items()),
        )
    return Asset(texture.path, texture.ref._replace(id=next(iter(sprites))), "Sprite")


def _sprites(transaction: Transaction, meta: str) -> dict[int, str]:
    """Their names by fileID. Before Unity 2019 the ids were in a table of their own."""
    importer = f.mapping(parse_meta(meta, transaction.read(meta) or b"").get("TextureImporter"))
    if importer.get("textureType") != "8":
        return {}
    if importer.get("spriteMode") != "2":
        return {_SINGLE_SPRITE: ""}
    table = {
        f.text(name): id for id, name in f.mapping(importer.get("fileIDToRecycleName")).items()
    }
    sheet = map(f.mapping, f.items(f.lookup(importer, ("spriteSheet", "sprites"))))
    named = ((f.text(each.get("name")), each.get("internalID")) for each in sheet)
    return {id: name for name, own in named if (id := f.integer(own or table.get(name)))}
