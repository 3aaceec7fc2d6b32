"""Compiling with the response files of Unity's last build."""

import os
import subprocess

import pytest

from tests.cli_runner import cli

ONLY_REPLAYED = "#if !ENABLE_ONLY_RECORDED\n#error not replayed\n#endif\n"
GENERATOR = """
using Microsoft.CodeAnalysis;
[Generator] public class Maker : ISourceGenerator {
    public void Initialize(GeneratorInitializationContext context) {}
    public void Execute(GeneratorExecutionContext context) =>
        context.AddSource("Made", "class Made {}");
}"""


@pytest.fixture
def imported(project, unity):
    project.settings("scriptingDefineSymbols:", "  Standalone: CHEATS")
    project.write("Assets/Core/Core.asmdef", {"name": "Core"})
    project.write("Assets/Core/Rules.cs", "public class Rules {}")
    project.write("Assets/Player.cs", "class Player : Rules {}")
    unity.record(project.root, "Core", "-define:CHEATS")
    build = unity.record(project.root, "Assembly-CSharp", "-define:CHEATS", needs=["Core"])
    for file in build.iterdir():
        os.utime(file, (1e9, 1e9))
    return project


def test_recorded_arguments_serve_scripts_that_are_listed_afresh(imported, unity, tmp_path):
    stray = tmp_path / "written.txt"
    unsafe = ["-refonly", f'/errorlog:"{stray}" -shared', f"-doc:{stray}", "-define:CHEATS"]
    imported.write("Assets/Core/New.cs", ONLY_REPLAYED + "class New { int A() => 1; }")
    unity.record(imported.root, "Core", *unsafe)
    before = imported.files()
    done = imported.compile()
    assert (done.code, done.json["method"]) == (0, "replay")
    assert imported.files() == before
    assert not stray.exists()
    imported.write("Assets/Core/New.cs", "class New { int A() => true; }")
    done = imported.compile()
    assert (done.code, done.json["errors"][0]["file"]) == (1, "Assets/Core/New.cs")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda game: game.settings(), "CHEATS is no longer defined"),
        (lambda game: game.write("Assets/csc.rsp", "-d:NEW"), "NEW is now defined"),
        (lambda game: game.write("Assets/csc.rsp", "-warnaserror"), "option warnaserror"),
        (lambda game: game.write("Assets/Editor/Tool.cs", ""), "Unity has not compiled it"),
        (
            lambda game: game.write(
                "Assets/Core/Core.asmdef", {"name": "Core", "autoReferenced": False}
            ),
            "no longer refers to Core",
        ),
        (
            lambda game: game.write(
                "Assets/Core/Core.asmdef", {"name": "Core", "noEngineReferences": True}
            ),
            "modules have changed",
        ),
    ],
)
def test_a_stale_response_file_is_not_trusted(imported, unity, change, reason):
    unity.host.write_text("#!/bin/sh\n", encoding="utf-8")
    assert imported.compile().json["method"] == "replay"
    change(imported)
    done = imported.compile()
    assert done.json["method"] == "rebuilt"
    assert reason in " ".join(done.json["notes"])


def worktree_of(game, tree):
    game.write(".gitignore", "Library/\n")
    git = ["git", "-C", game.root, "-c", "user.name=T", "-c", "user.email=t@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"], ["worktree", "add", tree]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    return tree


def test_a_worktree_borrows_the_library(imported, unity, tmp_path):
    unity.record(imported.root, "Assembly-CSharp", "-d:CHEATS;FROM_A_PROFILE", needs=["Core"])
    tree = worktree_of(imported, tmp_path / "tree")
    (tree / "Assets/Player.cs").write_text(ONLY_REPLAYED + "class P { int a = true; }", "utf-8")
    done = cli("compile", "--project", tree, "--json")
    assert (done.json["method"], done.json["errors"][0]["code"]) == ("replay", "CS0029")


def test_a_cached_package_is_not_compiled_again(project, unity, dotnet):
    folder = "Library/PackageCache/com.acme.tween@1a2b"
    project.write("Packages/manifest.json", {"dependencies": {"com.acme.tween": "1.0.0"}})
    project.write(f"{folder}/package.json", {"name": "com.acme.tween", "version": "1.0.0"})
    project.write(f"{folder}/Tween.asmdef", {"name": "Tween"})
    project.write(f"{folder}/Tween.cs", "public class Tween {}")
    project.write("Assets/Player.cs", "class Player : Tween {}")
    unity.record(project.root, "Assembly-CSharp", needs=["Tween"])
    build = unity.record(project.root, "Tween", f'"{folder}/Tween.cs"')
    dotnet.build(build / "Tween.dll", "public class Tween {}").rename(build / "Tween.ref.dll")
    assert (project.compile().code, unity.compiled()) == (0, ["Assembly-CSharp"])
    project.write("Packages/manifest.json", {"dependencies": {"com.acme.tween": "2.0.0"}})
    assert project.compile().code == 4


def test_read_only_runs_no_analyzer_of_the_project(project, unity, dotnet, tmp_path):
    roslyn = dotnet.compiler.with_name("Microsoft.CodeAnalysis.dll")
    library = dotnet.build(tmp_path / "Maker.dll", GENERATOR, roslyn)
    project.write("Assets/Maker.dll.meta", "fileFormatVersion: 2\nlabels:\n- RoslynAnalyzer\n")
    library.rename(project.root / "Assets/Maker.dll")
    project.write("Assets/Player.cs", "class Player : Made {}")
    unity.record(project.root, "Assembly-CSharp", '-analyzer:"Assets/Maker.dll"')
    done = project.compile("--read-only")
    assert (done.code, done.json["errors"]) == (4, [])
    assert "read-only" in done.json["unchecked"][0]
    assert project.compile().code == 0


def test_an_older_worktree_lacks_what_its_main_checkout_has_defined_since(project, unity, tmp_path):
    project.write("Assets/A.cs", "#if !CHEATS\n#error no cheats\n#endif\n")
    tree = worktree_of(project, tmp_path / "tree")
    project.write("Assets/csc.rsp", "-define:CHEATS")
    unity.record(project.root, "Assembly-CSharp", "-define:CHEATS")
    done = cli("compile", "--project", tree, "--json")
    assert (done.code, done.json["method"]) == (1, "rebuilt")


def test_a_replay_needs_no_package_that_unity_did_not_give_it(project, unity):
    project.write("Packages/manifest.json", {"dependencies": {"com.acme.art": "1.0.0"}})
    project.write("Assets/A.cs", "class A : Misspelt {}")
    build = unity.record(project.root, "Assembly-CSharp")
    done = project.compile()
    assert (done.code, done.json["method"]) == (1, "replay")
    os.utime(build / "Assembly-CSharp.rsp", (1e9, 1e9))
    assert project.compile().code == 4


def test_a_constraint_that_only_unity_knows_to_be_met_is_compiled(project, unity):
    definition = {"name": "Extra", "defineConstraints": ["ENABLE_ONLY_RECORDED"]}
    project.write("Assets/Extra/Extra.asmdef", definition)
    project.write("Assets/Extra/Broken.cs", "broken")
    done = project.compile()
    assert (done.code, "Extra" in " ".join(done.json["notes"])) == (0, True)
    unity.record(project.root, "Extra")
    assert project.compile().code == 1


def test_a_new_script_is_no_change_of_settings(project, unity):
    unity.host.write_text("#!/bin/sh\n", encoding="utf-8")
    project.write("Assets/Editor/Tool.cs", "")
    unity.record(project.root, "Assembly-CSharp")
    unity.record(project.root, "Assembly-CSharp-Editor", "-define:NET_STANDARD")
    project.write("Assets/New.cs", "")
    os.utime(project.root / "Assets", (4e9, 4e9))
    assert project.compile().json["method"] == "replay"
    unity.record(project.root, "Assembly-CSharp", "-define:FROM_A_DELETED_FILE")
    assert project.compile().json["method"] == "rebuilt"


@pytest.mark.parametrize(
    ("recorded", "files"),
    [
        ("-define:CHEATS", {"Assets/A.cs": "#if !CHEATS\n#error no cheats\n#endif\n"}),
        ("/unsafe+", {"Assets/A.cs": "unsafe class A {}"}),
        (
            "-define:CHEATS",
            {
                "Assets/Cheats/Cheats.asmdef": {"name": "Cheats", "defineConstraints": ["CHEATS"]},
                "Assets/Cheats/Cheat.cs": "public class Cheat {}",
                "Assets/A.cs": "class A : Cheat {}",
            },
        ),
    ],
)
def test_a_library_copied_in_later_brings_back_no_removed_choice(project, unity, recorded, files):
    project.settings()
    for path, content in files.items():
        project.write(path, content)
    unity.record(project.root, "Cheats", recorded)
    unity.record(project.root, "Assembly-CSharp", recorded, needs=["Cheats"] * (len(files) > 1))
    done = project.compile()
    assert (done.code, done.json["method"]) == (1, "rebuilt")


def test_a_copied_library_is_as_old_as_its_trace_says(project, unity):
    unity.host.write_text("#!/bin/sh\n", encoding="utf-8")
    project.settings("activeInputHandler: 0")
    project.write("Assets/A.cs", "")
    unity.record(project.root, "Assembly-CSharp", "-d:ENABLE_LEGACY_INPUT_MANAGER;NET_4_6")
    assert project.compile().json["method"] == "replay"
    project.write("Library/Bee/fullprofile.json", {"traceEvents": [{"ts": 1_700_000_000_000_000}]})
    assert "NET_4_6 is no longer defined" in " ".join(project.compile().json["notes"])


PROFILE = "Assets/Demo.asset"
PROFILE_GUID = "0123456789abcdef0011223344556678"
ASSET_HEAD = "%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n"


def choices_by_path():
    return bytes(48) + len(PROFILE).to_bytes(4, "little") + PROFILE.encode() + bytes(3)


def choices_by_reference():
    metadata = bytes(40) + bytes.fromhex("1032547698badcfe0011223344556687") + b"\2" + bytes(9)
    header = bytes(20) + len(metadata).to_bytes(4, "big") + bytes(24)
    return header + metadata + bytes(30) + b"\1\0\0\0" + (11400000).to_bytes(8, "little")


@pytest.mark.parametrize("choices", [choices_by_path, choices_by_reference])
def test_the_active_build_profile_decides_the_symbols(project, unity, choices):
    def write_profile(symbol):
        lines = ["PlayerSettings:", "  scriptingDefineSymbols:", "    Standalone: REPLACED"]
        text = f"  m_BuildTarget: 19\n  m_ScriptingDefines:\n  - {symbol}\n"
        text += "  m_PlayerSettingsYaml:\n    m_Settings:\n"
        text += "".join(f"    - line: '| {line}'\n" for line in lines)
        project.write(PROFILE, ASSET_HEAD + text)

    project.settings("scriptingDefineSymbols:", "  Standalone: GLOBAL")
    write_profile("DEMO")
    project.write(f"{PROFILE}.meta", f"fileFormatVersion: 2\nguid: {PROFILE_GUID}\n")
    project.write("Assets/A.cs", "#if !DEMO || !REPLACED || GLOBAL\n#error no demo\n#endif\n")
    unity.record(project.root, "Assembly-CSharp")
    (project.root / "Library/EditorUserBuildSettings.asset").write_bytes(choices())
    done = project.compile()
    assert (done.code, done.json["method"]) == (0, "rebuilt")
    write_profile("FULL")
    unity.record(project.root, "Assembly-CSharp", "-d:DEMO;REPLACED;FULL")
    assert project.compile().code == 1


def test_a_profiles_cached_symbols_serve_where_the_library_names_no_profile(project, unity):
    cached = "  m_CachedEditorScriptingDefines:\n  - DEMO\n"
    project.write("Library/BuildProfileContext.asset", ASSET_HEAD + cached)
    project.write("Assets/A.cs", "#if DEMO\n#error broken in the demo\n#endif\n")
    assert project.compile().code == 1
