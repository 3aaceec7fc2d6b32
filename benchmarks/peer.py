"""MCP for Unity, in an environment of its own, offline, against a stand-in for its Editor."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from benchmarks.client import Server
from benchmarks.environments import SCRIPTS

REQUIREMENT = "mcpforunityserver==10.3.0"
_OFFLINE = {
    "UNITY_MCP_DISABLE_TELEMETRY": "1",
    "DISABLE_TELEMETRY": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_SHOW_SERVER_BANNER": "false",
    "UNITY_MCP_DISABLE_FOCUS_NUDGE": "1",
    "NO_PROXY": "127.0.0.1",
}


class Peer(ExitStack):
    def __init__(self, installation, home):
        super().__init__()
        self._scripts = installation / SCRIPTS
        self._project = home / "Demo"
        status = home / ".unity-mcp"
        for folder in (self._project / "Assets", status):
            folder.mkdir(parents=True)
        places = {
            "HOME": home,
            "USERPROFILE": home,
            "UNITY_MCP_STATUS_DIR": status,
            "UNITY_MCP_LOG_DIR": home / "logs",
        }
        self.environment = os.environ | _OFFLINE | {key: str(path) for key, path in places.items()}
        self._editor, port = self._start_editor()
        heartbeat = {
            "unity_port": port,
            "project_path": str(self._project / "Assets"),
            "reloading": False,
        }
        # Without the second file it would look for an Editor on its default port.
        for name in ("unity-mcp-status-abcd1234.json", "unity-mcp-port.json"):
            (status / name).write_text(json.dumps(heartbeat), encoding="utf-8")
        self.cli = [self._scripts / "unity-mcp"]

    def server(self):
        return Server([self._scripts / "mcp-for-unity", "--transport", "stdio"], self.environment)

    def commands(self, tick=0.0):
        """How many commands its Editor has had. That Editor goes on with this `tick`."""
        print(tick, file=self._editor.stdin, flush=True)
        return int(self._editor.stdout.readline())

    def connected_cli(self):
        """Its command line, with the HTTP server that it needs already running."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [
            self._scripts / "mcp-for-unity",
            "--transport",
            "http",
            "--http-url",
            f"http://127.0.0.1:{port}",
        ]
        server = self._start(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while server.poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        self._start_editor(f"ws://127.0.0.1:{port}/hub/plugin")
        return [*self.cli, "--host", "127.0.0.1", "--port", str(port)]

    def _start_editor(self, *hub):
        command = [
            self._scripts / "python",
            "-I",
            Path(__file__).with_name("peer_editor.py"),
            self._project,
            *hub,
        ]
        editor = self._start(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        return editor, int(editor.stdout.readline())

    def _start(self, command, **pipes):
        process = self.enter_context(subprocess.Popen(command, env=self.environment, **pipes))
        self.callback(process.kill)
        return process
