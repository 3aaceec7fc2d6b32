"""Makes one call through each face, and says what it cost. A call that fails stops the run."""

import gc
import json
import os
import subprocess
import sys
import time
from typing import NamedTuple

import scenewright
from benchmarks.client import Server
from scenewright.engine.registry import get_operation

PROGRAM = (sys.executable, "-m", "scenewright")
# A real game may well fail `check`, or have files that cannot be read.
_VERDICTS = ("check", "doctor", "references", "search", "unused")


class Cost(NamedTuple):
    wall: float
    cpu: float


def cost_of(work, cpu_clock=time.process_time):
    gc.collect()  # Or the garbage of earlier calls is charged to whichever call comes next.
    before = Cost(time.perf_counter(), cpu_clock())
    work()
    return Cost(time.perf_counter() - before.wall, cpu_clock() - before.cpu)


def as_words(params):
    """Parameters as the options of a command line."""
    words = []
    for name, value in params.items():
        option = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(option)
        elif isinstance(value, list) and isinstance(value[0], str):
            words += [f"{option}={item}" for item in value]
        else:
            words.append(f"{option}={value if isinstance(value, str) else json.dumps(value)}")
    return words


class Faces:
    """A new process for each call of the CLI. The library and the server keep their caches."""

    NAMES = ("CLI", "Library", "MCP")

    def __init__(self, root, scene=None, **options):
        self.game = scenewright.connect(root, scene=scene, timeout=600, **options)
        self._root = root
        self._options = as_words({"project": str(root), "timeout": 600, **options})
        self._options += [f"--scene={scene}"] if scene else []
        self._server = Server([*PROGRAM, "serve", "--handle-after=600", *self._options])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.__exit__()

    def cost(self, face, operation, params):
        if face == "CLI":
            return cost_of(lambda: self._cli(operation, params), lambda: sum(os.times()[2:4]))
        if face == "MCP":
            return cost_of(lambda: self._mcp(operation, params), lambda: self._server.cpu_seconds)
        return cost_of(lambda: self._library(operation, params))

    def _cli(self, operation, params):
        words = [operation.replace("_", "-"), *as_words(params)]
        if operation == "batch_execute":
            words = ["batch", "inline", json.dumps(params["commands"])]
        if operation == "playtest":
            words = [operation, json.dumps(params["steps"])]
        done = subprocess.run(
            [*PROGRAM, *words, *self._options],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        is_verdict = done.returncode == 1 and operation in _VERDICTS and done.stdout
        if done.returncode and not is_verdict:
            raise RuntimeError(f"{words} failed: {done.stdout}{done.stderr}")

    def _library(self, operation, params):
        try:
            self.game.perform(operation, **params)
        except scenewright.Failed as error:
            if operation not in _VERDICTS or error.result is None:
                raise

    def _mcp(self, operation, params):
        may_fail = operation in _VERDICTS
        if not get_operation(operation).tool:
            operation, params = "run", {"command": operation, "params": params}
        self._server.call(operation, params, may_fail=may_fail)
