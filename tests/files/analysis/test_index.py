"""The index makes answers quicker, and nothing that happens to it changes one."""

import os
import random
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import scenewright
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from scenewright.project.store import database, facts, source
from scenewright.project.usage import index
from tests.files.analysis.projects import (
    MATERIAL,
    PREFAB,
    SCENE,
    SCRIPT,
    TEXTURE,
    UNKNOWN,
    Game,
    document,
    guid,
    ref,
    unity,
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SCENEWRIGHT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "index"


@pytest.fixture
def later(monkeypatch):
    """A minute has passed since any file was written, so its times are trusted."""
    now = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: now() + 60 * 10**9)


@pytest.fixture
def reads(monkeypatch):
    """The files that have been read."""
    paths, read = [], source.DiskSource.read

    def noted(self, path, **options):
        paths.append(path)
        return read(self, path, **options)

    monkeypatch.setattr(source.DiskSource, "read", noted)
    return paths


def users(game, target=MATERIAL):
    return [each.file for each in scenewright.connect(game.root).references(target).used_by]


def test_a_new_process_reads_only_the_files_that_matter(small, later, reads, cache):
    small.add("Assets/Other/Unrelated.txt", "text")
    before = sorted(small.root.rglob("*"))
    assert users(small) == [SCENE, PREFAB]
    reads.clear()
    assert users(small) == [SCENE, PREFAB]
    assert not [path for path in reads if "Unrelated" in path]
    assert len(list(cache.glob("*.sqlite"))) == 1
    assert sorted(small.root.rglob("*")) == before


def test_a_small_scene_is_shown_without_scanning_the_project(small, later, monkeypatch):
    package = "Library/PackageCache/com.example.tools@1.0.0"
    small.write(f"{package}/package.json", "{}")
    small.write(f"{package}/Aim.cs", "class Aim : MonoBehaviour {}")
    small.write(f"{package}/Aim.cs.meta", f"guid: {UNKNOWN}\n")
    small.edit(SCENE, guid(SCRIPT), UNKNOWN)
    users(small)
    monkeypatch.delattr(facts.FactIndex, "scans")
    shown = small.run("hierarchy", "--scene", SCENE).out
    assert "Gun" in shown
    assert "[Aim]" in shown


def test_a_moved_prefab_is_found_again(small, later):
    users(small)
    small.move(PREFAB, "Assets/Art/Foe.prefab")
    assert "Gun" in small.run("hierarchy", "--scene", SCENE).out


def test_it_follows_added_changed_and_removed_files(small, later):
    users(small)
    small.add("Assets/New/Notes.txt", guid(MATERIAL))
    small.edit(SCENE, guid(MATERIAL), "none")
    assert users(small) == ["Assets/New/Notes.txt", PREFAB]
    shutil.rmtree(small.root / "Assets/New")
    small.delete(PREFAB)
    assert users(small) == []


def test_it_follows_a_branch_switch(committed, later):
    committed.edit(PREFAB, guid(MATERIAL), "none")
    committed.commit()
    assert users(committed) == [SCENE]
    subprocess.run(["git", "checkout", "-q", "HEAD~"], cwd=committed.root, check=True)
    assert users(committed) == [SCENE, PREFAB]


def test_a_file_written_just_now_is_not_trusted_by_its_times(small, monkeypatch):
    # On a coarse file system, two writes within one tick of the clock get the same times.
    tick = time.time_ns()
    monkeypatch.setattr(time, "time_ns", lambda: tick + 10**9)
    monkeypatch.setattr(source, "_state", lambda status: (tick, tick, status.st_size, 0))
    small.add("Assets/Notes.txt", guid(TEXTURE))
    assert "Assets/Notes.txt" not in users(small)
    small.write("Assets/Notes.txt", guid(MATERIAL))
    assert "Assets/Notes.txt" in users(small)


def test_unsaved_edits_and_old_revisions_are_not_stored(committed, later):
    committed.add("Assets/Notes.txt", guid(MATERIAL))
    steps = [
        {"tool": "gameobject delete", "params": {"target": "/Base/Wall"}},
        {"tool": "references", "params": {"target": MATERIAL}},
    ]
    original = committed.read(SCENE)
    scenewright.connect(committed.root, offline=True).batch(steps)
    committed.write(SCENE, original)
    committed.run("check", "--since", "HEAD")
    assert users(committed) == [SCENE, "Assets/Notes.txt", PREFAB]


def test_damage_changes_no_answer(small, later, cache):
    users(small)
    (file,) = cache.glob("*.sqlite")
    sound, chance = file.read_bytes(), random.Random(1)
    damaged = [b"", b"junk" * 999, sound[: len(sound) // 2]]
    damaged.append(sound.replace(guid(MATERIAL).encode(), guid(TEXTURE).encode()))
    for _ in range(20):
        data = bytearray(sound)
        for at in chance.sample([at for at, byte in enumerate(sound) if byte], 4):
            data[at] = chance.randrange(256)
        damaged.append(bytes(data))
    for data in damaged:
        file.write_bytes(data)
        assert users(small) == [SCENE, PREFAB]


def test_a_damaged_index_is_built_again(small, later, cache, reads):
    users(small)
    next(cache.glob("*.sqlite")).write_bytes(b"junk" * 999)
    users(small)
    reads.clear()
    users(small)
    assert "Assets/Scripts.meta" not in reads


def test_a_cache_that_cannot_be_written_changes_no_answer(small, later, cache):
    cache.parent.write_text("a file where the folder should be")
    assert users(small) == [SCENE, PREFAB]


def test_an_index_that_another_process_holds_changes_no_answer(small, later, cache, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0)
    users(small)
    small.delete(PREFAB)
    (file,) = cache.glob("*.sqlite")
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert users(small) == [SCENE]
    assert file.exists()


def test_several_callers_may_build_it_at_once(small, later):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(users, [small] * 4)) == [[SCENE, PREFAB]] * 4


def test_the_index_of_a_project_that_is_gone_is_cleared_away(small, later, cache, tmp_path):
    gone = Game(tmp_path / "Gone")
    users(gone)
    (old,) = cache.glob("*.sqlite")
    shutil.rmtree(gone.root)
    users(small)
    assert not old.exists()
    assert len(list(cache.iterdir())) == 2


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_lies_between_the_pixels_of_an_asset_is_found(small, newline):
    pixels = f"_typelessdata: {'ab' * 20_000}"
    font = unity(
        document(28, 1, "Texture2D", pixels),
        document(114, 2, "MonoBehaviour", "m_Name: Serif", f"skin: {ref(MATERIAL, 2100000, 2)}"),
        document(28, 3, "Texture2D", pixels),
    )
    small.add("Assets/Art/Font.asset", font.replace("\n", newline))
    project = scenewright.connect(small.root)
    uses = {use.file: use.line for use in project.references(MATERIAL).used_by}
    assert uses["Assets/Art/Font.asset"] == small.line("Assets/Art/Font.asset", "skin:")
    assert [match.file for match in project.search(name="Serif").matches] == [
        "Assets/Art/Font.asset"
    ]


def test_a_huge_or_oddly_named_file_spoils_only_itself(small, later, monkeypatch):
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 10_000)
    monkeypatch.setattr(source, "_HEAD_BYTES", 1000)
    small.add("Assets/Art/Huge.asset", "x" * 20_000)
    if os.name == "posix" and os.uname().sysname == "Linux":
        small.write("Assets/Art/\udcff.txt", guid(TEXTURE))
    for _ in range(2):
        result = scenewright.connect(small.root).references(MATERIAL, allow_unread=True)
        assert [each.file for each in result.used_by] == [SCENE, PREFAB]
        assert "Assets/Art/Huge.asset" in result.unchecked[0]


def test_building_it_shows_progress(small):
    for number in range(200):
        small.write(f"Assets/Many/{number}.txt", "")
    seen = []
    engine = Engine(Options(project=str(small.root)))
    engine.perform("references", {"target": MATERIAL}, on_progress=seen.append)
    assert seen[0].message == "Indexing the project's files"
    assert seen[0].done < seen[0].total


def test_files_saved_on_windows_give_the_same_answers(small):
    small.append(f"{PREFAB}.meta", "PrefabImporter:\n  assetBundleName: foes\n")
    small.append(f"{SCENE}.meta", "DefaultImporter:\n  assetBundleName: \n")
    questions = [
        ("search", "--name", "Boss", "--component", "Turret", "--where", "speed = 9"),
        ("search", "--prefab", PREFAB),
        ("references", TEXTURE, "--transitive"),
        ("references", "Turret.speed"),
    ]

    def answers():
        unused = [each["path"] for each in small.json("unused")["assets"]]
        return [unused, *(small.json(*question) for question in questions)]

    clean = answers()
    assert (clean[0], clean[1]["total"]) == ([SCENE], 1)
    for file in small.root.glob("Assets/**/*.*"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert answers() == clean


def test_a_script_in_utf_16_is_searched_for_names(small):
    small.add("Assets/Fort.cs", "")
    (small.root / "Assets/Fort.cs").write_text("class Fort { Turret gun; }", encoding="utf-16")
    found = scenewright.connect(small.root).references("Turret")
    assert [place.file for place in found.in_code] == ["Assets/Fort.cs"]


def test_a_field_that_is_not_saved_is_found_beside_a_similar_one(small):
    small.edit(SCRIPT, "public float speed;", "public float speed; public int maxRange, range = 5;")
    small.edit(PREFAB, "  speed: 1\n", "  speed: 1\n  maxRange: 0\n")
    found = scenewright.connect(small.root).search(component="Turret", where=["range > 1"])
    assert PREFAB in [match.file for match in found.matches]


def test_a_kept_search_follows_the_name_of_an_object_in_another_file(small, later, monkeypatch):
    monkeypatch.setattr(index, "_WORTH_KEEPING", 0)
    small.edit(SCENE, "aim: {fileID: 121}", f"aim: {ref(PREFAB, 21)}")
    small.write(SCENE, small.read(SCENE).partition("--- !u!1001")[0])
    game = scenewright.connect(small.root)

    def aiming_at(name):
        return [match.file for match in game.search(where=[f"aim ~ {name}"]).matches]

    assert aiming_at("Gun") == [SCENE, PREFAB]
    small.edit(PREFAB, "m_Name: Gun", "m_Name: Bow")
    assert aiming_at("Gun") == []
