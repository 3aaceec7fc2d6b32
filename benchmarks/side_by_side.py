"""Scenewright beside MCP for Unity and beside the floor."""

import json
import statistics
import subprocess
import sys
import sysconfig
import time
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.client import Server
from benchmarks.peer import Peer
from tests.editor import SimulatedEditor

HEADER = ("", "Scenewright", "MCP for Unity", "Floor", "Of the peer", "Of the floor")
TICK = 0.016
SCENEWRIGHT = Path(sysconfig.get_path("scripts"), "scenewright")
READ = ("query", {"command": "editor status"})
READS = (READ, ("manage_editor", {"action": "stop"}), READ)  # The peer's cheapest call.
PEER_BATCH = 25


def interleave(contenders, rounds):
    """One sample a round from each contender, in rotating order. A first round only warms up."""
    samples = [[] for _ in contenders]
    for turn in range(rounds + 1):
        for step in range(len(contenders)):
            index = (turn + step) % len(contenders)
            samples[index].append(contenders[index]())
    return [times[1:] for times in samples]


def milliseconds(work, *arguments, **keywords):
    started = time.perf_counter()
    work(*arguments, **keywords)
    return (time.perf_counter() - started) * 1000


def compare(label, values, show):
    """A row from our value, the peer's and, if there is one, the floor's."""
    cells = [show(index) for index in range(len(values))]
    ratios = [f"{values[0] / other:.2f}" for other in values[1:]]
    blank = [""] * (3 - len(values))
    return label, *cells, *blank, *ratios, *blank


def timing(label, samples):
    medians = [statistics.median(times) for times in samples]
    p95 = [statistics.quantiles(times, n=20, method="inclusive")[-1] for times in samples]
    digits = 2 if medians[0] < 20 else 0
    return compare(
        label, medians, lambda index: f"{medians[index]:,.{digits}f} ms ({p95[index]:,.{digits}f})"
    )


def creates(count):
    step = {"action": "create", "primitive_type": "Cube"}
    return [
        {
            "tool": "manage_gameobject",
            "params": step | {"name": f"Cube{index}", "position": [index, 0, 0]},
        }
        for index in range(count)
    ]


class Bench(ExitStack):
    """Each public method yields rows of the table."""

    def __init__(self, peer_installation, folder, rounds):
        super().__init__()
        self._folder = folder
        self._rounds = rounds
        self._editor = self.enter_context(SimulatedEditor(folder / "Game", tick=0))
        self._peer = self.enter_context(Peer(peer_installation, folder / "peer"))
        self._starters = (
            partial(Server, [SCENEWRIGHT, "serve", "--project", self._editor.project]),
            self._peer.server,
            partial(
                Server,
                [
                    sys.executable,
                    "-I",
                    Path(__file__).with_name("floor.py"),
                    self._editor.descriptor,
                ],
            ),
        )
        self._servers = [self.enter_context(start()) for start in self._starters]

    def start(self):
        lists = [server.tools for server in self._servers[:2]]
        sizes = [
            len(json.dumps(tools, separators=(",", ":"), ensure_ascii=False).encode())
            for tools in lists
        ]
        yield compare(
            "Default tool list", sizes, lambda i: f"{len(lists[i])} tools, {sizes[i] / 1000:.1f} KB"
        )

        def spawn(start):
            with ExitStack() as running:
                return milliseconds(lambda: running.enter_context(start()))

        yield timing(
            "Spawn to tool list",
            interleave([partial(spawn, starter) for starter in self._starters], self._rounds),
        )

    def reads(self):
        calls = [
            partial(milliseconds, server.call, *read)
            for server, read in zip(self._servers, READS, strict=True)
        ]
        interleave(calls, 50)
        before, count = [server.cpu_seconds for server in self._servers], self._rounds * 100
        yield timing("One warm read, instant Editor", interleave(calls, count))
        cpu = [
            (server.cpu_seconds - old) * 1000 / count
            for server, old in zip(self._servers, before, strict=True)
        ]
        yield compare(
            "The server's CPU time in that read", cpu, lambda index: f"{cpu[index]:.2f} ms"
        )

    def requests(self):
        self._editor.add_objects(["Ball"])
        move = {"target": "Ball", "position": [1, 2, 3]}
        jobs = {
            "find an object": (
                ("query", {"command": "gameobject find", "params": {"name": "Ball"}}),
                ("find_gameobjects", {"search_term": "Ball"}),
            ),
            "move an object": (
                ("run", {"command": "gameobject set_transform", "params": move}),
                ("manage_gameobject", {"action": "modify", **move}),
            ),
        }
        counters = (lambda: len(self._editor.requests()), self._peer.commands)
        for job, calls in jobs.items():
            counts = []
            for server, call, counter in zip(self._servers, calls, counters, strict=False):
                server.call(*call)
                before = counter()
                server.call(*call)
                counts.append(counter() - before)
            yield compare(f"Editor requests to {job}", counts, counts.__getitem__)

    def creates(self):
        steps = creates(1000)
        many = {
            "name": "Cube",
            "primitive": "cube",
            "count": 1000,
            "positions": [[x, 0, 0] for x in range(1000)],
        }

        editor, editor_seconds = psutil.Process(self._editor.pid), defaultdict(list)

        def ours(tool, arguments):
            self._empty_scene()
            before = sum(editor.cpu_times()[:2])
            took = milliseconds(self._servers[0].call, tool, arguments)
            editor_seconds[tool].append(sum(editor.cpu_times()[:2]) - before)
            assert len(self._editor.state()["scenes"][0]["objects"]) == len(steps)
            return took

        def theirs():
            for first in range(0, len(steps), PEER_BATCH):
                self._servers[1].call(
                    "batch_execute", {"commands": steps[first : first + PEER_BATCH]}
                )

        self._set_tick(TICK)
        batch, at_once, peer = interleave(
            [
                partial(ours, "batch_execute", {"commands": steps}),
                partial(ours, "run", {"command": "gameobject create_many", "params": many}),
                partial(milliseconds, theirs),
            ],
            self._rounds,
        )
        self._set_tick(0)
        yield timing("1,000 `manage_gameobject` creates with positions, 16 ms tick", [batch, peer])
        work = [statistics.median(editor_seconds["batch_execute"]) * 1000]
        yield compare(
            "Of that, the simulated Editor's own CPU time", work, lambda _: f"{work[0]:.0f} ms"
        )
        yield timing("The same creates, ours as one `gameobject create_many`", [at_once, peer])

    def command_line(self):
        run = partial(milliseconds, subprocess.run, check=True, capture_output=True)
        theirs = partial(run, env=self._peer.environment)
        helps = [
            partial(run, [SCENEWRIGHT, "--help"]),
            partial(theirs, [*self._peer.cli, "--help"]),
        ]
        yield timing("CLI `--help`", interleave(helps, self._rounds))

        file = self._folder / "batch.json"
        file.write_text(json.dumps(creates(PEER_BATCH)), encoding="utf-8")
        self._empty_scene()
        batches = [
            partial(run, [SCENEWRIGHT, "batch", "run", file, "--project", self._editor.project]),
            partial(theirs, [*self._peer.connected_cli(), "batch", "run", file]),
        ]
        yield timing(
            "CLI, a 25-step batch (the peer's server already runs)",
            interleave(batches, self._rounds),
        )

    def memory(self):
        with ExitStack() as running:
            servers = [running.enter_context(start()) for start in self._starters]
            for server, read in zip(servers, READS, strict=True):
                server.call(*read, times=1000)
            sizes = [server.memory for server in servers]
            yield compare(
                "Server memory after 1,000 calls", sizes, lambda index: f"{sizes[index]:.1f} MiB"
            )
            for before, total in pairwise((1000, 10_000, 100_000)):
                servers[0].call(*READ, times=total - before, at_once=4)
                yield compare(
                    f"After {total:,} calls",
                    [servers[0].memory],
                    lambda _: f"{servers[0].memory:.1f} MiB",
                )

    def _empty_scene(self):
        self._editor.run("scene open", path="Assets/Scenes/Main.unity")

    def _set_tick(self, tick):
        self._editor.configure(tick=tick)
        self._peer.commands(tick)
