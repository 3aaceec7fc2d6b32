"""console commands."""

from ..basics import timestamp
from ..catalog import command
from ..console import LEVELS, count_levels


def _ground_truth(editor):
    counts = count_levels(editor.console.window)
    return {
        "sampledUtc": timestamp(),
        "ageMs": 0,
        "compilationFailed": bool(editor.compiler.errors),
        "compiling": editor.compiler.compiling,
        "consoleErrors": counts["error"],
        "consoleWarnings": counts["warn"],
        "consoleLogs": counts["log"],
        "seeded": True,
    }


@command(
    "console get",
    "console",
    "read",
    "tail:int=100 level=log since:long=-1 since-session@>=0.7",
    main_thread=False,
)
def get(editor, tail, level, since, since_session=None):
    """Read the console's messages, or those after a cursor."""
    console, modern = editor.console, editor.version.since("0.7")
    reset = (
        modern
        and since >= 0
        and (since_session not in (None, console.session) or since > console.cursor)
    )
    since = -1 if reset else since
    wanted = LEVELS[{"warn": 1, "warning": 1, "error": 2}.get(level.lower(), 0) :]
    entries = [
        entry for entry in console.entries if entry["seq"] > since and entry["level"] in wanted
    ]
    entries = entries[-tail:] if tail > 0 else entries
    oldest = console.entries[0]["seq"] if console.entries else console.cursor + 1
    result = {
        "entries": entries,
        "cursor": console.cursor,
        "returned": len(entries),
        "dropped": 0 <= since < oldest - 1,
    }
    if modern:
        counts, truth = count_levels(console.entries), _ground_truth(editor)
        return {
            **result,
            "session": console.session,
            "reset": reset,
            "counts": counts,
            "groundTruth": truth,
        }
    newer_keys = ("logType", "seeded")
    return {
        **result,
        "entries": [
            {key: entry[key] for key in entry if key not in newer_keys} for entry in entries
        ],
    }


@command("console status", "console_status", "read", main_thread=False, versions=">=0.7")
def status(editor):
    """Count the console's messages without reading them."""
    return {**get(editor, 1, "log", -1), "entries": [], "returned": 0}


@command("console clear", "clear_console", "destructive")
def clear(editor):
    """Empty the console."""
    console = editor.console
    standing = [entry for entry in console.window if entry["message"] in editor.compiler.errors]
    console.window.clear()
    console.window.extend(standing)
    if editor.version.since("0.7"):
        console.entries.clear()
    return {"cleared": True}


@command(
    "get_console_logs", "get_console_logs", "read", "severity=all limit:int=100", versions="<0.7"
)
def get_logs(editor, severity, limit):
    """Read the console's messages of one severity, newest first."""
    level = {"log": "log", "warning": "warn", "error": "error"}.get(severity.lower())
    logs = [
        {
            "type": entry["logType"],
            **{key: entry[key] for key in ("message", "stackTrace", "timestampUtc")},
        }
        for entry in reversed(editor.console.window)
        if level in (None, entry["level"])
    ]
    return {"total": len(logs), "returned": len(logs[:limit]), "logs": logs[:limit]}
