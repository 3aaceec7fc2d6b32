"""Batches: reading steps, running them, playtests, and MCP for Unity's vocabulary."""
