"""Parses Unity's subset of YAML into dicts, lists and strings.

Scalars stay strings, because the text does not tell their type. `#` is data, because Unity has no
comments.
"""

import re
from collections.abc import Iterator
from sys import intern
from typing import Any, NamedTuple, NoReturn

from scenewright.core.pace import LONG_RUN, keep_pace

MAX_DEPTH = 100

_QUOTES = ("'", '"')
OPENERS = ("{", "[", *_QUOTES)
"""What a value starts with, unless it is plain text."""

_QUOTED = r"""'(?:[^']++|'')*+'|"(?:[^"\\]++|\\[\s\S])*+\""""
_LINE_END = r"(?:\n(?:[ \t\r]*+\n)*+( *+)|\Z)"
_PLAIN_KEY = r"""(?![{\['"])(?:[^:\n]++|:(?![ \r\n]|\Z))*+"""
_ENTRY = re.compile(
    rf"([A-Za-z0-9_]++|{_QUOTED}|{_PLAIN_KEY}):(?: ++|(?=[\r\n]|\Z))([^\n]*+){_LINE_END}"
)
_DASH = re.compile(r"-(?: ++|(?=[\r\n]|\Z))")
_REST = re.compile(rf"([^\n]*+){_LINE_END}")
_QUOTED_SCALAR = re.compile(_QUOTED)
_SIMPLE_FLOW = re.compile(r"\{\w++: [\w.+-]++(?:, \w++: [\w.+-]++)*+\}")
_FLOW_PLAIN = re.compile(
    r"(?:[^,{}\[\]:\n]++|:(?![ \r\n]))*+(?:\n *+(?:[^,{}\[\]:\n]++|:(?![ \r\n]))*+)*+"
)
_SPACE = re.compile(r"\s*+")
_FOLD = re.compile(r"(?<![ \t])[ \t]*+(?:\r?\n[ \t]*+)++")
_ESCAPE = re.compile(
    r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|\r?\n *|.)|" + _FOLD.pattern
)
_ESCAPES = dict(
    zip("0abtnvfre \"/\\N_LP'", "\0\a\b\t\n\v\f\r\x1b \"/\\\x85\xa0\u2028\u2029'", strict=True)
)


class Flow(dict[str, Any]):
    """A map written on one line, such as a vector or a reference."""

    __slots__ = ()


class SharedFlow(Flow):
    """A `Flow` that stands wherever the same line does, in any file. It cannot be changed."""

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> Any:
        raise TypeError("Parsed values are shared. Change a `clone` of them.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Flow, (dict(self),)


class RepeatedKey(str):
    """A key that its map already has, as in old materials and after merges.

    It is made unique by its position: `name (7)` is the seventh entry.
    """

    __slots__ = ()

    @property
    def name(self) -> str:
        return self.rpartition(" (")[0]


class Span(NamedTuple):
    """Where an entry lies: `start` is its key or dash, `value` and `end` enclose its value."""

    start: int
    value: int
    end: int


Spans = dict[tuple[int, str | int], Span]
"""The place of each entry, by `(id(container), key)`."""


class ParseError(Exception):
    """Text that is not Unity's YAML, and the offset at which that shows."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.offset = offset


class Parser:
    """Parses one text. With `track`, it records where every entry lies, in `spans`.

    With `by_line` too, it may leave out the entries of a map that is all on one line.
    """

    def __init__(self, text: str, *, track: bool = False, by_line: bool = False) -> None:
        self.text = text
        self.spans: Spans = {}
        self._track = track
        self._tracks_flows = track and not by_line
        self._position = 0  # The first character of the next line to read.
        self._indent = 0  # That line's indent; -1 at the end of the text.
        self._end = 0  # Where the last value ended.

    def parse(self, start: int = 0) -> dict[str, Any]:
        """Read the top-level map, which runs from `start` to the end."""
        self._position = self._skip(start)
        if self._position == len(self.text):
            self._fail("the text ends too early", self._position)
        value = self._map(0, 0)
        if self._indent >= 0:
            self._fail("this line is indented wrongly", self._position)
        return value

    def entry(self, start: int, indent: int) -> Any:
        """Read only the value of the entry whose key is at `start`."""
        self._position = start
        return next(iter(self._map(indent, 0, single=True).values()))

    def _fail(self, problem: str, offset: int) -> NoReturn:
        raise ParseError(problem, offset)

    def _skip(self, position: int) -> int:
        return _always(_SPACE, self.text, position).end()

    def _advance(self, line: re.Match[str], group: int) -> None:
        self._position = line.end()
        self._indent = -1 if self._position == len(self.text) else len(line[group])

    def _map(
        self, indent: int, depth: int, line: re.Match[str] | None = None, *, single: bool = False
    ) -> dict[str, Any]:
        """`line` is its first entry, if the caller has matched that."""
        result: dict[str, Any] = {}
        text = self.text
        while True:
            line = line or _ENTRY.match(text, self._position)
            if line is None:
                self._fail("expected `key: value`", self._position)
            key = line[1]
            key = self._unquote(key, line.start()) if key.startswith(_QUOTES) else intern(key)
            if key in result:
                key = RepeatedKey(f"{key} ({len(result) + 1})")
            self._advance(line, 3)
            result[key] = self._value(line[2], line.start(2), indent, depth, under_key=True)
            if self._track:
                self.spans[id(result), key] = Span(line.start(), line.start(2), self._end)
            if self._indent < indent or single:
                return result
            if self._indent > indent or _DASH.match(text, self._position):
                self._fail("this line is indented wrongly", self._position)
            line = None

    def _list(self, indent: int, depth: int) -> list[Any]:
        result: list[Any] = []
        text = self.text
        while self._indent == indent and (dash := _DASH.match(text, self._position)):
            start = dash.end()
            entry = _ENTRY.match(text, start)
            if entry or _DASH.match(text, start):
                self._position, self._indent = start, indent + len(dash[0])
                result.append(self._block(indent, depth + 1, entry))
            else:
                line = _always(_REST, text, start)
                self._advance(line, 2)
                result.append(self._value(line[1], start, indent, depth, under_key=False))
            if self._track:
                self.spans[id(result), len(result) - 1] = Span(dash.start(), start, self._end)
            if not len(result) % LONG_RUN:
                keep_pace()
        return result

    def _block(self, outer: int, depth: int, entry: re.Match[str] | None = None) -> Any:
        if depth > MAX_DEPTH:
            self._fail(f"values are nested more than {MAX_DEPTH} deep", self._position)
        if self.text[self._position] == "-" and _DASH.match(self.text, self._position):
            return self._list(self._indent, depth)
        if entry := entry or _ENTRY.match(self.text, self._position):
            return self._map(self._indent, depth, entry)
        line = _always(_REST, self.text, self._position)
        self._advance(line, 2)
        return self._value(line[1], line.start(), outer, depth + 1, under_key=False)

    def _value(self, rest: str, start: int, indent: int, depth: int, *, under_key: bool) -> Any:
        """Read the value that starts with `rest`, the end of the line that was just passed."""
        rest = rest.rstrip(" \r")
        self._end = start + len(rest)
        if not rest:
            listed = under_key and self._indent == indent and _DASH.match(self.text, self._position)
            return self._block(indent, depth + 1) if listed or self._indent > indent else ""
        if rest[0] not in OPENERS:
            return self._folded(start, indent) if self._indent > indent else rest
        if not self._tracks_flows and (simple := simple_flow(rest)):
            return Flow(simple)
        value, self._end = self._flow(start, depth)
        line = _always(_REST, self.text, self._end)
        if line[1].strip():
            self._fail("unexpected text after a value", self._end)
        self._advance(line, 2)
        return value

    def _folded(self, start: int, indent: int) -> str:
        while self._indent > indent:
            line = _always(_REST, self.text, self._position)
            if line[1][0] != ":" and ": " in line[1]:
                self._fail("this line is indented wrongly", self._position)
            self._end = self._position + len(line[1].rstrip(" \r"))
            self._advance(line, 2)
        return _FOLD.sub(_fold, self.text[start : self._end])

    def _flow(self, start: int, depth: int) -> tuple[Any, int]:
        """Read a bracketed, quoted or bare value that may span lines, and give its end."""
        opener = self.text[start : start + 1]
        if opener in ("{", "["):
            return self._collection(start, depth + 1)
        if opener in _QUOTES:
            quoted = _QUOTED_SCALAR.match(self.text, start) or self._fail(
                f"this {opener} is never closed", start
            )
            return self._unquote(quoted[0], start), quoted.end()
        bare = _always(_FLOW_PLAIN, self.text, start)[0].rstrip()
        return _FOLD.sub(_fold, bare), start + len(bare)

    def _collection(self, start: int, depth: int) -> tuple[Any, int]:
        if depth > MAX_DEPTH:
            self._fail(f"values are nested more than {MAX_DEPTH} deep", start)
        text = self.text
        result: Any = Flow() if text[start] == "{" else []
        closer = "}" if text[start] == "{" else "]"
        position = self._skip(start + 1)
        while not text.startswith(closer, position):
            value, end = self._flow(position, depth)
            if closer == "]":
                result.append(value)
                if not len(result) % LONG_RUN:
                    keep_pace()
            elif isinstance(value, str) and text.startswith(":", end):
                key, value_start = value, self._skip(end + 1)
                result[key], end = self._flow(value_start, depth)
                if self._track:
                    self.spans[id(result), key] = Span(position, value_start, end)
            else:
                self._fail("this { is never closed, or a key in it lacks its value", start)
            position = self._skip(end)
            if text.startswith(",", position):
                position = self._skip(position + 1)
            elif not text.startswith(closer, position):
                self._fail(f"this {text[start]} is never closed", start)
        return result, position + 1

    def _unquote(self, quoted: str, start: int) -> str:
        if quoted[0] == "'":
            return _FOLD.sub(_fold, quoted[1:-1]).replace("''", "'")
        try:
            text = _ESCAPE.sub(_unescape, quoted[1:-1])
        except (KeyError, ValueError, OverflowError):
            self._fail("this text has an unknown escape", start)
        # Unity writes characters past U+FFFF as two escaped halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def simple_flow(written: str) -> Iterator[tuple[str, str]] | None:
    """The entries of a map of plain words, such as a vector or a reference, if it is one."""
    if not _SIMPLE_FLOW.fullmatch(written):
        return None
    words = iter(written[1:-1].replace(":", ",").split(", "))
    return zip(map(intern, words), words, strict=True)


def _always(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    match = pattern.match(text, position)
    assert match, "the pattern matches the empty string"
    return match


def _fold(breaks: re.Match[str]) -> str:
    return "\n" * (breaks[0].count("\n") - 1) or " "


def _unescape(match: re.Match[str]) -> str:
    escape = match[1]
    if escape is None:
        return _fold(match)
    if escape[0] in "\r\n":
        return ""
    return chr(int(escape[1:], 16)) if len(escape) > 1 else _ESCAPES[escape]
