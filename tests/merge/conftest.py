from pathlib import Path
from typing import NamedTuple

import pytest

from tests.cli_runner import cli

SIDES = ("base", "ours", "theirs")


class Merged(NamedTuple):
    code: int
    data: bytes
    report: dict

    @property
    def text(self):
        return self.data.decode()

    @property
    def conflicts(self):
        keys = ("kind", "object", "field", "base", "ours", "theirs")
        return [tuple(each[key] for key in keys) for each in self.report["conflicts"]]


def as_bytes(version):
    version = version.text() if hasattr(version, "things") else version
    return version if isinstance(version, bytes) else version.encode()


@pytest.fixture
def merge(tmp_path):
    """Runs `scenewright merge` on three scenes, texts or byte strings."""

    def run(base, ours, theirs, *options):
        files = [Path(tmp_path, name) for name in SIDES]
        for file, version in zip(files, (base, ours, theirs), strict=True):
            file.write_bytes(as_bytes(version))
        done = cli("merge", *files, "--json", *options)
        return Merged(done.code, files[1].read_bytes(), done.json)

    return run
