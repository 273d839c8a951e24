"""Remove old bookkeeping that git has, and that no other branch could miss or conflict over."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import closing

from project_brain.base import clock, files
from project_brain.base.errors import WrongCall
from project_brain.git import changes, removals
from project_brain.index import filters
from project_brain.index.catalog import Catalog
from project_brain.index.condition import of_kind
from project_brain.index.entry import Entry
from project_brain.index.link_graph import LinkGraph
from project_brain.notes import names
from project_brain.upkeep import outdated
from project_brain.writing.note_writer import Writer

_AGE = re.compile(r"(\d{1,4}) ?(d|days?|w|weeks?|m|months?|y|years?|)")
_DAYS = {"": 1, "d": 1, "w": 7, "m": 30, "y": 365}


def cutoff(age: str) -> str:
    """The moment that an age such as `90d`, or a date, stands for."""
    span = _AGE.fullmatch(age.strip().lower())
    if span:
        return filters.moment(f"{min(int(span[1]) * _DAYS[span[2][:1]], 9999)}d")
    if clock.parse(age) is None:
        raise WrongCall("bad-date", f"{age!r} is not an age. Write 90d, 12w, 6m, 1y or 2026-12-25.")
    return filters.start_of(age)


def sort_of(record: Entry) -> str:
    if record.kind == "handoff":
        return "replaced handoff"
    return "outdated confirm" if record.get("pins") else "overridden status update"


class Tidying:
    """`removable` can go. `left_to` counts, by branch, the old records that it removes too."""

    def __init__(self, catalog: Catalog, before: str) -> None:
        brain, repo, folder = catalog.brain, catalog.brain.repo, catalog.brain.shown("records/")
        settled = set(catalog.paths())
        if repo:
            settled = {p.removeprefix(brain.prefix) for p in changes.recoverable(repo, folder)}
        bookkeeping = catalog.notes(of_kind("handoff", "update"))
        old = [e for e in bookkeeping if e.created <= before and e.path in settled]
        self.removable: list[Entry] = []
        self.left_to: Counter[str] = Counter()
        if not old:
            return
        elsewhere = removals.OtherBranches(repo, folder) if repo else None
        # Git pairs a deleted file with a like one that is new, so a second deletion can conflict.
        deleted = elsewhere.removed() if elsewhere else {}
        removed = {path.removeprefix(brain.prefix): name for path, name in deleted.items()}
        self.left_to.update(removed[e.path] for e in old if e.path in removed)
        with closing(LinkGraph(catalog)) as graph:
            offered = {e.path for e in old if e.path not in removed and not graph.backlinks(e)}
        present = {entry.key for entry in catalog.notes()}
        held = set(map(names.id_in, elsewhere.added() if elsewhere else ()))
        gone = set(map(names.id_in, removals.on_this_branch(repo, folder)))

        def may_return(key: str) -> bool:
            return key in held or (bool(repo) and key not in present and key not in gone)

        self.removable = outdated.among(catalog, offered, settled, may_return)

    def carry_out(self, writer: Writer) -> None:
        """Oldest first, so that a run that is cut short has broken no chain in the middle."""
        brain = writer.brain
        paths = [record.path for record in _in_order(self.removable)]
        with brain.lock():
            for path in paths:
                files.remove_if_present(brain.file(path))
        writer.finish(paths)


def _in_order(records: list[Entry]) -> list[Entry]:
    """Each after those that it came after. `graphlib` would refuse a circle typed by hand."""
    waiting = {record.key: record for record in reversed(records)}
    ordered = []
    while waiting:
        stack = [waiting.popitem()[1]]
        while stack:
            before = next((key for key in stack[-1].get_list("after") if key in waiting), None)
            if before:
                stack.append(waiting.pop(before))
            else:
                ordered.append(stack.pop())
    return ordered
