"""Checks that every asset has one `.meta`, and every `.meta` an asset and a GUID of its own."""

import posixpath
import re

from scenewright.files.analysis.check.findings import Findings
from scenewright.files.analysis.check.missing_targets import IGNORED, Presence
from scenewright.files.index.place import Place
from scenewright.files.store.guids import read_guid
from scenewright.files.store.workspace import is_hidden
from scenewright.files.text.document import LFS_POINTER

_GUID = re.compile(r"[0-9a-f]{32}")
_INSIDE_PLUGIN = re.compile(
    r"\.(?:androidlib|androidpack|app|bundle|framework|plugin|xcframework)/", re.IGNORECASE
)
"""Unity imports such a folder as one asset."""


def check_metas(presence: Presence, findings: Findings) -> None:
    _check_pairs(presence, findings)
    view = presence.view
    for meta, is_folder in presence.entries.items():
        if is_folder or not _counts(presence, meta):
            continue
        guid = view.guid(meta[:-5]) or ""
        if not _GUID.fullmatch(guid):
            _report_bad_guid(meta, view.read(meta) or b"", findings)
        elif len(claimants := view.guids.own[guid]) > 1:
            others = (
                each
                for each in claimants
                if f"{each}.meta" != meta and _counts(presence, f"{each}.meta")
            )
            if other := next(others, None):
                place = Place(meta, _guid_line(view.read(meta) or b""))
                findings.fault(
                    "duplicate_guid", place, f"{other} has the same GUID, {guid}", len(claimants)
                )


def _counts(presence: Presence, path: str) -> bool:
    """Whether this is a `.meta` that Unity reads."""
    return (
        path.endswith(".meta") and path not in presence.unpaired and not _INSIDE_PLUGIN.search(path)
    )


def _guid_line(meta: bytes) -> int:
    return meta.count(b"\n", 0, meta.find(b"\nguid:") + 1) + 1


def _report_bad_guid(meta: str, data: bytes, findings: Findings) -> None:
    if data.startswith(LFS_POINTER):
        findings.skip("Git LFS pointers", Place(meta, 1))
    else:
        problem = (
            "its GUID is not 32 hexadecimal digits" if read_guid(meta, data) else "it has no GUID"
        )
        findings.fault("malformed_file", Place(meta, _guid_line(data)), problem)


def _check_pairs(presence: Presence, findings: Findings) -> None:
    filled = _filled_folders(presence.entries)
    for path, partner in presence.unpaired.items():
        if _INSIDE_PLUGIN.search(path) or is_hidden(posixpath.basename(partner)):
            continue
        if path in presence.ignored:
            findings.skip(IGNORED.reason, Place(path, 1))
        elif not path.endswith(".meta"):
            if not presence.entries[path] or path in filled:
                message = "it has no .meta, so Unity gives it another GUID on every machine"
                findings.fault("missing_meta", Place(path, 1), message)
        elif _is_for_folder(partner, presence.view.read(path) or b""):
            findings.skip(
                ".meta files of absent folders, which git drops when they are empty", Place(path, 1)
            )
        else:
            findings.fault(
                "orphaned_meta",
                Place(path, 1),
                f"there is no {posixpath.basename(partner)} beside it",
            )


def _filled_folders(entries: dict[str, bool]) -> set[str]:
    filled: set[str] = set()
    for path, is_folder in entries.items():
        while not is_folder and (path := posixpath.dirname(path)) and path not in filled:
            filled.add(path)
    return filled


def _is_for_folder(path: str, meta: bytes) -> bool:
    # The short form of a `.meta`, which code editors write, does not say what it is for.
    return b"folderAsset: yes" in meta or (
        b"Importer:" not in meta and not posixpath.splitext(path)[1]
    )
