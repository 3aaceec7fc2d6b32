"""Prefabs, poses and animator controllers give the same answers from the files and an Editor."""

import pytest

import scenewright
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.files.sample import write_project
from tests.files.test_editing import step
from tests.files.test_reading import paths, value

SCENE, CRATE = "Assets/Contract.unity", "Assets/Crate.prefab"


@pytest.fixture(params=["files", "editor"])
def unity(request, tmp_path):
    """A project whose scene has a scaled `Yard`, and an instance of a `Crate` with a `Lid`."""
    if request.param == "editor":
        project = request.getfixturevalue("game")
        project.run("scene create", path=SCENE)
    else:
        write_project(tmp_path)
        scenewright.connect(tmp_path, offline=True).run("scene create", path=SCENE)
        project = scenewright.connect(tmp_path, offline=True, scene=SCENE)
    project.batch(
        [
            step("gameobject create", name="Yard", position=[10, 0, 0], scale=[2, 2, 2]),
            step("gameobject create", name="Crate", primitive="cube"),
            step("gameobject create", name="Lid", parent="Crate"),
            step("prefab create", source="Crate", path=CRATE),
        ]
    )
    return project


def pose(unity, target, key="m_LocalPosition"):
    return [round(part, 3) for part in value(unity, target, "Transform", key).values()]


def test_new_objects_take_a_parent_and_a_pose(unity):
    given = {"position": [1, 2, 3], "rotation": [0, 180, 0], "scale": [4, 5, 6]}
    ball = unity.run("gameobject create", name="Ball", parent="Yard", **given)
    crate = unity.run("prefab instantiate", prefab=CRATE, parent="Yard", **given)
    assert [each["hierarchyPath"] for each in (ball, crate)] == ["/Yard/Ball", "/Yard/Crate"]
    for made in (ball, crate):
        assert pose(unity, made) == [1, 2, 3]
        assert pose(unity, made, "m_LocalRotation") == [0, 1, 0, 0]
        assert pose(unity, made, "m_LocalScale") == [4, 5, 6]
    assert pose(unity, unity.run("prefab instantiate", prefab=CRATE, parent=ball)) == [0, 0, 0]


def test_an_instance_is_not_mistaken_for_its_parent(unity):
    made = unity.run("prefab instantiate", prefab=CRATE, parent="Crate")
    assert made["hierarchyPath"] == "/Crate/Crate"


def test_a_bad_parent_or_pose_makes_nothing(unity):
    before = paths(unity)
    with pytest.raises(ScenewrightError):
        unity.run("prefab instantiate", prefab=CRATE, parent="/Nowhere")
    with pytest.raises(Refused, match="3 numbers"):
        unity.run("gameobject create", position=[1, 2])
    assert paths(unity) == before


@pytest.mark.parametrize("atomic", [False, True])
def test_later_steps_refer_to_what_was_placed(unity, atomic):
    unity.batch(
        [
            step("prefab instantiate", prefab=CRATE, name="A", parent="Yard", position=[1, 0, 0]),
            step("gameobject create", name="B", parent="$0.instanceId", position=[0, 1, 0]),
            step("prefab instantiate", prefab=CRATE, name="C", parent="$1.instanceId"),
            step("gameobject rename", target="$2.instanceId", name="D"),
        ],
        atomic=atomic,
    )
    assert "/Yard/A/B/D/Lid" in paths(unity)
    assert pose(unity, "/Yard/A/B") == [0, 1, 0]


def test_overrides_are_applied_reverted_and_unpacked(unity):
    def is_trigger(target):
        return value(unity, target, "BoxCollider", "m_IsTrigger")

    def set_trigger(on):
        field = {"component": "BoxCollider", "field": "m_IsTrigger", "value": on}
        unity.run("component set_field", target="/Crate", **field)

    unity.run("gameobject set_transform", target="/Crate", position=[7, 0, 0])
    set_trigger(True)
    assert unity.run("prefab apply_overrides", instance="Lid")["assetPath"] == CRATE
    variant = unity.run("prefab create_variant", base=CRATE, path="Assets/Box")
    box = unity.run("prefab instantiate", prefab=variant["assetPath"])
    assert (box["hierarchyPath"], is_trigger(box), pose(unity, box)) == ("/Box", True, [0, 0, 0])

    set_trigger(False)
    unity.run("gameobject create", name="Extra", parent="/Crate")
    assert unity.run("prefab revert_overrides", instance="/Crate")["hierarchyPath"] == "/Crate"
    assert (is_trigger("/Crate"), pose(unity, "/Crate")) == (True, [7, 0, 0])
    assert "/Crate/Extra" not in paths(unity)

    assert unity.run("prefab unpack", instance="/Crate")["hierarchyPath"] == "/Crate"
    with pytest.raises(ScenewrightError, match="prefab instance"):
        unity.run("prefab unpack", instance="/Crate")
    with pytest.raises(Refused, match="exists"):
        unity.run("prefab create_variant", base=CRATE, path="Assets/Box")


def test_an_animator_controller_is_built_and_read(unity):
    path = unity.run("asset create", path="Hero.controller", type="AnimatorController")["assetPath"]

    def add(what, **params):
        return unity.run(f"animation.animator add_{what}", controller=path, **params)[what]

    speed = add("parameter", name="Speed", type="Float", default_value=0.5)
    assert speed == {"name": "Speed", "type": "Float", "defaultValue": 0.5}
    assert add("layer", name="Arms", weight=0.5) == {"name": "Arms", "index": 1, "weight": 0.5}
    assert add("state", name="Wave", layer="Arms")["layer"] == 1
    add("state", name="Idle")
    add("state", name="Run")
    fast = {"parameter": "Speed", "mode": "Greater", "threshold": 0.25}
    assert add("transition", from_state="Idle", to_state="Run", conditions=[fast]) == {
        "from": "Idle",
        "to": "Run",
        "conditionCount": 1,
    }
    add("transition", from_state="Run", to_state="Exit", has_exit_time=True, duration=0.5)
    with pytest.raises(ScenewrightError, match="Speed"):
        add("parameter", name="Speed", type="Int")
    with pytest.raises(ScenewrightError, match="Fly"):
        add("transition", from_state="Idle", to_state="Fly")

    read = unity.query("animation.animator get_controller", controller=path)
    assert read["parameters"] == [speed]
    assert read["layers"][0] == {
        "name": "Base Layer",
        "index": 0,
        "defaultState": "Idle",
        "states": [
            {"name": "Idle", "motion": None, "isDefault": True},
            {"name": "Run", "motion": None, "isDefault": False},
        ],
        "transitions": [
            {"from": "Idle", "to": "Run", "conditions": [fast]}
            | {"hasExitTime": False, "duration": 0.25},
            {"from": "Run", "to": "Exit", "conditions": [], "hasExitTime": True, "duration": 0.5},
        ],
    }
