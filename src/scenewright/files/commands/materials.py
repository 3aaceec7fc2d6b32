"""Making materials, and reading and setting their properties."""

from pathlib import PurePosixPath
from typing import Annotated, Any, NamedTuple

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused
from scenewright.core.operation import Target
from scenewright.files.commands.registry import Confirm, command
from scenewright.files.editing.file_editor import needs_editor, null
from scenewright.files.editing.hierarchy import common_fields
from scenewright.files.editing.material_values import (
    LISTS_BY_TYPE,
    MaterialValues,
    default_value,
    keywords_of,
    surface_fields,
)
from scenewright.files.editing.scalars import checked_text
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import IMPORTED, asset_at, identity
from scenewright.project.model.graph import MONO_BEHAVIOUR, Object
from scenewright.project.model.shaders import (
    HDRP_LIT,
    KNOWN_SHADERS,
    STANDARD,
    URP_LIT,
    Property,
    Shader,
    shader_by_ref,
    shaders_named,
)
from scenewright.project.model.surfaces import (
    SEPARATE_ALPHA,
    TRANSPARENCY,
    SurfaceSettings,
    surface_for,
)
from scenewright.project.store import settings
from scenewright.project.types.builtin import defaults
from scenewright.project.types.scripts import SCRIPT_ID
from scenewright.unity import builtin_assets
from scenewright.unity.materials import require_applied
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import PREAMBLE, Document, UnityFile, clone
from scenewright.unity_yaml.fields import FileRef

_LATER_URP = ("_AlphaToMask", "_BlendModePreserveSpecular", "_DstBlendAlpha", "_SrcBlendAlpha")
_URP_GRAPH_PROPERTIES = {
    **dict.fromkeys(("_QueueControl", "_QueueOffset"), Property("Float")),
    **dict.fromkeys(
        ("unity_Lightmaps", "unity_LightmapsInd", "unity_ShadowMasks"), Property("Texture")
    ),
}
_SWITCHES = ("_Mode", "_Surface", "_Blend", "_AlphaClip", "_SurfaceType", "_AlphaCutoffEnable")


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
        {(6000, 2): 10, (6000, 0): 9, (2022, 2): 7, (2021, 2): 5, (2020, 2): 4, (0, 0): 1},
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
    is_early_urp = shader.package == builtin_assets.URP and transaction.version < SEPARATE_ALPHA
    package = shader.package or _graph_pipeline(transaction, shader)
    properties = shader.properties
    if shader.targets and package == builtin_assets.URP and transaction.version >= (2021, 2):
        properties = _URP_GRAPH_PROPERTIES | properties
    for name, declared in sorted(properties.items()):
        if not (is_early_urp and name in _LATER_URP):
            entries = values["m_SavedProperties"].setdefault(LISTS_BY_TYPE[declared.type], [])
            entries.append({name: default_value(declared)})
            if declared.texture.guid:
                entries[-1][name]["m_Texture"] = declared.texture.written()
    documents = {2100000: Document.new(path, class_id, 2100000, "Material", values)}
    if shader.package:
        values |= clone(_PIPELINES[shader.package].opaque)
    if package:
        shader = shader._replace(package=package)
        id = transaction.random.getrandbits(62) + (1 << 32)
        documents[id] = Document.new(
            path, MONO_BEHAVIOUR, id, "MonoBehaviour", _asset_version(transaction, shader)
        )
    return UnityFile(path, PREAMBLE, documents).render()


def _graph_pipeline(transaction: Transaction, shader: Shader) -> str:
    """The package of the project's render pipeline, if the shader is a graph for that."""
    for package in shader.targets or ():
        if _PIPELINES[package].name == transaction.render_pipeline:
            return package
    return ""


def _asset_version(transaction: Transaction, shader: Shader) -> dict[str, Any]:
    """The hidden object without which a render pipeline would upgrade the material as old."""
    pipeline = _PIPELINES[shader.package]
    version = next(
        (number for since, number in pipeline.versions.items() if transaction.version >= since),
        None,
    )
    if version is None:
        raise needs_editor(
            f"In this version of Unity, a material for {shader.name} cannot be made from the files."
        )
    if shader.package == builtin_assets.URP:  # It has changed within a version of Unity.
        recorded = transaction.settings("URPProjectSettings").get("m_LastMaterialVersion")
        version = max(version, f.integer(recorded))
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
        names = [known.name for known in KNOWN_SHADERS]
        message = (
            f"The shader {name!r} is not one of {', '.join(names)}, "
            "nor the name of exactly one .shader file or shader graph."
        )
        raise Refused(
            message,
            fix=f"{did_you_mean(name, names)}Give a shader's path, or open the Editor.",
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


def _material(transaction: Transaction, given: Any) -> Object:
    asset = transaction.targets.asset(given)
    is_file = asset.type == "Material" and asset.ref.type
    found = transaction.targets.object(asset.path) if is_file else None
    if found is None or found.kind != "Material":
        message = f"{asset.path} is not a material file."
        raise Refused(message, fix="Give a .mat file's path.", code="wrong_type")
    return found


def _shader_of(transaction: Transaction, material: Object) -> Shader:
    return shader_by_ref(transaction, f.ref(material.fields.get("m_Shader")))


@command("material get_properties")
def get_properties(transaction: Transaction, material: Target) -> Any:
    """Give a material's shader, queue, keywords and values."""
    found = _material(transaction, material)
    shader = _shader_of(transaction, found)
    values, properties = MaterialValues(transaction, found, shader), []
    for name, declared in values.declared.items():
        described = {"name": name, "type": declared.type, "value": values.read(name)}
        if declared.bounds:
            described["range"] = dict(zip(("min", "max"), declared.bounds, strict=False))
        properties.append(described)
    return {
        "assetPath": found.scene.path,
        "shader": shader.name,
        "renderQueue": f.integer(found.fields.get("m_CustomRenderQueue"), -1),
        "enabledKeywords": keywords_of(found),
        "properties": properties,
    }


@command("material set_properties")
def set_properties(
    transaction: Transaction,
    material: Target,
    shader: Annotated[str | None, "A shader's name, such as Standard."] = None,
    properties: Annotated[dict[str, Any] | None, 'Such as {"_Color": [1, 0, 0, 1]}.'] = None,
    render_queue: Annotated[
        int | None, "The render queue, or -1 for the shader's own.", range(-1, 5001)
    ] = None,
    enable_keywords: Annotated[list[str] | None, "Shader keywords to switch on."] = None,
    disable_keywords: Annotated[list[str] | None, "Shader keywords to switch off."] = None,
    confirm: Confirm = False,
) -> Any:
    """Change a material's values or shader. Keywords, blending and the queue follow the values.

    Notes:
        A value, keyword or queue that is given outranks those that would follow. These make a
        material transparent or cut out:

        - Standard takes `_Mode` 3, or 2 to fade, or 1 to cut out.
        - URP Lit and Unlit take `_Surface` 1, with a `_Blend` of 0 to 3 for alpha, premultiply,
          additive or multiply, or `_AlphaClip` 1.
        - HDRP Lit takes `_SurfaceType` 1, or `_AlphaCutoffEnable` 1.

        For any other shader these are only stored, and the reply says so. HDRP's other blend modes
        and a variant's transparency need an Editor. Of a shader graph, the files know the exposed
        and the saved properties. In an Editor, Pipeline cannot set the render type or switch
        passes.
    """
    found, given = _material(transaction, material), properties or {}
    former = _shader_of(transaction, found)
    active = _shader(transaction, shader) if shader else former
    values = MaterialValues(transaction, found, active)
    applied = [name for name in given if name in values.declared]
    why = "has no such property" if active.is_whole else "shows no such property in the files"
    unknown = [f"{name}: {active.name} {why}" for name in given if name not in applied]
    for name in applied:
        values.change(name, given[name])
    result = identity(asset_at(transaction, found.scene.path))
    result |= {"shader": active.name, "applied": applied, "unknown": unknown}
    require_applied(result)
    surface = _follow_values(transaction, values, active, applied, is_new=active != former)
    if surface.render_type is not None and f.ref(found.fields.get("m_Parent")).id:
        raise needs_editor(f"{found.scene.path} is a variant, whose surface only Unity can change.")
    surface.keywords |= dict.fromkeys(enable_keywords or (), True)
    surface.keywords |= dict.fromkeys(disable_keywords or (), False)
    surface.queue = surface.queue if render_queue is None else render_queue
    fields = surface_fields(found, surface)
    if shader:
        fields["m_Shader"] = active.ref.written()
    editor = transaction.edit(found.scene)
    for name, value in fields.items():
        editor.set(found, (name,), value)
    values.store(editor)
    _note_what_will_not_show(transaction, values, active)
    return result


def _follow_values(
    transaction: Transaction,
    values: MaterialValues,
    shader: Shader,
    given: list[str],
    *,
    is_new: bool,
) -> SurfaceSettings:
    """Change what the Inspector would along with the `given` values, or with a new shader."""
    has_new_map = "_EmissionMap" in values.changed() and values.level("_EmissionMap")
    is_black = "_EmissionColor" in values.declared and not values.level("_EmissionColor")
    if has_new_map and is_black and "_EmissionColor" not in given:
        values.change("_EmissionColor", [1, 1, 1])  # The map is multiplied by it.
    changed = values.changed()
    if is_new:  # Emission keeps its switch, whatever colour was left in it.
        changed += [name for name in values.declared if not name.startswith("_Emission")]
    surface = surface_for(shader, values.level, changed, transaction.version)
    for name, value in surface.floats.items():
        is_so = name in values.declared and values.level(name) == value
        if not (is_so or name in given):
            values.change(name, value)
    return surface


def _note_what_will_not_show(
    transaction: Transaction, values: MaterialValues, shader: Shader
) -> None:
    changed = values.changed()
    if shader.name not in TRANSPARENCY:
        switched = [name for name in _SWITCHES if name in changed]
        if switched:
            transaction.note(
                f"The keywords and blend values that {switched[0]} needs in {shader.name} "
                "are not known, and were not set."
            )
        return
    switch, on = TRANSPARENCY[shader.name]
    colours = [values.read(name) for name in ("_BaseColor", "_Color") if name in changed]
    is_clipped = values.level("_AlphaClip") or values.level("_AlphaCutoffEnable")
    if any(colour[3] < 1 for colour in colours) and not (values.level(switch) or is_clipped):
        transaction.note(f"The material is opaque, so alpha does not show. Set {switch} to {on}.")
