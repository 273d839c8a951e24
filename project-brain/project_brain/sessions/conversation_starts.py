"""The conversations that each host's hooks have started: for `doctor`, and against a second brief.

A host can have our hooks twice: from its plugin and from `setup`, or its own and Claude Code's.
"""

from __future__ import annotations

import time
from contextlib import suppress

from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NotRequired, TypedDict

    from project_brain.notes.brain import Brain

    class _Start(TypedDict):
        time: float
        installation: str
        brief: str
        postponed: NotRequired[str]

    # By host, then by conversation, oldest first.
    _Starts = dict[str, dict[str, _Start]]

_KEPT = 50
# One host runs all of its hooks for an event within this time.
_SAME_EVENT_SECONDS = 20


def claim(brain: Brain, host: str, conversation: str, installation: str) -> bool:
    """Record a start. False if another installation has just answered the same one."""
    # A brief that cannot be recorded, as in a read-only checkout, is still worth giving.
    with suppress(OSError, Refused), _lock(brain):
        starts, key, now = _read(brain), digest_text(conversation), time.time()
        mine, installation = starts.get(host, {}), digest_text(installation)
        last = mine.pop(key, None)
        is_recent = last and now - last["time"] < _SAME_EVENT_SECONDS
        if conversation and last and is_recent and last["installation"] != installation:
            return False
        mine[key] = {
            "time": now,
            "installation": installation,
            "brief": last["brief"] if last else "",
        }
        _write(brain, {**starts, host: dict(list(mine.items())[-_KEPT:])})
    return True


def is_new_brief(brain: Brain, host: str, conversation: str, brief: str) -> bool:
    """Record a conversation's brief. False if it is the one that it was last given."""
    with suppress(OSError, Refused), _lock(brain):
        starts = _read(brain)
        start = starts.get(host, {}).get(digest_text(conversation))
        if start:
            last, start["brief"] = start["brief"], digest_text(brief)
            _write(brain, starts)
            return last != start["brief"]
    return True


def postpone_brief(brain: Brain, host: str, conversation: str, is_resumed: bool) -> bool:
    """Record that a claimed conversation waits for its brief. False if that cannot be recorded."""
    with suppress(OSError, Refused, KeyError), _lock(brain):
        starts = _read(brain)
        starts[host][digest_text(conversation)]["postponed"] = "resumed" if is_resumed else "new"
        _write(brain, starts)
        return True
    return False


def take_postponed(brain: Brain, host: str, conversation: str) -> str:
    """`new` or `resumed` if the conversation was waiting for its brief, which it no longer is."""
    with suppress(OSError, Refused, KeyError), _lock(brain):
        starts = _read(brain)
        postponed = starts[host][digest_text(conversation)].pop("postponed")
        _write(brain, starts)
        return postponed
    return ""


def latest(brain: Brain) -> dict[str, float]:
    """When each host's hooks last started a conversation in this checkout."""
    starts = _read(brain).items()
    return {host: max(start["time"] for start in found.values()) for host, found in starts if found}


def _lock(brain: Brain) -> files.Lock:
    return files.Lock(brain.cache_file(state_paths.STARTS + ".lock"), timeout=3)


def _read(brain: Brain) -> _Starts:
    try:
        return dict(jsonio.read_file(brain.cache_file(state_paths.STARTS)) or {})
    except (OSError, TypeError, ValueError):
        return {}  # The next start replaces it.


def _write(brain: Brain, starts: _Starts) -> None:
    files.write_atomic(brain.cache_file(state_paths.STARTS), jsonio.to_bytes(starts), durable=False)
