"""What the project's settings say: its Unity version, render pipeline, tags, layers and build scenes."""

import re
from typing import Any, Literal, NamedTuple

from scenewright.core.known import BUILTIN_TAGS
from scenewright.files import fields as f
from scenewright.files import known
from scenewright.files.workspace import Snapshot

Version = tuple[int, int]

_BUILTIN_LAYERS = ["Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI"]
_ASSUMED_VERSION = (6000, 0)


class BuildScene(NamedTuple):
    path: str
    guid: str
    enabled: bool


def unity_version(snapshot: Snapshot) -> Version:
    found = re.search(
        rb"m_EditorVersion: *(\d{1,5})\.(\d{1,3})", snapshot.read("ProjectSettings/ProjectVersion.txt") or b""
    )
    return (int(found[1]), int(found[2])) if found else _ASSUMED_VERSION


def render_pipeline(snapshot: Snapshot) -> Literal["built-in", "URP", "HDRP", "custom"]:
    quality = snapshot.settings("QualitySettings")
    level = ("m_QualitySettings", max(f.integer(quality.get("m_CurrentQuality")), 0), "customRenderPipeline")
    default = snapshot.settings("GraphicsSettings").get("m_CustomRenderPipeline")
    guid = f.ref(f.lookup(quality, level)).guid or f.ref(default).guid
    if not guid:
        return "built-in"
    asset, packages = snapshot.read(snapshot.guids.path(guid) or ""), installed(snapshot)
    if known.URP_PIPELINE_ASSET.encode() in (asset or b""):
        return "URP"
    if known.HDRP in packages or known.URP in packages:
        return "HDRP" if known.HDRP in packages else "URP"
    # A project that went back to the built-in pipeline often still names the asset that it deleted.
    return "custom" if asset or any(".render-pipelines." in name for name in packages) else "built-in"


def locked_packages(snapshot: Snapshot) -> dict[str, Any]:
    return f.mapping(snapshot.json("Packages/packages-lock.json").get("dependencies"))


def installed(snapshot: Snapshot) -> set[str]:
    """The names of the project's packages, on disk or not."""
    return {*snapshot.dependencies, *snapshot.packages, *locked_packages(snapshot)}


def tags(snapshot: Snapshot) -> list[str]:
    return [*BUILTIN_TAGS, *map(f.text, f.items(snapshot.settings("TagManager").get("tags")))]


def layers(snapshot: Snapshot) -> list[str]:
    """The layers' names by index; an unnamed one is empty."""
    return [f.text(name) for name in f.items(snapshot.settings("TagManager").get("layers"))] or _BUILTIN_LAYERS


def build_scenes(snapshot: Snapshot) -> list[BuildScene]:
    scenes = []
    for entry in map(f.mapping, f.items(snapshot.settings("EditorBuildSettings").get("m_Scenes"))):
        path, guid = f.text(entry.get("path")), f.text(entry.get("guid"))
        if guid and snapshot.guid(path) != guid:  # Unity follows the GUID of a scene that has moved.
            path = snapshot.guids.path(guid) or path
        scenes.append(BuildScene(path, guid, entry.get("enabled") == "1"))
    return scenes
