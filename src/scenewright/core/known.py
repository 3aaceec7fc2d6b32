"""Our reviewed table of Pipeline's built-in commands: what no catalog tells, or only a recent one."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

CONSOLE_BUFFER = 2000
"""The number of entries that Pipeline keeps."""
BUILTIN_TAGS = ("Untagged", "Respawn", "Finish", "EditorOnly", "MainCamera", "Player", "GameController")

SCENE_EDITS = frozenset(
    {f"gameobject {verb}" for verb in ("create", "create_many", "delete", "rename", "duplicate")}
    | {f"gameobject set_{what}" for what in ("transform", "parent", "active", "tag", "layer", "static")}
    | {f"component {verb}" for verb in ("add", "remove", "set_properties", "set_field")}
    | {f"prefab {verb}" for verb in ("create", "instantiate", "unpack", "revert_overrides")}
    | {"script attach", "multiplayer.role set_game_object", "multiplayer.role set_component"}
)

# What follows one of these assumes that it worked, so its failure stops a batch.
SETS_CONTEXT = frozenset(
    {"scene open", "scene create", "scene set_active", "authoring set_root", "script recompile"}
    | {"editor.playmode start", "editor.playmode stop", "editor.playmode pause"}
)


class Known(NamedTuple):
    name: str
    flat_names: tuple[str, ...]
    effect: str
    batching: str
    since: str = ""
    poll: str = ""
    read_unless: str = ""
    requires: str = ""


@cache
def known_commands() -> dict[str, Known]:
    """Every built-in command, under its name and under its flat names."""
    table: dict[str, Known] = {}
    for line in Path(__file__).with_name("known_commands.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        name, flat, effect, batching, *notes = line.split(" | ")
        details = dict(note.split("=") for note in notes[0].split("; ")) if notes else {}
        known = Known(name, () if flat == "-" else tuple(flat.split(",")), effect, batching, **details)
        table.update(dict.fromkeys((name, *known.flat_names), known))
    return table
