"""Search a note for credentials when its text is first wanted, if indexing left that undone."""

from __future__ import annotations

import sqlite3

from project_brain.base import jsonio, secrets
from project_brain.base.text import decode
from project_brain.index import note_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry, Texts
    from project_brain.notes.brain import Brain

# Only if no other process has changed the row meanwhile.
_STORE = """UPDATE notes SET title = ?, summary = ?, header = ?, has_credential = ?
    WHERE path = ? AND hash = ? AND header = ? AND has_credential IS NULL"""


class Examiner:
    def __init__(self, brain: Brain) -> None:
        self._brain = brain
        self._found: dict[tuple[str, str, str], tuple[Texts, bool]] = {}

    def examine(self, entry: Entry, stored: Texts) -> tuple[Texts, bool]:
        """The entry's texts without any credential, and whether its file may hold one."""
        title, _, header = stored
        row = entry.path, entry.hash, header
        if row not in self._found:
            data = note_text.as_indexed(self._brain, entry)
            if data is None:
                # A summary cannot be judged without the text that stood around it.
                return (secrets.redacted(title), "", _redacted_header(entry, stored)), True
            self._found[row] = _examined(entry, stored, data)
        return self._found[row]

    def store(self, connection: sqlite3.Connection) -> None:
        """Spare later calls the search, unless that means waiting for the lock."""
        rows = [(*texts, found, *row) for row, (texts, found) in self._found.items()]
        self._found.clear()
        if not rows:
            return
        (patience,) = connection.execute("PRAGMA busy_timeout").fetchone()
        connection.execute("PRAGMA busy_timeout = 0")
        try:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.executemany(_STORE, rows)
        except sqlite3.DatabaseError:
            return
        finally:
            connection.execute(f"PRAGMA busy_timeout = {patience}")


def _examined(entry: Entry, stored: Texts, data: bytes) -> tuple[Texts, bool]:
    """Nearly every note is clean, which can be told without the parser that hooks cannot afford."""
    if entry.kind == "config" or secrets.find(decode(data)):
        from project_brain.notes.note import Note

        note = Note(entry.path, data)
        if note.redact():
            return (*note.title_and_summary(), _redacted_header(entry, stored)), True
    return stored, False


def _redacted_header(entry: Entry, stored: Texts) -> str:
    """From the catalog's header and not the file's, since an amendment inherits some keys."""
    from project_brain.notes.note import redacted_fields

    title, _, header = stored
    setting = title if entry.kind == "config" else ""
    return jsonio.dumps(redacted_fields(jsonio.loads(header), setting))
