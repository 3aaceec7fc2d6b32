"""Making materials, and reading and setting their properties."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any, NamedTuple

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused
from scenewright.core.materials import require_applied
from scenewright.core.operation import Target
from scenewright.files.commands.registry import Confirm, command
from scenewright.files.editing.file_editor import needs_editor, null
from scenewright.files.editing.hierarchy import common_fields
from scenewright.files.editing.set_field import checked_text, float_text, same_number
from scenewright.files.editing.set_reference import reference_to
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.assets import IMPORTED, asset_at, follow, identity, main_object
from scenewright.files.model.graph import MONO_BEHAVIOUR, Object
from scenewright.files.model.shaders import (
    HDRP_LIT,
    KNOWN_SHADERS,
    STANDARD,
    URP_LIT,
    Property,
    Shader,
    shader_by_ref,
    shaders_named,
)
from scenewright.files.model.to_json import number
from scenewright.files.store import builtin_assets, settings
from scenewright.files.text import fields as f
from scenewright.files.text.document import PREAMBLE, Document, UnityFile, clone
from scenewright.files.text.fields import FileRef
from scenewright.files.text.parser import Flow
from scenewright.files.types.builtin import defaults
from scenewright.files.types.scripts import SCRIPT_ID

_LISTS = {"Texture": "m_TexEnvs", "Int": "m_Ints", "Float": "m_Floats", "Color": "m_Colors"}
_LISTS_BY_TYPE = _LISTS | {"Range": "m_Floats", "Vector": "m_Colors"}
# The Editor changes keywords, the queue and the blend values together with these.
_SURFACE_SWITCHES = (
    "_Mode",
    "_Surface",
    "_Blend",
    "_AlphaClip",
    "_WorkflowMode",
    "_SurfaceType",
    "_AlphaCutoffEnable",
)
_HEX_COLOR = re.compile(r"#((?:[0-9a-fA-F]{2}){3,4})")


class _Pipeline(NamedTuple):
    name: str
    opaque: dict[str, Any]
    """What an opaque material has besides its properties."""
    version_script: str
    versions: dict[settings.Version, int]
    """The version of its materials from each Unity version on, the newest first."""


_PIPELINES = {
    builtin_assets.URP: _Pipeline(
        "URP",
        {"stringTagMap": {"RenderType": "Opaque"}},
        builtin_assets.URP_MATERIAL_VERSION,
        {(6000, 3): 10, (6000, 0): 9, (2022, 2): 7, (2021, 2): 5, (2020, 2): 4, (0, 0): 1},
    ),
    builtin_assets.HDRP: _Pipeline(
        "HDRP",
        {
            "m_ValidKeywords": ["_DISABLE_SSR_TRANSPARENT", "_NORMALMAP_TANGENT_SPACE"],
            "m_CustomRenderQueue": "2225",
            "disabledShaderPasses": [
                "MOTIONVECTORS",
                "TransparentDepthPrepass",
                "TransparentDepthPostpass",
                "TransparentBackface",
                "RayTracingPrepass",
            ],
        },
        builtin_assets.HDRP_MATERIAL_VERSION,
        {(2022, 2): 13, (2021, 3): 12},
    ),
}


def new_material(transaction: Transaction, path: str, shader_name: str | None) -> bytes:
    """An opaque material with the shader's defaults."""
    shader = _shader(transaction, shader_name)
    class_id, values = defaults("Material", transaction.version)
    values |= {"m_Name": checked_text(PurePosixPath(path).stem), "m_Shader": shader.ref.written()}
    for name, declared in sorted(shader.properties.items()):
        values["m_SavedProperties"].setdefault(_LISTS_BY_TYPE[declared.type], []).append(
            {name: _default(declared)}
        )
    documents = {2100000: Document.new(path, class_id, 2100000, "Material", values)}
    if shader.package:
        values |= clone(_PIPELINES[shader.package].opaque)
        id = transaction.random.getrandbits(62) + (1 << 32)
        documents[id] = Document.new(
            path, MONO_BEHAVIOUR, id, "MonoBehaviour", _asset_version(transaction, shader)
        )
    return UnityFile(path, PREAMBLE, documents).render()


def _asset_version(transaction: Transaction, shader: Shader) -> dict[str, Any]:
    """Without this hidden object, a render pipeline takes the material for an old one and upgrades it."""
    pipeline = _PIPELINES[shader.package]
    version = next(
        (number for since, number in pipeline.versions.items() if transaction.version >= since),
        None,
    )
    if version is None:
        raise needs_editor(
            f"In this version of Unity, a material for {shader.name} cannot be made from the files."
        )
    values = common_fields() | {"m_ObjectHideFlags": "11", "m_GameObject": null()}
    values |= defaults("MonoBehaviour", transaction.version)[1]
    return values | {
        "m_Script": FileRef(SCRIPT_ID, pipeline.version_script, IMPORTED).written(),
        "version": str(version),
    }


def _shader(transaction: Transaction, name: str | None) -> Shader:
    name = name or {"built-in": STANDARD, "URP": URP_LIT, "HDRP": HDRP_LIT}.get(
        transaction.render_pipeline
    )
    if name is None:
        raise needs_editor(
            "The project has a custom render pipeline, whose lit shader only the Editor knows."
        )
    found = shaders_named(transaction, name)
    if len(found) != 1:
        names = [each.name for each in KNOWN_SHADERS]
        message = f"The shader {name!r} is not one of {', '.join(names)}, nor declared by exactly one .shader file."
        raise Refused(
            message,
            fix=f"{did_you_mean(name, names)}Open the Editor for others.",
            code="needs_editor",
        )
    package = found[0].package
    if (
        package
        and _PIPELINES[package].name != transaction.render_pipeline
        and package not in settings.installed(transaction)
    ):
        message = f"The project does not have {_PIPELINES[package].name}, so it lacks {name!r}."
        raise Refused(message, fix="Leave out 'shader'.", code="bad_argument")
    return found[0]


def _default(declared: Property) -> Any:
    if declared.type == "Texture":
        return {"m_Texture": null(), "m_Scale": Flow(x="1", y="1"), "m_Offset": Flow(x="0", y="0")}
    numbers = [float_text(each) for each in declared.default]
    if declared.type in ("Color", "Vector"):
        return Flow(zip("rgba", [*numbers, *["0", "0", "0", "1"][len(numbers) :]], strict=False))
    return numbers[0] if numbers else "0"


def _material(transaction: Transaction, given: Any) -> Object:
    asset = transaction.targets.asset(given)
    found = (
        transaction.targets.object(asset.path)
        if asset.type == "Material" and asset.ref.type
        else None
    )
    if found is None or found.kind != "Material":
        raise Refused(
            f"{asset.path} is not a material file.",
            fix="Give a .mat file's path.",
            code="wrong_type",
        )
    return found


def _saved(material: Object) -> dict[str, tuple[str, f.Keys]]:
    """The type and the keys of each saved property. Before Unity 2017 an entry was `first: {name}` and `second`."""
    saved: dict[str, tuple[str, f.Keys]] = {}
    for kind, key in _LISTS.items():
        for index, entry in enumerate(
            map(f.mapping, f.items(f.lookup(material.fields, ("m_SavedProperties", key))))
        ):
            old_name = f.lookup(entry, ("first", "name"))
            for name in ["second"] if old_name else entry:
                saved[old_name or name] = (kind, ("m_SavedProperties", key, index, name))
    return saved


def _inherited(transaction: Transaction, material: Object) -> dict[str, tuple[str, Object, f.Keys]]:
    """Each saved property with the material that holds it: a variant saves only what differs from its parent."""
    chain = [material]
    found: dict[str, tuple[str, Object, f.Keys]] = {}
    for each in chain:
        found = {name: (kind, each, keys) for name, (kind, keys) in _saved(each).items()} | found
        path = (
            transaction.guids.path(guid)
            if (guid := f.ref(each.fields.get("m_Parent")).guid)
            else None
        )
        if path and (parent := main_object(transaction, path)) and parent not in chain:
            chain.append(parent)
    return found


def _declared(shader: Shader, saved: dict[str, tuple[str, Object, f.Keys]]) -> dict[str, Property]:
    """What the shader declares and, where that is not wholly known, what the material has saved."""
    others = {} if shader.is_whole else {name: Property(kind) for name, (kind, *_) in saved.items()}
    return others | shader.properties


def _keywords(material: Object) -> list[str]:
    values = material.fields
    return [
        *map(f.text, f.items(values.get("m_ValidKeywords"))),
        *f.text(values.get("m_ShaderKeywords")).split(),
    ]


@command("material get_properties")
def get_properties(transaction: Transaction, material: Target) -> Any:
    """Give a material's shader, queue, keywords and values."""
    found = _material(transaction, material)
    shader, saved = (
        shader_by_ref(transaction, f.ref(found.fields.get("m_Shader"))),
        _inherited(transaction, found),
    )
    properties = []
    for name, declared in _declared(shader, saved).items():
        stored = (
            f.lookup(saved[name][1].fields, saved[name][2]) if name in saved else _default(declared)
        )
        described = {"name": name, "type": declared.type, "value": _read(found, declared, stored)}
        bounds = dict(zip(("min", "max"), declared.bounds, strict=False))
        properties.append(described | ({"range": bounds} if bounds else {}))
    return {
        "assetPath": found.scene.path,
        "shader": shader.name,
        "renderQueue": f.integer(found.fields.get("m_CustomRenderQueue"), -1),
        "enabledKeywords": _keywords(found),
        "properties": properties,
    }


def _read(material: Object, declared: Property, stored: Any) -> Any:
    if declared.type == "Texture":
        texture = follow(material.scene, f.ref(f.mapping(stored).get("m_Texture")))
        return identity(texture) if texture else None
    if isinstance(stored, dict):
        return [number(each) for each in stored.values()]
    return f.integer(stored) if declared.type == "Int" else number(stored)


@command("material set_properties")
def set_properties(
    transaction: Transaction,
    material: Target,
    shader: str | None = None,
    properties: dict[str, Any] | None = None,
    render_queue: Annotated[int | None, range(-1, 5001)] = None,
    enable_keywords: list[str] | None = None,
    disable_keywords: list[str] | None = None,
    confirm: Confirm = False,
) -> Any:
    """Change a material's values, shader, queue or keywords."""
    found = _material(transaction, material)
    active = (
        _shader(transaction, shader)
        if shader
        else shader_by_ref(transaction, f.ref(found.fields.get("m_Shader")))
    )
    declared, given = _declared(active, _inherited(transaction, found)), properties or {}
    values = {
        name: _convert(transaction, found, active, name, declared[name], given[name])
        for name in given
        if name in declared
    }
    unknown = [
        f"{name}: {active.name} has no such property" for name in given if name not in declared
    ]
    result = identity(asset_at(transaction, found.scene.path))
    result |= {"shader": active.name, "applied": list(values), "unknown": unknown}
    require_applied(result)
    editor = transaction.edit(found.scene)
    if shader:
        editor.set(found, ("m_Shader",), active.ref.written())
    if render_queue is not None:
        editor.set(found, ("m_CustomRenderQueue",), str(render_queue))
    if enable_keywords or disable_keywords:
        keywords = sorted(
            {*_keywords(found), *(enable_keywords or ())} - {*(disable_keywords or ())}
        )
        is_listed = "m_ValidKeywords" in found.fields
        words = (
            [checked_text(each) for each in keywords]
            if is_listed
            else checked_text(" ".join(keywords))
        )
        editor.set(found, ("m_ValidKeywords" if is_listed else "m_ShaderKeywords",), words)
    for name, value in values.items():
        _, keys = _saved(found).get(name) or (
            None,
            _add_entry(transaction, found, name, declared[name]),
        )
        editor.set(found, keys, value)
    return result


def _convert(
    transaction: Transaction,
    material: Object,
    shader: Shader,
    name: str,
    declared: Property,
    value: Any,
) -> Any:
    saved = _inherited(transaction, material).get(name)
    stored = clone(f.lookup(saved[1].fields, saved[2])) if saved else _default(declared)
    if declared.type == "Texture":
        slot = f.mapping(stored)
        return slot | {
            "m_Texture": reference_to(
                transaction, material, value, slot.get("m_Texture"), "Texture"
            )
        }
    if declared.type in ("Color", "Vector"):
        parts = zip("rgba", _four_numbers(name, declared.type, value), strict=True)
        return Flow(
            {key: same_number(f.mapping(stored).get(key), float_text(part)) for key, part in parts}
        )
    new = same_number(stored, float_text(_number(name, value, whole=declared.type == "Int")))
    if new != stored and name in _SURFACE_SWITCHES and shader in KNOWN_SHADERS:
        raise needs_editor(
            f"{name} takes effect only with the keywords and blend values that the Editor sets with it."
        )
    return new


def _add_entry(transaction: Transaction, material: Object, name: str, declared: Property) -> f.Keys:
    keys = ("m_SavedProperties", _LISTS_BY_TYPE[declared.type])
    entries = f.lookup(material.fields, keys)
    if not isinstance(entries, list) or any("first" in each for each in entries):
        raise needs_editor(
            f"{material.scene.path} is saved in an old format that has no place for {name}."
        )
    index = sum(min(f.mapping(each), default="") < name for each in entries)
    transaction.edit(material.scene).set(
        material, keys, [*entries[:index], {name: _default(declared)}, *entries[index:]]
    )
    return (*keys, index, name)


def _four_numbers(name: str, kind: str, value: Any) -> list[float]:
    if isinstance(value, str) and (hex_color := _HEX_COLOR.fullmatch(value)):
        value = [channel / 255 for channel in bytes.fromhex(hex_color[1])]
    elif isinstance(value, dict) and "".join(sorted(value)) in ("bgr", "abgr", "xyz", "wxyz"):
        value = [value[key] for key in "rgbaxyzw" if key in value]
    if not isinstance(value, list) or len(value) not in (3, 4):
        fix = 'Give 3 or 4 numbers, or "#RRGGBB".'
        raise Refused(
            f"{name} is a {kind}, so it cannot be {repr(value)[:80]}.", fix=fix, code="wrong_type"
        )
    return [*(_number(name, each) for each in value), float(kind == "Color")][:4]


def _number(name: str, value: Any, *, whole: bool = False) -> float:
    found = number(str(value))
    if (
        not isinstance(found, float)
        or found != found
        or abs(found) > 3.4e38
        or (whole and not found.is_integer())
    ):
        fix = "Give a whole number." if whole else "Give a number."
        raise Refused(f"{name} cannot hold {repr(value)[:80]}.", fix=fix, code="wrong_type")
    return found
