import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import scenewright
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused, ScenewrightError
from scenewright.host.locks import writer_lock
from tests.cli_runner import cli
from tests.files import oracle
from tests.files.handmade import LEVEL, put
from tests.files.test_editing import step
from tests.files.test_reading import paths

PAINTED_CUBE = [
    step("gameobject create", name="Cube", primitive="cube"),
    step("asset create", path="Paint/Red.mat", type="UnityEngine.Material"),
    step(
        "component set_field",
        target="/Cube",
        component="Renderer",
        field="m_Materials",
        value=["Paint/Red.mat"],
    ),
]


@pytest.fixture
def unchanged(garage):
    """Call it to take the picture of the project that must still be true when the test ends."""
    pictures = []
    yield lambda: pictures.append(oracle.contents(garage))
    assert oracle.changed(garage, pictures[-1]) == []


@pytest.fixture
def swaps(monkeypatch):
    """The names of the files that were replaced, in order. With `fail_at`, that one fails."""
    replace = os.replace

    class Swaps(list):
        fail_at = None

        def __call__(self, source, target):
            self.append(Path(target).name)
            if len(self) == self.fail_at:
                raise OSError(28, "No space left on device")
            replace(source, target)

    monkeypatch.setattr(os, "replace", Swaps())
    return os.replace


def test_writing_needs_offline(garage, unchanged):
    unchanged()
    with pytest.raises(ScenewrightError, match="--offline"):
        scenewright.connect(garage, scene=LEVEL).run("gameobject create")


def test_a_lock_file_refuses_writes_until_forced(garage, level):
    put(garage, "Temp/UnityLockfile", "")
    before = oracle.contents(garage)
    with pytest.raises(Refused, match="UnityLockfile"):
        level.batch(PAINTED_CUBE)
    assert level.hierarchy().total == 14
    assert oracle.changed(garage, before) == []
    scenewright.connect(garage, offline=True, scene=LEVEL, force=True).run("gameobject create")
    assert oracle.changed(garage, before) == [LEVEL]


def test_a_running_editor_refuses_writes_even_when_forced(garage):
    forced = scenewright.connect(garage, offline=True, scene=LEVEL, force=True)
    put(garage, "Library/EditorInstance.json", json.dumps({"process_id": os.getpid()}))
    with pytest.raises(Refused, match="has this project open"):
        forced.run("gameobject create")
    # The pid has since gone to another process.
    os.utime(garage / "Library/EditorInstance.json", (1e9, 1e9))
    assert forced.run("gameobject create", name="A")["hierarchyPath"] == "/A"


@pytest.mark.skipif(sys.platform == "win32", reason="it locks as other systems do")
def test_a_lock_file_that_is_held_refuses_writes_even_when_forced(garage):
    import fcntl

    put(garage, "Temp/UnityLockfile", "")
    with (garage / "Temp/UnityLockfile").open("wb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with pytest.raises(Refused, match="A running process holds"):
            scenewright.connect(garage, offline=True, scene=LEVEL, force=True).run(
                "scene create", path="N"
            )


def test_a_file_changed_since_it_was_read_is_not_overwritten(garage, level, monkeypatch, unchanged):
    fsync = os.fsync

    def another_writes_first(descriptor):
        put(garage, LEVEL, (garage / LEVEL).read_bytes().replace(b"Lamp", b"Post"))
        fsync(descriptor)

    put(garage, LEVEL, (garage / LEVEL).read_bytes().replace(b"Lamp", b"Post"))
    unchanged()
    put(garage, LEVEL, (garage / LEVEL).read_bytes().replace(b"Post", b"Lamp"))
    monkeypatch.setattr(os, "fsync", another_writes_first)
    with pytest.raises(Refused, match="changed on disk"):
        level.batch(PAINTED_CUBE)


def test_another_writer_is_waited_for_and_then_named(garage, level):
    with writer_lock(garage.resolve(), Deadline(1)), pytest.raises(Refused, match="Another Scene"):
        level.using(timeout=0.05).run("gameobject create")
    assert level.hierarchy().total == 14


def test_writers_in_parallel_lose_nothing(level):
    def create(number):
        try:
            return level.run("gameobject create", name=f"N{number}")["hierarchyPath"]
        except Refused:
            return None

    with ThreadPoolExecutor(4) as pool:
        made = set(pool.map(create, range(12))) - {None}
    assert made
    assert {path for path in paths(level) if path.startswith("/N")} == made


def test_a_batch_writes_each_file_once_and_what_is_needed_first(level, swaps):
    level.batch([*PAINTED_CUBE, *(step("gameobject create", parent="/Cube") for _ in range(50))])
    assert sorted(swaps) == ["Level.unity", "Paint.meta", "Red.mat", "Red.mat.meta"]
    assert swaps.index("Red.mat.meta") < swaps.index("Red.mat") < swaps.index("Level.unity")


@pytest.mark.parametrize("at", [1, 3, 4])
def test_a_failed_save_puts_everything_back(level, swaps, unchanged, at):
    unchanged()
    swaps.fail_at = at
    with pytest.raises(Failed, match="No space left"):
        level.batch(PAINTED_CUBE)


def test_atomic_rolls_back_across_files(level, unchanged):
    unchanged()
    with pytest.raises(Failed):
        level.batch([*PAINTED_CUBE, step("gameobject delete", target="/Nobody")], atomic=True)


def test_a_step_that_fails_half_way_leaves_only_the_others(level):
    half_bad = step(
        "component set_properties",
        target="/Yard/Lamp",
        type="Engine",
        properties={"seats": 1, "gear": 99},
    )
    with pytest.raises(Failed):
        level.batch(
            [
                step("gameobject create"),
                half_bad,
                step("gameobject rename", target="$0.instanceId", name="Z"),
            ]
        )
    assert paths(level)[-1] == "/Z"
    assert (
        level.query("component get_properties", target="/Yard/Lamp", type="Engine")["properties"][
            "seats"
        ]
        == 4
    )


def test_a_dry_run_shows_the_diff(level, unchanged):
    unchanged()
    diff = level.run("gameobject rename", target="/Yard", name="Lot", dry_run=True)["diff"]
    assert "-  m_Name: Yard\n+  m_Name: Lot" in diff
    assert (
        "--- a/Assets/Car.prefab.meta"
        in level.run("asset delete", asset="Car.prefab", break_references=True, dry_run=True)[
            "diff"
        ]
    )
    level.batch(PAINTED_CUBE, dry_run=True)
    rename = ("run", "gameobject", "rename", "--target", "/Yard", "--name", "Lot", "--dry-run")
    assert (
        "+  m_Name: Lot"
        in cli(*rename, "--offline", "--scene", LEVEL, cwd=level.path).out.splitlines()
    )


def test_a_batch_that_names_no_scene_makes_no_assets_either(garage, unchanged):
    unchanged()
    with pytest.raises(Refused, match="--scene"):
        scenewright.connect(garage, offline=True).batch(PAINTED_CUBE[1::-1])


@pytest.mark.parametrize(
    "path",
    [
        "../x.txt",
        "Assets/../../x.txt",
        "Packages/x.txt",
        "C:\\x.txt",
        "a?.txt",
        "x.txt.meta",
        ".git/x.txt",
        "Level.unity.meta",
    ],
)
def test_paths_outside_assets_or_unfit_for_unity_are_refused(level, unchanged, path):
    unchanged()
    with pytest.raises(Refused):
        level.run("asset write_text", path=path, contents="x", confirm=True)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_symbolic_links_do_not_lead_out(garage, level, tmp_path):
    outside = tmp_path / "outside"
    put(outside, "Far.unity", (garage / LEVEL).read_bytes(), "6" * 32)
    (garage / "Assets/Link").symlink_to(outside)
    (garage / "Assets/Loop").symlink_to(garage / "Assets")
    before = oracle.contents(outside)
    for call in (
        step("asset write_text", path="Link/x.txt", contents="x"),
        step("asset read_text", path="Link/Far.unity"),
        step("asset delete", asset="Link", confirm=True),
        step("asset copy", asset="Link/Far.unity", destination="Near.unity"),
        step("gameobject create", parent="Assets/Link/Far.unity:Yard"),
    ):
        with pytest.raises(Refused, match="symbolic link"):
            level.run(call["tool"], call["params"])
    assert oracle.changed(outside, before) == []


def test_a_file_that_is_damaged_elsewhere_is_not_written(garage, level, unchanged):
    put(
        garage,
        LEVEL,
        (garage / LEVEL).read_bytes().replace(b"at: {x: 1, y: 2, z: 3}", b"at: {x: 1"),
    )
    unchanged()
    with pytest.raises(Refused, match=r"Level\.unity:\d+: "):
        level.run("gameobject create")
