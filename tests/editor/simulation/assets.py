"""The project's files and the asset database over them."""

import json
import os
import re

from .basics import Invalid

# By extension: the main object's class and file id.
KINDS = {
    ".mat": ("Material", 2100000),
    ".unity": ("SceneAsset", 102900000),
    ".prefab": ("GameObject", 100100000),
    ".cs": ("MonoScript", 11500000),
    ".asset": ("ScriptableObject", 11400000),
    ".shader": ("Shader", 4800000),
    **dict.fromkeys((".png", ".jpg", ".tga"), ("Texture2D", 2800000)),
    **dict.fromkeys((".txt", ".json", ".md", ".xml", ".csv", ".bytes"), ("TextAsset", 4900000)),
}
BUILT_IN_GUID = "0000000000000000f000000000000000"


def read_file(path):
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def write_file(path, content):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content if isinstance(content, bytes) else content.encode(errors="replace"))


def make_skeleton(project, unity_version, options):
    packages = {"com.unity.test-framework": "1.6.0"}
    for name, version, wanted in (
        ("com.unity.pipeline", f"{options.version}.0", True),
        ("com.unity.inputsystem", "1.14.0", options.input_system),
        ("com.unity.render-pipelines.universal", "17.3.0", options.urp),
    ):
        packages.update({name: version} if wanted else {})
    os.makedirs(os.path.join(project, "Assets"), exist_ok=True)
    for path, content in (
        ("ProjectSettings/ProjectVersion.txt", f"m_EditorVersion: {unity_version}\n"),
        ("Packages/manifest.json", json.dumps({"dependencies": packages}, indent=2)),
        ("Temp/UnityLockfile", ""),
    ):
        if not os.path.exists(os.path.join(project, path)):
            write_file(os.path.join(project, path), content)


class Asset:
    """An asset. Its `shader`, `values` or `contents` are filled in when it is loaded."""

    dirty = loaded = False
    shader = contents = None
    render_queue = -1
    keywords = ()

    def __init__(self, path, guid):
        self.path, self.guid = path, guid
        self.type, self.file_id = KINDS.get(
            os.path.splitext(path)[1].lower(), ("DefaultAsset", 102900000)
        )
        self.fields, self.values = {}, {}

    @property
    def name(self):
        return os.path.splitext(os.path.basename(self.path))[0]

    def exists(self, editor):
        return self.guid == BUILT_IN_GUID or editor.assets.known.get(self.path) is self

    def get(self, name):
        return self.values.get(name, self.fields[name].default)


class Assets:
    def __init__(self, editor):
        self._project = editor.project
        self.root = "Assets"
        self.known = {}
        self.default_material = Asset("Resources/unity_builtin_extra", BUILT_IN_GUID)
        self.default_material.type, self.default_material.file_id = "Material", 10303

    def file(self, path):
        return os.path.join(self._project, path)

    def confine(self, path):
        """The project-relative form of a path, which must lie under the authoring root."""
        path = path.replace("\\", "/").removeprefix(self._project + "/").rstrip("/")
        if ".." in path.split("/") or os.path.isabs(path):
            raise Invalid(f"The path '{path}' leaves the project.")
        if path.split("/")[0] not in ("Assets", "Packages"):
            path = f"{self.root}/{path}"
        if not f"{path}/".startswith(f"{self.root}/"):
            raise Invalid(f"The path '{path}' is outside the authoring root '{self.root}'.")
        return path

    def at(self, path):
        if (
            not path
            or ".." in path.split("/")
            or path.endswith(".meta")
            or not os.path.exists(self.file(path))
        ):
            return None
        if path not in self.known:
            self.known[path] = Asset(path, self._guid(path))
        return self.known[path]

    def _guid(self, path):
        meta = self.file(path) + ".meta"
        if os.path.exists(meta) and (
            found := re.search(r"^guid: (\w+)", read_file(meta), re.MULTILINE)
        ):
            return found[1]
        guid = os.urandom(16).hex()
        if "/" in path:
            folder = "folderAsset: yes\n" if os.path.isdir(self.file(path)) else ""
            write_file(meta, f"fileFormatVersion: 2\nguid: {guid}\n{folder}")
        return guid

    def paths(self, folder="Assets"):
        for parent, folders, files in os.walk(self.file(folder)):
            prefix = os.path.relpath(parent, self._project).replace(os.sep, "/")
            folders.sort()
            yield from (
                f"{prefix}/{name}" for name in folders + sorted(files) if not name.endswith(".meta")
            )

    def with_guid(self, guid):
        if guid in (None, BUILT_IN_GUID):
            return guid and self.default_material
        for asset in self.known.values():
            if asset.guid == guid:
                return self.at(asset.path)
        unseen = (self.at(path) for path in self.paths() if path not in self.known)
        return next((asset for asset in unseen if asset and asset.guid == guid), None)

    def read(self, path):
        return read_file(self.file(path))

    def make_folder(self, path):
        os.makedirs(self.file(path), exist_ok=True)
        if "/" in path:
            self.make_folder(path.rpartition("/")[0])
        return self.at(path)

    def write(self, path, content):
        self.make_folder(path.rpartition("/")[0])
        write_file(self.file(path), content)
        return self.at(path)

    def replace(self, path, content):
        """Write a file whose earlier contents may have been loaded."""
        asset = self.write(path, content)
        asset.loaded, asset.dirty, asset.contents = False, False, None
        return asset

    def under(self, path):
        return [asset for known, asset in self.known.items() if f"{known}/".startswith(f"{path}/")]
