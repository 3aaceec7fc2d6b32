"""What the project's settings say: its Unity version, render pipeline, tags, layers and build scenes."""

import re
from typing import Any, Literal, NamedTuple

from scenewright.core.command_table import BUILTIN_TAGS
from scenewright.files.store import builtin_assets
from scenewright.files.store.workspace import ProjectFiles
from scenewright.files.text import fields as f

Version = tuple[int, int]

_BUILTIN_LAYERS = ["Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI"]
_ASSUMED_VERSION = (6000, 0)


class BuildScene(NamedTuple):
    path: str
    guid: str
    enabled: bool


def unity_version(files: ProjectFiles) -> Version:
    found = re.search(
        rb"m_EditorVersion: *(\d{1,5})\.(\d{1,3})",
        files.read("ProjectSettings/ProjectVersion.txt") or b"",
    )
    return (int(found[1]), int(found[2])) if found else _ASSUMED_VERSION


def render_pipeline(files: ProjectFiles) -> Literal["built-in", "URP", "HDRP", "custom"]:
    quality = files.settings("QualitySettings")
    level = (
        "m_QualitySettings",
        max(f.integer(quality.get("m_CurrentQuality")), 0),
        "customRenderPipeline",
    )
    default = files.settings("GraphicsSettings").get("m_CustomRenderPipeline")
    guid = f.ref(f.lookup(quality, level)).guid or f.ref(default).guid
    if not guid:
        return "built-in"
    asset, packages = files.read(files.guids.path(guid) or ""), installed(files)
    if builtin_assets.URP_PIPELINE_ASSET.encode() in (asset or b""):
        return "URP"
    if builtin_assets.HDRP in packages or builtin_assets.URP in packages:
        return "HDRP" if builtin_assets.HDRP in packages else "URP"
    # A project that went back to the built-in pipeline often still names the asset that it deleted.
    return (
        "custom" if asset or any(".render-pipelines." in name for name in packages) else "built-in"
    )


def locked_packages(files: ProjectFiles) -> dict[str, Any]:
    return f.mapping(files.json("Packages/packages-lock.json").get("dependencies"))


def installed(files: ProjectFiles) -> set[str]:
    """The names of the project's packages, on disk or not."""
    return {*files.dependencies, *files.packages, *locked_packages(files)}


def tags(files: ProjectFiles) -> list[str]:
    return [*BUILTIN_TAGS, *map(f.text, f.items(files.settings("TagManager").get("tags")))]


def layers(files: ProjectFiles) -> list[str]:
    """The layers' names by index; an unnamed one is empty."""
    return [
        f.text(name) for name in f.items(files.settings("TagManager").get("layers"))
    ] or _BUILTIN_LAYERS


def build_scenes(files: ProjectFiles) -> list[BuildScene]:
    scenes = []
    for entry in map(f.mapping, f.items(files.settings("EditorBuildSettings").get("m_Scenes"))):
        path, guid = f.text(entry.get("path")), f.text(entry.get("guid"))
        if guid and files.guid(path) != guid:  # Unity follows the GUID of a scene that has moved.
            path = files.guids.path(guid) or path
        scenes.append(BuildScene(path, guid, entry.get("enabled") == "1"))
    return scenes
