"""What MCP clients and the models behind them are known to reject in a tool definition."""

import jsonschema

TYPES = {"string", "number", "integer", "boolean", "object", "array"}
REJECTED = {"$schema", "$ref", "anyOf", "oneOf", "allOf"}


def lint(tool, *, type_lists=False):
    """`type_lists` allows several types for a property, and an array of anything."""
    schema = tool["inputSchema"]
    jsonschema.Draft202012Validator.check_schema(schema)
    assert schema["type"] == "object"
    assert "properties" in schema
    assert 0 < len(tool["description"].encode()) < 2048
    assert isinstance(tool["annotations"]["readOnlyHint"], bool)
    assert "outputSchema" not in tool
    _lint_schema(schema, tool["name"], type_lists)


def _lint_schema(schema, where, type_lists):
    assert not REJECTED & schema.keys(), where
    types = schema["type"] if type_lists and isinstance(schema["type"], list) else [schema["type"]]
    assert all(isinstance(each, str) and each in TYPES for each in types), where
    if "enum" in schema:
        assert types == ["string"], where
        assert all(isinstance(value, str) for value in schema["enum"]), where
    if "default" in schema:
        jsonschema.validate(schema["default"], schema)
    if "array" in types and not (type_lists and schema["items"] == {}):
        assert isinstance(schema["items"]["type"], str), where
        _lint_schema(schema["items"], f"{where}[]", type_lists)
    assert set(schema.get("required", ())) <= schema.get("properties", {}).keys(), where
    for name, member in schema.get("properties", {}).items():
        _lint_schema(member, f"{where}.{name}", type_lists)
