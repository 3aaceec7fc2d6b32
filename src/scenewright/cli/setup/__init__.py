"""Adding Scenewright to an MCP client's configuration."""
