"""A delete says what it breaks."""

import pytest

import scenewright
from scenewright.core.errors import Failed, Refused
from tests.files import oracle
from tests.files.handmade import ICON, LEVEL, put
from tests.files.test_editing import set_field, step


def test_an_asset_in_use_is_refused_with_its_users(garage, level):
    before = oracle.contents(garage / "Assets")
    with pytest.raises(
        Refused, match=r"2 places in 2 files: Assets/Level.unity:\d+: /Red"
    ) as error:
        level.run("asset delete", asset="Car.prefab", confirm=True)
    assert (error.value.code, "Assets/Taxi.prefab" in str(error.value)) == ("in_use", True)
    assert oracle.changed(garage / "Assets", before) == []
    params = {"asset": "Car.prefab", "confirm": True, "break-references": True}
    told = level.perform("run", command="asset delete", params=params).circumstances
    assert LEVEL in told.notes[0]
    assert (told.written, told.deleted) == ([], ["Assets/Car.prefab", "Assets/Car.prefab.meta"])


def test_uses_inside_a_folder_or_already_removed_do_not_count(garage, level):
    level.batch(
        [
            *(
                step("asset move", asset=f"{name}.prefab", destination=f"Cars/{name}.prefab")
                for name in ("Car", "Taxi", "Wheel")
            ),
            step("gameobject delete", target="/Red Car"),
            step("gameobject delete", target="/Yard/Taxi"),
            step("asset delete", asset="Cars", confirm=True),
        ]
    )
    assert not list(garage.rglob("*.prefab*"))
    level.check()


def test_a_scene_that_cannot_be_read_may_be_a_user(garage, level):
    put(garage, "Assets/Big.unity", "version https://git-lfs.github.com/spec/v1\n", "3" * 32)
    with pytest.raises(Refused, match=r"may be used in .* Assets/Big.unity \(it is a Git LFS"):
        level.run("asset delete", asset="Icon.png", confirm=True)


def test_a_sprite_is_no_way_to_delete_its_texture(level):
    with pytest.raises(Refused, match="not an asset of its own"):
        level.run("asset delete", asset="Assets/Icon.png:Icon", confirm=True)


def test_a_deleted_scene_leaves_the_build(level):
    level.batch([step("scene add_to_build", path=path) for path in ("Old", "Level")])
    level.run("asset delete", asset="Old.unity", confirm=True)
    assert [each["path"] for each in level.query("build get_settings")["scenes"]][1:] == [LEVEL]


@pytest.mark.parametrize(
    ("use", "said"),
    [
        (step("gameobject create", name="Box", parent="/Yard/Taxi/Seat"), "Seat has Box added"),
        (step("component add", target="/Red Car/Seat", type="Light"), "Seat has Light added"),
        (step("gameobject set_active", target="/Red Car/Seat", active=False), "overrides m_IsAct"),
        *(
            (
                step(
                    "component set_field",
                    target="/Yard/Lamp",
                    component="Engine",
                    field="spare",
                    value=seat,
                ),
                "/Yard/Lamp > Engine.spare",
            )
            for seat in ("/Yard/Taxi/Seat", "Assets/Car.prefab:/Seat", "Assets/Taxi.prefab:/Seat")
        ),
    ],
)
def test_a_part_of_a_prefab_that_other_files_use_is_refused(level, use, said):
    level.batch([use])
    with pytest.raises(Refused, match=rf"Level\.unity:\d+: .*{said}"):
        level.run("gameobject delete", target="Assets/Car.prefab:/Seat")
    level.run("gameobject delete", target="Assets/Car.prefab:/Seat", break_references=True)


def test_a_component_of_a_prefab_is_judged_by_itself(level):
    with pytest.raises(Refused, match=r"Car\.prefab:.* overrides m_Radius"):
        level.run("component remove", target="Assets/Wheel.prefab", type="SphereCollider")


def test_the_references_that_a_delete_clears_are_listed(garage, level):
    set_field(level, "/Red Car", "Engine", "spare", "/Yard/Taxi/Sign")
    cleared = level.run("gameobject delete", target="/Yard/Taxi")["clearedReferences"]
    assert cleared == ["/Yard/Lamp > Engine.follow", "/Red Car > Engine.spare"]
    for target in ("/Red Car/Seat", "Assets/Car.prefab:/Seat"):
        cleared = level.run("gameobject delete", target=target)["clearedReferences"]
        assert [each.endswith("Car > Engine.follow") for each in cleared] == [True]
    assert "clearedReferences" not in level.run("gameobject delete", target="/Oak")
    oracle.assert_links_agree(garage / LEVEL)


def test_a_reference_made_in_the_same_batch_is_cleared_too(garage, level):
    point = {"target": "/Yard/Lamp", "component": "Engine", "field": "spare", "value": "/Mark"}
    done = level.batch(
        [
            step("gameobject delete", target="/Oak"),
            step("gameobject create", name="Mark"),
            step("component set_field", **point),
            step("gameobject duplicate", target="/Yard/Lamp", name="Twin"),
            step("gameobject delete", target="/Mark"),
        ]
    )
    assert len(done.data.results[-1].result["clearedReferences"]) == 2
    oracle.assert_links_agree(garage / LEVEL)


def test_an_open_editor_is_held_to_the_saved_files(editor):
    put(editor.project, "Assets/Notes.txt", "", "3" * 32)
    put(editor.project, "Assets/Uses.json", f'{{"guid": "{"3" * 32}"}}', "4" * 32)
    game = scenewright.connect(editor.project)
    with pytest.raises(Refused, match=r"Uses\.json:1"):
        game.run("asset delete", asset="Assets/Notes.txt", confirm=True)
    game.run("asset delete", asset="Assets/Notes.txt", confirm=True, break_references=True)
    assert not (editor.project / "Assets/Notes.txt").exists()


@pytest.mark.parametrize(
    "use",
    [
        step(
            "component set_field",
            target="/Red Car",
            component="Engine",
            field="badge",
            value="Assets/Icon.png",
        ),
        step("asset write_text", path="List.json", contents=f'["{ICON}"]'),
        step("asset write_text", path="Look.uss", contents='a { background: url("Icon.png"); }'),
    ],
)
def test_a_use_that_the_same_batch_made_counts(level, use):
    with pytest.raises(Failed, match="is used in 1 place"):
        level.batch([use, step("asset delete", asset="Icon.png", confirm=True)])


def test_a_user_that_the_same_batch_moved_counts(level):
    move = step("asset move", asset="Car.prefab", destination="Van.prefab")
    with pytest.raises(Failed, match=r"Assets/Van\.prefab"):
        level.batch([move, step("asset delete", asset="Wheel.prefab", confirm=True)])


def test_a_meta_in_conflict_would_hide_the_users_of_a_folder(garage, level):
    level.run("asset move", asset="Car.prefab", destination="Assets/Old/Car.prefab")
    meta = garage / "Assets/Old/Car.prefab.meta"
    meta.write_text(f"<<<<<<< ours\nguid: {'1' * 32}\n=======\n{meta.read_text()}>>>>>>> theirs\n")
    with pytest.raises(Refused, match="merge-conflict"):
        level.run("asset delete", asset="Assets/Old", confirm=True)
