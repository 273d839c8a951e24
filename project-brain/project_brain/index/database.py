"""A disposable SQLite file in the cache. Broken, it is rebuilt; unwritable, it lives in memory."""

from __future__ import annotations

import os
import sqlite3
import time

from project_brain.base import deadline, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeVar

    from project_brain.index.idle_connections import IdleConnections
    from project_brain.notes.brain import Brain

    T = TypeVar("T")
    Self = TypeVar("Self")

_BUSY_SECONDS = 10.0
# A first indexing must not write the same pages again and again. A read sees most pages once,
# and reusing a little memory costs it less than taking more.
_WRITING_KILOBYTES, _READING_KILOBYTES = 16_000, 1000
_MOST_BOUND = 500  # Values to a statement. An older SQLite takes no more than 999.


class Database:
    """Subclasses give a `FILE`, whose name holds the schema's version, `SCHEMA` and `refresh`."""

    FILE = ""
    SCHEMA: tuple[str, ...] = ()
    idle: IdleConnections | None = None  # Only in a server.

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.in_memory = False
        self._file = os.path.join(brain.cache, self.FILE)
        self._connection: sqlite3.Connection | None = None
        self._is_guarded = False
        self._file_is_sound = True

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def refresh(self) -> None:
        """Bring the contents up to date; called on opening and after a repair."""
        raise NotImplementedError

    @property
    def connection(self) -> sqlite3.Connection:
        """For use inside `refresh` and `guarded`."""
        assert self._connection is not None
        return self._connection

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self.guarded(lambda: self.connection.execute(sql, parameters).fetchall())

    def rows_among(self, sql: str, values: Iterable[object]) -> list[Any]:
        """The rows of a query that has `IN ({})`, for any number of values."""
        wanted = list(dict.fromkeys(values))
        batches = (wanted[at : at + _MOST_BOUND] for at in range(0, len(wanted), _MOST_BOUND))
        return [row for batch in batches for row in self.rows(sql.format(marks(len(batch))), batch)]

    def guarded(self, work: Callable[[], T]) -> T:
        """Run `work`; on a fault, again on a rebuilt file, a copy in memory, and from nothing."""
        if self._is_guarded:
            return work()
        self._is_guarded = True
        rebuilt = False
        try:
            while True:
                try:
                    if self._connection is None:
                        self._connect()
                        self.refresh()
                    return work()
                except (sqlite3.DatabaseError, OSError) as error:
                    self.close(for_good=True)
                    if not self.in_memory:
                        rebuilt = not rebuilt and _is_damage(error) and self.discard()
                        self.in_memory = not rebuilt
                    elif self._file_is_sound:
                        self._file_is_sound = False
                    else:
                        raise
        finally:
            self._is_guarded = False

    def read(self, work: Callable[[], T]) -> T:
        """Run `work` on one snapshot, whatever other processes write meanwhile."""
        return self.guarded(lambda: self._transaction("BEGIN", work))

    def write(self, work: Callable[[], T]) -> T:
        """One transaction. The write lock comes first: SQLite will not wait to upgrade to it."""

        def with_large_cache() -> T:
            self._limit_cache(_WRITING_KILOBYTES)
            result = self._transaction("BEGIN IMMEDIATE", work)
            self._limit_cache(_READING_KILOBYTES)
            return result

        return self.guarded(with_large_cache)

    def _limit_cache(self, kilobytes: int) -> None:
        self.connection.execute(f"PRAGMA cache_size = -{kilobytes}")

    def _transaction(self, begin: str, work: Callable[[], T]) -> T:
        self.connection.execute(begin)
        with self.connection:
            return work()

    def meta(self, name: str) -> str:
        found = self.rows("SELECT value FROM meta WHERE name = ?", (name,))
        return str(found[0][0]) if found else ""

    def set_meta(self, name: str, value: str) -> None:
        self.connection.execute("REPLACE INTO meta VALUES (?, ?)", (name, value))

    def close(self, for_good: bool = False) -> None:
        connection, self._connection = self._connection, None
        if connection and self.idle and not (for_good or self.in_memory):
            self.idle.keep(self._file, connection)
        elif connection:
            connection.close()

    def discard(self) -> bool:
        self.close(for_good=True)
        try:
            for suffix in ("", "-wal", "-shm"):
                files.remove_if_present(self.brain.cache_file(self.FILE + suffix))
        except OSError:
            return False
        return True

    def _connect(self) -> None:
        path = ":memory:" if self.in_memory else self.brain.cache_file(self.FILE)
        self._connection = self.idle.take(path) if self.idle else None
        if self._connection:
            return
        patience = deadline.at_most(_BUSY_SECONDS)
        self._connection = sqlite3.connect(path, timeout=patience, isolation_level=None)
        if self.in_memory and self._file_is_sound:
            self._copy_file()
        self._limit_cache(_READING_KILOBYTES)
        if not self._has_schema():
            self.connection.execute("PRAGMA synchronous = OFF")  # There is nothing to lose yet.
            self._use_write_ahead_log()
            self.write(self._create_schema)
        self.connection.execute("PRAGMA synchronous = NORMAL")

    def _copy_file(self) -> None:
        """Start from the file that cannot be written, so that only changed notes are read."""
        file = self._file
        if os.path.islink(self.brain.cache) or os.path.islink(file) or not os.path.isfile(file):
            return
        escaped = file.replace("%", "%25").replace("?", "%3F").replace("#", "%23")
        # With a log beside it, the file alone may be half written.
        is_whole = not os.path.exists(file + "-wal")
        source = sqlite3.connect(f"file:{escaped}?mode=ro&immutable={is_whole:d}", uri=True)
        try:
            source.backup(self.connection)
        finally:
            source.close()

    def _has_schema(self) -> bool:
        return bool(self.connection.execute("PRAGMA user_version").fetchone()[0])

    def _use_write_ahead_log(self) -> None:
        # The busy timeout does not cover this switch.
        ends = time.monotonic() + deadline.at_most(_BUSY_SECONDS)
        while True:
            try:
                self.connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > ends:
                    raise
                time.sleep(0.002 + os.urandom(1)[0] / 10000)

    def _create_schema(self) -> None:
        if not self._has_schema():
            for statement in ("CREATE TABLE meta (name TEXT PRIMARY KEY, value)", *self.SCHEMA):
                self.connection.execute(statement)
            self.connection.execute("PRAGMA user_version = 1")


def _is_damage(error: Exception) -> bool:
    passing = ("locked", "readonly", "unable to open", "full", "I/O")
    return isinstance(error, sqlite3.DatabaseError) and not any(w in str(error) for w in passing)


def marks(count: int) -> str:
    return ",".join("?" * count)
