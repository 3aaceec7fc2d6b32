"""One run of the command line: its common options, its calls, and what it prints."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scenewright.cli import terminal
from scenewright.cli.annotations import github_annotations
from scenewright.core.errors import OutcomeUnknown, Refused, ScenewrightError
from scenewright.core.memory import require_room
from scenewright.core.policy import Policy
from scenewright.core.results import dumps
from scenewright.core.text import some
from scenewright.host.termination import SAVING, end_after_save, handling_termination

if TYPE_CHECKING:
    from scenewright.engine.engine import Engine, Reply
    from scenewright.engine.options import Options

TEXT_BUDGET = 10_000
"""Agents read the terminal too, so longer text is paged, unless the caller gave a limit."""
_NO_BUDGET = 1_000_000_000


def _interrupt(_signal: int) -> None:
    raise KeyboardInterrupt


class Invocation:
    def __init__(self, *, json: bool = False) -> None:
        self.json = json
        self.cancel = threading.Event()
        self._given: dict[str, Any] = {}
        self._started = False
        self._has_limit = False

    def set(self, name: str, value: Any) -> None:
        """Take a common option. Lists add up, so that a later --deny never lifts an earlier one."""
        if name == "json":
            self.json = value
        else:
            self._given[name] = (
                (*self._given.get(name, ()), *value) if isinstance(value, list) else value
            )

    @property
    def options(self) -> Options:
        from scenewright.engine.options import Options

        given = dict(self._given)
        policy = Policy(
            **{name: given.pop(name) for name in Policy.__struct_fields__ if name in given}
        )
        return Options(policy=policy, **given)

    @cached_property
    def engine(self) -> Engine:
        from scenewright.engine.engine import Engine

        return Engine(self.options)

    def perform(self, name: str, params: Mapping[str, Any], **overrides: Any) -> Reply:
        """Run an operation in a thread, so that Ctrl-C cancels it and never cuts a write short."""
        engine, ended = self.engine, threading.Event()
        # A CI job that is cancelled, or a terminal that is closed, must not leave Unity running.
        on_termination = _interrupt if engine.options.launch else end_after_save
        self._started = True
        self._has_limit = "limit" in params or "limit" in (params.get("params") or ())
        outcome: list[Reply | ScenewrightError | MemoryError] = []

        def work(progress: terminal.ProgressDisplay) -> None:
            try:
                outcome.append(
                    engine.perform(
                        name, params, cancel=self.cancel, on_progress=progress.show, **overrides
                    )
                )
            except (ScenewrightError, MemoryError) as error:
                outcome.append(error)
            finally:
                ended.set()

        require_room()
        with handling_termination(on_termination), terminal.ProgressDisplay() as progress:
            worker = threading.Thread(target=work, args=(progress,), daemon=True)
            self._await(worker, ended)
        if not outcome:
            raise OutcomeUnknown(
                "Scenewright stopped on a fault of its own.",
                fix="Check the project's state before repeating the call, "
                "and report the traceback.",
                code="internal_error",
            )
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    def _await(self, worker: threading.Thread, ended: threading.Event) -> None:
        while True:
            try:
                if worker.ident is None:
                    worker.start()
                # In short waits, because Ctrl-C does not interrupt one on Windows.
                if ended.wait(0.1):
                    return worker.join()
            except KeyboardInterrupt:
                if self.cancel.is_set():
                    with SAVING:
                        raise
                self.cancel.set()
                terminal.warn("Cancelling. Press Ctrl-C again to quit without waiting.")

    def close(self) -> None:
        """End the Editor that --launch started, if any."""
        if "engine" in vars(self) and (saved := self.engine.close()):
            terminal.warn(f"Saved {some(saved)} before ending the Editor that was launched.")

    def interruption(self) -> ScenewrightError:
        """What it means that Ctrl-C ended the command at this point."""
        if not self._started:
            return Refused(
                "Interrupted before anything ran.", fix="Run the command again.", code="cancelled"
            )
        return OutcomeUnknown(
            "Quit before the call had wound down, so Unity may have done it, or still be doing it.",
            fix="Check with `scenewright status` before repeating it.",
            code="cancelled",
        )

    def show(self, reply: Reply) -> int:
        """Print a reply and return its exit code."""
        failure = reply.failure
        budget = _NO_BUDGET if self._has_limit or reply.result.is_shown_whole else TEXT_BUDGET
        if self.json:
            terminal.print_json(reply.document())
        elif reply.result.is_document:
            terminal.say(reply.result.text(budget))
            terminal.warn("\n".join(reply.circumstances.lines()))
        else:
            text = reply.result.text(budget)
            images = [
                f"Image: {image.path}"
                for image in reply.circumstances.images
                if image.path not in text
            ]
            terminal.say("\n".join(filter(None, (text, *images))))
            terminal.say("\n".join(reply.circumstances.lines()), dim=True)
            if failure:
                terminal.say("\n".join(github_annotations(reply.document())))
                verdict = f"{failure.message}\n{failure.fix}".splitlines()
                terminal.warn("\n".join(line for line in verdict if line not in text))
        return failure.exit_code if failure else 0

    def fail(self, error: ScenewrightError) -> int:
        """Print an error and return its exit code."""
        notes = [n for n in getattr(error, "__notes__", ()) if not n.startswith("Project: ")]
        if self.json:
            terminal.print_json({"error": error} | ({"notes": notes} if notes else {}))
        else:
            terminal.warn(error.message, label="error: ")
            terminal.warn(error.fix)
            terminal.warn("\n".join(notes))
            terminal.warn("" if error.result is None else dumps(error.result))
        return error.exit_code
