"""`setup git`: the merge driver, its attributes, and the pre-commit hook."""

from __future__ import annotations

import re
import shlex
import sys
from collections import Counter
from pathlib import Path

from scenewright.cli.setup.attributes import DRIVER, own_rules
from scenewright.cli.setup.launch import own_environment
from scenewright.cli.setup.links import require_no_link_out
from scenewright.cli.setup.marked_block import lines_before_block, with_block
from scenewright.core.errors import Failed, Refused
from scenewright.core.results import Result
from scenewright.core.text import counted
from scenewright.engine.context import Context
from scenewright.host.atomic_write import require_writable, write_atomically
from scenewright.merge.git_merge import WorkTree
from scenewright.merge.repository import EXTENSIONS
from scenewright.operations.merge import repository_folder

_SECTION = f"merge.{DRIVER}"
_ATTRIBUTES = ".gitattributes"
_SHEBANG = "#!/bin/sh\n"
_SHELL_SCRIPT = re.compile(r"#!.*\b(?:ba|da|z)?sh\b.*\n")
# If Scenewright cannot start, git would leave our side in the file as though it were the merge.
_FALLBACK = (
    "{ grep -q -e '^<<<<<<<' -e '^version https://git-lfs' %A"
    " || git merge-file -q -L ours -L base -L theirs %A %O %B 2>/dev/null; exit 1; }"
)
_TEAMMATES = (
    "Commit .gitattributes. Git does not share drivers or hooks, so each teammate runs "
    "`scenewright setup git{options}` once in each clone. Until then git merges by lines for them, "
    "and `scenewright merge` settles what that leaves."
)


class GitSetupResult(Result):
    repository: str
    changed: list[str]
    """The files that were changed, or in a dry run would be."""
    dry_run: bool
    undone: bool
    next_step: str

    def text(self, budget: int) -> str:
        verb = "Would change" if self.dry_run else "Changed"
        state = "has nothing to undo" if self.undone else "is already set up"
        lines = [f"{verb} {path}" for path in self.changed] or [f"{self.repository} {state}."]
        return "\n".join([*lines, self.next_step]).rstrip()


def setup_git(ctx: Context, *, pre_commit: bool, undo: bool, dry_run: bool) -> GitSetupResult:
    tree = WorkTree(repository_folder(ctx), ctx.deadline)
    texts = _attribute_files(tree, undo)
    git_folder = (tree.root / tree.line("rev-parse", "--git-common-dir")).resolve()
    hook = git_folder / "hooks" / "pre-commit"
    if undo:
        texts[hook] = _without_hook(_read(hook))
    elif pre_commit:
        texts[hook] = _with_hook(tree, hook, ctx.root)
    texts = {path: text for path, text in texts.items() if text != _read(path)}
    driver = "" if undo else _driver()
    changed = [str(path) for path in texts]
    if hook in texts:
        require_no_link_out(hook, git_folder)
    for path in texts:
        require_writable(path)
    if _configured_driver(tree) != driver:
        changed.insert(0, str(git_folder / "config"))
        if not dry_run:
            _configure(tree, driver)
    if not dry_run:
        _write(texts, hook)
    if not (undo or dry_run):
        _note_exceptions(ctx, tree)
    next_step = "" if undo else _TEAMMATES.format(options=" --pre-commit" if pre_commit else "")
    return GitSetupResult(str(tree.root), changed, dry_run, undo, next_step)


def _command(*words: str) -> str:
    """A line for git's shell that runs this installation, on the repository that git is in."""
    variables = {"SCENEWRIGHT_PROJECT": "", **own_environment()}
    settings = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    python = Path(sys.executable).as_posix()
    return " ".join([*settings, shlex.join([python, "-P", "-m", "scenewright", *words])])


def _driver() -> str:
    """Git puts three temporary files for %O, %A and %B, and their real name, quoted, for %P."""
    return f"{_command('merge').replace('%', '%%')} %O %A %B --path=%P || {_FALLBACK}"


def _configured_driver(tree: WorkTree) -> str:
    return tree.line("config", "--local", "--get", f"{_SECTION}.driver")


def _configure(tree: WorkTree, driver: str) -> None:
    if driver:
        tree.run("config", "--local", "--replace-all", f"{_SECTION}.driver", driver)
    else:
        tree.run("config", "--local", "--remove-section", _SECTION)
    if _configured_driver(tree) != driver:
        raise Failed(
            "git did not save the merge driver.",
            fix="Check that the repository's config file may be written.",
            code="git_failed",
        )


def _read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape") if path.is_file() else ""


def _write(texts: dict[Path, str], hook: Path) -> None:
    for path, text in texts.items():
        if not text:
            path.unlink()
            continue
        is_new = not path.exists()
        write_atomically(path, text.encode(errors="surrogateescape"))
        if path == hook and is_new:
            path.chmod(0o755)


def _attribute_files(tree: WorkTree, undo: bool) -> dict[Path, str]:
    """The new text of the top attributes file, and of those in folders, whose rules outrank it."""
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    nested = [tree.root / path for path in tree.words(*listing, "--", f"*/{_ATTRIBUTES}")]
    top = tree.root / _ATTRIBUTES
    texts = {}
    for path in (top, *nested):
        require_no_link_out(path, tree.root)
        text = _read(path)
        if "\0" in text:
            fix = "Save it as UTF-8, and run this again."
            raise Refused(f"{path} is UTF-16, which git cannot read.", fix=fix, code="bad_config")
        rules = own_rules(lines_before_block(text), _read(top).splitlines(), is_top=path == top)
        texts[path] = with_block(text, [] if undo else rules)
    return texts


def _with_hook(tree: WorkTree, hook: Path, project: Path) -> str:
    """The hook with our check first, since the script that is there may end with `exit`."""
    folder = f"./{project.relative_to(tree.root).as_posix()}".removesuffix("/.")
    # Only new faults count, or one old fault would stop every commit.
    words = ("check", "--staged", "--since", "HEAD", "--project", folder)
    text = _read(hook) or _SHEBANG
    start = _SHELL_SCRIPT.match(text)
    in_use = (tree.root / tree.line("rev-parse", "--git-path", "hooks")).resolve() / hook.name
    if in_use != hook or hook.is_symlink() or start is None:
        raise Refused(
            f"{in_use} is shared or is not a shell script, so nothing was changed.",
            fix=f"Leave out --pre-commit, and have it run `scenewright {shlex.join(words)}`.",
            code="bad_config",
        )
    return with_block(text, [f"{_command(*words)} || exit $?"], start.end())


def _without_hook(text: str) -> str:
    rest = with_block(text, [])
    return "" if rest == _SHEBANG and rest != text else rest


def _note_exceptions(ctx: Context, tree: WorkTree) -> None:
    """Say which of the tracked Unity files git will still not hand to the driver."""
    paths = [path for path in tree.words("ls-files", "-z") if path.lower().endswith(EXTENSIONS)]
    answers = tree.words("check-attr", "-z", "--stdin", "merge", feed=paths)
    examples = dict(zip(answers[2::3], answers[::3], strict=True))
    for value, count in Counter(answers[2::3]).items():
        if value != DRIVER:
            ctx.note(
                f"A rule that was kept sets merge to {value!r} for {counted(count, 'Unity file')}, "
                f"such as {examples[value]}. The driver does not merge those."
            )
