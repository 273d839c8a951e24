"""A condition on the catalog's notes. Only this package writes or reads the SQL inside one."""

from __future__ import annotations

from project_brain.index.database import marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence


class Filter:
    def __init__(self, sql: str = "1", parameters: Sequence[object] = ()) -> None:
        self.sql = sql
        self.parameters = tuple(parameters)

    def __and__(self, other: Filter) -> Filter:
        return Filter(f"({self.sql}) AND ({other.sql})", self.parameters + other.parameters)

    def __or__(self, other: Filter) -> Filter:
        return Filter(f"({self.sql}) OR ({other.sql})", self.parameters + other.parameters)

    def __invert__(self) -> Filter:
        return Filter(f"NOT ({self.sql})", self.parameters)


ANY = Filter()
LIVE = Filter("live = 1")  # As a comparison, it lets SQLite use the index of kinds to its end.
CITING = Filter("n IN (SELECT n FROM cites)")
CITING_NOTHING = Filter("NOT EXISTS (SELECT 1 FROM cites WHERE cites.n = notes.n)")
WITHOUT_HEADER = Filter("header = '{}'")  # Or with one that cannot be read.
# A drift that excused one change from `--requires` leaves nothing to be done.
SPENT_EXCUSES = Filter("""kind = 'drift' AND instr(header, '"requires @ ')""")
RECORDS = Filter("path GLOB 'records/*'")


def of_kind(*kinds: str) -> Filter:
    return Filter(f"kind IN ({marks(len(kinds))})", kinds)


def with_status(status: str) -> Filter:
    return Filter("status = ?", (status,))


def tagged(tag: str) -> Filter:
    return Filter("n IN (SELECT n FROM labels WHERE field = 'tags' AND value = ?)", (tag,))


def on_branch(*branches: str) -> Filter:
    return Filter(f"branch IN ({marks(len(branches))})", branches)


def live_on_side_branch(branch: str) -> Filter:
    """For a branch that has few of the notes: an index finds them, and no other row is read."""
    return Filter("n IN (SELECT n FROM notes WHERE branch = ? AND live)", (branch,))


def at(paths: Collection[str]) -> Filter:
    """At most 900 paths: an older SQLite binds no more than 999 values."""
    return Filter(f"notes.path IN ({marks(len(paths))})", list(paths))


def under(folder: str) -> Filter:
    """`folder` ends with a slash. ASCII case is ignored."""
    return Filter("substr(path, 1, ?) = ? COLLATE NOCASE", (len(folder), folder))


def created_since(moment: str) -> Filter:
    return Filter("created >= ?", (moment,))


def modified_since(seconds: float) -> Filter:
    return Filter("modified >= ?", (seconds,))


def with_header_key(*keys: str) -> Filter:
    """The notes with any of these `header_keys.KEYS`. Unless all are indexed, it reads every row."""
    from project_brain.notes.header_keys import INDEXED

    if INDEXED.issuperset(keys):
        labelled = f"SELECT n FROM labels WHERE field = 'key' AND value IN ({marks(len(keys))})"
        return Filter(f"notes.n IN ({labelled})", keys)
    return Filter(" OR ".join(["instr(header, ?)"] * len(keys)), [f'"{key}":' for key in keys])


def named_by(n: int, *relations: str) -> Filter:
    """The notes that note `n` names under one of these header keys."""
    named = f"SELECT key FROM refs WHERE n = ? AND +relation IN ({marks(len(relations))})"
    return Filter(f"key IN ({named})", (n, *relations))
