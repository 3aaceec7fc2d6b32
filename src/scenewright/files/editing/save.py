"""Writes a session's changes: checked first, staged beside their files, then swapped in, what is needed first."""

import difflib
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from scenewright.core.errors import Failed, Refused
from scenewright.files.editing.file_editor import local_ids
from scenewright.files.editing.transaction import Transaction
from scenewright.files.model.graph import Scene
from scenewright.files.model.prefabs import build_scene
from scenewright.files.store.asset_paths import require_inside
from scenewright.files.store.cache import digest
from scenewright.files.text.document import UnityFile
from scenewright.host.locks import writer_lock

Changes = dict[str, bytes | None]

_STAGED = ".scenewright-{}.tmp"  # Unity skips such a name.
_GUID = re.compile(rb"guid: (\w+)")


def save(transaction: Transaction, guard: Callable[[], None]) -> list[str]:
    """Returns the paths of the files written or deleted. `guard` may refuse at the last moment."""
    changes = transaction.flush()
    if not (changes or transaction.folders):
        return []
    for path, data in changes.items():
        if data is not None and path in transaction.edited:
            _check(transaction, path, data)
    with writer_lock(transaction.workspace.root):
        guard()
        originals = {path: _unchanged(transaction, path) for path in changes}
        _apply(
            transaction,
            {path: changes[path] for path in _in_order(transaction, changes)},
            originals,
        )
    return sorted(changes)


def unified_diff(transaction: Transaction, before: Changes) -> str:
    """What has changed since `before`, an earlier `flush`."""
    after, lines = transaction.flush(), []
    for path in sorted(before.keys() | after.keys()):
        old, new = (
            state[path] if path in state else transaction.source.read(path)
            for state in (before, after)
        )
        names = (
            f"a/{path}" if old is not None else "/dev/null",
            f"b/{path}" if new is not None else "/dev/null",
        )
        if old != new and b"\0" in (old or b"") + (new or b""):
            lines.append(f"Binary files {names[0]} and {names[1]} differ")
        elif old != new:
            old_lines, new_lines = (
                (data or b"").decode("utf-8", "replace").splitlines() for data in (old, new)
            )
            lines += difflib.unified_diff(old_lines, new_lines, *names, lineterm="")
    return "\n".join(lines)


def _check(transaction: Transaction, path: str, data: bytes) -> None:
    """Read the result afresh: it must hold the tree that was meant, and no broken link that it did not have."""
    reread = build_scene(transaction, UnityFile.parse(path, data))
    meant = transaction.scene(path)
    faults = _faults(reread)
    if faults:
        former = transaction.pending.get(path) or transaction.source.read(path)
        faults -= (
            _faults(build_scene(transaction, UnityFile.parse(path, former))) if former else set()
        )
    if _shape(reread) != _shape(meant):
        faults.add("its objects would not read back as they were edited")
    if faults:
        message = f"{path} was not saved, because {min(faults)}."
        raise Failed(
            message, fix="Make this change in the Editor. No file was changed.", code="unsafe_edit"
        )


def _faults(scene: Scene) -> set[str]:
    faults = {f"for object {problem.id}, {problem.message}" for problem in scene.problems}
    used = {id for each in scene.file.documents.values() for id in local_ids(each)}
    return faults | {f"fileID {id} would be missing" for id in used - {0, *scene.file.documents}}


def _shape(scene: Scene) -> dict[int, tuple[int, set[int]]]:
    return {
        node.id: (node.parent.id if node.parent else 0, {each.id for each in node.components})
        for node in scene.walk()
    }


def _unchanged(transaction: Transaction, path: str) -> bytes | None:
    """The file's bytes on disk, which must be those that the edits were made to."""
    require_inside(transaction, path, path.partition("/")[0])
    data, file = transaction.source.read(path), transaction.workspace.root / path
    if (data if data is None else digest(data)) != transaction.seen[path]:
        message = f"{path} changed on disk after it was read, so nothing was saved."
        raise Refused(message, fix="Run the call again, on the new contents.", code="file_changed")
    if data is not None and not os.access(file, os.W_OK):
        raise Refused(
            f"{path} is read-only.", fix="Check it out, or make it writable.", code="read_only_file"
        )
    return data


def _in_order(transaction: Transaction, changes: Changes) -> list[str]:
    """Each asset after its `.meta` and the assets that it points at. Deletions last, a `.meta` after its asset."""
    written = [path for path, data in changes.items() if data is not None]
    by_guid = {transaction.guid(path): path for path in written if not path.endswith(".meta")}
    ordered: dict[str, None] = {}
    visited: set[str] = set()
    pending = [
        (path, False)
        for path in sorted(written, key=lambda path: (path.endswith(".meta"), path), reverse=True)
    ]
    while pending:
        path, is_ready = pending.pop()
        if is_ready:
            ordered[path] = None
        elif path in changes and path not in visited:
            visited.add(path)
            guids = () if path.endswith(".meta") else set(_GUID.findall(changes[path] or b""))
            needs = [f"{path}.meta", *(by_guid.get(guid.decode(), "") for guid in guids)]
            pending += [
                (path, True),
                *((each, False) for each in needs if changes.get(each) is not None),
            ]
    return [*ordered, *sorted(path for path, data in changes.items() if data is None)]


def _apply(transaction: Transaction, changes: Changes, originals: Changes) -> None:
    root, folders = transaction.workspace.root, transaction.folders
    undo: list[Callable[[], object]] = []
    try:
        for folder in sorted(
            path for path, exists in folders.items() if exists and not (root / path).is_dir()
        ):
            (root / folder).mkdir(parents=True)
            undo.append((root / folder).rmdir)
        for parent in {(root / path).parent for path in changes}:
            for leftover in parent.glob(_STAGED.format("*")):  # From a save that was killed.
                leftover.unlink()
        staged = {
            path: _stage(root / path, data, undo)
            for path, data in changes.items()
            if data is not None
        }
        for path, file in staged.items():
            if path in transaction.moved_from and (root / transaction.moved_from[path]).is_file():
                shutil.copymode(root / transaction.moved_from[path], file)
        for path in changes:
            _swap(root / path, staged.get(path))
            undo.append(partial(_restore, root / path, originals[path]))
    except BaseException as error:
        for step in reversed(undo):
            with suppress(OSError):
                step()
        if isinstance(error, OSError):
            fix = "Free some space or check the permissions, then run the call again. The files were put back."
            raise Failed(f"Saving failed: {error}.", fix=fix, code="save_failed") from None
        raise
    for folder in sorted((path for path, exists in folders.items() if not exists), reverse=True):
        with suppress(OSError):  # Someone has put a file in it meanwhile, or it was never on disk.
            (root / folder).rmdir()


def _stage(file: Path, data: bytes, undo: list[Callable[[], object]]) -> Path:
    file = file.resolve()
    staged = file.with_name(_STAGED.format(os.urandom(8).hex()))
    undo.append(staged.unlink)
    with staged.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if file.exists():
        shutil.copymode(file, staged)
    return staged


def _swap(file: Path, staged: Path | None) -> None:
    if staged:
        os.replace(staged, file.resolve())
    else:
        file.unlink()


def _restore(file: Path, data: bytes | None) -> None:
    _swap(file, None if data is None else _stage(file, data, []))
