"""A call's memory: collecting garbage less often, and running out as an error like any other.

Under a limit such as `ulimit -v`, a call must stop while there is still room. With none left,
Python loops for ever as it unwinds a `with` block, and tree-sitter and numpy end the process.
"""

import errno
import gc
import inspect
import mmap
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from scenewright.core.errors import Failed, OutcomeUnknown, ScenewrightError

COLLECT_AFTER = 20_000
"""A scene, an index or a long batch is very many objects, and none is garbage."""
BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_SPARE_BYTES = 16 << 20  # More than a thread's stack, or the objects between two collections.
_LIBRARY_BYTES = 32 << 20
_M_ARENA_MAX = -8
_NUMPY_BYTES = 100 << 20
_BLAS_THREAD_BYTES = 42 << 20


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Raise the collector's threshold. The caller's program gets its own back afterwards."""
    before = gc.get_threshold()
    is_raised = 0 < before[0] < COLLECT_AFTER
    if is_raised:
        gc.set_threshold(COLLECT_AFTER)
    try:
        yield
    finally:
        if is_raised:
            gc.set_threshold(*before)


def _is_limited() -> bool:
    if sys.platform != "linux":
        return False
    import resource

    kinds = (resource.RLIMIT_AS, resource.RLIMIT_DATA)
    return any(resource.getrlimit(kind)[0] != resource.RLIM_INFINITY for kind in kinds)


def share_heap() -> None:
    """Keep glibc from reserving 64 MB of a limit for each thread, or else a page for each value."""
    if _is_limited():
        import ctypes

        with suppress(AttributeError):  # It is another C library.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def has_room(size: int = 0) -> bool:
    """Whether the process's limit, if it has one, allows so many more bytes and some to spare."""
    try:
        if _is_limited():
            mmap.mmap(-1, size + _SPARE_BYTES, access=mmap.ACCESS_COPY).close()
    except OSError:
        return False
    return True


def require_room(size: int = 0) -> None:
    """Also needed before starting a thread, which is awaited for ever if it dies at once."""
    if not has_room(size):
        raise MemoryError


def load_numpy() -> None:
    """Call this before importing the modules that draw."""
    if "numpy" not in sys.modules:
        threads = os.environ.get(BLAS_THREADS, "")
        count = int(threads) if threads.isdecimal() else os.cpu_count() or 1
        require_room(_NUMPY_BYTES + count * _BLAS_THREAD_BYTES)
        import numpy as np

        np.linalg.inv(np.eye(4))  # The first use takes a buffer, which is then kept.


@contextmanager
def stopping_in_time() -> Iterator[None]:
    """Raise MemoryError in this thread when room runs short, as seen at each garbage collection."""
    thread = threading.get_ident()

    def look(phase: str, _counts: object) -> None:
        if phase == "stop" and threading.get_ident() == thread and not has_room():
            sys.setprofile(_stop)  # An error that is raised here would be ignored.

    if not _is_limited():
        yield
        return
    share_heap()
    gc.callbacks.append(look)
    try:
        yield
    finally:
        gc.callbacks.remove(look)
        if sys.getprofile() is _stop:
            sys.setprofile(None)


def _stop(frame: FrameType, event: str, _argument: object) -> None:
    """Fail the next call of a plain function of ours, where no lock is half taken or released."""
    package = frame.f_globals.get("__name__", "")
    is_ours = package.startswith("scenewright.") and package != __name__
    is_cleanup = frame.f_code.co_flags & inspect.CO_GENERATOR or frame.f_code.co_name == "__exit__"
    if event == "call" and is_ours and not is_cleanup:
        raise MemoryError


def is_out_of_memory(problem: BaseException) -> bool:
    if isinstance(problem, OSError):
        return problem.errno == errno.ENOMEM
    if isinstance(problem, ImportError | RuntimeError | SystemError):  # As from a new thread.
        return not has_room(_LIBRARY_BYTES)
    return isinstance(problem, MemoryError)


@contextmanager
def memory_errors(*, may_have_written: bool) -> Iterator[None]:
    try:
        yield
    except Exception as problem:
        if is_out_of_memory(problem):
            raise out_of_memory(problem, may_have_written=may_have_written) from None
        raise


def out_of_memory(problem: BaseException, *, may_have_written: bool) -> ScenewrightError:
    """The error to raise in its place. What the failed work held is let go first."""
    cause: BaseException | None = problem
    while cause:
        trace = cause.__traceback__
        while trace:  # There may be no room to import `traceback` for this.
            with suppress(RuntimeError):  # The frame is still running.
                trace.tb_frame.clear()
            trace = trace.tb_next
        cause = cause.__context__
    gc.collect()
    message = "Scenewright ran out of memory."
    fix = "Give it more, or ask for less at a time."
    if may_have_written:
        fix = f"Check the project before repeating the call. {fix}"
        return OutcomeUnknown(message, fix=fix, code="out_of_memory")
    return Failed(message, fix=fix, code="out_of_memory")
