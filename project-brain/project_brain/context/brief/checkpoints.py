"""The brief's offer of the checkpoints that no handoff has followed."""

from __future__ import annotations

import os
import time

from project_brain.base import clock, files
from project_brain.base.errors import Refused
from project_brain.base.text import both_ends, one_line, plural, some
from project_brain.context.brief.brief_context import titled
from project_brain.index.condition import LIVE, created_since, of_kind, on_branch
from project_brain.sessions import checkpoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.brief.brief_context import BriefContext
    from project_brain.context.brief.report import OfferedCheckpoint
    from project_brain.index.entry import Entry
    from project_brain.sessions.awaiting_handoff import Wait
    from project_brain.sessions.checkpoints import Checkpoint

_SHOWN = 3
_FILES_SHOWN = 8
_PASSED_DAYS = 7
_PASSED = "Perhaps in no handoff (unreviewed; `project-brain candidates ID` has more)"


def offer(context: BriefContext) -> list[str]:
    context.parts["checkpoints"] = []
    stored = checkpoints.kept(context.brain) if not context.is_short else []
    branch = context.branch
    here = [c for c in stored if c.saved_on(branch)]
    if not here or not checkpoints.enabled(context.brain):
        return []
    from project_brain.sessions import awaiting_handoff

    since = min(checkpoint.last_active(branch) for checkpoint in here)
    handoffs = awaiting_handoff.without_teammates(context.brain, _handoffs_since(context, since))
    waits = awaiting_handoff.among_checkpoints(stored, branch, handoffs)
    recently = time.time() - _PASSED_DAYS * 86400
    unwrapped = [
        w for w in waits if w.session != context.session and (not w.passed or w.ended > recently)
    ]
    unwrapped.sort(key=lambda wait: (not wait.work.is_substantial, wait.passed, -wait.ended))
    shown = unwrapped[:_SHOWN]
    if not shown:
        return []
    claimed = {path for wait in waits for path in wait.work.edits}
    described = [_describe(context, wait, claimed) for wait in shown]
    context.parts["checkpoints"] = described
    whole = [facts for facts in described if not facts["passed"]]
    context.in_play.update((path, None) for facts in whole for path in facts["files"])
    context.omit("checkpoints", len(unwrapped) - len(shown))
    _note_offer(context, [c for c in here if any(c.session == wait.session for wait in shown)])
    return [
        *(line for facts in whole for line in _lines(facts, len(whole))),
        *titled(_PASSED, [_mention(facts) for facts in described if facts["passed"]]),
    ]


def _handoffs_since(context: BriefContext, seconds: float) -> list[Entry]:
    """Those on this branch. The latest may bear an earlier name of it."""
    since = clock.from_seconds(seconds - checkpoints.CALL_SECONDS)
    named = context.catalog.notes(
        of_kind("handoff") & LIVE & on_branch(context.branch) & created_since(since)
    )
    recent = {h.key: h for h in (*named, *context.handoffs) if h.created >= since}
    return list(recent.values())


def _note_offer(context: BriefContext, shown: list[Checkpoint]) -> None:
    if not context.session:
        return
    try:
        own = checkpoints.load(context.brain, context.session)
        offered = {c.session: c.saved_on(context.branch) for c in shown}
        own.offered.update(offered)
        own.follows = sorted({*own.follows, *(c.session for c in shown if c.ended)})
        own.save()
    except (OSError, Refused):
        return  # A read-only checkout still gets its brief.


def _describe(context: BriefContext, wait: Wait, claimed: set[str]) -> OfferedCheckpoint:
    work, saved, kept = wait.work, wait.ended, wait.work.saved()
    # Shell commands and subagents change files too, and leave no trace but the time.
    began = min(clock.to_seconds(work.started), saved) - 2 if work.started else 0
    others = [
        path
        for path in context.dirty[:200]
        if path not in claimed
        and path not in work.edits
        and began < files.modified(os.path.join(context.brain.root, path)) <= saved
    ]
    return {
        "session": wait.session,
        "saved": clock.from_seconds(saved),
        "goal": kept["goal"] or None,
        "latest": kept["latest"] or None,
        "summary": kept["summary"] or None,
        "answer": kept["answer"] or None,
        "files": list(work.edits),
        "uncommitted": others,
        "passed": wait.passed,
    }


def _mention(facts: OfferedCheckpoint) -> str:
    about = one_line(facts["goal"] or facts["summary"] or facts["answer"] or "", 120)
    changed = f" ({one_line(some(facts['files']), 100)})" if facts["files"] else ""
    return f"- Conversation {one_line(facts['session'])[:8]}, {clock.day(facts['saved'])}: {about}{changed}"


def _lines(facts: OfferedCheckpoint, sharing: int) -> list[str]:
    when = clock.minute(facts["saved"])
    lines = [
        f"## Automatic checkpoint, unreviewed ({when})",
        f"Conversation {one_line(facts['session'])[:8]} has left no handoff for this work.",
    ]
    # Each text, and its length when one checkpoint is shown.
    texts = (
        ("Goal", facts["goal"], 300),
        ("Last request", facts["latest"], 200),
        ("Compaction summary", facts["summary"], 700),
        ("Last answer", facts["answer"], 400),
    )
    lines += [
        f"{label}: {both_ends(text, length * 2 // (sharing + 1))}"
        for label, text, length in texts
        if text
    ]
    lists = {"Files changed": facts["files"], "Changed meanwhile": facts["uncommitted"]}
    for label, listed in lists.items():
        paths = [one_line(path, 80) for path in listed[: _FILES_SHOWN * 2 // (sharing + 1)]]
        left = len(listed) - len(paths)
        paths += [f"and {plural(left, 'more file')}"] if left else []
        lines += [f"{label}: {', '.join(paths)}"] if paths else []
    return lines
