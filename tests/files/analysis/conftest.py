import subprocess

import pytest

from tests.files.analysis.projects import Game


@pytest.fixture
def small(tmp_path):
    return Game(tmp_path / "My Gäme")


@pytest.fixture
def committed(small):
    small.commit()
    return small


@pytest.fixture
def processes(monkeypatch):
    """The commands that have been run."""
    started, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda command, **more: started.append(command) or run(command, **more)
    )
    return started
