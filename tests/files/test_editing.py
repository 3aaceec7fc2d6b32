import pytest
import yaml

import scenewright
from scenewright.core.errors import Refused, ScenewrightError
from tests.files import handmade, oracle
from tests.files.handmade import LEVEL, put
from tests.files.test_reading import paths, value

ADDABLE = (
    "BoxCollider SphereCollider CapsuleCollider MeshCollider "
    "CharacterController Rigidbody MeshFilter MeshRenderer"
)
ADDABLE += " Camera Light AudioSource AudioListener"


def step(command, **params):
    return {"tool": command, "params": params}


def set_field(project, target, component, field, new):
    project.run("component set_field", target=target, component=component, field=field, value=new)
    return value(project, target, component, field)


def overrides(garage, instance):
    listed = oracle.documents(garage / LEVEL)[instance]["m_Modification"]["m_Modifications"]
    return {each["propertyPath"]: each["value"] or each["objectReference"] for each in listed}


@pytest.mark.parametrize("target", ["/Yard/Lamp", "/Yard/Taxi"])
def test_fields_of_every_type_are_set_in_place_and_as_overrides(garage, level, target):
    stops = [
        {"label": "on", "at": {"x": 0, "y": 0.1, "z": 0}},
        {"label": "b", "at": {"x": 4, "y": 5, "z": 6}},
    ]
    plain = {
        "power": 0.25,
        "running": True,
        "plate": "007",
        "gear": "Reverse",
        "ratios": [3, -4, 5, 6],
        "stops": stops,
    }
    for field, new in (
        plain | {"torque": 2.5, "ratios.Array.data[1]": 8, "stops.Array.size": 1}
    ).items():
        assert set_field(level, target, "Engine", field, new) == new
    assert set_field(level, target, "Engine", "follow", "/Red Car/Front/Hub")["type"] == "Transform"
    assert set_field(level, target, "Engine", "badge", "Assets/Icon.png")["fileId"] == 21300000
    assert set_field(level, target, "Engine", "spare", "Assets/Taxi.prefab")[
        "fileId"
    ] == handmade.nested(100, 50_000_000)
    oracle.assert_links_agree(garage / LEVEL)
    if target == "/Yard/Lamp":
        assert (
            oracle.documents(garage / LEVEL)[1102]["ratios"] == "03000000080000000500000006000000"
        )
    else:
        assert overrides(garage, 2000)["ratios.Array.size"] == "4"
        assert "stops.Array.data[1].label" not in overrides(garage, 2000)


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (
            step("component set_field", component="Engine", field="power", value="fast"),
            "Give a number",
        ),
        (step("component set_field", component="Engine", field="power", value=1e39), "too large"),
        (step("component set_field", component="Engine", field="seats", value=2.5), "whole number"),
        (
            step("component set_field", component="Engine", field="running", value=2),
            "true or false",
        ),
        (
            step("component set_field", component="Engine", field="gear", value=1),
            "Park, Drive, Reverse",
        ),
        (
            step(
                "component set_field", component="Engine", field="follow", value="Assets/Icon.png"
            ),
            "takes a Transform",
        ),
        (
            step("component set_field", component="Engine", field="follow.fileID", value=5),
            "holds the file",
        ),
        (
            step("component set_field", component="Engine", field="ratios.Array.data[7]", value=1),
            "has 2 items",
        ),
        (
            step("component set_field", component="Engine", field="powr", value=1),
            "Did you mean 'power'",
        ),
        (step("component set_field", component="Engine", field="hidden", value=1), "no field"),
        (
            step("component set_field", component="Transform", field="m_Father", value=None),
            "holds the file",
        ),
        (
            step("component set_field", component="Transform", field="m_LocalScale", value=[1, 2]),
            "x, y, z",
        ),
        (step("component set_field", field="m_TagString", value="Nope"), "no tag"),
        (
            step("component set_properties", type="Engine", properties={"power": 1, "seats": "x"}),
            "whole number",
        ),
        (step("component add", type="Cloth"), "Open the Editor"),
        (step("component add", type="Engine"), "allows only one"),
        (step("component remove", type="Transform"), "cannot be removed"),
        (step("gameobject set_parent", parent="/Yard/Lamp"), "lies below it"),
        (step("gameobject set_parent", parent="/Oak"), "world-position-stays"),
        (step("gameobject set_parent", target="/Red Car/Seat"), "part of a prefab instance"),
        (step("gameobject delete", target="Assets/Car.prefab"), "keeps its root"),
        (
            step(
                "component set_field",
                target="Assets/Car.prefab",
                component="Engine",
                field="follow",
                value="/Yard",
            ),
            "cannot point",
        ),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(garage, level, call, why):
    before = oracle.contents(garage)
    with pytest.raises(ScenewrightError, match=why):
        level.run(call["tool"], {"target": "/Yard/Lamp"} | call["params"])
    assert oracle.changed(garage, before) == []


def test_common_components_are_added_with_typed_fields(garage, level):
    level.batch([step("component add", target="/Yard", type=kind) for kind in ADDABLE.split()])
    assert level.hierarchy().roots[1].components == ["Transform", *ADDABLE.split()]
    assert set_field(level, "/Yard", "Light", "m_Type", "Spot") == "Spot"
    assert set_field(level, "/Yard", "Camera", "m_CullingMask", -1) == -1
    assert set_field(level, "/Yard", "Light", "m_Color", [1, 0, 0]) == {
        "r": 1,
        "g": 0,
        "b": 0,
        "a": 1,
    }
    assert (
        set_field(level, "/Yard", "MeshFilter", "m_Mesh", "Library/unity default resources:Cube")[
            "fileId"
        ]
        == 10202
    )
    with pytest.raises(Refused, match="allows no Rigidbody2D"):
        level.run("component add", target="/Yard", type="Rigidbody2D")
    oracle.assert_links_agree(garage / LEVEL)


@pytest.mark.parametrize(
    ("version", "key"), [("2018.4.1f1", "m_Drag"), ("6000.2.0f1", "m_LinearDamping")]
)
def test_new_components_have_the_layout_of_the_projects_version(garage, level, version, key):
    put(garage, "ProjectSettings/ProjectVersion.txt", f"m_EditorVersion: {version}\n")
    body = level.run("component add", target="/Yard", type="Rigidbody")
    assert key in level.query("component get_properties", target=body)["properties"]


def test_a_script_brings_what_it_requires_and_keeps_it(level):
    level.run("script attach", target="/Yard", type="Cars.Engine")
    assert level.hierarchy().roots[1].components == ["Transform", "Rigidbody", "Engine"]
    with pytest.raises(Refused, match="requires its Rigidbody"):
        level.run("component remove", target="/Yard", type="Rigidbody")


def test_a_script_written_in_a_batch_can_be_attached_and_set_in_it(level):
    source = "public class Spin : UnityEngine.MonoBehaviour { public float speed; }"
    level.batch(
        [
            step("asset write_text", path="Code/Spin.cs", contents=source),
            step("script attach", target="/Oak", script="Assets/Code/Spin.cs"),
            step("component set_field", target="$1.instanceId", field="speed", value=3),
        ]
    )
    assert value(level, "/Oak", "Spin", "speed") == 3
    level.run("script create", name="Data", base_class="ScriptableObject")
    with pytest.raises(Refused, match="no class that can be a component"):
        level.run("script attach", target="/Oak", type="Data")


def test_reparenting_keeps_the_world_pose(level):
    level.run("gameobject set_transform", target="/Yard", rotation=[0, 90, 0], scale=[2, 2, 2])
    level.run("gameobject set_transform", target="/Yard/Lamp", position=[0, 0, 1])
    pose = level.query(
        "component get_properties",
        target=level.run("gameobject set_parent", target="/Yard/Lamp"),
        type="Transform",
    )
    assert pose["properties"]["m_LocalPosition"] == pytest.approx([12, 0, 0], abs=1e-5)
    assert pose["properties"]["m_LocalRotation"] == pytest.approx([0, 0.7071068, 0, 0.7071068])
    assert pose["properties"]["m_LocalScale"] == pytest.approx([2, 2, 2])


def test_reparenting_needs_only_the_poses_below_the_shared_ancestor(level):
    rig = level.run("gameobject create", name="Rig", parent="/Oak")
    level.run(
        "gameobject create_many", name="Arm", count=2, parent=rig, positions=[[1, 0, 0], [4, 0, 0]]
    )
    arm = level.run("gameobject set_parent", target="/Oak/Rig/Arm2", parent="/Oak/Rig/Arm1")
    assert value(level, arm, "Transform", "m_LocalPosition") == {"x": 3, "y": 0, "z": 0}


def test_a_moved_file_keeps_its_permissions(garage, level):
    put(garage, "Assets/Tools/build.sh", "true", "3" * 32)
    (garage / "Assets/Tools/build.sh").chmod(0o755)
    mode = (garage / "Assets/Tools/build.sh").stat().st_mode
    level.run("asset move", asset="Tools", destination="Bin")
    assert (garage / "Assets/Bin/build.sh").stat().st_mode == mode


def test_deleting_clears_references_and_stubs(garage, level):
    level.run("gameobject create", name="Flag", parent="/Yard/Taxi/Front")
    level.run("gameobject delete", target="/Yard/Taxi")
    found = oracle.documents(garage / LEVEL)
    assert list(found) == [1000, 1001, 1100, 1101, 1102, 3000, 4000, 2**63 - 1]
    assert found[1102]["follow"] == {"fileID": "0"}
    oracle.assert_links_agree(garage / LEVEL)


@pytest.mark.parametrize(
    ("scene", "target"), [(LEVEL, "/Yard"), (LEVEL, "/Oak"), ("Assets/Car.prefab", "/Car/Front")]
)
def test_a_duplicate_has_the_same_tree_and_deleting_it_restores_the_bytes(
    garage, level, scene, target
):
    project = level.using(scene=scene)
    project.run("gameobject create", name="Flag", parent=target)
    project.run("component add", target=target, type="Light")
    before, below = (
        (garage / scene).read_bytes(),
        [each for each in paths(project) if each.startswith(target)],
    )
    copy = project.run("gameobject duplicate", target=target, name="Copy")["hierarchyPath"]
    assert paths(project)[-len(below) :] == [copy + each.removeprefix(target) for each in below]
    assert value(project, copy, "Light", "m_Type") == "Point"
    oracle.assert_links_agree(garage / scene)
    project.run("gameobject delete", target=copy)
    assert (garage / scene).read_bytes() == before


def test_mcp_for_unity_steps_duplicate_and_mark_static(garage, level):
    level.batch(
        [
            step(
                "manage_gameobject",
                action="duplicate",
                target="Lamp",
                position=[0, 2, 0],
                parent=None,
            ),
            step("manage_gameobject", action="modify", target="Lamp_Copy", is_static=True),
        ]
    )
    assert value(level, "/Lamp_Copy", "Transform", "m_LocalPosition") == {"x": 0, "y": 2, "z": 0}
    (copy,) = (
        each
        for each in oracle.documents(garage / LEVEL).values()
        if each.get("m_Name") == "Lamp_Copy"
    )
    assert int(copy["m_StaticEditorFlags"]) > 0


def test_references_inside_a_duplicate_follow_it_and_others_stay(level):
    level.run("gameobject duplicate", target="/Yard", name="Lot")
    level.run("gameobject duplicate", target="/Yard/Lamp", name="Torch")
    assert value(level, "/Lot/Lamp", "Engine", "follow")["hierarchyPath"] == "/Lot/Taxi"
    assert value(level, "/Yard/Torch", "Engine", "follow")["hierarchyPath"] == "/Yard/Taxi"
    with pytest.raises(Refused, match="Open the Editor"):
        level.run("gameobject duplicate", target="/Red Car/Seat", name="Bench")


def test_static_flags_are_set_and_overridden(garage, level):
    for target in (level.run("gameobject create"), "/Red Car"):
        level.run("gameobject set_static", target=target, static=True)
        assert value(level, target, None, "m_StaticEditorFlags") == 2**31 - 1


def test_parts_of_an_instance_are_removed_as_overrides(garage, level):
    before = oracle.contents(garage)
    level.run("component add", target="/Red Car/Spare/Hub", type="Light")
    level.run("gameobject delete", target="/Red Car/Spare")
    level.run("component remove", target="/Red Car/Front", type="SphereCollider")
    assert [(each.name, each.components) for each in level.hierarchy().roots[0].children] == [
        ("Front", ["Transform"]),
        ("Seat", ["Transform"]),
    ]
    assert oracle.documents(garage / LEVEL)[3000]["m_Modification"]["m_AddedComponents"] == []
    assert oracle.changed(garage, before) == [LEVEL]


def test_an_edit_of_a_prefab_shows_in_its_instances_within_the_batch(garage, level):
    level.batch(
        [
            step("gameobject rename", target="/Yard", name="Lot"),
            step("gameobject create", name="Bolt", parent="Assets/Wheel.prefab:Hub"),
            step("gameobject set_active", target="/Lot/Taxi/Front/Hub/Bolt", active=False),
            step(
                "prefab instantiate",
                prefab="Wheel.prefab",
                scene_path="Assets/Taxi.prefab",
                name="Extra",
            ),
            step(
                "prefab save_contents",
                prefab="Taxi.prefab",
                rename_child="Extra/Hub",
                new_name="Cap",
            ),
        ]
    )
    assert "/Lot/Taxi/Extra/Cap/Bolt" in paths(level)
    for path in (LEVEL, "Assets/Wheel.prefab", "Assets/Taxi.prefab"):
        oracle.assert_links_agree(garage / path)
    with pytest.raises(Refused, match="cycle"):
        level.run("prefab instantiate", prefab="Taxi.prefab", scene_path="Assets/Wheel.prefab")


def test_root_order_is_kept_dense_in_old_scenes(garage, level):
    old = level.using(scene="Old")
    old.batch(
        [step("gameobject delete", target="/B"), step("gameobject set_parent", target="/A/Inner")]
    )
    old.run("prefab instantiate", prefab="Assets/Wheel.prefab")
    found = oracle.documents(garage / "Assets/Old.unity")
    assert [found[id]["m_RootOrder"] for id in (21, 41, 31)] == ["0", "1", "2"]
    assert [root.name for root in old.hierarchy().roots] == ["A", "C", "Inner", "Wheel"]
    assert not any(each["kind"] == "SceneRoots" for each in found.values())


def test_texts_that_look_like_yaml_stay_text(garage, level):
    names = [
        "on",
        "010",
        "a: b # c",
        "two\nlines",
        "立方体 🎲",
        " padded ",
        "'",
        '"\\',
        "- x",
        "{a}",
        "~",
        "1e3",
        "a/b",
    ]
    names += ["12:30", "2026-01-02", "tab\there", "--- !u!1 &5", "%", "\x85\u2028"]
    made = [level.run("gameobject create", name=name) for name in names]
    assert [root.name for root in level.hierarchy().roots[3:]] == names
    typed = [
        oracle.load(text, yaml.SafeLoader)
        for text in oracle.texts((garage / LEVEL).read_bytes()).values()
    ]
    assert set(names) <= {each.get("m_Name") for each in typed}
    assert all(
        value(level, each["hierarchyPath"], None, "m_Name") == name
        for each, name in zip(made, names, strict=True)
    )


@pytest.mark.parametrize(
    ("start", "newline", "end"), [(b"\xef\xbb\xbf", b"\r\n", b"\r\n"), (b"", b"\n", b"")]
)
def test_line_ends_bom_and_a_missing_last_newline_are_kept(garage, level, start, newline, end):
    original = start + (garage / LEVEL).read_bytes().rstrip().replace(b"\n", newline) + end
    (garage / LEVEL).write_bytes(original)
    made = level.run("prefab instantiate", prefab="Assets/Car.prefab")
    edited = (garage / LEVEL).read_bytes()
    assert edited.count(newline) == edited.count(b"\n")
    level.run("gameobject delete", target=made)
    assert (garage / LEVEL).read_bytes() == original


def test_a_target_that_matches_several_is_refused_with_their_ids(level):
    twins = [level.run("gameobject create", name="Twin")["instanceId"] for _ in range(2)]
    with pytest.raises(Refused) as refusal:
        level.run("gameobject delete", target="Twin")
    assert all(id in refusal.value.message for id in twins)


def test_scenes_are_created_but_not_overwritten(garage):
    project = scenewright.connect(garage, offline=True)
    project.batch(
        [
            step("scene create", path="New/Two"),
            step("gameobject create"),
            step("scene add_to_build", path="New/Two"),
        ]
    )
    assert project.using(scene="Two").hierarchy().total == 1
    assert project.query("build get_settings")["scenes"][1]["path"] == "Assets/New/Two.unity"
    with pytest.raises(Refused, match="overwrite"):
        project.run("scene create", path="new/two")
    meta = (garage / "Assets/New/Two.unity.meta").read_bytes()
    project.run("scene create", path="New/Two", overwrite=True, template="default")
    assert project.using(scene="Two").hierarchy().total == 2
    assert (garage / "Assets/New/Two.unity.meta").read_bytes() == meta


def test_assets_move_and_are_copied_and_deleted_with_their_meta(garage, level):
    before = oracle.contents(garage)
    assert (
        level.run("asset move", asset="Wheel.prefab", destination="Parts/Tyre.prefab")["guid"]
        == handmade.WHEEL
    )
    assert level.hierarchy().total == 14
    level.run("asset rename", asset="Assets/Scenes", new_name="Maps")
    assert (
        b"Assets/Maps/Main.unity"
        in (garage / "ProjectSettings/EditorBuildSettings.asset").read_bytes()
    )
    level.run("asset copy", asset="Assets/Parts", destination="Spares")
    assert len({each["guid"] for each in level.query("asset find", name="Tyre")}) == 2
    with pytest.raises(Refused, match="confirm"):
        level.run("asset delete", asset="Spares")
    level.batch(
        [
            step("asset move", asset="Parts/Tyre.prefab", destination="Wheel.prefab"),
            step("asset rename", asset="Maps", new_name="Scenes"),
            *(step("asset delete", asset=folder, confirm=True) for folder in ("Spares", "Parts")),
        ]
    )
    assert oracle.changed(garage, before) == []


def test_materials_take_what_their_shader_declares(garage, level):
    source = (
        'Shader "My/Glow" { Properties { [HDR] _Tint ("Tint", '
        'Color) = (1,1,0,1) _Gain ("G", Range(0, 4)) = 2 } }'
    )
    put(garage, "Assets/Glow.shader", source, "5" * 32)
    level.run("asset create", path="Glow.mat", type="Material", shader="My/Glow")
    level.run(
        "material set_properties",
        material="Glow.mat",
        properties={"_Tint": "#ff0000"},
        enable_keywords=["A"],
    )
    found = level.query("material get_properties", material="Glow.mat")
    assert (found["shader"], found["enabledKeywords"]) == ("My/Glow", ["A"])
    assert found["properties"] == [
        {"name": "_Tint", "type": "Color", "value": [1, 0, 0, 1]},
        {"name": "_Gain", "type": "Range", "value": 2, "range": {"min": 0, "max": 4}},
    ]
    level.run(
        "material set_properties",
        material="Glow.mat",
        shader="Standard",
        properties={"_MainTex": "Icon.png"},
    )
    for properties, why in (
        ({"_Mode": 7}, "transparent"),
        ({"_Metallic": 1, "_Nope": 1}, "_Nope"),
    ):
        with pytest.raises(ScenewrightError, match=why):
            level.run("material set_properties", material="Glow.mat", properties=properties)
    saved = oracle.named(garage / "Assets/Glow.mat", "Glow")["m_SavedProperties"]
    assert saved["m_TexEnvs"][0]["_MainTex"]["m_Texture"]["guid"] == handmade.ICON
    assert saved["m_Floats"] == [{"_Gain": "2"}]


def test_tags_and_layers_are_added_and_used(level):
    changes = {"addTags": ["Enemy"], "setLayers": [{"index": 9, "name": "Cars"}]}
    level.run("settings.tags_layers set", settings=changes, confirm=True)
    level.run("gameobject set_tag", target="/Red Car", tag="Enemy")
    level.run("gameobject set_layer", target="/Red Car", layer="Cars")
    assert [each["hierarchyPath"] for each in level.query("gameobject find", tag="Enemy")] == [
        "/Red Car"
    ]
    assert value(level, "/Red Car", None, "m_Layer") == 9
