"""Keep a checkpoint after each turn. It says nothing: any reply would force another turn."""

from __future__ import annotations

from project_brain.hosts import events
from project_brain.sessions import checkpoints
from project_brain.sessions.transcripts import live_tail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> None:
    answer = events.without_injected(events.string(payload.get("last_assistant_message")))
    if "last_assistant_message" not in payload and checkpoints.enabled(brain):
        answer = live_tail.last_answer(events.string(payload.get("transcript_path")))
    keep(brain, payload, "answer", answer)


def keep(brain: Brain, payload: dict[str, Any], field: str, text: str) -> None:
    # A subagent's events carry its parent's session id.
    if not payload.get("agent_id") and checkpoints.enabled(brain):
        session, transcript = payload.get("session_id"), payload.get("transcript_path")
        checkpoints.record(brain, events.string(session), events.string(transcript), field, text)
