"""What is kept from step to step changes no answer, and too much work ends in an error."""

import json
import random
import subprocess
import sys

import pytest

import scenewright
from benchmarks.everything.calls import without_entry
from scenewright.core.errors import Failed, Refused
from tests.files.handmade import LEVEL, put
from tests.files.test_editing import step

CAR = "Assets/Car.prefab"
HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def results(game, steps):
    try:
        return game.batch(steps, fail_fast=False).data.results
    except Failed as error:
        return error.result.data.results


def test_the_benchmark_has_every_operation_and_file_command():
    assert without_entry() == []


def test_references_as_steps_answer_as_they_do_singly(level):
    seat = {"target": "/Yard/Lamp", "component": "Engine", "field": "spare"}
    level.run("component set_field", **seat, value="Assets/Taxi.prefab:/Seat")
    level.run("gameobject set_active", target="/Red Car/Seat", active=False)
    targets = ["/Yard/Lamp", "/Yard/Taxi", CAR, f"{CAR}:/Seat", "Assets/Wheel.prefab"] * 2
    together = results(level, [step("references", target=target) for target in targets])
    for target, report in zip(targets, together, strict=True):
        assert report.result == results(level, [step("references", target=target)])[0].result
    assert level.references(f"{CAR}:/Seat").used_by_total >= 2


def test_references_as_a_step_sees_the_edits_before_it(level):
    ask = step("references", target=CAR)
    first, _, _, last = results(level, [ask, ask, step("prefab instantiate", prefab=CAR), ask])
    assert json.dumps(last.result, default=str).count(LEVEL) > json.dumps(
        first.result, default=str
    ).count(LEVEL)


def test_asset_deletes_follow_the_scene_edits_between_them(garage, level):
    choose = random.Random(1).choice
    names = [f"Skin{number}.mat" for number in range(12)]
    level.batch([step("asset create", path=name, type="Material") for name in names])
    level.batch([step("gameobject create", name=name, primitive="cube") for name in "AB"])
    steps, expected, worn = [], [], {}
    for _ in range(30):
        cube, skin, unwanted = choose("AB"), choose(names), choose(names)
        worn[cube] = skin
        wear = {"component": "MeshRenderer", "field": "m_Materials", "value": [f"Assets/{skin}"]}
        steps.append(step("component set_field", target=f"/{cube}", **wear))
        steps.append(step("asset delete", asset=unwanted, confirm=True))
        expected.append(unwanted not in worn.values())
        if expected[-1]:
            names.remove(unwanted)
    assert [report.call_succeeded for report in results(level, steps)[1::2]] == expected
    assert sorted(file.name for file in garage.glob("Assets/Skin*.mat")) == sorted(names)


def test_each_of_many_removals_names_what_it_breaks(level):
    parts = [f"Part{number}" for number in range(4)]
    level.batch([step("gameobject create", name=part, parent=CAR) for part in parts])
    level.run("component add", target=f"{CAR}:Part1", type="Engine")
    spare = {"component": "Engine", "field": "spare", "value": "/Red Car/Part2"}
    level.run("component set_field", target="/Red Car/Part1", **spare)
    level.run("gameobject set_active", target="/Red Car/Part3", active=False)
    steps = [step("gameobject delete", target=f"{CAR}:{part}") for part in parts]
    steps[1]["params"]["break-references"] = True
    with pytest.raises(Failed, match=r"3 succeeded, 1 failed.*/Red Car/Part3 overrides"):
        level.batch(steps)


def nest(garage, levels):
    """Prefabs that each hold ten of the one before. Returns the last."""
    choose_id = random.Random(1).getrandbits
    text = (garage / "Assets/Wheel.prefab.meta").read_text(encoding="utf-8")
    guid = text.split("guid: ")[1][:32]
    for number in range(1, levels + 1):
        parts = [
            HEAD,
            "--- !u!1 &1\nGameObject:\n  m_Component:\n  - component: {fileID: 2}\n  m_Name: Top\n",
            "--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n  m_Father: {fileID: 0}\n",
        ]
        for _ in range(10):
            parts.append(
                f"--- !u!1001 &{choose_id(62)}\nPrefabInstance:\n  m_Modification:\n"
                "    m_TransformParent: {fileID: 2}\n    m_Modifications: []\n"
                f"  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}\n"
            )
        guid = f"{number:x}".rjust(32, "e")
        put(garage, f"Assets/Nest{number}.prefab", "".join(parts), guid)
    return f"Assets/Nest{levels}.prefab"


def test_prefabs_that_nest_into_millions_are_refused(garage):
    game = scenewright.connect(garage, offline=True, scene=nest(garage, 9))
    with pytest.raises(Refused, match=r"Nest9\.prefab expands to more than 2,000,000"):
        game.hierarchy()


def test_the_timeout_stops_the_building_of_a_large_scene(garage):
    game = scenewright.connect(garage, offline=True, scene=nest(garage, 5), timeout=0.2)
    with pytest.raises(scenewright.ScenewrightError, match=r"within 0\.2 s"):
        game.hierarchy()


def test_the_timeout_stops_a_batch_of_operations(level):
    with pytest.raises(scenewright.ScenewrightError, match=r"not started within"):
        level.using(timeout=0.3).batch([step("hierarchy")] * 10_000)


def test_the_timeout_stops_a_long_array_and_changes_nothing(garage, level):
    level.run("component add", target=CAR, type="LineRenderer")
    before = (garage / LEVEL).read_bytes()
    points = {"component": "LineRenderer", "field": "m_Positions", "value": [[1, 2, 3]] * 50_000}
    with pytest.raises(scenewright.ScenewrightError, match=r"within 0\.3 s"):
        level.using(timeout=0.3).run("component set_field", target="/Red Car", **points)
    assert (garage / LEVEL).read_bytes() == before


def with_long_list(garage, count):
    points = "".join(f"  - {{x: {number}, y: 0, z: 0}}\n" for number in range(count))
    name = "--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Route\n  m_Enabled: 1\n"
    put(garage, "Assets/Route.asset", f"{HEAD}{name}  points:\n{points}", "8" * 32)


def test_the_timeout_stops_the_parsing_of_one_huge_file(garage):
    with_long_list(garage, 400_000)
    with pytest.raises(Failed, match=r"A large file was not read within 0\.3 s"):
        scenewright.connect(garage, offline=True, timeout=0.3).inspect("Assets/Route.asset")


def test_a_large_file_that_was_edited_in_time_is_saved_after_the_timeout(garage, level):
    with_long_list(garage, 10_000)
    edit = step("component set_field", target="Assets/Route.asset", field="m_Enabled", value=0)
    level.run("component add", target=CAR, type="LineRenderer")
    points = {"component": "LineRenderer", "field": "m_Positions", "value": [[1, 2, 3]] * 100_000}
    steps = [edit, step("component set_field", target="/Red Car", **points)]
    with pytest.raises(scenewright.ScenewrightError, match=r"within 1 s"):
        level.using(timeout=1).batch(steps)
    assert "m_Enabled: 0" in (garage / "Assets/Route.asset").read_text(encoding="utf-8")


def test_a_flat_scene_of_millions_is_refused_before_it_is_parsed(garage):
    put(garage, "Assets/Flat.unity", HEAD + "--- !u!1 &1\nGameObject:\n" * 2_000_001, "9" * 32)
    with pytest.raises(Refused, match=r"Flat\.unity expands to more than 2,000,000"):
        scenewright.connect(garage, offline=True, scene="Assets/Flat.unity").hierarchy()


limits_memory = pytest.mark.skipif(sys.platform != "linux", reason="It limits an address space.")


@limits_memory
def test_running_out_of_memory_is_an_error(garage):
    program = """
import resource, sys, psutil, scenewright
game = scenewright.connect(sys.argv[1], offline=True, timeout=120)
small = game.using(scene="Assets/Car.prefab")
small.hierarchy()
used = psutil.Process().memory_info().vms
for megabytes in range(30, 40):
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), -1))
    try:
        game.using(scene=sys.argv[2]).hierarchy()
    except scenewright.Failed as error:
        print(error.code, small.hierarchy().total > 0)
"""
    words = [sys.executable, "-c", program, garage, nest(garage, 5)]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=60)
    assert (done.stdout, done.stderr) == ("out_of_memory True\n" * 10, "")


@limits_memory
@pytest.mark.parametrize("words", [["check"], ["capture", "scene", "--scene", CAR]])
def test_native_code_does_not_crash_at_a_memory_limit(garage, words):
    put(
        garage, "Assets/Table.cs", "class Table { int[] all = {" + "1," * 500_000 + "}; }", "7" * 32
    )
    limited = ["sh", "-c", 'ulimit -v 130000; exec "$@"', "sh", sys.executable, "-m", "scenewright"]
    done = subprocess.run([*limited, *words, "--json"], cwd=garage, capture_output=True, timeout=60)
    assert (json.loads(done.stdout)["error"]["code"], done.stderr) == ("out_of_memory", b"")


def test_the_timeout_does_not_hide_an_object_that_is_named_for_its_class(garage):
    scene = nest(garage, 5)
    (garage / scene).write_text((garage / scene).read_text().replace("Top", "Engine"))
    with pytest.raises(Failed, match=r"within 0\.2 s"):
        scenewright.connect(garage, offline=True, scene=scene, timeout=0.2).references("Engine")
