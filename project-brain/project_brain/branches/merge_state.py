"""Has a branch's work reached another? Judged by content, since a squash keeps no ancestry."""

from __future__ import annotations

from project_brain.git import changes, history, patches, reflog, refs, trees
from project_brain.git.repo import Repo
from project_brain.git.runner import NotDownloaded
from project_brain.index import cache
from project_brain.notes.brain import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final, Literal

    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

    BranchState = Literal["merged", "probably-merged", "active", "unknown"]
    Verdict = tuple[BranchState, str]

MERGED: Final = "merged"
PROBABLY: Final = "probably-merged"
ACTIVE: Final = "active"
UNKNOWN: Final = "unknown"
STATES = (MERGED, PROBABLY, ACTIVE, UNKNOWN)
# For a branch that is deleted.
CONFIRMED: Verdict = MERGED, "its notes and its work are there"
UNCONFIRMED: Verdict = (
    PROBABLY,
    "its notes are there, but git can no longer confirm that all its code is",
)
_EARLIER_TIPS_TRIED = 10


class Landing:
    """A branch's `state` towards the branch `into`, and the `evidence` for it in words.

    `seconds` is when it landed, where that is already known.
    """

    def __init__(self, state: BranchState, evidence: str, into: str = "", seconds: int = 0) -> None:
        self.seconds = seconds
        self.state = state
        self.evidence = evidence
        self.has_landed = state in (MERGED, PROBABLY)
        self.into = into if self.has_landed else ""


def assess(
    brain: Brain, name: str, tip: str, record: Entry | None, targets: dict[str, list[str]]
) -> Landing:
    """`record` is the branch's newest. Once the branch is deleted, `tip` is empty and it is all."""
    repo = brain.repo
    if repo is None or not any(targets.values()):
        return Landing(ACTIVE if tip else UNKNOWN, "there is no other branch to compare it with")
    path = brain.shown(record.path) if record else ""

    def verdict(target: str) -> Verdict:
        if tip:
            return _by_tip(brain, repo, name, tip, path, target)
        if record and record.get("imported_from"):
            return UNKNOWN, "git has no such branch, and its notes came with an import"
        if record and _has(repo, target, path):
            return _by_record(repo, record, path, target)
        if record and _landed_without(brain, repo, record, target):
            return MERGED, "its work is there, but its newest note was not committed on it"
        return UNKNOWN, "the branch is gone, and its newest note has not landed"

    def work_out() -> tuple[BranchState, str, str]:
        verdicts = [(*verdict(at), into) for into, commits in targets.items() for at in commits]
        return min(verdicts, key=lambda found: STATES.index(found[0]))

    inputs = (tip, path, targets)
    try:
        return Landing(
            *cache.remembered(brain, f"landing {name} {list(targets)}", inputs, work_out)
        )
    except NotDownloaded as failure:
        return Landing(UNKNOWN, failure.cause)


def _landed_without(brain: Brain, repo: Repo, record: Entry, target: str) -> bool:
    """Whether a deleted branch had landed as this checkout left it, after writing the record."""
    left_at = repo.commit_id(reflog.last_tip(repo, record.branch))
    written_at = repo.commit_id(record.get("commit")) if left_at else ""
    if not (written_at and refs.is_ancestor(repo, written_at, left_at)):
        return False
    return _by_tip(brain, repo, record.branch, left_at, "", target)[0] == MERGED


def _has(repo: Repo, commit: str, path: str) -> bool:
    return bool(commit and path) and history.has_file(repo, commit, path)


def of_handoff(brain: Brain, handoff: Entry, into: str) -> Landing:
    """How far a handoff's branch has landed on `into`, which is checked out and holds it."""
    repo, path = brain.repo, brain.shown(handoff.path)
    if repo is None:
        return assess(brain, handoff.branch, "", handoff, {})
    tips, head = refs.tips(repo, handoff.branch), repo.head()
    # The brief asks after every commit, so a landing is kept for as long as its handoff is here.
    known = cache.read(brain, f"landed {path}", (tips, into))
    if known:
        return Landing(*known)
    tip = next((tip for tip in tips if _has(repo, tip, path)), "")
    base = refs.merge_base(repo, tip, [head])
    if base and base == tip:
        found = Landing(MERGED, "all its commits are there", into)
    else:
        # A branch that got the handoff from here, as a new one of the same name does, is no witness.
        witness = "" if _has(repo, base, path) else tip
        found = assess(brain, handoff.branch, witness, handoff, {into: [head]})
    if found.has_landed:
        cache.store(brain, f"landed {path}", [found.state, found.evidence, into], (tips, into))
    return found


def has_ended(brain: Brain, handoff: Entry, into: str) -> bool:
    """For a handoff that is committed here: its branch has landed, or is gone."""
    is_gone = not (brain.repo and refs.tips(brain.repo, handoff.branch))
    return is_gone or of_handoff(brain, handoff, into).has_landed


def _by_tip(brain: Brain, repo: Repo, name: str, tip: str, record: str, target: str) -> Verdict:
    base = refs.merge_base(repo, tip, [target])
    if base == tip:
        if _had_commits(repo, name, tip, record, target):
            return MERGED, "all its commits are there"
        return ACTIVE, "it has no commits of its own yet"
    folder = brain.shown("records/")
    unlanded = set(trees.changed(repo, f"{target}..{tip}", folder, "A"))
    if not base:
        return _without_history(bool(unlanded), _has(repo, target, record))
    records = set(trees.changed(repo, f"{base}..{tip}", folder, "A"))
    if records & unlanded and records - unlanded:
        # The target may have had them all, and since tidied or forgotten some.
        unlanded -= trees.written(repo, [f"{base}..{target}"], folder).keys()
    if records & unlanded:
        earlier = (
            "earlier work landed, and it has more" if records - unlanded else "it has not landed"
        )
        return ACTIVE, earlier
    return _by_content(repo, base, tip, target, bool(records))


def _had_commits(repo: Repo, name: str, tip: str, record: str, target: str) -> bool:
    """For a tip that the target contains: was it merged, or only just created?"""
    life = reflog.Life(repo, name)
    if life.has_own_commits():
        return True
    if life.start:
        return False
    if _has(repo, tip, record):
        return True
    main_line = history.first_parents(repo, f"{tip}..{target}")
    return bool(main_line) and main_line[-1][1:2] != [tip]


def _without_history(has_other_notes: bool, notes_landed: bool) -> Verdict:
    """A shallow clone, or an orphan branch."""
    if has_other_notes:
        return ACTIVE, "it has not landed"
    if notes_landed:
        return PROBABLY, "its notes are there, but this clone lacks the history to compare its code"
    return UNKNOWN, "this clone has no history that the two share"


def _by_content(repo: Repo, base: str, tip: str, target: str, notes_landed: bool) -> Verdict:
    paths = changes.between(repo, base, tip)
    if paths == [] and repo.prefix:  # Its work may be in a monorepo's other packages.
        return _by_content(repo.whole(), base, tip, target, notes_landed)
    if paths == []:
        return _notes_only(repo, base, tip, target, notes_landed)
    if paths is None:
        return UNKNOWN, "git could not compare the two"
    net = patches.between(repo, base, target, paths)
    if not net and not notes_landed:
        return ACTIVE, "it has not landed"
    work = patches.between(repo, base, tip, paths)
    if patches.contains(net, work):
        return MERGED, "all its changes are there"
    commits = patches.each_commit(repo, base, target, paths)
    touched = patches.combined(commits)
    if patches.contains(touched, work):
        if any(patches.undoes(commit, work) for commit in commits):
            return ACTIVE, "it landed, and was reverted"
        return MERGED, "all its changes arrived there, and some have been edited since"
    if not notes_landed:
        return ACTIVE, "it has not landed"
    if not touched.keys() & work.keys():
        return ACTIVE, "its notes are there, but none of its code is"
    if _landed_earlier(repo, base, tip, commits, touched):
        return ACTIVE, "earlier work landed, and it has more"
    return PROBABLY, "its notes are there, but its code arrived changed or only in part"


def _notes_only(repo: Repo, base: str, tip: str, target: str, notes_landed: bool) -> Verdict:
    """For a branch that changed no code: its pages must have arrived, too."""
    own = trees.changed(repo, f"{base}..{tip}", FOLDER)
    arrived = trees.written(repo, [f"{base}..{target}"], FOLDER) if own else {}
    if own and all(blob in arrived.get(path, ()) for path, blob in own.items()):
        return MERGED, "all its notes are there, and it changed no code"
    if notes_landed:
        return PROBABLY, "its records are there, but its pages arrived changed or not at all"
    # With no net change, it did some work and then merged the squash of it.
    if not own and history.has_merges_and_work(repo, f"{base}..{tip}"):
        return MERGED, "all its changes are there"
    return ACTIVE, "it has not landed"


def _landed_earlier(
    repo: Repo, base: str, tip: str, commits: list[patches.Patch], touched: patches.Patch
) -> bool:
    """Whether the target took exactly an earlier state of the branch, and nothing after it."""
    for earlier in history.earlier_tips(repo, f"{base}..{tip}", _EARLIER_TIPS_TRIED):
        work = patches.between(repo, base, earlier)
        if work and patches.contains(touched, work):
            return any(patches.contains(work, commit) for commit in commits if commit)
    return False


def _by_record(repo: Repo, record: Entry, path: str, target: str) -> Verdict:
    left_at = repo.commit_id(reflog.last_tip(repo, record.branch))
    base = refs.merge_base(repo, left_at, [target])
    if _has(repo, left_at, path) and (base == left_at or not _has(repo, base, path)):
        is_confirmed = base == left_at or _arrived(repo, left_at, target)
    else:
        # The note's own commit stands for the branch only if no work was left to commit.
        written_at = "" if record.get_list("uncommitted") else record.get("commit")
        is_confirmed = history.arrival(repo, [target], path)[1] or _arrived(
            repo, written_at, target
        )
    return CONFIRMED if is_confirmed else UNCONFIRMED


def _arrived(repo: Repo, commit: str, target: str) -> bool:
    """Whether a commit that is no ancestor of the target reached it by a squash or a rebase."""
    tip = repo.commit_id(commit)
    base = refs.merge_base(repo, tip, [target])
    return base not in ("", tip) and _by_content(repo, base, tip, target, True)[0] == MERGED
