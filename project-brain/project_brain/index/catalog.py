"""The index of every note's metadata, checked against the disk when it is opened."""

from __future__ import annotations

import os

from project_brain.base import state_paths
from project_brain.index.condition import ANY, Filter
from project_brain.index.database import Database, marks
from project_brain.notes.scan import Scan, folder_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping
    from typing import Any, Literal

    from project_brain.index.entry import Entry
    from project_brain.index.examiner import Examiner
    from project_brain.notes.brain import Brain
    from project_brain.notes.link_resolver import Resolver

    Order = Literal["newest", "oldest", "modified", "path", "title", "kind", "live", "pressing"]

_ORDERS: dict[Order, str] = {
    "newest": "notes.created DESC, notes.modified DESC, notes.key DESC",
    "oldest": "created, key",
    "modified": "modified DESC, path",
    "path": "path",
    "title": "title",
    "kind": "kind, title, path",
    "live": "live DESC, modified DESC",
    # Then the newest. A plan's tasks share their second, and their ids are in the plan's order.
    "pressing": """
        instr(header, ': "critical"') > 0 DESC, status IN ('blocked', 'in-progress') DESC,
        instr(header, ': "high"') > 0 DESC, instr(header, ': "low"') > 0,
        created DESC, CASE WHEN instr(header, '"plan": "') THEN key END, modified""",
}
_CHANGES_KEPT = 500
# In the order in which `Entry` takes them.
_SELECT = """SELECT n, path, hash, key, kind, title, summary, written_status, status, live, successor,
    contested, created, modified, branch, header, has_credential, body_length FROM notes"""


class Catalog(Database):
    """With `trusting`, the disk is scanned only if HEAD has moved since the last scan.

    `unread` counts the notes that a hook had no time to take in. The next call goes on with them.
    Where `has_credential` is NULL, the summary is as written, so show only an `Entry`'s.
    """

    FILE = state_paths.CATALOG
    SCHEMA = (
        """CREATE TABLE notes (n INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp INTEGER, hash TEXT,
            key TEXT, kind TEXT, written_status TEXT, status TEXT, live INTEGER,
            successor TEXT DEFAULT '', contested INTEGER DEFAULT 0,
            created TEXT, modified REAL, branch TEXT, title TEXT, summary TEXT, header TEXT,
            has_credential INTEGER, body_length INTEGER)""",
        "CREATE INDEX notes_key ON notes (key)",
        # With its last three columns, the brief can tell what has changed without reading rows.
        "CREATE INDEX notes_kind ON notes (kind, live, created, branch, key, hash)",
        # A join that needs only these columns reads a twentieth of the pages.
        "CREATE INDEX notes_n ON notes (n, live, kind, key, hash)",
        "CREATE INDEX notes_stamp ON notes (path, stamp)",
        "CREATE INDEX notes_unexamined ON notes (live) WHERE has_credential IS NULL",
        # One note naming another: `target` as written, and the `key` that it turned out to mean.
        "CREATE TABLE refs (n INTEGER, relation TEXT, target TEXT, key TEXT)",
        "CREATE INDEX refs_n ON refs (n)",
        "CREATE INDEX refs_key ON refs (key, relation)",
        # `origin` is the note's own entry; `stored` is that, or a later pin from record `pin`.
        """CREATE TABLE cites (n INTEGER, origin TEXT, stored TEXT, path TEXT, scope INTEGER,
            pin TEXT DEFAULT '', replaced INTEGER DEFAULT 0)""",
        "CREATE INDEX cites_n ON cites (n)",
        "CREATE INDEX cites_path ON cites (scope, path)",
        "CREATE TABLE labels (n INTEGER, field TEXT, value TEXT)",
        "CREATE INDEX labels_n ON labels (n)",
        "CREATE INDEX labels_value ON labels (field, value)",
        # What each folder held when its notes were last all read; empty if they need another look.
        "CREATE TABLE folders (prefix BLOB PRIMARY KEY, signature TEXT)",
        # The latest paths to change, each with the generation that its change ended.
        "CREATE TABLE changes (generation TEXT, path TEXT)",
    )

    def __init__(self, brain: Brain, *, trusting: bool = False) -> None:
        super().__init__(brain)
        self.skipped: dict[str, str] = {}
        self.unread = 0
        self._trusting = trusting
        self._resolver: Resolver | None = None
        self._examiner: Examiner | None = None
        if os.path.exists(os.path.join(brain.cache, state_paths.JOURNAL)):
            from project_brain.notes import batch_journal as batch

            batch.finish_interrupted(brain)

    @property
    def is_whole(self) -> bool:
        """Whether every note was read, and git answered all that it was asked."""
        return not (self.unread or (self.brain.repo and self.brain.repo.unchecked))

    @property
    def examiner(self) -> Examiner:
        if self._examiner is None:
            from project_brain.index.examiner import Examiner

            self._examiner = Examiner(self.brain)
        return self._examiner

    def close(self, for_good: bool = False) -> None:
        if self._examiner and self._connection and not for_good:
            self._examiner.store(self.connection)
        super().close(for_good)

    def refresh(self) -> None:
        head = (self.brain.repo.head() if self.brain.repo else "") or "none"
        head_moved = self.meta("head") != head
        if self._trusting and not head_moved:
            return
        scan = Scan(self.brain)
        self.skipped, self._resolver = scan.skipped, None
        signatures = scan.signatures()

        def catch_up() -> None:
            if folders := self._folders_unlike(signatures):
                from project_brain.index import indexing

                if indexing.match_scan(self, scan, folders):
                    self._sign({prefix: signatures.get(prefix) for prefix in folders})
                else:
                    self._sign(dict.fromkeys(folders, ""))
            self.set_meta("head", "" if self.unread else head)

        if head_moved or self._folders_unlike(signatures):
            self.write(catch_up)

    def _folders_unlike(self, signatures: dict[str, str]) -> set[str]:
        """The folders that have come, gone or changed since they were last read."""
        rows = self.rows("SELECT prefix, signature FROM folders WHERE signature IS NOT NULL")
        known = {os.fsdecode(prefix): signature for prefix, signature in rows}
        return {prefix for prefix, _ in known.items() ^ signatures.items()}

    def _sign(self, signatures: Mapping[str, str | None]) -> None:
        """Record each folder's signature, or None for one that has gone."""
        rows = [(os.fsencode(prefix), signature) for prefix, signature in signatures.items()]
        self.connection.executemany("REPLACE INTO folders VALUES (?, ?)", rows)

    def rescan(self) -> None:
        self._trusting = False
        self.guarded(self.refresh)

    def absorb(self, paths: list[str]) -> None:
        """Take in files that we have just written, without another scan."""
        from project_brain.index import indexing

        def reread() -> None:
            indexing.reread(self, paths)
            self._sign(dict.fromkeys(map(folder_of, paths), ""))

        self._resolver = None
        self.write(reread)

    def mark_changed(self, paths: Collection[str]) -> None:
        """Indexes built from this one compare `generation` to learn that they are behind."""
        ended, execute = self.meta("generation"), self.connection.execute
        (kept,) = execute("SELECT count(*) FROM changes").fetchone()
        if not ended or len(paths) + kept > _CHANGES_KEPT:
            execute("DELETE FROM changes")
        else:
            for path in paths:
                execute("INSERT INTO changes VALUES (?, ?)", (ended, path))
        self.set_meta("generation", os.urandom(8).hex())
        try:  # Its reader never opens the catalog, and so cannot compare.
            os.unlink(os.path.join(self.brain.cache, state_paths.CALL_RULES))
        except OSError:
            return

    def changed_since(self, generation: str) -> list[tuple[str, str | None]]:
        """Each path with its hash, or None if it has gone. Empty if that is too long ago to say."""
        return self.rows(
            "SELECT DISTINCT path, hash FROM changes LEFT JOIN notes USING (path) "
            "WHERE changes.rowid >= (SELECT min(rowid) FROM changes WHERE generation = ?)",
            (generation,),
        )

    def notes(
        self, matching: Filter = ANY, order: Order = "newest", limit: int = -1
    ) -> list[Entry]:
        sql = f"{_SELECT} WHERE {matching.sql} ORDER BY {_ORDERS[order]} LIMIT ?"
        return self._entries(self.rows(sql, (*matching.parameters, limit)))

    def count(self, matching: Filter = ANY) -> int:
        # With no WHERE at all, SQLite counts by the page and not by the row.
        sql = "SELECT count(*) FROM notes" + ("" if matching is ANY else f" WHERE {matching.sql}")
        return int(self.rows(sql, matching.parameters)[0][0])

    def having(self, column: Literal["n", "key", "path"], values: Iterable[object]) -> list[Entry]:
        """The entries whose `column` is among `values`, however many those are."""
        sql = f"{_SELECT} WHERE {column} IN ({{}}) ORDER BY {_ORDERS['newest']}"
        return self._entries(self.rows_among(sql, values))

    def by_key(self, key: str) -> Entry | None:
        return next(iter(self.notes(Filter("key = ?", (key,)), "path")), None)

    def by_path(self, path: str) -> Entry | None:
        return next(iter(self.notes(Filter("path = ?", (path,)))), None)

    def naming(self, key: str, *relations: str) -> list[Entry]:
        """The notes that name `key` under one of these header keys, oldest first."""
        named = f"SELECT n FROM refs WHERE key = ? AND relation IN ({marks(len(relations))})"
        return self.notes(Filter(f"n IN ({named})", (key, *relations)), "oldest")

    def resolver(self) -> Resolver:
        """Resolves links to notes. `link_graph.file_resolver` covers attachments too."""
        if self._resolver is None:
            from project_brain.notes.link_resolver import Resolver

            self._resolver = Resolver(self.paths(), self.former_paths())
        return self._resolver

    def paths(self, matching: Filter = ANY) -> list[str]:
        sql = f"SELECT path FROM notes WHERE {matching.sql}"
        return [path for (path,) in self.rows(sql, matching.parameters)]

    def former_paths(self) -> dict[str, str]:
        return dict(
            self.rows(
                "SELECT value, path FROM labels JOIN notes USING (n) WHERE field = 'moved_from'"
            )
        )

    def _entries(self, rows: list[tuple[Any, ...]]) -> list[Entry]:
        if not rows:
            return []  # Most hooks find no note, and need not load the class.
        from project_brain.index.entry import Entry

        return [Entry(row, self) for row in rows]
