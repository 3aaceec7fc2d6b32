"""Tests of a pause menu, by what a player sees and does.

Run `pytest examples/test_pause_menu.py --unity-project=PROJECT` with the project's Editor open.
They are for a game in which Escape opens a PauseMenu that has a Volume slider and a Resume button.
"""

import pytest

from scenewright import expect


@pytest.fixture
def menu(unity):
    unity.play("playing")  # The `unity` fixture stops it again.
    unity.interact({"key": "Escape"})
    pause_menu = unity.locator("PauseMenu")
    expect(pause_menu).to_be_visible()
    return pause_menu


def test_resume_closes_the_menu(menu):
    menu.locator(text="Resume").click()
    expect(menu).not_to_be_visible()


def test_the_volume_is_saved(menu, unity_log):
    menu.locator("Volume").set(0.5)
    unity_log.expect("Volume saved")
