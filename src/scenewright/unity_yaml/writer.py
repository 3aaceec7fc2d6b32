"""Writes values in Unity's forms, and patches a text so that only what differs is rewritten."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

from scenewright.unity_yaml.parser import Flow, Parser, RepeatedKey, Span

_NEEDS_QUOTES = re.compile(r"""^[\s,\[\]{}#&*!|>'"%@`]|^[-?:](?: |$)|: | #|[: ]$""")
_UNPRINTABLE = re.compile(r"[^ -~]")
_LOOKS_TYPED = re.compile(
    r"(?i:on|off|yes|no|true|false|null|~|=|<<|[-+]?\.(?:inf|nan)|[-+]?0[xob][\da-f_]+"
    r"|\d{4}-\d\d?-\d\d?(?:[t ].*)?"
    r"|(?!(?:0|-?[1-9]\d*)$)[-+]?[\d.][\d_.:]*(?:e[-+]?\d+)?)"
)
_SPACES = re.compile(r"(\s+)")
_SHORT_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Text(str):
    """A user's text, quoted wherever a YAML reader could take it for a number, date or boolean."""

    __slots__ = ()


class Reworded(str):
    """Text that is written with the quotes and the line breaks of the value that it replaces."""

    __slots__ = ()


class RenamedKey(str):
    """A key that takes the place of another, whose value keeps its bytes."""

    former: str

    def __new__(cls, name: str, former: str) -> Self:
        key = super().__new__(cls, name)
        key.former = former
        return key


def scalar(value: str, *, in_flow: bool = False) -> str:
    if _UNPRINTABLE.search(value):
        return (
            '"' + _UNPRINTABLE.sub(_escape, value.replace("\\", "\\\\").replace('"', '\\"')) + '"'
        )
    if (
        _NEEDS_QUOTES.search(value)
        or (in_flow and any(sign in value for sign in ",[]{}"))
        or (isinstance(value, Text) and _LOOKS_TYPED.fullmatch(value))
    ):
        return "'" + value.replace("'", "''") + "'"
    return value


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code > 0xFFFF:
        return f"\\U{code:08X}"
    return _SHORT_ESCAPES.get(match[0]) or (f"\\x{code:02X}" if code < 0x100 else f"\\u{code:04X}")


def _inline(value: Any, *, in_flow: bool = False) -> str:
    if isinstance(value, str):
        return scalar(value, in_flow=in_flow)
    if isinstance(value, list):
        return "[" + ", ".join(_inline(item, in_flow=True) for item in value) + "]"
    entries = (f"{key}: {_inline(item, in_flow=True)}" for key, item in value.items())
    return "{" + ", ".join(entries) + "}"


def is_block(value: Any) -> bool:
    """Whether a value is written on lines of its own."""
    return bool(value) and not isinstance(value, str | Flow)


def entry(key: str | int, value: Any, indent: int, newline: str) -> str:
    """Write `key: value`, or `- value` for an index, as if the cursor stood at column `indent`."""
    key = key.name if isinstance(key, RepeatedKey) else key
    head = "-" if isinstance(key, int) else f"{scalar(key)}:"
    if not is_block(value):
        return f"{head} {_inline(value)}"
    inner = indent if isinstance(value, list) and isinstance(key, str) else indent + 2
    separator = newline + " " * inner
    pairs = enumerate(value) if isinstance(value, list) else value.items()
    body = separator.join(entry(name, item, inner, newline) for name, item in pairs)
    return head + (" " if isinstance(key, int) else separator) + body


def patch(
    text: str, start: int, new: dict[str, Any], newline: str, others: Sequence[str] = ()
) -> str:
    """Make the map at `start` of `text` hold `new`. Unchanged entries keep their bytes.

    So does an entry that one of `others` has, which are further versions of that map.
    """
    versions = [_entries_of(text, start), *(_entries_of(other, 0) for other in others)]
    first, last = versions[0][0].span, versions[0][-1].span
    return text[: first.start] + _block(new, versions, newline) + text[last.end :]


class _Written(NamedTuple):
    """An entry of a map or a list, in the text that it was read from."""

    parser: Parser
    key: str | int
    value: Any
    span: Span

    @property
    def column(self) -> int:
        return self.span.start - self.parser.text.rfind("\n", 0, self.span.start) - 1


def _entries_of(text: str, start: int) -> list[_Written]:
    parser = Parser(text, track=True)
    return _inside(parser, parser.parse(start))


def _inside(parser: Parser, block: Any) -> list[_Written]:
    """A block's entries. A list in brackets has no spans, and so gives none."""
    entries = []
    for key, value in enumerate(block) if isinstance(block, list) else block.items():
        if span := parser.spans.get((id(block), key)):
            entries.append(_Written(parser, key, value, span))
    return entries


def _block(new: Any, versions: list[list[_Written]], newline: str) -> str:
    """The text from the first entry of a block to the end of its last, laid out as the first."""
    own = versions[0]
    text, indent = own[0].parser.text, own[0].column
    gaps = {
        later.key: text[earlier.span.end : later.span.start] for earlier, later in pairwise(own)
    }
    lent = _Lent(versions, indent) if len(versions) > 1 else None
    parts = []
    for key, was in _pair_items(own, new) if isinstance(new, list) else _pair_keys(own, new):
        parts.append(gaps.get(was.key if was else "") or newline + " " * indent)
        sources = lent.versions_of(key, new[key]) if lent else []
        if was and not sources:
            sources = [was]
        parts.append(_patched(key, new[key], sources, indent, newline))
    return "".join(parts[1:])


class _Lent:
    """The entries of several versions of a block, by what versions of one entry share."""

    def __init__(self, versions: list[list[_Written]], indent: int) -> None:
        self._by_label: dict[str, list[_Written]] = {}
        self._by_content: dict[tuple[str, str], _Written] = {}
        for written in chain.from_iterable(versions):
            if written.column == indent:
                label = _label(written.key, written.value)
                self._by_label.setdefault(label, []).append(written)
                self._by_content.setdefault((label, repr(written.value)), written)

    def versions_of(self, key: str | int, value: Any) -> list[_Written]:
        label = _label(key, value)
        equal = self._by_content.get((label, repr(value)))
        return [equal] if equal else self._by_label.get(label, [])


def _label(key: str | int, value: Any) -> str:
    """The key, or for a list's item its own first entry."""
    if isinstance(key, str):
        return key
    return repr(next(iter(value.items()), "")) if isinstance(value, dict) else ""


def _patched(key: str | int, new: Any, versions: list[_Written], indent: int, newline: str) -> str:
    """An entry, with as many bytes as its versions can give."""
    if not versions:
        return entry(key, new, indent, newline)
    parser, former, old, span = versions[0]
    text = parser.text
    if isinstance(key, RenamedKey):
        colon = text.rindex(":", span.start, span.value)
        return scalar(key) + _patched(former, new, versions, indent, newline)[colon - span.start :]
    if len(versions) == 1 and old == new:
        return text[span.start : span.end]
    if isinstance(new, Reworded) and isinstance(old, str) and old:
        return text[span.start : span.value] + _reworded(text[span.value : span.end], old, new)
    if isinstance(old, Flow) and isinstance(new, dict) and list(old) == list(new):
        return _flow(versions[0], new)
    if is_block(new):
        alike = [version for version in versions if type(version.value) is type(new)]
        blocks = [_inside(version.parser, version.value) for version in alike]
        if blocks and blocks[0]:
            head = alike[0].parser.text[alike[0].span.start : blocks[0][0].span.start]
            return head + _block(new, blocks, newline)
    return entry(key, new, indent, newline)


def _flow(old: _Written, new: dict[Any, Any]) -> str:
    text, position = old.parser.text, old.span.start
    parts = []
    for _, key, value, span in _inside(old.parser, old.value):
        if value != new[key]:
            parts += [text[position : span.value], _inline(new[key], in_flow=True)]
            position = span.end
    return "".join(parts) + text[position : old.span.end]


def _reworded(written: str, old: str, new: str) -> str:
    """`new` in the form that `old` is written in, if the two match word for word."""
    fresh = scalar(new)
    if written.startswith('"') and fresh == new and "[" in new:
        return "'" + new.replace("'", "''") + "'"  # As Unity writes the path of an array's item.
    quote = "'" if written.startswith("'") else ""
    pieces = _SPACES.split(written.removeprefix(quote).removesuffix(quote))
    words = new.split(" ")
    fits_quotes = fresh in (new, f"{quote}{new}{quote}") and "'" not in new
    is_word_for_word = pieces[::2] == old.split(" ") and len(words) == len(pieces[::2])
    if not (fits_quotes and is_word_for_word):
        return fresh
    pieces[::2] = words
    return quote + "".join(pieces) + quote


def _pair_keys(old: list[_Written], new: dict[str, Any]) -> list[tuple[Any, _Written | None]]:
    """For each key of `new`, the entry of `old` that it is or replaces."""
    by_key = {written.key: written for written in old}
    return [(key, by_key.get(key.former if isinstance(key, RenamedKey) else key)) for key in new]


def _pair_items(old: list[_Written], new: list[Any]) -> list[tuple[Any, _Written | None]]:
    """For each index of `new`, the item of `old` that it equals or replaces."""
    if len(old) == len(new):
        return list(enumerate(old))
    places: defaultdict[str, deque[_Written]] = defaultdict(deque)
    for written in old:
        places[repr(written.value)].append(written)
    pairs: list[tuple[Any, _Written | None]] = []
    for index, item in enumerate(new):
        found = places[repr(item)]
        pairs.append((index, found.popleft() if found else None))
    return pairs
