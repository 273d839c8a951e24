"""The live decisions that a new one may contradict, so that its writer settles it at once."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import one_line
from project_brain.branches import rivals_by_subject
from project_brain.citations.citation import Citation
from project_brain.index import queries
from project_brain.notes.kinds import DECISION_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Mention

_NAMED = 3


def find(
    catalog: Catalog,
    title: str,
    body: str,
    citations: list[Citation],
    replaced: list[Entry],
    is_enforced: bool,
) -> list[Entry]:
    """Up to three live decisions: on the same subject, then on the same declaration or lines."""
    without = {entry.key for entry in replaced}
    opening = body.strip().partition("\n\n")[0]
    found = rivals_by_subject.closest(catalog, title, opening, without, is_enforced)
    for citation in (each for each in citations if each.symbol or each.lines):
        found += [
            entry
            for entry in queries.live_notes_on(catalog, citation.path)
            if entry.kind in DECISION_KINDS
            and entry.key not in without
            and any(
                Citation.read(stored).written == citation.written
                for _, stored, _ in queries.citations_of(catalog, entry.n, citation.path)
            )
        ]
    return list({entry.key: entry for entry in found}.values())[:_NAMED]


def as_lines(closest: list[Mention], new_id: str) -> list[str]:
    if not closest:
        return []
    return [
        "Closest live decisions:",
        *(
            f"- {one_line(each['title'], 150)} ({clock.day(each['created'])}) [{each['id']}]"
            + (f": {one_line(each['summary'], 120)}" if each["summary"] else "")
            for each in closest
        ),
        f"If yours contradicts one, `update ID --status superseded --by {new_id}` replaces it, and "
        f"`update {new_id} --status rejected` withdraws yours. Otherwise do nothing.",
    ]
