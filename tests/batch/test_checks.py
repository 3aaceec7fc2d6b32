"""What refuses a whole batch, before any Editor is asked."""

import io
import json

import pytest

import scenewright
from scenewright.batch.document import MAX_BYTES, read_batch, template
from scenewright.core.errors import Refused, Unreachable
from tests.batch.support import run, step

CREATE = {"tool": "gameobject create", "id": "made"}
REFUSED = [
    ("text", "not an object"),
    ({"params": {}}, "no tool name"),
    ({"tool": "x", "params": []}, "params is not an object"),
    ({"tool": "x", "parameters": {}}, "Did you mean 'params'"),
    ({"tool": "x", "command": "y"}, "'command'"),
    (step("x", unityInstance="Game"), "unity_instance"),
    (CREATE, "duplicate"),
    ({"tool": "x", "id": "7"}, "id cannot be"),
    (step("x", target="$later.instanceId"), "no earlier step"),
    (step("x", target="$1.instanceId"), "no earlier step"),
    (step("batch_execute"), "nested"),
    (step("run", command="batch_execute"), "nested"),
    (step("x", for_each=[]), "no items"),
    (step("x", for_each="items"), "not a list, a range or a grid"),
    (step("x", for_each={"range": [0, 5, 0]}), "step of zero"),
    (step("x", for_each={"range": 10**12}), "limit is 10,000"),
    (step("x", for_each={"grid": [10**9, 10**9]}), "limit is 10,000"),
    (step("x", for_each={"range": 9000}, text="x" * 5000), "32 MiB"),
    (step("x", for_each=[{"a": 1}], name="$item.b"), "nothing at .b"),
    (step("x", for_each=["$made.instanceId"], name="a${item}"), "part of a text"),
    (step("x", text=object()), "not plain JSON"),
]


def test_a_bad_entry_refuses_the_batch_with_its_index(game, editor):
    for entry, cause in REFUSED:
        with pytest.raises(Refused) as refusal:
            game.batch([CREATE, entry])
        assert "Step 1" in refusal.value.message
        assert cause in str(refusal.value)
    for arguments in ({"commands": []}, {}, {"commands": [CREATE], "file": "a.json"}):
        with pytest.raises(Refused):
            game.batch(**arguments)
    with pytest.raises(Refused, match="limit is 1"):
        run(editor, step("x"), step("x"), options={"max_batch_steps": 1})
    assert editor.requests("/api/exec") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    saved = template().replace("\n", "\r\n").encode(encoding)
    assert read_batch(io.BytesIO(saved), "a.json") == {"commands": json.loads(template())}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'[\n  {"tool": "x"},\n  oops]', "line 3, column 3"),
        (b"", "line 1"),
        (b'["\xff"]', "cannot be read"),
        (b"[" * 100_000, "cannot be read"),
        (b'{"tool": "x"}', "no list of steps"),
        (b'{"commands": [], "failfats": true}', "fail_fast"),
        (b" " * (MAX_BYTES + 1), "32 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refused, match=cause):
        read_batch(io.BytesIO(data), "a.json")


def test_file_runs_a_batch_of_the_project_with_its_options(game, editor):
    (editor.project / "a.json").write_text(
        json.dumps({"commands": [CREATE], "dryRun": True}), encoding="utf-8"
    )
    assert game.batch(file="a.json").data.counts == {"planned": 1}
    assert editor.objects() == {}
    for path, cause in (("../a.json", "outside the project"), ("b.json", "no file")):
        with pytest.raises(Refused, match=cause):
            game.batch(file=path)


def test_with_no_editor_nothing_runs(editor):
    editor.quit()
    with pytest.raises(Unreachable, match="--offline"):
        scenewright.connect(editor.project).batch([CREATE])
