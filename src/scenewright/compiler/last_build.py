"""What Unity's last build left in `Library/Bee`. It may be old, or come from a stranger."""

import json
import math
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from scenewright.core.deadline import Deadline
from scenewright.project.store.git import GitError, Repository
from scenewright.unity.platforms import PLATFORMS, Platform

_GRAPH = re.compile(r"(\d+)[0-9a-f]{5}([EP])(?:Dev|Dbg|Chk|Ins)*\.dag")
_LOG_HEAD_BYTES = 4096
_TRACE_TIME = re.compile(rb'"ts": *(\d{16})\b')


class LastBuild:
    """The folder of response files for one target, in the Editor or in a player."""

    def __init__(self, checkout: Path, folder: Path, platform: Platform) -> None:
        self.checkout = checkout
        self.folder = folder
        self.platform = platform

    def response_file(self, assembly: str) -> Path:
        return self.folder / f"{assembly}.rsp"

    def built_at(self, assembly: str) -> float:
        """When Unity wrote a response file. A copy of the Library has the time of the copying."""
        return min(self.response_file(assembly).stat().st_mtime, self._ended_at)

    @cached_property
    def _ended_at(self) -> float:
        """The time that Unity wrote into the trace of its last build, which no copy changes."""
        trace = self.checkout / "Library/Bee/fullprofile.json"
        with suppress(OSError), trace.open("rb") as head:
            if microseconds := _TRACE_TIME.search(head.read(_LOG_HEAD_BYTES)):
                return int(microseconds[1]) / 1e6
        return math.inf

    @cached_property
    def failed(self) -> set[str]:
        """The assemblies whose compile failed in that build, so that their outputs are older."""
        failed = set()
        with suppress(OSError, ValueError):
            for line in (self.checkout / "Library/Bee/tundra.log.json").read_bytes().splitlines():
                if b'"annotation":"Csc ' in line and b'"noderesult"' in line:
                    node = json.loads(line)
                    if node.get("exitcode"):
                        failed.add(Path(str(node.get("outputfile"))).stem)
        return failed


def imported_checkout(root: Path, deadline: Deadline) -> Path:
    """The project whose Library serves: this one, or for a git worktree with none, the main one."""
    repository = Repository(root, deadline)
    is_worktree = repository.top and (repository.top / ".git").is_file()
    if (root / "Library/Bee").is_dir() or not (repository.top and is_worktree):
        return root
    with suppress(GitError):
        shared = repository.run("rev-parse", "--git-common-dir").decode(errors="replace").strip()
        main = (repository.top / shared).resolve().parent / root.relative_to(repository.top)
        if (main / "Library").is_dir():
            return main
    return root


def find_last_build(checkout: Path, player: Platform | None) -> LastBuild | None:
    """The Editor's latest build, or the latest one of a player. Old ones stay behind."""
    by_number = {platform.number: platform for platform in PLATFORMS.values()}
    builds = []
    for folder in checkout.glob("Library/Bee/artifacts/*.dag"):
        name = _GRAPH.fullmatch(folder.name)
        platform = by_number.get(int(name[1])) if name else None
        if not (name and platform):
            continue
        is_wanted = name[2] == "E"
        if player:
            is_wanted = name[2] == "P" and platform == player and "Dev" not in folder.name
        if is_wanted:
            builds.append(LastBuild(checkout, folder, platform))
    log_head = b""
    with suppress(OSError), (checkout / "Library/Bee/tundra.log.json").open("rb") as log:
        log_head = log.readline(_LOG_HEAD_BYTES)

    def recency(build: LastBuild) -> tuple[bool, float]:
        return f'/{build.folder.name}"'.encode() in log_head, build.folder.stat().st_mtime

    return max(builds, key=recency, default=None)
