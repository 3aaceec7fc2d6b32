"""Running the command line in tests.

done = cli("run", "gameobject", "create", "--name", "Ball", "--project", editor.project, "--json")
assert (done.code, done.json["name"]) == (0, "Ball")
"""

import contextlib
import io
import json
import os
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

from scenewright.cli.main import main

COMMAND = (sys.executable, "-m", "scenewright")


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments, stdin=b"", cwd=".", env=None):
    """Run in this process, which is quick. Not for several threads at once."""
    source, out, err = (
        io.TextIOWrapper(io.BytesIO(data), encoding="utf-8") for data in (_bytes(stdin), b"", b"")
    )
    with (
        mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err),
        mock.patch.dict(os.environ, env or {}),
        contextlib.chdir(cwd),
    ):
        code = main([str(argument) for argument in arguments])
    return Finished(code, *(_text(stream.detach().getvalue()) for stream in (out, err)))


def cli_process(*arguments, stdin=b"", cwd=None, env=None):
    """Run as a process of its own."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=_bytes(stdin),
        capture_output=True,
        cwd=cwd,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
        timeout=120,
    )
    return Finished(done.returncode, _text(done.stdout), _text(done.stderr))


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def _text(data):
    return data.decode(errors="replace").replace("\r\n", "\n")
