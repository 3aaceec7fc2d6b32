"""The one tree of errors. Each names its cause and the next step, and maps to an exit code."""

from __future__ import annotations

from typing import Any, ClassVar


class OptionFix(str):
    """A fix that names an option of the command line. A server's caller cannot give one.

    It is its own text, and `option_fix` makes one.
    """

    for_a_call: str
    """What can be done under the present options, if anything."""
    change: str
    """What the user would have to do to the options, such as "add `--force`"."""


def option_fix(text: str, *, for_a_call: str = "", change: str = "") -> OptionFix:
    fix = OptionFix(text)
    fix.for_a_call = for_a_call
    fix.change = change
    return fix


def joined_fix(*fixes: str) -> OptionFix:
    """Several fixes as one, which still knows the options that they name."""
    for_a_call = []
    changes = []
    for fix in fixes:
        if isinstance(fix, OptionFix):
            for_a_call.append(fix.for_a_call)
            changes.append(fix.change)
        else:
            for_a_call.append(fix)
    return option_fix(
        " ".join(filter(None, fixes)),
        for_a_call=" ".join(filter(None, for_a_call)),
        change=", or ".join(filter(None, changes)),
    )


class ScenewrightError(Exception):
    """Base of every error that Scenewright raises on purpose."""

    exit_code: ClassVar[int] = 1
    default_code: ClassVar[str] = "error"

    def __init__(
        self, message: str, *, fix: str = "", code: str | None = None, result: Any = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix
        self.code = code or self.default_code
        self.result = result
        """Whatever the failed work still produced, such as a list of compile errors."""

    def __str__(self) -> str:
        return f"{self.message} {self.fix}".rstrip()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would call the class with only the message, which not every subclass takes."""
        return Exception.__new__, (type(self), *self.args), vars(self)

    def reworded(self, *, message: str | None = None, fix: str | None = None) -> ScenewrightError:
        """An error with the same code, exit code and result, in other words."""
        kinds = (Refused, Unreachable, OutcomeUnknown)
        kind = next((kind for kind in kinds if isinstance(self, kind)), Failed)
        fix = self.fix if fix is None else fix
        return kind(message or self.message, fix=fix, code=self.code, result=self.result)

    def describe(self) -> dict[str, Any]:
        """The error as it stands under `error` in JSON output."""
        described: dict[str, Any] = {"code": self.code, "message": self.message, "fix": self.fix}
        return described if self.result is None else described | {"result": self.result}


class Failed(ScenewrightError):
    """It ran, and failed."""

    default_code = "failed"


class Refused(ScenewrightError):
    """Nothing ran: bad input, policy, an ambiguous object or unsaved work."""

    exit_code = 2
    default_code = "refused"


class FileError(Refused):
    """A file or folder cannot be read. `line` is the line at fault, or 0 if none is."""

    def __init__(self, path: str, line: int, problem: str, *, code: str, fix: str) -> None:
        place = f"{path}:{line}" if line else path
        super().__init__(f"{place}: {problem}.", fix=fix, code=code)
        self.path = path
        self.line = line
        self.problem = problem


class Unreachable(ScenewrightError):
    """Nothing ran: there is no Editor, there are several, or it does not answer."""

    exit_code = 3
    default_code = "unreachable"


class OutcomeUnknown(ScenewrightError):
    """It may or may not have run, or it has not finished. Look before repeating it."""

    exit_code = 4
    default_code = "outcome_unknown"


def bad_argument(message: str, fix: str) -> Refused:
    return Refused(message, fix=fix, code="bad_argument")


def blocked_by(dialogs: Any) -> Unreachable:
    """The error for an Editor that shows these modal dialogs."""
    showing = (dialog for dialog in dialogs or () if not dialog.get("dismissedAt"))
    titles = ", ".join(repr(dialog["title"]) for dialog in showing if dialog.get("title"))
    return Unreachable(
        f"The Editor is blocked by a modal dialog{': ' if titles else ''}{titles}.",
        fix="Answer it in the Editor.",
        code="blocked_by_dialog",
    )


MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError)
"""What taking a result apart raises when it has a shape that we did not foresee."""


def unreadable(what: str, problem: Exception, *, wrote: bool) -> ScenewrightError:
    message = (
        f"The Editor's answer for {what} could not be read ({type(problem).__name__}: {problem})."
    )
    fix = (
        "`scenewright doctor --self-test` shows where "
        "this Pipeline version differs from those we know."
    )
    if wrote:
        return OutcomeUnknown(
            message, fix=f"Look at the project before repeating it. {fix}", code="bad_reply"
        )
    return Unreachable(message, fix=fix, code="bad_reply")
