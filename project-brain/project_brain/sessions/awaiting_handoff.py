"""Which conversations' work no handoff has followed yet, for the brief and for `candidates`.

Conversations run side by side, so a handoff or later work ends the wait only with evidence that it
was this work. In doubt the wait is `passed`: in the brief, worth a line and no longer a section.
"""

from __future__ import annotations

from project_brain.base import clock
from project_brain.sessions.checkpoints import CALL_SECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.sessions.activity import Calls, Work
    from project_brain.sessions.checkpoints import Checkpoint

_CLOCK_SLACK = 5
# Conversations that ended this close together may have run side by side.
_ALONGSIDE_SECONDS = 3600
# A handoff by one of these is not taken for a checkpoint's.
_OTHER_CLIENTS = ("codex", "gemini", "cursor")


class Wait:
    """A conversation's work. It was last surely going on at `active`, and was over at `ended`.

    No handoff is its own that is off its `branch`, if it has one, or by one of the agents `not_by`.
    """

    def __init__(
        self, session: str, work: Work, active: float, ended: float, branch: str = ""
    ) -> None:
        self.session, self.work, self.branch = session, work, branch
        self.active, self.ended = active, ended
        self.not_by: tuple[str, ...] = ()
        self.passed = False


def still_waiting(
    waits: list[Wait], handoffs: list[Entry], calls: Iterable[Calls], within: float = float("inf")
) -> list[Wait]:
    """Less those that wrote a handoff, or that one typed `within` some seconds of their end is for."""
    waits = [wait for wait in waits if not wait.work.wrap]
    for handoff in _unclaimed(handoffs, calls):
        written = _written_at(handoff)
        earlier = [
            wait
            for wait in waits
            if wait.branch in ("", handoff.branch) and wait.active <= written <= wait.ended + within
        ]
        likely = [wait for wait in earlier if wait.work.is_substantial] or earlier
        last = max((wait.ended for wait in likely), default=0)
        alongside = [wait for wait in likely if last - wait.ended <= _ALONGSIDE_SECONDS]
        for wait in earlier:
            is_meant = alongside == [wait] and not handoff.get("agent").startswith(wait.not_by)
            if is_meant or wait not in likely:
                waits.remove(wait)
            wait.passed = True
    return waits


def among_checkpoints(stored: list[Checkpoint], branch: str, handoffs: list[Entry]) -> list[Wait]:
    """`handoffs` are the user's own on this branch, since the oldest of these checkpoints."""
    works, waits = {c: c.work(branch) for c in stored if c.saved_on(branch)}, []
    for checkpoint, work in works.items():
        session, saved = checkpoint.session, checkpoint.saved_on(branch)
        shown_to = [other for other in stored if other.offered.get(session) == saved]
        # Being shown the work is not enough, since it may still be open in another terminal.
        later = [other for other in shown_to if other in works]
        shared = max((len(work.edits.keys() & other.edited) for other in later), default=0)
        is_carried_on = shared * 2 >= len(work.edits) > 0
        calls = (time for c in later if session in c.follows for time in c.wraps.values())
        is_wrapped = max(calls, default="") >= clock.from_seconds(saved)
        if not (is_wrapped or is_carried_on or (later and not work.is_substantial)):
            wait = Wait(session, work, checkpoint.last_active(branch), saved)
            wait.not_by = (*_OTHER_CLIENTS, "claude-code") if shown_to else _OTHER_CLIENTS
            wait.passed = any(c.edited or c.wraps or works[c].is_substantial for c in later)
            waits.append(wait)
    for checkpoint in (c for c in stored if handoffs and c.branch):
        checkpoint.work(checkpoint.branch)  # Its wrap may have come after its last Stop.
    return still_waiting(waits, handoffs, (checkpoint.wraps for checkpoint in stored))


def without_teammates(brain: Brain, handoffs: list[Entry]) -> list[Entry]:
    """One that was pulled says nothing of a conversation held on this machine."""
    user = brain.repo.user_name() if brain.repo and handoffs else ""
    return [handoff for handoff in handoffs if not user or handoff.get("author") in ("", user)]


def _unclaimed(handoffs: list[Entry], calls: Iterable[Calls]) -> list[Entry]:
    """Those that no call wrote, oldest first: typed by hand, or in an unknown conversation."""
    left = {handoff: clock.to_seconds(handoff.created) for handoff in handoffs}
    for called in sorted(clock.to_seconds(time) for made in calls for time in made.values()):
        near = [h for h, at in left.items() if -_CLOCK_SLACK <= at - called <= CALL_SECONDS]
        if near:
            del left[min(near, key=lambda h: (abs(left[h] - called), h.key))]
    return sorted(left, key=_written_at)


def _written_at(handoff: Entry) -> float:
    """Its header is to the second. Its file's time is finer, unless a checkout has changed it."""
    if clock.from_seconds(handoff.modified) == handoff.created:
        return handoff.modified + 0.01  # File times run up to a clock tick behind.
    return clock.to_seconds(handoff.created) + 1
