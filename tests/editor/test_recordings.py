"""The simulated Editor against Unity's recorded 0.4 server and catalog, if they are at hand."""

import json
import re
from pathlib import Path

import pytest

from . import VERSIONS, SimulatedEditor
from .simulation.binding import to_reference
from .wire import request

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "pipeline"
pytestmark = pytest.mark.skipif(
    not REFERENCE.is_dir(), reason="the recordings are not beside the repository"
)

# These need a command that the simulation lacks, or end with no reply.
NOT_REPLAYED = {
    "structured_unknown_key",
    "structured_bad_member",
    "runtime_only_command_on_editor",
    "body_20971520_bytes",
}
VARYING = (
    "executedAt",
    "executionTimeMs",
    "lastHeartbeat",
    "timestampUtc",
    "projectPath",
    "unityVersion",
)
TYPES = {
    "String": "string",
    "Boolean": "boolean",
    "Int32": "integer",
    "Int64": "integer",
    "Nullable`1": "integer",
    "Single": "number",
    "Double": "number",
    "ObjectRef": "objectref",
    "JToken": "any",
    "JArray": "array",
}
EFFECTS = {
    "ReadOnly": (True, False, True),
    "Idempotent": (False, False, True),
    "Additive": (False, False, False),
    "Destructive": (False, True, False),
}


@pytest.fixture(scope="module")
def recorded():
    return json.loads((REFERENCE / "observed-0.4.json").read_bytes())


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with SimulatedEditor(tmp_path_factory.mktemp("Game"), "0.4", tick=0) as editor:
        editor.add_command("probe_main", "ms:int", result="")
        editor.add_command("probe_throw", "kind")
        yield editor


def without(value, keys):
    """The value with those keys kept but their values blanked."""
    if isinstance(value, dict):
        return {key: None if key in keys else without(item, keys) for key, item in value.items()}
    return [without(item, keys) for item in value] if isinstance(value, list) else value


def replay(editor, sent, recorded_token):
    body = sent["body"]
    if padded := re.fullmatch(r"<(.*) padded with spaces to (\d+) bytes>", body or ""):
        body = padded[1].ljust(int(padded[2]))
    headers = {
        name: value.replace(recorded_token, editor.token) for name, value in sent["headers"].items()
    }
    return request(editor, sent["method"], sent["path"], body and body.encode(), headers)


def stand_in_for_csharp(editor, sent, expected):
    """Tell the simulation what the code does; how that is reported is left to it."""
    outcome = expected.get("result")
    if expected.get("command") == "probe_throw":
        editor.override("probe_throw", error="boom", times=1)
    elif expected.get("command") == "eval" and outcome["error"] in (None, "Compilation Failed"):
        diagnostics = [
            {**item, "column": item["column"] - 12 * (item["line"] == 1)}
            for item in outcome["diagnostics"]
        ]
        editor.on_eval(
            json.loads(sent["body"])["parameters"]["code"],
            outcome["result"],
            diagnostics=diagnostics,
            times=1,
        )


def same_binding(ours, theirs):
    def comparable(value):
        if isinstance(value, dict) and "hierarchyPath" in value:
            return to_reference(value)
        return json.dumps(value, sort_keys=True).replace('"', "")  # NaN is recorded as text.

    ours = {
        name.replace("-", "_").replace("output_path", "save_path"): value
        for name, value in ours.items()
    }
    return ours.keys() == theirs.keys() and all(
        ours[name] == comparable(value) or comparable(ours[name]) == comparable(value)
        for name, value in theirs.items()
    )


def agrees(editor, name, status, body, response):
    expected = json.loads(response["body"])
    if isinstance(expected.get("result"), dict) and "bound" in expected["result"]:
        return same_binding(editor.journal()[-1]["bound"], expected["result"]["bound"])
    ignored = VARYING
    if expected.get("error") in ("Invalid JSON", "Command Not Found"):
        ignored += ("errorDetails",)
    if name == "throws_argument":
        ignored += ("error", "errorDetails")
    if "console" in name:
        ignored += ("seq", "cursor", "total", "message", "level", "type")
    return status == response["status"] and without(body, ignored) == without(expected, ignored)


def test_recorded_exchanges_get_the_same_answers(editor, recorded):
    token = json.loads(recorded["descriptor"]["text"])["evalToken"]
    catalog = request(editor, "GET", "/api/commands")
    different = {}
    for exchange in recorded["exchanges"]:
        name, sent, response = exchange["name"], exchange["request"], exchange.get("response")
        if name in NOT_REPLAYED:
            continue
        is_json = response["body"].startswith("{")
        if is_json:
            stand_in_for_csharp(editor, sent, json.loads(response["body"]))
        answer = replay(editor, sent, token)
        plain = (
            catalog if response["body"] == "<catalog>" else (response["status"], response["body"])
        )
        if not (agrees(editor, name, *answer, response) if is_json else answer == plain):
            different[name] = answer
    assert different == {}


def test_descriptor_has_the_recorded_form(editor, recorded):
    ours, theirs = editor.descriptor.read_text(encoding="utf-8"), recorded["descriptor"]["text"]
    assert re.sub(r": .*", "", ours) == re.sub(r": .*", "", theirs)
    assert len(editor.token) == len(json.loads(theirs)["evalToken"])
    assert editor.descriptor == editor.project / recorded["descriptor"]["path"]


def test_catalog_entries_equal_the_recorded_ones(editor, recorded):
    def comparable(entry):
        return without(
            {**entry, "schema": json.loads(entry["schema"])}, ("description", "methodName")
        )

    theirs = {entry["name"]: entry for entry in recorded["catalog"]["commands"]}
    _, catalog = request(editor, "GET", "/api/commands")
    assert catalog.keys() == recorded["catalog"].keys()
    for entry in catalog["commands"]:
        if not entry["name"].startswith("probe_"):
            assert comparable(entry) == comparable(theirs[entry["name"]])


def exists(item, version):
    limit = item.get("versions", ">=0.4")
    return (VERSIONS.index(version) >= VERSIONS.index(limit.lstrip("<>="))) == limit.startswith(
        ">="
    )


def spelling(parameter, version):
    era = "name" if version in ("0.10", "1.0") else "grouped" if version == "0.9" else "flat"
    return parameter.get(era, parameter["name"])


def check_parameters(entry, reference, version):
    parameters = [parameter for parameter in reference["parameters"] if exists(parameter, version)]
    assert [ours["name"] for ours in entry["parameters"]] == [
        spelling(theirs, version) for theirs in parameters
    ]
    for ours, theirs in zip(entry["parameters"], parameters, strict=True):
        if version == "1.0" or "note" not in theirs:
            kind = "array" if ours["type"].endswith("[]") else TYPES.get(ours["type"], "object")
            assert (kind, ours["required"]) == (theirs["type"], theirs["required"]), entry["name"]
            assert (ours["defaultValue"] or None) == (theirs.get("default") or None), entry["name"]


@pytest.mark.parametrize("version", VERSIONS)
def test_catalog_follows_the_reference(tmp_path, version):
    commands = json.loads((REFERENCE / "commands.json").read_bytes())["commands"]
    key = "name" if VERSIONS.index(version) >= VERSIONS.index("0.9") else "flat"
    references = {command[key]: command for command in commands if exists(command, version)}
    with SimulatedEditor(tmp_path, version) as editor:
        entries = request(editor, "GET", "/api/commands")[1]["commands"]
    assert len(entries) >= 70
    for entry in entries:
        reference = references[entry.get("command", entry["name"])]
        check_parameters(entry, reference, version)
        effects = tuple(entry.get(name) for name in ("readOnly", "destructive", "idempotent"))
        if version != "1.0":
            assert effects == (None, None, None)
        elif "declared" in reference:
            assert effects == EFFECTS[reference["declared"]], entry["command"]
        else:
            assert effects[:2] == (
                reference["effect"] == "read",
                reference["effect"] == "destructive",
            ), entry["command"]


def test_batches_refuse_what_the_reference_says(tmp_path):
    references = {
        item["name"]: item
        for item in json.loads((REFERENCE / "commands.json").read_bytes())["commands"]
    }
    with SimulatedEditor(tmp_path, "0.10", tick=0) as editor:
        names = [
            entry["command"] for entry in request(editor, "GET", "/api/commands")[1]["commands"]
        ]
        checked = editor.run(
            "job batch", operations=[{"command": name} for name in names], dry_run=True
        )
    for name, entry in zip(names, checked["results"], strict=True):
        refusal = re.search(r"not_batchable\w*|$", entry.get("error", ""))[0]
        loose = "" if references[name].get("transactional", True) else "not_batchable_transactional"
        assert refusal == (loose if references[name]["batchable"] else "not_batchable"), name
