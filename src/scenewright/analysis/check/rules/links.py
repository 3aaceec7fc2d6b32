"""Checks that every reference of a file has its target, and every script its class."""

import re

from scenewright.analysis.check.dead_data import DeadData
from scenewright.analysis.check.findings import Finding, Findings
from scenewright.analysis.check.project_check import ProjectCheck
from scenewright.analysis.check.rule import FaultKind, Rule
from scenewright.analysis.check.script_classes import ScriptClasses
from scenewright.project.code.saved_fields import ScriptProperty
from scenewright.project.missing.missing_targets import IN_PACKAGE, is_well_known
from scenewright.project.model.graph import MONO_BEHAVIOUR, Component, Scene
from scenewright.project.store.tree import SETTINGS
from scenewright.project.usage import file_references as ln
from scenewright.project.usage.mentions import read_mentions
from scenewright.project.usage.place import Place
from scenewright.unity.file_kinds import FileKind, kind_of
from scenewright.unity_yaml import fields as f

_INDEX = re.compile(r"\[\d+\]")


class Links(Rule):
    kinds = (
        FaultKind("missing_prefab", rank=20),
        FaultKind("missing_script", rank=21),
        FaultKind("broken_reference", rank=40),
    )
    reads = ("ProjectSettings/ProjectVersion.txt",)

    def __init__(self, project: ProjectCheck) -> None:
        super().__init__(project)
        self._classes = ScriptClasses(project.view, project.past)

    def check_file(self, scene: Scene, findings: Findings) -> None:
        dead = DeadData(scene)
        for link in ln.links(scene):
            self._check_link(link, dead, findings)

    def facts_about(self, path: str) -> object:
        if kind_of(path) is not FileKind.SCRIPT:
            return next(self.view.index.stamps([path])) or self.view.read(path)
        # Most edits of a script change none of this.
        main = self.view.scripts.main_class(path)
        problems = self._classes.problem(path, True), self._classes.problem(path, False)
        return main and main.name, problems

    def _check_link(self, link: ln.FileReference, dead: DeadData, findings: Findings) -> None:
        document, target = link.document, link.target
        is_script = link.field == "m_Script"
        identifier = f.text(document.peek("m_EditorClassIdentifier")) if is_script else ""
        if is_script and not target.id:
            self._check_null_script(link, identifier, findings)
            return
        unresolved = self.project.presence.unresolved(link.scene, target, link.field, identifier)
        if unresolved is None:
            if is_script:
                self._check_class(link, dead, findings)
        elif not unresolved.is_missing:
            is_new = unresolved is IN_PACKAGE and self._is_new(link)
            findings.skip(f"new {unresolved.reason}" if is_new else unresolved.reason, _near(link))
        elif not dead.holds(link):
            kind = "missing_script" if is_script else "broken_reference"
            kind = "missing_prefab" if link.field in ln.PREFAB_KEYS else kind
            # With its .meta left, putting the file back mends it. Losing that too is a new fault.
            has_meta = target.guid in self.view.guids.own
            identity = f"{document.id} {_INDEX.sub('', link.field)} {target[:2]} {has_meta}"
            is_only_one = target.guid and document.text.count(target.guid) == 1
            place = _near(link) if is_only_one else link.place
            finding = Finding(kind, place, unresolved.reason, identity, unresolved.cause)
            if link.holder and not is_script:
                finding.saved = ScriptProperty.of(link.holder, link.field)
            findings.add(finding)

    def _check_null_script(
        self, link: ln.FileReference, identifier: str, findings: Findings
    ) -> None:
        # A class with no file of its own is saved with no script. Tile palettes have such a part.
        scene = link.scene
        is_whole_asset = len(scene.objects) == 1 and not scene.path.startswith(SETTINGS)
        if isinstance(link.holder, Component) or (is_whole_asset and not identifier):
            message, identity = "it names no script", str(link.document.id)
            findings.add(Finding("missing_script", link.place, message, identity))

    def _check_class(self, link: ln.FileReference, dead: DeadData, findings: Findings) -> None:
        path = self.view.guids.path(link.target.guid) or ""
        if link.document.class_id != MONO_BEHAVIOUR or kind_of(path) is not FileKind.SCRIPT:
            return
        problem = self._classes.problem(path, isinstance(link.holder, Component))
        if problem and not dead.holds(link):
            fix = self._classes.fix(path)
            identity = str(link.document.id)
            findings.add(
                Finding("missing_class", link.place, problem, identity, problem, fix, path)
            )

    def _is_new(self, link: ln.FileReference) -> bool:
        past = self.project.past
        if past is None or not self.project.marks_new or is_well_known(link.target.guid):
            return False
        before = past.derive(link.scene.path, read_mentions)
        return before is None or link.target.guid not in before.guids


def _near(link: ln.FileReference) -> Place:
    """A reference's place without a second parse: its document's first line with the GUID."""
    document = link.document
    guid = link.target.guid
    offset = (document.text if guid in document.text else document.text.lower()).find(guid)
    line = document.line + document.text.count("\n", 0, max(offset, 0))
    return ln.place(link.scene, line, link.holder, link.field)
