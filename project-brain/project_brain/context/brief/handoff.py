"""The brief's opening: where the last conversation on this branch left off."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import one_line, plural
from project_brain.branches import changes_since_handoff, handoffs_seen, stalled_steps
from project_brain.context.brief.section import Situation, bullets, titled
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


def left_off(situation: Situation) -> list[str]:
    notices = []
    with optional(situation.brain.repo, "whether this branch has landed"):
        notices = _notices(situation)
    described = [_describe(situation, handoff) for handoff in situation.handoffs]
    situation.parts["handoffs"] = described
    situation.parts["next"] = [step for handoff in described for step in handoff["next"]]
    situation.parts["blocked"] = [step for handoff in described for step in handoff["blocked"]]
    if situation.session and not situation.is_short:
        left_out = {handoff.key for handoff in situation.handoffs[_CONCURRENT_SHOWN:]}
        seen = [handoff.key for handoff in situation.owners.own if handoff.key not in left_out]
        handoffs_seen.record(situation.brain, seen, situation.session)
    fork = _fork(situation)
    if not described:
        where = " on this branch" if situation.branch else ""
        return [*notices, f"No handoff yet{where}.", *fork, *_parent_context(situation)]
    shown = described[:_CONCURRENT_SHOWN]
    if described[1:]:
        notices.append(f"{len(described)} handoffs were written without seeing each other.")
    situation.fit("concurrent handoffs", (), len(described) - len(shown), 0)
    for handoff, facts in zip(situation.handoffs, shown):
        stalled = _stalled(situation, handoff, facts["next"])
        situation.stalled += stalled
        steps = [step for step in facts["next"] if step not in stalled]
        notices += _in_full(situation, {**facts, "next": steps}, "Handoff", len(shown))
        if doubt := note_sources.caution(situation.checks, handoff):
            notices.append(one_line(f"! {doubt}", 200))
    return notices


def _describe(situation: Situation, handoff: Entry) -> HandoffReport:
    facts = handoffs.describe(situation.brain, handoff)
    return {**facts, "next": []} if situation.owners.is_passed(handoff) else facts


def _stalled(situation: Situation, handoff: Entry, steps: list[str]) -> list[str]:
    """All of an old handoff's steps, if work has gone on without a new one."""
    if steps and stalled_steps.is_old(handoff):
        # The days after it may only be its own work being committed and reviewed.
        later = clock.from_seconds(clock.to_seconds(handoff.created) + _SETTLING_DAYS * 86400)
        repo, catalog = situation.brain.repo, situation.catalog
        if catalog.notes(_NEW_WORK & created_since(later) & on_branch(handoff.branch), limit=1):
            return steps
        with optional(repo, "work since the handoff"):
            if repo and any(c["date"] > later for c in history.commits(repo, "-1", *OUTSIDE_BRAIN)):
                return steps
    return [step for step in stalled_steps.of(handoff) if step in steps]


def stalled(situation: Situation) -> list[str]:
    steps = situation.parts["stalled"] = list(dict.fromkeys(situation.stalled))
    return titled(
        "Steps that have waited long (take them, make them tasks, or drop them from the next handoff)",
        situation.fit("waiting steps", bullets(steps, 160), len(steps), 450),
    )


def _in_full(situation: Situation, handoff: HandoffReport, what: str, share: int) -> list[str]:
    """`share` is how many handoffs share the room of one."""
    who = one_line(", ".join(filter(None, (handoff["author"], handoff["agent"]))), 60)
    by = f" by {who}" if who else ""
    done = one_line(handoff["summary"], int(400 * situation.scale / min(share, 2)))
    return [
        f"## {what} of {clock.day(handoff['created'])}{by} [{one_line(handoff['id'], 150)}]",
        *unfinished(situation, handoff["blocked"], handoff["next"], share),
        f"Done: {done}",
    ]


def unfinished(situation: Situation, blocked: list[str], steps: list[str], share: int) -> list[str]:
    lines = []
    for items, label, noun, budget in (
        (blocked, "Blocked:", "blockers", 650),
        (steps, "Next:", "next steps", 800),
    ):
        kept = situation.fit(
            noun, bullets(items, 300 // min(share, 2)), len(items), budget // share
        )
        lines += [label, *kept] if kept else []
    return lines


def _notices(situation: Situation) -> list[str]:
    """What is unusual about the checkout. It may change which handoffs are the branch's."""
    repo, owners = situation.brain.repo, situation.owners
    if repo is None:
        return []
    lines = []
    if refs.is_rebasing(repo):
        lines.append("A rebase is in progress: notes in commits not yet replayed are missing.")
        situation.handoffs = _handoffs_before_rebase(situation, repo) or situation.handoffs
    elif not situation.branch:
        # A worktree that is cut off from its repository has no HEAD to speak of.
        if head := repo.head():
            lines.append(f"HEAD is detached at {head[:12]}, on no branch.")
    elif owners.fact("own_landed"):
        lines += _retire_if_landed(situation, repo)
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


def _handoffs_before_rebase(situation: Situation, repo: Repo) -> list[Entry]:
    from project_brain.index import record_order
    from project_brain.recall import unmerged_notes

    tip = repo.tip(refs.HEADS + situation.branch)
    with unmerged_notes.on_commit(situation.catalog, situation.branch, tip) as pending:
        waiting = pending.catalog.notes(of_kind("handoff") & on_branch(situation.branch))
    # One typed by hand is read from its file, which is not here yet.
    return record_order.latest(situation.handoffs + [h for h in waiting if "agent" in h.fields])


def _retire_if_landed(situation: Situation, repo: Repo) -> list[str]:
    from project_brain.branches import merge_state

    verdict = merge_state.assess(
        situation.brain,
        situation.branch,
        repo.head(),
        situation.owners.own[0],
        situation.owners.trunks,
    )
    into = one_line(verdict.into, 60)
    if verdict.state == merge_state.MERGED:
        retired = ", ".join(f"[{one_line(handoff.key, 150)}]" for handoff in situation.handoffs)
        situation.handoffs = []
        return [f"This branch has landed on {into}; its handoff {retired} is retired."]
    return [f"This branch has probably landed on {into}: {verdict.evidence}."] if into else []


def _fork(situation: Situation) -> list[str]:
    parent, commit = situation.owners.fact("parent"), situation.owners.fact("fork")
    situation.parts["fork"] = {"branch": parent, "commit": commit[:12]} if commit else None
    situation.parts["parent_handoffs"] = []
    if not commit or not situation.branch:
        return []
    return [f"It forked from {one_line(parent, 100)} at {commit[:12]}."]


def _parent_context(situation: Situation) -> list[str]:
    parent = one_line(situation.owners.fact("parent"), 100)
    inherited = situation.owners.group("parents", 2)
    offered = situation.parts["parent_handoffs"] = [_describe(situation, h) for h in inherited]
    what = f"Context from parent branch {parent}, not this branch's work: its handoff"
    # Its blockers are listed with those of other branches.
    return [
        line
        for handoff, facts in zip(inherited, offered)
        if not situation.owners.is_passed(handoff)
        for line in _in_full(situation, {**facts, "blocked": []}, what, 2)
    ]


def since(situation: Situation) -> list[str]:
    """What changed in the repository since the handoff."""
    situation.parts["changed"] = []
    brain, heading = situation.brain, "Since that handoff"
    if not situation.handoffs or not brain.repo:
        return []
    handoff = situation.handoffs[0]
    left, changed = changes_since_handoff.compare(
        brain, handoff, handoff.get("commit"), situation.dirty
    )
    # After an amend or a rebase, only the writer's clone has the commit that it was written on.
    if changed is None and (later := history.last_change(brain.repo, brain.shown(handoff.path))):
        changed = changes_since_handoff.compare(brain, handoff, later, situation.dirty)[1]
        heading += " was committed"
    situation.in_play.update(dict.fromkeys([*left, *(changed or ())]))
    if changed is None:
        unknown = ["Git no longer has its commit, so changes since are unknown."]
        return titled(heading, unknown if handoff.get("commit") else [])
    situation.parts["changed"] = changed
    if not changed:
        return []
    names = situation.fit(
        "changed files", (one_line(path, 120) for path in changed), len(changed), 350
    )
    return titled(heading, [f"{plural(len(changed), 'file')} changed: {', '.join(names)}"])
