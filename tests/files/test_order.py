"""What the files save for an order, a copy, a single override and a script that is gone."""

import random

import pytest

import scenewright
from scenewright.core.errors import Failed, Refused
from tests.cli_runner import cli
from tests.files import oracle
from tests.files.analysis.projects import commit
from tests.files.handmade import ENGINE, HEAD, LEVEL, engine, node, put
from tests.files.test_editing import step
from tests.files.test_prefabs import set_field
from tests.files.test_reading import paths, value

OLD, CAR = "Assets/Old.unity", "Assets/Car.prefab"
NAMING = ("instance", "component", "field", "child")
CLEAN = "component remove_missing_scripts"


def children(project, parent):
    return [path.rpartition("/")[2] for path in paths(project) if path.rpartition("/")[0] == parent]


def insert_indices(garage):
    added = oracle.documents(garage / LEVEL)[3000]["m_Modification"]["m_AddedGameObjects"]
    return [entry["insertIndex"] for entry in added]


def test_added_children_keep_their_places_among_the_prefabs(garage, level):
    for name, index in (("Last", None), ("Middle", 2), ("First", 0)):
        level.run("gameobject create", name=name, parent="/Red Car", index=index)
    assert children(level, "/Red Car") == ["First", "Front", "Seat", "Middle", "Spare", "Last"]
    assert insert_indices(garage) == ["0", "3", "-1"]
    level.run("gameobject delete", target="First")
    level.run("gameobject delete", target="/Red Car/Front")
    assert children(level, "/Red Car") == ["Seat", "Middle", "Spare", "Last"]
    assert insert_indices(garage) == ["1", "-1"]


def test_an_older_scene_numbers_its_siblings(garage):
    old = scenewright.connect(garage, offline=True, scene=OLD)
    old.run("gameobject set_sibling_index", target="C", index=0)
    old.run("gameobject create", name="D", index=1)
    assert children(old, "") == ["C", "D", "A", "B"]
    saved = oracle.documents(garage / OLD)
    assert [saved[id]["m_RootOrder"] for id in (41, 21, 11)] == ["0", "2", "3"]


def test_an_index_beside_a_models_parts_is_refused(garage, level):
    before = oracle.contents(garage)
    with pytest.raises(Refused, match="siblings in a model"):
        level.run("gameobject create", parent="/Oak", index=0)
    assert oracle.changed(garage, before) == []


@pytest.mark.parametrize("to", [OLD, "Assets/Empty.prefab"])
def test_a_copy_keeps_inner_references_and_lists_the_others(garage, level, to):
    put(garage, "Assets/Empty.prefab", HEAD + node(10, "Empty"), "3" * 32)
    set_field(level, "/Yard/Taxi", "follow", "/Red Car")
    before = oracle.contents(garage)
    made = level.run("gameobject copy", target="/Yard", to_scene=to)
    assert made["clearedReferences"] == ["/Yard/Taxi > Engine.follow"]
    assert oracle.changed(garage, before) == [to]
    oracle.assert_links_agree(garage / to)
    there, yard = scenewright.connect(garage, offline=True, scene=to), made["hierarchyPath"]
    assert value(there, "Lamp", "Engine", "follow")["hierarchyPath"] == f"{yard}/Taxi"
    assert value(there, "Taxi", "Engine", "follow") is None
    assert ("m_RootOrder" in (garage / to).read_text()) == (to == OLD)


def test_a_copy_makes_no_prefab_cycle(level):
    with pytest.raises(Refused, match="cycle"):
        level.run("gameobject copy", target="/Yard", to_scene=CAR)


def test_a_field_takes_its_items_along_and_a_place_stays_listed(garage, level):
    set_field(level, "/Red Car", "ratios", [1, 2, 9])
    set_field(level, "/Red Car", "power", 7)
    level.run("gameobject set_transform", target="/Red Car", position=[4, 0, 0])
    for component, field in (("Engine", "ratios"), ("Transform", "localPosition"), (None, "name")):
        level.run("prefab revert_overrides", instance="/Red Car", component=component, field=field)
    rows = level.run("prefab list_overrides", instance="/Car")
    assert [(row["field"], row["value"]) for row in rows] == [("power", "7")]
    assert value(level, "/Car", "Transform", "m_LocalPosition")["x"] == 0


def test_a_reference_out_of_the_prefab_is_not_applied(level):
    set_field(level, "/Red Car", "follow", "/Yard")
    with pytest.raises(Refused, match="cannot hold follow"):
        level.run("prefab apply_overrides", instance="/Red Car", component="Engine", field="follow")


def test_namesakes_are_told_apart_by_their_ids(level):
    level.batch([step("component add", target="/Red Car", type="BoxCollider")] * 2)
    first, second = level.run("prefab list_overrides", instance="/Red Car")
    with pytest.raises(Refused, match="matches 2"):
        level.run("prefab revert_overrides", instance="/Red Car", component="BoxCollider")
    level.run("prefab revert_overrides", instance="/Red Car", component=first["id"])
    assert level.run("prefab list_overrides", instance="/Red Car") == [second]


def change_much(level, car):
    level.batch(
        [
            step("gameobject create", name="Flag", parent=car, index=0),
            step("gameobject create", name="Horn", parent=car, index=3),
            step("gameobject create", name="Bell", parent=car),
            step("prefab instantiate", prefab="Assets/Wheel.prefab", name="Fifth", parent=car),
            step("gameobject create", name="Cap", parent=f"{car}/Front", index=0),
            step("component add", target=f"{car}/Front", type="Light"),
            step("component add", target=f"{car}/Front", type="AudioSource"),
            step("gameobject delete", target=f"{car}/Front/Hub", break_references=True),
            step("component remove", target=f"{car}/Front", type="SphereCollider"),
            step("gameobject set_tag", target=f"{car}/Seat", tag="Player"),
        ]
    )
    set_field(level, car, "seats", 2)


def shown(project, car):
    """The order of an instance's objects and components, with two of its values."""
    below = [path for path in paths(project) if path.startswith(car)]
    front = project.run("gameobject find", hierarchy_path=f"{car}/Front", type="Light")
    return below, len(front), value(project, car, "Engine", "seats")


@pytest.mark.parametrize("car", ["/Red Car", "/Yard/Taxi"])
@pytest.mark.parametrize("verb", ["apply", "revert"])
@pytest.mark.parametrize("seed", [0, 1])
def test_single_changes_in_any_order_add_up_to_all(garage, level, car, verb, seed):
    command = f"prefab {verb}_overrides"
    level.run("prefab revert_overrides", instance=car)
    original = shown(level, car)
    change_much(level, car)
    changed = shown(level, car)
    rows = level.run("prefab list_overrides", instance=car)
    assert len(rows) == 11
    random.Random(seed).shuffle(rows)
    while rows:
        named = {key: text for key, text in rows.pop().items() if key in NAMING}
        level.run(command, **named, break_references=True)
        assert len(level.run("prefab list_overrides", instance=car)) == len(rows)
        assert verb == "revert" or shown(level, car) == changed
    assert shown(level, car) == (changed if verb == "apply" else original)
    for path in (LEVEL, CAR, "Assets/Taxi.prefab"):
        oracle.assert_links_agree(garage / path)


def delete_engine(garage):
    commit(garage)
    (garage / "Assets/Engine.cs").unlink()
    (garage / "Assets/Engine.cs.meta").unlink()


def test_components_of_a_deleted_script_are_removed(garage, level):
    delete_engine(garage)
    before = oracle.contents(garage)
    assert len(level.run(CLEAN, path=".", dry_run=True)["removed"]) == 2
    assert oracle.changed(garage, before) == []
    report = level.run(CLEAN, path=LEVEL)
    why = "Assets/Engine.cs was deleted"
    assert report["removed"] == [{"file": LEVEL, "object": "/Yard/Lamp", "why": why}]
    assert report["kept"] == [{"count": 2, "why": f"they come from {CAR}; remove them there"}]
    assert [found["file"] for found in level.run(CLEAN, path="Assets")["removed"]] == [CAR]
    assert ENGINE not in (garage / LEVEL).read_text() + (garage / CAR).read_text()
    oracle.assert_links_agree(garage / CAR)


@pytest.mark.parametrize("doubt", ["package", "unread meta", "new GUID", "moved"])
def test_a_script_that_may_be_there_keeps_its_components(garage, level, doubt):
    source = (garage / "Assets/Engine.cs").read_text()
    if doubt == "package":
        (garage / "Assets/Engine.cs").unlink()
        (garage / "Assets/Engine.cs.meta").unlink()
    else:
        delete_engine(garage)
    if doubt == "unread meta":
        put(garage, "Assets/Other.cs", "")
        put(garage, "Assets/Other.cs.meta", "version https://git-lfs.github.com/spec/v1\n")
    elif doubt != "package":
        put(garage, f"Assets/{'Cars/' * (doubt == 'moved')}Engine.cs", source, "4" * 32)
    report = level.run(CLEAN, path=".")
    assert (report["removed"], report["kept"][0]["count"]) == ([], 2)


def test_a_component_that_another_file_points_at_stays(garage, level):
    user = node(10, "User", components=[12]) + engine(12, 10).replace(ENGINE, "5" * 32)
    user = user.replace("badge: {fileID: 0}", f"badge: {{fileID: 102, guid: {'b' * 32}, type: 3}}")
    put(garage, "Assets/User.prefab", HEAD + user, "6" * 32)
    delete_engine(garage)
    report = level.run(CLEAN, path=CAR)
    assert report["removed"] == []
    assert "Assets/User.prefab" in report["kept"][0]["why"]
    assert len(level.run(CLEAN, path=CAR, break_references=True)["removed"]) == 1


def test_an_unread_file_keeps_a_cleaning_from_passing(garage, level):
    delete_engine(garage)
    put(garage, "Assets/Far.prefab", "version https://git-lfs.github.com/spec/v1\n", "7" * 32)
    before = (garage / CAR).read_bytes()
    done = cli("run", *CLEAN.split(), "--path", ".", "--project", garage, "--offline")
    assert (done.code, "Assets/Far.prefab" in done.err) == (4, True)
    assert (garage / CAR).read_bytes() == before
    assert len(level.run(CLEAN, path=LEVEL, dry_run=True)["removed"]) == 1
    report = level.run(CLEAN, path=".", allow_unread=True)
    assert (len(report["removed"]), len(report["unread"])) == (1, 1)


def test_a_cleaning_that_asked_git_outlasts_a_step_that_is_taken_back(garage, level):
    delete_engine(garage)
    cleaning = step(CLEAN, path=LEVEL)
    half_bad = step("gameobject create", name="Nest", parent="/Oak", index=0)
    with pytest.raises(Failed, match="siblings in a model"):
        level.batch([cleaning, half_bad])
    saved = (garage / LEVEL).read_text()
    assert (ENGINE in saved, "Nest" in saved) == (False, False)
