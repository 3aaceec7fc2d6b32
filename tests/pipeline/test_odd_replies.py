"""Replies that the protocol does not foresee never bring a crash, a repeat or a false claim."""

import socket

import pytest

import scenewright
from scenewright import Failed, OutcomeUnknown, Refused, Unreachable
from tests.batch.support import run, step

CREATE = "gameobject create"
FIND = "gameobject find"
BATCH = "job batch"
DONE = {"success": True, "result": {"instanceId": -5, "hierarchyPath": "/A"}}


def creates(*names):
    return [step(CREATE, name=name) for name in names]


def answer(editor, command, result, *, status=200, when="after", times=1, **envelope):
    body = {"success": status == 200, "result": result, **envelope}
    editor.fault("reply", command=command, when=when, times=times, status=status, body=body)


def created(editor):
    return [entry["params"]["name"] for entry in editor.journal(CREATE)]


def test_a_failed_batch_that_quotes_a_binding_error_is_not_sent_again(editor):
    ran = run(
        editor,
        step(CREATE, id="a", name="A"),
        step("gameobject rename", target="$a.instanceId", name=""),
    )
    assert (ran.statuses, created(editor)) == (["done", "failed"], ["A"])


def test_code_that_throws_the_words_of_a_refusal_did_run(editor, game):
    editor.on_eval("Boom", exception="Required parameter 'x' is missing or empty")
    with pytest.raises(Failed):
        game.run("script eval", code="Boom();")


@pytest.mark.parametrize(
    ("status", "error"),
    [(200, None), (400, "Parameter Validation Failed"), (400, "Not Found"), (504, "Timed Out")],
)
def test_a_failed_batch_is_read_whatever_its_status(editor, status, error):
    report = {
        "results": [DONE, {"success": False, "error": "Parameter 'x' could not be converted"}]
    }
    answer(
        editor,
        CREATE,
        report,
        status=status,
        error=error,
        errorDetails=report["results"][1]["error"],
    )
    assert run(editor, *creates("A", "B")).statuses == ["done", "failed"]
    assert created(editor) == ["A", "B"]


@pytest.mark.parametrize(
    "report", [None, "ok", [], {"results": [1, 2]}, {"results": [None, DONE]}, {"results": []}]
)
def test_a_batch_with_an_unreadable_report_is_unknown(editor, report):
    answer(editor, CREATE, report)
    assert run(editor, *creates("A", "B")).statuses == ["unknown", "unknown"]
    assert created(editor) == ["A", "B"]


def test_what_ran_after_a_skipped_operation_is_not_sent_again(editor):
    answer(editor, CREATE, {"results": [DONE, {"success": False, "skipped": True}, DONE]})
    assert run(editor, *creates("A", "B", "C")).statuses == ["done", "failed", "done"]
    assert created(editor) == ["A", "B", "C"]


def test_an_editor_that_refuses_native_batches_gets_single_calls(editor):
    editor.add_objects(["Cube"])
    answer(editor, BATCH, None, status=400, when="before", times=None, error="Invalid Request")
    run(editor, *creates("A", "B"), step("gameobject delete", target="Cube")).succeeded()
    assert list(editor.objects()) == ["/A", "/B"]


def test_a_command_that_this_editor_will_not_batch_runs_alone_and_in_order(editor):
    editor.override("scene save", error="It cannot run in a batch (not_batchable).", times=1)
    run(editor, *creates("A"), step("scene save"), *creates("B")).succeeded()
    assert [entry["command"] for entry in editor.journal() if entry["ok"]][-2:] == [
        "editor status",
        CREATE,
    ]
    assert "m_Name: B" not in (editor.project / "Assets/Scenes/Main.unity").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize("command", [CREATE, "scene save", "asset create_folder"])
def test_any_command_can_fail_inside_a_successful_reply(editor, game, command):
    editor.override(command, {"success": False, "error": "Out of luck"}, run=False)
    with pytest.raises(Failed, match="Out of luck"):
        game.run(command, {} if command == CREATE else {"path": "Scenes/Main"})


def test_a_field_named_success_is_data(editor, game):
    editor.override("component get_fields", {"success": False}, run=False)
    assert game.query("component get_fields", target="A", detail="value") == {"success": False}


@pytest.mark.parametrize(
    ("listing", "count"), [(None, 0), ([], 0), (DONE["result"], 1), ([DONE["result"]], 1)]
)
def test_a_list_comes_in_any_plausible_form(editor, game, listing, count):
    editor.override(FIND, listing)
    assert [found["instanceId"] for found in game.query(FIND)] == ["-5"] * count


@pytest.mark.parametrize(
    ("asked", "result"),
    [(FIND, [{}]), (FIND, "text"), (FIND, [7]), ("editor status", "text"), ("editor status", None)],
)
def test_a_guard_that_cannot_read_its_answer_lets_nothing_through(editor, game, asked, result):
    editor.add_objects(["A"])
    editor.override(asked, result)
    with pytest.raises(Unreachable, match="could not be read"):
        game.run("gameobject delete", target="A")
    assert list(editor.objects()) == ["/A"]


def test_no_scene_is_dropped_on_the_word_of_an_unreadable_list(editor, game):
    editor.add_objects(["Work"], dirty=True)
    editor.override("scene list_open", ["Assets/Scenes/Main.unity"])
    with pytest.raises(Unreachable, match="could not be read"):
        game.run("scene create", path="New")


@pytest.mark.parametrize(
    ("command", "params", "result"),
    [
        ("material set_properties", {"material": "Assets/M.mat"}, {"unknown": 3}),
        ("gameobject create_many", {}, "text"),
        ("test run", {}, [1]),
        ("screenshot", {}, {}),
    ],
)
def test_a_write_with_an_unreadable_result_is_unknown(editor, game, command, params, result):
    editor.override("capture game_view" if command == "screenshot" else command, result, run=False)
    with pytest.raises(OutcomeUnknown, match="could not be read"):
        game.run(command, params)


def test_an_operation_that_cannot_read_a_result_says_so(editor, game):
    editor.override("scene get_hierarchy", {"roots": [7]})
    with pytest.raises(Unreachable, match="could not be read"):
        game.hierarchy()


def test_a_reply_that_is_never_json_is_not_waited_out(editor, game):
    editor.fault("reply", body="<html>", times=None)
    with pytest.raises(Unreachable, match="no JSON"):
        game.query("editor status")


def test_a_reply_with_no_content_does_not_prove_that_nothing_ran(editor, game):
    editor.fault("reply", command=CREATE, when="after", status=204)
    with pytest.raises(OutcomeUnknown):
        game.run(CREATE)


def test_a_wait_that_timed_out_is_a_failure_and_is_not_repeated(editor, game):
    answer(
        editor,
        "job wait",
        {"state": "timedOut"},
        status=504,
        when="before",
        times=None,
        error="Request Timed Out",
    )
    with pytest.raises(Failed) as failure:
        game.run("job wait", condition={"member": "Game.Score", "op": "changed"})
    assert (failure.value.result, len(editor.requests("/api/exec"))) == ({"state": "timedOut"}, 1)


def test_a_missing_object_is_known_by_its_exit_code(editor, game):
    answer(
        editor, "component get_fields", None, status=400, error="Not Found", errorDetails="Gone."
    )
    with pytest.raises(Failed) as failure:
        game.query("component get_fields", target="A")
    assert failure.value.code == "not_found"


def test_an_edit_of_ours_that_ran_is_not_reported_as_unsent(editor, game):
    editor.add_objects(["A"])
    editor.fault("kill", command="script eval", when="replied")
    with pytest.raises(OutcomeUnknown):
        game.run("gameobject duplicate", target="A", name="B")


def test_an_id_is_checked_again_when_a_reload_interrupts_an_edit_of_ours(editor, game):
    first, _second = game.run(CREATE, name="First"), game.run(CREATE, name="Second")
    editor.fault("reload", command="component get_properties", new_ids="shuffled")
    game.run("gameobject set_static", target=first, static=True)
    assert [path for path, found in editor.objects().items() if found["static"]] == ["/First"]


def test_a_listener_that_outlives_a_reload_is_not_waited_for(editor, game):
    real = editor.descriptor.read_text(encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        lingering = real.replace(f": {editor.port},", f": {deaf.getsockname()[1]},")
        editor.tear_descriptor(lingering, seconds=0.5)
        assert game.query("editor status")["status"] == "ready"


def test_guards_do_without_commands_that_only_refine_them(start_editor):
    editor = start_editor(hidden_commands=["asset find", "authoring get_root"])
    game = scenewright.connect(editor.project)
    with pytest.raises(Refused, match="exists"):
        game.run("scene create", path="Scenes/Main")
    assert game.run("scene create", path="Scenes/Next")["assetPath"] == "Assets/Scenes/Next.unity"
