"""Live decisions on one subject, whatever code they cite: for a writer, and across branches."""

from __future__ import annotations

from functools import lru_cache

from project_brain.base import deadline
from project_brain.base.text import digest_text
from project_brain.git import history
from project_brain.index import cache, queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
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


class _Decisions:
    """The live decisions of some catalogs by position, oldest first. Most are never read."""

    def __init__(self, catalogs: list[Catalog], without: set[str]) -> None:
        self._catalogs = catalogs
        self._entries: dict[str, Entry] = {}
        rows = (row for catalog in catalogs for row in queries.live_decisions(catalog))
        self.rows = list({row[0]: row for row in rows if row[0] not in without}.values())

    def read(self, keys: Iterable[str]) -> None:
        """Fetch many at once, which is quicker than as each is needed."""
        wanted = [key for key in keys if key not in self._entries]
        for catalog in self._catalogs:
            self._entries.update((entry.key, entry) for entry in catalog.having("key", wanted))

    def entry(self, key: str) -> Entry:
        self.read([key])
        return self._entries[key]

    def at(self, position: int) -> Entry:
        return self.entry(self.rows[position][0])

    def subjects(self, *new: tuple[str, str]) -> Subjects:
        """Of these, and then of any `new` ones, each given as its title and opening."""
        from project_brain.branches.subjects import Subjects, title_terms

        # Splitting and stemming a few thousand titles would be a third of an `add`.
        brain, name = self._catalogs[0].brain, "terms of titles"
        known = cache.read(brain, name) or {}
        versions = {key: f"{key} {hashed}" for key, hashed, _ in self.rows}
        unknown = [key for key, version in versions.items() if version not in known]
        self.read(unknown)
        known.update((versions[key], title_terms(self.entry(key).title)) for key in unknown)
        titles = [known[version] for version in versions.values()]
        if len(unknown) > _READ_AFRESH:
            cache.store(brain, name, dict(zip(versions.values(), titles)))

        def wording(at: int) -> tuple[str, str]:
            is_new = at >= len(self.rows)
            return new[at - len(self.rows)] if is_new else (self.at(at).title, self.at(at).summary)

        return Subjects(titles + [title_terms(title) for title, _ in new], wording)


def closest(
    catalog: Catalog, title: str, opening: str, without: set[str], is_enforced: bool
) -> list[Entry]:
    """The live decisions that a new one is most likely to repeat or contradict, closest first.

    One that `is_enforced` says just what it governs, so a word in common with a rule is not enough.
    """

    def work() -> list[Entry]:
        decisions = _Decisions([catalog], without)
        said, new = decisions.subjects((title, opening)), len(decisions.rows)
        return [
            decisions.at(at)
            for at in said.closest(new)
            if not (is_enforced and decisions.at(at).is_rule) or said.is_one_subject(at, new)
        ]

    return catalog.read(work)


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
    decisions = _Decisions(catalogs, closed)

    @lru_cache(None)
    def line_of(key: str) -> tuple[str, ...]:
        """Only on demand: reading thousands of headers would be a tenth of the brief's time."""
        return _line_of_work(_first_version(catalogs, decisions.entry(key)))

    decisions.read(key for key, _, branch in decisions.rows if not (before and branch))
    # One typed by hand belongs to no branch.
    decisions.rows = [row for row in decisions.rows if row[2] or line_of(row[0])]
    keys = [key for key, _, _ in decisions.rows]
    hashes = " ".join(version for _, version, _ in decisions.rows)
    if not before and len(set(map(line_of, keys))) < 2:
        return hashes, []
    compared = set(before["hashes"].split() if before else ())
    old = {key for key, version, _ in decisions.rows if version in compared}
    kept = [pair for pair in (before["pairs"] if before else ()) if old.issuperset(pair[:2])]
    new = {at for at, key in enumerate(keys) if key not in old}
    said = decisions.subjects()
    found = [
        (decisions.at(a), decisions.at(b), ", ".join(said.shared_words(a, b)[:_WORDS_NAMED]))
        for a, b in said.pairs(None if before else [*map(line_of, keys)], new)
        if len({line_of(keys[a]), line_of(keys[b])} - {()}) == 2
        if not _are_linked(decisions.at(a), decisions.at(b))
    ]
    views = [(_first_version(catalogs, a), _first_version(catalogs, b)) for a, b, _ in found]
    in_view = _were_in_view(catalogs[0], views)
    unseen = [[a.key, b.key, words] for (a, b, words), seen in zip(found, in_view) if not seen]
    return hashes, kept + unseen


def _first_version(catalogs: list[Catalog], entry: Entry) -> Entry:
    """An amended decision was made where and when it was first written."""
    if not (amended := entry.get_list("amends")):
        return entry
    earlier = [e for catalog in catalogs for e in catalog.having("key", amended)]
    return min([entry, *earlier], key=lambda version: len(version.get_list("amends")))


def _line_of_work(entry: Entry) -> tuple[str, ...]:
    """Decisions from one of these were made in sight of each other. Imports are one log."""
    if entry.get("imported_from"):
        return ("imported",)
    if entry.branch:
        return (entry.branch, entry.get("author"))
    return (entry.key,) if entry.get("commit") else ()  # Each detached worktree is on its own.


def _are_linked(one: Entry, other: Entry) -> bool:
    """Whether either names a version of the other as coming before it."""
    return any(
        {*later.get_list("after"), *later.get_list("supersedes")}
        & {earlier.key, *earlier.get_list("amends")}
        for later, earlier in ((one, other), (other, one))
    )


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
    held = history.have_files(brain.repo, places)
    return [one or other for one, other in zip(held[::2], held[1::2])]
