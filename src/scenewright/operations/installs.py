"""installs: the Unity Editors on this machine."""

from __future__ import annotations

from contextlib import suppress

from scenewright.core.catalog import Effect
from scenewright.core.errors import ScenewrightError
from scenewright.core.operation import operation
from scenewright.core.results import Record, Result
from scenewright.core.text import listing
from scenewright.engine.context import Context


class InstalledEditor(Record):
    version: str | None
    """None where only starting it would tell."""
    path: str
    source: str


class Installs(Result):
    installs: list[InstalledEditor]
    """The newest first."""
    project_version: str | None
    """The version that the project at hand needs, if there is such a project."""

    def text(self, budget: int) -> str:
        rows = [
            f"{install.version or 'unknown'}  {install.path} ({install.source})"
            for install in self.installs
        ]
        lines = listing(rows, budget - 200, "JSON output has all.")
        if not rows:
            lines.append(
                "No Unity Editor was found. Install one with Unity Hub, or set UNITY_PATH."
            )
        if self.project_version:
            present = any(install.version == self.project_version for install in self.installs)
            state = "installed" if present else "not among them"
            lines.append(f"The project needs {self.project_version}, which is {state}.")
        return "\n".join(lines)


@operation(Effect.READ)
def installs(ctx: Context) -> Installs:
    """List the Unity Editors that are installed on this machine."""
    from scenewright.host.choose_project import unity_version
    from scenewright.host.installs import find_installs, version_key

    found = find_installs(ctx.options.unity)
    found.sort(key=lambda install: version_key(install.version), reverse=True)
    wanted = None
    with suppress(ScenewrightError):  # There need be no project.
        wanted = unity_version(ctx.root)
    rows = [
        InstalledEditor(install.version, str(install.executable), install.source)
        for install in found
    ]
    return Installs(rows, wanted)
