"""Runs the rules on one state of a project."""

from collections.abc import Collection
from functools import partial
from typing import Any

from scenewright.analysis.check.findings import Finding, Findings
from scenewright.analysis.check.project_check import ProjectCheck
from scenewright.analysis.check.rule import Report
from scenewright.analysis.check.rules import KINDS, RULES
from scenewright.analysis.check.rules.conflicts import conflicts
from scenewright.analysis.check.stamps import report_stamps
from scenewright.analysis.check.uses_of_code import uses_of_code
from scenewright.core.errors import Refused
from scenewright.core.unread import Unread
from scenewright.project.model.view import PrefabCycle
from scenewright.project.store.guids import META_GUIDS
from scenewright.project.usage import file_references as ln
from scenewright.project.usage.mentions import MENTIONS
from scenewright.project.usage.place import Place
from scenewright.unity.file_kinds import is_material, is_meta, is_scene_or_prefab
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, Unreadable
from scenewright.unity_yaml.instances import SOURCE_KEY

_NOT_TEXT = {
    "binary_file": "binary files",
    "lfs_pointer": "Git LFS pointers",
    "not_unity_yaml": "files in other formats",
}


class Survey:
    """The rules at work on one state of a project."""

    def __init__(self, project: ProjectCheck) -> None:
        self.project = project
        self.view = project.view
        self._rules = [rule(project) for rule in RULES]

    def __reduce__(self) -> tuple[Any, ...]:
        return Survey, (self.project,)

    def reports(self) -> dict[str, Report]:
        """Each asset's report, from the index where it still holds."""
        facts = [fact for rule in RULES for fact in rule.facts]
        project = self.project
        index = self.view.index
        # Every check asks git for the deleted assets, and the helpers are then told of them.
        history = project.presence.history
        index.load([META_GUIDS, MENTIONS, *facts], project.deadline, lambda: history.deletions)
        stamps = partial(report_stamps, project, self._rules)
        return index.remember(
            "check", Report, project.assets, stamps, self.report, project.deadline
        )

    def fresh_reports(self, paths: Collection[str]) -> dict[str, Report]:
        wanted = [path for path in self.project.assets if path in paths]
        in_time = ln.in_time(wanted, self.project.deadline)
        return {path: self.report(path) or Report() for path in in_time}

    def report(self, path: str) -> Report | None:
        """None if there is nothing to say of the file."""
        findings = Findings()
        report = Report()
        try:
            scene = self.view.scene(path)
            for rule in self._rules:
                rule.check_file(scene, findings)
            report.code = uses_of_code(scene)
        except Refused as error:
            is_fault = self._report_refusal(path, error, findings)
            if not is_fault and is_scene_or_prefab(path):
                unread = Unread.from_error(path, error)
                report.unread = unread.reason, unread.why
        self.view.release(path)
        report.faults = tuple(findings.faults)
        report.skipped = tuple(findings.skipped.values())
        return report if report.skipped or report.faults or report.code else None

    def all_findings(self, reports: dict[str, Report]) -> list[Finding]:
        """Add what only the whole project can show to the faults of single files."""
        findings = self.project.findings
        for report in reports.values():
            for finding in report.faults:
                if finding.saved is None or finding.saved.is_read(self.view.scripts):
                    findings.add(finding)
        for rule in self._rules:
            rule.check_project(reports, findings)
        for path in self.view.unreadable.keys() - reports.keys():
            if path in self.view.unlisted or is_meta(path):
                findings.unread.append(Unread.from_error(path, self.view.unreadable[path]))
            else:
                findings.skip("files that cannot be opened", Place(path, 1))
        return findings.faults

    def _report_refusal(self, path: str, error: Refused, findings: Findings) -> bool:
        """Note why a file could not be examined. Returns whether a fault accounts for that."""
        if isinstance(error, PrefabCycle):
            self._report_cycle(path, error, findings)
            return True
        if not isinstance(error, Unreadable):
            findings.skip(f"files that cannot be read or expanded ({error.code})", Place(path, 1))
            return False
        place = Place(path, error.line)
        must_be_yaml = is_scene_or_prefab(path) or is_material(path)
        if error.path != path:
            findings.skip("files that use a malformed one", Place(path, 1))
        elif error.code == "merge_conflict":
            findings.faults += conflicts(self.view, path)
        elif error.code not in _NOT_TEXT or (error.code == "not_unity_yaml" and must_be_yaml):
            kind = error.code if error.code in KINDS else "malformed_file"
            findings.add(Finding(kind, place, error.problem))
        else:
            findings.skip(_NOT_TEXT[error.code], place)
            return False
        return True

    def _report_cycle(self, path: str, cycle: PrefabCycle, findings: Findings) -> None:
        def is_next(document: Document) -> bool:
            source = self.view.guids.path(f.ref(document.peek(SOURCE_KEY)).guid)
            return source == cycle.chain[1]

        if cycle.chain[0] != path:
            findings.skip("files that use a prefab cycle", Place(path, 1))
            return
        documents = self.view.file(path).documents.values()
        line = next((document.line for document in documents if is_next(document)), 1)
        findings.add(Finding("prefab_cycle", Place(path, line), cycle.message.rstrip(".")))
