"""Builds, bakes and package changes: work that is started and then polled."""

import json
import time

from ..assets import write_file
from ..catalog import command

GUARDS = "confirm:bool dry-run:bool"
MANIFEST = "Packages/manifest.json"


class LongWork:
    def __init__(self, editor, kind, finish=None, **details):
        self.kind, self.details, self.state, self.error = kind, details, "running", None
        self._began, self._duration = time.monotonic(), editor.options.work_duration
        editor.work[kind] = self

        def end():
            if self.state == "running":
                self.error = editor.options.work_error
                self.state = "failed" if self.error else "completed"
                if finish and not self.error:
                    finish(self)

        editor.later(self._duration, end, outlasts_reload=True)

    def stop(self, state):
        if self.state == "running":
            self.state = state

    def progress(self):
        share = min(1.0, (time.monotonic() - self._began) / (self._duration or 1))
        return {
            "title": self.kind.capitalize(),
            "current": round(share * 100),
            "total": 100,
            "pct": share,
        }


def _status(editor, kind, running):
    work = editor.work.get(kind)
    if work is None:
        return {"status": "idle"}
    status = running if work.state == "running" else work.state
    return {"status": status, **work.details, **({"error": work.error} if work.error else {})}


def _refusal(editor, kind, confirm, dry_run):
    if dry_run:
        return {"status": "dry_run", "success": True, "valid": True}
    if any(work.kind == kind for work in editor.running_work()):
        status, message = "busy", f"Another {kind} is under way."
    elif not confirm:
        status, message = "error", "This needs confirm=true."
    else:
        return None
    return editor.version.inner_failure(
        {"status": status, "success": False, "message": message}, message
    )


@command(
    "build run",
    "build",
    "destructive",
    f"target= output-path/outputPath= profile-name/profileName= options:str[] "
    f"scenes:str[] {GUARDS} timeout:double=60@>=0.9",
    batch="never",
    main_thread=False,
)
def build(editor, target, output_path, confirm, dry_run, **_):
    """Start building a Player."""
    if refusal := _refusal(editor, "build", confirm, dry_run):
        return refusal
    details = {"buildId": f"build_{len(editor.journal)}", "platform": target or "StandaloneLinux64"}
    LongWork(editor, "build", **details, outputPath=output_path or "Builds/Game")
    return {"status": "queued", **details}


@command("build status", "build_status", "read", main_thread=False)
def build_status(editor):
    """Show how the build is going, or its report."""
    status = _status(editor, "build", "building")
    if status["status"] in ("completed", "failed"):
        errors = [{"message": status.pop("error")}] if "error" in status else []
        status.update(status="completed", result="Failed" if errors else "Succeeded")
        status.update(errors=errors, totalErrors=len(errors))
    return editor.version.status(status)


@command("lighting bake", "bake_lighting", "destructive", GUARDS, batch="loose")
def bake(editor, confirm, dry_run):
    """Start baking the open scenes' lighting."""
    if refusal := _refusal(editor, "bake", True, dry_run):
        return refusal
    if delay := editor.options.work_start_delay:
        editor.later(delay, lambda: LongWork(editor, "bake"), outlasts_reload=True)
    else:
        LongWork(editor, "bake")
    return {"status": "baking"}


@command("lighting bake_status", "lighting_bake_status", "read", main_thread=False)
def bake_status(editor):
    """Show how the lighting bake is going."""
    return editor.version.status(_status(editor, "bake", "baking"))


@command("lighting cancel_bake", "cancel_lighting_bake", "idempotent")
def cancel_bake(editor):
    """Stop the lighting bake."""
    bakes = [work for work in editor.running_work() if work.kind == "bake"]
    for work in bakes:
        work.stop("cancelled")
    return {"cancelled": bool(bakes)}


@command(
    "package add",
    "package_add",
    "destructive",
    f"name/identifier!= {GUARDS} wait:bool timeout:double=300@>=0.9",
    batch="never",
    main_thread=False,
)
def add_package(editor, name, confirm, dry_run, wait, **_):
    """Add a package to the project."""
    if refusal := _refusal(editor, "package change", confirm, dry_run):
        return refusal

    def install(_):
        package, _, version = name.partition("@")
        manifest = json.loads(editor.assets.read(MANIFEST))
        manifest["dependencies"][package] = version or "1.0.0"
        write_file(editor.assets.file(MANIFEST), json.dumps(manifest, indent=2))
        editor.later(editor.options.reload_delay, editor.reload)

    work = LongWork(editor, "package change", install, operation="add", argument=name)
    while wait and work.state == "running":
        editor.sleep(0.002)
    result = {**_status(editor, "package change", "in_progress"), "success": not work.error}
    return editor.version.inner_failure(result, work.error) if work.error else result


@command("package status", "package_status", "read", batch="never", main_thread=False)
def package_status(editor):
    """Show how the last package change is going."""
    return editor.version.status(_status(editor, "package change", "in_progress"))


@command(
    "package list",
    "package_list",
    "read",
    "scope=installed include-indirect:bool=true offline:bool timeout:double=60@>=0.9",
    batch="never",
    main_thread=False,
)
def list_packages(editor, **_):
    """List the project's packages."""
    installed = json.loads(editor.assets.read(MANIFEST))["dependencies"]
    packages = [{"name": name, "version": version} for name, version in installed.items()]
    return editor.version.records("packages", packages, success=True)
