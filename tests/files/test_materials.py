"""A material's keywords, blending and queue follow its values, as in the Inspector."""

import json

import pytest

from tests.files import oracle
from tests.files.handmade import put

URP_LIT, HDRP_LIT = "Universal Render Pipeline/Lit", "HDRP/Lit"


@pytest.fixture
def paint(garage, level):
    """Call it to set properties, after making the material if a shader is given."""
    pipelines = (f"com.unity.render-pipelines.{each}" for each in ("universal", "high-definition"))
    put(
        garage,
        "Packages/manifest.json",
        json.dumps({"dependencies": dict.fromkeys(pipelines, "1")}),
    )

    def change(properties, shader=None, **more):
        if shader:
            level.run("asset create", path="Paint.mat", type="Material", shader=shader)
        level.run("material set_properties", material="Paint.mat", properties=properties, **more)
        found = oracle.named(garage / "Assets/Paint.mat", "Paint")
        for entry in found["m_SavedProperties"]["m_Floats"]:
            found |= entry
        return found

    return change


@pytest.mark.parametrize(
    ("shader", "switches", "keywords", "blend"),
    [
        ("Standard", {"_Mode": 3}, "_ALPHAPREMULTIPLY_ON", ("1", "10")),
        ("Standard", {"_Mode": 2}, "_ALPHABLEND_ON", ("5", "10")),
        (URP_LIT, {"_Surface": 1}, "_ALPHAPREMULTIPLY_ON _SURFACE_TYPE_TRANSPARENT", ("1", "10")),
        (
            "Universal Render Pipeline/Unlit",
            {"_Surface": 1, "_Blend": 2},
            "_SURFACE_TYPE_TRANSPARENT",
            ("5", "1"),
        ),
        (
            HDRP_LIT,
            {"_SurfaceType": 1},
            "_ENABLE_FOG_ON_TRANSPARENT _SURFACE_TYPE_TRANSPARENT",
            ("1", "10"),
        ),
    ],
)
def test_a_material_becomes_transparent_and_opaque_again(paint, shader, switches, keywords, blend):
    opaque, clear = paint({"_Color": [1, 0, 0]}, shader), paint(switches)
    assert set(clear["m_ValidKeywords"]) - set(opaque["m_ValidKeywords"]) == set(keywords.split())
    assert (clear["_SrcBlend"], clear["_DstBlend"], clear["_ZWrite"]) == (*blend, "0")
    assert clear["m_CustomRenderQueue"] == "3000"
    assert clear["stringTagMap"] == {"RenderType": "Transparent"}
    again = paint(dict.fromkeys(switches, 0))
    del opaque["m_SavedProperties"]
    assert {key: again[key] for key in opaque} == opaque


@pytest.mark.parametrize("shader", ["Standard", URP_LIT])
def test_emission_and_a_normal_map_bring_their_keywords(paint, shader):
    lit = paint({"_EmissionColor": [2, 0, 0], "_BumpMap": "Assets/Icon.png"}, shader)
    assert (lit["m_ValidKeywords"], lit["m_LightmapFlags"]) == (["_EMISSION", "_NORMALMAP"], "2")
    assert paint({"_EmissionColor": [0, 0, 0], "_BumpMap": None})["m_ValidKeywords"] == []
    assert paint({"_EmissionMap": "Assets/Icon.png"})["m_ValidKeywords"] == ["_EMISSION"]


def test_what_the_caller_gives_outranks_what_would_follow(paint):
    values = {"_Mode": 3, "_ZWrite": 1, "_EmissionColor": [1, 1, 1]}
    found = paint(values, "Standard", render_queue=3100, disable_keywords=["_EMISSION"])
    assert (found["_ZWrite"], found["m_CustomRenderQueue"]) == ("1", "3100")
    assert found["m_ValidKeywords"] == ["_ALPHAPREMULTIPLY_ON"]


def test_an_old_project_has_its_keywords_on_one_line(garage, paint):
    put(garage, "ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2020.3.1f1\n")
    found = paint({"_Surface": 1, "_Blend": 1, "_AlphaClip": 1}, URP_LIT)
    assert found["m_ShaderKeywords"] == "_ALPHAPREMULTIPLY_ON _ALPHATEST_ON"
    assert "_SrcBlendAlpha" not in found


def test_alpha_on_an_opaque_material_is_remarked_on(level, paint):
    paint({}, "Standard")
    params = {"material": "Paint.mat", "properties": {"_Color": [1, 1, 1, 0.5]}}
    told = level.perform("run", command="material set_properties", params=params).circumstances
    assert "Set _Mode to 3" in told.notes[0]
