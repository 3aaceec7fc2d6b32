"""How long a call goes on after the simulated Editor is done. The aim is at most 0.25 s."""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Callable

import scenewright
from tests.editor import SimulatedEditor

WORK = 0.3
RELOAD = 0.2
ROUNDS = 5


def measure() -> dict[str, str]:
    """Each call's whole time, checks included, less the time that the Editor was set to take."""
    figures = {}
    for version in ("0.4", "1.0"):
        with (
            tempfile.TemporaryDirectory() as folder,
            SimulatedEditor(
                folder, version, tests=[{"name": "Adds"}], reload_duration=RELOAD, reload_delay=0
            ) as editor,
        ):
            for name, added in _added(editor).items():
                figure = f"median {statistics.median(added):.2f} s, at most {max(added):.2f} s"
                figures[f"Added by waiting: {name}, Pipeline {version}"] = figure
    return figures


def _added(editor: SimulatedEditor) -> dict[str, list[float]]:
    game = scenewright.connect(editor.project)
    game.compile()
    added: dict[str, list[float]] = {}

    def clock(name: str, call: Callable[[], object], unitys_share: float) -> None:
        started = time.perf_counter()
        call()
        added.setdefault(name, []).append(time.perf_counter() - started - unitys_share)

    for number in range(ROUNDS):
        work = WORK + number * 0.011  # So that the work ends at different points between two polls.
        editor.configure(
            compile_duration=work, test_duration=work, play_delay=work, work_duration=work
        )
        editor.edit_scripts()
        clock("compile", game.compile, work + RELOAD)
        clock("test", game.test, work)
        clock("play", lambda: game.play("playing"), work + RELOAD)
        editor.configure(play_delay=0)
        game.play("stopped")
        clock("build", lambda: game.run("build run", confirm=True, follow=True), work)
    return added
