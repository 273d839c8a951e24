"""Put the brief together, within its limit, and keep a copy for agents without hooks."""

from __future__ import annotations

from project_brain.base import jsonio
from project_brain.base.errors import Refused
from project_brain.base.text import one_line, plural
from project_brain.context.brief import (
    alarm_count,
    checkpoints,
    handoff,
    legacy_brief,
    open_items,
    other_branches,
    standing_notes,
)
from project_brain.context.brief.section import DEFAULT_CHARS, OPEN_KINDS, SHORT_SCALE, Situation
from project_brain.git.repo import optional, unchecked_warnings
from project_brain.index.condition import LIVE, of_kind
from project_brain.notes import fence, generated_files
from project_brain.notes.brain import SETTINGS
from project_brain.notes.kinds import DECISION_KINDS
from project_brain.notes.scan import BRIEF_FILE
from project_brain.recall import results
from project_brain.writing import safety_copies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from project_brain.context.brief.report import Brief
    from project_brain.context.brief.section import Listed
    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain

# Claude Code cuts a hook's text of over 10,000 characters down to about 2,000.
_FEWEST_CHARS, _MOST_CHARS = 800, 9800
# Each with what is missing if git fails it, and its weight when the brief is too long.
_SECTIONS = (
    (handoff.left_off, "the handoff", 4),
    (checkpoints.offer, "conversations that left no handoff", 2),
    (legacy_brief.hand_kept, "the hand-kept brief", 2),
    (handoff.since, "changes since the handoff", 1),
    (standing_notes.pinned, "pinned notes", 50),
    (standing_notes.rules, "project-wide rules", 2),
    (other_branches.landed, "branches that landed", 2),
    (other_branches.rival_decisions, "rival decisions", 2),
    (open_items.open_items, "open items", 1),
    (standing_notes.decisions, "decisions", 1.5),
    (standing_notes.gotchas, "gotchas", 1.5),
    (standing_notes.hub_pages, "the hub's links", 0.5),
    (handoff.stalled, "waiting steps", 0.5),
    (other_branches.unmerged, "other worktrees' notes", 1),
    (alarm_count.piled_up, "high alarms", 2),
)
# The JSON part that lists these kinds of note, in whichever section they stand.
_PARTS = {"open_items": OPEN_KINDS, "decisions": DECISION_KINDS, "gotchas": ("gotcha",)}


def build(
    catalog: Catalog, *, short: bool = False, session: str = "", unnamed: Container[str] = ()
) -> Brief:
    """`session` is the host's id for the conversation that will read it, if there is one.

    `unnamed` are uncommitted files to leave out.
    """
    safety_copies.sweep_if_head_moved(catalog.brain)
    room, complaint = _size_setting(catalog.brain)
    room = max(int(room * SHORT_SCALE), _FEWEST_CHARS) if short else room
    situation = Situation(catalog, room, session, short, unnamed)
    sections: list[tuple[list[str], float]] = []
    for section, subject, weight in _SECTIONS:
        with optional(catalog.brain.repo, subject):
            sections.append((section(situation), weight))
    situation.memory.save()
    totals = {part: catalog.count(of_kind(*kinds) & LIVE) for part, kinds in _PARTS.items()}
    totals["pinned"] = catalog.count(standing_notes.PINNED)
    closing = complaint + _closing(situation)
    while True:
        parts = _listed_by_part(situation)
        omitted = {**situation.omitted, **_notes_left_out(parts, totals)}
        lines = [line for section_lines, _ in sections for line in section_lines]
        text = fence.frame("\n".join([*lines, "## More", *_left_out(omitted), *closing]))
        if len(text.encode("utf-16-le", "replace")) // 2 <= room or not lines:
            break
        _shorten(situation, sections)
    return {
        "text": text,
        "root": catalog.brain.root,
        "branch": situation.branch or None,
        **situation.parts,
        "open_items": [each.result for each in parts["open_items"]],
        "decisions": [each.result for each in parts["decisions"]],
        "gotchas": [each.result for each in parts["gotchas"]],
        "pinned": [each.result for each in parts["pinned"]],
        "shown_in_full": [
            each.entry.key for each in situation.listed.values() if _is_whole(situation, each)
        ],
        "omitted": omitted,
    }


def _size_setting(brain: Brain) -> tuple[int, list[str]]:
    """A wrong setting costs a line of the brief, and never the brief itself."""
    wanted = brain.settings().get("brief_chars", DEFAULT_CHARS)
    is_number = isinstance(wanted, (int, float)) and not isinstance(wanted, bool)
    size = int(max(_FEWEST_CHARS, min(_MOST_CHARS, wanted))) if is_number else DEFAULT_CHARS
    complaint = (
        f"brief_chars in {brain.shown(SETTINGS)} is {one_line(jsonio.dumps(wanted), 20)}, and "
        f"takes a number from {_FEWEST_CHARS} to {_MOST_CHARS}. Using {size}."
    )
    return size, [] if size == wanted else [complaint]


def _shorten(situation: Situation, sections: list[tuple[list[str], float]]) -> None:
    """Drop the last item of the section that is longest for its weight."""
    lines, _ = max(sections, key=lambda section: sum(map(len, section[0])) / section[1])
    dropped = lines.pop()
    note = next((n for n, each in situation.listed.items() if each.item == dropped), None)
    if note is None:
        situation.omitted["further lines"] = situation.omitted.get("further lines", 0) + 1
    else:
        del situation.listed[note]
    while lines and (lines[-1].startswith("## ") or lines[-1] in ("Next:", "Blocked:")):
        lines.pop()


def _listed_by_part(situation: Situation) -> dict[str, list[Listed]]:
    listed = situation.listed.values()
    parts = {part: [e for e in listed if e.entry.kind in kinds] for part, kinds in _PARTS.items()}
    return {**parts, "pinned": [each for each in listed if each.part == "pinned"]}


def _notes_left_out(parts: dict[str, list[Listed]], totals: dict[str, int]) -> dict[str, int]:
    left = {}
    for part, listed in parts.items():
        count = totals[part] - sum(part == "pinned" or each.entry.live for each in listed)
        if count:
            left["pinned notes" if part == "pinned" else part.replace("_", " ")] = count
    return left


def _left_out(omitted: dict[str, int]) -> list[str]:
    counts = (f"{n:,} {noun}" if n > 1 else f"1 of the {noun}" for noun, n in omitted.items())
    return [f"Left out: {', '.join(counts)}."] if omitted else []


def _is_whole(situation: Situation, listed: Listed) -> bool:
    """Whether every word of the note is in its item. Markdown's marks do not count."""
    at = 0
    for word in (
        situation.checks.text(listed.entry).replace(f"# {listed.entry.title}\n", "").split()
    ):
        if word.strip("#-*>") and not word.startswith(("```", "~~~")):
            at = listed.item.find(word, at)
            if at < 0:
                return False
            at += len(word)
    return True


def note_count(catalog: Catalog) -> int:
    """Without the kinds that `tidy` removes, since that must not change the brief."""
    return catalog.count(~of_kind("handoff", "update"))


def _closing(situation: Situation) -> list[str]:
    catalog, hub = situation.catalog, situation.hub
    lines = [one_line(warning, 200) for warning in results.skipped_warnings(catalog)]
    lines += [one_line(warning, 600) for warning in unchecked_warnings(catalog.brain.repo)]
    count = note_count(catalog)
    overview = f" Overview: {one_line(catalog.brain.shown(hub.path), 100)}." if hub else ""
    return [
        *lines,
        f"{plural(count, 'note')} in all: the brain's `search` tool finds them by words or "
        f"by file, and `read` takes an [id].{overview}",
    ]


def save(brain: Brain, text: str) -> None:
    """Leave the brief in state/, unless the file there is someone's own. Never fails a read."""
    try:
        generated_files.write(brain, BRIEF_FILE, text)
    except (OSError, Refused):
        return
