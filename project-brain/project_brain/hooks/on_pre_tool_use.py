"""Tell our MCP tools where the agent is now: their server stays in the launch folder."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain

_SERVERS = ("mcp__plugin_project-brain_brain__", "mcp__brain__")


def handle(brain: Brain, payload: dict[str, Any]) -> dict[str, Any] | None:
    arguments = payload.get("tool_input") or {}
    if not str(payload.get("tool_name")).startswith(_SERVERS) or arguments.get("cwd"):
        return None
    return {"updatedInput": {**arguments, "cwd": payload["cwd"]}}
