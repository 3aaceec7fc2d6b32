import pytest

import scenewright


@pytest.fixture
def play(start_editor):
    """Starts an Editor that is playing a game with these widgets on its screen."""

    def play(*widgets, version="1.0", **options):
        # With no graphics device, no time goes on screenshots.
        options.setdefault("gpu", False)
        editor = start_editor(version, reload_on_play=False, play_delay=0, **options)
        editor.add_screen(widgets)
        game = scenewright.connect(editor.project, timeout=30)
        game.play("playing")
        return editor, game

    return play
