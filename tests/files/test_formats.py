"""Rarer forms: managed references, sprite sheets, other pipelines and encodings."""

import pytest

from scenewright.core.errors import Refused
from tests.files import handmade, oracle
from tests.files.handmade import HEAD, LEVEL, instance, node, put
from tests.files.test_corpus import RED_CUBE
from tests.files.test_editing import overrides, set_field
from tests.files.test_reading import value

ARMED = "7" * 32
MANAGED = """\
  weapon:
    rid: 1000
  spares: []
  none:
    rid: -2
  references:
    version: 2
    RefIds:
    - rid: -2
      type: {class: , ns: , asm: }
    - rid: 1000
      type: {class: Sword, ns: Arms, asm: Assembly-CSharp}
      data:
        damage: 3
        next:
          rid: 1000
"""


@pytest.fixture
def armed(garage, level):
    """A prefab with managed references, and an instance that has others."""
    put(
        garage,
        "Assets/Armed.prefab",
        HEAD + node(10, "Armed", components=[12]) + handmade.engine(12, 10) + MANAGED,
        ARMED,
    )
    changes = [
        (12, "weapon", 2000),
        (12, "spares.Array.size", 1),
        (12, "'spares.Array.data[0]'", 1000),
        (12, "'managedReferences[2000]'", "Assembly-CSharp Arms.Bow"),
        (12, "managedReferences[2000].range", 7),
        (12, "managedReferences[1000].damage", 4),
    ]
    put(garage, LEVEL, HEAD + instance(50, ARMED, changes))
    return level


def test_managed_references_are_read_with_their_class_and_overrides(armed):
    sword = {"$type": "Sword", "$id": "1000"}
    assert value(armed, "Assets/Armed.prefab", "Engine", "weapon") == sword | {
        "damage": 3,
        "next": sword,
    }
    assert value(armed, "/Armed", "Engine", "weapon") == {"$type": "Bow", "$id": "2000", "range": 7}
    assert value(armed, "/Armed", "Engine", "spares[0].damage") == 4
    assert value(armed, "/Armed", "Engine", "none") is None
    told = armed.inspect("/Armed", "Engine", "spares[0].damage").text(1000)
    assert f"override at {LEVEL}:" in told
    assert "over the value at Assets/Armed.prefab:" in told


def test_members_of_managed_references_are_set_through_their_field(garage, armed):
    assert set_field(armed, "/Armed", "Engine", "weapon.range", 9) == 9
    assert overrides(garage, 50)["managedReferences[2000].range"] == "9"
    assert set_field(armed, "Assets/Armed.prefab", "Engine", "weapon.next.damage", 5) == 5
    assert set_field(armed, "Assets/Armed.prefab", "Engine", "torque", 2) == 2
    saved = oracle.documents(garage / "Assets/Armed.prefab")[12]
    assert list(saved)[-2:] == ["torque", "references"]
    assert saved["references"]["RefIds"][1]["data"]["damage"] == "5"
    with pytest.raises(Refused, match="declares no weapon"):
        set_field(armed, "/Armed", "Engine", "weapon", None)


def test_a_sheet_gives_its_only_sprite_or_lists_them(garage, level):
    sheet = "TextureImporter:\n  spriteMode: 2\n  textureType: 8\n  spriteSheet:\n    sprites:\n"
    sheet += "    - name: Icon_0\n      internalID: -77\n"
    put(garage, "Assets/Icon.png", b"\0", handmade.ICON, sheet)
    assert set_field(level, "/Yard/Lamp", "Engine", "badge", "Assets/Icon.png")["fileId"] == -77
    put(
        garage,
        "Assets/Icon.png",
        b"\0",
        handmade.ICON,
        sheet + "    - name: Icon_1\n      internalID: 88\n",
    )
    second = f"guid:{handmade.ICON}:88"
    with pytest.raises(Refused, match=rf"{second} \(Icon_1\)"):
        set_field(level, "/Yard/Lamp", "Engine", "badge", "Assets/Icon.png")
    assert set_field(level, "/Yard/Lamp", "Engine", "badge", second)["fileId"] == 88


@pytest.mark.parametrize(
    ("package", "shader", "colour"),
    [
        ("com.unity.render-pipelines.high-definition", "HDRP/Lit", "_BaseColor"),
        ("com.unity.render-pipelines.universal", "Universal Render Pipeline/Lit", "_BaseColor"),
        ("com.unity.ugui", "Standard", "_Color"),
    ],
)
def test_a_pipeline_asset_that_is_not_on_disk_is_told_by_the_packages(
    garage, level, package, shader, colour
):
    graphics = f"  m_CustomRenderPipeline: {{fileID: 11400000, guid: {'8' * 32}, type: 2}}\n"
    put(
        garage,
        "ProjectSettings/GraphicsSettings.asset",
        f"{HEAD}--- !u!30 &1\nGraphicsSettings:\n{graphics}",
    )
    put(garage, "Packages/packages-lock.json", f'{{"dependencies": {{"{package}": {{}}}}}}')
    level.batch(RED_CUBE)
    material = level.query(
        "material get_properties", material=value(level, "RedCube", "Renderer", "m_Materials")[0]
    )
    assert material["shader"] == shader
    assert {"name": colour, "type": "Color", "value": [1, 0, 0, 1]} in material["properties"]
    assert len(oracle.documents(garage / "Assets/Materials/Red.mat")) == (
        1 if shader == "Standard" else 2
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_is_read_as_windows_saves_it(garage, level, encoding):
    source = handmade.ENGINE_SOURCE.replace("\n", "\r\n") + "// 車"
    put(garage, "Assets/Engine.cs", source.encode(encoding))
    assert value(level, "/Yard/Lamp", "Engine", "gear") == "Drive"
    assert level.query("asset read_text", path="Engine.cs")["contents"] == source
    put(garage, "Assets/Icon.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(Refused, match="binary"):
        level.query("asset read_text", path="Icon.png")


def test_objects_on_the_bones_of_a_model_keep_their_bone_and_their_order(garage, level):
    model = instance(50, handmade.TREE, [(handmade.MODEL_TRANSFORM, "m_RootOrder", 0)])
    model += handmade.stub(51, 1234, handmade.TREE, 50) + handmade.stub(52, 5678, handmade.TREE, 50)
    put(
        garage,
        LEVEL,
        HEAD + model + node(60, "Hat", father=51, order=3) + node(70, "Shoe", father=52, order=5),
    )
    with pytest.raises(Refused, match="part of a model"):
        level.run("gameobject duplicate", target="/Tree/Hat", name="Cap")
    level.run("gameobject delete", target="/Tree/Hat")
    assert oracle.documents(garage / LEVEL)[71]["m_RootOrder"] == "5"
    level.run(
        "gameobject set_parent", target="/Tree/Shoe", parent="/Tree", world_position_stays=False
    )
    saved = oracle.documents(garage / LEVEL)
    above = saved[int(saved[71]["m_Father"]["fileID"])]
    assert above["m_CorrespondingSourceObject"]["fileID"] == str(handmade.MODEL_TRANSFORM)


def test_a_repeated_key_is_copied_as_it_stands(garage, level):
    put(
        garage,
        LEVEL,
        HEAD + node(10, "Twice", components=[12]) + handmade.engine(12, 10) + "  seats: 6\n",
    )
    level.run("gameobject duplicate", target="/Twice", name="Copy")
    assert (garage / LEVEL).read_text().count("\n  seats: 6\n") == 2
