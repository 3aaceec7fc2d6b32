import pytest

import scenewright
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from tests.files.analysis.projects import (
    MATERIAL,
    PREFAB,
    SCENE,
    SCRIPT,
    TEXTURE,
    Game,
    behaviour,
    document,
    guid,
    instance,
    local,
    node,
    ref,
    stub,
    unity,
)
from tests.files.analysis.sheets import SHEET


def places(uses):
    return [(each["file"], each["object"], each["component"], each["field"]) for each in uses]


def test_an_asset_is_traced_to_object_and_field(small):
    small.append(SCENE, instance(300, PREFAB, (12, "skin", ref(MATERIAL, 2100000, 2))))
    result = small.json("references", MATERIAL)
    assert places(result["usedBy"]) == [
        (SCENE, "/Base/Wall", "MeshRenderer", "m_Materials.Array.data[0]"),
        (SCENE, "/Enemy", "Turret", "skin"),
        (PREFAB, "/Enemy/Gun", "MeshRenderer", "m_Materials.Array.data[0]"),
    ]
    assert result["usedBy"][0]["line"] == small.line(SCENE, guid(MATERIAL))
    assert [(each["field"], each["target"]) for each in result["uses"]] == [("_MainTex", TEXTURE)]


def test_a_prefab_is_used_once_by_each_instance(small):
    assert places(small.json("references", PREFAB)["usedBy"]) == [
        (SCENE, "/Boss", None, "m_SourcePrefab")
    ]


def test_a_scene_object_has_users_and_uses_but_its_family_is_neither(small):
    result = small.json("references", "/Base/Wall")
    assert places(result["usedBy"]) == [(SCENE, "/Base/Tower", "Turret", "aim")]
    assert [each["target"] for each in result["uses"]] == [MATERIAL]


def test_a_part_of_an_instance_is_used_from_the_scene_and_from_its_prefab(small):
    small.append(SCENE, stub(4, 201, "Transform", 200, ref(PREFAB, 21)))
    small.edit(SCENE, f"aim: {local(121)}", f"aim: {local(201)}")
    used_by = small.json("references", "/Boss/Gun")["usedBy"]
    assert places(used_by) == [
        (SCENE, "/Base/Tower", "Turret", "aim"),
        (PREFAB, "/Boss", "Turret", "aim"),
    ]
    assert used_by[1]["line"] == small.line(PREFAB, "aim:")


def test_guids_in_settings_importers_and_graphs_count(small):
    scenes = ("m_Scenes:", "- enabled: 1", f"  guid: {guid(SCENE)}")
    small.write(
        "ProjectSettings/EditorBuildSettings.asset",
        unity(document(1045, 1, "EditorBuildSettings", *scenes)),
    )
    small.append(f"{SCRIPT}.meta", f"MonoImporter:\n  icon: {ref(TEXTURE, 2800000)}\n")
    small.add(
        "Assets/Wet.shadergraph", '{\n"m_Texture": "{\\"guid\\":\\"' + guid(TEXTURE) + '\\"}"}'
    )
    assert [each["field"] for each in small.json("references", SCENE)["usedBy"]] == [
        "m_Scenes.Array.data[0].guid"
    ]
    used_by = small.json("references", TEXTURE)["usedBy"]
    assert [(each["file"], each["line"]) for each in used_by[1:]] == [
        (f"{SCRIPT}.meta", 4),
        ("Assets/Wet.shadergraph", 2),
    ]


def test_the_users_of_a_deleted_asset_are_found_by_its_guid(committed):
    committed.delete(SCRIPT)
    used_by = committed.json("references", guid(SCRIPT))["usedBy"]
    assert [each["problem"] for each in used_by] == [f"missing: {SCRIPT} was deleted"] * 2


def test_files_that_cannot_be_searched_are_named(small):
    small.add("Assets/Old.unity", "\0")
    small.append(PREFAB, "<<<<<<< HEAD\n")
    result = small.json("references", MATERIAL)
    assert [each.partition(":")[0] for each in result["unchecked"]] == ["Assets/Old.unity", PREFAB]
    assert [each["file"] for each in result["usedBy"]] == [SCENE, PREFAB]


def test_an_unknown_target_is_an_error(small):
    codes = [
        small.json("references", target)["error"]["code"]
        for target in ("Assets/Nothing.mat", "/Nothing")
    ]
    assert all(code.endswith("not_found") for code in codes)


def test_pages_run_through_both_lists(small):
    game = scenewright.connect(small.root)
    pages = [game.references(MATERIAL, offset=offset, limit=1) for offset in range(4)]
    assert [(len(page.used_by), len(page.uses)) for page in pages] == [
        (1, 0),
        (1, 0),
        (0, 1),
        (0, 0),
    ]
    assert "2 more; pass offset 1" in pages[0].text(1000)


def test_a_repeated_call_parses_only_what_changed(small):
    engine = Engine(Options(project=str(small.root)))
    workspace = engine.context(1).state.workspace

    def search():
        before = workspace.parsed.loads
        result = engine.perform("references", {"target": MATERIAL}).result
        return result.used_by_total, workspace.parsed.loads - before

    search()
    assert search() == (2, 0)
    small.edit(PREFAB, guid(MATERIAL), guid(TEXTURE))
    assert search() == (1, 1)


def test_the_saved_files_are_read_while_an_editor_is_open(editor):
    game = Game(editor.project)
    done = game.run("references", MATERIAL)
    assert "/Base/Wall" in done.out
    assert "saved files" in done.out


def files(game, *arguments):
    return [each["file"] for each in game.json("references", *arguments)["usedBy"]]


def listener(target, method):
    call = (f"    - m_Target: {target}", f"      m_MethodName: {method}", "      m_Mode: 1")
    return "onClick:", "  m_PersistentCalls:", "    m_Calls:", *call


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Assets/Fx.vfx", unity(document(114, 1, "MonoBehaviour", 'm_Json: \'{"guid":"GUID"}\''))),
        ("Assets/Wet.shadersubgraph", '"{\\\\\\"guid\\\\\\": \\\\\\"GUID\\\\\\"}"'),
        ("Assets/Menu.uxml", '<Image src="project://database/x?fileID=2800000&amp;guid=GUID#x"/>'),
        ("Assets/Menu.uss", ".a { background-image: url('Art/brick.png'); }"),
        ("Assets/Menu.tss", '@import url("/Assets/Art/Brick.png");'),
        ("Assets/Level.custom", "texture=%22GUID%22"),
        ("Assets/Loader.cs", 'class Loader { string path = "Assets/Art/Brick.png"; }'),
        ("Assets/Ship.fbx", "\0Kaydara\0\0C:\\art\\Brick.tga\0"),
    ],
)
def test_any_asset_can_name_another(small, path, text):
    small.add(path, text.replace("GUID", guid(TEXTURE)))
    assert sorted(files(small, TEXTURE)) == [MATERIAL, path]


def test_unitys_binary_assets_list_what_they_use(small):
    swapped = bytes(byte >> 4 | byte << 4 & 255 for byte in bytes.fromhex(guid(TEXTURE)))
    table = b"\1\0\0\0" + b"\0" + swapped + b"\3\0\0\0" + b"\0"
    header = len(table).to_bytes(4) + bytes(4) + (17).to_bytes(4) + bytes(8)
    small.add("Assets/Terrain.asset", "")
    (small.root / "Assets/Terrain.asset").write_bytes(header + table)
    assert files(small, TEXTURE) == [MATERIAL, "Assets/Terrain.asset"]


def test_a_meta_in_another_letter_case_is_the_assets(small):
    (small.root / f"{SCRIPT}.meta").rename(small.root / "Assets/Scripts/turret.cs.meta")
    assert files(small, SCRIPT) == files(small, "Turret") == [SCENE, PREFAB]


def test_a_folder_is_used_wherever_its_contents_are(small):
    result = small.json("references", "Assets/Art")
    assert [(each["file"], each["target"]) for each in result["usedBy"]] == [
        (SCENE, MATERIAL),
        (PREFAB, MATERIAL),
    ]
    uses = small.json("references", "Assets/Prefabs/")["uses"]
    assert [each["target"] for each in uses] == [SCRIPT, MATERIAL]


def test_an_asset_is_used_through_its_folder_or_can_be_loaded_by_name(small):
    small.add("Assets/Icons/Star.png", "\0")
    packed = document(687078895, 1, "SpriteAtlas", "packables:", f"- {ref('Assets/Icons', 1029)}")
    small.add("Assets/Icons.spriteatlas", unity(packed))
    assert files(small, "Assets/Icons/Star.png") == ["Assets/Icons.spriteatlas"]
    small.add("Assets/Resources/Tips.txt", "")
    shown = small.run("references", "Assets/Resources/Tips.txt").out
    assert "Resources folder" in shown
    assert "0 places" not in shown


def test_one_sprite_of_a_sheet(small):
    small.append(f"{TEXTURE}.meta", SHEET)
    small.edit(SCENE, "speed: 2", f"icon: {ref(TEXTURE, 222)}")
    assert files(small, f"{TEXTURE}:Run") == [SCENE]
    assert files(small, f"guid:{guid(TEXTURE)}:111") == []
    assert f"Turret.icon -> {TEXTURE}:Run" in small.run("references", TEXTURE).out


def test_uses_are_followed_up_to_the_scenes(small):
    small.add("Assets/Other.unity", unity(instance(5, PREFAB)))
    small.add("Assets/Empty.unity", unity(node(1, "Nothing")))
    result = small.json("references", TEXTURE, "--transitive")
    assert result["scenes"] == [SCENE, "Assets/Other.unity"]
    assert [(each["file"], each["target"]) for each in result["usedBy"]] == [
        (MATERIAL, TEXTURE),
        (SCENE, MATERIAL),
        (PREFAB, MATERIAL),
        (SCENE, PREFAB),
        ("Assets/Other.unity", PREFAB),
    ]


def test_a_class_is_used_by_its_components_its_subclasses_and_its_managed_objects(small):
    laser = "Assets/Scripts/Laser.cs"
    small.add(laser, "class Laser : Turret {}\n[Serializable] class Beam {}")
    entry = ("  - rid: 1", "    type: {class: Beam, ns: , asm: Assembly-CSharp}", "    data: ")
    fields = ("references:", "  RefIds:", *entry)
    small.add(
        "Assets/Eye.prefab",
        unity(node(1, "Eye", 3), behaviour(3, 1, *fields, script=ref(laser, 11500000))),
    )
    result = small.json("references", "Turret")
    assert [each["component"] for each in result["usedBy"]] == ["Laser", "Turret", "Turret"]
    assert [each["file"] for each in result["inCode"]] == [laser]
    assert files(small, "Beam") == ["Assets/Eye.prefab"]


def test_a_serializable_class_is_used_where_its_fields_are_saved(small):
    bag = "Assets/Scripts/Bag.cs"
    small.add(bag, "class Bag : MonoBehaviour { public Gem[] gems; } [Serializable] class Gem {}")
    saved = behaviour(3, 1, "gems:", "- weight: 1", script=ref(bag, 11500000))
    small.add("Assets/Bag.prefab", unity(node(1, "Sack", 3), saved))
    assert files(small, "Gem") == ["Assets/Bag.prefab"]
    assert files(small, f"{bag}.meta") == ["Assets/Bag.prefab"]


def test_an_object_named_like_its_class_hides_neither(small):
    small.edit(SCENE, "m_Name: Wall", "m_Name: Turret")
    result = small.json("references", "Turret")
    assert [each["field"] for each in result["usedBy"]] == ["m_Script", "m_Script", "aim"]
    assert files(small, "/Base/Turret") == [SCENE]


def test_a_method_is_used_by_the_listeners_and_events_that_call_it(small):
    other = "Assets/Scripts/Door.cs"
    small.write(SCRIPT, "class Turret : MonoBehaviour {\n public void Fire() {}\n void Rest() {} }")
    small.add(other, "class Door : MonoBehaviour { public void Fire() {} }")
    small.append(
        SCENE,
        node(130, "Button", 132, 133),
        behaviour(132, 130, *listener(local(112), "Fire"), script=ref(other, 11500000)),
        behaviour(133, 130, *listener(local(132), "Fire"), script=ref(other, 11500000)),
    )
    events = ("m_Name: Shoot", "m_Events:", "- time: 0", "  functionName: Fire")
    small.add("Assets/Shoot.anim", unity(document(74, 7400000, "AnimationClip", *events)))
    result = small.json("references", "Turret.Fire")
    assert [(each["file"], each["object"], each["id"]) for each in result["usedBy"]][1:] == [
        ("Assets/Shoot.anim", "Shoot", None)
    ]
    assert result["usedBy"][0]["id"].endswith(":132")
    assert result["inCode"] == []
    assert "used in 0 places" in small.run("references", "Turret.Rest").out
    assert "'Fire'" in small.run("references", "Turret.Fier").err


def test_a_field_is_used_wherever_it_is_saved_or_overridden(small):
    assert places(small.json("references", "Turret.speed")["usedBy"]) == [
        (SCENE, "/Base/Tower", "Turret", "speed"),
        (SCENE, "/Boss", "Turret", "speed"),
        (PREFAB, "/Enemy", "Turret", "speed"),
    ]


def test_no_use_is_not_claimed_while_a_scene_is_unread(small):
    small.add("Assets/Spare.mat", small.read(MATERIAL))
    small.add("Assets/Big.unity", "version https://git-lfs.github.com/spec/v1\n")
    done = small.run("references", "Assets/Spare.mat")
    assert done.code == 4
    assert "0 places" not in done.out
    assert "git lfs pull" in done.err
