"""The brief's one line on notes whose code has changed in a way that matters."""

from __future__ import annotations

import time

from project_brain.base import deadline
from project_brain.base.text import plural
from project_brain.citations.citation import Citation
from project_brain.context.brief.freshness_cache import FreshnessCache
from project_brain.index import queries
from project_brain.recall.freshness import can_go_stale

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.brief.brief_context import BriefContext
    from project_brain.recall.freshness import Checked

_PILED_UP = 3
# A brief looks at changed files for this long, and the next one goes on from there.
_HOOK_SECONDS, _COMMAND_SECONDS = 0.25, 3.0


def piled_up(context: BriefContext) -> list[str]:
    if context.is_short:
        return []
    seconds = (
        min(_HOOK_SECONDS, deadline.seconds_left() / 2) if deadline.is_set() else _COMMAND_SECONDS
    )
    # A command is given a deadline too, since under one no history is searched.
    with deadline.instead(deadline.seconds_left() if deadline.is_set() else seconds * 3):
        keys, is_complete = _alarmed(context, time.monotonic() + seconds)
    context.parts["alarms"] = {"high": len(keys), "complete": is_complete}
    if len(keys) < _PILED_UP:
        return []
    count = ("" if is_complete else "At least ") + plural(len(keys), "note")
    return [
        f"{count} may no longer hold: high alarms on their code have piled up. "
        "`check` shows each change, and the refresh skill settles them."
    ]


def _alarmed(context: BriefContext, ends: float) -> tuple[set[str], bool]:
    """Their keys, and whether every cited file was looked at. Answers are kept file by file."""
    memory = FreshnessCache(context.brain, "high alarms by file")
    found: set[str] = set()
    is_complete = True
    for path, versions in queries.note_versions_by_file(context.catalog):
        key = memory.key((path, versions), [path])
        alarmed: list[str] | None = memory.get(key)
        if alarmed is None and time.monotonic() < ends:
            checked = _checked_if_touched(context, path)
            alarmed = [each.entry.key for each in checked if each.is_alarm]
            memory.put(key, alarmed, checked)
        found.update(alarmed or ())
        is_complete = is_complete and alarmed is not None
    memory.save()
    return found, is_complete and not deadline.has_passed()


def _checked_if_touched(context: BriefContext, path: str) -> list[Checked]:
    """The citations of a file. If it is as all of them pinned it, no note need be fetched."""
    catalog, checks = context.catalog, context.checks
    pins = (Citation.read(each, catalog.brain.root) for each in queries.pins_of_file(catalog, path))
    if all(map(checks.checker.is_untouched, pins)):
        return []
    entries = filter(can_go_stale, queries.live_notes_on(catalog, path))
    return [each for entry in entries for each in checks.of(entry, path)]
