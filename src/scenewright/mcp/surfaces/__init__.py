"""The sets of tools that the MCP server can offer."""
