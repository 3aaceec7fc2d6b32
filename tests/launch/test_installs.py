import json
import plistlib
from pathlib import Path

import pytest

from tests.cli_runner import cli
from tests.launch.conftest import VERSION, install


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8-sig")


def test_installs_are_found_in_each_systems_layout(hub, tmp_path, monkeypatch):
    home = Path.home()
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "Program Files"))
    monkeypatch.setenv("UNITY_PATH", str(tmp_path / "opt/unity"))
    install(hub / "6000.0.9f1")
    (hub / "2019.4.1f1").mkdir()  # What an uninstall leaves.
    install(tmp_path / "Program Files/Unity/Hub/Editor/6000.0.23f1", "windows")
    install(tmp_path / "Second/2022.3.1f1c1-x86_64", "macos")
    save(
        home / "Library/Application Support/UnityHub/secondaryInstallPath.json",
        str(tmp_path / "Second"),
    )
    by_hand = install(tmp_path / "Mine", "windows")
    app = install(tmp_path / "Apps", "macos").parents[2]
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps({"CFBundleVersion": "2021.3.5f1"}))
    entries = [
        {"version": "2020.3.2f1", "location": [str(by_hand)]},
        {"version": "2021.1.1f1", "location": str(app)},
        {"version": "2018.4.1f1", "location": str(tmp_path / "Gone")},
    ]
    save(home / "Roaming/UnityHub/editors-v2.json", {"data": entries})
    install(tmp_path / "opt/unity")
    (tmp_path / "opt/unity/version").write_text("6000.1.0b2\n", encoding="utf-8")
    listed = cli("installs", "--json").json["installs"]
    assert [each["version"] for each in listed if str(tmp_path) in each["path"]] == [
        *("6000.1.0b2", "6000.0.23f1", "6000.0.9f1"),
        *("2022.3.1f1c1", "2021.3.5f1", "2020.3.2f1"),
    ]


@pytest.mark.parametrize("layout", ["linux", "windows", "macos"])
def test_a_named_editor_is_asked_for_its_version(closed, tmp_path, layout):
    program = install(tmp_path / "Some where", layout)
    assert closed.cli("compile", "--launch", "--unity", tmp_path / "Some where").code == 0
    assert closed.starts[0]["program"] == str(program)


def test_another_version_needs_consent(closed):
    closed.set_version("2022.3.1f1")
    for words in (["open"], ["compile", "--launch"]):
        refused = closed.cli(*words, "--json")
        assert (refused.code, refused.json["error"]["code"]) == (2, "version_mismatch")
        assert VERSION in refused.json["error"]["message"]
    closed.set_version("6000.4.0f1")
    assert closed.cli("open", "--upgrade").code == 2  # That would be a downgrade.
    assert closed.starts == []
    closed.set_version("2022.3.1f1")
    assert closed.cli("open", "--upgrade").code == 0
    assert "-skipUpgradeDialogs" in closed.starts[0]["words"]
