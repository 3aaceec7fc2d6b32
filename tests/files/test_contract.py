"""The same commands give the same answers from the files and from the simulated Editor."""

import pytest

import scenewright
from scenewright.core.errors import Failed, Refused, ScenewrightError
from scenewright.files.sample import write_project
from tests.files.test_editing import step
from tests.files.test_reading import paths, value

IDENTITY = {"globalId", "assetPath", "guid", "fileId", "instanceId", "hierarchyPath", "type"}


@pytest.fixture(params=["files", "editor"])
def unity(request, tmp_path):
    """A project with one new, empty scene."""
    if request.param == "editor":
        project = request.getfixturevalue("game")
        project.run("scene create", path="Assets/Contract.unity")
        return project
    write_project(tmp_path)
    scenewright.connect(tmp_path, offline=True).run("scene create", path="Assets/Contract.unity")
    return scenewright.connect(tmp_path, offline=True, scene="Assets/Contract.unity")


def test_objects_and_components(unity):
    cube = unity.run("gameobject create", name="Cube", primitive="cube")
    assert set(cube) == IDENTITY
    assert (cube["hierarchyPath"], cube["type"], cube["assetPath"]) == ("/Cube", "GameObject", None)
    made = unity.run(
        "gameobject create_many", name="Dot", count=2, parent=cube, positions=[[1, 2, 3], [4, 5, 6]]
    )
    assert [each["hierarchyPath"] for each in made] == ["/Cube/Dot1", "/Cube/Dot2"]
    assert value(unity, made[1], "Transform", "m_LocalPosition") == {"x": 4, "y": 5, "z": 6}
    assert unity.run("gameobject set_parent", target=made[0])["hierarchyPath"] == "/Dot1"
    assert unity.run("rename_gameobject", target="Dot1", name="Ball")["hierarchyPath"] == "/Ball"
    unity.run("gameobject set_tag", target="Ball", tag="Player")
    unity.run("gameobject set_active", target="Ball", active=False)
    assert [each["instanceId"] for each in unity.query("gameobject find", tag="Player")] == [
        made[0]["instanceId"]
    ]
    assert unity.query("gameobject find", name="Ball", include_inactive=False) == []

    body = unity.run("component add", target=cube, type="Rigidbody")
    assert (body["type"], body["hierarchyPath"]) == ("Rigidbody", "/Cube")
    unity.run("component set_field", target=body, field="m_Mass", value=2.5)
    assert unity.query(
        "component get_fields", target=cube, component="Rigidbody", field="m_Mass"
    ) == {
        "name": "m_Mass",
        "path": "m_Mass",
        "propertyType": "Float",
        "isArray": False,
        "arrayLength": None,
        "value": 2.5,
    }
    wanted = {"m_IsTrigger": True, "m_Size": [1, 2, 3]}
    box = unity.run("component set_properties", target=cube, type="BoxCollider", properties=wanted)
    assert wanted.items() <= box["properties"].items()
    unity.run("component remove", target=body)
    assert unity.hierarchy().roots[0].components == [
        "Transform",
        "MeshFilter",
        "MeshRenderer",
        "BoxCollider",
    ]
    assert unity.run("gameobject delete", target=cube)["hierarchyPath"] == "/Cube"
    assert paths(unity) == ["/Ball"]


def test_assets_materials_and_batches(unity):
    unity.batch(
        [
            step("asset create_folder", path="Paint"),
            step("asset create", path="Paint/Red.mat", type="UnityEngine.Material"),
            step(
                "material set_properties",
                material="Assets/Paint/Red.mat",
                properties={"_Color": [1, 0, 0, 1]},
            ),
            step("gameobject create", name="Cube", primitive="cube"),
            step(
                "component set_field",
                target="$3.instanceId",
                component="MeshRenderer",
                field="m_Materials.Array.data[0]",
                value={"path": "Assets/Paint/Red.mat"},
            ),
        ]
    )
    (red,) = value(unity, "/Cube", "MeshRenderer", "m_Materials")
    assert (red["assetPath"], red["type"], red["fileId"], red["instanceId"]) == (
        "Assets/Paint/Red.mat",
        "Material",
        2100000,
        None,
    )
    material = unity.query("material get_properties", material=red)
    assert set(material) == {"assetPath", "shader", "renderQueue", "enabledKeywords", "properties"}
    assert {"name": "_Color", "type": "Color", "value": [1, 0, 0, 1]} in material["properties"]
    assert (
        unity.run("asset move", asset=red, destination="Assets/Paint/Rose.mat")["guid"]
        == red["guid"]
    )
    assert [each["assetPath"] for each in unity.query("asset find", type="Material")] == [
        "Assets/Paint/Rose.mat"
    ]
    unity.run("asset write_text", path="a.txt", contents="héllo")
    assert unity.query("asset read_text", path="a.txt") == {
        "assetPath": "Assets/a.txt",
        "bytes": 6,
        "contents": "héllo",
    }
    assert "UI" in unity.query("settings.tags_layers get")["layers"]
    assert [each["path"] for each in unity.query("scene list_open")] == ["Assets/Contract.unity"]


def test_guards_and_failures(unity):
    unity.batch(
        [
            step("gameobject create", name="Twin"),
            step("gameobject create", name="Twin"),
            step("scene save"),
        ]
    )
    unity.run("asset write_text", path="a.txt", contents="1")
    for kind, command, params in (
        (Refused, "gameobject delete", {"target": "Twin"}),
        (Refused, "scene create", {"path": "Assets/Contract.unity"}),
        (Refused, "asset write_text", {"path": "../a.txt", "contents": "2"}),
        (Failed, "gameobject delete", {"target": "/Nobody"}),
        (ScenewrightError, "asset write_text", {"path": "a.txt", "contents": "2"}),
        (ScenewrightError, "asset delete", {"asset": "Assets/a.txt"}),
    ):
        with pytest.raises(kind):
            unity.run(command, params)
    assert paths(unity) == ["/Twin", "/Twin"]
    assert unity.query("asset read_text", path="a.txt")["contents"] == "1"
