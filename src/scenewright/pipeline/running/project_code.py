"""Running a menu item or a project's own command, whose failures often show only in the console."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from msgspec import structs

from scenewright.core.backend import Call, Outcome
from scenewright.core.command_table import CONSOLE_BUFFER
from scenewright.core.errors import Failed, Refused, ScenewrightError
from scenewright.core.text import clipped, counted
from scenewright.pipeline.extras.snippets import Ask

_EXCEPTION = re.compile(r"[\w.]*Exception\b")
_LOGGED_AS_ERROR = re.compile(r"Debug[.:]Log(Error|Assertion)")
_GAME_LOOP = re.compile(r"[.:](Update|LateUpdate|FixedUpdate|InvokeMoveNext) ?\(")
_IGNORED_ARGUMENT = "Failed to convert parameter"
_OLD_BUFFER = 1000
_SHOWN = 3
_FRAMES_SHOWN = 3


def runs_project_code(call: Call) -> bool:
    if call.command.name == "editor invoke_menu":
        return bool(call.args.get("path"))
    is_the_projects = bool(call.command.wire) and not call.command.known
    return is_the_projects or any(map(runs_project_code, call.nested))


def console_position(ask: Ask) -> dict[str, Any]:
    """The arguments with which `console get` gives what is logged from now on."""
    page = ask("console get", {"tail": 1, "level": "error"})
    return {"since": page.get("cursor"), "since-session": page.get("session")}


def judged_by_console(ask: Ask, call: Call, outcome: Outcome, position: dict[str, Any]) -> Outcome:
    """The outcome, failed if the call logged an exception. Other errors become a note."""
    name = call.args["path"] if call.command.name == "editor invoke_menu" else call.command.name
    since = {key: value for key, value in position.items() if value is not None}
    try:
        entries = ask("console get", {"tail": CONSOLE_BUFFER, "level": "warn", **since})["entries"]
        _add_log_types(ask, entries)
    except ScenewrightError as error:
        return _noted(outcome, f"What '{name}' logged could not be read: {error.message}")
    if ignored := [entry for entry in entries if entry["message"].startswith(_IGNORED_ARGUMENT)]:
        message = f"'{name}' ran, with a default in place of an argument: {_listed(ignored)}"
        return _failed(message, "not_applied", outcome)
    if thrown := [entry for entry in entries if _is_exception(entry) and not _is_the_games(entry)]:
        message = (
            f"'{name}' ran, and logged {counted(len(thrown), 'exception')}:\n{_listed(thrown)}"
        )
        return _failed(message, "logged_exception", outcome)
    if errors := [entry for entry in entries if entry.get("level") == "error"]:
        return _noted(
            outcome, f"Unity logged {counted(len(errors), 'error')} meanwhile: see `console`."
        )
    return outcome


def _add_log_types(ask: Ask, entries: list[dict[str, Any]]) -> None:
    """Before 0.7 only `get_console_logs` tells an exception from another error."""
    errors = [entry for entry in entries if entry.get("level") == "error"]
    untyped = [entry for entry in errors if not entry.get("logType")]
    if not untyped:
        return
    with suppress(Failed, Refused):
        newest_first = ask("get_console_logs", {"limit": _OLD_BUFFER})["logs"]
        types = {log["message"]: log.get("type") for log in reversed(newest_first)}
        for entry in untyped:
            if not _EXCEPTION.match(entry["message"]):
                entry["logType"] = types.get(entry["message"])


def _is_exception(entry: dict[str, Any]) -> bool:
    """An error of no known type counts as one, unless its stack shows that it was only logged."""
    if entry.get("logType"):
        return bool(entry["logType"] == "Exception")
    was_only_logged = _LOGGED_AS_ERROR.search(entry.get("stackTrace") or "")
    return entry.get("level") == "error" and not was_only_logged


def _is_the_games(entry: dict[str, Any]) -> bool:
    """Whether a running game threw it by itself, as its outermost frame shows."""
    frames = (entry.get("stackTrace") or "").strip().splitlines()
    outermost = frames[-1] if frames else ""
    return bool(_GAME_LOOP.search(outermost)) and not outermost.startswith("UnityEditor.")


def _listed(entries: list[dict[str, Any]]) -> str:
    blocks = []
    for entry in entries[:_SHOWN]:
        frames = (entry.get("stackTrace") or "").strip().splitlines()[:_FRAMES_SHOWN]
        blocks.append(clipped("\n    ".join([entry["message"], *frames]), 700))
    return "\n".join(blocks)


def _failed(message: str, code: str, outcome: Outcome) -> Outcome:
    fix = "It may have done part of its work, so look before repeating it. `console` has more."
    return Outcome.of(Failed(message, fix=fix, code=code, result=outcome.value))


def _noted(outcome: Outcome, note: str) -> Outcome:
    return structs.replace(outcome, note=f"{outcome.note} {note}".strip())
