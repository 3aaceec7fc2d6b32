"""What a project's files say about its Pipeline package."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

PACKAGE = "com.unity.pipeline"


def package_installed(root: Path) -> bool | None:
    """Whether the project has it, or asks for it. None if its manifest cannot be read."""
    try:
        listed = f'"{PACKAGE}"'.encode() in (root / "Packages" / "manifest.json").read_bytes()
    except OSError:
        return None
    return listed or package_resolved(root)


def package_resolved(root: Path) -> bool:
    """Whether Unity has fetched it, be it only as another package's dependency."""
    return bool(_copies(root) or _dependency(root, "packages-lock.json"))


def package_versions(root: Path) -> list[Any]:
    """The versions that the files name, the surest first. Some may be a URL or nothing."""
    locked = _dependency(root, "packages-lock.json")
    return [
        locked.get("version") if isinstance(locked, dict) else None,
        *(_read(file).get("version") for file in _copies(root)),
        _dependency(root, "manifest.json"),
    ]


def _copies(root: Path) -> list[Path]:
    folders = (root / "Packages", root / "Library" / "PackageCache")
    names = (f"{PACKAGE}/package.json", f"{PACKAGE}@*/package.json")
    return [file for folder in folders for name in names for file in folder.glob(name)]


def _dependency(root: Path, file: str) -> Any:
    dependencies = _read(root / "Packages" / file).get("dependencies")
    return dependencies.get(PACKAGE) if isinstance(dependencies, dict) else None


def _read(file: Path) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}
