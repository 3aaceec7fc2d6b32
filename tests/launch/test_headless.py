import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from tests.cli_runner import COMMAND, cli
from tests.pytest_runner import run_pytest
from tests.systems import needs_signals

ODD = 'Odd.Case("a;b", [1+1]) !'
TESTS = [
    {"name": "Rules.Adds", "assembly": "A.Tests"},
    {"name": ODD, "assembly": "B.Tests"},
    {"name": "Rules.Fails", "assembly": "C.Tests", "message": "Expected 1\nbut was 2"},
    {"name": "Game.Plays", "assembly": "Play.Tests", "mode": "PlayMode"},
]


@pytest.mark.parametrize("ending", [None, "crash", "never"])
def test_a_compile_counts_once_unity_has_quit(closed, ending):
    closed.plan(ending=ending, child=True)
    done = closed.cli("compile", "--launch", "--json")
    assert (done.code, done.json["status"], closed.survivors) == (0, "compiled", [])
    assert not (closed.root / "Temp/UnityLockfile").exists()


@pytest.mark.parametrize("failure", ["compile", "compile, exit 0", "compile, then crash"])
def test_compile_errors_read_as_in_an_editor(closed, failure):
    closed.plan(failure=failure)
    for words, key in ((["compile"], "errors"), (["test"], "compileErrors")):
        done = closed.cli(*words, "--launch", "--json")
        assert (done.code, done.json["error"]["code"]) == (1, "compile_failed")
        places = [(each["file"], each["line"]) for each in done.json[key]]
        assert places == [("Assets/A.cs", 12), ("Assets/B.cs", 1)]


def test_an_exit_code_of_0_is_no_success(closed):
    closed.plan(failure="silent exit")
    assert closed.cli("compile", "--launch").code != 0
    closed.plan(tests=[])
    assert closed.cli("test", "--launch", "--json").json["error"]["code"] == "no_tests"
    closed.plan(tests=TESTS[:1])
    assert closed.cli("test", "--launch", "--junit", closed.root / "old.xml").code == 0
    closed.plan(tests=TESTS[:1], report=False)
    assert closed.cli("test", "--launch", "--junit", closed.root / "old.xml").code == 1
    assert not (closed.root / "old.xml").exists()


def test_tests_give_a_report_and_annotations(closed):
    closed.plan(tests=TESTS)
    github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(closed.root.parent)}
    junit = closed.root / "junit.xml"
    done = closed.cli("test", "--mode", "all", "--launch", "--junit", junit, env=github)
    assert (done.code, "1 failed, 3 passed" in done.out) == (1, True)
    place = "file=My Game (1)/Assets/Tests.cs,line=21"
    assert f"::error {place},title=Rules.Fails::Expected 1%0Abut was 2" in done.out
    suites = ElementTree.parse(junit).getroot()
    assert [(each.get("name"), each.get("tests")) for each in suites] == [
        ("EditMode", "3"),
        ("PlayMode", "1"),
    ]
    assert not any("-quit" in start["words"] for start in closed.starts)


def test_a_filter_stays_text(closed):
    closed.plan(tests=TESTS)
    done = closed.cli("test", ODD[4:].upper(), "--launch", "--json")
    assert [each["name"] for each in done.json["tests"]] == [ODD]
    assert closed.cli("test", "Rules.*", "--launch", "--json").json["total"] == 0


def declare_assemblies(game):
    for test in TESTS:
        platforms = [] if "mode" in test else ["Editor"]
        definition = {"references": ["UnityEngine.TestRunner"], "includePlatforms": platforms}
        name = test["assembly"]
        game.write(f"Assets/{name}/{name}.asmdef", {"name": name, **definition})
    game.write("Assets/Game/Game.asmdef", {"name": "Game"})


def test_each_test_is_in_exactly_one_shard(closed):
    loose = {"name": "Loose.Test", "assembly": "Assembly-CSharp-Editor"}
    closed.plan(tests=[*TESTS, loose])
    declare_assemblies(closed)
    closed.write("Assets/Editor/Loose.cs", "using NUnit.Framework;")
    shards = [
        closed.cli("test", "--mode", "all", "--shard", f"{number}/2", "--launch", "--json").json
        for number in (1, 2)
    ]
    assert [shard["total"] for shard in shards] == [3, 2]
    assert len({case["name"] for shard in shards for case in shard["tests"]}) == 5
    assert closed.cli("test", "--shard", "3/2", "--launch").code == 2


def test_a_live_editor_runs_a_shard_too(closed, start_editor):
    declare_assemblies(closed)
    tests = [{"name": each["name"], "assembly": each["assembly"]} for each in TESTS[:3]]
    start_editor(project=closed.root, tests=tests)
    done = closed.cli("test", "--shard", "2/2", "--json")
    assert [each["name"] for each in done.json["tests"]] == [ODD]


def test_a_build_is_judged_by_its_log_and_its_output(closed):
    def build(*words):
        return closed.cli("build", "--output", "Builds/My Game", *words, "--launch", "--json")

    closed.plan(ending="crash")
    done = build("--target", "linux64")
    assert (done.code, done.json["bytes"]) == (0, 100)
    assert build("--target", "win64").json["output"].endswith("My Game.exe")
    for outcome in ("fails", "writes nothing"):
        closed.plan(build=outcome)
        assert build("--target", "linux64").json["error"]["code"] == "build_failed"
    assert "could not be found" in build("--method", "Ci.Build").json["error"]["message"]
    assert build("--target", "webgl").code == 2
    assert closed.cli("build", "--target", "linux64", "--output", "Assets/X", "--launch").code == 2


def test_a_live_build_must_leave_its_output(editor):
    words = ["build", "--target", "linux64", "--output", "Builds/Game", "--project", editor.project]
    assert "wrote nothing" in cli(*words).err
    (entry,) = editor.journal("build run")
    assert entry["params"]["target"] == "StandaloneLinux64"


def test_a_live_build_counts_the_errors_that_did_not_fail_it(editor):
    output = editor.project / "Builds/Game.x86_64"
    output.parent.mkdir()
    output.write_bytes(b"player")
    editor.override("build run", {"status": "completed", "result": "Succeeded", "totalErrors": 2})
    editor.fault("slow", command="build run", seconds=0.3)
    words = ["build", "--target", "linux64", "--output", output, "--project", editor.project]
    with ThreadPoolExecutor() as pool:
        building = pool.submit(cli, *words, "--json", "--timeout", "20")
        while not building.done():  # The Player must change while the build is under way.
            output.touch()
            time.sleep(0.02)
    done = building.result()
    assert (done.code, done.json["errorCount"]) == (0, 2)


def test_unity_is_stopped_at_the_timeout(closed):
    closed.plan(failure="hang", child=True)
    assert (closed.cli("test", "--launch", "--timeout", "1").code, closed.survivors) == (4, [])


@needs_signals
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_unity_is_stopped_when_the_command_is(closed, ending):
    closed.plan(failure="hang", child=True)
    words = [*COMMAND, "compile", "--launch", "--project", closed.root]
    with subprocess.Popen(
        words,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # A shell's background job inherits an order to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        while len(closed.running) < 2 and command.poll() is None:
            time.sleep(0.02)
        command.send_signal(ending)
        command.communicate(timeout=60)
    assert (command.returncode, closed.survivors) == (4, [])


def test_pytest_launches_one_editor_and_saves_nothing(closed, tmp_path):
    closed.plan("1.0")
    scene = (closed.root / "Assets/Scenes/Main.unity").read_bytes()
    test = 'def test_{}(unity):\n    assert unity.run("gameobject create")\n'
    (tmp_path / "test_launched.py").write_text(
        test.format("a") + test.format("b"), encoding="utf-8"
    )
    reports = run_pytest(
        tmp_path / "test_launched.py", "--unity-launch", "--unity-project", closed.root
    )
    assert (reports.failures, len(closed.starts), closed.survivors) == ({}, 1, [])
    assert (closed.root / "Assets/Scenes/Main.unity").read_bytes() == scene


@pytest.mark.parametrize(
    ("work", "rule"), [("compile", "script recompile"), ("test", "run_tests"), ("test", "test run")]
)
def test_a_denied_command_is_not_run_headless(closed, work, rule):
    assert (closed.cli(work, "--launch", "--deny", rule).code, closed.starts) == (2, [])


def test_a_failed_run_leaves_no_lock_and_claims_no_saved_files(closed):
    closed.plan(failure="compile")
    assert "saved files" not in closed.cli("compile", "--launch").out
    assert closed.cli("run", "gameobject", "create", "--edit-files").code == 0


def test_a_category_matches_whole(closed):
    closed.plan(tests=[TESTS[0] | {"category": "Fast"}, TESTS[2] | {"category": "NotFast"}])
    done = closed.cli("test", "fast", "--filter-type", "Category", "--launch", "--json")
    assert [test["name"] for test in done.json["tests"]] == ["Rules.Adds"]


def test_explicit_tests_are_named_by_a_filter(closed):
    closed.plan(tests=TESTS[:1])
    assert closed.cli("test", "--include-explicit", "--launch").code == 0
    assert "-testFilter" in closed.starts[0]["words"]


def test_a_build_counts_the_errors_that_it_logged(closed):
    words = ["build", "--target", "linux64", "--output", "Builds/Game", "--launch", "--json"]
    logged = ["No icon", "UnityEngine.Debug:LogError (object)", "Shader error in 'Water': oops"]
    closed.plan(build_log=logged)
    done = closed.cli(*words)
    assert (done.code, done.json["errorCount"]) == (0, 2)
    closed.plan(build_log=["Assets/A.cs(3,9): error CS0103: The name 'x' does not exist"])
    done = closed.cli(*words)
    assert (done.code, "Assets/A.cs" in done.json["error"]["message"]) == (1, True)
