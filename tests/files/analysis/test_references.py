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
    document,
    guid,
    instance,
    local,
    ref,
    stub,
    unity,
)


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
