"""What one call works on: its project, the backend that serves it, and whether it may write."""

from __future__ import annotations

import gc
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from scenewright.core.backend import Backend, Call
from scenewright.core.catalog import Catalog
from scenewright.core.command_table import known_commands
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused, ScenewrightError, Unreachable, joined_fix, option_fix
from scenewright.core.objects import names_asset
from scenewright.engine.options import Options, may_save_scenes
from scenewright.engine.project_state import Projects, ProjectState
from scenewright.engine.reach import Reach
from scenewright.files.editing.journal import is_under_way

if TYPE_CHECKING:
    from scenewright.files.backend import FileBackend
    from scenewright.files.editing.transaction import Transaction
    from scenewright.pipeline.diagnosis import Diagnosis
    from scenewright.project.model.resolve import FileResolver
    from scenewright.project.model.view import ProjectView
    from scenewright.recipes.facts import ProjectFacts


_ADD_EDIT_FILES = "add `--edit-files`"
_NO_EDITOR = ("no_editor", "editor_crashed", "stale_descriptor")


class EditorNeeded(Unreachable):
    """Nothing ran, because no Editor has the project open. Starting one would help."""

    work = ""


def file_commands() -> Catalog:
    """The commands of the file backend, also while an Editor serves the call."""
    from scenewright.files.commands import HANDLERS

    return Catalog(handler.command for handler in HANDLERS.values())


class CallTarget:
    """The project and the backend of one call. Each is chosen when it is first needed."""

    def __init__(
        self, options: Options, projects: Projects, deadline: Deadline, note: Callable[[str], None]
    ) -> None:
        self.chosen_state: ProjectState | None = None
        self.chosen_backend: Backend | None = None
        self.absence_note = ""
        """What the call was told about there being no Editor."""
        self.save_note = ""
        """What the call is to be told about a save that was interrupted before it."""
        self._options = options
        self._projects = projects
        self.memory = projects.memory
        self._deadline = deadline
        self._note = note
        self._file_backends: list[FileBackend] = []
        self._obstacle: Diagnosis | None = None

    @property
    def state(self) -> ProjectState:
        if self.chosen_state is None:
            self.chosen_state = self._projects.choose(self._options)
            may_launch = self._options.launch and not self._options.offline
            if may_launch and not self._projects.given_instead_of(self.chosen_state.root):
                self.chosen_state.join_launched_editor()
            if is_under_way(self.chosen_state.root):
                from scenewright.files.editing.recovery import half_save_note

                self.save_note = half_save_note(self.chosen_state.root, self._deadline)
        return self.chosen_state

    def has_project(self) -> bool:
        try:
            return self.state is not None
        except Unreachable:
            return False

    def has_editor(self) -> bool:
        return self.has_project() and self.backend(self._deadline).kind == "editor"

    def own_root(self) -> Path | None:
        """The project that the engine was given, else that of this call, if there is one."""
        if not self.has_project():
            return None
        return Path(self._projects.given_instead_of(self.state.root) or self.state.root)

    def backend(self, deadline: Deadline) -> Backend:
        """The Editor if one is open and can be asked, and otherwise the files."""
        if self.chosen_backend is None:
            self.chosen_backend = self._live_backend(deadline) or self._file_backend()
        return self.chosen_backend

    def forget_backend(self) -> None:
        self.release()
        self.chosen_backend = self._obstacle = None

    def forget_files(self) -> None:
        self.forget_backend()
        self._file_backends.clear()
        if self.chosen_state:
            self.chosen_state.forget_workspace()
        gc.collect()

    def release(self) -> None:
        """Let other writers have the files. Edits that were not committed are dropped."""
        if backend := self._chosen_file_backend():
            backend.close()
        if self.chosen_state:
            self.chosen_state.end_call()

    def deleted(self) -> list[str]:
        """The files that this call has deleted."""
        return [path for backend in self._file_backends for path in backend.deleted]

    def save_notes(self) -> list[str]:
        """The notes on saves. That of a recovery takes the place of the warning before it."""
        notes = [note for backend in self._file_backends for note in backend.save_notes]
        return notes or list(filter(None, [self.save_note]))

    def files(self) -> ProjectView:
        from scenewright.project.model.view import ProjectView

        transaction = self._transaction()
        return transaction.edited_view() if transaction else ProjectView(self.state.workspace)

    def file_resolver(self) -> FileResolver:
        from scenewright.project.model.resolve import FileResolver

        transaction = self._transaction()
        if transaction is None:
            return FileResolver(self.files(), self._options.scene)
        transaction.targets.writing = False
        return transaction.targets

    def require_writable(self, call: Call, *, live: bool) -> None:
        """Refuse a write that this call may not make to this project."""
        name, traits = call.command.name, call.command.traits
        if not (live or traits.in_editors):
            self.require_may_edit_files(f"'{name}'")
        if not live:
            return self.require_files_writable(f"'{name}'")
        if self.state.lease and self._options.saves_launched:
            self._require_edit_kept(call)
        return self.require_own(f"'{name}'")

    def _require_edit_kept(self, call: Call) -> None:
        """Refuse a scene edit that would end with the launched Editor, as saving is denied."""
        is_in_scene = call.command.traits.edits_scene and not names_asset(call.args.get("target"))
        is_meant_to_last = not (call.args.get("allow-play-mode") or call.args.get("dry-run"))
        if is_in_scene and is_meant_to_last and not may_save_scenes(self._options):
            raise Refused(
                f"'{call.command.name}' would be lost when the launched Editor is ended, "
                "because saving scenes is denied.",
                fix=option_fix(
                    "Lift the --deny, or start Unity with `open` and end it with `close`.",
                    for_a_call="Start Unity with `open`, and end it with `close`.",
                ),
                code="not_saved",
            )

    def require_may_edit_files(self, work: str) -> None:
        """Refuse `work` that writes files by itself, unless --edit-files or --offline was given."""
        if not self._options.may_edit_files:
            fix = option_fix("Pass --edit-files to allow that.", change=_ADD_EDIT_FILES)
            raise Refused(f"{work} writes files.", fix=fix, code="needs_offline")

    def require_files_writable(self, work: str) -> None:
        """Refuse `work` that writes the project's files, unless the options allow that."""
        self.require_own(work)
        if self._obstacle:
            raise self.needs_editor(work, self._to_edit_files("Or `close` it, and edit the files"))
        if not self._options.may_edit_files:
            raise self.needs_editor(work, self._to_edit_files("Or edit the files"))

    def _to_edit_files(self, advice: str) -> str:
        """Advice to work on the files, with the option for that if this caller lacks it."""
        if self._options.may_edit_files:
            return f"{advice}."
        change = f"{_ADD_EDIT_FILES}, to edit the files with no Editor"
        return option_fix(f"{advice}, with --edit-files or --offline.", change=change)

    def output_path(self, given: str) -> Path:
        """Where to save a report or an image. It must not be among another project's files."""
        from scenewright.host.choose_project import project_holding

        path = Reach(self._options, self).local_path(given)
        if holder := project_holding(path):
            self.require_own(f"Saving {given}", holder)
        return path

    def needs_editor(self, work: str, alternative: str = "") -> ScenewrightError:
        """The error for `work` that the files cannot do, with why there is no Editor to do it."""
        if self._options.offline:
            return Refused(
                f"{work} cannot be done from the files.",
                fix=option_fix(
                    "Open the Editor, and leave out --offline.",
                    for_a_call="`find_commands` lists what the files can do.",
                    change="use `--edit-files` in place of `--offline`, and to open the Editor",
                ),
                code="needs_editor",
            )
        error = self._obstacle.error() if self._obstacle else self.state.reconnector.absence()
        message = f"{work} needs an Editor. {error.message}"
        if error.code not in _NO_EDITOR or self._options.policy.read_only:
            return error.reworded(message=message, fix=joined_fix(error.fix, alternative))
        start = option_fix(
            "Or start Unity, with `open` or --launch.", for_a_call="Or start Unity with `open`."
        )
        fix = joined_fix(error.fix, start, alternative)
        needed = EditorNeeded(message, fix=fix, code=error.code)
        needed.work = work
        return needed

    def needs_files(self, name: str) -> Refused | None:
        """The error for a command that only the files have, while an Editor has the project."""
        if self._transaction() or name in known_commands():
            return None
        command = file_commands().find(name)
        if command is None or command.known:
            return None
        return Refused(
            f"'{command.name}' edits the project's files, which an open Editor would overwrite.",
            fix=joined_fix("`close` the Editor.", self._to_edit_files("Then run it again")),
            code="editor_open",
        )

    def require_own(self, work: str, root: Path | None = None) -> None:
        """Refuse `work` that changes another project than the one that was given."""
        root = root or self.state.root
        if given := self._projects.given_instead_of(root):
            raise Refused(
                f"{work} can change {root}, but Scenewright was started for {given}.",
                fix=option_fix(
                    "Work on that project, or use a Scenewright whose --project is this one.",
                    for_a_call="Work on that project.",
                    change="start a server whose `--project` is this one",
                ),
                code="other_project",
            )

    def _chosen_file_backend(self) -> FileBackend | None:
        if self._file_backends and self._file_backends[-1] is self.chosen_backend:
            return self._file_backends[-1]
        return None

    def _transaction(self) -> Transaction | None:
        backend = self._chosen_file_backend()
        return backend.transaction if backend else None

    def _live_backend(self, deadline: Deadline) -> Backend | None:
        if self._options.offline:
            return None
        reconnector = self.state.reconnector
        pid = reconnector.editor_pid(deadline)
        if pid is None:
            self.absence_note = reconnector.absence_note()
            self._note(self.absence_note)
            return None
        self._obstacle = reconnector.obstacle(deadline)
        if self._obstacle:
            cause = self._obstacle.cause
            self._note(f"{cause}\nSo the saved files were read, without its unsaved changes.")
            return None
        from scenewright.pipeline.backend import LiveBackend

        return LiveBackend(reconnector, pid, self._options.scene, facts=self.facts)

    def facts(self) -> ProjectFacts:
        from scenewright.engine.editor_facts import EditorFacts

        return EditorFacts(self.files())

    def _file_backend(self) -> Backend:
        from scenewright.files.backend import FileBackend

        options = self._options
        backend = FileBackend(
            self.state.workspace, options.scene, force=options.force, needs_editor=self.needs_editor
        )
        self._file_backends.append(backend)
        return backend
