"""Which handoffs each conversation has seen, so that a new one replaces only those.

A tool call does not say which conversation makes it, but it can only be one that is in mid-turn.
Each has a file that lists what it has seen, and whose time is that of its last sign of life.
"""

from __future__ import annotations

import os
import time

from project_brain.base import files, state_paths
from project_brain.base.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

# A turn that the user interrupts sends no word of its end.
_LONGEST_SILENCE = 600
_KEPT_SECONDS = 14 * 86400


def _file(brain: Brain, session: str) -> str:
    name = session.encode("utf-8", "replace")[-100:].hex()  # A silent hook has no time to hash.
    return os.path.join(brain.cache, state_paths.HANDOFFS_SEEN, name + ".seen")


def _at_work(brain: Brain) -> list[str]:
    """The files of the conversations in mid-turn, the one last heard of first."""
    folder = os.path.join(brain.cache, state_paths.HANDOFFS_SEEN)
    names = os.listdir(folder) if os.path.isdir(folder) else ()
    heard = {file: files.modified(file) for file in (os.path.join(folder, n) for n in names)}
    recent = [file for file, at in heard.items() if at > time.time() - _LONGEST_SILENCE]
    return sorted(recent, key=heard.__getitem__, reverse=True)


def mark_turn(brain: Brain, session: str, has_ended: bool) -> None:
    """Record that a conversation is at work, or that it no longer is."""
    at = time.time() - _LONGEST_SILENCE * has_ended
    try:
        os.utime(_file(brain, session), (at, at))
    except OSError:
        return  # It had no brief, so nothing is known of what it has seen.


def record(brain: Brain, keys: list[str], session: str = "") -> None:
    """Without a `session`, they were shown to or written by the conversation last heard of."""
    try:
        folder = brain.cache_file(state_paths.HANDOFFS_SEEN)
        os.makedirs(folder, exist_ok=True)
        for entry in list(os.scandir(folder)) if session else ():
            if files.modified(entry.path) < time.time() - _KEPT_SECONDS:
                files.remove_if_present(entry.path)
        for file in [_file(brain, session)] if session else _at_work(brain)[:1]:
            seen = (files.read_if_present(file) or b"").split()
            new = {*seen, *(digest_text(key).encode() for key in keys)}
            files.write_atomic(file, b"\n".join(sorted(new)), durable=False)
    except OSError:
        return  # In a read-only checkout, no handoff will be written either.


def unseen(brain: Brain, handoffs: list[Entry]) -> set[str]:
    """The keys of those that the conversation which is now writing may know in no version."""
    found = set()
    for file in _at_work(brain):
        seen = (files.read_if_present(file) or b"").split()
        for handoff in handoffs:
            versions = (handoff.key, *handoff.get_list("amends"))
            if handoff.live and not any(digest_text(key).encode() in seen for key in versions):
                found.add(handoff.key)
    return found
