"""The brief's offer of the checkpoints that no handoff has followed."""

from __future__ import annotations

import os

from project_brain import clock, files
from project_brain.errors import Refused
from project_brain.memory import checkpoints, wraps
from project_brain.text import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.memory.brief.section import Situation
    from project_brain.memory.checkpoints import Checkpoint
    from project_brain.memory.work import Work
    from project_brain.notes.entry import Entry

_SHOWN = 3
_FILES_SHOWN = 8
# Each text, and its length when one checkpoint is shown.
_TEXTS = (
    ("goal", "Goal", 300),
    ("latest", "Last request", 200),
    ("summary", "Compaction summary", 700),
    ("answer", "Last answer", 400),
)


def offer(situation: Situation) -> list[str]:
    situation.parts["checkpoints"] = []
    stored = checkpoints.kept(situation.brain) if situation.scale == 1 else []
    if not stored or not checkpoints.enabled(situation.brain):
        return []
    branch = situation.branch
    worked_here = [c for c in stored if "saved" in c.branches.get(branch, {})]
    here = _not_handed_off(situation, worked_here) if worked_here else []
    current = [
        c for c in here if c.session != situation.session and not _taken_up(c, worked_here, branch)
    ]
    current.sort(key=lambda checkpoint: checkpoint.branches[branch]["saved"], reverse=True)
    works = ((checkpoint, checkpoint.work(branch)) for checkpoint in current[: _SHOWN * 2])
    unwrapped = [(checkpoint, work) for checkpoint, work in works if not work.wrap]
    unwrapped.sort(key=lambda pair: not pair[1].is_substantial)
    if not unwrapped:
        return []
    shown = unwrapped[:_SHOWN]
    claimed = {path for checkpoint in here for path in checkpoint.branches[branch]["edits"]}
    described = [_describe(situation, checkpoint, work, claimed) for checkpoint, work in shown]
    situation.parts["checkpoints"] = described
    situation.in_play.update((path, None) for facts in described for path in facts["files"])
    situation.fit("checkpoints", (), len(unwrapped) - len(shown), 0)
    _note_offer(situation, [checkpoint for checkpoint, _ in shown])
    return [line for facts in described for line in _lines(facts, len(described))]


def _not_handed_off(situation: Situation, stored: list[Checkpoint]) -> list[Checkpoint]:
    """A later handoff covers a checkpoint, unless its writer is known never to have seen it."""
    works = {c.session: c.branches[situation.branch] for c in stored}
    active = {c.session: c.last_active(situation.branch) for c in stored}
    handoffs = _handoffs_since(situation, min(active.values()))
    written = {handoff.key: _written_at(handoff) for handoff in handoffs}
    writers = wraps.writers(handoffs, {c.session: c.wraps for c in stored})

    def is_covered(session: str) -> bool:
        saved = works[session]["saved"]
        later = [key for key, at in written.items() if at >= active[session]]
        aware = {session, *(c.session for c in stored if c.offered.get(session) == saved)}
        return any(works[session]["wrap"] or writers.get(key, session) in aware for key in later)

    return [checkpoint for checkpoint in stored if not is_covered(checkpoint.session)]


def _handoffs_since(situation: Situation, seconds: float) -> list[Entry]:
    """This user's, on this branch. The latest may bear an earlier name of it."""
    since = clock.from_seconds(seconds - wraps.CALL_SECONDS)
    named = situation.catalog.select(
        "kind = 'handoff' AND live AND branch = ? AND created >= ?", (situation.branch, since)
    )
    recent = [handoff for handoff in (*named, *situation.handoffs) if handoff.created >= since]
    return wraps.without_teammates(situation.brain, recent)


def _written_at(handoff: Entry) -> float:
    """Its header is to the second. Its file's time is finer, unless a checkout has changed it."""
    if clock.from_seconds(handoff.modified) == handoff.created:
        return handoff.modified + 0.01  # File times run up to a clock tick behind.
    return clock.to_seconds(handoff.created) + 1


def _taken_up(checkpoint: Checkpoint, others: list[Checkpoint], branch: str) -> bool:
    """Whether a later conversation was shown it and carried on. A passing question does not."""
    work = checkpoint.branches[branch]
    return any(
        other.offered.get(checkpoint.session) == work["saved"]
        and (other.branches[branch]["substantial"] or not work["substantial"])
        for other in others
    )


def _note_offer(situation: Situation, shown: list[Checkpoint]) -> None:
    if not situation.session:
        return
    try:
        own = checkpoints.load(situation.brain, situation.session)
        offered = {c.session: c.branches[situation.branch]["saved"] for c in shown}
        own.offered.update(offered)
        own.save()
    except (OSError, Refused):
        return  # A read-only checkout still gets its brief.


def _describe(
    situation: Situation, checkpoint: Checkpoint, work: Work, claimed: set[str]
) -> dict[str, Any]:
    saved, kept = checkpoint.branches[situation.branch]["saved"], work.saved()
    # Shell commands and subagents change files too, and leave no trace but the time.
    began = min(clock.to_seconds(work.started), saved) - 2 if work.started else 0
    others = [
        path
        for path in situation.dirty[:200]
        if path not in claimed
        and path not in work.edits
        and began < files.modified(os.path.join(situation.brain.root, path)) <= saved
    ]
    return {
        "session": checkpoint.session,
        "saved": clock.from_seconds(saved),
        **{name: kept[name] or None for name, _, _ in _TEXTS},
        "files": list(work.edits),
        "uncommitted": others,
    }


def _lines(facts: dict[str, Any], sharing: int) -> list[str]:
    when = facts["saved"][:16].replace("T", " ")
    lines = [
        f"## Automatic checkpoint, unreviewed ({when} UTC)",
        f"Conversation {one_line(facts['session'])[:8]} has left no handoff for this work.",
    ]
    lines += [
        f"{label}: {one_line(facts[name], length * 2 // (sharing + 1))}"
        for name, label, length in _TEXTS
        if facts[name]
    ]
    for name, label in (("files", "Files changed"), ("uncommitted", "Changed meanwhile")):
        paths = [one_line(path, 80) for path in facts[name][: _FILES_SHOWN * 2 // (sharing + 1)]]
        left = len(facts[name]) - len(paths)
        paths += [f"and {plural(left, 'more file')}"] if left else []
        lines += [f"{label}: {', '.join(paths)}"] if paths else []
    return lines
