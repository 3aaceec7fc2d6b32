"""A change here is a change that users' code can feel."""

import inspect

import scenewright
from scenewright.library.assertions import ObjectAssertions, ValueAssertions


def public(cls):
    return " ".join(sorted(name for name in vars(cls) if not name.startswith("_")))


def test_exported_names():
    names = (
        "Failed LogWatch OutcomeUnknown Project Refused "
        "Result ScenewrightError Unreachable connect expect"
    )
    assert " ".join(getattr(scenewright, name).__name__ for name in scenewright.__all__) == names
    assert not hasattr(scenewright, "Engine")


def test_arguments_of_connect():
    names = (
        "project port offline edit_files launch unity "
        "upgrade scene force timeout read_only allow deny"
    )
    assert " ".join(inspect.signature(scenewright.connect).parameters) == names


def test_methods():
    released = (
        "audit batch batch_execute capture check compile console diff doctor eval evals "
        "find_commands hierarchy inspect perform performance play playtest query references run "
        "status test using"
    )
    assert set(released.split()) <= set(dir(scenewright.Project))
    assert public(ObjectAssertions) == (
        "not_to_be_active not_to_exist not_to_have_component "
        "to_be_active to_exist to_have_component to_have_count "
        "to_have_value"
    )
    assert public(ValueAssertions) == "to_be"
    assert public(scenewright.LogWatch) == "allow check entries expect"


def test_errors_form_one_tree():
    errors = (
        scenewright.Failed,
        scenewright.Refused,
        scenewright.Unreachable,
        scenewright.OutcomeUnknown,
    )
    assert all(issubclass(error, scenewright.ScenewrightError) for error in errors)
    assert [error.exit_code for error in errors] == [1, 2, 3, 4]
