"""A write runs at most once, and a read rides out whatever passes."""

import threading

import pytest

import scenewright
from scenewright import Failed, OutcomeUnknown, Refused, Unreachable
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from tests.cli_runner import cli

CREATE = "gameobject create"


@pytest.mark.parametrize("version", ["0.4", "1.0"])
@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("fault", ["drop", "empty_200", "500", "reload"])
def test_a_write_with_a_lost_reply_is_not_sent_again(start_editor, version, fault, when):
    editor = start_editor(version)
    game = scenewright.connect(editor.project, timeout=20)
    editor.fault(fault, command=CREATE, when=when)
    with pytest.raises(OutcomeUnknown, match="before repeating"):
        game.run(CREATE, name="Once")
    assert len(game.query("gameobject find", name="Once")) == (when == "after")
    assert sum(request["command"] == CREATE for request in editor.requests()) == 1


def test_a_write_that_timed_out_and_runs_later_runs_once(any_editor):
    any_editor.fault("timeout_runs_later", command=CREATE)
    outcome = cli("run", CREATE, "--name", "Late", "--project", any_editor.project, "--json")
    assert (outcome.code, outcome.json["error"]["code"]) == (4, "outcome_unknown")
    assert sum(request["command"] == CREATE for request in any_editor.requests()) == 1


@pytest.mark.parametrize("fault", ["401", "429", "503", "timeout_not_run"])
def test_a_write_that_provably_never_ran_is_sent_again(editor, game, fault):
    editor.fault(fault, command=CREATE, times=3)
    game.run(CREATE, name="Once")
    assert len(editor.journal(CREATE)) == 1


@pytest.mark.parametrize("fault", ["drop", "empty_200", "500", "reload"])
def test_a_read_rides_out_a_lost_reply(editor, game, fault):
    editor.fault(fault, command="editor status", when="after", times=2)
    assert game.query("editor status")["playMode"] == "stopped"


def test_a_call_waits_for_a_reload_that_moves_the_port_and_the_token(any_editor):
    game = scenewright.connect(any_editor.project, timeout=20)
    game.query("editor status")
    any_editor.reload(0.2, wait=False, move_port=True, new_token=True)
    game.run(CREATE, name="After")
    assert len(any_editor.journal(CREATE)) == 1


def test_an_editor_that_took_the_old_port_gets_nothing(start_editor):
    ours, theirs = start_editor("0.7"), start_editor("0.7")
    game = scenewright.connect(ours.project, timeout=20)
    game.query("editor status")
    port = ours.port
    ours.reload(0.4, wait=False, move_port=True)
    theirs.reload(0.01, port=port)
    game.run(CREATE, name="Ours")
    assert (len(ours.journal(CREATE)), theirs.journal()) == (1, [])


def test_a_torn_descriptor_is_read_again(editor):
    editor.tear_descriptor(seconds=0.2)
    assert scenewright.connect(editor.project).query("editor status")["status"] == "ready"


def test_a_dialog_fails_fast_with_its_title(editor, game):
    editor.dialog("Scene Has Been Modified")
    with pytest.raises(Unreachable, match="Scene Has Been Modified"):
        game.using(timeout=3600).run(CREATE, name="A")
    assert editor.journal(CREATE) == []


def test_a_dialog_that_opens_under_a_write_leaves_it_unknown(editor, game):
    editor.fault("slow", command="editor invoke_menu", seconds=5)
    editor.fault("dialog", route="/api/dialog", title="Really?")
    with pytest.raises(OutcomeUnknown, match="Really"):
        game.using(timeout=3600).run("editor invoke_menu", path="Assets/Refresh")


def test_a_stalled_editor_ends_the_call_with_the_reason(start_editor):
    editor = start_editor("0.4")
    game = scenewright.connect(editor.project, timeout=20)
    game.query("editor status")
    editor.stall()
    with pytest.raises(Unreachable, match="auto-tick"):
        game.using(timeout=0.3).run(CREATE, name="A")
    editor.resume()
    assert editor.journal(CREATE) == []


def test_a_crash_ends_the_wait(editor, game):
    editor.fault("kill", command="scene list_open")
    with pytest.raises(Unreachable, match=r"(?i)crash"):
        game.using(timeout=3600).query("scene list_open")


def test_a_restarted_editor_is_followed_by_the_next_call(editor, game):
    game.query("editor status")
    editor.restart()
    game.run(CREATE, name="A")
    assert list(editor.objects()) == ["/A"]


def test_an_id_from_before_a_reload_never_hits_another_object(editor, game):
    first, _second = game.run(CREATE, name="First"), game.run(CREATE, name="Second")
    editor.reload(new_ids="shuffled")
    game.run("gameobject delete", target=first)
    assert list(editor.objects()) == ["/Second"]


def test_a_dead_id_with_no_lasting_handle_fails_clearly(start_editor):
    editor = start_editor(scene=None)
    game = scenewright.connect(editor.project, timeout=20)
    first, _second = game.run(CREATE, name="First"), game.run(CREATE, name="Second")
    editor.reload(new_ids="shuffled")
    with pytest.raises(Failed, match="before a reload"):
        game.run("gameobject delete", target=first)
    assert len(editor.objects()) == 2


def test_a_body_past_the_limit_is_refused_unsent(start_editor):
    editor = start_editor("0.4")
    with pytest.raises(Refused, match="1,048,576"):
        scenewright.connect(editor.project).run(
            "asset write_text", path="a.txt", contents="x" * 2**20
        )
    assert editor.requests("/api/exec") == []


def test_the_token_is_in_no_result(editor, game):
    editor.on_eval("Descriptor", f"token={editor.token}")
    assert editor.token not in game.run("script eval", code="return Descriptor();")


def test_a_write_is_not_started_once_the_call_is_cancelled(editor):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(Unreachable, match="cancelled"):
        Engine(Options(project=str(editor.project))).perform(
            "run", {"command": "scene save"}, cancel=cancel
        )
    assert editor.requests("/api/exec") == []


@pytest.mark.parametrize("timeout", [-1, float("nan"), "soon"])
def test_a_timeout_that_is_no_duration_is_refused(editor, timeout):
    with pytest.raises(Refused, match="timeout"):
        scenewright.connect(editor.project, timeout=timeout).query("editor status")


def test_an_endless_timeout_is_a_long_one(editor):
    assert (
        scenewright.connect(editor.project, timeout=float("inf")).query("editor status")["status"]
        == "ready"
    )


@pytest.mark.parametrize("route", ["/api/exec", "/api/commands"])
def test_a_400_without_pipelines_json_is_waited_out_as_a_reload(editor, game, route):
    editor.fault("bare_400", route=route, command=CREATE if route == "/api/exec" else None, times=6)
    game.run(CREATE, name="Once")
    assert len(editor.journal(CREATE)) == 1
    editor.fault("bare_400", route="/api/status")
    assert game.status().status == "reloading"
