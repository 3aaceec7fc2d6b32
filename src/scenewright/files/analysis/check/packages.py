"""Which packages are not on disk, and what each of them could hold."""

import re
from pathlib import Path

from scenewright.files.model.assets import NATIVE
from scenewright.files.model.view import ProjectView
from scenewright.files.store.workspace import MANIFEST
from scenewright.files.text import fields as f
from scenewright.files.text.fields import FileRef

_TOOLS = re.compile(
    r"com\.unity\.(modules\..+|ide\..+|toolchain\..+|sysroot.*|collab-proxy|multiplayer\.center|pipeline"
    r"|package-manager-ui|testtools\.codecoverage|ext\.nunit|editorcoroutines|feature\.development)"
)
"""Nothing that a scene or an asset refers to."""
_CODE = re.compile(
    r"com\.unity\.(ugui|textmeshpro|timeline|inputsystem|ai\.navigation|visualscripting|burst|collections|mathematics"
    r"|nuget\..+|settings-manager|searcher|test-framework)|org\.nuget\..+"
)
"""Scripts and imported files such as shaders, but no prefabs or materials."""
_NO_PREFABS = re.compile(
    r"com\.unity\.(render-pipelines\.(universal|universal-config|core)|shadergraph|postprocessing|probuilder"
    r"|2d\.sprite|2d\.tilemap)"
)


def may_hold(package: str, target: FileRef, is_prefab: bool) -> bool:
    if _TOOLS.fullmatch(package):
        return False
    if _CODE.fullmatch(package):
        return not is_prefab and target.type != NATIVE
    return not (is_prefab and _NO_PREFABS.fullmatch(package))


def absent(view: ProjectView) -> list[str]:
    """The packages that the manifest, or a package on disk, depends on and that are not on disk."""
    names = set(view.absent_packages)
    for folder in view.own_folders[1:]:
        names.update(
            f.mapping(view.json(view.location(f"{folder}/package.json")).get("dependencies"))
        )
    version = view.read("ProjectSettings/ProjectVersion.txt") or b""
    has_manifest = view.read(MANIFEST) is not None
    if re.search(rb"n: 2018\.[12]\.", version) or not (
        has_manifest or re.search(rb"n: (5|2017)\.", version)
    ):
        names.add("the packages that Unity adds by itself")
    return sorted(
        name
        for name in names
        if name not in view.packages and not name.startswith("com.unity.modules.")
    )


def empty_submodules(view: ProjectView, top: Path | None) -> list[str]:
    """The git submodules inside the project that were not checked out."""
    if top is None or not (top / ".gitmodules").is_file():
        return []
    listed = re.findall(
        r"(?m)^\s*path\s*=\s*(.*\S)", (top / ".gitmodules").read_text("utf-8", "replace")
    )
    inside = (path for path in listed if (top / path).is_relative_to(view.workspace.root))
    return [f"the submodule {path}" for path in inside if not (top / path / ".git").exists()]


def named_in(manifest: bytes) -> frozenset[str]:
    """The registry and git packages of a manifest as it once was, which need not be valid JSON."""
    return frozenset(re.findall(r'"([^"]+)"\s*:\s*"(?!file:)', manifest.decode("utf-8", "replace")))
