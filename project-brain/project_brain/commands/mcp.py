from __future__ import annotations

from project_brain.commands._declaration import Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.mcp.server import serve

    serve(call.cwd)
    return Reply({}, "")


OPERATION = Operation(
    "mcp",
    "Serve the brain to an agent over MCP, on stdin and stdout",
    run,
    group="For hosts",
    example="-C . mcp",
)
