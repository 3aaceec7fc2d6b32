"""Choosing the project that a call is for, without ever guessing."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from scenewright.core.deadline import Deadline
from scenewright.core.disk_paths import real_folder
from scenewright.core.errors import Refused, Unreachable
from scenewright.core.text import some
from scenewright.host.descriptor import DESCRIPTOR, Descriptor, readable_descriptor
from scenewright.host.discovery import running_projects
from scenewright.host.programs import find_program
from scenewright.host.wsl import user_path

VERSION_FILE = "ProjectSettings/ProjectVersion.txt"
_GIT_SECONDS = 10
_LISTED = 12


def choose_project(project: str | None, port: int | None) -> Path:
    """The resolved root of the project that is named, or else of the only one that can be meant."""
    if given := project or os.environ.get("SCENEWRIGHT_PROJECT"):
        return _named(given, port)
    here = real_folder(Path.cwd())
    if root := project_holding(here):
        return root
    running = running_projects()
    if local := _worktree_projects(here, running):
        return _only(local, port, "This git worktree holds several Unity projects")
    if running:
        return _only(running, port, "Several Editors are running")
    raise Unreachable(
        "No Unity Editor is running, and the working directory is in no Unity project.",
        fix="Open the project in Unity, or give its path with --project (MCP: project).",
        code="no_editor",
    )


def unity_version(root: Path) -> str | None:
    """The version of Unity that last saved the project, such as `2022.3.10f1`."""
    try:
        found = re.search(rb"m_EditorVersion: *(\d+\.[\w.]+)", (root / VERSION_FILE).read_bytes())
    except OSError:
        return None
    return found[1].decode() if found else None


def _named(given: str, port: int | None) -> Path:
    path = Path(user_path(given))
    exists = os.path.exists(path)
    if exists and _is_project(path):
        return real_folder(path)
    if PureWindowsPath(given).name == given and given not in ("..", "~"):
        running = running_projects()
        if namesakes := [root for root in running if given.casefold() in _names(root)]:
            return _only(namesakes, port, f"Several running projects are named {given!r}")
        if not exists:
            raise Unreachable(
                f"{given!r} is neither a folder here nor a running project. "
                f"Running: {_listed(running) or 'none'}.",
                fix="Give the project's path, or open it in Unity.",
                code="no_editor",
            )
    if exists and (root := project_holding(real_folder(path))):
        return root
    if os.path.isdir(path / "Assets"):
        return real_folder(path)
    raise Refused(
        f"{path} is not a Unity project."
        if exists
        else f"The project folder {path} does not exist.",
        fix="Give the folder that holds Assets and ProjectSettings.",
        code="not_a_project",
    )


def _is_project(folder: Path) -> bool:
    marked = os.path.exists(folder / VERSION_FILE) or os.path.isdir(folder / DESCRIPTOR.parent)
    return marked or (
        os.path.isdir(folder / "Assets") and os.path.isdir(folder / "ProjectSettings")
    )


def project_holding(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if _is_project(folder)), None)


def _only(candidates: Sequence[Path], port: int | None, several: str) -> Path:
    if port is not None and len(candidates) > 1:
        matching = [
            root for root in candidates if (found := _descriptor(root)) and found.port == port
        ]
        if len(matching) == 1:
            return matching[0]
    if len(candidates) == 1:
        return candidates[0]
    raise Unreachable(
        f"{several}: {_listed(candidates)}.",
        fix="Choose one by its path with --project (MCP: project).",
        code="ambiguous_project",
    )


def _listed(roots: Sequence[Path]) -> str:
    return some([str(root) for root in roots], _LISTED)


def _names(root: Path) -> set[str]:
    descriptor = _descriptor(root)
    return {name.casefold() for name in (root.name, descriptor and descriptor.project_name) if name}


def _descriptor(root: Path) -> Descriptor | None:
    # Another project's broken file must not stop this call.
    descriptor = readable_descriptor(root, Deadline(0.2))
    return descriptor if descriptor and descriptor.describes(root) else None


def _worktree(folder: Path) -> Path | None:
    return next(
        (above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None
    )


def _worktree_projects(here: Path, running: Sequence[Path]) -> list[Path]:
    """The git worktree's projects: those that git lists, and submodules at the top level."""
    top = _worktree(here)
    if top is None:
        return []
    folders = {*top.iterdir(), *((top / file).parent.parent for file in _version_files(top))}
    projects = {folder.resolve() for folder in folders if _is_project(folder)}
    return sorted(projects.union(root for root in running if _worktree(root) == top))


def _version_files(top: Path) -> list[str]:
    import subprocess

    words = [
        "-c",
        "core.fsmonitor=false",
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
    ]
    try:
        listing = subprocess.run(
            [find_program("git"), *words, f"*/{VERSION_FILE}"],
            cwd=top,
            input=b"",
            capture_output=True,
            timeout=_GIT_SECONDS,
        )
    except FileNotFoundError:
        return []
    except subprocess.TimeoutExpired:
        raise Unreachable(
            f"Git did not list the projects of {top} within {_GIT_SECONDS} s.",
            fix="Give the project's path with --project (MCP: project).",
            code="ambiguous_project",
        ) from None
    return [os.fsdecode(file) for file in listing.stdout.split(b"\0") if file]
