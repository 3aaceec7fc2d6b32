"""The project's test assemblies, and the share of them that one CI runner takes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from scenewright.core.errors import bad_argument
from scenewright.engine.context import Context
from scenewright.unity.file_kinds import is_script

if TYPE_CHECKING:
    from scenewright.project.model.view import ProjectView

_SHARD = re.compile(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*")
_DECLARES_TESTS = re.compile(r"TestRunner|nunit\.framework|TestAssemblies|UNITY_INCLUDE_TESTS")


class TestAssembly(NamedTuple):
    name: str
    mode: str
    """`editor` or `playmode`."""


def read_shard(text: str) -> tuple[int, int]:
    """The two numbers of `2/4`."""
    found = _SHARD.fullmatch(text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise bad_argument(f"{text!r} is no shard.", "Give one such as 2/4, counting from 1.")
    return int(found[1]), int(found[2])


def shard_of(files: ProjectView, shard: str, modes: list[str]) -> list[TestAssembly]:
    """The assemblies are dealt out by name, so that each is in exactly one shard."""
    number, count = read_shard(shard)
    wanted = [assembly for assembly in assemblies_with_tests(files) if assembly.mode in modes]
    return wanted[number - 1 :: count]


def assemblies_with_tests(files: ProjectView) -> list[TestAssembly]:
    """Those that an .asmdef declares as tests, and any other whose scripts use NUnit."""
    testable = files.json("Packages/manifest.json").get("testables") or ()
    folders = dict.fromkeys([*files.own_folders, *(f"Packages/{name}" for name in testable)])
    paths = [path for folder in folders for path, _ in files.walk(folder)]
    by_folder, found = {}, set()
    for path in (path for path in paths if path.endswith(".asmdef")):
        definition = files.json(files.location(path))
        mode = "editor" if definition.get("includePlatforms") == ["Editor"] else "playmode"
        assembly = TestAssembly(str(definition.get("name")), mode)
        by_folder[path.rpartition("/")[0]] = assembly
        if _DECLARES_TESTS.search(str(definition)):
            found.add(assembly)
    for path in (path for path in paths if is_script(path)):
        assembly = _assembly_of(path, by_folder)
        if assembly not in found and b"NUnit.Framework" in (files.read(path) or b""):
            found.add(assembly)
    return sorted(found)


def _assembly_of(script: str, by_folder: dict[str, TestAssembly]) -> TestAssembly:
    folder = script
    while folder := folder.rpartition("/")[0]:
        if folder in by_folder:
            return by_folder[folder]
    first_pass = "-firstpass" if script.startswith("Assets/Plugins/") else ""
    if "/Editor/" in script:
        return TestAssembly(f"Assembly-CSharp-Editor{first_pass}", "editor")
    return TestAssembly(f"Assembly-CSharp{first_pass}", "playmode")


def live_runs(
    ctx: Context, modes: list[str], params: dict[str, Any], shard: str | None
) -> list[tuple[str, dict[str, Any]]]:
    """The mode and the parameters of each `test run` in an Editor. A shard has one an assembly."""
    if shard is None:
        return [(mode, params) for mode in modes]
    if params["filter"]:
        message = "In an open Editor a run has one filter, which a shard needs for itself."
        raise bad_argument(message, "Leave out 'filter' or 'shard'.")
    return [
        (assembly.mode, params | {"filter": assembly.name, "filter-type": "Assembly"})
        for assembly in shard_of(ctx.files, shard, modes)
    ]
