"""A tool for each command of a live Editor, and the check that only a schema which the client has seen is run."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from scenewright.core.catalog import Catalog, Command, Parameter, spelling
from scenewright.core.errors import Refused, ScenewrightError, Unreachable
from scenewright.engine import Engine
from scenewright.mcp.schemas import Json, pipeline_schema
from scenewright.mcp.surface import PROJECT, UNITY_INSTANCE, Request, Surface, split_routing, unknown_tool
from scenewright.operations.context import Context

PREFIX = "Unity_"
RELIST = "List the tools again (tools/list, or reconnect this server), then repeat the call."
_MAX_NAME = 64
_LISTING_SECONDS = 5.0


class FullSurface(Surface):
    changes = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.listed: dict[str, Command] | None = None
        """The commands as the client last saw them, by tool name."""
        self._announced: dict[str, Command] | None = None

    def list_tools(self) -> list[Json]:
        self.listed = self._announced = listed = self._current()
        return self.fixed_tools() + [
            self.define(name, command, pipeline_schema(command, self.routing_for(command)))
            for name, command in listed.items()
            if self.permits(command.names, command.effect_of({}))
        ]

    def has_news(self) -> bool:
        before, self._announced = self._announced, self._current()
        return before != self._announced

    def translate(self, tool: str, arguments: dict[str, Any]) -> Request:
        if not tool.startswith(PREFIX):
            return super().translate(tool, arguments)
        return self.command_request(tool, arguments, {})

    def fixed_tools(self) -> list[Json]:
        return super().list_tools()

    def routing_for(self, command: Command) -> Iterable[Parameter]:
        return [each for each in (PROJECT, UNITY_INSTANCE) if spelling(each.name) not in command.by_spelling][:1]

    def sources(self) -> Iterable[str | None]:
        """The projects that the list may come from, best first. None is the server's own target."""
        from scenewright.pipeline.discovery import running_projects

        try:
            self.engine.context(_LISTING_SECONDS).site  # noqa: B018
        except ScenewrightError as error:
            return map(str, running_projects()) if error.code == "ambiguous_project" else ()
        return (None,)

    def command_request(self, tool: str, arguments: dict[str, Any], routing: dict[str, Any]) -> Request:
        if self.listed is None:  # This client has seen no list from us, so its first call fixes one.
            project = routing.get("project") or arguments.get(UNITY_INSTANCE.name) or arguments.get(PROJECT.name)
            self.listed = self._current(project and str(project)) or self._current() or None
        if not self.listed:
            fix = f"Open the project in Unity. {RELIST}"
            raise Unreachable("No Editor was reachable when the tools were listed.", fix=fix, code="no_editor")
        if tool not in self.listed:
            raise unknown_tool(tool, list(self.listed), RELIST)
        command = self.listed[tool]
        params, options = split_routing(command, arguments)
        review = partial(self.review, self.listed, command)
        return Request("run", {"command": command.name, "params": params}, options | routing | {"review": review})

    def review(
        self, listed: dict[str, Command], seen: Command, context: Context, command: Command, catalog: Catalog
    ) -> None:
        if context.live and command.name == seen.name and command != seen:
            raise Refused(
                f"'{command.name}' in the Editor of {context.root} differs from the tool that was listed.",
                fix=f"{RELIST} The list comes from one Editor; for another, use find_commands and run.",
                code="catalog_changed",
            )

    def _current(self, project: str | None = None) -> dict[str, Command]:
        """An Editor that is reloading, busy or gone leaves the list as it was."""
        for source in (project,) if project else self.sources():
            context = self.engine.context(_LISTING_SECONDS, project=source, timeout=_LISTING_SECONDS)
            with suppress(ScenewrightError):
                if context.live:
                    return name_tools(context.catalog)
        return self._announced or self.listed or {}


def name_tools(catalog: Catalog) -> dict[str, Command]:
    """Pipeline's commands by tool name. Where names would clash, a built-in command keeps its own."""
    plain = [(_plain_name(command), command) for command in catalog if command.wire or command.known]
    uses = Counter(name for name, _ in plain)
    tools = {}
    for name, command in plain:
        if len(name) > _MAX_NAME or (uses[name] > 1 and not command.known):
            name = f"{name[: _MAX_NAME - 9]}_{zlib.crc32(command.name.encode(errors='replace')):08x}"
        tools[name] = command
    return dict(sorted(tools.items()))


def _plain_name(command: Command) -> str:
    flat = command.known.flat_names if command.known else ()
    # `global` is Pipeline's group for commands that have none.
    return PREFIX + re.sub(r"[^A-Za-z0-9_]", "_", flat[0] if flat else command.name.removeprefix("global "))
