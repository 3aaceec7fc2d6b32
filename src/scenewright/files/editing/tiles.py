"""Changes a Tilemap's cells, along with its tables of tiles, sprites, matrices and colours."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from operator import itemgetter
from typing import Any
from zlib import crc32

from scenewright.core.errors import Refused
from scenewright.files.editing.field_draft import FieldDraft
from scenewright.files.editing.file_editor import needs_editor, null
from scenewright.files.editing.set_field import store_overrides
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.assets import NATIVE, Asset, asset_by_ref, main_object
from scenewright.project.model.classes import is_a, may_be
from scenewright.project.model.graph import Component, Object, Scene
from scenewright.project.model.tile_looks import TileLook, TileLooks, looks_of
from scenewright.project.model.tilemaps import TABLES, table_references, tiles_of
from scenewright.recipes.tiles import Cell, Stroke
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import clone
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.parser import Flow

_NO_INDEX = {"m_TileSpriteIndex": "4294967295", "m_TileObjectToInstantiateIndex": "65535"}
_ADJACENT = [(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1)]
_ALIGNED = (2020, 2)
_rank = itemgetter(2, 1, 0)  # Unity lists cells by z, y and x.
_MOST_OVERRIDDEN = 10_000

Painted = tuple[FileRef, TileLook, list[Cell]]
"""A tile, one of its looks, and the cells that get them."""


def write_tiles(transaction: Transaction, tilemap: Component, strokes: list[Stroke]) -> None:
    if "m_TileObjectToInstantiateArray" not in tilemap.fields:
        raise needs_editor(
            f"{tilemap.owner.path} has its tiles in a form from before Unity 2019.3."
        )
    with _cells_of(tilemap) as saved:
        painting = _Painting(transaction, tilemap, saved)
        for given, cells in strokes:
            painting.put(given, cells)
        if painting.touched:
            _store(transaction, tilemap, painting)


def cells_by_tile(tilemap: Component) -> Mapping[FileRef, set[Cell]]:
    with _cells_of(tilemap) as saved:
        return saved.by_tile


@contextmanager
def _cells_of(tilemap: Component) -> Iterator["_SavedCells"]:
    # They are taken out, so that a painting that fails half way leaves none behind.
    kept = tilemap.scene.index(_painted_maps)
    saved = kept.pop(tilemap, None)
    if saved is None or tilemap.id in tilemap.scene.edit_log[saved.edits_seen :]:
        saved = _SavedCells(tilemap)
    yield saved
    if tilemap.document:
        saved.edits_seen = len(tilemap.scene.edit_log)
        kept[tilemap] = saved


def _store(transaction: Transaction, tilemap: Component, painting: "_Painting") -> None:
    looks = list(painting.looks())
    if tilemap.document is None:
        _override_cells(transaction, tilemap, painting, looks)
        return
    is_aligned = transaction.version >= _ALIGNED
    if painting.saved.indices:
        is_aligned = "dummyAlignment" in next(iter(painting.saved.indices.values()))
    values = transaction.edit(tilemap.scene).edit(tilemap.document)
    _store_cells(values, painting, looks, is_aligned=is_aligned)


def _override_cells(
    transaction: Transaction, tilemap: Component, painting: "_Painting", looks: list[Painted]
) -> None:
    """An instance lists each value of a cell that differs from the prefab's at that place."""
    values = clone(tilemap.fields)
    before = [_entry(cell, indices) for cell, indices in painting.saved.indices.items()]
    _store_cells(values, painting, looks, is_aligned=False)
    if len(values["m_Tiles"]) > _MOST_OVERRIDDEN:
        message = f"A prefab instance's Tilemap is painted only up to {_MOST_OVERRIDDEN:,} cells."
        raise Refused(message, fix="Paint it in its prefab, or unpack it.", code="too_large")
    draft = FieldDraft(transaction, tilemap)
    draft.before = draft.before | {"m_Tiles": before}
    for key, value in values.items():
        if value != tilemap.fields.get(key):
            draft.fields[key] = value or []
            draft.given.add((key,))
            draft.given.update((key, at) for at in range(len(f.items(value))))
    store_overrides(transaction, tilemap, draft)


def _store_cells(
    values: dict[str, Any], painting: "_Painting", looks: list[Painted], *, is_aligned: bool
) -> None:
    changed = painting.touched.union(*(cells for _, _, cells in looks))
    saved = painting.saved
    saved.forget(changed)
    tables = {index: _Table(values, key, saved.counts[index]) for key, index in TABLES.items()}
    for tile, look, cells in looks:
        indices = {"serializedVersion": "2"}
        for (index, table), data in zip(tables.items(), (tile.written(), *look), strict=False):
            is_null = index in _NO_INDEX and not f.ref(data).id
            indices[index] = _NO_INDEX[index] if is_null else table.take(data, len(cells))
        if is_aligned:
            indices["dummyAlignment"] = "0"
        indices["m_AllTileFlags"] = str(look.flags)
        saved.indices.update(dict.fromkeys(cells, indices))
    for table in tables.values():
        table.store()
    values["m_Tiles"] = saved.relisted(f.items(values.get("m_Tiles")), changed) or {}
    animated = f.items(values.get("m_AnimatedTiles"))
    values["m_AnimatedTiles"] = [
        entry for entry in animated if _cell(entry["first"]) not in changed
    ] or {}
    _grow(values, [cell for cell in changed if cell in saved.indices])


def _painted_maps(_scene: Scene) -> dict[Component, "_SavedCells"]:
    return {}


class _SavedCells:
    """A Tilemap's cells, kept from one command to the next so that each costs what it changes."""

    def __init__(self, tilemap: Component) -> None:
        self.indices = dict(tiles_of(tilemap))
        self.edits_seen = 0
        assets = table_references(tilemap, "m_TileAssetArray")
        self.by_tile: defaultdict[FileRef, set[Cell]] = defaultdict(set)
        for cell, indices in self.indices.items():
            self.by_tile[assets.get(f.text(indices.get("m_TileIndex")), FileRef())].add(cell)
        self._listed: list[Cell] = []
        """The cells of `m_Tiles`, once it has been put in order."""

    @cached_property
    def counts(self) -> dict[str, Counter[Any]]:
        """For each of the tables, how many cells use each of its entries."""
        return {
            index: Counter(indices.get(index) for indices in self.indices.values())
            for index in TABLES.values()
        }

    def forget(self, cells: set[Cell]) -> None:
        for cell in self.indices.keys() & cells:
            for index, counts in self.counts.items():
                counts[self.indices[cell].get(index)] -= 1
            del self.indices[cell]

    def relisted(self, entries: list[Any], changed: set[Cell]) -> list[Any]:
        """`m_Tiles`, with the stretch from the first changed cell to the last one made anew."""
        if not self._listed:
            entries, changed = [], changed.union(self.indices)
        start = bisect_left(self._listed, min(map(_rank, changed)), key=_rank)
        end = bisect_right(self._listed, max(map(_rank, changed)), key=_rank)
        stretch = dict(zip(self._listed[start:end], entries[start:end], strict=True))
        for cell in changed:
            stretch.pop(cell, None)
            if cell in self.indices:
                stretch[cell] = _entry(cell, self.indices[cell])
        in_order = sorted(stretch, key=_rank)
        self._listed[start:end] = in_order
        entries[start:end] = [stretch[cell] for cell in in_order]
        return entries


class _Painting:
    """Which tile each cell is to have, and the cells whose look changes with that."""

    def __init__(self, transaction: Transaction, tilemap: Component, saved: _SavedCells) -> None:
        self._transaction = transaction
        self.saved = saved
        self.touched: set[Cell] = set()
        self._sprites = table_references(tilemap, "m_TileSpriteArray")

    def put(self, given: Any, cells: list[Cell]) -> None:
        wanted = set(cells)
        for held in self.saved.by_tile.values():
            replaced = held & wanted
            held -= replaced
            self.touched |= replaced
        if given is not None and cells:
            self.saved.by_tile[self._paintable(given)] |= wanted
            self.touched |= wanted

    def _paintable(self, given: Any) -> FileRef:
        named = self._transaction.targets.in_assets(given)
        tile = self._object(named)
        if tile is None or not (
            is_a(tile, "TileBase") or may_be(tile, "TileBase") or looks_of(tile)
        ):
            fix = "`tilemap create_tiles` makes tiles from sprites."
            raise Refused(f"{given} is a {named.type}, not a tile.", fix=fix, code="wrong_type")
        if looks_of(tile) is None:
            raise needs_editor(
                f"{given} picks or animates its sprites in code, which cannot run here."
            )
        return FileRef(tile.id, self._transaction.guid_for(tile.scene.path), NATIVE)

    def _object(self, found: Object | Asset | None) -> Object | None:
        if isinstance(found, Asset):
            return main_object(self._transaction, found.path) if found.path else None
        return found

    def looks(self) -> Iterator[tuple[FileRef, TileLook, list[Cell]]]:
        """Each look to store, with its tile and its cells."""
        for tile, cells in self.saved.by_tile.items():
            is_used = tile.guid and cells
            found = self._object(asset_by_ref(self._transaction, tile)) if is_used else None
            looks = looks_of(found) if found else None
            if looks:
                for look, having in self._cells_by_look(looks, cells):
                    yield tile, look, having
            elif found and self._affected(cells, _ADJACENT):
                self._transaction.note(
                    f"{found.scene.path} picks its sprites in code, so its cells beside the "
                    "changed ones keep theirs until Unity refreshes the Tilemap."
                )

    def _affected(self, cells: set[Cell], offsets: Iterable[Cell]) -> set[Cell]:
        """Those of one tile's cells that were painted, or whose neighbours were."""
        found = cells & self.touched
        if len(cells) <= len(self.touched):
            return found | {cell for cell in cells - found if _around(cell, offsets, self.touched)}
        for dx, dy, dz in offsets:
            found |= cells.intersection((x - dx, y - dy, z - dz) for x, y, z in self.touched)
        return found

    def _cells_by_look(
        self, looks: TileLooks, cells: set[Cell]
    ) -> list[tuple[TileLook, list[Cell]]]:
        offsets = looks.offsets
        choices_for = cache(looks.choices)
        groups: dict[int, tuple[TileLook, list[Cell]]] = {}
        for cell in sorted(self._affected(cells, offsets)):
            choices = choices_for(_around(cell, offsets, cells))
            look = choices[0]
            if len(choices) > 1:  # Unity picks by a noise of its own, and any of them is right.
                held = None
                if cell not in self.touched:
                    held = self._sprites.get(self.saved.indices[cell]["m_TileSpriteIndex"])
                look = choices[crc32(repr(cell).encode()) % len(choices)]
                look = next((choice for choice in choices if f.ref(choice.sprite) == held), look)
            groups.setdefault(id(look), (look, []))[1].append(cell)
        return list(groups.values())


def _around(cell: Cell, offsets: Iterable[Cell], among: set[Cell]) -> frozenset[Cell]:
    """The offsets at which a cell has a neighbour among these."""
    x, y, z = cell
    return frozenset([at for at in offsets if (x + at[0], y + at[1], z + at[2]) in among])


class _Table:
    """One of a Tilemap's lists, in which each entry counts the cells that use it."""

    def __init__(self, values: dict[str, Any], key: str, counts: Counter[Any]) -> None:
        self._entries: list[dict[str, Any]] = f.items(values.get(key))
        values[key] = self._entries
        self._counts = counts

    def take(self, data: Any, count: int) -> str:
        """The index of the entry for `data`: its own, or else a free one or a new one."""
        places = range(len(self._entries))
        own = (at for at in places if self._entries[at].get("m_Data") == data)
        free = (at for at in places if not self._counts[str(at)])
        place = next(own, next(free, len(self._entries)))
        self._entries[place : place + 1] = [{"m_RefCount": "0", "m_Data": clone(data)}]
        self._counts[str(place)] += count
        return str(place)

    def store(self) -> None:
        for place, entry in enumerate(self._entries):
            entry["m_RefCount"] = str(self._counts[str(place)])
            if entry["m_RefCount"] == "0" and f.is_ref(entry.get("m_Data")):
                entry["m_Data"] = null()


def _entry(cell: Cell, indices: dict[str, Any]) -> dict[str, Any]:
    return {"first": _stored(cell), "second": dict(indices)}


def _stored(cell: Cell) -> Flow:
    return Flow(x=str(cell[0]), y=str(cell[1]), z=str(cell[2]))


def _cell(stored: Any) -> Cell:
    x, y, z = map(int, f.numbers(stored, "xyz"))
    return x, y, z


def _grow(values: dict[str, Any], cells: list[Cell]) -> None:
    """Make the bounds hold the new cells. As in Unity, they never shrink."""
    if not cells:
        return
    origin, size = list(_cell(values["m_Origin"])), list(_cell(values["m_Size"]))
    for axis in range(3):
        low = min(origin[axis], *(cell[axis] for cell in cells))
        end = max(origin[axis] + size[axis], *(cell[axis] + 1 for cell in cells))
        origin[axis] = low
        size[axis] = end - low
    values["m_Origin"] = _stored((origin[0], origin[1], origin[2]))
    values["m_Size"] = _stored((size[0], size[1], size[2]))
