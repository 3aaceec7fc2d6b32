"""Two random sequences of edits to one scene, merged, and judged by an independent reader."""

import os
from random import Random

import pytest

from tests.merge import judge, scenes

# For a longer run, give a count or START:STOP.
SEEDS = range(*map(int, os.environ.get("SCENEWRIGHT_MERGE_SEEDS", "20").split(":")))
ERAS = [(2022, 2022), (2020, 2020), (2017, 2017), (2020, 2022), (2017, 2022)]


def versions(seed):
    """In some cases our side was saved by a newer Unity."""
    random = Random(seed)
    era, our_era = ERAS[seed % len(ERAS)]
    base = scenes.random_scene(random, era)
    ours, theirs = (scenes.edited(base, random, random.randint(1, 6)) for _ in range(2))
    ours.era = our_era
    return base, ours, theirs


def reach_of(conflicts, *models):
    """The ids that the reported conflicts can bear on: their subtrees, and what points at those."""
    named = {int(each["fileId"]) // 10 * 10 for each in conflicts if each["fileId"]}
    wide = any(each["kind"] in ("delete", "cycle") for each in conflicts)
    for _ in models if wide else ():
        for model in models:
            named |= {each for id in named & model.things.keys() for each in model.subtree(id)}
    ids = {id + step for id in named for step in (0, 1)}
    for model in models if wide else ():
        ids |= {each for id in named & model.things.keys() for each in model.things[id].components}
        ids |= {id for id, each in model.components().items() if each["target"] in named}
    return ids


def assert_sound(documents):
    assert judge.faults(documents) == set()
    for nodes in judge.siblings(documents).values():
        orders = [judge.root_order(documents[id]) for id in nodes]
        assert orders in ([None] * len(nodes), [str(place) for place in range(len(nodes))])


def assert_orders_kept(base, side, result):
    """Two siblings that a side swapped are swapped in the result, if they are still siblings."""
    before, after = judge.siblings(base), judge.siblings(result)
    for parent, nodes in judge.siblings(side).items():
        shared = [
            id for id in nodes if id in before.get(parent, ()) and id in after.get(parent, ())
        ]
        if shared != [id for id in before.get(parent, ()) if id in shared]:
            assert shared == [id for id in after[parent] if id in shared]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_change_is_in_the_result_or_reported(seed, merge):
    models = versions(seed)
    base, ours, theirs = inputs = [judge.read(each.text().encode()) for each in models]
    merged = merge(*models)
    conflicts = merged.report["conflicts"]
    assert (merged.code, b"<<<<<<<" in merged.data) == ((1, True) if conflicts else (0, False))
    assert "unmergeable" not in [each["kind"] for each in conflicts]

    for name in ("ours", "theirs") if conflicts else ("ours",):
        settled = merge(*models, "--prefer", name)
        assert (settled.code, settled.data) == (0, judge.marked_side(merged.data, name))
        result = judge.read(settled.data)
        assert_sound(result)
        for side in (ours, theirs):
            lost = {key[0] for key in judge.lost_changes(base, side, result)}
            assert lost <= reach_of(conflicts, *models)
            if not conflicts:
                assert_orders_kept(base, side, result)
        assert conflicts or not judge.invented_facts(inputs, result)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_sides_are_treated_alike(seed, merge):
    base, ours, theirs = versions(seed)
    one = judge.read(merge(base, ours, theirs, "--prefer", "ours").data)
    other = judge.read(merge(base, theirs, ours, "--prefer", "theirs").data)
    assert one == other
    assert merge(base, base, theirs).text == merge(base, theirs, base).text == theirs.text()


@pytest.mark.parametrize("seed", SEEDS)
def test_settling_one_by_one_ends_in_a_sound_file(seed, merge):
    base, ours, theirs = versions(seed)
    random = Random(seed)
    merged = merge(base, ours, theirs)
    for _ in range(20):
        if merged.code == 0:
            break
        choices = [f"{merged.report['conflicts'][0]['id']}={side}" for side in ("ours", "theirs")]
        random.shuffle(choices)
        tries = (merge(base, merged.data, theirs, "--take", choice) for choice in choices)
        merged = next(each for each in tries if each.code != 2)
    assert merged.code == 0
    assert_sound(judge.read(merged.data))
