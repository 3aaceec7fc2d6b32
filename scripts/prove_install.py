"""Install from a built wheel, then from this repository's git URL, and use each elsewhere.

It needs only Python, git and a package index. The git install takes what is committed.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import venv
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
PATIENCE = 600
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "SCENEWRIGHT_PROJECT")
}


def run(folder: Path, *command: object) -> str:
    words = list(map(str, command))
    done = subprocess.run(words, cwd=folder, env=ENVIRONMENT, capture_output=True, timeout=PATIENCE)
    output = (done.stdout + done.stderr).decode(errors="replace")
    require(done.returncode == 0, f"{' '.join(words)} exited with {done.returncode}", output)
    return output


def require(holds: bool, failure: str, evidence: object) -> None:
    if not holds:
        sys.exit(f"{failure}:\n{evidence}")


def prove_serve(program: Path, project: Path) -> None:
    command = [str(program), "serve", "--offline"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        command, cwd=project, env=ENVIRONMENT, encoding="utf-8", **pipes
    ) as server:
        watchdog = threading.Timer(60, server.kill)
        watchdog.daemon = True
        watchdog.start()

        def send(method: str, params: dict, **identifier: int) -> None:
            print(
                json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **identifier}),
                file=server.stdin,
            )
            server.stdin.flush()

        def ask(number: int, method: str, params: dict) -> dict:
            send(method, params, id=number)
            reply = next(
                (reply for reply in map(json.loads, server.stdout) if reply.get("id") == number), {}
            )
            require("result" in reply, f"serve gave no result for {method}", reply)
            return reply["result"]

        client = {"name": "prove-install", "version": "1"}
        ask(
            1,
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        )
        send("notifications/initialized", {})
        tools = [tool["name"] for tool in ask(2, "tools/list", {})["tools"]]
        require("batch_execute" in tools, "serve lacks a tool", tools)
        tree = ask(3, "tools/call", {"name": "hierarchy", "arguments": {}})
        require("RedCube" in json.dumps(tree), "serve did not show the demo's scene", tree)
        server.stdin.close()
        require(
            server.wait() == 0, "serve did not end cleanly when stdin closed", server.returncode
        )
        watchdog.cancel()


def prove(label: str, programs: Path, folder: Path) -> None:
    project = folder / f"Demo from {label}"
    output = run(folder, programs / "scenewright", "demo", project)
    require(
        "All 9 commands completed successfully" in output, "demo did not finish its batch", output
    )
    run(project, programs / "scenewright", "--help")
    run(project, programs / "scenewright", "check")
    prove_serve(programs / "scenewright", project)
    print(f"Installed from {label}: demo and serve work.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        venv.create(folder / "venv", with_pip=True)
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        pip = (programs / "python", "-m", "pip", "--disable-pip-version-check")
        run(folder, *pip, "wheel", "--no-deps", "--wheel-dir", folder, REPOSITORY)
        run(folder, *pip, "install", "--no-compile", *folder.glob("scenewright-*.whl"))
        prove("a wheel", programs, folder)
        run(folder, *pip, "uninstall", "--yes", "scenewright")
        run(folder, *pip, "install", "--no-compile", f"git+{REPOSITORY.as_uri()}")
        prove("a git URL", programs, folder)


if __name__ == "__main__":
    main()
