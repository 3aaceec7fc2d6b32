"""Faults that wait for a request, and other rules that apply a limited number of times."""

import time

from .basics import Unloaded

REFUSALS = ("401", "429", "503", "timeout_not_run")
EXECUTION_FAULTS = ("slow", "timeout_runs_later")
ACTIONS = (
    "drop",
    "empty_200",
    "500",
    "bare_400",
    "reply",
    "reload",
    "kill",
    "quit",
    "dialog",
    "stall",
    "tear_descriptor",
)


class Rules:
    def __init__(self):
        self._rules = []

    def __bool__(self):
        return bool(self._rules)

    def add(self, times=None, skip=0, *, first=False, **rule):
        self._rules.insert(0 if first else len(self._rules), {"times": times, "skip": skip, **rule})

    def clear(self):
        self._rules.clear()

    def matching(self, applies):
        """Yield the rules that apply, using each one up as it is yielded."""
        for rule in self._rules:
            if rule["times"] == 0 or not applies(rule):
                continue
            if rule["skip"]:
                rule["skip"] -= 1
                continue
            if rule["times"] is not None:
                rule["times"] -= 1
            yield rule

    def take(self, applies):
        return next(self.matching(applies), None)


def strike(editor, connection, fault, moment):
    """Carry out a fault if this is its moment. Raises Unloaded when the request goes no further."""
    if not fault or fault["when"] != moment or fault["kind"] not in ACTIONS:
        return
    kind, details = fault["kind"], fault["details"]
    with editor.lock:
        if kind == "dialog":
            editor.open_dialog(**details)
            return
        if kind == "stall":
            editor.stall(**details)
            return
        if kind == "tear_descriptor":
            editor.descriptor.tear(**details)
            return
        if kind == "drop":
            connection.reset()
        elif kind in ("empty_200", "500"):
            connection.reply(int(kind[-3:]))
        elif kind == "bare_400":
            connection.reply(400, "<h1>Bad Request (Invalid host)</h1>")
        elif kind == "reply":
            connection.reply(details.get("status", 200), details.get("body"))
        elif kind == "reload":
            editor.reload(**details)
        else:
            time.sleep(0.002 if moment == "replied" else 0)
            editor.end(cleanly=kind == "quit")
    raise Unloaded
