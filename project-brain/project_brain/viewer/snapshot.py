"""Gather everything that the page shows."""

from __future__ import annotations

import os
from typing import Any

from project_brain.base import clock
from project_brain.branches import rivals
from project_brain.context.brief import compose
from project_brain.health import score
from project_brain.index.catalog import Catalog
from project_brain.lint.inspection import Inspection
from project_brain.recall import results
from project_brain.viewer import branch_data, file_data
from project_brain.viewer.note_data import NoteData

_BRIEF_PARTS = ("text", "handoffs", "next", "blocked", "changed", "checkpoints")


def take(catalog: Catalog, *, to_share: bool) -> dict[str, Any]:
    with Inspection(catalog) as inspection:
        return _gather(inspection, to_share)


def _gather(inspection: Inspection, to_share: bool) -> dict[str, Any]:
    catalog, brain, repo = inspection.catalog, inspection.brain, inspection.brain.repo
    entries = catalog.notes()
    notes = NoteData(inspection, entries)
    # Only the full brief quotes the user's own unwrapped conversations.
    brief = compose.build(catalog, short=to_share)
    return {
        "project": os.path.basename(brain.root),
        "branch": brain.branch(),
        "commit": repo.head()[:7] if repo else "",
        "generated": clock.now(),
        "notes": notes.describe_all(),
        "pictures": notes.pictures,
        "brief": {part: brief[part] for part in _BRIEF_PARTS},
        "health": score.of(inspection),
        "rivals": [
            [notes.places[entry.path] for entry in (rivalry.first, rivalry.second)]
            for rivalry in rivals.find(catalog)
        ],
        "branches": branch_data.describe(catalog),
        **file_data.describe(inspection, entries),
        "warnings": results.skipped_warnings(catalog),
    }
