"""A tool for each command of a live Editor. Only a schema that the client has seen is run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from scenewright.core.catalog import TOOL_PREFIX, Catalog, Command, Parameter, spelling
from scenewright.core.errors import Refused, ScenewrightError, Unreachable
from scenewright.core.text import some
from scenewright.engine.engine import Engine
from scenewright.mcp.schemas import Json, pipeline_schema
from scenewright.mcp.surfaces.default import (
    PROJECT,
    UNITY_INSTANCE,
    Request,
    Surface,
    split_routing,
    unknown_tool,
)

RELIST = "List the tools again (tools/list, or reconnect this server), then repeat the call."
_LISTING_SECONDS = 5.0


class FullSurface(Surface):
    changes = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.listed: dict[str, Command] | None = None
        """The commands as the client last saw them, by tool name."""
        self._announced: dict[str, Command] | None = None
        self._wanted: str | None = None
        """The project that the next list comes from: the last one refused for want of a list."""

    def list_tools(self) -> list[Json]:
        self.listed = self._announced = listed = self._current()
        return self.fixed_tools() + [
            self.define(name, command, pipeline_schema(command, self.routing_for(command)))
            for name, command in listed.items()
            if self.policy.offers(command)
        ]

    def has_news(self) -> bool:
        before, self._announced = self._announced, self._current()
        return before != self._announced

    def translate(self, tool: str, arguments: dict[str, Any]) -> Request:
        if not tool.startswith(TOOL_PREFIX):
            return super().translate(tool, arguments)
        return self.command_request(tool, arguments, self.project_in(tool, arguments))

    def fixed_tools(self) -> list[Json]:
        return super().list_tools()

    def routing_for(self, command: Command) -> Iterable[Parameter]:
        return [
            option
            for option in (PROJECT, UNITY_INSTANCE)
            if spelling(option.name) not in command.by_spelling
        ][:1]

    def sources(self) -> Iterable[str]:
        """The projects that the list may come from, best first."""
        from scenewright.host.discovery import running_projects

        try:
            return [str(self.engine.context(_LISTING_SECONDS).root)]
        except ScenewrightError as error:
            return map(str, running_projects()) if error.code == "ambiguous_project" else ()

    def project_in(self, tool: str, arguments: dict[str, Any]) -> str | None:
        return split_routing((self.listed or {}).get(tool) or Command(tool), arguments)[1].get(
            "project"
        )

    def command_request(self, tool: str, arguments: dict[str, Any], project: str | None) -> Request:
        if self.engine.options.offline:
            fix = "Use `run`, which works on the files."
            raise Refused(
                f"{tool} needs an Editor, and this server is offline.", fix=fix, code="needs_editor"
            )
        if not self.listed:
            self._wanted = project
        # This client has seen no list from us, so its first call fixes one.
        if self.listed is None:
            self.listed = self._current() or None
        if not (listed := self.listed):
            fix = f"Open the project in Unity, if it is not open. {RELIST}"
            raise Unreachable(
                "No Editor was reachable when the tools were listed.", fix=fix, code="no_editor"
            )
        if tool not in listed:
            raise unknown_tool(tool, list(listed), RELIST)
        seen = listed[tool]
        params, options = split_routing(seen, arguments)
        options |= {"project": project, "review": partial(self._review, listed, seen)}
        return Request("run", {"command": seen.name, "params": params}, options)

    def differences(self, listed: dict[str, Command], seen: Command, catalog: Catalog) -> list[str]:
        """What stops a call of `seen` in the Editor that has this catalog."""
        return [] if catalog.find(seen.name) == seen else [seen.name]

    def _review(
        self,
        listed: dict[str, Command],
        seen: Command,
        root: Path,
        command: Command,
        catalog: Catalog,
    ) -> None:
        # The name is looked up as this Editor would, so another command may answer to it.
        if command is catalog.find(seen.name) and (
            changed := self.differences(listed, seen, catalog)
        ):
            self._wanted = str(root)
            raise Refused(
                "The Editor's catalog differs from the listed tools, "
                f"in {some(changed, 5)}. Nothing ran.",
                fix=RELIST,
                code="catalog_changed",
            )

    def _current(self) -> dict[str, Command]:
        """An Editor that is reloading, busy or gone leaves the list as it was."""
        for source in chain([self._wanted] if self._wanted else [], self.sources()):
            context = self.engine.context(
                _LISTING_SECONDS, project=source, timeout=_LISTING_SECONDS
            )
            with suppress(ScenewrightError):
                if context.live:
                    return name_tools(context.catalog)
        return self._announced or self.listed or {}


def name_tools(catalog: Catalog) -> dict[str, Command]:
    """Pipeline's commands by tool name. In a clash, a built-in command keeps its own."""
    commands = [command for command in catalog if command.wire or command.known]
    uses = Counter(command.tool_name() for command in commands)
    tools = {
        command.tool_name(clashes=uses[command.tool_name()] > 1 and not command.known): command
        for command in commands
    }
    return dict(sorted(tools.items()))
