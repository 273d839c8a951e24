"""The brief's news of other branches: what landed, what conflicts, and what is under way."""

from __future__ import annotations

from project_brain.base.text import one_line, plural
from project_brain.branches import rivals
from project_brain.context.brief.brief_context import BriefContext, titled
from project_brain.context.brief.handoff import unfinished
from project_brain.index.condition import LIVE, SPENT_EXCUSES, of_kind, on_branch
from project_brain.sessions import already_shown
from project_brain.writing import handoffs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.brief.report import LandedHandoff
    from project_brain.index.entry import Entry


_LANDINGS_SHOWN = 3
# Only the newest wait for a turn, or a new clone would be told years of them.
_LANDINGS_WAITING = 15
_OPEN_ITEMS_SHOWN = 4
_LEFT_OPEN = of_kind("bug", "task", "question", "drift", "plan") & LIVE & ~SPENT_EXCUSES


def landed(context: BriefContext) -> list[str]:
    """What other branches left: blockers until they are cleared, and steps until later work lands."""
    lines = [*_blockers(context), *_latest_landings(context), *_passed_steps(context)]
    return titled("From other branches", lines)


def _blockers(context: BriefContext) -> list[str]:
    owners = context.owners
    retired = [h for h in owners.own if h.live and h not in context.handoffs]
    found = context.parts["other_blockers"] = [
        {"id": handoff.key, "branch": handoff.branch, "blocked": step}
        for handoff in (*retired, *owners.group("blocked"))
        for step in handoffs.steps(context.brain, handoff, "blocked")
    ]
    items = (
        f"- {one_line(b['blocked'], 160)} ({one_line(b['branch'], 60) or 'no branch'}) [{b['id'][:150]}]"
        for b in found
    )
    kept = context.fit("other branches' blockers", items, len(found), 650)
    how = "`update` the handoff to retired, on any branch, once it is not"
    return [f"Still blocked ({how}):", *kept] if kept else []


def _passed_steps(context: BriefContext) -> list[str]:
    owners = context.owners
    count = context.parts["passed_steps"] = owners.fact("passed_steps") or 0
    if not count:
        return []
    newest = [h for h in owners.group("passed", _LANDINGS_WAITING) if h.get("next")]
    ids = "".join(f" [{one_line(handoff.key, 150)}]" for handoff in newest[:_LANDINGS_SHOWN])
    return [
        f"Not shown, since later work has landed: {plural(count, 'older step')}. `read` a "
        f"handoff for its own{ids}; `list --type handoff` has them all."
    ]


def _latest_landings(context: BriefContext) -> list[str]:
    """One conversation is told; later ones get a pointer."""
    owners = context.owners
    context.parts["landed"] = []
    arrived = owners.group("arrived", _LANDINGS_WAITING)
    if not arrived:
        return []
    from project_brain.branches import merge_state

    told = already_shown.landings(context.brain)
    subjects = {handoff.key: f"{context.branch} {handoff.key}" for handoff in arrived}

    def is_news(handoff: Entry) -> bool:
        return context.session in ("", told.get(subjects[handoff.key], context.session))

    def left_steps(handoff: Entry) -> bool:
        return bool(handoffs.steps(context.brain, handoff, "next"))

    # Those that do not fit have their turn in the next conversation.
    arrived = sorted(arrived, key=lambda h: (not is_news(h), not left_steps(h)))[:_LANDINGS_SHOWN]
    lines, now_told = [], {}
    for handoff in arrived:
        verdict = merge_state.of_handoff(context.brain, handoff, context.branch)
        name = one_line(handoff.branch, 100)
        if not verdict.has_landed:
            lines.append(f"Notes from {name} are here, but it is not merged: {verdict.evidence}.")
            continue
        facts = _describe(context, handoff, verdict.state)
        how = "landed" if verdict.state == merge_state.MERGED else "probably landed"
        if is_news(handoff):
            now_told[subjects[handoff.key]] = context.session
            lines += _in_full(context, facts, f"Branch {name} {how}", len(arrived))
            lines += [f"Only probable: {verdict.evidence}."] if how != "landed" else []
        elif facts["next"]:
            lines.append(f"Branch {name} {how} earlier with steps left [{facts['id'][:150]}].")
    context.omit("landed branches", owners.count("arrived") - len(arrived))
    if context.session and not context.is_short and not now_told.keys() <= told.keys():
        already_shown.keep_landings(context.brain, {**told, **now_told})
    return lines


def _describe(context: BriefContext, handoff: Entry, state: str) -> LandedHandoff:
    left_open = context.catalog.notes(
        _LEFT_OPEN & on_branch(handoff.branch), "pressing", _OPEN_ITEMS_SHOWN
    )
    context.left_open += left_open
    facts: LandedHandoff = {
        **handoffs.describe(context.brain, handoff),
        "state": state,
        "open_items": [{"id": entry.key, "title": entry.title} for entry in left_open],
    }
    context.parts["landed"].append(facts)
    return facts


def _in_full(context: BriefContext, facts: LandedHandoff, news: str, share: int) -> list[str]:
    steps = unfinished(context, [], facts["next"], share + 1)
    left = " It left unfinished:" if steps else ""
    # Their titles are under "Open", where each is listed once.
    ids = ", ".join(f"[{one_line(item['id'], 60)}]" for item in facts["open_items"])
    return [
        f"{news} [{one_line(facts['id'], 150)}].{left}",
        *steps,
        *([f"Still open from it: {ids}."] if ids else []),
    ]


def rival_decisions(context: BriefContext) -> list[str]:
    found = rivals.find(context.catalog)
    kept = context.fit("rivalries", ("- " + r.sentence for r in found), len(found), 650)
    context.parts["rivals"] = [r.describe(context.brain.prefix) for r in found[: len(kept)]]
    return titled("Contradictions to settle", [*kept, found[0].remedy] if kept else [])


def unmerged(context: BriefContext) -> list[str]:
    """One line on other worktrees' notes about the files in play here."""
    context.parts["unmerged"] = []
    in_play = context.files_in_play()
    if not in_play:
        return []
    from project_brain.recall import unmerged_notes

    with unmerged_notes.in_worktrees(context.catalog) as siblings:
        entries = siblings.about(in_play)
        shown = context.parts["unmerged"] = siblings.describe(entries[:3])
    if not shown:
        return []
    titles = "; ".join(
        f'"{one_line(note["title"], 70)}" on {one_line(note["branch"] or "a detached HEAD", 50)}'
        for note in shown
    )
    count = plural(len(entries), "note")
    return [
        f"Unmerged, in other worktrees, not this branch's facts: {count} on these files ({titles})."
    ]
