import pytest

import scenewright
from tests.files.analysis.projects import (
    MATERIAL,
    NULL,
    PREFAB,
    SCENE,
    SCRIPT,
    TEXTURE,
    UNKNOWN,
    behaviour,
    guid,
    instance,
    local,
    node,
    ref,
    renderer,
    unity,
)


def rows(game, *arguments):
    done = game.run("diff", *arguments)
    assert done.code == 0
    assert "saved files" in done.out
    return [line.strip() for line in done.out.splitlines()[1:-2]]


def test_no_changes(committed):
    assert committed.run("diff").out.startswith("No changes since HEAD")


def test_a_value_is_told_with_its_object_field_and_line(committed):
    committed.edit(SCENE, "speed: 2", "speed: 2.5")
    (change,) = committed.json("diff")["changes"]
    told = [
        change[key]
        for key in ("kind", "file", "line", "object", "component", "field", "from", "to")
    ]
    assert told == [
        "changed",
        SCENE,
        committed.line(SCENE, "speed"),
        "/Base/Tower",
        "Turret",
        "speed",
        "2",
        "2.5",
    ]


def test_renaming_a_parent_is_one_change(committed):
    committed.edit(SCENE, "m_Name: Base", "m_Name: Fort")
    assert rows(committed) == [SCENE, "renamed /Fort from Base"]


def test_reparenting_is_one_change(committed):
    committed.edit(SCENE, "  - {fileID: 111}\n", "")
    committed.edit(SCENE, f"m_Father: {local(101)}", f"m_Father: {NULL}")
    assert rows(committed) == [SCENE, "moved /Tower from /Base/Tower"]


def test_reordering_names_only_what_moved(small):
    def write(*order):
        children = (node(id - 1, f"N{id}", parent=2) for id in sorted(order))
        small.write(SCENE, unity(node(1, "List", children=order), *children))

    write(11, 21, 31, 41)
    small.commit()
    write(41, 11, 21, 31)
    assert rows(small) == [SCENE, "reordered /List/N41 from index 3 to index 0"]


def test_objects_and_components_come_and_go(committed):
    committed.edit(SCENE, "  - component: {fileID: 122}\n", "")
    committed.edit(SCENE, renderer(122, 120, ref(MATERIAL, 2100000, 2)), "")
    committed.edit(SCENE, instance(200, PREFAB, (10, "m_Name", "Boss"), (12, "speed", 9)), "")
    committed.append(SCENE, node(300, "New", 302), behaviour(302, 300, "speed: 4"))
    committed.append(SCENE, instance(400, PREFAB, (11, "m_LocalPosition.x", 3), (12, "speed", 5)))
    assert rows(committed) == [
        SCENE,
        f"removed /Boss (instance of {PREFAB})",
        "removed /Base/Wall > MeshRenderer",
        "added /New (Turret; speed 4)",
        f"added /Enemy (instance of {PREFAB}; m_LocalPosition (3, 0, 0))",
        "/Enemy > Turret.speed: 1 -> 5 (override)",
    ]


def test_overrides_are_told_by_object_and_field(committed):
    old = instance(200, PREFAB, (10, "m_Name", "Boss"), (12, "speed", 9))
    new = instance(
        200,
        PREFAB,
        (10, "m_Name", "Boss"),
        (12, "aim", NULL),
        (21, "m_LocalScale.y", 2),
        removed=[22],
    )
    committed.edit(SCENE, old, new)
    assert rows(committed) == [
        SCENE,
        "/Boss > Turret.speed: 9 -> 1 (override reverted)",
        "/Boss > Turret.aim: /Boss/Gun (Transform) -> None (override)",
        "removed /Boss/Gun > MeshRenderer (override)",
        "/Boss/Gun > Transform.m_LocalScale: (1, 1, 1) -> (1, 2, 1) (override)",
    ]


def test_overrides_of_a_model_are_told(small):
    small.add("Assets/Tree.fbx", "\0")
    small.append(
        SCENE, instance(300, "Assets/Tree.fbx", (7, "m_Name", "Oak"), (8, "m_CastShadows", 1))
    )
    small.commit()
    small.edit(SCENE, "m_CastShadows\n      value: 1", "m_CastShadows\n      value: 0")
    assert rows(small) == [SCENE, "/Oak > m_CastShadows: 1 -> 0 (override of part 8)"]


def test_a_prefab_change_is_not_repeated_for_its_instances(committed):
    committed.edit(PREFAB, "m_Name: Gun", "m_Name: Cannon")
    committed.edit(SCENE, "value: 9", "value: 8")
    assert rows(committed) == [
        SCENE,
        "/Boss > Turret.speed: 9 -> 8 (override)",
        PREFAB,
        "renamed /Enemy/Cannon from Gun",
    ]


def test_material_properties_go_by_name_and_deleted_assets_keep_theirs(committed):
    committed.edit(
        MATERIAL,
        "- _Color: {r: 1, g: 0",
        "- _Alpha: {r: 0, g: 0, b: 0, a: 0}\n    - _Color: {r: 1, g: 1",
    )
    committed.edit(MATERIAL, ref(TEXTURE, 2800000), NULL)
    committed.delete(TEXTURE)
    assert rows(committed) == [
        MATERIAL,
        f"Red > Material._MainTex: {TEXTURE} -> None",
        "Red > Material._Color: (1, 0, 0, 1) -> (1, 1, 0, 1)",
        "Red > Material._Alpha added: (0, 0, 0, 0)",
        f"removed {TEXTURE}",
    ]


def test_an_item_put_into_a_list_is_one_change(committed):
    committed.edit(SCENE, "m_Materials:\n", f"m_Materials:\n  - {NULL}\n")
    assert rows(committed) == [
        SCENE,
        "/Base/Wall > MeshRenderer.m_Materials.Array.data[0] added: None",
    ]


def test_untracked_moved_and_other_files_are_listed(committed):
    committed.add("Assets/新.prefab", unity(node(1, "Fresh")))
    committed.move(MATERIAL, "Assets/Crimson.mat")
    committed.append(SCRIPT, "\n")
    committed.edit(f"{TEXTURE}.meta", guid(TEXTURE), UNKNOWN)
    committed.write("../Other/Assets/Else.prefab", "")
    assert rows(committed) == [
        f"moved Assets/Crimson.mat from {MATERIAL}",
        "added Assets/新.prefab",
        "added /Fresh",
        f"{TEXTURE}.meta",
        f"guid: {guid(TEXTURE)} -> {UNKNOWN}",
        f"changed {SCRIPT}",
    ]
    assert rows(committed, "--path", "Assets/Scripts") == [f"changed {SCRIPT}"]
    assert committed.run("diff", "--path", "Assets/Scrpits").code == 2


def test_line_ends_and_unreadable_files_are_named_as_such(committed):
    committed.write(SCENE, committed.read(SCENE).replace("\n", "\r\n"))
    committed.write(MATERIAL, "\0")
    assert rows(committed) == [
        f"changed {MATERIAL} (not compared: {MATERIAL}:1: this is a binary file)",
        f"changed {SCENE} (no object differs)",
    ]


def test_an_earlier_ref_and_the_disk_do_not_mix_in_a_running_server(committed):
    game = scenewright.connect(committed.root)
    committed.edit(SCENE, "speed: 2", "speed: 3")
    committed.commit()
    committed.edit(SCENE, "speed: 3", "speed: 4")
    told = [
        (each.before, each.after)
        for ref in ("HEAD~1", "HEAD", "HEAD~1")
        for each in game.diff(ref).changes
    ]
    assert told == [("2", "4"), ("3", "4"), ("2", "4")]


@pytest.mark.parametrize("ignored", [False, True])
def test_a_project_that_git_does_not_have_is_refused(small, ignored):
    if ignored:
        small.write("../.gitignore", f"{small.root.name}/\n")
        small.commit()
    done = small.run("diff", "--json")
    assert (done.code, done.json["error"]["code"]) == (2, "no_repository")


def test_a_new_object_is_told_with_what_is_not_at_its_default(committed):
    project = scenewright.connect(committed.root, offline=True, scene=SCENE)
    crate = project.run("gameobject create", name="Crate")
    project.run("gameobject set_tag", target=crate, tag="Player")
    body = project.run("component add", target=crate, type="Rigidbody")
    project.run("component set_field", target=body, field="m_Mass", value=3)
    assert rows(committed) == [SCENE, "added /Crate (Rigidbody; m_TagString Player; m_Mass 3)"]
