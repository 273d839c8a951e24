"""Which handoffs, confirms and status updates no longer bear on any answer.

Records compete within a *contest*: a note's status, one citation's pin, or a branch's handoff.
The winners are those that no other came after. A loser can go if each record that stays is still
known to have come before a winner, and then no record from another branch can make it matter again.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator

from project_brain.index import pins, queries, record_order, versions
from project_brain.index.catalog import Catalog
from project_brain.index.condition import RECORDS
from project_brain.index.current_status import STATUS_RELATIONS
from project_brain.index.entry import Entry
from project_brain.notes.kinds import DECISION_KINDS

# They tell who a branch is, or are a pin's only claim to a note.
_LASTING_KEYS = ("earlier", "renamed_from", "adds_citations", "supersedes", "imported_from")


class _Contest:
    """`earlier` has, for each record, those that it came right after. They may be absent."""

    def __init__(
        self, records: list[Entry], winners: list[Entry], must_be_seen: Callable[[str], bool]
    ) -> None:
        self.earlier = {record.key: record.get_list("after") for record in records}
        self.winners = [winner.key for winner in winners]
        self.must_be_seen = must_be_seen

    def needed(self, going: set[str]) -> set[str]:
        """Those of `going` that win, or that show that a winner came after another record."""
        if going.isdisjoint(self.earlier):
            return set()
        witness = self._witnesses(going)
        needed = going & (self.earlier.keys() - witness.keys() | {*self.winners})
        for key, by in witness.items():
            if (key in self.earlier and key not in going) or self.must_be_seen(key):
                while by in going and by not in needed:
                    needed.add(by)
                    by = witness[by]
        return needed

    def _witnesses(self, going: set[str]) -> dict[str, str]:
        """For each key, a record that names it, on the way from a winner that spares most."""
        witness = dict.fromkeys(self.winners, "")
        queue = deque(self.winners)
        while queue:
            key = queue.popleft()
            for before in self.earlier.get(key, ()):
                if before not in witness:
                    witness[before] = key
                    (queue.append if before in going else queue.appendleft)(before)
        return witness


def among(
    catalog: Catalog, offered: set[str], settled: set[str], may_return: Callable[[str], bool]
) -> list[Entry]:
    """Those of the `offered` paths that can go. Only `settled` records count as replacing any.

    `may_return` tells whether a merge could bring a record of this key.
    """
    records = catalog.notes(RECORDS, "oldest")
    references = queries.references(catalog)
    firm = [record for record in records if record.path in settled]
    contests = [
        *_statuses(firm, references, may_return),
        *_pins(catalog, firm, may_return),
        *_handoffs(firm, may_return),
    ]
    going = {record.key for record in firm if record.path in offered and _is_bookkeeping(record)}
    going &= {key for contest in contests for key in contest.earlier}
    going -= {key for _, _, key in references} | _otherwise_needed(records, references)
    while needed := {key for contest in contests for key in contest.needed(going)}:
        going -= needed
    return [record for record in firm if record.key in going and record.path in offered]


def _is_bookkeeping(record: Entry) -> bool:
    """Whether it is our own handoff or bare update. One that gives a reason is worth reading."""
    is_plain = record.kind == "handoff" or (record.kind == "update" and not record.summary)
    is_ours = bool(record.get("agent")) and not versions.is_stand_in(record)
    return is_plain and is_ours and not any(map(record.get, (*_LASTING_KEYS, "cites")))


def _statuses(
    records: list[Entry],
    references: list[tuple[int, str, str | None]],
    may_return: Callable[[str], bool],
) -> Iterator[_Contest]:
    by_number = {record.n: record for record in records}
    named: dict[str | None, dict[Entry, str]] = {}
    for n, relation, key in references:
        if relation in STATUS_RELATIONS and n in by_number:
            named.setdefault(key, {})[by_number[n]] = relation
    for key, relations in named.items():
        related = list(relations)
        # A replacement may yet be rejected, so it never makes an update needless.
        claims = [
            record
            for record, relation in relations.items()
            if relation == "closes" or (relation == "updates" and record.get("to"))
        ]
        # Then all stay: the note is absent, the order of its successors counts, another branch's
        # amendment may need them, or a page's own status decides which of the records apply.
        is_delicate = (
            key is None
            or list(relations.values()).count("supersedes") > 1
            or any(map(versions.amended_keys, related))
            or len({tuple(record.get_list("was")) for record in claims}) > 1
        )
        winners = related if is_delicate else record_order.latest(claims, related)
        yield _Contest(related, winners, may_return)


def _pins(
    catalog: Catalog, records: list[Entry], may_return: Callable[[str], bool]
) -> Iterator[_Contest]:
    moved = catalog.former_paths()
    pinning: dict[tuple[str, str], dict[str, Entry]] = {}
    for record in records:
        for pin in pins.read(record.get_list("pins")):
            pinning.setdefault((moved.get(pin.note, pin.note), pin.origin), {})[record.key] = record
    for by_key in pinning.values():
        related = list(by_key.values())
        yield _Contest(related, record_order.latest(related), may_return)


def _handoffs_by_branch(records: list[Entry]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for record in records:
        if record.kind == "handoff":
            found.setdefault(record.branch, []).append(record)
    return found


def _handoffs(records: list[Entry], may_return: Callable[[str], bool]) -> Iterator[_Contest]:
    labels = {record.key: record.branch for record in records if record.kind == "handoff"}
    for branch, related in _handoffs_by_branch(records).items():

        def must_be_seen(key: str, branch: str = branch) -> bool:
            # One from a detached HEAD has no label, and is replaced by any branch's that names it.
            return may_return(key) or (bool(branch) and labels.get(key) == "")

        yield _Contest(related, record_order.latest(related), must_be_seen)


def _otherwise_needed(
    records: list[Entry], references: list[tuple[int, str, str | None]]
) -> set[str | None]:
    """What the brief, the branch notes and the search for rivals read in replaced records."""
    # Two files may have one id, which lint reports.
    files_by_key = Counter(record.key for record in records)
    needed: set[str | None] = {key for key, count in files_by_key.items() if count > 1}
    for handoffs in _handoffs_by_branch(records).values():
        needed.update(key for handoff in handoffs for key in handoff.get_list("earlier"))
        needed.update(handoff.key for handoff in handoffs if handoff.get("landed"))
        stated = [handoff for handoff in handoffs if handoff.get("purpose")]
        needed.update(handoff.key for handoff in record_order.latest(stated, handoffs))
    # An amendment of a forgotten note is open only while an update shows that its writer knew.
    written = {record.key for record in records if not versions.is_stand_in(record)}
    forgotten = {key for record in records for key in versions.amended_keys(record)} - written
    updates = (record for record in records if record.kind == "update")
    needed.update(update.key for update in updates if forgotten & {*update.get_list("after")})
    # An update that names two decisions says that they are no rivals.
    decisions = {record.key for record in records if record.kind in DECISION_KINDS}
    named = Counter(n for n, how, key in references if how == "updates" and key in decisions)
    return needed | {record.key for record in records if named[record.n] > 1}
