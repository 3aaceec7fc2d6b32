"""Questions about a whole project, each from a new process, as ratios to `grep -rlF GUID Assets`.

Times are CPU time, the median of three runs unless a row is about a first run. It needs Unix.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import scenewright as package
from benchmarks.generated_project import SMALL_SCENE, guid, write_project

SIZES = (5_000, 50_000)
MATERIAL = "Assets/Area0/Skin0.mat"
_SETTLING_SECONDS = 2.1  # The index trusts no file that is younger.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(root, *command):
    environment = os.environ | {"SCENEWRIGHT_CACHE": str(root.parent / "cache")}
    environment["PYTHONPYCACHEPREFIX"] = str(root.parent / "bytecode")  # As when it is installed.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, cwd=root, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{command} failed: {output.read(2000).decode()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def scenewright(root, *arguments):
    return cost(root, sys.executable, "-m", "scenewright", *arguments)


def median(run):
    return Cost(*map(statistics.median, zip(*(run(number) for number in range(3)), strict=True)))


def check_after_an_edit(root, number):
    file = root / "Assets/Area0/Prop1.prefab"
    file.write_bytes(file.read_bytes().replace(b"speed: ", b"speed: %d" % (number + 1)))
    return scenewright(root, "check")


def figures(root):
    cost(root, sys.executable, "-m", "compileall", "-q", *package.__path__)

    def grep():
        return median(lambda _: cost(root, "grep", "-rlF", guid(MATERIAL), "Assets")).seconds

    def ratio(found):  # grep runs again for each, since a machine's speed drifts.
        return f"{found.seconds:.2f} s, ×{found.seconds / grep():.1f}, {found.megabytes:.0f} MB"

    def repeated(*arguments):
        return ratio(median(lambda _: scenewright(root, *arguments)))

    def heavier_than(number):  # A question that was not asked before, so no answer is kept.
        where = f"m_Mass > {10 + number}"
        return scenewright(root, "search", "--component", "Rigidbody", "--where", where)

    return {
        "grep": f"{grep():.2f} s",
        "The first `check`, with no index": ratio(scenewright(root, "check")),
        "`references` of a material": repeated("references", MATERIAL),
        "`search` for a script": repeated("search", "--component", "Script0x1"),
        "`search` by value, a new question each time": ratio(median(heavier_than)),
        "`search` by value, the same question again": ratio(median(lambda _: heavier_than(0))),
        "`unused`": repeated("unused"),
        "`hierarchy` of a small scene": repeated("hierarchy", "--scene", SMALL_SCENE),
        "`check` after one edit": ratio(median(lambda number: check_after_an_edit(root, number))),
    }


def measure():
    found = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "Game")
            write_project(root, size)
            time.sleep(_SETTLING_SECONDS)
            found |= {f"{size:,} assets: {name}": text for name, text in figures(root).items()}
    return found
