"""Judge many branches in a few calls to git, where each landed in one commit and stayed.

What is found here, `merge_state.assess` would find too. It is left to judge every other branch.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from project_brain.base import clock
from project_brain.branches.merge_state import CONFIRMED, MERGED, UNCONFIRMED, Landing
from project_brain.git import history, patches, reflog, trees
from project_brain.git.repo import Repo
from project_brain.index.entry import Entry
from project_brain.notes.brain import Brain

if TYPE_CHECKING:
    from project_brain.branches.merge_state import Verdict

_CLOCK_SLACK = 7 * 86400


def find(
    brain: Brain, repo: Repo, branches: dict[str, tuple[str, list[Entry]]], into: str, target: str
) -> dict[str, Landing]:
    """`branches` holds each one's tip, which is empty if it is deleted, and its records.

    The first record is the one by which the branch is judged.
    """
    there = trees.names(repo, [target], brain.shown("records/"))[0]
    newest = {
        name: records[0]
        for name, (_, records) in branches.items()
        if all(brain.shown(record.path) in there for record in records)
    }
    paths = {name: brain.shown(record.path) for name, record in newest.items()}
    if not paths:
        return {}
    oldest = clock.to_seconds(min(record.created or clock.now() for record in newest.values()))
    changed = history.main_line_by_path(repo, target, f"@{int(oldest - _CLOCK_SLACK)}")
    arrivals = {name: changed[path][0] for name, path in paths.items() if path in changed}
    ends = {name: branches[name][0] or _written_at(newest[name]) for name in arrivals}
    forks = history.forks(repo, list(filter(None, ends.values())), target)
    spans = {name: forks[end] for name, end in ends.items() if forks.get(end, ("",))[0]}
    works = dict(zip(spans, patches.of_pairs(repo, list(spans.values()))))
    squashed = _squashed(repo, works, arrivals, changed)
    contained = [name for name in arrivals if branches[name][0] and ends[name] not in forks]
    has_record = history.have_files(repo, [(ends[name], paths[name]) for name in contained])
    merged = {name for name, has in zip(contained, has_record) if has and _had_commits(repo, name)}
    found = {}
    verdict: Verdict
    for name, arrival in arrivals.items():
        tip = branches[name][0]
        if tip and name in squashed:
            verdict = MERGED, "all its changes arrived there"
        elif name in merged:
            verdict = MERGED, "all its commits are there"
        elif not tip and (arrival.parents[1:] or name in squashed):
            verdict = CONFIRMED
        elif not tip and ends[name] not in forks:
            verdict = UNCONFIRMED
        else:
            continue
        found[name] = Landing(*verdict, into, arrival.seconds)
    return found


def _had_commits(repo: Repo, name: str) -> bool:
    life = reflog.Life(repo, name)
    return life.has_own_commits() or not life.start


def _written_at(record: Entry) -> str:
    """The commit that stands for a deleted branch, unless work was left to commit."""
    commit = record.get("commit")
    return (
        commit
        if re.fullmatch("[0-9a-f]{12}", commit) and not record.get_list("uncommitted")
        else ""
    )


def _squashed(
    repo: Repo,
    works: dict[str, patches.Patch],
    arrivals: dict[str, history.MainLineCommit],
    changed: dict[str, list[history.MainLineCommit]],
) -> set[str]:
    """The branches whose work all came with their record, and has not been undone."""
    paths = {patches.path_in(file) for work in works.values() for file in work}
    commits = list({commit for path in paths for commit in changed.get(path, ()) if commit.parents})
    made = dict(zip(commits, patches.of_pairs(repo, [(c.parents[0], c.commit) for c in commits])))
    reversals = {
        (file, frozenset(hunk[::-1] for hunk in change.hunks))
        for patch in made.values()
        for file, change in patch.items()
    }
    found = set()
    for name, work in works.items():
        is_known = all(patches.path_in(file) in changed for file in work)
        is_undone = all((file, frozenset(work[file].hunks)) in reversals for file in work)
        if is_known and not is_undone and patches.contains(made.get(arrivals[name], {}), work):
            found.add(name)
    return found
