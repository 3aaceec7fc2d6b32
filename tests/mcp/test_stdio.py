"""The real process: what it writes, and when it ends."""

import json
import subprocess
import sys

import pytest

from tests.mcp.client import PATIENCE

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


@pytest.fixture
def process(tmp_path):
    command = [sys.executable, "-m", "scenewright", "serve", "--handle-after", "20"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as started:
        yield started
        started.kill()


def send(process, method, params=None, **envelope):
    message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **envelope}
    process.stdin.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
    process.stdin.flush()


def ask(process, method, params=None):
    send(process, method, params, id=method)
    return json.loads(process.stdout.readline())["result"]


def test_it_writes_only_protocol_and_ends_with_stdin_even_during_a_call(process, editor):
    assert ask(process, "initialize", HELLO)["serverInfo"]["name"] == "scenewright"
    send(process, "notifications/initialized")
    assert len(ask(process, "tools/list")["tools"]) == 21

    process.stdin.write(b"not json\n")
    send(process, "ping", id="ping")
    while json.loads(process.stdout.readline()).get("id") != "ping":
        pass
    create = {
        "command": "gameobject create",
        "params": {"name": "球"},
        "project": str(editor.project),
    }
    assert (
        "/球"
        in ask(process, "tools/call", {"name": "run", "arguments": create})["content"][0]["text"]
    )

    editor.stall()
    before = len(editor.requests("/api/exec"))
    send(process, "tools/call", {"name": "run", "arguments": create | {"timeout": 600}}, id="stuck")
    while len(editor.requests("/api/exec")) == before:
        assert process.poll() is None
    out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0
    assert all(json.loads(line)["jsonrpc"] == "2.0" for line in out.splitlines())
    assert b"Traceback" not in err
    assert editor.token.encode() not in out + err
