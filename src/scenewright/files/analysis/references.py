"""What uses an asset or an object, and what it uses."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused
from scenewright.files.analysis.check.missing_targets import History, Presence
from scenewright.files.analysis.references_result import ReferencesResult, Use
from scenewright.files.analysis.results import window
from scenewright.files.index import file_references as ln
from scenewright.files.index.place import Place
from scenewright.files.model.assets import Asset
from scenewright.files.model.graph import PREFAB_ASSET_ID, GameObject, Object, Scene
from scenewright.files.model.resolve import FileResolver
from scenewright.files.model.view import ProjectView
from scenewright.files.store.git import Repository
from scenewright.files.text import fields as f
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
        self.unchecked: list[str] = []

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
        """Only the files that name the GUID are parsed."""
        found: list[Use] = []
        paths = [*ln.text_assets(self._view), *self._view.paths(*ln.OTHER_TEXT)]
        for path in ln.in_time(paths, self._deadline):
            named = self._view.derive(path, ln.named_guids) or frozenset()
            if isinstance(named, str):
                self.unchecked.append(f"{path}: {named}")
            elif guid in named and path.removesuffix(".meta") != own:
                found += self._in_file(path, guid, ids)
        return found

    def _in_file(self, path: str, guid: str | None, ids: set[int] | None = None) -> list[Use]:
        """A file's references to one asset, or to any other."""
        own = self._view.guid(path.removesuffix(".meta"))

        def wanted(target: FileRef) -> bool:
            is_other = target.guid not in ("", own)
            return target.guid == guid and (ids is None or target.id in ids) if guid else is_other

        if path.lower().endswith(ln.TEXT_ASSETS):
            try:
                scene = self._view.scene(path)
                written = (*ln.links(scene), *_guid_strings(scene))
                return [
                    self._use(scene, link.place, link.target)
                    for link in written
                    if wanted(link.target)
                ]
            except Refused as error:
                self.unchecked.append(error.message.rstrip("."))
            finally:
                self._view.forget(path)
        elif not path.lower().endswith(ln.OTHER_TEXT):
            return []
        lines = self._view.derive(path, _mention_lines) or ()
        mentions = ((line, FileRef(0, each)) for line, each in lines)
        return [Use(path, line, target=self._label(to)) for line, to in mentions if wanted(to)]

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


def _mention_lines(path: str, data: bytes) -> list[tuple[int, str]]:
    rows = enumerate(data.split(b"\n"), 1)
    return [
        (line, guid.decode().lower())
        for line, row in rows
        for guid in ln.NAMED_GUID.findall(row)
        if guid.strip(b"0")
    ]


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


def _guid_strings(scene: Scene) -> Iterator[ln.FileReference]:
    """The build's scenes and Addressables name an asset by its GUID as text."""
    for document in scene.file.documents.values():
        if "  guid: " in document.text or "GUID" in document.text:
            for keys, value in f.walk(document.fields):
                if len(guid := f.text(value).lower()) == 32 and str(keys[-1]).lower().endswith(
                    "guid"
                ):
                    holder = scene.objects.get(document.id)
                    if holder and scene.view.guids.path(guid):
                        yield ln.FileReference(
                            scene, document, keys, holder, f.join_path(keys), FileRef(0, guid)
                        )
