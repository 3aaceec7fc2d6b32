"""Real merges, beside `git merge-file` and unityflow. The tests' own reader judges each result.

It needs `../shared/merges`. unityflow needs Python 3.12 or later, and is left out without one.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from benchmarks.environments import CACHE, SCRIPTS, install
from benchmarks.files import peak_mib, seconds
from tests.cli_runner import COMMAND, cli
from tests.merge import judge

MERGES = Path(__file__).resolve().parents[2] / "shared" / "merges"
NAMES = ("base", "ours", "theirs")
_LOCAL_ID = re.compile(rb"(\{fileID: |^--- !u!\d+ &)(-?[1-9]\d*)(?=\}|\s)", re.MULTILINE)


def real_merges():
    """Each merge's entry in the index, and its three versions."""
    found = {}
    with tarfile.open(MERGES / "merges.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            found[tuple(member.name.split("/")[-2:])] = archive.extractfile(member).read()
    index = json.loads((MERGES / "index.json").read_text(encoding="utf-8"))
    return [(entry, [found[entry["folder"], name] for name in NAMES]) for entry in index]


def merged(tool, entry, versions):
    """The tool's exit code, its result, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in NAMES]
        for file, data in zip(files, versions, strict=True):
            file.write_bytes(data)
        started = time.perf_counter()
        code = tool(*files, entry["path"])
        return code, files[1].read_bytes(), time.perf_counter() - started


def run(*words):
    return subprocess.run(words, capture_output=True).returncode


def in_process(base, ours, theirs, path):
    return cli("merge", base, ours, theirs, "--path", path).code


def as_process(base, ours, theirs, path):
    return run(*COMMAND, "merge", base, ours, theirs, "--path", path)


def git(base, ours, theirs, path):
    return run("git", "merge-file", ours, base, theirs)


def find_unityflow():
    program = CACHE / "unityflow" / SCRIPTS / "unityflow"
    if not shutil.which(program) and sys.version_info >= (3, 12):
        install(CACHE / "unityflow", "unityflow==0.11.4")
    if not shutil.which(program):
        return None
    return lambda base, ours, theirs, path: run(
        program, "merge", base, ours, theirs, "-o", ours, "--path", path
    )


def quality(name, tool, merges, workers=1):
    with ThreadPoolExecutor(workers) as pool:
        outcomes = list(pool.map(lambda case: merged(tool, *case), merges))
    clean, verdicts = Counter(), Counter()
    for (entry, versions), (code, data, _) in zip(merges, outcomes, strict=True):
        if code == 0:
            clean[entry["text_conflict"]] += 1
            try:
                verdicts[judge.verdict(versions, data, clean=True)] += 1
            except (yaml.YAMLError, LookupError, ValueError):
                verdicts["broken"] += 1
    totals = Counter(entry["text_conflict"] for entry, _ in merges)
    return {
        f"{name}: clean, of the {totals[True]} that git leaves in conflict": clean[True],
        f"{name}: clean, of the {totals[False]} that git merges": clean[False],
        f"{name}: clean but with new damage": verdicts["broken"],
        f"{name}: clean but lacking a change (a list is one value)": verdicts["lossy"],
    }


def start_up(merges, unityflow):
    """Every seventh merge by size, each followed by a `hierarchy`."""
    sample = sorted(merges, key=lambda case: len(case[1][1]))[3::7]
    merging, reading = [], []
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "Demo")
        cli("demo", project)
        for case in sample:
            merging.append(merged(as_process, *case)[2])
            started = time.perf_counter()
            assert run(*COMMAND, "hierarchy", "--project", project) == 0
            reading.append(time.perf_counter() - started)
    ours, floor = statistics.median(merging), statistics.median(reading)
    figures = {
        "The median merge, as a process": f"{ours * 1000:.0f} ms",
        "That, over `hierarchy` on the demo": f"{ours / floor:.2f} times",
    }
    if unityflow:
        theirs = statistics.median(merged(unityflow, *case)[2] for case in sample)
        figures["unityflow's median merge"] = f"{theirs * 1000:.0f} ms"
    return figures


def repeated(data, times):
    """A scene with several copies of its objects, each copy under other ids."""
    start = data.index(b"--- !u!")

    def copy(number):
        def renumber(found):
            return b"%s%d" % (found[1], (int(found[2]) + number * 10**16) % 2**63)

        return _LOCAL_ID.sub(renumber, data[start:])

    return data[:start] + b"".join(map(copy, range(times)))


def growth(merges):
    scenes = [case for case in merges if case[0]["path"].endswith(".unity")]
    entry, versions = max(scenes, key=lambda case: len(case[1][1]))
    costs = []
    for times in (1, 10):
        larger = [repeated(version, times) for version in versions]

        def work(larger=larger):
            merged(in_process, entry, larger)

        costs.append((len(larger[1]) / 1e6, seconds(work, rounds=1), peak_mib(work)))
    return {f"A {size:.1f} MB scene": f"{cpu:.2f} s, {peak:.0f} MiB" for size, cpu, peak in costs}


def measure():
    if not MERGES.is_dir():
        return {"Skipped": "the real merges are not here"}
    merges, unityflow = real_merges(), find_unityflow()
    figures = quality("Scenewright", in_process, merges) | quality("git", git, merges)
    if unityflow:
        figures |= quality("unityflow", unityflow, merges, os.cpu_count())
    return figures | start_up(merges, unityflow) | growth(merges)
