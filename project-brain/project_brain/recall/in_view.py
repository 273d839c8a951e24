"""Where in a file each note's code is, and so which notes bear on some of its lines."""

from __future__ import annotations

from project_brain.citations.citation import Citation, typed
from project_brain.index import cache, queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from project_brain.citations.source_file import SourceFile
    from project_brain.index.entry import Entry
    from project_brain.recall.freshness import Freshness

    Spans = list[Sequence[int]]  # Each has a first line and a last.


class NotesByView:
    """A file's notes: on the lines `in_view`, on the file or folder `around` them, or `elsewhere`."""

    def __init__(self) -> None:
        self.in_view: list[Entry] = []
        self.around: list[Entry] = []
        self.elsewhere: list[Entry] = []


def sort(checks: Freshness, path: str, entries: list[Entry], lines: Collection[int]) -> NotesByView:
    """Divide a file's notes by these lines. In view, the most fully shown code comes first."""
    found, shares, shown = NotesByView(), {}, set(lines)
    for entry, places in zip(entries, places_of(checks, path, entries)):
        share = max((_share(spans, shown) for spans in places), default=0.0)
        if share:
            shares[entry.n] = share
            found.in_view.append(entry)
        else:
            (found.elsewhere if places and all(places) else found.around).append(entry)
    found.in_view.sort(key=lambda entry: -shares[entry.n])
    return found


def _share(spans: Spans, shown: set[int]) -> float:
    cited = [line for first, last in spans for line in range(first, last + 1)]
    return len(shown.intersection(cited)) / len(cited) if cited else 0.0


def places_of(checks: Freshness, path: str, entries: list[Entry]) -> list[list[Spans]]:
    """For each note, the lines of each citation here: none for a whole file, a scope or lost code.

    Finding a name means lexing the file, so the answers are kept while the file stays the same.
    """
    brain, source = checks.catalog.brain, checks.checker.tree.read_if_possible(path)
    if source is None or not entries:
        return [[] for _ in entries]
    known = cache.read(brain, f"places in {path}", source.stamp) or {}
    count, places = len(known), []
    for entry in entries:
        citations = _citations_here(checks, path, entry)
        for citation in citations:
            if citation.stored not in known:
                known[citation.stored] = spans_of(source, citation)
        places.append([known[citation.stored] for citation in citations])
    if len(known) > count:
        cache.store(brain, f"places in {path}", known, source.stamp)
    return places


def _citations_here(checks: Freshness, path: str, entry: Entry) -> list[Citation]:
    root = checks.catalog.brain.root
    rows = queries.citations_of(checks.catalog, entry.n)
    here = [c for c in (Citation.read(stored, root) for _, stored, _ in rows) if c.covers(path)]
    if here:
        return here
    moved = (
        typed(checked.verdict.now, root) for checked in checks.of(entry) if checked.verdict.now
    )
    return [citation for citation in moved if citation.path == path]


def spans_of(source: SourceFile, citation: Citation) -> Spans:
    if not (citation.symbol or citation.lines):
        return []
    is_untouched = not citation.stamps or citation.stamps.get("file") == source.seal(citation)
    if citation.lines and is_untouched:
        return [(citation.lines[0], min(citation.lines[1], len(source.lines)))]
    from project_brain.citations.locating import locate

    found = locate(source, citation)[0]
    spans: Spans = [*found.line_ranges()] if found else []
    is_whole = citation.symbol and not source.outline_for(citation.stamps, citation.symbol)
    return [] if is_whole else spans
