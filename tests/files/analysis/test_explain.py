import json

import scenewright
from tests.files.analysis.projects import (
    MATERIAL,
    NULL,
    PREFAB,
    SCENE,
    SCRIPT,
    UNKNOWN,
    behaviour,
    guid,
    instance,
    local,
    node,
    ref,
    stub,
    unity,
)

VARIANT = "Assets/Prefabs/Fast.prefab"


def explained(game, target, field):
    (component,) = game.json("inspect", target, "--field", field)["components"]
    (explanation,) = component["explained"].values()
    return explanation


def reasons(game, target, field):
    return [each["reason"] for each in explained(game, target, field).get("nulls", [])]


def test_a_value_is_traced_through_overrides_to_its_prefab(small):
    small.add(VARIANT, unity(instance(64, PREFAB, (12, "speed", 5))))
    small.append(
        SCENE, instance(300, VARIANT, (10 ^ 64, "m_Name", "Runner"), (12 ^ 64, "speed", 7))
    )
    origins = [
        (each["file"], each["line"], each["override"])
        for each in explained(small, "/Runner", "speed")["origins"]
    ]
    assert origins == [
        (SCENE, small.line(SCENE, ref(VARIANT, 12 ^ 64)), True),
        (VARIANT, small.line(VARIANT, ref(PREFAB, 12)), True),
        (PREFAB, small.line(PREFAB, "speed"), False),
    ]
    text = small.run("inspect", "/Runner").out
    assert f"Turret ({PREFAB}:{small.line(PREFAB, '--- !u!114')} through {VARIANT})" in text
    assert (
        f"speed: 7.0  <- override at {SCENE}:{origins[0][1]}, over the override at {VARIANT}"
        in text
    )


def test_one_field_is_shown_with_its_line(small):
    assert (
        f"<- value at {SCENE}:{small.line(SCENE, 'speed: 2')}"
        in small.run("inspect", "Tower", "Turret", "speed").out
    )


def test_each_reason_for_a_null_reference(committed):
    game = committed
    game.append(
        SCENE, node(300, "Idle", 302), behaviour(302, 300, f"aim: {NULL}", f"lost: {local(7)}")
    )
    game.append(SCENE, instance(400, PREFAB, (10, "m_Name", "Blind"), (12, "aim", NULL)))
    game.append(SCENE, instance(500, PREFAB, (10, "m_Name", "Short"), removed=[22]))
    game.edit(PREFAB, "speed: 1", f"skin: {local(22)}")
    game.edit(PREFAB, guid(MATERIAL), UNKNOWN)
    game.delete(MATERIAL)
    assert reasons(game, "/Idle", "aim") == ["never_assigned"]
    assert reasons(game, "/Blind", "aim") == ["overridden_to_none"]
    assert (
        reasons(game, "/Idle", "lost")
        == reasons(game, "/Base/Wall", "m_Materials[0]")
        == ["target_gone"]
    )
    assert reasons(game, "/Boss/Gun", "materials") == ["unresolved"]
    assert reasons(game, "/Boss", "aim") == []
    assert f"{MATERIAL} was deleted" in game.run("inspect", "/Base/Wall").out
    assert "skin: null (its target is gone: the prefab's /Enemy/Gun (MeshRenderer) was removed" in (
        game.run("inspect", "/Short").out
    )


def test_a_reference_into_a_nested_model_is_not_gone(small):
    small.add("Assets/Rig.fbx", "\0")
    rig = instance(3000, "Assets/Rig.fbx", (7, "m_Name", "Rig")).replace(
        f"Parent: {NULL}", f"Parent: {local(11)}"
    )
    small.append(PREFAB, rig, stub(95, 31, "Animator", 3000, ref("Assets/Rig.fbx", 8)))
    small.edit(PREFAB, f"aim: {local(21)}", f"aim: {local(31)}")
    assert reasons(small, "/Boss", "aim") == []
    assert "aim: /Boss/Rig" in small.run("inspect", "/Boss").out


def test_listeners_are_spelt_out(small):
    def call(target, method, mode, argument, state=2):
        head = (
            f"    - m_Target: {target}",
            f"      m_MethodName: {method}",
            f"      m_Mode: {mode}",
        )
        return (*head, "      m_Arguments:", f"        {argument}", f"      m_CallState: {state}")

    calls = call(local(120), "SetActive", 6, "m_BoolArgument: 1") + call(
        local(112), "Say", 5, "m_StringArgument: hi", 0
    )
    calls += call(local(7), "Paint", 2, f"m_ObjectArgument: {ref(MATERIAL, 2100000, 2)}")
    small.append(
        SCENE,
        node(300, "Button", 302),
        behaviour(302, 300, "onClick:", "  m_PersistentCalls:", "    m_Calls:", *calls),
    )
    assert [
        line for line in small.run("inspect", "/Button").out.splitlines() if "onClick" in line
    ] == [
        "  onClick: UnityEvent",
        "    onClick calls /Base/Wall: SetActive(true)",
        '    onClick calls /Base/Tower (Turret): Say("hi") [off]',
        "    onClick calls None (its target is gone: this file has no object 7): "
        f"Paint({MATERIAL})",
    ]


def test_a_missing_script_is_named_and_its_values_still_shown(committed):
    committed.append(
        SCENE, node(300, "Two", 302, 303), behaviour(302, 300, "a: 1"), behaviour(303, 300, "b: 2")
    )
    committed.delete(SCRIPT)
    scripts = committed.json("inspect", "/Two")["components"][1:]
    assert [(each["error"], each["fields"]) for each in scripts] == [
        (f"missing script: {SCRIPT} was deleted", fields) for fields in ({"a": 1}, {"b": 2})
    ]


def test_assets_and_objects_in_prefabs(small):
    game = scenewright.connect(small.root)
    assert [each.type for each in game.inspect(PREFAB).components] == ["Transform", "Turret"]
    assert [each.type for each in game.inspect(f"{PREFAB}:/Gun").components] == [
        "Transform",
        "MeshRenderer",
    ]
    assert game.inspect(MATERIAL).components[0].source == f"{MATERIAL}:3"


def test_a_batch_explains_its_own_unsaved_edit(small):
    steps = [
        {
            "tool": "component set_field",
            "params": {"target": "/Boss", "component": "Turret", "field": "aim", "value": None},
        },
        {"tool": "inspect", "params": {"target": "/Boss", "field": "aim"}},
    ]
    small.write("steps.json", json.dumps(steps))
    assert (
        "overridden_to_none"
        in small.run("batch", "run", str(small.root / "steps.json"), "--offline", "--json").out
    )
