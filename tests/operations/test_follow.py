import threading

import pytest

from scenewright import Failed, OutcomeUnknown
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options


@pytest.mark.parametrize("version", ["0.4", "1.0"])
def test_long_work_ends_in_a_checked_verdict(start, version):
    editor, game = start(version)
    assert game.run("build run", confirm=True, follow=True)["result"] == "Succeeded"
    assert game.run("lighting bake", follow=True)["status"] == "completed"
    assert game.run("build run", dry_run=True, follow=True)["valid"]
    editor.configure(work_error="Disk full")
    for command, params in (
        ("build run", {}),
        ("lighting bake", {}),
        ("package add", {"name": "com.x.y"}),
    ):
        with pytest.raises(Failed, match="Disk full"):
            game.run(command, params, confirm=True, follow=True)


def test_an_earlier_build_is_not_taken_for_this_one(editor, game):
    earlier = game.run("build run", confirm=True, follow=True)
    editor.configure(work_error="Disk full")
    editor.override("build status", earlier, times=3)
    with pytest.raises(Failed, match="Disk full"):
        game.run("build run", confirm=True, follow=True)


def test_the_play_mode_half_of_an_old_run_of_all_tests_is_followed(start):
    _, game = start(
        "0.9", tests=[{"name": "A.B"}, {"name": "A.C", "mode": "playmode", "outcome": "Failed"}]
    )
    with pytest.raises(Failed, match="1 failed, 1 passed"):
        game.run("test run", mode="all", follow=True)


def test_a_bake_that_did_not_start_is_not_followed_to_an_earlier_ones_end(start):
    editor, game = start("0.9")
    game.run("lighting bake", follow=True)
    editor.override(
        "lighting bake", {"code": "bake_in_progress", "message": "It refused to start."}, run=False
    )
    with pytest.raises(Failed, match="refused to start"):
        game.run("lighting bake", follow=True)


def test_work_that_unity_forgets_is_unknown(editor, game, impatient):
    editor.override("lighting bake_status", {"status": "idle"})
    editor.override("lighting bake_status", {"status": "baking"}, times=3)
    with pytest.raises(OutcomeUnknown, match="no longer knows"):
        game.run("lighting bake", follow=True)


def test_compiles_tests_audits_and_waits_can_be_followed(start):
    editor, game = start(
        tests=[{"name": "A.B", "outcome": "Failed"}], members={"Game.Score": 1}, reload_delay=0.1
    )
    editor.edit_scripts()
    assert game.run("script recompile", follow=True).status == "compiled"
    assert editor.state()["reloads"] == 1
    with pytest.raises(Failed, match="1 failed"):
        game.run("test run", async_tests=True, follow=True)
    assert game.run("audit", follow=True)["issueCount"] == 0
    wait = {"condition": {"member": "Game.Score", "op": "equals", "value": 1}, "async": True}
    assert game.run("job wait", wait, follow=True)["met"]
    with pytest.raises(Failed, match="timedout"):
        game.run(
            "job wait",
            wait | {"condition": wait["condition"] | {"value": 2}},
            timeout=0.05,
            follow=True,
        )


@pytest.mark.parametrize(
    ("command", "said", "cancels"),
    [("lighting bake", "told to stop", 1), ("build run", "goes on", 0)],
)
def test_progress_is_passed_on_and_cancelling_stops_what_can_be_stopped(
    start_editor, command, said, cancels
):
    editor = start_editor(
        work_duration=600, progress={"title": "Work", "info": "Step", "current": 3, "total": 9}
    )
    cancel, reports = threading.Event(), []
    with pytest.raises(OutcomeUnknown, match=said):
        Engine(Options(project=str(editor.project))).perform(
            "run",
            {"command": command, "params": {"confirm": True}, "follow": True},
            cancel=cancel,
            on_progress=lambda progress: (reports.append(progress), cancel.set()),
        )
    assert reports[-1] == ("Work: Step", 3, 9)
    assert len(editor.journal("lighting cancel_bake")) == cancels


def test_an_earlier_bakes_status_is_not_believed_with_time(start, impatient):
    editor, game = start()
    game.run("lighting bake", follow=True)
    editor.configure(work_start_delay=0.3, work_error="Out of memory")
    with pytest.raises(Failed, match="Out of memory"):
        game.run("lighting bake", follow=True)
    editor.configure(work_start_delay=600)
    with pytest.raises(OutcomeUnknown, match="not seen to start"):
        game.run("lighting bake", follow=True)
