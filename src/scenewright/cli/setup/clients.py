"""Where each MCP client keeps its servers, and what an entry needs there."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

ClientName = Literal[
    "claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini", "gemini-cli", "windsurf"
]


class Client(NamedTuple):
    config: Path
    skills: Path | None
    next_step: str
    key: str = "mcpServers"
    defaults: Mapping[str, Any] = {}
    """Settings of a new entry that the user is free to change."""
    variable: str = "${"
    """What the client takes for the start of a variable, in any argument."""


def locate(
    name: ClientName, root: Path, platform: str, home: Path, environ: Mapping[str, str]
) -> Client:
    """The project's own file wherever the client reads one."""
    match name:
        case "claude-code":
            return Client(
                root / ".mcp.json",
                root / ".claude/skills",
                "Start Claude Code there and approve the server.",
            )
        case "claude-desktop":
            config = _claude_desktop(platform, home, environ) / "claude_desktop_config.json"
            return Client(config, None, "Quit Claude Desktop and start it again.")
        case "cursor":
            return Client(
                root / ".cursor/mcp.json",
                root / ".cursor/skills",
                "Enable the server in Cursor's settings.",
            )
        case "vscode":
            step = "Open the project in VS Code and start the server."
            return Client(
                root / ".vscode/mcp.json",
                root / ".github/skills",
                step,
                "servers",
                {"type": "stdio"},
            )
        case "codex":
            step = "Start Codex there and trust the project."
            patience = {"startup_timeout_sec": 60, "tool_timeout_sec": 300}
            return Client(
                root / ".codex/config.toml", root / ".agents/skills", step, "mcp_servers", patience
            )
        case "gemini" | "gemini-cli":
            step = "Start Gemini CLI there and trust the folder."
            return Client(
                root / ".gemini/settings.json", root / ".gemini/skills", step, variable="$"
            )
        case "windsurf":
            config = _windsurf(root, platform, home, environ) / "mcp_config.json"
            return Client(
                config,
                root / ".windsurf/skills",
                "Refresh the MCP servers in Windsurf (Devin Desktop).",
            )


def _applications(platform: str, home: Path, environ: Mapping[str, str]) -> Path:
    if platform == "win32":
        return Path(environ.get("APPDATA") or home / "AppData/Roaming")
    return home / ("Library/Application Support" if platform == "darwin" else ".config")


def _claude_desktop(platform: str, home: Path, environ: Mapping[str, str]) -> Path:
    if platform == "win32":  # Installed as an MSIX package, it has a private copy of AppData.
        local = Path(environ.get("LOCALAPPDATA") or home / "AppData/Local")
        if package := next(local.glob("Packages/Claude_*"), None):
            return package / "LocalCache/Roaming/Claude"
    return _applications(platform, home, environ) / "Claude"


def _windsurf(root: Path, platform: str, home: Path, environ: Mapping[str, str]) -> Path:
    """It reads a project's file only since it became Devin Desktop."""
    before = home / ".codeium/windsurf"
    since = (
        _applications(platform, home, environ) if platform == "win32" else home / ".config"
    ) / "devin"
    return before if before.is_dir() and not since.is_dir() else root / ".devin"
