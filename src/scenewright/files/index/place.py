"""Where something stands in a project's files."""

from scenewright.core.results import Record


class Place(Record):
    """A line of a file, with the object (its hierarchy path, or its name in an asset) and the field that it sets."""

    file: str
    line: int
    object: str | None = None
    component: str | None = None
    field: str | None = None
    id: str | None = None

    @property
    def subject(self) -> str:
        return " > ".join(
            filter(None, (self.object, ".".join(filter(None, (self.component, self.field)))))
        )

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}: {self.subject}".removesuffix(": ")
