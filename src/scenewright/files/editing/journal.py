"""Changes many files as one, so that a save which is cut short can be undone or finished.

New contents wait in a staging folder, and deleted files are moved into it. Every step is then one
rename. The plan lists the steps, and the name of a marker file says which one is under way.
"""

import hashlib
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.core.text import some
from scenewright.host.locks import writer_lock

# Unity skips these names. They are under Assets because a rename cannot leave its file system.
STAGING = "Assets/.scenewright-save"
_FINISHED = "Assets/.scenewright-saved"
_PLAN = "plan.json"
_MARKER = re.compile(r"(doing|undoing)-(\d+)")
_WRITABLE = ("Assets", "Packages", "ProjectSettings")


class SaveStep(msgspec.Struct, frozen=True):
    """One rename, with paths relative to the project. With no `source` it makes a folder."""

    source: str
    target: str
    new: str = ""
    """The digest of the staged file, if the step writes one."""
    old: str = ""
    """The digest of the file that it replaces, if there is one."""


class Journal:
    """One save. Its user must hold the project's writer lock."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / STAGING
        self._steps: list[SaveStep] = []
        self._marker = ""

    def begin(self) -> None:
        self._folder.mkdir()
        _copy_owner(self._folder.parent, self._folder)
        (self._folder / ".gitignore").write_bytes(b"*\n")

    def add_folder(self, path: str) -> None:
        self._steps.append(SaveStep("", path))

    def add_move(self, source: str, target: str) -> None:
        self._steps.append(SaveStep(source, target))

    def add_delete(self, path: str) -> None:
        self._steps.append(SaveStep(path, self._next_place()))

    def add_write(self, path: str, data: bytes, new: bytes, old: bytes | None) -> None:
        """Stage a file, with its SHA-256 and that of the one it replaces. Add writes last."""
        staged = self._next_place()
        _write(self._root / staged, data)
        self._steps.append(SaveStep(staged, path, new.hex(), old.hex() if old else ""))

    def _next_place(self) -> str:
        return f"{STAGING}/{len(self._steps)}"

    def run(self) -> None:
        """Take every step. If this raises, call `undo`."""
        _write(self._folder / _PLAN, msgspec.json.encode(self._steps))
        for index, step in enumerate(self._steps):
            self._mark(f"doing-{index}")
            if not self._take(step):
                message = f"{step.target} changed on disk after it was read, so nothing was saved."
                fix = "Run the call again, on the new contents."
                raise Refused(message, fix=fix, code="file_changed")

    def close(self) -> None:
        """Make the save final, and drop what was kept for undoing it."""
        self._folder.rename(self._root / _FINISHED)
        shutil.rmtree(self._root / _FINISHED, ignore_errors=True)

    def undo(self) -> list[str]:
        """Take back the steps so far. Returns the files left alone because someone changed them."""
        left = []
        for index in range(self._position, -1, -1):
            self._mark(f"undoing-{index}")
            if not self._take_back(self._steps[index]):
                left.append(_shown(self._steps[index]))
        if self._marker:
            (self._folder / self._marker).unlink()
        if self._folder.exists():
            shutil.rmtree(self._folder)
        return left

    def recover(self) -> str:
        """Undo the save that a dead process left, or finish it, and say which."""
        self._load()
        taken = [step for step in self._steps[: self._position + 1] if self._is_written(step)]
        is_built_on = any(self._held(step) not in (step.old, step.new) for step in taken)
        if is_built_on and self._marker.startswith("doing"):
            outcome, left = "finished", self._finish()
        else:
            outcome, left = "undone", self.undo()
        note = f"An earlier save was interrupted, and has now been {outcome}."
        if left:
            note += f" These were changed meanwhile, and were left as they are: {some(left)}."
        return note

    def _finish(self) -> list[str]:
        """Take the remaining steps. They are all writes, since one write has been taken."""
        left = []
        for index in range(self._position, len(self._steps)):
            self._mark(f"doing-{index}")
            step = self._steps[index]
            if not (self._is_written(step) or self._take(step)):
                left.append(step.target)
        self.close()
        return left

    def _load(self) -> None:
        self._marker = next(filter(_MARKER.fullmatch, os.listdir(self._folder)), "")
        if not self._marker:
            return
        with suppress(msgspec.DecodeError, FileNotFoundError):
            plan = (self._folder / _PLAN).read_bytes()
            self._steps = msgspec.json.decode(plan, type=list[SaveStep])
        paths = [path for step in self._steps for path in (step.source, step.target) if path]
        if self._position >= len(self._steps) or not all(map(self._is_inside, paths)):
            raise Refused(
                f"{STAGING} holds an interrupted save whose plan is damaged.",
                fix="Compare the project with version control, then delete that folder.",
                code="save_failed",
            )

    def _is_inside(self, path: str) -> bool:
        place = (self._root / path).resolve()
        return any(self._root / top in place.parents for top in _WRITABLE)

    @property
    def _position(self) -> int:
        """The step that may or may not have been taken. Those before it have been."""
        return int(self._marker.partition("-")[2] or -1)

    def _mark(self, name: str) -> None:
        if self._marker:
            (self._folder / self._marker).rename(self._folder / name)
        else:
            (self._folder / name).touch()
        self._marker = name

    def _take(self, step: SaveStep) -> bool:
        """False if the step would overwrite something that it was not planned to."""
        source, target = self._root / step.source, self._root / step.target
        if step.old:
            if self._held(step) != step.old:
                return False
            _keep_copy(target, self._backup(step))
            shutil.copymode(target, source)
            _copy_owner(target, source)
        elif os.path.lexists(target) or not target.parent.is_dir():
            return False
        elif step.new:
            _copy_owner(target.parent, source)
        if step.source:
            os.replace(source, target)
        else:
            target.mkdir()
            _copy_owner(target.parent, target)
        return True

    def _take_back(self, step: SaveStep) -> bool:
        """False if someone has changed what the step made. It is safe to repeat."""
        source, target = self._root / step.source, self._root / step.target
        if not step.source:
            with suppress(OSError):  # It was not made, or someone has put a file in it.
                target.rmdir()
        elif self._is_written(step) and self._held(step) != step.old:
            if self._held(step) != step.new:
                return False
            if step.old:
                os.replace(self._backup(step), target)
            else:
                target.unlink()
        elif not step.new and os.path.lexists(target):
            if os.path.lexists(source) or not source.parent.is_dir():
                return False
            os.replace(target, source)
        return True

    def _is_written(self, step: SaveStep) -> bool:
        return bool(step.new) and not (self._root / step.source).exists()

    def _held(self, step: SaveStep) -> str:
        """The digest of what is at a write's target now, or nothing if there is no file."""
        target = self._root / step.target
        return hashlib.sha256(target.read_bytes()).hexdigest() if target.is_file() else ""

    def _backup(self, step: SaveStep) -> Path:
        return self._root / f"{step.source}.old"


def recover(root: Path, deadline: Deadline) -> str:
    """Settle an interrupted save, if the project has one. Returns a note on what was done."""
    if not (_is_folder(root / STAGING) or _is_folder(root / _FINISHED)):
        return ""
    with writer_lock(root, deadline):
        return recover_locked(root)


def recover_locked(root: Path) -> str:
    """As `recover`, for the holder of the writer lock."""
    note = ""
    try:
        if _is_folder(root / _FINISHED):
            shutil.rmtree(root / _FINISHED)
            note = "An earlier save was interrupted, and has now been finished."
        if _is_folder(root / STAGING):
            note = Journal(root).recover()
    except OSError as error:
        raise Failed(
            f"An earlier save was interrupted, and cannot be undone yet: {error}.",
            fix=f"Check the permissions and run the call again. Keep {STAGING} until then.",
            code="save_failed",
        ) from None
    return note


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _shown(step: SaveStep) -> str:
    return step.target if step.new else step.source


def _write(file: Path, data: bytes) -> None:
    with file.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _keep_copy(file: Path, copy: Path) -> None:
    copy.unlink(missing_ok=True)
    try:
        os.link(file, copy)
    except OSError:  # FAT and some network drives have no hard links.
        shutil.copy2(file, copy)


def _copy_owner(model: Path, file: Path) -> None:
    """Keep a project's files their owner's when root writes them, as it does in a container."""
    if sys.platform != "win32":
        status = model.stat()
        with suppress(OSError):  # Only root may give a file away.
            os.chown(file, status.st_uid, status.st_gid)
