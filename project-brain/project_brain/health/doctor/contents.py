"""The brain itself: its settings, index and notes, and whether git is keeping them."""

from __future__ import annotations

import os

from project_brain.base.errors import Refused
from project_brain.base.text import one_line, plural, some
from project_brain.git import changes
from project_brain.health.doctor.check import ERROR, OK, WARNING, Check
from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.lint import audits, linter
from project_brain.lint.inspection import Inspection
from project_brain.notes.brain import SETTINGS, Brain, is_brain
from project_brain.writing import restore_notes, safety_copies


def settings(brain: Brain) -> Check:
    if not is_brain(brain.folder):
        return Check("brain", ERROR, f"{brain.folder} is gone.", "Run `project-brain restore`.")
    try:
        brain.settings()
    except Refused as refusal:
        return Check("brain", ERROR, refusal.message)
    if not os.path.exists(os.path.join(brain.folder, SETTINGS)):
        finding = f"{brain.folder} is an earlier Project Brain's, read in place."
        return Check("brain", OK, finding, "`project-brain init` adds what it lacks.")
    return Check("brain", OK, f"{brain.folder}.")


def index(catalog: Catalog) -> Check:
    if damage := queries.damage(catalog):
        finding = f"The index is damaged: {one_line(damage, 100)}."
        return Check("index", WARNING, finding, "Run `project-brain index --rebuild`.")
    if catalog.in_memory:
        finding = "The index cannot be saved, so every command reads every note."
        return Check("index", WARNING, finding, f"Make {catalog.brain.cache} a writable folder.")
    indexed = f"{plural(catalog.count(), 'note')} indexed"
    if catalog.skipped:
        finding = f"{indexed}, and {plural(len(catalog.skipped), 'file')} skipped."
        return Check("index", WARNING, finding, "`project-brain lint` says why.")
    return Check("index", OK, f"{indexed}.")


def notes(inspection: Inspection) -> Check:
    issues = linter.issues_in(inspection)
    counts, finding = linter.counts(issues), f"Lint: {linter.summary(issues).lower()}."
    if counts["error"] or counts["warning"]:
        remedy = "Run `project-brain lint`."
        return Check("notes", WARNING, finding, remedy, optional=not counts["error"])
    return Check("notes", OK, finding)


def open_audits(catalog: Catalog) -> Check | None:
    count = len(audits.still_open(catalog))
    finding, remedy = f"{plural(count, 'audit')} open.", "Run `project-brain audit-open`."
    return Check("audits", WARNING, finding, remedy) if count else None


def encodings(inspection: Inspection) -> Check | None:
    paths = [inspection.brain.shown(path) for path in inspection.facts.not_in_utf8()]
    if not paths:
        return None
    finding = (
        f"{plural(len(paths), 'note')} not UTF-8, and perhaps misread: {one_line(some(paths))}."
    )
    return Check("encoding", WARNING, finding, "Save each as UTF-8.")


def uncommitted(inspection: Inspection) -> Check | None:
    brain = inspection.brain
    if brain.repo is None:
        return None
    for rule in changes.ignoring_rules(brain.repo, [brain.shown(SETTINGS)]).values():
        finding = (
            f"Git ignores the brain ({rule}), so it is not shared and `git clean` may delete it."
        )
        return Check("uncommitted", WARNING, finding, "Change that rule.")
    paths = sorted(map(brain.shown, inspection.uncommitted))
    if not paths:
        return Check("uncommitted", OK, "Every note is committed.")
    finding = f"{plural(len(paths), 'file')} not committed: {one_line(some(paths))}."
    return Check("uncommitted", WARNING, finding, "Commit .brain/ with your work.", optional=True)


def lost(brain: Brain) -> Check | None:
    copies = safety_copies.lost(brain)
    if not copies:
        return None
    named = [f"{restore_notes.describe(c)['title']} ({c.shown})" for c in copies]
    finding = f"{plural(len(copies), 'note')} deleted, and on no branch: {one_line(some(named))}."
    remedy = "`project-brain restore` brings them back; `restore --discard` lets them go."
    return Check("lost-notes", WARNING, finding, remedy)
