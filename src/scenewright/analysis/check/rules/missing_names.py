"""Checks the uses that no GUID reference stands for: names, paths and Addressables references.

Code may name what a package brings or what it makes as it runs, so a name that leads nowhere is
a fault only if git shows that it once led somewhere.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from scenewright.analysis.check.findings import Finding, Findings
from scenewright.analysis.check.rule import FaultKind, Report, Rule
from scenewright.core.errors import Refused
from scenewright.project.model.view import ProjectView
from scenewright.project.store import settings
from scenewright.project.store.source import Overlay
from scenewright.project.store.tree import folded
from scenewright.project.usage import labels
from scenewright.project.usage.mentions import BUILD_SETTINGS
from scenewright.project.usage.names import (
    NAMES,
    Name,
    Named,
    can_be_named,
    names_of_asset,
    names_of_class,
    names_of_shader,
    text_of,
)
from scenewright.project.usage.place import Place
from scenewright.project.usage.scope import files_holding, is_under
from scenewright.unity.file_kinds import IMAGES, FileKind, is_meta, is_scene, is_script, kind_of

_TAG_MANAGER = "ProjectSettings/TagManager.asset"
_PLAYER_SETTINGS = "ProjectSettings/ProjectSettings.asset"
_FIX = "Give it the present name, or bring back what it names."


class MissingNames(Rule):
    kinds = (FaultKind("missing_name", rank=33),)
    facts = (NAMES, labels.LABELS)

    def check_project(self, reports: Mapping[str, Report], findings: Findings) -> None:
        for key, places in self.project.usage.names.items():
            if problem := self._problem(key):
                for place, name in places:
                    findings.add(_finding(place, f"the {name.kind} {name.text!r} {problem}"))
        findings.faults += self._lost_paths()
        findings.faults += self._lost_textures()
        findings.faults += self._undefined_tags()
        findings.faults += self._lost_addressables()

    def _problem(self, name: Name) -> str | None:
        if name.kind in (Named.TAG, Named.LAYER, Named.SORTING_LAYER):
            is_absent = self._tags_and_layers is not None and name not in self._tags_and_layers
            is_lost = is_absent and name in self._former_tags_and_layers
            return f"is no longer in {_TAG_MANAGER}" if is_lost else None
        if name.kind is Named.PARAMETER:
            return None  # Which controller the code means is not known.
        if name.kind is Named.METHOD:
            return "is no longer declared" if self._is_method_lost(name.text) else None
        if name.kind in (Named.CLASS, Named.ELEMENT):
            return "is no longer declared" if self._is_class_lost(name) else None
        if name.kind is Named.SCENE and self._has_left_build(name):
            return "is no longer in the build"
        if name.kind is Named.SHADER and self._is_shader_lost(name):
            return "is no longer declared"
        if name in self._asset_names or name.text in self._assets:
            return None
        formers = self._former_paths_by_name.get(name, [name.text])
        gone = next(filter(None, map(self._gone, formers)), None)
        return f"meant {gone}, which is no longer there" if gone else None

    def _is_method_lost(self, method: str) -> bool:
        """Any script may receive a message, so a method is lost only if none of them has it."""
        scripts = self.view.scripts
        if method not in self._dropped_methods or scripts.unread_naming([method]):
            return False
        return method not in _methods_in(self.view, files_holding(self.view, scripts.paths, method))

    @cached_property
    def _dropped_methods(self) -> set[str]:
        """The methods that the changed scripts had at the commit, and have no more."""
        past = self.project.past
        changed = list(filter(is_script, self.project.changed))
        return _methods_in(past, changed) - _methods_in(self.view, changed) if past else set()

    @cached_property
    def _assets(self) -> dict[str, str]:
        """The project's files by their `folded` paths. One whose `.meta` is left counts."""
        assets = (path.removesuffix(".meta") for path in self.view.paths(""))
        return {folded(path): path for path in assets}

    @cached_property
    def _asset_names(self) -> set[Name]:
        names = set()
        for path in filter(can_be_named, self._assets.values()):
            names |= names_of_asset(path)
        return names | _shader_names(self.view)

    @cached_property
    def _former_paths(self) -> dict[str, tuple[str, str]]:
        """Each `folded` path that only git has, with its spelling and any GUID that it had."""
        guids = {}
        for former in self.project.revision.changed.values() if self.project.revision else ():
            if former.blob and not is_meta(former.location):
                guids[former.location] = ""
        for guid, deleted in self.project.presence.history.deletions.items():
            guids[deleted.location] = guid
        paths = {}
        for location, guid in guids.items():
            path = self.view.path_of(location)
            if path and folded(path) not in self._assets:
                paths[folded(path)] = path, guid
        return paths

    @cached_property
    def _former_paths_by_name(self) -> dict[Name, list[str]]:
        paths: dict[Name, list[str]] = {}
        for path in filter(can_be_named, self._former_paths):
            for name in names_of_asset(path):
                paths.setdefault(name, []).append(path)
        return paths

    def _gone(self, folded_path: str) -> str | None:
        """A former path, unless a package has taken its asset or it only cannot be seen here."""
        if folded_path not in self._former_paths:
            return None
        view = self.view
        presence = self.project.presence
        path, guid = self._former_paths[folded_path]
        if guid and not (view.guids.claimants(guid) or presence.deleted_path(guid)):
            return None
        is_hidden = any(is_under(path, folder) for folder in view.unlisted)
        is_in_package = guid and view.guids.path(guid) and not view.guids.claimants(guid)
        if is_hidden or is_in_package or presence.history.ignored([view.location(path)]):
            return None
        return path

    def _has_left_build(self, name: Name) -> bool:
        with suppress(Refused):
            is_left_out = name in self._asset_names and not _is_built(self.view, name)
            if is_left_out and name not in self._bundled_names:
                return any(_is_built(view, name) for view in self._former_views(BUILD_SETTINGS))
        return False

    @cached_property
    def _bundled_names(self) -> set[Name]:
        """Those of the scenes that an asset bundle, Addressables or a build profile brings."""
        names = set()
        for path, mentions in self.project.usage.mentions.items():
            if mentions.is_entry_point:
                listed = filter(None, map(self.view.guids.path, mentions.guids.split()))
                for asset in (self.view.guids.asset_of(path), *listed):
                    names |= names_of_asset(asset)
        return names

    def _former_views(self, file: str) -> Iterator[ProjectView]:
        """The project as the last commit has it, and with each earlier version of one file."""
        if self.project.past:
            yield self.project.past
        for data in self.project.presence.history.versions(file):
            yield ProjectView(self.view.workspace, Overlay(self.view.source, {file: data}))

    def _is_shader_lost(self, name: Name) -> bool:
        if name in self._asset_names:
            return False
        ending = f"/{name.text.rpartition('/')[2]}.shader"
        return name in self._former_shader_names or self._has_lost_file(ending)

    @cached_property
    def _former_shader_names(self) -> set[Name]:
        return _shader_names(self.project.past) if self.project.past else set()

    def _has_lost_file(self, ending: str) -> bool:
        return any(self._gone(path) for path in self._former_paths if path.endswith(ending))

    @cached_property
    def _tags_and_layers(self) -> set[Name] | None:
        return _tags_and_layers(self.view)

    @cached_property
    def _former_tags_and_layers(self) -> set[Name]:
        views = self._former_views(_TAG_MANAGER)
        return set().union(*(_tags_and_layers(view) or () for view in views))

    def _is_class_lost(self, name: Name) -> bool:
        scripts = self.view.scripts
        short_name = name.text.rpartition(".")[2]
        if _declares(self.view, name) or scripts.unread_script(short_name):
            return False
        if self.project.past and _declares(self.project.past, name):
            return True
        if name.kind is not Named.CLASS or scripts.find(short_name):
            return False
        return self._has_lost_file(folded(f"/{short_name}.cs"))

    def _lost_textures(self) -> Iterator[Finding]:
        """A model also names files that only its author had, so these must have been here."""
        textures = [path for path in self._former_paths if path.endswith(IMAGES)]
        for model, texture in self.project.usage.models.missing(textures) if textures else ():
            if gone := self._gone(texture):
                yield _finding(Place(model, 1), f"its texture {gone} is no longer there")

    def _lost_paths(self) -> Iterator[Finding]:
        """Scripts name files that they will make, and tools keep old paths in their assets."""
        usage = self.project.usage
        for file, mentions in usage.mentions.items():
            absent = [path for path in mentions.paths if path not in self._assets]
            if mentions.kinds and file != _PLAYER_SETTINGS:
                absent = list(filter(is_scene, absent))
            if absent and not is_script(file):
                lost = {path: gone for path in absent if (gone := self._gone(path))}
                yield from self._places_of(file, lost) if lost else ()

    def _places_of(self, file: str, lost: Mapping[str, str]) -> Iterator[Finding]:
        lines = text_of(file, self.view.read(file) or b"").split("\n")
        for place, path in self.project.usage.paths_in(file):
            has_guid = kind_of(file) is FileKind.UI_TOOLKIT and "guid=" in lines[place.line - 1]
            if folded(path) in lost and not has_guid:
                yield _finding(place, f"{lost[folded(path)]} is no longer there")

    def _undefined_tags(self) -> Iterator[Finding]:
        if self._tags_and_layers is None:
            return
        usage = self.project.usage
        tags = set(settings.tags(self.view))
        held = labels.values_in(usage.facts(labels.LABELS).values(), labels.TAG)
        undefined = held - {tag.casefold() for tag in tags}
        for use in usage.objects_with(labels.TAG, undefined).found if undefined else ():
            if use.subject not in tags:
                finding = _finding(use.place, f"the tag {use.subject!r} is not in {_TAG_MANAGER}")
                finding.fix = "Add it with `settings.tags_layers set`, or give the object another."
                yield finding

    def _lost_addressables(self) -> Iterator[Finding]:
        usage = self.project.usage
        deleted = {}
        for mentions in usage.mentions.values():
            for guid in mentions.asset_references:
                if not self.view.guids.path(guid) and (
                    path := self.project.presence.deleted_path(guid)
                ):
                    deleted[guid] = path
        for use in usage.users_of_guids(deleted).found:
            guid = use.target.guid
            if (use.place.field or "").endswith("m_AssetGUID"):
                identity = f"{use.place.id} {guid}"
                yield Finding(
                    "broken_reference", use.place, f"{deleted[guid]} was deleted", identity, guid
                )


def _finding(place: Place, message: str) -> Finding:
    return Finding("missing_name", place, message, f"{place.id} {message}", message, _FIX)


def _tags_and_layers(view: ProjectView) -> set[Name] | None:
    """None if they are not known."""
    with suppress(Refused):
        if view.settings("TagManager"):
            tags = {Name(Named.TAG, tag) for tag in settings.tags(view)}
            layers = {Name(Named.LAYER, layer) for layer in settings.layers(view)}
            sorting = {Name(Named.SORTING_LAYER, name) for name, _ in settings.sorting_layers(view)}
            return tags | layers | sorting
    return None


def _methods_in(view: ProjectView, scripts: Iterable[str]) -> set[str]:
    names = set()
    for path in set(scripts).intersection(view.scripts.paths):
        for declared in view.scripts.outline(path).types:
            names |= {method.name for method in declared.methods}
    return names


def _is_built(view: ProjectView, name: Name) -> bool:
    scenes = settings.build_scenes(view)
    return any(scene.enabled and name in names_of_asset(scene.path) for scene in scenes)


def _shader_names(view: ProjectView) -> set[Name]:
    return set().union(*(names_of_shader(view, path) for path in view.paths(".shader")))


def _declares(view: ProjectView, name: Name) -> bool:
    return any(
        name in names_of_class(found.parts[0].declared) for found in view.scripts.find(name.text)
    )
