"""An index built from the notes' bodies, in its own file so that the catalog never waits for it."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.index.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    from project_brain.base.progress import Progress
    from project_brain.index.catalog import Catalog
    from project_brain.notes.note import Note

    # Paths, each with the hash that the catalog has for it, or None if it has gone.
    Changes = list[tuple[str, Optional[str]]]

DOCUMENTS = "CREATE TABLE documents (d INTEGER PRIMARY KEY, path TEXT UNIQUE, hash TEXT)"
# Notes to a transaction: an interrupted first indexing keeps its work, and others get the lock.
_BATCH = 1024
_QUICK = 400  # About a quarter of a second.


class DerivedIndex(Database):
    """Subclasses include `DOCUMENTS` in their schema, and say how to `add` and `drop` a note.

    A `hurried` index takes in only a few changes. With more, it stays as it was and `is_behind`.
    """

    LABEL = "Indexing"

    def __init__(self, catalog: Catalog, *, hurried: bool = False) -> None:
        super().__init__(catalog.brain)
        self.catalog = catalog
        self.is_behind = False
        self._hurried = hurried

    def add(self, document: int, note: Note) -> None:
        raise NotImplementedError

    def drop(self, document: int) -> None:
        raise NotImplementedError

    def flush(self) -> None:
        """Write whatever `add` and `drop` have held back; called before each commit."""

    def refresh(self) -> None:
        if self.meta("generation") == self.catalog.meta("generation"):
            return
        from functools import partial

        from project_brain.base.progress import Progress

        if self._hurried:
            self._catch_up_if_quick()
            return
        backlog = self.write(partial(self._catch_up, _BATCH))
        if backlog:
            with Progress(self.LABEL, len(backlog)) as progress:
                # Rows are numbered from 1: a first batch one short lines the rest up with the
                # text index's blocks, which are then each written once.
                for start in range(-1, len(backlog), _BATCH):
                    batch = backlog[max(start, 0) : start + _BATCH]
                    self.write(partial(self._apply, batch, progress))
            self.write(self._catch_up)

    def _catch_up_if_quick(self) -> None:
        """Take in the changes if they are few. Listing them is itself slow, so it counts first."""
        (indexed,) = self.connection.execute("SELECT count(*) FROM documents").fetchone()
        self.is_behind = self.catalog.count() - indexed > _QUICK or bool(
            self.write(lambda: self._catch_up(_QUICK))
        )

    def work_off(self, seconds: float) -> None:
        """Take in part of what a hurried index left, in about this long."""
        import time
        from functools import partial

        from project_brain.base.progress import Progress

        ends, backlog = time.monotonic() + seconds, self.guarded(self._backlog)
        with Progress(self.LABEL, 0) as progress:
            while backlog and time.monotonic() < ends:
                self.write(partial(self._apply, backlog[-_QUICK:], progress))
                del backlog[-_QUICK:]

    def _backlog(self) -> Changes:
        return self._differences() if self.is_behind and not self.in_memory else []

    def _catch_up(self, most: int | None = None) -> Changes:
        """Match the catalog; or, if that takes more than `most` changes, only list them."""
        generation, reached = self.catalog.meta("generation"), self.meta("generation")
        if reached == generation:
            return []
        changes = self.catalog.changed_since(reached) or self._differences()
        if most is not None and len(changes) > most:
            return changes
        from project_brain.base.progress import Progress

        with Progress(self.LABEL, len(changes)) as progress:
            if self._apply(changes, progress):
                self.set_meta("generation", generation)
        return []

    def _differences(self) -> Changes:
        indexed = dict(self.connection.execute("SELECT path, hash FROM documents"))
        wanted = self.catalog.rows("SELECT path, hash FROM notes")
        changed = [(path, hashed) for path, hashed in wanted if indexed.pop(path, None) != hashed]
        return [*dict.fromkeys(indexed).items(), *changed]

    def _apply(self, changes: Changes, progress: Progress) -> bool:
        """Index these changes. False if a file has changed again since the catalog read it."""
        execute, settled = self.connection.execute, True
        for path, wanted in changes:
            progress.step()
            row = execute("SELECT d, hash FROM documents WHERE path = ?", (path,)).fetchone()
            if row and row[1] == wanted:
                continue  # Another process was first.
            if row:
                self.drop(row[0])
                execute("DELETE FROM documents WHERE d = ?", (row[0],))
            if wanted is not None:
                settled = self._read(path) == wanted and settled
        self.flush()
        self.set_meta("generation", "unsettled")
        return settled

    def _read(self, path: str) -> str:
        """Index a file, and give its hash."""
        from project_brain.notes.note import Note

        try:
            note = Note(path, files.read_bytes(os.path.join(self.brain.folder, path)))
        except OSError:
            return ""
        added = self.connection.execute(
            "INSERT INTO documents (path, hash) VALUES (?, ?)", (path, note.hash)
        )
        self.add(added.lastrowid or 0, note)
        return note.hash
