"""What the files can tell about a value besides the value itself."""

from typing import Literal

from scenewright.core.results import Record

_MAX_NULLS = 5


class ValueOrigin(Record):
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
        return f"{self.target}: {call}" + (
            "" if self.state == "runtime only" else f" [{self.state}]"
        )


class Explanation(Record, omit_defaults=True):
    origins: list[ValueOrigin]
    """The outermost override first, and the object's own definition last."""
    nulls: list[Null] | None = None
    listeners: list[Listener] | None = None

    def lines(self, name: str, value: str, *, with_origin: bool) -> list[str]:
        """The field as `inspect` shows it. Unless asked for, the origin is told only of an overridden value."""
        first = f"  {name}: {value}"
        more = []
        for null in self.nulls or ():
            if null.field == name:
                first = (
                    f"  {name}: {value if null.reason == 'unresolved' else 'null'} ({null.message})"
                )
            else:
                more.append(f"    {null.field}: {null.message}")
        more[_MAX_NULLS:] = [f"    and {len(more) - _MAX_NULLS} more that are null"] * (
            len(more) > _MAX_NULLS
        )
        more += [f"    {each.event} calls {each}" for each in self.listeners or ()]
        if self.origins and (with_origin or self.origins[0].override):
            first += f"  <- {self._origin}"
        return [first, *more]

    @property
    def _origin(self) -> str:
        lines: dict[str, int] = {}
        for each in self.origins:
            lines.setdefault(
                f"{'override' if each.override else 'value'} at {each.file}", each.line
            )
        return ", over the ".join(f"{place}:{line}" for place, line in lines.items())
