import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from scenewright.host.processes import is_alive, parse_launch
from tests.cli_runner import cli
from tests.editor import SimulatedEditor
from tests.projects import empty_project


def list_processes(monkeypatch, *processes):
    """Each is a program's name, arguments and working directory. All have this process's pid."""

    def described(name, arguments, folder):
        return SimpleNamespace(
            pid=os.getpid(),
            name=lambda: name,
            cmdline=lambda: [name, *arguments],
            cwd=lambda: folder,
        )

    monkeypatch.setattr(
        psutil, "process_iter", lambda: [described(*process) for process in processes]
    )


def running(monkeypatch, *roots):
    list_processes(monkeypatch, *(("Unity", ["-projectPath", str(root)], "/") for root in roots))


def chosen(*arguments, **how):
    return cli("status", "--json", *arguments, **how).json["path"]


@pytest.mark.parametrize(
    ("arguments", "project"),
    [
        (
            ["-projectpath", r"C:\Users\Ann\My Game", "-useHub", "-accessToken", "secret"],
            r"C:\Users\Ann\My Game",
        ),
        (["-PROJECTPATH", '"D:\\ゲーム 2"'], "D:\\ゲーム 2"),
        (["-projectPath", 'C:\\Game" -useHub -accessToken secret'], "C:\\Game"),
        (
            ["-projectPath", "/Users/ann/Ann's", "Game", "-", "Copy", "-hubIPC"],
            "/Users/ann/Ann's Game - Copy",
        ),
        (["-projectPath", "'/home/ann/My Game'"], "/home/ann/My Game"),
        (["-projectPath=/srv/game", "-batchmode"], "/srv/game"),
        (
            ["-createProject", r"\\server\share\New", "-cloneFromTemplate", "x.tgz"],
            r"\\server\share\New",
        ),
        (["-projectPath", "/games/AssetImportWorker"], "/games/AssetImportWorker"),
        (["-projectPath", "-accessToken", "secret"], None),
    ],
)
def test_the_project_is_read_from_each_systems_command_line(arguments, project):
    assert parse_launch(["Unity", *arguments]).project == project


def test_only_editors_are_listed(monkeypatch, tmp_path):
    roots = {
        name: empty_project(tmp_path / name) for name in ("ByFlag", "ByFolder", "Relative", "Other")
    }
    other = str(roots["Other"])
    list_processes(
        monkeypatch,
        ("Unity.exe", ["-projectpath", str(roots["ByFlag"])], "/"),
        ("Unity", [], str(roots["ByFolder"])),
        ("Unity", ["-projectPath", "Relative"], str(roots["Relative"])),
        (
            "Unity",
            ["-adb2", "-batchMode", "-name", "AssetImportWorker0", "-projectPath", other],
            other,
        ),
        ("Unity", ["--virtual-project-clone", "-projectPath", other], other),
        ("Unity Hub", ["-projectPath", other], other),
        ("unity", ["status"], other),
    )
    listed = cli("editors", "--json", cwd=tmp_path).json["editors"]
    assert [editor["name"] for editor in listed] == ["ByFlag", "ByFolder", "Relative"]


def test_running_editors_are_listed_and_chosen_by_name_or_port(tmp_path):
    secret = ("-accessToken", "hub-secret")
    with (
        SimulatedEditor(tmp_path / "My ゲーム", discoverable=True, arguments=secret) as game,
        SimulatedEditor(tmp_path / "Tools", "0.4", discoverable=True) as tools,
    ):
        done = cli("editors", "--json", cwd=tmp_path)
        first, second = done.json["editors"]
        assert (first["path"], first["pid"], first["port"]) == (
            str(game.project),
            game.pid,
            game.port,
        )
        assert (first["name"], first["mode"], first["status"]) == ("My ゲーム", "editor", "ready")
        assert first["unityVersion"].startswith("6000")
        assert "tests.camelCase" in first["capabilities"]
        assert (second["pipeline"], second["status"]) == ("0.5 or older", "ready")
        shown = done.out + cli("editors", cwd=tmp_path).out
        assert game.token not in shown
        assert "hub-secret" not in shown

        (elsewhere := tmp_path / "elsewhere").mkdir()
        assert chosen("--project", "tools", cwd=elsewhere) == str(tools.project)
        assert chosen("--port", game.port, cwd=elsewhere) == str(game.project)
        several = cli("status", cwd=elsewhere)
        assert several.code == 3
        assert f"{game.project}, {tools.project}" in several.err
        tools.quit()
        assert chosen(cwd=elsewhere) == str(game.project)


def test_a_project_given_by_path_needs_no_process_list(monkeypatch, tmp_path):
    with SimulatedEditor(tmp_path / "home" / "Game") as editor:
        assert [
            each["pid"] for each in cli("editors", "--json", cwd=editor.project).json["editors"]
        ] == [editor.pid]
        monkeypatch.delattr(psutil, "process_iter")
        assert chosen("--project", "~/Game") == str(editor.project)
        assert chosen("--project", editor.project / "Assets" / "Scenes") == str(editor.project)
        assert chosen(env={"SCENEWRIGHT_PROJECT": str(editor.project)}) == str(editor.project)
        assert chosen(cwd=editor.project / "Assets") == str(editor.project)
        assert not editor.requests("/api/commands")


def test_a_name_means_the_running_project_and_not_a_folder_of_this_one(monkeypatch, tmp_path):
    game, tools = empty_project(tmp_path / "Game"), empty_project(tmp_path / "Tools")
    (game / "Tools").mkdir()
    running(monkeypatch, tools)
    assert chosen("--project", "Tools", cwd=game) == str(tools)
    assert chosen(cwd=game) == str(game)


def test_a_target_that_is_wrong_or_ambiguous_is_never_replaced_by_a_guess(monkeypatch, tmp_path):
    one, two = empty_project(tmp_path / "a" / "Game"), empty_project(tmp_path / "b" / "Game")
    running(monkeypatch, one, two)
    for given, code, exit_code in [
        ("Game", "ambiguous_project", 3),
        ("Gaem", "no_editor", 3),
        (one / "Missing", "not_a_project", 2),
        (tmp_path, "not_a_project", 2),
    ]:
        done = cli("status", "--project", given, "--json", cwd=tmp_path)
        assert (done.code, done.json["error"]["code"]) == (exit_code, code)


def test_a_git_worktree_with_a_project_is_never_left(monkeypatch, tmp_path):
    repository, outside = tmp_path / "repo", empty_project(tmp_path / "Outside")
    subprocess.run(["git", "init", "-q", repository], check=True)
    (docs := repository / "docs").mkdir()
    running(monkeypatch, outside)
    assert chosen(cwd=docs) == str(outside)
    client = empty_project(repository / "games" / "クライアント")
    assert chosen(cwd=docs) == str(client)
    server = empty_project(repository / "Server")
    message = cli("status", "--json", cwd=docs).json["error"]["message"]
    assert [str(root) in message for root in (client, server, outside)] == [True, True, False]


def test_the_instance_file_counts_only_for_the_process_that_wrote_it(monkeypatch, tmp_path):
    root = empty_project(tmp_path / "Game")
    (instance := root / "Library" / "EditorInstance.json").parent.mkdir()
    instance.write_text(json.dumps({"process_id": os.getpid()}), encoding="utf-8")
    assert cli("status", "--json", cwd=root).json["pid"] == os.getpid()
    os.utime(instance, (1e9, 1e9))
    assert cli("status", "--json", cwd=root).json["status"] == "no_editor"
    instance.touch()
    running(monkeypatch, empty_project(tmp_path / "Original"))
    assert cli("status", "--json", cwd=root).json["status"] == "no_editor"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no zombies")
def test_a_zombie_is_dead():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        assert is_alive(child.pid)
        child.kill()
        while psutil.Process(child.pid).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.005)
        assert not is_alive(child.pid)
    assert not is_alive(2**70)
