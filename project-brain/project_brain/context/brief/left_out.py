"""What the brief had no room or time for: how many notes of each sort, and what they are about."""

from __future__ import annotations

from collections import Counter

from project_brain.base.text import one_line, some
from project_brain.context.brief import note_order
from project_brain.context.brief.brief_context import PARTS, BriefContext, part_of
from project_brain.index import queries
from project_brain.index.condition import LIVE, SPENT_EXCUSES
from project_brain.notes.kinds import DECISION_KINDS

TOPICS_CHARS = 300
_TOPICS_NAMED = 8
# Enough notes to find the commonest topics, without reading all of a large brain.
_SAMPLE = 400


def totals(context: BriefContext) -> Counter[str]:
    """How many notes each part would list if it had room."""
    found = Counter(dict.fromkeys(PARTS, 0))
    for source in context.sources:
        for kind, count in source.live_by_kind:
            found[part_of(kind)] += 0 if kind in note_order.NEVER_LISTED else count
        found["decisions"] += source.catalog.count(note_order.REJECTED)
        found["open_items"] -= source.catalog.count(SPENT_EXCUSES & LIVE)
        found["other_notes"] -= len(note_order.untouched_starter_pages(source))
    return found


def counts(context: BriefContext, in_all: Counter[str]) -> dict[str, int]:
    """A rule or a pinned note also counts under its kind."""
    entries = (item.entry for item in context.listed.values())
    shown = Counter(part_of(e.kind) for e in entries if e.live or e.kind in DECISION_KINDS)
    left = {PARTS[part].lower(): count for part, count in (in_all - shown).items()}
    for noun, items in (("rules", context.rules), ("pinned notes", context.pinned)):
        left[noun] = len(items) - len(context.listed_among(items))
    return {noun: count for noun, count in {**context.omitted, **left}.items() if count}


def counts_line(omitted: dict[str, int]) -> list[str]:
    said = (f"{n:,} {noun}" if n > 1 else f"1 of the {noun}" for noun, n in omitted.items())
    return [f"Left out: {', '.join(said)}."] if omitted else []


def unchecked_line(context: BriefContext) -> list[str]:
    """For when time ran out, since a title without a mark would pass for one without an alarm."""
    doubts = (doubt for item in context.listed.values() for doubt in item.result["doubts"])
    cites = [doubt["cite"] for doubt in doubts if doubt["state"] == "unchecked"]
    line = f"Out of time, so marks may be missing; citation not checked: {some(cites, 2)}."
    return [one_line(line, 300)] if cites else []


def topics_line(context: BriefContext) -> list[str]:
    """The commonest folders and tags of the notes that are not listed."""
    found: dict[str, Counter[str]] = {"paths": Counter(), "tag": Counter()}
    for source in context.sources:
        for path, is_tag, topic in queries.topics(source.catalog, note_order.LISTABLE, _SAMPLE):
            if source.way_up + path not in context.listed:
                folder = source.way_up + (topic[: topic.rfind("/") + 1] or topic)
                found["tag" if is_tag else "paths"][topic if is_tag else folder] += 1
    found = {argument: topics for argument, topics in found.items() if topics}
    room = (TOPICS_CHARS - 50) // (len(found) or 1)
    said = [
        f"{argument}: " + one_line(", ".join(dict(topics.most_common(_TOPICS_NAMED))), room)
        for argument, topics in found.items()
    ]
    return [f"For most of them, `search` by {'; or by '.join(said)}"] if said else []
