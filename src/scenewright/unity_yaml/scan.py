"""Finds and changes the references in documents, without parsing them where that can be avoided.

A quoted text can look like a reference, so what is found in unparsed text may be too much. It is
never too little.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document
from scenewright.unity_yaml.fields import FileRef, Keys

_ID = r"-?[1-9]\d{0,19}+"
_LOCAL_ID = re.compile(rf"fileID:\s*+({_ID})(?!,\s*+guid:\s*+0*+\w)")
_REFERENCE = re.compile(rf"fileID:\s*+({_ID})(?:,\s*+guid:\s*+(\w+)(?:,\s*+type:\s*+(\d))?)?")
_ID_TO_REMAP = re.compile(rf"(?<=\{{fileID: ){_ID}(?=\}})|(?<= &){_ID}(?=(?: stripped)? *\r?\n\w)")
_LOCAL_ID_IN_JSON = re.compile(rf'"fileID":"({_ID})"(?!,"guid":"0*+\w)'.encode())
_as_json = msgspec.json.Encoder(enc_hook=str).encode


def references_in(text: str) -> Iterator[FileRef]:
    """The references in unparsed text that are not null, to its own file and to others."""
    for id, guid, type in _REFERENCE.findall(text):
        if guid.strip("0"):
            yield FileRef(int(id), guid.lower(), int(type or 0))
        else:
            yield FileRef(int(id))


def local_references(values: Any) -> Iterator[tuple[Keys, int]]:
    """The keys and the target of each reference among parsed values into their own file."""
    for keys, written in f.references(values):
        target = f.ref(written)
        if target.id and not target.guid:
            yield keys, target.id


def local_ids(document: Document) -> set[int]:
    """The ids that a document may point at in its own file. One that is edited is read exactly."""
    if document.is_edited:
        return local_ids_among(document.fields)
    return set(map(int, _LOCAL_ID.findall(document.text)))


def local_ids_among(values: Any) -> set[int]:
    """The targets of `local_references`. Searching the values as JSON is six times as quick."""
    try:
        return set(map(int, _LOCAL_ID_IN_JSON.findall(_as_json(values))))
    except UnicodeEncodeError:  # A text has bytes that are not UTF-8.
        return {id for _, id in local_references(values)}


def missing_ids(document: Document, documents: Mapping[int, Document]) -> set[int]:
    """Exactly the ids that a document points at and that none of its file's `documents` has."""
    if all(id in documents for id in local_ids(document)):
        return set()
    return {id for _, id in local_references(document.fields) if id not in documents}


def remap(values: Any, ids: Mapping[int, int]) -> None:
    """Change the references that parsed values make into their own file. 0 makes one null."""
    for _, written in f.references(values):
        target = f.ref(written)
        if target.id in ids and not target.guid:
            written["fileID"] = str(ids[target.id])


def remapped_text(text: str, ids: Mapping[int, int]) -> str:
    """A document's text with other ids, in its header and in its references into its own file."""
    return _ID_TO_REMAP.sub(lambda found: str(ids.get(int(found[0]), found[0])), text)


def point(written: dict[str, Any], target: FileRef) -> None:
    """Change one reference in place."""
    written.clear()
    written.update(target.written())
