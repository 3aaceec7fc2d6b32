"""Checks the asset paths that users give."""

import posixpath
import re

from scenewright.core.confine import asset_path as relative_path
from scenewright.core.errors import Refused
from scenewright.files.store.workspace import ProjectFiles, is_hidden

_FORBIDDEN = re.compile(
    r'[\x00-\x1f\ud800-\udfff<>:"|?*]|^ |[ .]$|^(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)'
)
_MAX_NAME_BYTES = 250  # Leaves room for `.meta`.


def asset_path(files: ProjectFiles, given: str, suffix: str = "") -> str:
    """A path under Assets or Packages, in its existing parts' case. `Assets/` and `suffix` are optional."""
    path = relative_path(given, files.workspace.root)
    if not path.strip() or "\0" in path:
        raise _outside(given)
    names = posixpath.normpath(path).split("/")
    if names[0] != "Packages":
        names = ["Assets", *names[names[0].lower() in ("assets", ".") :]]
    if not names[-1].lower().endswith(suffix):
        names[-1] += suffix
    path = names[0]
    for name in names[1:]:
        path += "/" + files.real_name(path, name)
    return path


def require_inside(files: ProjectFiles, path: str, folder: str = "Assets") -> None:
    """Refuse a path that is not under `folder`, or that a symbolic link leads out of it."""
    root = files.workspace.root
    try:
        target = (root / files.location(path)).resolve()
    except (OSError, RuntimeError, ValueError):
        raise _outside(path) from None
    if not f"{path}/".startswith(f"{folder}/"):
        raise _outside(path)
    if not target.is_relative_to(root / folder):
        message = f"{path} is a symbolic link, or lies behind one, that leads out of the project's {folder} folder."
        raise Refused(
            message,
            fix="Use a path that is really inside it, or open the Editor.",
            code="outside_project",
        )


def require_valid_name(path: str) -> None:
    """Refuse a new name that Unity would skip, or that would break a checkout on another system."""
    name = path.rpartition("/")[2]
    if (
        _FORBIDDEN.search(name)
        or is_hidden(name)
        or name.lower().endswith(".meta")
        or len(name.encode()) > _MAX_NAME_BYTES
    ):
        fix = 'Choose a shorter, plain name: no < > : " | ? *, no leading dot, and not ending in .meta, .tmp or ~.'
        raise Refused(
            f"{name!r} is not a name that Unity can import on every system.",
            fix=fix,
            code="invalid_path",
        )


def _outside(path: str) -> Refused:
    fix = "Give a path such as Assets/Materials/Red.mat, without `..`."
    return Refused(
        f"{path!r} is outside the project's Assets folder.", fix=fix, code="outside_project"
    )
