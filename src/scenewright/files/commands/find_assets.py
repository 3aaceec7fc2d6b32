"""Finding assets by name, type and label."""

from pathlib import PurePosixPath
from typing import Annotated, Any

from scenewright.core.errors import Failed
from scenewright.files.commands.assets import asset_identity
from scenewright.files.commands.registry import command
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import asset_at, main_object
from scenewright.project.model.classes import is_a
from scenewright.project.model.graph import MONO_BEHAVIOUR
from scenewright.project.store.asset_paths import asset_path
from scenewright.unity.file_kinds import FileKind, kind_of
from scenewright.unity.unity_classes import family
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import parse_meta

_SEARCH_TYPES = ("scene", "prefab", "script", "model")


@command("asset find")
def find(
    transaction: Transaction,
    type: Annotated[str | None, "Such as Prefab, Scene, Texture2D or a script's class."] = None,
    name: Annotated[str | None, "Part of the name."] = None,
    label: Annotated[str | None, "An asset label."] = None,
    search_in: Annotated[str, "A folder."] = "Assets",
    limit: Annotated[int, "List at most this many.", range(1, 1_000_000)] = 200,
) -> Any:
    """List the assets that match every filter."""
    folder = asset_path(transaction, search_in)
    folders = transaction.own_folders[1:] if folder == "Packages" else [folder]
    if not all(
        transaction.listing(transaction.location(top)) or transaction.is_folder(top)
        for top in folders
    ):
        raise Failed(f"There is no folder {folder}.", fix="Correct search-in.", code="not_found")
    paths = (path for top in folders for path, _ in transaction.walk(top))
    found = [
        path
        for path in sorted(paths)
        if not path.endswith(".meta")
        and (not name or name.casefold() in PurePosixPath(path).stem.casefold())
        and (not type or _is_of_type(transaction, path, type))
        and (not label or label in _labels(transaction, path))
    ]
    if len(found) > limit:
        transaction.note(f"These are the first {limit} of {len(found)} assets. Raise `limit`.")
    return [asset_identity(transaction, path) for path in found[:limit]]


def _is_of_type(transaction: Transaction, path: str, wanted: str) -> bool:
    wanted = wanted.removeprefix("t:").rpartition(".")[2].lower()
    if wanted in _SEARCH_TYPES:
        return kind_of(path) is FileKind[wanted.upper()]
    if wanted == "folder":
        return bool(transaction.is_folder(path))
    kind = asset_at(transaction, path).type
    if wanted == "sprite":
        return kind == "Texture2D" and b"\n  textureType: 8" in _meta(transaction, path)
    main = main_object(transaction, path) if kind_of(path) is FileKind.ASSET else None
    if main and main.class_id == MONO_BEHAVIOUR and is_a(main, wanted):
        return True
    return wanted in map(str.lower, family(kind))


def _labels(transaction: Transaction, path: str) -> list[Any]:
    meta = _meta(transaction, path)
    return f.items(parse_meta(f"{path}.meta", meta).get("labels")) if b"\nlabels:" in meta else []


def _meta(transaction: Transaction, path: str) -> bytes:
    return transaction.read(transaction.meta_of(path)) or b""
