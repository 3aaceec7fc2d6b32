"""The forms of new prefabs and data assets, beside those that Unity wrote in the same version.

`python -m tests.files.test_prefab_forms PROJECT...` counts them for any projects.
"""

import re
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest

import scenewright
from scenewright.files.sample import write_project
from tests.conftest import SHARED
from tests.files.handmade import put
from tests.files.test_editing import step

VERSION = "ProjectSettings/ProjectVersion.txt"
SUFFIXES = (".unity", ".prefab", ".asset", ".controller", ".physicmaterial", ".physicsmaterial2d")
DOCUMENT = re.compile(r"^--- !u!\d+ &(\S+)( stripped)?\n(\w+):\n((?:  .*\n)*)", re.MULTILINE)
KEY = re.compile(
    r"^( {2}|    (?=serializedVersion|m_(?:Transform|Mod|Removed|Added)))(\w+):(.*)", re.MULTILINE
)
OURS = re.compile(r"PrefabInstance|Animator[A-Z]\w+|Physics?Material(2D)?")
STUBS = ("GameObject", "Transform", "RectTransform", "MonoBehaviour")


def animator(action, **params):
    return step(f"animation.animator {action}", controller="Assets/A.controller", **params)


STEPS = [
    step("gameobject create", name="Thing"),
    step("gameobject create", name="Holder"),
    step("component add", target="Thing", type="Link"),
    step("component add", target="Holder", type="Link"),
    step("component set_field", target="Holder", component="Link", field="link", value="/Thing"),
    step("prefab create", source="Thing", path="Assets/Thing.prefab"),
    step("prefab create_variant", base="Assets/Thing.prefab", path="Assets/Variant.prefab"),
    step("gameobject create", name="Child", parent="Thing"),
    step("component add", target="Thing", type="BoxCollider"),
    step("asset create", path="Assets/A.asset", type="Data"),
    step("asset create", path="Assets/A.physicMaterial", type="PhysicsMaterial"),
    step("asset create", path="Assets/A.physicsMaterial2D", type="PhysicsMaterial2D"),
    step("asset create", path="Assets/A.controller", type="AnimatorController"),
    animator("add_state", name="Idle"),
    animator("add_transition", from_state="Idle", to_state="Exit"),
    animator("add_transition", from_state="Entry", to_state="Idle"),
]


def forms(root):
    """For each kind of document: the keys, in order and with their versions, that files have."""
    found = defaultdict(set)
    for path in (root / "Assets").rglob("*"):
        if path.suffix.lower() in SUFFIXES and path.is_file() and path.stat().st_size < 1 << 20:
            text = path.read_text(encoding="utf-8", errors="replace")
            for id, stripped, kind, body in DOCUMENT.findall(text):
                if name := kind_of(path, id, bool(stripped), kind):
                    found[name].add(keys_of(kind, body))
    return found


def kind_of(path, id, stripped, kind):
    if stripped:
        return f"stripped {kind}" if kind in STUBS else None
    if (kind, id, path.suffix) == ("MonoBehaviour", "11400000", ".asset"):
        return "ScriptableObject"
    return kind if OURS.fullmatch(kind) else None


def keys_of(kind, body):
    if kind == "MonoBehaviour":  # What follows is the script's own.
        body = "".join(body.partition("  m_EditorClassIdentifier:")[:2])
    return tuple(
        (indent, key, value if key == "serializedVersion" else "")
        for indent, key, value in KEY.findall(body)
        if kind == "PrefabInstance" or indent == "  "
    )


def compare(project, folder):
    """Whether each form that we write is one that the project has, for the kinds that it has."""
    write_project(folder)
    shutil.copy(project / VERSION, folder / VERSION)
    put(folder, "Assets/Data.cs", "class Data : UnityEngine.ScriptableObject { }")
    put(folder, "Assets/Link.cs", "class Link : UnityEngine.MonoBehaviour { public Link link; }")
    scenewright.connect(folder, offline=True).batch([step("scene create", path="New"), *STEPS])
    theirs = forms(project)
    return {kind: ours <= theirs[kind] for kind, ours in forms(folder).items() if kind in theirs}


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs real projects")
def test_what_we_write_is_what_unity_wrote(tmp_path):
    verdicts = compare(SHARED / "corpus/openkcc", tmp_path)
    assert len(verdicts) > 7
    assert [kind for kind, is_same in verdicts.items() if not is_same] == []


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            found = compare(Path(name), Path(scratch))
        others = [kind for kind, is_same in found.items() if not is_same]
        sys.stdout.write(f"{name}: {len(found) - len(others)} of {len(found)} match {others}\n")
