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
from tests.files.analysis.sheets import SHEET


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


def test_two_commits_are_compared_whatever_is_on_disk(committed):
    committed.edit(SCENE, "speed: 2", "speed: 3")
    committed.move(MATERIAL, "Assets/Crimson.mat")
    committed.commit()
    committed.delete(PREFAB)
    committed.commit()
    committed.edit(SCENE, "speed: 3", "speed: 4")
    committed.add("Assets/Untracked.txt", "")
    on_disk = committed.read(SCENE)
    assert committed.run("diff", "HEAD~2..HEAD~1").out.splitlines()[1:-1] == [
        f"moved Assets/Crimson.mat from {MATERIAL}",
        SCENE,
        "  /Base/Tower > Turret.speed: 2 -> 3",
    ]
    assert [each["kind"] for each in committed.json("diff", "HEAD~1..")["changes"]] == ["removed"]
    assert committed.json("diff", "HEAD...HEAD~1")["total"] == 0
    assert committed.json("diff", "HEAD..nothing")["error"]["code"] == "unknown_ref"
    assert committed.read(SCENE) == on_disk


def test_a_scene_in_git_lfs_is_compared_if_the_clone_has_it(small):
    scene, id = small.read(SCENE), "ab" * 32
    small.write(SCENE, f"version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 1\n")
    small.commit()
    small.write(SCENE, scene.replace("speed: 2", "speed: 3"))
    assert "Git LFS pointer" in rows(small)[0]
    small.write(f"../.git/lfs/objects/ab/ab/{id}", scene)
    assert rows(small) == [SCENE, "/Base/Tower > Turret.speed: 2 -> 3"]


def test_stat_counts_the_changes_of_each_file(committed):
    committed.edit(SCENE, "speed: 2", "speed: 3")
    committed.append(SCENE, node(130, "Moat"))
    committed.delete(SCRIPT)
    assert rows(committed, "--stat") == [
        f"changed {SCENE}: 1 changed, 1 added",
        f"removed {SCRIPT}",
    ]


def test_repeats_are_folded_in_the_text_and_whole_in_json(small):
    for index in range(20):
        id = 1000 + 10 * index
        small.append(SCENE, node(id, f"Tree ({index})", id + 2), behaviour(id + 2, id, "speed: 7"))
        small.add(f"Assets/Art/Leaf{index}.mat", small.read(MATERIAL))
    small.commit()
    small.write(SCENE, small.read(SCENE).replace("speed: 7", "speed: 8"))
    small.append(SCENE, *(node(2000 + 2 * index, f"Rock ({index})") for index in range(12)))
    for index in range(20):
        small.edit(f"Assets/Art/Leaf{index}.mat", "g: 0", "g: 1")
    leaves = sorted(f"Assets/Art/Leaf{index}.mat" for index in range(20))
    assert rows(small) == [
        SCENE,
        "Turret.speed: 7 -> 8 [20 times: /Tree (0), /Tree (1), /Tree (2) and 17 more]",
        *(f"added /Rock ({index})" for index in range(3)),
        "and 9 more changes like these",
        f"In 20 files: {', '.join(leaves[:6])} and 14 more",
        "Material._Color: (1, 0, 0, 1) -> (1, 1, 0, 1) [20 times: Red]",
        "Repeats are folded; `unfold` lists each.",
    ]
    assert len(small.json("diff")["changes"]) == 52
    assert len(rows(small, "--unfold")) == 52 + 21
    assert "32 more; pass offset 20" in scenewright.connect(small.root).diff().text(200)


@pytest.mark.parametrize(
    ("before", "after", "is_noise"),
    [
        ("1", "0.99999994", True),
        ("{x: 0, y: 100, z: 0}", "{x: -0.000030517578, y: 100.00001, z: -0}", True),
        (".5", "0.5", True),
        ("1.5", "0x3fc00000(1.5)", True),
        ("1", "1.001", False),
        ("0.00001", "0.00002", False),
        ("16777216", "16777217", False),
        ("1.1", "1.10", False),
    ],
)
def test_float_noise_is_no_change(small, before, after, is_noise):
    small.edit(SCENE, "speed: 2", f"speed: {before}")
    small.commit()
    small.edit(SCENE, f"speed: {before}", f"speed: {after}")
    result = small.json("diff")
    assert (result["total"], result["noise"]) == ((0, 1) if is_noise else (1, 0))


def test_sprites_and_the_parts_of_a_model_are_told_apart(small):
    small.append(f"{TEXTURE}.meta", SHEET)
    small.add("Assets/Ship.fbx", "\0")
    small.edit(SCENE, "speed: 2", f"a: {ref(TEXTURE, 111)}\n  b: {ref('Assets/Ship.fbx', 7)}")
    small.commit()
    small.edit(SCENE, "fileID: 111, guid", "fileID: 222, guid")
    small.edit(SCENE, "fileID: 7, guid", "fileID: 8, guid")
    assert rows(small)[1:] == [
        f"/Base/Tower > Turret.a: {TEXTURE}:Idle -> {TEXTURE}:Run",
        "/Base/Tower > Turret.b: Assets/Ship.fbx:7 -> Assets/Ship.fbx:8",
    ]
