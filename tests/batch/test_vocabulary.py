"""MCP for Unity's tools as steps."""

import json

import pytest

import scenewright
from scenewright.batch.document import template
from scenewright.files.sample import write_project
from tests.batch.support import gameobject, run, step, values


@pytest.fixture(params=["0.4", "1.0"])
def editor(request, start_editor):
    return start_editor(request.param)


def components(action, **params):
    return step("manage_components", action=action, **params)


def material(action, **params):
    return step("manage_material", action=action, **params)


def scene(action, **params):
    return step("manage_scene", action=action, **params)


def test_create_modify_and_delete(editor):
    editor.add_objects(
        [
            {
                "name": "Level",
                "position": [5, 0, 0],
                "scale": [2, 2, 2],
                "children": ["Deep", "Doomed"],
            }
        ]
    )
    body = {"typeName": "Rigidbody", "properties": {"mass": 2, "useGravity": False, "drag": 0.5}}
    ran = run(
        editor,
        gameobject(
            "Create",
            name="Ball",
            primitiveType="SPHERE",
            parent="Deep",
            tag="Enemy",
            componentsToAdd=[body],
        ),
        gameobject(
            "create",
            name="Off",
            position={"x": 1, "y": 2, "z": 3},
            scale="2,2,2",
            set_active=False,
            layer="UI",
        ),
        gameobject(
            "modify", target="Deep", new_name="Top", parent=None, components_to_add=["Light"]
        ),
        gameobject(
            "modify",
            name="Top",
            component_properties='{"Light": {"color": [1, 0, 0], "type": "Spot"}}',
        ),
        gameobject("delete", target="Doomed"),
        gameobject("create", name="Pair", tag="Finish", for_each=[1, 2]),
        gameobject("delete", target="Pair"),
        gameobject("delete", target="Finish", search_method="by_tag"),
    )
    assert ran.statuses == ["done"] * 7 + ["failed", "done"]
    assert "matches 2 objects" in ran.error(7)
    assert (ran.data(2)["name"], ran.data(3)["name"], ran.data(4)[0]["name"]) == (
        "Top",
        "Top",
        "Doomed",
    )
    objects = editor.objects()
    assert sorted(objects) == ["/Level", "/Off", "/Top", "/Top/Ball"]
    assert [objects["/Top/Ball"][key] for key in ("position", "scale", "tag")] == [
        [0, 0, 0],
        [1, 1, 1],
        "Enemy",
    ]
    assert [objects["/Off"][key] for key in ("position", "scale", "active")] == [
        [1, 2, 3],
        [2, 2, 2],
        False,
    ]
    set_values = {"m_Mass": 2, "m_UseGravity": False, "m_LinearDamping": 0.5}
    assert set_values.items() <= values(editor, "/Top/Ball", "Rigidbody").items()


def test_prefabs(editor):
    run(
        editor,
        gameobject(
            "create",
            name="Tree",
            primitive_type="Cube",
            save_as_prefab=True,
            prefab_folder="Prefabs",
        ),
        gameobject(
            "create",
            name="T${index}",
            prefab_path="Tree",
            parent="Tree",
            position="$item",
            for_each=[[1, 0, 0]],
        ),
        gameobject("create", name="Other", prefab_path="Assets/Prefabs/Tree.prefab"),
    ).succeeded()
    placed = editor.objects()["/Tree/T0"]
    assert (placed["prefab"], placed["position"]) == ("Assets/Prefabs/Tree.prefab", [1, 0, 0])


def test_world_space(editor):
    turned = {
        "name": "Rig",
        "position": [10, 0, 0],
        "rotation": [0, 90, 0],
        "scale": [2, 2, 2],
        "children": ["Eye", "Hand"],
    }
    editor.add_objects([turned, {"name": "Goal", "position": [10, 0, 4]}, "Free", "Bird"])
    run(
        editor,
        gameobject(
            "move_relative", target="Hand", reference_object="Goal", direction="up", distance=2
        ),
        gameobject(
            "move_relative",
            target="Free",
            referenceObject="Rig",
            offset=[0, 0, 3],
            worldSpace=False,
        ),
        gameobject("look_at", target="Eye", look_at_target="Goal"),
        gameobject("look_at", target="Bird", look_at_target=[1, -(2**0.5), 1]),
        components(
            "set_property",
            target="Eye",
            component_type="Transform",
            property="position",
            value=[12, 0, 0],
        ),
    ).succeeded()
    objects = editor.objects()
    assert objects["/Rig/Hand"]["position"] == pytest.approx([-2, 1, 0])
    assert objects["/Free"]["position"] == pytest.approx([13, 0, 0])
    assert objects["/Rig/Eye"]["position"] == pytest.approx([0, 0, 1])
    assert [angle % 360 for angle in objects["/Rig/Eye"]["euler"]] == pytest.approx(
        [0, 270, 0], abs=1e-3
    )
    assert objects["/Bird"]["euler"] == pytest.approx([45, 45, 0], abs=1e-3)


def test_duplicate_and_static(editor):
    editor.add_objects([{"name": "Crate", "position": [1, 0, 0]}])
    ran = run(
        editor,
        gameobject("duplicate", target="Crate", offset=[0, 2, 0]),
        gameobject("modify", target="$0.instanceId", is_static=True),
    ).succeeded()
    assert [each["static"] for each in editor.objects().values()] == [False, True]
    assert editor.objects()["/Crate_Copy"]["position"] == [1, 2, 0]
    assert ran.data(0)["instanceID"] == str(editor.objects()["/Crate_Copy"]["id"])


def test_components(editor):
    editor.add_component_type("Player", m_Speed=1.0, label="", friend=None)
    editor.add_objects([{"name": "Level", "children": ["Hero", "Pet"]}])
    run(
        editor,
        components(
            "add",
            target="Hero",
            component_type="Player",
            properties={"speed": 3, "label": "[1]", "friend": "Pet"},
        ),
        components("add", target="Pet", component_type="BoxCollider", for_each={"range": 3}),
        components(
            "set_property",
            target="Pet",
            component_type="BoxCollider",
            component_index=2,
            property="size.y",
            value=7,
        ),
        components(
            "set_property",
            target="Level/Pet",
            component_type="BoxCollider",
            component_index=2,
            properties={"center": {"x": 1, "y": 0, "z": 0}, "isTrigger": True},
        ),
        components("remove", target="Pet", component_type="BoxCollider", component_index=1),
        components("remove", target="Pet", component_type="BoxCollider"),
        components(
            "add",
            target="Pet",
            component_type="Camera",
            properties={"fieldOfView": 30, "backgroundColor": "#00f"},
        ),
    ).succeeded()
    assert values(editor, "/Level/Hero", "Player") == {
        "m_Speed": 3,
        "label": "[1]",
        "friend": "/Level/Pet",
    }
    collider = values(editor, "/Level/Pet", "BoxCollider")
    assert (collider["m_Size"], collider["m_Center"], collider["m_IsTrigger"]) == (
        [1, 7, 1],
        [1, 0, 0],
        True,
    )
    assert values(editor, "/Level/Pet", "Camera")["field of view"] == 30
    run(
        editor,
        components(
            "set_property", target="Hero", component_type="Player", property="friend", value=None
        ),
    ).succeeded()
    assert values(editor, "/Level/Hero", "Player")["friend"] is None


@pytest.mark.parametrize(("urp", "shown"), [(False, "_Color"), (True, "_BaseColor")])
def test_materials(start_editor, urp, shown):
    editor = start_editor(urp=urp)
    editor.add_objects([{"name": "Wall", "primitive": "cube"}])
    ran = run(
        editor,
        material("create", material_path="Materials/Red", color=[1, 0, 0]),
        material("create", material_path="Materials/Red.mat"),
        material(
            "set_material_shader_property",
            material_path="Materials/Red",
            property="metallic",
            value=0.5,
        ),
        material(
            "set_material_shader_property", material_path="Materials/Red", property="_Nope", value=1
        ),
        material("assign_material_to_renderer", target="Wall", material_path="Materials/Red"),
        material(
            "set_renderer_color",
            target="Wall",
            color="$item",
            for_each=[[0, 1, 0], {"r": 0, "g": 0, "b": 1}],
        ),
        material("get_material_info", material_path="Materials/Red"),
        material("create", material_path="../Outside"),
    )
    assert ran.statuses == [
        "done",
        "failed",
        "done",
        "failed",
        "done",
        "done",
        "done",
        "done",
        "failed",
    ]
    red = {each["name"]: each["value"] for each in ran.data(7)["properties"]}
    assert (red[shown], red["_Metallic"]) == ([1, 0, 0, 1], 0.5)
    (own,) = values(editor, "/Wall", "MeshRenderer")["m_Materials"]
    blue = {
        each["name"]: each["value"]
        for each in editor.run("material get_properties", material=own)["properties"]
    }
    assert (blue[shown], blue["_Metallic"]) == ([0, 0, 1, 1], 0.5)


def test_scenes(editor):
    ran = run(
        editor,
        scene("create", name="Arena", path="Assets/Levels", template="3d_basic"),
        gameobject("create", name="Root"),
        gameobject("create", name="Kid${index}", parent="Root", for_each={"range": 3}),
        scene("get_hierarchy", parent="Root", page_size=2, include_transform=True),
        scene("save"),
        scene("load", name="Main", additive=True),
        scene("set_active_scene", scene_name="Main"),
        scene("get_active"),
        scene("get_loaded_scenes"),
        gameobject("create", name="Unsaved"),
        scene("load", path="Levels/Arena.unity", discard=True),
        scene("screenshot"),
    ).succeeded()
    assert [item["name"] for item in ran.data(5)["items"]] == ["Kid0", "Kid1"]
    assert (ran.data(5)["total"], ran.data(5)["next_cursor"], ran.data(9)["name"]) == (3, 2, "Main")
    assert ran.data(5)["items"][0]["transform"]["localScale"] == {"x": 1, "y": 1, "z": 1}
    assert [each["path"] for each in editor.state()["scenes"]] == ["Assets/Levels/Arena.unity"]


def test_load_by_build_index(start_editor):
    editor = start_editor()
    editor.add_scene("Assets/Second.unity")
    listed = [
        {"path": "Assets/Off.unity", "enabled": False},
        {"path": "Assets/Second.unity", "enabled": True},
    ]
    editor.add_command("build get_settings", result={"scenes": listed}, effect="read")
    ran = run(
        editor,
        scene("get_build_settings"),
        scene("load", build_index=0),
        scene("load", build_index=1),
    )
    assert (ran.statuses, ran.data(0)) == (["done", "done", "failed"], listed)
    assert editor.state()["scenes"][0]["path"] == "Assets/Second.unity"


def test_finding_and_the_console(editor):
    ids = [
        str(each)
        for each in editor.add_objects(["Coin", "Coin", "Coin", {"name": "Coin", "active": False}])
    ]
    editor.log("Plain")
    editor.log("Look out", "warn")
    editor.log("Broken", "error")
    ran = run(
        editor,
        step("read_console"),
        step(
            "read_console",
            action="get",
            types=["all"],
            filterText="PLAIN",
            format="detailed",
            count="5",
        ),
        step("find_gameobjects", id="coins", search_term="Coin", page_size=2),
        step(
            "find_gameobjects", searchTerm="Coin", includeInactive="yes", page_size=2, page_number=2
        ),
        step("find_gameobjects", search_term=int(ids[1]), search_method="by_id"),
        gameobject("modify", target="$coins.data.instanceIDs[1]", name="Second"),
    ).succeeded()
    assert (ran.data(0), ran.data(1)[0]["message"]) == (["Look out", "Broken"], "Plain")
    assert (ran.data(2)["instanceIDs"], ran.data(2)["totalCount"], ran.data(2)["nextCursor"]) == (
        ids[:2],
        3,
        2,
    )
    assert (ran.data(3)["instanceIDs"], ran.data(4)["instanceIDs"]) == (ids[2:], ids[1:2])
    assert str(editor.objects()["/Second"]["id"]) == ids[1]


def test_the_editor(editor):
    def manage(action, **params):
        return step("manage_editor", action=action, **params)

    run(
        editor,
        manage("add_tag", tag_name="$item", for_each=["Enemy", "Loot"]),
        manage("remove_tag", tag_name="Loot"),
        manage("add_layer", layer_name="$item", for_each=["Ground", "Sky", "Sea"]),
        manage("remove_layer", layer_name="Sky"),
        gameobject("create", name="Floor", layer="Ground"),
        step("execute_menu_item", menu_path="Assets/Refresh"),
        manage("play"),
        manage("pause"),
    ).succeeded()
    state = editor.state()
    assert (state["play_mode"], state["tags"][-1]) == ("paused", "Enemy")
    assert {"Ground", "Sea"} <= set(state["layers"]) - {"Sky"}
    assert run(editor, manage("stop"), manage("pause")).statuses == ["done", "failed"]


def test_what_cannot_be_honoured_fails_by_name(start_editor):
    editor = start_editor()
    cases = {
        "explode": gameobject("explode"),
        "needs an action": step("manage_gameobject"),
        "colour": gameobject("create", name="A", colour="red"),
        "position": gameobject("create", name="A", position=[1, 2]),
        "primitive_type": gameobject("create", name="A", primitive_type="Torus"),
        "by_layer": gameobject("delete", target="UI", search_method="by_layer"),
        ".prefab": gameobject("modify", target="Assets/A.prefab", name="B"),
        "components_to_add": gameobject("create", name="A", components_to_add=[5]),
        "'value'": components("set_property", target="A", component_type="Light", property="range"),
        "property_block": material(
            "set_renderer_color", target="A", color=[1, 0, 0], mode="property_block"
        ),
        "another name": scene("save", name="Copy"),
        "close_scene": scene("close_scene"),
        "undo": step("manage_editor", action="undo"),
        "File/Quit": step("execute_menu_item", menu_path="File/Quit"),
    }
    ran = run(editor, *cases.values(), fail_fast=False)
    for index, name in enumerate(cases):
        assert name in ran.error(index)
    assert {entry["command"] for entry in editor.journal()} == {"scene list_open"}


def test_offline(tmp_path):
    game = scenewright.connect(tmp_path, offline=True, scene=write_project(tmp_path))
    body = {"typeName": "Rigidbody", "properties": {"mass": 7, "useGravity": False}}
    game.batch(json.loads(template()))
    game.batch(
        [
            gameobject(
                "create", id="rig", name="Rig", position=[0, 5, 0], components_to_add=[body]
            ),
            gameobject("modify", target="RedCube", parent="$rig.instanceId", name="Held"),
            gameobject("move_relative", target="Held", reference_object="BlueCube", direction="up"),
            gameobject(
                "modify", target="Held", component_properties={"BoxCollider": {"size": [1, 2, 3]}}
            ),
            material("assign_material_to_renderer", target="Held", material_path="Materials/Blue"),
            material("set_renderer_color", target="YellowCube", color=[0, 1, 0]),
            gameobject("delete", target="BlueCube"),
            components("add", target="Held", component_type="BoxCollider"),
            components("remove", target="Held", component_type="BoxCollider", component_index=1),
        ]
    )

    def field(target, component, name):
        return game.query("component get_fields", target=target, component=component, field=name)[
            "value"
        ]

    assert field("/Rig/Held", "BoxCollider", "m_Size") == {"x": 1, "y": 2, "z": 3}
    assert field("/Rig", "Rigidbody", "m_Mass") == 7
    assert field("/Rig/Held", "Transform", "m_LocalPosition") == {"x": 0, "y": -4, "z": 0}
    assert (
        field("/Rig/Held", "MeshRenderer", "m_Materials")[0]["assetPath"]
        == "Assets/Materials/Blue.mat"
    )
    before = {path: path.read_bytes() for path in (tmp_path / "Assets").rglob("*.*")}
    with pytest.raises(scenewright.Failed, match="rolled back"):
        game.batch(
            [material("create", material_path="Green"), gameobject("delete", target="Nobody")],
            atomic=True,
        )
    assert {path: path.read_bytes() for path in (tmp_path / "Assets").rglob("*.*")} == before
