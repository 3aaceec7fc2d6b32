"""The lines that make git use our merge driver, without overriding the rules that a team has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from scenewright.merge.repository import EXTENSIONS

DRIVER = "scenewright"

_SETTING = f"merge={DRIVER}"
_SPELLINGS = (
    ".overrideController",
    ".physicMaterial",
    ".physicsMaterial",
    ".physicsMaterial2D",
    ".renderTexture",
)
"""Git's patterns heed case, and Unity writes these with capitals."""
_RULE = re.compile(r'\ufeff?\s*("(?:[^"\\]|\\.)*"|[^\s#]\S*)(.*)')
_MERGE = re.compile(r"[-!]?merge|merge=.*")
_TEXT_MERGE = re.compile(r"!?merge|merge=(?:text|.*(?:unity|yaml|smart|scenewright).*)", re.I)
"""Settings that ask for a line merge, or for another tool that does our job."""


def own_rules(lines: list[str], top_lines: list[str], *, is_top: bool) -> list[str]:
    """What to put after the `lines` of an attributes file. The top one defines the macros.

    The last rule that matches wins. So each earlier rule that keeps a Unity file from being merged
    as text, as those of Git LFS do, is said again after ours.
    """
    spelled = {extension.lower(): extension for extension in _SPELLINGS}
    rules = (
        [f"*{spelled.get(extension, extension)} {_SETTING}" for extension in EXTENSIONS]
        if is_top
        else []
    )
    repeated: list[str] = []
    is_broad = False
    for pattern, setting in _merge_rules(lines, _macros(top_lines)):
        extension = PurePosixPath(pattern.strip('"')).suffix.lower()
        is_other_type = extension[1:].isalnum() and extension not in EXTENSIONS
        if is_other_type:
            if is_broad:
                repeated.append(f"{pattern} {setting}")
        elif not _TEXT_MERGE.fullmatch(setting):
            repeated.append(f"{pattern} {setting}")
            is_broad = is_broad or extension not in EXTENSIONS
        elif repeated or not is_top:
            repeated.append(f"{pattern} {_SETTING if extension in EXTENSIONS else setting}")
            is_broad = is_broad or extension not in EXTENSIONS
    is_needed = is_top or any(rule.endswith(_SETTING) for rule in repeated)
    return rules + repeated if is_needed else []


def _rules(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    for line in lines:
        if rule := _RULE.match(line):
            yield rule[1], rule[2].split()


def _macros(lines: list[str]) -> dict[str, str]:
    """The merge setting of each macro that has one."""
    macros = {"binary": "-merge"}
    for pattern, words in _rules(lines):
        if pattern.startswith("[attr]") and (setting := _setting(words, macros)):
            macros[pattern.removeprefix("[attr]")] = setting
    return macros


def _merge_rules(lines: list[str], macros: dict[str, str]) -> Iterator[tuple[str, str]]:
    for pattern, words in _rules(lines):
        if not pattern.startswith("[attr]") and (setting := _setting(words, macros)):
            yield pattern, setting


def _setting(words: list[str], macros: dict[str, str]) -> str | None:
    expanded = (macros.get(word, word) for word in reversed(words))
    return next(filter(_MERGE.fullmatch, expanded), None)
