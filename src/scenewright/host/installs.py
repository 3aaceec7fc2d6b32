"""The Unity Editors that are installed on this machine, and the one that may open a project."""

from __future__ import annotations

import json
import os
import plistlib
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.core.errors import Refused, Unreachable
from scenewright.core.text import some
from scenewright.host.wsl import user_path

_VERSION = re.compile(r"(\d+)\.(\d+)\.(\d+)([abfpcx])(\d+)(?:c\d+)?")
_EXECUTABLES = (
    *("Editor/Unity.exe", "Unity.app/Contents/MacOS/Unity", "Editor/Unity"),
    *("Contents/MacOS/Unity", "Unity.exe", "Unity"),
)
_GAME_CI_ROOTS = ("/opt/unity", "/opt/Unity")
_MACHINE_FOLDERS = ("/Library/Application Support/Unity/config", "/usr/share/unity3d/config")
_SECOND_ROOT_KEY = "machineWideSecondaryInstallLocation"
_VERSION_SECONDS = 20
_NOT_OURS = "Scenewright never installs Unity."


class Install(NamedTuple):
    """An installed Editor."""

    version: str | None
    """None where only running it would tell."""
    executable: Path
    source: str
    """What led to it: `--unity`, `UNITY_PATH`, `hub`, `hub list` or `gameci`."""


def find_installs(given: str | None = None) -> list[Install]:
    """Every install once, the most trusted source first. Nothing is started."""
    found: dict[Path, Install] = {}
    for install in _candidates(given):
        known = found.setdefault(install.executable.resolve(), install)
        if known.version is None:
            found[install.executable.resolve()] = known._replace(version=install.version)
    return list(found.values())


def choose_install(wanted: str | None, given: str | None, *, upgrade: bool) -> Install:
    """The install for a project of the `wanted` version. Another needs consent to `upgrade`."""
    installs = find_installs(given)[: 1 if given else None]
    exact = next((install for install in installs if wanted and install.version == wanted), None)
    if not exact:
        installs = [
            install if install.version else _asked_for_version(install) for install in installs
        ]
        exact = next(
            (install for install in installs if wanted and install.version == wanted), None
        )
    if exact:
        return exact
    if not installs:
        raise Unreachable(
            f"No Unity Editor is installed here, and the project needs {wanted or 'one'}.",
            fix=f"Install it with Unity Hub, or give its path with --unity. {_NOT_OURS}",
            code="no_install",
        )
    newer = [
        install
        for install in installs
        if given or version_key(install.version) > version_key(wanted)
    ]
    if upgrade and len(newer) == 1:
        return newer[0]
    listed = some(
        [install.version or f"an unknown version at {install.executable}" for install in installs]
    )
    way = "name one with --unity" if upgrade else "pass --upgrade to let another rewrite it"
    raise Refused(
        f"The project is from Unity {wanted or 'of an unknown version'}, "
        f"and there is only {listed}.",
        fix=f"Install the project's version with Unity Hub, or {way}. {_NOT_OURS}",
        code="version_mismatch",
    )


def version_key(version: str | None) -> tuple[int, int, int, str, int]:
    """What orders versions. One that is not known comes first."""
    found = _VERSION.match(version or "")
    if not found:
        return 0, 0, 0, "", 0
    return int(found[1]), int(found[2]), int(found[3]), found[4], int(found[5])


def _candidates(given: str | None) -> Iterator[Install]:
    if given:
        named = _install_at(Path(user_path(given)), "--unity")
        if not named:
            raise Refused(
                f"There is no Unity Editor at {given}.",
                fix="Give its executable, its .app or its version's folder. `installs` lists them.",
                code="bad_argument",
            )
        yield named
    places = [(Path(path), "UNITY_PATH") for path in [os.environ.get("UNITY_PATH")] if path]
    for root in _hub_roots():
        with suppress(OSError):
            folders = (folder for folder in root.iterdir() if _VERSION.match(folder.name))
            places += [(folder, "hub") for folder in sorted(folders)]
    yield from filter(None, (_install_at(*place) for place in places))
    yield from _located_by_hand()
    yield from filter(None, (_install_at(Path(root), "gameci") for root in _GAME_CI_ROOTS))


def _install_at(path: Path, source: str, listed_version: str | None = None) -> Install | None:
    """The install at an executable, an `.app` or a version's folder."""
    forms = (path, *(path / executable for executable in _EXECUTABLES))
    executable = next((form.absolute() for form in forms if os.path.isfile(form)), None)
    if executable is None:
        return None
    return Install(version_near(executable.resolve()) or listed_version, executable, source)


def version_near(executable: Path) -> str | None:
    """From the app's property list, GameCI's version file, or the name of a folder above."""
    texts = []
    with suppress(OSError, ValueError, LookupError):
        properties = (executable.parents[1] / "Info.plist").read_bytes()
        texts.append(str(plistlib.loads(properties)["CFBundleVersion"]))
    with suppress(OSError, ValueError, LookupError):
        texts.append((executable.parents[1] / "version").read_text(encoding="utf-8").strip())
    texts += [folder.name for folder in executable.parents[:4]]
    return next((found[0] for found in map(_VERSION.match, texts) if found), None)


def _asked_for_version(install: Install) -> Install:
    """`-version` opens no project. Its output goes to a file, as Unity's children keep pipes."""
    from tempfile import TemporaryFile

    with TemporaryFile() as output:
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                [install.executable, "-version"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_VERSION_SECONDS,
            )
        output.seek(0)
        found = _VERSION.search(output.read(1000).decode(errors="replace"))
    return install._replace(version=found[0] if found else None)


def _settings_folders() -> list[Path]:
    """Where the Hub keeps its settings, on any system. Those of the others are simply absent."""
    home = Path.home()
    config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    folders = [config / "unityhub", home / "Library/Application Support/UnityHub"]
    return folders + _under_variable("APPDATA", "UnityHub")


def _hub_roots() -> list[Path]:
    roots = [Path.home() / "Unity/Hub/Editor", Path("/Applications/Unity/Hub/Editor")]
    roots += _under_variable("ProgramFiles", "Unity/Hub/Editor")
    settings = _settings_folders()
    machine = [*map(Path, _MACHINE_FOLDERS), *_under_variable("ALLUSERSPROFILE", "Unity/config")]
    second = [_read_json(folder / "secondaryInstallPath.json") for folder in settings]
    files = [folder / name for folder in settings for name in ("settings.json", "Settings")]
    for file in (*files, *(folder / "services-config.json" for folder in machine)):
        values = _read_json(file)
        second.append(values.get(_SECOND_ROOT_KEY) if isinstance(values, dict) else None)
    return roots + [Path(root) for root in second if root and isinstance(root, str)]


def _located_by_hand() -> Iterator[Install]:
    for folder in _settings_folders():
        listing = _read_json(folder / "editors-v2.json")
        entries = listing.get("data") if isinstance(listing, dict) else None
        for entry in (entry for entry in entries or () if isinstance(entry, dict)):
            places, version = entry.get("location"), _VERSION.match(str(entry.get("version")))
            for place in places if isinstance(places, list) else [places]:
                if install := _install_at(Path(str(place)), "hub list", version and version[0]):
                    yield install


def _under_variable(name: str, rest: str) -> list[Path]:
    folder = os.environ.get(name) or os.environ.get(name.upper())
    return [Path(folder, rest)] if folder else []


def _read_json(path: Path) -> Any:
    """None for a file that is absent or damaged, which the Hub passes over too."""
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    return None
