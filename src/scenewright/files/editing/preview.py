"""A dry run: a transaction that starts from another one's files, and the diff that it shows."""

from collections.abc import Hashable, Iterator

from scenewright.files.editing.text_diff import text_diff
from scenewright.files.editing.transaction import Transaction
from scenewright.unity.file_kinds import is_binary

_LARGEST_SHOWN = 1 << 20


def trial_of(transaction: Transaction) -> Transaction:
    """A transaction to throw away, whose changes leave the given one as it is."""
    trial = Transaction(transaction.workspace, None, {}, _AsEdited(transaction))
    trial.targets = transaction.targets.for_view(trial)
    return trial


class _AsEdited:
    """The `Source` of a transaction's files. An edited one is written out only if it is read."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._paths = {transaction.location(path): path for path in transaction.changed_paths()}
        self._contents: dict[str, bytes | None] = {}
        self.disk = transaction.source.disk
        self.changed = self.unsaved = self._paths.keys()

    def list(self, folder: str) -> dict[str, bool]:
        return dict(self._transaction.listing(folder))

    def read(self, path: str) -> bytes | None:
        if path not in self._paths:
            return self._transaction.source.read(path)
        if path not in self._contents:
            self._contents[path] = self._transaction.read(self._paths[path])
        return self._contents[path]

    def stamp(self, path: str) -> Hashable | None:
        return None if path in self._paths else self._transaction.source.stamp(path)


def unified_diff(trial: Transaction) -> str:
    """What a trial has changed. A moved file is named, and only its edits are shown."""
    written, origins = trial.flush(), trial.source.origins
    moved_away = {old for new, old in origins.items() if old != new}
    lines = []
    for path in sorted({*written, *origins}):
        former = origins.get(path) or path
        if former != path:
            lines += [f"rename from {former}", f"rename to {path}"]
        if path in written:
            lines += _changes(former, trial.start.read(trial.location(former)), path, written[path])
        elif origins[path] is None and path not in moved_away:
            lines += _changes(path, _deleted(trial, trial.location(path)), path, None)
    return "\n".join(lines)


def _deleted(trial: Transaction, location: str) -> bytes | None:
    file = trial.workspace.root / location
    if file.is_file() and file.stat().st_size > _LARGEST_SHOWN:
        return b"\0"
    return trial.start.read(location)


def _changes(old_path: str, old: bytes | None, path: str, new: bytes | None) -> Iterator[str]:
    if old == new:
        return
    old_name = "/dev/null" if old is None else f"a/{old_path}"
    new_name = "/dev/null" if new is None else f"b/{path}"
    if is_binary(old or b"") or is_binary(new or b""):
        yield f"Files {old_name} and {new_name} differ"
    else:
        yield from text_diff(_text(old), _text(new), old_name, new_name)


def _text(data: bytes | None) -> str:
    return (data or b"").decode("utf-8", "replace")
