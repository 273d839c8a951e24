"""How records name each other: missing and doubled ids, and what concurrent work left unsettled."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from project_brain.branches import rivals
from project_brain.git import removals
from project_brain.index import lookup, queries, versions
from project_brain.index.current_status import STATUS_RELATIONS
from project_brain.index.entry import Entry
from project_brain.lint.inspection import Inspection
from project_brain.lint.issue import ERROR, INFO, WARNING, Issue
from project_brain.notes import names
from project_brain.notes.kinds import KINDS
from project_brain.writing import duplicates, new_record

_NOTHING = ("none", "n/a", "na", "-", "\u2013", "\u2014", "nothing", "no", "false", "tbd")
_ID_OR_FILE = re.compile(r"[a-z0-9]{12}|\[\[.*|.*\.md")


def check(inspection: Inspection) -> Iterator[Issue]:
    yield from _references(inspection)
    yield from _predecessors(inspection)
    yield from _doubled_ids(inspection)
    yield from _imported_twice(inspection)
    for rivalry in rivals.find(inspection.catalog):
        # Once, on the newer of the two, unless the scope holds only the older.
        entry = rivalry.second if inspection.wants(rivalry.second.path) else rivalry.first
        yield Issue(WARNING, "rivals", entry.path, 1, rivalry.sentence, rivalry.remedy)
    for entry in inspection.entries.values():
        if entry.contested and not versions.is_stand_in(entry):
            problem = "Concurrent updates disagree on this note's status."
            remedy = f"Settle it with `update {shlex.quote(entry.key)} --status STATUS`."
            if others := _other_amendments(inspection, entry):
                problem = f"Another branch amended this note differently: {', '.join(others)}."
                remedy = (
                    "Amend one to hold both changes, and mark the other superseded. "
                    f"`update {entry.key} --status STATUS` keeps this one as it is."
                )
            yield Issue(WARNING, "contested", entry.path, 1, problem, remedy)
    yield from _amended_though_forgotten(inspection)


def _other_amendments(inspection: Inspection, entry: Entry) -> list[str]:
    """The keys of the amendments that other branches made to the same record."""
    found = versions.all_of(inspection.catalog, entry) if versions.amended_keys(entry) else []
    amended = {key for version in found for key in versions.amended_keys(version)}
    return [version.key for version in found if version.key not in {*amended, entry.key}]


def _amended_though_forgotten(inspection: Inspection) -> Iterator[Issue]:
    forgotten = {entry.key for entry in inspection.having(versions.FORGOT)}
    for entry in inspection.having(versions.AMENDS) if forgotten else ():
        is_copy = entry.status != entry.written_status and forgotten & {
            *versions.amended_keys(entry)
        }
        if is_copy and not new_record.status_records(inspection.catalog, entry):
            problem = "Another branch forgot this note, but this amendment still holds its text."
            remedy = f"Run `forget {entry.key}`, or open it again with `update`."
            yield Issue(WARNING, "contested", entry.path, 1, problem, remedy)


def _references(inspection: Inspection) -> Iterator[Issue]:
    for path, relation, target in queries.dangling_references(inspection.catalog):
        entry = inspection.entries.get(path)
        if not entry or not inspection.wants(path) or not _means_a_note(entry, relation):
            continue
        if relation == "target" and _is_a_file(inspection, target, path):
            continue
        if target.lower() in _NOTHING:
            continue
        # By hand, it may name something that never was a note.
        is_certain = entry.is_record or relation == "target" or _ID_OR_FILE.fullmatch(target)
        is_ambiguous = len(lookup.matches(inspection.catalog, target)) > 1
        what = "could be several notes" if is_ambiguous else "is not in this brain"
        remedy = "Name it by its id or path" if is_ambiguous else "Restore it, or merge its branch"
        yield Issue(
            (ERROR if is_certain else WARNING) if entry.live else INFO,
            "audit" if relation == "target" else "missing-record",
            path,
            inspection.line_of(path, f"{relation}:"),
            f"`{relation}` names {target!r}, which {what}.",
            f"{remedy}; or else close this note with `update`.",
        )


def _is_a_file(inspection: Inspection, target: str, audit: str) -> bool:
    """Raw material and the project's own files can be audited too."""
    is_in_brain = len(inspection.destinations(target, audit, True)) == 1
    return is_in_brain or inspection.project_file(target, audit)


def _means_a_note(entry: Entry, relation: str) -> bool:
    """On a page, `plan` or `target` may be the writer's own property."""
    if relation == "target":
        return entry.kind == "audit"
    return entry.is_record or relation == "supersedes"


def _predecessors(inspection: Inspection) -> Iterator[Issue]:
    absent = [
        (entry, key)
        for entry in inspection.having("after")
        if entry.is_record and inspection.wants(entry.path) and not versions.is_stand_in(entry)
        for key in entry.get_list("after")
        if key not in inspection.paths_by_key
    ]
    if not absent or inspection.brain.repo is None:
        return  # Without git, nothing tells a tidied record from a lost one, or could restore it.
    # `tidy` and `forget` remove bookkeeping on purpose.
    brain = inspection.brain
    folders = tuple(brain.shown(KINDS[kind].folder + "/") for kind in ("handoff", "update"))
    removed = removals.on_this_branch(brain.repo, brain.shown("records/"))
    tidied = {names.id_in(path) for path in removed if path.startswith(folders)}
    forgotten = {entry.key for entry in inspection.having(versions.FORGOT)}
    for entry, key in absent:
        named = (name for how in STATUS_RELATIONS for name in entry.get_list(how))
        if key not in tidied and forgotten.isdisjoint(named):
            problem = f"`after` names {key!r}, which is not in this brain."
            remedy = "That is harmless after a cherry-pick or `tidy`; otherwise restore the record."
            line = inspection.line_of(entry.path, "after:")
            yield Issue(INFO, "missing-record", entry.path, line, problem, remedy)


def _doubled_ids(inspection: Inspection) -> Iterator[Issue]:
    for path, entry in inspection.entries.items():
        other = inspection.paths_by_key[entry.key]
        for this, that in ((path, other), (other, path)) if other != path else ():
            problem = f"{that} has the same id, {entry.key}."
            remedy = "Delete the copy, or add it again with `project-brain add`."
            if versions.is_stand_in(inspection.entries[this]):
                continue
            if versions.is_stand_in(inspection.entries[that]):
                problem = "This note was forgotten, and has come back."
                remedy = f"Run `forget {entry.key}` again, or keep it and delete {that}."
            yield Issue(
                ERROR, "duplicate-id", this, inspection.line_of(this, "id:"), problem, remedy
            )


def _imported_twice(inspection: Inspection) -> Iterator[Issue]:
    """Two branches imported one text while the code that it cites differed between them."""
    first: dict[tuple[str, str], Entry] = {}
    for entry in sorted(inspection.having("import_key"), key=lambda entry: entry.path):
        text = (entry.get("imported_from"), entry.get("import_key").rpartition("-")[2])
        other = first.setdefault(text, entry) if entry.is_record and entry.live else entry
        if other is not entry:
            problem = f"{other.path} is another import of the same text."
            remedy = f"Close this one with `{duplicates.closing_command(entry.key, other)}`."
            yield Issue(WARNING, "duplicate-import", entry.path, 1, problem, remedy)
