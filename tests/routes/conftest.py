import pytest

import scenewright
from scenewright.files.sample import write_project
from tests.routes.routes import Stage, step

SCENE = "Assets/Routes.unity"
OBJECTS = [
    ("Level", None, 0),
    ("Ball", "/Level", 1),
    ("Twin", None, 2),
    ("Twin", None, 3),
    ("Door", None, 4),
    ("Door", "/Level", 5),
    ("Wing", None, 6),
    ("Hall", "/Wing", 7),
    ("Lamp", "/Wing/Hall", 8),
    ("Lamp", "/Level", 9),
]
"""Each one's name, parent and local x."""


def _furnished(stage):
    steps = [
        step("gameobject create_many", name=name, parent=parent, positions=[[x, 0, 0]])
        for name, parent, x in OBJECTS
    ]
    stage.connect().batch([*steps, step("scene save")])
    return stage


@pytest.fixture
def on_files(tmp_path):
    root = tmp_path / "Files"
    write_project(root)
    scenewright.connect(root, offline=True).run("scene create", path=SCENE)
    return _furnished(Stage(root, offline=True, scene=SCENE))


@pytest.fixture
def in_editor(editor):
    scenewright.connect(editor.project).run("scene create", path=SCENE)
    return _furnished(Stage(editor.project, editor))


@pytest.fixture(params=["on_files", "in_editor"])
def stage(request):
    return request.getfixturevalue(request.param)
