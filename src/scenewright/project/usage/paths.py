"""The paths by which a file names other assets, and how each is written after a move.

Unity's own text and C# name an asset by its path from the project's folder. Any other text, such
as UXML, a shader or a tile map, may also name it from its own folder. No format is listed: a path
is whatever has a file's ending and fills a quotation, a `url()`, an XML element or a line.
"""

import html
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from scenewright.project.types.csharp_text import without_comments
from scenewright.unity.file_kinds import FileKind, is_script, is_unity_text, kind_of

WITH_PATH_FIELDS = (FileKind.SCENE, FileKind.PREFAB, FileKind.ASSET)
"""Unity's other files, such as a build's report, keep a path only as a record."""
_LONGEST_PATH = 500
_TOPS = ("Assets/", "Packages/")
_TOP = re.compile(rb"/(?:(?<=Assets/)|(?<=Packages/))")
_ENDING = re.compile(
    r"\.(?:[a-z]\w{0,19}|[A-Z][A-Z0-9]{1,3})"
    r"""(?=(?:[?#][^"'\r\n]{0,300}?)?(&apos;|&quot;|["')<]|[ \t]*\r?$))""",
    re.MULTILINE,
)
_OPENERS = {")": "url(", "<": ">", "": "\n"}
_LEAD = re.compile(r"""\s*(?:&apos;|&quot;|["'])?(?:project:(?://database|//)?)?/?""")
_IN_SCRIPT = re.compile(r'"((?:Assets|Packages)[/\\][^"\r\n{]+\.\w+)"')
# Unity folds a long value over several lines, at its spaces.
_IN_UNITY_TEXT = re.compile(
    r"""((?:Assets|Packages)/(?:[^\r\n":]|\r?\n +(?=[^ -])){1,500}?\.\w+)['"]?\r?$""", re.MULTILINE
)
_FIELD = re.compile(r"""(?:(\w+):|-)\s+['"]?(?:\{inproject\}: )?$""")
# An address stays when its asset moves, and the others only record where something came from.
_NO_PATHS = ("m_Address", "m_Name", "templateDefaultScene", "sourceFontFilePath")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_UNSAFE = {FileKind.SCRIPT: "{}", FileKind.OTHER: "'&#", FileKind.SHADER: "#"}


class WrittenPath(NamedTuple):
    """The part of a file's text that names an asset."""

    start: int
    end: int
    path: str
    """The path from the project's folder. There may be no such asset."""
    is_relative: bool = False


def may_name_paths(file: str, data: bytes) -> bool:
    """A quick test that spares most files `written_paths`."""
    if is_script(file):
        return b'"Assets' in data or b'"Packages' in data
    if is_unity_text(data):
        has_slash = b"/" in data  # One byte is found many times quicker than a word.
        return has_slash and kind_of(file) in WITH_PATH_FIELDS and bool(_TOP.search(data))
    is_by_guid = kind_of(file) in (FileKind.META, FileKind.SHADER_GRAPH, FileKind.ASSEMBLY)
    return not (is_by_guid or file.lower().endswith(".md"))


def written_paths(file: str, text: str) -> Iterator[WrittenPath]:
    if is_script(file):
        for found in _IN_SCRIPT.finditer(without_comments(text)):
            yield WrittenPath(*found.span(1), re.sub(r"\\+", "/", found[1]))
    elif text.startswith(("%YAML", "\ufeff%YAML")):
        yield from _in_unity_text(text)
    else:
        yield from _in_other_text(file, text)


def _in_unity_text(text: str) -> Iterator[WrittenPath]:
    for found in _IN_UNITY_TEXT.finditer(text):
        field = _FIELD.search(text, max(0, found.start() - 100), found.start())
        if field and field[1] not in _NO_PATHS:
            path = re.sub(r"\r?\n +", " ", found[1]).replace("''", "'")
            yield WrittenPath(*found.span(1), _unescaped(path))


def _in_other_text(file: str, text: str) -> Iterator[WrittenPath]:
    folder = posixpath.dirname(file)
    is_url = kind_of(file) is FileKind.UI_TOOLKIT
    if kind_of(file) in (FileKind.SHADER, FileKind.SHADER_CODE):
        text = without_comments(text)
    for ending in _ENDING.finditer(text):
        closer = ending[1].strip()
        opener = _OPENERS.get(closer, closer)
        earliest = max(0, ending.start() - _LONGEST_PATH)
        opened = text.rfind(opener, earliest, ending.start())
        if opened < 0 and (closer or earliest):
            continue
        inside = opened + len(opener)
        lead = _LEAD.match(text, inside)
        start = lead.end() if lead else inside
        written = text[start : ending.end()]
        if re.search(r'[\n":;]', written.replace("&amp;", "")):
            continue
        path = re.sub(r"\\+/?", "/", _unescaped(html.unescape(written)))
        if is_url:
            path = unquote(path)
        is_relative = not path.startswith(_TOPS)
        path = posixpath.normpath(f"{folder}/{path}" if is_relative else path)
        if path.startswith(_TOPS):
            yield WrittenPath(start, ending.end(), path, is_relative)


def _unescaped(text: str) -> str:
    return (
        _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text).encode(errors="replace").decode()
    )


def respelt(file: str, former: str, target: str, *, is_relative: bool) -> str | None:
    """How `file` names `target` in place of `former`. None if its syntax may not allow that."""
    if is_relative:
        target = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(file)}")
    if is_relative and target.startswith(_TOPS):
        target = f"./{target}"
    if kind_of(file) is FileKind.UI_TOOLKIT:
        return quote(target, safe="/ " if " " in former else "/")
    for sign in _UNSAFE.get(kind_of(file), "'#{}"):
        if sign in target:
            return None
    return target
