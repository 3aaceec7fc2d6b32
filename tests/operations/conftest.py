import pytest

import scenewright
from scenewright.operations import audit, play, test
from scenewright.operations.support import compile_wait, long_work


@pytest.fixture
def start(start_editor):
    """An Editor, and a connection to it."""

    def both(version="1.0", **options):
        editor = start_editor(version, **options)
        return editor, scenewright.connect(editor.project, timeout=20)

    return both


@pytest.fixture
def impatient(monkeypatch):
    """For tests of what never happens, so that giving up takes no seconds."""
    for module in (audit, compile_wait, long_work, test):
        monkeypatch.setattr(module, "FORGOTTEN_AFTER", 0.15)
        monkeypatch.setattr(module, "START_PATIENCE", 0.6)
    monkeypatch.setattr(compile_wait, "_RELOAD_PATIENCE", 0.3)
    monkeypatch.setattr(compile_wait, "_PLAY_MODE_PATIENCE", 0.2)
    monkeypatch.setattr(play, "_PATIENCE", 0.2)
    monkeypatch.setattr(test, "_RESUME_PATIENCE", 0.2)
