"""The manual is run, page by page, in a demo project that is also `~/Game`.

sh       lines that start with `scenewright` must exit 0, or as a closing `# exit 1` says
python   is executed, or run by pytest if it defines tests
json     must parse

A fence with `title="name"` is first saved under that name.
A block under `<!-- not run: why -->` is left alone.
A simulated Editor has the project open, except for `--offline` and `offline=True`.
"""

import json
import re
import shlex
import shutil
from contextlib import ExitStack
from html import unescape
from pathlib import Path

import pytest

from scripts.regenerate import generated
from tests import docs_seeds
from tests.cli_runner import cli, cli_process
from tests.editor import SimulatedEditor
from tests.pytest_runner import run_pytest

ROOT = Path(__file__).resolve().parents[1]
SKILL = next((ROOT / "src").rglob("SKILL.md"))
PAGES = [ROOT / "README.md", SKILL, *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^( *<!-- not run: .*-->\n+)?( *)```(\w*)(.*)\n((?:.*\n)*?) *```$", re.MULTILINE
)


class Reader:
    """Someone who follows one page from top to bottom."""

    def __init__(self, page, project):
        self.project = project
        self.running = ExitStack()
        self._name = page.stem.lower().replace("-", "_")
        self._editor = None
        self._variables = {}
        if seed := getattr(docs_seeds, f"{self._name}_files", None):
            seed(project)

    def follow(self, language, details, code):
        if title := re.search(r'title="(.+?)"', details):
            file = self.project / title[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code, encoding="utf-8")
        if language == "json":
            json.loads(code)
        elif language == "python":
            self._python(code)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("scenewright"):
                    self._command(line)

    def _command(self, line):
        self._open_editor("--offline" not in line)
        words = [
            str(Path(word).expanduser()) if word.startswith("~") else word
            for word in shlex.split(line, True)[1:]
        ]
        if {"console", "--follow"} <= set(words):
            words += ["--timeout", "0.3"]
        done = cli_process(*words) if "serve" in words else cli(*words)
        expected = re.search(r"# exit (\d)", line)
        assert done.code == (int(expected[1]) if expected else 0), f"{line}\n{done.out}{done.err}"

    def _python(self, code):
        self._open_editor("offline=True" not in code)
        if not re.search(r"^def test_", code, re.MULTILINE):
            exec(code, self._variables)
            return
        file = self.project / f"test_{abs(hash((code, self.project)))}.py"
        file.write_text(code, encoding="utf-8")
        reports = run_pytest(file, "--unity-project", self.project)
        assert reports
        assert reports.failures == {}

    def _open_editor(self, wanted):
        if wanted and not self._editor:
            self._editor = self.running.enter_context(SimulatedEditor(self.project, tick=0))
            if seed := getattr(docs_seeds, self._name, None):
                seed(self._editor)
        elif self._editor and not wanted:
            self._editor.quit()
            self.running.close()
            self._editor = None


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert cli("demo", folder / "Game", env={"SCENEWRIGHT_CACHE": str(folder)}).code == 0
    return folder / "Game"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_shows_works(page, demo, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "CODEX_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    shutil.copytree(demo, tmp_path / "Game")
    monkeypatch.chdir(tmp_path / "Game")
    reader = Reader(page, tmp_path / "Game")
    with reader.running:
        for excused, indent, language, details, code in BLOCK.findall(
            page.read_text(encoding="utf-8")
        ):
            if not excused:
                reader.follow(language, details, re.sub(f"(?m)^{indent}", "", code))


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(
            r"\]\((?!\w+:|#)([^)#\s]+)", BLOCK.sub("", page.read_text(encoding="utf-8"))
        )
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_the_generated_files_are_current():
    for path, text in generated():
        assert path.read_text(encoding="utf-8") == text, "Run scripts/regenerate.py."


def test_the_picture_shows_what_the_demo_prints(tmp_path):
    def without_ids(lines):
        return [re.sub(r"file:[\w:-]+|(?<=unity):\d+", "", line) for line in lines if line]

    drawn = re.findall(r">([^<]+)</text>", (ROOT / "docs" / "demo.svg").read_text(encoding="utf-8"))
    printed = ["$ scenewright demo", *cli("demo", cwd=tmp_path).out.splitlines()]
    assert without_ids(map(unescape, drawn)) == without_ids(printed), "Run scripts/draw_demo.py."
