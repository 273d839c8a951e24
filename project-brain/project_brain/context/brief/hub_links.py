"""The notes that the hub links to, found without the link index, which a hook cannot wait for."""

from __future__ import annotations

from contextlib import suppress

from project_brain.base import deadline
from project_brain.base.errors import Refused
from project_brain.git.repo import optional
from project_brain.index import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

_MOST_LINKS = 60
_MOST_SUCCESSORS = 20


def linked_from(catalog: Catalog, hub: Entry) -> list[Entry]:
    """Live notes, in the hub's order. A link to a superseded note stands for its successor."""
    brain, paths = catalog.brain, []
    # The hub may have gone since the scan.
    with optional(brain.repo, "the hub's links"), suppress(OSError, Refused):
        generation = catalog.meta("generation")
        paths = cache.remembered(brain, "hub links", generation, lambda: _resolve(catalog, hub))
    by_path = {entry.path: entry for entry in catalog.having("path", paths)}
    return [by_path[path] for path in paths if path in by_path]


def _resolve(catalog: Catalog, hub: Entry) -> list[str]:
    from project_brain.index import lookup
    from project_brain.markdown import links
    from project_brain.notes import note

    page = note.load(catalog.brain, hub.path)
    targets = {(link.target, link.is_wiki): None for link in links.find(page.text, page.header)}
    found: dict[str, None] = {}
    for target, is_wiki in [pair for pair in targets if pair[0]][:_MOST_LINKS]:
        deadline.require()
        path = catalog.resolver().resolve(target, hub.path, is_wiki)
        # A hub typed by hand may link by title or id.
        named = lookup.matches(catalog, path or target) if path or is_wiki else []
        entry = named[0] if len(named) == 1 else None
        for _ in range(_MOST_SUCCESSORS):
            if entry and entry.successor:
                entry = catalog.by_key(entry.successor)
        if entry and entry.live and entry.n != hub.n:
            found[entry.path] = None
    return list(found)
