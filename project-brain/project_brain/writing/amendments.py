"""Correct a committed record by a successor that has all of it but the correction."""

from __future__ import annotations

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import one_line
from project_brain.citations.citation import Citation
from project_brain.index import lookup, record_order, versions
from project_brain.index.condition import named_by
from project_brain.index.current_status import is_in_force
from project_brain.markdown import frontmatter
from project_brain.markdown.fields import plain_key
from project_brain.markdown.splice import Draft
from project_brain.notes.header_keys import NOT_INHERITED, RULE_NAMES
from project_brain.notes.kinds import DECISION_KINDS, KINDS, kind_of
from project_brain.recall.freshness import Freshness
from project_brain.writing import citing, new_record
from project_brain.writing.new_record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.note import Note
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt


def check_amendable(catalog: Catalog, entry: Entry) -> None:
    later = [version.key for version in versions.later(catalog, entry)] or [entry.successor]
    if later[0]:
        raise Refused(
            "replaced", f"{entry.key} has been replaced by {later[0]}. Amend that one instead."
        )
    if entry.kind == "update":
        raise WrongCall(
            "wrong-kind",
            "An update cannot be amended. Run `update` or `confirm` again, or `forget` it.",
        )
    if entry.kind == "handoff":
        from project_brain.branches.handoff_owner import HandoffOwners

        if entry.key not in (own.key for own in HandoffOwners(catalog).own):
            raise Refused(
                "replaced",
                f"{entry.key} is not this branch's latest handoff, and a correction would take "
                "that one's place. Leave it, or `forget` it.",
            )


def as_first_cited(catalog: Catalog, entry: Entry, places: Sequence[str]) -> list[str]:
    """Places as the record's own file has them, where a pin has since followed the code."""
    first = {
        checked.citation.written: Citation.read(checked.origin, catalog.brain.root).written
        for checked in (Freshness(catalog).of(entry) if places else ())
    }
    return [first.get(place, place) for place in places]


def as_it_stands(catalog: Catalog, entry: Entry, data: bytes) -> bytes:
    """A record's file, with what it has from its other versions written in."""
    draft = Draft(data)
    for key, value in versions.inherited_fields(catalog, entry).items():
        frontmatter.set_field(draft, key, value)
    return draft.to_bytes()


def write(
    writer: Writer, entry: Entry, edited: Note, status: str | None, repinned: set[str]
) -> Receipt:
    """Write a record's next version. `edited` is its corrected file; --cite named `repinned`."""
    catalog, kind = writer.catalog, edited.kind
    if not (kind in KINDS and KINDS[kind].is_record):
        raise WrongCall(
            "wrong-kind", f"A {kind} is no kind of record. Add --set type=KIND, or use `add`."
        )
    origin = new_record.origin(writer)
    if kind_of(kind).is_event:  # It still tells of that branch at that commit.
        origin.update(branch=entry.branch, commit=entry.get("commit"))
    earlier = [*versions.earlier_keys(catalog, entry), entry.key]
    named = [e for e in _named_as_replaced(catalog, entry) if e.key not in earlier]
    replaced, claimed = _claims(catalog, entry, named)
    # After a cherry-pick, a note that it replaces may be yet to arrive.
    absent = [name for name in entry.get_list("supersedes") if not lookup.matches(catalog, name)]
    cites = _pins_in_force(catalog, entry, edited, repinned)
    is_default = entry.status == kind_of(entry.kind).statuses[0] and not entry.get("status")
    fields: dict[str, object] = {
        **origin,
        "created": edited.created or entry.created,
        "author": edited.get("author"),
        "agent": edited.get("agent"),
        "amended": origin["created"],
        "amended_by": origin["author"],
        "status": status or (None if is_default else entry.status),
        "cites": cites,
        versions.AMENDS: earlier,
        "supersedes": list(dict.fromkeys([*earlier, *claimed, *absent])),
        "was": new_record.page_statuses(replaced),
        "after": [*edited.get_list("after"), *earlier, *_seen(catalog, entry, replaced, cites)],
    }
    taken = {*NOT_INHERITED, *fields}
    fields.update(item for item in edited.fields.items() if plain_key(item[0]) not in taken)
    # A rule that is written as rejected binds, and one that an update rejected does not.
    has_rules = any(map(edited.get_list, RULE_NAMES))
    is_lifted = has_rules and fields["status"] == "rejected" != entry.written_status
    if is_lifted:
        fields["status"] = entry.written_status
    successor = Record(kind, edited.title_and_summary()[0], fields, edited.body)
    records = [successor]
    if is_lifted:
        lifting = {**origin, "updates": [successor.id], "to": "rejected"}
        records.append(Record("update", f"Rejected: {one_line(entry.title, 100)}", lifting))
    writer.create({record.path: record.data for record in records})
    written = catalog.by_path(successor.path)
    return writer.receipt(
        {"id": successor.id, "path": writer.brain.shown(successor.path)},
        {"hash": written.hash if written else "", "amends": entry.key},
    )


def _named_as_replaced(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The latest versions of the notes that it supersedes. Each has a status of its own."""
    own = versions.amended_keys(entry)
    named = catalog.notes(named_by(entry.n, "supersedes"), "oldest")
    others = (each for each in named if each.key not in own)
    return [last for each in others for last in versions.later(catalog, each) or [each]]


def _claims(catalog: Catalog, entry: Entry, named: list[Entry]) -> tuple[list[Entry], list[str]]:
    """Those that it still replaces, or will if accepted, and the keys that its successor claims."""
    replaced, claimed, in_force = [], [], is_in_force(catalog, entry)
    for other in named:
        records = new_record.status_records(catalog, other)
        updates = new_record.status_records(catalog, other, "updates", "closes")
        is_overruled = entry.key in record_order.seen_by(updates, records)
        if not is_overruled and (other.status == "superseded" or not in_force):
            replaced.append(other)
            claimed.append(other.key)
        elif other.is_record and entry.key not in record_order.seen_by([other, *records], records):
            # A claim that lost a tie is passed on as it was: it still outranks what it had seen.
            claimed.append(other.key)
    return replaced, claimed


def _pins_in_force(catalog: Catalog, entry: Entry, edited: Note, repinned: set[str]) -> list[str]:
    """The stamps as last confirmed, never the code's present ones: amending confirms nothing."""
    confirmed = {c.origin: c.citation for c in Freshness(catalog).of(entry) if c.pin}
    entries: dict[str, str] = {}
    for stored in edited.get_list("cites"):
        written = Citation.read(stored, catalog.brain.root).written
        if stored in confirmed and written not in repinned:
            entries.setdefault(confirmed[stored].written, confirmed[stored].stored)
        else:
            entries[written] = stored
    return list(entries.values())


def _seen(catalog: Catalog, entry: Entry, replaced: list[Entry], cites: list[str]) -> list[str]:
    """Keys for its `after`, chosen so that a correction neither settles nor renews a rivalry."""
    seen = new_record.latest_status_records(catalog, [entry, *replaced])
    if entry.kind not in DECISION_KINDS:
        return seen
    from project_brain.branches import rivals

    seen += citing.decisions_on(catalog, [Citation.read(stored) for stored in cites])
    for update in catalog.naming(entry.key, "updates"):
        seen += update.get_list("updates")
    pairs = [{rivalry.first.key, rivalry.second.key} for rivalry in rivals.find(catalog)]
    opposed = {key for pair in pairs if entry.key in pair for key in pair} - {entry.key}
    return [key for key in seen if key not in opposed]
