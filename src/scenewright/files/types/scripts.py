"""Which class a script reference means, and what that class declares."""

from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from scenewright.files.store import builtin_assets
from scenewright.files.text.fields import FileRef
from scenewright.files.types.csharp import Declaration, outline

if TYPE_CHECKING:
    from scenewright.files.store.workspace import ProjectFiles

SCRIPT_ID = 11500000


class Scripts:
    def __init__(self, files: "ProjectFiles") -> None:
        self._files = files
        self._names: dict[FileRef, str | None] = {}
        self._outlines: dict[str, list[Declaration]] = {}

    def name(self, script: FileRef, identifier: str = "") -> str | None:
        """A script's class name, if it can be told. `identifier` is the object's `m_EditorClassIdentifier`."""
        if script not in self._names:
            self._names[script] = self._look_up(script)
        return self._names[script] or identifier.rpartition(":")[2].rpartition(".")[2] or None

    def _look_up(self, script: FileRef) -> str | None:
        if script.id != SCRIPT_ID:
            return builtin_assets.DLL_SCRIPTS.get(script.id)
        path = self._files.guids.path(script.guid)
        if path is None:
            return builtin_assets.PACKAGE_SCRIPTS.get(script.guid, (None,))[0]
        declared = self.main_class(path)
        return declared.name if declared else PurePosixPath(path).stem

    def _outline(self, path: str) -> list[Declaration]:
        if path not in self._outlines:
            self._outlines[path] = self._files.derive(path, outline) or []
        return self._outlines[path]

    def main_class(self, path: str) -> Declaration | None:
        """The class that Unity binds to a script file: the one named like it, else the first that has a base."""
        classes = [each for each in self._outline(path) if each.kind == "class"]
        named = (each for each in classes if each.name == PurePosixPath(path).stem)
        return next(named, None) or next((each for each in classes if each.base), None)

    @cached_property
    def paths(self) -> list[str]:
        """The project's own scripts, going by their `.meta` files."""
        return sorted(
            paths[0] for paths in self._files.guids.own.values() if paths[0].endswith(".cs")
        )

    @cached_property
    def by_class(self) -> dict[str, list[str]]:
        """The project's own scripts by the name of their class."""
        found: dict[str, list[str]] = {}
        for path in self.paths:
            declared = self.main_class(path)
            found.setdefault(declared.name if declared else PurePosixPath(path).stem, []).append(
                path
            )
        return found

    @cached_property
    def _types(self) -> dict[str, list[Declaration]]:
        types: dict[str, list[Declaration]] = {}
        for path in self.paths:
            for declared in self._outline(path):
                types.setdefault(declared.name, []).append(declared)
        return types

    def declared(self, name: str) -> list[Declaration]:
        """The parts of the project's one type of this name; none if it has no such type, or several."""
        parts = self._types.get(name.rpartition(".")[2], [])
        return parts if len({each.namespace for each in parts}) == 1 else []

    def ancestry(self, declared: Declaration) -> list[Declaration]:
        """A type's partial declarations, then those of each base class that the project's own scripts define."""
        chain = [
            each
            for each in self._types.get(declared.name, [declared])
            if each.namespace == declared.namespace
        ]
        for part in chain:
            if part.base:
                chain += [each for each in self.declared(part.base) if each not in chain]
        return chain or [declared]

    def of(self, script: FileRef) -> list[Declaration]:
        """The `ancestry` of a referenced script; empty if its source is not on disk."""
        path = self._files.guids.path(script.guid) if script.id == SCRIPT_ID else None
        declared = self.main_class(path) if path else None
        return self.ancestry(declared) if declared else []
