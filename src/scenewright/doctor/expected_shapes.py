"""The parts of each result that Scenewright reads, once brought to the form of Pipeline 1.0."""

from __future__ import annotations

from typing import Any, Literal

from scenewright.core.results import Record


class StatusShape(Record):
    status: str


class EditorState(StatusShape):
    compiling: bool
    play_mode: Literal["stopped", "playing", "paused"]


class CompileState(Record):
    status: Literal["idle", "triggered", "compiling", "completed", "up_to_date"]
    errors: list[str] | None = None


class OpenScene(Record):
    path: str | None
    is_loaded: bool
    is_dirty: bool
    is_active: bool


class Identity(Record):
    instance_id: str
    hierarchy_path: str


class TreeNode(Identity):
    name: str
    active_self: bool
    components: list[str | None]
    children: list[TreeNode]


class Tree(Record):
    scene_path: str | None
    is_dirty: bool
    roots: list[TreeNode]


class AssetShape(Record):
    asset_path: str
    guid: str


class FieldShape(Record):
    name: str
    property_type: str


class EntryShape(Record):
    seq: int
    level: Literal["log", "warn", "error"]
    message: str


class ConsoleShape(Record):
    entries: list[EntryShape]
    cursor: int


class Counts(Record):
    error: int
    warn: int


class ConsoleState(Record):
    counts: Counts
    session: str


class RootShape(Record):
    root: str


READS: dict[str, tuple[dict[str, Any], Any]] = {
    "editor status": ({}, EditorState),
    "scene list_open": ({}, list[OpenScene]),
    "scene get_hierarchy": ({}, Tree),
    "asset find": ({"type": "Material", "limit": 2}, list[AssetShape]),
    "authoring get_root": ({}, RootShape),
    "console get": ({"tail": 5}, ConsoleShape),
    "console status": ({}, ConsoleState),
    "script recompile_status": ({}, CompileState),
    "test status": ({}, StatusShape),
}
