"""Match a handoff to the conversation that wrote it, by the time of its `handoff` call."""

from __future__ import annotations

from project_brain.base import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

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


def unclaimed(handoffs: list[Entry], calls: Iterable[Calls]) -> list[Entry]:
    """Those that no call wrote, oldest first: typed by hand, or in an unknown conversation."""
    left = {handoff: clock.to_seconds(handoff.created) for handoff in handoffs}
    for called in sorted(clock.to_seconds(time) for made in calls for time in made.values()):
        near = [h for h, at in left.items() if -_CLOCK_SLACK <= at - called <= CALL_SECONDS]
        if near:
            del left[min(near, key=lambda h: (abs(left[h] - called), h.key))]
    return sorted(left, key=written_at)


def written_at(handoff: Entry) -> float:
    """Its header is to the second. Its file's time is finer, unless a checkout has changed it."""
    if clock.from_seconds(handoff.modified) == handoff.created:
        return handoff.modified + 0.01  # File times run up to a clock tick behind.
    return clock.to_seconds(handoff.created) + 1


def last_alone(ended: Mapping[str, float]) -> str:
    """Whose wrap a handoff typed after these conversations is. Nobody's, if two could be meant."""
    latest = max(ended.values(), default=0)
    recent = [session for session, at in ended.items() if latest - at <= ALONGSIDE_SECONDS]
    return recent[0] if len(recent) == 1 else ""


def without_teammates(brain: Brain, handoffs: list[Entry]) -> list[Entry]:
    """One that was pulled says nothing of a conversation held on this machine."""
    user = brain.repo.user_name() if brain.repo and handoffs else ""
    return [handoff for handoff in handoffs if not user or handoff.get("author") in ("", user)]
