"""`demo`: a new project, a batch run on its files, and the scene that results."""

from __future__ import annotations

import os
from itertools import count
from pathlib import Path
from typing import Any

from scenewright.batch.document import read_batch, template
from scenewright.cli import terminal
from scenewright.cli.builder import CliCommand
from scenewright.cli.invocation import TEXT_BUDGET, Invocation
from scenewright.core.catalog import Effect, Parameter
from scenewright.core.errors import Refused

DEFAULT_FOLDER = "scenewright-demo"
BATCH_FILE = "cubes.json"
_FOLDER = Parameter(
    "folder",
    description=f"A new or empty folder. Default: {DEFAULT_FOLDER}, numbered if it exists.",
)


def _demo(invocation: Invocation, params: dict[str, Any]) -> int:
    options = invocation.options
    options.policy.check(("demo",), Effect.WRITE, granted=True)
    folder, scene = _new_project(params.get("folder", options.project))
    invocation.set("project", str(folder.resolve()))
    target = {"scene": scene, "offline": True}
    batch = invocation.perform("batch_execute", read_batch(template(), BATCH_FILE), **target)
    if batch.failure:
        return invocation.show(batch)
    tree = invocation.perform("hierarchy", {}, **target)
    if invocation.json:
        terminal.print_json(
            {
                "project": tree.circumstances.project,
                "scene": scene,
                "batch": batch.document(),
                "hierarchy": tree.document(),
            }
        )
        return 0
    terminal.say(f"Wrote a small Unity project to {folder}. No Editor is needed for what follows.")
    terminal.say(f"\nThe steps of {BATCH_FILE}", bold=True)
    terminal.say(batch.result.text(TEXT_BUDGET))
    terminal.say(
        f"\nThe scene, read back from {len(batch.circumstances.written)} saved files", bold=True
    )
    terminal.say(tree.result.text(TEXT_BUDGET))
    terminal.say("\nNext, try this in that folder", bold=True)
    terminal.say("scenewright inspect RedCube")
    return 0


def _new_project(name: str | None) -> tuple[Path, str]:
    """The folder, and the path of its scene."""
    from scenewright.files.sample import write_project

    numbered = (
        Path(DEFAULT_FOLDER if number == 1 else f"{DEFAULT_FOLDER}-{number}") for number in count(1)
    )
    folder = (
        Path(os.path.expanduser(name))
        if name
        else next(each for each in numbered if not os.path.lexists(each))
    )
    fix = "Name a new or empty folder, or leave the name out."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise Refused(
                f"{folder} is not empty, and the demo overwrites nothing.",
                fix=fix,
                code="folder_exists",
            )
        (folder / BATCH_FILE).write_bytes(template().encode())
        return folder, write_project(folder)
    except OSError as problem:
        raise Refused(
            f"Cannot write to {folder}: {problem.strerror}.", fix=fix, code="file_error"
        ) from None


demo_command = CliCommand(
    "demo",
    "Write a small Unity project and build a scene in it, with no Editor.",
    _demo,
    [_FOLDER],
    ["folder"],
)
