import runpy
import sys
from pathlib import Path

import pytest

import scenewright
from tests.cli_runner import cli
from tests.playtest.widgets import button, landed, panel, widget
from tests.pytest_runner import run_pytest

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


@pytest.fixture
def demo(tmp_path):
    return Path(cli("demo", tmp_path / "Demo", "--json").json["project"])


def test_every_example_is_run_here():
    source = Path(__file__).read_text(encoding="utf-8")
    assert [path.name for path in EXAMPLES.glob("*.py") if path.name not in source] == []


def test_build_level(demo, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", str(demo)])
    runpy.run_path(str(EXAMPLES / "build_level.py"))
    assert capsys.readouterr().out.split() == [
        "/Stairs",
        *(f"/Stairs/Step{number}" for number in range(8)),
    ]
    scenewright.expect(scenewright.connect(demo, offline=True), "Ball").to_have_component(
        "Rigidbody"
    )


def test_project_rules(demo):
    arguments = ("--unity-project", demo, "--unity-offline", "--unity-read-only")
    reports = run_pytest(EXAMPLES / "test_project_rules.py", *arguments)
    assert (len(reports), reports.failures) == (4, {})


def test_gameplay(editor, tmp_path):
    editor.add_component_type("Player", score=0)
    editor.add_objects([{"name": "Hero", "components": ["Player"]}, "Coin"])
    score = (
        "component set_field",
        {"target": "/Hero", "component": "Player", "field": "score", "value": 1},
    )
    taken = ("gameobject delete", {"target": "/Coin"})
    editor.react(
        "runtime simulate_key",
        {"key": "Space", "action": "down"},
        delay=0.05,
        commands=[score, taken],
    )
    editor.react(
        "runtime simulate_key",
        {"key": "L", "action": "down"},
        delay=0.05,
        logs=[("error", "No save file in slot 1")],
    )
    reports = run_pytest(
        EXAMPLES / "test_gameplay.py", "--unity-project", editor.project, "--unity-output", tmp_path
    )
    assert (len(reports), reports.failures) == (2, {})


def test_pause_menu(editor, tmp_path):
    volume = widget("slider", "Volume", 1, value=1.0, limits=[0, 1])
    editor.add_screen([panel("PauseMenu", button("Resume"), volume, active=False)])
    for trigger, active in (("runtime simulate_key", True), ("click", False)):
        switch = ("gameobject set_active", {"target": "/PauseMenu", "active": active})
        editor.react(trigger, commands=[switch])
    editor.react("set", logs=["Volume saved"])
    arguments = ("--unity-project", editor.project, "--unity-output", tmp_path)
    reports = run_pytest(EXAMPLES / "test_pause_menu.py", *arguments)
    assert (len(reports), reports.failures) == (2, {})
    assert landed(editor) == [("click", "/PauseMenu/Resume"), ("set", "/PauseMenu/Volume")]
