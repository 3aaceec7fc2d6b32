"""One set of names, keys, units and result shapes on every Pipeline version."""

from functools import reduce

import pytest

import scenewright
from scenewright import Failed, Refused


@pytest.fixture
def any_game(any_editor):
    return scenewright.connect(any_editor.project, timeout=20)


def test_new_and_old_names_give_the_same_shapes(any_editor, any_game):
    ball = any_game.run("gameobject create", name="Ball", primitive="sphere")
    any_game.run("set_transform", target=ball, position="[1, 2, 3]")
    any_game.run("component add", target=ball["instanceId"], type="Rigidbody")

    assert isinstance(ball["instanceId"], str)
    assert any_editor.objects()["/Ball"]["position"] == [1, 2, 3]
    assert [found["instanceId"] for found in any_game.query("find_gameobjects", name="Ball")] == [
        ball["instanceId"]
    ]
    assert any_game.query("gameobject find", name="Nothing") == []
    assert any_game.query("scene list_open")[0]["isDirty"] is True
    assert (
        any_game.query("component get_fields", target=ball, component="Rigidbody", field="m_Mass")[
            "value"
        ]
        == 1
    )
    assert any_game.query("script recompile_status")["status"] == "idle"
    assert any_game.run("script eval", code="return 42;") == 42


def test_every_spelling_of_dry_run_is_a_dry_run(any_editor, any_game):
    for key in ("dry-run", "dry_run", "dryRun"):
        any_game.run("asset write_text", {"path": "Assets/a.txt", "contents": "x", key: "true"})
    assert not (any_editor.project / "Assets/a.txt").exists()


@pytest.mark.parametrize(
    ("command", "params", "told"),
    [
        (
            "asset write_text",
            {"path": "a.txt", "contents": "x", "dry-rum": True},
            "Did you mean 'dry-run'",
        ),
        (
            "asset write_text",
            {"path": "a.txt", "contents": "x", "dry_run": "yes please"},
            "true or false",
        ),
        ("asset write_text", {"path": "../a.txt", "contents": "x"}, "outside the project"),
        ("asset write_text", {"path": "C:\\a.txt", "contents": "x"}, "outside the project"),
        ("gameobject set_active", {"target": "A"}, "needs 'active'"),
        ("gameobject create_many", {"count": 2.7}, "an integer"),
        ("gameobject create_many", {"count": 2**40}, "cannot be"),
        ("gameobject create_many", {"positions": "[[1, 2,"}, "line 1 column 8"),
        ("gameobject create", {"name": "2026-01-02T03:04:05Z"}, "date and time"),
        ("gameobject create", {"parent": "file:1"}, "from the files"),
        ("gameobject create", {"parent": "9" * 5000}, "cannot be"),
        (
            "component set_field",
            {"target": 1, "field": "a", "value": {"globalId": None, "instanceId": None}},
            "Give",
        ),
        ("component set_field", {"target": 1, "field": "a", "value": {(1, 2): 3}}, "JSON"),
        (
            "component set_field",
            {"target": 1, "field": "a", "value": reduce(lambda x, _: [x], range(2000), [])},
            "deep",
        ),
        ("gameobject creat", {}, "Did you mean 'gameobject create'"),
        ("settings.tags_layers set", {"settings": {"addTag": ["A"]}}, "Did you mean 'add-tags'"),
        ("diagnostics run_audit", {}, "Pipeline 0.5 or later"),
    ],
)
def test_what_an_old_server_would_mangle_is_never_sent(start_editor, command, params, told):
    editor = start_editor("0.4")
    with pytest.raises(Refused) as refusal:
        scenewright.connect(editor.project).run(command, params)
    assert told in str(refusal.value)
    assert {entry["command"] for entry in editor.journal()} <= {"editor status", "gameobject find"}


def test_keys_inside_structured_values_are_translated(any_editor, any_game):
    any_game.run("settings.tags_layers set", settings={"add_tags": ["Enemy"]}, confirm=True)
    assert "Enemy" in any_editor.state()["tags"]


@pytest.mark.parametrize(
    ("version", "sent"), [("0.4", 2000), ("0.7", 2000), ("0.9", 2), ("1.0", 2)]
)
def test_timeouts_are_seconds_unless_the_key_says_otherwise(start_editor, version, sent):
    editor = start_editor(version)
    game = scenewright.connect(editor.project)
    game.run("eval", code="return 1;", timeout=2)
    game.run("eval", code="return 1;", timeout_ms=2000)
    assert [entry["params"]["timeout"] for entry in editor.journal("script eval")] == [sent, sent]


def test_failures_inside_a_successful_reply_are_failures(any_editor, any_game):
    any_editor.on_eval("Boom", exception="NullReferenceException")
    any_game.run("asset create", path="Assets/M.mat", type="UnityEngine.Material")
    for command, params, told in [
        ("script eval", {"code": "Boom();"}, "NullReferenceException"),
        ("editor invoke_menu", {"path": "No/Such Item"}, "No/Such Item"),
        ("editor.playmode pause", {}, "(?i)play mode"),
        (
            "material set_properties",
            {"material": "Assets/M.mat", "properties": {"_Metallic": 1, "_No": 1}},
            "_No",
        ),
        ("test run", {"mode": "editor"}, "(?i)no tests"),
    ]:
        with pytest.raises(Failed, match=told):
            any_game.run(command, params)


def test_a_script_may_return_its_own_success_key(any_editor, any_game):
    any_editor.on_eval("Report", {"success": False, "result": 1})
    assert any_game.run("script eval", code="return Report();") == {"success": False, "result": 1}


def test_wide_ids_are_exact(start_editor):
    editor = start_editor(wide_ids=True)
    game = scenewright.connect(editor.project)
    made = game.run("gameobject create", name="A")
    game.run("gameobject rename", target=str(made["instanceId"]), name="B")
    assert made["instanceId"] == str(editor.objects()["/B"]["id"])


def test_a_users_command_arrives_with_a_reload(editor, game):
    game.query("editor status")
    editor.add_command("spawn_wave", "size:int!", at_once=False)
    editor.reload()
    assert game.run("spawn_wave", size="3") == {"bound": {"size": 3}}
    assert len(editor.requests("/api/commands")) == 2


def test_a_warm_read_is_one_request_and_a_write_at_most_two(editor, game):
    editor.add_objects(["Cube"])
    game.query("editor status")
    before = len(editor.requests())
    game.query("gameobject find", name="Cube")
    assert len(editor.requests()) == before + 1
    game.run("gameobject set_transform", target="Cube", position=[1, 0, 0])
    assert len(editor.requests()) == before + 3


def test_a_proxy_and_an_odd_path_make_no_difference(start_editor, tmp_path, monkeypatch):
    editor = start_editor(project=tmp_path / "My ゲーム")
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, "http://proxy.invalid")
    assert (
        scenewright.connect(editor.project).run("gameobject create", name="立方体")["hierarchyPath"]
        == "/立方体"
    )


def test_what_the_first_versions_refuse_or_hide_works(start_editor):
    editor = start_editor("0.4")
    game = scenewright.connect(editor.project)
    assert game.query("test status")["status"] == "no_tests"
    game.run("runtime set_time_scale", scale=2)
    assert editor.journal("runtime set_time_scale")[0]["params"] == {"scale": 2}
    game.run("asset write_text", path="Data/empty.txt", contents="")
    assert (editor.project / "Assets/Data/empty.txt").read_bytes() == b""
    active = game.run("scene set_active", path="Scenes/Main")
    assert active["assetPath"] == "Assets/Scenes/Main.unity"


def test_no_message_blames_a_version_that_the_editor_has(start_editor):
    game = scenewright.connect(start_editor(hidden_commands=["job batch"]).project)
    create = {"tool": "gameobject create", "params": {}}
    for attempt in (lambda: game.run("job batch"), lambda: game.batch([create], atomic=True)):
        with pytest.raises(Refused) as refusal:
            attempt()
        assert "0.6" not in str(refusal.value)
