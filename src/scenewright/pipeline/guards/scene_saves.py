"""Refusing to save an open scene over a version of its file that the Editor has not loaded."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from scenewright.core.errors import Refused
from scenewright.core.text import some
from scenewright.host.processes import started_at
from scenewright.pipeline.protocol.connection import Connection
from scenewright.recipes.facts import ProjectFacts
from scenewright.unity.file_kinds import conflict_lines

_NAMES_ASKED = 20
_CLOCK_MARGIN = 2
_FIX = (
    "Load the file with `scene open` and discard=true, and redo the unsaved edits. "
    "Or replace it, with `scene save` and overwrite=true."
)


class ChangedScene:
    """A scene's file, of which the Editor may hold an older version."""

    def __init__(self, connection: Connection, facts: ProjectFacts, path: str) -> None:
        self.path = path
        self._copies = connection.scene_copies
        self._data = (connection.root / path).read_bytes()
        self._conflicts = conflict_lines(self._data)
        self._added: list[str] = []
        seen = self._copies.last_seen(path)
        if seen and not self._copies.has_removal_since_change(path):
            self._added = facts.added_object_names(path, seen, self._data)[:_NAMES_ASKED]

    @property
    def may_be_refused(self) -> bool:
        return bool(self._conflicts or self._added)

    def require_loaded(self, lacks: Callable[[list[str]], bool]) -> None:
        """Had the Editor saved or loaded this version, it would have the objects that are new."""
        if self._conflicts:
            raise Refused(
                f"{self.path} holds a merge conflict at line {self._conflicts[0]}, "
                "which a save would overwrite.",
                fix=f"Finish the merge first. {_FIX}",
                code="changed_on_disk",
            )
        if self._added and lacks(self._added):
            raise Refused(
                f"{self.path} has changed on disk, and a save would overwrite that change: "
                f"the file has gained {some(self._added, 3)}, which the Editor lacks.",
                fix=f"Ask whether they were deleted or renamed in Unity, on purpose. {_FIX}",
                code="changed_on_disk",
            )

    def keep(self) -> None:
        self._copies.keep_replaced(self.path, self._data)


def changed_paths(connection: Connection, facts: ProjectFacts) -> list[str]:
    """The scenes that were written since the Editor started, unless we saw it open or save them."""
    editor_start = started_at(connection.descriptor.pid) - _CLOCK_MARGIN
    changed = []
    for path in facts.scene_paths():
        with suppress(OSError):
            state = (connection.root / path).stat()
            is_recent = max(state.st_mtime, state.st_ctime) >= editor_start
            if is_recent and not connection.scene_copies.is_as_seen(path):
                changed.append(path)
    return changed
