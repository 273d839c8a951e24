"""An index built from the notes' bodies, in its own file so that the catalog never waits for it."""

from __future__ import annotations

import os
import time
from functools import partial
from itertools import islice

from project_brain.base import files
from project_brain.index.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Optional

    from project_brain.index.catalog import Catalog
    from project_brain.notes.note import Note

    # A path, with the hash that the catalog has for it, or None if it has gone.
    Change = tuple[str, Optional[str]]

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
        if self._hurried:
            # Listing the changes is itself slow, so it counts first.
            missing = self.catalog.count() - self.rows("SELECT count(*) FROM documents")[0][0]
            self.is_behind = missing > _QUICK or bool(self.write(partial(self._catch_up, _QUICK)))
        elif backlog := self.write(partial(self._catch_up, _BATCH)):
            pending = self._tracked(backlog)
            # Rows are numbered from 1: a first batch one short lines the rest up with the
            # text index's blocks, which are then each written once.
            for size in [_BATCH - 1] + [_BATCH] * (len(backlog) // _BATCH):
                self.write(partial(self._apply, islice(pending, size)))
            self.write(self._catch_up)

    def work_off(self, seconds: float) -> None:
        """Take in part of what a hurried index left, in about this long."""
        ends, backlog = time.monotonic() + seconds, self.guarded(self._backlog)
        while backlog and time.monotonic() < ends:
            self.write(partial(self._apply, backlog[-_QUICK:]))
            del backlog[-_QUICK:]

    def _backlog(self) -> list[Change]:
        return self._differences() if self.is_behind and not self.in_memory else []

    def _catch_up(self, most: int | None = None) -> list[Change]:
        """Match the catalog; or, if that takes more than `most` changes, only list them."""
        generation, reached = self.catalog.meta("generation"), self.meta("generation")
        if reached == generation:
            return []
        changes = self.catalog.changed_since(reached) or self._differences()
        if most is not None and len(changes) > most:
            return changes
        if self._apply(self._tracked(changes)):
            self.set_meta("generation", generation)
        return []

    def _tracked(self, changes: list[Change]) -> Iterator[Change]:
        from project_brain.base import progress

        return progress.track(self.LABEL, changes)

    def _differences(self) -> list[Change]:
        indexed = dict(self.connection.execute("SELECT path, hash FROM documents"))
        wanted = self.catalog.rows("SELECT path, hash FROM notes")
        changed = [(path, hashed) for path, hashed in wanted if indexed.pop(path, None) != hashed]
        return [*dict.fromkeys(indexed).items(), *changed]

    def _apply(self, changes: Iterable[Change]) -> bool:
        """Index these changes. False if a file has changed again since the catalog read it."""
        execute, settled = self.connection.execute, True
        for path, wanted in changes:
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
