"""Add the summary that compaction wrote to the conversation's checkpoint."""

from __future__ import annotations

from project_brain.hooks.on_stop import keep
from project_brain.hosts import claude, events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> None:
    summary = claude.summary_in(events.string(payload.get("compact_summary")))
    keep(brain, payload, "summary", summary)
