"""Keep credentials out of what the catalog says of a note.

To search every body would double the time of a first indexing, and most are never shown. So when
many notes are read, only their titles and headers are searched, and a body when it is first wanted.
"""

from __future__ import annotations

import sqlite3
from itertools import chain

from project_brain.base import secrets
from project_brain.base.text import decode
from project_brain.index import note_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Optional

    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.notes.note import Note

    # A title, a summary, and whether the note has a credential: None if its body was not searched.
    Wording = tuple[str, str, Optional[bool]]


def to_store(notes: list[Note], may_leave_bodies: bool) -> Iterator[Wording]:
    """Each note's wording. One that has a credential in its title or header is redacted in place."""
    openings = [note.title_and_summary() for note in notes]
    titles = (("title", title) for title, _ in openings)
    fields = (field for note in notes for field in note.prose_fields().items())
    leaves_bodies = may_leave_bodies and not secrets.any_in(chain(titles, fields))
    for note, (title, summary) in zip(notes, openings):
        # A title that was cut or joined may have lost what marks a value in it as a credential.
        if leaves_bodies and note.kind != "config" and title in note.text:
            yield title, summary, None
        elif note.redact():
            yield *note.title_and_summary(), True
        else:
            yield title, summary, False


class Examiner:
    """Searches the bodies that `to_store` left."""

    def __init__(self, brain: Brain) -> None:
        self._brain = brain
        self._found: dict[tuple[str, str], tuple[str, bool]] = {}

    def finish(self, entry: Entry, summary: str) -> tuple[str, bool]:
        """The note's summary, redacted, and whether its file may hold a credential."""
        version = entry.path, entry.hash
        if version not in self._found:
            data = note_text.as_indexed(self._brain, entry)
            if data is None:
                return "", True  # A summary cannot be judged without the text that stood around it.
            has_credential = False
            # Nearly every note is clean, and a hook cannot afford the parser for those.
            if secrets.find(decode(data)):
                from project_brain.notes.note import Note

                note = Note(entry.path, data)
                has_credential = note.redact()
                summary = note.title_and_summary()[1]
            self._found[version] = summary, has_credential
        return self._found[version]

    def store(self, connection: sqlite3.Connection) -> None:
        """Spare later calls the search, unless that means waiting for the lock."""
        rows = [(*found, *version) for version, found in self._found.items()]
        self._found.clear()
        if not rows:
            return
        (patience,) = connection.execute("PRAGMA busy_timeout").fetchone()
        connection.execute("PRAGMA busy_timeout = 0")
        try:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                sql = "UPDATE notes SET summary = ?, has_credential = ? WHERE path = ? AND hash = ?"
                connection.executemany(sql, rows)
        except sqlite3.DatabaseError:
            return
        finally:
            connection.execute(f"PRAGMA busy_timeout = {patience}")
