"""MCP for Unity's tools for prefabs, assets, ScriptableObjects and scripts, as steps."""

from types import SimpleNamespace

import pytest

import scenewright
from scenewright.files.sample import write_project
from tests.batch.support import gameobject, run, step
from tests.files.test_reading import value

CRATE, SWORD = "Assets/Prefabs/Crate.prefab", "Assets/Data/Sword.asset"
WEAPON = """using UnityEngine;
public class Weapon : ScriptableObject
{
    public int damage = 1;
    public Vector3 grip;
    public Material skin;
    public string[] names;
}
"""


class Bench:
    """One backend, to run batches on and to look at."""

    def __init__(self, root, **options):
        self.root, self._options = root, options
        self.project = scenewright.connect(root, **options)

    def run(self, *steps):
        return run(SimpleNamespace(project=self.root), *steps, options=self._options)

    def field(self, target, name, component=None):
        return value(self.project, target, component, name)


@pytest.fixture
def files(tmp_path):
    write_project(tmp_path)
    return Bench(tmp_path, offline=True)


@pytest.fixture(params=["files", "editor"])
def unity(request, start_editor):
    if request.param == "files":
        return request.getfixturevalue("files")
    return Bench(start_editor("1.0").project)


def prefabs(action, **params):
    return step("manage_prefabs", action=action, **params)


def asset(action, path, **params):
    return step("manage_asset", action=action, path=path, **params)


def script(action, **params):
    return step("manage_script", action=action, name="Weapon", path="Assets/Code", **params)


def make_crate(unity):
    unity.run(
        gameobject("create", name="Crate", primitive_type="Cube"),
        gameobject("create", name="Lid", parent="Crate"),
        gameobject("create", name="Hinge", parent="Lid"),
        prefabs(
            "create_from_gameobject",
            target="Crate",
            prefabPath="Prefabs/Crate",
            unlink_if_instance=True,
        ),
    ).succeeded()


def test_prefabs_are_made_changed_and_read(unity):
    make_crate(unity)
    trigger = {"BoxCollider": {"isTrigger": True}}
    ran = unity.run(
        prefabs("modify_contents", prefab_path=CRATE, component_properties=trigger),
        prefabs("modify_contents", prefab_path=CRATE, target="Hinge", position=[1, 2, 3]),
        prefabs("get_info", prefab_path=CRATE),
        prefabs("get_hierarchy", prefab_path=CRATE),
        asset("get_components", CRATE),
    ).succeeded()
    assert unity.field(CRATE, "m_IsTrigger", "BoxCollider") is True
    assert unity.field(f"{CRATE}:Lid/Hinge", "m_LocalPosition", "Transform")["z"] == 3
    assert (ran.data(2)["childCount"], ran.data(2)["isVariant"]) == (2, False)
    assert [each["path"] for each in ran.data(3)["items"]][-1] == "Crate/Lid/Hinge"
    assert {"typeName": "BoxCollider"} in ran.data(4)
    again = unity.run(prefabs("create_from_gameobject", target="Crate", prefab_path=CRATE))
    assert "exists" in again.error(0)


def test_a_prefab_gains_and_loses_children_in_the_files(files):
    make_crate(files)
    children = [
        {"name": "Knob", "primitive_type": "Sphere", "position": [0, 1, 0]},
        {"name": "Spare", "parent": "Knob", "sourcePrefabPath": "Assets/Prefabs/Lid.prefab"},
    ]
    ran = files.run(
        step("prefab create", source=f"{CRATE}:Lid", path="Assets/Prefabs/Lid.prefab"),
        prefabs("modify_contents", prefab_path=CRATE, create_child=children),
        prefabs("modify_contents", prefab_path=CRATE, delete_child="Lid"),
        prefabs("modify_contents", prefab_path=CRATE, target="Spare", parent="Crate", name="Top"),
        prefabs("get_hierarchy", prefab_path=CRATE),
    ).succeeded()
    paths = [each["path"] for each in ran.data(4)["items"]]
    assert paths == ["Crate", "Crate/Knob", "Crate/Top", "Crate/Top/Hinge"]


def test_assets_are_made_moved_found_and_deleted(unity):
    ran = unity.run(
        asset("create", "Art", asset_type="Folder"),
        asset("create", "Art/Red.mat", assetType="Material", properties={"color": [1, 0, 0]}),
        asset("duplicate", "Art/Red.mat"),
        asset("rename", "Art/Red 1.mat", destination="Art/Old/Blue.mat"),
        asset("modify", "Art/Old/Blue.mat", properties='{"color": {"value": [0, 0, 1, 1]}}'),
        asset("search", "Assets/Art", search_pattern="t:Material *.mat", page_size=1),
        asset("get_info", "Art/Old/Blue.mat"),
        asset("delete", "Art/Red.mat"),
        asset("search", "Assets/Art", search_pattern="red"),
    ).succeeded()
    assert (ran.data(5)["totalAssets"], len(ran.data(5)["assets"])) == (2, 1)
    assert (ran.data(6)["name"], ran.data(6)["assetType"]) == ("Blue", "Material")
    assert ran.data(8)["assets"] == []
    blue = unity.project.query("material get_properties", material="Assets/Art/Old/Blue.mat")
    assert [0, 0, 1, 1] in [each["value"] for each in blue["properties"]]


def test_a_physics_material_takes_its_properties_by_their_names(files):
    properties = {"bounciness": 0.5, "bounceCombine": "Maximum"}
    path = "Assets/Rubber.physicMaterial"
    files.run(
        asset("create", path, asset_type="PhysicsMaterial", properties=properties)
    ).succeeded()
    saved = (files.root / path).read_text(encoding="utf-8")
    assert "m_Bounciness: 0.5\n" in saved
    assert "m_BounceCombine: 3\n" in saved


def test_a_script_becomes_a_scriptable_object(unity):
    patches = [
        {"propertyPath": "damage", "value": 7},
        {"path": "grip", "value": [1, 2, 3]},
        {"property_path": "skin", "ref": {"path": "Assets/Steel.mat"}},
    ]
    names = [{"propertyPath": "names[1]", "value": "Edge"}]
    new = {"type_name": "Weapon", "folder_path": "Assets/Data", "asset_name": "Sword"}
    ran = unity.run(
        script("create", contents=WEAPON),
        step("refresh_unity", compile="request"),
        asset("create", "Steel.mat", asset_type="Material"),
        step("manage_scriptable_object", action="create", **new, patches=patches),
        step("manage_scriptable_object", action="modify", target={"path": SWORD}, patches=names),
        script("read"),
    ).succeeded()
    assert ran.data(5)["contents"] == WEAPON
    assert [unity.field(SWORD, key) for key in ("damage", "grip")] == [7, {"x": 1, "y": 2, "z": 3}]
    assert unity.field(SWORD, "skin")["assetPath"] == "Assets/Steel.mat"
    assert unity.field(SWORD, "names.Array.data[1]") == "Edge"
    assert "is used in" in unity.run(script("delete")).error(0)
    unity.run(script("delete", break_references=True)).succeeded()
    assert not (unity.root / "Assets/Code/Weapon.cs").exists()


def test_other_tools_and_actions_are_refused_with_our_way(files):
    ran = files.run(
        step("manage_animation", action="clip_create"),
        prefabs("open_prefab_stage", prefab_path=CRATE),
        script("apply_text_edits"),
        asset("search", "Assets", filter_date_after="2020-01-01"),
    )
    assert ran.statuses == ["failed"] * 4
    for index, words in enumerate(["animation.clip", "modify_contents", "compile", "date_after"]):
        assert words in ran.error(index)
