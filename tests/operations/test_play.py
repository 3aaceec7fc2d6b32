import pytest

import scenewright
from scenewright import Failed, OutcomeUnknown, Refused

ERROR = "Assets/Foo.cs(17,4): error CS1002: ; expected"


def test_each_state_is_seen_and_asking_twice_toggles_nothing(any_editor):
    game = scenewright.connect(any_editor.project, timeout=20)
    for state in ("paused", "playing", "stopped"):
        assert [game.play(state).changed for _ in range(2)] == [True, False]
        assert any_editor.state()["play_mode"] == state
    assert len(any_editor.journal("editor.playmode pause")) == 2

    any_editor.edit_scripts([ERROR], compiled=True)
    with pytest.raises(Refused, match=r"Foo.cs\(17,4\): error CS1002"):
        game.play("playing")
    assert len(any_editor.journal("editor.playmode start")) == 1


def test_a_slow_start_with_no_reload_attaches_its_errors(start):
    editor, game = start(reload_on_play=False, reload_on_stop=True, play_delay=0.1)
    editor.log("earlier", "error")
    editor.react("playing", logs=[("exception", "NullReferenceException")])
    result = game.play("playing")
    assert (result.frames_advancing, editor.state()["reloads"]) == (True, 0)
    assert [entry.message for entry in result.logged_errors] == ["NullReferenceException"]
    assert game.play("stopped").changed


def test_a_start_that_unity_only_claims_is_a_failure(start, impatient):
    editor, game = start("0.9", play_refused=True)
    with pytest.raises(Failed, match="still stopped"):
        game.play("playing")
    editor.edit_scripts([ERROR], compiled=True)
    with pytest.raises(Refused, match="CS1002"):
        game.run("editor_play")


def test_lost_replies_are_checked_and_never_resent(start, impatient):
    editor, game = start()
    editor.fault("drop", command="editor.playmode start", when="after")
    editor.fault("empty_200", command="editor.playmode pause", when="after")
    assert game.play("paused").state == editor.state()["play_mode"] == "paused"
    editor.fault("drop", command="editor.playmode pause")
    with pytest.raises(OutcomeUnknown, match="Last seen: paused"):
        game.play("playing")
    assert [len(editor.journal(f"editor.playmode {verb}")) for verb in ("start", "pause")] == [1, 1]


def test_a_frozen_game_is_woken_or_explained(start):
    editor, game = start("0.9", focused=False)
    assert game.play("playing").frames_advancing
    assert len(editor.journal("editor.playmode set_run_in_background")) == 1
    editor.configure(frames_advance=False)
    assert "Frames are not advancing: Unity's player loop" in game.play("playing").text(1000)


def test_a_dialog_on_the_way_is_named(editor, game):
    editor.configure(play_delay=600)
    editor.fault("dialog", command="editor.playmode start", when="replied", title="Import settings")
    with pytest.raises(OutcomeUnknown, match="Import settings"):
        game.play("playing")
