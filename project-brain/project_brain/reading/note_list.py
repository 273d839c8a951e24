"""Notes as a plain list, with no query."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.index.condition import Filter, of_kind
from project_brain.recall import results

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.recall.results import Result


def newest(
    catalog: Catalog, matching: Filter, sort: str, limit: int | None, with_updates: bool
) -> tuple[list[Result], int]:
    """The latest to be `created` or `modified`, and how many match in all."""
    if not with_updates:
        matching &= ~of_kind("update")
    most = -1 if limit is None else limit
    entries = catalog.notes(matching, "newest" if sort == "created" else "modified", most)
    described = results.describe_all(catalog, entries)
    for result, entry in zip(described, entries):
        result["modified"] = clock.from_seconds(max(entry.modified, 0))
    return described, catalog.count(matching)
