"""Keep a checkpoint after each turn. It says nothing: any reply would force another turn."""

from __future__ import annotations

from project_brain.hosts import events
from project_brain.sessions import checkpoints
from project_brain.sessions.transcripts import live_tail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> None:
    answer = events.without_injected(event.text or "")
    if event.text is None and checkpoints.enabled(brain):
        answer = live_tail.last_answer(event.transcript)
    keep(brain, event, "answer", answer)


def keep(brain: Brain, event: HookEvent, field: str, text: str) -> None:
    if not event.subagent and checkpoints.enabled(brain):
        checkpoints.record(brain, event.session, event.transcript, field, text)
