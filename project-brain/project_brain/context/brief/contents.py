"""The brief's table of contents: pinned notes, rules, and then as many titles as fit."""

from __future__ import annotations

from itertools import islice

from project_brain.context.brief import note_order
from project_brain.context.brief.brief_context import PARTS, BriefContext, part_of, titled
from project_brain.notes import fence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.context.brief.note_items import NoteItem

_PINNED_SHARE, _PINNED_AND_RULES_SHARE = 0.6, 0.75
_AROUND_A_TITLE = len("-  [123456789012]\n")
_TEXT_LENGTH = 200
_MOST_WITH_TEXT = 3
_PLACES = ("cites", "about_code")
_ROOM_FOR_HEADINGS = sum(len(f"## {heading}\n") for heading in PARTS.values())


def pinned(context: BriefContext) -> list[str]:
    """All of them, with less and less of their text if they or the rules are many."""
    share = int(context.room * _PINNED_SHARE)
    for_rules = sum(len(rule.entry.title) + _AROUND_A_TITLE for rule in context.rules)
    for_text = min(share, int(context.full_room * _PINNED_AND_RULES_SHARE) - for_rules)
    for length in (600, _TEXT_LENGTH, 80, 0):
        kept = _fitted(context.pinned, for_text if length else share, length)
        if len(kept) == len(context.pinned):
            break
    return titled("Pinned", context.enter(kept))


def rules(context: BriefContext) -> list[str]:
    """A subagent's brief grows to hold them."""
    lines = context.enter(_fitted(context.unlisted(context.rules), context.full_room))
    grown = context.room + sum(fence.size(line) + 1 for line in lines)
    context.room = min(grown, context.full_room)
    return titled("Rules", lines)


def titles(context: BriefContext, room: int, room_for_rest: int) -> list[str]:
    """The other notes, by kind. If some do not fit, `room_for_rest` is kept to say what they are."""
    room -= _ROOM_FOR_HEADINGS
    waiting = context.unlisted(note_order.best_first(context))
    kept, room_left = [], room
    for item in waiting:
        kept.append(item)
        room_left -= fence.size(item.word()) + 1
        if room_left < 0:
            while kept and room_left < room_for_rest:
                room_left += fence.size(kept.pop().line) + 1
            break
    else:
        _add_text(context, kept, room_left)
    context.enter(kept)
    lines = []
    for part, heading in PARTS.items():
        lines += titled(heading, [item.line for item in kept if part_of(item.entry.kind) == part])
    return lines


def _add_text(context: BriefContext, kept: list[NoteItem], room: int) -> None:
    """With room to spare, to the few that are on the files being worked on."""
    by_name = {item.name: item for item in kept if item.entry.kind in ("decision", "gotcha")}
    needed = [by_name[each.name] for each in context.on_files if each.name in by_name]
    if len(kept) <= _MOST_WITH_TEXT:
        # No file will bring one that cites nothing, and so few cost less than a `read` of each.
        uncited = (i for i in by_name.values() if not any(map(i.entry.get_list, _PLACES)))
        needed += [item for item in uncited if item not in needed]
    for item in islice(needed, _MOST_WITH_TEXT):
        room += fence.size(item.line) - fence.size(item.word(_TEXT_LENGTH))
        if room < 0:
            item.word()
            return


def _fitted(items: Iterable[NoteItem], room: int, text_length: int = 0) -> list[NoteItem]:
    """The first items that fit, and one at least. The code of the others is never checked."""
    kept: list[NoteItem] = []
    for item in items:
        room -= fence.size(item.word(text_length)) + 1
        if room < 0 and kept:
            break
        kept.append(item)
    return kept
