"""`scenewright serve`: the process around the MCP server."""

from __future__ import annotations

import gc
import signal
from collections.abc import Sequence
from typing import Literal

from scenewright.core.memory import require_room
from scenewright.engine.options import Options

Tools = Literal["default", "full", "contextforge"]
DEFAULT_HOST = "127.0.0.1"
HANDLE_AFTER = 45
"""Seconds. The least patient clients give up on a call after about 60."""
_THREADS_BYTES = 32 << 20


def serve(
    options: Options,
    tools: Tools = "default",
    handle_after: float = HANDLE_AFTER,
    http: int | None = None,
    host: str = DEFAULT_HOST,
    allow_host: Sequence[str] = (),
) -> None:
    """Speak MCP on stdin and stdout until stdin closes, or on the port `http` until a signal."""
    # Until the server takes over, Ctrl-C ends it without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The SDK's imports make only long-lived objects, so collecting would only slow the start.
    gc.disable()
    from scenewright.mcp.server import McpServer

    if http is None:
        service = McpServer(options, tools, handle_after)
    else:
        from scenewright.mcp.http import HttpServer

        service = HttpServer(options, tools, handle_after, (host, http), allow_host)
    gc.freeze()
    # A batch keeps all its steps alive, so frequent collections only walk them.
    gc.set_threshold(10_000)
    gc.enable()
    require_room(_THREADS_BYTES)
    service.run()
