"""Turn scored documents into notes, and rank live notes above closed and superseded ones."""

from __future__ import annotations

from project_brain.index import queries
from project_brain.index.condition import LIVE, Filter, at, named_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.search.index import TextIndex

_CLOSED = 0.5
_JUST_UNDER = 0.999
# An update to more notes than this is a result of its own, or it would fill the page.
_CREDITED_NOTES = 3


class Match:
    """`entry` is the note to show. `source` is the one that matched: itself, or an update to it."""

    def __init__(self, entry: Entry, source: Entry, document: int) -> None:
        self.entry = entry
        self.source = source
        self.document = document
        self.score = self.coverage = 0.0
        self.passage_start = -1


class Candidates:
    """The notes that may be results: those that match a filter."""

    def __init__(self, index: TextIndex, matching: Filter) -> None:
        self._index = index
        self._catalog: Catalog = index.catalog
        self._matching = matching

    def best(self, ranked: Iterable[int], depth: int) -> list[Match]:
        """The first `depth` live matches, and as many closed ones from among them."""
        live: list[Match] = []
        closed: list[Match] = []
        for batch in _batches(ranked, depth):
            for match in self._matches(batch):
                group = live if match.entry.live else closed
                if len(group) < depth:
                    group.append(match)
                if len(live) == depth:
                    return live + closed
        return live + closed

    def _matches(self, documents: list[int]) -> Iterator[Match]:
        paths = self._index.paths(documents)
        among = at(paths.values())
        shown = {entry.path: entry for entry in self._catalog.notes(among & self._matching)}
        updates = {entry.path: entry for entry in queries.updates_at(self._catalog, among)}
        for document in documents:
            path = paths.get(document, "")
            targets = self._updated_by(updates[path]) if path in updates else []
            for target in targets:
                yield Match(target, updates[path], document)
            if path in shown and not targets:
                yield Match(shown[path], shown[path], document)

    def _updated_by(self, update: Entry) -> list[Entry]:
        """How a bug was resolved is part of that bug's story, so the bug is the result."""
        targets = self._catalog.notes(named_by(update.n, "updates", "pins") & self._matching)
        return targets if len(targets) <= _CREDITED_NOTES else []

    def successor(self, entry: Entry) -> Entry | None:
        """The live note at the end of a chain of replacements."""
        seen = set()
        while entry.successor and entry.key not in seen:
            seen.add(entry.key)
            entry = self._catalog.by_key(entry.successor) or entry
        wanted = at([entry.path]) & LIVE & self._matching
        return next(iter(self._catalog.notes(wanted)), None) if seen else None


def _batches(documents: Iterable[int], size: int) -> Iterator[list[int]]:
    """Small at first, since the first batch is nearly always enough."""
    batch = []
    for document in documents:
        batch.append(document)
        if len(batch) >= min(size, 500):
            yield batch
            batch, size = [], size * 2
    yield batch


def order(matches: list[Match], successors: dict[str, str]) -> list[Match]:
    """Best first, one for each note. `successors` maps a replaced note's path to the live one's.

    A closed note comes after its successor, and after every live note that holds as much of the
    query. It can still lead when it alone has the answer, as a resolved bug may for an error line.
    """
    best = {match.entry.path: match for match in sorted(matches, key=lambda match: match.score)}
    live = sorted((m for m in best.values() if m.entry.live), key=lambda match: match.score)
    for match in best.values():
        if not match.entry.live:
            rival = next((m for m in live if m.coverage >= match.coverage * _JUST_UNDER), None)
            match.score = min(match.score * _CLOSED, (rival or match).score * _JUST_UNDER)
    for replaced, path in successors.items():
        if path in best:
            best[path].score = max(best[path].score, best[replaced].score / _JUST_UNDER)
    newest_first = sorted(
        best.values(), key=lambda m: (m.entry.created, m.entry.path), reverse=True
    )
    return sorted(newest_first, key=lambda match: -match.score)
