"""The floor: the SDK's low-level server, forwarding one HTTP request and checking nothing."""

import asyncio
import http.client
import json
import sys
from contextlib import closing
from pathlib import Path

from mcp import stdio_server, types
from mcp.server import Server

EDITOR = json.loads(Path(sys.argv[1]).read_bytes())


def forward(command):
    with closing(http.client.HTTPConnection("127.0.0.1", EDITOR["port"])) as link:
        headers = {
            "Authorization": f"Bearer {EDITOR['evalToken']}",
            "Content-Type": "application/json",
        }
        link.request(
            "POST",
            "/api/exec",
            json.dumps({"command": command, "parameters": {}}).encode(),
            headers,
        )
        reply = link.getresponse()
        content = [types.TextContent(type="text", text=reply.read().decode())]
        return types.CallToolResult(content=content, is_error=reply.status != 200)


async def list_tools(_request, _params):
    return types.ListToolsResult(tools=[types.Tool(name="query", input_schema={"type": "object"})])


async def call_tool(_request, params):
    return await asyncio.to_thread(forward, params.arguments["command"])


async def main():
    server = Server("floor", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


asyncio.run(main())
