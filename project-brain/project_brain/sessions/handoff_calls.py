"""Match a handoff to the conversation that wrote it, by the time of its `handoff` call."""

from __future__ import annotations

from project_brain.base import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from project_brain.hosts.events import TranscriptEvent
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

    # A conversation's calls that wrote a handoff: the time of each, by its key.
    Calls = dict[str, str]

# From an agent's call to the record being written, with time for the user to allow it.
CALL_SECONDS = 300
_CLOCK_SLACK = 5
# Conversations that ended this close together may have run side by side.
ALONGSIDE_SECONDS = 3600


def track(calls: Calls, event: TranscriptEvent) -> None:
    if event.get("wraps") and event["time"]:
        calls[event["key"]] = event["time"]
    elif event.get("failed"):
        calls.pop(event["key"], None)


def writers(handoffs: list[Entry], calls: Mapping[str, Calls]) -> dict[str, str]:
    """The conversation that wrote each handoff, by its key, for those that a call accounts for."""
    written = {handoff.key: clock.to_seconds(handoff.created) for handoff in handoffs}
    found: dict[str, str] = {}
    for time, session in sorted((t, s) for s, made in calls.items() for t in made.values()):
        called = clock.to_seconds(time)
        near = [
            (abs(at - called), key)
            for key, at in written.items()
            if key not in found and -_CLOCK_SLACK <= at - called <= CALL_SECONDS
        ]
        if near:
            found[min(near)[1]] = session
    return found


def last_alone(ended: Mapping[str, float]) -> str:
    """Whose wrap a handoff typed after these conversations is. Nobody's, if two could be meant."""
    latest = max(ended.values(), default=0)
    recent = [session for session, at in ended.items() if latest - at <= ALONGSIDE_SECONDS]
    return recent[0] if len(recent) == 1 else ""


def without_teammates(brain: Brain, handoffs: list[Entry]) -> list[Entry]:
    """One that was pulled says nothing of a conversation held on this machine."""
    user = brain.repo.user_name() if brain.repo and handoffs else ""
    return [handoff for handoff in handoffs if not user or handoff.get("author") in ("", user)]
