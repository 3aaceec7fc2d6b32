"""Compile errors and failed tests as GitHub Actions annotations."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scenewright.core.annotations import github_annotation


def github_annotations(document: dict[str, Any]) -> Iterator[str]:
    """The workflow commands for a result, when it runs in GitHub Actions."""
    workspace, project = os.environ.get("GITHUB_WORKSPACE"), document.get("project")
    if os.environ.get("GITHUB_ACTIONS") != "true" or not project:
        return

    def annotation(entry: dict[str, Any], title: str) -> str:
        file = Path(project, entry["file"]) if entry.get("file") else None
        top = Path(workspace or project).resolve()
        path = file.relative_to(top).as_posix() if file and file.is_relative_to(top) else None
        return github_annotation(path, entry.get("line"), title, entry["message"])

    errors = document.get("compileErrors") or document.get("errors")
    for error in errors if isinstance(errors, list) else ():
        yield annotation(error, error.get("code") or "compile error")
    for case in document.get("tests") or ():
        if case["outcome"] == "failed":
            yield annotation(case, case["name"])
