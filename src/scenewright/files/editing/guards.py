"""Keeps offline writes away from an open Editor and from each other."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scenewright.core.errors import Refused

LOCK_FILE = "Temp/UnityLockfile"
_PATIENCE_SECONDS = 2.0


def require_no_editor(root: Path, *, force: bool) -> None:
    """An open Editor would overwrite the files at its next save. One outside a container or WSL shows only its lock."""
    if pid := _editor_pid(root):
        fix = "Leave out --offline to work through that Editor, or close it."
        raise Refused(f"A Unity Editor (pid {pid}) has this project open.", fix=fix, code="editor_open")
    if os.path.lexists(root / LOCK_FILE) and not force:
        fix = "Work through that Editor, or close it. If none is open (a crash leaves the file), pass --force."
        raise Refused(f"{LOCK_FILE} exists, so an Editor may have this project open.", fix=fix, code="editor_open")


def _editor_pid(root: Path) -> int | None:
    """Unity's note of itself and Pipeline's both outlive a crash, so the process must be the one that wrote them."""
    for name, key in (("Library/EditorInstance.json", "process_id"), ("Library/Pipeline/.unity-pipeline-port", "pid")):
        try:
            pid, written = int(json.loads((root / name).read_bytes())[key]), (root / name).stat().st_mtime
        except (OSError, ValueError, TypeError, KeyError):
            continue
        if _ran_since(pid, written):
            return pid
    return None


def _ran_since(pid: int, moment: float) -> bool:
    import psutil

    try:
        process = psutil.Process(pid)
        return process.create_time() <= moment + 2 and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError, OverflowError):
        return False


@contextmanager
def writer_lock(root: Path) -> Iterator[None]:
    """One writer at a time, across processes. The system frees the lock if its holder dies."""
    end = time.monotonic() + _PATIENCE_SECONDS
    with ExitStack() as held:
        while not _try_lock(root, held):
            if time.monotonic() > end:
                fix = "Run the call again when it has finished."
                raise Refused("Another Scenewright is writing to this project.", fix=fix, code="locked")
            time.sleep(0.02)
        yield


def _try_lock(root: Path, held: ExitStack) -> bool:
    if sys.platform == "win32":
        from filelock import FileLock, Timeout

        try:
            held.enter_context(FileLock(root / "Library" / "Scenewright" / "files.lock").acquire(blocking=False))
        except Timeout:
            return False
        return True
    import fcntl

    folder = os.open(root, os.O_RDONLY)  # Locking the folder itself leaves nothing behind in a clean checkout.
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(folder)
        return False
    held.callback(os.close, folder)
    return True
