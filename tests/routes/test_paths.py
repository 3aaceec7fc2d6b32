"""An agent reaches nothing outside its project, by any path parameter on any route."""

import re
import subprocess

import pytest

import scenewright
from scenewright.core.catalog import PathUse
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from scenewright.engine.registry import all_operations
from scenewright.files.commands import HANDLERS
from tests.cli_runner import cli
from tests.routes.routes import step
from tests.systems import needs_links

FILLERS = {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}


def filler(parameter):
    if parameter.fields:
        return {field.name: filler(field) for field in parameter.fields if field.required}
    return parameter.values[0] if parameter.values else FILLERS.get(parameter.type, "/Level")


def calls_naming(command, path):
    """One call for each path parameter, with what else the command requires."""
    required = {key.name: filler(key) for key in command.parameters if key.required}
    required |= {name: "Assets/x" for name in command.path_parameters if name in required}
    for parameter in command.parameters:
        if use := command.path_parameters.get(parameter.name):
            value = f"file:{path}" if use is PathUse.PACKAGE else path
            yield required | {parameter.name: [value] if parameter.type == "array" else value}


def routes_to(command, params, operation, has_editor):
    """Each MCP call that runs it."""
    yield "batch_execute", {"commands": [step("run", command=command.name, params=params)]}
    if operation and not operation.step:
        yield "run", {"command": command.name, "params": params}
        return
    yield "run", {"command": command.name, "params": params}
    yield "batch_execute", {"commands": [{"tool": command.name, "params": params}]}
    if has_editor and not operation:
        nested = [{"command": command.name, "params": params}]
        yield "run", {"command": "job batch", "params": {"operations": nested}}
        if command.wire:
            yield command.tool_name(), params


def test_every_path_parameter_refuses_an_outside_path_by_every_route(stage, tmp_path):
    outside = tmp_path / "Elsewhere/kept.png"
    outside.parent.mkdir()
    outside.write_bytes(b"mine")
    catalog = Engine(Options(project=str(stage.root), **stage.options)).context(20).catalog
    subjects = [(command, None) for command in catalog]
    subjects += [(operation.command, operation) for operation in all_operations()]
    paths = [str(outside), "../../Elsewhere/kept.png", ".git/hooks/pre-commit"]
    tried = 0
    with stage.serve("full") as server:
        for command, operation in subjects:
            for params in (call for path in paths for call in calls_naming(command, path)):
                routes = list(routes_to(command, params, operation, stage.editor))
                if operation and operation.name == "batch_execute":
                    routes = [(operation.name, params)]
                elif operation and operation.tool and operation.name != "capture":
                    routes.append((operation.name, params))
                for tool, arguments in routes:
                    answer = server.call(tool, **arguments)
                    assert "leads outside the project" in answer.text, (tool, arguments)
                    tried += 1
    assert tried > 300
    assert [path.read_bytes() for path in outside.parent.iterdir()] == [b"mine"]


def test_a_parameter_that_is_described_as_a_path_has_a_rule():
    commands = [operation.command for operation in all_operations()]
    commands += [handler.command for handler in HANDLERS.values()]
    not_files = {("hierarchy", "name"), ("locate", "target")}
    for command in commands:
        for parameter in command.parameters:
            is_text = (parameter.items or parameter).type == "string" and not parameter.values
            if is_text and re.search(r"\b(file|folder|directory)\b", parameter.description):
                has_rule = parameter.path or parameter.name in command.path_parameters
                assert has_rule or (command.name, parameter.name) in not_files, parameter


def merge_of(ours, theirs):
    files = {"base": str(ours), "ours": str(ours), "theirs": str(theirs)}
    return {"command": "merge", "params": files}


def test_a_merge_needs_the_permission_to_write_and_an_allowed_folder(on_files, tmp_path):
    art = tmp_path / "Art"
    art.mkdir()
    ours, theirs = on_files.root / "Assets/ours.txt", art / "theirs.txt"
    ours.write_bytes(b"old\n")
    theirs.write_bytes(b"new\n")
    with on_files.serve(offline=False, allowed_folders=(str(art),)) as server:
        assert "[needs_offline]" in server.call("run", **merge_of(ours, theirs)).text
    with on_files.serve() as server:
        assert "--allow-path" in server.call("run", **merge_of(ours, theirs)).text
    assert ours.read_bytes() == b"old\n"
    with on_files.serve(allowed_folders=(str(tmp_path),)) as server:
        assert not server.call("run", **merge_of("Assets/ours.txt", theirs)).failed
        assert "[outside_project]" in server.call("run", **merge_of(".git/config", theirs)).text
    assert ours.read_bytes() == b"new\n"
    ours.write_bytes(b"a person's\n")
    assert cli("merge", theirs, theirs, ours).code == 0
    assert theirs.read_bytes() == b"a person's\n"


@needs_links
def test_a_link_or_an_earlier_result_leads_no_further(in_editor, tmp_path):
    (tmp_path / "secret.txt").write_bytes(b"secret")
    (in_editor.root / "Assets/Link.txt").symlink_to(tmp_path / "secret.txt")
    steps = [
        step("asset write_text", path="Assets/Name.txt", contents=str(tmp_path / "secret.txt")),
        step("asset read_text", path="$0.assetPath"),
        step("asset import", source="$1.contents", path="Assets/Copy.txt"),
    ]
    with in_editor.serve() as server:
        for path in ("Link.txt", "Assets/Link.txt"):
            answer = server.call("query", command="asset read_text", params={"path": path})
            assert "[outside_project]" in answer.text
        assert "leads outside the project" in server.call("batch_execute", commands=steps).text
        token = {"source": "Library/Pipeline/.unity-pipeline-port", "path": "Assets/Copy.txt"}
        assert "Editor's token" in server.call("run", command="asset import", params=token).text
    assert not in_editor.editor.journal("asset import")


def test_a_server_changes_nothing_in_another_projects_editor(in_editor, on_files):
    scenewright.connect(in_editor.root).run("gameobject create", name="Unsaved")
    other = {"project": str(in_editor.root)}
    with on_files.serve(offline=False, scene=None) as server:
        assert "Unsaved" in server.call("hierarchy", **other).text
        assert "[other_project]" in server.call("play", **other).text
        for command, params in {
            "scene open": {"path": "Assets/Routes.unity", "discard": True},
            "editor invoke_menu": {"path": "File/Save"},
            "gameobject delete": {"target": "/Unsaved"},
            "script eval": {"code": "return 1;"},
        }.items():
            answer = server.call("run", command=command, params=params, **other)
            assert "[other_project]" in answer.text, command
    assert "/Unsaved" in in_editor.editor.objects()


@needs_links
@pytest.mark.parametrize(
    ("words", "link"),
    [(["git"], ".gitattributes"), (["cursor"], ".cursor"), (["claude-code", "--skill"], ".claude")],
)
def test_setup_follows_no_link_that_leads_out(on_files, tmp_path, words, link):
    subprocess.run(["git", "init", "-q", on_files.root], check=True)
    outside = tmp_path / "Elsewhere"
    outside.mkdir()
    (on_files.root / link).symlink_to(outside / "file" if words == ["git"] else outside)
    done = cli("setup", *words, "--project", on_files.root, "--json")
    assert (done.code, done.json["error"]["code"]) == (2, "outside_project")
    assert not list(outside.iterdir())
