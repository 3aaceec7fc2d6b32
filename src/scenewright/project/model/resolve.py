"""Finds the scene, object or asset that a caller names. It never guesses between several."""

import difflib
import re
from itertools import islice
from typing import Any

from scenewright.core.catalog import did_you_mean
from scenewright.core.confine import is_settings_path
from scenewright.core.errors import Failed, Refused
from scenewright.core.locator import Locator, ambiguous
from scenewright.core.objects import SCENE_SETTINGS, live_id, object_reference
from scenewright.core.text import some
from scenewright.core.unread import Reason, Unread
from scenewright.project.model.assets import (
    NATIVE,
    Asset,
    asset_at,
    asset_by_ref,
    main_object,
    main_of,
    sub_assets,
)
from scenewright.project.model.classes import is_a
from scenewright.project.model.graph import GameObject, Object, Scene, file_tag, node_of
from scenewright.project.model.view import ProjectView
from scenewright.project.store import settings
from scenewright.project.store.asset_paths import asset_path, require_sound_meta
from scenewright.project.store.tree import SETTINGS
from scenewright.unity import builtin_assets
from scenewright.unity.file_kinds import is_prefab, is_scene
from scenewright.unity_yaml.document import Unreadable
from scenewright.unity_yaml.fields import FileRef, text

_HANDLE = re.compile(r"file:([0-9a-f]{8}):(-?[0-9]{1,20})")
_GLOBAL_ID = re.compile(r"GlobalObjectId_V1-(\d)-(\w+)-([0-9]{1,20})-([0-9]{1,20})")
BY_GUID = re.compile(r"(?:guid:)?([0-9a-fA-F]{32})(?::(-?[0-9]{1,20}))?")
_INSIDE = re.compile(r"(.+?\.(?:prefab|unity)):(.+)", re.IGNORECASE | re.DOTALL)
_SUB_ASSET = re.compile(r"([^:]+\.\w+):(.+)", re.DOTALL)
_MODEL_ASSETS = ("Mesh", "AnimationClip", "Material", "Avatar")
_BUILTINS = {
    f"{builtin_assets.BUILTIN_FILES[guid]}:{name}": FileRef(id, guid)
    for (guid, id), (name, _) in builtin_assets.BUILTINS.items()
}
_PACKAGE_GUIDS = {path: guid for guid, path in builtin_assets.PACKAGE_ASSETS.items()}


class FileResolver:
    """Resolves names for one call or batch, and remembers which scenes it has open.

    `scene` may name a scene or a prefab. With `writing` set, none is assumed among several.
    """

    def __init__(self, view: ProjectView, scene: str | None = None) -> None:
        self.view = view
        self._named = scene
        self._open: list[str] = []
        self._is_assumed = False
        self._default: str | None = None
        self._tagged: dict[str, list[str]] = {}
        self.writing = False

    def for_view(self, view: ProjectView) -> "FileResolver":
        """A resolver for another view of the same files, which has the same scenes open."""
        other = FileResolver(view, self._named)
        other._open = self._open
        other._is_assumed = self._is_assumed
        return other

    @property
    def active_scene(self) -> str | None:
        """The scene that the caller named or opened, if any."""
        return self._open[0] if self._open else self._named

    def open(self, path: str, *, additive: bool) -> None:
        """Open a scene. It becomes the active one unless it joins others."""
        others = self.open_paths() if additive and (self._open or self._named) else []
        self._open = list(dict.fromkeys([*others, path]))
        self._is_assumed = False

    def activate(self, path: str) -> None:
        self._open = list(dict.fromkeys([path, *self.open_paths()]))

    def open_paths(self) -> list[str]:
        """The open scenes, the active one first."""
        if not self._open and self._named:
            self._open = [self.scene_path(self._named)]
        if self._open:
            return self._open
        if not self.writing:
            built = (scene.path for scene in settings.build_scenes(self.view) if scene.enabled)
            present = (path for path in built if self.view.is_folder(path) is False)
            self._default = self._default or next(present, None)
            if self._default:
                return [self._default]
        own = [path for path in self.view.paths(".unity") if path.startswith("Assets/")]
        if len(own) == 1:
            self._open = own
            self._is_assumed = True
            return own
        if not own:
            raise Refused(
                "The project has no scene.", fix="Make one with `scene create`.", code="no_scene"
            )
        message = f"No scene is named, and the project has {len(own)}: {some(own)}."
        raise Refused(
            message, fix="Pass --scene PATH (MCP and library: `scene`).", code="ambiguous_scene"
        )

    def open_scenes(self) -> list[Scene]:
        return [self.view.scene(path) for path in self.open_paths()]

    def is_active(self, path: str) -> bool:
        return (self.open_paths() if self._named else self._open)[:1] == [path]

    def follow_moves(self, moves: dict[str, str]) -> None:
        self._open = [moves.get(path, path) for path in self._open]
        self._default = None

    def scene(self, given: str | None = None) -> Scene:
        return self.view.scene(self.scene_path(given) if given else self.open_paths()[0])

    def scene_path(self, given: str) -> str:
        """A scene's or prefab's path, from that path or from a name that only one has."""
        path = asset_path(self.view, given, "" if is_prefab(given) else ".unity")
        if self.view.is_folder(path) is False:
            return path
        is_bare_name = not re.search(r"[/\\]", given)
        scenes = self.view.paths(path[path.rindex(".") :].lower())
        same = _named(scenes, path.rpartition("/")[2])
        if is_bare_name and not same:
            same = _named(self.view.paths(".prefab"), f"{given}.prefab")
        if is_bare_name and len(same) == 1:
            return same[0]
        near = same or difflib.get_close_matches(path, scenes) or scenes
        fix = f"Use one of: {some(near)}." if near else "Make it with `scene create`."
        raise Refused(f"There is no {path}.", fix=fix, code="scene_not_found")

    def find(self, given: Any, within: Scene | None = None) -> Object | Asset:
        """Resolve any form of Pipeline's object reference.

        A name or a path is looked for first in `within`, the file that is being edited.
        """
        if isinstance(given, Locator):
            return self._by_locator(given, within)
        try:
            given = object_reference(given)
        except ValueError:
            fix = "Give a `file:` id, a hierarchy path, an asset path or a GUID."
            raise Refused(
                f"{given!r} does not name an object.", fix=fix, code="bad_argument"
            ) from None
        if isinstance(given, dict):
            return self._by_asset_path(given["path"])
        if live_id(given):
            fix = f"Use a `file:` id from `hierarchy`, or a path such as /{given}."
            raise Refused(
                f"{given} is a live Editor's id, which means nothing in the files.",
                fix=fix,
                code="live_id",
            )
        if found := _HANDLE.fullmatch(given.removeprefix("instanceId:")):
            return self._by_handle(found[1], int(found[2]), given)
        if found := _GLOBAL_ID.fullmatch(given):
            return self._by_global_id(found)
        if found := BY_GUID.fullmatch(given):
            return self._by_guid(found[1].lower(), int(found[2] or 0))
        if given in _BUILTINS or given.replace("\\", "/").startswith(("Assets/", "Packages/")):
            return self._by_asset_path(given)
        is_file_name = not given.startswith("/") and re.search(r"\.\w+(?::|$)", given)
        if is_file_name and self._is_asset(given):
            return self._by_asset_path(given)
        return self._by_locator(Locator(given), within)

    def _by_locator(self, locator: Locator, within: Scene | None) -> GameObject:
        if within and within.roots and (_matches(within, locator) or not self.active_scene):
            return _only([within], locator)
        return _only(self.open_scenes(), locator)

    def object(self, given: Any) -> Object:
        """An object with fields; for an asset, its main one."""
        found = self._settings(given) or self.find(given)
        if isinstance(found, Object):
            return found
        path = found.path or ""
        if found.ref.type == NATIVE or is_prefab(path):
            main = main_of(self.view.scene(path))
        else:
            main = main_object(self.view, path) if found.type == "DefaultAsset" else None
        if main is None:
            raise Refused(
                f"{given!r} has no fields in the files.",
                fix="Open the Editor.",
                code="needs_editor",
            )
        return main

    def _settings(self, given: Any) -> Object | None:
        """The object in a file of `ProjectSettings`, or one that holds a scene's own settings."""
        given = given.get("path") if isinstance(given, dict) else given
        if not isinstance(given, str):
            return None
        if is_settings_path(given.replace("\\", "/")):
            path = asset_path(self.view, given)
            if path.endswith(".asset"):
                return self._in_settings_file(path)
        path, _, kind = given.rpartition(":")
        if kind not in SCENE_SETTINGS or (path and not is_scene(path)):
            return None
        scene = self.scene(path)
        document = None if kind in scene.by_name else scene.file.first(kind)
        return scene.get(document.id) if document else None

    def _in_settings_file(self, path: str) -> Object | None:
        try:
            return next(iter(self.view.scene(path).objects.values()), None)
        except Unreadable as error:
            if error.code != "file_not_found":
                raise
        near = did_you_mean(path.rpartition("/")[2], self.view.listing(SETTINGS), likeness=0.9)
        fix = f"{near}Unity makes its settings files when it first opens the project."
        raise Refused(f"The project has no {path}.", fix=fix, code="not_found")

    def game_object(self, given: Any) -> GameObject:
        found = self.object(given)
        if (node := node_of(found)) is None:
            raise Refused(
                f"{given!r} is a {found.type}, not a GameObject.",
                fix="Name a GameObject.",
                code="wrong_type",
            )
        return node

    def components(self, given: Any, kind: str | None) -> list[Object]:
        """The target's components of a type; with no type, the target itself."""
        if kind in SCENE_SETTINGS and is_scene(str(given)):
            given = f"{given}:{kind}"
        found = self.object(given)
        is_itself = kind and not isinstance(found, GameObject) and is_a(found, kind)
        if not kind or is_itself or kind == found.kind == "GameObject":
            return [found]
        node = self.game_object(given)
        if matches := [component for component in node.components if is_a(component, kind)]:
            return list(matches)
        fix = f"It has: {', '.join(component.type for component in node.components)}."
        if unread := _unread_prefab(node):
            raise _not_known(f"{node.path} has a {kind}", unread)
        if node.unexpanded:
            fix += " The rest comes from a model or a missing prefab: open the Editor."
        raise Failed(f"{node.path} has no {kind}.", fix=fix, code="not_found")

    def component(self, given: Any, kind: str | None) -> Object:
        matches = self.components(given, kind)
        if len(matches) > 1:
            raise ambiguous(str(kind), ((match.handle, match.type) for match in matches))
        return matches[0]

    def asset(self, given: Any) -> Asset:
        """A whole asset. Here a string is always an asset's path or GUID."""
        found = self.in_assets(given)
        if isinstance(found, Asset):
            return found
        if found is not main_of(found.scene) or is_scene(found.scene.path):
            fix = "Give an asset's path or GUID."
            raise Refused(
                f"{given!r} is an object inside {found.scene.path}, not an asset.",
                fix=fix,
                code="wrong_type",
            )
        return asset_at(self.view, found.scene.path)

    def in_assets(self, given: Any) -> Object | Asset:
        """As `find`, but a string that is no id is always an asset's path."""
        forms = (BY_GUID, _GLOBAL_ID, _HANDLE)
        is_path = isinstance(given, str) and not any(form.fullmatch(given) for form in forms)
        return self._by_asset_path(given) if is_path else self.find(given)

    def _by_handle(self, tag: str, id: int, given: str) -> Object:
        paths = [path for path in self._tagged.get(tag, ()) if self.view.is_folder(path) is False]
        if not paths:
            paths = [path for path in self.view.loaded_scenes if file_tag(path) == tag]
            self._tagged[tag] = paths
        if not paths:
            self._tag_files()
            paths = self._tagged.get(tag, [])
        return self._in_file(paths[0] if len(paths) == 1 else None, given, id)

    def _tag_files(self) -> None:
        # The named scene may lie in a folder that Unity skips.
        named = self.open_paths() if self._named else []
        self._tagged = {}
        for path in {*self.view.paths(""), *named}:
            self._tagged.setdefault(file_tag(path), []).append(path)

    def _by_global_id(self, found: re.Match[str]) -> Object | Asset:
        id = _signed(found[3])
        instance = _signed(found[4])
        if found[1] != "2":
            return self._by_guid(found[2], id)
        return self._in_file(self.view.guids.path(found[2]), found[0], id, instance)

    def _in_file(self, path: str | None, given: str, id: int, instance: int = 0) -> Object:
        found = None
        if path:
            is_chosen = bool(self.active_scene) and not self._is_assumed
            if self.writing and is_chosen and is_scene(path) and path not in self.open_paths():
                message = (
                    f"{given} is in {path}, but the scene being edited is {self.open_paths()[0]}."
                )
                raise Refused(message, fix=f"Pass --scene {path}.", code="wrong_scene")
            scene = self.view.scene(path)
            if instance in scene.instances:
                id = scene.instances[instance].id_of(id)
            found = scene.get(id)
        if found is None:
            fix = "It was deleted or its file has moved; `hierarchy` gives the current ids."
            raise Failed(f"No object has the id {given}.", fix=fix, code="not_found")
        return found

    def _by_guid(self, guid: str, id: int) -> Object | Asset:
        path = self.view.guids.path(guid) or builtin_assets.PACKAGE_ASSETS.get(guid)
        if not (path or (id and guid in builtin_assets.BUILTIN_FILES)):
            fix = "`asset find` lists assets. For a package's, open the Editor."
            raise Failed(f"No asset on disk has the GUID {guid}.", fix=fix, code="not_found")
        if path and self.writing:
            require_sound_meta(self.view, path)
        if path and not id:
            return asset_at(self.view, path, guid)
        found = asset_by_ref(self.view, FileRef(id, guid))
        if found is None:
            raise _no_sub_asset(str(path), str(id), self._parts(str(path)))
        return found

    def _is_asset(self, given: str) -> bool:
        if inside := _SUB_ASSET.fullmatch(given):
            given = inside[1]
        return self.view.is_folder(asset_path(self.view, given)) is not None

    def _by_asset_path(self, given: str) -> Object | Asset:
        if given in _BUILTINS:
            return self._by_guid(_BUILTINS[given].guid, _BUILTINS[given].id)
        if inside := _INSIDE.fullmatch(given):
            return _only([self.scene(inside[1])], Locator(inside[2]))
        if inside := _SUB_ASSET.fullmatch(given):
            return self._sub_asset(self.asset(inside[1]).path or "", inside[2])
        path = asset_path(self.view, given)
        guid = self.view.guid(path) or _PACKAGE_GUIDS.get(path)
        if guid is None and self.view.is_folder(path) is None:
            raise Failed(
                f"There is no asset at {path}.", fix="`asset find` lists assets.", code="not_found"
            )
        if self.writing:
            require_sound_meta(self.view, path)
        return asset_at(self.view, path, guid)

    def _parts(self, path: str) -> list[tuple[str, Object | Asset]]:
        """The named objects inside an asset, such as a sheet's sprites or a mixer's groups."""
        main = asset_at(self.view, path)
        inside = main_object(self.view, path) if main.ref.type == NATIVE else None
        if inside is None:
            return [(part.name, part) for part in sub_assets(self.view, path)]
        objects = inside.scene.objects.values()
        return [(text(part.peek("m_Name")), part) for part in objects if part.peek("m_Name")]

    def _sub_asset(self, path: str, name: str) -> Object | Asset:
        parts = self._parts(path)
        matches = [part for part_name, part in parts if part_name == name]
        # A model gives one name to a mesh, and to the GameObject and components that show it.
        matches = [part for part in matches if part.type in _MODEL_ASSETS] or matches
        if not matches:
            raise _no_sub_asset(path, repr(name), parts)
        if len(matches) > 1:
            choices = []
            for part in matches:
                id = part.ref.id if isinstance(part, Asset) else part.id
                choices.append((f"guid:{self.view.guid(path)}:{id}", part.type))
            raise ambiguous(name, choices)
        return matches[0]

    def matches(self, locator: Locator) -> list[GameObject]:
        """Every GameObject of the open scenes that the locator describes."""
        return [node for scene in self.open_scenes() for node in _matches(scene, locator)]

    def unread_prefabs(self, locator: Locator) -> list[Unread]:
        """Those whose instances in the open scenes could hold a match."""
        return _unread_prefabs(self.open_scenes(), locator)


def _unread_prefab(node: GameObject) -> Unread | None:
    instance = node.unexpanded
    if instance is None or instance.unexpanded not in tuple(Reason):
        return None
    return Unread(instance.source_path or "", instance.unexpanded)


def _unread_prefabs(scenes: list[Scene], locator: Locator) -> list[Unread]:
    found = []
    for scene in scenes:
        for node in () if scene.is_complete else scene.walk():
            unread = _unread_prefab(node)
            if unread and (not locator.from_root or locator.path.startswith(f"{node.path}/")):
                found.append(unread)
    return found


def _not_known(claim: str, unread: Unread) -> Refused:
    message = f"Whether {claim} cannot be known. {unread}."
    return Refused(message, fix=unread.fix, code="unreadable_file")


def _signed(digits: str) -> int:
    return (int(digits) + (1 << 63)) % (1 << 64) - (1 << 63)


def _named(paths: list[str], name: str) -> list[str]:
    return [path for path in paths if path.rpartition("/")[2] == name]


def _no_sub_asset(path: str, wanted: str, parts: list[tuple[str, Object | Asset]]) -> Failed:
    names = list(dict.fromkeys(name for name, _ in parts))
    fix = f"Name one as {path}:NAME, of: {some(names)}." if names else "Open the Editor to see it."
    return Failed(f"The files show no object {wanted} in {path}.", fix=fix, code="not_found")


def _matches(scene: Scene, locator: Locator) -> list[GameObject]:
    if locator.from_root:
        found = scene.at(locator.text) or scene.at(locator.path)
        if not found and scene.is_prefab and scene.roots:  # Such a path may leave out the root.
            return scene.at(scene.roots[0].path + locator.path)
        return found
    named = scene.named(locator.path.split("/")[1:])
    found = [node for node in named if locator.matches(node.path)]
    # A name may itself hold slashes.
    others = [*scene.by_name.get(locator.text, ()), *scene.at(locator.path)]
    return list(dict.fromkeys([*found, *others]))


def _only(scenes: list[Scene], locator: Locator) -> GameObject:
    matches = [node for scene in scenes for node in _matches(scene, locator)]
    if len(matches) > 1:
        raise ambiguous(locator.text, ((node.handle, node.path) for node in matches))
    if matches:
        return matches[0]
    if unread := _unread_prefabs(scenes, locator):
        raise _not_known(f"there is an object {locator.text!r}", unread[0])
    by_name = scenes[0].by_name
    names = [locator.name, *difflib.get_close_matches(locator.name, list(islice(by_name, 2000)))]
    near = dict.fromkeys(node.path for name in names for node in by_name.get(name, ()))
    raise locator.not_found(list(near), scenes[0].path)
