"""Finding assets by name, type and label."""

from pathlib import PurePosixPath
from typing import Annotated, Any

from scenewright.core.errors import Failed
from scenewright.files.commands.assets import asset_identity
from scenewright.files.commands.registry import command
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.assets import asset_at, main_object
from scenewright.files.model.graph import MONO_BEHAVIOUR
from scenewright.files.model.schema import family, is_a
from scenewright.files.store.asset_paths import asset_path
from scenewright.files.text import fields as f
from scenewright.files.text.document import parse_meta

_SEARCH_TYPES = {
    "scene": ".unity",
    "prefab": ".prefab",
    "script": ".cs",
    "model": ".fbx .obj .blend .dae",
}


@command("asset find")
def find(
    transaction: Transaction,
    type: str | None = None,
    name: Annotated[str | None, "Part of the name."] = None,
    label: str | None = None,
    search_in: str = "Assets",
    limit: Annotated[int, range(1, 1_000_000)] = 200,
) -> Any:
    """List the assets that match every filter."""
    folder = asset_path(transaction, search_in)
    folders = (
        [each for each in transaction.own_folders if each != "Assets"]
        if folder == "Packages"
        else [folder]
    )
    if not all(
        transaction.listing(transaction.location(each)) or transaction.is_folder(each)
        for each in folders
    ):
        raise Failed(f"There is no folder {folder}.", fix="Correct search-in.", code="not_found")
    found = []
    for path in sorted(
        path for each in folders for path, _ in transaction.walk(each) if not path.endswith(".meta")
    ):
        if name and name.casefold() not in PurePosixPath(path).stem.casefold():
            continue
        if (not type or _is_of_type(transaction, path, type)) and (
            not label or label in _labels(transaction, path)
        ):
            found.append(asset_identity(transaction, path))
            if len(found) == limit:
                break
    return found


def _is_of_type(transaction: Transaction, path: str, wanted: str) -> bool:
    wanted = wanted.removeprefix("t:").rpartition(".")[2].lower()
    if wanted in _SEARCH_TYPES:
        return path.lower().endswith(tuple(_SEARCH_TYPES[wanted].split()))
    if wanted == "folder":
        return bool(transaction.is_folder(path))
    kind = asset_at(transaction, path).type
    if wanted == "sprite":
        return kind == "Texture2D" and b"\n  textureType: 8" in (
            transaction.read(f"{path}.meta") or b""
        )
    main = main_object(transaction, path) if path.lower().endswith(".asset") else None
    return wanted in map(str.lower, family(kind)) or bool(
        main and main.class_id == MONO_BEHAVIOUR and is_a(main, wanted)
    )


def _labels(transaction: Transaction, path: str) -> list[Any]:
    meta = transaction.read(f"{path}.meta") or b""
    return f.items(parse_meta(f"{path}.meta", meta).get("labels")) if b"\nlabels:" in meta else []
