"""What uses an asset or an object, and what it uses."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from scenewright.core.deadline import Deadline
from scenewright.files.analysis.check.missing_targets import History, Presence
from scenewright.files.analysis.references_result import ReferencesResult, Use
from scenewright.files.analysis.results import window
from scenewright.files.index import file_references as ln
from scenewright.files.index.place import Place
from scenewright.files.index.usage import Usage
from scenewright.files.model.assets import Asset
from scenewright.files.model.graph import PREFAB_ASSET_ID, GameObject, Object, Scene
from scenewright.files.model.resolve import FileResolver
from scenewright.files.model.view import ProjectView
from scenewright.files.store.git import Repository
from scenewright.files.text import fields as f
from scenewright.files.text.document import UnityFile
from scenewright.files.text.fields import FileRef

_BARE_GUID = re.compile(r"(?:guid:)?([0-9a-fA-F]{32})")


def references(
    view: ProjectView,
    deadline: Deadline,
    *,
    target: Any,
    scene: str | None,
    offset: int,
    limit: int | None,
) -> ReferencesResult:
    repository = Repository(view.workspace.root, deadline, view.source.unsaved)
    search = _Search(Presence(view, History(repository)), deadline)
    found: Object | Asset
    if isinstance(target, str) and (bare := _BARE_GUID.fullmatch(target)):
        # The users of an asset that is gone, or in an absent package, can still be found.
        found = Asset(view.guids.path(bare[1].lower()), FileRef(0, bare[1].lower()), "Object")
    else:
        found = FileResolver(view, scene).find(target)
    name, used_by, uses = search.asset(found) if isinstance(found, Asset) else search.object(found)
    shown = window([*used_by, *uses], offset, limit)
    split = max(0, len(used_by) - offset)
    return ReferencesResult(
        name, len(used_by), len(uses), offset, shown[:split], shown[split:], search.unchecked
    )


class _Search:
    def __init__(self, presence: Presence, deadline: Deadline) -> None:
        self._presence, self._view, self._deadline = presence, presence.view, deadline
        self._usage = Usage(self._view, deadline)

    @property
    def unchecked(self) -> list[str]:
        unread = sorted(self._usage.unread.items())
        return [why if why.startswith(path) else f"{path}: {why}" for path, why in unread]

    def asset(self, asset: Asset) -> tuple[str, list[Use], list[Use]]:
        target = asset.ref
        name = self._view.guids.label(target) or f"guid:{target.guid}"
        is_builtin = name.startswith(("Library/", "Resources/"))
        used_by = (
            self._users(target.guid, {target.id} if is_builtin else None, asset.path)
            if target.guid
            else []
        )
        path = None if is_builtin else asset.path
        uses = (
            []
            if path is None
            else [*self._in_file(path, None), *self._in_file(f"{path}.meta", None)]
        )
        return name, used_by, uses

    def object(self, found: Object) -> tuple[str, list[Use], list[Use]]:
        scene = found.scene
        parts = {found, *found.components} if isinstance(found, GameObject) else {found}

        def points_here(target: FileRef) -> bool:
            return (
                not target.guid and (scene.get(target.id) or scene.hidden.get(target.id)) in parts
            )

        used_by, uses = [], []
        for link in (*ln.links(scene), *_inherited(scene)):
            if link.target.id and points_here(link.target):
                used_by.append(self._use(scene, link.place, link.target))
            elif link.target.id and link.holder in parts:
                uses.append(self._use(scene, link.place, link.target))
        guid = self._view.guid(scene.path)
        if guid and not scene.path.lower().endswith(".unity"):
            ids = {each.id for each in parts} | {
                stub for stub in scene.aliases if scene.get(stub) in parts
            }
            used_by += self._users(
                guid, ids | {PREFAB_ASSET_ID} if found in scene.roots else ids, scene.path
            )
        return f"{scene.path}:{ln.object_name(found)}", used_by, uses

    def _users(self, guid: str, ids: set[int] | None, own: str | None) -> list[Use]:
        return [
            use
            for path in self._usage.files_naming([guid])
            if path.removesuffix(".meta") != own
            for use in self._in_file(path, guid, ids)
        ]

    def _in_file(self, path: str, guid: str | None, ids: set[int] | None = None) -> list[Use]:
        """A file's references to one asset, or to any other."""
        mentions = self._usage.mentions_in(path, [guid] if guid else None)
        outside = Scene(self._view, UnityFile(path, "", {}))
        return [self._use(outside, *each) for each in mentions if not ids or each.target.id in ids]

    def _label(self, target: FileRef) -> str:
        return self._view.guids.label(target) or f"guid:{target.guid}"

    def _use(self, scene: Scene, place: Place, target: FileRef) -> Use:
        name = ln.target_name(scene, target) or (
            self._label(target) if target.guid else f"object {target.id}"
        )
        if (
            place.field == "m_Script"
            and name.startswith("guid:")
            and place.component != "MonoBehaviour"
        ):
            name = f"{place.component} ({name})"
        doubt = self._presence.doubt(scene, target, place.field or "") if target.id else None
        problem = doubt and (
            f"missing: {doubt.reason}" if doubt.is_missing else "cannot be resolved here"
        )
        return Use(**structs.asdict(place), target=name, problem=problem)


def _inherited(scene: Scene) -> Iterator[ln.FileReference]:
    """The references that instances take from their prefabs unchanged."""
    for holder in scene.objects.values():
        if holder.source and (document := holder.base):
            values = {key: value for key, value in holder.fields.items() if key not in ln.STRUCTURE}
            overridden = {f.stored_keys(values, f.split_path(path)) for path in holder.overrides}
            for keys, written in f.references(values):
                if keys not in overridden:
                    yield ln.FileReference(
                        scene, document, keys, holder, ln.field_name(values, keys), f.ref(written)
                    )
