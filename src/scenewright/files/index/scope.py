"""The folder or file that a caller limits an analysis to."""

from scenewright.core.errors import Refused
from scenewright.files.store.asset_paths import asset_path
from scenewright.files.store.facts import SETTINGS
from scenewright.files.store.workspace import ProjectFiles


def existing_path(given: str, *views: ProjectFiles) -> str:
    """A path that one of the views has. A mistyped one must not pass for one with no findings."""
    for view in views:
        written = given.replace("\\", "/").removeprefix("./").rstrip("/")
        path = written if written.startswith(SETTINGS) else asset_path(view, given)
        if view.is_folder(path) is not None:
            return path
    raise Refused(f"There is no {given}.", fix="Check the path.", code="asset_not_found")
