"""A project's scenes, prefabs and scripts, as one call sees them."""

from scenewright.core.errors import Refused
from scenewright.files.model.graph import Scene
from scenewright.files.model.prefabs import build_scene
from scenewright.files.store.source import Source
from scenewright.files.store.workspace import ProjectFiles, Workspace
from scenewright.files.types.scripts import Scripts

MAX_NESTING = 64
_KEPT_OBJECTS = 5000


class ProjectView(ProjectFiles):
    """The project's files, and the objects that they hold."""

    def __init__(self, workspace: Workspace, source: Source | None = None) -> None:
        super().__init__(workspace, source)
        self.scripts = Scripts(self)
        self.loaded_scenes: dict[str, Scene] = {}
        self._expanding: list[str] = []
        self._released: dict[str, int] = {}
        self._released_objects = 0

    def scene(self, path: str) -> Scene:
        """The objects of a scene, a prefab or another text asset, with instances expanded."""
        if path not in self.loaded_scenes:
            if path in self._expanding:
                chain = " -> ".join([*self._expanding[self._expanding.index(path) :], path])
                fix = "Remove one of these instances, or restore the prefabs from version control."
                raise Refused(f"There is a prefab cycle: {chain}.", fix=fix, code="prefab_cycle")
            if len(self._expanding) > MAX_NESTING:
                raise Refused(
                    f"{path} is nested over {MAX_NESTING} prefabs deep.",
                    fix="Open the Editor.",
                    code="too_deep",
                )
            self._expanding.append(path)
            try:
                self.loaded_scenes[path] = build_scene(self, self.file(path))
            finally:
                self._expanding.pop()
        return self.loaded_scenes[path]

    def release(self, path: str) -> None:
        """Let go of a file that was only read, so that a pass never holds the whole project.

        The prefabs that were used last stay, since other files are built from them.
        """
        if not path.lower().endswith(".prefab"):
            self._drop(path)
        elif path in self.loaded_scenes and path not in self._released:
            self._released[path] = len(self.loaded_scenes[path].objects)
            self._released_objects += self._released[path]
        while self._released_objects > _KEPT_OBJECTS:
            oldest = next(iter(self._released))
            self._released_objects -= self._released.pop(oldest)
            self._drop(oldest)

    def _drop(self, path: str) -> None:
        self._files.pop(path, None)
        self.loaded_scenes.pop(path, None)
