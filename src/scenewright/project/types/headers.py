"""Which types a script may declare, and what they may extend, found without parsing it.

These only choose the scripts to parse, so they may say too much but never too little.
"""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from scenewright.project.store.facts import Fact, suffixes
from scenewright.project.types.csharp import TYPE_KEYWORDS
from scenewright.project.types.csharp_text import decode_script, whole_word, without_comments

# One pattern for each keyword is several times quicker than one for all.
_HEADERS = [re.compile(whole_word(word) + r"(?=([^{;]{0,4000}))") for word in TYPE_KEYWORDS]
_ALIAS = re.compile(r"using\s+@?(\w+)\s*=([^;]*)")
_CONSTRAINTS = re.compile(r"\bwhere\s")
_WORD = re.compile(r"\w+")
_END_OF_BRANCHES = re.compile(r"#\s*endif[^{;]*")
_IRREGULAR = re.compile(r"#|//|/\*")


class Headers(Struct, array_like=True, omit_defaults=True, gc=False):
    """What one script seems to declare."""

    bases: dict[str, list[str]]
    """For the name of each type, the other words of its header."""
    has_moved_type: bool = False


def read_headers(path: str, data: bytes) -> Headers:
    code = decode_script(data).code
    bases: dict[str, set[str]] = {}
    for keyword, pattern in zip(TYPE_KEYWORDS, _HEADERS, strict=True):
        if keyword not in code:
            continue
        for found in pattern.finditer(code):
            line = code[code.rfind("\n", 0, found.start()) + 1 : found.start()]
            if line.lstrip().startswith("//") and "*/" not in line:
                continue
            header = found[1]
            if _IRREGULAR.search(header):
                header = _whole_header(code, found.end())
            words = _WORD.findall(header if "#" in header else _CONSTRAINTS.split(header)[0])
            # A delegate's name comes after its type, and an `#if` may give a choice of names.
            has_name_first = keyword != "delegate" and not header.lstrip().startswith("#")
            for name in words[:1] if has_name_first else words:
                bases.setdefault(name, set()).update(words[1:] if keyword != "delegate" else ())
    for alias, meant in _ALIAS.findall(code):
        for words_of_type in bases.values():
            if alias in words_of_type:
                words_of_type.update(_WORD.findall(meant))
    return Headers({name: sorted(words) for name, words in bases.items()}, "MovedFrom" in code)


def _whole_header(code: str, start: int) -> str:
    """A header whose comments or `#if` branches may hold the sign that would end it."""
    rest = without_comments(code[start : start + 4000])
    header = re.split("[{;]", rest, maxsplit=1)[0]
    if "#" not in header:
        return header
    end = _END_OF_BRANCHES.search(rest)
    return rest[: end.end()] if end else rest


HEADERS = Fact("type headers", suffixes(".cs"), Headers, read_headers)


class TypeNames:
    """The names of a project's types, as their headers give them."""

    def __init__(self, headers: Mapping[str, Headers]) -> None:
        self.paths = sorted(headers)
        """The scripts that could be opened."""
        self.scripts: dict[str, list[str]] = {}
        """The scripts that may declare a type of each name."""
        self.heirs: dict[str, set[str]] = {}
        """For each name, those of the types that may extend or implement it directly."""
        for path in self.paths:
            for name, bases in headers[path].bases.items():
                self.scripts.setdefault(name, []).append(path)
                for base in bases:
                    self.heirs.setdefault(base, set()).add(name)

    def spellings(self, name: str) -> set[str]:
        """The names that are this one, in any letter case."""
        wanted = name.lower()
        return {known for known in (*self.scripts, *self.heirs) if known.lower() == wanted}

    def declaring(self, names: Iterable[str]) -> list[str]:
        """The scripts that may declare a type of one of these names."""
        return sorted({path for name in names for path in self.scripts.get(name, ())})

    def with_heirs(self, names: Iterable[str]) -> set[str]:
        """These names, and those of all types that may descend from them."""
        found = set(names)
        pending = list(found)
        while pending:
            new = self.heirs.get(pending.pop(), set()) - found
            found |= new
            pending += new
        return found
