"""Gives a job the arguments that Unity recorded, once it is clear that they are not stale.

Times alone would lie, since a checkout touches every file. So the recorded arguments are compared
with those derived from the project now, and must agree in all that the project decides. Times
only excuse a difference that may be Unity's own doing.
"""

import os
import posixpath
from enum import IntEnum
from functools import cache
from pathlib import Path

from scenewright.compiler import symbols
from scenewright.compiler.arguments import INPUT_OPTIONS, Arguments, read_arguments, symbols_in
from scenewright.compiler.configuration import Configuration
from scenewright.compiler.job import CompileJob
from scenewright.compiler.last_build import LastBuild
from scenewright.compiler.sources import Assembly, Sources
from scenewright.compiler.toolchain import Toolchain
from scenewright.project.store.settings import Version
from scenewright.project.store.tree import MANIFEST
from scenewright.project.types.csharp_text import asked_symbols, decode_script
from scenewright.unity_yaml import fields as f

_API_ENDING = ".ref.dll"
_PACKAGE_FILES = (MANIFEST, "Packages/packages-lock.json")
_PLAYER_SETTINGS = "ProjectSettings/ProjectSettings.asset"
_UNITYS_OPTIONS = ("langversion", "deterministic", "nowarn", "warn", "runtimemetadataversion")


class Stale(Exception):
    """Why an assembly's response file cannot be used, as a clause."""


class SettingsChange(IntEnum):
    """What may have happened, since the build, to the files that decide an assembly's arguments."""

    NONE = 0
    FOLDER = 1
    """A folder has gained or lost a file, which may have been a `csc.rsp`."""
    FILE = 2


class Replayer:
    """Checks one build's response files against the project as it is now."""

    def __init__(
        self,
        build: LastBuild,
        sources: Sources,
        configuration: Configuration,
        tools: Toolchain,
        version: Version,
    ) -> None:
        self._build = build
        self._sources = sources
        self._configuration = configuration
        self._tools = tools
        self._root = sources.files.workspace.root
        self._version_symbol = "UNITY_" + "_".join(map(str, version))
        self._here = cache(self._path_here)
        self._is_installs = cache(tools.holds)

    def with_met_constraints(self) -> set[str]:
        """The assemblies that the project's symbols leave out, but that Unity compiled."""
        names = set()
        for name, assembly in self._sources.assemblies.items():
            constraints = assembly.definition.define_constraints
            if self._configuration.includes(assembly) or not self._is_built(name):
                continue
            recorded = self._recorded(name)
            defined = set(recorded.symbols) - self._removed_symbols(assembly, recorded)
            defined.update(self._configuration.chosen_arguments(assembly).symbols)
            if symbols.are_met(constraints, defined) and self._change(name) is SettingsChange.NONE:
                names.add(name)
        return names

    def _removed_symbols(self, assembly: Assembly, recorded: Arguments) -> set[str]:
        """The recorded symbols that someone must have typed, and that the project has no more."""
        configuration = self._configuration
        explained = [*configuration.symbols_of(assembly), *configuration.unknown_symbols(assembly)]
        explained += symbols.FROM_SETTINGS
        if "UNITY_SERVER" in recorded.symbols:  # We derive no arguments for a dedicated server.
            by_target = f.mapping(configuration.player_settings.get("scriptingDefineSymbols"))
            explained += symbols_in(f.text(by_target.get("Server")))
        return symbols.projects_symbols(recorded.symbols).difference(explained)

    def _require_no_removed_symbol(self, job: CompileJob, recorded: Arguments) -> None:
        """Whatever the times say. A symbol that no script asks for may be a newer Unity's own."""
        removed = self._removed_symbols(self._sources.assemblies[job.name], recorded)
        if not removed:
            return
        for path in job.sources:
            code = decode_script(self._sources.files.read(path) or b"").code
            if asked := removed.intersection(asked_symbols(code)):
                raise Stale(f"{min(asked)} is no longer defined")

    def _is_built(self, name: str) -> bool:
        return os.access(self._build.response_file(name), os.R_OK)

    def _recorded(self, name: str) -> Arguments:
        file = self._build.response_file(name)
        return read_arguments(file.read_text(encoding="utf-8-sig", errors="replace"))

    def replay(self, job: CompileJob) -> None:
        """Swap in the recorded arguments, or raise `Stale`."""
        file = self._build.response_file(job.name)
        if not self._is_built(job.name):
            raise Stale("Unity has not compiled it")
        recorded = self._recorded(job.name)
        self._require_same_unity(recorded)
        needs = self._take_out_assemblies(recorded)
        self._bring_here(recorded)
        change = self._change(job.name)
        self._require_same_needs(job, needs, change)
        self._require_same_libraries(job, recorded, change)
        _require_same_choices(job, recorded, change)
        self._require_no_removed_symbol(job, recorded)
        job.arguments = recorded
        naming_packages = filter(None, [*_PACKAGE_FILES, self._sources.assemblies[job.name].path])
        if not any(self._is_changed(path, job.name) for path in naming_packages):
            job.absent_packages = []  # Unity gave it nothing of theirs.
        api = self._build.folder / f"{job.name}{_API_ENDING}"
        if not job.is_own and api.is_file() and job.name not in self._build.failed:
            job.prebuilt = api.as_posix() if self._has_same_scripts(job, file) else None

    def _require_same_unity(self, recorded: Arguments) -> None:
        for symbol in recorded.symbols:
            is_exact_version = symbol.count("_") == 3 and symbol[6:].replace("_", "").isdecimal()
            if is_exact_version and symbol != self._version_symbol:
                raise Stale("another version of Unity compiled it")

    def _take_out_assemblies(self, recorded: Arguments) -> set[str]:
        """The names of the project's assemblies among the references, which then lack them."""
        needs = set()
        libraries = []
        for path in recorded.libraries:
            folder, name = posixpath.split(path)
            if folder.endswith(f"/{self._build.folder.name}"):
                needs.add(name.removesuffix(_API_ENDING).removesuffix(".dll"))
            else:
                libraries.append(path)
        recorded.libraries = libraries
        return needs

    def _bring_here(self, recorded: Arguments) -> None:
        recorded.libraries = [self._here(path) for path in recorded.libraries]
        recorded.analyzers = [self._here(path) for path in recorded.analyzers]
        options = []
        for name, value in recorded.options:
            if name not in INPUT_OPTIONS:
                options.append((name, value))
            elif not value.endswith((".UnityAdditionalFile.txt", "ImmutablePackage.ruleset")):
                options.append((name, self._here(value.replace("\\", "/"))))
        recorded.options = options

    def _path_here(self, recorded: str) -> str:
        """Where a recorded file lies on this machine, in this install or this checkout."""
        checkout = self._build.checkout if recorded.startswith("Library/") else self._root
        path = self._tools.counterpart(recorded) or (checkout / recorded).as_posix()
        if not os.path.isfile(path):
            raise Stale(f"{posixpath.basename(recorded)} is gone")
        return path

    def _change(self, name: str) -> SettingsChange:
        assembly = self._sources.assemblies[name]
        files = [_PLAYER_SETTINGS, *_PACKAGE_FILES]
        files += filter(None, [assembly.path, self._configuration.response_file(assembly)])
        files += filter(None, [self._configuration.profile.path])
        if any(self._is_changed(path, name) for path in files):
            return SettingsChange.FILE
        for folder in {"Assets", posixpath.dirname(assembly.path or "Assets/")}:
            options = f"{folder}/csc.rsp"
            if options not in files and self._is_changed(options, name):
                return SettingsChange.FOLDER
        return SettingsChange.NONE

    def _is_changed(self, path: str, name: str) -> bool:
        """Whether a file may have changed, or gone, since Unity built this assembly."""
        files = self._sources.files
        location = files.location(path)
        original = self._build.checkout / location
        # A worktree's times say nothing about the build of its main checkout.
        if self._build.checkout != self._root or location in files.source.unsaved:
            saved = original.read_bytes() if original.is_file() else None
            if files.read(path) != saved:
                return True
        if path.endswith("/csc.rsp") and not original.exists():
            original = original.parent
        return original.exists() and original.stat().st_mtime > self._build.built_at(name)

    def _require_same_needs(
        self, job: CompileJob, recorded: set[str], change: SettingsChange
    ) -> None:
        """An assembly that it did not refer to is added, if no definition has changed."""
        if gone := recorded.difference(job.needs):
            raise Stale(f"it no longer refers to {min(gone)}")
        for name in sorted(set(job.needs) - recorded):
            if not self._is_built(name) or SettingsChange.FILE in (change, self._change(name)):
                raise Stale(f"it now refers to {name}")

    def _require_same_libraries(
        self, job: CompileJob, recorded: Arguments, change: SettingsChange
    ) -> None:
        now = job.arguments.libraries + job.arguments.analyzers
        then = recorded.libraries + recorded.analyzers
        if added := self._outside_install(now) - self._outside_install(then):
            raise Stale(f"{posixpath.basename(min(added))} is new to it")
        for path in self._outside_install(then) - self._outside_install(now):
            meta = Path(f"{path}.meta")
            if meta.is_relative_to(self._root):
                meta = meta.relative_to(self._root)
            if change or self._is_changed(meta.as_posix(), job.name):
                raise Stale(f"it no longer refers to {posixpath.basename(path)}")
        has_same_modules = self._switchable_modules(now) == self._switchable_modules(then)
        if change is SettingsChange.FILE and not has_same_modules:
            raise Stale("the engine's modules have changed")

    def _outside_install(self, paths: list[str]) -> set[str]:
        return {os.path.normpath(path) for path in paths if not self._is_installs(path)}

    def _switchable_modules(self, paths: list[str]) -> set[str | bool | None]:
        """The packages of the engine's modules, and whether there is an engine at all."""
        has_engine = any("/UnityEngine" in path for path in filter(self._is_installs, paths))
        return {has_engine, *map(self._tools.package_of_module, paths)}

    def _has_same_scripts(self, job: CompileJob, response_file: Path) -> bool:
        """Whether Unity built a package's assembly from the version that the project has now."""
        checkout = self._build.checkout
        first = self._root / self._sources.files.location(job.sources[0])
        if not first.is_relative_to(checkout):
            return False
        return os.fsencode(first.relative_to(checkout).as_posix()) in response_file.read_bytes()


def _require_same_choices(job: CompileJob, recorded: Arguments, change: SettingsChange) -> None:
    """Compare the symbols and the options that the project decides."""
    now = set(job.arguments.symbols)
    then = set(recorded.symbols)
    required = set(job.chosen.symbols)
    if then.intersection([symbols.OLD_INPUT, symbols.NEW_INPUT]):
        required |= now.intersection([symbols.OLD_INPUT, symbols.NEW_INPUT])
    if added := required - then:
        raise Stale(f"{min(added)} is now defined")
    gone = symbols.projects_symbols(recorded.symbols) - now
    if change is SettingsChange.FOLDER:
        gone.difference_update(symbols.FROM_SETTINGS)
    if change and gone:
        raise Stale(f"{min(gone)} is no longer defined")
    options_now = _comparable(job.chosen)
    options_then = _comparable(recorded)
    if added_options := options_now - options_then:
        raise Stale(f"it now has the option {min(added_options)[0]}")
    for name, value in options_then - options_now - _comparable(job.arguments):
        if name == "unsafe" or (change and not _is_unitys(name, value)):
            raise Stale(f"it no longer has the option {name}")


def _comparable(arguments: Arguments) -> set[tuple[str, str]]:
    """The options in one spelling, without those that name files."""
    options: set[tuple[str, str]] = set()
    for name, value in arguments.options:
        if name not in INPUT_OPTIONS:
            options.update((name.rstrip("+"), part) for part in value.lower().split(","))
    return options


def _is_unitys(name: str, value: str) -> bool:
    """Whether Unity may have set this option itself. Only a project lifts the C# version."""
    if name == "langversion":
        return value.startswith("9")
    return name in _UNITYS_OPTIONS
