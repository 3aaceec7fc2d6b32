"""`serve`: the MCP server."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from scenewright.cli.command import Command
from scenewright.cli.invocation import Invocation
from scenewright.core.binding import bind
from scenewright.core.catalog import Command as Signature
from scenewright.core.catalog import Parameter

_PARAMETERS = (
    Parameter(
        "tools",
        description="`full` adds a tool for each Unity command; `contextforge` stands in for that adapter.",
        values=("default", "full", "contextforge"),
    ),
    Parameter(
        "handle_after",
        "number",
        "Seconds until a slow call answers with a handle for `wait`.",
        default=45,
        bounds=(0.001, 1_000_000),
    ),
)


def _serve(invocation: Invocation, params: dict[str, Any]) -> int:
    settings = bind(Signature("serve", parameters=_PARAMETERS), params)
    from scenewright.mcp.server import serve

    with suppress(KeyboardInterrupt):
        serve(invocation.options, **settings)
    return 0


serve_command = Command(
    "serve", "Serve MCP on stdin and stdout. The common options hold for every call.", _serve, lambda: _PARAMETERS
)
