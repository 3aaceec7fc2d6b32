"""Versions, time stamps, JSON and the ways in which a command can end badly."""

import json
import time

PACKAGE_VERSIONS = ("0.4", "0.5", "0.6", "0.7", "0.8", "0.9", "0.10", "1.0")
CAPABILITIES = (
    ("exec.argv", "0.6", None),
    ("exec.commandTimeouts", "0.9", None),
    ("commands.obsoleteNames", "0.9", "1.0"),
    ("transport.pipelineProtocol", "0.10", None),
    ("tests.camelCase", "1.0", None),
)


class Version:
    def __init__(self, text):
        self.text = text
        self._reached = frozenset(PACKAGE_VERSIONS[: PACKAGE_VERSIONS.index(text) + 1])

    def since(self, other):
        return other in self._reached

    def before(self, other):
        return other not in self._reached

    def within(self, limit):
        """`limit` is ">=0.6", "<1.0" or empty."""
        return not limit or (
            self.since(limit[2:]) if limit.startswith(">=") else self.before(limit[1:])
        )

    def capabilities(self):
        names = [
            name for name, first, gone in CAPABILITIES if self.since(first) and not self.since(gone)
        ]
        return {"capabilities": names} if names else {}

    def records(self, key, items, **wrapper):
        """A listing: wrapped up to 0.10, bare in 1.0, where no items means no result."""
        return (
            (items or None) if self.since("1.0") else {**wrapper, "count": len(items), key: items}
        )

    def status(self, value):
        return value if self.since("0.8") else to_json(value)

    def inner_failure(self, result, details):
        """A failure that hides in a successful reply before 1.0."""
        if self.since("1.0"):
            raise Failure(details)
        return result


def timestamp():
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    fraction = f".{nanoseconds // 100:07d}".rstrip(".0")
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + fraction + "Z"


def to_json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Failure(Exception):
    """A failed envelope."""

    def __init__(self, details, error="Command Execution Failed", status=400, **members):
        super().__init__(details)
        self.details, self.error, self.status, self.members = details, error, status, members


class Invalid(Failure):
    def __init__(self, details, **members):
        super().__init__(details, "Parameter Validation Failed", **members)


class Missing(Invalid):
    """Something named does not exist. 1.0 has an error of its own for that."""


class Thrown(Failure):
    """An exception inside a command; the server puts the command's name before it."""


class Unloaded(Exception):
    """The domain that was doing this work is gone."""
