import json

import pytest

from tests.cli_runner import cli


@pytest.fixture
def probe(editor):
    """Runs a project's own command, and gives what reached it."""
    editor.add_command("my probe", "label count:int loud:bool scene timeout:int", effect="read")

    def run(*words):
        done = cli("--project", editor.project, "--json", "run", "my", "probe", *words)
        assert done.code == 0, done
        return editor.journal("my probe")[-1]["params"]

    return run


def test_unity_parameters_in_every_form(probe):
    assert probe("--label", "010", "--count", "-3", "--loud") == {
        "label": "010",
        "count": -3,
        "loud": True,
    }
    assert probe("--label=--a=b", "--loud", "false") == {"label": "--a=b", "loud": False}
    assert probe("--label", "-h1", "--params", '{"count": 2}') == {"label": "-h1", "count": 2}
    assert probe("--label", "") == {"label": ""}


def test_a_common_option_wins_and_unitys_goes_after_two_dashes(probe):
    assert probe("--timeout", "9") == {}
    assert probe("--timeout", "9", "--", "--scene", "Menu") == {"scene": "Menu"}


def test_several_words_are_an_array(editor):
    editor.add_objects([{"name": "Ball", "components": ["BoxCollider"]}])
    here = ("--project", editor.project)
    assert (
        cli("run", "set_transform", "--target", "Ball", "--position", 0, -1, "-2.5", *here).code
        == 0
    )
    size = ("--component", "BoxCollider", "--field", "m_Size", "--value", 1, 2, 3)
    assert cli("run", "component set_field", "--target", "Ball", *size, *here).code == 0
    assert editor.objects()["/Ball"]["position"] == [0, -1, -2.5]
    shown = cli("inspect", "Ball", "BoxCollider", "size", "--json", *here).json
    assert shown["components"][0]["fields"] == {"m_Size": {"x": 1, "y": 2, "z": 3}}


def test_any_spelling_positional_words_and_negative_ids(editor):
    (ball,) = editor.add_objects(["Ball"])
    env = {"SCENEWRIGHT_PROJECT": str(editor.project)}
    assert int(ball) < 0
    assert "/Ball" in cli("inspect", ball, env=env).out
    for name in ("find-commands", "find_commands", "findCommands"):
        assert "gameobject create" in cli(name, "create", "object", env=env).out
    for option in ("--read-only", "--read_only", "--readOnly"):
        assert (
            cli("run", "create_gameobject", option, "--json", env=env).json["error"]["code"]
            == "read_only"
        )


def test_deny_lists_before_and_after_the_command_add_up(editor):
    done = cli(
        "--deny",
        "gameobject *",
        "run",
        "create_gameobject",
        "--deny",
        "eval",
        "--project",
        editor.project,
    )
    assert (done.code, editor.journal("gameobject create")) == (2, [])


def test_help_after_a_command_lists_its_parameters_and_runs_nothing(editor):
    done = cli("run", "gameobject", "create", "--help", "--project", editor.project)
    assert done.code == 0
    assert "primitive" in done.out
    assert not editor.journal("gameobject create")
    assert "--follow" in cli("run", "--help").out


def test_bad_input_is_one_message_and_changes_nothing(editor):
    create = ("run", "gameobject create")
    cases = {
        ("hierarchi",): "Did you mean 'hierarchy'",
        ("--nonsense",): "No such option",
        ("hierarchy", "--dept", "1"): "Did you mean '--depth'",
        ("hierarchy", "--depth", "deep"): "an integer",
        ("hierarchy", "--depth"): "requires an argument",
        ("hierarchy", "Main", "Camera"): "in quotes",
        ("hierarchy", "--timeout", "nan"): "a number",
        ("hierarchy", "--timeout", "0"): "cannot be 0",
        ("hierarchy", "--project", ""): "is empty",
        ("test", "--save", "false"): "takes no value",
        (*create, "--dry-run", "--offline", "false"): "takes no value",
        ("inspect",): "needs TARGET",
        ("batch",): "Missing command",
        ("batch", "run"): "needs FILE",
        ("run",): "needs 'command'",
        ("serve", "--tools", "all"): "contextforge",
        (*create, "--name", "--primitive", "cube"): "given no value",
        (*create, "--name", "Red", "Cube"): "Give text",
        (*create, "--name", "A", "--name", "B"): "twice",
        (*create, "--name", "A", "--params", '{"name": "B"}'): "twice",
        (*create, "--params", "{name: 1}"): "line 1 column 2",
        (*create, "--name", "\udcff"): "not valid text",
    }
    for words, expected in cases.items():
        text = cli("--project", editor.project, *words)
        assert (text.code, text.out) == (2, ""), words
        assert expected in text.err, words
        error = json.loads(cli("--project", editor.project, "--json", *words).out)["error"]
        assert error.keys() == {"code", "message", "fix"}
    assert editor.objects() == {}
