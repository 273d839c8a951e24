"""Compute each note's present status and pins from the later records that name it."""

from __future__ import annotations

from project_brain.citations.citation import Citation
from project_brain.index import lookup, pins, record_order, versions
from project_brain.notes.kinds import is_live, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

    Reference = tuple[str, str, str, int]
    Events = dict[str, list[tuple[str, Entry]]]
    Offers = dict[str, list[tuple[Entry, pins.Pin]]]

STATUS_RELATIONS = ("updates", "supersedes", "closes")
# A replacement that is only proposed, or was turned down, replaces nothing.
_NOT_IN_FORCE = ("proposed", "rejected", "draft", "dropped")


def references(catalog: Catalog) -> set[Reference]:
    """Each naming that bears on a status or a pin: who names, how, and whom."""
    return set(
        catalog.connection.execute(
            "SELECT notes.key, relation, refs.key, n FROM refs JOIN notes USING (n) WHERE refs.key "
            "IS NOT NULL AND relation IN ('updates', 'supersedes', 'closes', 'pins')"
        )
    )


def settle(catalog: Catalog, touched: set[str], before: set[Reference]) -> None:
    """Follow up on the notes that came or went: their keys, and the references before they did."""
    _resolve_references(catalog)
    now = references(catalog)
    affected = touched | {named for _, _, named, _ in before ^ now}
    affected |= {named for source, _, named, _ in now if source in touched}
    # What a note replaces depends on whether that note is itself in force.
    affected |= {
        named for source, how, named, _ in now if how == "supersedes" and source in affected
    }
    replacing = {
        source for source, how, named, _ in now if how == "supersedes" and named in affected
    }
    needed = affected | replacing
    events, offers = _gather(catalog, sorted(row for row in now if row[2] in needed))
    for target in catalog.having("key", affected & {named for _, _, named, _ in before | now}):
        catalog.connection.execute("DELETE FROM cites WHERE n = ? AND pin != ''", (target.n,))
        catalog.connection.execute("UPDATE cites SET replaced = 0 WHERE n = ?", (target.n,))
        _store_status(catalog, target.n, *_status(target, events))
        _store_pins(catalog, target, offers)


def is_in_force(catalog: Catalog, entry: Entry) -> bool:
    """Whether a note replaces those that it supersedes."""
    updates = [(how, s) for how in ("updates", "closes") for s in catalog.naming(entry.key, how)]
    related = [("supersedes", source) for source in catalog.naming(entry.key, "supersedes")]
    return _status(entry, {entry.key: related + updates}, False)[0] not in _NOT_IN_FORCE


def _gather(catalog: Catalog, rows: list[Reference]) -> tuple[Events, Offers]:
    sources = {entry.n: entry for entry in catalog.having("n", (row[3] for row in rows))}
    events: Events = {}
    for source, relation, key, n in rows:
        if source != key:
            events.setdefault(key, []).append((relation, sources[n]))
    # Read once: a single record may pin thousands of notes.
    offers: Offers = {}
    for n in {n for _, relation, _, n in rows if relation == "pins"}:
        for pin in pins.read(sources[n].get_list("pins")):
            offers.setdefault(pin.note, []).append((sources[n], pin))
    return events, offers


def _resolve_references(catalog: Catalog) -> None:
    execute = catalog.connection.execute
    exact = "(SELECT notes.key FROM notes WHERE notes.key = refs.target)"
    execute(f"UPDATE refs SET key = {exact} WHERE key IS NOT {exact}")
    for (target,) in execute("SELECT DISTINCT target FROM refs WHERE key IS NULL").fetchall():
        found = lookup.matches(catalog, target)
        if len(found) == 1:
            execute(
                "UPDATE refs SET key = ? WHERE key IS NULL AND target = ?", (found[0].key, target)
            )


def _status(target: Entry, events: Events, superseding: bool = True) -> tuple[str, str, bool]:
    """The status, the successor's key, and whether concurrent records disagree."""
    related = [(r, source) for r, source in events.get(target.key, ()) if r != "pins"]
    claims: dict[str, tuple[Entry, str]] = {}
    successors = set()
    for relation, source in related:
        if _is_overruled_by_hand(target, source):
            continue
        if relation == "updates":
            status = (source.get("to") or source.get("status")).lower()
            if status and target.key in source.get_list(versions.AMENDS):
                successors.add(source.key)
        elif relation == "closes":
            status = kind_of(target.kind).closed_as
        elif superseding and _status(source, events, False)[0] not in _NOT_IN_FORCE:
            status = "superseded"
            successors.add(source.key)
        else:
            continue
        if status:
            claims[source.key] = (source, status)
    heads = record_order.latest([source for source, _ in claims.values()], [s for _, s in related])
    if not heads:
        return target.written_status, "", False
    status = claims[heads[0].key][1]
    replacements = record_order.latest(
        [claims[key][0] for key in successors], [s for _, s in related]
    )
    successor = replacements[0].key if replacements and status == "superseded" else ""
    return status, successor, any(claims[head.key][1] != status for head in heads)


def _is_overruled_by_hand(target: Entry, source: Entry) -> bool:
    """A page's own `status:` wins again once someone has changed it since the record."""
    names = (target.key, *target.get_list("moved_from")) if not target.is_record else ()
    for entry in source.get_list("was") if names else ():
        status, _, name = entry.partition(" | ")
        if name in names:
            return status != target.written_status
    return False


def _store_status(catalog: Catalog, n: int, status: str, successor: str, contested: bool) -> None:
    catalog.connection.execute(
        "UPDATE notes SET status = ?, live = ?, successor = ?, contested = ? WHERE n = ?",
        (status, is_live(status), successor, contested, n),
    )


def _store_pins(catalog: Catalog, target: Entry, offers: Offers) -> None:
    execute = catalog.connection.execute
    offered: dict[str, dict[Entry, str]] = {}
    for name in (target.key, *target.get_list("moved_from")):
        for record, pin in offers.get(name, ()):
            offered.setdefault(pin.origin, {})[record] = pin.stored
    for origin, by_record in offered.items():
        own = execute(
            "UPDATE cites SET replaced = 1 WHERE n = ? AND origin = ?", (target.n, origin)
        )
        # `import` gives citations to a page that it must not rewrite.
        is_cited = own.rowcount or any(record.get("adds_citations") for record in by_record)
        for record in record_order.latest(list(by_record)) if is_cited else ():
            citation = Citation.read(by_record[record])
            execute(
                "INSERT INTO cites (n, origin, stored, path, scope, pin) VALUES (?, ?, ?, ?, ?, ?)",
                (target.n, origin, by_record[record], citation.path, citation.is_scope, record.key),
            )
