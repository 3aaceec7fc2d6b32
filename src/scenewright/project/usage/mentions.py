"""The GUIDs and paths that a file holds, found without parsing it."""

import re

from msgspec import Struct

from scenewright.core.unread import Reason
from scenewright.project.store.facts import Fact, other_than
from scenewright.project.store.guids import binary_guid, read_guid
from scenewright.project.store.source import decode
from scenewright.project.store.tree import folded
from scenewright.project.usage import labels
from scenewright.project.usage.names import text_of
from scenewright.project.usage.paths import may_name_paths, written_paths
from scenewright.unity.file_kinds import (
    MEDIA,
    FileKind,
    conflict_lines,
    is_binary,
    is_lfs_pointer,
    is_meta,
    is_scene_or_prefab,
    is_unity_text,
    kind_of,
)
from scenewright.unity_yaml.document import UnityFile, Unreadable

BUILD_SETTINGS = "ProjectSettings/EditorBuildSettings.asset"

_HEX_MASK = bytes(ord("x") if chr(byte) in "0123456789abcdefABCDEF" else 32 for byte in range(256))
_GUID_MASK = b"x" * 32
_LONGEST_ESCAPE = 4  # The digits of `\u0022` or `%22` run into the GUID that follows.
_ODD_GUID = re.compile(rb"guid: (?![0-9a-fA-F]{32}\b)(\w+)")
_DASHED_GUID = re.compile(rb"-(?<=[0-9a-fA-F]{8}-)(?:[0-9a-fA-F]{4}-){3}[0-9a-fA-F]{12}")
_EXTERNAL = re.compile(rb"\0(?=(.{16})[\x02\x03]\0\0\0\0)", re.DOTALL)
_OWN_GUID = re.compile(rb"^guid: *(\w+)", re.MULTILINE)
_ASSET_REFERENCE = re.compile(rb"UID(?<=m_AssetGUID)(?:\r?\n +value)?: ([0-9a-f]{32})")
_SAVES_CLASSES = (b"\n  references:", b"managedReferences[", b" m_TypeName: ")
_BUNDLE_NAME = re.compile(rb"assetBundleName:(?<= assetBundleName:) *(?:[^\s'\"]|['\"][^'\"])")
# The lists of an Addressables group, of YooAsset's bundles, of a build profile's scenes, and
# those that the Editor's windows for Localization and Addressables keep.
_LISTS_CONTENT = (
    b"\n  m_SerializeEntries:",
    b" CollectorGUID: ",
    b"\n  m_OverrideGlobalSceneList:",
    b"\n  m_Tables:",
    b"\n  profileGroupTypes:",
)


class Mentions(Struct, array_like=True, omit_defaults=True, gc=False):
    """What one file names."""

    guids: str
    """Lower case, with spaces between them, which is quick to load and to search."""
    kinds: str = ""
    sources: str = ""
    """These two are what the `labels` module reads of a file of Unity objects."""
    paths: tuple[str, ...] = ()
    """In `folded` form. There need be no such assets."""
    problem: Reason | None = None
    is_entry_point: bool = False
    """It lists what is to be built, or it is the `.meta` of a part of an asset bundle."""
    has_saved_classes: bool = False
    asset_references: tuple[str, ...] = ()
    """The GUIDs in its Addressables references."""
    rival_guids: tuple[str, ...] = ()
    """Those that the sides of a conflict in a `.meta` give to its asset."""


_NOTHING = Mentions("")


def guid_offsets(data: bytes) -> list[tuple[int, str]]:
    """Every word that may be a GUID, however it is quoted or escaped, with where it starts."""
    offsets = []
    mask = data.translate(_HEX_MASK) + b" "
    end = 0
    while (start := mask.find(_GUID_MASK, end)) >= 0:
        end = mask.find(b" ", start)
        if end - start <= 32 + _LONGEST_ESCAPE:
            offsets.append((start, data[end - 32 : end].decode().lower()))
    for found in _ODD_GUID.finditer(data):  # People write such ones by hand.
        offsets.append((found.start(), found[1].decode().lower()))
    if not is_unity_text(data):
        for found in _DASHED_GUID.finditer(data):
            start = found.start() - 8
            offsets.append((start, data[start : found.end()].decode().replace("-", "").lower()))
    return offsets


def as_utf8(data: bytes) -> bytes:
    """A text file's bytes, also if it was saved as UTF-16."""
    return decode(data).encode() if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data


def _binary_guids(data: bytes) -> set[str]:
    """The GUIDs in the table of other files that starts one of Unity's binary assets.

    Terrain and baked lighting are binary in every project.
    """
    version = int.from_bytes(data[8:12])
    if not 9 <= version < 100:
        return set()
    table_size = int.from_bytes(data[20:24] if version >= 22 else data[:4])
    found = _EXTERNAL.findall(data, 0, table_size + 64)
    return {binary_guid(guid) for guid in found if guid.count(0) < 5}


def _damage(path: str, data: bytes) -> Reason | None:
    if conflict_lines(data):
        return Reason.CONFLICTED
    if data.endswith(b"\n"):  # Only a file that may have been cut off is worth parsing.
        return None
    try:
        UnityFile.parse(path, data).require_sound()
    except Unreadable:
        return Reason.MALFORMED
    return None


def read_mentions(path: str, data: bytes) -> Mentions | None:
    data = as_utf8(data)
    if is_lfs_pointer(data):
        return Mentions("", problem=Reason.LFS_POINTER)
    if is_binary(data):
        mentions = Mentions(" ".join(sorted(_binary_guids(data))))
    elif is_meta(path):
        return _of_meta(path, data)
    else:
        mentions = _of_text(path, labels.without_bulk(path, data))
    if not is_unity_text(data) and is_scene_or_prefab(path):
        mentions.problem = Reason.BINARY if is_binary(data) else Reason.NOT_UNITY_TEXT
    return None if mentions == _NOTHING else mentions


def _guids(data: bytes) -> set[str]:
    return {guid for _, guid in guid_offsets(data) if guid.strip("0")}


def _of_meta(path: str, data: bytes) -> Mentions | None:
    others = _guids(data)
    others.discard(read_guid(path, data) or "")
    is_bundled = bool(_BUNDLE_NAME.search(data))
    if not (others or is_bundled):
        return None
    mentions = Mentions("", is_entry_point=is_bundled)
    if others and conflict_lines(data):
        mentions.rival_guids = tuple(guid.decode().lower() for guid in _OWN_GUID.findall(data))
    mentions.guids = " ".join(sorted(others.difference(mentions.rival_guids)))
    return mentions


def _of_text(path: str, data: bytes) -> Mentions:
    mentions = Mentions(" ".join(sorted(_guids(data))))
    # The build's list follows its scenes by their GUIDs.
    if may_name_paths(path, data) and path != BUILD_SETTINGS:
        paths = {folded(written.path) for written in written_paths(path, text_of(path, data))}
        mentions.paths = tuple(sorted(paths))
    if not is_unity_text(data):
        return mentions
    mentions.kinds = labels.kinds(data)
    mentions.problem = _damage(path, data)
    if mentions.problem or "Prefab" in mentions.kinds:
        mentions.sources = labels.source_prefabs(data)
    if mentions.problem or labels.may_hold_values(mentions.kinds):
        mentions.has_saved_classes = any(map(data.__contains__, _SAVES_CLASSES))
        addressed = set(_ASSET_REFERENCE.findall(data))
        mentions.asset_references = tuple(sorted(map(bytes.decode, addressed)))
        if kind_of(path) is FileKind.ASSET:
            mentions.is_entry_point = any(map(data.__contains__, _LISTS_CONTENT))
    return mentions


MENTIONS = Fact("mentions", other_than(*MEDIA), Mentions, read_mentions)
