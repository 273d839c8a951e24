"""The brief's one line on notes whose code has changed in a way that matters."""

from __future__ import annotations

import os
import time

from project_brain.base import deadline
from project_brain.base.text import digest_text, plural
from project_brain.index import cache, queries
from project_brain.notes import scan
from project_brain.recall.freshness import can_go_stale

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.brief.section import Situation

_PILED_UP = 3
# A hook looks at changed files for this long, and the next one goes on from there.
_HOOK_SECONDS = 0.08
_CACHED = "high alarms"


def piled_up(situation: Situation) -> list[str]:
    if situation.is_short:
        return []
    keys, is_complete = _alarmed(situation)
    situation.parts["alarms"] = {"high": len(keys), "complete": is_complete}
    if len(keys) < _PILED_UP:
        return []
    count = ("" if is_complete else "At least ") + plural(len(keys), "note")
    return [
        f"{count} may no longer hold: high alarms on their code have piled up. "
        "`check` shows each change, and the refresh skill settles them."
    ]


def _alarmed(situation: Situation) -> tuple[set[str], bool]:
    """Their keys, and whether every cited file was looked at. Answers are kept file by file."""
    brain = situation.brain
    before, known = cache.read(brain, _CACHED) or {}, {}
    head = brain.repo.head() if brain.repo else ""
    ends = time.monotonic() + min(_HOOK_SECONDS, deadline.seconds_left() / 2)
    found: set[str] = set()
    is_complete = True
    for path, pins in queries.note_versions_by_file(situation.catalog):
        stamp, is_settled = _stamp(os.path.join(brain.root, path))
        state = digest_text(f"{path} {stamp} {pins}")
        # Code that has left its file is looked for elsewhere, so that answer lasts for one commit.
        if state in before and before[state][0] in (None, head):
            known[state] = before[state]
            found.update(before[state][1])
        elif deadline.is_set() and time.monotonic() > ends:
            is_complete = False
        else:
            keys, states = _look_at(situation, path)
            found.update(keys)
            is_complete = is_complete and not deadline.has_passed()
            if is_settled and not deadline.has_passed():
                known[state] = [head if states & {"moved", "gone", "unchecked"} else None, keys]
    if known != before:
        cache.store(brain, _CACHED, known)
    return found, is_complete


def _stamp(file: str) -> tuple[int, bool]:
    """What changes when the file does, and whether it is old enough for that to be sure."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return 0, True
    return scan.stamp(status), abs(time.time() - status.st_mtime) > 2


def _look_at(situation: Situation, path: str) -> tuple[list[str], set[str | None]]:
    entries = filter(can_go_stale, queries.live_notes_on(situation.catalog, path))
    checked = [each for entry in entries for each in situation.checks.of(entry, path)]
    return [each.entry.key for each in checked if each.is_alarm], {each.state for each in checked}
