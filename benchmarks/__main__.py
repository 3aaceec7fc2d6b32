"""Run the benchmarks and print their Markdown tables. Use a quiet machine."""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import peer
from benchmarks.environments import CACHE, install
from benchmarks.side_by_side import HEADER, Bench

SIDE_BY_SIDE = ("start", "reads", "requests", "creates", "command_line", "memory")
ALONE = tuple(
    path.stem
    for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
    if "\ndef measure(" in path.read_text(encoding="utf-8")
)


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=SIDE_BY_SIDE + ALONE, default=SIDE_BY_SIDE + ALONE
    )
    parser.add_argument(
        "--rounds",
        type=int,
        default=15,
        help="samples of each slow measure, at least 2 (default 15)",
    )
    parser.add_argument(
        "--peer",
        type=Path,
        default=CACHE / "mcp-for-unity",
        help=f"the virtual environment for {peer.REQUIREMENT}, made if it is missing",
    )
    options = parser.parse_args()
    print(
        f"{platform.system()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}. Times: median (p95)."
    )

    if parts := [part for part in SIDE_BY_SIDE if part in options.only]:
        install(options.peer, peer.REQUIREMENT)
        with (
            tempfile.TemporaryDirectory() as folder,
            Bench(options.peer, Path(folder), options.rounds) as bench,
        ):
            print_table(HEADER, (row for part in parts for row in getattr(bench, part)()))
    for part in ALONE:
        if part in options.only:
            print_table(
                (part.title(), "Scenewright"), import_module(f"benchmarks.{part}").measure().items()
            )


main()
