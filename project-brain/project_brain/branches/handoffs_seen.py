"""Which handoffs each conversation has seen, so that a new one replaces only those.

A tool call does not say which conversation makes it, but it can only be one that is in mid-turn.
So what each has seen is listed in the file that says whether it is.
"""

from __future__ import annotations

from project_brain.base import files
from project_brain.base.text import digest_text
from project_brain.notes.conversation_state import in_mid_turn, turn_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain


def record(brain: Brain, keys: list[str], session: str = "") -> None:
    """Without a `session`, they were shown to or written by the conversation last heard of."""
    try:
        for file in [turn_file(brain, session)] if session else in_mid_turn(brain)[:1]:
            seen = (files.read_if_present(file) or b"").split()
            new = {*seen, *(digest_text(key).encode() for key in keys)}
            files.write_atomic(file, b"\n".join(sorted(new)), durable=False)
    except OSError:
        return  # In a read-only checkout, no handoff will be written either.


def unseen(brain: Brain, handoffs: list[Entry]) -> set[str]:
    """The keys of those that the conversation which is now writing may know in no version."""
    found = set()
    for file in in_mid_turn(brain):
        seen = (files.read_if_present(file) or b"").split()
        for handoff in handoffs:
            versions = (handoff.key, *handoff.get_list("amends"))
            if handoff.live and not any(digest_text(key).encode() in seen for key in versions):
                found.add(handoff.key)
    return found
