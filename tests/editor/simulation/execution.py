"""A command's way from a request through the queue to its envelope."""

import os
import time

from .basics import Failure, Unloaded, timestamp
from .binding import bind
from .scheduling import Work, spawn

QUEUE_LIMIT = 100
SKIP_THE_QUEUE = ("editor status", "test status")


class Request:
    def __init__(self, editor, connection):
        self._editor = editor
        self._domain = editor.reloads
        self.connection = connection
        self.fault = self.job = self.timeout = None

    def suffers(self, kind):
        return bool(self.fault) and self.fault["kind"] == kind

    def fault_seconds(self):
        return self.fault["details"].get("seconds", 0.05)

    def check_alive(self):
        if self._editor.reloads != self._domain or self._editor.reloading:
            raise Unloaded


def answer(editor, request, body):
    request.timeout = body.get("timeout")
    parameters = body.get("parameters") or {}
    try:
        with editor.lock:
            request.check_alive()
            command = editor.find_command(body["command"])
            as_job = body.get("job") is True and editor.version.since("0.5")
            _admit(editor, request, command, as_job)
            if as_job:
                return envelope(editor, body, _start_job(editor, request, command, parameters))
        return envelope(editor, body, run_queued(editor, request, command, parameters))
    except Failure as failure:
        if failure.status == 400:
            with editor.lock:
                named = failure.details.startswith("Command '")
                editor.console.error(
                    failure.details if named else f"ExecuteCommandByName: {failure.details}"
                )
        return envelope(editor, body, failure=failure)


def envelope(editor, body, result=None, failure=None):
    version = editor.version
    content = {"success": True, "result": result}
    if failure:
        content = {
            "success": False,
            "error": failure.error,
            "errorDetails": failure.details,
            **failure.members,
        }
    if version.before("0.6") or body.get("verbose"):
        blanks = dict.fromkeys(("result", "executionTimeMs", "message", "error", "errorDetails"))
        content = {**blanks, **content, "command": body["command"], "executedAt": timestamp()}
    return failure.status if failure else 200, content


def _admit(editor, request, command, as_job):
    if request.suffers("429") or len(editor.queue) > QUEUE_LIMIT:
        error = f"Too Many Queued {'Jobs' if as_job else 'Commands'}"
        raise Failure(f"{QUEUE_LIMIT} are waiting already.", error, 429)
    version = editor.version
    held_back = command.main_thread and command.name != "editor status" and version.since("0.5")
    busy = {"status": "busy", "retryable": True}
    if held_back and (dialog := editor.detected_dialog()):
        busy.update(busyReason="blocked_by_dialog", dialogs=[dialog])
        failure = Failure(
            f"The dialog '{dialog['title']}' is blocking the Editor.", "Server Busy", 503
        )
    elif request.suffers("503") or (held_back and editor.options.settling):
        busy.update({"busyReason": "settling"} if version.since("0.6") else {})
        failure = Failure("The Editor is still importing.", "Server Busy", 503)
    else:
        return
    failure.members = busy
    raise failure


def _patience(editor, request, command, bound):
    """How long the server waits for this command, in seconds."""
    version, default = editor.version, editor.options.main_thread_timeout
    if request.job or version.before("0.5"):
        return None if request.job else default
    asked = request.timeout and request.timeout / 1000
    if version.since("0.9"):
        grace = 5 if command.awaits else 0
        return asked or (bound["timeout"] + grace if bound.get("timeout") else default)
    if command.name in ("script eval", "script eval_file", "script run") and bound["timeout"] > 0:
        return bound["timeout"] / 1000
    return asked or default


def _timed_out(editor, seconds, *, may_run):
    milliseconds = round((seconds or 0) * 1000)
    if editor.version.before("0.9") and may_run:
        return Failure(
            f"Main thread operation timed out after {milliseconds}ms", "Internal Server Error"
        )
    ending = "it may still be running." if may_run else "it did not run."
    details = f"The command timed out after {milliseconds}ms; {ending}"
    return Failure(details, "Request Timed Out", 504, errorCode="TIMEOUT")


def run_queued(editor, request, command, parameters, place=None):
    queue, grouped = editor.queue, editor.version.since("0.9")
    skips = grouped and command.name in SKIP_THE_QUEUE and not place
    place = None if skips else place or queue.join()
    try:
        with editor.lock:
            bound, given = bind(command, parameters, editor.console.warn)
        patience, began = _patience(editor, request, command, bound), time.monotonic()
        if request.suffers("timeout_not_run") or not (
            skips or queue.wait(place, patience if grouped else None)
        ):
            raise _timed_out(editor, patience, may_run=False)
        work = Work(lambda: _perform(editor, request, command, bound, given))
        if request.suffers("timeout_runs_later"):
            with editor.lock:
                editor.later(request.fault_seconds(), lambda: _start(editor, command, work))
            raise _timed_out(editor, patience, may_run=True)
        _start(editor, command, work)
        try:
            if command.awaits and not grouped:
                return work.result(None)
            return work.result(patience and patience - (time.monotonic() - began if grouped else 0))
        except TimeoutError:
            with editor.lock:
                work.withdrawn = grouped and not work.started
            raise _timed_out(editor, patience, may_run=not work.withdrawn) from None
    finally:
        if place:
            queue.leave(place)


def _start(editor, command, work):
    def run_locked():
        with editor.lock:
            work.run()

    if command.awaits:
        editor.main_thread.submit(Work(lambda: spawn(run_locked)))
    elif command.main_thread and not (command.name == "editor status" and editor.detected_dialog()):
        editor.main_thread.submit(work)
    else:
        spawn(run_locked)


def _perform(editor, request, command, bound, given):
    request.check_alive()
    if request.job:
        if request.job["state"] == "canceled":
            raise Unloaded
        request.job.update(state="running", startedAt=timestamp())
    if request.suffers("slow"):
        editor.sleep(request.fault_seconds())
    connection = request.connection
    try:
        if connection.record["path"] != "/api/exec":
            return editor.perform(command, bound)
        return editor.perform_for_client(command, bound, given)
    finally:
        connection.owes_reply = (
            connection.open and not request.job and connection.record["status"] is None
        )


def _start_job(editor, request, command, parameters):
    if editor.version.since("0.9"):
        bind(command, parameters, editor.console.warn)
    job = request.job = {
        "jobId": os.urandom(16).hex(),
        "command": command.wire,
        "state": "queued",
        "cancellationRequested": False,
        "enqueuedAt": timestamp(),
        **dict.fromkeys(
            ("startedAt", "completedAt", "result", "error", "errorDetails", "progress")
        ),
        **({"errorCode": None} if editor.version.since("0.10") else {}),
    }
    editor.jobs[job["jobId"]] = job

    def run(place):
        try:
            ending = {
                "state": "completed",
                "result": run_queued(editor, request, command, parameters, place),
            }
        except Failure as failure:
            kept = {key: value for key, value in failure.members.items() if key in job}
            ending = {
                "state": "failed",
                "error": failure.error,
                "errorDetails": failure.details,
                **kept,
            }
        except Unloaded:
            return
        with editor.lock:
            job.update(ending, completedAt=timestamp())

    spawn(run, editor.queue.join())
    return {"jobId": job["jobId"], "state": "queued"}
