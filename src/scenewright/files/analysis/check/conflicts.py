"""Finds merge-conflict markers, and the object that each of them falls in."""

import bisect
import re

from scenewright.core.errors import Refused
from scenewright.files.index.file_references import TEXT_ASSETS, place
from scenewright.files.index.place import Place
from scenewright.files.model.prefabs import build_scene
from scenewright.files.model.view import ProjectView
from scenewright.files.text.document import UnityFile

_MARKER = re.compile(rb"(<{7}|\|{7}|={7}|>{7})(?: |\r?$)")


def marker_lines(path: str, data: bytes) -> tuple[int, ...]:
    """The first line of each conflict, or its last if only that is left."""
    if (b"<<<<<<<" not in data and b">>>>>>>" not in data) or b"\0" in data[:8000]:
        return ()
    lines, is_open = [], False
    for number, row in enumerate(data.split(b"\n"), 1):
        if _MARKER.match(row) and row[:1] in b"<>":
            if row[:1] == b"<" or not is_open:
                lines.append(number)
            is_open = row[:1] == b"<"
    return tuple(lines)


def conflicts(view: ProjectView, path: str) -> list[Place]:
    lines = view.derive(path, marker_lines) or ()
    if lines and path.lower().endswith(TEXT_ASSETS):
        try:
            return _with_objects(view, path, lines)
        except Refused:
            pass  # Our side alone is no valid file either, so only the lines can be told.
    return [Place(path, line) for line in lines]


def _with_objects(view: ProjectView, path: str, lines: tuple[int, ...]) -> list[Place]:
    scene = build_scene(view, UnityFile.parse(path, _our_side(view.read(path) or b"")))
    documents = list(scene.file.documents.values())
    places = []
    for line in lines:
        before = bisect.bisect(documents, line + 1, key=lambda document: document.line)
        id = documents[before - 1].id if before else 0
        places.append(
            place(scene, line, scene.instances[id].root if id in scene.instances else scene.get(id))
        )
    return places


def _our_side(data: bytes) -> bytes:
    """The file with the markers and the other side blanked, so that every line keeps its number."""
    rows, is_ours = [], True
    for row in data.split(b"\n"):
        if marker := _MARKER.match(row):
            is_ours = row[:1] in b"<>"
        rows.append(row if is_ours and not marker else b"")
    return b"\n".join(rows)
