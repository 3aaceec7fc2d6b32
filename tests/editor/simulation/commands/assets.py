"""asset and authoring commands."""

import os

from .. import asset_files, references
from ..assets import Asset
from ..basics import Invalid, Missing
from ..catalog import command
from ..references import identity

GUARDS = "confirm:bool dry-run:bool"


def _destination(editor, path, *, confirm):
    path = editor.assets.confine(path)
    if not os.path.splitext(path)[1]:
        raise Invalid(f"The path '{path}' needs a file extension.")
    if editor.assets.at(path) and not confirm:
        raise Invalid(f"'{path}' already exists. Pass confirm=true to overwrite it.")
    return path


def _preview(editor, path):
    return {**dict.fromkeys(identity(editor, editor.assets.default_material)), "assetPath": path}


def _put(editor, path, content, confirm, dry_run):
    path = _destination(editor, path, confirm=confirm or dry_run)
    return (
        _preview(editor, path)
        if dry_run
        else identity(editor, editor.assets.replace(path, content))
    )


def _bytes(path):
    if not os.path.isfile(path):
        raise Missing(f"There is no file at '{path}'.")
    with open(path, "rb") as file:
        return file.read()


@command(
    "asset create", "create_asset", "destructive", f"path! type! shader {GUARDS}", batch="loose"
)
def create(editor, path, type, shader, confirm, dry_run):
    """Create a material or a ScriptableObject asset."""
    path, kind = _destination(editor, path, confirm=confirm or dry_run), type.rpartition(".")[2]
    if kind != "Material" and kind not in editor.compiler.data_types:
        raise Missing(f"Could not resolve the asset type '{type}'.")
    if shader and shader not in asset_files.shaders(editor):
        raise Missing(f"There is no shader named '{shader}'.")
    if dry_run:
        return {**_preview(editor, path), "type": kind}
    asset = editor.assets.replace(path, "")
    asset.type, asset.values, asset.loaded = kind, {}, True
    if kind == "Material":
        asset_files.use_shader(
            asset, shader or (asset_files.URP_LIT if editor.options.urp else "Standard")
        )
    else:
        asset.fields = editor.compiler.data_types[kind]
    asset_files.save(editor, asset)
    return identity(editor, asset)


@command("asset import", "import_asset", "destructive", f"source! path! {GUARDS}", batch="loose")
def import_file(editor, source, path, confirm, dry_run):
    """Copy a file from outside into the project."""
    return _put(editor, path, _bytes(editor.assets.file(source)), confirm, dry_run)


@command(
    "asset copy", "copy_asset", "destructive", f"asset:ref! destination! {GUARDS}", batch="loose"
)
def copy(editor, asset, destination, confirm, dry_run):
    """Duplicate an asset."""
    return _put(
        editor,
        destination,
        _bytes(editor.assets.file(references.asset(editor, asset).path)),
        confirm,
        dry_run,
    )


@command(
    "asset write_text", "write_text_file", "destructive", f"path! contents! {GUARDS}", batch="loose"
)
def write_text(editor, path, contents, confirm, dry_run):
    """Write a text file and import it."""
    return _put(editor, path, contents, confirm, dry_run)


@command("asset read_text", "read_text_file", "read", "path! max-bytes:int=1048576")
def read_text(editor, path, max_bytes):
    """Read a text file of the project."""
    path = editor.assets.confine(path)
    content = _bytes(editor.assets.file(path))
    if len(content) > max_bytes:
        raise Invalid(f"'{path}' has {len(content)} bytes, more than the limit of {max_bytes}.")
    return {
        "assetPath": path,
        "bytes": len(content),
        "contents": content.decode("utf-8-sig", errors="replace"),
    }


@command("asset create_folder", "create_folder", "idempotent", "path!", batch="loose")
def create_folder(editor, path):
    """Create a folder and any that it lies in."""
    return identity(editor, editor.assets.make_folder(editor.assets.confine(path)))


def _move(editor, asset, destination, dry_run):
    assets, source = editor.assets, asset.path
    if assets.at(destination):
        raise Invalid(f"'{destination}' already exists.")
    if dry_run:
        return identity(editor, Asset(destination, asset.guid))
    assets.make_folder(destination.rpartition("/")[0])
    for suffix in ("", ".meta"):
        os.rename(assets.file(source) + suffix, assets.file(destination) + suffix)
    for moved in assets.under(source):
        old, moved.path = moved.path, destination + moved.path[len(source) :]
        assets.known[moved.path] = assets.known.pop(old)
        for scene in (*editor.world.scenes, moved.contents):
            if scene and scene.path == old:
                scene.path = moved.path
    return identity(editor, asset)


@command(
    "asset move", "move_asset", "additive", "asset:ref! destination! dry-run:bool", batch="loose"
)
def move(editor, asset, destination, dry_run):
    """Move an asset, keeping its GUID."""
    return _move(
        editor, references.asset(editor, asset), editor.assets.confine(destination), dry_run
    )


@command(
    "asset rename", "rename_asset", "additive", "asset:ref! new-name! dry-run:bool", batch="loose"
)
def rename(editor, asset, new_name, dry_run):
    """Rename an asset in its folder."""
    if "/" in new_name or "\\" in new_name:
        raise Invalid("The new name cannot hold a path.")
    found = references.asset(editor, asset)
    extension = os.path.splitext(found.path)[1]
    destination = f"{found.path.rpartition('/')[0]}/{new_name.removesuffix(extension)}{extension}"
    return _move(editor, found, destination, dry_run)


@command("asset delete", "delete_asset", "destructive", f"asset:ref! {GUARDS}", batch="loose")
def delete(editor, asset, confirm, dry_run):
    """Delete an asset or a folder for good."""
    assets, found = editor.assets, references.asset(editor, asset)
    if not dry_run:
        if not confirm:
            raise Invalid(f"Deleting '{found.path}' needs confirm=true.")
        for path in [*reversed(list(assets.paths(found.path))), found.path]:
            file = assets.file(assets.at(path).path)
            (os.rmdir if os.path.isdir(file) else os.remove)(file)
            os.remove(file + ".meta")
            del assets.known[path]
    return identity(editor, found)


@command("asset find", "find_assets", "read", "type name label search-in limit:int=200")
def find(editor, type, name, label, search_in, limit):
    """Search the project's assets by type, name or label."""
    if not (type or name or label):
        raise Invalid("At least one of type, name and label is needed.")
    assets = editor.assets
    kind = type and type.rpartition(".")[2]
    kind = {
        "Prefab": "GameObject",
        "Scene": "SceneAsset",
        "Script": "MonoScript",
        "Texture": "Texture2D",
    }.get(kind, kind)
    found = [
        {**_preview(editor, asset.path), "guid": asset.guid, "type": asset.type}
        for asset in map(assets.at, assets.paths(assets.confine(search_in or assets.root)))
        if not label
        and kind in (None, "", "Object", asset.type)
        and (name or "").lower() in asset.name.lower()
    ]
    if len(found) > limit and editor.version.since("1.0"):
        editor.console.warn(f"Only the first {limit} of {len(found)} assets are listed.")
    search = f"{f't:{type}' if type else ''} {name or ''}".strip()
    return editor.version.records(
        "assets", found[:limit], filter=search, truncated=len(found) > limit
    )


@command("authoring get_root", "get_authoring_root", "read")
def get_root(editor):
    """Show the folder to which asset commands are confined."""
    return {"root": editor.assets.root}


@command("authoring set_root", "set_authoring_root", "idempotent", "root!", batch="loose")
def set_root(editor, root):
    """Confine asset commands to a folder."""
    parts = root.rstrip("/").split("/")
    if parts[0] != "Assets" or ".." in parts:
        raise Invalid(f"Authoring root '{root}' must be under the project's Assets/ folder.")
    editor.assets.root = "/".join(parts)
    return get_root(editor)
