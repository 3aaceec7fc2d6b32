"""`inspect` of settings, importers, sub-assets and Animators, and what every list says it cut."""

import pytest

import scenewright
from tests.files.analysis.projects import (
    NULL,
    PREFAB,
    SCENE,
    TEXTURE,
    Game,
    document,
    local,
    node,
    ref,
    unity,
)
from tests.files.analysis.sheets import SHEET

CONTROLLER, CLIP = "Assets/Hero.controller", "Assets/Run.anim"


def transition(id, to, *conditions, exit_time=0):
    listed = [
        line
        for mode, name, threshold in conditions
        for line in (
            f"- m_ConditionMode: {mode}",
            f"  m_ConditionEvent: {name}",
            f"  m_EventTreshold: {threshold}",
        )
    ]
    ends = (f"m_DstState: {local(to)}", "m_ExitTime: .9", f"m_HasExitTime: {exit_time}")
    return document(1101, id, "AnimatorStateTransition", "m_Conditions:", *listed, *ends)


def state(id, name, motion, leaving):
    lines = (f"m_Name: {name}", "m_Speed: 1", "m_Transitions:", f"- {local(leaving)}")
    return document(1102, id, "AnimatorState", *lines, f"m_Motion: {motion}")


@pytest.fixture
def animated(small):
    small.add(CLIP, unity(document(74, 7400000, "AnimationClip", "m_Name: Run")))
    parameters = ("m_AnimatorParameters:", "- m_Name: Speed", "  m_Type: 1")
    layers = ("m_AnimatorLayers:", "- m_Name: Base", f"  m_StateMachine: {local(1)}")
    top = ("m_ChildStates:", f"- m_State: {local(2)}", f"m_DefaultState: {local(2)}")
    top += ("m_ChildStateMachines:", f"- m_StateMachine: {local(3)}")
    top += ("m_AnyStateTransitions:", f"- {local(7)}")
    inner = ("m_Name: Moving", "m_ChildStates:", f"- m_State: {local(4)}")
    small.add(
        CONTROLLER,
        unity(
            document(91, 9100000, "AnimatorController", "m_Name: Hero", *parameters, *layers),
            document(1107, 1, "AnimatorStateMachine", "m_Name: Base", *top),
            document(1107, 3, "AnimatorStateMachine", *inner),
            state(2, "Idle", NULL, 5),
            state(4, "Run", ref(CLIP, 7400000, 2), 6),
            transition(5, 4, (3, "Speed", 0.1), (2, "Hurt", 0)),
            transition(6, 0, exit_time=1),
            transition(7, 2, (1, "Reset", 0)),
        ),
    )
    return small


def test_a_controller_shows_its_states_and_transitions(animated):
    lines = [line.split(" #")[0] for line in animated.run("inspect", CONTROLLER).out.splitlines()]
    assert lines[lines.index("Layer Base, starting in Idle") - 1 :][:7] == [
        f"Parameters of {CONTROLLER}: Speed (float)",
        "Layer Base, starting in Idle",
        "  Any State -> Idle when Reset",
        "  Idle",
        "    -> Moving/Run when Speed > 0.1 and not Hurt",
        "  Moving/Run",
        "    -> Exit at exit time 0.9",
    ]


def test_an_animator_shows_the_states_of_its_controller_and_each_can_be_opened(animated):
    fields = (f"m_GameObject: {local(130)}", f"m_Controller: {ref(CONTROLLER, 9100000, 2)}")
    animated.append(SCENE, node(130, "Hero", 132), document(95, 132, "Animator", *fields))
    game = scenewright.connect(animated.root)
    run = game.inspect("/Hero", "Animator").animator.layers[0].states[1]
    assert run.motion == CLIP
    assert game.inspect(run.id, field="speed").components[0].fields == {"m_Speed": 1}
    assert len(game.inspect(CONTROLLER, "AnimatorState").components) == 2


def test_project_settings_open_by_their_path(small):
    physics = document(55, 1, "PhysicsManager", "m_Gravity: {x: 0, y: -9.81, z: 0}")
    small.write("ProjectSettings/DynamicsManager.asset", unity(physics))
    shown = small.run("inspect", "ProjectSettings/DynamicsManager.asset").out
    assert "m_Gravity: (0.0, -9.81, 0.0)" in shown
    game = scenewright.connect(small.root)
    one = game.inspect("ProjectSettings/dynamicsmanager", field="m_Gravity.y")
    assert one.components[0].fields == {"m_Gravity.y": -9.81}
    assert "DynamicsManager" in small.run("inspect", "ProjectSettings/DynamicManager").err


def test_import_settings_and_sprites(small):
    small.append(f"{TEXTURE}.meta", SHEET)
    small.append(f"{PREFAB}.meta", "PrefabImporter:\n  assetBundleName: foes\n")
    small.edit(SCENE, "speed: 2", f"icon: {ref(TEXTURE, 222)}")
    game = scenewright.connect(small.root)
    texture = game.inspect(TEXTURE)
    assert texture.components[0].type == "TextureImporter"
    assert texture.components[0].fields["maxTextureSize"] == 2048
    assert [each.name for each in texture.sub_assets] == ["Idle", "Run"]
    assert game.inspect(texture.sub_assets[0].id).components[0].fields["pivot"] == {
        "x": 0.5,
        "y": 0,
    }
    assert game.inspect(f"{PREFAB}.meta").components[0].fields == {"assetBundleName": "foes"}
    assert f"icon: {TEXTURE}:Run (Sprite)" in small.run("inspect", "/Base/Tower").out


def test_a_components_id_names_it(small):
    game = scenewright.connect(small.root)
    turret = game.inspect("/Boss").components[1]
    assert f"#{turret.id}" in small.run("inspect", "/Boss").out
    assert game.query("component get_fields", target=turret.id, field="speed")["value"] == 9


def test_an_editor_gives_component_ids_and_leaves_the_settings_to_the_files(editor, game):
    crate = game.run("gameobject create", name="Crate")
    body = game.run("component add", target=crate, type="Rigidbody")
    assert game.inspect("/Crate").components[1].id == body["instanceId"]
    Game(editor.project).append(f"{TEXTURE}.meta", SHEET)
    importer = game.inspect(TEXTURE, "TextureImporter", "maxTextureSize")
    assert importer.components[0].fields == {"maxTextureSize": 2048}
    assert "saved files" in importer.notes[0]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (".5", 0.5),
        ("-.25", -0.25),
        ("1.00000001e-007", 1.00000001e-7),
        ("3.4028235e+38", 3.4028235e38),
        ("0x3dcccccd(0.1)", 0.1),
        ("-0", 0),
        ("-1.#INF", "-Infinity"),
        ("010", "010"),
    ],
)
def test_every_spelling_of_a_number_reads_as_one(small, written, value):
    small.edit(SCENE, "speed: 2", f"undeclared: {written}")
    shown = scenewright.connect(small.root).inspect("/Base/Tower", "Turret", "undeclared")
    assert shown.components[0].fields == {"undeclared": value}


def test_a_cut_list_of_assets_says_so(small):
    assert "first 2 of 8 assets" in small.run("run", "asset", "find", "--limit", "2").out
    assert "first" not in small.run("run", "asset", "find", "--limit", "8").out
