"""A `Unity_*` tool's schema lets through every value that its command takes."""

import jsonschema

from tests.mcp.conftest import serve as serve


def test_an_array_of_any_items_and_a_vector_in_any_form(serve, editor):
    editor.add_command("spawn", "at:vector")
    tools = serve("full", project=editor.project).tools()
    set_field = tools["Unity_set_serialized_field"]["inputSchema"]
    for value in ([1, 2], ["Assets/Red.mat"], [{"hp": 1}], [True]):
        jsonschema.validate({"target": "/Ball", "field": "items", "value": value}, set_field)
    for at in ([1, 2, 3], "1,2,3", {"x": 1, "y": 2, "z": 3}):
        jsonschema.validate({"at": at}, tools["Unity_spawn"]["inputSchema"])
