"""A batch works on graphs and indexes that its earlier steps left. Single calls start afresh."""

import json
import random
import re
import shutil

import pytest

import scenewright
from scenewright.project.model.view import ProjectView
from scenewright.project.store.workspace import Workspace
from tests.files.expanded import expanded
from tests.files.handmade import LEVEL
from tests.files.test_editing import step

PREFABS = [f"Assets/{name}.prefab" for name in ("Wheel", "Car", "Taxi")]
SKINS = [f"Assets/Skin{number}.mat" for number in range(3)]
# Ids are random, and they decide the order of a file's documents, and so its lines.
CHANCE = re.compile(r'[0-9a-f]{32}|"?-?\d{6,}"?|(?<=\.unity:)\d+|(?<=\.prefab:)\d+')


def graph(root, path):
    return ProjectView(Workspace(root)).scene(path)


def random_steps(rng, root, scene, name):
    """A few steps that fit the project as it is now. Some of them are refused."""
    prefab = rng.choice(PREFABS)
    file = rng.choice([scene, scene, prefab])
    paths = [f"{file}:{node.path}" for node in graph(root, file).walk()]
    target, other = rng.choice(paths), rng.choice(paths)
    instance = rng.choice([node.path for node in graph(root, scene).walk() if node.instance])
    number = rng.randrange(3)
    breaking = {"break-references": True}

    def line(field, value):
        return [
            step("component add", target=target, type="LineRenderer"),
            step(
                "component set_properties",
                target=target,
                type="LineRenderer",
                properties={field: value},
            ),
            step("component get_fields", target=target, component="LineRenderer"),
        ]

    def engine(field, value):
        return [
            step("script attach", target=target, type="Engine"),
            step(
                "component set_field", target=target, component="Engine", field=field, value=value
            ),
            step("component get_fields", target=target, component="Engine"),
        ]

    return rng.choice(
        [
            [step("gameobject create", name=name, parent=target)],
            [step("gameobject create", name=name, parent=target, dry_run=True)],
            [step("prefab instantiate", prefab=prefab, name=name, parent=target)],
            [step("gameobject rename", target=target, name=name)],
            [step("gameobject set_transform", target=target, scale=[1, 1, 1 + number])],
            [step("gameobject set_sibling_index", target=target, index=number)],
            [step("gameobject delete", target=paths[-1], **breaking)] if len(paths) > 6 else [],
            [step("component remove", target=target, type="LineRenderer", **breaking)],
            [step("prefab apply_overrides", instance=instance, **breaking)],
            [step("prefab revert_overrides", instance=instance)],
            [step("prefab list_overrides", instance=instance), step("gameobject find")],
            [step("refactor replace_asset", **{"from": rng.choice(SKINS), "to": SKINS[0]})],
            line("m_Materials", [SKINS[number]]),
            line("m_Positions", {"append": [number, 2, 3]}),
            line("m_Positions", [[number, 2, 3]] * number),
            line(f"m_Positions[{number}]", [0, 0, number]),
            engine("follow", other),
            engine("stops", {"append": {"label": name}}),
            engine("stops.Array.size", number),
            engine("ratios", {"append": number}),
        ]
    )


def outcomes(project, steps):
    try:
        result = project.batch(steps, fail_fast=False)
    except scenewright.Failed as error:
        result = error.result
    told = []
    for report in result.data.results:
        value = report.result
        if isinstance(value, dict):
            value = value | {"diff": None, "places": None}
        told.append((report.status, CHANCE.sub("", json.dumps(value, sort_keys=True))))
    return told


def assert_batch_is_as_calls(root, scene, seed, rounds):
    rng = random.Random(seed)
    singly = scenewright.connect(root, offline=True, scene=scene)
    singly.batch([step("asset create", path=skin, type="Material") for skin in SKINS])
    singly.batch([step("prefab instantiate", prefab=prefab, name=prefab[7]) for prefab in PREFABS])
    copy = shutil.copytree(root, root.with_name("Copy"))
    steps, expected = [], []
    for number in range(rounds):
        for next_step in random_steps(rng, root, scene, f"N{number}"):
            steps.append(next_step)
            expected += outcomes(singly, [next_step])
    together = outcomes(scenewright.connect(copy, offline=True, scene=scene), steps)
    for at, outcome in enumerate(together):
        assert outcome == expected[at], steps[: at + 1]
    for path in (scene, *PREFABS):
        shown = [
            json.dumps(list(expanded(graph(top, path)).values()), sort_keys=True)
            for top in (root, copy)
        ]
        assert CHANCE.sub("", shown[0]) == CHANCE.sub("", shown[1]), path


@pytest.mark.parametrize("seed", range(3))
def test_a_random_batch_does_what_its_steps_do_one_call_at_a_time(garage, seed):
    assert_batch_is_as_calls(garage, LEVEL, seed, rounds=30)


def test_a_path_finds_its_object_among_many_namesakes(level):
    steps = []
    for name in [*(f"Enemy{number}" for number in range(12)), "Old/Enemy3"]:
        steps.append(step("gameobject create", name=name))
        for part in ("Model", "Body"):
            steps.append(
                step("gameobject create", name=part, parent=f"${len(steps) - 1}.instanceId")
            )
    level.batch(steps)
    found = level.run("gameobject set_active", target="Enemy7/Model/Body", active=False)
    assert found["hierarchyPath"] == "/Enemy7/Model/Body"
    with pytest.raises(scenewright.Refused, match="matches 2 objects"):
        level.run("gameobject set_active", target="Enemy3/Model/Body", active=False)


def test_a_dry_run_starts_from_the_steps_before_it_and_leaves_no_trace(garage, level):
    steps = [
        step("gameobject create", name="First"),
        step("asset move", asset="Assets/Wheel.prefab", destination="Assets/Parts/Wheel.prefab"),
        step("gameobject rename", target="/First", name="Second", dry_run=True),
        step("asset rename", asset="Assets/Parts/Wheel.prefab", new_name="Tyre", dry_run=True),
        step("prefab instantiate", prefab="Assets/Parts/Wheel.prefab", parent="/First"),
    ]
    _, _, renamed, moved, placed = (report.result for report in level.batch(steps).data.results)
    changes = [line for line in renamed["diff"].splitlines()[2:] if line[0] in "+-"]
    assert changes == ["-  m_Name: First", "+  m_Name: Second"]
    assert (
        "rename from Assets/Parts/Wheel.prefab\nrename to Assets/Parts/Tyre.prefab" in moved["diff"]
    )
    assert placed["hierarchyPath"] == "/First/Wheel"
    assert not (garage / "Assets/Parts/Tyre.prefab").exists()


@pytest.mark.parametrize(("length", "kinds"), [(60, 5), (60, 500), (900, 5), (900, 5000)])
def test_the_diff_of_a_dry_run_turns_the_old_text_into_the_new(garage, level, length, kinds):
    rng = random.Random(length + kinds)
    old = [str(rng.randrange(kinds)) for _ in range(length)]
    new = list(old)
    for _ in range(8):
        new.insert(rng.randrange(length), new.pop(rng.randrange(length)))
    (garage / "Assets/List.txt").write_bytes("\n".join(old).encode())
    change = {"path": "Assets/List.txt", "contents": "\n".join(new), "dry-run": True}
    diff = level.run("asset write_text", change)["diff"].partition("--- /dev/null")[0]
    patched, done = [], 0
    for line in diff.splitlines()[2:]:
        if line.startswith("@@"):
            start = int(re.split("[ ,]", line[4:])[0]) - 1
            patched += old[done:start]
            done = start
            continue
        if line[0] != "+":
            assert old[done] == line[1:]
            done += 1
        if line[0] != "-":
            patched.append(line[1:])
    assert patched + old[done:] == new
