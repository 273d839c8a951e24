"""What a person might prune. These take judgement, so `tidy` only lists them."""

from __future__ import annotations

from collections.abc import Iterator

from project_brain.base import clock
from project_brain.base.text import one_line
from project_brain.branches import stalled_steps
from project_brain.branches.handoff_owner import HandoffOwners
from project_brain.index import versions
from project_brain.index.catalog import Catalog
from project_brain.index.condition import LIVE, RECORDS, of_kind
from project_brain.index.entry import Entry
from project_brain.notes.kinds import kind_of
from project_brain.sessions import served_notes
from project_brain.writing import duplicates, handoffs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    class Suggestion(TypedDict):
        reason: Literal["near-duplicate", "never-served", "not-taken", "overridden"]
        notes: list[str]
        message: str


_FEWEST_OVERRIDES = 2  # One may be an exception.


def of(catalog: Catalog, before: str) -> list[Suggestion]:
    """`before` is the moment since which a note has had its chance."""
    return [
        *_overridden(catalog),
        *_near_duplicates(catalog),
        *_never_served(catalog, before),
        *_not_taken(catalog, before),
    ]


def _named(entry: Entry) -> str:
    return f'"{one_line(entry.title, 80)}" [{one_line(entry.key, 80)}]'


def _overridden(catalog: Catalog) -> Iterator[Suggestion]:
    for use in served_notes.report(catalog)["rules"]:
        if use["overridden"] >= _FEWEST_OVERRIDES and use["overridden"] * 2 > use["stopped"]:
            counts = f"overridden {use['overridden']:,} of {use['stopped']:,} times"
            message = f'"{one_line(use["title"], 80)}" [{one_line(use["id"], 80)}], {counts}'
            yield {"reason": "overridden", "notes": [use["id"]], "message": message}


def _near_duplicates(catalog: Catalog) -> Iterator[Suggestion]:
    live = [e for e in catalog.notes(RECORDS & LIVE, "oldest") if not kind_of(e.kind).is_event]
    for older, newer in duplicates.pairs(live):
        yield {
            "reason": "near-duplicate",
            "notes": [older.key, newer.key],
            "message": f"{older.kind} {_named(older)} and {_named(newer)}",
        }


def _never_served(catalog: Catalog, before: str) -> Iterator[Suggestion]:
    """Until this clone has served some note, it says nothing that it has not served one."""
    usage = served_notes.report(catalog)
    since = usage["counted_since"]
    unserved = {use["id"] for use in usage["never_served"]} if since else set()
    for entry in catalog.notes(RECORDS & LIVE, "oldest") if unserved else ():
        own = {entry.key, *entry.get_list(versions.AMENDS)}
        was_served = own & {use["id"] for use in usage["served"]} if own - {entry.key} else ()
        # A rule that nobody has tried to break is doing no harm.
        if (
            entry.key in unserved
            and not entry.is_rule
            and entry.created <= before
            and not was_served
        ):
            message = f"{entry.kind} {_named(entry)}, counting since {since!s:.10}"
            yield {"reason": "never-served", "notes": [entry.key], "message": message}


def _not_taken(catalog: Catalog, before: str) -> Iterator[Suggestion]:
    for handoff in HandoffOwners(catalog, by_name_if_git_fails=True).own:
        is_old = handoff.created <= before
        steps = handoffs.steps(catalog.brain, handoff, "next")
        for step in steps if is_old else stalled_steps.of(handoff):
            yield {
                "reason": "not-taken",
                "notes": [handoff.key],
                "message": f'next step "{one_line(step, 120)}" [{handoff.key}]',
            }
    for task in catalog.notes(of_kind("task") & LIVE, "oldest"):
        if task.status == "todo" and task.created <= before:
            message = f"task {_named(task)}, to do since {clock.day(task.created)}"
            yield {"reason": "not-taken", "notes": [task.key], "message": message}
