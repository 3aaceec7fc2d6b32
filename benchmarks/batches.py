"""Batches: their requests, the gain over single calls, and our own cost for each step."""

import tempfile
import time
from pathlib import Path

import scenewright
from tests.editor import SimulatedEditor

TICK = 0.016


def creates(count):
    return [
        {"tool": "gameobject create", "params": {"name": f"Object{index}"}}
        for index in range(count)
    ]


def placed(count):
    params = ({"action": "create", "name": f"Cube{x}", "position": [x, 0, 0]} for x in range(count))
    return [{"tool": "manage_gameobject", "params": given} for given in params]


def referring(count):
    steps = []
    for index in range(count):
        target = f"$ball{index}.instanceId"
        steps += [
            {"tool": "gameobject create", "id": f"ball{index}", "params": {"name": f"Ball{index}"}},
            {
                "tool": "gameobject set_transform",
                "params": {"target": target, "position": [index, 0, 0]},
            },
            {"tool": "component add", "params": {"target": target, "type": "Rigidbody"}},
        ]
    return steps


def timed(work, clock=time.perf_counter):
    started = clock()
    work()
    return clock() - started


def requests_for(editor, game, steps):
    before = len(editor.requests("/api/exec"))
    game.batch(steps)
    return str(len(editor.requests("/api/exec")) - before)


def own_cost(editor, game, steps):
    """This thread's processor time, the least of two runs. The Editor is another process."""
    times = []
    for _ in range(2):
        editor.run("scene create", path="Assets/Scenes/Empty.unity")
        times.append(timed(lambda: game.batch(steps), time.thread_time))
    return f"{min(times) / len(steps) * 1000:.3f} ms"


def measure():
    with (
        tempfile.TemporaryDirectory() as folder,
        SimulatedEditor(Path(folder, "Game"), tick=TICK) as editor,
    ):
        game = scenewright.connect(editor.project)
        game.batch(creates(2))
        fused = timed(lambda: game.batch(creates(1000)))
        singly = (
            timed(lambda: [game.run(step["tool"], step["params"]) for step in creates(50)]) * 20
        )
        figures = {
            "1,000 steps, 16 ms tick": f"{fused:.2f} s",
            "The same one by one (20 times 50 calls)": (
                f"{singly:.1f} s, {singly / fused:.0f} times as long"
            ),
            "Requests for 1,000 independent steps": requests_for(editor, game, creates(1000)),
            "Requests for 100 `manage_gameobject` creates with positions": requests_for(
                editor, game, placed(100)
            ),
            "Requests for 60 creates, each with two steps that refer to it": requests_for(
                editor, game, referring(60)
            ),
        }
        editor.configure(tick=0)
        for label, steps in (
            ("1,000 commands", creates(1000)),
            ("10,000 commands", creates(10_000)),
            ("9,999 commands with references", referring(3333)),
            ("10,000 `manage_gameobject` creates", placed(10_000)),
        ):
            figures[f"Own cost a step, {label}"] = own_cost(editor, game, steps)
    return figures
