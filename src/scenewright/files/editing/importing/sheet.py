"""Lists the sprites of a sheet in its importer, keeping the ids of those that stay."""

import random
from collections import Counter
from itertools import count
from typing import Any, NamedTuple

from scenewright.core.errors import bad_argument
from scenewright.files.editing.importing.cutting import PixelRect
from scenewright.files.editing.importing.importer import Importer, fresh
from scenewright.files.editing.scalars import checked_text
from scenewright.project.model.importers import SINGLE_SPRITE, read_name_table, sheet_sprites
from scenewright.project.model.saved_forms import float_text
from scenewright.project.model.sprites import PIVOTS
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.parser import Flow


class WantedSprite(NamedTuple):
    """What is left out stays as it is, or is as Unity's Sprite Editor makes it."""

    rect: PixelRect
    name: str = ""
    pivot: list[float] | None = None
    border: list[float] | None = None


def list_sprites(
    importer: Importer, stem: str, wanted: list[WantedSprite], randomness: random.Random
) -> list[dict[str, Any]]:
    """Make these the importer's sprites, and return their entries.

    A sprite stays if its name is given again. With no name given it stays if its rectangle does,
    and failing that if its numbered name comes up again.
    """
    values = importer.values
    sheet = values["spriteSheet"]
    former = {
        f.text(entry.get("name")): entry for entry in map(f.mapping, f.items(sheet["sprites"]))
    }
    ids = {sprite.name: sprite.id for sprite in read_name_table(values) if sprite.type == "Sprite"}
    ids |= {sprite.name: sprite.id for sprite in sheet_sprites(values) if sprite.id}
    names = _names(stem, wanted, former)
    old_style_ids = count(max([SINGLE_SPRITE - 2, *ids.values()]) + 2, 2)
    entries = []
    for name, sprite in zip(names, wanted, strict=True):
        entry = former.get(name) or fresh("SheetSprite", importer.version)
        if name not in ids:
            is_old_style = "fileIDToRecycleName" in values
            ids[name] = next(old_style_ids) if is_old_style else randomness.getrandbits(63)
            _remember(values, name, ids[name])
        if name not in former:
            _identify(entry, name, ids[name])
        _shape(entry, sprite)
        entries.append(entry)
    sheet["sprites"] = entries
    if "nameFileIdTable" in sheet:
        sheet["nameFileIdTable"] = {name: str(ids[name]) for name in sorted(names)}
    values["spriteMode"] = "2"
    return entries


def rect_of(entry: dict[str, Any]) -> PixelRect:
    saved = f.mapping(entry.get("rect"))
    return PixelRect(*(f.real(saved.get(side)) or 0 for side in PixelRect._fields))


def _names(stem: str, wanted: list[WantedSprite], former: dict[str, Any]) -> list[str]:
    given = Counter(sprite.name for sprite in wanted if sprite.name)
    for name, times in given.items():
        if times > 1:
            raise bad_argument(f"{times} sprites are named {name!r}.", "Give each its own name.")
    by_rect = {rect_of(entry): name for name, entry in former.items() if name not in given}
    names = [sprite.name or by_rect.pop(sprite.rect, "") for sprite in wanted]
    taken = set(names)
    free = (name for number in count() if (name := f"{stem}_{number}") not in taken)
    return [name or next(free) for name in names]


def _remember(values: dict[str, Any], name: str, id: int) -> None:
    """Note a new id in the importer's table of names, unless the sheet has its own."""
    if "fileIDToRecycleName" in values:
        values["fileIDToRecycleName"] = {**f.mapping(values["fileIDToRecycleName"]), str(id): name}
    elif "nameFileIdTable" not in values["spriteSheet"]:
        remember_in_table(values, name, id)


def remember_in_table(values: dict[str, Any], name: str, id: int) -> None:
    table = values["internalIDToNameTable"] = f.items(values.get("internalIDToNameTable"))
    table.append({"first": {"213": str(id)}, "second": name})


def _identify(entry: dict[str, Any], name: str, id: int) -> None:
    entry["name"] = checked_text(name)
    entry["spriteID"] = f"{id % (1 << 64):016x}"[::-1] + "0800000000000000"
    if "internalID" in entry:
        entry["internalID"] = str(id)


def _shape(entry: dict[str, Any], sprite: WantedSprite) -> None:
    if rect_of(entry) != sprite.rect:
        entry["rect"] = f.mapping(entry.get("rect")) | _vector(PixelRect._fields, sprite.rect)
    if sprite.pivot:
        pivot = (sprite.pivot[0], sprite.pivot[1])
        entry["alignment"] = str([*PIVOTS, pivot].index(pivot))
        entry["pivot"] = _vector("xy", pivot)
    if sprite.border:
        entry["border"] = _vector("xyzw", sprite.border)


def _vector(axes: Any, numbers: Any) -> Flow:
    return Flow(zip(axes, map(float_text, map(float, numbers)), strict=True))
