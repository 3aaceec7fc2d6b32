"""The record of the instance ids that any Scenewright process has shown for a project.

Unity hands its numbers out again after a restart, and callers pass ids back as plain text. So a
number that was once shown for one object is never shown for another. That one gets a substitute
from a range that Unity does not use.
"""

from __future__ import annotations

import re
import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from scenewright.core.errors import bad_argument
from scenewright.core.objects import live_id
from scenewright.pipeline.protocol.id_store import IdStore
from scenewright.pipeline.protocol.ids import LiveId, Sighting, id_holders, sightings, stale_id

_FIRST_SUBSTITUTE = -9_000_000_001  # Unity's ids are 32-bit, or else unsigned.
_SUBSTITUTE_IN_CODE = re.compile(r"-9\d{9}(?!\d)")
_DAYS_KEPT = 30
_PER_QUERY = 500


def is_substitute(text: str) -> bool:
    return int(text) <= _FIRST_SUBSTITUTE


class ShownIds:
    """The record, as one load of the Editor's code uses it."""

    def __init__(self, store: IdStore, pid: int, load_stamp: str) -> None:
        self._store = store
        self._pid = pid
        self._stamp = load_stamp
        self._last: tuple[list[Sighting], list[LiveId]] = ([], [])
        """What was marked last. A large tree is often read again unchanged."""

    def epoch(self) -> str:
        """A value that changes whenever Unity's numbers may have come to name other objects."""
        return self._store.transact(self._epoch)

    def for_unity(self, value: Any) -> Any:
        """Unity's own number, if the value is an id that we showed. Any other value is unchanged.

        Every id that is sent passes through here, so that no substitute reaches Unity.
        """
        shown = value if isinstance(value, LiveId) else self._substitute(value)
        if shown is None:
            return value
        if shown.epoch.rpartition("#")[0] != self._stamp:
            raise stale_id(shown, shown.path)
        return int(shown.seen.number) if isinstance(value, int) else shown.seen.number

    def refuse_substitutes_in(self, code: str) -> None:
        """A user's C# is sent as it was written, and a substitute would name nothing there."""
        for text in _SUBSTITUTE_IN_CODE.findall(code):
            if (number := self.for_unity(text)) != text:
                message = f"The id {text} is Scenewright's own, and Unity does not know it."
                raise bad_argument(message, f"In C#, write {number} in its place.")

    def _substitute(self, value: Any) -> LiveId | None:
        text = live_id(str(value)) if isinstance(value, str | int) else None
        if text and len(text) == len(str(_FIRST_SUBSTITUTE)) and is_substitute(text):
            return self.recall([text]).get(text)
        return None

    def end_epoch(self) -> None:
        def count_change(record: sqlite3.Connection) -> None:
            self._epoch(record)
            record.execute("UPDATE loads SET changes = changes + 1 WHERE stamp = ?", [self._stamp])

        self._store.transact(count_change)

    def mark(self, results: Any, *, only_identities: bool = False) -> None:
        """Turn the instance ids in results into LiveIds, and record them."""
        holders = id_holders(results, self._store.root)
        if only_identities:
            holders = [holder for holder in holders if "hierarchyPath" in holder[0]]
        if not holders:
            return
        seen = sightings(holders, self._pid)
        seen_last, shown = self._last
        if seen != seen_last or shown[0].epoch != self.epoch():
            shown = self._store.transact(lambda record: self._show(record, seen))
            self._last = (seen, shown)
        for (node, _), shown_id in zip(holders, shown, strict=True):
            node["instanceId"] = shown_id

    def recall(self, texts: Collection[str]) -> dict[str, LiveId]:
        """Those of the ids that were ever shown."""
        numbers = [text for text in texts if not is_substitute(text)]
        substitutes = [text for text in texts if is_substitute(text)]

        def read(record: sqlite3.Connection) -> list[LiveId]:
            plain = _select(record, "text = number AND number", numbers)
            return plain + _select(record, "text != number AND text", substitutes)

        return {str(shown): shown for shown in self._store.transact(read)} if texts else {}

    def _show(self, record: sqlite3.Connection, seen: list[Sighting]) -> list[LiveId]:
        record.execute("BEGIN IMMEDIATE")
        epoch, today = self._epoch(record), _today()
        earlier: dict[str, list[LiveId]] = defaultdict(list)
        for row in _select(record, "number", list({sighting.number for sighting in seen})):
            earlier[row.seen.number].append(row)
        free = self._first_free_substitute(record)
        shown, changed = [], []
        for sighting in seen:
            known = earlier[sighting.number]
            same = _same_object(known, sighting, epoch) if known else None
            if same:
                current = LiveId.of(same, epoch, same.seen.updated(sighting))
            elif known:
                current = LiveId.of(str(free), epoch, sighting)
                free -= 1
            else:
                current = LiveId.of(sighting.number, epoch, sighting)
            if not same or (same.epoch, same.seen) != (epoch, current.seen):
                changed.append((str(current), epoch, today, *current.seen))
                known.insert(0, current)
            shown.append(current)
        if changed:
            record.executemany("REPLACE INTO ids VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", changed)
            record.execute("REPLACE INTO substitutes (rowid, last) VALUES (1, ?)", [free + 1])
        return shown

    @staticmethod
    def _first_free_substitute(record: sqlite3.Connection) -> int:
        row = record.execute("SELECT last FROM substitutes").fetchone()
        return int(row[0]) - 1 if row else _FIRST_SUBSTITUTE

    def _epoch(self, record: sqlite3.Connection) -> str:
        row = record.execute("SELECT changes FROM loads WHERE stamp = ?", [self._stamp]).fetchone()
        if row is None:
            record.execute("INSERT OR IGNORE INTO loads VALUES (?, 0, ?)", [self._stamp, _today()])
            self._prune(record)
        return f"{self._stamp}#{row[0] if row else 0}"

    def _prune(self, record: sqlite3.Connection) -> None:
        """Drop what is old, and the substitutes that nothing can prove after a reload."""
        oldest = _today() - _DAYS_KEPT
        record.execute("DELETE FROM loads WHERE day < ?", [oldest])
        record.execute("DELETE FROM ids WHERE day < ?", [oldest])
        record.execute("DELETE FROM ids WHERE text != number AND global_id IS NULL AND has_twin")


def _select(record: sqlite3.Connection, column: str, keys: list[str]) -> list[LiveId]:
    found = []
    for start in range(0, len(keys), _PER_QUERY):
        part = keys[start : start + _PER_QUERY]
        marks = ",".join("?" * len(part))
        rows = record.execute(f"SELECT * FROM ids WHERE {column} IN ({marks})", part)
        found += [LiveId.of(text, epoch, Sighting(*seen)) for text, epoch, _, *seen in rows]
    return found


def _same_object(known: Iterable[LiveId], sighting: Sighting, epoch: str) -> LiveId | None:
    """The id under which this object was shown before, if that can be proved."""
    current = (earlier for earlier in known if earlier.epoch == epoch)
    proved = (earlier for earlier in known if earlier.seen.is_same_object(sighting))
    return next(current, None) or next(proved, None)


def _today() -> int:
    return int(time.time() // 86_400)
