"""The brain itself: its settings, index and notes, and whether git is keeping them."""

from __future__ import annotations

import os

from project_brain.base.errors import Refused
from project_brain.base.text import one_line, plural, some
from project_brain.git import changes
from project_brain.health.doctor.finding import ERROR, MINOR, OK, WARNING, Finding
from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.lint import audits, linter
from project_brain.lint.inspection import Inspection
from project_brain.notes.brain import SETTINGS, Brain, is_brain
from project_brain.writing import restore_notes, safety_copies


def settings(brain: Brain) -> Finding:
    if not is_brain(brain.folder):
        return Finding(ERROR, f"{brain.folder} is gone. Run `project-brain restore`.")
    try:
        brain.settings()
    except Refused as refusal:
        return Finding(ERROR, refusal.message)
    if not os.path.exists(os.path.join(brain.folder, SETTINGS)):
        found = f"{brain.folder} is an earlier Project Brain's, read in place."
        return Finding(OK, f"{found} `project-brain init` adds what it lacks.")
    return Finding(OK, f"{brain.folder}.")


def index(catalog: Catalog) -> Finding:
    if damage := queries.damage(catalog):
        found = f"The index is damaged: {one_line(damage, 100)}."
        return Finding(WARNING, f"{found} Run `project-brain index --rebuild`.")
    if catalog.in_memory:
        found = "The index cannot be saved, so every command reads every note."
        return Finding(WARNING, f"{found} Make {catalog.brain.cache} a writable folder.")
    indexed = f"{plural(catalog.count(), 'note')} indexed"
    if catalog.skipped:
        found = f"{indexed}, and {plural(len(catalog.skipped), 'file')} skipped."
        return Finding(WARNING, f"{found} `project-brain lint` says why.")
    return Finding(OK, f"{indexed}.")


def notes(inspection: Inspection) -> Finding:
    issues = linter.issues_in(inspection)
    counts, found = linter.counts(issues), f"Lint: {linter.summary(issues).lower()}."
    if counts["error"] or counts["warning"]:
        return Finding(WARNING if counts["error"] else MINOR, f"{found} Run `project-brain lint`.")
    return Finding(OK, found)


def open_audits(catalog: Catalog) -> Finding | None:
    count = len(audits.still_open(catalog))
    message = f"{plural(count, 'audit')} open. Run `project-brain audit-open`."
    return Finding(WARNING, message) if count else None


def encodings(inspection: Inspection) -> Finding | None:
    paths = [inspection.brain.shown(path) for path in inspection.facts.not_in_utf8()]
    found = f"{plural(len(paths), 'note')} not UTF-8, and perhaps misread: {one_line(some(paths))}."
    return Finding(WARNING, f"{found} Save each as UTF-8.") if paths else None


def uncommitted(inspection: Inspection) -> Finding | None:
    brain = inspection.brain
    if brain.repo is None:
        return None
    for rule in changes.ignoring_rules(brain.repo, [brain.shown(SETTINGS)]).values():
        found = (
            f"Git ignores the brain ({rule}), so it is not shared and `git clean` may delete it."
        )
        return Finding(WARNING, f"{found} Change that rule.")
    paths = sorted(map(brain.shown, inspection.uncommitted))
    if not paths:
        return Finding(OK, "Every note is committed.")
    found = f"{plural(len(paths), 'file')} not committed: {one_line(some(paths))}."
    return Finding(MINOR, f"{found} Commit .brain/ with your work.")


def lost(brain: Brain) -> Finding | None:
    copies = safety_copies.lost(brain)
    named = [f"{restore_notes.describe(c)['title']} ({c.shown})" for c in copies]
    found = f"{plural(len(copies), 'note')} deleted, and on no branch: {one_line(some(named))}."
    remedy = "`project-brain restore` brings them back; `restore --discard` lets them go."
    return Finding(WARNING, f"{found} {remedy}") if copies else None
