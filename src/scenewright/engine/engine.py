"""The engine behind every face: it runs one operation, and says what came of it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import Struct, structs

from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline, Progress
from scenewright.core.errors import MISSHAPEN, Failed, Refused, ScenewrightError, unreadable
from scenewright.core.memory import collecting_seldom, memory_errors, stopping_in_time
from scenewright.core.operation import DEFAULT_TIMEOUT
from scenewright.core.pace import paced_by
from scenewright.core.policy import Policy
from scenewright.core.results import Circumstances, Result, plain
from scenewright.engine.context import Context
from scenewright.engine.full_context import FullContext
from scenewright.engine.options import Options, may_save_scenes
from scenewright.engine.project_state import Projects
from scenewright.engine.registry import get_operation
from scenewright.host.wsl import local_spelling

_LONGEST_TIMEOUT = 7 * 86_400
_CLOSE_SECONDS = 120


class Reply(Struct, frozen=True):
    """An operation's result, with the circumstances of its call."""

    result: Result
    circumstances: Circumstances

    @property
    def failure(self) -> ScenewrightError | None:
        return self.result.failure()

    def document(self) -> dict[str, Any]:
        """The result as one JSON object. A bad verdict adds `error`, unless the result has one."""
        extras = structs.asdict(self.circumstances)
        if failure := self.failure:
            extras["error"] = {"code": failure.code, "message": failure.message, "fix": failure.fix}
        document: dict[str, Any] = plain(self.result)
        for key, value in extras.items():
            if value and not document.get(key):
                document[key] = plain(value)
        return document


class Engine:
    """Performs operations under one set of options. Several threads may share it."""

    def __init__(self, options: Options, projects: Projects | None = None) -> None:
        self.options = options
        self._projects = projects or Projects(options)

    def for_caller(self, *, keeps_default: bool) -> Engine:
        """An engine that shares these connections and caches, but chooses its own project."""
        return Engine(self.options, self._projects.for_caller(keeps_default=keeps_default))

    def perform(
        self,
        name: str,
        params: Mapping[str, Any] | None = None,
        *,
        cancel: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        **overrides: Any,
    ) -> Reply:
        """Run one operation, and save what it changed in the files.

        Args:
            name: The operation, such as `hierarchy`.
            params: Its arguments, in any spelling.
            cancel: Set it to end the call early.
            on_progress: Called as long work advances.
            overrides: Options for this call alone. None leaves an option as it is.
        """
        with collecting_seldom(), self.calling(name, cancel, on_progress, **overrides) as context:
            result = context.perform(name, params)
        circumstances = vars(result)["circumstances"] = context.circumstances()
        return Reply(result, circumstances)

    @contextmanager
    def calling(
        self,
        name: str,
        cancel: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        **overrides: Any,
    ) -> Iterator[Context]:
        """The context of one call of an operation, whose changes are saved when the block ends."""
        operation = get_operation(name)
        context = self.context(operation.timeout, cancel, on_progress, **overrides)
        wrote = operation.effect is not Effect.READ
        try:
            with memory_errors(may_have_written=wrote), stopping_in_time():
                context.notes += self.check_rules(**overrides)
                with paced_by(lambda: context.deadline):
                    yield context
                context.commit()
            if (state := context.target.chosen_state) and state.lease:
                from scenewright.engine.closing import track_launched_edits

                track_launched_edits(context, state.lease.editor)
        except OSError as problem:
            fix = "Check that the path exists and may be used."
            raise Failed(f"{problem}.", fix=fix, code="file_error") from None
        except MISSHAPEN as problem:
            if not (context.target.chosen_backend and context.live):
                raise
            raise unreadable(f"'{name}'", problem, wrote=wrote) from problem
        except ScenewrightError as error:
            if error.code == "out_of_memory":
                context.forget_files()
            if state := context.target.chosen_state:
                for note in context.target.save_notes():
                    if error.code != "interrupted_save":
                        error.add_note(note)
                error.add_note(f"Project: {state.root}")
            raise
        finally:
            with memory_errors(may_have_written=wrote):  # It stores the index.
                context.target.release()

    def close(self) -> list[str]:
        """End the Editors that `launch` started, after saving their scenes. Returns those saved."""
        self._projects.end_helpers()
        saved = []
        save = self.options.saves_launched and may_save_scenes(self.options)
        for state in self._projects.with_launched_editors():
            from scenewright.engine.closing import end_launched

            where = {"project": str(state.root), "port": state.port}
            own = {"timeout": _CLOSE_SECONDS, "policy": Policy(), "launch": False}
            saved += end_launched(
                self.context(_CLOSE_SECONDS, None, None, **where, **own), save=save
            )
        return saved

    def check_rules(self, **overrides: Any) -> list[str]:
        """Refuse a misspelt rule. Returns a note on each other rule that matches nothing."""
        if not (self.options.policy.allow or self.options.policy.deny):
            return []
        from scenewright.engine.rules import check_rules

        return check_rules(self.context(DEFAULT_TIMEOUT, **overrides))

    def context(
        self,
        default_timeout: float,
        cancel: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        **overrides: Any,
    ) -> Context:
        """A context for one call, whose time starts now."""
        given = {key: value for key, value in overrides.items() if value is not None}
        options = structs.replace(self.options, **given)
        if isinstance(options.scene, str):
            options = structs.replace(options, scene=local_spelling(options.scene))
        seconds = options.timeout or default_timeout
        if not (isinstance(seconds, int | float) and seconds > 0):
            message = f"The timeout cannot be {seconds!r}."
            raise Refused(message, fix="Give seconds above 0.", code="bad_argument")
        deadline = Deadline(min(seconds, _LONGEST_TIMEOUT), cancel, on_progress)
        return FullContext(options, deadline, self._projects)
