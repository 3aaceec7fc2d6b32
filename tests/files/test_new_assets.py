"""ScriptableObjects, physics materials and animator controllers, made from the files."""

import pytest

import scenewright
from scenewright.core.errors import ScenewrightError
from tests.files import oracle
from tests.files.handmade import HEAD, LEVEL, put
from tests.files.test_editing import step

SOURCES = {
    "Item": "public abstract class Item : ScriptableObject { public string title; }",
    "Weapon": "namespace Game { public class Weapon : Item { public int damage = 3; } "
    "public class Second : ScriptableObject { } }",
    "Wall": "public class Wall : TileBase { }",
    "Floor": "[CreateAssetMenu] public class Floor : TileBase { }",
}
CONTROLLER = "Assets/Hero.controller"


@pytest.fixture(autouse=True)
def _scripts_without_metas(garage):
    for name, source in SOURCES.items():
        put(garage, f"Assets/{name}.cs", f"using UnityEngine;\n{source}\n")


def test_a_scriptable_object_is_made_and_filled_in_one_batch(garage, level):
    level.batch(
        [
            step("asset create", path="Data/Sword.asset", type="Game.Weapon"),
            step("component set_field", target="$0.assetPath", field="title", value="On"),
            step("component set_field", target="$0.assetPath", field="damage", value=7),
            step("asset create", path="Data/Grass.asset", type="Floor"),
        ]
    )
    sword = oracle.documents(garage / "Assets/Data/Sword.asset")[11400000]
    assert [sword[key] for key in ("m_Name", "title", "damage")] == ["Sword", "On", "7"]
    meta = (garage / "Assets/Weapon.cs.meta").read_text(encoding="utf-8")
    assert sword["m_Script"]["guid"] in meta
    found = level.query("asset find", type="Weapon")
    assert [each["assetPath"] for each in found] == ["Assets/Data/Sword.asset"]


@pytest.mark.parametrize(
    ("type", "path", "words"),
    [
        ("Item", "A.asset", "not a ScriptableObject"),
        ("Engine", "A.asset", "not a ScriptableObject"),
        ("Second", "A.asset", "file named Second.cs"),
        ("Wall", "A.asset", "derives from TileBase"),
        ("Weapn", "A.asset", "Weapon"),
        ("Weapon", "A.mat", r"End it in \.asset"),
        ("Cubemap", "A.cubemap", "Open the Editor"),
    ],
)
def test_what_unity_could_not_load_is_refused(garage, level, type, path, words):
    before = oracle.contents(garage)
    with pytest.raises(ScenewrightError, match=words):
        level.run("asset create", path=path, type=type)
    assert oracle.changed(garage, before) == []


@pytest.mark.parametrize(
    ("version", "kind", "field"),
    [
        ("2021.3.5f1", "PhysicMaterial", "bounciness"),
        ("6000.0.40f1", "PhysicsMaterial", "m_Bounciness"),
    ],
)
def test_a_physics_material_has_the_form_of_its_version(garage, version, kind, field):
    put(garage, "ProjectSettings/ProjectVersion.txt", f"m_EditorVersion: {version}\n")
    project = scenewright.connect(garage, offline=True, scene=LEVEL)
    made = project.run("asset create", path="Rubber.physicsMaterial", type="PhysicsMaterial")
    path = made["assetPath"]
    project.run("component set_field", target=path, field=field, value=0.9)
    wheel = {"target": "/Red Car/Front", "component": "SphereCollider"}
    project.run("component set_field", **wheel, field="m_Material", value=path)
    saved = oracle.documents(garage / "Assets/Rubber.physicMaterial")[13400000]
    assert (saved["kind"], saved[field]) == (kind, "0.9")
    assert project.run("asset create", path="Ice.physicsMaterial2D", type="PhysicsMaterial2D")
    assert oracle.documents(garage / "Assets/Ice.physicsMaterial2D")[6200000]["friction"] == "0.4"


def animator(action, **params):
    return step(f"animation.animator {action}", controller=CONTROLLER, **params)


def test_states_take_clips_and_transitions_start_anywhere(garage, level):
    clip = "--- !u!74 &7400000\nAnimationClip:\n  m_Name: Jump\n"
    put(garage, "Assets/Jump.anim", HEAD + clip, "3" * 32)
    jump = [{"parameter": "Jump", "mode": "If"}]
    level.batch(
        [
            step("animation.animator create_controller", path=CONTROLLER),
            animator("add_parameter", name="Jump", type="Trigger"),
            animator("add_state", name="Idle"),
            animator("add_state", name="Air", motion="Assets/Jump.anim", is_default=True),
            animator("add_transition", from_state="AnyState", to_state="Air", conditions=jump),
            animator("add_transition", from_state="Entry", to_state="Idle"),
        ]
    )
    oracle.assert_links_agree(garage / CONTROLLER)
    found = oracle.documents(garage / CONTROLLER)
    machine = oracle.named(garage / CONTROLLER, "Base Layer")
    air = found[int(machine["m_DefaultState"]["fileID"])]
    assert air["m_Motion"] == {"fileID": "7400000", "guid": "3" * 32, "type": "2"}
    (any_state,) = oracle.local_ids(machine["m_AnyStateTransitions"])
    (entry,) = oracle.local_ids(machine["m_EntryTransitions"])
    assert found[any_state]["m_Conditions"][0]["m_ConditionEvent"] == "Jump"
    assert found[entry]["kind"] == "AnimatorTransition"

    before = oracle.contents(garage)
    link = {"from_state": "Idle", "to_state": "Air"}
    for bad, words in [
        (animator("add_state", name="Icon", motion="Assets/Icon.png"), "AnimationClip"),
        (animator("add_state", name="Idle"), "already"),
        (animator("add_state", name="Up", layer=3), "no layer"),
        (animator("add_parameter", name="Lives", type="Int", default_value=0.5), "cannot be"),
        (animator("add_transition", from_state="Entry", to_state="Exit"), "cannot lead"),
        (animator("add_transition", **link, conditions=[jump[0] | {"mode": "Less"}]), "Use If"),
        (animator("add_transition", **link, conditions=[jump[0] | {"parameter": "Jmp"}]), "Jump"),
    ]:
        with pytest.raises(ScenewrightError, match=words):
            level.batch([bad])
    assert oracle.changed(garage, before) == []
