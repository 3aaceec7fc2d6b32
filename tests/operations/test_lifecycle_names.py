"""Every lifecycle command, under its old and its new name, on an Editor that has either."""

from pathlib import Path

import pytest

import scenewright
from tests.editor import SimulatedEditor

NEW_NAMES = {
    "editor_play": "editor.playmode start",
    "editor_stop": "editor.playmode stop",
    "editor_pause": "editor.playmode pause",
    "editor_status": "editor status",
    "editor_focus": "editor focus",
    "menu": "editor invoke_menu",
    "screenshot": "capture screenshot",
    "set_autotick": "editor set_auto_tick",
    "get_console_logs": "get_console_logs",
    "clear_console": "console clear",
    "get_performance_stats": "diagnostics get_performance",
    "audit": "diagnostics run_audit",
    "audit_status": "diagnostics audit_status",
    "report_evals": "diagnostics report_evals",
    "get_authoring_root": "authoring get_root",
    "set_authoring_root": "authoring set_root",
}


@pytest.fixture(scope="module", params=["0.6", "0.9", "1.0"])
def editor(request, tmp_path_factory):
    quick = {"tick": 0, "work_duration": 0, "play_delay": 0, "reload_on_play": False}
    with SimulatedEditor(tmp_path_factory.mktemp("Game"), request.param, **quick) as running:
        yield running


@pytest.fixture(scope="module")
def game(editor):
    return scenewright.connect(editor.project, timeout=20)


@pytest.fixture(params=["old", "new"])
def run(request, game):
    return lambda name, **params: game.run(
        name if request.param == "old" else NEW_NAMES[name], **params
    )


def test_play_pause_status_and_stop(editor, run):
    run("editor_play")
    assert editor.state()["play_mode"] == "playing"
    assert run("editor_pause") == {"paused": True}
    assert run("editor_status")["playMode"] == "paused"
    run("editor_stop")
    assert editor.state()["play_mode"] == "stopped"


def test_focus(editor, run):
    before = len(editor.journal("editor focus"))
    run("editor_focus")
    assert len(editor.journal("editor focus")) == before + 1


def test_menu(editor, run):
    assert "GameObject/Create Empty" in run("menu")
    before = len(editor.state()["scenes"][0]["objects"])
    run("menu", path="GameObject/Create Empty")
    assert len(editor.state()["scenes"][0]["objects"]) == before + 1
    with pytest.raises(scenewright.Failed, match="missing or disabled"):
        run("menu", path="No/Such")


def test_screenshot(run, tmp_path):
    shot = run("screenshot", view="scene", output=str(tmp_path / "shot.png"), width=32, height=16)
    assert (shot["view"], shot["width"], shot["height"], Path(shot["path"])) == (
        "scene",
        32,
        16,
        tmp_path / "shot.png",
    )
    assert Path(shot["path"]).read_bytes().startswith(b"\x89PNG")


def test_set_autotick(editor, run):
    run("set_autotick", enable=False, interval_ms=40, persist=False)
    assert editor.journal("editor set_auto_tick")[-1]["params"] == {
        "enabled": False,
        "interval-ms": 40,
        "persist": False,
    }


def test_get_console_logs_and_clear_console(editor, run):
    for message, level in (("first", "warn"), ("second", "warn"), ("third", "error")):
        editor.log(message, level)
    assert [
        log["message"] for log in run("get_console_logs", severity="warning", limit=1)["logs"]
    ] == ["second"]
    assert run("clear_console") == {"cleared": True}
    assert run("get_console_logs")["logs"] == []


def test_get_performance_stats(run):
    assert run("get_performance_stats")["render"]["drawCalls"] == 24


def test_audit_and_audit_status(run):
    assert run("audit", follow=True)["scanId"] == run("audit_status")["scanId"]


def test_report_evals(editor, run):
    assert run("report_evals", top=3)["totalCount"] == 0
    assert editor.journal("diagnostics report_evals")[-1]["params"] == {"top": 3}


def test_authoring_root(editor, run):
    editor.run("asset create_folder", path="Assets/Level")
    run("set_authoring_root", root="Assets/Level")
    assert run("get_authoring_root") == {"root": "Assets/Level"}
    run("set_authoring_root", root="Assets")
