"""What the files can tell about a value besides the value itself."""

from typing import Literal

from scenewright.core.results import Record


class Origin(Record):
    """A place that sets a value, or the `property` that is a part of it."""

    file: str
    line: int
    property: str
    override: bool


class Null(Record):
    field: str
    reason: Literal["never_assigned", "overridden_to_none", "target_gone", "unresolved"]
    message: str


class Listener(Record):
    event: str
    target: str
    method: str
    argument: str
    state: str

    def __str__(self) -> str:
        call = f"{self.method}({self.argument})" if self.method else "no function"
        return f"{self.target}: {call}" + ("" if self.state == "runtime only" else f" [{self.state}]")


class Explanation(Record, omit_defaults=True):
    origins: list[Origin]
    """The outermost override first, and the object's own definition last."""
    nulls: list[Null] | None = None
    listeners: list[Listener] | None = None

    def origin(self, *, always: bool) -> str:
        """Where the value is set. Unless `always`, nothing is said of one that is set where its object is."""
        lines: dict[tuple[str, bool], int] = {}
        for each in self.origins:
            lines.setdefault((each.file, each.override), each.line)
        if not (always or any(override for _, override in lines)):
            return ""
        places = (f"{'override' if override else 'value'} at {file}:{line}" for (file, override), line in lines.items())
        return ", over the ".join(places)
