"""What notes say about the project's files: citations, sources, and paths in backticks."""

from __future__ import annotations

import os
import posixpath
import re
import shlex
from collections.abc import Iterator

from project_brain.base import files
from project_brain.base.text import one_line
from project_brain.citations.citation import Citation, typed
from project_brain.index import queries
from project_brain.index.entry import Entry
from project_brain.lint.inspection import Inspection
from project_brain.lint.issue import ERROR, INFO, WARNING, Issue
from project_brain.recall import note_sources
from project_brain.recall.freshness import EDITED, Checked
from project_brain.writing import check_and_confirm

_FILE_NAME = re.compile(r"[^\s:\[]\S*(?:/|\.[A-Za-z]\w{0,9})|(?:raw|wiki)/.+")
_WEB_ADDRESS = re.compile(r"\w+://|www\.|[\w.-]+\.(?:com|org|net|io|dev)(?:/|$)")
_NAME_OF_A_THING = re.compile(r"[A-Z]\w+\.js$|[^/]*@|[\w-]+(?:\.[\w-]+){2}")


def check(inspection: Inspection) -> Iterator[Issue]:
    for checked in citations(inspection):
        if checked.state not in (None, "fresh"):
            yield _citation(inspection, checked)
    yield from _sources(inspection)
    yield from _mentions(inspection)
    for entry in {*inspection.having("passage"), *inspection.having("import_key")}:
        if inspection.wants(entry.path) and (
            doubt := note_sources.caution(inspection.freshness, entry)
        ):
            step = "Import it again" if entry.get("import_key") else "Supersede the note"
            remedy = f"{step}, or keep the note as it is with `confirm {shlex.quote(entry.key)}`."
            yield Issue(INFO, "changed-source", entry.path, 1, f"{doubt}.", remedy)


def citations(inspection: Inspection) -> list[Checked]:
    citing = {n for n, _, _ in queries.citations(inspection.catalog)}
    entries = [entry for entry in inspection.current.values() if entry.n in citing]
    return check_and_confirm.check(inspection.freshness, entries) if entries else []


def _citation(inspection: Inspection, checked: Checked) -> Issue:
    cite, now, key = checked.citation.written, checked.verdict.now, shlex.quote(checked.entry.key)
    severity, problem, remedy = {
        "changed": (
            WARNING,
            f"The cited code changed: {cite}. Why it matters: {checked.reason}.",
            f"Read the diff with `check {key}`, then `confirm` the note or supersede it.",
        ),
        "gone": (
            ERROR,
            f"The cited code is gone: {cite}" + (f" (perhaps now {now})." if now else "."),
            f"Give its new place with `confirm {key} --cite REF`, or supersede the note.",
        ),
        "moved": (INFO, f"The cited code moved: {cite} is now {now}.", "Pin it there."),
        "unchecked": (
            INFO,
            f"The citation {cite} cannot be checked: it has no stamp, or its file is unreadable.",
            "`check --fix` stamps one that was typed by hand.",
        ),
    }[checked.state or ""]
    if checked.concern == "low":
        severity, problem = INFO, f"{EDITED.capitalize()}: {cite}; {checked.reason}."
        remedy = f"Supersede “{one_line(checked.entry.title, 100)}” if the edit made it false."
    path = checked.entry.path
    line = inspection.line_of(path, checked.origin, cite, "cites:")
    repair = ("pin",) if checked.state in ("moved", "unchecked") and checked.verdict.stamp else ()
    if checked.concern and check_and_confirm.is_fixable(checked):
        fate = f"is now {now}" if now else "has another visibility"
        problem = f"The cited code has the same body: {cite} {fate}."
        remedy, repair = "Pin it again.", ("pin",)
    return Issue(severity, f"{checked.state}-citation", path, line, problem, remedy, repair)


def _sources(inspection: Inspection) -> Iterator[Issue]:
    missing = [
        (entry.path, source, posixpath.normpath(typed(source).path))
        for entry in inspection.having("sources")
        if entry.path in inspection.current
        for source in entry.get_list("sources")
        if not _source_exists(inspection, source, entry.path) and not _is_cited(entry, source)
    ]
    in_project = {path for _, _, path in missing if not path.startswith("../")}
    excused = inspection.may_be_elsewhere(in_project)
    for note, source, path in missing:
        # `Node.js` and `docs.rs/x.html` have the form of a path, and are none.
        top, slash, _ = path.partition("/")
        is_path = (slash and "." not in top[1:]) or path in inspection.churn or path.endswith(".md")
        if path not in excused and (is_path or not _NAME_OF_A_THING.match(path)):
            line = inspection.line_of(note, source, "sources:")
            problem = f"The source {source} does not exist."
            remedy = "Correct the path, or check that the note still holds and remove it."
            if inspection.is_frozen(note):
                is_path, remedy = False, "Supersede the record if it no longer holds."
            yield Issue(ERROR if is_path else WARNING, "gone-source", note, line, problem, remedy)


def _is_cited(entry: Entry, source: str) -> bool:
    """Then the citation follows the file when it moves, and reports it when it goes."""
    return typed(source).path in (Citation.read(cite).path for cite in entry.get_list("cites"))


def _source_exists(inspection: Inspection, source: str, note: str) -> bool:
    """True also for what is no path of this project: an address, a link, a few words."""
    brain, citation = inspection.brain, typed(source)
    path = citation.path.replace("\\", "/")
    if (
        _WEB_ADDRESS.match(source)
        or not _FILE_NAME.fullmatch(path)
        or path[0] in "/~"
        or "{" in path
    ):
        return True
    bases = (brain.root, brain.folder, os.path.join(brain.folder, posixpath.dirname(note)))
    places = [os.path.normpath(os.path.join(b, p)) for b in bases for p in (source, path)]
    if not files.is_within(brain.root, places[-1]) or any(map(os.path.exists, places)):
        return True
    if any(map(citation.covers, inspection.freshness.checker.paths())):
        return True
    return bool(inspection.destinations(path, note, True))


def _mentions(inspection: Inspection) -> Iterator[Issue]:
    mentions = [row for row in inspection.facts.mentions() if _is_current(inspection, row[0])]
    gone = _gone(inspection, {mentioned for _, mentioned, _ in mentions})
    for path, mentioned, line in mentions:
        if mentioned in gone:
            remedy = "Correct the path, or check that the note still holds."
            yield Issue(
                WARNING, "missing-path", path, line, f"`{mentioned}` does not exist.", remedy
            )


def _is_current(inspection: Inspection, path: str) -> bool:
    """A log tells of the past, and open work names files that are yet to be written."""
    entry = inspection.current.get(path)
    return bool(entry and entry.kind not in ("plan", "task")) and not path.startswith("log/")


def _gone(inspection: Inspection, mentioned: set[str]) -> set[str]:
    """Those that are missing and once existed, or that name a file in a folder of this project."""
    brain = inspection.brain
    missing = {path for path in mentioned if path.rstrip("/") not in inspection.present_paths}
    gone = {
        path
        for path in missing
        if (path.rstrip("/") in inspection.former_paths or _is_in_a_folder_of(brain.root, path))
        and not inspection.exists(path)
        and not inspection.exists(brain.shown(path))
        and not inspection.resolver.candidates(path)
    }
    return gone - inspection.may_be_elsewhere(gone)


def _is_in_a_folder_of(root: str, path: str) -> bool:
    top, slash, rest = path.partition("/")
    is_file_name = bool(slash and rest and _FILE_NAME.fullmatch(path))
    return is_file_name and top != ".brain" and os.path.isdir(os.path.join(root, top))
