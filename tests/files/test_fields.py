"""Setting fields as their C# declares them: initialisers, former names, references and assets."""

import pytest

import scenewright
from scenewright.core.errors import Failed, Refused
from tests.files import handmade, oracle
from tests.files.handmade import HEAD, LEVEL, instance, node, put
from tests.files.test_editing import overrides, set_field, step
from tests.files.test_reading import value

HERO, PREFAB, PACKAGE_SCRIPT = "5" * 32, "6" * 32, "7" * 32
SOURCE = """
using System; using System.Collections.Generic; using UnityEngine;
public enum Kind : byte { A, B, C = 0x20 }
public class Plain { public int x; }
[Serializable] public class Stats {
    public int hp = 100; public float speed = 5f, luck = Dice.Roll();
    [FormerlySerializedAs("arm")] public int armour;
}
public interface IWeapon { }
[Serializable] public class Sword : IWeapon { public int damage = 3; public Transform tip; }
[Serializable] public class Twin : IWeapon { [SerializeReference] public IWeapon left; }
[Serializable] public class Fist : IWeapon { }
public class Hero : MonoBehaviour {
    public Stats stats = new Stats { hp = 7 }, saved;
    public Vector3 size = Vector3.one, home = Map.Start();
    public List<string> loot = new List<string> { "Rope" };
    public List<Stats> party;
    public Kind[] kinds;
    public Plain plain;
    [field: SerializeField] public int Level { get; private set; }
    [NonSerialized] public int cache;
    [FormerlySerializedAs("speed")] public float pace = 1;
    [SerializeReference] public IWeapon weapon;
    [SerializeReference] public List<IWeapon> spares;
    public Behaviour toggle; public Collider shape; public Texture sky; public Texture2D flat;
    public Sprite face; public Mesh mesh; public TextAsset story; public Socket socket;
}
"""
SAVED = "  speed: 7\n  gone: 1\n  saved:\n    hp: 1\n    arm: 2\n"


def script(id, owner, guid, fields=""):
    return (
        f"--- !u!114 &{id}\nMonoBehaviour:\n  m_GameObject: {{fileID: {owner}}}\n  m_Enabled: 1\n"
        f"  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}\n  m_Name: \n{fields}"
    )


@pytest.fixture
def game(garage, level):
    """/Own has the script itself, and /Copy is an instance of a prefab that has it."""
    put(garage, "Assets/Hero.cs", SOURCE, HERO)
    own = node(10, "Own", children=[21], components=[12]) + script(12, 10, HERO, SAVED)
    hand = node(20, "Hand", father=11, components=[22, 23]) + handmade.collider(22, 20)
    objects = own + hand + script(23, 20, PACKAGE_SCRIPT, "  to: {fileID: 20}\n")
    put(garage, "Assets/Hero.prefab", HEAD + objects, PREFAB)
    copy = instance(50, PREFAB, [(10, "m_Name", "Copy"), (12, "speed", 8)])
    put(garage, LEVEL, HEAD + objects + copy)
    return level


def put_value(game, target, field, new):
    game.run("component set_field", target=target, component="Hero", field=field, value=new)


def saved(garage):
    return oracle.documents(garage / LEVEL)[12]


def test_one_member_of_an_unsaved_field_leaves_the_others_their_initialisers(garage, game):
    values = {"stats.armour": 9, "size": {"y": 2}, "loot.Array.size": 2, "party": [{"hp": 1}]}
    game.run("component set_properties", target="/Own", type="Hero", properties=values)
    found = saved(garage)
    assert found["stats"] == {"hp": "7", "speed": "5", "armour": "9"}
    assert found["size"] == {"x": "1", "y": "2", "z": "1"}
    assert found["loot"] == ["Rope", "Rope"]
    assert found["party"] == [{"hp": "1", "speed": "5", "armour": "0"}]
    assert set_field(game, "/Own", "Hero", "stats.luck", 2) == 2
    for field, new in (("home.y", 1), ("home", {"y": 1})):
        with pytest.raises(Refused, match="initialiser is computed"):
            put_value(game, "/Own", field, new)
    assert set_field(game, "/Own", "Hero", "home", [1, 2, 3]) == {"x": 1, "y": 2, "z": 3}


def test_an_instance_overrides_only_what_was_given(garage, game):
    for field, new in {"loot": [], "stats": {"hp": 7}, "home.y": 2, "saved.hp": 1}.items():
        put_value(game, "/Copy", field, new)
    assert overrides(garage, 50) == {
        "m_Name": "Copy",
        "pace": "8",
        "loot.Array.size": "0",
        "stats.hp": "7",
        "home.y": "2",
    }
    assert set_field(game, "/Copy", "Hero", "home", [4, 5, 6]) == {"x": 4, "y": 5, "z": 6}


def test_a_renamed_field_is_read_and_then_saved_under_its_new_name_alone(garage, game):
    assert [value(game, each, "Hero", "pace") for each in ("/Own", "/Copy")] == [7, 8]
    for target in ("/Own", "/Copy"):
        assert set_field(game, target, "Hero", "pace", 3) == 3
    assert (saved(garage)["pace"], saved(garage)["saved"]) == ("3", {"hp": "1", "armour": "2"})
    assert b" speed" not in (garage / LEVEL).read_bytes()


@pytest.mark.parametrize(
    ("field", "new", "why"),
    [
        ("plain", {"x": 1}, r"not \[Serializable\]"),
        ("cache", 1, r"is \[NonSerialized\]"),
        ("gone", 2, "declares no gone"),
        ("weapon", {"$type": "Stats"}, "is no IWeapon. Use one of: Sword, Twin, Fist"),
        ("weapon", {"$type": "Sword", "damge": 1}, "damge"),
        ("toggle", "file:{tag}:22", "takes a Behaviour, not a SphereCollider"),
        ("shape", "file:{tag}:23", "takes a Collider"),
        ("socket", "file:{tag}:12", "takes a Socket, not a Hero"),
    ],
)
def test_what_unity_would_not_keep_is_refused(garage, game, field, new, why):
    tag, before = game.hierarchy().roots[0].id.split(":")[1], (garage / LEVEL).read_bytes()
    with pytest.raises((Refused, Failed), match=why):
        put_value(game, "/Own", field, new.format(tag=tag) if isinstance(new, str) else new)
    assert (garage / LEVEL).read_bytes() == before


def test_an_auto_property_is_set_by_its_own_name(garage, game):
    put_value(game, "/Own", "Level", 3)
    assert saved(garage)["<Level>k__BackingField"] == "3"


def test_an_array_of_a_byte_enum_has_one_byte_an_item(garage, game):
    assert set_field(game, "/Own", "Hero", "kinds", ["B", "C"]) == ["B", "C"]
    assert saved(garage)["kinds"] == "0120"


@pytest.mark.parametrize("target", ["/Own", "/Copy"])
def test_managed_references_are_made_replaced_and_emptied(garage, game, target):
    sword = set_field(game, target, "Hero", "weapon", {"$type": "Sword", "tip": "/Copy/Hand"})
    assert (sword["$type"], sword["damage"]) == ("Sword", 3)
    assert sword["tip"]["hierarchyPath"] == "/Copy/Hand"
    assert set_field(game, target, "Hero", "weapon", {"damage": 4}) == sword | {"damage": 4}
    spares = set_field(game, target, "Hero", "spares", [{"$type": "Twin", "left": "Fist"}, None])
    assert (spares[0]["left"]["$type"], spares[1]) == ("Fist", None)
    unchanged = (garage / LEVEL).read_bytes()
    put_value(game, target, "spares", spares)
    assert (garage / LEVEL).read_bytes() == unchanged
    assert set_field(game, target, "Hero", "weapon", "Fist")["$type"] == "Fist"
    assert b"Sword" not in (garage / LEVEL).read_bytes()
    assert set_field(game, target, "Hero", "spares", []) == []
    assert set_field(game, target, "Hero", "weapon", None) is None
    assert b"Fist" not in (garage / LEVEL).read_bytes()
    oracle.assert_links_agree(garage / LEVEL)


def test_a_managed_reference_is_stored_as_unity_stores_it(garage, game):
    id = set_field(game, "/Own", "Hero", "weapon", "Twin")["$id"]
    assert (
        (garage / LEVEL)
        .read_text(encoding="utf-8")
        .count(
            f"  weapon:\n    rid: {id}\n  references:\n    version: 2\n    RefIds:\n"
            "    - rid: -2\n      type: {class: , ns: , asm: }\n"
            f"    - rid: {id}\n      type: {{class: Twin, ns: , asm: Assembly-CSharp}}\n"
            "      data:\n        left:\n          rid: -2\n"
        )
    )
    put(garage, "ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2020.3.1f1\n")
    with pytest.raises(Refused, match=r"2021\.2"):
        put_value(game, "/Own", "weapon", "Fist")


def test_references_go_by_base_class_and_may_be_of_a_package_that_is_absent(garage, game):
    light = game.run("component add", target="/Own", type="Light")
    assert set_field(game, "/Own", "Hero", "toggle", light)["type"] == "Light"
    assert set_field(game, "/Own", "Hero", "shape", "/Own/Hand")["type"] == "SphereCollider"
    socket = {"target": "/Own", "component": "Hero", "field": "socket", "value": "/Own/Hand"}
    told = game.perform("run", command="component set_field", params=socket).circumstances
    assert "not checked" in told.notes[0]
    assert saved(garage)["socket"] == {"fileID": "23"}


def test_a_reference_can_go_from_an_object_to_its_own_component(garage, game):
    collider = game.query("component get_properties", target="/Own/Hand", type="Collider")
    set_field(game, "/Own/Hand", "MonoBehaviour", "to", collider["component"])
    assert oracle.documents(garage / LEVEL)[23]["to"] == {"fileID": "22"}


@pytest.mark.parametrize("path", ["/Own/Hand", "/Hand", "Hand"])
def test_a_path_is_looked_for_in_the_prefab_being_edited(garage, game, path):
    put_value(scenewright.connect(garage, offline=True), "Assets/Hero.prefab", "shape", path)
    assert oracle.documents(garage / "Assets/Hero.prefab")[12]["shape"] == {"fileID": "22"}


def test_an_id_names_its_scene_where_the_caller_has_named_none(garage, game):
    id = game.hierarchy().roots[0].id
    scenewright.connect(garage, offline=True).run("gameobject rename", target=id, name="Found")
    assert oracle.named(garage / LEVEL, "Found")
    with pytest.raises(Refused, match="the scene being edited"):
        game.using(scene="Old").run("gameobject rename", target=id, name="Lost")


def test_the_importer_decides_an_assets_id(garage, game):
    sheet = "TextureImporter:\n  spriteMode: 2\n  textureType: 8\n  spriteSheet:\n    sprites:\n"
    sheet += "    - name: Idle\n      internalID: 11\n    - name: Run\n      internalID: 22\n"
    table = (
        "ModelImporter:\n  internalIDToNameTable:\n  - first:\n      43: -5\n    second: Trunk\n"
    )
    put(garage, "Assets/Icon.png", b"\0", handmade.ICON, sheet)
    put(garage, "Assets/Sky.exr", b"\0", "8" * 32, "TextureImporter:\n  textureShape: 2\n")
    put(garage, "Assets/Tree.fbx", b"\0", handmade.TREE, table)
    values = {"sky": "Assets/Sky.exr", "face": "Assets/Icon.png:Run", "mesh": "Assets/Tree.fbx"}
    game.run("component set_properties", target="/Own", type="Hero", properties=values)
    assert [saved(garage)[field]["fileID"] for field in values] == ["8900000", "22", "-5"]
    with pytest.raises(Refused, match="not a Cubemap"):
        put_value(game, "/Own", "flat", "Assets/Sky.exr")
    with pytest.raises(Failed, match="Idle, Run"):
        put_value(game, "/Own", "face", f"guid:{handmade.ICON}:33")


def test_a_text_file_gets_its_meta_when_first_used_or_refreshed(garage, game):
    for path in ("Lore/Story.txt", "Spin.cs", "Other.json", "Photo.mp4"):
        put(garage, f"Assets/{path}", "class Spin : UnityEngine.MonoBehaviour { }")
    guid = set_field(game, "/Own", "Hero", "story", "Assets/Lore/Story.txt")["guid"]
    assert guid.encode() in (garage / "Assets/Lore/Story.txt.meta").read_bytes()
    assert game.run("component add", target="/Own", type="Spin")["type"] == "Spin"
    assert {"Lore.meta", "Spin.cs.meta"} <= {each.name for each in garage.glob("Assets/*.meta")}
    told = game.perform("run", command="asset refresh").circumstances
    assert told.written == ["Assets/Other.json.meta"]
    assert "Assets/Photo.mp4" in told.notes[0]


def test_an_editor_is_asked_to_refresh(editor):
    assert scenewright.connect(editor.project).run("asset refresh") == {"refreshed": True}


@pytest.mark.parametrize(
    "call",
    [
        step("prefab instantiate", prefab="Assets/Cars/Car.prefab"),
        step("asset copy", asset="Cars/Car.prefab", destination="Twin.prefab"),
        step("asset copy", asset="Cars", destination="Twins"),
        step(
            "component set_field",
            target="/Yard/Lamp",
            component="Engine",
            field="spare",
            value=f"guid:{handmade.CAR}",
        ),
    ],
)
def test_a_meta_in_conflict_is_neither_used_nor_copied(garage, level, call):
    level.run("asset move", asset="Car.prefab", destination="Cars/Car.prefab")
    sides = f"<<<<<<< HEAD\nguid: {handmade.CAR}\n=======\nguid: {'8' * 32}\n>>>>>>> other\n"
    put(garage, "Assets/Cars/Car.prefab.meta", f"fileFormatVersion: 2\n{sides}")
    with pytest.raises(Refused, match=r"Car\.prefab\.meta:2: this is a merge-conflict marker"):
        level.run(call["tool"], call["params"])


def test_fields_that_unity_keeps_in_step_follow(level):
    level.run("component add", target="/Yard", type="ParticleSystem")
    set_field(level, "/Yard", "ParticleSystem", "EmissionModule.m_Bursts.Array.size", 2)
    assert value(level, "/Yard", "ParticleSystem", "EmissionModule.m_BurstCount") == 2
    level.run("component remove", target="/Yard", type="ParticleSystem")
    assert level.hierarchy().roots[1].components == ["Transform"]


def test_a_step_sees_the_script_that_an_earlier_step_has_rewritten(garage, level):
    source = (garage / "Assets/Engine.cs").read_text().replace("int seats", "int places")
    level.batch(
        [
            step("asset write_text", path="Assets/Engine.cs", contents=source, overwrite=True),
            step("refactor rename_field", **{"class": "Engine", "from": "seats", "to": "places"}),
        ]
    )
    assert "  places: 4\n" in (garage / LEVEL).read_text()
