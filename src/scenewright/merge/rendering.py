"""Turns merged documents into text, keeping the bytes that the inputs have."""

from typing import Any

from scenewright.merge.choices import Three
from scenewright.merge.links import Documents
from scenewright.merge.versions import META, InputDocument, Versions, parse_problem
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.parser import RepeatedKey
from scenewright.unity_yaml.writer import patch


class LineEnds:
    """The line ends of the result. Like any other fact, they follow the side that changed them."""

    def __init__(self, texts: Three[str]) -> None:
        self.newline = texts.map(_newline).changed
        self._ends_line = texts.map(lambda text: text.endswith("\n")).changed

    def apply(self, text: str) -> str:
        """An input with the result's line ends, and one after its last line."""
        if _newline(text) != self.newline:
            text = text.replace("\r\n", "\n").replace("\n", self.newline)
        return text + self.newline if text and not text.endswith("\n") else text

    def finish(self, text: str) -> str:
        return text if self._ends_line else text.removesuffix(self.newline)


def _newline(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def render(merged: Documents, versions: Versions, newline: str) -> Documents:
    """The documents with their text. Each one that was written anew is read back and compared."""
    rendered = dict(merged)
    for id, document in merged.items():
        if document.is_edited:
            rendered[id] = _written(document, versions.get(id), newline)
    return rendered


def _written(document: Document, versions: Three[Document | None], newline: str) -> Document:
    ordered = (*versions.sides, versions.base)
    sources = [source for source in ordered if source and not parse_problem(source)]
    values = _spelled_out(document.fields)
    for source in sources:
        if source.kind == document.kind and _spelled_out(source.fields) == values:
            return source
    like = next(source for source in sources if source.kind == document.kind)
    ending = like.text[len(like.text.rstrip("\r\n")) :]
    if document.kind == META:
        text = _patched(document.fields, [source.text for source in sources], newline)
    else:
        # Under the result's class name, a source of another class can still give its fields.
        bodies = [old.text.partition("\n")[2].replace(old.kind, like.kind, 1) for old in sources]
        header = like.text.partition("\n")[0]
        text = f"{header}\n{_patched({document.kind: document.fields}, bodies, newline)}"
    written = InputDocument(like, text + ending)
    if _spelled_out(written.fields) != values:
        raise ValueError(f"{document.kind} {document.id} would not read back as it was merged")
    return written


def _patched(content: dict[str, Any], texts: list[str], newline: str) -> str:
    return patch(texts[0], 0, content, newline, texts[1:]).rstrip("\r\n")


def _spelled_out(value: Any) -> Any:
    """A value in a form to compare, in which a repeated key does not depend on its position."""
    if isinstance(value, list):
        return tuple(map(_spelled_out, value))
    if not isinstance(value, dict):
        return value
    pairs = []
    for key, item in value.items():
        pairs.append((key.name if isinstance(key, RepeatedKey) else key, _spelled_out(item)))
    return pairs
