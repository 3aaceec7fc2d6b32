"""The projects that an engine knows, and what is kept about each from call to call."""

from __future__ import annotations

import os
import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scenewright.core.errors import ScenewrightError
from scenewright.engine.options import Options

if TYPE_CHECKING:
    from scenewright.host.launch import UnityProcess
    from scenewright.host.lease import Lease
    from scenewright.pipeline.reconnect import Reconnector
    from scenewright.project.store.workspace import Workspace


class ProjectState:
    """One project's connection to its Editor, and the cache of its files."""

    def __init__(self, root: Path, port: int | None, *, keeps_helpers: bool = False) -> None:
        self.root = root
        self.port = port
        self._keeps_helpers = keeps_helpers
        self.launched: UnityProcess | None = None
        """The Editor that `--launch` started, which is ours to end."""
        self.lease: Lease | None = None
        """Our share in that Editor, or in one that another caller's `--launch` started."""
        self.has_unsaved = False
        """A call has left a scene unsaved."""
        self.holds_other_edits = False
        """So has another call."""
        self._joining = threading.Lock()

    def join_launched_editor(self) -> None:
        """Share the Editor that another caller has launched, so that it stays until we are done."""
        from scenewright.host.lease import Lease
        from scenewright.host.processes import is_alive

        with self._joining:
            if self.lease and is_alive(self.lease.editor.pid):
                return
            if lease := Lease.join(self.root):
                self.keep_editor_open()  # Any earlier one has ended.
                self.lease = lease

    def keep_editor_open(self) -> None:
        """The launched Editor is no longer anyone's to end."""
        if self.launched:
            self.launched.unwatch(leave_to_watchdog=False)
        if self.lease:
            self.lease.keep_editor_open()
        self.launched = self.lease = None

    @cached_property
    def reconnector(self) -> Reconnector:
        from scenewright.pipeline.reconnect import Reconnector

        return Reconnector(self.root, self.port)

    @cached_property
    def workspace(self) -> Workspace:
        from scenewright.project.store.workspace import Workspace

        return Workspace(self.root, keeps_helpers=self._keeps_helpers)

    def end_call(self) -> None:
        if "workspace" in vars(self):
            self.workspace.store.end_call()

    def end_helpers(self) -> None:
        if "workspace" in vars(self):
            self.workspace.store.pool.close()

    def forget_workspace(self) -> None:
        self.end_helpers()
        vars(self).pop("workspace", None)


class Projects:
    """Chooses each call's project. It keeps the first one that it chose by itself."""

    def __init__(self, options: Options, *, keeps_default: bool = True) -> None:
        self._options = options
        self._keeps_default = keeps_default
        self._given = options.project or os.environ.get("SCENEWRIGHT_PROJECT")
        self._states: dict[tuple[Path, int | None], ProjectState] = {}
        self._default: ProjectState | None = None
        self.memory: dict[str, Any] = {}
        """One entry for each operation that pages through an earlier answer to this caller."""

    def for_caller(self, *, keeps_default: bool) -> Projects:
        """The same projects, with no default chosen yet."""
        projects = Projects(self._options, keeps_default=keeps_default)
        projects._states = self._states
        return projects

    def choose(self, options: Options) -> ProjectState:
        is_default = (options.project, options.port) == (self._options.project, self._options.port)
        if is_default and self._default:
            return self._default
        from scenewright.host.choose_project import choose_project

        root = choose_project(options.project, options.port)
        new = ProjectState(root, options.port, keeps_helpers=options.keeps_helpers)
        state = self._states.setdefault((root, options.port), new)
        if is_default and self._keeps_default:
            state = self._default = self._default or state
        return state

    def end_helpers(self) -> None:
        for state in list(self._states.values()):
            state.end_helpers()

    def with_launched_editors(self) -> list[ProjectState]:
        return [state for state in list(self._states.values()) if state.lease]

    def given_instead_of(self, root: Path) -> str | None:
        """The project that the engine was started for, if it was given one and that is another."""
        if not self._given:
            return None
        try:
            own = self.choose(self._options).root
        except ScenewrightError:
            return self._given
        return None if own == root or own.samefile(root) else str(own)
