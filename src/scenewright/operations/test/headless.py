"""Running tests with no Editor open: Unity is started once for each mode."""

from __future__ import annotations

import re

from scenewright.core.errors import Failed
from scenewright.engine.context import Context
from scenewright.host.launch import new_log
from scenewright.operations.support.headless import compile_errors_of, run_headless
from scenewright.operations.test.nunit import read_report
from scenewright.operations.test.report import MODE_NAMES, TestReport
from scenewright.operations.test.shards import TestAssembly, assemblies_with_tests, shard_of

_FRAMEWORK = "com.unity.test-framework"
_REGEX_SIGNS = re.compile(r"[\\.^$|?*+()\[\]{}]")
# Unity would split a filter at ; or , negate it at ! and take a leading - for another flag.
_UNITYS_SIGNS = re.compile(r"""[;,!"']|^-""")


def run_tests_headless(
    ctx: Context,
    report: TestReport,
    filter_type: str | None,
    shard: str | None,
    *,
    include_explicit: bool,
) -> None:
    """Add each of the report's modes to it, judged by the XML that this very run wrote."""
    _require_framework(ctx)
    share = None if shard is None else shard_of(ctx.files, shard, report.modes)
    for mode in report.modes:
        selection = _selection(ctx, mode, report.filter, filter_type, share)
        if selection is None:
            continue
        if include_explicit and not selection:
            selection = ["-testFilter", ".+"]  # Unity runs an Explicit test that a filter names.
        log = new_log(ctx.root, "test")
        results = log.with_suffix(".xml")
        flags = ["-runTests", "-testPlatform", MODE_NAMES[mode], "-testResults", str(results)]
        unity = run_headless(ctx, "test", [*flags, *selection], log)
        status = read_report(results)
        ending = unity.facts.marks.get("tests_ended", "")
        # Once tests have run, a line that looks like a compile error may be their own output.
        ran_tests = bool(status and status["results"])
        if "compilation errors" in ending or (unity.facts.errors and not ran_tests):
            report.compile_errors = compile_errors_of(unity, unity.compile_failure())
            return
        if "(RunError)" in ending:
            status = (status or {}) | {"status": "error", "message": ending}
        if status is None and "No tests were executed" not in ending:
            failure = unity.early_exit("it had written a test report")
            report.compile_errors = compile_errors_of(unity, failure)
            return
        report.add(mode, status or {"status": "no_tests"}, ctx.root)
        if report.problem:
            return


def _require_framework(ctx: Context) -> None:
    """Without the package Unity ignores -runTests, and never ends."""
    from scenewright.project.store.settings import installed

    files = ctx.files
    # Other packages bring it along, which only the lock file shows.
    is_known = bool(files.json("Packages/packages-lock.json"))
    brought_along = any(
        re.search(r"\.(ide|feature)\.|\.pipeline$", name) for name in files.dependencies
    )
    if _FRAMEWORK not in installed(files) and (is_known or not brought_along):
        raise Failed(
            f"The project lacks {_FRAMEWORK}, so it has no tests.",
            fix="Add that package to Packages/manifest.json.",
            code="no_tests",
        )


def _selection(
    ctx: Context,
    mode: str,
    text: str | None,
    filter_type: str | None,
    shard: list[TestAssembly] | None,
) -> list[str] | None:
    """The flags that pick the tests, as Pipeline's filter would. None if they would pick none."""
    flags = []
    assemblies = shard
    if text and filter_type == "Assembly":
        candidates = assemblies_with_tests(ctx.files) if shard is None else shard
        assemblies = [
            assembly for assembly in candidates if text.casefold() in assembly.name.casefold()
        ]
    elif text and filter_type == "Category":
        flags = ["-testCategory", f"(?i)^{_literal(text)}$"]
    elif text:
        flags = ["-testFilter", f"(?i){_literal(text)}"]
    if assemblies is None:
        return flags
    names = [assembly.name for assembly in assemblies if assembly.mode == mode]
    return [*flags, "-assemblyNames", ";".join(names)] if names else None


def _literal(text: str) -> str:
    """A regular expression for just this text."""
    literal = _REGEX_SIGNS.sub(r"\\\g<0>", text)
    return _UNITYS_SIGNS.sub(lambda sign: f"\\x{ord(sign[0]):02X}", literal)
