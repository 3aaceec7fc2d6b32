"""Refusing what Unity would do without a word: drop work, overwrite a file, edit in Play mode."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from scenewright.core.backend import Call
from scenewright.core.catalog import Effect
from scenewright.core.command_table import traits_of
from scenewright.core.errors import MISSHAPEN, Failed, Refused, unreadable
from scenewright.core.objects import names_asset
from scenewright.pipeline.guards.fields import FieldGuard, possible_references
from scenewright.pipeline.guards.name_index import NameIndex, Unsure
from scenewright.pipeline.guards.questions import AskAll, Question, stepwise
from scenewright.pipeline.guards.resolve import LiveResolver, references_in
from scenewright.pipeline.guards.scene_saves import ChangedScene, changed_paths
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.protocol.versions import Dialect
from scenewright.recipes.facts import ProjectFacts

_STATUS: Question = ("editor status", ())
_SCENES: Question = ("scene list_open", ())
_ROOT: Question = ("authoring get_root", ())
_RUN_ANYTHING = ("editor invoke_menu", "script run")
_SCENES_KEPT_UNASKED = 5
_NAMES_ASKED_SINGLY = 40  # Past this, one list of the whole scene is cheaper.
_NAMES_ASKED_UNBATCHED = 4


def needs_fresh_facts(call: Call) -> bool:
    """Whether its guard depends on things that any earlier call may have changed."""
    traits = call.command.traits
    return bool(traits.new_asset) or traits.drops_scenes or "output-path" in call.args


def edits_scene(call: Call) -> bool:
    return call.command.traits.edits_scene and not names_asset(call.args.get("target"))


class GuardScope(NamedTuple):
    """What the guards are told of a call, besides its commands."""

    scene: str | None = None
    """The scene that must be active for a write."""
    facts: Callable[[], ProjectFacts] | None = None


class Guards:
    """What the Editor said before a run of calls, and the judgement of each call by it."""

    def __init__(
        self, connection: Connection, scope: GuardScope, ask: AskAll, *, thorough: bool
    ) -> None:
        """With `thorough`, there will be no chance to ask again between the calls."""
        self.connection = connection
        self.targets = LiveResolver(connection.ids, ask)
        self.names: set[str] = set()
        """The names that were looked up."""
        self._fields = FieldGuard(connection, self.targets, ask)
        self._scene = scope.scene
        self._facts = scope.facts
        self._ask = ask
        self._thorough = thorough
        self._answers: dict[Question, Any] = {}
        self._has_marked_removal = False
        self._has_assumed_edit = False

    @property
    def playing(self) -> bool | None:
        """None if no call needed to know."""
        if _STATUS not in self._answers:
            return None
        try:
            return self._answers[_STATUS].get("playMode") in ("playing", "paused")
        except MISSHAPEN as problem:
            raise unreadable("'editor status'", problem, wrote=False) from None

    def prepare(self, calls: Sequence[Call], references: Iterable[Any]) -> None:
        """Ask at once all that the calls and the further references need."""
        named = [*references, *(reference for call in calls for reference in references_in(call))]
        if self._thorough:
            named += [reference for call in calls for reference in possible_references(call)]
        self.names = self.targets.names_for(named)
        everything = self._needs_every_object(calls)
        finds = [_find()] if everything else [_find(("name", name)) for name in self.names]
        needed = [
            *dict.fromkeys(question for call in calls for question in self._questions(call)),
            *finds,
        ]
        fields = self._fields.questions(calls[0]) if calls and not self._thorough else {}
        answers = self._ask([*needed, *fields.values()])
        self._answers = dict(zip(needed, answers, strict=False))
        self._fields.learn(dict(zip(fields, answers[len(needed) :], strict=True)))
        for answer in self._answers.values():
            if isinstance(answer, Failed):
                raise answer
        found = (identity for find in finds for identity in self._answers.pop(find))
        try:
            self.targets.index = NameIndex(found, None if everything else self.names)
        except MISSHAPEN as problem:
            raise unreadable("'gameobject find'", problem, wrote=False) from None

    def _needs_every_object(self, calls: Sequence[Call]) -> bool:
        batches = "job batch" in self.connection.catalog
        limit = _NAMES_ASKED_SINGLY if batches else _NAMES_ASKED_UNBATCHED
        if len(self.names) > limit or "" in self.names:
            return True
        restructures = any(call.command.traits.restructures for call in calls)
        return bool(self.names) and self._thorough and restructures

    def admit(self, call: Call) -> Call:
        """The call as it can be sent. Raises Refused, Failed for a missing object, or Unsure."""
        if not all(question in self._answers for question in self._questions(call)):
            raise Unsure
        try:
            self._check_window_capture(call)
            if call.effect is Effect.READ:
                return self._fields.with_known_names(self.targets.resolve(call))
            self._check_play_mode(call)
            self._check_active_scene(call)
            self._check_unsaved(call)
            self._check_overwrite(call)
            self._check_save(call)
            shape = self._fields.admit_into_one_batch if self._thorough else self._fields.admit
            call = shape(self.targets.resolve(call))
        except MISSHAPEN as problem:
            what = f"the checks before '{call.command.name}'"
            raise unreadable(what, problem, wrote=False) from None
        return stepwise(call, in_play_mode=True) if edits_scene(call) and self.playing else call

    def assume_done(self, index: int, call: Call) -> None:
        """Judge later calls as if this one had succeeded."""
        self.targets.index.apply(index, call)
        self._fields.assume_done(index, call)
        self._has_assumed_edit = self._has_assumed_edit or edits_scene(call)
        if call.command.traits.picks_scene:
            self._answers.pop(_SCENES, None)
        for scene in self._answers.get(_SCENES, ()):
            if self._saves(call, scene):
                scene["isDirty"] = False
            elif scene.get("isActive") and edits_scene(call):
                scene["isDirty"] = True

    def _questions(self, call: Call) -> Iterator[Question]:
        name = call.command.name
        if _captures_window(call):
            yield _SCENES
        if call.effect is Effect.READ:
            return
        if edits_scene(call):
            yield _STATUS
        traits = call.command.traits
        if (self._scene and not traits.picks_scene) or _drops_scenes(call):
            yield _SCENES
        if not (path := _destination(call)):
            return
        if traits.new_asset and "asset find" in self.connection.catalog:
            yield _asset_find(path)
        if self._is_under_root(name, path) and _ROOT[0] in self.connection.catalog:
            yield _ROOT

    def _check_window_capture(self, call: Call) -> None:
        if _captures_window(call) and (unsaved := self._unsaved_scenes()):
            raise Refused(
                f"Capturing an Editor window may crash Unity, and {unsaved} has unsaved changes.",
                fix="Save first (`editor save_all`), or capture the game or scene view.",
                code="unsaved_changes",
            )

    def _check_play_mode(self, call: Call) -> None:
        if edits_scene(call) and self.playing and not call.args.get("allow-play-mode"):
            raise Refused(
                "The Editor is in Play mode, "
                f"so the edit by '{call.command.name}' would be lost on stop.",
                fix="Stop first (`play stopped`), "
                "or pass allow-play-mode=true for a temporary change.",
                code="play_mode",
            )

    def _check_active_scene(self, call: Call) -> None:
        if not self._scene or call.command.traits.picks_scene:
            return
        active: dict[str, Any] = next(
            (scene for scene in self._answers[_SCENES] if scene.get("isActive")), {}
        )
        if not self._is_scene(active, self._scene):
            raise Refused(
                f"The active scene is {active.get('path') or 'untitled'}, not {self._scene}.",
                fix="Open it with `scene open`, or leave out the scene option.",
                code="wrong_scene",
            )

    def _check_unsaved(self, call: Call) -> None:
        if _drops_scenes(call) and (unsaved := self._unsaved_scenes()):
            raise Refused(
                f"'{call.command.name}' would drop the unsaved changes in {unsaved}.",
                fix="Save first (`editor save_all`), or pass discard=true.",
                code="unsaved_changes",
            )

    def _unsaved_scenes(self) -> str:
        dirty = (scene for scene in self._answers[_SCENES] if scene.get("isDirty"))
        return ", ".join(scene.get("path") or "an untitled scene" for scene in dirty)

    def _check_overwrite(self, call: Call) -> None:
        if not (path := _destination(call)):
            return
        assets = self._answers.get(_asset_find(path), ())
        if self._is_under_root(call.command.name, path):
            path = f"{(self._answers.get(_ROOT) or {}).get('root', 'Assets')}/{path}"
        listed = any(str(asset.get("assetPath")).casefold() == path.casefold() for asset in assets)
        if listed or (self.connection.root / path).exists():
            raise Refused(
                f"{path} exists, and '{call.command.name}' would overwrite it.",
                fix="Choose another path, or pass overwrite=true.",
                code="exists",
            )

    def _check_save(self, call: Call) -> None:
        """Keep the changed files that it may replace. The Editor is asked only if that matters."""
        if not self._has_marked_removal and _may_remove_objects(call):
            self._has_marked_removal = True
            self.connection.scene_copies.mark_removal()
        if not (call.command.traits.saves_scenes and self._facts):
            return
        facts = self._facts()
        paths = changed_paths(self.connection, facts)
        if len(paths) > _SCENES_KEPT_UNASKED:
            paths = self._saved_among(call, paths)
        for path in paths:
            with suppress(OSError):
                changed = ChangedScene(self.connection, facts, path)
                is_guarded = changed.may_be_refused and not call.args.get("overwrite")
                if is_guarded and self._saved_among(call, [path]):
                    changed.require_loaded(self._lacks)
                changed.keep()

    def _saved_among(self, call: Call, paths: list[str]) -> list[str]:
        if self._has_assumed_edit and not self._thorough:
            raise Unsure  # The edits decide which scenes are dirty.
        (scenes,) = self._ask([_SCENES])
        if isinstance(scenes, Failed):
            raise scenes
        if self._has_assumed_edit:
            scenes = [scene | {"isDirty": True} for scene in scenes]
        saved = {scene.get("path") for scene in scenes if self._saves(call, scene)}
        return [path for path in paths if path in saved]

    def _saves(self, call: Call, scene: dict[str, Any]) -> bool:
        if call.command.name == "scene save":
            return self._is_scene(scene, call.args.get("path"))
        return call.command.traits.saves_scenes and bool(scene.get("isDirty"))

    def _lacks(self, names: list[str]) -> bool:
        return all(found == [] for found in self._ask([_find(("name", name)) for name in names]))

    def _is_under_root(self, name: str, path: str) -> bool:
        """Whether the path starts at the authoring root, and not at the project."""
        early_capture = self.connection.dialect < Dialect.KEBAB and name in (
            "capture game_view",
            "capture scene_view",
        )
        return (bool(traits_of(name).new_asset) or early_capture) and not path.startswith("Assets/")

    def _is_scene(self, scene: dict[str, Any], wanted: Any) -> bool:
        """Whether this open scene is the wanted one, which by default is the active one."""
        if wanted is None:
            return bool(scene.get("isActive"))
        path = scene.get("path") or ""
        known_as = (
            path,
            path.removeprefix("Assets/"),
            PurePosixPath(path).name,
            f"{self.connection.root}/{path}",
        )
        return scene_key(str(wanted)) in map(scene_key, known_as)


def scene_key(path: str) -> str:
    return path.replace("\\", "/").removesuffix(".unity").casefold()


def _captures_window(call: Call) -> bool:
    """Whether it repaints an Editor window and reads its pixels, which has crashed Editors."""
    if call.command.name == "capture scene_view":
        return call.args.get("source") == "screen"
    return call.command.name in ("capture editor", "capture editor_window")


def _may_remove_objects(call: Call) -> bool:
    traits = call.command.traits
    runs_code = not call.command.known or traits.evaluates or call.command.name in _RUN_ANYTHING
    return runs_code or (traits.edits_scene and call.may_change_names)


def _drops_scenes(call: Call) -> bool:
    return call.command.traits.drops_scenes and not (
        call.args.get("additive") or call.args.get("discard")
    )


def _destination(call: Call) -> str:
    """The file that the call would replace without asking, unless its caller agreed to that."""
    suffix, args = call.command.traits.new_asset, call.args
    path = args.get("path" if suffix else "output-path")
    if "overwrite" not in call.command.by_spelling or args.get("overwrite") or args.get("confirm"):
        return ""
    if not isinstance(path, str) or not path:
        return ""
    return path if path.lower().endswith(suffix) else path + suffix


def _asset_find(path: str) -> Question:
    return "asset find", (("name", PurePosixPath(path).stem),)


def _find(*filters: tuple[str, Any]) -> Question:
    return "gameobject find", (*filters, ("include-inactive", True))
