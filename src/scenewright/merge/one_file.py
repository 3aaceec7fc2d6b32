"""Merges three versions of one file. Whatever goes wrong, the outcome has both sides."""

from collections.abc import Mapping
from typing import NamedTuple

from scenewright.core.errors import Refused
from scenewright.merge import markers
from scenewright.merge.choices import (
    SIDES,
    Choices,
    ConflictKind,
    RawConflict,
    Side,
    Three,
    conflict_id,
)
from scenewright.merge.faults import new_faults
from scenewright.merge.links import Documents
from scenewright.merge.one_pass import MergePass
from scenewright.merge.rendering import LineEnds, render
from scenewright.merge.versions import Versions, is_made_of_documents
from scenewright.unity.file_kinds import conflict_lines
from scenewright.unity_yaml.document import Unreadable, require_text


class Settlement(NamedTuple):
    """How the caller settles conflicts: some by id, and perhaps all others for one side."""

    taken: Mapping[str, Side]
    prefer: Side | None

    def side_for(self, id: str, conflict: RawConflict) -> Side | None:
        # A preference must not throw away a side that could not even be compared.
        return self.taken.get(id) or (None if conflict.kind == "unmergeable" else self.prefer)


class MergedFile(NamedTuple):
    data: bytes
    """With markers around the conflicts that are still open."""
    conflicts: Mapping[str, RawConflict] = {}
    """All conflicts by id, open and settled."""
    versions: Versions | None = None
    reason: str = ""
    """Why the file is one conflict as a whole, if it is."""


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def marked_for(versions: Three[bytes]) -> markers.MarkedFile | None:
    """Our version as an earlier run of this same merge marked it, if one did."""
    return markers.read_marked(decode(versions.ours), _origin(versions))


def _origin(versions: Three[bytes]) -> str:
    return markers.checksum(decode(versions.base), decode(versions.theirs))


class FileMerge:
    """The merge of one file. `path` is only a name, which keeps its conflicts' ids apart.

    An open conflict is marked by merging twice, once for each side, and comparing the results.
    So either side of the markers is a sound file, and a later run goes on from those two.
    """

    def __init__(self, path: str, versions: Three[bytes], settlement: Settlement) -> None:
        self._path = path
        self._settlement = settlement
        self._origin = _origin(versions)
        marked = marked_for(versions)
        self._is_resumed = marked is not None
        if marked:
            versions = Three(versions.base, _encode(marked.ours), _encode(marked.theirs))
        self._data = versions
        self._texts = versions.map(decode)
        self._line_ends = LineEnds(self._texts)

    def run(self) -> MergedFile:
        if not self._data.has_diverged:
            return MergedFile(self._data.changed)
        try:
            for name, data in zip(Three._fields, self._data, strict=True):
                require_text(name, data)
        except Unreadable as problem:
            return self._whole("unmergeable", f"in {problem.path}, {problem.problem}", None)
        try:
            if any(map(is_made_of_documents, self._data)):
                return self._by_object()
            return self._by_line()
        except Unreadable as problem:
            reason = f"on line {problem.line} of {problem.path}, {problem.problem}"
            if conflict_lines(getattr(self._data, problem.path)):
                reason = f"{problem.path} has the markers of an earlier conflict"
        except Refused:
            raise
        except MemoryError:
            reason = "Scenewright ran out of memory"
        except Exception as problem:  # noqa: BLE001 - Git would keep our side, with no markers.
            reason = f"Scenewright failed ({type(problem).__name__}: {problem}); please report it"
        return self._whole("unmergeable", reason, self._texts.sides)

    def _by_line(self) -> MergedFile:
        """Git hands over whatever has a Unity extension, and some `.asset` files are JSON."""
        from scenewright.merge.git_merge import merge_lines

        ours, theirs = (merge_lines(self._data, f"--{side}") for side in SIDES)
        if ours is None or theirs is None:
            return self._whole("unmergeable", "git cannot merge it by lines", self._texts.sides)
        if ours == theirs:
            return MergedFile(ours)
        reason = "this is not Unity's YAML, and both sides changed the same lines"
        return self._whole("file", reason, (decode(ours), decode(theirs)))

    def _by_object(self) -> MergedFile:
        versions = Versions(self._texts.map(self._line_ends.apply), is_resumed=self._is_resumed)
        taken, prefer = self._settlement
        conflicts: dict[str, RawConflict] = {}
        results: list[Documents] = []
        for side in [prefer] if prefer else SIDES:
            choices = Choices(self._path, taken, side)
            result = render(MergePass(versions, choices).run(), versions, self._line_ends.newline)
            conflicts |= choices.conflicts
            if unsound := self._conflict_if_damaged(result, versions, conflicts):
                return unsound
            results.append(result)
            if conflicts.keys() <= taken.keys():
                break
        pairs = [(versions.preamble, versions.preamble)]
        pairs += [(_text(results[0], id), _text(results[-1], id)) for id in versions.order]
        if any(ours != theirs for ours, theirs in pairs):
            text = markers.mark(pairs, self._line_ends.newline, self._origin)
        else:
            text = "".join(ours for ours, _ in pairs)
            conflicts = {id: conflicts[id] for id in conflicts if prefer or id in taken}
        return MergedFile(_encode(self._line_ends.finish(text)), conflicts, versions)

    def _conflict_if_damaged(
        self, result: Documents, versions: Versions, conflicts: Mapping[str, RawConflict]
    ) -> MergedFile | None:
        """The whole file as one conflict, if the result would be damaged."""
        faults = new_faults(result, versions)
        if not faults:
            return None
        if conflicts.keys() & self._settlement.taken.keys():
            raise Refused(
                f"With these choices {faults[0]}, so nothing was written.",
                fix="Take the same side for conflicts about the same objects.",
                code="unsound_choices",
            )
        reason = f"with the changes of both sides, {faults[0]}"
        return self._whole("unmergeable", reason, self._texts.sides)

    def _whole(self, kind: ConflictKind, reason: str, texts: tuple[str, str] | None) -> MergedFile:
        """One conflict between our and their `texts`. With none, the file cannot hold markers."""
        conflict = RawConflict(kind, 0, (), Three(None, None, None))
        id = conflict_id(self._path, conflict)
        side = self._settlement.side_for(id, conflict)
        if texts is None:
            data = self._data.of(side or "ours")
        elif side:
            data = _encode(texts[SIDES.index(side)])
        else:
            data = _encode(markers.mark([texts], self._line_ends.newline, self._origin))
        return MergedFile(data, {id: conflict}, None, reason)


def _text(documents: Documents, id: int) -> str:
    return documents[id].text if id in documents else ""
