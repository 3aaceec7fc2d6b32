"""Spreads a long pass over the machine's cores.

The calling thread does the work itself, and starts helper processes only once it sees that the
rest would take long. Whatever a helper fails or stalls at, the caller does again, so the results
and the errors are the same with helpers and without.

The helpers are plain subprocesses. Those of `multiprocessing` run the user's script again. Those
of loky share the server's stdout, outlast the call, and import modules from the current folder,
which is a project that we do not trust.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from scenewright.core.memory import has_room
from scenewright.host.pool_helper import receive, send

Item = TypeVar("Item")
Result = TypeVar("Result")

JOBS_VARIABLE = "SCENEWRIGHT_JOBS"
_MOST_PROCESSES = 8
_CHUNK_BYTES = 200_000
_LARGE_BYTES = 1_000_000
_SAMPLE_CHUNKS = 8
_CHUNKS_AHEAD = 3
# These are seconds of work. Starting a helper costs about a tenth of one.
_SAMPLE = 0.02  # Windows counts a thread's time in steps of 0.016.
_WORTH_STARTING = 0.15
_WORTH_KEEPING = 0.08
_LONG_SECONDS = 0.5
_IDLE_SECONDS = 300
_STALLED_SECONDS = 1.0
_SLOWEST_BYTES_PER_SECOND = 500_000
_FASTEST_BYTES_PER_SECOND = 150_000_000
_POLL_SECONDS = 0.05
_HELPER = (
    "import sys; sys.path[:] = sys.argv[1:]; import scenewright.host.pool_helper as h; h.main()"
)


def process_count() -> int:
    """How many processes a pass may use, the caller's included."""
    program = os.path.basename(sys.executable or "").lower()
    if not program.startswith("python"):  # Another program has embedded Python.
        return 1
    chosen = os.environ.get(JOBS_VARIABLE, "")
    if chosen.isdecimal():
        return max(1, int(chosen))
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)
    return min(os.cpu_count() or 1, _MOST_PROCESSES)


class Pool:
    """One project's helper processes. Threads may share it."""

    def __init__(self, *, is_lasting: bool) -> None:
        self.is_lasting = is_lasting
        """Its helpers wait for the next call, so that it pays to start them for less work."""
        self._helpers: list[_Helper] = []
        self._lock = threading.Lock()

    def run(
        self,
        work: Callable[[Item], Result],
        items: Sequence[Item],
        sizes: Sequence[int],
        take: Callable[[Item, Result], None],
        keep_time: Callable[[], None],
        *,
        setup_seconds: float = 0.01,
        has_sequel: bool = False,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """Call `take` with each item and the result of its `work`, in any order.

        `sizes` say about how many bytes each item's work reads. `keep_time` is called often, and
        ends the pass by raising. `setup_seconds` is what a running helper needs to take up this
        work. With `has_sequel` a longer pass follows, so that it pays to start helpers for less.
        `meanwhile` is other work of the caller's, which is done once the helpers have theirs. A
        short pass leaves it undone. Work that cannot be pickled stays in this process.
        """
        job = _Job(_chunks(items, sizes), sum(sizes))
        worth_starting = _WORTH_KEEPING if self.is_lasting or has_sequel else _WORTH_STARTING
        is_settled = is_frozen = False
        try:
            while job.unfinished:
                is_settled = is_settled or self._share(job, work, setup_seconds, worth_starting)
                if meanwhile and (is_settled or job.is_sampled):
                    meanwhile()
                    meanwhile = None
                elif chunk := job.next_chunk() or job.overdue_chunk():
                    job.do(chunk, work, take, keep_time)
                    if job.is_long and not (is_frozen or meanwhile):
                        gc.freeze()  # What is open by now lasts, so no collection need walk it.
                        is_frozen = True
                else:
                    keep_time()
                    job.collect(take, _POLL_SECONDS)
                job.collect(take, 0)
        except BaseException:
            job.waiting.clear()
            if job.work:
                self.close()
            raise
        finally:
            if is_frozen:
                gc.unfreeze()
        if job.has_stalled:  # Such a helper would not see its pipe close either.
            self.close()

    def _share(
        self, job: "_Job", work: Callable[[Any], Any], setup_seconds: float, worth_starting: float
    ) -> bool:
        """Offer a job to as many helpers as it is worth. Returns whether that is settled."""
        gain = job.seconds_left - setup_seconds
        if gain <= 0:
            return False
        room = process_count() - 1 if has_room() else 0
        wanted = min(room, int(gain / worth_starting)) if job.is_sampled else 0
        with self._lock:
            self._helpers = [helper for helper in self._helpers if helper.is_alive()]
            new = [helper for helper in self._helpers if helper not in job.offered_to]
            try:
                if new or wanted > len(job.offered_to):
                    job.work = job.work or pickle.dumps(work)
                for _ in range(wanted - max(len(self._helpers), len(job.offered_to))):
                    new.append(_Helper())
                    self._helpers.append(new[-1])
            except (pickle.PicklingError, AttributeError, TypeError, OSError, RuntimeError):
                return True
            for helper in new:
                job.offered_to.append(helper)
                helper.jobs.put(job)
        return len(job.offered_to) >= room

    def close(self) -> None:
        """End the helpers now. A later pass may start others."""
        with self._lock:
            while self._helpers:
                self._helpers.pop().stop()


class _Chunk:
    """The items that one process takes at a time."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.size = 0


def _chunks(items: Sequence[Any], sizes: Sequence[int]) -> list[_Chunk]:
    """Neighbours stay together, since they share prefabs. Large ones go first, to end on time."""
    chunks: list[_Chunk] = []
    for item, size in zip(items, sizes, strict=True):
        if not chunks or chunks[-1].size >= _CHUNK_BYTES:
            chunks.append(_Chunk())
        chunks[-1].items.append(item)
        chunks[-1].size += size
    chunks.sort(key=lambda chunk: -(chunk.size // _LARGE_BYTES))
    # A few small ones lead all the same, as a quick sample of how long the work takes.
    return chunks[-_SAMPLE_CHUNKS:] + chunks[:-_SAMPLE_CHUNKS]


class _Job:
    """One pass, as the caller and the helpers' threads share it."""

    def __init__(self, chunks: list[_Chunk], size: int) -> None:
        self.work = b""
        self.waiting = deque(chunks)
        self.unfinished = set(chunks)
        self.replies: SimpleQueue[tuple[_Chunk, bytes]] = SimpleQueue()
        self.offered_to: list[_Helper] = []
        self.has_stalled = False
        self._timed_seconds = 0.0
        self._timed_size = 0
        self._size_left = size
        self._is_warm = False
        self._busy_at = time.monotonic()

    @property
    def seconds_left(self) -> float:
        """How long the caller alone would take, going by what it has done."""
        if not self._timed_size:
            return self._size_left / _FASTEST_BYTES_PER_SECOND
        return self._timed_seconds * self._size_left / self._timed_size

    @property
    def is_sampled(self) -> bool:
        return self._timed_seconds > _SAMPLE

    @property
    def is_long(self) -> bool:
        return self.is_sampled and self.seconds_left > _LONG_SECONDS

    def do(
        self,
        chunk: _Chunk,
        work: Callable[[Any], Any],
        take: Callable[[Any, Any], None],
        keep_time: Callable[[], None],
    ) -> None:
        """Do a chunk in the caller's thread. The first pays for imports, so it is not timed."""
        started = time.thread_time()
        for item in chunk.items:
            keep_time()
            take(item, work(item))
        self.unfinished.remove(chunk)
        self._size_left -= chunk.size
        if self._is_warm:
            self._timed_seconds += time.thread_time() - started
            self._timed_size += chunk.size
        self._is_warm = True

    def next_chunk(self) -> _Chunk | None:
        with suppress(IndexError):
            while (chunk := self.waiting.popleft()) not in self.unfinished:
                pass
            self._busy_at = time.monotonic()
            return chunk
        return None

    def overdue_chunk(self) -> _Chunk | None:
        """One that a helper still holds, long after the last was handed out."""
        patience = _STALLED_SECONDS + self._size_left / _SLOWEST_BYTES_PER_SECOND
        if time.monotonic() - self._busy_at > patience:
            self.has_stalled = True
            return next(iter(self.unfinished))
        return None

    def collect(self, take: Callable[[Any, Any], None], seconds: float) -> None:
        """Take what the helpers have finished, waiting so long for the first of it."""
        with suppress(Empty):
            while True:
                chunk, reply = self.replies.get(timeout=seconds)
                if chunk in self.unfinished:
                    for item, result in zip(chunk.items, pickle.loads(reply), strict=True):
                        take(item, result)
                    self.unfinished.remove(chunk)
                    self._size_left -= chunk.size
                seconds = 0


class _Helper(threading.Thread):
    """A helper process, and the thread that feeds it."""

    def __init__(self) -> None:
        super().__init__(name="scenewright-helper", daemon=True)
        self.jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _HELPER, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=os.path.dirname(sys.executable),  # Windows could not remove a folder that it is in.
            env=os.environ | {JOBS_VARIABLE: "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.start()

    def stop(self) -> None:
        self.jobs.put(None)
        self._process.kill()
        self.join()

    def run(self) -> None:
        with suppress(OSError, EOFError, Empty, MemoryError), self._process:
            try:
                while job := self.jobs.get(timeout=_IDLE_SECONDS):
                    if job.waiting:
                        self._serve(job)
                    del job
            finally:
                self._process.kill()

    def _serve(self, job: _Job) -> None:
        requests = self._process.stdin
        replies = self._process.stdout
        assert requests
        assert replies
        send(requests, job.work)
        receive(replies)  # It takes no chunk until it is ready, so nobody waits for its start.
        sent: deque[_Chunk] = deque()
        try:
            while True:
                # Only near the end is a chunk better left to whoever is free first.
                ahead = min(_CHUNKS_AHEAD, 1 + len(job.waiting) // 8)
                while len(sent) < ahead and (chunk := job.next_chunk()):
                    sent.append(chunk)
                    send(requests, pickle.dumps(chunk.items))
                    if chunk.size > _LARGE_BYTES:
                        break
                if not sent:
                    break
                job.replies.put((sent[0], receive(replies)))
                sent.popleft()
        finally:
            job.waiting.extend(sent)
        send(requests, b"")
