"""What the git hooks do. Git waits for them, so anything slow goes to the background job."""

from __future__ import annotations

import os
import signal
import sys

from project_brain.base import clock
from project_brain.base.text import one_line, plural
from project_brain.git import refs, trees
from project_brain.git import repo as git
from project_brain.git.repo import Repo
from project_brain.index.catalog import Catalog
from project_brain.integrations.git_hooks import background, hook_files
from project_brain.notes.brain import Brain, is_brain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.recall.freshness import Checked

_SMALL_BRAIN = 150
_PATIENCE_SECONDS = 0.7
_STALE_SHOWN = 8
_WHEN_OUT_OF_TIME = {
    "post-checkout": "`project-brain brief` has its memory.",
    "post-merge": "`project-brain check` lists stale notes.",
}


class _OutOfTime(Exception):
    pass


def answer(hook: str, arguments: list[str], cwd: str) -> list[str]:
    """The lines to print, for every brain in this checkout that asked for the hooks."""
    repo = git.find(os.path.realpath(cwd))
    only_files = hook == "post-checkout" and arguments[2:] == ["0"]
    if repo is None or only_files or refs.is_rebasing(repo):
        return []
    lines, chores = [], []
    for prefix, options in hook_files.projects(repo).items():
        brain = Brain(os.path.normpath(os.path.join(repo.top, prefix)))
        if not is_brain(brain.folder):
            continue
        brain.settings()
        is_small = _is_small(brain)
        if hook == "post-commit" and is_small:
            background.log_lint(brain)
        elif hook == "post-merge" or (hook == "post-checkout" and brain.branch()):
            lines += _report_in_time(brain, hook, arguments, is_small)
        opted_in = options.get("mirror") or options.get("graphify")
        if opted_in or (hook == "post-commit" and not is_small):
            chores.append(brain.root)
    background.request(repo, chores)
    return ["Project Brain: " + line if line[0] != " " else line for line in lines]


def _is_small(brain: Brain) -> bool:
    count = 0
    for folder, subfolders, names in os.walk(brain.folder):
        subfolders[:] = [name for name in subfolders if os.path.join(folder, name) != brain.cache]
        count += len(names)
        if count > _SMALL_BRAIN:
            return False
    return True


def _report_in_time(brain: Brain, hook: str, arguments: list[str], is_small: bool) -> list[str]:
    """A large brain whose index is far behind would keep git waiting for seconds."""

    def give_up(*_: object) -> None:
        raise _OutOfTime

    assert brain.repo
    catalog = Catalog(brain)
    has_timer = sys.platform != "win32" and not is_small
    try:
        if has_timer:
            signal.signal(signal.SIGALRM, give_up)
            signal.setitimer(signal.ITIMER_REAL, _PATIENCE_SECONDS)
        if hook == "post-checkout":
            return _on_checkout(catalog, brain.repo)
        return _on_merge(catalog, brain.repo, is_squash=arguments == ["1"])
    except _OutOfTime:
        return [_WHEN_OUT_OF_TIME[hook]]
    finally:
        if has_timer:
            signal.setitimer(signal.ITIMER_REAL, 0)
        catalog.close()


def _on_checkout(catalog: Catalog, repo: Repo) -> list[str]:
    from project_brain.branches import merge_state
    from project_brain.branches.handoff_owner import HandoffOwners
    from project_brain.writing import handoffs

    owners, name = HandoffOwners(catalog), one_line(repo.branch(), 80)
    own = [handoff for handoff in owners.own if handoff.live]
    if not own:
        parent = one_line(owners.fact("parent"), 80)
        return [f"no handoff yet on {name}" + (f", which forked from {parent}." if parent else ".")]
    if owners.fact("own_landed"):
        verdict = merge_state.assess(
            catalog.brain, repo.branch(), repo.head(), own[0], owners.trunks
        )
        if verdict.state == merge_state.MERGED:
            return [f"{name} has landed on {one_line(verdict.into, 80)}; its handoff is retired."]
    facts = handoffs.describe(catalog.brain, own[0])
    counts = ((len(facts["next"]), "next step"), (len(facts["blocked"]), "blocker"))
    left = "".join(f", {plural(count, noun)}" for count, noun in counts if count)
    return [
        f"{name}, handoff of {clock.day(facts['created'])}{left}: {one_line(facts['summary'], 100)}"
    ]


def _on_merge(catalog: Catalog, repo: Repo, is_squash: bool) -> list[str]:
    from project_brain.branches import rivals

    before = repo.commit_id("HEAD" if is_squash else "ORIG_HEAD")  # A squash has no commit yet.
    stale = {c.entry.path: c for c in _made_stale(catalog, repo, before)} if before else {}
    lines = [f"this merge made {plural(len(stale), 'note')} stale:"] if stale else []
    for path, checked in list(stale.items())[:_STALE_SHOWN]:
        title, cite = one_line(checked.entry.title, 80), checked.citation.written
        lines.append(
            "  " + one_line(f"{catalog.brain.shown(path)}: {title} ({cite} {checked.state})")
        )
    if stale:
        lines.append(f"  `project-brain check --base {before[:12]}` shows the diffs.")
    contradictions = rivals.find(catalog)
    if contradictions:
        count = plural(len(contradictions), "pair")
        lines.append(f"{count} of rival decisions to settle; `project-brain lint` lists them.")
    return lines


def _made_stale(catalog: Catalog, repo: Repo, before: str) -> list[Checked]:
    """High concerns that were none before, or in notes that the merge brought."""
    from project_brain.recall.change import since
    from project_brain.recall.freshness import Checked, Freshness
    from project_brain.writing import check_and_confirm
    from project_brain.writing.check_and_confirm import fails

    brain, checks = catalog.brain, Freshness(catalog)
    added = trees.changed(repo, before, brain.prefix, "A")
    brought = catalog.having("path", (path.removeprefix(brain.prefix) for path in added))
    change = since(brain, before)
    stale = [c for c in check_and_confirm.check(checks, [], change) if fails(c, "high")]
    earlier = Freshness(catalog, change.checker_before()) if stale else checks
    newly = [
        c
        for c in stale
        if c.citation.is_scope
        or not Checked(earlier, c.entry, c.origin, c.citation, c.pin).is_alarm
    ]
    return newly + [c for entry in brought for c in checks.of(entry) if fails(c, "high")]
