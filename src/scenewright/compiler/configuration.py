"""Which assemblies take part in a compile, and the symbols and options that each gets."""

import posixpath
import sys
from pathlib import Path
from typing import Any

from scenewright.compiler import symbols
from scenewright.compiler.arguments import Arguments, read_arguments, symbols_in
from scenewright.compiler.build_profile import active_profile
from scenewright.compiler.sources import TESTS_SYMBOL, Assembly, Sources
from scenewright.compiler.versions import is_in_range
from scenewright.project.store.settings import Version
from scenewright.project.store.tree import MANIFEST
from scenewright.unity import platforms
from scenewright.unity.platforms import Platform
from scenewright.unity_yaml import fields as f

_NET_FRAMEWORK = "3"
_EDITOR_NET_STANDARD = "3"
_IL2CPP = "1"
_INPUT_SYMBOLS = {"1": [symbols.NEW_INPUT], "2": [symbols.OLD_INPUT, symbols.NEW_INPUT]}
_HOST_PLATFORMS = {"win32": platforms.WINDOWS, "darwin": platforms.MACOS}


def host_platform() -> Platform:
    """The target that Unity chooses when it first opens a project on this machine."""
    return _HOST_PLATFORMS.get(sys.platform, platforms.LINUX)


class Configuration:
    """A project's settings for one target, in the Editor or in a player."""

    def __init__(
        self,
        sources: Sources,
        version: Version,
        platform: Platform,
        checkout: Path,
        *,
        for_editor: bool,
    ) -> None:
        self.platform = platform
        self.for_editor = for_editor
        self.profile = active_profile(sources.files, checkout, platform, for_editor=for_editor)
        own_settings = self.profile.player_settings
        self.player_settings = own_settings or sources.files.settings("ProjectSettings")
        self.general_symbols = symbols_in(f.text(self._for_target("scriptingDefineSymbols")))
        """The symbols that the project gives every assembly."""
        self.general_symbols += self.profile.symbols
        self.proven: set[str] = set()
        """The assemblies whose constraints Unity found met, by symbols that only it knows."""
        self._sources = sources
        self._version = version
        self._engine_symbols = symbols.engine_symbols(version, platform, for_editor=for_editor)

    def _for_target(self, setting: str) -> Any:
        values = f.mapping(self.player_settings.get(setting))
        name, number = self.platform.group_keys
        return values.get(name, values.get(number))

    def uses_framework(self, assembly: Assembly) -> bool:
        """Whether it is compiled against .NET Framework, and not .NET Standard."""
        settings = self.player_settings
        if assembly.definition.is_editor_only:
            return settings.get("editorAssembliesCompatibilityLevel") != _EDITOR_NET_STANDARD
        level = self._for_target("apiCompatibilityLevelPerPlatform")
        return bool((level or settings.get("apiCompatibilityLevel")) == _NET_FRAMEWORK)

    def response_file(self, assembly: Assembly) -> str | None:
        """One beside the definition replaces the project's."""
        folders = [posixpath.dirname(assembly.path or "Assets/"), "Assets"]
        for folder in folders:
            if self._sources.files.is_folder(f"{folder}/csc.rsp") is False:
                return f"{folder}/csc.rsp"
        return None

    def chosen_arguments(self, assembly: Assembly) -> Arguments:
        """The symbols and options that someone typed into the project."""
        arguments = Arguments(symbols=self.general_symbols + self._version_defines(assembly))
        typed = map(f.text, f.items(self._for_target("additionalCompilerArguments")))
        arguments.add(read_arguments("\n".join(typed)))
        if path := self.response_file(assembly):
            text = (self._sources.files.read(path) or b"").decode("utf-8-sig", "replace")
            arguments.add(read_arguments(text))
        is_unsafe = assembly.definition.allow_unsafe_code
        if is_unsafe or (not assembly.path and self.player_settings.get("allowUnsafeCode") == "1"):
            arguments.options.append(("unsafe+", ""))
        return arguments

    def _version_defines(self, assembly: Assembly) -> list[str]:
        versions = {name: package.version for name, package in self._sources.packages.items()}
        versions["Unity"] = ".".join(map(str, self._version))
        defined = []
        for entry in assembly.definition.version_defines:
            if entry.name in versions and is_in_range(versions[entry.name], entry.expression):
                defined += symbols_in(entry.define)
        return defined

    def unitys_symbols(self, assembly: Assembly) -> list[str]:
        """The symbols that Unity adds, some of them from the settings."""
        found = list(self._engine_symbols)
        found += symbols.FRAMEWORK if self.uses_framework(assembly) else symbols.STANDARD
        input_handler = f.text(self.player_settings.get("activeInputHandler"))
        found += _INPUT_SYMBOLS.get(input_handler, [symbols.OLD_INPUT])
        found.append(symbols.IL2CPP if self._uses_il2cpp() else symbols.MONO)
        if assembly.definition.is_editor_only:
            found.append(symbols.EDITOR_ONLY)
        return found

    def _uses_il2cpp(self) -> bool:
        if self.for_editor:
            return False
        has_no_choice = self.platform in (platforms.IOS, platforms.WEB)
        return has_no_choice or self._for_target("scriptingBackend") == _IL2CPP

    def symbols_of(self, assembly: Assembly) -> list[str]:
        return self.unitys_symbols(assembly) + self.chosen_arguments(assembly).symbols

    def includes(self, assembly: Assembly) -> bool:
        """Whether Unity compiles this assembly here."""
        definition = assembly.definition
        wanted = "editor" if self.for_editor else self.platform.in_asmdef.lower()
        included = [name.lower() for name in definition.include_platforms]
        excluded = [name.lower() for name in definition.exclude_platforms]
        if not assembly.scripts or wanted in excluded or (included and wanted not in included):
            return False
        constraints = definition.define_constraints
        if "UNITY_TESTS_FRAMEWORK" in constraints and not self.for_editor:
            return False
        if TESTS_SYMBOL in constraints and not self._is_testable(assembly):
            return False
        if not constraints or definition.name in self.proven:
            return True
        return symbols.are_met(constraints, self.symbols_of(assembly))

    def unknown_symbols(self, assembly: Assembly) -> dict[str, str]:
        """Its version defines that depend on a package of unknown version, with that package."""
        unknown = {}
        for entry in assembly.definition.version_defines:
            package = self._sources.packages.get(entry.name)
            if package and not package.version and entry.expression.strip():
                unknown[entry.define] = entry.name
        return unknown

    def _is_testable(self, assembly: Assembly) -> bool:
        """A package's tests are compiled only if it is embedded, or the manifest asks for them."""
        package = self._sources.package_of(assembly.path)
        if package is None or self._sources.files.packages[package].startswith("Packages/"):
            return True
        return package in f.items(self._sources.files.json(MANIFEST).get("testables"))
