"""The brief's news of other branches: what landed, what conflicts, and what is under way."""

from __future__ import annotations

from project_brain.base.text import one_line, plural
from project_brain.branches import rivals
from project_brain.context.brief.handoff import unfinished
from project_brain.context.brief.section import Situation, titled
from project_brain.index.condition import LIVE, of_kind, on_branch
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
_LEFT_OPEN = of_kind("bug", "task", "question", "drift", "plan") & LIVE


def landed(situation: Situation) -> list[str]:
    """What other branches left: blockers until they are cleared, and steps until later work lands."""
    lines = [*_blockers(situation), *_latest_landings(situation), *_passed_steps(situation)]
    return titled("From other branches", lines)


def _blockers(situation: Situation) -> list[str]:
    owners = situation.owners
    retired = [h for h in owners.own if h.live and h not in situation.handoffs]
    found = situation.parts["other_blockers"] = [
        {"id": handoff.key, "branch": handoff.branch, "blocked": step}
        for handoff in (*retired, *owners.group("blocked"))
        for step in handoffs.steps(situation.brain, handoff, "blocked")
    ]
    items = (
        f"- {one_line(b['blocked'], 160)} ({one_line(b['branch'], 60) or 'no branch'}) [{b['id'][:150]}]"
        for b in found
    )
    kept = situation.fit("other branches' blockers", items, len(found), 650)
    how = "`update` the handoff to retired, on any branch, once it is not"
    return [f"Still blocked ({how}):", *kept] if kept else []


def _passed_steps(situation: Situation) -> list[str]:
    owners = situation.owners
    count = situation.parts["passed_steps"] = owners.fact("passed_steps") or 0
    if not count:
        return []
    newest = [h for h in owners.group("passed", _LANDINGS_WAITING) if h.get("next")]
    ids = "".join(f" [{one_line(handoff.key, 150)}]" for handoff in newest[:_LANDINGS_SHOWN])
    return [
        f"Not shown, since later work has landed: {plural(count, 'older step')}. `read` a "
        f"handoff for its own{ids}; `list --type handoff` has them all."
    ]


def _latest_landings(situation: Situation) -> list[str]:
    """One conversation is told; later ones get a pointer."""
    owners = situation.owners
    situation.parts["landed"] = []
    arrived = owners.group("arrived", _LANDINGS_WAITING)
    if not arrived:
        return []
    from project_brain.branches import merge_state

    told = already_shown.landings(situation.brain)
    subjects = {handoff.key: f"{situation.branch} {handoff.key}" for handoff in arrived}

    def is_news(handoff: Entry) -> bool:
        return situation.session in ("", told.get(subjects[handoff.key], situation.session))

    def left_steps(handoff: Entry) -> bool:
        return bool(handoffs.steps(situation.brain, handoff, "next"))

    # Those that do not fit have their turn in the next conversation.
    arrived = sorted(arrived, key=lambda h: (not is_news(h), not left_steps(h)))[:_LANDINGS_SHOWN]
    lines, now_told = [], {}
    for handoff in arrived:
        verdict = merge_state.of_handoff(situation.brain, handoff, situation.branch)
        name = one_line(handoff.branch, 100)
        if not verdict.has_landed:
            lines.append(f"Notes from {name} are here, but it is not merged: {verdict.evidence}.")
            continue
        facts = _describe(situation, handoff, verdict.state)
        how = "landed" if verdict.state == merge_state.MERGED else "probably landed"
        if is_news(handoff):
            now_told[subjects[handoff.key]] = situation.session
            lines += _in_full(situation, facts, f"Branch {name} {how}", len(arrived))
            lines += [f"Only probable: {verdict.evidence}."] if how != "landed" else []
        elif facts["next"]:
            lines.append(f"Branch {name} {how} earlier with steps left [{facts['id'][:150]}].")
    situation.fit("landed branches", (), owners.count("arrived") - len(arrived), 0)
    if situation.session and not situation.is_short and not now_told.keys() <= told.keys():
        already_shown.keep_landings(situation.brain, {**told, **now_told})
    return lines


def _describe(situation: Situation, handoff: Entry, state: str) -> LandedHandoff:
    left_open = situation.catalog.notes(
        _LEFT_OPEN & on_branch(handoff.branch), "pressing", _OPEN_ITEMS_SHOWN
    )
    situation.left_open += left_open
    facts: LandedHandoff = {
        **handoffs.describe(situation.brain, handoff),
        "state": state,
        "open_items": [{"id": entry.key, "title": entry.title} for entry in left_open],
    }
    situation.parts["landed"].append(facts)
    return facts


def _in_full(situation: Situation, facts: LandedHandoff, news: str, share: int) -> list[str]:
    steps = unfinished(situation, [], facts["next"], share + 1)
    left = " It left unfinished:" if steps else ""
    # Their titles are under "Open", where each is listed once.
    ids = ", ".join(f"[{one_line(item['id'], 60)}]" for item in facts["open_items"])
    return [
        f"{news} [{one_line(facts['id'], 150)}].{left}",
        *steps,
        *([f"Still open from it: {ids}."] if ids else []),
    ]


def rival_decisions(situation: Situation) -> list[str]:
    found = rivals.find(situation.catalog)
    kept = situation.fit("rivalries", ("- " + r.sentence for r in found), len(found), 650)
    situation.parts["rivals"] = [r.describe(situation.brain.prefix) for r in found[: len(kept)]]
    return titled("Contradictions to settle", [*kept, found[0].remedy] if kept else [])


def unmerged(situation: Situation) -> list[str]:
    """One line on other worktrees' notes about the files in play here."""
    situation.parts["unmerged"] = []
    in_play = situation.files_in_play()
    if not in_play:
        return []
    from project_brain.recall import unmerged_notes

    with unmerged_notes.in_worktrees(situation.catalog) as siblings:
        entries = siblings.about(in_play)
        shown = situation.parts["unmerged"] = siblings.describe(entries[:3])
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
