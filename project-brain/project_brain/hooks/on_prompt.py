"""Answer the user's prompt."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookAnswer, HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    return None
