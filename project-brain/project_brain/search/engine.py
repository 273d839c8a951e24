"""Rank notes for a query with SQLite's FTS5."""

from __future__ import annotations

import re

from project_brain.notes.derived import DOCUMENTS, DerivedIndex
from project_brain.notes.fields import as_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.notes.catalog import Catalog
    from project_brain.notes.entry import Entry
    from project_brain.notes.note import Note

_SEARCHED_FIELDS = ("tags", "aliases", "summary", "next", "blocked", "purpose", "cites")


class Hit:
    """A note that matched, with the passage that did and the heading above it."""

    def __init__(self, entry: Entry, score: float, snippet: str, heading: str = "") -> None:
        self.entry = entry
        self.score = score
        self.snippet = snippet
        self.heading = heading


class Found:
    def __init__(self, hits: list[Hit], notices: list[str] | None = None) -> None:
        self.hits = hits
        self.notices = notices or []


class TextIndex(DerivedIndex):
    FILE = "search-1.sqlite"
    SCHEMA = (DOCUMENTS, "CREATE VIRTUAL TABLE words USING fts5(title, body, tokenize=porter)")

    def add(self, document: int, note: Note) -> None:
        if note.kind == "update" and not note.body.strip():
            return
        header = [item for key in _SEARCHED_FIELDS for item in as_list(note.fields.get(key))]
        self.connection.execute(
            "INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)",
            (document, note.title_and_summary()[0], "\n".join([note.body, *header])),
        )

    def drop(self, document: int) -> None:
        self.connection.execute("DELETE FROM words WHERE rowid = ?", (document,))


def find(
    catalog: Catalog, query: str, limit: int, where: str = "1", parameters: Sequence[object] = ()
) -> Found:
    """The best notes for any text, among those that meet a condition from `notes.filters`."""
    words = re.findall(r"[^\W_]+", query)[:100]
    if not words:
        return Found([])
    index = TextIndex(catalog)
    rows = index.rows(
        "SELECT path, -bm25(words, 3, 1), snippet(words, 1, '', '', '…', 30) FROM words "
        "JOIN documents ON d = words.rowid WHERE words MATCH ? ORDER BY 2 DESC",
        (" OR ".join(f'"{word}"' for word in words),),
    )
    index.close()
    hits: list[Hit] = []
    for path, score, snippet in rows:
        if len(hits) == limit:
            break
        for entry in catalog.select(f"path = ? AND {where}", (path, *parameters)):
            hits.append(Hit(entry, score, " ".join(snippet.split())))
    return Found(hits)
