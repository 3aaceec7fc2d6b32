"""Editing the files: how a batch grows with its steps, a huge scene's second edit, a large move."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import scenewright
from benchmarks.files import peak_mib, seconds
from scenewright.files.sample import write_project

SCENE = "Assets/Big.unity"
_OBJECT = """--- !u!1 &{id}
GameObject:
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {{fileID: 0}}
  m_PrefabInstance: {{fileID: 0}}
  m_PrefabAsset: {{fileID: 0}}
  serializedVersion: 6
  m_Component:
  - component: {{fileID: {transform}}}
  m_Layer: 0
  m_Name: O{number}
  m_TagString: Untagged
  m_Icon: {{fileID: 0}}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: 0
  m_IsActive: 1
--- !u!4 &{transform}
Transform:
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {{fileID: 0}}
  m_PrefabInstance: {{fileID: 0}}
  m_PrefabAsset: {{fileID: 0}}
  m_GameObject: {{fileID: {id}}}
  serializedVersion: 2
  m_LocalRotation: {{x: 0, y: 0, z: 0, w: 1}}
  m_LocalPosition: {{x: 0, y: 0, z: 0}}
  m_LocalScale: {{x: 1, y: 1, z: 1}}
  m_ConstrainProportionsScale: 0
  m_Children: []
  m_Father: {{fileID: 0}}
  m_LocalEulerAnglesHint: {{x: 0, y: 0, z: 0}}
"""
_SCRIPT = "public class Mover : UnityEngine.MonoBehaviour { public GameObject goal; }"


def project(folder, objects):
    """A project whose scene has this many root objects, named O0, O1 and so on."""
    root = Path(tempfile.mkdtemp(dir=folder), "Game")
    write_project(root)
    ids = range(1000, 1000 + 2 * objects, 2)
    parts = ["%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"]
    parts += [_OBJECT.format(id=id, transform=id + 1, number=at) for at, id in enumerate(ids)]
    parts.append("--- !u!1660057539 &9223372036854775807\nSceneRoots:\n  m_Roots:\n")
    parts += [f"  - {{fileID: {id + 1}}}\n" for id in ids]
    (root / SCENE).write_text("".join(parts), encoding="utf-8")
    (root / "Assets/Mover.cs").write_text(_SCRIPT, encoding="utf-8")
    game = scenewright.connect(root, offline=True, scene=SCENE, timeout=600)
    game.run("asset refresh")
    return game


def step(command, /, **params):
    return {"tool": command, "params": params}


def replacing(target):
    copy = step("gameobject duplicate", target=target, name=f"Copy of {target[1:]}")
    return [copy, step("gameobject delete", target=target)]


def failing(target):
    misspelt = {"goal": "/O0", "gaol": "/O0"}
    return [
        step("component add", target=target, type="Mover"),
        step("component set_properties", target=target, type="Mover", properties=misspelt),
    ]


def restructuring(target):
    return [
        step("prefab create", source=target, path=f"Prefabs{target}"),
        step("gameobject set_transform", target=target, scale=[2, 2, 2]),
        step("prefab apply_overrides", instance=target),
        step("prefab revert_overrides", instance=target),
        step("prefab unpack", instance=target),
    ]


def batch_seconds(folder, mix, count):
    objects = count // len(mix("/O0"))
    game = project(folder, objects)
    steps = [step for at in range(objects) for step in mix(f"/O{at}")]

    def run():
        with suppress(scenewright.Failed):
            game.batch(steps, fail_fast=False)

    return seconds(run, rounds=1)


def batches(folder):
    figures = {}
    mixes = {
        "Duplicates with deletes": replacing,
        "Every other step fails": failing,
        "Prefabs made, applied, reverted and unpacked": restructuring,
    }
    for title, mix in mixes.items():
        batch_seconds(folder, mix, 20)
        few, many = (batch_seconds(folder, mix, count) for count in (1000, 4000))
        figures[f"{title}: 1,000 and 4,000 steps"] = (
            f"{few:.2f} s, {many:.2f} s ({many / few:.1f}x)"
        )
    return figures


def second_edits(folder):
    game = project(folder, 50_000)

    def edit(command, **params):
        return seconds(lambda: game.run(command, **params), rounds=1)

    first = edit("gameobject rename", target="/O1", name="First")
    later = {
        "renames": edit("gameobject rename", target="/O2", name="Second"),
        "adds a root": edit("gameobject create", name="Third"),
        "deletes a root": edit("gameobject delete", target="/O3"),
    }
    return {"First edit of a 50,000-object scene": f"{first:.1f} s"} | {
        f"A later one, which {what}": f"{took:.2f} s ({took / first:.0%})"
        for what, took in later.items()
    }


def large_move(folder):
    game = project(folder, 1)
    game.run("asset create_folder", path="Films")
    for number in range(12):
        film = game.path / f"Assets/Films/{number}.mp4"
        film.touch()
        os.truncate(film, 100 << 20)
    peak = peak_mib(lambda: game.run("asset rename", asset="Films", new_name="Movies"))
    return {"Renaming a 1.2 GB folder, peak memory": f"{peak:.1f} MiB"}


def measure():
    with tempfile.TemporaryDirectory() as folder:
        return batches(folder) | second_edits(folder) | large_move(folder)
