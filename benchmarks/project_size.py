"""Questions about a whole project, each from a new process, as ratios to `grep -rlF GUID Assets`.

`python -m benchmarks` gives the CPU time of each, summed over its processes: the median of three
runs, unless a row is about a first run. `python -m benchmarks.project_size` gives the wall time of
first calls and of a running server, beside the rivals that it is given. Both need Unix.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

import scenewright as package
from benchmarks.client import Server
from benchmarks.generated_project import SMALL_SCENE, guid, write_project
from benchmarks.side_by_side import READ, interleave, milliseconds
from tests.editor import SimulatedEditor

SIZES = (5_000, 50_000)
MATERIAL = "Assets/Area0/Skin0.mat"
_SETTLING_SECONDS = 2.1  # The index trusts no file that is younger.
# A process starts with its parent's peak memory as its own, so its parent must be a small one.
_MEASURE = """
import os, sys
output = [(os.POSIX_SPAWN_DUP2, 2, 1)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=output)
_, status, usage = os.wait4(child, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(root, *command):
    environment = os.environ | {"SCENEWRIGHT_CACHE": str(root.parent / "cache")}
    environment["PYTHONPYCACHEPREFIX"] = str(root.parent / "bytecode")  # As when it is installed.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = [sys.executable, "-I", "-S", "-c", _MEASURE, *command]
    done = subprocess.run(words, cwd=root, env=environment, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr[:2000].decode()}")
    seconds, peak = map(float, done.stdout.split())
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, peak * unit / 1e6)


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


class Version:
    """A checkout of Scenewright, which runs with compiled bytecode as if it were installed."""

    def __init__(self, source, folder):
        self._folder = folder
        self._environment = os.environ | {"PYTHONPATH": str(source)}
        self._environment["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)
        subprocess.run(
            [sys.executable, "-m", "compileall", "-q", source], env=self._with_no_index()
        )

    def _with_no_index(self):
        return self._environment | {"SCENEWRIGHT_CACHE": tempfile.mkdtemp(dir=self._folder)}

    def start(self, root, *arguments):
        return started(
            root, sys.executable, "-m", "scenewright", *arguments, env=self._with_no_index()
        )

    def server(self, root):
        command = [sys.executable, "-m", "scenewright", "serve", "--project", root]
        return Server(command, self._with_no_index())


def started(root, *command, env=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, cwd=root, env=env, **quiet)


def seconds(start, *arguments):
    """Wall time. A refusal stops the benchmark, since it can be quick, but faults found do not."""
    began = time.perf_counter()
    process = start(*arguments)
    if process.wait() not in (0, 1, 4):
        raise RuntimeError(f"{process.args} failed")
    return time.perf_counter() - began


def peak_megabytes(process):
    """The most that a process and its children held together."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            family = [parent, *parent.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    return peak / 1e6


def medians(contenders, rounds):
    return [statistics.median(samples) for samples in interleave(contenders, rounds)]


def row(label, ours, others, unit="s"):
    """Our figure, and each of the others with ours as a multiple of it."""
    cells = [f"{other:.2f} {unit}, ×{ours / other:.2f}" if other else "" for other in others]
    print(f"| {label} | {ours:.2f} {unit} | {' | '.join(cells)} |", flush=True)


def compare_on(name, root, target, component, now, before, scanner):
    python = medians([partial(seconds, started, root, sys.executable, "-c", "")], 5)[0]
    target_guid = (root / f"{target}.meta").read_text(encoding="utf-8").split("guid: ")[1][:32]
    grep = partial(seconds, started, root, "grep", "-rlF", target_guid, "Assets")

    def scan(*arguments):
        return seconds(started, root, scanner, *arguments) if scanner and arguments else 0

    questions = [
        (("references", target), ("refs", "-p", ".", target), {"target": target}),
        (
            ("search", "--component", component),
            ("search", "-p", ".", "--component", component),
            {"component": component},
        ),
        (("check",), (), None),
    ]
    for command, rival, arguments in questions:
        rivals = [grep, partial(scan, *rival)]
        ours, *others = medians([partial(seconds, now.start, root, *command), *rivals], 3)
        former = seconds(before.start, root, *command) - python if before else 0
        row(f"{name}: `{command[0]}`, no index", ours - python, [*others, former])
        if arguments:
            with now.server(root) as server:
                call = {"command": command[0], "params": arguments}
                ask = partial(milliseconds, server.call, "query", call)
                ask()
                ours, *others = medians([ask, *rivals], 7)
            row(f"{name}: `{command[0]}`, from a running server", ours / 1000, [*others, 0])
    memory = peak_megabytes(now.start(root, "check"))
    row(f"{name}: `check`, memory over all processes", memory, [0, 0, 0], "MB")


def compare_start_and_read(folder, versions):
    with SimulatedEditor(folder / "Live", tick=0) as editor, ExitStack() as running:

        def spawn(version):
            with ExitStack() as spawned:
                return milliseconds(lambda: spawned.enter_context(version.server(editor.project)))

        def status(version):
            return seconds(version.start, editor.project, "status") * 1000

        def read(version):
            server = running.enter_context(version.server(editor.project))
            return partial(milliseconds, server.call, *READ)

        measures = {
            "A server's start": ([partial(spawn, version) for version in versions], 7),
            "`status` on the command line": (
                [partial(status, version) for version in versions],
                15,
            ),
            "A warm read of an Editor": ([read(version) for version in versions], 1000),
        }
        for label, (contenders, rounds) in measures.items():
            ours, former = medians(contenders, rounds)
            row(label, ours, [0, 0, former], "ms")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.project_size", description=__doc__)
    parser.add_argument("--scanner", type=os.path.abspath, help="the unity-scanner binary")
    parser.add_argument("--before", type=os.path.abspath, help="an earlier checkout of Scenewright")
    parser.add_argument("--assets", type=int, default=SIZES[-1], help="of the generated project")
    parser.add_argument(
        "--game", nargs=2, metavar=("PROJECT", "SCRIPT"), help="a real game, and a script's path"
    )
    options = parser.parse_args()
    print(
        "| Wall time | Scenewright | `grep -rlF` | unity-scanner | Before |\n|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        root = folder / "Game"
        write_project(root, options.assets)
        now = Version(Path(package.__file__).parents[1], folder)
        before = options.before and Version(Path(options.before, "src"), folder)
        time.sleep(_SETTLING_SECONDS)
        contenders = now, before, options.scanner
        compare_on(f"{options.assets:,} assets", root, MATERIAL, "Script0x1", *contenders)
        if options.game:
            game, script = Path(options.game[0]).resolve(), options.game[1]
            compare_on(game.name, game, script, Path(script).stem, *contenders)
        if before:
            compare_start_and_read(folder, [now, before])


if __name__ == "__main__":
    main()
