import contextlib

import pytest

from tests.mcp.client import connect


@pytest.fixture
def serve(monkeypatch):
    """`serve(tools, project=...)` gives a client of a server with those options."""
    monkeypatch.delenv("CONTEXTFORGE_UNITY_PROJECT_ROOT", raising=False)
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(connect(*arguments, **options))


@pytest.fixture
def server(serve, editor):
    return serve(project=editor.project)
