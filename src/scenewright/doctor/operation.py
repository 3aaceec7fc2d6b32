"""Checking everything between Scenewright and the Editor, and saying how to mend it."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Annotated

from scenewright.core.catalog import Effect, PathUse
from scenewright.core.errors import Refused, ScenewrightError, bad_argument, option_fix
from scenewright.core.operation import operation
from scenewright.doctor.report import Check, Checkup
from scenewright.engine.context import Context
from scenewright.operations.status import EditorStatus

_EXERCISES = ("compile", "play", "input", "test", "editor_capture")
_PATIENCE = 2.0
_CATALOG_SECONDS = 10
# Folder names hold spaces, so a path runs to the next quote or the end of the line.
_ABSOLUTE_PATH = re.compile(r"""(?<![\w>])(?:[A-Za-z]:[\\/]|\\\\|/(?=[^/\s'"]+/))[^'"\n]*""")


@operation(Effect.READ, step=False, timeout=600, reports_state=True, shows=("editor status",))
def doctor(
    ctx: Context,
    self_test: Annotated[
        bool, "Also check what Scenewright assumes of this Editor. It changes nothing."
    ] = False,
    write: Annotated[
        bool, "Let the self-test build in a scratch folder and scene, which it then removes."
    ] = False,
    exercise: Annotated[
        list[str] | None,
        "Let the self-test also try these: compile, play, input, test, editor_capture or all.",
    ] = None,
    report: Annotated[
        str | None,
        "Save the table to this new file, without tokens or personal paths.",
        PathUse.OUTPUT,
    ] = None,
) -> Checkup:
    """Find out why the Editor cannot be reached, and how to fix it.

    Notes:
        The self-test checks the package's dialect, its catalog, the shapes of results, that each of
        our C# snippets compiles, and that captures decode. It exits with 1 if a check fails.

        `write` builds in `Assets/ScenewrightSelfTest-*` and deletes that afterwards. It is refused
        in Play mode or with unsaved scenes, and its check of a rollback logs one error. The
        exercises are skipped in Play mode. `input` presses a key and clicks a scratch menu, `test`
        runs the project's first EditMode and PlayMode tests, and `editor_capture` comes last
        because it may crash Unity.
    """
    if (write or exercise) and not self_test:
        option = "--write" if write else "--exercise"
        raise bad_argument(f"{option} is an option of the self-test.", "Add --self-test.")
    exercises = _exercises(exercise or [])
    if (write or exercises) and ctx.options.policy.read_only:
        raise Refused(
            "'write' and 'exercise' of 'doctor' change things, and this call may only read.",
            fix=option_fix(
                "Leave them out, or use `scenewright doctor` or `run`, without --read-only.",
                for_a_call="Leave them out, or use `run` if this server has it.",
            ),
            code="read_only",
        )
    file = ctx.target.output_path(report) if report else None
    if file and (file.exists() or not file.parent.is_dir()):
        raise Refused(
            f"{file} exists, or its folder does not.", fix="Name a new file.", code="bad_argument"
        )
    checkup = examine(ctx)
    if self_test and not checkup.failure():
        from scenewright.doctor.self_test import run_self_test

        checkup = run_self_test(ctx, checkup.checks, write=write, exercises=exercises)
    if file:
        file.write_text(_anonymous(checkup.text(sys.maxsize), ctx.root) + "\n", encoding="utf-8")
        ctx.note(f"The report is in {file}.")
    return checkup


def _exercises(given: list[str]) -> list[str]:
    names = [name.strip() for listed in given for name in listed.split(",")]
    if unknown := [name for name in names if name not in (*_EXERCISES, "all")]:
        fix = f"Give any of {', '.join(_EXERCISES)}, or all."
        raise bad_argument(f"The self-test has no exercise {unknown[0]!r}.", fix)
    return [name for name in _EXERCISES if name in names or "all" in names]


def _anonymous(text: str, root: Path) -> str:
    """Without the project's name or any absolute path. Tokens never get this far."""
    text = _ABSOLUTE_PATH.sub(
        "<path>", text.replace(str(root), "<project>").replace(root.as_posix(), "<project>")
    )
    return re.sub(rf"(?<![\w<]){re.escape(root.name)}(?!\w)", "<project>", text)


def examine(ctx: Context) -> Checkup:
    from importlib.metadata import version

    from scenewright.doctor.arrangements import arrangements

    python = ".".join(map(str, sys.version_info[:3]))
    checks = [
        Check(
            "Scenewright", "pass", f"{version('scenewright')} on Python {python} ({sys.platform})"
        )
    ]
    found = ctx.diagnose(min(_PATIENCE, ctx.deadline.remaining))
    if found.code == "ready":
        catalog = _catalog(ctx)
        status = EditorStatus.of(ctx.root, found)
        if package := ctx.diagnose(0).version:  # The catalog has told it.
            status.pipeline = package.label
        return Checkup([*checks, Check("Editor", "pass", status.facts()), catalog])
    checks.append(Check("Editor", "fail", found.cause, found.fix, found.code))
    if not (found.descriptor or found.code.startswith("package_") or found.code == "old_unity"):
        checks.append(_package(ctx))
    if found.pid is None:
        checks += arrangements(ctx.root, found.code)
    return Checkup(checks)


def _catalog(ctx: Context) -> Check:
    try:
        with ctx.limited(ctx.deadline.within(_CATALOG_SECONDS)):
            return Check("Commands", "pass", f"{len(list(ctx.catalog))} in the catalog")
    except ScenewrightError as error:
        return Check("Commands", "fail", error.message, error.fix, error.code)


def _package(ctx: Context) -> Check:
    from scenewright.pipeline.diagnosis import INSTALL, too_old
    from scenewright.pipeline.protocol.package import PACKAGE, package_installed, package_resolved

    if version := too_old(ctx.root):
        detail = f"The project is Unity {version}, and {PACKAGE} needs Unity 6."
        option = "" if ctx.options.may_edit_files else " (--edit-files)"
        fix = f"Work on its files{option}, or upgrade it to Unity 6 first. {INSTALL}"
        return Check("Package", "fail", detail, fix, "old_unity")
    if not package_installed(ctx.root):
        detail = f"{PACKAGE} is not installed. Until it is, Scenewright works on the files alone."
        return Check("Package", "fail", detail, INSTALL, "package_missing")
    if package_resolved(ctx.root):
        return Check("Package", "pass", f"{PACKAGE} is in the project.")
    detail = (
        f"{PACKAGE} is in the project's manifest, but not loaded yet. Unity loads it as it starts, "
        "or at the next refresh: bring it to the front, or choose Assets > Refresh."
    )
    return Check("Package", "pass", detail)
