"""Keeps a test from finding, and probing, Editors that it did not start."""

import psutil
import pytest


@pytest.fixture(autouse=True)
def own_processes(monkeypatch, tmp_path):
    """The operating system lists only this process's children, and the user's home is an empty folder."""
    monkeypatch.setattr(psutil, "process_iter", lambda: psutil.Process().children())
    home = tmp_path / "home"
    for name, folder in {"HOME": "", "USERPROFILE": "", "APPDATA": "Roaming", "LOCALAPPDATA": "Local"}.items():
        monkeypatch.setenv(name, str(home / folder))
    for name in ("SCENEWRIGHT_PROJECT", "WSL_DISTRO_NAME"):
        monkeypatch.delenv(name, raising=False)


def empty_project(root, packages=("com.unity.pipeline",), unity="6000.3.5f1"):
    for folder in ("Assets", "ProjectSettings", "Packages"):
        (root / folder).mkdir(parents=True)
    (root / "ProjectSettings/ProjectVersion.txt").write_text(f"m_EditorVersion: {unity}\n", encoding="utf-8")
    dependencies = ", ".join(f'"{name}": "1.0.0"' for name in packages)
    (root / "Packages/manifest.json").write_text(f'{{"dependencies": {{{dependencies}}}}}', encoding="utf-8")
    return root.resolve()
