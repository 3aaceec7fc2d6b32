"""`ui create` and the event commands on the files. Their steps are in `core`, for both backends."""

from typing import Any

from scenewright.files.commands import gameobjects
from scenewright.files.commands.shared_steps import FileSteps, declare
from scenewright.files.editing.component_rules import kinds_of
from scenewright.files.editing.listeners import SavedEvent
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model import callbacks
from scenewright.project.model.assets import identity
from scenewright.project.model.graph import RECT_TRANSFORM, Component, Scene
from scenewright.project.model.ui_setup import ui_setup
from scenewright.recipes import events, ui
from scenewright.recipes.events import EventField, Receiver
from scenewright.recipes.ui import Identity, Parent
from scenewright.recipes.ui_elements import UiSetup


class FileUi(FileSteps):
    """The `UiBackend` of the files."""

    _scene: Scene

    def setup(self) -> UiSetup:
        return ui_setup(self._transaction)

    def parent(self, given: Any) -> Parent:
        self._scene, node = gameobjects.home(self._transaction, given)
        if node is None:
            return Parent()
        kinds = {part.kind for holder in node.lineage() for part in holder.components}
        # A prefab of UI goes under a canvas wherever it is used.
        is_ui = bool(node.transform and node.transform.class_id == RECT_TRANSFORM)
        is_in_canvas = "Canvas" in kinds or (self._scene.is_prefab and is_ui)
        return Parent(node.handle, node.path, is_in_canvas, self._scene.is_prefab)

    def objects_with(self, kind: str) -> list[Identity]:
        """Those that are not below another."""
        things = self._scene.objects.values()
        if kind == "Canvas":  # No script derives from it, and every new element asks.
            parts = [part for part in things if part.kind == kind]
        else:
            parts = [part for part in things if kind in kinds_of(part)]
        nodes = dict.fromkeys(part.owner for part in parts if isinstance(part, Component))
        return [
            identity(node) for node in nodes if sum(map(nodes.__contains__, node.lineage())) == 1
        ]

    def is_taken(self, path: str) -> bool:
        return bool(self._scene.at(path))

    def set_index(self, handle: Any, index: int) -> None:
        gameobjects.set_sibling_index(self._transaction, handle, index)


class FileEvents:
    """The `EventBackend` of the files. Names are looked for first in the event's own file."""

    _scene: Scene

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction

    def event(self, target: Any, component: str | None, name: str) -> EventField:
        owner = self._transaction.targets.component(target, component)
        self._scene = owner.scene
        return SavedEvent(self._transaction, owner, name)

    def receivers(self, given: Any, kind: str | None) -> list[Receiver]:
        return callbacks.receivers(self._transaction.targets, given, kind, self._scene)

    def with_all_methods(self, receiver: Receiver) -> Receiver:
        return receiver


declare("ui create", ui.create, FileUi)
declare("event add_listener", events.add_listener, FileEvents)
declare("event remove_listener", events.remove_listener, FileEvents)
