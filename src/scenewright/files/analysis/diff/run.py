"""Which files changed since a git revision, and for Unity's text assets, what changed in them."""

from collections.abc import Iterator

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused
from scenewright.files.analysis.diff.changes import SceneChanges
from scenewright.files.analysis.diff.compare import Comparison, shown
from scenewright.files.analysis.diff.result import Change, ChangeKind, DiffResult
from scenewright.files.analysis.results import window
from scenewright.files.index import file_references as ln
from scenewright.files.model.graph import Scene
from scenewright.files.model.prefabs import build_scene
from scenewright.files.model.view import ProjectView
from scenewright.files.store.asset_paths import asset_path
from scenewright.files.store.git import Repository, Revision
from scenewright.files.store.workspace import MANIFEST
from scenewright.files.text.document import UnityFile, parse_meta


def diff(
    now: ProjectView,
    deadline: Deadline,
    *,
    ref: str,
    under: str | None,
    offset: int,
    limit: int | None,
) -> DiffResult:
    repository = Repository(now.workspace.root, deadline, now.source.unsaved)
    revision = Revision(repository, ref, now.source, ln.READ_AT_REVISION)
    past = ProjectView(now.workspace, revision)
    old, new = _changed(past, revision), _changed(now, revision)
    former = {past.guid(path) or path: path for path in sorted(old - new)}
    moved = {
        path: former.pop(guid)
        for path in sorted(new - old)
        if (guid := now.guid(path)) and guid in former
    }
    paths = (old | new) - set(moved.values())
    if under:
        folder = _existing(under, now, past)
        paths = {
            path
            for path in paths
            if any(f"{each}/".startswith(f"{folder}/") for each in (path, moved.get(path)))
        }
    changes: list[Change] = []
    for path in ln.in_time(
        sorted(paths, key=lambda path: (not path.lower().endswith(ln.TEXT_ASSETS), path)), deadline
    ):
        before = moved.get(path, path if path in old else None)
        if path.endswith(".meta") and (past.read(path) is None) == (now.read(path) is None):
            changes += [Change(path, 1, kind="changed")] * (now.location(path) in revision.changed)
        elif path not in new:
            changes.append(Change(path, 1, kind="removed"))
        else:
            changes += _file_changes(
                past, now, before, path, now.location(path) in revision.changed
            )
    files = len({change.file for change in changes})
    return DiffResult(
        ref, revision.commit, files, len(changes), offset, window(changes, offset, limit)
    )


def _existing(given: str, *views: ProjectView) -> str:
    """A mistyped path must not pass for one with no changes."""
    for view in views:
        path = given.rstrip("/") if given.startswith(ln.SETTINGS) else asset_path(view, given)
        if view.is_folder(path) is not None:
            return path
    raise Refused(
        f"There is no {given}, now or at that ref.", fix="Check the path.", code="asset_not_found"
    )


def _changed(view: ProjectView, revision: Revision) -> set[str]:
    """The files of a snapshot that changed, or whose `.meta` did. An orphaned `.meta` stands for itself."""
    settings = [f"{ln.SETTINGS}/{name}" for name in view.source.list(ln.SETTINGS)]
    manifest = [MANIFEST] * (view.read(MANIFEST) is not None)
    listed = (*view.paths(""), *settings, *manifest)
    files = (
        path for path in listed if not path.endswith(".meta") or view.is_folder(path[:-5]) is None
    )
    return {
        path
        for path in files
        if any(view.location(path + end) in revision.changed for end in ("", ".meta"))
    }


def _file_changes(
    past: ProjectView, now: ProjectView, before: str | None, path: str, is_touched: bool
) -> list[Change]:
    """The entry for the file itself, unless the changes inside it say all, and then those."""
    inside: list[Change] = []
    note = None
    try:
        if is_touched and path.lower().endswith(ln.TEXT_ASSETS):
            # The old text meets today's prefabs, so that only what this file did is told.
            old = (
                build_scene(now, past.file(before))
                if before
                else Scene(now, UnityFile(path, "", {}))
            )
            inside += SceneChanges(old, now.scene(path), past)
            note = None if inside or before != path else "no object differs"
        if before:
            inside += _import_changes(past, now, before, path)
    except Refused as error:
        note = f"not compared: {error.message.rstrip('.')}"
    now.forget(path)
    if before:
        past.forget(before)
    kind: ChangeKind = "added" if before is None else "changed" if before == path else "moved"
    is_told = (
        kind == "changed"
        and inside
        and not note
        and (not is_touched or path.lower().endswith(ln.TEXT_ASSETS))
    )
    entry = Change(path, 1, kind=kind, note=note)
    if kind == "moved":
        entry.before, entry.after = before, path
    return inside if is_told else [entry, *inside]


def _import_changes(
    past: ProjectView, now: ProjectView, before: str, path: str
) -> Iterator[Change]:
    """A changed GUID or import setting."""
    meta, old, new = f"{path}.meta", past.read(f"{before}.meta"), now.read(f"{path}.meta")
    if old == new:
        return
    if old is None or new is None:
        yield Change(meta, 1, kind="removed" if old else "added")
        return
    empty = Scene(now, UnityFile(meta, "", {}))
    for keys, *values in Comparison(empty, empty).fields(
        parse_meta(meta, old), parse_meta(meta, new)
    ):
        was, to = (
            None if each is None else shown(each, lambda to: now.guids.label(to) or to.guid)
            for each in values
        )
        kind: ChangeKind = "added" if was is None else "removed" if to is None else "changed"
        yield Change(meta, 1, field=ln.field_name({}, keys), kind=kind, before=was, after=to)
