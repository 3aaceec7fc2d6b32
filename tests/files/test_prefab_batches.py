"""Prefab steps in one batch, where each works on the graph that the one before it left."""

from tests.files import oracle
from tests.files.expanded import expanded_file
from tests.files.handmade import LEVEL, TREE


def step(command, **params):
    return {"tool": command, "params": params}


def test_a_batch_of_prefab_steps_keeps_what_the_scene_shows(garage, level):
    before = expanded_file(garage, LEVEL)
    level.batch(
        [
            step("prefab create", source="/Yard/Lamp", path="Lamp"),
            step("prefab create", source="/Yard", path="Yard"),
            step("prefab apply_overrides", instance="/Yard"),
            step("prefab unpack", instance="/Yard"),
            step("prefab instantiate", prefab="Lamp.prefab", name="Spare", parent="/Yard"),
            step("gameobject create", name="Moth", parent="/Yard/Spare"),
            step("prefab revert_overrides", instance="/Yard/Spare"),
            step("gameobject create", name="Moth", parent="/Yard/Spare"),
            step("gameobject delete", target="/Yard/Spare/Moth"),  # Only one is there.
            step("gameobject delete", target="/Yard/Spare"),
            step("prefab unpack", instance="/Yard/Taxi", completely=True),
        ]
    )
    assert expanded_file(garage, LEVEL) == before
    oracle.assert_links_agree(garage / LEVEL)


def test_a_scene_with_a_lost_prefab_takes_prefab_steps(garage, level):
    next(each for each in garage.rglob("*.meta") if TREE in each.read_text("utf-8")).unlink()
    level.batch(
        [
            step("prefab create", source="/Yard/Lamp", path="Lamp"),
            step("gameobject duplicate", target="/Yard/Lamp", name="Spare"),
            step("prefab unpack", instance="/Yard/Spare"),
        ]
    )
    assert level.query("gameobject find", hierarchy_path="/Yard/Spare")
    oracle.assert_links_agree(garage / LEVEL)


def test_a_ui_prefab_is_placed_from_its_anchors(garage, level):
    level.batch(
        [
            step("gameobject create", name="Badge"),
            step("component add", target="/Badge", type="RectTransform"),
            step("prefab create", source="/Badge", path="Badge"),
            step("prefab instantiate", prefab="Badge.prefab", name="Pin", position=[10, -20, 3]),
        ]
    )
    documents = oracle.documents(garage / LEVEL).values()
    lists = (each["m_Modification"] for each in documents if each["kind"] == "PrefabInstance")
    values = (
        {entry["propertyPath"]: str(entry["value"]) for entry in each["m_Modifications"]}
        for each in lists
    )
    pin = next(each for each in values if each.get("m_Name") == "Pin")
    paths = ("m_AnchoredPosition.x", "m_AnchoredPosition.y", "m_LocalPosition.z")
    assert [pin[path] for path in paths] == ["10", "-20", "3"]
