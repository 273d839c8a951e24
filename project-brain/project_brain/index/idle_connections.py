"""A server's connections between calls. Opening two indexes would be a sixth of a query."""

from __future__ import annotations

import os
from sqlite3 import Connection

from project_brain.index.database import Database
from project_brain.notes import scan

# Windows would let nobody remove the cache while a file in it is open.
_MOST = 0 if os.name == "nt" else 4


class IdleConnections:
    """While this is entered, an index that is closed leaves its connection here for the next."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Connection, int]] = {}

    def __enter__(self) -> None:
        Database.idle = self

    def __exit__(self, *_: object) -> None:
        Database.idle = None
        for connection, _stamp in self._kept.values():
            connection.close()

    def keep(self, file: str, connection: Connection) -> None:
        if file in self._kept or not (stamp := scan.stamp_of(file)):
            connection.close()
            return
        self._kept[file] = connection, stamp
        if len(self._kept) > _MOST:
            self._kept.pop(next(iter(self._kept)))[0].close()

    def take(self, file: str) -> Connection | None:
        """The file's connection, unless the file has since been removed or written over."""
        connection, stamp = self._kept.pop(file, (None, 0))
        if connection and stamp != scan.stamp_of(file):
            connection.close()
            return None
        return connection
