"""The client against what Unity's own 0.4 server really sent."""

import json

import pytest

import scenewright
from scenewright import Failed, OutcomeUnknown, Refused, Unreachable
from tests.conftest import SHARED

RECORDINGS = SHARED / "pipeline" / "observed-0.4.json"
pytestmark = pytest.mark.skipif(not RECORDINGS.exists(), reason="the recordings are not here")


@pytest.fixture
def replay(start_editor):
    """Runs a command against the recorded catalog, and answers it with the named recording."""
    recorded = json.loads(RECORDINGS.read_bytes())
    responses = {exchange["name"]: exchange.get("response") for exchange in recorded["exchanges"]}
    editor = start_editor("0.4")
    editor.fault("reply", route="/api/commands", times=None, status=200, body=recorded["catalog"])
    game = scenewright.connect(editor.project, timeout=20)

    def run(recording, command, **params):
        editor.fault(
            "reply", status=responses[recording]["status"], body=responses[recording]["body"]
        )
        return game.run(command, **params)

    run.game = game
    return run


def test_the_whole_catalog_has_todays_names_and_true_types(replay):
    commands = replay.game.find_commands().commands
    assert [each.name for each in commands if " " not in each.name and "_" in each.name] == [
        "get_console_logs",
        "reload_file_override",
    ]
    (set_field,) = replay.game.find_commands("component set_field").commands
    assert [each.type for each in set_field.parameters[:3]] == ["objectref", "string", "any"]


def test_successes_have_todays_shapes(replay):
    assert replay("eval_value", "eval", code="return 0;") == {"a": 1, "s": "é"}
    assert replay("recompile_status", "recompile_status") == {"status": "idle"}
    assert replay("exec_success", "authoring get_root") == {"root": "Assets"}


def test_compile_errors_are_placed_in_the_callers_code(replay):
    for recording, place in (
        ("eval_compile_error", "line 2, col 8"),
        ("eval_compile_error_first_line", "line 1, col 8"),
    ):
        with pytest.raises(Failed, match=f"{place}: error CS0103") as failure:
            replay(recording, "eval", code="return nope;")
        assert "CS0162" not in failure.value.message


def test_each_refusal_and_failure_is_told_apart(replay):
    for recording, kind in {
        "unknown_command": Refused,
        "missing_required": Refused,
        "invalid_json": Refused,
        "timeout_zero": Refused,
        "body_1048577_bytes": Refused,
        "throws": Failed,
        "throws_argument": Failed,
        "refused_path": Failed,
        "origin": Unreachable,
        "unknown_route": Unreachable,
        "null_body": OutcomeUnknown,
    }.items():
        with pytest.raises(kind) as error:
            replay(recording, "authoring set_root", root="Assets")
        assert len(error.value.message) < 400
