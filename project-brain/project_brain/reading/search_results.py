"""Search hits as results, from this checkout and, on request, from other branches."""

from __future__ import annotations

from project_brain.index.condition import Filter, at
from project_brain.reading import short_notes
from project_brain.recall import results
from project_brain.search import engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.recall.results import Result

_MOST_PARAMETERS = 900  # Older SQLite binds 999 values at most.


def narrowed(
    catalog: Catalog, matching: Filter, typed: list[str], cwd: str
) -> tuple[Filter, list[str]]:
    """The filter, kept to the notes that `recall` gives for any code named; and its warnings."""
    if not typed:
        return matching, []
    from project_brain.reading.recalled_notes import Recalled

    recalled = Recalled(catalog, typed, cwd)
    paths = [entry.path for entry in recalled.entries[:_MOST_PARAMETERS]]
    return matching & at(paths), recalled.warnings


def of(
    catalog: Catalog,
    found: engine.Found,
    query: str,
    limit: int,
    matching: Filter,
    all_branches: bool,
) -> list[Result]:
    entries = [hit.entry for hit in found.hits]
    ours = _with_passages(results.describe_all(catalog, entries), found.hits)
    short_notes.fill_in(catalog, ours, entries)
    return _with_unmerged(catalog, ours, query, limit, matching) if all_branches else ours


def _with_passages(described: list[Result], hits: list[engine.Hit]) -> list[Result]:
    for result, hit in zip(described, hits):
        result["snippet"], result["heading"] = hit.snippet, hit.heading or None
        result["score"] = round(hit.score, 3)
    return described


def _with_unmerged(
    catalog: Catalog,
    ours: list[Result],
    query: str,
    limit: int,
    matching: Filter,
) -> list[Result]:
    """Our results and other branches' by turns, since scores from two indexes do not compare."""
    from itertools import zip_longest

    from project_brain.recall import unmerged_notes

    with unmerged_notes.anywhere(catalog) as others:
        if not others.holders:
            return ours
        hits = engine.find(others.catalog, query, limit, matching).hits
        theirs = _with_passages(others.describe([hit.entry for hit in hits]), hits)
    return [result for turn in zip_longest(ours, theirs) for result in turn if result][:limit]
