import scenewright


def test_an_exact_name_gives_the_parameters_in_todays_spelling(any_editor):
    found = scenewright.connect(any_editor.project).find_commands("write_text_file")
    (command,) = found.commands
    assert (command.name, command.effect) == ("asset write_text", "destructive")
    assert [each.name for each in command.parameters] == ["path", "contents", "confirm", "dry-run"]
    assert "path (string, required)" in found.text(9000)


def test_keywords_rank_the_fitting_command_first(game):
    assert game.find_commands("add a component").commands[0].name == "component add"
    assert game.find_commands("move object").commands[0].name == "gameobject set_transform"
    assert game.find_commands("zzz").commands == []


def test_what_policy_would_refuse_is_not_offered(editor):
    names = [
        each.name
        for each in scenewright.connect(editor.project, read_only=True).find_commands().commands
    ]
    assert {"gameobject find", "capture game_view", "diff"} <= set(names)
    assert "gameobject create" not in names
