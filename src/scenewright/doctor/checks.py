"""Running one check, and telling an Editor that deviates from a check that cannot be made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import msgspec

from scenewright.core.errors import ScenewrightError
from scenewright.doctor.report import Check
from scenewright.engine.context import Context

_CHECK_SECONDS = 45
_NOT_APPLICABLE = ("unsupported", "read_only", "denied")
_LONGEST_DETAIL = 400


class Deviation(Exception):
    """The Editor does not behave as assumed."""


class Skip(Exception):
    """The check cannot be made here."""


def run_check(
    ctx: Context, name: str, probe: Callable[[], str | None], seconds: float = _CHECK_SECONDS
) -> Check:
    if ctx.deadline.over:
        return Check(name, "fail", f"It was not started {ctx.deadline.ending}.")
    ctx.deadline.report(name)
    try:
        with ctx.limited(ctx.deadline.within(seconds)):
            return Check(name, "pass", probe() or "")
    except Skip as reason:
        return Check(name, "skip", str(reason))
    except ScenewrightError as error:
        skipped = error.code in _NOT_APPLICABLE
        return Check(
            name, "skip" if skipped else "fail", error.message[:_LONGEST_DETAIL], code=error.code
        )
    except (Deviation, msgspec.ValidationError) as deviation:
        return Check(name, "fail", str(deviation)[:_LONGEST_DETAIL])
    except (LookupError, TypeError, AttributeError) as problem:  # An unforeseen shape.
        return Check(name, "fail", f"A reply could not be read: {problem!r}"[:_LONGEST_DETAIL])


def expect(what: str, found: Any, assumed: Any) -> None:
    if found != assumed:
        raise Deviation(f"{what}: expected {assumed!r}, got {found!r}")
