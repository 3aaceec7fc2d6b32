"""A Unity text file as documents, each of which keeps its text and is parsed on demand."""

import bisect
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, Self

from scenewright.core.errors import Failed, FileError
from scenewright.core.pace import paced, paced_work
from scenewright.unity.file_kinds import conflict_lines, is_binary, is_lfs_pointer
from scenewright.unity_yaml import writer
from scenewright.unity_yaml.parser import Flow, ParseError, Parser, SharedFlow, Spans
from scenewright.unity_yaml.regular_lines import read_entry, read_values
from scenewright.unity_yaml.tile_lists import MANY_TILES, read_tiles, written_tiles

PREAMBLE = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"

_LONG_LIST = re.compile(
    r"\n  (m_Roots|m_Children):\r?\n(?:  - \{fileID: -?\d+\}\r?\n){500,}+(?=  \w|\Z)"
)
_HEADER = re.compile(r"--- !u!(\d{1,10}) &(-?\d{1,20})( stripped)? *\r?\n(\w[^:\n]*):")
_DOCUMENT_START = re.compile(r"\n---")
_FEW = 4
_RESTORE = "Mend that line, or restore the file from version control."


class Unreadable(FileError):
    """A file that is not well-formed Unity text. `line` is 1 if the whole file is at fault."""

    def __init__(
        self,
        path: str,
        line: int,
        problem: str,
        *,
        code: str = "malformed_file",
        fix: str = _RESTORE,
    ) -> None:
        super().__init__(path, line, problem, code=code, fix=fix)


class Document:
    """One object of a file. Threads share `fields`, so change only what `edit()` returns."""

    __slots__ = (
        "_edited",
        "_fields",
        "_original",
        "_spans",
        "class_id",
        "id",
        "kind",
        "line",
        "path",
        "stripped",
        "text",
    )

    def __init__(
        self, path: str, line: int, text: str, class_id: int, id: int, kind: str, stripped: bool
    ) -> None:
        self.path, self.line, self.text = path, line, text
        self.class_id, self.id, self.kind, self.stripped = class_id, id, kind, stripped
        self._fields: dict[str, Any] | None = None
        self._spans: tuple[dict[str, Any], Spans, list[int]] | None = None
        self._edited = False
        self._original: Document | None = None

    @classmethod
    def new(
        cls,
        path: str,
        class_id: int,
        id: int,
        kind: str,
        fields: dict[str, Any],
        *,
        stripped: bool = False,
    ) -> Self:
        document = cls(path, 0, "", class_id, id, kind, stripped)
        document._fields, document._edited = fields, True
        return document

    @property
    def fields(self) -> dict[str, Any]:
        fields = self._fields
        if fields is None and self._original:
            fields = self._fields = self._original.fields
        if fields is None:
            fields = self._fields = self._read()
        return fields

    def _read(self) -> dict[str, Any]:
        if self.kind == "Tilemap" and (tiles := MANY_TILES.search(self.text)):
            rest = self.text[: tiles.start()] + "\n  m_Tiles: []\n" + self.text[tiles.end() :]
            with suppress(Unreadable):  # Only the whole text tells the line of the damage.
                values = self._parse(rest)[self.kind]
                return dict(values, m_Tiles=read_tiles(tiles[0]))
        return self._parse(self.text)[self.kind] or {}

    def forget_fields(self) -> None:
        """Free the parsed values, unless they are edited. They are parsed again if needed."""
        if not self._edited:
            self._fields = None

    def peek(self, key: str) -> Any:
        """One top-level value, or None. The rest of the document, which may be huge, is skipped."""
        if (fields := self._fields) is not None:
            return fields.get(key)
        start = self.text.find(f"\n  {key}:")
        try:
            return None if start < 0 else read_entry(self.text, start + 1)
        except ParseError as error:
            raise self._unreadable(error) from None

    def line_of(self, keys: Sequence[str | int]) -> int:
        """The line of the value at `keys`, or of its nearest parent that the saved text has."""
        if not self.text:
            return self.line
        if self._spans is None:
            parser = Parser(self.text, track=True, by_line=True)
            self._spans = (
                self._parse(self.text, parser),
                parser.spans,
                [end.start() for end in re.finditer("\n", self.text)],
            )
        value: Any
        value, spans, line_ends = self._spans
        offset = 0
        for key in (self.kind, *keys):
            if (id(value), key) not in spans:
                break
            offset, value = spans[id(value), key].start, value[key]
        return self.line + bisect.bisect_left(line_ends, offset)

    def draft(self) -> "Document":
        """A copy that can be edited. Until it is, the two share their parsed values."""
        document = Document(
            self.path, self.line, self.text, self.class_id, self.id, self.kind, self.stripped
        )
        document._fields, document._original = self._fields, self
        return document

    def copy(self, id: int | None = None) -> "Document":
        """A new document with the same class and values, and with the same id or another."""
        id, values = id or self.id, clone(self.fields)
        return Document.new(self.path, self.class_id, id, self.kind, values, stripped=self.stripped)

    @property
    def is_edited(self) -> bool:
        return self._edited

    def edit(self) -> dict[str, Any]:
        if not self._edited:
            self._fields, self._edited = clone(self.fields), True
        return self.fields

    def replace_fields(self, values: dict[str, Any]) -> None:
        self._fields, self._edited = clone(values), True

    def renumber(self, id: int) -> None:
        self.text = self.text.replace(f"&{self.id}", f"&{id}", 1)
        self.id = id

    def render(self, newline: str) -> str:
        """The text with any edits, checked by reading it back."""
        if not self._edited:
            return self.text
        saved, fields, long_list = _without_long_list(self.text, self.fields, newline)
        content = {self.kind: fields}
        if saved:
            text = writer.patch(saved, saved.index("\n") + 1, content, newline)
        else:
            header = f"--- !u!{self.class_id} &{self.id}{' stripped' if self.stripped else ''}"
            text = header + newline + writer.entry(self.kind, self.fields, 0, newline) + newline
        if self._parse(text) != content:
            raise _unsafe_edit(self.path, self.kind)
        return text.replace(*long_list, 1) if long_list else text

    def accept(self, text: str, line: int) -> None:
        """Take the rendered text and its first line as the saved ones. The values stay."""
        if self._edited:
            self._edited, self._original = False, None
        if text is not self.text:
            self._spans = None
        self.text, self.line = text, line

    def _parse(self, text: str, tracker: Parser | None = None) -> dict[str, Any]:
        start = text.index("\n") + 1
        try:
            content = tracker.parse(start) if tracker else read_values(text, start)
        except ParseError as error:
            raise self._unreadable(error) from None
        if list(content) != [self.kind] or not isinstance(content[self.kind] or {}, dict):
            raise Unreadable(
                self.path, self.line, f"this {self.kind} is not one map of indented fields"
            )
        return content

    def _unreadable(self, error: ParseError) -> Unreadable:
        return Unreadable(self.path, self.line + self.text.count("\n", 0, error.offset), str(error))


Documents = dict[int, Document]


class UnityFile:
    """The documents of one scene, prefab or other text asset, by fileID and in file order."""

    def __init__(self, path: str, preamble: str, documents: dict[int, Document]) -> None:
        self.path, self.preamble, self.documents = path, preamble, documents
        self.newline = "\r\n" if preamble.endswith("\r\n") else "\n"

    @classmethod
    def parse(cls, path: str, data: bytes) -> Self:
        preamble, found = split_documents(path, _decode(path, data))
        documents: dict[int, Document] = {}
        for document in found:
            first = documents.setdefault(document.id, document)
            if first is not document:
                problem = f"fileID {document.id} is already used on line {first.line}"
                raise Unreadable(path, document.line, problem, code="duplicate_file_id")
        return cls(path, preamble, documents)

    def first(self, kind: str) -> Document | None:
        return next(
            (document for document in self.documents.values() if document.kind == kind), None
        )

    def require_sound(self) -> None:
        """Parse every document, so that damage anywhere in the file is reported."""
        for document in self.documents.values():
            _ = document.fields

    def draft(self) -> "UnityFile":
        """A private copy to edit."""
        return UnityFile(
            self.path,
            self.preamble,
            {id: document.draft() for id, document in self.documents.items()},
        )

    def render(self) -> bytes:
        """The file's bytes. New documents go in by id, as in the scenes that Unity saves."""
        return _encode(self._texts(self._in_file_order()))

    def accept_edits(self) -> bytes:
        """Turn this draft into the file that `render` gives, without parsing it. Returns that."""
        documents = self._in_file_order()
        texts = self._texts(documents)
        self.preamble = texts[0]
        self.documents.clear()
        line = self.preamble.count("\n") + 1
        for document, text in zip(documents, texts[1:], strict=True):
            document.accept(text, line)
            self.documents[document.id] = document
            line += text.count("\n")
        return _encode(texts)

    def accept_few_edits(self, saved: bytes, changed: list[Document]) -> bytes | None:
        """As `accept_edits`, without a pass over the texts, if only a few documents changed.

        `saved` holds the same documents. None means that the whole file must be rendered.
        """
        if len(changed) > _FEW or not all(document.text.endswith("\n") for document in changed):
            return None
        texts = {document.id: document.render(self.newline) for document in changed}
        for document in changed:
            before, found, after = saved.partition(_encode([document.text]))
            if not found:
                return None
            saved = b"".join([before, _encode([texts[document.id]]), after])
        shift = 0
        for id, document in self.documents.items():
            document.line += shift
            if id in texts:
                shift += texts[id].count("\n") - document.text.count("\n")
                document.accept(texts[id], document.line)
        return saved

    def _in_file_order(self) -> list[Document]:
        added = [document for document in self.documents.values() if not document.text]
        added.sort(key=lambda document: -document.id)
        ordered = []
        for document in self.documents.values():
            if document.text:
                while added and added[-1].id < document.id:
                    ordered.append(added.pop())
                ordered.append(document)
        return [*ordered, *reversed(added)]

    def _texts(self, documents: list[Document]) -> list[str]:
        """The preamble and each document's text. The file ends with a line break if it did."""
        last = next(
            (document.text for document in reversed(documents) if document.text), self.preamble
        )
        texts = [self.preamble]
        texts += [document.render(self.newline) for document in paced_work(documents)]
        texts = [text if text.endswith("\n") else text + self.newline for text in texts]
        if not last.endswith("\n"):
            texts[-1] = texts[-1].removesuffix(self.newline)
        return texts


def _without_long_list(
    text: str, fields: dict[str, Any], newline: str
) -> tuple[str, dict[str, Any], tuple[str, str] | None]:
    """A document with one item in place of its thousands of children or tiles, slow to patch.

    The last value is the text of that stand-in, and what to replace it with.
    """
    found = _LONG_LIST.search(text) or MANY_TILES.search(text)
    items = fields.get(found[1]) if found else None
    if not (found and items):
        return text, fields, None
    head = f"\n  {found[1]}:{newline}"
    if found.re is MANY_TILES:
        whole = head + written_tiles(items, newline)
    elif all(isinstance(item, Flow) and len(item) == 1 and "fileID" in item for item in items):
        lines = [f"  - {{fileID: {int(item['fileID'])}}}{newline}" for item in items]
        whole = head + "".join(lines)
    else:
        return text, fields, None
    stand_in = f"{head}  - {{fileID: 0}}{newline}"
    shorter = text[: found.start()] + stand_in + text[found.end() :]
    return shorter, fields | {found[1]: [Flow(fileID="0")]}, (stand_in, whole)


def _encode(texts: list[str]) -> bytes:
    return "".join(texts).encode("utf-8", "surrogateescape")


def split_documents(path: str, text: str) -> tuple[str, list[Document]]:
    """The lines before a file's first document, and its documents in order."""
    if not text.startswith(("%YAML", "\ufeff%YAML")):
        problem = "this is not a Unity YAML file"
        raise Unreadable(path, 1, problem, code="not_unity_yaml", fix="Check the path.")
    starts = [found.start() + 1 for found in _DOCUMENT_START.finditer(text)]
    preamble = text[: starts[0]] if starts else text
    for number, row in enumerate(preamble.splitlines()[1:], 2) if preamble != PREAMBLE else ():
        if row.strip() and not row.startswith(("%", "#")):
            raise Unreadable(path, number, "expected a header such as `--- !u!1 &100`")
    documents = []
    line = preamble.count("\n") + 1
    for start, end in pairwise(paced([*starts, len(text)])):
        header = _HEADER.match(text, start, end)
        if header is None:
            problem = "expected a header such as `--- !u!1 &100`, then a class name"
            raise Unreadable(path, line, problem)
        class_id, id, stripped, kind = header.groups()
        documents.append(
            Document(path, line, text[start:end], int(class_id), int(id), kind, bool(stripped))
        )
        line += text.count("\n", start, end)
    return preamble, documents


def parse_meta(path: str, data: bytes) -> dict[str, Any]:
    """The values of a `.meta` file, which is one map with no header."""
    text = _decode(path, data).removeprefix("\ufeff")
    try:
        values: dict[str, Any] = clone(read_values(text))
        return values
    except ParseError as error:
        raise Unreadable(path, text.count("\n", 0, error.offset) + 1, str(error)) from None


def patched_meta(path: str, data: bytes, values: dict[str, Any]) -> bytes:
    """A `.meta` file with other values. The entries that are the same keep their bytes."""
    text = _decode(path, data)
    newline = "\r\n" if "\r\n" in text else "\n"
    patched = _encode([writer.patch(text, int(text.startswith("\ufeff")), values, newline)])
    if parse_meta(path, patched) != values:
        raise _unsafe_edit(path, "text")
    return patched


def _unsafe_edit(path: str, what: str) -> Failed:
    return Failed(
        f"{path}: the edited {what} would not read back as written, so nothing was saved.",
        fix="Make this change in the Editor, and report it as a Scenewright bug.",
        code="unsafe_edit",
    )


def new_file(documents: Iterable[Document]) -> bytes:
    """A file of these documents, in this order."""
    return _encode([PREAMBLE, *(document.render("\n") for document in documents)])


def clone(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return [clone(item) for item in value]
    if type(value) is SharedFlow:  # It holds only texts.
        return Flow(value)
    copy = {key: item if isinstance(item, str) else clone(item) for key, item in value.items()}
    return in_style_of(value, copy)


def in_style_of(sample: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """A map that is written on one line if the sample is."""
    return Flow(values) if isinstance(sample, Flow) else values


def require_text(path: str, data: bytes) -> None:
    """Refuse binary files and Git LFS pointers, by name."""
    if is_lfs_pointer(data):
        fix = "Run `git lfs pull` to fetch the real file."
        raise Unreadable(
            path, 1, "this is a Git LFS pointer, not the asset", code="lfs_pointer", fix=fix
        )
    if is_binary(data):
        fix = (
            "Open the Editor. For scenes and prefabs, "
            "set Asset Serialization to Force Text in its settings."
        )
        raise Unreadable(path, 1, "this is a binary file", code="binary_file", fix=fix)


def require_no_conflict(path: str, data: bytes) -> None:
    if lines := conflict_lines(data):
        problem = "this is a merge-conflict marker"
        raise Unreadable(path, lines[0], problem, code="merge_conflict", fix="Finish the merge.")


def _decode(path: str, data: bytes) -> str:
    require_text(path, data)
    require_no_conflict(path, data)
    return data.decode("utf-8", "surrogateescape")
