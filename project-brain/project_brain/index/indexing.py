"""Read changed files into the catalog. Runs inside the catalog's write transaction."""

from __future__ import annotations

import os

from project_brain.base import deadline, progress
from project_brain.base.text import digest
from project_brain.index import current_status
from project_brain.notes import scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.notes.note import Note

_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_ALWAYS_READ = 500  # However slow the machine, each hook gets this far.
_FEW = 100  # When more notes than this have changed, the examiner leaves their bodies.
_HELD = 250  # Notes are given their rows this many at a time.
_SECONDS_TO_ANSWER = 0.45
_UNSETTLED = 0  # In place of a stamp: read this file again next time.
# No UTF-8 text holds the byte FF, so it ends the range of paths.
_STAMPS_IN_FOLDER = """
    SELECT path, stamp FROM notes
    WHERE path > CAST(:at AS TEXT) AND path < CAST(:at || x'ff' AS TEXT)
    AND NOT instr(substr(path, length(CAST(:at AS TEXT)) + 1), '/')"""


def match_scan(catalog: Catalog, found: scan.Scan, folders: set[str]) -> bool:
    """Make the catalog match a scan in these folders. True if no file needs another look."""
    known: dict[str, int] = {}
    changed = []
    for prefix in folders:
        known.update(catalog.connection.execute(_STAMPS_IN_FOLDER, {"at": os.fsencode(prefix)}))
        for name, stamp in found.folders.get(prefix, {}).items():
            if known.pop(prefix + name, None) != stamp:
                changed.append(prefix + name)
    # What the scan missed is looked at again: another process may have added it since.
    over_limit = found.count() >= scan.MAX_NOTES
    removed = [path for path in known if over_limit or not _is_listed(catalog, path)]
    return reread(catalog, changed, removed) and len(removed) == len(known)


def _is_listed(catalog: Catalog, path: str) -> bool:
    file = os.path.join(catalog.brain.folder, path)
    if path in catalog.skipped or not os.path.isfile(file):
        return False
    # By listing, since a file system that ignores case still finds a renamed file's old name.
    parent = catalog.brain.folder
    for part in path.split("/"):
        if os.path.islink(os.path.join(parent, part)) or part not in os.listdir(parent):
            return False
        parent = os.path.join(parent, part)
    return not scan.is_generated(file)


def reread(catalog: Catalog, paths: list[str], removed: list[str] | None = None) -> bool:
    """Read these files again. True if none needs another look."""
    changes = _Changes(catalog)
    for path in removed or ():
        changes.forget(path)
    postponed = _drop_indexes(catalog) if changes.was_empty else []
    queue = _in_reading_order(paths)
    complete: list[bool] = []
    for path in progress.track("Reading notes", queue):
        if len(complete) >= _ALWAYS_READ and deadline.seconds_left() < _SECONDS_TO_ANSWER:
            break
        complete.append(changes.read(path))
    changes.enter()
    catalog.unread = len(queue) - len(complete)
    for statement in postponed:
        catalog.connection.execute(statement)
    if changes.touched:
        current_status.settle(catalog, changes.touched, changes.references_before)
        catalog.mark_changed(changes.paths)
    return all(complete) and not catalog.unread


def _in_reading_order(paths: list[str]) -> list[str]:
    """The paths sorted, so that the indexes on paths grow at one end.

    A hook may not get to the end, so it takes the newest records first: those decide the status
    of the ones that they name.
    """
    ordered = sorted(set(paths))
    if deadline.is_set() and len(ordered) > _ALWAYS_READ:
        ordered.sort(key=lambda p: (p.startswith("records/"), p.rpartition("/")[2]), reverse=True)
    return ordered


def _drop_indexes(catalog: Catalog) -> list[str]:
    """Drop the indexes and return the statements that make them, which beats adding row by row."""
    indexes = catalog.rows("SELECT name, sql FROM sqlite_master WHERE sql LIKE 'CREATE INDEX%'")
    for name, _ in indexes:
        catalog.connection.execute(f"DROP INDEX {name}")
    return [statement for _, statement in indexes]


class _Changes:
    """`touched` and `paths` gather the keys and the paths of the notes that come and go."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._parsed: list[tuple[Note, int, float]] = []
        self.execute = catalog.connection.execute
        self.was_empty = not self.execute("SELECT 1 FROM notes LIMIT 1").fetchone()
        self.touched: set[str] = set()
        self.paths: set[str] = set()
        self.references_before: set[current_status.Reference] = set()

    def _touch(self, key: str, path: str) -> None:
        if not self.touched:
            self.references_before = current_status.references(self.catalog)
        self.touched.add(key)
        self.paths.add(path)

    def forget(self, path: str) -> None:
        for n, key in self.execute("SELECT n, key FROM notes WHERE path = ?", (path,)).fetchall():
            self._touch(key, path)
            for table in ("notes", "refs", "cites", "labels"):
                self.execute(f"DELETE FROM {table} WHERE n = ?", (n,))

    def read(self, path: str) -> bool:
        try:
            path.encode()
            status, data = _contents(f"{self.catalog.brain.folder}/{path}")
        except UnicodeEncodeError:
            self.catalog.skipped[path] = "its name is not valid UTF-8; rename it"
            return False
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                self.catalog.skipped[path] = f"it cannot be read ({error.strerror})"
            self.forget(path)
            return False
        stamp = _UNSETTLED if scan.may_change_unseen(status) else scan.stamp(status)
        lookup = "SELECT hash FROM notes WHERE path = ?"
        known = None if self.was_empty else self.execute(lookup, (path,)).fetchone()
        if known and known[0] == digest(data):
            restamp = "UPDATE notes SET stamp = ?, modified = ? WHERE path = ?"
            self.execute(restamp, (stamp, status.st_mtime, path))
        else:
            import project_brain.notes.note  # Only now: a file that was merely touched needs no parser.

            if known:
                self.forget(path)
            note = project_brain.notes.note.Note(path, data)
            self._touch(note.key, path)
            self._parsed.append((note, stamp, status.st_mtime))
            if len(self._parsed) == _HELD:
                self.enter()
        return stamp != _UNSETTLED

    def enter(self) -> None:
        """Give rows to the notes that have been read."""
        if self._parsed:
            from project_brain.index import note_rows

            note_rows.insert(self.catalog, self._parsed, may_leave_bodies=len(self.paths) > _FEW)
            self._parsed.clear()


def _contents(file: str) -> tuple[os.stat_result, bytes]:
    """A file's status and bytes, in that order, so that a write in between outdates the stamp."""
    descriptor = os.open(file, _READING)
    try:
        status = os.fstat(descriptor)
        return status, os.read(descriptor, min(status.st_size, scan.MAX_NOTE_BYTES))
    finally:
        os.close(descriptor)
