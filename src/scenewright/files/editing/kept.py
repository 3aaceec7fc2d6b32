"""Hands a large scene's graph from one call to the next, which then need not read it again."""

from typing import NamedTuple

from scenewright.files.editing.file_editor import FileEditor
from scenewright.files.model.graph import Scene
from scenewright.files.model.view import ProjectView
from scenewright.files.store.cache import digest

LARGE = 2000
"""The number of objects and components from which a graph is worth keeping."""


class KeptScene(NamedTuple):
    """A saved scene with its editor. Only one call at a time may have it."""

    editor: FileEditor
    scenes: dict[str, Scene]
    """The scene and every prefab that it is built from, by path."""
    digests: dict[str, bytes | None]

    def is_current(self, view: ProjectView) -> bool:
        """Whether reading the view's files would give the same graph."""
        for path, scene in self.scenes.items():
            sources = {each.source.guid: each.source_path for each in scene.instances.values()}
            if any(view.guids.path(guid) != source for guid, source in sources.items()):
                return False
            if (
                view.guid(path) != scene.guid
                or digest(view.read(path) or b"") != self.digests[path]
            ):
                return False
        return True


def built_from(scene: Scene) -> dict[str, Scene]:
    """A scene and the prefabs in it at any depth, by path."""
    found, pending = {scene.path: scene}, [scene]
    while pending:
        for instance in pending.pop().instances.values():
            if instance.prefab and instance.prefab.path not in found:
                found[instance.prefab.path] = instance.prefab
                pending.append(instance.prefab)
    return found


def is_wholly_read(scene: Scene) -> bool:
    """Whether the graph has no broken link, and no prefab that is there but could not be read."""
    return not scene.problems and all(
        each.unexpanded in (None, "model") or each.source_path is None
        for each in scene.instances.values()
    )
