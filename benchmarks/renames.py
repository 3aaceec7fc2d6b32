"""Renaming a field in 1,000 prefabs, beside a `check` of them. CPU time of new processes."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import scenewright as package
from benchmarks.generated_project import guid, write_project
from benchmarks.project_size import cost, median, scenewright

PREFABS = 1000
SCRIPT = "Assets/Area0/Script0x1.cs"


def write_fleet(root):
    """A small project, and copies of one of its prefabs."""
    write_project(root, 100)
    for number in range(PREFABS):
        path = f"Assets/Area0/Copy{number}.prefab"
        shutil.copy(root / "Assets/Area0/Prop0.prefab", root / path)
        (root / f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid(path)}\n", "utf-8")


def without_index(root, *arguments):
    shutil.rmtree(root.parent / "cache", ignore_errors=True)
    time.sleep(2.1)  # The index keeps no file that is younger.
    return scenewright(root, *arguments)


def rename(root, number):
    old, new = ("speed", "knots") if number % 2 == 0 else ("knots", "speed")
    (root / SCRIPT).write_text((root / SCRIPT).read_text("utf-8").replace(old, new), "utf-8")
    names = ("--class", "Script0x1", "--from", old, "--to", new)
    return without_index(root, "run", "refactor", "rename_field", *names, "--offline")


def measure():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "Game")
        write_fleet(root)
        cost(root, sys.executable, "-m", "compileall", "-q", *package.__path__)
        checking = median(lambda _: without_index(root, "check")).seconds
        renaming = median(lambda number: rename(root, number)).seconds
        assert b"knots: 2" in (root / "Assets/Area0/Copy999.prefab").read_bytes()
    return {
        f"`check` of {PREFABS:,} prefabs, with no index": f"{checking:.2f} s",
        "`refactor rename_field` in all of them": f"{renaming:.2f} s, ×{renaming / checking:.1f}",
    }
