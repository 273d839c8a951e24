"""Gather changes to the text index, so that each row is written once for many notes."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from functools import reduce
from itertools import chain
from operator import iadd
from sys import intern

from project_brain.base.text import one_line
from project_brain.search import searched_text, terms, word_positions
from project_brain.search.index import BLOCK_BITS, MAX_COUNT, length_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from project_brain.notes.note import Note

# A word in a title, alias or tag counts as this many in the body.
_NAME_WEIGHT = 3
_REMEMBERED_CHUNKS = 120_000
_SPELLING_LENGTHS = range(3, 31)


class _Lexicon(dict[bytes, list[str]]):
    """Each chunk's terms. Analysing a chunk once, not each time, is what makes indexing fast."""

    def __init__(self) -> None:
        self.spellings: set[str] = set()
        self._forget()

    def _forget(self) -> None:
        self.clear()
        self[terms.LINE_BREAK] = ["\n"]
        self._codes = {"\n": "\n"}

    def __missing__(self, chunk: bytes) -> list[str]:
        found = self[chunk] = []
        for word in terms.words_in(chunk):
            # One object a term, so that counting compares no text.
            found += map(intern, word.terms)
            if word.plain.isalpha() and len(word.plain) in _SPELLING_LENGTHS:
                self.spellings.add(word.plain)
        for term in found:
            if term not in self._codes:
                self._codes[term] = word_positions.code(term)
        return found

    def read(self, text: str) -> tuple[bytes, Counter[str]]:
        """A text's sketch, and how often it has each term."""
        if len(self) > _REMEMBERED_CHUNKS:
            self._forget()
        in_order: list[str] = reduce(iadd, map(self.__getitem__, terms.chunks(text)), [])
        counts = Counter(in_order)
        del counts["\n"]
        return "".join(map(self._codes.__getitem__, in_order)).encode(word_positions.CODEC), counts


class _PostingsBlock:
    def __init__(self) -> None:
        self.added: dict[str, bytearray] = defaultdict(bytearray)
        self.dropped: set[int] = set()
        self.dropped_terms: set[str] = set()
        self.notes = self.length = 0


class Batch:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lexicon = _Lexicon()
        self._blocks: dict[int, _PostingsBlock] = defaultdict(_PostingsBlock)

    def add(self, document: int, note: Note) -> None:
        # A header that cannot be parsed is searched as the text that it is.
        body_start = 0 if note.header.problem else note.header.body_start
        header = [line for _, line in searched_text.header_lines(note.path, note.fields)]
        text, counts = self._lexicon.read("\n".join([note.text[body_start:], *header]))
        title = one_line(note.get("title")) or note.title_and_summary()[0]
        named = [title, *note.get_list("aliases")]
        names, name_counts = self._lexicon.read("\n".join(named))
        length = sum(counts.values()) + sum(name_counts.values())
        name_counts.update(self._lexicon.read(" ".join(note.get_list("tags")))[1])
        for term, count in name_counts.items():
            counts[term] += _NAME_WEIGHT * count
        self._connection.execute(
            "INSERT INTO sketches VALUES (?, ?, ?, ?, ?, ?)",
            (document, length, body_start, names, text, " ".join(counts)),
        )
        block, place = self._locate(document)
        block.notes += 1
        block.length += length
        shape, added = length_shape(length), block.added
        # A note has few distinct counts, so each posting is packed once.
        postings = {
            count: array("H", (place, shape + min(count, MAX_COUNT))).tobytes()
            for count in set(counts.values())
        }
        for term, count in counts.items():
            added[term] += postings[count]

    def drop(self, document: int) -> None:
        execute = self._connection.execute
        row = execute("SELECT length, terms FROM sketches WHERE d = ?", (document,)).fetchone()
        if row:
            execute("DELETE FROM sketches WHERE d = ?", (document,))
            block, place = self._locate(document)
            block.notes -= 1
            block.length -= row[0]
            block.dropped.add(place)
            block.dropped_terms.update(row[1].split())

    def _locate(self, document: int) -> tuple[_PostingsBlock, int]:
        number, place = divmod(document, 1 << BLOCK_BITS)
        return self._blocks[number], place

    def flush(self) -> None:
        execute = self._connection.execute
        for number, block in self._blocks.items():
            is_new = execute("INSERT OR IGNORE INTO blocks VALUES (?, 0, 0)", (number,)).rowcount
            execute(
                "UPDATE blocks SET notes = notes + ?, length = length + ? WHERE block = ?",
                (block.notes, block.length, number),
            )
            if is_new:
                rows = [(number, term, block.added[term]) for term in sorted(block.added)]
                self._connection.executemany("INSERT INTO postings VALUES (?, ?, ?)", rows)
            else:
                for term in sorted(block.dropped_terms.union(block.added)):
                    self._merge(number, block, term)
        execute("DELETE FROM blocks WHERE NOT notes")
        self._connection.executemany(
            "INSERT OR IGNORE INTO spellings VALUES (?)", zip(sorted(self._lexicon.spellings))
        )
        self._lexicon.spellings.clear()
        self._blocks.clear()

    def _merge(self, number: int, block: _PostingsBlock, term: str) -> None:
        execute, row = self._connection.execute, "postings WHERE block = ? AND term = ?"
        stored = execute(f"SELECT data FROM {row}", (number, term)).fetchone()
        postings = array("H", stored[0] if stored else b"")
        if term in block.dropped_terms:
            staying = (p for p in zip(postings[::2], postings[1::2]) if p[0] not in block.dropped)
            postings = array("H", chain.from_iterable(staying))
        postings.frombytes(block.added[term])
        if postings:
            execute("REPLACE INTO postings VALUES (?, ?, ?)", (number, term, postings.tobytes()))
        else:
            execute(f"DELETE FROM {row}", (number, term))
