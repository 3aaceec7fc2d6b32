"""Calls in worker threads: progress, cancellation, and handles for the slow ones."""

from __future__ import annotations

import asyncio
import logging
import os
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from mcp.types import CallToolResult

from scenewright.core.deadline import Progress
from scenewright.core.errors import OutcomeUnknown, Refused, ScenewrightError
from scenewright.core.memory import is_out_of_memory, memory_errors, out_of_memory

KEPT_RESULTS = 16
"""How many finished jobs stay collectable."""
_MAX_THREADS = (
    1024  # Threads start on demand. The bound is high so that slow calls never queue a quick one.
)
_HEARTBEAT = 1.0
_PROGRESS_GAP = 0.1

_T = TypeVar("_T")
SendProgress = Callable[[float, float | None, str], Awaitable[None]]


class Job:
    def __init__(self, tool: str, start: Callable[[Job], Future[CallToolResult]]) -> None:
        self.tool = tool
        self.handle = ""
        self.cancel = threading.Event()
        self.progress = Progress("Working")
        self.started = time.monotonic()
        self._loop = asyncio.get_running_loop()
        self._listeners: set[asyncio.Event] = set()
        self.future = start(self)
        self.future.add_done_callback(lambda _: self._announce())

    def report(self, progress: Progress) -> None:
        self.progress = progress
        self._announce()

    async def next_event(self, seconds: float) -> None:
        """Return at the next report, at the end, or after `seconds`."""
        event = asyncio.Event()
        self._listeners.add(event)
        timer = self._loop.call_later(seconds, event.set)
        try:
            await event.wait()
        finally:
            timer.cancel()
            self._listeners.remove(event)

    def result(self) -> CallToolResult:
        problem = self.future.exception()
        if problem is None or isinstance(problem, ScenewrightError):
            return self.future.result()
        if is_out_of_memory(problem):
            raise out_of_memory(problem, may_have_written=True)
        logging.getLogger(__name__).error("'%s' crashed", self.tool, exc_info=problem)
        raise OutcomeUnknown(
            f"'{self.tool}' ended on a fault in Scenewright "
            f"({type(problem).__name__}), perhaps after it had run.",
            fix="Check the project before repeating it, "
            "and report the traceback in the server's log.",
            code="internal_error",
        )

    def _announce(self) -> None:
        with suppress(RuntimeError):  # The loop is closed: the client has left.
            self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        for event in self._listeners:
            event.set()


class _ProgressStream:
    """One request's progress. MCP wants rising values, but each phase of work counts from 0."""

    def __init__(self, send: SendProgress) -> None:
        self._send = send
        self._value = 0.0
        self._sent_at = 0.0

    async def send(self, progress: Progress) -> None:
        if time.monotonic() - self._sent_at < _PROGRESS_GAP:
            return
        self._sent_at = time.monotonic()
        self._value = max(progress.done or 0, round(self._value + 0.001, 3))
        total = progress.total if progress.total and progress.total >= self._value else None
        await self._send(self._value, total, progress.message)


class Workers:
    """The threads that do the work of all clients."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_MAX_THREADS, "scenewright")
        self._running: dict[Future[Any], threading.Event] = {}

    def submit(self, work: Callable[[], _T], cancel: threading.Event) -> Future[_T]:
        future = self._threads.submit(work)
        self._running[future] = cancel
        future.add_done_callback(self._running.pop)
        return future

    async def in_background(self, work: Callable[[], _T]) -> _T:
        return await asyncio.wrap_future(self.submit(work, threading.Event()))

    def cancel_all(self) -> None:
        for cancel in self._running.copy().values():
            cancel.set()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def ended_within(self, seconds: float) -> bool:
        return not wait(self._running.copy(), seconds).not_done


class Jobs:
    """One caller's jobs. Where several clients share a caller, a handle is a secret."""

    def __init__(self, workers: Workers, handle_after: float, *, is_shared: bool) -> None:
        self.workers = workers
        self._handle_after = handle_after
        self._is_shared = is_shared
        self._handles: dict[str, Job] = {}

    def start(self, tool: str, work: Callable[[Job], CallToolResult]) -> Job:
        with memory_errors(may_have_written=True):  # Work that got no thread stays queued.
            return Job(tool, lambda job: self.workers.submit(lambda: work(job), job.cancel))

    def find(self, handle: str) -> Job:
        if job := self._handles.get(handle):
            return job
        fix = "Check the project before repeating the work."
        if not self._is_shared:
            fix = f"Open handles: {', '.join(self._handles) or 'none'}. {fix}"
        raise Refused(
            f"There is no handle {handle!r}. Its result was collected, "
            "or dropped as too old, or the server restarted.",
            fix=fix,
            code="unknown_handle",
        )

    async def follow(self, job: Job, send: SendProgress) -> CallToolResult:
        """The job's result, or an error with its handle if it is slow. Cancelling cancels it."""
        give_up = time.monotonic() + self._handle_after
        progress = _ProgressStream(send)
        try:
            while not job.future.done():
                if (left := give_up - time.monotonic()) <= 0:
                    raise self._unfinished(job)
                await job.next_event(min(left, _HEARTBEAT))
                if not job.future.done():
                    await progress.send(job.progress)
        except asyncio.CancelledError:
            job.cancel.set()
            raise
        self._handles.pop(job.handle, None)
        return job.result()

    def _unfinished(self, job: Job) -> OutcomeUnknown:
        job.handle = job.handle or f"job-{os.urandom(16 if self._is_shared else 4).hex()}"
        self._handles[job.handle] = job
        finished = [handle for handle, other in self._handles.items() if other.future.done()]
        for handle in finished[:-KEPT_RESULTS]:
            del self._handles[handle]
        return OutcomeUnknown(
            "NOT FINISHED: "
            f"'{job.tool}' is still running after {time.monotonic() - job.started:.0f} s"
            f" ({job.progress.message}). It has neither passed nor failed.",
            fix=f'Do not repeat it. Call wait with {{"handle": "{job.handle}"}} for its result.',
            code="not_finished",
        )
