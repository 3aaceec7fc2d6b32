"""The MCP face: tool surfaces over the engine, and the server that offers them."""
