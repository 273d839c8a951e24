"""Notes that a check has to pass over, so that it never calls them fine."""

from __future__ import annotations

import re
from contextlib import suppress

from project_brain.base.text import one_line
from project_brain.index import queries
from project_brain.index.condition import LIVE, WITHOUT_HEADER, of_kind
from project_brain.notes.header_keys import RULE_NAMES
from project_brain.recall import forbidden

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal, TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.note import Note
    from project_brain.recall.change import Change
    from project_brain.recall.freshness import Freshness
    from project_brain.recall.rule_reach import Reach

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
            problem, header = loaded.header.problem, _meant_as_header(loaded)
            keys = set(re.findall(r"(?m)^\W*(\w+)\W?\s*:", header))
            level: Level = (
                "broken" if keys & {*RULE_NAMES} else "high" if "cites" in keys else "low"
            )
            if problem or level != "low":
                line, why = problem or (1, "it does not open with `---`")
                reason = f"its header cannot be read at line {line}: {why}"
                found.append(_report(catalog, entry, reason + ". Fix that line.", level))
    return found


def _meant_as_header(note: Note) -> str:
    """With its keys spelt as we spell them. It may lack its first line, or have a comment above it."""
    if note.header.problem:
        text = note.text[: note.header.end or None]
    else:
        above, _, rest = note.text.partition("\n---")
        is_displaced = re.fullmatch(r"\s*<!--.*-->\s*", above)
        text = rest.partition("\n---")[0] if is_displaced else above * bool(rest and note.is_record)
    return text.lower().replace("-", "_")


def misspelt(catalog: Catalog) -> list[tuple[Entry, str]]:
    """Each rule with a key that only looks like a rule's, such as `forbids`, and what is wrong."""
    return [
        (entry, f"`{one_line(key, 40)}` is none of {', '.join(RULE_NAMES)}.")
        for entry in catalog.notes(of_kind("rule") & LIVE, "path")
        for key in entry.fields
        if key not in RULE_NAMES and key.lower().startswith(("forbid", "protect", "require"))
    ]


def find(checks: Freshness, change: Change | None = None) -> list[Unchecked]:
    """Those, and the rules that cover no code or never match.

    With a `change`, a rule that became idle in some other one is only `low`.
    """
    catalog = checks.catalog
    if catalog.brain.is_personal:
        return []

    def faulty(entry: Entry, reason: str) -> Unchecked:
        is_new = change is None or catalog.brain.shown(entry.path) in change.paths
        return _report(catalog, entry, reason, "broken" if is_new else "low")

    found = [*unreadable(catalog), *(faulty(*each) for each in misspelt(catalog))]
    for entry in queries.rules_in_force(catalog, forbidden.RULES_KEY, "requires"):
        reach = forbidden.reach_of(checks, entry, with_about=bool(entry.get_list("requires")))
        found += [faulty(entry, reason) for reason in _faults(entry, reach)]
        found += _left_behind(catalog, entry, reach, change)
    return found


def _faults(entry: Entry, reach: Reach) -> Iterator[str]:
    from project_brain.citations.forbid_forms import why_it_never_matches

    if not reach.citations:
        yield "its rule cites no code. Give it some with --cite."
    for forbid in entry.get_list(forbidden.RULES_KEY):
        if fault := why_it_never_matches(forbid):
            yield f"`{one_line(forbid, 80)}` never matches: {fault}"


def _left_behind(
    catalog: Catalog, entry: Entry, reach: Reach, change: Change | None
) -> Iterator[Unchecked]:
    """Its citations whose code has gone, and the folders that this change takes out of its reach."""
    from shlex import quote

    key, all_lost = quote(entry.key), reach.lost()
    for lost in all_lost:
        is_new = change is None or any(map(lost.covers, change.files))
        reason = (
            f"its rule covered {one_line(lost.written, 150)}, which is gone. Run "
            f"`confirm {key} --cite NEW-PLACE`, or supersede the note."
        )
        yield _report(catalog, entry, reason, "broken" if is_new else "low")
    if change is None or all_lost:
        return
    for old, new in reach.folders_that_left(change):
        records = (entry, *catalog.naming(entry.key, "updates"))
        if change.paths.isdisjoint(catalog.brain.shown(each.path) for each in records):
            reason = (
                f"its rule covered {one_line(old, 150)}, whose files have moved to {one_line(new, 150)}. "
                f"Run `edit {key} --amend --cite {quote(new)}`; or, if it is not to follow them, "
                f"`update {key} --status {entry.status}`."
            )
            yield _report(catalog, entry, reason, "broken")
