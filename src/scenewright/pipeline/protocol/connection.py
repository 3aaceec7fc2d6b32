"""An Editor between two domain reloads, and what each of its replies says about a command."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from scenewright.core.backend import out_of_time
from scenewright.core.catalog import Catalog
from scenewright.core.command_table import traits_of
from scenewright.core.deadline import Deadline
from scenewright.core.errors import (
    Failed,
    OutcomeUnknown,
    Refused,
    ScenewrightError,
    Unreachable,
    blocked_by,
)
from scenewright.host.descriptor import Descriptor, readable_descriptor
from scenewright.pipeline.protocol.compiled_snippets import CompiledSnippets
from scenewright.pipeline.protocol.id_store import IdStore
from scenewright.pipeline.protocol.scene_copies import SceneCopies
from scenewright.pipeline.protocol.shown_ids import ShownIds
from scenewright.pipeline.protocol.transport import Lost, NotSent, Response, Silent, request
from scenewright.pipeline.protocol.versions import Dialect, PackageVersion

NOT_IN_PLAY_MODE = "cannot be used during play mode"
_REJECTED = (
    "Bad Request",
    "Invalid JSON",
    "Invalid Request",
    "Invalid Command Arguments",
    "Command Not Found",
)
_BATCHES = ("batch", "job batch")
_UNBOUND = re.compile(
    r"Required parameter '.*' is missing or empty|Parameter '.*' could not be converted"
)
_NO_SUCH_OBJECT = re.compile(
    r"Could not resolve '|No loaded object with|No GameObject at|Could not load asset"
)
_NO_INSTANCE = re.compile(r"\bnot [\w ]*a prefab instance")
_STALLED = (
    "Its main thread is busy or stalled. Look for a dialog; an unfocused Editor needs auto-tick "
    "(`editor set_auto_tick`). `scenewright doctor` tells more."
)
_CUT_OFF = "Thread was being aborted"
_SECONDS_TO_ENTER_PLAY = 1.0


class Retry(Exception):
    """Nothing has changed in the Editor, so the attempt can start again."""

    def __init__(self, error: ScenewrightError | None = None, *, limited: bool = False) -> None:
        self.error = error
        """What stands if time runs out. None when no server was there to say why."""
        self.limited = limited
        """Waiting is unlikely to help, so only a few more attempts are made."""


class Connection:
    """One load of an Editor's code: its address, its catalog, and what was learnt about it."""

    def __init__(
        self,
        id_store: IdStore,
        descriptor: Descriptor,
        version: PackageVersion,
        catalog: Catalog,
        started: str,
    ) -> None:
        self.root = id_store.root
        self.descriptor = descriptor
        self.version = version
        self.dialect = version.dialect
        self.catalog = catalog
        self.started = started
        self.load_stamp = f"{descriptor.pid} {descriptor.started_at} {started}"
        self.ids = ShownIds(id_store, descriptor.pid, self.load_stamp)
        self.snippets = CompiledSnippets(id_store, self.load_stamp)
        self.scene_copies = SceneCopies(self.root, descriptor.pid)
        self.broken = False
        self.known_stopped = Deadline(0)
        """Until it is over, the last sight of Edit mode holds. Any write ends it."""
        self.unbatchable: set[str] = set()
        self.field_paths: dict[tuple[str, str], str] = {}
        """The exact name of a field, by its component's type and the name that a caller gave."""
        self.field_kinds: dict[tuple[str, str], str] = {}
        """By component type and field."""

    def is_current(self, deadline: Deadline) -> bool:
        return readable_descriptor(self.root, deadline) == self.descriptor

    def get(self, route: str, deadline: Deadline) -> dict[str, Any]:
        try:
            return get(self.descriptor, route, deadline)
        except Retry:
            self.broken = True
            raise

    def saw_play_mode(self, *, is_stopped: bool) -> None:
        self.known_stopped = Deadline(_SECONDS_TO_ENTER_PLAY if is_stopped else 0)

    def how_to_get(self, name: str) -> str:
        """The next step for a built-in command that this Editor lacks."""
        traits = traits_of(name)
        if traits.since and not self.version.reaches(traits.since):
            needs = f"Pipeline {traits.since} or later"
            needs += f" and {traits.requires}" if traits.requires else ""
            return f"It needs {needs}: update or install that in the Package Manager."
        if traits.requires:
            return f"It needs {traits.requires}: update or install that."
        return "Search with find_commands. `scenewright doctor --self-test` shows what is missing."

    def execute(
        self,
        name: str,
        parameters: dict[str, Any],
        deadline: Deadline,
        *,
        read: bool,
        own_timeout: bool = False,
    ) -> dict[str, Any]:
        """Send a command once, and return its envelope. Raises Retry if it may be sent again."""
        message: dict[str, Any] = {"command": name, "parameters": parameters}
        if not own_timeout:  # From 0.9 this would override the command's own.
            # A little early, so that the Editor can still say "it did not run".
            message["timeout"] = min(max(1, int(deadline.remaining * 950)), 2**31 - 1)
        body = json.dumps(message, separators=(",", ":")).encode()
        if len(body) > self.dialect.body_limit:
            raise Refused(
                f"The request is {len(body):,} bytes, "
                f"and this Editor takes {self.dialect.body_limit:,}.",
                fix="Send less at a time, or write the file directly.",
                code="too_large",
            )
        if deadline.over and not read:
            raise out_of_time(deadline)
        if not self.is_current(deadline):
            self.broken = True
            raise Retry
        if not read:
            self.saw_play_mode(is_stopped=False)
        try:
            response = request(
                self.descriptor,
                "/api/exec",
                deadline,
                body,
                lambda: self._watch(name, deadline, read),
            )
        except NotSent:
            self.broken = True
            raise Retry from None
        except Lost as loss:
            self.broken = True
            if read:
                raise retry_after(loss) from None
            raise _unknown(name, str(loss), isinstance(loss, Silent)) from None
        if response.status == 200 and response.body.get("success") is True:
            return response.body
        raise self._verdict(name, response, read)

    def _verdict(self, name: str, response: Response, read: bool) -> Exception:
        status, body = response
        error = str(body.get("error") or f"HTTP {status}{'' if body else ' with no JSON'}")
        details, result = str(body.get("errorDetails") or "").strip(), body.get("result")
        if status == 401 or error == "Command Not Found" or response.is_unserved:
            self.broken = True
        if response.is_unserved:
            return refusal(response)
        if read and _CUT_OFF in details:
            self.broken = True
            return Retry()
        if status in (401, 429, 503) or (status == 504 and details.endswith("it did not run.")):
            return refusal(response)
        if status == 504 and read and result:  # A wait that ended unmet.
            return failure(name, details or error, result)
        if (
            status >= 500
            or error == "Internal Server Error"
            or (status < 300 and "success" not in body)
        ):
            timed_out = status == 504 or "timed out" in details
            if read:
                fix = _STALLED if timed_out else "See the Editor's console."
                return Retry(
                    Unreachable(f"'{name}' got no result: {details or error}", fix=fix),
                    limited=True,
                )
            return _unknown(
                name, f"Unity answered: {(details or error).rstrip('.')}", timed_out, result
            )
        if status in (403, 404, 405) or not body:
            return refusal(response)
        if error == "Command Not Found":  # Its details list every command.
            return Refused(
                f"The Editor has no '{name}' now.",
                fix="Search with find_commands.",
                code="unknown_command",
            )
        # A batch quotes the errors of its operations, and by then earlier ones have run.
        unbound = (
            error == "Parameter Validation Failed"
            and _UNBOUND.search(details)
            and name not in _BATCHES
        )
        if status == 413 or error in _REJECTED or "argProblems" in body or unbound:
            fix = f"See its parameters with find_commands '{name}'."
            return Refused(
                f"Unity refused '{name}': {details or error}", fix=fix, code="bad_argument"
            )
        return failure(name, details or error, result, missing=error == "Not Found")

    def _watch(self, name: str, deadline: Deadline, read: bool) -> None:
        """While a reply is awaited: notice a dialog, and pass on progress."""
        if self.dialect is Dialect.EARLY:
            return
        with suppress(NotSent, Lost):
            dialogs = request(self.descriptor, "/api/dialog", deadline.within(0.2)).body
            if dialogs.get("active"):
                blocked = blocked_by(dialogs.get("dialogs"))
                if read:
                    raise blocked
                fix = f"{blocked.fix} The command may finish then, so check before repeating it."
                raise OutcomeUnknown(
                    f"'{name}' has not finished. {blocked.message}", fix=fix, code=blocked.code
                )
            if deadline.on_progress:
                progress = request(self.descriptor, "/api/progress", deadline.within(0.2)).body
                if work := progress.get("progress"):
                    label = work.get("info") or work.get("title") or name
                    deadline.report(label, work.get("pct"), 1)


def get(descriptor: Descriptor, route: str, deadline: Deadline) -> dict[str, Any]:
    """The body of a route, or nothing where this version lacks it. Raises Retry."""
    try:
        response = request(descriptor, route, deadline)
    except NotSent:
        raise Retry from None
    except Lost as loss:
        raise retry_after(loss) from None
    if response.status == 500:
        error = Unreachable(f"The Editor failed to answer {route}.", fix="See its console.")
        raise Retry(error, limited=True)
    if response.status not in (200, 404):
        raise refusal(response)
    return response.body if response.status == 200 else {}


def retry_after(loss: Lost) -> Retry:
    if isinstance(loss, Silent):
        return Retry(Unreachable(f"The Editor is running, but {loss}.", fix=_STALLED, code="busy"))
    return Retry()


def refusal(response: Response) -> Exception:
    """What to do about a request that the server turned away unrun."""
    status, body = response
    if response.is_unserved:
        message = "The Editor is reloading: its port answers, but Pipeline does not. Nothing ran."
        fix = "Try again in a moment. If it lasts, restart Unity."
        return Retry(Unreachable(message, fix=fix, code="reloading"))
    if body.get("busyReason") == "blocked_by_dialog" or body.get("dialogs"):
        return blocked_by(body.get("dialogs"))
    if status == 401:
        fix = "Another Editor may have taken its port. Restart the Pipeline server or the Editor."
        return Retry(
            Unreachable(
                "The server does not accept the descriptor's token.", fix=fix, code="unauthorized"
            )
        )
    reason = str(body.get("errorDetails") or body.get("error") or f"HTTP {status}")
    if status == 503 and body.get("busyReason", "settling") == "settling":
        message = "The Editor is still settling after its first import, and nothing ran."
        return Retry(
            Unreachable(message, fix="Wait for it, or raise the timeout.", code="first_import")
        )
    if status in (429, 503, 504):
        fix = _STALLED if status == 504 else "Wait for it, or raise the timeout."
        return Retry(
            Unreachable(f"The Editor stayed busy, and nothing ran: {reason}", fix=fix, code="busy")
        )
    return Unreachable(
        f"The server on the Editor's port turned the request away: {reason}",
        fix="Run `scenewright doctor`.",
        code="rejected",
    )


def failure(name: str, details: str, result: Any = None, *, missing: bool = False) -> Failed:
    """The error for a command that Unity ran, and that failed."""
    fix = "Correct that, and run it again."
    if NOT_IN_PLAY_MODE in details:
        fix = "The Editor has entered Play mode, where Unity makes an edit before it fails. "
        fix += "Look with `hierarchy` before repeating it."
    elif "confirm" in details:
        fix = "Pass confirm=true if that is meant."
    code = "command_failed"
    if missing or _NO_SUCH_OBJECT.search(details):
        code = "not_found"
    elif _NO_INSTANCE.search(details):
        code = "wrong_type"
    message = details if f"'{name}'" in details else f"'{name}' failed: {details}"
    return Failed(message, fix=fix, code=code, result=result)


def _unknown(name: str, reason: str, may_run_later: bool, result: Any = None) -> OutcomeUnknown:
    later = " It can still run once the Editor is free." if may_run_later else ""
    return OutcomeUnknown(
        f"The outcome of '{name}' is unknown: {reason}. It was not sent again.{later}",
        fix="Check with `hierarchy`, `inspect` or `console` before repeating it.",
        result=result,
    )
