"""Adding Scenewright to an MCP client's configuration, or to a git repository."""
