"""Rules that a project must keep, checked in CI with no Editor and no licence.

pytest examples/test_project_rules.py --unity-project=PROJECT --unity-offline --unity-read-only
"""

from scenewright import expect


def test_nothing_is_broken(unity):
    unity.check()  # Raises with the file, line and object of each fault.


def test_the_scene_has_one_camera(unity):
    assert len(unity.query("gameobject find", type="Camera")) == 1


def test_whatever_is_drawn_can_be_hit(unity):
    drawn = [node for node in unity.hierarchy() if "MeshRenderer" in node.components]
    assert drawn
    assert [
        node.path for node in drawn if not any("Collider" in name for name in node.components)
    ] == []


def test_the_red_cube_is_red(unity):
    expect(unity, "RedCube").to_have_value(
        "MeshRenderer", "m_Materials.Array.data[0]", "Assets/Materials/Red.mat"
    )
