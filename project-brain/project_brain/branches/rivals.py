"""Live decisions that were made without sight of each other, about the same thing."""

from __future__ import annotations

from itertools import islice, product

from project_brain.base import deadline
from project_brain.base.text import digest_text, one_line
from project_brain.branches import rivals_by_subject
from project_brain.citations.citation import Citation
from project_brain.git.repo import optional
from project_brain.index import cache, queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Optional, TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

    # Whether it is a superseded note, and that note's key or else a file's path.
    Subject = tuple[bool, str]
    # A record's key and hash, and its claim if it is a live decision. Others only carry `after`.
    Party = tuple[str, str, Optional[str]]

    class Rival(TypedDict):
        id: str
        path: str
        title: str
        branch: str | None

    class RivalryReport(TypedDict):
        notes: list[Rival]
        subject: str
        basis: str
        message: str


# For each decision on one file, so that no finding is ever pushed out by those of other decisions.
_MOST_EACH = 10
CITE, SUPERSEDE, SUBJECT = "cite", "supersede", "subject"


class Rivalry:
    """`subject` is the code that both cite, the note that both replace, or the words they share."""

    def __init__(self, first: Entry, second: Entry, subject: str, basis: str) -> None:
        self.first, self.second = sorted((first, second), key=lambda e: (e.created, e.key))
        self.subject = subject
        self.basis = basis

    @property
    def sentence(self) -> str:
        first, second = (
            f'"{one_line(e.title, 80)}" [{one_line(e.key, 80)}] ({one_line(e.branch, 60) or "no branch"})'
            for e in (self.first, self.second)
        )
        subject = one_line(self.subject, 120)
        if self.basis == SUBJECT:
            return f"Possible rival decisions: {first} and {second} are both about {subject}."
        both = f"both {self.basis} {subject}"
        return f"Rival decisions: {first} and {second} {both}, and neither saw the other."

    @property
    def remedy(self) -> str:
        return (
            "Run `update LOSER --status superseded --by WINNER`, or record that both stand: "
            f"`update {self.first.key} {self.second.key} --status accepted`."
        )

    def describe(self, prefix: str) -> RivalryReport:
        notes: list[Rival] = [
            {"id": e.key, "path": prefix + e.path, "title": e.title, "branch": e.branch or None}
            for e in (self.first, self.second)
        ]
        return {
            "notes": notes,
            "subject": self.subject,
            "basis": self.basis,
            "message": self.sentence,
        }


def find(catalog: Catalog) -> list[Rivalry]:
    """The unsettled rivalries in this checkout, newest first."""

    def work_out() -> list[list[str]]:
        return [[r.first.key, r.second.key, r.subject, r.basis] for r in _among([catalog])]

    # A hook's answer is kept apart, since it takes a short cut with subjects.
    name = "rivals for a hook" if deadline.is_set() else "rivals"
    found = cache.remembered(catalog.brain, name, catalog.meta("generation"), work_out)
    entries = _entries([catalog], [key for row in found for key in row[:2]])
    return [Rivalry(entries[one], entries[other], *about) for one, other, *about in found]


def after_merging(catalog: Catalog, base: str) -> list[Rivalry]:
    """Those here, and those that merging with the git ref `base` would bring about."""
    from project_brain.recall import unmerged_notes

    commit = catalog.brain.repo.commit_id(base) if catalog.brain.repo else ""
    with unmerged_notes.on_commit(catalog, base, commit) as theirs:
        return _among([catalog, theirs.catalog] if theirs.holders else [catalog])


def _among(catalogs: list[Catalog]) -> list[Rivalry]:
    """As if these catalogs' notes were in one brain. Only subjects with news are looked at again."""
    brain, name = catalogs[0].brain, f"unsettled rivals among {len(catalogs)}"
    # Only together do two catalogs show that one's record has closed the other's decision.
    closed = _closed_across(catalogs) if catalogs[1:] else set()
    subjects, alike = _subjects(catalogs, closed), []
    with optional(brain.repo, "rival decisions by subject"):
        alike = rivals_by_subject.pairs(catalogs, closed)
    updates = _settling_updates(catalogs) if subjects or alike else {}
    before, pairs = cache.read(brain, name) or {}, {}
    for subject, parties in subjects.items():
        settling = [sorted(updates[key]) for key, _, _ in parties if key in updates]
        state = digest_text(repr((subject, parties, settling)))
        known = before.get(state)
        pairs[state] = _pairs(catalogs, subject, parties, updates) if known is None else known
    if pairs != before:
        cache.store(brain, name, pairs)
    # The last to name a pair wins, and shared code is better evidence than shared words.
    listed = [[*pair, SUBJECT] for pair in alike] + [p for each in pairs.values() for p in each]
    found = {frozenset(pair[:2]): pair for pair in listed}
    entries = _entries(catalogs, [key for pair in found for key in pair])
    rivalries = [
        Rivalry(entries[one], entries[other], *about)
        for one, other, *about in found.values()
        if not _updates_of(entries[one], updates) & _updates_of(entries[other], updates)
    ]
    return sorted(
        rivalries,
        key=lambda r: (r.second.created, r.first.created, r.second.key, r.first.key),
        reverse=True,
    )


def _updates_of(entry: Entry, updates: dict[str, set[str]]) -> set[str]:
    """Correcting a decision's wording does not unsettle it."""
    versions = (entry.key, *entry.get_list("amends"))
    return {update for key in versions for update in updates.get(key, ())}


def _entries(catalogs: list[Catalog], keys: list[str]) -> dict[str, Entry]:
    return {entry.key: entry for catalog in catalogs for entry in catalog.having("key", keys)}


def _subjects(catalogs: list[Catalog], closed: set[str]) -> dict[Subject, list[Party]]:
    """The cited files and superseded notes on which two or more live decisions have a claim."""
    subjects: dict[Subject, list[Party]] = {}
    for catalog in catalogs:
        for supersedes, subject, key, version, claim in queries.rival_parties(catalog):
            party = (key, version, None if key in closed else claim)
            subjects.setdefault((bool(supersedes), subject), []).append(party)
    return {
        subject: parties
        for subject, parties in sorted(subjects.items())
        if parties[1:] and len({key for key, _, claim in parties if claim is not None}) > 1
    }


def _pairs(
    catalogs: list[Catalog], subject: Subject, parties: list[Party], updates: dict[str, set[str]]
) -> list[list[str]]:
    root, (supersedes, name) = catalogs[0].brain.root, subject
    entries = _entries(catalogs, [key for key, _, _ in parties])
    claims: dict[str, list[Citation]] = {}
    for key, _, claim in parties:
        if claim is not None:
            claims.setdefault(key, []).extend([] if supersedes else [Citation.read(claim, root)])

    def in_common(one: str, other: str) -> str:
        if supersedes:
            return name
        pairs = product(claims[one], claims[other]) if _apart(entries[one], entries[other]) else ()
        return next((max(a.written, b.written) for a, b in pairs if _overlap(root, a, b)), "")

    found = []
    for one, others in _unaware(list(claims), entries, updates):
        shared = ((other, in_common(one, other)) for other in others)
        for other, what in islice((pair for pair in shared if pair[1]), _MOST_EACH):
            found.append([one, other, what, SUPERSEDE if supersedes else CITE])
    return found


def _unaware(
    keys: list[str], related: dict[str, Entry], updates: dict[str, set[str]]
) -> Iterator[tuple[str, Iterator[str]]]:
    """Each decision, with those that it neither came after nor was settled with, newest first.

    Sets of them are bits, to stay linear.
    """
    keys = sorted(keys, key=lambda key: (related[key].created, key))
    position = {key: 1 << at for at, key in enumerate(keys)}
    seen = _sight(position, related)
    settled: dict[str, int] = {}
    for key in keys:
        for update in updates.get(key, ()):
            settled[update] = settled.get(update, 0) | position[key]

    def members(bits: int) -> Iterator[str]:
        while bits:
            at = bits.bit_length() - 1
            bits ^= 1 << at
            yield keys[at]

    # Whoever has seen fewer cannot have seen one who has seen more, so one direction is enough.
    earlier = 0
    for key in sorted(keys, key=lambda key: bin(seen[key]).count("1")):
        unseen = earlier & ~seen[key]
        for update in updates.get(key, ()):
            unseen &= ~settled[update]
        earlier |= position[key]
        yield key, members(unseen)


def _sight(position: dict[str, int], related: dict[str, Entry]) -> dict[str, int]:
    """For each decision, the bits of those that it came after, however indirectly."""
    seen: dict[str, int] = {}
    pending: list[tuple[str, list[str] | None]] = [(key, None) for key in position]
    while pending:
        key, before = pending.pop()
        if before is not None:
            for earlier in before:
                seen[key] |= seen[earlier] | position.get(earlier, 0)
        elif key not in seen:
            seen[key] = 0
            named = related[key].get_list("after") + related[key].get_list("supersedes")
            before = [earlier for earlier in named if earlier in related]
            pending += [(key, before), *((earlier, None) for earlier in before)]
    return seen


def _apart(one: Entry, other: Entry) -> bool:
    """Notes typed by hand have no `after`, so one person's notes on one branch are never rivals."""
    if all(_was_written_detached(entry) for entry in (one, other)):
        return True  # Each detached worktree is a line of its own, with no name to show it.
    has_origin = all(e.branch or e.get("commit") or e.get("imported_from") for e in (one, other))
    return has_origin and (one.branch, one.get("author")) != (other.branch, other.get("author"))


def _was_written_detached(entry: Entry) -> bool:
    return bool(entry.get("commit")) and not (entry.branch or entry.get("imported_from"))


def _overlap(root: str, one: Citation, other: Citation) -> bool:
    if not (one.symbol or one.lines) or not (other.symbol or other.lines):
        return True
    if one.symbol and other.symbol:
        shorter, longer = sorted((one.symbol + ".", other.symbol + "."), key=len)
        return longer.startswith(shorter) or longer.endswith("." + shorter)
    if one.stamps.get("text", one) == other.stamps.get("text", other):
        return True
    return any(
        first <= other_last and other_first <= last
        for first, last in _lines(root, one)
        for other_first, other_last in _lines(root, other)
    )


def _lines(root: str, citation: Citation) -> list[tuple[int, int]]:
    if citation.lines:
        return [citation.lines]
    from project_brain.base import files
    from project_brain.base.errors import Refused
    from project_brain.citations.source_file import SourceFile

    try:
        source = SourceFile(citation.path, files.read_bytes(files.confine(root, citation.path)))
    except (OSError, Refused):
        return []
    found = source.outline_for(citation.stamps, citation.symbol)
    return [(d.first_line, d.last_line) for d in found.named(citation.symbol)] if found else []


def _settling_updates(catalogs: list[Catalog]) -> dict[str, set[str]]:
    """For each note, the updates that name it. One that names two live decisions settles them."""
    updates: dict[str, set[str]] = {}
    for target, update in (
        row for catalog in catalogs for row in queries.updates_by_target(catalog)
    ):
        updates.setdefault(target, set()).add(update)
    return updates


def _closed_across(catalogs: list[Catalog]) -> set[str]:
    from project_brain.notes.kinds import is_live

    closed: set[str] = set()
    for record in (e for catalog in catalogs for e in queries.naming_absent_notes(catalog)):
        closed.update(record.get_list("supersedes"), record.get_list("closes"))
        closed.update(record.get_list("updates") if not is_live(record.get("to")) else ())
    return closed
