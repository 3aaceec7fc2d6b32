"""Build a staircase with a ball above it, in a project's files.

Run `python examples/build_level.py PROJECT`. `scenewright demo` makes a project to try it on.
Leave out `offline=True` to build it in a running Editor.
"""

import sys

import scenewright

with scenewright.connect(sys.argv[1], offline=True) as game:
    stairs = game.run("gameobject create", name="Stairs")
    steps = [
        {
            "name": f"Step{number}",
            "primitive_type": "Cube",
            "position": [0, number / 2, number],
            "parent": "/Stairs",
        }
        for number in range(8)
    ]
    game.batch(
        [{"tool": "manage_gameobject", "params": {"action": "create", **step}} for step in steps],
        atomic=True,
    )

    ball = game.run("gameobject create", name="Ball", primitive="sphere")
    game.run("gameobject set_transform", target=ball, position=[0, 6, 7])
    game.run("component add", target=ball, type="Rigidbody")

    for node in game.hierarchy(stairs):
        print(node.path)
