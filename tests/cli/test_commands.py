import json

from tests.cli_runner import cli

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")


def create(name):
    return {"tool": "gameobject create", "params": {"name": name}}


def test_the_template_runs_and_is_never_written_over_a_file(editor, tmp_path):
    assert cli("batch", "template", "-o", "cubes.json", cwd=tmp_path).code == 0
    assert json.loads((tmp_path / "cubes.json").read_bytes()) == cli("batch", "template").json
    done = cli("batch", "run", "cubes.json", "--project", editor.project, cwd=tmp_path)
    assert done.code == 0
    assert "All 9 commands completed successfully" in done.out
    (tmp_path / "cubes.json").write_bytes(b"mine")
    assert cli("batch", "template", "-o", "cubes.json", cwd=tmp_path).code == 2
    assert (tmp_path / "cubes.json").read_bytes() == b"mine"


def test_a_batch_from_stdin_in_each_encoding(editor):
    for encoding in ENCODINGS:
        steps = json.dumps({"commands": [create(f"敵 {encoding}")]}, ensure_ascii=False).encode(
            encoding
        )
        assert cli("batch", "run", "-", "--project", editor.project, stdin=steps).code == 0
    assert list(editor.objects()) == [f"/敵 {encoding}" for encoding in ENCODINGS]


def test_switches_and_the_true_exit_code(editor):
    steps = json.dumps(
        [create("A"), {"tool": "gameobject delete", "params": {"target": "/Nobody"}}, create("B")]
    )
    inline = ("batch", "inline", steps, "--project", editor.project)
    cli(*inline, "--dry-run")
    assert editor.objects() == {}
    done = cli(*inline, "--fail-fast")
    assert (done.code, list(editor.objects())) == (1, ["/A"])
    assert "1 succeeded, 1 failed" in done.out
    assert cli(*inline, "--max-batch-steps", 2).code == 2


def test_a_batch_that_cannot_be_read_says_why(tmp_path):
    assert "line 2, column" in cli("batch", "run", "-", stdin='[\n{"tool": }]').err
    for path in (tmp_path / "absent.json", tmp_path):
        done = cli("batch", "run", path)
        assert done.code == 2
        assert str(path) in done.err


def test_eval_reads_code_as_windows_saves_it(editor, tmp_path):
    here = ("--project", editor.project)
    for encoding in ENCODINGS:
        (tmp_path / "code.cs").write_bytes('// note\r\nreturn "敵";\r\n'.encode(encoding))
        assert cli("eval", "--file", tmp_path / "code.cs", *here).out.startswith("敵\n")
    assert cli("eval", "-", *here, stdin="return 7;").out.startswith("7\n")
    assert cli("eval", *here, stdin="return 8;").out.startswith("8\n")
    assert "Save it as UTF-8" in cli("eval", *here, stdin='return "é";'.encode("cp1252")).err
    assert "no code" in cli("eval", *here).err
    assert cli("eval", "return 1;", "--file", tmp_path / "code.cs", *here).code == 2


def test_playtest_steps_from_an_argument_or_stdin(editor):
    steps = '[{"key": "Space"}]'
    assert cli("playtest", steps, "--project", editor.project).code == 0
    once = len(editor.input_journal())
    assert (
        cli(
            "playtest", "--file", "-", "--project", editor.project, stdin=steps.encode("utf-16")
        ).code
        == 0
    )
    assert len(editor.input_journal()) == 2 * once > 0
    assert (
        "line 2 column" in cli("playtest", "--project", editor.project, stdin='[\n{"key": }]').err
    )
    assert (
        cli(
            "playtest",
            "--project",
            editor.project,
            stdin=f'{{"commands": {steps}, "dry_run": true}}',
        ).code
        == 2
    )


def test_the_demo_works_twice_and_overwrites_nothing(tmp_path):
    first = cli("demo", cwd=tmp_path)
    assert first.code == 0
    assert "All 9 commands completed successfully" in first.out
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    second = cli("demo", "--json", cwd=tmp_path).json
    assert second["project"] == str(tmp_path.resolve() / "scenewright-demo-2")
    assert {"RedCube", "BlueCube", "YellowCube"} <= {
        node["name"] for node in second["hierarchy"]["roots"]
    }
    assert cli("demo", "scenewright-demo", cwd=tmp_path).code == 2
    assert cli("demo", "scenewright-demo/cubes.json", cwd=tmp_path).code == 2
    assert {path: path.read_bytes() for path in before} == before
    assert cli("check", cwd=tmp_path / "scenewright-demo").code == 0


def test_read_only_writes_no_file_of_the_callers_choosing(editor, tmp_path):
    (folder := tmp_path / "output").mkdir()
    for words in (
        ("demo", "Demo"),
        ("batch", "template", "-o", "cubes.json"),
        ("doctor", "--report", "report.txt"),
        ("test", "--junit", "results.xml"),
        ("capture", "--output", "shot.png"),
        ("run", "capture game_view", "--output-path", "Temp/shot.png"),
    ):
        done = cli(*words, "--read-only", "--json", "--project", editor.project, cwd=folder)
        assert (done.code, done.json["error"]["code"]) == (2, "read_only"), words
    assert (list(folder.iterdir()), editor.journal()) == ([], [])
