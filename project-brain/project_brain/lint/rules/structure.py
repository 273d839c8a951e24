"""How the wiki hangs together: pages that nothing leads to, and the state of its hubs."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from project_brain.base import clock
from project_brain.git import changes, history, refs
from project_brain.index import versions
from project_brain.index.condition import LIVE, of_kind
from project_brain.index.entry import Entry
from project_brain.lint.inspection import Inspection
from project_brain.lint.issue import INFO, WARNING, Issue
from project_brain.notes.kinds import DECISION_KINDS, HUB_LIMIT, kind_of

_ENTRY_PAGES = ("index.md", "readme.md")
# The brief and the generated views lead to these.
_LISTED_KINDS = ("hub", "config")
DECISIONS_BEFORE_STALE = 5
DAYS_BEFORE_STALE = 30


def check(inspection: Inspection) -> Iterator[Issue]:
    for entry in inspection.current.values():
        if entry.kind == "hub":
            yield from _size(inspection, entry)
            yield from _age(inspection, entry)
        elif _needs_links(entry) and entry.path not in inspection.linked_from:
            remedy = "Link it from the index, the hub or a related page."
            yield Issue(WARNING, "orphan", entry.path, 1, "No note links to this page.", remedy)
    for hub in inspection.catalog.notes(of_kind("hub") & LIVE, order="path"):
        yield from _hub_links(inspection, hub)


def _needs_links(entry: Entry) -> bool:
    return (
        entry.path.startswith("wiki/")
        and entry.kind not in _LISTED_KINDS
        and not kind_of(entry.kind).is_record
        and posixpath.basename(entry.path).lower() not in _ENTRY_PAGES
    )


def _size(inspection: Inspection, hub: Entry) -> Iterator[Issue]:
    length = inspection.facts.body_length(hub.path)
    if length > HUB_LIMIT:
        problem = f"The hub has {length:,} characters, and holds up to {HUB_LIMIT:,}."
        remedy = "Move detail to pages and link to them."
        yield Issue(WARNING, "oversized-hub", hub.path, 1, problem, remedy)


def _age(inspection: Inspection, hub: Entry) -> Iterator[Issue]:
    written, newer = _since_written(inspection, hub)
    if since := _passed_by(written, newer):
        is_due = _passed_by(written, _on_a_trunk(inspection, newer))
        problem = f"The hub was last written on {clock.day(written)}, and {since} since."
        remedy = "Rewrite it, on the default branch or in a pull request of its own."
        yield Issue(WARNING if is_due else INFO, "stale-hub", hub.path, 1, problem, remedy)


def _on_a_trunk(inspection: Inspection, entries: list[Entry]) -> list[Entry]:
    """Only their writers could have kept the hub up: branches that each edit it would conflict."""
    repo = inspection.brain.repo
    trunks = {"", *refs.trunks(repo)} if repo else {""}
    return [entry for entry in entries if entry.branch in trunks]


def _passed_by(written: str, newer: list[Entry]) -> str:
    decisions = sum(entry.kind in DECISION_KINDS and entry.live for entry in newer)
    long_after = clock.from_seconds(clock.to_seconds(written) + DAYS_BEFORE_STALE * 86400)
    if decisions >= DECISIONS_BEFORE_STALE:
        return f"{decisions:,} decisions have been made"
    if any(e.kind in ("handoff", *DECISION_KINDS) and e.created > long_after for e in newer):
        return f"work has gone on for over {DAYS_BEFORE_STALE} days"
    return ""


def _since_written(inspection: Inspection, hub: Entry) -> tuple[str, list[Entry]]:
    """When, and the notes that came later. By git where it knows: a checkout resets file times."""
    brain, repo, entries = inspection.brain, inspection.brain.repo, inspection.entries
    if repo and hub.path not in inspection.uncommitted:
        for commit in history.commits(repo, "-1", "--", history.literal(brain.shown(hub.path))):
            later = changes.between(repo, commit["commit"], pathspec=("--", brain.shown("records")))
            paths = {path.removeprefix(brain.prefix) for path in later or ()}
            return commit["date"], [
                entries[p] for p in paths | inspection.uncommitted if p in entries
            ]
    written = clock.from_seconds(max(hub.modified, 0))
    return written, [
        e for e in entries.values() if e.modified > hub.modified and e.created >= written
    ]


def _hub_links(inspection: Inspection, hub: Entry) -> Iterator[Issue]:
    backlinks = inspection.linked_from.get(hub.path, {})
    lines = {
        inspection.entries[path]: sources[hub.path]
        for path, sources in inspection.linked_from.items()
        if hub.path in sources and path in inspection.entries
    }
    linked = {entry.key for entry in lines}
    for entry, line in lines.items():
        is_replaced = entry.status == "superseded" and entry.successor not in linked
        # A link to an amended record is still a link to that note.
        if is_replaced and not versions.current(inspection.catalog, entry).live:
            problem = f"The hub links to {entry.path}, which is superseded."
            is_due = _on_a_trunk(inspection, inspection.catalog.having("key", [entry.successor]))
            severity = WARNING if is_due or not entry.successor else INFO
            yield Issue(severity, "stale-hub", hub.path, line, problem, "Link to what replaced it.")
        elif entry.live and not entry.is_record and entry.path not in backlinks:
            problem = f"The hub links to {entry.path}, which does not link back."
            remedy = "Add a link to the hub there."
            repair = ("link-back", entry.path)
            yield Issue(WARNING, "one-way-link", hub.path, line, problem, remedy, repair)
