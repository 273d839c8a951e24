"""Have the conversation briefed again, in a host that starts no session after compaction."""

from __future__ import annotations

from project_brain.sessions import conversation_starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> None:
    conversation_starts.swap(brain, event, "postponed", "new")
