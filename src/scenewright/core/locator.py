"""How a name or a path picks out scene objects. Both backends and every route use this rule."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from scenewright.core.errors import Failed, Refused
from scenewright.core.text import some

_GIT_BASH_FOLDER = re.compile(
    r"[A-Z]:(?:/[^/]+)*?/(?:Program Files(?: \(x86\))?/Git|Programs/Git|PortableGit"
    r"|scoop/apps/git/[^/]+|msys(?:32|64))(?=/)",
    re.IGNORECASE,
)


class ObjectInfo(NamedTuple):
    """A scene object that a locator matched."""

    id: str
    path: str


class Locator(Struct, frozen=True):
    """A description of scene objects.

    `/Level/Door` is a path from a scene's root. `Door` and `Level/Door` match at any depth.
    """

    text: str

    @property
    def from_root(self) -> bool:
        return self.text.startswith("/")

    @property
    def path(self) -> str:
        """The path of a match that starts at a root, and the ending of any other's."""
        return "/" + self.text.strip("/")

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def matches(self, path: str) -> bool:
        return path == self.path if self.from_root else path.endswith(self.path)

    def only(self, matches: Sequence[ObjectInfo], near: Sequence[str] = ()) -> ObjectInfo:
        """The one match. Several are refused, and none fails with the `near` paths."""
        if len(matches) > 1:
            raise ambiguous(self.text, matches)
        if not matches:
            raise self.not_found(near)
        return matches[0]

    def not_found(self, near: Sequence[str] = (), scene: str = "") -> Failed:
        where = f" in {scene}" if scene else ""
        suggestion = f"Did you mean {some(near, 5)}? " if near else ""
        return Failed(
            f"No object{where} matches {self.text!r}.",
            fix=f"{suggestion}`hierarchy` shows what there is.",
            code="not_found",
        )


def ambiguous(wanted: str, matches: Iterable[tuple[str, str]]) -> Refused:
    """The refusal for a name or path that fits several objects, given as (id, path)."""
    found = [f"{identifier} ({path})" for identifier, path in matches]
    return Refused(
        f"{wanted!r} matches {len(found)} objects: {some(found, 20)}.",
        fix="Name one by its id, or by a path from the root that only it has.",
        code="ambiguous_object",
    )


def undo_git_bash(text: str) -> str:
    """An object's path as it was typed. Git Bash puts its own folder before a leading slash."""
    if text[1:3] != ":/":
        return text
    installed = os.environ.get("EXEPATH", "").replace("\\", "/").removesuffix("/bin")
    if installed and text.startswith(f"{installed}/"):
        return text.removeprefix(installed)
    folder = _GIT_BASH_FOLDER.match(text)
    return text[folder.end() :] if folder else text
