"""The brief's opening: where the last conversation on this branch left off."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import one_line, plural
from project_brain.branches import changes_since_handoff, handoffs_seen, stalled_steps
from project_brain.context.brief.brief_context import BriefContext, bullets, titled
from project_brain.git import history, refs
from project_brain.git.history import OUTSIDE_BRAIN
from project_brain.git.repo import optional
from project_brain.index.condition import LIVE, created_since, of_kind, on_branch
from project_brain.recall import note_sources
from project_brain.writing import handoffs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.git.repo import Repo
    from project_brain.index.entry import Entry
    from project_brain.writing.handoffs import HandoffReport

_CONCURRENT_SHOWN = 4
_SETTLING_DAYS = 7
_NEW_WORK = of_kind("decision", "rule", "gotcha", "progress", "plan", "task", "bug") & LIVE


def left_off(context: BriefContext) -> list[str]:
    notices = []
    with optional(context.brain.repo, "whether this branch has landed"):
        notices = _notices(context)
    described = [_describe(context, handoff) for handoff in context.handoffs]
    context.parts["handoffs"] = described
    context.parts["next"] = [step for handoff in described for step in handoff["next"]]
    context.parts["blocked"] = [step for handoff in described for step in handoff["blocked"]]
    if context.session and not context.is_short:
        left_out = {handoff.key for handoff in context.handoffs[_CONCURRENT_SHOWN:]}
        seen = [handoff.key for handoff in context.owners.own if handoff.key not in left_out]
        handoffs_seen.record(context.brain, seen, context.session)
    fork = _fork(context)
    if not described:
        where = " on this branch" if context.branch else ""
        return [*notices, f"No handoff yet{where}.", *fork, *_parent_context(context)]
    shown = described[:_CONCURRENT_SHOWN]
    if described[1:]:
        notices.append(f"{len(described)} handoffs were written without seeing each other.")
    context.omit("concurrent handoffs", len(described) - len(shown))
    for handoff, facts in zip(context.handoffs, shown):
        stalled = _stalled(context, handoff, facts["next"])
        context.stalled += stalled
        steps = [step for step in facts["next"] if step not in stalled]
        notices += _in_full(context, {**facts, "next": steps}, "Handoff", len(shown))
        if doubt := note_sources.caution(context.checks, handoff):
            notices.append(one_line(f"! {doubt}", 200))
    return notices


def _describe(context: BriefContext, handoff: Entry) -> HandoffReport:
    facts = handoffs.describe(context.brain, handoff)
    return {**facts, "next": []} if context.owners.is_passed(handoff) else facts


def _stalled(context: BriefContext, handoff: Entry, steps: list[str]) -> list[str]:
    """All of an old handoff's steps, if work has gone on without a new one."""
    if steps and stalled_steps.is_old(handoff):
        # The days after it may only be its own work being committed and reviewed.
        later = clock.from_seconds(clock.to_seconds(handoff.created) + _SETTLING_DAYS * 86400)
        repo, catalog = context.brain.repo, context.catalog
        if catalog.notes(_NEW_WORK & created_since(later) & on_branch(handoff.branch), limit=1):
            return steps
        with optional(repo, "work since the handoff"):
            if repo and any(c["date"] > later for c in history.commits(repo, "-1", *OUTSIDE_BRAIN)):
                return steps
    return [step for step in stalled_steps.of(handoff) if step in steps]


def stalled(context: BriefContext) -> list[str]:
    steps = context.parts["stalled"] = list(dict.fromkeys(context.stalled))
    return titled(
        "Steps that have waited long (take them, make them tasks, or drop them from the next handoff)",
        context.fit("waiting steps", bullets(steps, 160), len(steps), 450),
    )


def _in_full(context: BriefContext, handoff: HandoffReport, what: str, share: int) -> list[str]:
    """`share` is how many handoffs share the room of one."""
    who = one_line(", ".join(filter(None, (handoff["author"], handoff["agent"]))), 60)
    by = f" by {who}" if who else ""
    done = one_line(handoff["summary"], int(400 * context.scale / min(share, 2)))
    return [
        f"## {what} of {clock.day(handoff['created'])}{by} [{one_line(handoff['id'], 150)}]",
        *unfinished(context, handoff["blocked"], handoff["next"], share),
        f"Done: {done}",
    ]


def unfinished(
    context: BriefContext, blocked: list[str], steps: list[str], share: int
) -> list[str]:
    lines = []
    for items, label, noun, budget in (
        (blocked, "Blocked:", "blockers", 650),
        (steps, "Next:", "next steps", 800),
    ):
        kept = context.fit(noun, bullets(items, 300 // min(share, 2)), len(items), budget // share)
        lines += [label, *kept] if kept else []
    return lines


def _notices(context: BriefContext) -> list[str]:
    """What is unusual about the checkout. It may change which handoffs are the branch's."""
    repo, owners = context.brain.repo, context.owners
    if repo is None:
        return []
    lines = []
    if refs.is_rebasing(repo):
        lines.append("A rebase is in progress: notes in commits not yet replayed are missing.")
        context.handoffs = _handoffs_before_rebase(context, repo) or context.handoffs
    elif not context.branch:
        # A worktree that is cut off from its repository has no HEAD to speak of.
        if head := repo.head():
            lines.append(f"HEAD is detached at {head[:12]}, on no branch.")
    elif owners.fact("own_landed"):
        lines += _retire_if_landed(context, repo)
    if not owners.own and owners.count("earlier"):
        earlier = one_line(owners.group("earlier", 1)[0].key, 150)
        lines.append(
            f"Earlier work under this branch's name has landed; its handoff [{earlier}] is retired."
        )
    strays = [
        f"{one_line(h.branch, 60) or 'no branch'} [{one_line(h.key, 150)}]"
        for h in owners.group("strays", 3)
    ]
    if strays:
        lines.append(f"Not this branch's: uncommitted handoffs left here from {', '.join(strays)}.")
    return lines


def _handoffs_before_rebase(context: BriefContext, repo: Repo) -> list[Entry]:
    from project_brain.index import record_order
    from project_brain.recall import unmerged_notes

    tip = repo.tip(refs.HEADS + context.branch)
    with unmerged_notes.on_commit(context.catalog, context.branch, tip) as pending:
        waiting = pending.catalog.notes(of_kind("handoff") & on_branch(context.branch))
    # One typed by hand is read from its file, which is not here yet.
    return record_order.latest(context.handoffs + [h for h in waiting if "agent" in h.fields])


def _retire_if_landed(context: BriefContext, repo: Repo) -> list[str]:
    from project_brain.branches import merge_state

    verdict = merge_state.assess(
        context.brain,
        context.branch,
        repo.head(),
        context.owners.own[0],
        context.owners.trunks,
    )
    into = one_line(verdict.into, 60)
    if verdict.state == merge_state.MERGED:
        retired = ", ".join(f"[{one_line(handoff.key, 150)}]" for handoff in context.handoffs)
        context.handoffs = []
        return [f"This branch has landed on {into}; its handoff {retired} is retired."]
    return [f"This branch has probably landed on {into}: {verdict.evidence}."] if into else []


def _fork(context: BriefContext) -> list[str]:
    parent, commit = context.owners.fact("parent"), context.owners.fact("fork")
    context.parts["fork"] = {"branch": parent, "commit": commit[:12]} if commit else None
    context.parts["parent_handoffs"] = []
    if not commit or not context.branch:
        return []
    return [f"It forked from {one_line(parent, 100)} at {commit[:12]}."]


def _parent_context(context: BriefContext) -> list[str]:
    parent = one_line(context.owners.fact("parent"), 100)
    inherited = context.owners.group("parents", 2)
    offered = context.parts["parent_handoffs"] = [_describe(context, h) for h in inherited]
    what = f"Context from parent branch {parent}, not this branch's work: its handoff"
    # Its blockers are listed with those of other branches.
    return [
        line
        for handoff, facts in zip(inherited, offered)
        if not context.owners.is_passed(handoff)
        for line in _in_full(context, {**facts, "blocked": []}, what, 2)
    ]


def since(context: BriefContext) -> list[str]:
    """What changed in the repository since the handoff."""
    context.parts["changed"] = []
    brain, heading = context.brain, "Since that handoff"
    if not context.handoffs or not brain.repo:
        return []
    handoff = context.handoffs[0]
    left, changed = changes_since_handoff.compare(
        brain, handoff, handoff.get("commit"), context.dirty
    )
    # After an amend or a rebase, only the writer's clone has the commit that it was written on.
    if changed is None and (later := history.last_change(brain.repo, brain.shown(handoff.path))):
        changed = changes_since_handoff.compare(brain, handoff, later, context.dirty)[1]
        heading += " was committed"
    context.in_play.update(dict.fromkeys([*left, *(changed or ())]))
    if changed is None:
        unknown = ["Git no longer has its commit, so changes since are unknown."]
        return titled(heading, unknown if handoff.get("commit") else [])
    context.parts["changed"] = changed
    if not changed:
        return []
    names = context.fit(
        "changed files", (one_line(path, 120) for path in changed), len(changed), 350
    )
    return titled(heading, [f"{plural(len(changed), 'file')} changed: {', '.join(names)}"])
