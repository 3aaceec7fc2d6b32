import threading
from xml.etree import ElementTree

import pytest

import scenewright
from scenewright import Failed, OutcomeUnknown, Refused
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from tests.cli_runner import cli

PASSING = {"name": "Game.Tests.Adds"}
FAILING = {
    "name": 'Game.Tests.Jumps(1.5,"<&>")',
    "mode": "playmode",
    "outcome": "Failed",
    "message": "Expected: 2\x1b\n  But was: 1",
    "stack": "at NUnit.Framework.Assert.That () [0x0] in <ab>:0\n"
    "at Game.Tests.Jumps () [0x1] in Assets/T/Jump.cs:21",
}
SKIPPED = {"name": "Game.Tests.Later", "outcome": "Skipped"}


def test_both_modes_run_once_with_failures_first(any_editor, tmp_path):
    any_editor.configure(tests=[PASSING, SKIPPED, FAILING])
    done = cli(
        "test",
        "--mode",
        "all",
        "--junit",
        "out/junit.xml",
        "--project",
        any_editor.project,
        cwd=tmp_path,
    )
    assert done.code == 1
    assert "1 failed, 1 passed, 1 skipped" in done.out
    assert done.out.splitlines()[1] == f"FAILED {FAILING['name']} (Assets/T/Jump.cs:21)"
    assert [run["params"]["mode"] for run in any_editor.journal("test run")] == [
        "editor",
        "playmode",
    ]
    suites = ElementTree.parse(tmp_path / "out/junit.xml").getroot()
    assert [suites.get(key) for key in ("tests", "failures", "errors", "skipped")] == [
        "3",
        "1",
        "0",
        "1",
    ]
    assert suites.find(".//failure/..").get("name") == 'Jumps(1.5,"<&>")'


@pytest.mark.parametrize("version", ["0.4", "1.0"])
def test_no_match_fails_and_skips_alone_do_not(start, version):
    _, game = start(version, tests=[PASSING | {"categories": ["Fast"]}, SKIPPED])
    assert game.test(filter="later").skipped == 1
    with pytest.raises(Failed, match="No tests matched the filter 'Nothing' in EditMode"):
        game.test(filter="Nothing")
    assert game.test(filter="Fast", filter_type="category").passed == 1


def test_compile_errors_run_nothing_and_replace_a_green_report(editor, game, tmp_path):
    editor.configure(tests=[PASSING])
    report = tmp_path / "junit.xml"
    game.test(junit=str(report))
    editor.edit_scripts(["Assets/A.cs(3,9): error CS1002: ; expected"])
    with pytest.raises(Failed, match="No test was run"):
        game.test(junit=str(report))
    assert len(editor.journal("test run")) == 1
    assert "CS1002" in ElementTree.parse(report).find(".//error").text


def test_junit_overwrites_no_other_file(game, tmp_path):
    (notes := tmp_path / "notes.xml").write_text("<notes/>", encoding="utf-8")
    with pytest.raises(Refused, match="no JUnit report"):
        game.test(junit=str(notes))
    assert notes.read_text(encoding="utf-8") == "<notes/>"


def test_an_earlier_green_run_is_not_taken_for_this_one(start):
    editor, game = start("0.9", tests=[PASSING])
    game.test()
    green = editor.run("test status")
    editor.configure(tests=[PASSING | {"outcome": "Failed"}])
    editor.override("test status", green, times=6)
    with pytest.raises(Failed, match="1 failed"):
        game.test()


def test_a_lost_start_is_reattached_or_unknown_and_never_repeated(start, impatient):
    editor, game = start("0.7", tests=[PASSING | {"mode": "playmode"}])
    editor.fault("reload", command="test run", when="after")
    assert game.test(mode="playmode").passed == 1
    editor.fault("drop", command="test run")
    with pytest.raises(OutcomeUnknown, match="not seen to start"):
        game.test(mode="playmode")
    assert len(editor.journal("test run")) == 1


def test_unsaved_scenes_are_named_first_and_saved_on_request(editor, game):
    editor.configure(tests=[PASSING])
    editor.add_objects(["Ball"], dirty=True)
    with pytest.raises(Refused, match=r"Main.unity.*`save`"):
        game.test()
    assert not editor.journal("script recompile")
    assert game.test(save=True).passed == 1
    assert not editor.state()["scenes"][0]["dirty"]


def test_a_run_that_breaks_off_is_a_failure(start):
    _, game = start("0.10", tests=[PASSING], test_error="The runner threw.")
    with pytest.raises(Failed, match=r"ended as 'error'\. The runner threw"):
        game.test()


def test_a_run_that_outlasts_the_call_is_left_alone(start):
    editor, game = start(tests=[PASSING], test_duration=600)
    with pytest.raises(OutcomeUnknown, match="Last seen: the status 'running'"):
        game.using(timeout=0.7).test()
    with pytest.raises(Refused, match="already running"):
        game.test()
    assert (len(editor.journal("test run")), editor.journal("test cancel")) == (1, [])


def test_cancelling_cancels_the_run(start_editor):
    editor = start_editor(tests=[PASSING], test_duration=600)
    cancel = threading.Event()
    with pytest.raises(OutcomeUnknown, match="told to stop"):
        Engine(Options(project=str(editor.project))).perform(
            "test",
            cancel=cancel,
            on_progress=lambda progress: "test run" in progress.message and cancel.set(),
        )
    assert len(editor.journal("test cancel")) == 1


def test_play_mode_is_refused(editor):
    game = scenewright.connect(editor.project)
    game.play("playing")
    with pytest.raises(Refused, match="cannot start in Play mode"):
        game.test()


def test_a_run_that_starts_late_is_awaited_and_one_that_never_does_is_unknown(start, impatient):
    editor, game = start("0.8", tests=[PASSING])
    game.test()
    editor.configure(tests=[PASSING | {"outcome": "Failed"}], test_start_delay=0.3)
    with pytest.raises(Failed, match="1 failed"):
        game.test()
    editor.configure(test_start_delay=600)
    with pytest.raises(OutcomeUnknown, match="not seen to start"):
        game.test()


@pytest.mark.parametrize(("version", "blamed"), [("1.0.0", True), ("1.0.1", False)])
def test_a_play_mode_run_that_is_never_resumed_stops_with_the_cause(
    start, impatient, version, blamed
):
    tests = [PASSING | {"mode": "playmode"}]
    _, game = start(package_version=version, tests=tests, tests_resume=False)
    with pytest.raises(OutcomeUnknown, match="not in Play mode") as stuck:
        game.test(mode="playmode")
    assert ("-automated" in stuck.value.fix, "1.0.1" in stuck.value.fix) == (blamed, blamed)
