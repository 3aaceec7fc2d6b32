"""Writing, moving, copying and deleting assets, always together with their `.meta`."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any

from scenewright.core.errors import Failed, Refused
from scenewright.core.operation import Target
from scenewright.files.commands.registry import Confirm, command
from scenewright.files.editing.file_editor import needs_editor
from scenewright.files.editing.set_field import checked_text
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.assets import asset_at, identity, main_object
from scenewright.files.store.asset_paths import asset_path, require_inside
from scenewright.files.store.source import decode
from scenewright.files.text import fields as f
from scenewright.files.text.document import UnityFile, require_text

_NAMED_AFTER_FILE = (
    ".mat",
    ".asset",
    ".prefab",
    ".anim",
    ".controller",
    ".physicmaterial",
    ".physicsmaterial2d",
)


def asset_identity(transaction: Transaction, path: str) -> Any:
    return identity(asset_at(transaction, path))


def new_asset_path(transaction: Transaction, given: str, confirm: bool) -> str:
    path = asset_path(transaction, given)
    if not PurePosixPath(path).suffix:
        raise Refused(
            f"{path} has no extension.", fix="Give the whole file name.", code="bad_argument"
        )
    if transaction.is_folder(path) is not None and not confirm:
        raise Refused(
            f"{path} already exists.", fix="Pass confirm=true to replace it.", code="already_exists"
        )
    return path


@command("asset create_folder")
def create_folder(transaction: Transaction, path: str) -> Any:
    """Make a folder, and any that are missing above it."""
    path = asset_path(transaction, path)
    require_inside(transaction, path)
    transaction.ensure_folder(path)
    return asset_identity(transaction, path)


@command("asset write_text")
def write_text(transaction: Transaction, path: str, contents: str, confirm: Confirm = False) -> Any:
    """Write a text file as UTF-8."""
    path, data = new_asset_path(transaction, path, confirm), checked_text(contents).encode()
    if path.lower().endswith((".unity", ".prefab", ".mat")):
        UnityFile.parse(path, data).require_sound()
    transaction.add(path, data)
    return asset_identity(transaction, path)


@command("asset read_text")
def read_text(transaction: Transaction, path: str, max_bytes: int = 1048576) -> Any:
    """Read a text file under Assets."""
    path = asset_path(transaction, path)
    require_inside(transaction, path)
    data = transaction.read(path)
    if data is None:
        raise Failed(
            f"There is no file {path}.", fix="`asset find` lists assets.", code="not_found"
        )
    if len(data) > max_bytes:
        raise Refused(
            f"{path} has {len(data):,} bytes, more than max-bytes.",
            fix="Raise max-bytes.",
            code="too_large",
        )
    contents = decode(data)
    require_text(path, contents.encode())
    return {"assetPath": path, "bytes": len(data), "contents": contents}


def _existing(transaction: Transaction, given: Any) -> str:
    path = transaction.targets.asset(given).path or ""
    require_inside(transaction, path)
    if path == "Assets" or path.endswith(".meta"):
        raise Refused(
            f"{path} is not an asset of its own.",
            fix="Name an asset under Assets.",
            code="bad_argument",
        )
    return path


def _contents(transaction: Transaction, path: str) -> list[tuple[str, bool]]:
    """An asset's path and its `.meta`, and everything below a folder, hidden files too."""
    found = [
        (each, is_folder)
        for each in (path, f"{path}.meta")
        if (is_folder := transaction.is_folder(each)) is not None
    ]
    for each, is_folder in found:
        if (transaction.workspace.root / each).is_symlink():
            raise needs_editor(f"{each} is a symbolic link.")
        if is_folder:
            found += [
                (f"{each}/{name}", inner) for name, inner in transaction.listing(each).items()
            ]
    return found


def _remove(transaction: Transaction, contents: list[tuple[str, bool]]) -> None:
    for path, is_folder in reversed(contents):
        if is_folder:
            transaction.set_folder(path, exists=False)
        else:
            transaction.write(path, None)


def _duplicate(transaction: Transaction, source: str, destination: str, *, new_guids: bool) -> None:
    if f"{destination}/".lower().startswith(f"{source}/".lower()):
        raise Refused(
            f"{destination} is {source} or lies inside it.",
            fix="Choose another place.",
            code="bad_argument",
        )
    if (
        not transaction.is_folder(source)
        and PurePosixPath(source).suffix.lower() != PurePosixPath(destination).suffix.lower()
    ):
        fix = "Give the whole new path, with the same extension."
        raise Refused(
            f"{destination} has another extension than {source}.", fix=fix, code="bad_argument"
        )
    transaction.prepare_place(destination)
    for path, is_folder in _contents(transaction, source):
        copy, data = destination + path.removeprefix(source), transaction.read(path)
        if is_folder:
            transaction.set_folder(copy, exists=True)
        elif new_guids and path.endswith(".meta"):
            guid = (
                transaction.guid(copy.removesuffix(".meta")) or transaction.new_guid()
            )  # What is replaced keeps its users.
            transaction.write(
                copy, re.sub(rb"(?m)^guid: *\S+", f"guid: {guid}".encode(), data or b"", count=1)
            )
        else:
            transaction.write(copy, data)
    _follow_name(transaction, PurePosixPath(source).stem, destination)


def _follow_name(transaction: Transaction, former: str, path: str) -> None:
    """Unity names an asset's main object after its file."""
    name = PurePosixPath(path).stem
    main = (
        main_object(transaction, path)
        if name != former and path.lower().endswith(_NAMED_AFTER_FILE)
        else None
    )
    if main and main.peek("m_Name") == former:
        transaction.edit(main.scene).set(main, ("m_Name",), checked_text(name))


@command("asset move")
def move(
    transaction: Transaction, asset: Target, destination: Annotated[str, "The whole new path."]
) -> Any:
    """Move an asset or a folder. References keep working, since its GUID goes with it."""
    source, given = _existing(transaction, asset), destination
    destination = asset_path(transaction, given)
    if (
        transaction.is_folder(destination) is not None
        or transaction.is_folder(f"{destination}.meta") is not None
    ):
        fix = "Give a new path that is free. To change only the case of a name, open the Editor."
        raise Refused(f"{destination} already exists.", fix=fix, code="already_exists")
    contents = _contents(transaction, source)
    _duplicate(transaction, source, destination, new_guids=False)
    _remove(transaction, contents)
    moves = {path: destination + path.removeprefix(source) for path, _ in contents}
    transaction.moved_from |= {
        new: transaction.moved_from.pop(old, old) for old, new in moves.items()
    }
    transaction.targets.follow_moves(moves)
    for index, entry in enumerate(
        map(f.mapping, f.items(transaction.settings("EditorBuildSettings").get("m_Scenes")))
    ):
        if (path := f.text(entry.get("path"))) in moves:
            transaction.edit_settings("EditorBuildSettings")["m_Scenes"][index]["path"] = moves[
                path
            ]
    return asset_identity(transaction, destination)


@command("asset rename")
def rename(transaction: Transaction, asset: Target, new_name: str) -> Any:
    """Rename an asset or a folder in place. The extension is kept."""
    source = PurePosixPath(_existing(transaction, asset))
    if re.search(r"[/\\]", new_name) or not new_name.strip(". "):
        raise Refused(
            f"{new_name!r} is not a plain name.",
            fix="Use `asset move` for a path.",
            code="bad_argument",
        )
    suffix = "" if transaction.is_folder(str(source)) else source.suffix
    return move(
        transaction, str(source), f"{source.parent}/{new_name.removesuffix(suffix)}{suffix}"
    )


@command("asset copy")
def copy(
    transaction: Transaction,
    asset: Target,
    destination: Annotated[str, "The whole new path."],
    confirm: Confirm = False,
) -> Any:
    """Copy an asset or a folder. The copy gets a GUID of its own."""
    source = _existing(transaction, asset)
    destination = asset_path(transaction, destination)
    if transaction.is_folder(destination) is not None and (
        transaction.is_folder(source) or transaction.is_folder(destination) or not confirm
    ):
        fix = "Choose another path. A file is replaced with confirm=true."
        raise Refused(f"{destination} already exists.", fix=fix, code="already_exists")
    _duplicate(transaction, source, destination, new_guids=True)
    transaction.ensure_meta(destination)
    return asset_identity(transaction, destination)


@command("asset delete")
def delete(transaction: Transaction, asset: Target, confirm: Confirm = False) -> Any:
    """Delete an asset or a whole folder. `references` shows first what uses it."""
    path = _existing(transaction, asset)
    if not confirm:
        raise Refused(
            f"Deleting {path} cannot be undone.",
            fix="Pass confirm=true.",
            code="needs_confirmation",
        )
    former = asset_identity(transaction, path)
    _remove(transaction, _contents(transaction, path))
    return former
