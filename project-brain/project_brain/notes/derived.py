"""An index built from the notes' bodies, in its own file so that the catalog never waits for it."""

from __future__ import annotations

import os

from project_brain import files
from project_brain.notes.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.catalog import Catalog
    from project_brain.notes.note import Note

DOCUMENTS = "CREATE TABLE documents (d INTEGER PRIMARY KEY, path TEXT UNIQUE, hash TEXT)"


class DerivedIndex(Database):
    """Subclasses include `DOCUMENTS` in their schema, and say how to `add` and `drop` a note."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog.brain)
        self.catalog = catalog

    def add(self, document: int, note: Note) -> None:
        raise NotImplementedError

    def drop(self, document: int) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        generation = self.catalog.meta("generation")
        if self.meta("generation") != generation:
            self.write(lambda: self._catch_up(generation))

    def _catch_up(self, generation: str) -> None:
        from project_brain.notes.note import Note

        execute = self.connection.execute
        wanted = dict(self.catalog.rows("SELECT path, hash FROM notes"))
        for document, path, indexed in execute("SELECT d, path, hash FROM documents").fetchall():
            if wanted.get(path) == indexed:
                del wanted[path]
            else:
                self.drop(document)
                execute("DELETE FROM documents WHERE d = ?", (document,))
        for path in wanted:
            try:
                note = Note(path, files.read_bytes(os.path.join(self.brain.folder, path)))
            except OSError:
                generation = ""  # It went since the catalog's scan: look again next time.
                continue
            added = execute("INSERT INTO documents (path, hash) VALUES (?, ?)", (path, note.hash))
            self.add(added.lastrowid or 0, note)
        self.set_meta("generation", generation)
