"""The tilemap commands on the files. Their steps are in `recipes`, for both backends."""

from typing import Any

from scenewright.core.errors import Refused
from scenewright.files.commands.shared_steps import FileSteps, declare
from scenewright.files.editing.tiles import cells_by_tile, write_tiles
from scenewright.project.model.assets import identity, usual_main
from scenewright.project.model.graph import Component
from scenewright.recipes import tiles
from scenewright.recipes.tiles import Cell, Stroke
from scenewright.recipes.ui import Identity
from scenewright.unity_yaml import fields as f


class FileTiles(FileSteps):
    """The `TileBackend` of the files."""

    def save(self, paths: list[str]) -> None:
        """The transaction does that."""

    def read(self, target: Any) -> tuple[Identity, dict[Cell, str]]:
        tilemap = self._tilemap(target)
        cells: dict[Cell, str] = {}
        for tile, filled in cells_by_tile(tilemap).items():
            cells |= dict.fromkeys(filled, self._name(tile))
        return identity(tilemap), cells

    def write(self, target: Any, strokes: list[Stroke], keep_outline: bool) -> Identity:
        tilemap = self._tilemap(target)
        if composite := _outline_made_from(tilemap):
            stale = f"The CompositeCollider2D of {composite.owner.path} has a saved outline"
            if not keep_outline:
                fix = "Open the Editor. Or pass keep-outline, and regenerate it in Unity later."
                raise Refused(f"{stale}, which only Unity can redo.", fix=fix, code="needs_editor")
            self._transaction.note(f"{stale}. It is stale until it is regenerated in Unity.")
        write_tiles(self._transaction, tilemap, strokes)
        return identity(tilemap)

    def _tilemap(self, target: Any) -> Component:
        found = self._transaction.targets.component(target, "Tilemap")
        assert isinstance(found, Component)
        return found

    def _name(self, tile: f.FileRef) -> str:
        if not tile.guid:
            return f"fileID {tile.id}" if tile.id else "missing"
        path = self._transaction.guids.path(tile.guid)
        return path if path and usual_main(path)[1] == tile.id else f"guid:{tile.guid}:{tile.id}"


def _outline_made_from(tilemap: Component) -> Component | None:
    """The composite collider that a Tilemap's collider is merged into, if it saves an outline."""
    is_merged = any(
        f.integer(part.peek("m_CompositeOperation") or part.peek("m_UsedByComposite"))
        for part in tilemap.owner.components
        if part.kind == "TilemapCollider2D"
    )
    node = tilemap.owner if is_merged else None
    while node:
        for part in node.components:
            if part.kind == "CompositeCollider2D":
                return part if f.items(part.fields.get("m_ColliderPaths")) else None
        node = node.parent
    return None


for _name, _steps in tiles.STEPS.items():
    declare(_name, _steps, FileTiles)
