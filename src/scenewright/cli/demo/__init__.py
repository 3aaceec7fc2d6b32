"""`demo`: a new project, in which a small game is built, searched, broken and mended."""

from __future__ import annotations

import os
import shutil
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, cast

from scenewright.batch.document import read_batch, template
from scenewright.batch.report import BatchResult
from scenewright.cli import terminal
from scenewright.cli.builder import CliCommand
from scenewright.cli.invocation import TEXT_BUDGET, Invocation
from scenewright.core.catalog import Effect, Parameter
from scenewright.core.errors import Refused
from scenewright.engine.engine import Reply
from scenewright.host.wsl import user_path

DEFAULT_FOLDER = "scenewright-demo"
BATCH_FILE = "cubes.json"
LEVEL_FILE = "level.json"
PICTURE_FILE = "demo.png"
_HERE = Path(__file__).parent
_MENU = "Assets/Scripts/PauseMenu.cs"
_RENAME = {"class": "PauseMenu", "from": "Resume", "to": "Continue"}
_FOLDER = Parameter(
    "folder",
    description=f"A new or empty folder. Default: {DEFAULT_FOLDER}, numbered if it exists.",
)


def _demo(invocation: Invocation, params: dict[str, Any]) -> int:
    options = invocation.options
    options.policy.check(("demo",), Effect.WRITE, granted=True)
    folder, scene = _new_project(params.get("folder", options.project))
    invocation.set("project", str(folder.resolve()))
    perform = partial(invocation.perform, scene=scene, offline=True)
    cubes = perform("batch_execute", read_batch(template(), BATCH_FILE))
    level = perform("batch_execute", {"file": LEVEL_FILE})
    for batch in (cubes, level):
        if batch.failure:
            return invocation.show(batch)
    tree = perform("hierarchy", {})
    found = perform("search", {"component": "Coin", "where": ["value > 1"]})
    menu = folder / _MENU
    menu.write_bytes(menu.read_bytes().replace(b"void Resume(", b"void Continue("))
    broken = perform("check", {})
    mended = perform("run", {"command": "refactor rename_method", "params": _RENAME})
    checked = perform("check", {})
    if checked.failure:
        return invocation.show(checked)
    picture = folder / PICTURE_FILE
    drawn = perform("capture", {"width": 960, "height": 540, "output": str(picture.resolve())})
    if invocation.json:
        replies = {"batch": cubes, "level": level, "hierarchy": tree, "search": found}
        replies |= {"broken": broken, "refactor": mended, "check": checked, "capture": drawn}
        documents = {name: reply.document() for name, reply in replies.items()}
        terminal.print_json({"project": tree.circumstances.project, "scene": scene, **documents})
        return 0
    terminal.say(f"Wrote a small Unity project to {folder}. No Editor is needed for what follows.")
    terminal.say(
        f"\nBatches build three cubes ({BATCH_FILE}) and a level ({LEVEL_FILE})", bold=True
    )
    for batch in (cubes, level):
        terminal.say(cast(BatchResult, batch.result).headline)
    _show("scenewright hierarchy", tree)
    _show('scenewright search --component Coin --where "value > 1"', found)
    _show(
        "Resume() is renamed Continue() in PauseMenu.cs. It still compiles, but: scenewright check",
        broken,
    )
    _show(
        "scenewright run refactor rename_method --class "
        "PauseMenu --from Resume --to Continue --offline",
        mended,
    )
    _show("scenewright check", checked)
    terminal.say(f"\nscenewright capture --output {PICTURE_FILE}", bold=True)
    terminal.say(f"Drew the level and its menu from the files: {picture}")
    terminal.say("\nNext, try this in that folder", bold=True)
    terminal.say("scenewright inspect RedCube")
    return 0


def _show(heading: str, reply: Reply) -> None:
    terminal.say(f"\n{heading}", bold=True)
    terminal.say(reply.result.text(TEXT_BUDGET))


def _new_project(name: str | None) -> tuple[Path, str]:
    """The folder, and the path of its scene."""
    from scenewright.files.sample import write_project

    numbered = (
        Path(DEFAULT_FOLDER if number == 1 else f"{DEFAULT_FOLDER}-{number}") for number in count(1)
    )
    folder = (
        Path(user_path(name))
        if name
        else next(candidate for candidate in numbered if not os.path.lexists(candidate))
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
        shutil.copyfile(_HERE / LEVEL_FILE, folder / LEVEL_FILE)
        scene = write_project(folder)
        (folder / _MENU).parent.mkdir()
        for script in _HERE.glob("*.cs"):
            shutil.copyfile(script, (folder / _MENU).with_name(script.name))
        return folder, scene
    except OSError as problem:
        raise Refused(
            f"Cannot write to {folder}: {problem.strerror}.", fix=fix, code="file_error"
        ) from None


demo_command = CliCommand(
    "demo",
    "Build a small game in a new project, then search and refactor it, with no Editor.",
    _demo,
    [_FOLDER],
    ["folder"],
)
