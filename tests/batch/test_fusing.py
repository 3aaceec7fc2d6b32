"""Fused runs take few requests, and behave as if each step ran by itself."""

import random
import re

import pytest

from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from tests.batch.support import Ran, gameobject, run, step

NAMES = ("A", "B", "C", "D", "$5.99", "$$x.y")


def referring(make):
    for index in range(60):
        target = f"$o{index}.instanceId"
        yield make(id=f"o{index}", name=f"Object{index}")
        yield step(
            "manage_components",
            action="add",
            target=target,
            component_type="Rigidbody",
            properties={"mass": 2},
        )
        yield step("gameobject set_transform", target=target, position=[index, 0, 0])


@pytest.mark.parametrize("version", ["0.6", "1.0"])
def test_request_counts(start_editor, version):
    editor = start_editor(version)
    for steps, most in (
        ([step("gameobject create", name="N${index}", for_each={"range": 1000})], 8),
        (
            [
                gameobject(
                    "create", name=f"P{index}", primitive_type="Cube", position=[index, 0, 0]
                )
                for index in range(100)
            ],
            4,
        ),
        (list(referring(lambda **keys: step("gameobject create", **keys))), 4),
        (list(referring(lambda **keys: gameobject("create", position=[0, 1, 0], **keys))), 4),
        (
            [
                gameobject(
                    "modify", target="N${index}", position=[1, 0, 0], for_each={"range": 1000}
                )
            ],
            8,
        ),
    ):
        before = len(editor.requests("/api/exec"))
        run(editor, *steps).succeeded()
        assert len(editor.requests("/api/exec")) - before <= most, steps[0]


def random_batch(rng):
    made, steps = [], []

    def target():
        if made and rng.random() < 0.5:
            return f"${rng.choice(made)}.instanceId"
        return "/".join(rng.choice(NAMES[:4]) for _ in range(rng.choice((1, 1, 1, 2))))

    def parent():
        return target() if rng.random() < 0.4 else None

    kinds = [
        lambda: step("gameobject create", name=rng.choice(NAMES), parent=parent()),
        lambda: gameobject(
            "create", name=rng.choice(NAMES), parent=parent(), position=[rng.randrange(9), 0, 0]
        ),
        lambda: step("gameobject rename", target=target(), name=rng.choice(NAMES)),
        lambda: gameobject("modify", target=target(), name=rng.choice(NAMES), scale=[2, 2, 2]),
        lambda: step("gameobject set_parent", target=target(), parent=parent()),
        lambda: step("gameobject set_active", target=target(), active=rng.random() < 0.5),
        lambda: step("gameobject delete", target=target()),
        lambda: gameobject("delete", target=target()),
        lambda: step("component add", target=target(), type=rng.choice(("Rigidbody", "Nonsense"))),
        lambda: gameobject(
            "modify",
            target=target(),
            components_to_add=["Light"],
            component_properties={"Rigidbody": {"mass": 5}},
        ),
        lambda: step("gameobject find", name=rng.choice(NAMES)),
        lambda: step("nonsense"),
    ]
    for index in range(30):
        kind = rng.choices(range(len(kinds)), weights=[4, 4] + [1] * (len(kinds) - 2))[0]
        steps.append(kinds[kind]())
        made += [index] * (kind < 4)
    return steps


def one_by_one(engine, steps, fail_fast):
    """Each step as a batch of its own, with its references filled in here."""
    reports = []
    for each in steps:
        params, status = dict(each["params"]), None
        for key, value in params.items():
            if match := re.fullmatch(r"\$(\d+)\.instanceId", str(value)):
                earlier = reports[int(match[1])]
                params[key] = (
                    earlier["result"]["instanceId"]
                    if earlier["status"] == "done"
                    else (status := "skipped")
                )
        alone = {"commands": [each | {"params": params}]}
        reports.append(
            {"status": status} if status else Ran(engine.perform("batch_execute", alone)).steps[0]
        )
        if fail_fast and reports[-1]["status"] != "done":
            break
    return reports


def without_ids(value):
    if isinstance(value, dict):
        return {
            key: without_ids(item) for key, item in value.items() if not key.lower().endswith("id")
        }
    return [without_ids(item) for item in value] if isinstance(value, list) else value


def observed(editor, reports):
    results = [
        without_ids(each["result"]) if each["status"] == "done" else each["status"]
        for each in reports
    ]
    return results, without_ids(editor.state()["scenes"][0]["objects"])


def compare(editor, seed):
    engine = Engine(Options(project=str(editor.project), timeout=30))
    steps, fail_fast = random_batch(random.Random(seed)), seed % 5 == 0
    seen = []
    for fused in (True, False):
        editor.run("scene create", path=f"Assets/Scenes/S{seed}{fused}.unity")
        editor.add_objects([{"name": "A", "children": ["B"]}, "C"])
        if fused:
            reports = Ran(
                engine.perform("batch_execute", {"commands": steps, "fail_fast": fail_fast})
            ).steps
        else:
            reports = one_by_one(engine, steps, fail_fast)
        seen.append(observed(editor, reports))
    assert seen[0] == seen[1], f"seed {seed}"


@pytest.mark.parametrize(
    ("version", "seeds"), [("0.4", range(3)), ("0.7", range(3, 11)), ("1.0", range(11, 21))]
)
def test_fused_equals_one_by_one(start_editor, version, seeds):
    editor = start_editor(version)
    for seed in seeds:
        compare(editor, seed)
    assert any(entry["batch"] for entry in editor.journal("gameobject create")) == (
        version != "0.4"
    )


def test_a_read_that_unity_cuts_is_not_fused_with_a_later_write(editor):
    """It is read again by itself, and must then see the scene as it was."""
    editor.add_objects([f"Tree{number}" for number in range(400)])
    steps = (step("gameobject find"), step("gameobject create", name="Late"))
    found = run(editor, *steps).succeeded().steps[0]["result"]
    assert len(found) == len(editor.objects()) - 1
