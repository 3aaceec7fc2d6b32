"""Tests of a running game.

Run `pytest examples/test_gameplay.py --unity-project=PROJECT` with the project's Editor open.
They are for a game whose Hero has a Player script that takes a Coin when Space is pressed, and
logs an error when L loads a save that is not there.
"""

import pytest

from scenewright import expect


@pytest.fixture
def playing(unity):
    unity.compile()
    unity.play("playing")  # The `unity` fixture stops it again.
    return unity


def test_space_takes_the_coin(playing):
    expect(playing, "Coin").to_exist()
    playing.run("runtime simulate_key", key="Space")
    expect(playing, "Hero").to_have_value("Player", "score", 1)
    expect(playing, "Coin").not_to_exist()


def test_a_missing_save_is_reported(playing, unity_log):
    playing.run("runtime simulate_key", key="L")
    unity_log.expect("No save file")  # Any other error would fail the test.
