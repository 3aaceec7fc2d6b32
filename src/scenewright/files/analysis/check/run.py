"""Finds a project's faults, or those that are new since a git revision."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused
from scenewright.files.analysis.check.conflicts import conflicts
from scenewright.files.analysis.check.findings import KINDS, Finding, Findings
from scenewright.files.analysis.check.metas import check_metas
from scenewright.files.analysis.check.missing_targets import IN_PACKAGE, History, Presence
from scenewright.files.analysis.check.result import CheckResult, Fault
from scenewright.files.analysis.results import one_line, window
from scenewright.files.index import file_references as ln
from scenewright.files.index.place import Place
from scenewright.files.model.assets import SCENE_ASSET_ID
from scenewright.files.model.graph import TRANSFORMS, Component, Scene
from scenewright.files.model.view import ProjectView
from scenewright.files.store import builtin_assets
from scenewright.files.store.git import Repository, Revision
from scenewright.files.store.workspace import MANIFEST
from scenewright.files.text import fields as f
from scenewright.files.text.document import Document, Unreadable

_NOT_TEXT = {
    "binary_file": "binary files",
    "lfs_pointer": "Git LFS pointers",
    "not_unity_yaml": "files in other formats",
}
_INDEX = re.compile(r"\[\d+\]")


def check(
    view: ProjectView,
    deadline: Deadline,
    *,
    since: str | None,
    github: bool,
    offset: int,
    limit: int | None,
) -> CheckResult:
    repository = Repository(view.workspace.root, deadline, view.source.unsaved)
    revision = (
        None if since is None else Revision(repository, since, view.source, ln.READ_AT_REVISION)
    )
    history = History(repository, revision.changed.values() if revision else ())
    past = ProjectView(view.workspace, revision) if revision else None
    now = Survey(view, history, past)
    paths = now.paths()
    found = now.run(paths, deadline)
    faults = [each.fault for each in found]
    if past and found:
        faults = _new_faults(now, Survey(past, history), deadline)
    if history.problem and history.problem.code == "git_failed":
        now.findings.skip(f"git's record of deleted assets ({history.problem.message})")
    faults.sort(key=lambda fault: (KINDS.index(fault.kind), fault.file, fault.line))
    shown = window(faults, offset, limit)
    locate = now.view.location
    return CheckResult(
        total=len(faults),
        counts=dict(Counter(fault.kind for fault in faults)),
        offset=offset,
        faults=shown,
        unchecked=list(now.findings.unchecked.values()),
        absent_packages=now.presence.absent,
        files=len(paths),
        since=since,
        known=len(found) - len(faults),
        annotations=[_annotation(each, repository.from_top(locate(each.file))) for each in shown]
        if github
        else None,
    )


class Survey:
    """One look at one state of the project. What it cannot resolve is set apart if `past` did not have it."""

    def __init__(
        self, view: ProjectView, history: History, past: ProjectView | None = None
    ) -> None:
        self.view, self.findings, self._past = view, Findings(), past
        self._named_before: dict[str, frozenset[str] | str] = {}
        self.presence = Presence(view, history)
        try:
            view.json(MANIFEST)
        except Unreadable as error:
            # The rest can still be checked, as long as nothing is assumed about packages.
            view.dependencies = {f"whatever {MANIFEST} lists": ""}
            if not conflicts(view, MANIFEST):
                self._report(error)

    def paths(self) -> list[str]:
        others = [
            *self.view.paths(*ln.OTHER_TEXT, *ln.CODE),
            MANIFEST,
            "Packages/packages-lock.json",
        ]
        others.append(f"{ln.SETTINGS}/ProjectVersion.txt")
        return ln.text_assets(self.view) + [
            path for path in others if path in self.presence.entries or self.view.read(path)
        ]

    def run(self, paths: list[str], deadline: Deadline) -> list[Finding]:
        check_metas(self.presence, self.findings)
        for path in ln.in_time(paths, deadline):
            markers = conflicts(self.view, path)
            for marker in markers:
                self.findings.fault(
                    "merge_conflict", marker, "a merge-conflict marker was left here"
                )
            if not markers and path.lower().endswith(ln.TEXT_ASSETS):
                self._check_asset(path)
        return self.findings.faults

    def identity(self, path: str) -> str:
        """What a file stays when it is moved."""
        guid = self.view.guid(path.removesuffix(".meta"))
        return guid if guid and len(self.view.guids.own.get(guid, ())) == 1 else path

    def _report(self, error: Unreadable) -> None:
        place = Place(error.path, error.line)
        if error.code not in _NOT_TEXT:
            kind = error.code if error.code in KINDS else "malformed_file"
            self.findings.fault(kind, place, error.problem)
        elif error.code == "not_unity_yaml" and error.path.lower().endswith((*ln.GRAPHS, ".mat")):
            self.findings.fault("malformed_file", place, error.problem)
        else:
            self.findings.skip(_NOT_TEXT[error.code], place)

    def _check_asset(self, path: str) -> None:
        try:
            scene = self.view.scene(path)
            self._check_structure(scene)
            for link in (*ln.links(scene), *_build_scenes(scene)):
                self._check_link(link)
        except Unreadable as error:
            if error.path == path:
                self._report(error)
            else:
                self.findings.skip("files that use a malformed one", Place(path, 1))
        except Refused as error:
            if error.code == "prefab_cycle" and f": {path} ->" in error.message:
                self._report_cycle(path, error.message)
            else:
                self.findings.skip(f"files that cannot be expanded ({error.code})", Place(path, 1))
        self.view.forget(path)

    def _report_cycle(self, path: str, message: str) -> None:
        def is_next(document: Document) -> bool:
            source = self.view.guids.path(f.ref(document.peek("m_SourcePrefab")).guid)
            return f"{path} -> {source}" in message

        line = next(
            (each.line for each in self.view.file(path).documents.values() if is_next(each)), 1
        )
        self.findings.fault("prefab_cycle", Place(path, line), message.rstrip("."))

    def _check_structure(self, scene: Scene) -> None:
        for problem in scene.problems:
            place = ln.place(scene, problem.line, scene.get(problem.id))
            kind = (
                "broken_parent_link"
                if re.search("parent|child|ancestor", problem.message)
                else "broken_reference"
            )
            self.findings.fault(kind, place, problem.message, (problem.id, problem.message))
        for each in scene.objects.values():
            if isinstance(each, Component) and each.document:
                owner = f.ref(each.document.fields.get("m_GameObject")).id
                if scene.get(owner) is not each.owner and owner not in scene.hidden:
                    kind = (
                        "broken_parent_link" if each.class_id in TRANSFORMS else "broken_reference"
                    )
                    place = ln.place(
                        scene, each.document.line_of(("m_GameObject",)), each, "m_GameObject"
                    )
                    self.findings.fault(
                        kind, place, f"it names {owner} as its GameObject", (each.id, owner)
                    )
        for instance in scene.instances.values():
            if instance.unexpanded == "model" and instance.root:
                self.findings.skip(
                    "instances of models, whose contents only Unity can import",
                    ln.place(scene, instance.document.line, instance.root),
                )

    def _is_new(self, link: ln.FileReference) -> bool:
        path, guid = link.scene.path, link.target.guid
        if guid in builtin_assets.PACKAGE_SCRIPTS or guid in builtin_assets.PACKAGE_ASSETS:
            return False
        if self._past and path not in self._named_before:
            self._named_before[path] = self._past.derive(path, ln.named_guids) or frozenset()
        return path in self._named_before and guid not in self._named_before[path]

    def _check_link(self, link: ln.FileReference) -> None:
        identifier = f.text(link.document.fields.get("m_EditorClassIdentifier"))
        is_script = link.field == "m_Script"
        if is_script and not link.target.id:
            # An asset may name its class instead, if the class has no file of its own.
            is_setting = link.scene.path.startswith(ln.SETTINGS)
            if isinstance(link.holder, Component) or not (identifier or is_setting):
                self.findings.fault(
                    "missing_script", link.place, "it names no script", link.document.id
                )
            return
        doubt = self.presence.doubt(link.scene, link.target, link.field, identifier)
        if doubt is None:
            return
        if not doubt.is_missing:
            reason = (
                f"new {doubt.reason}"
                if doubt is IN_PACKAGE and self._is_new(link)
                else doubt.reason
            )
            self.findings.skip(reason, link.place if self.findings.wants_example(reason) else None)
            return
        kind = "missing_script" if is_script else "broken_reference"
        kind = "missing_prefab" if link.field in ln.PREFAB_KEYS else kind
        # While its .meta is left, putting the file back mends a reference. Losing that too is a new fault.
        has_meta = link.target.guid in self.view.guids.own
        identity = link.document.id, _INDEX.sub("", link.field), link.target, has_meta
        self.findings.fault(kind, link.place, doubt.reason, identity)


def _build_scenes(scene: Scene) -> Iterator[ln.FileReference]:
    """The enabled scenes of the build. Unity finds each by its GUID or its path."""
    if document := scene.file.first("EditorBuildSettings"):
        for index, entry in enumerate(map(f.mapping, f.items(document.fields.get("m_Scenes")))):
            if (
                entry.get("enabled") == "1"
                and scene.view.is_folder(f.text(entry.get("path"))) is None
            ):
                keys, target = (
                    ("m_Scenes", index),
                    f.FileRef(SCENE_ASSET_ID, f.text(entry.get("guid")) or "none"),
                )
                yield ln.FileReference(
                    scene, document, keys, scene.get(document.id), f.join_path(keys), target
                )


def _new_faults(now: Survey, before: Survey, deadline: Deadline) -> list[Fault]:
    """Only files that have a fault now are read as they were, so untouched files are judged like any other."""

    def key(survey: Survey, finding: Finding) -> Hashable:
        return finding.fault.kind, survey.identity(finding.fault.file), finding.identity

    faulty = {each.fault.file for each in now.findings.faults}
    identities = set(map(now.identity, faulty))
    paths = [
        path for path in before.paths() if path in faulty or before.identity(path) in identities
    ]
    earlier = before.run(paths, deadline)
    by_path = Counter((each.fault.kind, each.fault.file, each.identity) for each in earlier)
    by_guid = Counter(key(before, each) for each in earlier)
    new = []
    for each in now.findings.faults:
        here, moved = (each.fault.kind, each.fault.file, each.identity), key(now, each)
        if by_path[here] <= 0 and by_guid[moved] <= 0:
            new.append(each.fault)
        by_path[here] -= 1
        by_guid[moved] -= 1
    return new


def _annotation(fault: Fault, file: str) -> str:
    """A GitHub Actions workflow command."""

    def escaped(text: str, signs: str) -> str:
        return text.translate({ord(sign): f"%{ord(sign):02X}" for sign in signs})

    message = one_line(escaped(f"{fault.subject}: {fault.message}".removeprefix(": "), "%\r\n"))
    file = escaped(file, "%\r\n:,")
    return f"::error file={file},line={fault.line},title={fault.kind.replace('_', ' ')}::{message}"
