"""`ui create` in an Editor."""

from __future__ import annotations

from typing import Any

from scenewright.core.errors import Refused
from scenewright.pipeline.extras.many_steps import EditorAccess, many_steps
from scenewright.pipeline.extras.placing import set_sibling_index
from scenewright.recipes import ui
from scenewright.recipes.ui import Identity, Parent
from scenewright.recipes.ui_elements import UiSetup
from scenewright.unity.unity_classes import unity_classes


class EditorUi:
    """The `UiBackend` of an Editor. It looks in all open scenes."""

    def __init__(self, access: EditorAccess) -> None:
        self._ask, self._facts = access.ask, access.facts

    def ask(self, name: str, params: dict[str, Any]) -> Any:
        return self._ask(name, params)

    def setup(self) -> UiSetup:
        return self._facts.ui_setup()

    def parent(self, given: Any) -> Parent:
        canvases = self.objects_with("Canvas")
        if given is None:
            return Parent()
        asked = {"target": given, "type": "Transform"}
        transform = self._ask("component get_properties", asked)["component"]
        if transform["assetPath"]:
            raise Refused(
                f"{transform['assetPath']} is an asset; an Editor makes objects only in scenes.",
                fix="Make the element on an instance, then use `prefab apply_overrides`.",
                code="unsupported",
            )
        path = transform["hierarchyPath"]
        insides = tuple(canvas["hierarchyPath"] + "/" for canvas in canvases)
        return Parent(given, path, f"{path}/".startswith(insides))

    def objects_with(self, kind: str) -> list[Identity]:
        return self._find({"type": unity_classes()[kind].full_name})

    def is_taken(self, path: str) -> bool:
        return bool(self._find({"hierarchy-path": path}))

    def set_index(self, handle: Any, index: int) -> None:
        set_sibling_index(self._ask, handle, index)

    def _find(self, filters: dict[str, Any]) -> list[Identity]:
        return list(self._ask("gameobject find", filters | {"include-inactive": True}))


COMMANDS = (many_steps("ui create", ui.create, EditorUi),)
