"""An inverted index in plain SQLite tables, which needs no FTS5.

Notes are numbered, and grouped in blocks of 1,024. A term has one row in each block where it
occurs, holding two 16-bit numbers for each note: its place in the block, and a `shape` that packs
the term's count with the note's length. So scoring reads only the query's rows, and an edit
rewrites only short ones.
"""

from __future__ import annotations

from math import log

from project_brain.base import state_paths
from project_brain.index.derived import DOCUMENTS, DerivedIndex
from project_brain.search import word_positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from project_brain.notes.note import Note
    from project_brain.search.index_writer import Batch

    # For each block, the number of its first note and the term's postings in it.
    Postings = list[tuple[int, memoryview]]

BLOCK_BITS = 10
MAX_COUNT = 255
# A length is kept in one byte, as a power of this: to within 3%, up to 250,000 terms.
_LENGTH_STEP = 1.05


class IndexedNote:
    """The sketches of a note's `names` (title and aliases) and `text` (body, then header)."""

    def __init__(self, names: bytes, text: bytes, body_start: int) -> None:
        self.names = names.decode(word_positions.CODEC, "replace")
        self.text = text.decode(word_positions.CODEC, "replace")
        self.body_start = body_start


class TextIndex(DerivedIndex):
    FILE = state_paths.SEARCH_INDEX
    LABEL = "Indexing text"
    SCHEMA = (
        DOCUMENTS,
        "CREATE TABLE blocks (block INTEGER PRIMARY KEY, notes INTEGER, length INTEGER)",
        """CREATE TABLE postings (block INTEGER, term TEXT, data BLOB, PRIMARY KEY (block, term))
            WITHOUT ROWID""",
        # `terms` lists the rows of `postings` to change when the note goes.
        """CREATE TABLE sketches (d INTEGER PRIMARY KEY, length INTEGER, body_start INTEGER,
            names BLOB, text BLOB, terms TEXT)""",
        # Every spelling ever seen. One may have left the notes since.
        "CREATE TABLE spellings (word TEXT PRIMARY KEY) WITHOUT ROWID",
    )
    _batch: Batch | None = None

    def refresh(self) -> None:
        if self._hurried or self.meta("generation"):
            return super().refresh()
        from project_brain.index import examining_ahead

        with examining_ahead.meanwhile(self.catalog):
            return super().refresh()

    def add(self, document: int, note: Note) -> None:
        if note.kind != "update" or note.body.strip():
            self._pending().add(document, note)

    def drop(self, document: int) -> None:
        self._pending().drop(document)

    def flush(self) -> None:
        self._pending().flush()

    def close(self, for_good: bool = False) -> None:
        self._batch = None
        super().close(for_good)

    def _pending(self) -> Batch:
        if self._batch is None:
            from project_brain.search.index_writer import Batch

            self._batch = Batch(self.connection)
        return self._batch

    def size(self) -> tuple[int, float]:
        """How many notes there are, and their mean length."""
        notes, length = self.rows("SELECT total(notes), total(length) FROM blocks")[0]
        return int(notes), max(length / (notes or 1), 1)

    def postings(self, term: str) -> Postings:
        rows = self.rows(
            "SELECT block, data FROM blocks CROSS JOIN postings USING (block) WHERE term = ?",
            (term,),
        )
        return [(block << BLOCK_BITS, memoryview(data).cast("H")) for block, data in rows]

    def has(self, term: str) -> bool:
        sql = "SELECT 1 FROM blocks CROSS JOIN postings USING (block) WHERE term = ? LIMIT 1"
        return bool(self.rows(sql, (term,)))

    def paths(self, documents: Collection[int]) -> dict[int, str]:
        return dict(self.rows_among("SELECT d, path FROM documents WHERE d IN ({})", documents))

    def numbers(self, paths: list[str]) -> list[int]:
        sql = "SELECT d FROM documents JOIN sketches USING (d) WHERE path IN ({})"
        return [document for (document,) in self.rows_among(sql, paths)]

    def document(self, document: int) -> IndexedNote:
        return IndexedNote(
            *self.rows("SELECT names, text, body_start FROM sketches WHERE d = ?", (document,))[0]
        )


def length_shape(length: int) -> int:
    """The shape for a note of this length, to which a term's count is added."""
    return min(round(log(max(length, 1), _LENGTH_STEP)), 255) << 8


def unpack_shape(shape: int) -> tuple[int, float]:
    """The count and the length."""
    return shape & MAX_COUNT, _LENGTH_STEP ** (shape >> 8)


def frequency(postings: Postings) -> int:
    return sum(len(packed) for _, packed in postings) // 2


def holders(postings: Postings) -> set[int]:
    return {first + place for first, packed in postings for place in packed[::2]}
