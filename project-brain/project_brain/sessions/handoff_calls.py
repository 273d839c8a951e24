"""The times of a conversation's `handoff` calls, by which a handoff is matched to its writer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

    # A conversation's calls that wrote a handoff: the time of each, by its key.
    Calls = dict[str, str]

# From an agent's call to the record being written, with time for the user to allow it.
CALL_SECONDS = 300


def track(calls: Calls, event: TranscriptEvent) -> None:
    if event.get("wraps") and event["time"]:
        calls[event["key"]] = event["time"]
    elif event.get("failed"):
        calls.pop(event["key"], None)


def without_teammates(brain: Brain, handoffs: list[Entry]) -> list[Entry]:
    """One that was pulled says nothing of a conversation held on this machine."""
    user = brain.repo.user_name() if brain.repo and handoffs else ""
    return [handoff for handoff in handoffs if not user or handoff.get("author") in ("", user)]
