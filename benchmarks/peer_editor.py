"""The Editor side of MCP for Unity, with canned answers. It runs in that package's environment.

It prints its port. Each line on stdin sets the tick and is answered with the number of commands
so far. Given a URL, it also joins that HTTP server as its plugin, which the peer's command line
needs.
"""

import asyncio
import json
import sys
import time

import websockets

PROJECT, *HUB = sys.argv[1:]
CANNED = {
    "get_tool_states": {"tools": []},
    "get_editor_state": {
        "compilation": {"is_compiling": False},
        "settings": {"batch_execute_max_commands": 25},
    },
    "get_project_info": {
        "projectRoot": PROJECT,
        "projectName": "Demo",
        "unityVersion": "6000.0.50f1",
        "platform": "StandaloneLinux64",
        "assetsPath": f"{PROJECT}/Assets",
    },
}
DONE = {"success": True, "message": "ok", "data": {}}


class Editor:
    tick = 0.0
    commands = 0

    async def answer(self, name, params):
        self.commands += 1
        if self.tick:
            await asyncio.sleep(self.tick - time.monotonic() % self.tick)
        data = CANNED.get(name, {})
        if name == "batch_execute":
            results = [
                {"tool": step["tool"], "callSucceeded": True, "result": DONE}
                for step in params["commands"]
            ]
            data = {"results": results, "callSuccessCount": len(results), "callFailureCount": 0}
        return {"status": "success", "result": DONE | {"data": data}}

    async def serve_bridge(self, reader, writer):
        writer.write(b"WELCOME UNITY-MCP 1 FRAMING=1\n")
        while True:
            try:
                payload = await reader.readexactly(int.from_bytes(await reader.readexactly(8)))
            except (asyncio.IncompleteReadError, ConnectionError):
                return writer.close()
            reply = {"status": "success", "result": {"message": "pong"}}
            if payload != b"ping":
                request = json.loads(payload)
                reply = await self.answer(request["type"], request.get("params"))
            frame = json.dumps(reply, separators=(",", ":")).encode()
            writer.write(len(frame).to_bytes(8) + frame)

    async def serve_hub(self, hub):
        async for line in hub:
            message = json.loads(line)
            if message["type"] == "ping":
                await hub.send('{"type": "pong"}')
            elif message["type"] == "execute":
                result = await self.answer(message["name"], message["params"])
                await hub.send(
                    json.dumps({"type": "command_result", "id": message["id"], "result": result})
                )


async def main():
    editor = Editor()
    bridge = await asyncio.start_server(editor.serve_bridge, "127.0.0.1", 0)
    async with asyncio.TaskGroup() as tasks:
        for url in HUB:
            hub = await websockets.connect(url, proxy=None)
            await hub.send(
                json.dumps({"type": "register", "project_name": "Demo", "project_hash": "abcd1234"})
            )
            tasks.create_task(editor.serve_hub(hub))
        print(bridge.sockets[0].getsockname()[1], flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            editor.tick = float(line)
            print(editor.commands, flush=True)


asyncio.run(main())
