"""material commands."""

import re

from .. import asset_files, references
from ..basics import Invalid, Missing
from ..binding import UNCONVERTIBLE, to_reference
from ..catalog import command
from ..geometry import single
from ..references import identity


def _load(editor, material):
    return asset_files.load(editor, references.asset(editor, material, "Material"))


def _describe(editor, name, value):
    if isinstance(value, list):
        return {"name": name, "type": "Color", "value": value}
    if isinstance(value, float):
        return {"name": name, "type": "Range", "value": value, "range": {"min": 0.0, "max": 1.0}}
    return {"name": name, "type": "Texture", "value": value and identity(editor, value)}


@command("material get_properties", "get_material_properties", "read", "material:ref!")
def get_properties(editor, material):
    """Read a material's shader, colours, numbers and textures."""
    asset = _load(editor, material)
    return {
        "assetPath": asset.path,
        "shader": asset.shader,
        "renderQueue": asset.render_queue,
        "enabledKeywords": list(asset.keywords),
        "properties": [_describe(editor, name, value) for name, value in asset.values.items()],
    }


def _parse(editor, default, value):
    if isinstance(default, float):
        return single(value)
    if default is None:
        return None if value is None else references.asset(editor, to_reference(value), "Texture2D")
    if isinstance(value, str) and re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value):
        value = [channel / 255 for channel in bytes.fromhex(value[1:])]
    if not isinstance(value, list) or len(value) not in (3, 4):
        raise ValueError("a colour is 3 or 4 numbers, or #RRGGBB")
    return [single(channel) for channel in [*value, 1][:4]]


@command(
    "material set_properties",
    "set_material_properties",
    "destructive",
    "material:ref! shader properties:object render-queue/renderQueue:int? "
    "enable-keywords/enableKeywords:str[] "
    "disable-keywords/disableKeywords:str[] confirm:bool dry-run:bool",
    batch="loose",
)
def set_properties(
    editor, material, shader, properties, render_queue, enable_keywords, disable_keywords, **guards
):
    """Change a material's shader, colours, numbers or textures, and save it."""
    asset = _load(editor, material)
    if shader and shader not in asset_files.shaders(editor):
        raise Missing(f"There is no shader named '{shader}'.")
    defaults = asset_files.SHADERS[shader or asset.shader][1]
    applied, unknown = {}, []
    for name, value in (properties or {}).items():
        if name not in defaults:
            unknown.append(f"{name}: the shader has no such property")
            continue
        try:
            applied[name] = _parse(editor, defaults[name], value)
        except (*UNCONVERTIBLE, Invalid) as error:
            unknown.append(f"{name}: {error}")
    if unknown and not (
        applied or shader or enable_keywords or disable_keywords or render_queue is not None
    ):
        raise Invalid(f"Nothing could be applied. {'; '.join(unknown)}")
    if not guards["dry_run"]:
        asset_files.use_shader(asset, shader or asset.shader)
        asset.values.update(applied)
        asset.render_queue = asset.render_queue if render_queue is None else render_queue
        asset.keywords = sorted(
            {*asset.keywords, *(enable_keywords or ())} - set(disable_keywords or ())
        )
        asset_files.save(editor, asset)
    return {
        **identity(editor, asset),
        "shader": shader or asset.shader,
        "applied": list(applied),
        "unknown": unknown,
    }


@command(
    "material list_shaders",
    "list_shaders",
    "read",
    "filter include-builtin/includeBuiltin:bool=true limit:int=200",
)
def list_shaders(editor, filter, include_builtin, limit):
    """List the shaders that a material can use."""
    names = [
        name
        for name in asset_files.shaders(editor)
        if include_builtin or name.startswith("Universal")
    ]
    found = [{"name": name} for name in names if (filter or "").lower() in name.lower()]
    return editor.version.records("shaders", found[:limit])
