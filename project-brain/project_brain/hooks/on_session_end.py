"""Mark the checkpoint as ended: the next conversation then follows it, and does not run beside it."""

from __future__ import annotations

from project_brain.hooks.on_turn_end import keep
from project_brain.sessions import checkpoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> None:
    checkpoint = checkpoints.load(brain, event.session)
    if not checkpoint.branches and event.transcript:
        # Its first turn was cut short, as by the usage limit, and most hosts then report no end.
        keep(brain, event, "answer", "")
        checkpoint = checkpoints.load(brain, event.session)
    if checkpoint.branches:
        checkpoint.ended = True
        checkpoint.save()
