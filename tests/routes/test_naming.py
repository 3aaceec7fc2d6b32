"""A name picks the same object, or is refused alike, by every route on both backends."""

import pytest

import scenewright
from tests.cli_runner import cli
from tests.routes.routes import Fate, by_every_route, codes, fate_of, step

POSITION = {"component": "Transform", "field": "m_LocalPosition"}
FOUND = {
    "Ball": ("/Level/Ball", 1),
    "/Door": ("/Door", 4),
    "Level/Door": ("/Level/Door", 5),
    "Hall/Lamp": ("/Wing/Hall/Lamp", 8),
    "C:/Program Files/Git/Level/Lamp": ("/Level/Lamp", 9),
}
REFUSED = {
    "/Twin": "ambiguous_object",
    "Door": "ambiguous_object",
    "Lamp": "ambiguous_object",
    "/Ball": "not_found",
    "all/Lamp": "not_found",
}


def by_operations(stage, name):
    """The path that each operation and each of MCP for Unity's tools takes the name for."""
    game = stage.connect()

    def rival(tool, **params):
        return game.batch([step(tool, **params)]).data.results[0].result

    def modify():
        return rival("manage_gameobject", action="modify", target=name, set_active=True)

    def move():
        place = {"reference_object": "/Wing", "offset": [0, 0, 0]}
        return rival("manage_gameobject", action="move_relative", target=name, **place)

    ways = (
        lambda: game.inspect(name).path,
        lambda: game.inspect(name, "Transform").path,
        lambda: game.hierarchy(name).roots[0].path,
        lambda: modify()["hierarchyPath"],
        lambda: move()["hierarchyPath"],
    )
    return set(map(fate_of, ways))


def test_a_name_or_a_path_picks_one_object(stage):
    for name, (path, x) in FOUND.items():
        reads = by_every_route(stage, "component get_fields", {"target": name, **POSITION})
        assert {route: fate.value["value"]["x"] for route, fate in reads.items()} == dict.fromkeys(
            reads, x
        )
        writes = by_every_route(stage, "gameobject set_active", {"target": name, "active": True})
        assert {fate.value["hierarchyPath"] for fate in writes.values()} == {path}
        scenewright.expect(stage.connect(), name).to_have_count(1)
        assert by_operations(stage, name) == {Fate(None, path)}


def test_several_matches_or_none_fail_for_reads_as_for_writes(stage):
    for name, code in REFUSED.items():
        assert codes(stage, "component get_fields", {"target": name, **POSITION}) == {code}, name
        assert codes(stage, "gameobject delete", {"target": name}) == {code}, name
        assert by_operations(stage, name) == {Fate(code)}, name
    assert stage.connect().hierarchy().total == 10


def test_a_parent_is_named_like_a_target(stage):
    game = stage.connect()
    child = game.run("gameobject create", name="Knob", parent="Level/Door")
    assert child["hierarchyPath"] == "/Level/Door/Knob"
    rival = step("manage_gameobject", action="create", name="Knob", parent="Door")
    assert fate_of(lambda: game.batch([rival])).code == "ambiguous_object"


def test_a_playtest_names_objects_alike(in_editor):
    def expect(name, x):
        wanted = {"target": name, **POSITION, "equals": [x, 0, 0], "timeout": 0.1}
        return fate_of(lambda: in_editor.connect().playtest([{"expect": wanted}]).passed)

    assert [expect(name, x) for name, (_, x) in FOUND.items()] == [Fate(None, True)] * len(FOUND)
    assert {name: expect(name, 0).code for name in REFUSED} == REFUSED


@pytest.mark.parametrize(
    "folder",
    [
        "C:/Users/Ada/AppData/Local/Programs/Git",
        "D:/msys64",
        "C:/Users/Ada/scoop/apps/git/2.47.0",
        "E:/Tools/Shell",
    ],
)
def test_git_bash_may_be_installed_anywhere(on_files, folder):
    env = {"EXEPATH": "E:\\Tools\\Shell\\bin"}
    done = cli("inspect", f"{folder}/Door", "--json", *on_files.words(), env=env)
    assert done.json["path"] == "/Door"
