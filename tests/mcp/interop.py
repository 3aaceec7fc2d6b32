"""List and call tools on every surface with the official Inspector CLI and both TypeScript SDKs.

Run `python -m tests.mcp.interop`. It needs npm and a recent Node.js, so pytest leaves it out.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.editor import SimulatedEditor

PACKAGES = {"inspector": "2", "sdk": "1", "client": "2"}
SIZE = {"width": 64, "height": 48}
# On each surface: a write, a capture and a call that must be refused.
CALLS = {
    "default": [
        (
            "batch_execute",
            {"commands": [{"tool": "gameobject create", "params": {"name": "Ball"}}]},
        ),
        ("capture", SIZE),
        ("inspect", {"target": "/Nobody"}),
    ],
    "full": [
        ("Unity_create_gameobject", {"name": "Ball"}),
        ("Unity_capture_game_view", SIZE),
        ("Unity_set_transform", {"target": {"hierarchyPath": "/Nobody"}, "position": [0, 1, 0]}),
    ],
    "contextforge": [
        ("Unity_create_gameobject", {"name": "Ball"}),
        ("ContextForgeUnity.CaptureViewport", SIZE),
        ("ContextForgeUnity.Status", {"_contextforgeUnity": {"projectPath": "./no/such/project"}}),
    ],
}


def run(folder, program, *arguments, check=True):
    command = [shutil.which(program), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300)
    if check and done.returncode:
        sys.exit(f"{program} ended with {done.returncode}: {done.stdout}{done.stderr}")
    return done.stdout


def with_inspector(folder, server, calls):
    (folder / "servers.json").write_text(
        json.dumps({"mcpServers": {"unity": server}}), encoding="utf-8"
    )
    inspect = partial(
        run, folder, "npx", "--no", "--", "mcp-inspector", "--cli", "--config", "servers.json"
    )
    tools = json.loads(inspect("--server", "unity", "--method", "tools/list", "--strict"))["tools"]
    call = partial(inspect, "--server", "unity", "--method", "tools/call", check=False)
    return tools, [
        json.loads(call("--tool-name", name, "--tool-args-json", json.dumps(args)))
        for name, args in calls
    ]


def with_sdk(package, folder, server, calls):
    job = {"sdk": f"@modelcontextprotocol/{package}", "server": server, "calls": calls}
    answer = json.loads(run(folder, "node", "interop.mjs", json.dumps(job)))
    return answer["tools"], answer["results"]


def main(folder):
    run(folder, "npm", "init", "--yes")
    run(
        folder,
        "npm",
        "install",
        *(f"@modelcontextprotocol/{name}@{major}" for name, major in PACKAGES.items()),
    )
    shutil.copy(Path(__file__).with_suffix(".mjs"), folder)
    clients = {
        "Inspector": with_inspector,
        "SDK 1": partial(with_sdk, "sdk"),
        "SDK 2": partial(with_sdk, "client"),
    }
    with SimulatedEditor(folder / "Game") as editor:
        for surface, calls in CALLS.items():
            arguments = [
                "-m",
                "scenewright",
                "serve",
                "--tools",
                surface,
                "--project",
                str(editor.project),
            ]
            for label, client in clients.items():
                created = len(editor.journal("gameobject create"))
                tools, results = client(
                    folder, {"command": sys.executable, "args": arguments}, calls
                )
                assert {name for name, _ in calls} <= {tool["name"] for tool in tools}
                assert [bool(result.get("isError")) for result in results] == [
                    False,
                    False,
                    True,
                ], results
                assert results[1]["content"][-1]["mimeType"] == "image/png"
                assert len(editor.journal("gameobject create")) == created + 1
                print(
                    f"ok  {surface}: {label} listed {len(tools)} tools and called {len(calls)}",
                    flush=True,
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
