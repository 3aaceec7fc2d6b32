"""Simulated Editors that are forked from one warm process, which is several times as quick."""

import atexit
import contextlib
import functools
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil

LAUNCH = Path(__file__).with_name("launch.py")
_TURN = threading.Lock()


@functools.cache
def _parent():
    """The socket to the process that forks. It ends when the socket closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-SE", LAUNCH, "--fork"], stdin=theirs, stdout=subprocess.DEVNULL
        )
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours


class ForkedProcess:
    """As much of `subprocess.Popen` as a simulated Editor needs."""

    def __init__(self):
        (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
        with _TURN:
            socket.send_fds(_parent(), [b"."], [its_input, its_output])
            self.pid = int.from_bytes(_parent().recv(8))
        os.close(its_input)
        os.close(its_output)
        self.stdin, self.stdout = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")
        self.returncode = None
        self._process = psutil.Process(self.pid)

    def wait(self):
        self._process.wait()
        self.returncode = 0

    def kill(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.kill()
