"""Finds the scene, object or asset that a caller names. It never guesses between several."""

import difflib
import re
from typing import Any

from scenewright.core.errors import Failed, Refused
from scenewright.core.objects import ambiguous, live_id, object_reference
from scenewright.core.references import Lookup
from scenewright.core.wording import some
from scenewright.files import known, settings
from scenewright.files.assets import Asset, asset_at, asset_by_ref, main_of
from scenewright.files.fields import Ref
from scenewright.files.graph import GameObject, Object, Scene, file_tag, node_of
from scenewright.files.paths import asset_path
from scenewright.files.schema import is_a
from scenewright.files.workspace import Snapshot

_HANDLE = re.compile(r"file:([0-9a-f]{8}):(-?[0-9]{1,20})")
_GLOBAL_ID = re.compile(r"GlobalObjectId_V1-(\d)-(\w+)-([0-9]{1,20})-([0-9]{1,20})")
_GUID = re.compile(r"(?:guid:)?([0-9a-fA-F]{32})(?::(-?[0-9]{1,20}))?")
_INSIDE = re.compile(r"(.+?\.(?:prefab|unity)):(.+)", re.IGNORECASE | re.DOTALL)
_BUILTINS = {f"{known.BUILTIN_FILES[guid]}:{name}": Ref(id, guid) for (guid, id), (name, _) in known.BUILTINS.items()}


class Targets:
    """`scene` may name a scene or a prefab. With `writing` set, no scene is assumed where there are several."""

    def __init__(self, snapshot: Snapshot, scene: str | None = None) -> None:
        self._snapshot, self._named = snapshot, scene
        self._open: list[str] = []
        self._default: str | None = None
        self.writing = False

    def open(self, path: str, *, additive: bool) -> None:
        """Open a scene. It becomes the active one unless it joins others."""
        others = self.open_paths() if additive and (self._open or self._named) else []
        self._open = list(dict.fromkeys([*others, path]))

    def activate(self, path: str) -> None:
        self._open = list(dict.fromkeys([path, *self.open_paths()]))

    def open_paths(self) -> list[str]:
        """The open scenes, the active one first."""
        if not self._open and self._named:
            self._open = [self.scene_path(self._named)]
        if self._open:
            return self._open
        if self._default and not self.writing:
            return [self._default]
        scenes = self._snapshot.paths(".unity")
        own = [path for path in scenes if path.startswith("Assets/")]
        if len(own) == 1:
            self._open = own
            return own
        built = (each.path for each in settings.build_scenes(self._snapshot) if each.enabled and each.path in scenes)
        self._default = None if self.writing else next(built, None)
        if self._default:
            return [self._default]
        if not own:
            raise Refused("The project has no scene.", fix="Make one with `scene create`.", code="no_scene")
        message = f"No scene is named, and the project has {len(own)}: {some(own)}."
        raise Refused(message, fix="Pass --scene PATH (MCP and library: `scene`).", code="ambiguous_scene")

    def open_scenes(self) -> list[Scene]:
        return [self._snapshot.scene(path) for path in self.open_paths()]

    def is_active(self, path: str) -> bool:
        return (self.open_paths() if self._named else self._open)[:1] == [path]

    def follow_moves(self, moves: dict[str, str]) -> None:
        self._open, self._default = [moves.get(path, path) for path in self._open], None

    def scene(self, given: str | None = None) -> Scene:
        return self._snapshot.scene(self.scene_path(given) if given else self.open_paths()[0])

    def scene_path(self, given: str) -> str:
        """A scene's or prefab's path, from that path or from a name that only one has."""
        path = asset_path(self._snapshot, given, "" if given.lower().endswith(".prefab") else ".unity")
        if self._snapshot.is_folder(path) is False:
            return path
        scenes, name = self._snapshot.paths(path[path.rindex(".") :].lower()), path.rpartition("/")[2]
        same = [each for each in scenes if each.rpartition("/")[2] == name]
        if len(same) == 1 and not re.search(r"[/\\]", given):
            return same[0]
        near = same or difflib.get_close_matches(path, scenes) or scenes
        fix = f"Use one of: {some(near)}." if near else "Make it with `scene create`."
        raise Refused(f"There is no {path}.", fix=fix, code="scene_not_found")

    def find(self, given: Any) -> Object | Asset:
        """Resolve any form of Pipeline's object reference."""
        if isinstance(given, Lookup):
            return self._by_name(given)
        try:
            given = object_reference(given)
        except ValueError:
            fix = "Give a `file:` id, a hierarchy path, an asset path or a GUID."
            raise Refused(f"{given!r} does not name an object.", fix=fix, code="bad_argument") from None
        if isinstance(given, dict):
            return self._by_asset_path(given["path"])
        if live_id(given):
            fix = f"Use a `file:` id from `hierarchy`, or a path such as /{given}."
            raise Refused(f"{given} is a live Editor's id, which means nothing in the files.", fix=fix, code="live_id")
        if found := _HANDLE.fullmatch(given.removeprefix("instanceId:")):
            return self._by_handle(found[1], int(found[2]), given)
        if found := _GLOBAL_ID.fullmatch(given):
            return self._by_global_id(found)
        if found := _GUID.fullmatch(given):
            return self._by_guid(found[1].lower(), int(found[2] or 0))
        if given in _BUILTINS or given.replace("\\", "/").startswith(("Assets/", "Packages/")):
            return self._by_asset_path(given)
        if not given.startswith("/") and re.search(r"\.\w+(?::|$)", given) and self._is_asset(given):
            return self._by_asset_path(given)
        return self._by_path(self.open_scenes(), given)

    def object(self, given: Any) -> Object:
        """An object with fields; for an asset, its main one."""
        found = self.find(given)
        if isinstance(found, Object):
            return found
        main = main_of(self._snapshot.scene(found.path)) if found.path and found.type != "SceneAsset" else None
        if main is None:
            raise Refused(f"{given!r} has no fields in the files.", fix="Open the Editor.", code="needs_editor")
        return main

    def game_object(self, given: Any) -> GameObject:
        found = self.object(given)
        if (node := node_of(found)) is None:
            raise Refused(
                f"{given!r} is a {found.type}, not a GameObject.", fix="Name a GameObject.", code="wrong_type"
            )
        return node

    def components(self, given: Any, kind: str | None) -> list[Object]:
        """The target's components of a type; with no type, the target itself."""
        found = self.object(given)
        if not kind or (not isinstance(found, GameObject) and is_a(found, kind)) or kind == found.kind == "GameObject":
            return [found]
        node = self.game_object(given)
        if matches := [each for each in node.components if is_a(each, kind)]:
            return list(matches)
        fix = f"It has: {', '.join(each.type for each in node.components)}."
        fix += " The rest comes from a model or a missing prefab: open the Editor." if node.unexpanded else ""
        raise Failed(f"{node.path} has no {kind}.", fix=fix, code="not_found")

    def component(self, given: Any, kind: str | None) -> Object:
        matches = self.components(given, kind)
        if len(matches) > 1:
            raise ambiguous(str(kind), ((each.handle, each.type) for each in matches))
        return matches[0]

    def asset(self, given: Any) -> Asset:
        """A whole asset. Here a string is always an asset's path or GUID."""
        is_path = isinstance(given, str) and not any(form.fullmatch(given) for form in (_GUID, _GLOBAL_ID, _HANDLE))
        found = self._by_asset_path(given) if is_path else self.find(given)
        if isinstance(found, Asset):
            return found
        if found is not main_of(found.scene) or found.scene.path.lower().endswith(".unity"):
            fix = "Give an asset's path or GUID."
            raise Refused(
                f"{given!r} is an object inside {found.scene.path}, not an asset.", fix=fix, code="wrong_type"
            )
        return asset_at(self._snapshot, found.scene.path)

    def _by_name(self, lookup: Lookup) -> GameObject:
        scenes, name = self.open_scenes(), lookup.name
        matches = [node for scene in scenes for node in scene.by_name.get(name, ())]
        if not matches or (lookup.root_first and any(node.parent is None for node in matches)):
            return self._by_path(scenes, name)
        if len(matches) > 1:
            raise ambiguous(name, ((node.handle, node.path) for node in matches))
        return matches[0]

    def _by_handle(self, tag: str, id: int, given: str) -> Object:
        paths = [path for path in self._snapshot.loaded_scenes if file_tag(path) == tag]
        paths = paths or [path for path in self._snapshot.paths("") if file_tag(path) == tag]
        return self._in_file(paths[0] if len(paths) == 1 else None, given, id)

    def _by_global_id(self, found: re.Match[str]) -> Object | Asset:
        id, instance = ((int(part) + (1 << 63)) % (1 << 64) - (1 << 63) for part in found.groups()[2:])
        if found[1] != "2":
            return self._by_guid(found[2], id)
        return self._in_file(self._snapshot.guids.path(found[2]), found[0], id, instance)

    def _in_file(self, path: str | None, given: str, id: int, instance: int = 0) -> Object:
        found = None
        if path:
            if self.writing and path.lower().endswith(".unity") and path not in self.open_paths():
                message = f"{given} is in {path}, but the scene being edited is {self.open_paths()[0]}."
                raise Refused(message, fix=f"Pass --scene {path}.", code="wrong_scene")
            scene = self._snapshot.scene(path)
            found = scene.get(scene.instances[instance].id_of(id) if instance in scene.instances else id)
        if found is None:
            fix = "It was deleted or its file has moved; `hierarchy` gives the current ids."
            raise Failed(f"No object has the id {given}.", fix=fix, code="not_found")
        return found

    def _by_guid(self, guid: str, id: int) -> Object | Asset:
        path = self._snapshot.guids.path(guid) or known.PACKAGE_ASSETS.get(guid)
        found = asset_by_ref(self._snapshot, Ref(id, guid)) if id else path and asset_at(self._snapshot, path, guid)
        if not found or (isinstance(found, Asset) and found.path is None):
            what = f"{path} has no object {id}." if path else f"No asset on disk has the GUID {guid}."
            raise Failed(what, fix="`asset find` lists assets. For a package's, open the Editor.", code="not_found")
        return found

    def _is_asset(self, given: str) -> bool:
        inside = _INSIDE.fullmatch(given)
        return self._snapshot.is_folder(asset_path(self._snapshot, inside[1] if inside else given)) is not None

    def _by_asset_path(self, given: str) -> Object | Asset:
        if given in _BUILTINS:
            return self._by_guid(_BUILTINS[given].guid, _BUILTINS[given].id)
        if inside := _INSIDE.fullmatch(given):
            scene, path = self.scene(inside[1]), inside[2].removeprefix("/")
            if scene.is_prefab and scene.roots and scene.at(below := f"{scene.roots[0].path}/{path}"):
                path = below
            return self._by_path([scene], path)
        path = asset_path(self._snapshot, given)
        guid = self._snapshot.guid(path) or next(
            (key for key, each in known.PACKAGE_ASSETS.items() if each == path), None
        )
        if guid is None and self._snapshot.is_folder(path) is None:
            raise Failed(f"There is no asset at {path}.", fix="`asset find` lists assets.", code="not_found")
        return asset_at(self._snapshot, path, guid)

    def _by_path(self, scenes: list[Scene], given: str) -> GameObject:
        path = "/" + given.removeprefix("/")
        matches = [node for scene in scenes for node in scene.at(path)]
        if len(matches) > 1:
            raise ambiguous(path, ((node.handle, path) for node in matches))
        if matches:
            return matches[0]
        name = path.rpartition("/")[2]
        names = [name, *difflib.get_close_matches(name, list(scenes[0].by_name)[:2000])]
        near = list(dict.fromkeys(node.path for each in names for node in scenes[0].by_name.get(each, ())))
        fix = f"Did you mean {some(near)}?" if near else "Paths start at a scene root; `hierarchy` shows them."
        raise Failed(f"There is no object at {path} in {scenes[0].path}.", fix=fix, code="not_found")
