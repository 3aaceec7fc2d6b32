"""A save keeps what the files had, and what is kept between calls is never stale."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import scenewright
from scenewright.core.errors import Failed, Refused
from scenewright.files.applied_calls import AppliedCalls
from scenewright.unity_yaml.document import UnityFile
from tests.cli_runner import cli
from tests.files import handmade, oracle
from tests.files.handmade import HEAD, LEVEL, node, put, refs
from tests.files.test_editing import step
from tests.files.test_reading import paths, value
from tests.files.test_recovery import own_files


def test_a_folder_of_any_size_is_moved_and_deleted_by_renaming(garage, level):
    put(garage, "Assets/Art/Film.mp4", "", "3" * 32)
    os.truncate(garage / "Assets/Art/Film.mp4", (1 << 30) + 1)
    inode = (garage / "Assets/Art/Film.mp4").stat().st_ino
    shown = level.run("asset rename", asset="Art", new_name="Films", dry_run=True)["diff"]
    assert "rename from Assets/Art/Film.mp4\nrename to Assets/Films/Film.mp4" in shown
    level.run("asset rename", asset="Art", new_name="Films")
    assert (garage / "Assets/Films/Film.mp4").stat().st_ino == inode
    done = cli("run", "asset", "delete", "--asset", "Films", "--confirm", "--offline", cwd=garage)
    assert "Deleted Assets/Films" in done.out + done.err
    assert "Saved" not in done.out + done.err


def test_files_that_swap_places_in_one_batch_keep_their_edits(garage, level):
    put(garage, "Assets/A.txt", "a", "3" * 32)
    put(garage, "Assets/B.txt", "b", "4" * 32)
    level.batch(
        [
            step("asset move", asset="A.txt", destination="Spare/A.txt"),
            step("asset write_text", path="Spare/A.txt", contents="a2", confirm=True),
            step("asset write_text", path="Spare/New.txt", contents="gone with its folder"),
            step("asset move", asset="B.txt", destination="A.txt"),
            step("asset move", asset="Spare/A.txt", destination="B.txt"),
            step("asset delete", asset="Spare", confirm=True),
        ]
    )
    found = own_files(garage)
    assert (found["Assets/A.txt"], found["Assets/B.txt"]) == (b"b", b"a2")
    assert b"3" * 32 in found["Assets/B.txt.meta"]
    assert not any("Spare" in path for path in found)


def test_a_read_only_file_is_refused_even_for_root(garage, level):
    (garage / LEVEL).chmod(0o444)
    for call in (step("gameobject create"), step("asset rename", asset=LEVEL, new_name="L")):
        with pytest.raises(Refused, match="read-only"):
            level.run(call["tool"], call["params"])


@pytest.mark.skipif(sys.platform == "win32" or os.getuid(), reason="only root gives files away")
def test_what_root_writes_stays_its_owners(garage, level):
    for path in (LEVEL, "Assets"):
        os.chown(garage / path, 1234, 1235)
    level.batch([step("gameobject create"), step("asset write_text", path="N/a.txt", contents="")])
    for path in (LEVEL, "Assets/N", "Assets/N.meta", "Assets/N/a.txt"):
        assert ((garage / path).stat().st_uid, (garage / path).stat().st_gid) == (1234, 1235)


def test_parallel_calls_take_turns(level):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda at: level.run("gameobject create", name=f"N{at}"), range(8)))
    assert sorted(paths(level)[-8:]) == [f"/N{at}" for at in range(8)]


def test_a_replay_gives_objects_and_assets_the_ids_that_were_reported(garage, level):
    done = level.batch(
        [
            step("gameobject create", name="First"),
            step("asset write_text", path="a.txt", contents="a"),
            step("gameobject create", name="Never", dry_run=True),
            step("gameobject rename", target="$0.instanceId", name="Renamed"),
        ]
    )
    made, asset = (each.result for each in done.data.results[:2])
    saved = oracle.documents(garage / LEVEL)[int(made["instanceId"].rpartition(":")[2])]
    assert saved["m_Name"] == "Renamed"
    assert asset["guid"].encode() in (garage / "Assets/a.txt.meta").read_bytes()


def test_steps_that_fail_make_no_batch_start_again(level, monkeypatch):
    lamp = {"target": "/Yard/Lamp", "type": "Engine"}
    failing = [
        step("component set_properties", **lamp, properties={"follow": "/Red Car", "pwer": 1}),
        step("component set_properties", **lamp, properties={"stops.Array.size": 2, "stops[1]": 1}),
        step("component add", **lamp),
        step("component remove", target="/Yard/Lamp", type="Transform"),
        step("gameobject delete", target="Assets/Car.prefab"),
        step("gameobject set_tag", target="/Yard", tag="Nope"),
        step("gameobject set_parent", target="/Yard", parent="/Yard/Lamp"),
        step("gameobject set_parent", target="/Red Car/Seat", parent="/Yard"),
        step("gameobject duplicate", target="/Red Car/Seat", name="Twin"),
        step("gameobject create", parent="/Nobody"),
        step("asset move", asset="Car.prefab", destination="New/Car.mat"),
        step("asset copy", asset="Car.prefab", destination="New/Car?.prefab"),
        step("asset delete", asset="Car.prefab", confirm=True),
    ]
    applied, apply = [], AppliedCalls.apply
    monkeypatch.setattr(
        AppliedCalls, "apply", lambda *given: applied.append(given[1]) or apply(*given)
    )
    with pytest.raises(Failed) as failure:
        level.batch([step("gameobject create"), *failing], fail_fast=False)
    assert failure.value.result.data.counts["failed"] == len(failing)
    assert [each.command.name for each in applied[1:]] == [each["tool"] for each in failing]


@pytest.fixture
def large(garage, level, monkeypatch):
    """The names of the scenes that are parsed, once the level is large and has been edited."""
    crowd = "".join(node(id, f"O{id}") for id in range(10_000, 12_000, 2))
    text = (garage / LEVEL).read_text(encoding="utf-8").partition("  m_Roots:")[0]
    roots = refs("m_Roots", [3000, 1001, 4000, *range(10_001, 12_000, 2)])
    put(garage, LEVEL, text.replace(HEAD, HEAD + crowd) + roots)
    level.run("gameobject create", name="First")
    parsed, parse = [], UnityFile.parse
    monkeypatch.setattr(
        UnityFile, "parse", lambda path, data: parsed.append(path) or parse(path, data)
    )
    return parsed


def test_a_large_scene_is_not_read_again_for_the_next_edit(garage, level, large):
    level.run(
        "component set_field",
        target="/Yard/Lamp",
        component="Engine",
        field="follow",
        value="/First",
    )
    with pytest.raises(Failed):
        level.run("gameobject delete", target="/Nobody")
    assert level.run("gameobject delete", target="/First")["clearedReferences"]
    level.run("prefab instantiate", prefab="Assets/Wheel.prefab", name="Loose")
    level.run("gameobject set_parent", target="/O10000", parent="/Loose/Hub")
    level.run("gameobject rename", target="/O10002", name="Named")
    level.run(
        "component set_field", target="/Yard/Lamp", component="Engine", field="torque", value=2
    )
    level.run("gameobject set_active", target="/Red Car", active=False)
    told = level.inspect("/Yard/Lamp", "Engine").text(5000)
    assert LEVEL not in large
    fresh = scenewright.connect(garage, offline=True, scene=LEVEL)
    assert fresh.inspect("/Yard/Lamp", "Engine").text(5000) == told
    assert fresh.inspect("/Oak").text(5000) == level.inspect("/Oak").text(5000)
    assert fresh.query("scene get_hierarchy") == level.query("scene get_hierarchy")


def test_a_kept_scene_gives_way_to_changes_on_disk_and_holds_no_unsaved_edit(garage, level, large):
    car = (garage / "Assets/Car.prefab").read_bytes()
    put(garage, "Assets/Car.prefab", car.replace(b"seats: 4", b"seats: 2"), handmade.CAR)
    assert value(level, "/Red Car", "Engine", "seats") == 2
    level.run("gameobject create", name="Second")
    level.run("gameobject delete", target="/First", dry_run=True)
    level.run("gameobject rename", target="/First", name="Third")
    put(garage, LEVEL, (garage / LEVEL).read_bytes().replace(b"Third", b"Other"))
    level.run("gameobject rename", target="/Other", name="Last")
