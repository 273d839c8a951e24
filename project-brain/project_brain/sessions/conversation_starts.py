"""How a conversation's hooks started it: against a second brief, and for `doctor`.

A host can have our hooks twice: from its plugin and from `setup`, or its own and Claude Code's.
What cannot be recorded, as on a full disk, never costs a conversation its brief.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress

from project_brain.base import state_paths
from project_brain.base.errors import BrainError
from project_brain.base.text import digest_text
from project_brain.notes.conversation_state import ConversationState
from project_brain.sessions.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain

# One host runs all of its hooks for an event within this time.
_SAME_EVENT_SECONDS = 20
_AFTER_COMPRESSION = b'"Got it. Thanks for the additional context!"'


def _marks(brain: Brain, event: HookEvent) -> Marks:
    return Marks(ConversationState(brain, event.session, event.subagent).file("start"))


def claim(brain: Brain, event: HookEvent, what: str) -> bool:
    """False if another installation has just answered the same event, which `what` names."""
    ours = digest_text(event.installation)
    with suppress(OSError, BrainError), _marks(brain, event) as marks:
        other, _, then = marks.get(what).partition(":")
        is_recent = then.isdecimal() and time.time() - int(then) < _SAME_EVENT_SECONDS
        if event.session and is_recent and other != ours:
            return False
        marks.add(what, f"{ours}:{int(time.time())}")
    return True


def swap(brain: Brain, event: HookEvent, name: str, value: str) -> str | None:
    """Keep a word about the conversation, and return the one before. None if it cannot be kept."""
    with suppress(OSError, BrainError), _marks(brain, event) as marks:
        last = marks.get(name)
        if value != last:
            marks.add(name, value)
        return last
    return None


def was_compressed(brain: Brain, event: HookEvent) -> bool:
    """Whether Gemini's transcript has gained a compression since this moment last came.

    No hook tells. A tool call may be a subagent's, which has no id, so the next prompt is told too.
    """
    with suppress(OSError, ValueError), open(event.transcript, "rb") as transcript:
        read = swap(brain, event, f"read at {event.moment}", str(os.path.getsize(event.transcript)))
        transcript.seek(int(read or 0))
        return read is not None and _AFTER_COMPRESSION in transcript.read()
    return False


def record(brain: Brain, host: str) -> None:
    with suppress(OSError, BrainError):
        file = brain.cache_file(f"{state_paths.STARTS}/{host}")
        os.makedirs(os.path.dirname(file), exist_ok=True)
        with open(file, "wb") as opened:
            opened.write(b"\n")


def latest(brain: Brain) -> dict[str, float]:
    """When each host's hooks last started a conversation in this checkout."""
    folder = os.path.join(brain.cache, state_paths.STARTS)
    return {e.name: e.stat().st_mtime for e in os.scandir(folder)} if os.path.isdir(folder) else {}
