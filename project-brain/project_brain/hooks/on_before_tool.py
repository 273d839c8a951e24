"""Tell our MCP tools where the agent is now: their server stays in the launch folder."""

from __future__ import annotations

from project_brain.hosts.hook_event import HookAnswer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    if event.tool.action != "brain" or event.tool.arguments.get("cwd"):
        return None
    return HookAnswer(arguments={**event.tool.arguments, "cwd": event.cwd})
