"""Where code breaks a note's `--forbid` rule, and the words in which we report it."""

from __future__ import annotations

from project_brain.base.text import digest_text, one_line
from project_brain.index import queries
from project_brain.index.versions import AMENDS
from project_brain.notes.kinds import binds, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import TypedDict

    from project_brain.citations.forbidden_uses import Use
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.recall.freshness import Freshness
    from project_brain.recall.rule_reach import Reach

    class BreachReport(TypedDict):
        id: str
        title: str
        forbid: str
        path: str
        line: int


RULES_KEY = "forbid"
SPARED_KEY = "spared"
FORBIDDEN_CODE = "forbidden code"


class Breach:
    """One new use."""

    def __init__(self, entry: Entry, forbid: str, use: Use) -> None:
        self.entry = entry
        self.forbid = forbid
        self.use = use
        self.path = use.path
        self.line = use.line

    def report(self) -> BreachReport:
        return {
            "id": self.entry.key,
            "title": self.entry.title,
            "forbid": self.forbid,
            "path": self.path,
            "line": self.line,
        }


def subjects(breaches: Sequence[Breach]) -> list[str]:
    """A name for each, which lasts while its line and its declaration do."""
    counts: dict[str, int] = {}
    names = []
    for each in breaches:
        name = (
            f"{each.entry.key} {each.forbid} {each.path} {each.use.marks[0]} {each.use.marks[-1]}"
        )
        counts[name] = counts.get(name, 0) + 1
        names.append(digest_text(f"{name} {counts[name]}"))
    return names


def as_they_were(breaches: Sequence[Breach], path: str, text: str) -> list[Breach]:
    """The uses of the same rules in an earlier version of one file."""
    from project_brain.citations.forbidden_uses import uses_in
    from project_brain.citations.source_file import SourceFile

    rules = {(each.entry.key, each.forbid): each for each in breaches if each.path == path}
    old = SourceFile(path, text.encode("utf-8", "replace"))
    return [
        Breach(b.entry, b.forbid, use) for b in rules.values() for use in uses_in(old, b.forbid)
    ]


def in_force(entry: Entry) -> bool:
    return (
        bool(entry.get_list(RULES_KEY))
        and binds(entry.written_status, entry.status)
        and not kind_of(entry.kind).is_event
    )


def broken(
    checks: Freshness, paths: Collection[str] | None = None, among: Sequence[Entry] = ()
) -> list[Breach]:
    """The breaches in these files, or in all; of the rules of `among`, or of every note."""
    catalog = checks.catalog
    if catalog.brain.is_personal:
        return []
    entries = list(filter(in_force, among or queries.rules_in_force(catalog, RULES_KEY)))
    if not entries:
        return []
    from project_brain.git.repo import optional

    breaches: list[Breach] = []
    for entry in entries:
        with optional(catalog.brain.repo, FORBIDDEN_CODE):
            breaches += _breaches(checks, entry, paths)
    return breaches


def reach_of(checks: Freshness, entry: Entry, with_about: bool = False) -> Reach:
    """The code that a note's citations cover, as they were last pinned."""
    from project_brain.citations.citation import ABOUT_KEY, Citation
    from project_brain.recall.rule_reach import Reach

    brain = checks.catalog.brain
    rows, unwatched = queries.citations_of(checks.catalog, entry.n), entry.get_list(ABOUT_KEY)
    pins = (stored for origin, stored, _ in rows if with_about or origin not in unwatched)
    return Reach(checks.checker, [Citation.read(stored, brain.root) for stored in pins])


def _breaches(checks: Freshness, entry: Entry, paths: Collection[str] | None) -> list[Breach]:
    from project_brain.citations import forbidden_uses

    reach, breaches = reach_of(checks, entry), []
    drifts = open_drifts(checks.catalog, entry)
    for forbid in dict.fromkeys(entry.get_list(RULES_KEY)):
        entries = (text for note in (entry, *drifts) for text in note.get_list(SPARED_KEY))
        new = reach.new_uses(forbid, forbidden_uses.read(forbid, entries), paths)
        # A drift that was typed by hand, or came before its code, has recorded no use.
        for drift in (d for d in drifts if new and not d.get_list(SPARED_KEY)):
            for place in reach_of(checks, drift).each():
                excused = next(filter(place.holds, new), None)
                new = [use for use in new if use is not excused]
        by_line = {(use.path, use.line): use for use in new}
        breaches += [Breach(entry, forbid, by_line[place]) for place in sorted(by_line)]
    return breaches


def open_drifts(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The open drifts from this note, and from the versions of it that it amends."""
    keys = (entry.key, *entry.get_list(AMENDS))
    naming = (other for key in keys for other in catalog.naming(key, "violates"))
    return [other for other in naming if other.kind == "drift" and other.live]


def reason(brain: Brain, entry: Entry, length: int) -> str:
    """The note's title, and why."""
    from project_brain.recall import gist

    why = one_line(gist.of(brain, entry), length)
    status = ", rejected" if entry.status == "rejected" else ""
    label = f"{one_line(entry.title, 120)} ({entry.kind[:20]}{status}) [{entry.key[:150]}]"
    return f"{label}: {why}" if why and why != entry.title else label


def sentence(breach: Breach) -> str:
    return f"{one_line(breach.path, 150)}:{breach.line} uses `{one_line(breach.forbid, 80)}`"


def by_note(breaches: Sequence[Breach]) -> list[list[Breach]]:
    grouped: dict[str, list[Breach]] = {}
    for breach in breaches:
        grouped.setdefault(breach.entry.path, []).append(breach)
    return list(grouped.values())
