"""Edits in Play mode, which Unity makes and then reports as failed, and DontDestroyOnLoad."""

import pytest

import scenewright
from scenewright import Refused, expect
from tests.batch.support import run, step


@pytest.fixture(params=["0.4", "1.0"])
def playing(request, start_editor):
    editor = start_editor(request.param, reload_on_play=False)
    managers = {"name": "Managers", "children": [{"name": "Audio", "components": ["Rigidbody"]}]}
    editor.add_objects(["Hero", managers])
    editor.run("prefab create", source="Hero", path="Assets/Hero.prefab")
    game = scenewright.connect(editor.project, timeout=20)
    game.play("playing")
    return editor, game


def test_each_edit_succeeds_once_with_its_usual_result(playing):
    editor, game = playing

    def edit(command, **params):
        return game.run(command, params, allow_play_mode=True)

    ball = edit("gameobject create", name="Ball", parent="Hero")
    assert ball["instanceId"] == str(editor.objects()["/Hero/Ball"]["id"])
    assert "Play mode" in game.last.notes[0]
    dots = edit("gameobject create_many", name="Dot", count=2, positions=[[1, 0, 0], [2, 0, 0]])
    assert [each["hierarchyPath"] for each in dots] == ["/Dot1", "/Dot2"]
    assert editor.objects()["/Dot2"]["position"] == [2, 0, 0]
    assert edit("prefab instantiate", prefab="Assets/Hero.prefab")["hierarchyPath"] == "/Hero"
    assert edit("gameobject rename", target=ball, name="Orb")["hierarchyPath"] == "/Hero/Orb"
    boxes = [edit("component add", target=ball, type="BoxCollider") for _ in range(2)]
    assert boxes[0]["instanceId"] != boxes[1]["instanceId"]
    changed = edit("component set_properties", target=boxes[1], properties={"m_IsTrigger": True})
    assert changed["properties"]["m_IsTrigger"] is True
    assert edit("component remove", target=boxes[0])["type"] == "BoxCollider"
    assert edit("gameobject delete", target="Dot1")["hierarchyPath"] == "/Dot1"

    paths = [each["path"] for each in editor.state()["scenes"][0]["objects"]]
    assert paths == ["/Hero", "/Hero/Orb", "/Managers", "/Managers/Audio", "/Dot2", "/Hero"]
    assert len(editor.objects()["/Hero/Orb"]["components"]) == 2
    assert not game.last.unsaved


def test_a_batch_builds_on_such_edits_unless_it_is_atomic(playing):
    editor, game = playing
    steps = [
        step("gameobject create", name="Ball", allow_play_mode=True),
        step("gameobject set_active", target="$0.instanceId", active=False, allow_play_mode=True),
    ]
    with pytest.raises(Refused, match="atomic"):
        game.batch(steps, atomic=True)
    run(editor, *steps).succeeded()
    assert len(editor.journal("gameobject create")) == 1
    assert editor.objects()["/Ball"]["active"] is False


def test_objects_under_dont_destroy_on_load_are_found_inspected_and_expected(playing):
    editor, game = playing
    editor.dont_destroy_on_load("/Managers")
    assert [node.path for node in game.hierarchy()] == ["/Hero", "/Managers", "/Managers/Audio"]
    (found,) = game.query("gameobject find", type="Rigidbody")
    assert game.query("gameobject find", name="Audio") == [found]
    assert [each.type for each in game.inspect("Audio").components] == ["Transform", "Rigidbody"]
    where = {"target": "/Managers/Audio", "component": "Rigidbody", "field": "m_Mass"}
    game.run("component set_field", where, value=4, allow_play_mode=True)
    expect(game, "Audio").to_have_value("Rigidbody", "m_Mass", 4)
    renamed = game.run("gameobject rename", target="Audio", name="Sound", allow_play_mode=True)
    assert (renamed["instanceId"], renamed["hierarchyPath"]) == (
        found["instanceId"],
        "/Managers/Sound",
    )


def test_a_kept_object_and_its_namesake_in_the_scene_are_both_counted(playing):
    editor, game = playing
    editor.dont_destroy_on_load("/Managers")
    editor.add_objects(["Managers"])
    with pytest.raises(Refused, match="matches 2 objects"):
        game.inspect("Managers")
    with pytest.raises(Refused, match="matches 2 objects"):
        game.run("gameobject delete", target="Managers", allow_play_mode=True)


def test_an_unreadable_list_of_kept_objects_leaves_the_scene_usable(editor, game):
    editor.on_snippet("kept_objects", [1, 2])
    game.play("playing")
    options = {"name": "On/Off", "position": [1, 2, 3], "allow-play-mode": True}
    assert game.run("gameobject create", options)["hierarchyPath"] == "/On/Off"
    assert " ".join(game.last.notes).count("is lost when it stops") == 1
    assert "could not be listed" in " ".join(game.hierarchy().notes)
