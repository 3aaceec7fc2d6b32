"""What is read from C#, as `component add` and `set_field` show it."""

import pytest

from tests.files.analysis.projects import SCENE, SCRIPT, Game


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path / "Game")


def set_field(game, field, value):
    target = ("--target", "/Base/Tower", "--component", "Turret", "--scene", SCENE)
    return game.run(
        "run", "component", "set_field", *target, "--field", field, "--value", value, "--offline"
    )


def turret(game, members, before=""):
    game.write(SCRIPT, f"{before}\npublic partial class Turret : MonoBehaviour {{\n{members}\n}}")


@pytest.mark.parametrize(
    "above",
    [
        "[A(new[]{1,2})] public int first;",
        'string s => $"{(a ? "}" : "{")} {{";',
        'const string Shader = @"\n#if X\n{\n";',
        "#if UNITY_EDITOR\nvoid F(int a) {\n#else\nvoid F() {\n#endif\n}",
        "#if false\nthis is { no code\n#endif",
        "#region don't\n#endregion",
    ],
)
def test_a_field_is_found_after_awkward_code(game, above):
    turret(game, f"{above}\n[SerializeField] int ammo;")
    assert set_field(game, "ammo", "3").code == 0
    assert "  ammo: 3\n" in game.read(SCENE)


@pytest.mark.parametrize(
    "member",
    [
        "[NonSerialized] public int ammo;",
        "[System.NonSerializedAttribute] [SerializeField] int ammo;",
        "public static int ammo;",
        "public readonly int ammo;",
        "int ammo;",
        "public int ammo { get; set; }",
    ],
)
def test_a_field_that_unity_does_not_save_is_not_written(game, member):
    turret(game, member)
    assert set_field(game, "ammo", "3").code != 0
    assert "ammo" not in game.read(SCENE)


def test_fields_come_from_other_parts_and_from_base_classes(game):
    game.write(SCRIPT, "using Arms; namespace Game; public partial class Turret : Gun<int> {}")
    game.add("Assets/More.cs", "namespace Game { partial class Turret { public int range; } }")
    gun = "class Gun<T> : MonoBehaviour { [field: SerializeField] public int Ammo { get; set; } }"
    game.add("Assets/Gun.cs", f"namespace Arms {{ {gun} }}")
    game.add("Assets/Toy.cs", "namespace Toys { class Gun<T> { public int corks; } }")
    assert set_field(game, "range", "3").code == 0
    assert set_field(game, "<Ammo>k__BackingField", "4").code == 0
    assert set_field(game, "corks", "5").code != 0


@pytest.mark.parametrize(("name", "value"), [("High", 32), ("Next", 33), ("Both", 34), ("No", -2)])
def test_enum_values_are_worked_out(game, name, value):
    members = "Low = 1 << 1, High = 0x20, Next, Both = (Low | High), No = ~1"
    turret(game, "public Mode mode;", f"enum Mode {{ {members} }}")
    assert set_field(game, "mode", name).code == 0
    assert f"  mode: {value}\n" in game.read(SCENE)
