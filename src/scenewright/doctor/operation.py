"""Whether everything between Scenewright and the Editor works, and what to do where it does not."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Annotated

from scenewright.core.catalog import Effect
from scenewright.core.errors import Refused, ScenewrightError
from scenewright.core.operation import operation
from scenewright.doctor.report import Check, Checkup
from scenewright.engine.context import Context
from scenewright.operations.status import EditorStatus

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
    report: Annotated[
        str | None, "Save the table to this new file, without tokens or personal paths."
    ] = None,
) -> Checkup:
    """Find out why the Editor cannot be reached, and how to fix it."""
    if write and not self_test:
        raise Refused(
            "--write is an option of the self-test.", fix="Add --self-test.", code="bad_argument"
        )
    if (write or report) and ctx.options.policy.read_only:
        raise Refused(
            f"'{'write' if write else 'report'}' of 'doctor' writes files, and this call may only read.",
            fix="Leave it out, or use `scenewright doctor` or `run`, without --read-only.",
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

        checkup = run_self_test(ctx, checkup.checks, write=write)
    if file:
        file.write_text(_anonymous(checkup.text(sys.maxsize), ctx.root) + "\n", encoding="utf-8")
        ctx.note(f"The report is in {file}.")
    return checkup


def _anonymous(text: str, root: Path) -> str:
    """Without the project's name or any absolute path. Tokens never get this far."""
    text = _ABSOLUTE_PATH.sub(
        "<path>", text.replace(str(root), "<project>").replace(root.as_posix(), "<project>")
    )
    return re.sub(rf"(?<![\w<]){re.escape(root.name)}(?!\w)", "<project>", text)


def examine(ctx: Context) -> Checkup:
    from importlib.metadata import version

    python = ".".join(map(str, sys.version_info[:3]))
    checks = [
        Check(
            "Scenewright", "pass", f"{version('scenewright')} on Python {python} ({sys.platform})"
        )
    ]
    found = ctx.diagnose(min(_PATIENCE, ctx.deadline.remaining))
    if found.code == "ready":
        return Checkup(
            [
                *checks,
                Check("Editor", "pass", EditorStatus.of(ctx.root, found).facts()),
                _catalog(ctx),
            ]
        )
    checks.append(Check("Editor", "fail", found.cause, found.fix, found.code))
    return Checkup(
        checks
        if found.descriptor or found.code in ("package_missing", "old_unity")
        else [*checks, _package(ctx)]
    )


def _catalog(ctx: Context) -> Check:
    try:
        with ctx.limited(ctx.deadline.within(_CATALOG_SECONDS)):
            return Check("Commands", "pass", f"{len(list(ctx.catalog))} in the catalog")
    except ScenewrightError as error:
        return Check("Commands", "fail", error.message, error.fix, error.code)


def _package(ctx: Context) -> Check:
    from scenewright.host.choose_project import unity_version
    from scenewright.pipeline.diagnosis import INSTALL, PACKAGE, package_installed

    if package_installed(ctx.root):
        return Check("Package", "pass", f"{PACKAGE} is in the project.")
    version = unity_version(ctx.root)
    is_old = version is not None and int(version.partition(".")[0]) < 6000
    upgrade = "It needs Unity 6 or later, so upgrade the project first. " if is_old else ""
    detail = (
        f"{PACKAGE} is not installed. Until it is, Scenewright works on the project's files alone."
    )
    return Check("Package", "fail", detail, upgrade + INSTALL, "package_missing")
