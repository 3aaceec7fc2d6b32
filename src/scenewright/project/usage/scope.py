"""The folder or file that a caller limits an analysis to."""

from collections.abc import Iterable

from scenewright.core.errors import Refused
from scenewright.project.store.asset_paths import asset_path
from scenewright.project.store.tree import SETTINGS
from scenewright.project.store.workspace import ProjectFiles
from scenewright.project.usage.mentions import as_utf8


def existing_path(given: str, *views: ProjectFiles) -> str:
    """A path that one of the views has. A mistyped one must not pass for one with no findings."""
    for view in views:
        written = given.replace("\\", "/").removeprefix("./").rstrip("/")
        path = written if written.startswith(SETTINGS) else asset_path(view, given)
        if view.is_folder(path) is not None:
            return path
    raise Refused(f"There is no {given}.", fix="Check the path.", code="asset_not_found")


def folder_or_file(view: ProjectFiles, given: str | None) -> str:
    """The path that a `path` option names; empty for the whole project."""
    return "" if given is None or given in (".", "./") else existing_path(given, view)


def is_under(path: str, top: str) -> bool:
    """Whether a file is, or lies in, what `folder_or_file` gave. A `.meta` goes with its asset."""
    return not top or path.startswith(f"{top}/") or top in (path, path.removesuffix(".meta"))


def files_holding(view: ProjectFiles, paths: Iterable[str], *texts: str) -> list[str]:
    """The files that may hold one of the texts, however Unity broke its lines or escaped it."""
    words = []
    for text in texts:
        plain = "".join(sign if sign.isascii() and sign not in "'\"\\" else " " for sign in text)
        words.append(max(plain.split(), key=len, default="").encode())
    found = []
    for path in paths:
        try:
            data = as_utf8(view.read(path) or b"")
        except Refused:
            found.append(path)  # Whoever parses it will report that.
            continue
        if any(word in data for word in words):
            found.append(path)
    return found
