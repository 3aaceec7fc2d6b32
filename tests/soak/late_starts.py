"""Test runs that start late, in an Editor of their own, as unsaved scenes would refuse them."""

import random

import scenewright
from tests.editor import SimulatedEditor
from tests.soak.chaos import REQUEST_FAULTS

LONGEST_DELAY = 0.15


def late_starts(folder, seed, runs, faults):
    """The violations. Each run has a test of its own, so an earlier run's report would show."""
    rng, violations = random.Random(seed), []
    with SimulatedEditor(folder, "0.9", tick=0.001) as editor:
        game = scenewright.connect(editor.project, timeout=20)
        for number in range(runs):
            name, delay = f"Run{number}", rng.uniform(0, LONGEST_DELAY)
            editor.configure(tests=[{"name": name}], test_start_delay=delay)
            kind, details = rng.choice(REQUEST_FAULTS)
            editor.fault(kind, command="test status", skip=rng.randrange(6), **details)
            faults.update([kind, "late start"])
            try:
                reported = [case.name for case in game.test().tests]
            except scenewright.ScenewrightError as error:
                reported = error.describe()
            if reported != [name]:
                violations.append(f"{name} was reported as {reported}")
            editor.clear_faults()
    return violations
