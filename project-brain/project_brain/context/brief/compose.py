"""Put the brief together, within its limit, and keep a copy for agents without hooks."""

from __future__ import annotations

from contextlib import ExitStack

from project_brain.base import deadline, jsonio
from project_brain.base.errors import BrainError, Refused
from project_brain.base.text import one_line, plural
from project_brain.context.brief import (
    alarm_count,
    checkpoints,
    contents,
    handoff,
    left_out,
    legacy_brief,
    note_order,
    other_branches,
)
from project_brain.context.brief.brief_context import (
    DEFAULT_CHARS,
    FEWEST_CHARS,
    PARTS,
    BriefContext,
    part_of,
)
from project_brain.context.brief.note_items import NoteSource
from project_brain.git.repo import optional, unchecked_warnings
from project_brain.index.catalog import Catalog
from project_brain.index.condition import of_kind
from project_brain.notes import fence, generated_files, monorepo
from project_brain.notes.brain import SETTINGS
from project_brain.notes.scan import BRIEF_FILE
from project_brain.recall import results
from project_brain.writing import safety_copies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.brief.report import Brief
    from project_brain.notes.brain import Brain

# Claude Code cuts a hook's text of over 10,000 characters down to about 2,000.
_MOST_CHARS = 9800
# "1 of the decisions" is longer than "2 decisions", so listing more can lengthen the counts.
_SLACK = 30
_TITLES_WEIGHT = 0.001
_TO_READ = "Before you act, `read` the [id] of any note above whose title bears on your task. "
# Each with what is missing if git fails it, and its weight when the brief is too long. The titles
# of the other notes follow, in the room that is left.
_SECTIONS = (
    (handoff.left_off, "the handoff", 4),
    (checkpoints.offer, "conversations that left no handoff", 2),
    (legacy_brief.hand_kept, "the hand-kept brief", 2),
    (handoff.since, "changes since the handoff", 1),
    (contents.pinned, "pinned notes", 50),
    (contents.rules, "rules", 20),
    (other_branches.landed, "branches that landed", 2),
    (other_branches.rival_decisions, "rival decisions", 2),
    (handoff.stalled, "waiting steps", 0.5),
    (other_branches.unmerged, "other worktrees' notes", 1),
    (alarm_count.piled_up, "high alarms", 2),
)


def build(
    catalog: Catalog,
    *,
    short: bool = False,
    session: str = "",
    to_share: bool = False,
    with_summaries: bool = True,
) -> Brief:
    """`session` is the host's id for the conversation that will read it, if there is one.

    One `to_share` names no file that is not committed.
    """
    safety_copies.sweep_if_head_moved(catalog.brain)
    room, complaints = _size_setting(catalog.brain)
    context = BriefContext(catalog, room, session, short, to_share)
    with ExitStack() as opened:
        for brain in monorepo.above(catalog.brain):
            complaints += _include(context, brain, opened)
        text, omitted = _text(context, complaints)
        for source in context.sources:
            source.cache.save()
    listed = context.listed.values()
    reports = {each.name: each.report(with_summaries) for each in listed}
    by_part = {p: [reports[e.name] for e in listed if part_of(e.entry.kind) == p] for p in PARTS}
    return {
        "text": text,
        "root": catalog.brain.root,
        "branch": context.branch or None,
        **context.parts,
        "open_items": by_part["open_items"],
        "decisions": by_part["decisions"],
        "gotchas": by_part["gotchas"],
        "other_notes": by_part["other_notes"],
        "rules": [reports[each.name] for each in context.listed_among(context.rules)],
        "pinned": [reports[each.name] for each in context.listed_among(context.pinned)],
        "shown_in_full": [each.result["id"] for each in listed if each.is_whole()],
        "omitted": omitted,
    }


def _include(context: BriefContext, above: Brain, opened: ExitStack) -> list[str]:
    """Add the notes of a brain above this package's. Returns the line that says so."""
    way_up = monorepo.way(context.brain, above)
    try:
        above.settings()
    except BrainError as error:
        return [one_line(f"The notes in {way_up} could not be read. {error.message}", 300)]
    catalog = Catalog(above)
    opened.callback(catalog.close)
    context.sources.append(NoteSource(catalog, context.brain, context.is_short, context.to_share))
    return [f"This includes the notes of the brain in {way_up}."]


def _text(context: BriefContext, complaints: list[str]) -> tuple[str, dict[str, int]]:
    """The brief, and the counts of what it leaves out."""
    repo, sections = context.brain.repo, []
    for source in context.sources:
        context.pinned += note_order.pinned(source)
        context.rules += note_order.rules(source)
    for section, subject, weight in _SECTIONS:
        with optional(repo, subject):
            sections.append((section(context), weight))
    totals, topics = left_out.totals(context), list[str]()
    count = sum(note_count(source.catalog) for source in context.sources)
    to_search = (
        f"{plural(count, 'note')} in all: the brain's `search` tool finds them by words or by file."
    )

    def fitted(has_titles: bool) -> str:
        last = _TO_READ + to_search if has_titles else to_search
        while True:
            lines = [line for section_lines, _ in sections for line in section_lines]
            counts = left_out.counts_line(left_out.counts(context, totals))
            whole = [*lines, "## More", *counts, *topics, *complaints, *_warnings(context), last]
            text = fence.frame("\n".join(whole), bool(context.listed_among(context.rules)))
            if fence.length(text) <= context.room or not lines:
                return text
            _shorten(context, sections)

    room = context.room - fence.length(fitted(has_titles=True)) - _SLACK
    # Checking the code of a hundred notes must leave a hook time to answer.
    with optional(repo, "the titles of notes"), deadline.instead(deadline.seconds_left() / 2):
        sections.append((contents.titles(context, room, left_out.TOPICS_CHARS), _TITLES_WEIGHT))
        complaints += left_out.unchecked_line(context) if deadline.has_passed() else []
    if room > left_out.TOPICS_CHARS and left_out.counts(context, totals) != context.omitted:
        topics += left_out.topics_line(context)
    return fitted(bool(context.listed)), left_out.counts(context, totals)


def _size_setting(brain: Brain) -> tuple[int, list[str]]:
    """A wrong setting costs a line of the brief, and never the brief itself."""
    wanted = brain.settings().get("brief_chars", DEFAULT_CHARS)
    is_number = isinstance(wanted, (int, float)) and not isinstance(wanted, bool)
    size = int(max(FEWEST_CHARS, min(_MOST_CHARS, wanted))) if is_number else DEFAULT_CHARS
    complaint = (
        f"brief_chars in {brain.shown(SETTINGS)} is {one_line(jsonio.dumps(wanted), 20)}, and "
        f"takes a number from {FEWEST_CHARS} to {_MOST_CHARS}. Using {size}."
    )
    return size, [] if size == wanted else [complaint]


def _shorten(context: BriefContext, sections: list[tuple[list[str], float]]) -> None:
    """Drop the last item of the section that is longest for its weight."""
    lines, _ = max(sections, key=lambda section: sum(map(len, section[0])) / section[1])
    dropped = lines.pop()
    note = next((n for n, each in context.listed.items() if each.line == dropped), None)
    if note is None:
        context.omit("further lines", 1)
    else:
        del context.listed[note]
    while lines and (lines[-1].startswith("## ") or lines[-1] in ("Next:", "Blocked:")):
        lines.pop()


def note_count(catalog: Catalog) -> int:
    """Without the kinds that `tidy` removes, since that must not change the brief."""
    return catalog.count() - catalog.count(of_kind("handoff", "update"))


def _warnings(context: BriefContext) -> list[str]:
    lines = []
    for source in context.sources:
        lines += [one_line(said, 200) for said in results.skipped_warnings(source.catalog)]
        lines += [one_line(said, 600) for said in unchecked_warnings(source.brain.repo)]
    return lines


def save(brain: Brain, text: str) -> None:
    """Leave the brief in state/, unless the file there is someone's own. Never fails a read."""
    try:
        generated_files.write(brain, BRIEF_FILE, text)
    except (OSError, Refused):
        return
