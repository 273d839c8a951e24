"""Live decisions on one subject, whatever code they cite: for a writer, and across branches."""

from __future__ import annotations

from functools import lru_cache

from project_brain.base import deadline
from project_brain.base.text import digest_text
from project_brain.git import committed_files
from project_brain.index import cache, queries
from project_brain.index.condition import LIVE, of_kind
from project_brain.notes.kinds import DECISION_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.branches.subjects import Subjects
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

    class _Found(TypedDict):
        state: str
        is_exact: bool
        hashes: str
        pairs: list[list[str]]


_WORDS_NAMED = 4
_READ_AFRESH = 100  # Titles. So few cost less than writing the cache again.


def closest(
    catalog: Catalog, title: str, opening: str, without: set[str], is_enforced: bool
) -> list[Entry]:
    """The live decisions that a new one is most likely to repeat or contradict, closest first.

    One that `is_enforced` says just what it governs, so a word in common with a rule is not enough.
    """
    rows = [row for row in queries.decision_wordings(catalog) if row[0] not in without]
    said = _subjects(catalog, [*(row[1:] for row in rows), (title, opening)])
    return [
        entry
        for at in said.closest(len(rows))
        if (entry := catalog.by_key(rows[at][0]))
        if not (is_enforced and entry.is_rule) or said.is_one_subject(at, len(rows))
    ]


def _subjects(catalog: Catalog, decisions: list[tuple[str, str]]) -> Subjects:
    """Splitting and stemming a few thousand titles would be a third of an `add`."""
    from project_brain.branches.subjects import Subjects, title_terms

    known = cache.read(catalog.brain, "terms of titles") or {}
    if sum(title not in known for title, _ in decisions) > _READ_AFRESH:
        known = {title: known.get(title) or title_terms(title) for title, _ in decisions}
        cache.store(catalog.brain, "terms of titles", known)
    return Subjects(decisions, known)


def pairs(catalogs: list[Catalog], closed: set[str]) -> list[list[str]]:
    """Two keys and their shared words, for each such pair of which neither saw the other."""
    versions = [queries.decisions_version(catalog) for catalog in catalogs]
    if not any(versions):
        return []
    brain, name = catalogs[0].brain, f"rivals by subject among {len(catalogs)}"
    state = digest_text(repr((versions, sorted(closed))))
    before: _Found | None = cache.read(brain, name)
    # A hook compares only the new decisions. The others' rarer words may since have become common.
    if before and before["state"] == state and (before["is_exact"] or deadline.is_set()):
        return before["pairs"]
    before = before if deadline.is_set() else None
    hashes, found = _pairs(catalogs, closed, before)
    after: _Found = {"state": state, "is_exact": not before, "hashes": hashes, "pairs": found}
    cache.store(brain, name, after)
    return found


def _pairs(
    catalogs: list[Catalog], closed: set[str], before: _Found | None
) -> tuple[str, list[list[str]]]:
    """The hashes of the decisions that were compared, and the pairs among them."""
    live = {
        entry.key: entry
        for catalog in catalogs
        for entry in catalog.notes(of_kind(*DECISION_KINDS) & LIVE, "oldest")
        if entry.key not in closed
    }

    @lru_cache(None)
    def line_of(entry: Entry) -> tuple[str, ...]:
        """Only on demand: reading thousands of headers would be a tenth of the brief's time."""
        return _line_of_work(_first_version(catalogs, entry))

    # One typed by hand belongs to no branch.
    decisions = [entry for entry in live.values() if entry.branch or line_of(entry)]
    hashes = " ".join(entry.hash for entry in decisions)
    if not before and len(set(map(line_of, decisions))) < 2:
        return hashes, []
    compared = set(before["hashes"].split() if before else ())
    old = {entry.key for entry in decisions if entry.hash in compared}
    kept = [pair for pair in (before["pairs"] if before else ()) if old.issuperset(pair[:2])]
    new = {at for at, entry in enumerate(decisions) if entry.key not in old}
    said = _subjects(catalogs[0], [(entry.title, entry.summary) for entry in decisions])
    found = [
        (decisions[a], decisions[b], ", ".join(said.shared_words(a, b)[:_WORDS_NAMED]))
        for a, b in said.pairs(None if before else [*map(line_of, decisions)], new)
        if len({line_of(decisions[a]), line_of(decisions[b])} - {()}) == 2
        if not _names(decisions[a], decisions[b]) and not _names(decisions[b], decisions[a])
    ]
    views = [(_first_version(catalogs, a), _first_version(catalogs, b)) for a, b, _ in found]
    in_view = _were_in_view(catalogs[0], views)
    unseen = [[a.key, b.key, words] for (a, b, words), seen in zip(found, in_view) if not seen]
    return hashes, kept + unseen


def _first_version(catalogs: list[Catalog], entry: Entry) -> Entry:
    """An amended decision was made where and when it was first written."""
    earlier = [e for catalog in catalogs for e in catalog.having("key", entry.get_list("amends"))]
    return min([entry, *earlier], key=lambda version: len(version.get_list("amends")))


def _line_of_work(entry: Entry) -> tuple[str, ...]:
    """Decisions from one of these were made in sight of each other. Imports are one log."""
    if entry.get("imported_from"):
        return ("imported",)
    if entry.branch:
        return (entry.branch, entry.get("author"))
    return (entry.key,) if entry.get("commit") else ()  # Each detached worktree is on its own.


def _names(entry: Entry, other: Entry) -> bool:
    named = {*entry.get_list("after"), *entry.get_list("supersedes")}
    return not named.isdisjoint((other.key, *other.get_list("amends")))


def _were_in_view(catalog: Catalog, pairs: list[tuple[Entry, Entry]]) -> list[bool]:
    """Whether either was in the commit on which the other was written."""
    brain = catalog.brain
    if not pairs or brain.repo is None:
        return [False] * len(pairs)
    places = [
        (commit if commit.isalnum() else "0" * 12, brain.shown(other.path))
        for pair in pairs
        for writer, other in (pair, pair[::-1])
        for commit in [writer.get("commit")]
    ]
    held = committed_files.held(brain.repo, places)
    return [one or other for one, other in zip(held[::2], held[1::2])]
