"""What git knows about a project. However many files there are, it is started only a few times."""

import os
import posixpath
import subprocess
from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.files.store.source import Source

HISTORY_COMMITS = 200

_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules")
# A hook sets these for the repository that runs it, which need not be the project's.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class GitError(Refused):
    default_code = "git_failed"


class Former(NamedTuple):
    """A file as it was before a change: its location, its blob (None if it was new), and a commit that had it so."""

    location: str
    blob: str | None
    commit: str


class Repository:
    """The repository around a project. Locations are relative to the project, which may be a folder of it."""

    def __init__(self, project: Path, deadline: Deadline, unsaved: Collection[str] = ()) -> None:
        self._unsaved = unsaved
        self._project, self._deadline = project, deadline
        self.top = next(
            (folder for folder in (project, *project.parents) if (folder / ".git").exists()), None
        )
        self._prefix = project.relative_to(self.top or project).as_posix()

    def from_top(self, location: str) -> str:
        return posixpath.normpath(f"{self._prefix}/{location}")

    def _location(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self._prefix}")

    def _run(self, *arguments: str, feed: bytes = b"", fetch: bool = True) -> bytes:
        """Git's output. Exit code 1 is its way to say that it found nothing."""
        if self.top is None:
            fix = "Run `git init` there and commit, so that there is something to compare with."
            raise GitError(
                f"{self._project} is not in a git repository.", fix=fix, code="no_repository"
            )
        environment = {
            name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES
        }
        environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
        environment |= {} if fetch else {"GIT_NO_LAZY_FETCH": "1"}
        command = ["git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", *arguments]
        try:
            done = subprocess.run(
                command,
                cwd=self.top,
                env=environment,
                input=feed,
                capture_output=True,
                timeout=self._deadline.remaining,
            )
        except FileNotFoundError:
            raise GitError(
                "git is not installed.", fix="Install git, and put it on the PATH."
            ) from None
        except subprocess.TimeoutExpired:
            message = f"git did not finish {self._deadline.ending}."
            raise Failed(message, fix="Raise the timeout.", code="timeout") from None
        if done.returncode not in (0, 1):
            reason = os.fsdecode(done.stderr).strip().partition("\n")[0].rstrip(".")
            raise GitError(
                f"git {arguments[0]} failed: {reason}.",
                fix="Run `git status` in the project to see why.",
            )
        return done.stdout

    def commit(self, ref: str) -> str:
        """The full id of the commit that a user's ref names. Only such ids reach other git commands."""
        is_word = ref.isprintable() and not ref.startswith(("-", "^"))
        found = (
            self._run("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}").decode().strip()
            if is_word
            else ""
        )
        if not found.isalnum():
            fix = "Name a branch, a tag or a commit. A new repository needs a commit, and a shallow clone `git fetch`."
            raise GitError(
                f"{ref!r} names no commit in this repository.", fix=fix, code="unknown_ref"
            )
        return found

    def changed_since(self, commit: str) -> list[Former]:
        """The files that differ from a commit, on disk or by an unsaved edit. None is untracked."""
        changed = list(self._formers(self._run("diff", *_RAW, commit, "--"), commit))
        edited = set(self._unsaved) - {former.location for former in changed}
        blobs = self._blobs_at(commit) if edited else {}
        return changed + [Former(each, blobs.get(each), commit) for each in sorted(edited)]

    def _blobs_at(self, commit: str) -> dict[str, str]:
        entries = (line.split("\t", 1) for line in _words(self._run("ls-tree", "-z", "-r", commit)))
        return {self._location(path): details.split()[2] for details, path in entries}

    def meta_history(self) -> list[Former]:
        """The `.meta` files that recent commits removed or rewrote, newest first."""
        limits = (f"--max-count={HISTORY_COMMITS}", "--diff-filter=DM", "--format=%P")
        return list(
            self._formers(self._run("log", *_RAW, *limits, "--", "*.meta", fetch=False), "")
        )

    def _formers(self, output: bytes, commit: str) -> Iterator[Former]:
        words = iter(_words(output))
        for word in words:
            if not word.lstrip().startswith(":"):
                commit = word.strip().partition(" ")[0]
                continue
            mode, _, blob, *_ = word.split()
            yield Former(
                self._location(next(words)), blob if mode.startswith(":100") else None, commit
            )

    def untracked(self) -> list[str]:
        return [
            self._location(path)
            for path in _words(self._run("ls-files", "-z", "--others", "--exclude-standard"))
        ]

    def folders(self, commit: str) -> set[str]:
        return {
            self._location(path)
            for path in _words(self._run("ls-tree", "-z", "-r", "-d", "--name-only", commit))
        }

    def ignored(self, locations: Iterable[str]) -> set[str]:
        """Those that an ignore rule matches. Git refuses paths that leave the repository or pass through a link."""
        top = self.top or self._project
        paths = [
            path for path in map(self.from_top, locations) if (top / path).resolve() == top / path
        ]
        feed = b"".join(os.fsencode(f"./{path}\0") for path in paths)
        found = self._run("check-ignore", "-z", "--no-index", "--stdin", feed=feed)
        return {self._location(path) for path in _words(found)}

    def read(self, names: Collection[str], *, fetch: bool = True) -> dict[str, bytes]:
        """The bytes of each blob id, or `commit:path`, that exists."""
        feed = b"".join(os.fsencode(f"{name}\n") for name in names)
        output = self._run("cat-file", "--batch", feed=feed, fetch=fetch) if names else b""
        found, position = {}, 0
        for name in names:
            end = output.index(b"\n", position)
            size, position = output[position:end].rpartition(b" ")[2], end + 1
            if size.isdigit():
                found[name] = output[position : position + int(size)]
                position += int(size) + 1
        return found


def _words(output: bytes) -> list[str]:
    return [word for word in os.fsdecode(output).split("\0") if word]


class Revision:
    """The project at a commit, as a `Source`: the disk with git's changes undone.

    What git does not track, such as downloaded packages, is therefore the same on both sides of a comparison, and
    unchanged files share the disk's cache. Of the changed files, only those that end in `suffixes` can be read.
    """

    def __init__(
        self, repository: Repository, ref: str, disk: Source, suffixes: tuple[str, ...]
    ) -> None:
        self._repository, self._disk, self._suffixes = repository, disk, suffixes
        self.disk = disk.disk
        self.unsaved = ()
        self.commit = repository.commit(ref)
        folders = repository.folders(self.commit)
        if "Assets" not in folders and repository.ignored(["Assets"]):
            fix = "Commit the project, so that there is something to compare with."
            raise GitError(
                f"The repository at {repository.top} ignores this project.",
                fix=fix,
                code="no_repository",
            )
        self.changed = {
            location: Former(location, None, self.commit) for location in repository.untracked()
        }
        self.changed |= {
            former.location: former for former in repository.changed_since(self.commit)
        }
        self._entries: dict[str, dict[str, bool | None]] = {}  # None for what was not there.
        for location, former in self.changed.items():
            folder, name = posixpath.split(location)
            self._entries.setdefault(folder, {})[name] = False if former.blob else None
            while folder:
                was_there = folder in folders
                folder, name = posixpath.split(folder)
                self._entries.setdefault(folder, {})[name] = was_there or None

    @cached_property
    def _blobs(self) -> dict[str, bytes]:
        readable = (
            each
            for location, each in self.changed.items()
            if location.lower().endswith(self._suffixes)
        )
        return self._repository.read({each.blob for each in readable if each.blob})

    def list(self, folder: str) -> dict[str, bool]:
        entries = {**self._disk.list(folder), **self._entries.get(folder, {})}
        return {name: is_folder for name, is_folder in entries.items() if is_folder is not None}

    def read(self, path: str) -> bytes | None:
        former = self.changed.get(path)
        return self._blobs.get(former.blob or "") if former else self._disk.read(path)

    def stamp(self, path: str) -> Hashable | None:
        return self.changed[path].blob if path in self.changed else self._disk.stamp(path)
