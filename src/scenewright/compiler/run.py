"""One compile with no Editor: chooses the method, and sums up what is known."""

import hashlib
from graphlib import CycleError
from pathlib import Path
from typing import NamedTuple

from scenewright.compiler.configuration import Configuration, host_platform
from scenewright.compiler.derive import Deriver
from scenewright.compiler.job import CompileJob
from scenewright.compiler.last_build import find_last_build, imported_checkout
from scenewright.compiler.packages import PackageFinder, absent_packages
from scenewright.compiler.replay import Replayer, Stale
from scenewright.compiler.result import AssemblyVerdict, CompileReport
from scenewright.compiler.roslyn import Roslyn
from scenewright.compiler.schedule import run_jobs
from scenewright.compiler.sources import Sources
from scenewright.compiler.toolchain import NoToolchain, Toolchain, find_toolchain
from scenewright.core.deadline import Deadline
from scenewright.core.errors import option_fix
from scenewright.core.text import counted, some
from scenewright.core.unread import Unread
from scenewright.host.cache_folder import cache_folder
from scenewright.host.choose_project import unity_version as project_version
from scenewright.host.installs import version_key
from scenewright.host.locks import folder_lock
from scenewright.project.store.settings import Version, unity_version
from scenewright.project.store.workspace import ProjectFiles
from scenewright.unity.compile_error import CompileError
from scenewright.unity.platforms import Platform

_ONLY_UNITY = ["IL post-processing", "Burst", "shaders", "the API Updater"]
_GET_A_COMPILER = option_fix(
    "Install the project's Unity with Unity Hub, or give --unity the folder of an install or of an "
    "unpacked Editor archive. No Editor is started.",
    for_a_call="Names and types are checked once the user has installed the project's Unity.",
)
_GET_PACKAGES = "Pass --fetch-packages to download registry packages, or open the project in Unity."


class CompileRequest(NamedTuple):
    """What the caller chose."""

    unity: str | None
    player: Platform | None
    fetch_packages: bool
    may_run_analyzers: bool
    accepts_other_version: bool


class CompileRun:
    """Compiles a project by the best method that this machine allows."""

    def __init__(self, files: ProjectFiles, deadline: Deadline, request: CompileRequest) -> None:
        self._files = files
        self._deadline = deadline
        self._request = request
        self._root = files.workspace.root
        self._report = CompileReport()
        self._checkout = imported_checkout(self._root, deadline)
        self._build = find_last_build(self._checkout, request.player)

    def run(self) -> CompileReport:
        wanted = project_version(self._root)
        try:
            tools = find_toolchain(wanted, self._request.unity)
        except NoToolchain as reason:
            self._check_syntax(str(reason))
        else:
            self._compile(tools, self._version_of(tools, wanted))
        return self._report

    def _version_of(self, tools: Toolchain, wanted: str | None) -> Version:
        if tools.version is None:
            self._report.notes.append(
                f"The version of {tools.contents} is not known, and was trusted."
            )
        elif wanted and tools.version != wanted:
            if not self._request.accepts_other_version:
                fix = option_fix(
                    "Give the project's own Unity, or pass --upgrade to accept this one.",
                    change="give the project's own Unity with `--unity`",
                )
                self._leave_unchecked(f"Unity {wanted}: {tools.version} compiled in its place", fix)
            return version_key(tools.version)[:3]
        return unity_version(self._files)

    def _leave_unchecked(self, what: str, fix: str) -> None:
        self._report.unchecked.append(what)
        self._report.fix = self._report.fix or fix

    def _survey(self, tools: Toolchain | None, version: Version) -> tuple[Sources, Configuration]:
        fetch = self._deadline if tools and self._request.fetch_packages else None
        bundled = tools.package_manager if tools else None
        packages = PackageFinder(self._files, self._checkout, bundled, fetch).find_all()
        sources = Sources(self._files, packages)
        player = self._request.player
        platform = player or (self._build.platform if self._build else host_platform())
        self._report.target = f"{platform.key} player" if player else f"Editor, for {platform.key}"
        self._report.errors += sources.errors
        for folder, error in sources.files.unreadable.items():
            unread = Unread.from_error(folder, error)
            self._leave_unchecked(unread, unread.fix)
        return sources, Configuration(
            sources, version, platform, self._checkout, for_editor=player is None
        )

    def _check_syntax(self, reason: str) -> None:
        from scenewright.compiler.syntax import check_syntax

        report = self._report
        report.method = "syntax"
        self._leave_unchecked(
            f"Names and types: only syntax was checked. {reason}", _GET_A_COMPILER
        )
        sources, configuration = self._survey(None, unity_version(self._files))
        errors, unread = check_syntax(sources, configuration, self._deadline)
        report.errors += errors
        report.unchecked += unread

    def _compile(self, tools: Toolchain, version: Version) -> None:
        report = self._report
        sources, configuration = self._survey(tools, version)
        if sources.errors:
            return
        replayer = self._build and Replayer(self._build, sources, configuration, tools, version)
        if replayer:
            configuration.proven = replayer.with_met_constraints()
        jobs = Deriver(sources, configuration, tools).jobs()
        if replayer:
            self._replay(replayer, jobs)
        self._account_for_conditions(sources, configuration, jobs)
        self._withhold_analyzers(jobs, tools)
        folder = self._output_folder(configuration)
        try:
            with folder_lock(folder, "compiling this project", self._deadline):
                endings = run_jobs(jobs, Roslyn(tools, sources.files, folder, self._deadline))
        except CycleError as cycle:
            names = cycle.args[1]
            message = f"Assemblies refer to each other in a circle: {' -> '.join(reversed(names))}."
            report.errors.append(
                CompileError(sources.assemblies[names[0]].path, 1, 1, None, message)
            )
            return

        is_short_of_packages = bool(absent_packages(sources.packages))
        fix = _GET_PACKAGES if is_short_of_packages else ""
        for name, ending in sorted(endings.items()):
            report.errors += ending.errors
            if jobs[name].is_own or ending.verdict == "unchecked":
                report.assemblies.append(AssemblyVerdict(name, ending.verdict, ending.reason))
            if ending.verdict in ("unchecked", "blocked"):
                self._leave_unchecked(f"{name}: {ending.reason}", fix)
        if sources.homeless:
            scripts = f"{counted(len(sources.homeless), 'script')} in no assembly"
            self._leave_unchecked(f"{scripts}: {some(sources.homeless, 3)}", fix)
        report.only_unity_checks = list(_ONLY_UNITY)
        if self._request.player and not tools.player_engine(self._request.player):
            report.only_unity_checks.append(
                "engine members that only the Editor has, as this target's support is not installed"
            )

    def _replay(self, replayer: Replayer, jobs: dict[str, CompileJob]) -> None:
        stale = []
        for job in sorted(jobs.values(), key=lambda job: (not job.is_own, job.name)):
            try:
                replayer.replay(job)
            except Stale as reason:
                stale.append(f"{job.name} ({reason})")
        if stale:
            self._report.notes.append(f"Unity's last build no longer fits {some(stale, 3)}.")
        else:
            self._report.method = "replay"
        if self._checkout != self._root:
            self._report.notes.append(f"The Library of {self._checkout} was borrowed.")

    def _account_for_conditions(
        self, sources: Sources, configuration: Configuration, jobs: dict[str, CompileJob]
    ) -> None:
        """Name the own assemblies that are left out, and the code whose symbols are not known."""
        left_out = []
        for name, assembly in sorted(sources.assemblies.items()):
            if not (assembly.scripts and sources.is_own(assembly.path)):
                continue
            if name not in jobs:
                left_out.append(name)
            if unknown := configuration.unknown_symbols(assembly):
                symbol, package = min(unknown.items())
                reason = f"{symbol} depends on the version of {package}, which is not on disk"
                if name in jobs:
                    jobs[name].gaps.append(reason)
                elif assembly.definition.define_constraints:
                    self._leave_unchecked(f"{name}: {reason}", "Open the project in Unity once.")
        if left_out and configuration.for_editor:
            self._report.notes.append(
                f"Left out by their platforms or constraints, as in Unity: {some(left_out, 5)}."
            )

    def _withhold_analyzers(self, jobs: dict[str, CompileJob], tools: Toolchain) -> None:
        """An analyzer that does not come with Unity is the project's code."""
        if self._request.may_run_analyzers:
            return
        for job in jobs.values():
            trusted = list(filter(tools.holds, job.arguments.analyzers))
            if trusted != job.arguments.analyzers:
                job.arguments.analyzers = trusted
                withheld = "read-only mode runs none of the project's analyzers and generators"
                job.doubts.append(withheld)
                job.gaps.append(withheld)

    def _output_folder(self, configuration: Configuration) -> Path:
        project = hashlib.sha256(bytes(self._root)).hexdigest()[:16]
        variant = "editor" if configuration.for_editor else configuration.platform.key
        folder = cache_folder() / "compile" / project / variant
        folder.mkdir(parents=True, exist_ok=True)
        return folder
