"""For coding agents: an MCP server, and a hook for the end of a turn."""
