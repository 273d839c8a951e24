"""Notes that a check has to pass over, so that it never calls them fine."""

from __future__ import annotations

import re
from contextlib import suppress

from project_brain.base.text import one_line
from project_brain.index import queries
from project_brain.index.condition import WITHOUT_HEADER
from project_brain.notes.header_keys import RULE_NAMES
from project_brain.recall import forbidden

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Literal, TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.freshness import Freshness

    Level = Literal["broken", "high", "low"]

    class Unchecked(TypedDict):
        """It fails a check as a `broken` rule does, or as a `high` concern; a `low` one never."""

        id: str
        note: str
        title: str
        reason: str
        level: Level


def _report(catalog: Catalog, entry: Entry, reason: str, level: Level) -> Unchecked:
    note = catalog.brain.shown(entry.path)
    return {"id": entry.key, "note": note, "title": entry.title, "reason": reason, "level": level}


def unreadable(catalog: Catalog) -> list[Unchecked]:
    """The notes whose header cannot be read. It is `broken` if it seems to hold a rule."""
    from project_brain.notes import note

    found = []
    for entry in catalog.notes(WITHOUT_HEADER, "path"):
        with suppress(FileNotFoundError):  # Removed since the scan.
            loaded = note.load(catalog.brain, entry.path)
            problem, end = loaded.header.problem, loaded.header.end or None
            if entry.is_record and not (problem or end):
                end = max(loaded.text.find("\n---"), 0)
            header = loaded.text[:end].lower().replace("-", "_") if problem or end else ""
            keys = set(re.findall(r"(?m)^\W*(\w+)\W?\s*:", header))
            level: Level = (
                "broken" if keys & {*RULE_NAMES} else "high" if "cites" in keys else "low"
            )
            if problem or level != "low":
                line, why = problem or (1, "it does not open with `---`")
                reason = f"its header cannot be read at line {line}: {why}"
                found.append(_report(catalog, entry, reason + ". Fix that line.", level))
    return found


def find(checks: Freshness, touched: Collection[str] | None = None) -> list[Unchecked]:
    """Those, and the rules that cover no code or never match.

    With `touched`, a rule that became idle in some other change is only `low`.
    """
    rules = queries.rules_in_force(checks.catalog, forbidden.RULES_KEY, "requires")
    idle = (report for entry in rules for report in _idle(checks, entry, touched))
    return [] if checks.catalog.brain.is_personal else [*unreadable(checks.catalog), *idle]


def _idle(checks: Freshness, entry: Entry, touched: Collection[str] | None) -> Iterator[Unchecked]:
    from shlex import quote

    from project_brain.citations.forbid_forms import why_it_never_matches

    catalog = checks.catalog
    reach = forbidden.reach_of(checks, entry, with_about=bool(entry.get_list("requires")))
    if not reach.citations:
        yield _report(catalog, entry, "its rule cites no code. Give it some with --cite.", "low")
    for lost in reach.lost():
        is_new = touched is None or any(map(lost.covers, touched))
        reason = (
            f"its rule covered {one_line(lost.written, 150)}, which is gone. Run "
            f"`confirm {quote(entry.key)} --cite NEW-PLACE`, or supersede the note."
        )
        yield _report(catalog, entry, reason, "broken" if is_new else "low")
    for forbid in entry.get_list(forbidden.RULES_KEY):
        if fault := why_it_never_matches(forbid):
            is_new = touched is None or catalog.brain.shown(entry.path) in touched
            reason = f"`{one_line(forbid, 80)}` never matches: {fault}"
            yield _report(catalog, entry, reason, "broken" if is_new else "low")
