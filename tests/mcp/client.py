"""The SDK's own client, connected in memory, behind blocking methods."""

import contextlib
import functools
import queue
import re

from anyio.from_thread import start_blocking_portal
from mcp import Client

from scenewright.engine.options import Options
from scenewright.mcp.server import McpServer

PATIENCE = 30


class Answer:
    def __init__(self, result):
        self.result = result
        self.failed = result.is_error
        self.texts = [block.text for block in result.content if block.type == "text"]
        self.text = "\n".join(self.texts)
        self.images = [block for block in result.content if block.type == "image"]

    @property
    def handle(self):
        return re.search(r'"handle": "(.+?)"', self.text)[1]

    def __repr__(self):
        return f"Answer(failed={self.failed}, {self.text[:1000]!r})"


class Connection:
    def __init__(self, portal, client, notifications):
        self.portal = portal
        self.client = client
        self.notifications = notifications

    def tools(self):
        listed = self.portal.call(self.client.list_tools).tools
        tools = {tool.name: tool.model_dump(by_alias=True, exclude_none=True) for tool in listed}
        assert len(tools) == len(listed)
        return tools

    def begin(self, tool, arguments=None, **keywords):
        """A future of the raw result. Cancelling it cancels the request."""
        return self.portal.start_task_soon(
            functools.partial(self.client.call_tool, tool, arguments, **keywords)
        )

    def call(self, tool, /, **arguments):
        return Answer(self.begin(tool, arguments).result(PATIENCE))


@contextlib.contextmanager
def connect(tools="default", *, handle_after=45, mode="legacy", **options):
    notifications = queue.SimpleQueue()

    async def on_message(message):
        notifications.put(message)

    options = {key: str(value) if key == "project" else value for key, value in options.items()}
    server = McpServer(Options(**options), tools, handle_after).server
    client = Client(
        server, mode=mode, message_handler=on_message, validate_tool_results=False, cache=None
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Connection(portal, client, notifications)
