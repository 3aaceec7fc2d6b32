import pytest

import scenewright
from scenewright import Refused
from tests.cli_runner import cli, cli_process

ERROR = "Assets/Foo.cs(17,4): error CS1002: ; expected"
STACK = """UnityEngine.Debug:LogError (object)
Player:Update () (at Assets/Player.cs:12)
Unity.Cinemachine.Brain:Tick () (at ./Library/PackageCache/com.unity.cinemachine@3/Brain.cs:4)"""


def messages(result):
    return [entry.message for entry in result.entries]


def test_the_headline_follows_levels_and_never_words(any_editor):
    project = ("--project", any_editor.project)
    any_editor.log("error CS0000: Exception, compilation failed")
    quiet = cli("console", *project)
    assert (quiet.code, "🟥" in quiet.out, "🟨" in quiet.out) == (0, False, False)

    any_editor.log("all good", "warn")
    warned = cli("console", *project)
    assert warned.code == 0
    assert warned.out.startswith("🟨 UNITY CONSOLE | compilation ok | current warnings=1")
    assert "🟨 WARNING #2: all good" in warned.out

    any_editor.edit_scripts([ERROR], compiled=True)
    for words in (["console"], ["run", "console"], ["query", "console", "get"]):
        failed = cli(*words, *project)
        assert failed.code == 1
        assert failed.out.startswith(
            "🟥 UNITY CONSOLE | COMPILATION FAILED | current errors=1 | current warnings=1"
        )
        assert f"🟥 ERROR #3: {ERROR}" in failed.out
        assert failed.out.count("CS1002") == 1


@pytest.mark.parametrize("version", ["0.4", "1.0"])
def test_clearing_ends_errors_but_not_a_failed_compile(start, version):
    editor, game = start(version)
    editor.log("boom", "error")
    game.run("console clear")
    assert game.console().failure() is None
    editor.edit_scripts([ERROR], compiled=True)
    game.run("console clear")
    result = game.console()
    assert (result.entries, result.failure().code) == ([], "compile_failed")
    assert ERROR in result.text(1000)


def test_repeats_fold_stacks_are_cut_and_errors_outrank_noise(editor, game):
    editor.log("boom", "exception", stack=STACK, times=500)
    for number in range(40):
        editor.log(f"tick {number}")
    result = game.console(limit=3)
    assert (messages(result), result.errors, result.omitted) == (
        ["boom", "tick 38", "tick 39"],
        500,
        38,
    )
    assert (
        "🟥 ERROR #1: boom ×500\n    Player:Update () (at Assets/Player.cs:12)\nLOG"
        in result.text(1000)
    )
    assert game.console(stacks=True).entries[0].stack_trace == STACK
    assert "boom" in game.console().text(400)
    filtered = game.console(text="TICK 7")
    assert (messages(filtered), filtered.errors) == (["tick 7"], 500)
    assert messages(game.console(level="warning")) == ["boom"]
    assert cli("query", "console", "status", "--project", editor.project).code == 1
    assert cli("query", "console", "get", "--tail", "1", "--project", editor.project).code == 1


def test_a_flood_stays_within_the_budget(editor, game):
    for number in range(60):
        editor.log(f"{number} " + "誤" * 3000, "error")
    text = game.console().text(9000)
    assert len(text.encode()) < 9000
    assert "more not shown" in text


@pytest.mark.parametrize("version", ["0.4", "0.9"])
def test_errors_about_calls_are_counted_apart(start, version):
    editor, game = start(version)
    editor.log("ExecuteCommandByName: No command named 'x'", "error")
    editor.log("Command 'gameobject delete' failed: not found", "error")
    result = game.console()
    assert (result.errors, result.pipeline_errors, result.failure()) == (0, 2, None)
    assert "🟥" not in result.text(1000)


def test_unitys_own_counts_decide_what_is_current(editor, game):
    old = {
        "seq": 1,
        "level": "error",
        "message": "old",
        "timestampUtc": "2026-01-01T00:00:00.1234567Z",
    }
    truth = {"sampledUtc": "2026-01-01T00:00:05Z", "consoleErrors": 0, "consoleWarnings": 0}
    page = {
        "entries": [old],
        "cursor": 1,
        "session": "s",
        "counts": {"error": 1},
        "groundTruth": truth,
    }
    editor.override("console get", page)
    assert game.console().failure() is None
    editor.override(
        "console get", page | {"entries": [old | {"timestampUtc": "2026-01-01T00:00:06Z"}]}
    )
    assert game.console().errors == 1
    editor.override(
        "console get", page | {"entries": [], "groundTruth": truth | {"consoleErrors": 3}}
    )
    assert game.console().errors == 3
    editor.override(
        "console get", page | {"entries": [], "groundTruth": truth | {"compilationFailed": True}}
    )
    assert game.console().compilation == "failed"


@pytest.mark.parametrize("version", ["0.4", "0.9"])
def test_a_cursor_skips_nothing_across_reloads_and_restarts(start, version):
    editor, game = start(version)
    editor.log("before", "error")
    cursor = game.console().cursor
    for number in range(5):
        editor.log(str(number))
    editor.reload()
    seen = []
    while (page := game.console(since=cursor, limit=2)).entries:
        assert page.failure() is None
        seen, cursor = seen + messages(page), page.cursor
    assert seen == list("01234")

    editor.restart()
    for number in range(9):
        editor.log(f"again {number}")
    page = game.console(since=cursor)
    assert (page.reset, len(page.entries)) == (True, 9)


def test_a_bad_cursor_is_refused(editor):
    with pytest.raises(Refused, match="no cursor"):
        scenewright.connect(editor.project).console(since="yesterday")


def test_a_legacy_code_page_does_not_crash(editor):
    editor.log("壊れた", "error")
    done = cli_process("console", "--project", editor.project, env={"PYTHONIOENCODING": "cp1252"})
    assert (done.code, "UNITY CONSOLE" in done.out, "Traceback" in done.err) == (1, True, False)


def test_eval_attaches_only_what_was_logged_meanwhile(editor, game):
    editor.log("earlier", "error")
    editor.on_eval("Work", 7, logs=["fine", ("error", "during")])
    result = game.eval("return Work();")
    assert (result.value, [entry.message for entry in result.logged_errors]) == (7, ["during"])
