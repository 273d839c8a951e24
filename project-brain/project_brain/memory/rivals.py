"""Live decisions that were made without sight of each other, about the same thing."""

from __future__ import annotations

from project_brain.notes import memo
from project_brain.reference import Citation
from project_brain.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from project_brain.notes.catalog import Catalog
    from project_brain.notes.entry import Entry

    # A decision and what it cites in one file, or None where it supersedes a note.
    Claim = tuple[Entry, Citation | None]

MOST = 200


class Rivalry:
    """`subject` is the code that both cite or, with `supersedes`, the note that both replace."""

    def __init__(self, first: Entry, second: Entry, subject: str, supersedes: bool) -> None:
        self.first, self.second = sorted((first, second), key=lambda e: (e.created, e.key))
        self.subject = subject
        self.supersedes = supersedes

    @property
    def sentence(self) -> str:
        first, second = (
            f'"{one_line(e.title, 80)}" [{one_line(e.key, 80)}] ({one_line(e.branch, 60) or "no branch"})'
            for e in (self.first, self.second)
        )
        both = f"both {'supersede' if self.supersedes else 'cite'} {one_line(self.subject, 120)}"
        return f"Rival decisions: {first} and {second} {both}, and neither saw the other."

    @property
    def remedy(self) -> str:
        return (
            "Mark one superseded, or record that both stand: "
            f"`update {self.first.key} {self.second.key} --status accepted`."
        )

    def describe(self, prefix: str) -> dict[str, Any]:
        notes = [
            {"id": e.key, "path": prefix + e.path, "title": e.title, "branch": e.branch or None}
            for e in (self.first, self.second)
        ]
        return {"notes": notes, "subject": self.subject, "message": self.sentence}


def find(catalog: Catalog) -> list[Rivalry]:
    """The unsettled rivalries in this checkout, up to `MOST`."""

    def work_out() -> list[Any]:
        found = among([catalog])
        return [[r.first.path, r.second.path, r.subject, r.supersedes] for r in found]

    rows = memo.remembered(catalog.brain, "rivals", catalog.meta("generation"), work_out)
    entries = {e.path: e for e in catalog.having("path", (p for row in rows for p in row[:2]))}
    return [
        Rivalry(entries[first], entries[second], subject, supersedes)
        for first, second, subject, supersedes in rows
        if first in entries and second in entries
    ]


def after_merging(catalog: Catalog, base: str) -> list[Rivalry]:
    """Those here, and those that merging with the git ref `base` would bring about."""
    from project_brain.git import changes
    from project_brain.memory import elsewhere

    commit = changes.commit_id(catalog.brain.repo, base) if catalog.brain.repo else ""
    with elsewhere.on_commit(catalog, base, commit) as theirs:
        return among([catalog, theirs.catalog]) if theirs.holders else find(catalog)


def among(catalogs: Sequence[Catalog]) -> list[Rivalry]:
    """The rivalries that there would be if these catalogs' notes were in one brain."""
    decisions = {e.key: e for catalog in catalogs for e in catalog.select("kind = 'decision'")}
    # Only together do the catalogs show that one's record has closed the other's decision.
    closed = _closed_across(catalogs)
    live = {key: e for key, e in decisions.items() if e.live and key not in closed}
    standing = _standing_together(catalogs)
    found: dict[frozenset[str], Rivalry] = {}
    for subject, claims in _claims(catalogs, live).items():
        for (one, cited), (other, also_cited) in _unaware_pairs(claims, decisions):
            pair = frozenset((one.key, other.key))
            if pair in found or standing.get(one.key, set()) & standing.get(other.key, set()):
                continue
            if cited is None or also_cited is None:
                found[pair] = Rivalry(one, other, subject[1], supersedes=True)
            elif _apart(one, other) and _overlap(catalogs[0].brain.root, cited, also_cited):
                found[pair] = Rivalry(one, other, max(cited.written, also_cited.written), False)
            if len(found) == MOST:
                return list(found.values())
    return list(found.values())


def _claims(
    catalogs: Sequence[Catalog], live: dict[str, Entry]
) -> dict[tuple[str, str], list[Claim]]:
    """By subject. Citations are as first written, since `after` was worked out from those."""
    claims: dict[tuple[str, str], list[Claim]] = {}
    of_decisions = "JOIN notes USING (n) WHERE kind = 'decision' AND live"
    for catalog in catalogs:
        replaced = "SELECT notes.key, coalesce(refs.key, target) FROM refs"
        for key, target in catalog.rows(f"{replaced} {of_decisions} AND relation = 'supersedes'"):
            if key in live:
                claims.setdefault(("note", target), []).append((live[key], None))
        cited = f"SELECT key, origin FROM cites {of_decisions} AND NOT scope AND pin = ''"
        for key, origin in catalog.rows(cited):
            if key in live and live[key].get("commit") + live[key].branch:
                citation = Citation.read(origin, catalog.brain.root)
                claims.setdefault(("file", citation.path), []).append((live[key], citation))
    return {subject: claims[subject] for subject in sorted(claims, reverse=True)}


def _unaware_pairs(
    claims: list[Claim], decisions: dict[str, Entry]
) -> Iterator[tuple[Claim, Claim]]:
    keys = {entry.key for entry, _ in claims}
    if len(keys) < 2:
        return
    position = {key: 1 << at for at, key in enumerate(keys)}
    seen = _sight(position, decisions)
    by_bit: dict[int, list[Claim]] = {}
    for claim in claims:
        by_bit.setdefault(position[claim[0].key], []).append(claim)
    # Whoever has seen fewer cannot have seen one who has seen more, so one direction is enough.
    earlier = 0
    for key in sorted(keys, key=lambda key: (bin(seen[key]).count("1"), key)):
        unseen = earlier & ~seen[key]
        earlier |= position[key]
        while unseen:
            bit = unseen & -unseen
            unseen ^= bit
            yield from ((a, b) for a in by_bit[bit] for b in by_bit[position[key]])


def _sight(position: dict[str, int], decisions: dict[str, Entry]) -> dict[str, int]:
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
            named = decisions[key].get_list("after") + decisions[key].get_list("supersedes")
            before = [earlier for earlier in named if earlier in decisions]
            pending += [(key, before), *((earlier, None) for earlier in before)]
    return seen


def _apart(one: Entry, other: Entry) -> bool:
    """Notes typed by hand have no `after`, so one person's notes on one branch are never rivals."""
    return one.branch != other.branch or one.get("author") != other.get("author")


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
    from project_brain import files
    from project_brain.citations.outline import outline
    from project_brain.errors import Refused
    from project_brain.text import decode

    try:
        found = outline(citation.path, decode(files.read_bytes(files.confine(root, citation.path))))
    except (OSError, Refused):
        return []
    return [(d.first_line, d.last_line) for d in found.named(citation.symbol)] if found else []


def _standing_together(catalogs: Sequence[Catalog]) -> dict[str, set[str]]:
    """For each note, the updates that name it. One that names two live decisions settles them."""
    query = (
        "SELECT coalesce(refs.key, target), notes.key FROM refs JOIN notes USING (n) "
        "WHERE relation = 'updates'"
    )
    updates: dict[str, set[str]] = {}
    for target, update in (row for catalog in catalogs for row in catalog.rows(query)):
        updates.setdefault(target, set()).add(update)
    return updates


def _closed_across(catalogs: Sequence[Catalog]) -> set[str]:
    from project_brain.notes.kinds import is_live

    closed: set[str] = set()
    dangling = "n IN (SELECT n FROM refs WHERE key IS NULL) AND live AND status != 'proposed'"
    for record in (e for catalog in catalogs if catalogs[1:] for e in catalog.select(dangling)):
        closed.update(record.get_list("supersedes"), record.get_list("closes"))
        closed.update(record.get_list("updates") if not is_live(record.get("to")) else ())
    return closed
