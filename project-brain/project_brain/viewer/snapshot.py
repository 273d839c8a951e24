"""Gather everything that the page shows."""

from __future__ import annotations

import os
from typing import Any

from project_brain.base import clock, secrets
from project_brain.branches import rivals
from project_brain.context.brief import compose
from project_brain.health import score
from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.lint.inspection import Inspection
from project_brain.notes import monorepo
from project_brain.notes.header_keys import RULE_NAMES
from project_brain.notes.kinds import KINDS
from project_brain.notes.starter_pages import STARTER_PAGES
from project_brain.recall import forbidden, results, unchecked_rules
from project_brain.sessions import served_notes
from project_brain.viewer import branch_data, file_data, word_forms
from project_brain.viewer.note_data import NoteData

_BRIEF_PARTS = ("text", "handoffs", "stalled", "changed", "checkpoints", "other_blockers")


def take(catalog: Catalog, *, to_share: bool) -> dict[str, Any]:
    """Redacted. A page `to_share` also names no file that is not committed, unless a note does."""
    with Inspection(catalog) as inspection:
        shown = _redacted(_gather(inspection, to_share))
    # From the redacted text, since a password may be a word like any other.
    texts = (f"{note['title']} {note['body']} {note['fields']}" for note in shown["notes"])
    return {**shown, "words": word_forms.describe(texts)}


def _redacted(snapshot: dict[str, Any]) -> dict[str, Any]:
    """Without credentials: the page holds notes typed by hand, and is passed around."""
    redactor = secrets.Redactor()
    shown: dict[str, Any] = redactor.clean({**snapshot, "pictures": {}})
    for note in shown["notes"]:
        for field in note["fields"]:
            field[1] = redactor.clean(field[1], name=field[0])
    return {**shown, "pictures": snapshot["pictures"]}


def _gather(inspection: Inspection, to_share: bool) -> dict[str, Any]:
    catalog, brain, repo = inspection.catalog, inspection.brain, inspection.brain.repo
    entries = catalog.notes()
    if to_share:
        inspection.freshness.checker.tree.unlist_new_files()
    notes = NoteData(inspection, entries)
    # Only the full brief quotes the user's own unwrapped conversations.
    brief = compose.build(catalog, short=to_share, to_share=to_share)
    return {
        "project": os.path.basename(brain.root),
        "branch": brain.branch(),
        "commit": repo.head()[:7] if repo else "",
        "generated": clock.now(),
        "notes": notes.describe_all(),
        "isNew": all(entry.path in STARTER_PAGES for entry in entries),
        "statuses": {kind.name: kind.statuses for kind in KINDS.values()},
        "pictures": notes.pictures,
        "brief": {part: brief.get(part, []) for part in _BRIEF_PARTS},
        "health": score.of(inspection),
        "rivals": [
            [notes.places[rivalry.first.path], notes.places[rivalry.second.path], rivalry.basis]
            for rivalry in rivals.find(catalog)
        ],
        "breaches": [
            [notes.places[breach.entry.path], breach.forbid, f"{breach.path}:{breach.line}"]
            for breach in forbidden.broken(inspection.freshness)
        ],
        "enforced": [notes.places[e.path] for e in queries.rules_in_force(catalog, *RULE_NAMES)],
        "unchecked": unchecked_rules.find(inspection.freshness),
        "brainsAbove": [os.path.relpath(each.root, brain.root) for each in monorepo.above(brain)],
        "stopCalls": brain.settings().get("stop_calls", True),
        # How often someone overrode a rule is their own business.
        "ruleUses": [] if to_share else served_notes.report(catalog)["rules"],
        "branches": branch_data.describe(catalog),
        **file_data.describe(inspection, entries),
        "warnings": results.skipped_warnings(catalog),
    }
