"""What commands in an Editor are told of the project's saved files."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from scenewright.project.model.saved_facts import SavedFacts
from scenewright.recipes.rehearsed import Rehearsal
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import UnityFile, Unreadable
from scenewright.unity_yaml.instances import overrides_in


class EditorFacts(SavedFacts):
    """`ProjectFacts`, with the answers that take the index or the file backend's commands."""

    def scene_paths(self) -> list[str]:
        return self._view.paths(".unity")

    def added_object_names(self, path: str, before: bytes, after: bytes) -> list[str]:
        with suppress(Unreadable):
            return sorted(_object_names(path, after) - _object_names(path, before))
        return []

    def require_unnamed_parameter(self, name: str) -> None:
        from scenewright.project.usage.in_use import name_breakage
        from scenewright.project.usage.names import Named
        from scenewright.project.usage.usage import Usage

        name_breakage(Usage(self._view), Named.PARAMETER, name).require_none()

    def rehearse(self, name: str, args: Mapping[str, Any]) -> Rehearsal:
        from scenewright.files.rehearsal import rehearse

        return rehearse(self._view.workspace, name, args)


def _object_names(scene: str, data: bytes) -> set[str]:
    """The names of the objects that an Editor would list, as far as the scene's own file says."""
    names = set()
    for document in UnityFile.parse(scene, data).documents.values():
        if document.kind == "GameObject" and not f.integer(document.peek("m_ObjectHideFlags")):
            names.add(f.text(document.peek("m_Name")))
        for _, override in overrides_in(document):
            if override.path == "m_Name":
                names.add(override.text)
    return names - {""}
