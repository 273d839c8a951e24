"""Search hits as results, from this checkout and, on request, from other branches."""

from __future__ import annotations

from project_brain.recall import results
from project_brain.search import engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from project_brain.index.catalog import Catalog

_MOST_PARAMETERS = 900  # Older SQLite binds 999 values at most.


def about_files(catalog: Catalog, typed: list[str], cwd: str) -> list[str]:
    """The paths of the notes that `recall` would give for these files."""
    from project_brain.recall import by_file, moved_code
    from project_brain.writing import citing

    paths = citing.paths_from_root(catalog.brain, typed, cwd)
    entries = by_file.about(catalog, paths, arrived=moved_code.arrived_in(catalog, paths))
    return [entry.path for entry in entries[:_MOST_PARAMETERS]]


def describe(catalog: Catalog, hits: list[engine.Hit]) -> list[dict[str, Any]]:
    return _with_passages(results.describe_all(catalog, [hit.entry for hit in hits]), hits)


def _with_passages(described: list[dict[str, Any]], hits: list[engine.Hit]) -> list[dict[str, Any]]:
    for result, hit in zip(described, hits):
        result.update(snippet=hit.snippet, heading=hit.heading or None, score=round(hit.score, 3))
    return described


def with_unmerged(
    catalog: Catalog,
    ours: list[dict[str, Any]],
    query: str,
    limit: int,
    where: str,
    parameters: Sequence[object],
) -> list[dict[str, Any]]:
    """Our results and other branches' by turns, since scores from two indexes do not compare."""
    from itertools import zip_longest

    from project_brain.recall import unmerged_notes

    with unmerged_notes.anywhere(catalog) as others:
        if not others.holders:
            return ours
        hits = engine.find(others.catalog, query, limit, where, parameters).hits
        theirs = _with_passages(others.describe([hit.entry for hit in hits]), hits)
    return [result for turn in zip_longest(ours, theirs) for result in turn if result][:limit]
