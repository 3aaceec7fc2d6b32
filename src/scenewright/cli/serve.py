"""`serve`: the MCP server."""

from __future__ import annotations

from typing import Any, get_args

from scenewright.cli.builder import CliCommand
from scenewright.cli.invocation import Invocation
from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Parameter
from scenewright.mcp.stdio import HANDLE_AFTER, Tools, serve

_PARAMETERS = (
    Parameter(
        "tools",
        description="`full` adds a tool for each Unity command; "
        "`contextforge` stands in for that adapter.",
        values=get_args(Tools),
    ),
    Parameter(
        "handle_after",
        "number",
        "Seconds until a slow call answers with a handle for `wait`.",
        default=HANDLE_AFTER,
        bounds=(0.001, 1_000_000),
    ),
)


def _serve(invocation: Invocation, params: dict[str, Any]) -> int:
    settings = bind(Command("serve", parameters=_PARAMETERS), params)
    serve(invocation.options, **settings)
    return 0


serve_command = CliCommand(
    "serve",
    "Serve MCP on stdin and stdout. The common options hold for every call.",
    _serve,
    _PARAMETERS,
)
