"""Add the summary that compaction wrote to the conversation's checkpoint."""

from __future__ import annotations

from project_brain.hooks.on_turn_end import keep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> None:
    keep(brain, event, "summary", event.text or "")
