"""What is kept about one project from call to call."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scenewright.files.workspace import Workspace
    from scenewright.pipeline.session import Session


class Site:
    def __init__(self, root: Path, port: int | None) -> None:
        self.root = root
        self.port = port
        self.memory: dict[str, Any] = {}
        """One entry for each operation that pages through an earlier answer."""

    @cached_property
    def session(self) -> Session:
        from scenewright.pipeline.session import Session

        return Session(self.root, self.port)

    @cached_property
    def workspace(self) -> Workspace:
        from scenewright.files.workspace import Workspace

        return Workspace(self.root)
