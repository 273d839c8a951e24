from __future__ import annotations

from project_brain.commands._declaration import Operation

OPERATION = Operation(
    "mcp",
    "Serve the brain to an agent over MCP, on stdin and stdout",
    None,
    group="For hosts",
    example="-C . mcp",
)
