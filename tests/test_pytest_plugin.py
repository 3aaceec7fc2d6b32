import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from scenewright import LogWatch
from tests.cli_runner import cli
from tests.pytest_runner import run_pytest

LIVE = """
import pytest

def test_quiet(unity):
    unity.eval("Warn()")

def test_logs_an_error(unity):
    unity.eval("Explode()")

def test_after_an_error(unity):
    unity.hierarchy()

def test_expected_error(unity, unity_log):
    unity.eval("Explode()")
    assert unity_log.expect("Boom").level == "error"

def test_expected_error_never_comes(unity_log):
    unity_log.expect("Boom", timeout=0)

def test_fails_while_playing(unity):
    unity.play("playing")
    unity.eval("Warn()")
    assert False

def test_play_mode_was_ended(unity):
    assert unity.status().play_mode == "stopped"

@pytest.fixture
def messy(unity):
    yield
    unity.eval("Explode()")

def test_error_in_teardown(messy):
    pass
"""


@pytest.fixture
def run(tmp_path):
    def run(source, *arguments):
        file = tmp_path / f"test_{uuid.uuid4().hex}.py"
        file.write_text(source, encoding="utf-8")
        return run_pytest(file, "--unity-output", tmp_path / "evidence", *arguments)

    return run


@pytest.mark.parametrize("version", ["0.4", "1.0"])
def test_logged_errors_fail_their_own_test_with_evidence(start_editor, run, version):
    editor = start_editor(version)
    editor.log("From before the tests", "error")
    editor.on_eval("Explode", logs=[("error", "Boom in Update")])
    editor.on_eval("Warn", logs=[("warn", "Low on fuel")])
    reports = run(LIVE, "--unity-project", editor.project)
    assert len(reports) == 8
    assert {name: reports[name].when for name in reports.failures} == {
        "test_logs_an_error": "call",
        "test_expected_error_never_comes": "call",
        "test_fails_while_playing": "call",
        "test_error_in_teardown": "teardown",
    }
    assert "Boom in Update" in reports.failures["test_logs_an_error"]
    evidence = dict(reports["test_fails_while_playing"].sections)
    assert "Low on fuel" in evidence["Unity console"]
    assert "Boom" not in evidence["Unity console"]
    assert Path(evidence["Unity screenshot"]).read_bytes().startswith(b"\x89PNG")


def test_missing_evidence_does_not_hide_the_failure(start_editor, run):
    editor = start_editor(gpu=False)
    report = run("def test_it(unity): assert 1 == 2", "--unity-project", editor.project)["test_it"]
    assert "assert 1 == 2" in report.longreprtext
    assert dict(report.sections)["Unity screenshot"].startswith("None could be taken")


def test_a_failed_call_is_shown_at_the_users_line(editor, run):
    source = "def test_it(unity): unity.run('gameobject delete', target='Nobody')"
    failure = run(source, "--unity-project", editor.project).failures["test_it"]
    assert "Could not resolve 'target'" in failure
    assert failure.count(".py:") == 1


def test_offline_with_the_project_named_in_the_ini_file(tmp_path, run):
    cli("demo", tmp_path / "Game")
    (tmp_path / "pytest.ini").write_text("[pytest]\nunity_project = Game\n", encoding="utf-8")
    source = (
        "def test_edit(unity): unity.run('create_gameobject', name='Ball')\n"
        "def test_log(unity_log): pass"
    )
    failures = run(source, "--unity-offline", "--rootdir", tmp_path / "Game").failures
    assert list(failures) == ["test_log"]
    assert "needs an Editor" in failures["test_log"]
    assert "Ball" in cli("hierarchy", "--project", tmp_path / "Game").out


def test_a_wrong_project_is_one_message(tmp_path, run):
    failure = run("def test_it(unity): pass", "--unity-project", tmp_path / "Absent").failures[
        "test_it"
    ]
    assert "Absent" in failure
    assert ".py" not in failure


def test_unused_it_loads_nothing():
    script = (
        "import sys, scenewright.pytest_plugin\n"
        "print(*sorted(m for m in sys.modules if 'scenewright' in m))"
    )
    out = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True
    ).stdout
    assert out.split() == ["scenewright", "scenewright.pytest_plugin"]


@pytest.mark.parametrize("version", ["0.4", "1.0"])
def test_errors_that_were_cleared_or_lost_still_fail_the_test(start_editor, run, version):
    editor = start_editor(version)
    editor.on_eval("Explode", logs=[("error", "Boom in Update")])
    editor.on_eval("Chat", logs=["Hello"])
    source = """
def test_cleared(unity):
    unity.eval("Explode()")
    unity.run("console clear")

def test_cleared_by_another(unity):
    import scenewright
    unity.eval("Explode()")
    scenewright.connect(unity.path).run("console clear")

def test_harmless(unity):
    unity.eval("Chat()")
    unity.run("console clear")
"""
    failures = run(source, "--unity-project", editor.project).failures
    assert list(failures) == ["test_cleared", "test_cleared_by_another"]
    assert "Boom in Update" in failures["test_cleared"]


def test_a_restart_fails_a_watch(editor, game):
    log = LogWatch(game)
    editor.restart()
    with pytest.raises(AssertionError, match="crashed or was restarted"):
        log.check()


def test_the_saved_files_do_not_stand_in_for_an_editor(editor, run):
    editor.kill()
    source = """
from scenewright import expect

def test_scene(unity):
    expect(unity, "Boss").not_to_exist()

def test_files_alone(unity):
    unity.check()
"""
    failures = run(source, "--unity-project", editor.project).failures
    assert list(failures) == ["test_scene"]
    assert "--unity-offline" in failures["test_scene"]
