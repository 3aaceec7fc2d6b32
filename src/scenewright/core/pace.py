"""Lets the long loops over one huge file end with their call.

Parsed documents are shared between calls, so they cannot hold a call's deadline themselves.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from scenewright.core.deadline import Deadline
from scenewright.core.memory import require_room

T = TypeVar("T")

LONG_RUN = 8192
"""So many lines or items are done between two calls of `keep_pace`."""
_WORK_RUN = 256
_deadline: ContextVar[Callable[[], Deadline] | None] = ContextVar("deadline", default=None)


@contextmanager
def paced_by(deadline: Callable[[], Deadline] | None) -> Iterator[None]:
    """Give this thread's long loops a deadline, or with None let them finish."""
    before = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(before)


def keep_pace(undone: str = "A large file was not read") -> None:
    require_room()
    if deadline := _deadline.get():
        deadline().require_time(undone)


def paced(items: Sequence[T]) -> Iterable[T]:
    """The items, for as long as the call has time and memory."""
    return items if len(items) <= LONG_RUN else _in_runs(items)


def paced_work(items: Iterable[T]) -> Iterator[T]:
    """As `paced`, for items that are each far more work than a line, such as documents to edit."""
    for count, item in enumerate(items, 1):
        if count % _WORK_RUN == 0:
            keep_pace("The work on a large file was not finished")
        yield item


def _in_runs(items: Sequence[T]) -> Iterator[T]:
    for start in range(0, len(items), LONG_RUN):
        keep_pace()
        yield from items[start : start + LONG_RUN]
