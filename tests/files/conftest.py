import pytest

import scenewright
from tests.files.handmade import LEVEL, write_garage


@pytest.fixture
def garage(tmp_path):
    root = tmp_path / "車庫 Garage"
    write_garage(root)
    return root


@pytest.fixture
def level(garage):
    return scenewright.connect(garage, offline=True, scene=LEVEL)
