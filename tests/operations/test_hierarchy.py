import re

import pytest

import scenewright
from scenewright import Refused
from tests.cli_runner import cli

LEVEL = {
    "name": "Level",
    "children": [{"name": "Cube", "primitive": "cube", "active": False, "children": ["Tip"]}],
}


def test_the_json_has_the_documented_shape(any_editor):
    (level,) = any_editor.add_objects([LEVEL])
    tree = cli("hierarchy", "--project", any_editor.project, "--json").json
    assert (tree["scene"], tree["total"]) == ("Assets/Scenes/Main.unity", 3)
    (root,) = tree["roots"]
    assert root | {"children": []} == {
        "name": "Level",
        "path": "/Level",
        "id": str(level),
        "active": True,
        "components": ["Transform"],
        "children": [],
    }
    assert root["children"][0]["active"] is False


def test_root_depth_and_name_narrow_it(editor, game):
    editor.add_objects([LEVEL, "Twin", "Twin"])
    assert [node.path for node in game.hierarchy("Cube")] == ["/Level/Cube", "/Level/Cube/Tip"]
    assert [node.hidden for node in game.hierarchy(depth=1)] == [2, None, None]
    assert [node.path for node in game.hierarchy(name="ti")] == ["/Level/Cube/Tip"]
    with pytest.raises(Refused, match="matches 2 objects"):
        game.hierarchy("Twin")


def test_a_node_is_a_target(editor, game):
    editor.add_objects([LEVEL])
    game.run("gameobject rename", target=game.hierarchy(name="Tip").roots[0], name="Top")
    assert "/Level/Cube/Top" in editor.objects()


def test_a_large_scene_is_folded_to_fit(editor, game):
    editor.add_objects(
        [{"name": "Forest", "children": [f"Tree ({index})" for index in range(3000)]}, "Player"]
    )
    text = game.hierarchy().text(9000)
    assert "×3,000, up to Tree (2999)" in text
    assert "Player" in text
    assert len(text) < 500


def test_pages_cover_every_line_and_fetch_the_tree_once(editor):
    names = ["".join(chr(97 + int(digit)) for digit in str(number)) for number in range(600)]
    editor.add_objects(names)
    game = scenewright.connect(editor.project)
    seen, offset = [], 0
    while offset is not None:
        text = game.hierarchy(offset=offset).text(2000)
        assert len(text) <= 2000
        seen += re.findall(r"^(\w+) #", text, re.MULTILINE)
        offset = next(map(int, re.findall(r"offset=(\d+)", text)), None)
    assert seen == names
    assert len(editor.journal("scene get_hierarchy")) == 1
