"""Named queries on the catalog, for what a `Filter` on its notes cannot ask."""

from __future__ import annotations

from project_brain.index.condition import Filter, with_header_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

_IN_FORCE = "NOT scope AND NOT replaced"
# SQLite would sooner find a row by its number than use this smaller index.
_NOTE_VERSIONS = "notes INDEXED BY notes_n"


def _is_decision() -> str:
    from project_brain.notes.kinds import DECISION_KINDS  # A silent hook never needs the kinds.

    return f"kind IN {DECISION_KINDS}"


def rules_in_force(catalog: Catalog, *keys: str) -> list[Entry]:
    """The notes that have any of these rule keys and are enforced, by path. An index finds them."""
    from project_brain.notes.kinds import binds, kind_of

    return [
        entry
        for entry in catalog.notes(with_header_key(*keys), "path")
        if binds(entry.written_status, entry.status) and not kind_of(entry.kind).is_event
    ]


def citations(catalog: Catalog) -> list[tuple[int, str, bool]]:
    """Every citation in force, as the note's number, the path and whether it is a scope."""
    return catalog.rows("SELECT DISTINCT n, path, scope FROM cites WHERE NOT replaced")


def citations_of(catalog: Catalog, n: int, path: str = "") -> list[tuple[str, str, str]]:
    """A note's citations in force, or those of one file: as written, as pinned, and by whom."""
    return catalog.rows(
        "SELECT origin, stored, pin FROM cites WHERE n = ? AND NOT replaced "
        "AND ? IN ('', path) ORDER BY rowid",
        (n, path),
    )


def citations_as_written(catalog: Catalog, n: int) -> list[str]:
    return [origin for (origin,) in catalog.rows("SELECT origin FROM cites WHERE n = ?", (n,))]


def pinning_records(catalog: Catalog, n: int, origin: str) -> list[str]:
    """The keys of the records that have pinned one citation of a note again."""
    sql = "SELECT pin FROM cites WHERE n = ? AND origin = ? AND pin != ''"
    return [pin for (pin,) in catalog.rows(sql, (n, origin))]


def cited_files(catalog: Catalog) -> dict[str, float]:
    """Each cited file, with a number that changes when the notes that cite it do."""
    return dict(catalog.rows(f"SELECT path, total(n) FROM cites WHERE {_IN_FORCE} GROUP BY path"))


def files_ever_cited(catalog: Catalog) -> list[str]:
    """The files that any note has cited. Quicker than `cited_files`: an index answers it."""
    return [path for (path,) in catalog.rows("SELECT DISTINCT path FROM cites WHERE scope = 0")]


def pins_by_file(catalog: Catalog) -> list[tuple[str, str]]:
    """The path and the stored form of each citation of a file that is in force."""
    return catalog.rows(f"SELECT DISTINCT path, stored FROM cites WHERE {_IN_FORCE}")


def pins_of_file(catalog: Catalog, path: str) -> list[str]:
    sql = f"SELECT DISTINCT stored FROM cites WHERE scope = 0 AND path = ? AND {_IN_FORCE}"
    return [stored for (stored,) in catalog.rows(sql, (path,))]


def note_versions_by_file(catalog: Catalog) -> list[tuple[str, str]]:
    """Each file that live notes cite, with text that changes when those notes or their pins do."""
    return catalog.rows(
        f"SELECT cites.path, group_concat(hash || pin) FROM cites CROSS JOIN {_NOTE_VERSIONS} "
        "USING (n) WHERE scope = 0 AND NOT replaced AND live GROUP BY cites.path"
    )


def citing_files(catalog: Catalog, paths: Sequence[str]) -> set[int]:
    sql = "SELECT n FROM cites WHERE scope = 0 AND path IN ({}) AND NOT replaced"
    return {n for (n,) in catalog.rows_among(sql, paths)}


def citing_inside(catalog: Catalog, folder: str) -> set[int]:
    sql = "SELECT n FROM cites WHERE substr(path, 1, ?) = ? AND NOT replaced"
    return {n for (n,) in catalog.rows(sql, (len(folder), folder))}


def scopes(catalog: Catalog) -> list[str]:
    """The folders and globs that notes cite."""
    return [path for (path,) in catalog.rows("SELECT DISTINCT path FROM cites WHERE scope = 1")]


def any_scope_among(catalog: Catalog, among: Filter) -> bool:
    """Whether one of these notes cites a folder or a glob."""
    scoped = "SELECT n FROM cites WHERE scope = 1 AND NOT replaced"
    sql = f"SELECT 1 FROM ({scoped}) CROSS JOIN notes USING (n) WHERE {among.sql} LIMIT 1"
    return bool(catalog.rows(sql, among.parameters))


def citing_scope(catalog: Catalog, scope: str) -> set[int]:
    sql = "SELECT n FROM cites WHERE scope = 1 AND path = ? AND NOT replaced"
    return {n for (n,) in catalog.rows(sql, (scope,))}


def live_notes_on(catalog: Catalog, path: str) -> list[Entry]:
    citing = f"SELECT n FROM cites WHERE scope = 0 AND path = ? AND {_IN_FORCE}"
    return catalog.notes(Filter(f"live AND n IN ({citing})", (path,)))


def decisions_ever_on(catalog: Catalog, path: str) -> list[Entry]:
    """The decisions that cite a file or once did, live or not."""
    citing = "SELECT n FROM cites WHERE scope IN (0, 1) AND path = ?"
    return catalog.notes(Filter(f"+{_is_decision()} AND n IN ({citing})", (path,)))


def updates_at(catalog: Catalog, among: Filter) -> list[Entry]:
    # The plus keeps SQLite off the index of kinds, which is the slower one here.
    return catalog.notes(among & Filter("+kind = 'update'"))


def disputed(catalog: Catalog) -> set[str]:
    """The keys of the notes that an open audit names."""
    audits = "SELECT n FROM notes WHERE kind = 'audit' AND live"
    sql = f"SELECT key FROM refs WHERE relation = 'target' AND n IN ({audits})"
    return {key for (key,) in catalog.rows(sql)}


def references(catalog: Catalog) -> list[tuple[int, str, str | None]]:
    """Each time that one note names another: its number, the header key, and the other's key."""
    return catalog.rows("SELECT n, relation, key FROM refs")


def dangling_references(catalog: Catalog) -> list[tuple[str, str, str]]:
    """The path, header key and written target of each reference that names no note here."""
    return catalog.rows(
        "SELECT path, relation, target FROM refs JOIN notes USING (n) WHERE refs.key IS NULL"
    )


def naming_absent_notes(catalog: Catalog) -> list[Entry]:
    """The records in force that name a note which this catalog lacks."""
    dangling = "n IN (SELECT n FROM refs WHERE key IS NULL)"
    return catalog.notes(Filter(f"{dangling} AND live AND status != 'proposed'"))


def updates_by_target(catalog: Catalog) -> list[tuple[str, str]]:
    """The key of each updated note, with the key of the update."""
    return catalog.rows(
        f"SELECT coalesce(refs.key, target), notes.key FROM refs CROSS JOIN {_NOTE_VERSIONS} "
        "USING (n) WHERE relation = 'updates'"
    )


def rival_parties(catalog: Catalog) -> list[tuple[bool, str, str, str, str | None]]:
    """Records by what they cite or supersede: which of the two, that, key, hash, and any claim."""
    # A claim on code is a citation as first written, since `after` was worked out from those.
    parties = f"""
        SELECT 0, cites.path, key, hash, CASE WHEN live AND pin = '' THEN origin END
        FROM cites CROSS JOIN {_NOTE_VERSIONS} USING (n) WHERE {_is_decision()} AND NOT scope
        UNION ALL
        SELECT 1, coalesce(refs.key, target), notes.key, hash,
            CASE WHEN live AND {_is_decision()} AND relation = 'supersedes' THEN '' END
        FROM refs CROSS JOIN {_NOTE_VERSIONS} USING (n)
        WHERE relation IN ('supersedes', 'updates', 'closes') AND coalesce(refs.key, target) IN (
            SELECT coalesce(key, target) FROM refs WHERE relation = 'supersedes'
        )
    """
    return catalog.rows(parties)


def live_decisions(catalog: Catalog) -> list[tuple[str, str, str]]:
    """The key, hash and branch of each, oldest first. An index answers it."""
    return catalog.rows(
        f"SELECT key, hash, branch FROM notes WHERE {_is_decision()} AND live ORDER BY created, key"
    )


def decisions_version(catalog: Catalog) -> str:
    """Text that changes when the live decisions do."""
    sql = f"SELECT group_concat(hash, '') FROM notes WHERE {_is_decision()} AND live"
    return catalog.rows(sql)[0][0] or ""


def handoff_headers(catalog: Catalog) -> list[tuple[str, str, str, str]]:
    """The key, kind, branch and JSON header of every handoff and merge record."""
    return catalog.rows(
        "SELECT key, kind, branch, header FROM notes WHERE kind IN ('handoff', 'merge')"
    )


def handoffs_version(catalog: Catalog) -> str:
    """Text that changes when the handoffs and merge records do."""
    sql = "SELECT group_concat(key || hash) FROM notes WHERE kind IN ('handoff', 'merge')"
    return catalog.rows(sql)[0][0] or ""


def labels_in_use(catalog: Catalog, field: str) -> list[str]:
    sql = "SELECT DISTINCT value FROM labels WHERE field = ? ORDER BY value"
    return [value for (value,) in catalog.rows(sql, (field,))]


def live_notes_by_kind(catalog: Catalog) -> list[tuple[str, int]]:
    return catalog.rows("SELECT kind, sum(live) FROM notes GROUP BY kind")


def topics(catalog: Catalog, among: Filter, limit: int) -> list[tuple[str, bool, str]]:
    """For up to `limit` notes: a note's path, whether a tag follows, and that or a cited path."""
    return catalog.rows(
        f"WITH some AS (SELECT n, path FROM notes WHERE {among.sql} LIMIT ?) "
        "SELECT some.path, 0, cites.path FROM some CROSS JOIN cites USING (n) WHERE NOT replaced "
        "UNION ALL SELECT path, 1, value FROM some CROSS JOIN labels USING (n) WHERE +field = 'tags'",
        (*among.parameters, limit),
    )


def sharing_words(
    catalog: Catalog, kind: str, column: Literal["title", "summary"], words: list[str]
) -> list[tuple[int, str]]:
    """Live notes whose title or summary holds half of these words. Only ASCII case is ignored."""
    shared = " + ".join([f"({column} LIKE '%' || ? || '%')"] * len(words))
    return catalog.rows(
        f"SELECT n, {column} FROM notes WHERE kind = ? AND live AND {shared} >= ? "
        f"ORDER BY {shared} DESC, created DESC LIMIT 100",
        (kind, *words, (len(words) + 1) // 2, *words),
    )


def holding_most(catalog: Catalog, among: Filter, pieces: list[str], limit: int) -> list[Entry]:
    """The notes whose title and summary hold the most of these pieces of words, two at least."""
    if len(pieces) < 2:
        return []
    held = " + ".join(["(instr(text, ?) > 0)"] * len(pieces))
    # The limit keeps SQLite from working out `text` again for each piece.
    texts = (
        f"SELECT n, lower(title || ' ' || summary) AS text FROM notes WHERE {among.sql} LIMIT -1"
    )
    sql = f"SELECT n, {held} AS held FROM ({texts}) ORDER BY held DESC LIMIT ?"
    rows = catalog.rows(sql, (*pieces, *among.parameters, limit))
    return catalog.having("n", (n for n, count in rows if count > 1))


def first_and_last_created(catalog: Catalog) -> tuple[str, str]:
    first, last = catalog.rows("SELECT min(created), max(created) FROM notes")[0]
    return first or "", last or ""


def paths_created_between(catalog: Catalog, start: str, end: str, days_after: int) -> list[str]:
    """From one local day to another, both included, and for some days after."""
    day = "date(created, CASE WHEN created LIKE '%T00:00:00Z' THEN '+0 days' ELSE 'localtime' END)"
    near = "created >= date(?, '-1 day') AND created < date(?, ?, '+2 days')"
    within = f"{near} AND {day} BETWEEN ? AND date(?, ?)"
    return catalog.paths(Filter(within, (start, end, f"+{days_after} days") * 2))


def removal_stamp(catalog: Catalog, up_to: int) -> tuple[int, str, int]:
    """A value that changes when a note leaves the catalog, and not when one follows row `up_to`."""
    # Counting every row is far quicker than counting most of them.
    count = "(SELECT count(*) FROM notes) - (SELECT count(*) FROM notes WHERE n > ?1)"
    sql = f"SELECT n, path, {count} FROM notes WHERE n <= ?1 ORDER BY n DESC LIMIT 1"
    return next(iter(catalog.rows(sql, (up_to,))), (0, "", 0))


def damage(catalog: Catalog) -> str:
    """What SQLite finds wrong with the file, or nothing."""
    verdict = catalog.rows("PRAGMA quick_check(1)")[0][0]
    return "" if verdict == "ok" else str(verdict)
