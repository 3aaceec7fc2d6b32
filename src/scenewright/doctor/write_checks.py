"""The checks that build things, in a scratch folder and scene that are removed afterwards."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import convert

from scenewright.batch.document import CUBES, template
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.doctor import expected_shapes
from scenewright.doctor.checks import Deviation, Skip, expect, run_check
from scenewright.doctor.report import Check
from scenewright.engine.context import Context
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options
from scenewright.files.sample import write_project
from scenewright.operations.hierarchy import read_tree
from scenewright.pipeline.extras.snippets import run_snippet

_CLEAN_UP_SECONDS = 60
_AWKWARD_STEPS = [
    {"tool": "gameobject create", "params": {"name": "a: b # 日本", "parent": "/RedCube"}},
    {"tool": "component add", "params": {"target": "/BlueCube", "type": "Rigidbody"}},
    {"tool": "gameobject set_active", "params": {"target": "/YellowCube", "active": False}},
]


class Scratch:
    """A scratch folder and scene. The user's scenes are closed meanwhile, and opened again."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._scenes = self._open_scenes()
        playing = ctx.peek("editor status").get("playMode") != "stopped"
        if playing or not all(
            scene.path and scene.is_loaded and not scene.is_dirty for scene in self._scenes
        ):
            raise Refused(
                "--write closes the open scenes for a moment, "
                "so they must all be loaded and saved, outside Play mode.",
                fix="Stop and save, then run it again.",
                code="play_mode" if playing else "unsaved_changes",
            )
        # Do not start where the way back is denied.
        for command in ("scene create", "scene open", "scene set_active", "asset delete"):
            found = ctx.resolve(command)
            ctx.options.policy.check_command(found, found.effect, granted=True)
        self._folder = (
            f"{ctx.peek('authoring get_root')['root']}/ScenewrightSelfTest-{os.urandom(4).hex()}"
        )

    def checks(self) -> list[Check]:
        ctx = self._ctx
        try:
            checks = [
                run_check(ctx, "write: the demo batch", self._build_live),
                run_check(ctx, "write: rollback", self._roll_back),
                run_check(ctx, "write: a scene from the files", self._load_from_files),
            ]
        finally:
            with ctx.limited(Deadline(_CLEAN_UP_SECONDS)):
                cleaned = run_check(ctx, "write: clean-up", self._clean_up)
        if cleaned.outcome != "pass":
            cleaned.outcome, cleaned.fix = "fail", f"Reopen your scenes, and delete {self._folder}."
        return [*checks, cleaned]

    def _open_scenes(self) -> list[expected_shapes.OpenScene]:
        return convert(self._ctx.peek("scene list_open"), list[expected_shapes.OpenScene])

    def _is_ours(self, scene: expected_shapes.OpenScene) -> bool:
        return (scene.path or "").startswith(f"{self._folder}/")

    def _require_scratch_scene(self) -> None:
        if [self._is_ours(scene) for scene in self._open_scenes()] != [True]:
            raise Deviation("The scratch scene is not the only open one, so nothing was built.")

    def _open(self, path: str | None) -> None:
        """Only what the self-test itself left unsaved may be dropped."""
        discard = all(self._is_ours(scene) for scene in self._open_scenes() if scene.is_dirty)
        self._ctx.call("scene open", {"path": path, "discard": discard})

    def _build_live(self) -> None:
        self._ctx.call("asset create_folder", {"path": self._folder})
        self._ctx.call("scene create", {"path": f"{self._folder}/Live.unity"})
        self._require_scratch_scene()
        _run_batch(self._ctx, _demo_steps(f"{self._folder}/Materials"))
        self._check_cubes(f"{self._folder}/Materials")

    def _roll_back(self) -> None:
        self._ctx.resolve("job batch")
        self._require_scratch_scene()
        before = _outline(self._ctx)
        create = {"tool": "gameobject create", "params": {"name": "Undone"}}
        fail = {
            "tool": "component add",
            "params": {"target": "$0.instanceId", "type": "NoSuchComponent"},
        }
        try:
            _run_batch(self._ctx, [create, fail], atomic=True)
        except Failed:
            return expect("The scene after a rollback", _outline(self._ctx), before)
        raise Deviation("A step that cannot work was reported as done.")

    def _load_from_files(self) -> str:
        ctx, folder = self._ctx, f"{self._folder}/Files"
        if not (ctx.root / self._folder).is_dir():
            raise Skip("There is no scratch folder.")
        with TemporaryDirectory() as temporary:
            sample = Path(temporary).resolve() / "Sample"
            write_project(sample)
            engine = Engine(Options(project=str(sample), offline=True))
            offline = engine.context(ctx.deadline.remaining or 1)
            offline.call("scene create", {"path": f"{folder}/Scene.unity", "template": "default"})
            _run_batch(offline, [*_demo_steps(f"{folder}/Materials"), *_AWKWARD_STEPS])
            written = _outline(offline)
            offline.commit()
            shutil.copytree(sample / folder, ctx.root / folder)
        run_snippet(ctx.call, "import_folder", [folder])
        self._open(f"{folder}/Scene.unity")
        loaded = _outline(ctx)
        expect("The objects", list(loaded), list(written))
        for path, (active, components) in written.items():
            # A render pipeline adds components of its own to cameras and lights.
            expect(
                path, (loaded[path][0], loaded[path][1][: len(components)]), (active, components)
            )
        self._check_cubes(f"{folder}/Materials")
        return f"{len(written)} objects agree"

    def _check_cubes(self, materials: str) -> None:
        for x, (colour, rgba) in enumerate(CUBES.items(), start=-1):
            cube, material = f"/{colour}Cube", f"{materials}/{colour}.mat"
            expect(
                f"The position of {cube}", self._field(cube, "Transform", "m_LocalPosition")["x"], x
            )
            assigned = self._field(cube, "MeshRenderer", "m_Materials.Array.data[0]")
            expect(f"The material of {cube}", assigned and assigned["assetPath"], material)
            properties = self._ctx.peek("material get_properties", {"material": material})[
                "properties"
            ]
            values = {field["name"]: field["value"] for field in properties}
            expect(f"The colour of {cube}", values.get("_BaseColor", values.get("_Color")), rgba)

    def _field(self, target: str, component: str, field: str) -> Any:
        return self._ctx.peek(
            "component get_fields", {"target": target, "component": component, "field": field}
        )["value"]

    def _clean_up(self) -> None:
        ctx = self._ctx
        if any(map(self._is_ours, self._open_scenes())):
            first, *others = self._scenes
            self._open(first.path)
            for scene in others:
                ctx.call("scene open", {"path": scene.path, "additive": True})
            active = next(scene.path for scene in self._scenes if scene.is_active)
            if active != first.path:
                ctx.call("scene set_active", {"path": active})
        if (ctx.root / self._folder).exists():
            ctx.call("asset delete", {"asset": self._folder, "confirm": True})
        ctx.unsaved = False
        expect("The scratch folder's existence", (ctx.root / self._folder).exists(), False)
        expect("The open scenes", self._open_scenes(), self._scenes)


def _demo_steps(materials: str) -> list[Any]:
    steps: list[Any] = json.loads(template())
    for params in (step["params"] for step in steps if "material_path" in step["params"]):
        params["material_path"] = params["material_path"].replace("Materials", materials)
    return steps


def _run_batch(ctx: Context, steps: list[Any], *, atomic: bool = False) -> None:
    if failure := ctx.perform(
        "batch_execute", {"commands": steps, "fail_fast": True, "atomic": atomic}
    ).failure():
        raise failure


def _outline(ctx: Context) -> dict[str, tuple[bool, list[str]]]:
    return {node.path: (node.active, node.components) for node in read_tree(ctx, None)}
