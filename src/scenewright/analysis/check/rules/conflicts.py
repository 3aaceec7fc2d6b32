"""Finds merge-conflict markers, and the object that each of them falls in."""

import bisect
import re
from collections.abc import Mapping
from contextlib import suppress

from scenewright.analysis.check.findings import Finding, Findings
from scenewright.analysis.check.rule import FaultKind, Report, Rule
from scenewright.core.errors import Refused
from scenewright.project.missing.packages import LOCK
from scenewright.project.model.prefabs import build_scene
from scenewright.project.model.view import ProjectView
from scenewright.project.store.facts import Fact, suffixes
from scenewright.project.store.tree import MANIFEST
from scenewright.project.usage.file_references import CODE, OTHER_TEXT, place
from scenewright.project.usage.place import Place
from scenewright.unity.file_kinds import (
    TEXT_ASSETS,
    conflict_lines,
    is_binary,
)
from scenewright.unity_yaml.document import UnityFile

_PROJECT_FILES = (MANIFEST, LOCK, "ProjectSettings/ProjectVersion.txt")
_MARKER = re.compile(rb"(<+|\|+|=+|>+)(?: |\r?$)")


def marker_lines(path: str, data: bytes) -> list[int]:
    return [] if is_binary(data) else conflict_lines(data)


def _has_marker(path: str, data: bytes) -> bool | None:
    return bool(marker_lines(path, data)) or None


CONFLICTED = Fact("conflicted", suffixes(*OTHER_TEXT, *CODE), bool, _has_marker)
"""The files with a marker, of those that are not made of Unity objects."""


class Conflicts(Rule):
    kinds = (FaultKind("merge_conflict", rank=10),)
    facts = (CONFLICTED,)

    def check_project(self, reports: Mapping[str, Report], findings: Findings) -> None:
        for path in {*self.view.facts(CONFLICTED, self.project.deadline), *_PROJECT_FILES}:
            findings.faults += conflicts(self.view, path)
        error = self.project.manifest_error
        if error and not conflicts(self.view, MANIFEST):
            findings.add(Finding("malformed_file", Place(MANIFEST, error.line), error.problem))


def conflicts(view: ProjectView, path: str) -> list[Finding]:
    lines = view.derive(path, marker_lines) or []
    places = [Place(path, line) for line in lines]
    if lines and path.lower().endswith(TEXT_ASSETS):
        with suppress(Refused):  # If our side alone is no valid file, only the lines can be told.
            places = _with_objects(view, path, lines)
    message = "a merge-conflict marker was left here"
    return [Finding("merge_conflict", at, message) for at in places]


def _with_objects(view: ProjectView, path: str, lines: list[int]) -> list[Place]:
    scene = build_scene(view, UnityFile.parse(path, _our_side(view.read(path) or b"")))
    documents = list(scene.file.documents.values())
    places = []
    for line in lines:
        before = bisect.bisect(documents, line + 1, key=lambda document: document.line)
        id = documents[before - 1].id if before else 0
        holder = scene.instances[id].root if id in scene.instances else scene.get(id)
        places.append(place(scene, line, holder))
    return places


def _our_side(data: bytes) -> bytes:
    """The file with the markers and the other side blanked, so that lines keep their numbers."""
    rows, is_ours = [], True
    for row in data.split(b"\n"):
        if marker := _MARKER.match(row):
            is_ours = row[:1] in b"<>"
        rows.append(row if is_ours and not marker else b"")
    return b"\n".join(rows)
