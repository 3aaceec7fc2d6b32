"""The Editor's console buffer."""

import os
from collections import deque

from .basics import timestamp

LOG_TYPES = {
    "log": "Log",
    "warn": "Warning",
    "error": "Error",
    "exception": "Exception",
    "assert": "Assert",
}
LEVELS = ("log", "warn", "error")


class Console:
    def __init__(self):
        self.entries = deque(maxlen=2000)
        # What Unity's own window shows: clearing it spares `entries` before 0.7.
        self.window = deque(maxlen=1000)
        self.cursor = 0
        self.session = os.urandom(16).hex()

    def write(self, message, level="log", stack=""):
        self.cursor += 1
        entry = {
            "seq": self.cursor,
            "timestampUtc": timestamp(),
            "level": level if level in LEVELS else "error",
            "logType": LOG_TYPES[level],
            "message": message,
            "stackTrace": stack,
            "seeded": False,
        }
        self.entries.append(entry)
        self.window.append(entry)

    def warn(self, message):
        self.write(message, "warn")

    def error(self, message):
        self.write(message, "error")


def count_levels(entries):
    return {level: sum(entry["level"] == level for entry in entries) for level in LEVELS}
