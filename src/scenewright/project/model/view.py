"""A project's scenes, prefabs and scripts, as one call sees them."""

import gc
from collections.abc import Iterator
from typing import Any

from scenewright.core.errors import Refused
from scenewright.project.model.graph import PREFAB_INSTANCE, Instance, Scene, SceneFiles
from scenewright.project.model.prefabs import MAX_NESTING, build_scene
from scenewright.project.store.source import Source
from scenewright.project.store.workspace import Workspace
from scenewright.project.types.scripts import Scripts
from scenewright.unity.file_kinds import is_prefab

# These count bytes of text. Parsed values take some fifteen times as much.
_LEAST_HELD_BYTES = 256 << 10
_MOST_HELD_BYTES = 4 << 20
_HELD_FOR_MORE_BYTES = 32 << 20
_GARBAGE_BYTES = 16 << 20
_LEAST_CACHED_BYTES = 50_000
_BYTES_PER_OBJECT = 100


class PrefabCycle(Refused):
    """Prefabs that hold each other. The `chain` starts and ends with the same one."""

    def __init__(self, chain: list[str]) -> None:
        message = f"There is a prefab cycle: {' -> '.join(chain)}."
        fix = "Remove one of these instances, or restore the prefabs from version control."
        super().__init__(message, fix=fix, code="prefab_cycle")
        self.chain = chain


class ProjectView(SceneFiles):
    """The project's files, and the objects that they hold."""

    def __init__(self, workspace: Workspace, source: Source | None = None) -> None:
        super().__init__(workspace, source)
        self.scripts = Scripts(self)
        self.loaded_scenes: dict[str, Scene] = {}
        self._placed: dict[str | None, dict[str, set[int]]] = {}
        self._expanding: list[str] = []
        self._sizes: dict[str, int] = {}
        self._held_bytes = self._garbage_bytes = 0
        self._held_limit = _LEAST_HELD_BYTES
        self._dropped: set[str] = set()
        self.expects_more = False
        """More questions about the same files are to come, so `release` holds on to many."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A helper process opens the same source anew."""
        if type(self) is not ProjectView:
            raise TypeError("Edits that are only in memory cannot go to another process.")
        return ProjectView, (self.workspace, self.source)

    def scene(self, path: str) -> Scene:
        if path not in self.loaded_scenes:
            if path in self._expanding:
                raise PrefabCycle([*self._expanding[self._expanding.index(path) :], path])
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
            self._weigh(self.loaded_scenes[path])
        elif path in self._sizes:
            self._sizes[path] = self._sizes.pop(path)  # It is now the last to be dropped.
        return self.loaded_scenes[path]

    def note_instance(self, scene: Scene, instance: Instance) -> None:
        files = self._placed.setdefault(instance.source_path, {})
        files.setdefault(scene.path, set()).add(instance.document.id)

    def loaded_users(self, source: str | None) -> Iterator[str]:
        """The loaded files that have an instance of a prefab, or with None of one found since."""
        for path in self._placed.get(source, ()):
            if path in self.loaded_scenes and any(self.loaded_instances(source, path)):
                yield path

    def loaded_instances(self, source: str | None, path: str) -> Iterator[Instance]:
        """The instances for which a file is among the `loaded_users`."""
        for id in self._placed[source][path]:
            instance = self.loaded_scenes[path].instances.get(id)
            is_of_source = instance is not None and instance.source_path == source
            if instance and is_of_source and (source or self.guids.path(instance.source.guid)):
                yield instance

    def _weigh(self, scene: Scene) -> None:
        size = sum(len(document.text) for document in scene.file.documents.values())
        size += _BYTES_PER_OBJECT * len(scene.objects)
        self._held_bytes += size - self._sizes.get(scene.path, 0)
        self._sizes[scene.path] = size
        # Holding little keeps garbage young, so the limit grows only as prefabs are needed again.
        if scene.is_prefab and scene.path in self._dropped:
            self._held_limit = min(self._held_limit + 2 * size, _MOST_HELD_BYTES)

    def release(self, path: str) -> None:
        """Let go of a file that was only read, so that a pass never holds the whole project.

        The prefabs and assets that were used last by other files stay.
        """
        if self.expects_more and self._held_bytes <= _HELD_FOR_MORE_BYTES:
            return
        if not (is_prefab(path) and path in self.loaded_scenes):
            self._drop(path)
        while self._held_bytes > self._held_limit and self._sizes:
            self._drop(next(iter(self._sizes)))
        if self._garbage_bytes > _GARBAGE_BYTES:
            # A scene graph is full of cycles, which Python seldom looks for among old objects.
            self._garbage_bytes = 0
            gc.collect()

    def _drop(self, path: str) -> None:
        size = self._sizes.pop(path, 0)
        self._held_bytes -= size
        self._files.pop(path, None)
        scene = self.loaded_scenes.pop(path, None)
        if scene:
            self._dropped.add(path)
        self._room_in_cache -= max(size, _LEAST_CACHED_BYTES)
        if self._room_in_cache < 0:
            self.workspace.parsed.discard(self.location(path), path)
            if scene:
                self._garbage_bytes += size
                _forget_values(scene)


def _forget_values(scene: Scene) -> None:
    """Free most of a scene now, which is far quicker than collecting it with the rest later."""
    for document in scene.file.documents.values():
        if document.class_id != PREFAB_INSTANCE:  # Its overrides are known by their identity.
            document.forget_fields()
