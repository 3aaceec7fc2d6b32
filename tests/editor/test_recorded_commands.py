"""The simulated Editor against a recording of Unity's 0.4 commands, when it is there.

The recording is a sample of a longer session, so the scene is rebuilt from the objects that it
names. Each reply must agree in its status, its kind of error and the shape of its result.
"""

import json

import pytest

from . import SimulatedEditor
from .test_recordings import REFERENCE
from .wire import execute, request

RECORDING = REFERENCE / "observed-0.4-commands.json"
pytestmark = pytest.mark.skipif(not RECORDING.exists(), reason="the recording is not here")

PLAY_MODE_ERROR = "This cannot be used during play mode."
FIELD_VALUES = ("value", "properties")
MOVER = """public class Mover : MonoBehaviour {
    public float speed; public string label; public int[] nums; public Transform follow;
    public Rigidbody body; public Material mat; public Color tint; }"""
TREES = [{"name": f"Tree{number}", "primitive": "cube"} for number in range(4)]
OBJECTS = [
    {"name": "Root", "children": [*TREES, "Copy"], "components": ["Mover"]},
    {"name": "42", "children": ["Kid"]},
    *("T1", "T2", "T3", "Holder"),
]
# By position in the recording: why the simulation is not held to it.
NOT_REPLAYED = {
    **dict.fromkeys((16, 17, 23, 25), "the stand-ins for Unity lacked an API"),
    **dict.fromkeys((49, 50), "the files were written behind the server's back"),
    **dict.fromkeys((65, 66), "the stand-ins let through what Unity refuses"),
    **dict.fromkeys((120, 132, 144, 148, 149, 150, 151), "it needs that project's own C#"),
    **dict.fromkeys((163, 199, 200), "a reload cut it off"),
    181: "the simulation has no time settings",
}


def shape(value):
    if isinstance(value, str) and value.startswith("{"):
        return {"as text": sorted(json.loads(value).keys() & {"status"})}
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items() if key not in FIELD_VALUES}
    if isinstance(value, list):
        return [shape(item) for item in value[:1]]
    return "number" if type(value) in (int, float) else type(value).__name__


def fits(ours, theirs):
    """The simulation may leave keys out, but has none of its own. Null fits anything."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return all(key in theirs and fits(item, theirs[key]) for key, item in ours.items())
    if isinstance(ours, list) and isinstance(theirs, list):
        return all(map(fits, ours, theirs))
    return ours == theirs or "NoneType" in (ours, theirs)


def identities(value):
    if isinstance(value, dict) and value.get("instanceId") and value.get("type"):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from identities(item)


class Replay:
    def __init__(self, editor, exchanges):
        self.editor = editor
        self.places = {
            each["instanceId"]: (each["hierarchyPath"], each["type"])
            for each in identities(exchanges)
        }
        self.places |= {
            -1056: ("/BlueCube", "GameObject"),
            -1120: ("/T1", "GameObject"),
            -1150: ("/Root/Tree1", "GameObject"),
            -1160: ("/Root/Tree2", "GameObject"),
            -1170: ("/Root/Tree3", "GameObject"),
        }

    def with_our_ids(self, value):
        if isinstance(value, dict):
            return {key: self.with_our_ids(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.with_our_ids(item) for item in value]
        if not (str(value).startswith("-") and int(value) in self.places):
            return value
        path, kind = self.places[int(value)]
        item = self.editor.objects()[path]
        return next((part["id"] for part in item["components"] if part["type"] == kind), item["id"])

    def catch_up(self, position, exchange):
        """Do what the recording left out before this exchange."""
        editor = self.editor
        if position == 39:
            folder = exchange["request"]["parameters"]["value"]["path"].rpartition("/")[0]
            editor.run("asset create", path=f"{folder}/Yellow.mat", type="Material")
            editor.add_objects([{"name": "YellowCube", "primitive": "cube"}])
        elif position == 53:
            editor.add_objects(OBJECTS)
            editor.run("asset create", path="Assets/Materials/Red.mat", type="Material")
        elif position == 176:
            editor.add_component_type("Spinner")
        elif position in (133, 201):
            editor.run("editor save_all")
        playing = PLAY_MODE_ERROR in str(exchange["reply"]) or 153 <= position <= 157
        if playing != (editor.state()["play_mode"] != "stopped"):
            editor.run("editor.playmode start" if playing else "editor.playmode stop")
            while playing != (editor.state()["play_mode"] != "stopped"):
                editor.wait_for_reload()

    def send(self, exchange):
        if not (sent := exchange["request"]):
            return request(self.editor, *exchange["route"].split())
        outcome = exchange["reply"].get("result")
        if sent["command"] == "eval" and outcome["success"]:
            self.editor.on_eval(sent["parameters"]["code"], outcome["result"], times=1)
        return execute(self.editor, sent["command"], self.with_our_ids(sent["parameters"]))


def verdict(status, reply):
    if not isinstance(reply, dict):
        return status, reply
    result = reply.get("result")
    hidden = result.get("error") if isinstance(result, dict) else None
    return status, reply.get("error"), hidden, PLAY_MODE_ERROR in str(reply)


def test_the_recorded_commands_get_the_same_answers(tmp_path):
    exchanges = json.loads(RECORDING.read_bytes())["exchanges"]
    (tmp_path / "Assets").mkdir()
    (tmp_path / "Assets/Mover.cs").write_text(MOVER, encoding="utf-8")
    options = {"scene": "Assets/Main.unity", "input_system": False, "reload_on_play": False}
    different = {}
    with SimulatedEditor(tmp_path, "0.4", tick=0, play_delay=0, **options) as editor:
        editor.configure(tests=[{"name": "A.B"}], compile_duration=600, test_duration=0)
        editor.add_objects([{"name": "Main Camera", "components": ["Camera"]}])
        editor.add_command("spawn_wave", "count:int! at:vector map:map", result={"count": 2})
        editor.on_eval("return y;", diagnostics=[{"message": "No y.", "line": 2, "column": 7}])
        replay = Replay(editor, exchanges)
        for position, exchange in enumerate(exchanges):
            if position in NOT_REPLAYED:
                continue
            replay.catch_up(position, exchange)
            status, reply = replay.send(exchange)
            theirs = exchange["reply"]
            same_verdict = verdict(status, reply) == verdict(exchange["status"], theirs)
            if not (same_verdict and fits(shape(reply), shape(theirs))):
                different[position] = reply
        assert editor.objects()["/T2"]["position"] == [9, 9, 9]  # Made, although it "failed".
        assert editor.objects()["/Ball"]["scale"] == [0, 3, 0]
    assert different == {}
