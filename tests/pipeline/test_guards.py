"""Never the wrong target, never lost work; and policy on every route to a command."""

import json

import pytest

import scenewright
from scenewright import Failed, Refused
from tests.batch.support import run, step
from tests.cli_runner import cli


@pytest.fixture
def any_game(any_editor):
    return scenewright.connect(any_editor.project, timeout=20)


def test_unsaved_changes_are_not_dropped(any_editor, any_game):
    any_editor.add_scene("Assets/Other.unity")
    any_editor.add_objects(["Work"], dirty=True)
    for command, path in (
        ("scene open", "Assets/Other.unity"),
        ("scene create", "Assets/New.unity"),
    ):
        with pytest.raises(Refused, match=r"unsaved changes in Assets/Scenes/Main\.unity"):
            any_game.run(command, path=path)
    assert "/Work" in any_editor.objects()
    any_game.run("scene open", path="Assets/Other.unity", discard=True)
    assert any_editor.objects() == {}


def test_scenes_and_prefabs_are_not_overwritten(any_editor, any_game):
    any_editor.add_objects(["Crate"])
    any_game.run("prefab create", source="Crate", path="Assets/Crate.prefab")
    with pytest.raises(Refused, match=r"Assets/Crate\.prefab exists"):
        any_game.run("prefab create", source="Crate", path="Crate")
    with pytest.raises(Refused, match="exists"):
        any_game.run("scene create", path="Scenes/Main", discard=True)
    any_game.run("prefab create", source="Crate", path="Crate.prefab", overwrite=True)
    assert (len(any_editor.journal("prefab create")), any_editor.journal("scene create")) == (2, [])


def test_a_capture_does_not_overwrite_a_file(any_editor, any_game):
    texture = any_editor.project / "Assets/Wall.png"
    texture.write_bytes(b"art")
    with pytest.raises(Refused, match="exists"):
        any_game.run("capture game_view", output_path="Assets/Wall.png")
    assert texture.read_bytes() == b"art"


def test_scenes_are_not_edited_in_play_mode(any_editor, any_game):
    any_game.run("editor_play")
    with pytest.raises(Refused, match="Play mode"):
        any_game.run("gameobject create", name="Lost")
    any_game.run("gameobject create", name="Temporary", allow_play_mode=True)
    assert list(any_editor.objects()) == ["/Temporary"]


def test_a_target_that_fits_several_objects_is_refused_with_their_ids(any_editor, any_game):
    first, second, _ = any_editor.add_objects(["Twin", {"name": "Twin", "active": False}, "Single"])
    for command, params in [
        ("gameobject delete", {"target": "Twin"}),
        ("gameobject delete", {"target": {"hierarchyPath": "/Twin"}}),
        ("gameobject set_parent", {"target": "Single", "parent": "/Twin"}),
    ]:
        with pytest.raises(Refused, match=f"{first}.*{second}"):
            any_game.run(command, params)
    any_game.run("gameobject delete", target=second)
    assert len(any_editor.journal("gameobject delete")) == 1


def test_a_wrong_path_gets_the_right_one_as_a_hint(editor, game):
    editor.add_objects([{"name": "Level", "children": ["Cube"]}])
    with pytest.raises(Failed, match="Did you mean /Level/Cube"):
        game.run("gameobject delete", target="/Cube")


def test_a_write_with_a_scene_needs_it_active(editor, game):
    game.using(scene="Assets/Scenes/Main.unity").run("gameobject create", name="A")
    with pytest.raises(Refused, match="active scene is"):
        game.using(scene="Assets/Other.unity").run("gameobject create", name="B")
    assert list(editor.objects()) == ["/A"]


def test_a_field_set_on_a_prefab_ends_up_saved(any_editor, any_game):
    any_editor.add_objects([{"name": "Crate", "components": ["Rigidbody"]}])
    any_game.run("prefab create", source="Crate", path="Assets/Crate.prefab")
    any_game.run(
        "component set_field",
        target="Assets/Crate.prefab",
        component="Rigidbody",
        field="m_Mass",
        value=5,
    )
    assert not any_editor.state()["dirty_assets"]


def test_a_scene_change_says_that_it_is_unsaved(editor):
    assert (
        cli("run", "gameobject create", "--project", editor.project, "--json").json["unsaved"]
        is True
    )


def test_read_only_allows_reads_and_captures_alone(any_editor):
    any_editor.add_command("get_score", result=3)
    any_editor.add_command("reset_score")
    game = scenewright.connect(any_editor.project, read_only=True)
    game.run("capture game_view", width=8, height=8)
    assert game.run("scene list_open")
    for command, params in [
        ("create_gameobject", {}),
        ("reset_score", {}),
        ("get_score", {}),
        ("eval", {"code": "return 1;"}),
        ("capture game_view", {"save_path": "a.png"}),
        ("menu", {"path": "Assets/Refresh"}),
    ]:
        with pytest.raises(Refused, match="read-only"):
            game.run(command, params)


def test_query_refuses_a_write(editor, game):
    with pytest.raises(Refused, match="Use `run`"):
        game.query("gameobject create")
    assert editor.journal() == []


@pytest.mark.parametrize("glob", ["gameobject delete", "delete_*", "*DELETE*"])
def test_deny_holds_for_every_alias_and_inside_a_native_batch(editor, glob):
    editor.add_objects(["A"])
    game = scenewright.connect(editor.project, deny=[glob])
    nested = {"operations": [{"command": "delete_gameobject", "params": {"target": "A"}}]}
    for command, params in [
        ("gameobject delete", {"target": "A"}),
        ("delete_gameobject", {"target": "A"}),
        ("batch", nested),
    ]:
        with pytest.raises(Refused, match="denied"):
            game.run(command, params)
    assert list(editor.objects()) == ["/A"]


def test_an_allowed_command_keeps_its_guards(editor):
    game = scenewright.connect(editor.project, allow=["gameobject create"])
    game.run("create_gameobject", name="A")
    with pytest.raises(Refused, match="not allowed"):
        game.eval("return 1;")
    assert editor.journal("editor status")


@pytest.mark.parametrize("version", ["0.7", "0.9", "1.0"])
def test_a_native_batch_takes_our_vocabulary_and_reports_a_rollback(start_editor, version):
    editor = start_editor(version)
    game = scenewright.connect(editor.project)
    operations = [
        {"id": "a", "command": "gameobject create", "params": {"name": "$$5"}},
        {"command": "add_component", "params": {"target": "$a.instanceId", "type": "Rigidbody"}},
    ]
    assert (
        game.run("job batch", operations=operations)["results"][0]["result"]["hierarchyPath"]
        == "/$5"
    )
    operations[1]["params"]["type"] = "NoSuchType"
    with pytest.raises(Failed, match="rolled back"):
        game.run("job batch", operations=operations)
    assert len(editor.state()["scenes"][0]["objects"]) == 1


@pytest.mark.parametrize("target", ["Twin/", "//Twin", {"path": "Twin"}, {"path": "/Twin"}])
def test_no_spelling_of_a_path_gets_past_the_guards(editor, game, target):
    editor.add_objects(["Twin", "Twin"])
    with pytest.raises(Refused, match="matches 2 objects"):
        game.run("gameobject delete", target=target)


def test_a_scene_object_named_by_the_path_key_is_not_edited_in_play_mode(editor, game):
    editor.add_objects(["Cube"])
    game.play("playing")
    with pytest.raises(Refused, match="Play mode"):
        game.run("gameobject delete", target={"path": "Cube"})


def test_a_users_ungrouped_command_goes_by_its_bare_name(editor):
    editor.add_command("global spawn_wave", result=1)
    assert scenewright.connect(editor.project).run("spawn_wave") == 1
    with pytest.raises(Refused, match="denied"):
        scenewright.connect(editor.project, deny=["spawn_*"]).run("global spawn_wave")


def test_a_report_does_not_overwrite_a_file(editor, game):
    (editor.project / "notes.csv").write_bytes(b"mine")
    with pytest.raises(Refused, match="exists"):
        game.run("diagnostics run_audit", output_path="notes.csv")


def test_a_native_batch_as_a_step_refers_to_steps_and_not_to_its_own_operations(editor):
    operations = [
        {"command": "gameobject create", "params": {"name": "Keep"}},
        {"command": "gameobject delete", "params": {"target": "$old.instanceId"}},
    ]
    run(
        editor,
        step("gameobject create", id="old", name="Old"),
        step("job batch", operations=operations),
    ).succeeded()
    assert list(editor.objects()) == ["/Keep"]


def test_a_native_batch_cannot_move_the_ground_under_a_guard(editor, game):
    editor.add_scene("Assets/Other.unity", loaded=True)
    operations = [
        {"command": "scene set_active", "params": {"path": "Other"}},
        {"command": "gameobject create"},
    ]
    with pytest.raises(Refused, match="cannot be checked"):
        game.using(scene="Main").run("job batch", operations=operations)


def test_a_native_batch_that_unity_turns_down_is_not_unknown(game):
    with pytest.raises(Refused, match="1 to 200"):
        game.run("job batch", operations=[])
    with pytest.raises(Refused, match="asset save"):
        game.run("job batch", operations=[{"command": "asset save", "params": {"paths": []}}])


def test_an_asset_is_saved_although_its_result_was_projected_away(editor, game):
    editor.add_objects([{"name": "Crate", "components": ["Rigidbody"]}])
    game.run("prefab create", source="Crate", path="Assets/Crate.prefab")
    params = {
        "target": "Assets/Crate.prefab",
        "component": "Rigidbody",
        "field": "m_Mass",
        "value": 5,
    }
    game.run(
        "job batch",
        operations=[{"command": "component set_field", "params": params}],
        result_fields={"0": []},
    )
    assert not editor.state()["dirty_assets"]


def test_a_saved_change_is_not_called_unsaved(editor):
    assert (
        "unsaved"
        not in run(editor, step("gameobject create"), step("scene save")).succeeded().document
    )


def test_a_dry_run_knows_that_a_save_lifts_the_guard(editor):
    editor.add_objects(["Work"], dirty=True)
    run(editor, step("scene save"), step("scene create", path="Next"), dry_run=True).succeeded()


MAIN = "Assets/Scenes/Main.unity"
TEAMMATES = b"--- !u!1 &77\nGameObject:\n  m_Name: Bridge\n  m_IsActive: 1\n"


def replaced_versions(editor):
    return [copy.read_bytes() for copy in editor.project.glob("Library/Scenewright/*/*/replaced*")]


@pytest.mark.parametrize("command", ["scene save", "editor save_all"])
def test_a_save_does_not_overwrite_objects_that_git_brought(any_editor, any_game, command):
    any_game.run("scene save")
    file = any_editor.project / MAIN
    pulled = file.read_bytes() + TEAMMATES
    file.write_bytes(pulled)
    any_game.run("gameobject create", name="Mine")
    with pytest.raises(Refused, match="gained Bridge, which the Editor lacks"):
        any_game.run(command)
    assert file.read_bytes() == pulled
    any_game.run(command, overwrite=True)
    assert b"Mine" in file.read_bytes()
    assert pulled in replaced_versions(any_editor)


def test_a_batch_does_not_save_over_a_merge_conflict(editor):
    file = editor.project / MAIN
    conflicted = file.read_bytes() + b"<<<<<<< HEAD\n=======\n" + TEAMMATES + b">>>>>>> theirs\n"
    file.write_bytes(conflicted)
    steps = [step("gameobject create", name="Mine"), step("scene save")]
    done = cli("batch", "run", "-", "--project", editor.project, stdin=json.dumps(steps))
    assert (done.code, file.read_bytes()) == (1, conflicted)
    assert "holds a merge conflict" in done.out


def test_a_persons_own_save_stops_no_later_one(editor):
    game = scenewright.connect(editor.project, timeout=20)
    game.run("scene save")
    for name, removes in (("Kept", False), ("Unwanted", True)):
        editor.add_objects([name], dirty=True)
        editor.run("scene save")
        if removes:
            game.run("gameobject delete", target=name)
        game.run("scene save")
    saved = (editor.project / MAIN).read_bytes()
    assert (b"Kept" in saved, b"Unwanted" in saved) == (True, False)


def test_a_change_that_proves_nothing_is_kept_and_named(editor):
    editor.add_objects(["Crate"], dirty=True)
    save = ("run", "scene", "save", "--project", editor.project, "--json")
    assert "notes" not in cli(*save).json
    file = editor.project / MAIN
    pulled = file.read_bytes().replace(b"m_Layer: 0", b"m_Layer: 4")
    file.write_bytes(pulled)
    (note,) = cli(*save).json["notes"]
    assert (editor.project / note.split()[-1].rstrip(".")).read_bytes() == pulled
    assert "notes" not in cli(*save).json


def test_an_ordinary_save_is_one_request(editor):
    game = scenewright.connect(editor.project, timeout=20)
    game.run("scene save")
    game.run("scene save")
    assert len(editor.requests("/api/exec")) == 2


def test_a_native_batch_saves_after_a_person_but_not_after_git(editor, game):
    game.run("scene save")
    editor.add_objects(["Theirs"], dirty=True)
    editor.run("scene save")
    operations = [
        {"command": "gameobject create", "params": {"name": "Mine"}},
        {"command": "editor save_all"},
    ]
    game.run("batch", operations=operations, transactional=False)
    file = editor.project / MAIN
    pulled = file.read_bytes() + TEAMMATES
    assert b"Mine" in pulled
    file.write_bytes(pulled)
    with pytest.raises(Refused, match="gained Bridge"):
        game.run("batch", operations=operations, transactional=False)
    assert file.read_bytes() == pulled
