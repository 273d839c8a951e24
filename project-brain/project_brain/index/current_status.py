"""Compute each note's present status and pins from the later records that name it."""

from __future__ import annotations

from project_brain.citations.citation import Citation
from project_brain.index import amended_note, lookup, pins, record_order, versions
from project_brain.index.amended_note import AmendedNote
from project_brain.notes.kinds import is_live, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

    Reference = tuple[str, str, str, int]
    Event = tuple[str, Entry]  # A relation, and the record that names a note by it.
    Events = dict[str, list[Event]]
    Offers = dict[str, list[tuple[Entry, pins.Pin]]]

STATUS_RELATIONS = ("updates", "supersedes", "closes")
# A replacement that is only proposed, or was turned down, replaces nothing.
NOT_IN_FORCE = ("proposed", "rejected", "draft", "dropped")


def references(catalog: Catalog) -> set[Reference]:
    """Each reference that affects a status or a pin: its source, relation, target and row."""
    return set(
        catalog.connection.execute(
            "SELECT notes.key, relation, refs.key, n FROM refs JOIN notes USING (n) WHERE refs.key "
            "IS NOT NULL AND relation IN ('updates', 'supersedes', 'closes', 'pins')"
        )
    )


def settle(catalog: Catalog, touched: set[str], before: set[Reference]) -> None:
    """Update statuses and pins after the `touched` keys came or went, given the old references."""
    _resolve_references(catalog)
    now = references(catalog)
    affected = touched | {named for _, _, named, _ in before ^ now}
    affected |= {named for source, _, named, _ in now if source in touched}
    kin = _versions_by_key(catalog)

    def with_versions(keys: set[str]) -> set[str]:
        return keys.union(*(kin[key] for key in keys & kin.keys()))

    # What a note replaces depends on whether that note is itself in force.
    replacing = [(source, named) for source, how, named, _ in now if how == "supersedes"]
    affected = with_versions(affected)
    affected = with_versions(affected | {old for new, old in replacing if new in affected})
    needed = with_versions(affected | {new for new, old in replacing if old in affected})
    events, offers = _gather(catalog, sorted(row for row in now if row[2] in needed))
    statuses = _Statuses(catalog, events)
    for members in _families(catalog, {key: kin[key] for key in needed & kin.keys()}):
        amended_note.restore_authorship(catalog, members)
        statuses.add_versions(members)
    ever_named = {named for _, _, named, _ in before | now}
    targets = catalog.having("key", affected & (ever_named | kin.keys()))
    for target in targets:
        catalog.connection.execute("DELETE FROM cites WHERE n = ? AND pin != ''", (target.n,))
        catalog.connection.execute("UPDATE cites SET replaced = 0 WHERE n = ?", (target.n,))
        _store_status(catalog, target.n, *statuses.of(target))
        _store_pins(catalog, target, offers)
    for amendment in filter(versions.amended_keys, targets):
        # One that was just read, and is its note's only amendment, has the right tags already.
        if amendment.key not in touched or kin[amendment.key][2:]:
            amended_note.store_tags(catalog, amendment)


def is_in_force(catalog: Catalog, entry: Entry) -> bool:
    """Whether a note replaces those that it supersedes."""
    members = versions.all_of(catalog, entry)
    events = {
        each.key: [(how, s) for how in STATUS_RELATIONS for s in catalog.naming(each.key, how)]
        for each in members
    }
    statuses = _Statuses(catalog, events)
    statuses.add_versions(members)
    return statuses.is_in_force(entry)


def _versions_by_key(catalog: Catalog) -> dict[str, list[str]]:
    """For each version of an amended note, the keys of them all, the first version's first."""
    by_first: dict[str, list[str]] = {}
    firsts: dict[str, str] = {}
    for earlier, key in catalog.connection.execute(
        "SELECT value, key FROM labels JOIN notes USING (n) WHERE field = 'amends' "
        "ORDER BY labels.rowid"
    ):
        by_first.setdefault(firsts.setdefault(key, earlier), []).extend((earlier, key))
    return {key: keys for keys in by_first.values() for key in keys}


def _families(catalog: Catalog, kin: dict[str, list[str]]) -> list[list[Entry]]:
    by_first: dict[str, list[Entry]] = {}
    for entry in catalog.having("key", kin):
        by_first.setdefault(kin[entry.key][0], []).append(entry)
    return list(by_first.values())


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


class _Statuses:
    """Works out statuses from the records that name each note, or an earlier version of it."""

    def __init__(self, catalog: Catalog, events: Events) -> None:
        self._catalog = catalog
        self._events = events
        self._amended: dict[str, AmendedNote] = {}

    def add_versions(self, members: list[Entry]) -> None:
        withdrawn = {
            each.key
            for each in members
            for _, source in self._events.get(each.key, ())
            if _is_plain_update(source) and source.get("to") == "superseded"
        }
        note = AmendedNote(self._catalog, members, withdrawn)
        self._amended.update(dict.fromkeys(note.keys, note))

    def is_in_force(self, entry: Entry) -> bool:
        return self.of(entry, superseding=False)[0] not in NOT_IN_FORCE

    def of(self, target: Entry, superseding: bool = True) -> tuple[str, str, bool]:
        """The status, the successor's key, and whether concurrent records disagree."""
        related = [event for event in self._events.get(target.key, ()) if event[0] != "pins"]
        events, known, note = related, set(), self._amended.get(target.key)
        if note:
            if target.key in note.successors:
                # What it replaces has passed to its successor, which may be rejected later.
                status = "superseded" if superseding else "dropped"
                return status, note.successors[target.key], False
            events, related = self._across_versions(note, target, related)
            forgotten = note.forgotten.get(target.key) if superseding else None
            updates = (s for _, s in events if _is_plain_update(s))
            if forgotten and not any(forgotten in update.get_list("after") for update in updates):
                return "superseded", "", False
            known = record_order.seen_by([target], [source for _, source in related])
        sources = [source for _, source in related]
        claims, successors = self._claims(target, events, superseding)
        heads = record_order.latest(list(claims), sources)
        # An amendment's own status sums up the updates that it saw. A replacement is not summed
        # up, since it may have been accepted since.
        seen = [head for head in heads if head.key in known]
        if not (seen and seen[0] in successors):
            heads = [head for head in heads if head not in seen]
        if not heads:
            return target.written_status, "", bool(note and target.key in note.disputed)
        status = claims[heads[0]]
        present = [each for each in successors if not versions.is_stand_in(each)]
        latest = record_order.latest(present, sources) if status == "superseded" else []
        named = heads[0].get("successor") if _is_plain_update(heads[0]) else ""
        successor = latest[0].key if latest and not named else named
        return status, successor, any(claims[head] != status for head in heads)

    def _across_versions(
        self, note: AmendedNote, target: Entry, own: list[Event]
    ) -> tuple[list[Event], list[Event]]:
        """The events that count for one version, and all those that help to order them.

        What is said of a version without sight of its amendment is said of the amendment.
        """
        earlier = [
            (key, how, source)
            for key in sorted(note.earlier_keys(target))
            for how, source in self._events.get(key, ())
            if how != "pins"
        ]
        related = own + [(how, source) for _, how, source in earlier]
        sources = [source for _, source in related]

        def counts(key: str, how: str, source: Entry) -> bool:
            if source.key in note.keys or (versions.is_stand_in(source) and key in note.stand_ins):
                return False  # Another version, or what is left of one.
            if how != "updates":
                return True
            # 0.2.0 closed an old version with an update of this title.
            is_closing = source.title.startswith("Amended: ")
            return not is_closing and target.key not in record_order.seen_by([source], sources)

        return own + [(how, s) for key, how, s in earlier if counts(key, how, s)], related

    def _claims(
        self, target: Entry, events: list[Event], superseding: bool
    ) -> tuple[dict[Entry, str], list[Entry]]:
        """The status that each record gives the note, and the records that take its place."""
        claims: dict[Entry, str] = {}
        successors = []
        for relation, source in events:
            if _is_overruled_by_hand(target, source):
                continue
            if relation == "updates":
                status = (source.get("to") or source.get("status")).lower()
                replaces = versions.is_stand_in(source) and status == "superseded"
            elif relation == "closes":
                status, replaces = kind_of(target.kind).closed_as, False
            else:
                replaces = superseding and self.is_in_force(source)
                status = "superseded" if replaces else ""
            if status:
                claims[source] = status
                successors += [source] if replaces and source not in successors else []
        return claims, successors


def _is_plain_update(record: Entry) -> bool:
    return record.kind == "update" and not versions.is_stand_in(record)


def _is_overruled_by_hand(target: Entry, source: Entry) -> bool:
    """Whether a page's own `status:` has been edited since this record, and so wins again."""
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
