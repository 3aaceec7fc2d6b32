"""Seeded random edits and random damage, judged by an independent parser."""

import random

import pytest

import scenewright
from scenewright.core.errors import ScenewrightError
from scenewright.unity_yaml.document import UnityFile, Unreadable
from scenewright.unity_yaml.parser import ParseError, Parser
from scenewright.unity_yaml.regular_lines import read_values
from tests.files import oracle
from tests.files.handmade import LEVEL
from tests.files.test_editing import step
from tests.files.test_reading import value

SIGNS = "ab 01:#-'\"\\{}[],&*!|>%@`\n\t日é."


def random_name(rng):
    return "x" + "".join(rng.choices(SIGNS, k=rng.randint(0, 8)))


def reversible_edit(rng, project, prefab):
    """Make one edit. Returns the step that undoes it."""
    tree = project.hierarchy()
    is_prefab = tree.scene.endswith(".prefab")
    node = rng.choice(list(tree))
    match rng.choice(["name", "active", "scale", "create", "add", "instantiate", "duplicate"]):
        case "name" if not (is_prefab and node in tree.roots):
            project.run("gameobject rename", target=node.id, name=random_name(rng))
            return step("gameobject rename", target=node.id, name=node.name)
        case "scale" if not node.unexpanded:
            old = value(project, node.id, "Transform", "m_LocalScale")
            project.run(
                "gameobject set_transform",
                target=node.id,
                scale=[rng.uniform(-9, 9) for _ in range(3)],
            )
            return step("gameobject set_transform", target=node.id, scale=old)
        case "create":
            made = project.run(
                "gameobject create", primitive="capsule", parent=rng.choice([node.id, None])
            )
            return step("gameobject delete", target=made["instanceId"])
        case "add":
            made = project.run("component add", target=node.id, type="AudioSource")
            return step("component remove", target=made["instanceId"])
        case "duplicate" if not is_prefab and node in tree.roots:
            made = project.run("gameobject duplicate", target=node.id, name=random_name(rng))
            return step("gameobject delete", target=made["instanceId"])
        case "instantiate":
            made = project.run("prefab instantiate", prefab=prefab)
            project.run(
                "gameobject set_parent", target=made, parent=node.id, world_position_stays=False
            )
            return step("gameobject delete", target=made["instanceId"])
    project.run("gameobject set_active", target=node.id, active=not node.active)
    return step("gameobject set_active", target=node.id, active=node.active)


def assert_edits_are_local_and_reversible(root, scene, prefab, rounds, seed=1):
    rng, project, file = (
        random.Random(seed),
        scenewright.connect(root, offline=True, scene=scene),
        root / scene,
    )
    original = file.read_bytes()
    before = oracle.texts(original)
    for _ in range(rounds):
        inverse = reversible_edit(rng, project, prefab)
        after = oracle.texts(file.read_bytes())
        assert after != before
        assert sum(after.get(id) != text for id, text in before.items()) <= 1, inverse
        oracle.assert_links_agree(file)
        project.run(inverse["tool"], inverse["params"])
        assert file.read_bytes() == original, inverse


@pytest.mark.parametrize(
    "scene", [LEVEL, "Assets/Old.unity", "Assets/Car.prefab", "Assets/Taxi.prefab"]
)
def test_an_edit_changes_only_its_target_and_its_inverse_restores_the_bytes(garage, scene):
    assert_edits_are_local_and_reversible(garage, scene, "Assets/Wheel.prefab", rounds=15)


def random_step(rng, ids):
    target, other = rng.choice(ids), rng.choice(ids)
    return rng.choice(
        [
            step("gameobject create", name=random_name(rng), parent=rng.choice([target, None])),
            step("prefab instantiate", prefab="Assets/Wheel.prefab"),
            step("gameobject delete", target=target),
            step("gameobject duplicate", target=target, name=random_name(rng)),
            step(
                "gameobject set_parent",
                target=target,
                parent=rng.choice([other, None]),
                world_position_stays=False,
            ),
            step("gameobject set_parent", target=target, parent=other),
            step("script attach", target=target, type="Engine"),
            step("component remove", target=target, type="Engine"),
            step(
                "component set_field",
                target=target,
                component="Engine",
                field="follow",
                value=other,
            ),
        ]
    )


@pytest.mark.parametrize("scene", [LEVEL, "Assets/Old.unity", "Assets/Taxi.prefab"])
def test_random_batches_save_the_tree_that_they_saw_with_links_that_agree(garage, scene):
    rng, project = random.Random(2), scenewright.connect(garage, offline=True, scene=scene)
    for _ in range(8):
        ids = [node.id for node in project.hierarchy()] or ["/None"]
        steps = [*(random_step(rng, ids) for _ in range(12)), step("gameobject find")]
        try:
            result = project.batch(steps)
        except ScenewrightError as error:
            result = error.result
        assert result.data.results[-1].result == project.query("gameobject find")
        oracle.assert_links_agree(garage / scene)


def damage(rng, data):
    for _ in range(rng.randint(1, 3)):
        at, size = rng.randrange(len(data) or 1), rng.choice([0, 1, 1, 4, 40])
        junk = rng.choice(
            [
                *(sign.encode() for sign in SIGNS),
                b"",
                b"\r",
                b"\xff",
                b"\n  ",
                b"\n---",
                b"{" * 300,
                b"9" * 30,
            ]
        )
        data = data[:at] + junk + data[at + size :] if rng.random() < 0.95 else data[:at]
    return data


def test_the_parser_names_file_and_line_for_any_damage(garage):
    rng, refused = random.Random(3), []
    source = (garage / LEVEL).read_bytes()
    for _ in range(600):
        data = damage(rng, source)
        try:
            file = UnityFile.parse(LEVEL, data)
            file.require_sound()
            assert file.render() == data
        except Unreadable as error:
            refused.append(
                error.message.startswith(f"{LEVEL}:{error.line}: ")
                and error.line <= data.count(b"\n") + 1
            )
    assert len(refused) > 100
    assert all(refused)


def outcome(read, text):
    try:
        return repr(read(text))
    except ParseError as error:
        return str(error), error.offset


def reshuffled(rng, text):
    """Some lines are moved sideways, repeated, dropped or given another ending."""
    lines = text.split("\n")
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(lines))
        line = lines[at]
        key = line.partition(":")[0]
        ending = rng.choice([":", ": ''", ": []", ": {}", ": a,", ": 'a,", ": {x: 1,", ""])
        moved = [f"  {line}", line[2:], line.replace("  ", "- ", 1), line.replace("- ", "  ")]
        lines[at : at + 1] = rng.choices([*moved, line, key + ending], k=rng.randint(0, 2))
    return "\n".join(lines or [""])


def test_regular_lines_are_read_as_the_parser_reads_them(garage):
    rng = random.Random(5)
    file = UnityFile.parse(LEVEL, (garage / LEVEL).read_bytes())
    bodies = [document.text.partition("\n")[2] for document in file.documents.values()]
    for _ in range(4000):
        text = rng.choice(bodies).replace(", type", rng.choice([", type", ",\n      type"]))
        if rng.random() < 0.7:
            text = reshuffled(rng, text)
        else:
            text = damage(rng, text.encode()).decode(errors="replace")
        text = text.replace("\n", rng.choice(["\n", "\r\n"]))
        assert outcome(read_values, text) == outcome(lambda text: Parser(text).parse(), text), text


def test_commands_on_damaged_files_raise_only_our_errors(garage, level):
    rng, outcomes = random.Random(4), set()
    sources = {
        path: (garage / path).read_bytes()
        for path in (LEVEL, "Assets/Car.prefab", "Assets/Taxi.prefab")
    }
    steps = [
        step("scene get_hierarchy"),
        step("component get_fields", target="/Yard/Taxi", component="Engine"),
        step("gameobject set_parent", target="/Yard/Lamp", parent="/Red Car/Seat"),
        step("component add", target="/Yard", type="Light"),
        step(
            "component set_field",
            target="/Yard/Taxi",
            component="Engine",
            field="stops.Array.size",
            value=2,
        ),
        step("gameobject delete", target="/Yard/Taxi"),
    ]
    for _ in range(60):
        victim = rng.choice(list(sources))
        for path, data in sources.items():
            (garage / path).write_bytes(damage(rng, data) if path == victim else data)
        try:
            outcomes.add(level.batch(steps).success)
        except ScenewrightError:
            outcomes.add(False)
    assert outcomes == {True, False}
