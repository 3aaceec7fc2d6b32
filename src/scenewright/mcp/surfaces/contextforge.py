"""The tools of the ContextForge Unity adapter, as a table over the engine."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from scenewright.core.binding import bind, coerce
from scenewright.core.catalog import TOOL_PREFIX, Catalog, Command, Effect, Parameter
from scenewright.core.command_table import command_table
from scenewright.core.disk_paths import is_within, same_file
from scenewright.core.errors import Refused, ScenewrightError, Unreachable
from scenewright.engine.engine import Engine
from scenewright.engine.registry import get_operation
from scenewright.host.choose_project import choose_project
from scenewright.host.discovery import running_projects
from scenewright.host.wsl import user_path
from scenewright.mcp.schemas import Json, object_schema, tool_definition
from scenewright.mcp.surfaces.default import Request, split_routing, unknown_tool
from scenewright.mcp.surfaces.full import FullSurface, name_tools

ROOT_VARIABLE = "CONTEXTFORGE_UNITY_PROJECT_ROOT"
_ROUTE = Parameter(
    "_contextforgeUnity",
    "object",
    "The Editor to use, when several run.",
    fields=(Parameter("projectPath", required=True), Parameter("port", "integer")),
)
_MAX_RESOLUTION = Parameter("maxResolution", "integer", "Longest edge in pixels.")


class _Row(NamedTuple):
    operation: str
    description: str
    parameters: tuple[Parameter, ...] = ()
    presets: dict[str, Any] = {}  # noqa: RUF012


_TABLE = {
    "ContextForgeUnity.ListEditors": _Row(
        "editors", "List the eligible Unity Editors, with their project paths."
    ),
    "ContextForgeUnity.Status": _Row("status", "One Editor's state, or why it cannot be reached."),
    "ContextForgeUnity.CaptureViewport": _Row(
        "capture",
        "Capture the Scene or Game view as an image.",
        (
            Parameter("view", values=("scene", "game"), default="scene"),
            Parameter("width", "integer"),
            Parameter("height", "integer"),
            _MAX_RESOLUTION,
            Parameter("source", values=("camera", "screen")),
            Parameter("camera", description="A camera's name or path, for the Game view."),
        ),
        {"view": "scene"},
    ),
    "ContextForgeUnity.CaptureEditorImage": _Row(
        "capture",
        "Capture the whole Editor window as an image.",
        (_MAX_RESOLUTION,),
        {"view": "editor"},
    ),
    "ContextForgeUnity.CaptureAssetImage": _Row(
        "capture",
        "Capture an asset's preview, or its icon.",
        (
            Parameter("assetPath", description="A path under Assets/.", required=True),
            Parameter("size", "integer", "Edge in pixels."),
        ),
        {"view": "asset"},
    ),
}


class ContextForgeSurface(FullSurface):
    @property
    def instructions(self) -> str:
        return (
            "Drives the Unity Editor: each Unity_ tool is one of its commands. "
            "When several Editors run, take a path from "
            "ContextForgeUnity.ListEditors and pass _contextforgeUnity: "
            "{projectPath}. After NOT FINISHED, call wait."
        )

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        root = os.environ.get(ROOT_VARIABLE)
        self._root = Path(user_path(root)).resolve() if root else None

    def fixed_tools(self) -> list[Json]:
        tools = []
        for name, row in _TABLE.items():
            if self._offers_row(name, row):
                parameters = (
                    row.parameters if row.operation == "editors" else (*row.parameters, _ROUTE)
                )
                command = Command(name, row.description, effect=Effect.READ)
                tools.append(tool_definition(name, command, object_schema(parameters)))
        return [*tools, *self.wait_tools()]

    def _offers_row(self, name: str, row: _Row) -> bool:
        commands = [
            Command(traits.name, effect=Effect.READ)
            for traits in command_table().values()
            if traits.tool == name
        ]
        operation = get_operation(row.operation)
        granted = self.policy.allows(operation.names)
        runs_one = any(self.policy.offers(command, granted=granted) for command in commands)
        return self.policy.offers(operation) and (runs_one or not commands)

    def routing_for(self, command: Command) -> Iterable[Parameter]:
        return (_ROUTE,)

    def sources(self) -> Iterable[str]:
        try:
            return map(str, self._eligible())
        except ScenewrightError:
            return ()

    def translate(self, tool: str, arguments: dict[str, Any]) -> Request:
        arguments = dict(arguments)
        route = arguments.pop(_ROUTE.name, None)
        route = {} if route in (None, {}) else coerce(_ROUTE, route, tool)
        if tool not in _TABLE and not tool.startswith(TOOL_PREFIX):
            raise unknown_tool(tool, list(_TABLE), "Unity's commands begin with Unity_.")
        if tool in _TABLE and _TABLE[tool].operation == "editors":
            under = self._root and str(self._root)
            return Request(
                "editors", {"under": under}, {"project": self.engine.options.project or under}
            )
        # The path alone settles the Editor. A port can go stale at any reload.
        given = {route.get("projectPath") or None, self.project_in(tool, arguments)} - {None}
        if len(given) > 1:
            raise Refused(
                f"'project' and '{_ROUTE.name}' name different projects.",
                fix="Give one.",
                code="bad_argument",
            )
        project = str(self._target(next(iter(given), None)))
        return (_table_request if tool in _TABLE else self.command_request)(
            tool, arguments, project
        )

    def differences(self, listed: dict[str, Command], seen: Command, catalog: Catalog) -> list[str]:
        found = name_tools(catalog)
        return sorted(name for name in found | listed if found.get(name) != listed.get(name))

    def _target(self, given: str | None) -> Path:
        candidates = [self._inside_root(choose_project(given, None))] if given else self._eligible()
        if len(candidates) > 1:
            raise Unreachable(
                f"Several Editors are eligible: {', '.join(map(str, candidates))}.",
                fix='Choose one with "_contextforgeUnity": {"projectPath": ...}.',
                code="ambiguous_project",
            )
        return candidates[0]

    def _eligible(self) -> list[Path]:
        """The projects that a call may mean. With no Editor, the one to diagnose."""
        root, options = self._root, self.engine.options
        if options.project or os.environ.get("SCENEWRIGHT_PROJECT"):
            return [self._inside_root(choose_project(options.project, options.port))]
        running = [
            project for project in running_projects() if root is None or is_within(project, root)
        ]
        if root and (exact := [project for project in running if same_file(project, root)]):
            return exact
        if running or root is None:
            return running or [choose_project(None, None)]
        if (root / "Assets").is_dir():
            return [root]
        fix = f"Open a project there in Unity, or change {ROOT_VARIABLE}."
        raise Unreachable(f"No Unity Editor is running under {root}.", fix=fix, code="no_editor")

    def _inside_root(self, project: Path) -> Path:
        if self._root and not is_within(project, self._root):
            fix = f"Choose a project under it, or change {ROOT_VARIABLE}."
            raise Refused(f"{project} is outside {self._root}.", fix=fix, code="outside_root")
        return project


def _table_request(tool: str, arguments: dict[str, Any], project: str) -> Request:
    row = _TABLE[tool]
    command = Command(tool, parameters=row.parameters)
    params, options = split_routing(command, arguments)
    params = row.presets | bind(command, params)
    if _MAX_RESOLUTION.name in params:
        params["size"] = params.pop(_MAX_RESOLUTION.name)
    if "assetPath" in params:
        params["asset"] = _under_assets(params.pop("assetPath"))
    return Request(row.operation, params, options | {"project": project})


def _under_assets(given: str) -> str:
    path = PurePosixPath(given.replace("\\", "/"))
    if path.parts[:1] != ("Assets",) or ".." in path.parts:
        raise Refused(
            f"{given!r} is not under Assets/.",
            fix="Give a path such as Assets/Hero.prefab.",
            code="bad_argument",
        )
    return str(path)
