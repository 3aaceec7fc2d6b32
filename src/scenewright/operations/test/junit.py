"""A test report as JUnit XML."""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from scenewright.core.errors import Refused
from scenewright.operations.test.report import MODE_NAMES, TestCase, TestReport

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def claim_report(path: Path) -> Path:
    """Remove the last report, so that a broken-off run leaves no green one. Other files stay."""
    if path.exists():
        if not path.is_file() or not _is_report(path):
            raise Refused(
                f"{path} exists and is no JUnit report.", fix="Name another file.", code="exists"
            )
        path.unlink()
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(1000)
    return not head or b"<testsuite" in head


def write_report(report: TestReport, path: Path) -> None:
    suites = Element("testsuites")
    for mode in report.modes:
        if cases := [case for case in report.tests if case.mode == mode]:
            suite = SubElement(suites, "testsuite", name=MODE_NAMES[mode])
            suite.extend([_case(case) for case in cases])
    failure = report.failure()
    if failure and (report.problem or suites.find(".//failure") is None):
        case = SubElement(
            SubElement(suites, "testsuite", name="Run"),
            "testcase",
            classname="Run",
            name=failure.code,
        )
        details = "\n".join(map(str, report.compile_errors))
        SubElement(case, "error", message=_legal(failure.message)).text = _legal(details)
    for group in (suites, *suites):
        counted = {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }
        group.attrib |= {
            name: str(len(group.findall(f".//{tag}"))) for name, tag in counted.items()
        }
        group.set(
            "time", f"{sum(float(case.get('time', 0)) for case in group.iter('testcase')):.3f}"
        )
    indent(suites)
    ElementTree(suites).write(path, encoding="utf-8", xml_declaration=True)


def _case(case: TestCase) -> Element:
    # The arguments of a parameterised test can hold dots of their own.
    method, bracket, arguments = _legal(case.name).partition("(")
    owner, _, name = method.rpartition(".")
    element = Element(
        "testcase", classname=owner, name=name + bracket + arguments, time=f"{case.seconds:.3f}"
    )
    if case.file:
        element.attrib |= {"file": _legal(case.file), "line": str(case.line)}
    if case.outcome == "failed":
        SubElement(element, "failure", message=_legal(case.message)).text = _legal(case.stack_trace)
    elif case.outcome != "passed":
        SubElement(element, "skipped", message=_legal(case.message or case.outcome))
    return element


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
