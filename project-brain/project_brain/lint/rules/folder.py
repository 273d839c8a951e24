"""The brain as files: their names, those that were not read, and those that git has not merged."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from project_brain.base.text import fold
from project_brain.git import changes
from project_brain.lint.inspection import Inspection
from project_brain.lint.issue import ERROR, WARNING, Issue
from project_brain.lint.rules import text
from project_brain.notes import names

_SURELY_PORTABLE = re.compile(r"(?:[\w-][\w -]{4,100}(?:\.\w{1,9})?)", re.A)


def check(inspection: Inspection) -> Iterator[Issue]:
    for path, reason in inspection.catalog.skipped.items():
        remedy = "Search, the brief and lint do not see it until that changes."
        yield Issue(WARNING, "skipped", path, 1, f"This is not read: {reason}.", remedy)
    yield from _names(inspection)
    yield from _raw_credentials(inspection)
    brain = inspection.brain
    for shown in changes.unmerged(brain.repo, brain.folder) if brain.repo else ():
        path = shown.removeprefix(brain.prefix)
        line = inspection.line_of(path, "<<<<<<<")
        remedy = "Resolve it, then `git add` it."
        yield Issue(ERROR, "conflict", path, line, "Git has this file as unmerged.", remedy)


def _names(inspection: Inspection) -> Iterator[Issue]:
    paths = set(inspection.brain_files)
    folders = {path.rpartition("/")[0] for path in paths}
    for folder in list(folders):
        while folder := posixpath.dirname(folder):
            folders.add(folder)
    spellings: dict[str, list[str]] = {}
    for path in sorted((paths | folders) - {""}):
        folder, _, name = path.rpartition("/")
        spellings.setdefault(f"{folder}/{fold(name)}", []).append(path)
        problem = None if _SURELY_PORTABLE.fullmatch(name) else names.portability_problem(name)
        if problem:
            remedy = "Rename it; one such name stops a checkout there."
            yield Issue(ERROR, "unportable-name", path, 1, f"The name {problem}.", remedy)
    for alike in (group for group in spellings.values() if len(group) > 1):
        for path in alike:
            other = next(name for name in alike if name != path)
            problem = f"On macOS or Windows this is the same name as {other}."
            yield Issue(ERROR, "name-collision", path, 1, problem, "Rename or merge one of them.")


def _raw_credentials(inspection: Inspection) -> Iterator[Issue]:
    """Raw material and the guide are not notes, but they are committed all the same."""
    for path in filter(inspection.wants, inspection.brain_files):
        if path.startswith("raw/") or path == "CLAUDE.md":
            yield from text.credentials(path, inspection.text_of(path))
