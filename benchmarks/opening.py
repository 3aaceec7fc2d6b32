"""Our own share of an `open`: from the moment that a stand-in Unity is ready, to the return."""

import statistics
import tempfile
import time
from pathlib import Path

import scenewright
from scenewright.host.descriptor import DESCRIPTOR
from tests.launch.conftest import VERSION, Game, install


def share_of_one_open(folder):
    game = Game(folder / "Game")
    game.plan("1.0")
    project = scenewright.connect(game.root, unity=install(folder / VERSION))
    project.open(headless=True)
    returned = time.time()
    # The stand-in answers from the moment that it has written its descriptor.
    ready = (game.root / DESCRIPTOR).parent.stat().st_mtime
    project.close()
    return returned - ready


def measure():
    with tempfile.TemporaryDirectory() as folder:
        shares = [share_of_one_open(Path(folder, str(run))) for run in range(9)]
    return {"`open --headless`, from ready to return": f"{statistics.median(shares):.2f} s"}
