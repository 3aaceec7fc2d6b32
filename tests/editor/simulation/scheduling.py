"""The queue that all commands share, and the main thread that runs one of them each tick."""

import threading
import time
from collections import deque

from .basics import Failure, Unloaded


def spawn(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


class Queue:
    """First come, first served. A place is taken before it is awaited, so jobs keep their order."""

    def __init__(self):
        self._places = deque()
        self._moved = threading.Condition()

    def __len__(self):
        return len(self._places)

    def join(self):
        place = object()
        with self._moved:
            self._places.append(place)
        return place

    def wait(self, place, timeout=None):
        with self._moved:
            return self._moved.wait_for(lambda: self._places[0] is place, timeout)

    def leave(self, place):
        with self._moved:
            self._places.remove(place)
            self._moved.notify_all()


class Work:
    def __init__(self, function):
        self._function = function
        self._done = threading.Event()
        self._value = self._error = None
        self.started = self.withdrawn = False

    def run(self):
        self.started = True
        try:
            self._value = None if self.withdrawn else self._function()
        except (Failure, Unloaded) as error:
            self._error = error
        self._done.set()

    def result(self, timeout):
        if not self._done.wait(timeout):
            raise TimeoutError
        if self._error:
            raise self._error
        return self._value


class MainThread:
    def __init__(self, editor):
        self._editor = editor
        self._waiting = deque()
        self._wake = threading.Event()
        self._last_tick = 0
        self.stalled_until = 0.0
        spawn(self._loop)

    @property
    def blocked(self):
        return self._editor.dialog is not None or time.monotonic() < self.stalled_until

    def submit(self, work):
        self._waiting.append(work)
        self._wake.set()

    def _loop(self):
        while self._wake.wait():
            self._wake.clear()
            while self._waiting:
                if tick := self._editor.options.tick:
                    time.sleep(tick - time.monotonic() % tick)
                with self._editor.lock:
                    if not self.blocked:
                        self._waiting.popleft().run()
                        continue
                time.sleep(0.003)
