"""One lock for each project, across processes, so that two agents do not compile or play over each other."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Unreachable

STATE_FOLDER = Path("Library", "Scenewright")


@contextmanager
def project_lock(root: Path, work: str, deadline: Deadline) -> Iterator[None]:
    """The system frees the lock when its holder dies."""
    from filelock import FileLock, Timeout

    (root / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    holder_file = root / STATE_FOLDER / "editor.holder"
    lock = FileLock(root / STATE_FOLDER / "editor.lock")
    holder = told = ""
    with ExitStack() as held:
        for _ in deadline.polls():
            with suppress(Timeout):
                held.enter_context(lock.acquire(blocking=False))
                break
            with suppress(FileNotFoundError):
                holder = holder_file.read_text(encoding="utf-8")
            if holder != told:
                deadline.report(f"Waiting for {holder}")
                told = holder
        else:
            raise Unreachable(
                f"The project is locked by {holder or 'another Scenewright'}, which did not end {deadline.ending}.",
                fix="Wait for it, or raise the timeout.",
                code="locked",
            )
        holder_file.write_text(f"'{work}' (pid {os.getpid()}, since {time.strftime('%H:%M:%S')})", encoding="utf-8")
        yield
