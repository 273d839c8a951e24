"""Mark the checkpoint as ended: the next conversation then follows it, and does not run beside it."""

from __future__ import annotations

from project_brain.sessions import checkpoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> None:
    checkpoint = checkpoints.load(brain, str(payload.get("session_id", "")))
    if checkpoint.branches:
        checkpoint.ended = True
        checkpoint.save()
