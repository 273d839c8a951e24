"""The checkpoints on a branch that no handoff has followed yet.

Conversations run side by side, so a handoff or later work ends the wait only with evidence that it
was this work. In doubt a checkpoint is `passed`: worth a line, and no longer a section.
"""

from __future__ import annotations

from project_brain.base import clock
from project_brain.sessions import handoff_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.sessions.checkpoints import Checkpoint

# These run no Stop hook of ours, so no checkpoint is theirs.
_OTHER_CLIENTS = ("codex", "gemini", "cursor")


class AwaitingHandoff:
    """`handoffs` are the user's own on this branch, since the oldest of these checkpoints."""

    def __init__(self, stored: list[Checkpoint], branch: str, handoffs: list[Entry]) -> None:
        self._stored, self._branch = stored, branch
        self.passed: set[Checkpoint] = set()
        self.works = {c: c.work(branch) for c in stored if c.saved_on(branch)}
        self._heed_successors()
        for checkpoint in (c for c in stored if handoffs and c.branch):
            checkpoint.work(checkpoint.branch)  # Its wrap may have come after its last Stop.
        for handoff in handoff_calls.unclaimed(handoffs, (c.wraps for c in stored)):
            self._heed_unclaimed(handoff)

    def _shown_to(self, checkpoint: Checkpoint) -> list[Checkpoint]:
        saved = checkpoint.saved_on(self._branch)
        return [other for other in self._stored if other.offered.get(checkpoint.session) == saved]

    def _heed_successors(self) -> None:
        """Being shown the work is not enough, since it may still be open in another terminal."""
        works = dict(self.works)
        for checkpoint, work in works.items():
            later = [other for other in self._shown_to(checkpoint) if other in works]
            shared = max((len(work.edits.keys() & other.edited) for other in later), default=0)
            is_carried_on = shared * 2 >= len(work.edits) > 0
            calls = (t for c in later if checkpoint.session in c.follows for t in c.wraps.values())
            is_wrapped = max(calls, default="") >= clock.from_seconds(
                checkpoint.saved_on(self._branch)
            )
            if work.wrap or is_wrapped or is_carried_on or (later and not work.is_substantial):
                del self.works[checkpoint]
            elif any(other.edited or other.wraps or works[other].is_substantial for other in later):
                self.passed.add(checkpoint)

    def _heed_unclaimed(self, handoff: Entry) -> None:
        """No known call wrote it: it was typed by hand, or in a conversation with no checkpoint."""
        written = handoff_calls.written_at(handoff)
        earlier = [c for c in self.works if c.last_active(self._branch) <= written]
        likely = [c for c in earlier if self.works[c].is_substantial] or earlier
        meant = handoff_calls.last_alone({c.session: c.saved_on(self._branch) for c in likely})
        for checkpoint in earlier:
            if checkpoint not in likely or (
                checkpoint.session == meant and self._may_have_written(checkpoint, handoff)
            ):
                del self.works[checkpoint]
            else:
                self.passed.add(checkpoint)

    def _may_have_written(self, checkpoint: Checkpoint, handoff: Entry) -> bool:
        agent = handoff.get("agent")
        if agent == "claude-code":
            return not self._shown_to(checkpoint)
        return not agent.startswith(_OTHER_CLIENTS)
