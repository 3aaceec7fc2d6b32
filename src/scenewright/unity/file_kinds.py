"""What kind of file a path names, and what condition a file's bytes are in."""

import re
from enum import Enum

_UNITY_TEXT = (b"%YAML", b"\xef\xbb\xbf%YAML")
_LFS_POINTER = b"version https://git-lfs"
_BINARY_PROBE = 8000  # Git looks this far for a zero byte.
_USUAL_MARKER = 7
_MARKER = re.compile(rb"^(?:\xef\xbb\xbf)?(<+|>+)(?= |\r?$)", re.MULTILINE)
_OPENING = re.compile(rb"<(?<=\n<)")
_CLOSING = re.compile(rb">(?<=\n>)")


class FileKind(Enum):
    """A kind of file. Its value lists its endings, in lower case."""

    SCENE = ".unity"
    PREFAB = ".prefab"
    MATERIAL = ".mat"
    ASSET = ".asset"
    CLIP = ".anim"
    CONTROLLER = ".controller"
    OVERRIDE_CONTROLLER = ".overridecontroller"
    MIXER = ".mixer"
    TIMELINE = ".playable"
    ATLAS = ".spriteatlas .spriteatlasv2"
    OTHER_UNITY_TEXT = (
        ".brush .flare .fontsettings .giparams .guiskin .lighting .mask .physicmaterial "
        ".physicsmaterial .physicsmaterial2d .preset .rendertexture .scenetemplate "
        ".shadervariants .signal .terrainlayer .vfx .vfxblock .vfxoperator"
    )
    META = ".meta"
    SCRIPT = ".cs"
    ASSEMBLY = ".asmdef .asmref"
    SHADER = ".shader"
    SHADER_CODE = ".hlsl .cginc .compute .glslinc .raytrace"
    SHADER_GRAPH = ".shadergraph .shadersubgraph"
    UI_TOOLKIT = ".uxml .uss .tss"
    MODEL = ".fbx .obj .blend .dae .3ds .dxf .max .ma .mb"
    IMAGE = ".png .jpg .jpeg .tga .psd .psb .tif .tiff .bmp .gif .exr .hdr .dds"
    AUDIO = ".wav .mp3 .ogg .aif .aiff .flac"
    OTHER_MEDIA = (
        ".mp4 .mov .webm .ttf .otf .dll .so .a .dylib .aar .jar .pdb .pdf .zip .unitypackage "
        ".bank .abc .glb"
    )
    OTHER = ""


def endings(*kinds: FileKind) -> tuple[str, ...]:
    """The lower-case endings of these kinds of file."""
    return tuple(" ".join(kind.value for kind in kinds).split())


_KIND_BY_ENDING = {ending: kind for kind in FileKind for ending in endings(kind)}

ATLASES = endings(FileKind.ATLAS)
IMAGES = endings(FileKind.IMAGE)
MODELS = endings(FileKind.MODEL)
UI_TOOLKIT = endings(FileKind.UI_TOOLKIT)
GRAPHS = endings(FileKind.SCENE, FileKind.PREFAB)
"""The files that hold GameObjects."""
NATIVE_FILES = endings(
    FileKind.MATERIAL,
    FileKind.ASSET,
    FileKind.CONTROLLER,
    FileKind.OVERRIDE_CONTROLLER,
    FileKind.CLIP,
    FileKind.MIXER,
    FileKind.TIMELINE,
)
"""The assets of Unity's own whose file holds every object that others can refer to."""
TEXT_ASSETS = (*GRAPHS, *NATIVE_FILES, *ATLASES, *endings(FileKind.OTHER_UNITY_TEXT))
"""The files that are made of Unity objects."""
MEDIA = endings(FileKind.MODEL, FileKind.IMAGE, FileKind.AUDIO, FileKind.OTHER_MEDIA)
"""The files that other programs make, which know nothing of GUIDs."""


def kind_of(path: str) -> FileKind:
    """A file's kind, going by its ending in any letter case."""
    return _KIND_BY_ENDING.get(path[path.rfind(".") :].lower(), FileKind.OTHER)


def is_scene(path: str) -> bool:
    return kind_of(path) is FileKind.SCENE


def is_prefab(path: str) -> bool:
    return kind_of(path) is FileKind.PREFAB


def is_scene_or_prefab(path: str) -> bool:
    return kind_of(path) in (FileKind.SCENE, FileKind.PREFAB)


def is_material(path: str) -> bool:
    return kind_of(path) is FileKind.MATERIAL


def is_script(path: str) -> bool:
    return kind_of(path) is FileKind.SCRIPT


def is_meta(path: str) -> bool:
    return kind_of(path) is FileKind.META


def is_unity_text(data: bytes) -> bool:
    return data.startswith(_UNITY_TEXT)


def is_lfs_pointer(data: bytes) -> bool:
    return data.startswith(_LFS_POINTER)


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:_BINARY_PROBE]


def conflict_lines(data: bytes) -> list[int]:
    """The first line of each merge conflict, or its last line if only that is left.

    Git's markers can have any length. People also draw such lines in comments, so outside
    Unity's own text a marker of an unusual length counts only as part of a whole conflict.
    """
    if not _may_have_marker(data):
        return []
    lines = []
    line = 1
    position = 0
    is_open = False
    whole_by_length = {_USUAL_MARKER: True}
    for marker in _MARKER.finditer(data):
        length = len(marker[1])
        if length not in whole_by_length:
            whole_by_length[length] = _is_marker_length(data, length)
        if not whole_by_length[length]:
            continue
        line += data.count(b"\n", position, marker.start())
        position = marker.start()
        opens = marker[1].startswith(b"<")
        if opens or not is_open:
            lines.append(line)
        is_open = opens
    return lines


def _may_have_marker(data: bytes) -> bool:
    # Looking for one byte is many times quicker than looking for two.
    if b">" not in data and b"<" not in data:
        return False
    return bool(_OPENING.search(data) or _CLOSING.search(data) or _MARKER.match(data))


def _is_marker_length(data: bytes, length: int) -> bool:
    if length > _USUAL_MARKER and is_unity_text(data):
        return True
    position = 0
    for pattern in (rb"^(?:\xef\xbb\xbf)?<{%d} ", rb"^={%d}\r?$", rb"^>{%d} "):
        found = re.compile(pattern % length, re.MULTILINE).search(data, position)
        if found is None:
            return False
        position = found.end()
    return True
