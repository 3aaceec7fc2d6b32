"""A command is judged alike by every route, and a batch sees the project as its steps leave it."""

import subprocess

import pytest

import scenewright
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from tests.cli_runner import cli
from tests.routes.conftest import SCENE
from tests.routes.routes import ROUTES, Stage, codes, fate_of, step

MATERIAL = "Assets/Red.mat"
BROKEN = ["Assets/A.cs(3,9): error CS1002: ; expected"]
BAD_STEP = step("component add", target="/Level", type="NoSuchComponent")


def results(game, *steps, **options):
    try:
        return game.batch(list(steps), **options).data.results
    except scenewright.Failed as failure:
        return failure.result.data.results


def statuses(game, *steps, **options):
    return [each.status for each in results(game, *steps, **options)]


def test_a_recompile_of_broken_code_fails_by_every_route(in_editor):
    for route in ROUTES:
        in_editor.editor.edit_scripts(BROKEN)
        assert route(in_editor, "script recompile", {}).code == "compile_failed", route


def test_a_console_with_errors_fails_by_every_route(in_editor):
    in_editor.editor.log("Boom", "error")
    assert codes(in_editor, "console get", {}) == {"console_errors"}


def test_a_turn_comes_out_the_same_everywhere(stage):
    """Unity turns about z, then x, then y."""
    game = stage.connect()
    game.run("gameobject set_transform", target="Ball", rotation=[30, 60, 90])
    expected = {"x": 0.5, "y": 0.1830127, "z": 0.5, "w": 0.6830127}
    rotation = game.inspect("Ball", "Transform", "m_LocalRotation").components[0].fields
    assert rotation["m_LocalRotation"] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "delete",
    [
        step("gameobject delete", target="Ball"),
        step("manage_gameobject", action="delete", target="Ball"),
        step("run", command="delete_gameobject", params={"target": "Ball"}),
    ],
    ids=lambda each: each["tool"],
)
def test_a_delete_waits_on_the_steps_before_it(stage, delete):
    game, create = stage.connect(), step("gameobject create")
    for failing in (BAD_STEP, step("no_such_command"), step("inspect", target="/Nowhere")):
        assert statuses(game, failing, delete, create) == ["failed", "skipped", "done"]
    scenewright.expect(game, "Ball").to_exist()
    assert statuses(game, BAD_STEP, delete, fail_fast=False) == ["failed", "done"]


def test_a_failed_delete_holds_back_no_other(stage):
    deletes = [step("gameobject delete", target=name) for name in ("Nowhere", "Ball")]
    assert statuses(stage.connect(), *deletes) == ["failed", "done"]


def test_the_command_line_can_say_not_to_fail_fast(on_files):
    steps = '[{"tool": "nothing"}, {"tool": "gameobject delete", "params": {"target": "Ball"}}]'
    for flags, status in (([], "skipped"), (["--no-fail-fast"], "done")):
        done = cli("batch", "inline", steps, "--json", *flags, *on_files.words())
        assert done.json["data"]["results"][1]["status"] == status


def test_for_each_takes_an_earlier_result(stage):
    game = stage.connect()
    find = step("gameobject find", name="Lamp") | {"id": "lamps"}
    rename = step("gameobject rename", target="$item", name="Lamp${index}")
    tag = step("gameobject set_tag", target="$named[1].instanceId", tag="Player")
    done = results(game, find, rename | {"id": "named", "for_each": "$lamps"}, tag)
    assert [(each.index, each.item, each.status) for each in done] == [
        (0, None, "done"),
        (1, 0, "done"),
        (1, 1, "done"),
        (2, None, "done"),
    ]
    assert done[3].result["hierarchyPath"].endswith("/Lamp1")
    nothing_left = statuses(game, find, rename | {"id": "named", "for_each": "$lamps"}, tag)
    assert nothing_left == ["done", "done", "failed"]
    failed = statuses(game, BAD_STEP, rename | {"for_each": "$0.matches"}, find)
    assert failed == ["failed", "skipped", "done"]


def test_a_playtest_is_a_batch(in_editor):
    watch = {"component": "Transform", "field": "m_LocalPosition.x", "equals": 1}
    played = in_editor.connect().playtest(
        [
            step("gameobject find", name="Ball") | {"id": "ball"},
            {"expect": {"target": "$ball[0].instanceId", **watch}},
            {"delay": "$item", "for_each": [0, 0]},
            step("manage_scene", action="get_active"),
            step("status"),
        ]
    )
    assert [each.status for each in played.steps] == ["done"] * 6
    assert (played.steps[0].id, played.steps[5].value["playMode"]) == ("ball", "playing")


def test_the_library_gives_the_circumstances_of_an_answer(in_editor, on_files):
    live, saved = in_editor.connect(), scenewright.connect(on_files.root)
    live.run("gameobject create")
    assert (live.last.backend, live.last.unsaved) == ("editor", True)
    assert live.batch([step("gameobject create")]).unsaved
    tree = saved.hierarchy()
    assert (tree.backend, "saved files" in tree.notes[0]) == ("files", True)


def test_a_batch_sees_its_own_edits(on_files):
    game = on_files.connect()
    slot = {"component": "MeshRenderer", "field": "m_Materials.Array.data[0]"}
    made = results(
        game,
        step("asset create", path=MATERIAL, type="UnityEngine.Material"),
        step("gameobject create", name="Cube", primitive="cube"),
        step("component set_field", target="Cube", value=MATERIAL, **slot),
        step("references", target=MATERIAL),
    )
    assert made[3].result["usedByTotal"] == 1
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Start"]):
        subprocess.run(["git", *words], cwd=on_files.root, check=True, capture_output=True)
    delete = step("asset delete", asset=MATERIAL, confirm=True, break_references=True)
    rename = step("gameobject rename", target="Ball", name="Orb")
    _, _, changes, faults = results(game, delete, rename, step("diff"), step("check"))
    assert {each["kind"] for each in changes.result["changes"]} == {"removed", "renamed"}
    assert faults.result["data"]["counts"] == {"broken_reference": 1}


def test_a_delete_of_what_is_in_use_is_refused_by_every_route(on_files, start_editor):
    slot = {"component": "MeshRenderer", "field": "m_Materials.Array.data[0]"}
    on_files.connect().batch(
        [
            step("asset create", path=MATERIAL, type="UnityEngine.Material"),
            step("gameobject create", name="Cube", primitive="cube"),
            step("component set_field", target="Cube", value=MATERIAL, **slot),
        ]
    )
    delete = {"asset": MATERIAL, "confirm": True}
    assert codes(on_files, "asset delete", delete) == {"in_use"}
    live = Stage(on_files.root, start_editor(project=on_files.root))
    assert codes(live, "asset delete", delete) == {"in_use"}
    live.connect().run("asset delete", delete, break_references=True)
    assert not (on_files.root / MATERIAL).exists()


def test_a_move_rewrites_paths_and_keeps_names_working(stage):
    game = stage.connect()
    game.run("asset write_text", path="Assets/Resources/Hud.uss", contents="")
    game.run("asset write_text", path="Assets/Hud.uxml", contents='<a src="Resources/Hud.uss"/>')
    game.run("asset write_text", path="Assets/All.uss", contents='a { b: resource("Hud") }')
    assert codes(
        stage, "asset rename", {"asset": "Assets/Resources/Hud.uss", "new_name": "Bar"}
    ) == {"in_use"}
    game.batch(
        [
            step(
                "asset rename",
                asset="Assets/Resources/Hud.uss",
                new_name="Bar",
                break_references=True,
            ),
            step("asset move", asset="Assets/Hud.uxml", destination="Assets/Resources/Hud.uxml"),
        ]
    )
    assert (stage.root / "Assets/Resources/Hud.uxml").read_bytes() == b'<a src="Bar.uss"/>'


def test_a_tag_in_use_is_kept_by_every_route(on_files, start_editor):
    game = on_files.connect()
    game.run("settings.tags_layers set", settings={"addTags": ["Foe"]}, confirm=True)
    game.run("gameobject set_tag", target="Ball", tag="Foe")
    removal = {"settings": {"removeTags": ["Foe"]}, "confirm": True}
    assert codes(on_files, "settings.tags_layers set", removal) == {"in_use"}
    live = Stage(on_files.root, start_editor(project=on_files.root))
    assert codes(live, "settings.tags_layers set", removal) == {"in_use"}


def test_a_deleted_scene_leaves_the_builds_list(stage):
    game, copy = stage.connect(), "Assets/Copy.unity"
    game.run("asset copy", asset=SCENE, destination=copy)
    game.run("scene add_to_build", path=copy)
    game.run("asset delete", asset=copy, confirm=True)
    assert copy not in [each["path"] for each in game.query("build get_settings")["scenes"]]


def test_an_operation_has_its_own_timeout_through_query(on_files):
    engine = Engine(Options(project=str(on_files.root)))
    context = engine.context(60)
    context.perform("query", {"command": "check"})
    assert context.deadline.seconds == 600
    context = engine.context(60, timeout=7)
    context.perform("query", {"command": "check"})
    assert context.deadline.seconds == 7


def test_a_server_writes_no_other_projects_files(on_files, in_editor, tmp_path):
    assert cli("demo", tmp_path / "Other").code == 0
    folder = {"command": "asset create_folder", "params": {"path": "Assets/New"}}
    with on_files.serve() as server:
        assert (
            "[other_project]" in server.call("run", **folder, project=str(tmp_path / "Other")).text
        )
    with on_files.serve(offline=False, scene=None) as server:
        other = str(in_editor.root)
        assert "[other_project]" in server.call("run", **folder, project=other).text
        assert not server.call("hierarchy", project=other).failed
    report = tmp_path / "Other/Assets/report.txt"
    assert fate_of(lambda: on_files.connect().doctor(report=str(report))).code == "other_project"
    assert not list(tmp_path.glob("*/Assets/New")) + list(tmp_path.glob("*/Assets/report.txt"))


def test_build_means_the_checked_operation_by_every_route(in_editor):
    assert codes(in_editor, "build", {"target": "linux64", "output": "Builds/Game"}) == {
        "build_failed"  # Unity reports success, but has written nothing.
    }
    asked = len(in_editor.editor.journal("build run"))
    assert codes(in_editor, "build", {"target": "linux64"}) == {"bad_argument"}
    assert len(in_editor.editor.journal("build run")) == asked


def test_a_step_can_name_its_own_scene(on_files):
    game = on_files.connect()
    game.run("scene create", path="Assets/Side.unity")
    side = {"scene": "Assets/Side.unity"}
    find = {"command": "gameobject find", "params": {"name": "Aside"}}
    steps = [
        step("run", command="gameobject create", params={"name": "Aside"}, **side),
        step("gameobject create", name="Discarded", dry_run=True),
        step("query", **find, **side),
        step("query", **find),
        step("hierarchy", **side),
    ]
    results = [report.result for report in game.batch(steps).data.results]
    assert (len(results[2]), results[3], results[4]["scene"]) == (1, [], side["scene"])
    assert "Aside" in (on_files.root / side["scene"]).read_text("utf-8")
    assert "Aside" not in (on_files.root / "Assets/Routes.unity").read_text("utf-8")


def test_a_step_writes_in_no_other_scene_than_it_names(in_editor):
    create = {"command": "gameobject create", "params": {"name": "Astray"}}
    steps = [step("run", **create, scene="Assets/Side.unity")]
    assert fate_of(lambda: in_editor.connect().batch(steps)).code == "wrong_scene"
    assert "/Astray" not in in_editor.editor.objects()
