"""Batches: reading steps, running them, and MCP for Unity's tools as steps."""
