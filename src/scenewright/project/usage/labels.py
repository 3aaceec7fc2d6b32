"""What a file's objects are and what they are called, found without parsing it.

`search` uses these to rule files out, so they may say too much but never too little.
"""

import re
from collections.abc import Iterable

from scenewright.project.store.facts import Fact, other_than
from scenewright.unity.file_kinds import MEDIA, FileKind, is_unity_text, kind_of
from scenewright.unity.screen import shown_text
from scenewright.unity_yaml.parser import ParseError, Parser

NAME, TAG, LAYER, TEXT, METHOD = "Name", "TagString", "Layer", "text", "MethodName"
UNSURE = "\0"
"""Stands for a value that only a full parse would tell."""

# A pattern is searched for by its first letter, so each starts at a rare one.
_KIND = re.compile(rb"!u!(?<=--- !u!)\d+ &-?\d+ *\r?\n(\w+):")
_SCRIPT = re.compile(rb"Script: \{(?<=\n  m_Script: \{)fileID: (-?\d{1,20}),\s+guid:\s+(\w+)")
_CLASS = re.compile(
    rb"EditorClassIdentifier: (?<=\n  m_EditorClassIdentifier: )"
    rb"[^\r\n]{0,400}?(\w{1,200})['\"]?\r?\n"
)
_SOURCE = re.compile(rb"\n  m_(?:Source|Parent)Prefab: \{[^}]{0,80}?guid:\s+(\w+)")
_BULK = b"  _typelessdata: "
_LEAST_BULK_BYTES = 20_000
_HOLDS_VALUES = re.compile("MonoBehaviour|Prefab|Preset|AnimationClip")
_LABEL = re.compile(
    rb"m_(Name|TagString|Layer|[Tt]ext|MethodName)(?:'?\r?\n +value)?: "
    rb"([^\r\n]*)(\r?\n(?:\r?\n| {4}))?"
)


def without_bulk(path: str, data: bytes) -> bytes:
    """An asset without the pixels or vertices that are most of a font's or a mesh's text."""
    if len(data) < _LEAST_BULK_BYTES or kind_of(path) is not FileKind.ASSET:
        return data
    kept = []
    start = 0
    while (bulk := data.find(_BULK, start)) >= 0 and (end := data.find(b"\n", bulk)) >= 0:
        kept.append(data[start : bulk + len(_BULK)])
        start = end
    return b"".join([*kept, data[start:]])


def kinds(data: bytes) -> str:
    """The types of a file's own objects: `Light`, a script as `fileID:guid`, or `:Class`."""
    found = set(_KIND.findall(data))
    if b"MonoBehaviour" in found:
        found |= {id + b":" + guid.lower() for id, guid in _SCRIPT.findall(data)}
        found |= {b":" + name for name in _CLASS.findall(data)}
    return b" ".join(sorted(found)).decode()


def may_hold_values(kinds: str) -> bool:
    """Whether a file of these `kinds` can hold, or set, the values of a script."""
    return bool(_HOLDS_VALUES.search(kinds))


def source_prefabs(data: bytes) -> str:
    """The GUIDs of the prefabs and models that a file has instances of."""
    return b" ".join(sorted(set(_SOURCE.findall(data)))).decode().lower()


def _read_labels(path: str, data: bytes) -> str | None:
    if not is_unity_text(data):
        return None
    found = set()
    for key, written, follower in set(_LABEL.findall(without_bulk(path, data))):
        kind = TEXT if key.lower() == b"text" else key.decode()
        value = written.decode(errors="replace")
        if value.startswith(("'", '"')):
            value = _unquoted(value)
        elif follower and len(value) > 40:  # Unity folds a long value over several lines.
            value = UNSURE
        if value:
            found.add(f"{kind}={shown_words(value) if kind == TEXT else value.casefold()}\n")
    return "".join(sorted(found)) or None


LABELS = Fact("labels", other_than(*MEDIA, ".meta", ".cs"), str, _read_labels)
"""A line `Kind=value` for each name, tag, layer, shown text and listener's method."""


def values_in(files: Iterable[str], kind: str) -> set[str]:
    """The values of one kind in the `labels` of some files."""
    return set(re.findall(rf"^{kind}=(.*)", "".join(files), re.MULTILINE))


def shown_words(text: str) -> str:
    """A text as a player reads it: without rich-text tags, letter case or line breaks."""
    return shown_text(text).casefold()


def _unquoted(written: str) -> str:
    try:
        value = Parser(f"value: {written}\n").parse()["value"]
    except ParseError:
        return UNSURE
    return value if isinstance(value, str) and value.isprintable() else UNSURE
