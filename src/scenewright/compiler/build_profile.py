"""The active build profile of Unity 6, which adds symbols and can replace the player settings."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.compiler.arguments import symbols_in
from scenewright.project.store.guids import binary_guid
from scenewright.project.store.workspace import ProjectFiles
from scenewright.unity.platforms import Platform
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import UnityFile, Unreadable, parse_meta

_CHOICES = "Library/EditorUserBuildSettings.asset"
_CONTEXT = "Library/BuildProfileContext.asset"
_LAST_STRING = re.compile(rb"\0\0((?:Assets|Packages)/[^\0]+\.asset)\0{0,3}\Z")
_MAIN_OBJECT = (11400000).to_bytes(8, "little")


class BuildProfile(NamedTuple):
    """What the active profile changes in a compile."""

    path: str | None
    symbols: list[str]
    player_settings: dict[str, Any]
    """Empty unless it replaces the project's."""


def active_profile(
    files: ProjectFiles, checkout: Path, platform: Platform, *, for_editor: bool
) -> BuildProfile:
    """The profile that the Library names, as its asset is now, if it is for this target."""
    try:
        path = _active_path(files, (checkout / _CHOICES).read_bytes())
    except OSError:
        return BuildProfile(None, _cached_symbols(checkout) if for_editor else [], {})
    document = files.file(path).first("MonoBehaviour") if path else None
    if not (path and document) or f.integer(document.peek("m_BuildTarget")) != platform.number:
        return BuildProfile(None, [], {})
    lines = []
    for setting in f.items(f.lookup(document.fields, ("m_PlayerSettingsYaml", "m_Settings"))):
        lines.append(f.text(f.mapping(setting).get("line")).removeprefix("| ") + "\n")
    settings = parse_meta(path, "".join(lines).encode()) if lines else {}
    symbols = _listed_symbols(document.peek("m_ScriptingDefines"))
    return BuildProfile(path, symbols, f.mapping(settings.get("PlayerSettings")))


def _active_path(files: ProjectFiles, choices: bytes) -> str | None:
    """The binary file ends with the profile: its path up to 6000.0.18, and later a reference."""
    path = None
    if written := _LAST_STRING.search(choices):
        path = written[1].decode(errors="replace")
    elif choices.endswith(_MAIN_OBJECT):
        # The metadata ends with the file's one outside GUID.
        metadata_end = 48 + int.from_bytes(choices[20:24], "big")
        guid = binary_guid(choices[metadata_end - 26 : metadata_end - 10])
        path = files.guids.path(guid)
    return path if path and files.is_folder(path) is False else None


def _cached_symbols(checkout: Path) -> list[str]:
    """The profile's symbols as the Editor last saw them, for a Library that names no profile."""
    with suppress(OSError, Unreadable):
        context = UnityFile.parse(_CONTEXT, (checkout / _CONTEXT).read_bytes())
        if document := context.first("MonoBehaviour"):
            return _listed_symbols(document.peek("m_CachedEditorScriptingDefines"))
    return []


def _listed_symbols(stored: Any) -> list[str]:
    return symbols_in(";".join(map(f.text, f.items(stored))))
