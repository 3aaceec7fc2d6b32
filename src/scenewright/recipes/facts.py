"""What commands in an Editor learn from the project's saved files, where Pipeline cannot tell."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Protocol

from scenewright.core.operation import Target
from scenewright.recipes.events import Receiver
from scenewright.recipes.rehearsed import Rehearsal
from scenewright.recipes.ui_elements import UiSetup

Sprites = Annotated[list[Target], "A sheet stands for all of its sprites; SHEET:NAME is one."]


class SpriteFact(NamedTuple):
    name: str
    handle: str
    """`guid:GUID:FILE_ID`."""


class ProjectFacts(Protocol):
    """The project's settings and C# source. The engine gives them to the live backend."""

    def ui_setup(self) -> UiSetup: ...

    def scene_paths(self) -> list[str]: ...

    def added_object_names(self, path: str, before: bytes, after: bytes) -> list[str]:
        """The names that only the later version of a scene has, if both can be read."""

    def layers(self) -> list[str]:
        """The layers' names by index. Pipeline lists them without their numbers."""

    def sprites(self, given: list[Any]) -> list[SpriteFact]:
        """The sprites that a caller names, in order."""

    def asset_handle(self, given: Any) -> str:
        """An asset or a part of one, as `guid:GUID:FILE_ID`."""

    def receiver(self, handle: Any, kind: str) -> Receiver:
        """An object of the class with this short name, and the methods that its source shows."""

    def asset_receivers(self, given: Any, kind: str | None) -> list[Receiver]:
        """As `EventBackend.receivers`, for an asset."""

    def event(self, kind: str, name: str) -> tuple[str, tuple[str, ...] | None]:
        """The field that an event's name means in a class, and the types that it passes."""

    def require_unnamed_parameter(self, name: str) -> None:
        """Refuse if a script names an animator parameter."""

    def rehearse(self, name: str, args: Mapping[str, Any]) -> Rehearsal:
        """What a command would do to the files as they are now. It raises as the command would."""
