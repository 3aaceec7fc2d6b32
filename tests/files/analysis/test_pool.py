"""Helper processes make a pass quicker, change no answer, and never outlast their caller."""

import subprocess
import sys
import threading
import time

import psutil
import pytest

import scenewright
from scenewright.core.errors import Failed
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from scenewright.host import pool
from scenewright.project.types import csharp
from tests.files.analysis.projects import MATERIAL, PREFAB, SCENE, SCRIPT, TEXTURE, guid

NEXT_CHUNK = pool._Job.next_chunk
EAGER = {"_CHUNK_BYTES": 1, "_SAMPLE": -1, "_POLL_SECONDS": 0.002}
QUESTIONS = [
    ("references", {"target": SCRIPT}),
    ("references", {"target": "Turret"}),
    ("references", {"target": "Turret.speed"}),
    ("references", {"target": TEXTURE, "transitive": True}),
    ("references", {"target": f"{PREFAB}:/Enemy/Gun"}),
    ("search", {"component": "Turret", "where": ["speed > 1"]}),
    ("search", {"component": "MonoBehaviour"}),
    ("check", {}),
    ("check", {"since": "HEAD"}),
    ("check", {"staged": True}),
    ("unused", {"allow_unread": True}),
    ("hierarchy", {}),
]


@pytest.fixture
def shared(monkeypatch):
    """Every pass is shared, and the helpers do all that they can. It holds their pickled work."""
    works = set()
    for name, value in EAGER.items():
        monkeypatch.setattr(pool, name, value)
    monkeypatch.setattr(pool._Job, "seconds_left", 1)
    monkeypatch.setattr(pool, "_STALLED_SECONDS", 60)
    monkeypatch.setenv(pool.JOBS_VARIABLE, "2")

    def leave_to_helpers(job):
        works.add(job.work)
        is_helper = isinstance(threading.current_thread(), pool._Helper)
        return NEXT_CHUNK(job) if is_helper or not job.work else None

    monkeypatch.setattr(pool._Job, "next_chunk", leave_to_helpers)
    return works


def helpers(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    return [child for child in children if "pool_helper" in " ".join(child.cmdline())]


@pytest.fixture
def troubled(committed):
    game = committed
    game.add("Assets/Scripts/Heavy.cs", "class Heavy : Turret { }")
    game.add("Assets/Scripts/Broken.cs", "class Broken : Turret { int x }")
    for number in range(4):
        game.add(f"Assets/Copies/Level{number}.unity", game.read(SCENE))
        game.add(f"Assets/Copies/Foe{number}.prefab", game.read(PREFAB))
    game.edit("Assets/Copies/Level3.unity", "  m_Name: Base", "  m_Name: {Base")
    game.edit("Assets/Copies/Level2.unity", guid(PREFAB), "7" * 32)
    game.edit(SCRIPT, "aim", "sight")
    game.delete(MATERIAL)
    return game


def test_answers_are_the_same_with_and_without_the_index_and_the_pool(
    troubled, tmp_path, monkeypatch, request
):
    now = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: now() + 60 * 10**9)
    options = Options(project=str(troubled.root), scene=SCENE, timeout=60)

    def answers(engine_for):
        return [engine_for(name).perform(name, given).document() for name, given in QUESTIONS]

    def with_no_index(name):
        monkeypatch.setenv("SCENEWRIGHT_CACHE", str(tmp_path / f"cache{time.monotonic_ns()}"))
        return Engine(options)

    expected = answers(with_no_index)
    assert expected[7]["counts"].keys() >= {"syntax_error", "broken_reference", "malformed_file"}
    for _ in range(2):
        assert answers(lambda name: Engine(options)) == expected

    works = request.getfixturevalue("shared")
    monkeypatch.setenv("SCENEWRIGHT_CACHE", str(tmp_path / "shared"))
    server = Engine(
        Options(project=str(troubled.root), scene=SCENE, timeout=60, keeps_helpers=True)
    )
    assert answers(lambda name: server) == expected
    for work in (b"read_batch", b"Survey", b"guid_uses", b"Query", b"_saved_fields", b"_lost"):
        assert any(work in pickled for pickled in works), work
    assert len(helpers()) >= 1
    server.close()
    assert not helpers()


def test_a_question_about_one_script_parses_only_its_kin(small, monkeypatch):
    small.add("Assets/Heavy.cs", "using Gun = Turret;\nclass /* { */ Heavy\n : Gun { }")
    small.add("Assets/Odd.cs", "class Odd\n#if A\n : Door {\n#else\n : Heavy {\n#endif\n}")
    small.add("Assets/Door.cs", "// A class like Turret.\nclass Door : MonoBehaviour { }")
    small.add("Assets/Lamp.cs", "class Lamp : MonoBehaviour { }")
    parsed, readings = [], csharp.syntax.readings
    monkeypatch.setattr(
        csharp.syntax, "readings", lambda code: parsed.append(code) or readings(code)
    )
    project = scenewright.connect(small.root)
    assert project.references(SCRIPT).used_by
    assert project.search(component="Turret").matches
    assert [code for code in parsed if "class Odd" in code]
    assert not [code for code in parsed if "class Lamp" in code]


def test_a_small_project_starts_no_helper(small, monkeypatch):
    monkeypatch.delattr(pool, "_Helper")
    assert scenewright.connect(small.root).check().total == 0


def test_a_helper_that_dies_changes_no_answer(small, shared, monkeypatch):
    def die(helper, job):
        monkeypatch.setattr(pool._Job, "next_chunk", NEXT_CHUNK)
        helper._process.kill()
        serve(helper, job)

    serve = pool._Helper._serve
    monkeypatch.setattr(pool._Helper, "_serve", die)
    found = scenewright.connect(small.root).references(MATERIAL)
    assert [use.file for use in found.used_by] == [SCENE, PREFAB]


def test_a_helper_that_stalls_changes_no_answer(small, shared, monkeypatch):
    def stall(stream, message):
        if message and message not in shared:  # It is a chunk, and not a job's work.
            monkeypatch.setattr(pool._Job, "next_chunk", NEXT_CHUNK)
            monkeypatch.setattr(pool, "_STALLED_SECONDS", 0)
            threading.current_thread()._process.wait()
        send(stream, message)

    send = pool.send
    monkeypatch.setattr(pool, "send", stall)
    found = scenewright.connect(small.root, timeout=20).references(MATERIAL)
    assert [use.file for use in found.used_by] == [SCENE, PREFAB]
    assert pool._STALLED_SECONDS == 0
    assert not helpers()


def test_a_cancelled_call_ends_its_helpers(small, shared):
    for number in range(400):
        small.write(f"Assets/Many{number % 40}/{number}.txt", "")
    cancel, seen = threading.Event(), []

    def on_progress(progress):
        seen.extend(helpers())
        cancel.set()

    server = Engine(Options(project=str(small.root), keeps_helpers=True))
    with pytest.raises(Failed, match="before the call was cancelled"):
        server.perform("check", cancel=cancel, on_progress=on_progress)
    assert seen
    assert not helpers()


def test_a_script_needs_no_main_guard_and_its_helpers_end_with_it(small, tmp_path, monkeypatch):
    monkeypatch.setenv(pool.JOBS_VARIABLE, "2")
    small.write("pickle.py", "open(__file__ + '.ran', 'w')")
    script = tmp_path / "script.py"
    script.write_text(
        "import scenewright\n"
        "from scenewright.host import pool\n"
        f"vars(pool).update({EAGER})\n"
        "pool._Job.seconds_left = 1\n"
        "collect = pool._Job.collect\n"
        "def pause(job, take, seconds):\n"
        "    if job.work and job.waiting:\n"
        "        job.replies.get(timeout=60)\n"
        "        print('a helper has answered', flush=True)\n"
        "        input()\n"
        "    collect(job, take, seconds)\n"
        "pool._Job.collect = pause\n"
        "print('started', flush=True)\n"
        "scenewright.connect().check()\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], cwd=small.root, text=True, **pipes) as caller:
        said = [caller.stdout.readline(), caller.stdout.readline()]
        started = helpers(caller.pid)
        caller.kill()
    assert said == ["started\n", "a helper has answered\n"]
    assert started
    assert all(map(has_ended, started))
    assert not (small.root / "pickle.py.ran").exists()


def has_ended(process):
    """An orphan stays a zombie where no init process collects it, as in many containers."""
    for _ in range(500):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False
